"""A term at one exact point, as a formula in the entries of its inner variables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from math import prod

import numpy as np
from flint import fmpq

from referee.arithmetic import OutOfReach, Rigorous, Truth, Value
from referee.arithmetic.scalars import Ball, Exact, Infinite, Scalar
from referee.arithmetic.system import Array, System, adjoint
from referee.language import Call, Expr
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.optima.formulas import (
    FALSE,
    NOUGHT,
    RING,
    TRUE,
    Formula,
    Polynomial,
    Term,
    Unknowns,
    compared,
    joined,
    numbers_in,
)
from referee.vocabulary.word import ALWAYS, word_of

_ALGEBRA = {
    *("+", "-", "negate", "*", "@", "scale", "T", "H", "tr", "re", "im", "conj", "kron", "hadamard"),
    *("entry", "slice", "list", "block", "matrix", "diag", "diagonal_of", "as_scalar", "as_matrix"),
    *("sum", "prod", "not", "iff", "<", "<=", ">", ">=", "==", "!="),
}
"""These words have one meaning in every system, which serves for polynomials too."""
_GUARDS = ("as_real", "as_hermitian", "as_psd")
_FUNCTIONS = ("exp", "log", "sin", "cos", "atan")
_HIGHEST_POWER, _LARGEST_SIDE = 24, 4


def term_of(value: fmpq | int) -> Term:
    return Term(RING.constant(value))


class _Terms(System):
    name = "terms"
    active = Rigorous().active

    def number(self, value: Value) -> Term:
        return term_of(fmpq(value.numerator, value.denominator))

    def integer(self, value: Term) -> int:
        if (number := value.constant) is None or number.q != 1:
            raise OutOfReach("a size or an index depends on an inner variable")
        return int(number.p)

    def settle(self, value: Value, facts: frozenset[str]) -> Value:
        return value

    def less(self, a: Term, b: Term) -> Formula:
        gap = b.re - a.re
        if gap.total_degree() == 2 and len(gap) == 2 and len(numbers_in(gap)) == 1:
            # A ball in one dimension is far easier as an interval.
            content, factors = gap.factor()
            if content > 0 and len(factors) == 2:
                (p, _), (q, _) = factors
                low, high = (p, q) if compared(">", q - p) is TRUE else (q, p)
                if (high - low).is_constant():
                    return compared(">", low) | compared(">", -high)
        return compared(">", gap)

    def equal(self, a: Term, b: Term) -> Formula:
        return compared("=", a.re - b.re) & compared("=", a.im - b.im)

    def same(self, a: Array, b: Array) -> Formula:
        return joined("and", map(self.equal, a.flat, b.flat))


@dataclass
class Record:
    """What the translations of one problem share."""

    unknowns: Unknowns = field(default_factory=Unknowns)
    gaps: list[Formula] = field(default_factory=list)
    """Where one of these holds, the term has no value."""
    limits: list[Formula] = field(default_factory=list)
    """Where one of these holds, the translation is not faithful, as at the root of a negative number."""
    constants: dict[Scalar, Term] = field(default_factory=dict)


class Translation(Frame):
    """`outer` has the numbers, and `values` the inner variables. A term is reached where `path` holds."""

    def __init__(
        self, outer: Frame, record: Record, values: Mapping[str, Value], path: Formula = TRUE
    ) -> None:
        super().__init__(_Terms(), values)
        self.outer, self.record, self.unknowns, self.path = outer, record, record.unknowns, path

    def bind(self, values: Mapping[str, Value], axes: tuple[int, ...] = ()) -> "Translation":
        """With integers for some indices."""
        outer = self.outer.bind({name: Exact(value.constant) for name, value in values.items()})
        others = {name: value for name, value in self.values.items() if name not in values}
        return type(self)(outer, self.record, others, self.path)

    def given(self, condition: Formula) -> "Translation":
        return type(self)(self.outer, self.record, self.values, self.path & condition)

    def varies(self, node: Expr) -> bool:
        return not node.free.isdisjoint(self.values)

    def _compute(self, node: Expr) -> Value:
        if not self.varies(node):
            return self._constant(self.outer(node))
        if not isinstance(node, Call):
            if node.is_function:
                raise OutOfReach("a function depends on an inner variable")
            return self.values[str(node)]
        head, args, word = node.head, node.args, word_of(node)
        if head in ("and", "or", "all", "any") and not any(map(is_infinity, args)):
            return self._connective(node)
        if head in ("<", "<=", ">", ">=") and (truth := self._beside_infinity(node)):
            return truth
        if head == "*" and (product := self._times_logarithm(*map(self, args))):
            return product
        if head in _ALGEBRA and not any(map(is_infinity, args)):
            return word.value(self, node)
        if head == "if":
            return self._cases(*args)
        if head in ("max_over", "min_over") and (terms := [each(node.body) for each in self._indexed(node)]):
            return self._extreme(word.spelling, terms)
        if head == "implies" or (node.unfolded and (node.indices or head == "attained")):
            return self(node.unfolded or node)
        if node.indices or not (word.requires or node.unfolded):
            raise OutOfReach(f"there is no method for `{word.spelling}` of an inner variable")
        # A call has no value where an argument has none, even one that its definition does not use.
        values = [self(arg) for arg in args if arg.type.kind not in ("map", "set")]
        if word.requires not in ("", ALWAYS):
            self.record.gaps.append(self.path & ~self(word.read(word.requires, args)))
        if node.unfolded:
            return self(node.unfolded)
        return values[0] if head in _GUARDS else self._applied(node, values)

    def _constant(self, value: Value) -> Value:
        if isinstance(value, Truth):
            return TRUE if value.decided() else FALSE
        if isinstance(value, np.ndarray):
            return np.frompyfunc(self._constant, 1, 1)(value)
        if isinstance(value, Exact):
            return Term(RING.constant(value.re), RING.constant(value.im))
        if not isinstance(value, Ball):
            raise OutOfReach("an inner variable meets something that is not a finite number")
        if value not in self.record.constants:
            self.record.constants[value] = self._irrational(value)
        return self.record.constants[value]

    def _irrational(self, value: Ball) -> Term:
        """Square roots stay exact, so that a tie among them can be decided."""
        match value.recipe if value.length <= 6 else ():
            case "+" | "*" as sign, a, b:
                a, b = self._constant(a), self._constant(b)
                return a + b if sign == "+" else a * b  # type: ignore[no-any-return]
            case "sqrt", Exact(is_real=True) as a if a.re > 0:
                return self._root(RING.constant(a.re), 2)
            case "1/", a if a.is_real:
                return self._reciprocal(self._constant(a).real)
        ends = ([part.lower().fmpq(), part.upper().fmpq()] for part in (value.ball.real, value.ball.imag))
        parts = ([*map(RING.constant, pair)] for pair in ends)
        return Term(*(low if low == high else self.unknowns.new("between", low, high) for low, high in parts))

    def _indexed(self, node: Call) -> list["Translation"]:
        first, last = (self.system.integer(self(end)) for end in node.ends)
        if last - first > 1000:
            raise OutOfReach("a range around an inner variable is too long")
        return [self.bind({node.indices[0].name: term_of(k)}) for k in range(first, last + 1)]

    def _connective(self, node: Call) -> Formula:
        """A part is reached only where the earlier ones leave the whole open."""
        pairs = [(each, node.body) for each in self._indexed(node)] if node.indices else []
        is_open, is_and = TRUE, node.head in ("and", "all")
        for frame, part in pairs if node.indices else [(self, arg) for arg in node.args]:
            if is_open is not FALSE:
                formula = frame.given(is_open)(part)
                is_open &= formula if is_and else ~formula
        return is_open if is_and else ~is_open

    def _beside_infinity(self, node: Call) -> Formula | None:
        smaller, larger = node.args[:: 1 if node.head[0] == "<" else -1]
        for side, other, sign in ((larger, smaller, 1), (smaller, larger, -1)):
            if not self.varies(side) and isinstance(end := self.outer(side), Infinite):
                self(other)
                return TRUE if end.sign == sign else FALSE
        return None

    def _cases(self, first: Expr, condition: Expr, second: Expr) -> Value:
        holds = self(condition)
        if holds in (TRUE, FALSE):
            return self(first if holds is TRUE else second)
        a, b = self.given(holds)(first), self.given(~holds)(second)
        if isinstance(a, Formula):
            return (holds & a) | (~holds & b)
        if any(part.kind in ("exists", "forall") for part in holds.walk()):
            raise OutOfReach("a quantifier chooses between two values")

        def either(x: Term, y: Term) -> Term:
            pairs = ((x.re, y.re), (x.im, y.im))
            return Term(*(p if p == q else self.unknowns.new("if", p, q, condition=holds) for p, q in pairs))

        return np.frompyfunc(either, 2, 1)(a, b)

    def _applied(self, node: Call, values: Sequence[Value]) -> Value:
        """A word that is not algebra, where it has a value."""
        word, x = word_of(node), values[0]
        is_real = all(isinstance(value, Term) and value.im == 0 for value in values)
        match node.head:
            case "/":
                return x * self._reciprocal(values[1])
            case "^" | "sqrt" if power := self._power(x, values[1] if values[1:] else term_of(fmpq(1, 2))):
                return power
            case "matrix_power" if (p := values[1].constant) is not None and p in range(1, _HIGHEST_POWER):
                return reduce(np.matmul, [x] * int(p.p))
            case "abs":
                return self._length([x])
            case "singular_values" if 1 in x.shape:
                return np.array([[self._length([*x.flat])]])
            case "max" | "min":
                return self._extreme(node.head, values)
            case "sign" if is_real:
                below = self.unknowns.new("if", RING.constant(-1), x.im, condition=compared(">", -x.re))
                return Term(self.unknowns.new("if", RING.constant(1), below, condition=compared(">", x.re)))
            case "floor" if (inner := self.unknowns.alone(x)) and inner.kind == "integer":
                return x
            case "det":
                return sums_of_minors(x)[-1]
            case "rank":
                gram = x @ adjoint(x) if len(x) <= x.shape[1] else adjoint(x) @ x
                signs = (compared(">", total.re) for total in sums_of_minors(gram))
                return Term(
                    sum(self.unknowns.new("if", RING.constant(1), NOUGHT, condition=each) for each in signs)
                )
            case "exp" if not is_real:
                size = term_of(1) if x.re == 0 else Term(self.unknowns.new("exp", x.re))
                return size * Term(self.unknowns.new("cos", x.im), self.unknowns.new("sin", x.im))
            case "is_psd":
                # The eigenvalues are real, so by Descartes none is negative exactly when no sum is.
                signs = (compared(">=", total.re) for total in sums_of_minors(x))
                return self.system.same(x, adjoint(x)) & joined("and", signs)
            case head if is_real and head in _FUNCTIONS:
                self.record.limits += [self.path & compared(">", -x.re)] * (head == "log")
                return Term(self.unknowns.new(head, x.re))
            case "sinh" | "cosh" | "tanh" | "tan" | "cot":
                return self(word.read(word.elementary, node.args))
        if word.may_be_infinite or node.type.kind not in ("scalar", "matrix"):
            raise OutOfReach(f"there is no method for `{word.spelling}` of an inner variable")
        return self.fresh(node, "opaque")

    def fresh(self, node: Expr, kind: str) -> Value:
        """New unknowns in the shape of the node."""
        shape = [self.system.integer(self(side)) for side in node.type.shape]
        parts = range(1 if node.known("real") else 2)
        entries = [Term(*(self.unknowns.new(kind) for _ in parts)) for _ in range(prod(shape))]
        return np.array(entries).reshape(self.system.shape(*map(term_of, shape))) if shape else entries[0]

    def _reciprocal(self, x: Term) -> Term:
        if x.im != 0:
            return x.conjugate() * self._reciprocal(x * x.conjugate())
        return term_of(1 / x.constant) if x.constant else Term(self.unknowns.new("reciprocal", x.re))

    def _root(self, radicand: Polynomial, order: int) -> Term:
        return Term(self.unknowns.new("root", radicand, RING.constant(order)))

    def _length(self, entries: list[Term]) -> Term:
        if not entries[1:] and entries[0].im == 0:
            return self._extreme("max", [entries[0], -entries[0]])
        return self._root(sum(x.re**2 + x.im**2 for x in entries), 2)

    def _extreme(self, name: str, terms: Sequence[Term]) -> Term:
        def larger(a: Polynomial, b: Polynomial) -> Polynomial:
            order = compared(">", a - b)
            return a if order is TRUE else b if order is FALSE else self.unknowns.new("max", a, b)

        sign = 1 if name == "max" else -1
        return Term(sign * reduce(larger, [sign * term.re for term in terms]))

    def _power(self, base: Term, exponent: Term) -> Term | None:
        p, inner = exponent.constant, self.unknowns.alone(base)
        if p is None or max(abs(p.p), p.q) > _HIGHEST_POWER:
            if base.im != 0 or exponent.im != 0:
                return None
            self.record.limits.append(self.path & compared(">=", -base.re))
            return Term(self.unknowns.new("exp", exponent.re * self.unknowns.new("log", base.re)))
        if p < 0:
            return (power := self._power(base, -exponent)) and self._reciprocal(power)
        if p.q > 1:
            if base.im != 0:
                return None
            self.record.limits.append(self.path & compared(">", -base.re))
            base = self._root(base.re, int(p.q))
        elif inner and p.p % 2 == 0 and inner.kind == "root" and inner.args[1] == 2:
            base, p = Term(inner.args[0]), p / 2
        elif inner and p.p % 2 == 0 and inner.kind == "max" and inner.args[0] == -inner.args[1]:
            base = Term(inner.args[0])
        return reduce(Term.__mul__, [base] * int(p.p), term_of(1))

    def _times_logarithm(self, a: Term, b: Term) -> Term | None:
        """`x*log(x)` is bounded near 0, which intervals cannot see from its factors."""
        for factor, other in ((a, b), (b, a)):
            inner = self.unknowns.alone(other)
            if inner and inner.kind == "log" and factor.im == 0 and not inner.args[0].is_constant():
                ratio, rest = divmod(factor.re, inner.args[0])
                if rest == 0:
                    return Term(ratio * self.unknowns.new("x log x", inner.args[0]))
        return None


def sums_of_minors(a: Array) -> list[Term]:
    """The elementary symmetric functions of the eigenvalues, by Newton's identities."""
    if len(a) > _LARGEST_SIDE:
        raise OutOfReach("a matrix of inner variables is too large")
    sums, traces, power = [term_of(1)], list[Term](), a
    for k in range(1, len(a) + 1):
        traces.append(np.trace(power))
        terms = (term_of(fmpq((-1) ** j, k)) * sums[-1 - j] * traces[j] for j in range(k))
        sums.append(reduce(Term.__add__, terms))
        power = power @ a if k < len(a) else power
    return sums[1:]
