"""Runs a script or a tactic, and makes a proof of the steps that it gathered."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from referee.check import standard_theory
from referee.kernel import condition
from referee.kernel.checker import HAS_A_VALUE, goal_of, opening, rejecting
from referee.kernel.context import Context, Theory
from referee.kernel.proof import Proof, Rejected, Step, Use
from referee.kernel.valued import may_be_infinite, sufficient
from referee.language import Claim, ClaimError, Expr, Witness
from referee.prove.closing import close
from referee.prove.derivation import Derivation, Reference
from referee.prove.tactics import TACTICS, Budget, Exhausted, Goal

_WORK_ON_CONDITIONS = 200
_WORK_ON_A_RECURRENCE = 100
"""Each condition on one needs an induction, so it has a budget of its own."""


@dataclass(frozen=True)
class Script:
    """Code that derives a claim, perhaps by induction, or that derives its failure at the point `refutes`."""

    run: Callable[[Derivation], object]
    induction: str = ""
    refutes: Witness | None = None


def derive(
    claim: Claim,
    claims: Mapping[str, Claim],
    script: Script | Callable[[Derivation], object],
    deadline: float | None = None,
    theory: Theory | None = None,
) -> Proof:
    """Run `script`, and return the steps that it gathered. Raises `Rejected` at the first gap."""
    script = script if isinstance(script, Script) else Script(script)
    with rejecting(f"the proof of {claim.id}"):
        goal = opening(claim, claims, theory or standard_theory(), script.induction, script.refutes)
        derivation = Derivation(goal, Step(induction=script.induction), count(1))
        script.run(derivation)
        root, _ = derivation.finished()
        if script.refutes is not None:
            return Proof(root=_pruned(root), refutes=script.refutes)
        valued = _valued(claim, derivation.context, root)
        easing = _easing(claim, goal.context, deadline, of_statement=valued is None)
    return Proof(root=_pruned(root, valued or ()), valued=valued, easing=easing)


def _valued(claim: Claim, context: Context, root: Step) -> tuple[Use, ...] | None:
    facts = {name: fact for name, fact in context.facts.items() if HAS_A_VALUE not in fact.rests_on}
    hints = [use for use in root.by if use.source != "step" or use.name in facts]
    return close(replace(context, facts=facts), sufficient(claim.conclusion), hints, effort=0, careful=True)


def _easing(
    claim: Claim, context: Context, deadline: float | None, *, of_statement: bool
) -> tuple[Step, ...]:
    """Keeps what always holds, as `det(A + B) != 0` does for definite A and B, out of the condition."""
    budget, numbers, steps, facts = Budget(_WORK_ON_CONDITIONS, deadline), count(1), [], list[Expr]()

    def shows(known: list[Expr], part: Expr) -> bool:
        if condition.Shows(context.theory, facts)(known, part):
            return True
        selections = condition.selections(known, part)
        return any(eased(part, some, by_tactics) for by_tactics in (False, True) for some in selections)

    def eased(part: Expr, known: list[Expr], by_tactics: bool) -> bool:
        assumed = list(dict.fromkeys(known))
        indices = sorted(part.free.union(*(fact.free for fact in assumed)) - context.scope.variables.keys())
        let = tuple(f"{index} in integer" for index in indices)
        step = Step(name=str(next(numbers)), states=str(part), let=let, assume=tuple(map(str, assumed)))
        with suppress(Rejected, ClaimError, Exhausted):
            d = Derivation(goal_of(replace(context, facts={}), step), step, numbers)
            if by_tactics and any(node.head == "term" for node in part.walk()):
                Goal(d, TACTICS, Budget(_WORK_ON_A_RECURRENCE, deadline)).solve()
            elif by_tactics:
                Goal(d, TACTICS, budget).solve()
            elif not d.attempt(*_whole_powers(part), effort=0):
                return False
            assert d.goal.general
            steps.append(_pruned(d.finished()[0]))
            facts.append(d.goal.general.formula)
            return True
        return False

    condition.of_hypotheses(claim, context, shows)
    if of_statement and not may_be_infinite(claim.conclusion):
        condition.of_statement(claim, context, shows)
    return tuple(steps)


def _whole_powers(part: Expr) -> list[Reference]:
    powers = (node.args for node in part.walk() if node.head == "^" and not node.known("integer"))
    return [
        Reference(Use("lemma", "whole-power"))(x=base, n=exponent)
        for base, exponent in powers
        if base.known("integer") and exponent.known("integer") and base.free | exponent.free <= part.free
    ]


def _pruned(step: Step, also: tuple[Use, ...] = ()) -> Step:
    """Without the steps that nothing uses."""
    wanted, kept = {use.name for use in (*step.by, *also)}, list[Step]()
    for part in map(_pruned, reversed(step.steps)):
        if part.name in wanted or part.choose or not part.states or step.rule:
            wanted |= _cited(part)
            kept.insert(0, part)
    return replace(step, steps=tuple(kept))


def _cited(step: Step) -> set[str]:
    return {use.name for use in step.by}.union(*map(_cited, step.steps))
