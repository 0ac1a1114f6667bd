"""Quantifiers and optima inside one another, as one formula."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from referee.arithmetic import OutOfReach, Truth, Value
from referee.language import Expr
from referee.vocabulary.domain import domain_of
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.optima.binders import (
    BOUNDS,
    QUANTIFIERS,
    Nest,
    has_an_optimum,
    is_open,
    member_of,
    membership,
    nest_of,
)
from referee.vocabulary.oracles.optima.decisions import decide, is_bounded
from referee.vocabulary.oracles.optima.formulas import (
    FALSE,
    RING,
    TRUE,
    Formula,
    Polynomial,
    Term,
    compared,
    exists,
    numbers_in,
)
from referee.vocabulary.oracles.optima.quadratics import solved, substituted
from referee.vocabulary.oracles.optima.translation import Translation
from referee.vocabulary.registry import CORE

Build = Callable[["Nested"], Formula]


@dataclass(frozen=True)
class Opened:
    """That the variables lie in their domains, and that something holds there."""

    formula: Formula
    numbers: list[int]
    """The unknowns that remain once the affine equations are solved."""
    values: list[Value]
    """Each variable in terms of those."""


class Nested(Translation):
    def given(self, condition: Formula) -> "Nested":
        return Nested(self.outer, self.record, self.values, self.path & condition)

    def _compute(self, node: Expr) -> Value:
        if not self.varies(node):
            return super()._compute(node)
        if node.head in QUANTIFIERS and is_open(node):
            opened = self.cases(nest_of(node))
            some = exists(opened.numbers, opened.formula)
            return some if node.head == "exists" else ~some
        if node.head in ("<", "<=", ">", ">=", "==") and any(map(self._has_an_optimum, node.args)):
            smaller, larger = node.args[:: -1 if node.head[0] == ">" else 1]
            gap, zero = CORE.operators["-"](larger, smaller), RING.constant(0)
            if gap.type.kind == "scalar" and gap.known("real"):
                holds = self.above(gap, zero, node.head in "<>")
                return holds & ~self.above(gap, zero, True) if node.head == "==" else holds
        return super()._compute(node)

    def _has_an_optimum(self, node: Expr) -> bool:
        return self.varies(node) and has_an_optimum(node)

    def cases(self, nest: Nest) -> Opened:
        """The cases that show an `any`, or that break an `all`."""
        return self.opened(nest, lambda inner: inner(nest.body) if nest.sign > 0 else ~inner(nest.body))

    def opened(self, nest: Nest, build: Build) -> Opened:
        values = []
        for name, domain in nest.variables:
            is_whole = domain_of(domain).standard_name in ("..", "integer")
            if not nest.is_plain or (name.known("integer") and not is_whole):
                raise OutOfReach(f"there is no method for a variable in `{domain}`")
            values.append(self.fresh(name, "integer" if is_whole else "real"))
        entries = [part for value in values for term in np.ravel(value) for part in (term.re, term.im)]
        numbers = [number for entry in entries for number in numbers_in(entry)]
        formula = self._at(nest, values, build)
        equations = [part.polynomial for part in formula.conjuncts if part.kind == "="]
        if solution := solved(equations, [k for k in numbers if self.unknowns[k].kind == "real"]):
            change = np.frompyfunc(lambda x: Term(*(substituted(p, solution) for p in (x.re, x.im))), 1, 1)
            values, record = [*map(change, values)], self.record
            # The first pass has covered the whole domain.
            gaps, limits = len(record.gaps), len(record.limits)
            formula = self._at(nest, values, build)
            del record.gaps[gaps:], record.limits[limits:]
        return Opened(formula, [k for k in numbers if k not in solution], values)

    def _at(self, nest: Nest, values: list[Value], build: Build) -> Formula:
        inner, inside = self, TRUE
        for (name, domain), value in zip(nest.variables, values, strict=True):
            test = inner._with(member_of(domain), value)(membership(domain))
            inner, inside = inner._with(name.name, value).given(test), inside & test
        return inside if inside is FALSE else inside & build(inner)

    def _with(self, name: str, value: Value) -> "Nested":
        return Nested(self.outer, self.record, {**self.values, name: value}, self.path)

    def beyond(self, nest: Nest, level: Polynomial, strictly: bool, roughly: bool = False) -> Opened:
        """The points at which the term passes the level, upwards for a `sup` and downwards for an `inf`."""
        term, condition = nest.parts

        def build(inner: Nested) -> Formula:
            if (holds := inner(condition) if condition else TRUE) is FALSE:
                return FALSE
            above = inner.given(holds).above(term, level, strictly == (nest.sign > 0), roughly)
            return holds & (above if nest.sign > 0 else ~above)

        return self.opened(nest, build)

    def above(self, node: Expr, level: Polynomial, strictly: bool, roughly: bool = False) -> Formula:
        """That a real term, which may be infinite, is above a level. With `roughly`, a tie is left open."""
        if is_infinity(node):
            return TRUE if node.head == "oo" else FALSE
        head, args = node.head, node.args
        if head == "if" and self.varies(node) and (has_an_optimum(node) or any(map(is_infinity, args))):
            holds, cases = self(args[1]), FALSE
            for condition, branch in ((holds, args[0]), (~holds, args[2])):
                if condition is not FALSE:
                    cases |= condition & self.given(condition).above(branch, level, strictly, roughly)
            return cases
        if not self._has_an_optimum(node):
            return compared(">" if strictly else ">=", self(node).re - level)
        if is_open(node) and head in (*BOUNDS, "attained"):
            return self._optimum_above(node, level, strictly, roughly)
        *others, part = sorted(args, key=self._has_an_optimum)
        other = self(others[0]) if others and head in ("+", "-", "*", "/") else Term(RING.constant(0))
        # The node is factor*part + offset.
        factor, offset = {
            "negate": (-1, 0),
            "+": (1, other.re),
            "-": (1, -other.re) if part is args[0] else (-1, other.re),
            "*": (other.constant, 0),
            "/": (other.constant and part is args[0] and 1 / other.constant, 0),
        }.get(head, (None, 0))
        if not (factor and node.known("real")):
            raise OutOfReach(f"there is no method for an optimum inside `{node}`")
        above = self.above(part, (level - offset) / factor, strictly == (factor > 0), roughly)
        return above if factor > 0 else ~above

    def _optimum_above(self, node: Expr, level: Polynomial, strictly: bool, roughly: bool) -> Formula:
        nest = nest_of(node)
        is_strict = strictly == (nest.sign > 0)
        if node.head == "attained":
            self._require_a_compact_domain(nest)
        if is_strict or roughly or node.head == "attained":
            opened = self.beyond(nest, level, is_strict, roughly)
            passes = exists(opened.numbers, opened.formula)
        else:
            # A bound reaches a level just when it passes each level short of that.
            short = self.unknowns.new("real")
            opened = self.beyond(nest, short, True)
            is_short = compared(">", nest.sign * (level - short))
            passes = ~exists(numbers_in(short), is_short & ~exists(opened.numbers, opened.formula))
        return passes if nest.sign > 0 else ~passes

    def _require_a_compact_domain(self, nest: Nest) -> None:
        """A continuous term attains its bounds on one."""
        (term, condition), terms = nest.parts, list[Term]()

        def build(inner: Nested) -> Formula:
            holds: Formula = inner(condition) if condition else TRUE
            terms.append(inner.given(holds)(term))
            return holds

        opened, unknowns = self.opened(nest, build), self.unknowns
        variables = {k for k in unknowns.behind(*opened.formula.polynomials) if unknowns[k].is_variable}
        if not (
            variables <= set(opened.numbers)
            and decide(unknowns, opened.formula).truth is Truth.TRUE
            and unknowns.is_closed(opened.formula)
            and unknowns.is_closed(compared("=", terms[-1].re))
            and is_bounded(unknowns, opened.formula, opened.numbers)
        ):
            raise OutOfReach("an inner extreme is not known to be attained")
