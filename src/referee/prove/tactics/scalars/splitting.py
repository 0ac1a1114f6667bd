"""An inequality that is the sum or the product of two others, or that compares like terms."""

from itertools import compress, pairwise

import numpy as np

from referee.arithmetic.system import Array
from referee.kernel.connectives import linked, operator
from referee.language import Expr
from referee.language.terms import ONE, ZERO
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.scalars.cloud import TOLERANCE, Cloud, cloud_of, recognised, tightest
from referee.prove.tactics.scalars.products import (
    Signed,
    added,
    atoms,
    factors,
    functions,
    is_opaque,
    parted,
    quotient,
    summands,
)
from referee.prove.tactics.scalars.signs import Hints, finish, is_strict, nonnegative, real, simpler
from referee.prove.tactics.terms import ORDERS, gap, givens, product, rewritten, sides, total

_MOST_PARTS = 15


def terms_of(goal: Goal) -> tuple[Signed, ...]:
    """Those of an inequality's gap. What is only about norms, sums and the like is left to other tactics."""
    statement = goal.statement
    require(statement.head in ORDERS and statement.free)
    require(functions(statement) or not any(map(is_opaque, atoms(statement))))
    return summands(gap(statement))


def at_most(goal: Goal, small: Expr, large: Expr) -> Expr:
    """As strict as the goal."""
    return operator(goal.statement.head.replace(">", "<"), small, large)


def _halves(table: Array, sizes: Array, allowed: Array) -> Array:
    """The fewest rows whose sum is nowhere negative, as that of the other rows is not."""
    for columns in (slice(40), slice(None)):
        margins = table[:, columns] + TOLERANCE * sizes[:, columns]
        margins = margins[:, np.isfinite(margins).all(0)]
        allowed = allowed[(allowed @ margins >= 0).all(1) & (~allowed @ margins >= 0).all(1)]
    require(len(allowed))
    return np.array(allowed[allowed.sum(1).argmin()])


def _subsets(*kinds: list[bool]) -> Array:
    """Those that hold a row of each kind, and leave one."""
    count = len(kinds[0])
    require(min(map(sum, kinds)) > 1 and count <= _MOST_PARTS)
    masks = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
    return np.array(masks[np.all([masks[:, kind].any(1) & ~masks[:, kind].all(1) for kind in kinds], 0)])


def _unrelated(goal: Goal, items: list[Expr]) -> list[Expr]:
    """Some terms whose variables have nothing to do with the others, if they have a constant to share."""
    links, varying = [x.free for x in (*items, *givens(goal.context))], [x for x in items if x.free]
    names = linked(varying[0].free, links) if 1 < len(varying) < len(items) < _MOST_PARTS - 1 else None
    return [x for x in varying if x.free <= names] if names and not product(varying).free <= names else []


def _at_its_tightest(goal: Goal, part: Expr) -> Expr | None:
    cloud_of(goal)
    size = recognised(abs(tightest(goal)(part)[0]), 2e-5)
    return None if size == ZERO else size


def by_summands(goal: Goal) -> None:
    terms = terms_of(goal)
    if own := _unrelated(goal, [term for _, term in terms]):
        share = _at_its_tightest(goal, added(term for term in terms if term[1] in own))
        terms += ((1, share), (-1, share)) if share else ()
    require(sum(sign > 0 for sign, _ in terms) > 1)
    subsets = _subsets([sign < 0 for sign, _ in terms], [bool(term.free) for _, term in terms])
    cloud = cloud_of(goal)
    table = np.array([sign * cloud(term) for sign, term in terms])
    chosen = _halves(table, abs(table), subsets)
    links, is_needed = [], "=" not in goal.statement.head
    for half in (chosen, ~chosen):
        large, small = map(total, parted(term for term, is_in in zip(terms, half, strict=True) if is_in))
        is_strong = is_needed and cloud.is_positive(operator("-", large, small))
        links.append(operator("<" if is_strong else "<=", small, large))
        is_needed &= not is_strong
    require(not is_needed)
    finish(goal, [simpler(goal, link) for link in links])


def _cleared(small: Expr, large: Expr) -> tuple[list[Expr], list[Expr], list[tuple[Expr, Expr, Expr, bool]]]:
    """The factors of each side once no side has a denominator, and each denominator as it is moved."""
    moves, both = [], [small, large]
    while (side := next((k for k in (0, 1) if factors(both[k])[1]), None)) is not None:
        above, (below, *others) = factors(both[side])
        both[side] = quotient(above, others)
        moves.append((both[side], both[1 - side], below, bool(side)))
        both[1 - side] = operator("*", both[1 - side], below)
    return factors(both[0])[0], factors(both[1])[0], moves


def by_factors(goal: Goal) -> None:
    plus, minus = parted(terms_of(goal))
    small, large = (total(minus), total(plus)) if ZERO in sides(goal.statement) else sides(goal.statement)
    lower, upper, moves = _cleared(small, large)
    share, cloud = None, None
    if own := _unrelated(goal, lower + upper):
        above, below = (product(factor for factor in side if factor in own) for side in (upper, lower))
        if share := _at_its_tightest(goal, operator("/", above, below)):
            lower, upper = [*lower, share], [*upper, share]
    every = lower + upper
    are_reciprocals = not any(x.free for side in (small, large) for x in factors(side)[0])
    if are_reciprocals and moves and not share:
        pairs = [(product(lower), product(upper))]
    else:
        subsets, cloud = _subsets([bool(factor.free) for factor in every]), cloud_of(goal)
        with np.errstate(all="ignore"):
            table = np.array([(-1 if k < len(lower) else 1) * np.log(cloud(f)) for k, f in enumerate(every)])
        require(all(map(cloud.is_nonnegative, every)))
        subsets = subsets[subsets[:, : len(lower)].any(1) & subsets[:, len(lower) :].any(1)]
        chosen = _halves(table, np.ones_like(table), subsets)
        pairs = [
            (product(compress(lower, half)), product(compress(upper, half[len(lower) :])))
            for half in (chosen, ~chosen)
        ]
    cloud = cloud or cloud_of(goal)
    require(all(cloud.is_nonnegative(below) and is_strict(cloud, below) for _, _, below, _ in moves))
    hints = _multiplied(goal, cloud, pairs)
    if share:
        hints += [*nonnegative(goal, cloud, share), *real(goal, cloud, x := product(lower[:-1]))]
        hints += [*real(goal, cloud, y := product(upper[:-1])), goal.lemma("scaling", c=share, x=x, y=y)]
    for x, y, c, is_large in moves:
        hints += [*real(goal, cloud, x), *real(goal, cloud, y), *nonnegative(goal, cloud, c)]
        x, y = (operator("negate", z) if is_large else z for z in (x, y))
        hints.append(goal.lemma("cross-multiplying", x=x, y=y, c=c))
    finish(goal, hints)


def _multiplied(goal: Goal, cloud: Cloud, pairs: list[tuple[Expr, Expr]]) -> Hints:
    """The last pair is as strict as the goal."""
    hints = [simpler(goal, operator("<=", *pair)) for pair in pairs[:-1]] + [
        simpler(goal, at_most(goal, *pairs[-1]))
    ]
    for (a, b), (c, d) in pairwise(pairs):
        hints += [goal.lemma("scaling", c=c, x=a, y=b), goal.lemma("scaling", c=b, x=c, y=d)]
        hints += [
            *nonnegative(goal, cloud, b),
            *nonnegative(goal, cloud, c),
            *real(goal, cloud, a),
            *real(goal, cloud, d),
        ]
    return hints


def by_signs(goal: Goal) -> None:
    """A product of factors that are not negative."""
    terms = terms_of(goal)
    require(len(terms) == 1 and terms[0][0] > 0 and terms[0][1].head in ("*", "/"))
    cloud, term = cloud_of(goal), terms[0][1]
    require(all(map(cloud.is_nonnegative, term.args)))
    finish(goal, nonnegative(goal, cloud, term))


def by_bases(goal: Goal) -> None:
    """Two powers with one exponent."""
    require(goal.statement.head in ORDERS)
    small, large = sides(goal.statement)
    require(small.head == large.head == "^" and small.args[1] == large.args[1])
    (x, p), y, cloud = small.args, large.args[0], cloud_of(goal)
    require(all(map(cloud.is_nonnegative, (x, p, operator("-", y, x)))))
    hints = [simpler(goal, at_most(goal, x, y)), goal.lemma("power-order", x=x, y=y, p=p)]
    finish(goal, [*hints, *(hint for term in (x, y, p) for hint in nonnegative(goal, cloud, term))])


def by_radicand(goal: Goal) -> None:
    """A side is a root whose index varies, as a p-norm is."""
    require(goal.statement.head in ORDERS)
    both = list(sides(goal.statement))
    is_root = [
        x.head == "^" and x.args[1].head == "/" and x.args[1].args[0] == ONE and x.args[1].free for x in both
    ]
    k = required(next((k for k in (0, 1) if is_root[k]), None))
    (x, share), y, cloud = both[k].args, both[1 - k], cloud_of(goal)
    both[k], both[1 - k] = x, operator("^", y, p := share.args[1])
    require(all(map(cloud.is_nonnegative, (x, y, p))))
    hints = [simpler(goal, at_most(goal, *both)), goal.lemma("root-order", x=x, y=y, p=p)]
    finish(goal, [*hints, *(hint for term in (x, y, p) for hint in nonnegative(goal, cloud, term))])


def by_extremes(goal: Goal) -> None:
    """A `max` or a `min` is one of its arguments. On one side any will do, and elsewhere there are cases."""
    statement = goal.statement
    require(statement.head in ORDERS)
    small, large = sides(statement)
    nodes = [node for node in functions(statement) if node.head in ("max", "min")]
    node = required(
        min(nodes, key=lambda n: (n, n.head) not in ((small, "max"), (large, "min")), default=None)
    )
    cloud = cloud_of(goal)
    cases = {arg: rewritten(statement, {node: arg}) for arg in node.args}
    enough = [case for case in cases.values() if cloud.holds(case)]
    if enough and (node, node.head) in ((small, "min"), (large, "max")):
        hints = [simpler(goal, enough[0])]
    else:
        sign = "<=" if node.head == "max" else ">="
        others = {arg: [operator(sign, other, arg) for other in cases if other != arg] for arg in cases}
        hints = [
            simpler(goal, case, assume=() if case in enough else others[arg]) for arg, case in cases.items()
        ]
    finish(goal, [*hints, *(hint for arg in node.args for hint in real(goal, cloud, arg))])
