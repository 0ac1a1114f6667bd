"""Accepts or rejects a proof. Every `proved` comes from here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from referee.check import condition
from referee.check.context import Context
from referee.check.fact import Fact, Origin, as_fact, membership, valued_domains
from referee.check.formula import Formula
from referee.check.normal import Normaliser
from referee.check.proof import Proof, Rejected, Step, Use
from referee.check.solver import follows
from referee.check.terms import TRUE, both, implies, operator
from referee.check.valued import for_proofs, may_be_infinite, necessary, sufficient, unless_false, when_true
from referee.check.witness import read_point
from referee.language import Claim, ClaimError, Expr, Number, Scope, Variable, Witness
from referee.language.sizes import same_size
from referee.language.tree import ZERO
from referee.vocabulary import CORE

HAS_A_VALUE: Origin = ("given", "value")
"""The assumption that the claim has a value, which the proof that it has one may not use."""


@dataclass(frozen=True)
class Accepted:
    lemmas: tuple[str, ...]
    cites: tuple[str, ...]
    """The claims taken as true. The proof shows nothing until they are proved, and not by way of it."""
    condition: str
    """Where its domains, hypotheses and statement have a value; empty if that is everywhere."""
    merely_cited: bool
    is_valued: bool
    """Whether the statement has a value wherever the hypotheses hold."""


@dataclass(frozen=True)
class Goal:
    """What a step must show, and what it may use."""

    context: Context
    statement: Expr
    variables: tuple[Variable, ...] = ()
    general: Fact | None = None
    """What is known once it is shown."""


Rule = Callable[[Goal, Step], frozenset[Origin]]
RULES: dict[str, Rule] = {}
"""Rules other than z3's that decide a step. Each raises `Rejected`, or returns what the step rests on."""


def check_proof(claim: Claim, proof: Proof, claims: Mapping[str, Claim]) -> Accepted:
    """Check `proof` against the claim's own tree, taking `claims` as true. Raises `Rejected`."""
    with rejecting("the proof"):
        goal = opening(claim, claims, proof.root.induction, proof.refutes)
        end, origins = _established(goal, proof.root)
        hypotheses = statement = TRUE
        if proof.refutes is None:
            eased = [_eased(goal.context, step) for step in proof.easing]
            origins = origins.union(*(fact.rests_on for fact in eased))
            shows = condition.given([fact.formula for fact in eased])
            hypotheses = condition.of_hypotheses(claim, goal.context, shows)
        if proof.refutes is None and not may_be_infinite(claim.conclusion):
            valued = (
                None if proof.valued is None else justified(end, sufficient(claim.conclusion), proof.valued)
            )
            if valued is None or HAS_A_VALUE in valued:
                statement = condition.of_statement(claim, goal.context, shows)
            else:
                origins |= valued
    lemmas, cites = (
        sorted(name for source, name in origins if source == kind) for kind in ("lemma", "claim")
    )
    cited = [use.source for use in proof.root.by if use.source != "step"]
    merely_cited = (
        not proof.root.steps and cited == ["lemma"] and _restates(claim, goal.context, proof.root.by)
    )
    stated = "" if (needed := both(hypotheses, statement)) == TRUE else claim.show(needed)
    return Accepted(tuple(lemmas), tuple(cites), stated, merely_cited, statement == TRUE)


@contextmanager
def rejecting(place: str) -> Iterator[None]:
    try:
        yield
    except (ClaimError, Rejected, RecursionError) as error:
        raise Rejected(f"{place}: {error}") from None


def opening(
    claim: Claim, claims: Mapping[str, Claim], induction: str = "", refutes: Witness | None = None
) -> Goal:
    """What a proof of the claim, or of its failure at a point, starts from."""
    scope = replace(claim.scope.with_variables({}), lexicon=for_proofs(claim.scope.lexicon))
    context = Context(scope, claims)
    if refutes is not None:
        return _failure(claim, context, refutes)
    for variable in claim.variables:
        context = context.holding(variable)
    for k, hypothesis in enumerate(claim.hypotheses, 1):
        context = context.given(f"hypothesis {k}", when_true(hypothesis))
    context = context.given("value", necessary(claim.conclusion), HAS_A_VALUE)
    general = as_fact(claim, HAS_A_VALUE) if induction else None
    return _inductive(Goal(context, unless_false(claim.conclusion), claim.variables, general), induction)


def _failure(claim: Claim, context: Context, witness: Witness) -> Goal:
    values: dict[str, Expr] = {}
    needed, point = [], read_point(claim, witness)
    for variable in claim.variables:
        written = point[variable.name]
        if isinstance(written, list):
            written = operator("list", Number(len(written[0])), *(entry for row in written for entry in row))
        value = values[variable.name] = CORE.kinds[variable.symbol.type.kind](written)
        if not all(
            map(same_size, value.type.shape, (s.substitute(values) for s in variable.symbol.type.shape))
        ):
            raise Rejected(f"{variable.name} has the wrong shape")
        needed += [
            sufficient(value),
            membership(variable, value, tuple(a.substitute(values) for a in variable.args)),
        ]
    statements = (*claim.hypotheses, operator("not", claim.conclusion))
    rest = both(
        valued_domains(claim.variables), *(both(sufficient(statement), statement) for statement in statements)
    )
    scope = Scope(context.scope.lexicon, values, context.scope.abbreviations)
    return Goal(replace(context, scope=scope), both(*needed, rest.substitute(values)))


def _inductive(goal: Goal, measure: str) -> Goal:
    """Adds the fact `induction`: the goal itself, wherever the measure is smaller and not negative."""
    if not measure:
        return goal
    size = goal.context.scope.read(measure)
    plain = all(node.head in ("number", "name", "+", "-", "*", "negate") for node in size.walk())
    if goal.general is None or size.type.kind != "scalar" or not (plain and size.known("integer")):
        raise Rejected(f"there is no induction on {measure} here; it needs a polynomial in integers")
    hypothesis = _Smaller(goal.general.formula, goal.general.variables, (), goal.general.rests_on, size)
    return replace(goal, context=goal.context.knowing("induction", hypothesis))


@dataclass(frozen=True, eq=False)
class _Smaller(Fact):
    measure: Expr = ZERO

    def instance(self, given: Mapping[str, Expr]) -> Expr:
        """A variable that is left out keeps its present value."""
        values = {name: given.get(name, symbol) for name, symbol in self.symbols.items()}
        statement = super().instance({**given, **values})
        there = self.measure.substitute(
            {n: CORE.kinds[self.symbols[n].type.kind](v) for n, v in values.items()}
        )
        return implies(both(operator("<=", ZERO, there), operator("<", there, self.measure)), statement)


def goal_of(context: Context, step: Step) -> Goal:
    inner, variables = context.declaring(step.let)
    inner = inner.abbreviating(step.where)
    assumed = [inner.statement(text) for text in step.assume]
    statement = inner.statement(step.states)
    if step.choose:
        if assumed or len(variables) != 1 or variables[0].domain.name != "..":
            raise Rejected("only one integer of a range can be chosen")
        none = Fact(operator("not", statement), variables).instance({})
        return Goal(context, operator("not", none), variables, Fact(statement))
    for k, assumption in enumerate(assumed, 1):
        inner = inner.given(f"{step.name} assumption {k}", assumption)
    return _inductive(
        Goal(inner, statement, variables, Fact(implies(both(*assumed), statement), variables)), step.induction
    )


def after(context: Context, step: Step, goal: Goal, origins: frozenset[Origin]) -> Context:
    """The context once a step has been established."""
    assert goal.general
    if step.choose:
        context = context.holding(goal.variables[0])
        return replace(context, beneath=context.beneath | origins).knowing(step.name, goal.general)
    return context.knowing(step.name, replace(goal.general, rests_on=origins))


def _established(goal: Goal, step: Step) -> tuple[Context, frozenset[Origin]]:
    context = goal.context
    for part in step.steps:
        with rejecting(f"step ({part.name})"):
            if part.states:
                inner = goal_of(context, part)
                context = after(context, part, inner, _established(inner, part)[1])
            else:
                context = context.abbreviating(part.where)
    if not step.rule:
        return context, justified(context, goal.statement, step.by)
    if step.rule not in RULES:
        raise Rejected(f"there is no rule {step.rule}")
    return context, RULES[step.rule](replace(goal, context=context), step) | context.beneath


def _eased(context: Context, step: Step) -> Fact:
    """A step that uses nothing of the claim but its names, so that it cannot assume the condition."""
    with rejecting(f"step ({step.name})"):
        goal = goal_of(replace(context, facts={}), step)
        if step.choose or any(variable.domain.name != "integer" for variable in goal.variables):
            raise Rejected("it may declare only indices, as any integers")
        assert goal.general
        return Fact(goal.general.formula, rests_on=_established(goal, step)[1])


def justified(context: Context, statement: Expr, by: tuple[Use, ...]) -> frozenset[Origin]:
    """What `statement` rests on, if z3 derives it from these facts."""
    if follows([context.instance(use) for use in by], statement) is None:
        raise Rejected(f"{statement} does not follow from the facts cited")
    return context.beneath.union(*(context.fact(use).rests_on for use in by))


def _restates(claim: Claim, context: Context, by: tuple[Use, ...]) -> bool:
    """Whether the claim's statement is just what the one lemma that it cites concludes."""
    conclusion = next(context.instance(use) for use in by if use.source == "lemma")
    while conclusion.head == "implies":
        conclusion = conclusion.args[1]
    normal = Normaliser()
    said: Formula = normal(conclusion)
    return bool(said & normal(claim.conclusion) == said)
