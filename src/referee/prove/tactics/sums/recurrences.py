"""The terms of the sequences that `where` defines by a recurrence, and their unrolling."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from referee.kernel.connectives import TRUE, both, operator
from referee.kernel.unfolding import HAS_VALUE, definition_of
from referee.kernel.valued import sufficient
from referee.language import Call, Expr, Number
from referee.language.terms import APPLICATIONS
from referee.oracles.calculus import has
from referee.prove.matching import shifted
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.sums.summands import Summands
from referee.prove.tactics.terms import distance, equal, parts, rewritten, written

_MOST_UNROLLED, _LARGEST_VALUE = 32, 200


class Definition(NamedTuple):
    starts: dict[Expr, Expr]
    """The sequence's starting values, by index."""
    rule: Expr
    """What the term is, unless it is one of those."""
    direction: int
    """-1 if the recurrence runs backwards, as one that starts at `v[T]` may, and else 1."""

    @staticmethod
    def of(term: Expr) -> "Definition":
        assert isinstance(term, Call)
        starts, value = {}, definition_of(term)
        while value.head == "if":
            start, condition, value = value.args
            starts[condition.args[1]] = start
        rule, is_past = value.args
        return Definition(starts, folded(rule), -1 if parts(is_past, "<") else 1)


def folded(node: Expr) -> Expr:
    """With `x[k + 1 - 2]` as `x[k - 1]`, so that one term has one spelling."""

    def rule(part: Expr) -> Expr | None:
        if part.head not in APPLICATIONS:
            return None
        function, index, *ends = part.args
        return part.rebuilt([function, shifted(index, 0), *ends])

    return rewritten(node, rule)


def with_values(statement: Expr) -> Expr:
    """The statement, and that its terms have values, as have those of the sequences that are tied to them."""
    terms = (
        term.rebuilt([term.args[0].rebuilt([Number(which), *term.args[0].args[1:]]), term.args[1]])
        for term in parts(statement, "term")
        for which in range(len(term.args[0].args) - 1)
    )
    return both(*map(HAS_VALUE, terms), statement)


def _is_soon_after(term: Expr, indices: Iterable[Expr]) -> bool:
    counts = (distance(*(term.args[1], index)[:: Definition.of(term).direction]) for index in indices)
    return any(count in range(_MOST_UNROLLED) for count in counts)


def _size(node: Expr) -> int:
    """As it is written: a term does not count the rules of its sequence."""
    return 1 if node.head == "recursion" else 1 + sum(map(_size, node.args))


def unrolled(goal: Goal, statement: Expr, known: Sequence[Expr]) -> dict[Expr, Expr]:
    """Shows what the statement's terms are, going back to the starting values or to the `known` terms."""
    values: dict[Expr, Expr] = {}
    seen: set[Expr] = set()

    def is_in_reach(term: Expr) -> bool:
        return _is_soon_after(term, [*Definition.of(term).starts, *(other.args[1] for other in known)])

    def unroll(term: Expr) -> None:
        starts, rule, _ = Definition.of(term)
        rule = next((start for index, start in starts.items() if distance(term.args[1], index) == 0), rule)
        reads = parts(rule, "term")
        if term in seen or not (_is_soon_after(term, starts) or (reads and all(map(is_in_reach, reads)))):
            return
        seen.add(term)
        for read in reads:
            unroll(read)
        value = full if _size(full := rewritten(rule, values)) < _LARGEST_VALUE else rule
        if goal.succeeds(partial(by_definition, term=term, rule=rule, value=value)):
            values.update({term: value, HAS_VALUE(term): TRUE})

    for term in parts(folded(statement), "term"):
        unroll(folded(term))
    return values


def by_definition(goal: Goal, term: Expr, rule: Expr, value: Expr) -> None:
    definition = goal.rule("definition", term)
    if not goal.holds(has(term, value), definition):
        goal.show(sufficient(rule))
        goal.have(has(term, value), definition, effort=1)


def stepped(goal: Goal, statement: Expr, known: Expr) -> dict[Expr, Expr]:
    """Shows what each power or exponential of the statement is, in terms of a lower one of `known`."""
    values = {}
    for high, low in product(*(parts(node, "^", "matrix_power", "exp") for node in (statement, known))):
        if (
            high in values
            or high.head != low.head
            or high.args[:-1] != low.args[:-1]
            or not low.args[-1].free
        ):
            continue
        base, n = high.args[0], low.args[-1]
        if high.head == "exp":
            rise = Summands().collected(operator("-", base, n))
            if known is statement or high in parts(known) or rise.nodes >= base.nodes:
                continue
            value, lemma = written("a*exp(b)", a=low, b=rise), goal.lemma("exponential", z=n, w=rise)
        elif distance(high.args[1], n) == 1:
            value = operator("*", base, low)
            lemma = (
                goal.lemma("matrix-power-step", A=base, k=n)
                if high.is_matrix
                else goal.lemma("power-step", z=base, n=n)
            )
        else:
            continue
        if goal.holds(equal(high, value), lemma):
            values[high] = value
    return values


def by_stepping(goal: Goal) -> None:
    """In an equation, a power is the one before it times the base, even where that is 0 or a matrix."""
    require(goal.statement.head == "==" and not parts(goal.statement, "sum", "prod", "binomial", "gamma"))
    values = stepped(goal, goal.statement, goal.statement)
    require(values)
    goal.have(rewritten(goal.statement, values))
    goal.close()
