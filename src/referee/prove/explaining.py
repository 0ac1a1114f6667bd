"""Says why a step fails: it is false at a point, a hint lacks a premise, or one part of it is stuck."""

import random
import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from referee.arithmetic import Truth
from referee.kernel.connectives import conclusion_of, conjuncts, premises_of
from referee.kernel.context import Context
from referee.kernel.proof import Rejected, Use
from referee.language import ClaimError, Expr, Name
from referee.prove.closing import Premise, Search, hinted
from referee.prove.combining import Ring
from referee.prove.reducing import search_for
from referee.prove.sampling import Point, drawn, small, value
from referee.prove.writing import written

_TRIES = 150
_UNEVALUATED = ("has_value", "for_all", "exists")


def why_not(context: Context, goal: Expr, hints: Sequence[Use]) -> str:
    search = search_for(context, goal, hints, Ring())
    parts = conjuncts(goal)
    stuck = next((part for part in parts if len(parts) > 1 and not search.shows(part)), None)
    reasons = [
        f"{written(context, stuck) if stuck else 'it'} does not follow from what is known",
        *_counterexample(context, stuck or goal),
        *_missing_premises(search, hints),
    ]
    if len(reasons) == 1:
        # A hint that names an index has no meaning until its binder is opened.
        statements = (goal, *(premise.statement for premise in search.hinted))
        indices = {index.name for part in statements for node in part.walk() for index in node.indices}
        indices -= context.scope.variables.keys()
        for hint in (h for h in hints if indices.isdisjoint(re.findall(r"\w+", " ".join(h.values.values())))):
            try:
                if not hinted(context, [goal], [hint], freely=True):
                    hinted(context, [goal], [hint])
            except (Rejected, ClaimError) as error:
                reasons.append(str(error))
    return "; ".join(reasons)


def _missing_premises(search: Search, hints: Sequence[Use]) -> list[str]:
    """Of the instances that would finish the step, or else of a hint none of whose instances applies."""
    context, names = search.context, {hint.name for hint in hints}
    lacking = {
        premise.statement: next(
            (part for part in premises_of(premise.statement) if not search.shows(part)), None
        )
        for premise in search.hinted
        if premise.name in names
    }
    blocked = [premise for premise in search.hinted if lacking.get(premise.statement)]
    granted = [
        Premise("granted", str(k), conclusion_of(premise.statement)) for k, premise in enumerate(blocked)
    ]
    by = Search(context, search.goal, search.hinted + granted).close(0) or ()
    culprits = [blocked[int(use.name)] for use in by if use.source == "granted"]
    applied = {premise.name for premise in search.hinted if premise not in blocked}
    culprits = culprits or list({p.name: p for p in reversed(blocked) if p.name not in applied}.values())
    return [
        f"{premise.cited(context)} needs `{written(context, part)}`"
        for premise in culprits
        if (part := lacking[premise.statement])
    ]


def _counterexample(context: Context, goal: Expr) -> list[str]:
    """Small values at which all that is assumed or chosen is certainly true, and the goal false."""
    assumed = [fact.formula for fact in context.facts.values() if not fact.symbols and not fact.rests_on]
    assumed = [part for statement in assumed for part in conjuncts(statement)]
    variables = [x for x in context.scope.variables.values() if isinstance(x, Name)]
    if any(x.is_function for x in variables):
        return []
    if any(node.head in _UNEVALUATED for statement in (goal, *assumed) for node in statement.walk()):
        return []
    for terms, point in drawn(variables, assumed, lambda *args: context.scope.read(_small(*args)), _TRIES):
        if value(goal, point) is Truth.FALSE and all(value(part, point) is Truth.TRUE for part in assumed):
            values = ", ".join(f"{name} = {term}" for name, term in terms.items())
            return [f"it is false at {values}" if values else "it is false"]
    return []


def _small(x: Name, point: Point, chance: random.Random) -> str:
    """A value of the variable's type. Many matrices are signed permutations, to meet the narrower domains."""
    found = small(x.type, point, chance)
    if isinstance(found, Fraction):
        return str(found) if x.known("real") or chance.random() < 0.7 else f"{found} + 1j"
    if chance.random() < 0.4:
        order = slice(None) if x.known("hermitian") else chance.sample(range(len(found)), len(found))
        sign = 1 if x.known("nonnegative") or x.known("psd") else chance.choice((1, -1))
        found = sign * np.eye(len(found), found.shape[1], dtype=int)[order]
    return str(found.tolist())
