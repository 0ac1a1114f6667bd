"""Takes hypotheses apart, and solves one for a term in which it is linear."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from referee.kernel.connectives import conjuncts, operator
from referee.language import Expr, Number
from referee.language.sizes import constant
from referee.language.terms import ONE, ZERO

_PRODUCTS = ("*", "scale")


def separate(hypotheses: Sequence[Expr]) -> Iterator[Expr]:
    """Each conjunct, also from under an `all`."""
    for part in (part for hypothesis in hypotheses for part in conjuncts(hypothesis)):
        yield from map(part.over, conjuncts(part.body)) if part.head == "all" else [part]


def rewritten(node: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """With a change made to each subterm, from the inside out."""

    @cache
    def visit(part: Expr) -> Expr:
        args = tuple(map(visit, part.args))
        return change(part if args == part.args else part.rebuilt(args))

    return visit(node)


class Affine(NamedTuple):
    """It stands for `factor*atom + rest`, where a `rest` of 0 may be a matrix."""

    factor: Expr
    rest: Expr

    def root(self) -> Expr:
        """The atom's value at which it vanishes."""
        if constant(self.factor) in (1, -1):
            return self.rest if constant(self.factor) == -1 else _minus(ZERO, self.rest)
        return _times("/", _minus(ZERO, self.rest), self.factor)


def affine(node: Expr, atom: Expr) -> Affine | None:
    """The node as a scalar multiple of the atom and a rest without it, if it is one."""
    varying = [atom in arg.walk() for arg in node.args]
    if not any(varying):
        return Affine(ONE, ZERO) if node == atom else Affine(ZERO, ZERO if node.head == "zeros" else node)
    if node.head in ("+", "-", "negate", "as_real", "as_hermitian"):
        if len(parts := [part for arg in node.args if (part := affine(arg, atom))]) < len(node.args):
            return None
        first, second = parts if parts[1:] else (Affine(ZERO, ZERO), *parts)
        return Affine(*map(_minus if node.head in ("-", "negate") else _plus, first, second))
    if node.head in (*_PRODUCTS, "/") and not all(varying) and (varying[0] or node.head != "/"):
        own, other = node.args if varying[0] else node.args[::-1]
        if not other.is_matrix and (inner := affine(own, atom)):
            return Affine(*(_times("/" if node.head == "/" else "*", each, other) for each in inner))
    return None


def _plus(a: Expr, b: Expr) -> Expr:
    return b if a == ZERO else a if b == ZERO else operator("+", a, b)


def _minus(a: Expr, b: Expr) -> Expr:
    if a != ZERO or b == ZERO:
        return a if b == ZERO else operator("-", a, b)
    return (
        Number(-b.value)
        if isinstance(b, Number)
        else b.args[0]
        if b.head == "negate"
        else operator("negate", b)
    )


def _times(sign: str, a: Expr, b: Expr) -> Expr:
    return a if a == ZERO else b if a == ONE and sign == "*" else operator(sign, a, b)
