"""Runs a script or a tactic, and makes a proof of the steps that it gathered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count

from referee.check import condition
from referee.check.checker import HAS_A_VALUE, opening, rejecting
from referee.check.context import Context
from referee.check.fact import Fact
from referee.check.proof import Proof, Step, Use
from referee.check.valued import may_be_infinite, sufficient
from referee.language import Claim, Expr, Witness
from referee.prove.closing import close
from referee.prove.derivation import Derivation
from referee.prove.tactics.routine import routine


@dataclass(frozen=True)
class Script:
    """Code that derives a claim, perhaps by induction, or that derives its failure at the point `refutes`."""

    run: Callable[[Derivation], object]
    induction: str = ""
    refutes: Witness | None = None


def derive(
    claim: Claim, claims: Mapping[str, Claim], script: Script | Callable[[Derivation], object]
) -> Proof:
    """Run `script`, and return the steps that it gathered. Raises `Rejected` at the first gap."""
    script = script if isinstance(script, Script) else Script(script)
    with rejecting(f"the proof of {claim.id}"):
        goal = opening(claim, claims, script.induction, script.refutes)
        derivation = Derivation(goal, Step(induction=script.induction), count(1))
        script.run(derivation)
        root, _ = derivation.finished()
        if script.refutes is not None:
            return Proof(root=_pruned(root), refutes=script.refutes)
        valued = _valued(claim, derivation.context, root)
        easing = _easing(claim, derivation, of_statement=valued is None)
    return Proof(root=_pruned(root, valued or ()), valued=valued, easing=easing)


def _valued(claim: Claim, context: Context, root: Step) -> tuple[Use, ...] | None:
    facts = {name: fact for name, fact in context.facts.items() if HAS_A_VALUE not in fact.rests_on}
    hints = [use for use in root.by if use.source != "step" or use.name in facts]
    return close(replace(context, facts=facts), sufficient(claim.conclusion), hints, effort=0)


def _easing(claim: Claim, d: Derivation, *, of_statement: bool) -> tuple[Use, ...]:
    """The routine lemmas that keep what always holds, such as `exp(x) != 0`, out of the stated condition."""
    context, uses = d.goal.context, list[Use]()

    def shows(known: list[Expr], part: Expr) -> bool:
        inner = condition.with_indices(context, [*known, part])
        powers = (node.args for node in part.walk() if node.head == "^" and not node.known("integer"))
        hints = [
            Use("lemma", "whole-power", {"x": str(base), "n": str(exponent)})
            for base, exponent in powers
            if base.known("integer") and exponent.known("integer") and base.free | exponent.free <= part.free
        ]
        hints += (hint.use for hint in routine(d, part) if hint.use.source == "lemma")
        for some in condition.selections(known):
            facts = {f"known {k}": Fact(fact) for k, fact in enumerate(some)}
            if (by := close(replace(inner, facts=facts), part, hints, effort=0)) is not None:
                uses.extend([use for use in by if use.source == "lemma" and use not in uses])
                return True
        return False

    condition.of_hypotheses(claim, context, shows)
    if of_statement and not may_be_infinite(claim.conclusion):
        condition.of_statement(claim, context, shows)
    return tuple(uses)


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
