"""A tree as an `Expansion`, while one of its names goes to a point or to infinity."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from math import factorial

from flint import acb, acb_mat, arb

from referee.arithmetic import NoValue, OutOfReach, scalars
from referee.arithmetic.expansions import Expansion, Ray
from referee.arithmetic.monomials import CONSTANT, Monomial, TooEarly, U
from referee.arithmetic.rigorous_matrices import frobenius, to_balls
from referee.arithmetic.scalars import MINUS_ONE, ONE, ZERO, Exact, Infinite, Scalar, enclosed, exact
from referee.language import Call, Expr, Name
from referee.language.terms import COMPLEX, fresh_name
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.derivatives import (
    derivative_of,
    derivatives,
    in_other_words,
    no_rule,
    partials_of,
    zero_like,
)
from referee.vocabulary.word import word_of

_SIGNS: dict[str, Callable[..., Expansion]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "negate": operator.neg,
    "/": lambda a, b: a * b**MINUS_ONE,
    "exp": Expansion.exp,
    "log": Expansion.log,
    "conj": Expansion.conjugate,
}
_ORDERS = {"<": {-1}, "<=": {-1, 0}, ">=": {0, 1}, ">": {1}}
_MOST_INNER_TERMS = 200
_TAYLOR_TERMS = 4
_SETTLING_POWER = 64
"""The norm of this power of a matrix stands in for its spectral radius."""


def approaching(ray: Ray, point: Scalar, direction: Scalar = ONE) -> Expansion:
    """The variable is u or -u on its way to an infinite point, and otherwise point + direction/u."""
    if isinstance(point, Infinite):
        return ray.term(exact(point.sign), U)
    return ray.expansion([(point, CONSTANT), (direction, CONSTANT / U)])


class Expander:
    """Expands the nodes in which `name` stands for `variable`. Those of an integer index hold at integers."""

    def __init__(self, frame: Frame, name: str, variable: Expansion) -> None:
        self.frame, self.name, self.variable, self.ray = frame, name, variable, variable.ray
        self._done: dict[Expr, Expansion] = {}

    def __call__(self, node: Expr) -> Expansion:
        if node not in self._done:
            try:
                found = self._expanded(node)
            except NoValue as error:
                # An elementary form may lack a value where its word has one.
                raise OutOfReach(f"no expansion was found: {error}") from error
            self._done[node] = found.real() if node.known("real") else found
        return self._done[node]

    def _varies(self, *nodes: Expr) -> bool:
        return any(self.name in node.free for node in nodes)

    def _expanded(self, node: Expr) -> Expansion:
        if not self._varies(node):
            return self.ray.term(scalars.finite(self.frame(node)))
        if not isinstance(node, Call):
            return self.variable
        if self._varies(*(size for arg in node.operands for size in arg.type.shape)):
            raise no_rule(node)
        if node.head in _SIGNS:
            return _SIGNS[node.head](*map(self, node.args))
        if found := self._by_its_own_rule(node, *node.operands):
            return found
        if other := in_other_words(node):
            return self(other)
        return self._by_taylor(node)

    def _by_its_own_rule(self, node: Call, x: Expr, *others: Expr) -> Expansion | None:
        match node.head:
            case "^" if not self._varies(others[0]):
                return self(x) ** scalars.finite(self.frame(others[0]))
            case "^" if self(x).is_zero and self(others[0]).sign() > 0:
                return self(x)
            case "as_real" if self(x).looks_real():
                return self(x)
            case "if":
                return self(x if self.truth(others[0]) else others[1])
            case "abs" | "sign" if self(x).looks_real():
                return self._piecewise(node.head, self(x))
            case "floor":
                return self._floor(self(x))
            case "diff" if self.truth(derivative_of(node).condition):
                return self(derivative_of(node).tree)
            case "sum" | "prod" if not self._varies(*others) and not any(map(is_infinity, others)):
                combine, empty = (operator.add, ZERO) if node.head == "sum" else (operator.mul, ONE)
                return reduce(combine, (inner(x) for inner in self._each_index(node)), self.ray.term(empty))
            case "binomial":
                return self._binomial(node)
            case "tr" | "entry" if not self._varies(*others):
                return self._part_of_matrix(node)
            case _ if (asymptotic := word_of(node).asymptotic) and self(x).envelope()[1].trend > 0:
                return asymptotic(self(x))
        return None

    def truth(self, node: Expr) -> bool:
        """A statement's truth, if it has the same on the whole ray."""
        if not self._varies(node):
            return bool(self.frame(node).decided())
        assert isinstance(node, Call)
        match node.head, node.args:
            case "==" | "!=", (a, b) if not a.is_matrix:
                gap = self(a) - self(b)
                if a.head == "im" and self(a.args[0]).looks_real():
                    gap = -self(b)
                if gap.is_zero or not gap.envelope()[0].contains(acb(0)):
                    return gap.is_zero == (node.head == "==")
                raise TooEarly("a comparison is not yet seen to settle")
            case head, (a, b) if head in _ORDERS:
                return (self(a) - self(b)).sign() in _ORDERS[head]
            case "not", (p,):
                return not self.truth(p)
            case "and" | "or", parts:
                return (all if node.head == "and" else any)(map(self.truth, parts))
            case "implies", (p, q):
                return not self.truth(p) or self.truth(q)
        raise no_rule(node)

    def _each_index(self, node: Call) -> Iterator["Expander"]:
        first, last = (self.frame.system.integer(self.frame(end)) for end in node.args[1:])
        if last - first >= _MOST_INNER_TERMS:
            raise no_rule(node)
        for k in range(first, last + 1):
            yield Expander(self.frame.bind({node.indices[0].name: exact(k)}), self.name, self.variable)

    def _piecewise(self, head: str, x: Expansion) -> Expansion:
        ball, unit = x.envelope()
        if not x.is_zero and (ball.contains(acb(0)) or not unit.is_positive):
            return (
                self.ray.bound(acb(abs(ball)), unit.modulus())
                if head == "abs"
                else self.ray.bound(acb(arb(0, 1)))
            )
        return x.times(exact(x.sign())) if head == "abs" else self.ray.term(exact(x.sign()))

    def _floor(self, x: Expansion) -> Expansion:
        centre, small = x.centred()
        if not small.is_small():
            return x - self.ray.bound(acb(arb(0).union(arb(1))))
        if scalars.is_integer(centre).decided() and abs(small.range()) < 1:
            return self.ray.term(centre - ONE if small.sign() < 0 else centre)
        value = enclosed(acb(x.range().real.floor()))
        return self.ray.term(value) if isinstance(value, Exact) else self.ray.bound(value.ball)

    def _binomial(self, node: Call) -> Expansion:
        top, k = node.args
        text = "gamma(x + 1)/gamma(k + 1)/gamma(x - k + 1)"
        if not self._varies(top) and k.known("integer") and self(k).sign() > 0:
            value = self.frame(top)
            if scalars.is_integer(value).decided() and value.ball.real >= 0:
                if (self(k) - self(top)).sign() > 0:
                    return self.ray.term(ZERO)
                raise TooEarly("the binomial coefficients have not ended")
            text = "(-1)^k*gamma(k - x)/gamma(-x)/gamma(k + 1)"
        return self(word_of(node).read(text, node.args))

    def _by_taylor(self, node: Call) -> Expansion:
        """A holomorphic word of one varying argument, which tends to a finite point."""
        partials = partials_of(node, self.name) or {}
        if len(partials) != 1 or any(arg.is_matrix for arg in node.args):
            raise no_rule(node)
        [position] = partials
        centre, small = self(node.args[position]).centred()
        if not small.is_small():
            raise no_rule(node)
        x = Name(fresh_name("x", node.free), COMPLEX)
        there, around = (
            self.frame.bind({x.name: v}) for v in (centre, enclosed(centre.ball + small.range()))
        )
        tree, coefficients = node.word(*node.args[:position], x, *node.args[position + 1 :]), []
        around(tree)  # Refuses a pole.
        for k, derivative in enumerate(derivatives(tree, x, _TAYLOR_TERMS)):
            coefficients.append(there(tree) / exact(factorial(k)))
            if not around(derivative.condition).decided():
                raise no_rule(node)
            tree = derivative.tree
        return small.taylor(coefficients, around(tree).ball / factorial(_TAYLOR_TERMS))

    def _part_of_matrix(self, node: Call) -> Expansion:
        matrix = node.args[0]
        self.frame(node.word(zero_like(matrix), *node.args[1:]))  # Refuses an index out of range.
        ball, unit = self.norm_bound(matrix)
        size = arb(0, (ball * self.frame(matrix.rows).ball.real).upper())
        return self.ray.bound(acb(size, size), unit)

    def norm_bound(self, node: Expr) -> tuple[arb, Monomial]:
        """Finds c and M such that the matrix has a value, whose Frobenius norm is at most c*|M|."""
        if not self._varies(node):
            return frobenius(to_balls(self.frame(node))), CONSTANT
        match node.head, node.args:
            case "T" | "H" | "negate", (a,):
                return self.norm_bound(a)
            case "@" | "kron" | "hadamard", (a, b):
                (x, m), (y, n) = map(self.norm_bound, (a, b))
                return x * y, m * n
            case "+" | "-", parts:
                total = self.ray.expansion([], [(acb(x), m) for x, m in map(self.norm_bound, parts)])
                return _modulus(total)
            case "scale", (c, a):
                (x, m), (y, n) = _modulus(self(c)), self.norm_bound(a)
                return x * y, m * n
            case "matrix_power", (a, p) if not self._varies(a) and p.known("integer") and self(p).sign() > 0:
                factor, rate = _growth_of_powers(to_balls(self.frame(a)))
                x, m = _modulus(self(p).times(enclosed(acb(rate.log().upper()))).exp())
                return factor * x, m
        raise no_rule(node)


def _modulus(f: Expansion) -> tuple[arb, Monomial]:
    ball, unit = f.envelope()
    return ball.abs_upper(), unit.modulus()


def _growth_of_powers(matrix: acb_mat) -> tuple[arb, arb]:
    """Finds c and r such that the k-th power has a norm of at most c*r^k."""
    norms, power = [], acb_mat(matrix.nrows(), matrix.nrows(), 1)
    for _ in range(_SETTLING_POWER + 1):
        norms.append(frobenius(power))
        power *= matrix
    rate = norms.pop().max(arb(4) ** -_SETTLING_POWER).root(_SETTLING_POWER).upper()
    return max((norm / rate**k).upper() for k, norm in enumerate(norms)), rate
