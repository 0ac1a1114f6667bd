"""Searches one kind of function after another, and reports in the claim's own variables."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from referee.arithmetic import NoValue, Undecided
from referee.check import Outcome, examine
from referee.check.formulas import is_abstract
from referee.language import Claim, ClaimError, Witness
from referee.search.findings import Effort, Extremum, Findings
from referee.search.functions.by_tables import search_by_tables
from referee.search.functions.models import Model, models

Search = Callable[[Claim, Effort], Iterator[Findings]]
Kind = Callable[[Effort], Iterator[Findings]]
_GLANCE = 0.15


def search_by_kinds(claim: Claim, effort: Effort, search: Search) -> Iterator[Findings]:
    """Formulas come before tables, as a reader can check them."""
    for start in effort.starts:
        if examine(claim, start).outcome is Outcome.VIOLATED:
            yield Findings(witness=start)
            return
    kinds = [
        *(partial(_by_formulas, model, search) for model in models(claim)),
        partial(search_by_tables, claim),
    ]
    so_far, effort = Findings(), replace(effort, starts=())
    for kind, share in _turns(kinds, effort):
        before = so_far
        for found in kind(share):
            so_far = _joined(claim, before, found)
            yield so_far
        if so_far.witness is not None:
            return
    yield so_far


def _turns(kinds: Sequence[Kind], effort: Effort) -> Iterator[tuple[Kind, Effort]]:
    """A glance at each formula, as most false claims fall at once to the right one. Then equal shares."""
    for kind in kinds[:-1] if effort.trials is None else ():
        if effort.deadline is None or time.monotonic() < effort.deadline:
            yield kind, Effort(seed=effort.seed + 1, share=_GLANCE * min(effort.share, 1))
    trials = None if effort.trials is None else -(-effort.trials // len(kinds))
    for done, kind in enumerate(kinds):
        now = time.monotonic()
        deadline = effort.deadline and now + (effort.deadline - now) / (len(kinds) - done)
        yield kind, replace(effort, trials=trials, deadline=deadline)


def _by_formulas(model: Model, search: Search, effort: Effort) -> Iterator[Findings]:
    return (_translated(model, found) for found in search(model.claim, effort))


def _translated(model: Model, found: Findings) -> Findings:
    def back(point: Witness | None) -> Witness | None:
        with suppress(NoValue, Undecided, ClaimError):
            return None if point is None else model.witness(point)
        return None

    def extremum(sighting: Extremum | None) -> Extremum | None:
        return (sighting and (point := back(sighting.point)) and replace(sighting, point=point)) or None

    return replace(
        found,
        witness=back(found.witness),
        worst=extremum(found.worst),
        example=back(found.example),
        tightest=extremum(found.tightest),
        coverage={**found.coverage, **model.kinds} if found.trials else {},
        no_value=back(found.no_value),
        suspect=back(found.suspect),
    )


def _reach(covered: str) -> int:
    """The last of a range of integers, so that the longest horizon is the one that is told."""
    return int(found[1]) if (found := re.search(r"\.\.(\d+)", covered)) else 0


def _joined(claim: Claim, before: Findings, found: Findings) -> Findings:
    coverage = {}
    for variable in claim.variables:
        texts = [each.coverage[variable.name] for each in (before, found) if variable.name in each.coverage]
        if texts and is_abstract(variable):
            coverage[variable.name] = texts[0] if texts[-1] in texts[0] else ", ".join(texts)
        elif texts:
            coverage[variable.name] = max(texts, key=_reach)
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
        reason=before.reason
        if before.suspect
        else found.reason or before.reason
        if suspect or not example
        else "",
    )
