"""Facts that compare two sums, products or matrices by their terms. Each has an `all` for its premise."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce

from referee.kernel.connectives import operator
from referee.kernel.context import Context
from referee.kernel.proof import Rejected, Use
from referee.kernel.unfolding import QUANTIFIERS, is_analytic
from referee.language import ClaimError, Expr, Lambda, Name
from referee.language.terms import INTEGER, ZERO, fresh_name, function_of
from referee.prove.closing import Premise, lemma_at
from referee.prove.combining import Monomial, Ring, number
from referee.prove.matching import Terms, primitive, unguarded, whole
from referee.prove.writing import written
from referee.vocabulary import CORE
from referee.vocabulary.facts import same_shape

_ORDERS = {"<=": 1, "<": 1, ">=": -1, ">": -1, "==": 1}


def congruence(context: Context, equation: Expr) -> list[Premise]:
    with suppress(Rejected, ClaimError):
        return [Premise.of(context, Use("congruence", written(context, equation)))]
    return []


def alike(statements: Sequence[Expr], others: Sequence[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Pairs of terms with the same outermost word: the first from `statements`, the second from anywhere."""
    near, anywhere = Terms(statements), Terms([*statements, *others])
    done = set[Expr]()
    for head, nodes in near.by_head.items():
        for a in map(primitive, nodes):
            done.add(a)
            yield from ((a, b) for b in map(primitive, anywhere.by_head[head]) if b not in done)


def termwise(context: Context, ring: Ring, a: Expr, b: Expr) -> list[Premise]:
    """Two binders over the same range are equal if their terms are."""
    if not a.indices or a.head in QUANTIFIERS or not same_range(ring, a, b):
        return []
    if not same_shape(a, b) or ring.normal(a) == ring.normal(b):
        return []
    if a.head in ("sum", "prod") and not is_analytic(a):
        return _by_terms(context, "==", a, a.args[0], b.args[0])
    return congruence(context, operator("==", a, b))


def same_range(ring: Ring, a: Expr, b: Expr) -> bool:
    return all(x == y or ring.normal(x) == ring.normal(y) for x, y in zip(a.ends, b.ends, strict=True))


def _by_terms(context: Context, sign: str, like: Expr, f: Expr, g: Expr) -> list[Premise]:
    """The lemmas say of finite sums and products what `congruence` does, and unfold no definition."""
    a, b = map(whole, like.ends)
    if f.type.value.kind == "matrix":
        return lemma_at(context, "matrix-sum-termwise", F=f, G=g, a=a, b=b) if like.head == "sum" else []
    name = "product-termwise" if like.head == "prod" else "sum-termwise" if sign == "==" else "sum-monotone"
    return lemma_at(context, name, f=f, g=g, a=a, b=b)


def under_one_sum(context: Context, ring: Ring, goal: Expr) -> list[Premise]:
    """A comparison of sums, with all their factors and all the sums over one range put under one sign.

    A double sum whose inner range is that one has its order exchanged.
    """
    if goal.head not in _ORDERS or goal.args[0].type.kind not in ("scalar", "matrix"):
        return []
    difference = ring(operator("-", *map(unguarded, goal.args[:: _ORDERS[goal.head]])))
    sums = [node for monomial in difference for _, node in sums_in(ring, monomial)]
    for like in sums:
        k = Name(fresh_name(like.indices[0].name, goal.free | context.scope.variables.keys()), INTEGER)
        sides: tuple[list[Expr], list[Expr]] = [], []
        swaps: list[Premise] = []
        for monomial, weight in difference.items():
            if term := summand(ring, monomial, like, k, partial(_swapped, context, ring, like, k, swaps)):
                sides[weight < 0].append(
                    term if abs(weight) == 1 else operator("*", number(abs(weight)), term)
                )
            else:
                break
        else:
            shape = goal.args[0].type.shape
            nought = CORE.functions["zeros"](*shape) if shape else ZERO
            f, g = (Lambda(k, reduce(lambda a, b: operator("+", a, b), side or [nought])) for side in sides)
            return swaps + _by_terms(context, goal.head, like, f, g)
    return []


def sums_in(ring: Ring, monomial: Monomial) -> Iterator[tuple[int, Expr]]:
    """The factors that are finite sums, with their places."""
    for place, k in enumerate(monomial[0] + monomial[1]):
        node = primitive(ring.factors[k])
        if node.head == "sum" and not is_analytic(node):
            yield place, node


def summand(
    ring: Ring, monomial: Monomial, like: Expr, k: Name, swap: Callable[[Expr], Expr | None] = lambda _: None
) -> Expr | None:
    """The k-th term of a monomial as a sum over the range of `like`. `swap` gives that of any other sum."""
    word = monomial[0] + monomial[1]
    for place, node in sorted(
        sums_in(ring, monomial), key=lambda found: not same_range(ring, found[1], like)
    ):
        if term := node.at(k) if same_range(ring, node, like) else swap(node):
            return ring.product(word[place + 1 :], ring.product(word[:place]), term)
    return None


def _swapped(
    context: Context, ring: Ring, like: Expr, k: Name, swaps: list[Premise], node: Expr
) -> Expr | None:
    i = Name(fresh_name(node.indices[0].name, {k.name, *node.free, *like.free}), INTEGER)
    terms, deeper = [], list[Premise]()
    swap = partial(_swapped, context, ring, like, k, deeper)
    for monomial, weight in ring(node.at(i)).items():
        term = None if node.is_matrix else summand(ring, monomial, like, k, swap)
        if term is None:
            return None
        terms.append(term if weight == 1 else operator("*", number(weight), term))
    body = reduce(lambda a, b: operator("+", a, b), terms or [ZERO])
    ends = dict(zip("abcd", map(whole, (*node.ends, *like.ends)), strict=True))
    if deeper:
        # Those exchanges speak of i, so they are made again once this sum is opened.
        regrouped = Lambda(i, like.rebuilt((Lambda(k, body), *like.ends)))
        swaps += _by_terms(context, "==", node, Lambda(i, node.at(i)), regrouped)
    swaps += lemma_at(context, "sum-swap", f=function_of((i, k), body), **ends)
    return node.rebuilt((Lambda(i, body), *node.ends))
