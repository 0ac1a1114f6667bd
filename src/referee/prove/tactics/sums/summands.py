"""The algebra of indices, and of the terms under a sum sign."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from referee.kernel.connectives import operator
from referee.kernel.unfolding import HAS_VALUE
from referee.language import Expr, Lambda, Name, Number
from referee.language.terms import APPLICATIONS, INTEGER, ONE, ZERO, remembered
from referee.prove.binders import summand, sums_in
from referee.prove.combining import Expansion, Monomial, Ring, number
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.terms import REALS, distance, folds, product, sides, written
from referee.vocabulary import CORE

_POLYNOMIAL = ("name", "number", "+", "-", "*", "negate")


class Summands(Ring):
    """Terms multiplied out, with their real denominators factor by factor as the kernel has them."""

    def _expanded(self, term: Expr) -> Expansion:
        if term.head == "/" and term.args[0] == ONE and term.known("real"):
            match term.args[1].head, term.args[1].args:
                case "*", (a, b):
                    return self(written("(1/a)*(1/b)", a=a, b=b))
                case "/", (a, b):
                    return self(written("b*(1/a)", a=a, b=b))
        return super()._expanded(term)

    def monomial(self, monomial: Monomial, weight: fmpq, like: Expr) -> Expr:
        """As a person would write it. `like` has its shape."""
        above, below = (list[Expr]([Number(abs(int(x)))]) for x in (weight.p, weight.q))
        for k, count in Counter(monomial[0]).items():
            factor = self.factors[k]
            side, base = (below, factor.args[1]) if _is_reciprocal(factor) else (above, factor)
            side.append(base if count == 1 else operator("^", base, Number(count)))
        scalar, divisor = (product(x for x in side if x != ONE) for side in (above, below))
        scalar = scalar if divisor == ONE else operator("/", scalar, divisor)
        matrices = (
            [self.factors[k] for k in monomial[1]] or [CORE.functions["eye"](like.rows)]
            if like.is_matrix
            else []
        )
        return product([scalar] * (scalar != ONE) + matrices)

    def term(self, expansion: Expansion, like: Expr = ZERO) -> Expr:
        found = None
        for monomial, weight in sorted(expansion.items(), key=lambda t: (t[1] < 0, t[0] == ((), ()))):
            term = self.monomial(monomial, weight, like)
            if found is None:
                found = term if weight > 0 else operator("negate", term)
            else:
                found = operator("+" if weight > 0 else "-", found, term)
        return found or nothing(like)

    def collected(self, term: Expr) -> Expr:
        return self.term(self(term), term)


def _is_reciprocal(factor: Expr) -> bool:
    return factor.head == "/" and factor.args[0] == ONE and factor.known("real")


def nothing(like: Expr) -> Expr:
    return CORE.functions["zeros"](*like.type.shape) if like.is_matrix else ZERO


def added(terms: Iterable[Expr], like: Expr) -> Expr:
    return reduce(CORE.operators["+"], [t for t in terms if t != nothing(like)] or [nothing(like)])


def is_index(node: Expr) -> bool:
    return node.known("integer") and all(part.head in _POLYNOMIAL for part in node.walk())


@remembered
def tidied(node: Expr) -> Expr:
    """With `x[T - (T - k) + 1]` as `x[k + 1]`, under binders too."""
    if not node.args or node.head in ("recursion", HAS_VALUE.name):
        return node
    if is_index(node):
        return min(node, Summands().collected(node), key=lambda term: term.nodes)
    count = 2 if node.head in APPLICATIONS else len(node.args)
    return node.rebuilt([*map(tidied, node.args[:count]), *node.args[count:]])


@remembered
def slope(place: Expr, k: Name) -> int:
    """1 or -1 if the place is `c + k` or `c - k`, and else 0."""
    if k.name not in place.free or not is_index(place):
        return 0
    change = distance(place.substitute({k.name: shifted(k, 1)}), place)
    return int(change) if change is not None and abs(change) == 1 else 0


def index_for(place: Expr, k: Name, value: Expr) -> Expr:
    """The k at which a place with a slope has this value."""
    start = place.substitute({k.name: ZERO})
    return tidied(operator("-", *(value, start)[:: slope(place, k)]))


def places_in(node: Expr, k: Name) -> Iterator[Expr]:
    """The largest subterms that have a slope."""
    if slope(node, k):
        yield node
    elif k.name in node.free:
        yield from (place for arg in node.args for place in places_in(arg, k))


def count_of(whole: Expr) -> Expr:
    return tidied(operator("-", shifted(whole.ends[1], 1), whole.ends[0]))


def summed(k: Name, body: Expr, first: Expr, last: Expr) -> Expr:
    return CORE.binders["sum"](Lambda(k, body), first, last)


def new_index(goal: Goal, like: Expr) -> Name:
    """The index of a sum, or another if that one has a second meaning in the goal."""
    [k], statement = like.indices, goal.statement
    nested = (i for part in statement.walk() if part.indices for n in part.body.walk() for i in n.indices)
    is_free = k.name not in goal.context.scope.variables and k not in nested
    return k if is_free else Name(goal.variable(k.name, REALS).name, INTEGER)


def difference_of(comparison: Expr) -> Expr:
    """The side that should be larger, less the other."""
    return operator("-", *reversed(sides(comparison)))


def compared(comparison: Expr, value: Expr) -> Expr:
    """What `comparison` says of its difference, said of `value`."""
    return operator({"<": ">", "<=": ">="}.get(comparison.head, comparison.head), value, nothing(value))


class Gathered(NamedTuple):
    """A term, or else the gap of the goal, as one sum and the rest."""

    whole: Expr
    rest: Expr


def gathered(goal: Goal, term: Expr | None = None, *, products: bool = False) -> Gathered:
    """All that is linear in a sum over the range of the first goes under one sign.

    With `products`, so does a product of sums, or a sum that is divided by another.
    """
    ring, like = Summands(), term or difference_of(goal.statement)
    difference = ring(like)

    def is_linear(monomial: Monomial) -> bool:
        return products or sum(bool(folds(ring.factors[k])) for k in monomial[0] + monomial[1]) == 1

    sums = [node for monomial in filter(is_linear, difference) for _, node in sums_in(ring, monomial)]
    require(sums)
    k, terms, rest = new_index(goal, sums[0]), [], {}
    for monomial, weight in difference.items():
        if is_linear(monomial) and (inside := summand(ring, monomial, sums[0], k)):
            terms.append(inside if weight == 1 else operator("*", number(weight), inside))
        else:
            rest[monomial] = weight
    return Gathered(summed(k, added(terms, like), *sums[0].ends), ring.term(rest, like))


def lemma_for(goal: Goal, name: str, whole: Expr, **values: Expr) -> Reference:
    """A lemma about a sum, in its form for scalars or for matrices. `g` is a second term in its index."""
    functions = {"f": whole.body} | ({"g": values.pop("g")} if "g" in values else {})
    values |= {f.upper() if whole.is_matrix else f: whole.over(x).args[0] for f, x in functions.items()}
    return goal.lemma("matrix-" * whole.is_matrix + name, a=whole.ends[0], b=whole.ends[1], **values)


def linearity(goal: Goal, whole: Expr) -> list[Reference]:
    """The kernel takes a sum apart unaided, unless only some of its terms have sums of their own."""
    k, body = whole.indices[0], whole.body
    if whole.is_matrix or not any(node.indices and k.name in node.free for node in body.walk()):
        return []
    ring = Summands()
    expansion = ring(body)
    deep = {
        m: x
        for m, x in expansion.items()
        if any(node.indices and k.name in node.free for f in m[0] for node in ring.factors[f].walk())
    }
    nested, plain = ring.term(deep), ring.term({m: x for m, x in expansion.items() if m not in deep})
    return [
        lemma_for(goal, "sum-of-sums", whole.over(nested), g=plain),
        lemma_for(goal, "sum-termwise", whole, g=operator("+", nested, plain)),
    ]


def real_part(term: Expr) -> Expr:
    return term if term.known("real") else CORE.functions["re"](term)


def at_value(node: Expr, n: Name, m: Expr) -> Expr:
    """With m for n, but not in the length of a family or a vector, nor in the rules of a recurrence."""
    if node == n or n.name not in node.free or not node.args or node.head == "recursion":
        return m if node == n else node
    count = 2 if node.head in APPLICATIONS else len(node.args)
    return node.rebuilt([*(at_value(arg, n, m) for arg in node.args[:count]), *node.args[count:]])
