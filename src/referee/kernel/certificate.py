"""The rule `certificate`: an inequality follows from some others by exact algebra of polynomials.

A step's `data` are lines. These show `a/b + b/a >= 2`:

    let a = a               a variable, and the real term that it stands for, if it stands for one
    let b = b
    given a > 0             a premise
    given b > 0
    square a - b; 1         the steps of `positivity.py`, each with its polynomials, multiplied out
    evident

The goal and the premises are first cleared of denominators. A step applies to the first problem that is left.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from inspect import signature
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from referee.kernel.connectives import infinite_sign, operator
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import Polynomial, Rational, monomial
from referee.kernel.positivity import STEPS, Meter, Poly, Problem, Sign
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded
from referee.language import Expr, Scope
from referee.language.syntax import COMPARISONS
from referee.language.terms import ZERO
from referee.vocabulary import CORE

RULE = "certificate"
MOST_VARIABLES, MOST_LINES = 200, 20_000
_NAME = "[A-Za-z][A-Za-z0-9_]*"
_FACTOR = re.compile(rf"([0-9]{{1,4000}})(?:/([1-9][0-9]{{0,4000}}))?|({_NAME})(?:\^([0-9]{{1,3}}))?")


class Quotient(NamedTuple):
    above: Poly
    below: Poly


def _rational(x: Rational) -> fmpq:
    return fmpq(x.numerator, x.denominator)


class Reader:
    """Terms as quotients of polynomials in some atoms. Each is real and has that value, if `needs` hold."""

    def __init__(self, atoms: Mapping[str, Expr | None]) -> None:
        if not 0 < len(atoms) <= MOST_VARIABLES or not all(re.fullmatch(_NAME, name) for name in atoms):
            raise Rejected(f"a certificate has 1 to {MOST_VARIABLES} variables, with plain names")
        self.ring, self.meter = fmpq_mpoly_ctx.get(tuple(atoms), "lex"), Meter()
        self.needs: dict[Expr, None] = {}
        self._normal, self._one = Normaliser(), self.ring.constant(1)
        self._divisors: list[Poly] = []
        self._read: dict[Expr, Quotient] = {}
        self._named: dict[Polynomial, Poly] = {}
        for x, atom in zip(self.ring.gens(), atoms.values(), strict=True):
            if atom is not None:
                value = self._normal(CORE.kinds["scalar"](atom))
                if not value.is_real:
                    self.needs[operator("==", CORE.functions["im"](atom), ZERO)] = None
                self._read[expanded(atom)] = Quotient(x, self._one)
                if value.terms:
                    last = value.terms[-1][1]
                    self._named[value.over(last)] = x / _rational(last)

    def __call__(self, term: Expr) -> Quotient:
        if (node := expanded(term)) not in self._read:
            self._read[node] = self._of_ring(node) or Quotient(self._of_atoms(node), self._one)
        return self._read[node]

    def _of_ring(self, node: Expr) -> Quotient | None:
        if not all(part.type.kind == "scalar" for part in (node, *node.args)):
            return None
        product, power = self.meter.product, self.meter.power
        match node.head, node.args:
            case "as_real" | "re", (a,):
                with suppress(Rejected):
                    return self(a)
            case "negate", (a,):
                return Quotient(-self(a).above, self(a).below)
            case "+" | "-", (a, b):
                (p, q), (r, s) = self(a), self(b)
                common, r = q.gcd(s), r if node.head == "+" else -r
                return _lowest(product(p, s / common) + product(r, q / common), product(q, s / common))
            case "*" | "/", (a, b):
                (p, q), (r, s) = self(a), self(b) if node.head == "*" else self._reciprocal(b)
                return _lowest(product(p, r), product(q, s))
            case "^", (a, b) if isinstance(n := self._normal(b).value, int):
                p, q = self(a) if n >= 0 else self._reciprocal(a)
                return Quotient(power(p, abs(n)), power(q, abs(n)))
        return None

    def _reciprocal(self, node: Expr) -> Quotient:
        above, below = self(node)
        if not above or infinite_sign(node):
            raise Rejected(f"{node} is no divisor")
        # Inside a proof 1/0 is 0, which the laws of quotients do not allow for.
        if not above.is_constant():
            self.needs[operator("!=", node, ZERO)] = None
            self._divisors += [f for f, _ in above.factor()[1] if f not in self._divisors]
        return Quotient(below, above)

    def _of_atoms(self, node: Expr) -> Poly:
        value, total = self._normal(node), 0 * self._one
        if not isinstance(value, Polynomial):
            raise Rejected(f"{node} is no number")
        if value.terms and (whole := value.over(last := value.terms[-1][1])) in self._named:
            return self._named[whole] * _rational(last)
        for unknowns, coefficient in value.terms:
            term = self._one * _rational(coefficient)
            for unknown in unknowns:
                if monomial(unknown) not in self._named:
                    raise Rejected(f"{node} is no polynomial in the atoms of the certificate")
                term *= self._named[monomial(unknown)]
            total += term
        return total

    def gap(self, comparison: Expr) -> tuple[Quotient, str]:
        """A quotient, and how it compares with 0."""
        node = expanded(comparison)
        if node.head not in COMPARISONS or any(
            infinite_sign(a) or a.type.kind != "scalar" for a in node.args
        ):
            raise Rejected(f"{comparison} does not compare two numbers")
        large, small = node.args[::-1] if node.head[0] == "<" else node.args
        return self(operator("-", large, small)), node.head.replace("<", ">")

    def problem(self, goal: Expr, premises: Sequence[Expr]) -> Problem:
        """Cleared of denominators. A premise with none may tell the sign of one."""
        target, *gaps = (self.gap(statement) for statement in (goal, *premises))
        if target[1] not in (">", ">="):
            raise Rejected(f"{goal} is no inequality")
        known = Problem(Sign(self._one, ">"), (), self.meter)
        for gap in sorted(gaps, key=lambda gap: gap[0].below.total_degree()):
            known = known.assuming(self._cleared(known, *gap))
        for f in self._divisors:
            signed = (p for p in (f, -f) if known.knows(p, ">="))
            known = known.assuming(Sign(next(signed, None) or self.meter.power(f, 2), ">"))
        return replace(known, goal=self._cleared(known, *target))

    def _cleared(self, known: Problem, gap: Quotient, relation: str) -> Sign:
        if relation == "!=":
            return Sign(self.meter.power(gap.above, 2), ">")
        if relation == "==":
            return Sign(gap.above, relation)
        content, factors = gap.below.factor()
        p = gap.above / content
        for f in (f for f, exponent in factors if exponent % 2):
            p = p if known.knows(f, ">=") else -p if known.knows(-f, ">=") else self.meter.product(p, f)
        return Sign(p, relation)

    def polynomial(self, text: str) -> Poly:
        """FLINT's own reader would compute any power that it is given."""
        terms: dict[tuple[int, ...], Any] = {}
        names = self.ring.names()
        for term in text.replace(" ", "").replace("-", "+-").removeprefix("+").split("+"):
            coefficient, powers = fmpq(-1 if term.startswith("-") else 1), dict.fromkeys(names, 0)
            for part in term.removeprefix("-").split("*"):
                if not (found := _FACTOR.fullmatch(part)) or found[3] not in (None, *names):
                    raise Rejected(f"`{part[:40]}` is no factor of a term of the certificate")
                if found[3]:
                    powers[found[3]] += int(found[4] or 1)
                else:
                    coefficient *= fmpq(int(found[1]), int(found[2] or 1))
            key = tuple(powers.values())
            terms[key] = terms.get(key, 0) + coefficient
        return self.meter.product(self.ring.from_dict(terms), self._one)


def _lowest(above: Poly, below: Poly) -> Quotient:
    common = above.gcd(below)
    return Quotient(above / common, below / common)


def premises(scope: Scope, goal: Expr, data: Sequence[str]) -> list[Expr]:
    """Statements from which the certificate shows that the goal follows. Raises `Rejected`."""
    if len(data) > MOST_LINES:
        raise Rejected(f"a certificate has at most {MOST_LINES} lines")
    lines = [line.partition(" ")[::2] for line in data]
    lets = (text.partition(" = ") for word, text in lines if word == "let")
    reader = Reader({name: scope.read(term) if term else None for name, _, term in lets})
    given = [scope.read(text) for word, text in lines if word == "given"]
    left = [reader.problem(goal, given)]
    for word, text in (line for line in lines if line[0] not in ("let", "given")):
        arguments = [reader.polynomial(part) for part in text.split(";") if text]
        try:
            signature(STEPS[word]).bind(problem := left.pop(), *arguments)
        except (KeyError, IndexError, TypeError):
            raise Rejected(f"the certificate has a step `{word}` that does not fit") from None
        left += reversed(STEPS[word](problem, *arguments))
    if left:
        raise Rejected("the certificate ends too soon")
    return [*given, *reader.needs]
