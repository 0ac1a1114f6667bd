"""The terms of a method's sequences: that they have values, and what each is in those before it."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import isqrt
from typing import NamedTuple

from referee.kernel.connectives import both, conjuncts, operator
from referee.kernel.unfolding import HAS_VALUE, definition_of
from referee.language import Call, Expr, Number
from referee.language.terms import ONE, ZERO, remembered
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics.classes.members import WORDS, Definitions, Shown, on_a_space
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.gram.facts import Known
from referee.prove.tactics.sums.elements import is_counted
from referee.prove.tactics.sums.recurrences import Definition, with_values
from referee.prove.tactics.sums.steps import surely
from referee.prove.tactics.sums.summands import Summands, tidied
from referee.prove.tactics.terms import (
    constant,
    distance,
    equal,
    integers,
    known_facts,
    parts,
    rewritten,
    written,
)

_MOST_UNROLLED = 12
_GUARD = "as_real_vector"


@remembered
def reads_a_class(node: Expr) -> bool:
    """Whether it calls on a function, a map or a set on R^d, perhaps in the rule of a sequence."""
    return any(part.head in WORDS and on_a_space(part.args[0]) for part in node.walk())


def at(term: Expr, index: Expr) -> Expr:
    return term.rebuilt([term.args[0], index])


@remembered
def simplified(node: Expr) -> Expr:
    """With plain indices. Then `sqrt(t + 1 - 1)` may be seen to be real, and a point needs no guard."""

    def rule(part: Expr) -> Expr | None:
        is_idle = part.head == _GUARD and (inner := simplified(part.args[0])).known("real")
        return inner if is_idle else None

    return rewritten(tidied(node), rule)


def rule_of(term: Expr) -> Expr:
    starts, rule, _ = Definition.of(term)
    return next((start for index, start in starts.items() if distance(term.args[1], index) == 0), rule)


def first_index(term: Expr) -> Expr:
    starts = [index for other in _tied(term) for index in Definition.of(other).starts]
    require(starts and Definition.of(term).direction > 0)
    return min(starts, key=lambda index: distance(index, starts[0]) or 0)


def _tied(term: Expr) -> list[Expr]:
    return [fact.args[0] for fact in conjuncts(with_values(equal(term, term))) if fact.head == HAS_VALUE.name]


def _by_definition(goal: Goal, term: Expr) -> Iterator[Reference]:
    yield goal.rule("definition", term)
    for guard in parts(rule_of(term), _GUARD):
        if (point := simplified(guard)).head != _GUARD:
            yield goal.lemma("real-point", u=point, v=guard.args[0])


def has_a_value(goal: Goal) -> None:
    """The terms of a method have values, by induction for all its sequences at once."""
    said = conjuncts(goal.statement)
    require(said and all(fact.head == HAS_VALUE.name and fact.args[0].head == "term" for fact in said))
    term = said[0].args[0]
    require((reads_a_class(term) or _Root.of(term)) and term.args[1].free)
    first, last, tied = first_index(term), term.args[1], _tied(term)
    base = [goal.rule("definition", at(other, first)) for other in tied]
    variable = goal.variable("m", integers(first, shifted(last, -1)))
    m, later = variable.symbol, [at(other, shifted(variable.symbol, 1)) for other in tied]
    count = operator("-", m, first)
    with goal.subgoal(both(*map(HAS_VALUE, later)), let=[variable], induction=count) as step:
        earlier = [step.derivation.induction(**{m.name: shifted(m, -k)}) for k in (1, 2)]
        reads = (read for other in later for read in parts(simplified(rule_of(other)), "term"))
        foreign = [read for read in dict.fromkeys(reads) if at(read, shifted(m, 1)) not in later]
        for read in foreign:
            step.show(HAS_VALUE(read))
        for bound in Iterates(step, Definitions({}), foreign).roots()[1]:
            bound.cited(step)
        step.close(*base, *earlier, *(hint for other in later for hint in _by_definition(step, other)))
    goal.close(*base, step.derivation.fact(**{m.name: shifted(last, -1)}))


class _Root(NamedTuple):
    """A rule such as Nesterov's `(1 + sqrt(1 + 4*a[t]^2))/2`, which is rational if it is read backwards."""

    square: Expr
    value: Expr
    least: Fraction

    @staticmethod
    def of(term: Expr) -> "_Root | None":
        rule = simplified(rule_of(term))
        roots, squares = parts(rule, "sqrt"), [x for x in parts(rule, "^") if x.args[0].head == "term"]
        if term.is_matrix or len(roots) != 1 or len(squares) != 1:
            return None
        pairs = (rule, roots[0]), (roots[0].args[0], squares[0])
        a, b, c, d = (constant(rewritten(whole, {part: x})) for whole, part in pairs for x in (ZERO, ONE))
        if a is None or b is None or c is None or d is None or not (a < b and 0 <= c < d):
            return None
        numbers = {"a": Number(a), "b": Number(b - a), "c": Number(c), "d": Number(d - c)}
        value = Summands().collected(written("(((x - a)/b)^2 - c)/d", x=term, **numbers))
        return _Root(
            squares[0], value, a + (b - a) * Fraction(isqrt(c.numerator * c.denominator), c.denominator)
        )


class Iterates:
    """The terms of some statements, back to the starting values or to the earliest term that they have."""

    def __init__(self, goal: Goal, definitions: Definitions, statements: Iterable[Expr]) -> None:
        self.goal, self.definitions = goal, definitions
        self.terms = list(dict.fromkeys(t for s in statements for t in parts(simplified(s), "term")))
        self.rules: dict[Expr, Expr] = {}
        """Each comes after those that it reads."""
        self.starts: dict[Expr, Expr] = {}
        self._seen: set[Expr] = set()
        for term in self.terms:
            self._unroll(term)

    def _is_in_reach(self, term: Expr) -> bool:
        known = (*Definition.of(term).starts, *(other.args[1] for other in self.terms))
        return any(distance(term.args[1], index) in range(_MOST_UNROLLED) for index in known)

    def _unroll(self, term: Expr) -> None:
        if term in self._seen:
            return
        self._seen.add(term)
        starts, rule, index = Definition.of(term).starts, simplified(rule_of(term)), term.args[1]
        reads = parts(rule, "term")
        if any(distance(index, start) == 0 for start in starts) and not reads:
            self.starts[term] = rule
        elif reads and all(map(self._is_in_reach, reads)):
            unsure = (operator(">", index, start) for start in starts if distance(index, start) is None)
            if all(is_counted(self.goal.context, fact) for fact in unsure):
                for read in reads:
                    self._unroll(read)
                self.rules[term] = rule

    def valued(self, term: Expr) -> Known:
        if term in self.rules or term in self.starts:
            return self.equation(term)
        return Shown(
            both(*map(HAS_VALUE, _tied(term))), way=lambda goal: goal.first([has_a_value, Goal.solve])
        )

    def equation(self, term: Expr) -> Known:
        """That it has a value, and which."""
        rule = self.rules.get(term) or self.starts[term]
        way = partial(self._defined, term=term)
        said = both(HAS_VALUE(term), equal(term, rewritten(rule, self.starts)))
        return Shown(said, parents=tuple(map(self.valued, parts(rule, "term"))), way=way)

    def _defined(self, goal: Goal, term: Expr) -> None:
        surely(goal, *_by_definition(goal, term))

    def equations(self) -> list[Known]:
        """The last comes first, so that to put one in changes none of those that are left."""
        whole = (self.equation(term) for term in reversed(self.rules) if not _Root.of(term))
        return [Shown(e.statement.args[1], parents=(e,), way=Goal.close) for e in whole]

    def roots(self) -> tuple[list[Known], list[Known]]:
        """The first term's square in the next term, and the least value of each term of a `_Root`."""
        terms = dict.fromkeys(
            [*self.terms, *(t for rule in self.rules.values() for t in parts(rule, "term"))]
        )
        squares, bounds = list[Known](), list[Known]()
        for term, root in ((term, root) for term in terms if (root := _Root.of(term))):
            if term in self.rules and root.square.args[0] not in (*self.rules, *self.starts):
                squares.append(
                    Shown(equal(root.square, root.value), parents=(self.equation(term),), way=surely)
                )
            starts = Definition.of(term).starts
            is_late = all(is_counted(self.goal.context, operator(">", term.args[1], k)) for k in starts)
            if is_late or all((constant(start) or 0) >= root.least for start in starts.values()):
                way = partial(self._defined, term=term)
                bounds.append(
                    Shown(operator(">=", term, Number(root.least)), parents=(self.valued(term),), way=way)
                )
        return squares, bounds

    def from_the_start(self, facts: Sequence[Known]) -> list[Known]:
        """With `x0` for `x[0]`, so that the gradient there has one spelling."""
        found = []
        for fact in facts:
            new = rewritten(simplified(fact.statement), self.starts)
            used = (self.equation(t) for t in parts(simplified(fact.statement), "term") if t in self.starts)
            found.append(fact if new == fact.statement else Known(new, parents=(fact, *used)))
        return found

    def inside(self, within: Expr, term: Expr) -> Known | None:
        """A term lies in a set if the sequence starts there and its rule is a projection."""
        starts, rule, _ = Definition.of(term)
        said, member = (*self.definitions.given, *known_facts(self.goal.context)), "proj(K, x) == x"
        if term in self.rules or rule.head != "proj" or rule.args[0] != within:
            return None
        if any(written(member, K=within, x=start) not in said for start in starts.values()):
            return None
        hints = (
            self.goal.rule("definition", term),
            self.goal.derivation.use("projection-in-set", d=term.rows, K=within, x=_real(rule.args[1])),
        )
        return self.definitions.seen(written(member, K=within, x=term), *hints, parents=[self.valued(term)])


def _real(point: Expr) -> Expr:
    return definition_of(point) if isinstance(point, Call) and point.head == _GUARD else point
