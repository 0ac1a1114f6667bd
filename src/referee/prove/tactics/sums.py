"""Finite sums and products: written out, or telescoped with a certificate from SymPy."""

from collections.abc import Mapping

from referee.kernel.connectives import operator
from referee.language import Expr, Number
from referee.language.terms import ZERO
from referee.prove.matching import shifted
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    distance,
    equal,
    folds,
    gap,
    has_elements,
    product,
    range_of,
    rewritten,
    throughout,
    total,
    written,
)

MOST_WRITTEN_OUT = 6


def split_last(goal: Goal, fold: Expr, *, is_empty: bool = False) -> Expr:
    """Shows that a sum or product is the rest and its last term, or is empty, and gives that."""
    (first, last), is_sum = fold.ends, fold.head == "sum"
    name = "sum-last" if is_sum else "product-last"
    if fold.is_matrix:
        empty = written("zeros(m, n)" if is_sum else "eye(m)", m=fold.rows, n=fold.columns)
        lemma = goal.lemma(f"matrix-{name}", **range_of(fold, F=fold.body))
    else:
        empty, lemma = Number(int(not is_sum)), goal.lemma(name, **range_of(fold, f=fold.body))
    rest = fold.over(fold.body, first, shifted(last, -1))
    value = empty if is_empty else operator("+" if is_sum else "*", rest, fold.at(last))
    goal.have(equal(fold, value), lemma)
    return value


def written_out(goal: Goal, values: Mapping[str, Expr]) -> Expr:
    """The statement, with each sum or product that is short at these values written out."""
    statement = goal.statement
    while True:
        spans = {f: distance(*(end.substitute(values) for end in reversed(f.ends))) for f in folds(statement)}
        short = {
            fold: span for fold, span in spans.items() if span is not None and span + 1 < MOST_WRITTEN_OUT
        }
        if not short:
            return statement
        statement = rewritten(statement, {f: split_last(goal, f, is_empty=n < 0) for f, n in short.items()})


def by_writing_out(goal: Goal) -> None:
    nested = [node for node in goal.statement.walk() if node.head in ("sum", "prod")]
    require(len(nested) < len(folds(goal.statement)) + 3)
    statement = written_out(goal, {})
    require(statement != goal.statement)
    goal.reduce_to(statement)


def combined(comparison: Expr) -> tuple[Expr, Expr]:
    """The gap between sums over one range: as one sum of those that enter linearly, and the rest."""
    sums = [fold for fold in folds(comparison) if fold.head == "sum"]
    require(sums and all(not fold.is_matrix and fold.ends == sums[0].ends for fold in sums))
    symbolic = Symbolic()
    whole, symbols = symbolic(gap(comparison)), [symbolic(fold) for fold in sums]
    linear = {fold: c for fold in sums if not (c := whole.diff(symbolic(fold))).has(*symbols)}
    require(linear)
    scaled = ([symbolic.tree(c)] * (c != 1) + [fold.at(*sums[0].indices)] for fold, c in linear.items())
    is_all = whole.xreplace({symbolic(fold): 0 for fold in linear}) == 0
    rest = ZERO if is_all else rewritten(gap(comparison), dict.fromkeys(linear, ZERO))
    return sums[0].over(total(map(product, scaled))), rest


def nonzero_product(goal: Goal) -> None:
    require(goal.statement.head == "!=" and goal.statement.args[1] == ZERO)
    whole = goal.statement.args[0]
    require(whole.head in ("*", "prod"))
    if whole.head == "*":
        for factor in whole.args:
            goal.show(operator("!=", factor, ZERO))
        goal.close(goal.lemma("zero-product", a=whole.args[0], b=whole.args[1]))
    else:
        each = goal.for_each(throughout(whole, operator("!=", whole.body, ZERO)))
        goal.close(each, goal.lemma("product-zero", **range_of(whole, f=whole.body)))


def telescoped(goal: Goal, whole: Expr, g: Expr) -> Expr:
    """Shows that the terms of a sum are the differences of `g`, and gives the sum's value."""
    (body, first, last), at = whole.operands, whole.over(g).at
    each = goal.for_each(throughout(whole, equal(body, operator("-", at(shifted(whole.indices[0], 1)), g))))
    if whole.is_matrix:
        goal.apply(goal.lemma("matrix-telescoping", **range_of(whole, F=body, G=g)), each)
    else:
        goal.apply(goal.lemma("telescoping", **range_of(whole, f=body, g=g)), each)
    return operator("-", at(shifted(last, 1)), at(first))


def by_telescoping(goal: Goal) -> None:
    """Gosper's algorithm proposes the terms whose differences are summed."""
    statement, symbolic = goal.statement, Symbolic()
    require(statement.head == "==" and not has_elements(statement))
    whole, rest = combined(statement)
    from referee.prove.tactics.hypergeometric import antidifference

    k = whole.indices[0]
    like = next(fold for fold in folds(statement) if fold.head == "sum").at(k)
    with goal.budget.for_sympy():
        g = symbolic.tree(antidifference(symbolic(whole.body), symbolic(like), symbolic(k)))
    goal.aside(equal(operator("+", telescoped(goal, whole, g), rest), ZERO))
    goal.have(equal(gap(statement), operator("+", whole, rest)), effort=1)
    goal.close()
