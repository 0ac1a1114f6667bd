"""Accepts or rejects a proof. Every `proved` comes from here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce

from referee.kernel import certificate, condition
from referee.kernel.connectives import TRUE, both, conclusion_of, conjuncts, implies, operator
from referee.kernel.context import Context, Theory
from referee.kernel.fact import Fact, Origin, as_fact, valued_domains
from referee.kernel.formula import YES, Formula
from referee.kernel.normal import Normaliser
from referee.kernel.proof import Proof, Rejected, Step, Use
from referee.kernel.valued import for_proofs, may_be_infinite, necessary, sufficient, unless_false, when_true
from referee.language import Claim, ClaimError, Expr, Number, Variable, Witness
from referee.language.points import read_point
from referee.language.sizes import same_size
from referee.language.terms import ZERO
from referee.vocabulary import CORE, contains

FULL_EFFORT = 3
_SOLVER: Origin = ("oracle", "z3")
HAS_A_VALUE: Origin = ("given", "value")
"""The assumption that the claim has a value, which the proof that it has one may not use."""


@dataclass(frozen=True)
class Accepted:
    lemmas: tuple[str, ...]
    axioms: tuple[str, ...]
    oracles: tuple[str, ...]
    """With the axioms, what it takes on trust, in its own steps and in the proofs of its lemmas."""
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


def check_proof(claim: Claim, proof: Proof, claims: Mapping[str, Claim], theory: Theory) -> Accepted:
    """Check `proof` against the claim's own tree, taking `claims` as true. Raises `Rejected`."""
    with rejecting("the proof"):
        goal = opening(claim, claims, theory, proof.root.induction, proof.refutes)
        end, origins = _established(goal, proof.root)
        hypotheses = statement = TRUE
        if proof.refutes is None:
            eased = [_eased(goal.context, step) for step in proof.easing]
            origins = origins.union(*(fact.rests_on for fact in eased))
            shows = condition.Shows(theory, [fact.formula for fact in eased])
            hypotheses = condition.of_hypotheses(claim, goal.context, shows)
            if not may_be_infinite(claim.conclusion):
                valued = (
                    None
                    if proof.valued is None
                    else justified(end, sufficient(claim.conclusion), proof.valued)
                )
                if valued is None or HAS_A_VALUE in valued:
                    statement = condition.of_statement(claim, goal.context, shows)
                else:
                    origins |= valued
            if shows.has_succeeded:
                origins |= {_SOLVER}
    lemmas, axioms, oracles, cites = (
        tuple(sorted(name for source, name in origins if source == kind))
        for kind in ("lemma", "axiom", "oracle", "claim")
    )
    cited = [use.source for use in proof.root.by if use.source != "step"]
    merely_cited = (
        not proof.root.steps and cited == ["lemma"] and _restates(claim, goal.context, proof.root.by)
    )
    stated = "" if (needed := both(hypotheses, statement)) == TRUE else claim.show(needed)
    return Accepted(lemmas, axioms, oracles, cites, stated, merely_cited, statement == TRUE)


@contextmanager
def rejecting(place: str) -> Iterator[None]:
    try:
        yield
    except (ClaimError, Rejected, RecursionError) as error:
        raise Rejected(f"{place}: {error}") from None


def opening(
    claim: Claim,
    claims: Mapping[str, Claim],
    theory: Theory,
    induction: str = "",
    refutes: Witness | None = None,
) -> Goal:
    """What a proof of the claim, or of its failure at a point, starts from."""
    scope = replace(claim.scope.with_variables({}), lexicon=for_proofs(claim.scope.lexicon))
    context = Context(scope, theory, claims)
    if refutes is not None:
        return _failure(claim, context, refutes)
    for variable in claim.variables:
        context = context.holding(variable)
    for k, hypothesis in enumerate(claim.hypotheses, 1):
        context = context.given(f"hypothesis {k}", when_true(hypothesis), "hypothesis")
    context = context.given("value", necessary(claim.conclusion), "value", HAS_A_VALUE)
    general = as_fact(claim, HAS_A_VALUE) if induction else None
    return _inductive(Goal(context, unless_false(claim.conclusion), claim.variables, general), induction)


def _failure(claim: Claim, context: Context, witness: Witness) -> Goal:
    if any(variable.symbol.type.kind not in ("scalar", "matrix") for variable in claim.variables):
        raise Rejected("a derivation cannot refute a claim about a family, a function or a set")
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
        needed += [sufficient(value), contains(variable.within.substitute(values), value)]
    statements = (*claim.hypotheses, operator("not", claim.conclusion))
    rest = both(
        valued_domains(claim.variables), *(both(sufficient(statement), statement) for statement in statements)
    )
    sequences = {name: sequence.substitute(values) for name, sequence in context.scope.sequences.items()}
    scope = replace(context.scope.with_variables(values), sequences=sequences)
    return Goal(replace(context, scope=scope), both(*needed, rest.substitute(values)))


def _inductive(goal: Goal, measure: str) -> Goal:
    """Adds the fact `induction`: the goal itself, wherever the measure is smaller and not negative."""
    if not measure:
        return goal
    size = goal.context.scope.read(measure)
    plain = all(node.head in ("number", "name", "+", "-", "*", "negate") for node in size.walk())
    if goal.general is None or size.type.kind != "scalar" or not (plain and size.known("integer")):
        raise Rejected(f"there is no induction on {measure} here; it needs a polynomial in integers")
    hypothesis = _Smaller(
        goal.general.formula, goal.general.variables, (), goal.general.rests_on, measure=size
    )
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
        if assumed or not variables:
            raise Rejected("a choice declares variables, and assumes nothing")
        none = Fact(operator("not", statement), variables).instance({})
        return Goal(context, operator("not", none), variables, Fact(statement))
    for k, assumption in enumerate(assumed, 1):
        inner = inner.given(f"{step.name} assumption {k}", assumption, "hypothesis")
    return _inductive(
        Goal(inner, statement, variables, Fact(implies(both(*assumed), statement), variables)), step.induction
    )


def after(context: Context, step: Step, goal: Goal, origins: frozenset[Origin]) -> Context:
    """The context once a step has been established."""
    assert goal.general
    if step.choose:
        context = reduce(Context.holding, goal.variables, context)
        return replace(context, choices_rest_on=context.choices_rest_on | origins).knowing(
            step.name, goal.general
        )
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
    return context, concluded(context, goal.statement, step)


def concluded(context: Context, statement: Expr, step: Step) -> frozenset[Origin]:
    """What a step's statement rests on, if its facts give it, or give the premise of its rule."""
    if not step.rule:
        return justified(context, statement, step.by)
    if step.rule == certificate.RULE:
        facts = [context.cited(use) for use in step.by]
        stated = {part for fact in facts for part in conjuncts(fact.formula)}
        left = [p for p in certificate.premises(context.scope, statement, step.data) if p not in stated]
        return justified(context, both(*left), step.by if left else ()).union(*(f.rests_on for f in facts))
    if step.rule not in context.theory.rules:
        raise Rejected(f"there is no rule {step.rule}")
    theorem = context.theory.rules[step.rule](context, step.data)
    if not context.theory.entails([theorem.conclusion], statement, FULL_EFFORT):
        raise Rejected(f"{step.rule} gives only {theorem.conclusion}")
    return justified(theorem.inside, theorem.premise, step.by) | theorem.rests_on | {_SOLVER}


def _eased(context: Context, step: Step) -> Fact:
    """A step that uses nothing of the claim but its names, so that it cannot assume the condition."""
    with rejecting(f"step ({step.name})"):
        goal = goal_of(replace(context, facts={}), step)
        if step.choose or any(v.domain is not CORE.domains["integer"] for v in goal.variables):
            raise Rejected("it may declare only indices, as any integers")
        assert goal.general
        return Fact(goal.general.formula, rests_on=_established(goal, step)[1])


def justified(context: Context, statement: Expr, by: tuple[Use, ...]) -> frozenset[Origin]:
    """What `statement` rests on, if its normal form is true or the solver derives it from these facts."""
    if not by and Normaliser()(statement) == YES:
        return context.choices_rest_on
    facts = [context.cited(use) for use in by]
    if not context.theory.entails([fact.formula for fact in facts], statement, FULL_EFFORT):
        raise Rejected(f"{statement} does not follow from the facts cited")
    return context.choices_rest_on.union([_SOLVER], *(fact.rests_on for fact in facts))


def _restates(claim: Claim, context: Context, by: tuple[Use, ...]) -> bool:
    """Whether the claim's statement is just what the one lemma that it cites concludes."""
    conclusion = conclusion_of(next(context.instance(use) for use in by if use.source == "lemma"))
    normal = Normaliser()
    said: Formula = normal(conclusion)
    return bool(said & normal(claim.conclusion) == said)
