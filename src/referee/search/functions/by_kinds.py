"""Searches one kind of function after another, and reports in the claim's own variables."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from referee.check import Outcome, examine
from referee.language import Claim
from referee.search.findings import Effort, Findings
from referee.search.functions.by_tables import search_by_tables
from referee.search.functions.models import Model, models
from referee.search.stages import joined, translated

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
            so_far = joined(claim, before, found)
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
    for found in search(model.claim, effort):
        coverage = {**found.coverage, **model.kinds} if found.trials else {}
        yield replace(translated(found, model.witness), coverage=coverage)
