"""What a worker does for a claim. Each point that a search proposes is examined again here."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from math import isfinite

from referee.audit.agreement import agreements
from referee.audit.claim import Catalogue, ClaimText, LoadedClaim
from referee.audit.growth import growth
from referee.audit.points import describe, is_example, point_of, without_value
from referee.audit.result import Agreement, Argument, Evidence, Line, Point, Table
from referee.audit.saved_proofs import saved_proof
from referee.audit.witness_text import completed
from referee.check import Outcome, Proof, Rejected, check_proof
from referee.kernel.connectives import both
from referee.kernel.valued import may_be_infinite, sufficient, unless_false, when_true
from referee.language import ClaimError, Witness
from referee.search import Effort, Extremum, Findings, search
from referee.search.survey import Survey
from referee.vocabulary import ALWAYS

_DISPLAY_BITS = (128,)
_NOTEWORTHY = (Outcome.VIOLATED.value, Outcome.NO_VALUE.value)


@dataclass(frozen=True)
class CheckedProof:
    """An accepted argument: for the claim, or against it at `refutation`."""

    argument: Argument
    refutation: Point | None = None
    is_valued: bool = True
    """Whether the statement has a value wherever the hypotheses hold."""
    needs_survey: bool = False
    """Whether the claim may have no value somewhere, and so may have one almost nowhere."""

    @property
    def is_contradicted(self) -> bool:
        """Whether evaluation shows that the point which the argument refutes is no counterexample."""
        harmless = (Outcome.HOLDS, Outcome.EXCLUDED, Outcome.NO_VALUE)
        return self.refutation is not None and Outcome(self.refutation.outcome) in harmless


def trying(written: ClaimText) -> Iterator[Point | None]:
    claim = written.read()
    yield None
    for point in claim.notes.tries:
        yield describe(claim, point)


def searching(written: ClaimText, effort: Effort, seconds: float | None) -> Iterator[Evidence | None]:
    claim = written.read()
    if seconds is not None:
        import_module("scipy.special")
    yield None
    evidence, before = Evidence(), Findings()
    for findings in search(claim, replace(effort, deadline=_deadline(seconds))):
        evidence, before = _examined(claim, findings, before, evidence), findings
        yield evidence
    # The rest is for the reader, so it waits until the verdict is safe.
    if evidence.refutation and before.worst and before.worst.point == evidence.refutation.values:
        yield replace(evidence, worst=replace(evidence.refutation, margin=_margin(before.worst)))
    elif evidence.refutation and before.worst:
        worst = _sighted(claim, before.worst)
        yield replace(evidence, worst=worst if worst.outcome == Outcome.VIOLATED.value else None)
    elif before.tightest and not evidence.refutation:
        yield replace(evidence, tightest=_sighted(claim, before.tightest))


def _examined(claim: LoadedClaim, findings: Findings, before: Findings, evidence: Evidence) -> Evidence:
    evidence = replace(
        evidence, trials=int(findings.trials), coverage=findings.coverage, reason=findings.reason
    )
    if (tightest := findings.tightest) and tightest != before.tightest:
        evidence = replace(evidence, tightest=point_of(claim, tightest.point, margin=_margin(tightest)))
    if findings.suspect != before.suspect:
        point = findings.suspect
        evidence = replace(evidence, suspect=None if point is None else point_of(claim, point))
    if findings.witness is not None and findings.witness != before.witness:
        found = describe(claim, findings.witness)
        is_certain = found.outcome == Outcome.VIOLATED.value
        evidence = replace(evidence, refutation=found) if is_certain else replace(evidence, suspect=found)
    if evidence.refutation:
        return evidence
    is_new = evidence.example is None and findings.example != before.example
    if is_new and findings.example is not None and is_example(claim, findings.example):
        evidence = replace(evidence, example=findings.example)
    if findings.no_value is not None and findings.no_value != before.no_value:
        evidence = replace(evidence, no_value=without_value(claim, findings.no_value) or evidence.no_value)
    return evidence


def surveying(written: ClaimText, seed: int) -> Iterator[str | Point | None]:
    """Why the claim has a value only on a thin set, or "". Then points that break it, or have no value."""
    claim = written.read()
    yield None
    survey = Survey(claim, seed)
    yield gap.explained(claim) if (gap := survey.thin_part()) else ""
    for point in () if gap else survey.notable_points():
        if (found := without_value(claim, point) or describe(claim, point)).outcome in _NOTEWORTHY:
            yield found


def _margin(sighting: Extremum) -> float | None:
    return float(sighting.margin) if isfinite(sighting.margin) else None


def _sighted(claim: LoadedClaim, sighting: Extremum) -> Point:
    point = describe(claim, sighting.point, _DISPLAY_BITS)
    if sighting.margin < 0 and point.outcome != Outcome.VIOLATED.value:
        point = describe(claim, sighting.point)
    return replace(point, margin=_margin(sighting))


def proving(
    written: ClaimText,
    citable: Mapping[str, ClaimText],
    scripted: bool,
    fresh: bool,
    seconds: float | None,
    valued: Collection[str] = (),
) -> Iterator[CheckedProof | str | None]:
    """By the claim's script or by the automatic prover. Text says why a script's proof broke."""
    from referee.prove import derive, prove

    # Loading a library is start-up, which no budget pays for.
    for library in ("z3",) if seconds is None else ("z3", "sympy"):
        import_module(library)
    claim = written.read()
    claims = Catalogue({id: text for id, text in citable.items() if id != claim.id})
    folder = written.folder if scripted else None
    script = folder.scripts[claim.id] if folder else None
    yield None
    if not (folder and script):
        if proof := prove(claim, _as_proved(claims, valued), _deadline(seconds)):
            yield accepted(claim, proof.to_json(), claims, scripted, valued)
        return
    if not fresh and (saved := saved_proof(folder, claim)):
        with suppress(Rejected, ClaimError):
            yield (checked := accepted(claim, saved, claims, scripted))
            # The script's own run may show that the condition always holds.
            if not checked.argument.condition:
                return
    try:
        if script.refutes is not None:
            script = replace(script, refutes=completed(claim, script.refutes))
        yield accepted(claim, derive(claim, claims, script).to_json(), claims, scripted)
    except Exception as error:
        yield folder.explained(error)


def accepted(
    claim: LoadedClaim,
    data: object,
    claims: Mapping[str, LoadedClaim],
    scripted: bool,
    valued: Collection[str] = (),
) -> CheckedProof:
    """Raises `Rejected` or `ClaimError` unless the checker accepts `data`, which is what gets saved."""
    proof = Proof.from_json(data)
    checked = check_proof(claim, proof, claims if scripted else _as_proved(claims, valued))
    argument = Argument(
        data=data,
        lines=tuple(Line(depth=depth, statement=text, reason=why) for depth, text, why in proof.lines()),
        lemmas=checked.lemmas,
        axioms=checked.axioms,
        oracles=checked.oracles,
        cites=checked.cites,
        condition=checked.condition,
        merely_cited=checked.merely_cited,
        scripted=scripted,
    )
    refutation = None if proof.refutes is None else describe(claim, proof.refutes, _DISPLAY_BITS)
    is_open = bool(checked.condition) or any(map(may_be_infinite, claim.hypotheses))
    return CheckedProof(argument, refutation, checked.is_valued, is_open and not refutation)


def _as_proved(claims: Mapping[str, LoadedClaim], valued: Collection[str] = ()) -> dict[str, LoadedClaim]:
    """Each with all that its proof shows, so that a citation need not show it again.

    The kernel proves a claim about a series or the like only by showing it finite, and from no more than
    what follows from such a hypothesis. Those in `valued` are proved with no condition, so they have a value.
    """
    return {
        id: replace(
            claim,
            conclusion=(
                both(sufficient(claim.conclusion), claim.conclusion)
                if id in valued
                else unless_false(claim.conclusion)
            ),
            hypotheses=tuple(when_true(h) if may_be_infinite(h) else h for h in claim.hypotheses),
        )
        for id, claim in claims.items()
    }


def comparing(written: ClaimText, digits: int) -> Iterator[Agreement | str | None]:
    """The claim's checks in `numerics/`. Text says why one could not be run."""
    assert written.folder
    claim, checks = written.read(), written.folder.checks[written.entry.id]
    yield None
    try:
        for check in checks:
            yield from agreements(check, claim, digits)
    except Exception as error:
        yield written.folder.explained(error)


def tabulating(written: ClaimText, point: Witness | None, seed: int) -> Iterator[Table | None]:
    """The terms of the claim's limits at `point`, or else at some point that meets the hypotheses."""
    claim = written.read()
    yield None
    if point is None:
        *_, found = search(replace(claim, conclusion=claim.scope.read(ALWAYS)), Effort(seed=seed, trials=20))
        point = found.example
    if point is not None:
        yield from growth(claim, point)


def _deadline(seconds: float | None) -> float | None:
    return None if seconds is None else time.monotonic() + seconds
