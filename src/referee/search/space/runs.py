"""Runs a recurrence for a whole batch, with as little as possible left to each step.

Whatever a rule does not take from its own earlier terms is computed for all steps at once, as the terms of a
sum are. A recurrence whose steps have no plain order is left to `vocabulary/sequences.py`.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Protocol

import numpy as np

from referee.arithmetic import Array, Margin, NotUniform, NoValue, OutOfReach, Value
from referee.arithmetic.system import as_matrix
from referee.language import Expr, Lambda
from referee.language.limits import MAX_TERMS
from referee.language.sizes import constant
from referee.language.terms import body_of, parameters_of, remembered
from referee.vocabulary import CORE, Frame
from referee.vocabulary.logic import or_nan

_NAN = np.float64(np.nan)


class Table:
    """The terms of a sequence along a first axis, from the index `first` onwards in a `direction`."""

    def __init__(self, values: Array, first: int, direction: int = 1) -> None:
        self.values, self.first, self.direction, self.length = values, first, direction, len(values)
        self.extend: Callable[[int], None] = lambda length: None

    def __call__(self, indices: tuple[int, ...]) -> Value:
        self.extend((place := self.direction * (indices[0] - self.first)) + 1)
        if not 0 <= place < self.length:
            raise NoValue("a sequence has no term there")
        return self.values[place]

    def take(self, index: Array, is_matrix: bool) -> Array:
        """The term at each index, or NaN."""
        places = self.direction * (index - self.first)
        self.extend(int(min(np.fmax.reduce(places, axis=None, initial=0), 2**53)) + 1)
        inside = (places >= 0) & (places < self.length)
        places = np.where(inside, places, 0).astype(int)
        batch = self.values.shape[1 : -2 if is_matrix else None]
        if set(places.shape[-len(batch) :]) <= {1}:
            found = self.values[places.reshape(places.shape[: -len(batch)])]
        else:
            found = self.values[(places, *np.indices(batch, sparse=True))]
        return found if inside.all() else np.where(as_matrix(inside) if is_matrix else inside, found, np.nan)

    def append(self, term: Value, room: int) -> None:
        """`room` is the number of terms that are on their way."""
        old = self.values
        if len(old) < room or term.shape != old.shape[1:] or term.dtype != old.dtype:
            shape, kind = np.broadcast_shapes(old.shape[1:], term.shape), np.result_type(old, term)
            if len(old) < room or shape != old.shape[1:] or kind != old.dtype:
                self.values = np.empty((room + room // 8, *shape), kind)
                self.values[: self.length] = old[: self.length]
        self.values[self.length] = term
        self.length += 1


class _Rule(NamedTuple):
    which: int
    name: str
    """That of the index."""
    starts: tuple[tuple[Expr, Expr], ...]
    """The index and the value of each starting term."""
    direction: int
    body: Expr
    known: tuple[Expr, ...]
    """The largest parts of the body that change with the index, and read none of the sequences."""
    reads: tuple[tuple[Expr, int, int | None], ...]
    """Each term that it reads, its sequence, and how many steps back it lies, if that is constant."""


def _rule(which: int, rule: Expr) -> _Rule | None:
    (*sequences, index), body, starts = parameters_of(rule), body_of(rule), []
    while body.head == "if" and body.args[1].head == "==" and body.args[1].args[0] == index:
        starts.append((body.args[1].args[1], body.args[0]))
        body = body.args[2]
    if body.head != "provided" or not starts:
        return None
    body, past = body.args
    if not (direction := {">": 1, "<": -1}.get((past.args[0] if past.head == "or" else past).head)):
        return None
    names, known, reads = {sequence.name for sequence in sequences}, dict[Expr, None](), {}

    @remembered
    def visit(node: Expr, bound: frozenset[str]) -> None:
        if node.head == "apply" and node.args[0] in sequences:
            lag = None if node.free & bound else constant(CORE.operators["-"](index, node.args[1]))
            reads[node] = sequences.index(node.args[0]), None if lag is None else direction * int(lag)
        elif node.type.kind in ("scalar", "matrix", "statement") and node.free.isdisjoint(names | bound):
            known.update({node: None} if node.args and index.name in node.free else {})
        else:
            for arg in node.args:
                visit(arg, bound | {node.parameter.name} if isinstance(node, Lambda) else bound)

    visit(body, frozenset())
    if any(at.free & names or value.free & names for at, value in starts):
        return None
    each = tuple((node, *read) for node, read in reads.items())
    return _Rule(which, index.name, tuple(starts), direction, body, tuple(known), each)


@remembered
def _in_order(written: tuple[Expr, ...]) -> list[_Rule] | None:
    """The rules in an order in which each finds the terms that it reads, if there is one."""
    rules = [rule for k, each in enumerate(written) if (rule := _rule(k, each))]
    lags = [lag or 0 for rule in rules for *_, lag in rule.reads]
    if len(rules) < len(written) or len({rule.direction for rule in rules}) > 1 or min(lags, default=0) < 0:
        return None
    needs = {r.which: [k for _, k, lag in r.reads if not lag and k != r.which] for r in rules}
    with suppress(CycleError):
        return [rules[k] for k in TopologicalSorter(needs).static_order()]
    return None


class Pace(Protocol):
    def __call__(self, steps: int, entries: int, *, alike: bool) -> Iterator[bool]:
        """Says of each step whether its work is to be counted. `entries` are those of the whole table."""


def run_of(frame: Frame, node: Expr, pace: Pace) -> Table | None:
    """The value of a `recursion`, if its steps can be taken in order."""
    if rules := _in_order(node.args[1:]):
        with suppress(NotUniform, NoValue):
            return _Run(frame, node, rules, pace).tables[int(constant(node.args[0]) or 0)]
    return None


class _Run:
    def __init__(self, frame: Frame, node: Expr, rules: list[_Rule], pace: Pace) -> None:
        self.rules, self.pace, self.direction = rules, pace, rules[0].direction
        starts = [{frame.system.integer(frame(at)): value for at, value in r.starts[::-1]} for r in rules]
        self.first = self.direction * min(self.direction * at for own in starts for at in own)
        self.starts = [{abs(at - self.first): value for at, value in own.items()} for own in starts]
        sequences = parameters_of(node.args[1])[:-1]
        shapes = ([1] * (len(frame.axes) + len(sequence.type.value.shape)) for sequence in sequences)
        self.tables = [Table(np.zeros((0, *shape)), self.first, self.direction) for shape in shapes]
        for table in self.tables:
            table.extend = self._extend
        self.frame = frame.bind({x.name: table for x, table in zip(sequences, self.tables, strict=True)})
        self.length = 0
        self.stopped: Exception | None = None

    def _extend(self, length: int) -> None:
        if length > MAX_TERMS:
            raise OutOfReach(f"a recurrence may need at most {MAX_TERMS:,} terms")
        if self.stopped:
            raise self.stopped
        if length <= self.length:
            return
        # A term that is read too early has no value, and does not start another run.
        done, self.length = self.length, MAX_TERMS
        try:
            self._steps(done, length)
        except Exception as error:
            self.stopped = error
            raise
        self.length = length

    def _steps(self, done: int, length: int) -> None:
        indices = self.first + self.direction * np.arange(done, length, dtype=float)
        known = [self._known(rule, indices) for rule in self.rules]
        sides = (np.prod([self.frame(side).max() for side in r.body.type.shape]) for r in self.rules)
        entries = length * int(np.prod(self.frame.axes) * max(sides))
        alike = all(lag is not None for rule in self.rules for *_, lag in rule.reads)
        for step, is_counted in enumerate(self.pace(length - done, entries, alike=alike)):
            place = done + step
            for rule, starts, parts in zip(self.rules, self.starts, known, strict=True):
                values, table, outer = {rule.name: indices[step]}, self.tables[rule.which], self.frame
                frame = outer.bind(values) if is_counted else Frame(outer.system, values, outer.axes, outer)
                given = frame._computed
                for node, each in parts:
                    given[node] = each[step]
                for node, which, lag in rule.reads:
                    if lag is not None and 0 <= place - lag < self.tables[which].length:
                        given[node] = self.tables[which].values[place - lag]
                is_past = place > min(starts)
                term = or_nan(frame, starts.get(place, rule.body)) if is_past or place in starts else _NAN
                table.append(term, length)

    def _known(self, rule: _Rule, indices: Array) -> list[tuple[Expr, Value]]:
        """Each known part of the rule, with its value at each index."""
        axes, parts = len(self.frame.axes), list[tuple[Expr, Value]]()
        frame = self.frame.bind({rule.name: indices.reshape(-1, *[1] * axes)}, (len(indices),))

        def by_step(value: Array, dimensions: int) -> Value:
            value = np.reshape(value, (1,) * (dimensions + 1 - np.ndim(value)) + np.shape(value))
            return value if len(value) == len(indices) else [value[0]] * len(indices)

        for node in rule.known:
            with suppress(NotUniform):
                value = or_nan(frame, node)
                if isinstance(value, Margin):
                    parts.append(
                        (node, [*map(Margin, by_step(value.holds, axes), by_step(value.slack, axes))])
                    )
                else:
                    parts.append((node, by_step(value, axes + len(node.type.shape))))
        return parts
