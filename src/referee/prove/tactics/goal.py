"""A goal, and all that a tactic can do with one. Terms become the text of a proof's steps only here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple, TypeVar, cast

from referee.arithmetic import NoValue, Undecided
from referee.kernel.connectives import conclusion_of, premises_of
from referee.kernel.context import Context
from referee.kernel.fact import declared
from referee.kernel.proof import Rejected, Use
from referee.language import ClaimError, Expr, Lambda, Variable
from referee.language.terms import fresh_name, parameters_of
from referee.prove.derivation import Derivation, Hint, Reference
from referee.prove.matching import filled
from referee.prove.tactics import samples
from referee.prove.tactics.budget import Budget, Exhausted
from referee.prove.tactics.routine import routine
from referee.prove.tactics.terms import givens, integers, is_scalar_formula
from referee.vocabulary.oracles.z3_query import until

Result = TypeVar("Result")

_DEEPEST = 30
_SHARE = 0.8
"""Of the work that is left, for each outermost guess. The rest is kept for the later tactics."""
_COST_BY_EFFORT = (1, 4, 30, 200)
_FAILURES = (Rejected, ClaimError, NoValue, Undecided)


class Inapplicable(Rejected):
    """The goal does not have the form that a tactic needs."""


def require(condition: object) -> None:
    if not condition:
        raise Inapplicable("the tactic does not apply")


def required(value: Result | None) -> Result:
    require(value is not None)
    return cast(Result, value)


class Tactic(NamedTuple):
    run: Callable[["Goal"], object]
    """It closes a goal, once the tactics have shown the smaller ones that it states, or raises `Rejected`."""
    invertible: bool = False
    """It loses nothing, so if it applies and fails, no other is tried."""
    nesting: float = inf
    """How many uses of it may lie one inside another."""
    outermost: bool = False
    """It is tried only on the first goal, and on what invertible tactics make of that."""


@dataclass(frozen=True)
class Goal:
    derivation: Derivation
    tactics: Sequence[Tactic]
    """Those that may be used on it."""
    budget: Budget
    ancestors: tuple[tuple[Expr, list[Expr]], ...] = ()
    """The statements that wait for it, each with its hypotheses. To come back to one would be a circle."""
    is_guess: bool = False
    """Whether a tactic that is not invertible stated it, or one of those that wait for it."""

    @property
    def statement(self) -> Expr:
        return self.derivation.goal.statement

    @property
    def context(self) -> Context:
        return self.derivation.context

    @property
    def points(self) -> list[samples.Point]:
        return samples.points(self.context)

    def solve(self) -> None:
        sequent = self.statement, givens(self.context)
        is_new = len(self.ancestors) < _DEEPEST and sequent not in self.ancestors
        for tactic in self.tactics if is_new and samples.is_plausible(self.context, self.statement) else ():
            self.budget.spend(0.02)
            inner = replace(
                self,
                tactics=self._left_by(tactic),
                ancestors=(*self.ancestors, sequent),
                is_guess=self.is_guess or not tactic.invertible,
            )
            is_shared = inner.is_guess and not self.is_guess
            try:
                with self.budget.share(_SHARE * self.budget.work) if is_shared else nullcontext():
                    inner._on_a_copy(tactic.run)
                return
            except _FAILURES as failure:
                if tactic.invertible and not isinstance(failure, Inapplicable):
                    break
        raise Rejected("no tactic succeeds")

    def _left_by(self, used: Tactic) -> list[Tactic]:
        left = (t._replace(nesting=t.nesting - 1) if t is used else t for t in self.tactics)
        return [tactic for tactic in left if tactic.nesting and (used.invertible or not tactic.outermost)]

    def without(self, run: Callable[["Goal"], object]) -> "Goal":
        return replace(self, tactics=[tactic for tactic in self.tactics if tactic.run is not run])

    def _on_a_copy(self, way: Callable[["Goal"], Result]) -> Result:
        return self.derivation.tentatively(lambda trial: way(replace(self, derivation=trial)))

    def first(self, ways: Iterable[Callable[["Goal"], Result]]) -> Result:
        """What the first way that succeeds gives."""
        for way in ways:
            with suppress(*_FAILURES):
                return self._on_a_copy(way)
        raise Rejected("no way succeeds")

    def succeeds(self, way: Callable[["Goal"], object]) -> bool:
        with suppress(*_FAILURES):
            self._on_a_copy(way)
            return True
        return False

    def briefly(self, work: float, way: Callable[["Goal"], object]) -> None:
        """A guess may take only so much of the work, so that a poor one leaves some to the other tactics."""
        with self.budget.share(work):
            way(self)

    def variable(self, wanted: str, domain: Expr, *beside: Expr) -> Variable:
        """Under a name that is neither in scope, nor an index in the statement or in the terms `beside`."""
        scope = self.context.scope
        taken = {*scope.variables, *scope.sequences, *(a.name for a in scope.abbreviations)}
        for term in (self.statement, *beside):
            taken.update(term.free, (index.name for part in term.walk() for index in part.indices))
        return declared(fresh_name(wanted, taken), domain)

    def lemma(self, name: str, /, **given: Expr) -> Reference:
        """Its sizes are read from the matrices that are given."""
        use = Use("lemma", name)
        values = required(next(iter(filled(self.context.fact(use).symbols, given, {})), None))
        functions = {
            key: f"{', '.join(map(str, parameters_of(f)))}: {f}"
            for key, f in values.items()
            if isinstance(f, Lambda)
        }
        return Reference(use)(**{**values, **functions})

    def rule(self, source: str, term: Expr) -> Reference:
        return self.derivation.rule(source, term)

    def close(self, *hints: Hint, effort: int = 0) -> None:
        """By z3, from the hints and from what is routine about the goal's functions."""
        self.budget.spend(_COST_BY_EFFORT[effort] * (1 + len(hints) / 5) + self.statement.nodes / 60)
        lemmas = self.context.theory.lemmas
        usual = [self.lemma(name, **values) for name, values in routine(self.statement) if name in lemmas]
        try:
            with until(self.budget.deadline):
                is_shown = self.derivation.attempt(*hints, *usual, effort=effort, careful=True)
        except TimeoutError:
            raise Exhausted from None
        if not is_shown:
            # A failure goes through every selection of premises, and these make each dearer.
            self.budget.spend(len(usual))
            raise Rejected("z3 does not show it")

    def closes(self, *hints: Hint, effort: int = 0) -> bool:
        return self.succeeds(lambda goal: goal.close(*hints, effort=effort))

    @contextmanager
    def subgoal(
        self,
        statement: Expr,
        *,
        let: Iterable[Variable] = (),
        assume: Iterable[Expr] = (),
        induction: Expr | None = None,
        choose: bool = False,
    ) -> Iterator["Goal"]:
        """Once it is closed, it is a step towards this goal."""
        lets, measure = [f"{x.name} in {x.within}" for x in let], str(induction or "")
        with self.derivation.block(
            str(statement), let=lets, assume=map(str, assume), induction=measure, choose=choose
        ) as inner:
            yield replace(self, derivation=inner)

    def have(self, statement: Expr, *hints: Hint, effort: int = 0) -> Reference:
        """A step, by z3."""
        with self.subgoal(statement) as inner:
            inner.close(*hints, effort=effort)
        return inner.derivation.fact

    def holds(self, statement: Expr, *hints: Hint) -> bool:
        """Whether a statement follows at once. If so it becomes a step."""
        return self.succeeds(lambda goal: goal.have(statement, *hints))

    def show(
        self, statement: Expr, *, let: Iterable[Variable] = (), assume: Iterable[Expr] = ()
    ) -> Reference:
        """A step, by the tactics."""
        with self.subgoal(statement, let=let, assume=assume) as inner:
            inner.solve()
        return inner.derivation.fact

    def aside(
        self, statement: Expr, *, let: Iterable[Variable] = (), assume: Iterable[Expr] = ()
    ) -> Reference:
        """As `show`, but out of sight of the earlier steps, which would only slow z3."""
        with self.subgoal(statement, let=let, assume=assume) as inner:
            is_plain = is_scalar_formula(inner.statement)
            needed = {
                name: fact
                for name, fact in inner.context.facts.items()
                if fact.role != "step" and (not is_plain or is_scalar_formula(fact.formula))
            }
            inner.derivation.context = replace(inner.context, facts=needed)
            inner.solve()
        return inner.derivation.fact

    def in_general(
        self, statement: Expr, values: Mapping[Variable, Expr], assume: Iterable[Expr] = ()
    ) -> Reference:
        """Shows a statement for all values of some variables, and gives its instance at these."""
        return self.aside(statement, let=values, assume=assume)(**{x.name: v for x, v in values.items()})

    def for_each(self, statement: Expr, hint: Callable[[Expr], Reference] | None = None) -> Reference:
        """Shows an `all` at an arbitrary member of its domain: by the tactics, or by a hint there."""
        domain = integers(*statement.ends) if statement.head == "all" else statement.ends[0]
        member = self.variable(statement.indices[0].name, domain, statement)
        with self.subgoal(statement.at(member.symbol), let=[member]) as inner:
            if hint:
                inner.close(hint(member.symbol))
            else:
                inner.solve()
        return inner.derivation.fact

    def apply(self, lemma: Reference, *hints: Reference) -> None:
        """Shows what a lemma needs, unless the hints give that, and then its conclusion."""
        instance = self.context.instance(lemma.use)
        needed, conclusion = premises_of(instance), conclusion_of(instance)
        is_quantified = any(part.head == "all" for part in needed)
        if (is_quantified and not hints) or not self.holds(conclusion, lemma, *hints):
            for part in needed:
                if not (hints and self.holds(part, *hints)):
                    self.show(part)
            self.have(conclusion, lemma)

    def reduce_to(self, statement: Expr, *hints: Reference) -> None:
        """Closes the goal by way of a statement from which it follows."""
        self.show(statement)
        self.close(*hints, effort=1)


def citing(*hints: Reference, effort: int = 1) -> Callable[[Goal], None]:
    """The tactic that closes a goal by these hints."""
    return lambda goal: goal.close(*hints, effort=effort)
