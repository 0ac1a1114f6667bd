"""Functions of integers: the members of a family, and the terms of a recurrence.

In each number system, a function's value is a Python function of a tuple of indices.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from referee.arithmetic import NoValue, OutOfReach, Value
from referee.arithmetic.system import as_matrix
from referee.language import Call, ClaimError, Expr, Lambda, Name, Number, Type
from referee.language.limits import MAX_TERMS
from referee.language.sizes import same_size
from referee.language.terms import (
    INTEGER,
    body_of,
    fresh_name,
    function_of,
    function_type,
    parameters_of,
    spine,
)
from referee.vocabulary.domain import Domain, contains
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.logic import or_nan
from referee.vocabulary.ranges import stack_arrays
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS

Indices = tuple[int, ...]
Function = Callable[[Indices], Value]


class Members(dict[Indices, Value]):
    """A family's value."""

    def __call__(self, indices: Indices) -> Value:
        if indices not in self:
            raise NoValue("an index is outside the range of its family")
        return self[indices]


def _value_at(frame: Frame, node: Call) -> Value:
    head, args = spine(node)
    function, places = frame(head), [frame(arg) for arg in args]
    if not frame.system.batched:
        return function(tuple(map(frame.system.integer, places)))
    table = np.nan_to_num(np.stack(np.broadcast_arrays(*places), axis=-1), nan=np.inf, posinf=np.inf)
    rows = table.reshape(-1, len(args))
    if (rows == rows[0]).all():
        return _at_row(function, rows[0], node)
    distinct, which = np.unique(rows, axis=0, return_inverse=True)
    stack = stack_arrays(
        [_at_row(function, row, node) for row in distinct], len(frame.axes) + 2 * node.is_matrix
    )
    which = which.reshape(table.shape[:-1] + (1, 1) * node.is_matrix)
    return np.take_along_axis(stack, which[(None,) * (stack.ndim - which.ndim)], axis=0)[0]


def _at_row(function: Function, row: Value, node: Call) -> Value:
    try:
        if abs(row).max() < 2**53:
            return function(tuple(map(round, row)))
    except NoValue:
        pass
    return as_matrix(np.float64(np.nan)) if node.is_matrix else np.float64(np.nan)


def _reduced(function: Expr, index: Expr) -> Expr | None:
    if isinstance(function, Lambda):
        return function.body.substitute({function.parameter.name: CORE.kinds["integer"](index)})
    return TERM(function, index) if function.head == "recursion" else None


def _value_type(function: Expr, *_: Expr) -> Type:
    return function.type.of[1]


APPLY = CORE.operator(
    "apply(f: function, k: integer)", resolve=_reduced, result=_value_type, requires=ALWAYS, lazy=_value_at
)


def _member(family: Expr, index: Expr, *ends: Expr) -> Expr:
    return APPLY(_member(*family.args) if family.head == "member" else family, index)


MEMBER = CORE.operator(
    "member(f: function, k: integer, first: integer, last: integer)",
    result=_value_type,
    unfolding=_member,
    requires="first <= k <= last",
    lazy=_value_at,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Family(Domain):
    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        whole = self(*args)
        index = Name(fresh_name(whole.indices[0].name, whole.free | value.free), INTEGER)
        each = contains(whole.at(index), MEMBER(value, index, *whole.ends))
        return CORE.binders["all"](Lambda(index, each), *whole.ends)


def _is_finite(members: Expr, *ends: Expr) -> None:
    if any(map(is_infinity, ends)):
        raise ClaimError("a family has finitely many members", "End its range at a variable, as in `1..T`.")


CORE.operators["family"] = _Family(
    name="family",
    spelling="",
    doc="",
    vocabulary=CORE,
    parameter_names=("members", "first", "last"),
    parameters=("domain", "integer", "integer"),
    index_count=1,
    resolve=_is_finite,
    type=lambda members, first, last: function_type(INTEGER, members.type.of[0], first, last),
    member="",
)


_LACKS = {
    **dict.fromkeys(("value", "*"), "a point is outside the interval of its function"),
    "^": "the order of a norm is below 1",
    "sum": "no single member is best",
    "matrix": "a point that must be real is not",
    **dict.fromkeys(("sup", "inf"), "no member meets the condition"),
}


def _provided(frame: Frame, node: Call) -> Value:
    """The condition comes first, since it is what ends a recursion."""
    value, truth = node.args[0], frame(node.args[1])
    if not (truth.true.any() if frame.system.batched else truth.decided()):
        raise NoValue(_LACKS.get(value.head, "a sequence has no term there, or two that differ"))
    if not frame.system.batched or truth.true.all():
        return frame(value)
    return np.where(as_matrix(truth.true) if node.is_matrix else truth.true, or_nan(frame, value), np.nan)


CORE.operator(
    "provided(a: value, condition: statement)",
    spelling="",
    definition="a",
    requires="condition",
    lazy=_provided,
)


def _sequences(rule: Expr) -> tuple[Name, ...]:
    """A rule is a function of all the sequences that read one another, and then of the index."""
    return parameters_of(rule)[:-1]


def _with_sequences(rule: Expr, sequences: list[Expr]) -> Expr:
    """The rule as a function of the index alone."""
    of_index = function_of(parameters_of(rule)[-1:], body_of(rule))
    return of_index.substitute({old.name: new for old, new in zip(_sequences(rule), sequences, strict=True)})


def _weakened(which: Expr, *rules: Expr) -> Expr | None:
    """The rules may assume of the earlier terms only those facts that they give the next one."""
    assumed = [sequence.type.value for sequence in _sequences(rules[0])]
    given = [rule.type.value for rule in rules]
    for before, after in zip(assumed, given, strict=True):
        if before.kind != after.kind or not all(map(same_size, before.shape, after.shape)):
            raise ClaimError("the terms of a sequence must have one shape")
    kept = [replace(a, facts=a.facts & b.facts) for a, b in zip(assumed, given, strict=True)]
    if all([sequence.type.value for sequence in _sequences(rule)] == kept for rule in rules):
        return None

    def retyped(rule: Expr) -> Expr:
        names = [
            Name(x.name, function_type(INTEGER, type)) for x, type in zip(_sequences(rule), kept, strict=True)
        ]
        return function_of(names, _with_sequences(rule, [*names]))

    return RECURSION(which, *map(retyped, rules))


class _Needs(Exception):
    """A term that is not yet known. Waiting for it on the call stack would limit a sequence's length."""


class _Solution:
    """The value of a recurrence. It computes each term once, and so those of the sequences that it reads."""

    def __init__(self, frame: Frame, node: Call) -> None:
        self.system, self.which, self.rules = frame.system, _position(node.args[0]), node.args[1:]
        self.terms: dict[Indices, Value] = {}
        self.frames = [
            frame.bind({x.name: partial(self._known, k) for k, x in enumerate(_sequences(rule))})
            for rule in self.rules
        ]

    def _known(self, which: int, indices: Indices) -> Value:
        if (term := self.terms.get((which, *indices))) is None:
            raise _Needs(self, which, *indices)
        if isinstance(term, NoValue):
            raise NoValue(*term.args)
        return term

    def computed(self) -> list[int]:
        """The index of each term that has been found so far, in the order in which they were found."""
        return [
            k
            for (which, k), term in self.terms.items()
            if which == self.which and not isinstance(term, NoValue)
        ]

    def __call__(self, indices: Indices) -> Value:
        waiting = {} if (self.which, *indices) in self.terms else {(self.which, *indices): None}
        while waiting:
            if len(self.terms) + len(waiting) > MAX_TERMS * len(self.rules):
                raise OutOfReach(f"a recurrence may need at most {MAX_TERMS:,} terms")
            k, index = key = next(reversed(waiting))
            frame = self.frames[k].bind({parameters_of(self.rules[k])[-1].name: self.system.number(index)})
            try:
                self.terms[key] = frame(body_of(self.rules[k]))
            except NoValue as error:
                self.terms[key] = NoValue(*error.args)
            except _Needs as need:
                if need.args[0] is not self:
                    raise
                if need.args[1:] not in waiting:
                    waiting[need.args[1:]] = None
                    continue
                self.terms[key] = NoValue("a term of a recurrence needs itself")
            del waiting[key]
        return self._known(self.which, indices)


def _position(which: Expr) -> int:
    assert isinstance(which, Number)
    return int(which.value)


RECURSION = CORE.operator(
    "recursion(which: integer, rule: function...)",
    resolve=_weakened,
    result=lambda which, *rules: _sequences(rules[0])[_position(which)].type,
    requires=ALWAYS,
    lazy=_Solution,
)


def _by_its_rule(sequence: Expr, index: Expr) -> Expr:
    which, *rules = sequence.args
    sequences = [RECURSION(Number(k), *rules) for k in range(len(rules))]
    return APPLY(_with_sequences(rules[_position(which)], sequences), index)


TERM = CORE.operator(
    "term(f: function, k: integer)", result=_value_type, unfolding=_by_its_rule, lazy=_value_at
)
