"""Searches each model of a claim in turn, and reports in the claim's own variables."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from referee.arithmetic import NoValue, Undecided
from referee.check import Outcome, examine
from referee.language import Claim, ClaimError, Witness
from referee.search.findings import Effort, Extremum, Findings
from referee.search.functions.models import Model, models

Search = Callable[[Claim, Effort], Iterator[Findings]]


def search_by_formulas(claim: Claim, effort: Effort, search: Search) -> Iterator[Findings]:
    so_far, waiting = Findings(reason="there is no formula for a function of this class"), [*models(claim)]
    for start in effort.starts:
        if examine(claim, start).outcome is Outcome.VIOLATED:
            yield replace(so_far, witness=start)
            return
    trials = None if effort.trials is None else -(-effort.trials // max(len(waiting), 1))
    while waiting and so_far.witness is None:
        now, model, before = time.monotonic(), waiting.pop(0), so_far
        deadline = effort.deadline and now + (effort.deadline - now) / (len(waiting) + 1)
        for found in search(model.claim, replace(effort, starts=(), trials=trials, deadline=deadline)):
            so_far = _joined(before, _translated(model, found), model)
            yield so_far
    yield so_far


def _translated(model: Model, found: Findings) -> Findings:
    def back(point: Witness | None) -> Witness | None:
        with suppress(NoValue, Undecided, ClaimError):
            return None if point is None else model.witness(point)
        return None

    def extremum(sighting: Extremum | None) -> Extremum | None:
        return (sighting and (point := back(sighting.point)) and replace(sighting, point=point)) or None

    points = {name: back(getattr(found, name)) for name in ("witness", "example", "no_value", "suspect")}
    return replace(found, worst=extremum(found.worst), tightest=extremum(found.tightest), **points)  # type: ignore[arg-type]


def _joined(before: Findings, found: Findings, model: Model) -> Findings:
    coverage = {v.name: found.coverage[v.name] for v in model.original.variables if v.name in found.coverage}
    coverage = before.coverage | coverage
    for name, kind in model.kinds.items() if found.trials else ():
        coverage[name] = ", ".join(
            dict.fromkeys([*filter(None, before.coverage.get(name, "").split(", ")), kind])
        )
    sightings = [sighting for sighting in (before.tightest, found.tightest) if sighting]
    example, suspect = before.example or found.example, before.suspect or found.suspect
    return replace(
        found,
        trials=before.trials + found.trials,
        example=example,
        tightest=min(sightings, key=lambda sighting: sighting.margin, default=None),
        coverage=coverage,
        no_value=before.no_value or found.no_value,
        suspect=suspect,
        reason=before.reason if before.suspect else found.reason if suspect or not example else "",
    )
