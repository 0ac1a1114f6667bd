"""The prover that needs no hint."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from referee.check import Proof, Rejected
from referee.kernel.connectives import premises_of
from referee.language import Claim, Expr
from referee.language.sizes import same_size
from referee.language.terms import remembered
from referee.prove.derivation import Derivation, Reference
from referee.prove.script import derive
from referee.prove.tactics import TACTICS, Budget, Exhausted, Goal
from referee.prove.tactics.classes.potentials import by_a_stated_potential
from referee.prove.tactics.goal import citing, require, required
from referee.prove.tactics.samples import is_plausible
from referee.prove.tactics.terms import is_algebraic, variables_of

FIXED_WORK = 650
"""With no deadline, in units of about 5 ms. Most searches that fail run out of tactics long before."""
_WORK_ON_A_CLAIM = 150
_SCRIPTED_WORK = 1000
_MOST_MATCHED = 12
_DEEPEST_NESTING = 4
"""Of sums and other binders. Past this, one normal form can take longer than the whole budget."""


def prove(claim: Claim, claims: Mapping[str, Claim], deadline: float | None = None) -> Proof | None:
    """A proof for the checker, which may cite `claims`; or None. With no deadline the work is fixed."""
    if _nesting(claim.conclusion) > _DEEPEST_NESTING and not claims:
        return None
    budget = _budget(FIXED_WORK, deadline)
    try:
        return derive(claim, claims, lambda d: _unaided(Goal(d, TACTICS, budget), claim), deadline)
    except (Rejected, Exhausted):
        return None


@remembered
def _nesting(statement: Expr) -> int:
    return bool(statement.indices) + max(map(_nesting, statement.args), default=0)


def automatically(d: Derivation) -> None:
    """Finish a derivation, or one of its blocks, by the automatic tactics. They see the earlier steps."""
    try:
        Goal(d, TACTICS, Budget(_SCRIPTED_WORK)).solve()
    except (Rejected, Exhausted):
        raise Rejected(f"no tactic shows {d.goal.statement}") from None


def _unaided(goal: Goal, claim: Claim) -> None:
    """Steps and citations come before the tactics, since they are the author's argument.

    What a claim merely `uses` comes after them, as its proof may be far longer or may cite this claim.
    """
    statement, context = goal.statement, goal.context
    used = [id for id in context.claims if id in claim.notes.uses]
    cited = [id for id in context.claims if id not in used]
    if cited and (_apart(goal, by_a_stated_potential) or _by_claims(goal, cited)):
        return
    with suppress(Exhausted):
        if _nesting(statement) <= _DEEPEST_NESTING and goal.succeeds(Goal.solve):
            return
    if used and _by_claims(goal, used):
        return
    is_real = is_algebraic(statement) and all(x.known("real") for x in variables_of(context, statement))
    efforts = (2, 3) if goal.budget.deadline is not None else (2,) if is_real else ()
    goal.first([citing(effort=effort) for effort in efforts if is_plausible(context, statement)])


def _budget(work: float, deadline: float | None) -> Budget:
    return Budget(work if deadline is None else inf, deadline)


def _apart(goal: Goal, way: Callable[[Goal], object]) -> bool:
    """With work of its own, so that a long derivation, or one hard step, takes none from the rest."""
    with suppress(Exhausted):
        return replace(goal, budget=_budget(_WORK_ON_A_CLAIM, goal.budget.deadline)).succeeds(way)
    return False


def _by_claims(goal: Goal, ids: Sequence[str]) -> bool:
    """A claim in the same variables becomes a step. If that is not enough, each is matched against terms."""
    restated = [id for id in ids if _apart(goal, partial(_restate, id=id))]
    if restated and _apart(goal, citing()):
        return True
    return _apart(goal, partial(_by_matching, ids=ids[-_MOST_MATCHED:]))


def _restate(goal: Goal, id: str) -> None:
    same, statement = required(_in_same_variables(goal.derivation, id)), goal.context.claims[id].conclusion
    if goal.holds(statement, same):
        return
    # The claim says nothing where it has no value, so that is shown first.
    needed = premises_of(goal.context.instance(same.use))
    for part in needed[: len(needed) - len(premises_of(statement))]:
        if not goal.holds(part):
            goal.show(part)
    goal.have(statement, same)


def _by_matching(goal: Goal, ids: Sequence[str]) -> None:
    d, matching = goal.derivation, []
    for hint in map(d.use, ids):
        with suppress(Rejected):
            goal.budget.spend(2)
            if d.attempt(hint, effort=0, careful=True):
                return
            matching.append(hint)
    require(matching)
    # One claim's instance may bring the terms that another needs, in either order.
    goal.close(*matching, *reversed(matching), effort=1)


def _in_same_variables(d: Derivation, id: str) -> Reference | None:
    known, variables = d.context.scope.variables, d.context.claims[id].variables
    for symbol in (variable.symbol for variable in variables):
        mine = known.get(symbol.name)
        if not (
            mine
            and mine.type.kind == symbol.type.kind
            and all(map(same_size, mine.type.value.shape, symbol.type.value.shape))
        ):
            return None
    return d.use(id, **{variable.name: variable.name for variable in variables})
