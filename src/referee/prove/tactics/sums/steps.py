"""The steps that all tactics for finite sums and products share: splitting off terms, and comparing them."""

from collections.abc import Callable, Mapping

from referee.kernel.connectives import operator
from referee.kernel.formula import YES
from referee.kernel.normal import Normaliser
from referee.language import Expr, Number
from referee.language.terms import ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums.summands import lemma_for, linearity, real_part, tidied
from referee.prove.tactics.terms import (
    distance,
    equal,
    folds,
    gap,
    integers,
    range_of,
    rewritten,
    throughout,
    written,
)

MOST_WRITTEN_OUT = 6


def sums_of(node: Expr) -> list[Expr]:
    return [fold for fold in folds(node) if fold.head == "sum"]


def surely(goal: Goal, *hints: Reference) -> None:
    """Closes a goal that is known to follow. Most do with the least effort, which costs far less."""
    if not goal.closes(*hints):
        goal.close(*hints, effort=1)


def by_combining(goal: Goal, *hints: Reference) -> None:
    """The goal is a linear combination of the hints and the steps, which z3 cannot take of matrices."""
    if goal.statement.args[0].is_matrix:
        goal.budget.spend(5 + len(hints))
        goal.derivation.conclude(*hints)
    else:
        surely(goal, *hints)


def by_linearity(goal: Goal, *sums: Expr) -> None:
    """The goal follows from the steps, once its own sums and these are taken apart."""
    by_combining(
        goal, *(hint for whole in (*sums_of(goal.statement), *sums) for hint in linearity(goal, whole))
    )


def compare_terms(
    goal: Goal, whole: Expr, sign: str, other: Expr, tactic: Callable[[Goal, Expr], object] | None = None
) -> None:
    """Shows that a sum is `>=` or `==` that of other terms. `tactic` is given the goal at an index."""
    k = goal.variable(whole.indices[0].name, integers(*whole.ends), whole, other)
    with goal.subgoal(operator(sign, whole.at(k.symbol), whole.over(other).at(k.symbol)), let=[k]) as each:
        tactic(each, k.symbol) if tactic else each.solve()
    if sign == "==":
        lemma = lemma_for(goal, "sum-termwise", whole, g=other)
    else:
        lemma = lemma_for(goal, "sum-monotone", whole.over(real_part(other)), g=real_part(whole.body))
    goal.have(operator(sign, whole, whole.over(other)), each.derivation.fact, lemma)


def identically(goal: Goal, a: Expr, b: Expr) -> None:
    """Shows an equation that algebra gave."""
    if a != b and not goal.holds(equal(a, b)):
        goal.aside(equal(a, b))


def by_multiple(goal: Goal, known: Expr, factor: Expr, *hints: Reference) -> None:
    """The goal's gap is `factor` times that of a comparison which follows from the hints."""
    if not factor.free and goal.closes(*hints):
        return
    goal.have(known, *hints)
    identically(goal, gap(goal.statement), operator("*", factor, gap(known)))
    if known.head == "==":
        goal.close(goal.lemma("multiply", a=gap(known), b=ZERO, c=factor))
    else:
        goal.aside(operator(">=", factor, ZERO))
        goal.close(goal.lemma("multiple-sign", x=factor, y=gap(known)))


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


def split_first(goal: Goal, fold: Expr, rest: Expr | None = None) -> Expr:
    """Shows that a sum or product is its first term and the `rest`, by default with the index moved down."""
    (first, last), (name, sign) = fold.ends, ("sum", "+") if fold.head == "sum" else ("product", "*")
    later = fold.over(fold.body, shifted(first, 1), last)
    rest = rest or tidied(fold.over(fold.at(shifted(fold.indices[0], 1)), first, shifted(last, -1)))
    offset = tidied(operator("-", later.ends[0], rest.ends[0]))
    goal.have(equal(later, rest), lemma_for(goal, f"{name}-shift", later, c=offset))
    value = operator(sign, tidied(fold.at(first)), rest)
    goal.have(equal(fold, value), lemma_for(goal, f"{name}-first", fold))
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
    steps = throughout(whole, equal(body, operator("-", at(shifted(whole.indices[0], 1)), g)))
    values = {"F": body, "G": g} if whole.is_matrix else {"f": body, "g": g}
    lemma = goal.lemma("matrix-" * whole.is_matrix + "telescoping", **range_of(whole, **values))
    is_plain = Normaliser()(steps) == YES
    goal.apply(lemma, lemma if is_plain else goal.for_each(steps))
    return operator("-", at(shifted(last, 1)), at(first))
