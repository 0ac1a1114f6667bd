"""Searches a claim as it is written, and then in each way in which it can be restated."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from referee.arithmetic import Undecided
from referee.check import Outcome, examine
from referee.language import Claim, ClaimError, Witness
from referee.search.certifying.triage import IRRATIONAL
from referee.search.findings import Effort, Findings
from referee.search.restating.matrices import arrangements, by_spectrum
from referee.search.restating.members import with_members
from referee.search.restating.recurrences import solved_forwards
from referee.search.stages import joined, translated

Search = Callable[[Claim, Effort], Iterator[Findings]]
_SOLVED, _ARRANGED = 2, 0.4
"""The work of each restatement, against that of the claim as it is written."""
_LONG = 16
_DIGITS = (3, 6, 12, 24)
_HOLDING, _OPEN = (Outcome.HOLDS, Outcome.TIED), (Outcome.EXCLUDED, Outcome.UNSURE)


def search_restated(claim: Claim, effort: Effort, search: Search) -> Iterator[Findings]:
    """The claim as it is written comes first, as its simplest points are those that a reader expects."""
    waiting = [] if effort.trials == 0 else [*_restatements(claim, effort)]
    whole, so_far = 1 + sum(each.weight for each in waiting), Findings()
    left = whole
    for each in (None, *waiting):
        weight, now, before = each.weight if each else 1, time.monotonic(), so_far
        part = replace(
            effort,
            trials=effort.trials and max(round((effort.trials - so_far.trials) * weight / left), 1),
            deadline=effort.deadline and now + (effort.deadline - now) * weight / left,
            share=effort.share * weight / whole,
        )
        for found in search(each.claim, replace(part, starts=())) if each else search(claim, part):
            found = joined(claim, before, each.translated(found)) if each else found
            if before.witness is None or len(found.witness or before.witness) < len(before.witness):
                yield (so_far := found)
        # A long witness that met a recurrence by chance is seldom the shortest.
        is_long = (
            each is None and len(so_far.witness or ()) > _LONG and waiting and waiting[0].weight == _SOLVED
        )
        if (so_far.witness is not None and not is_long) or (effort.trials and so_far.trials >= effort.trials):
            return
        left -= weight


def _restatements(claim: Claim, effort: Effort) -> Iterator["_Restatement"]:
    solved = _Restatement(claim, claim, _SOLVED)
    with suppress(ClaimError):
        while spectrum := by_spectrum(solved.claim):
            solved = solved.then(spectrum.claim, spectrum.written)
        if forwards := solved_forwards(solved.claim):
            solved = solved.then(forwards[0], partial(with_members, *forwards))
    found = [solved] * bool(solved.ways_back)
    # Symmetry is for deep claims whose members play like parts, as those of a recurrence do not.
    is_long = effort.deadline is not None or effort.trials is not None
    if is_long and not any(node.head == "recursion" for term in solved.claim.terms for node in term.walk()):
        with suppress(ClaimError):
            found += (_Restatement(claim, x.claim, _ARRANGED, (x.written,)) for x in arrangements(claim))
    for each in found:
        if {variable.name for variable in each.claim.variables}.issuperset(
            name for term in each.claim.terms for name in term.free
        ):
            yield each


@dataclass(frozen=True)
class _Restatement:
    original: Claim
    claim: Claim
    weight: float
    ways_back: tuple[Callable[[Witness, int], Witness], ...] = ()
    """Each takes a point one step towards the original claim, rounding to so many digits where it may."""
    _written: dict[str, tuple[Witness, Outcome]] = field(default_factory=dict)

    def then(self, claim: Claim, way_back: Callable[[Witness, int], Witness]) -> "_Restatement":
        return replace(self, claim=claim, ways_back=(way_back, *self.ways_back))

    def translated(self, found: Findings) -> Findings:
        def back(point: Witness) -> Witness:
            if point is found.suspect:
                return self._back(_OPEN, point)
            if point in (found.witness, found.worst and found.worst.point):
                return self._back((Outcome.VIOLATED,), point)
            return self._back((Outcome.NO_VALUE,) if point is found.no_value else _HOLDING, point)

        kept = translated(found, back)
        if found.witness is not None and kept.witness is None:
            rough = translated(Findings(suspect=found.witness), partial(self._back, _OPEN))
            return replace(kept, suspect=rough.suspect, reason=IRRATIONAL)
        return kept

    def _back(self, wanted: tuple[Outcome, ...], point: Witness) -> Witness:
        """The original claim's point, with the fewest digits that give it one of the `wanted` outcomes."""
        key = repr(point)
        for digits in () if key in self._written else _DIGITS:
            written = point
            for way_back in self.ways_back:
                written = way_back(written, digits)
            if key in self._written and self._written[key][0] == written:
                break
            self._written[key] = written, examine(self.original, written, (64, 256)).outcome
            if self._written[key][1] in wanted:
                break
        if self._written[key][1] not in wanted:
            raise Undecided("the point is lost in writing it")
        return self._written[key][0]
