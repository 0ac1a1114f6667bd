"""The prover that needs no hint."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from math import inf

from referee.check import Proof, Rejected
from referee.language import Claim, Expr
from referee.language.sizes import same_size
from referee.language.terms import remembered
from referee.prove.derivation import Derivation, Reference
from referee.prove.script import derive
from referee.prove.tactics import TACTICS, Budget, Exhausted, Goal
from referee.prove.tactics.goal import citing
from referee.prove.tactics.samples import is_plausible
from referee.prove.tactics.terms import is_algebraic, variables_of

FIXED_WORK = 150
"""With no deadline, in units of about 10 ms."""
_SCRIPTED_WORK = 1000
_MOST_CITED = 12
_DEEPEST_NESTING = 4
"""Of sums and other binders. Past this, one normal form can take longer than the whole budget."""


def prove(claim: Claim, claims: Mapping[str, Claim], deadline: float | None = None) -> Proof | None:
    """A proof for the checker, which may cite `claims`; or None. With no deadline the work is fixed."""
    if _nesting(claim.conclusion) > _DEEPEST_NESTING:
        return None
    budget = Budget(FIXED_WORK if deadline is None else inf, deadline)
    try:
        return derive(claim, claims, lambda d: _unaided(Goal(d, TACTICS, budget)), deadline)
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


def _unaided(goal: Goal) -> None:
    """Cheap ways first. The cited claims come before the tactics, since they are the author's argument."""
    statement, context = goal.statement, goal.context
    is_real = is_algebraic(statement) and all(x.known("real") for x in variables_of(context, statement))
    efforts = (2, 3) if goal.budget.deadline is not None else (2,) if is_real else ()
    harder = [citing(effort=effort) for effort in efforts if is_plausible(context, statement)]
    goal.first([_by_claims if context.claims else Goal.solve, *harder])


def _by_claims(goal: Goal) -> None:
    """A claim in the same variables becomes a step. Any other is matched against the goal's terms."""
    d, others = goal.derivation, []
    for id in list(goal.context.claims)[-_MOST_CITED:]:
        if not ((same := _in_same_variables(d, id)) and goal.succeeds(partial(Goal.apply, lemma=same))):
            others.append(d.use(id))
    if goal.closes(effort=1):
        return
    matching = []
    for hint in others:
        with suppress(Rejected):
            goal.budget.spend(2)
            if d.attempt(hint, effort=0, careful=True):
                return
            matching.append(hint)
    if not (matching and goal.closes(*matching, effort=1)):
        goal.solve()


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
