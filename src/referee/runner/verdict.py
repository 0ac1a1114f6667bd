"""From a claim's evidence to its verdict."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from referee.audit.claim import LoadedClaim
from referee.audit.points import oracles_at
from referee.audit.result import Result, Verdict, with_trust
from referee.runner.job import Job, Stage
from referee.vocabulary import standard


def verdict_of(job: Job) -> tuple[Verdict, str]:
    """The verdict and its reason, given that whatever the job's proof cites is proved."""
    evidence, proof, options = job.evidence, job.proof, job.options
    if clash := _clash(job):
        fault = "This is a fault in referee, not in the claim; please report it"
        return Verdict.ERROR, f"referee contradicts itself: {clash}. {fault}"
    if poor := [agreement for agreement in job.agreements if agreement.digits < options.digits]:
        worst = min(poor, key=lambda agreement: agreement.digits)
        return Verdict.ERROR, f"{worst.label}: numerics agree to {worst.digits} of {options.digits} digits"
    if Stage.NUMERICS in job.errors:
        return Verdict.ERROR, job.errors[Stage.NUMERICS]
    if evidence.refutation or (proof and proof.refutation):
        return Verdict.REFUTED, ""
    if job.thin:
        return Verdict.UNDECIDED, job.thin
    if proof and proof.needs_survey and job.thin is None:
        return Verdict.UNDECIDED, f"it has a proof where it has a value, but {Stage.SURVEY} did not end"
    if proof and evidence.example is not None:
        return Verdict.PROVED, ""
    if job.errors:
        return Verdict.ERROR, next(iter(job.errors.values()))
    if job.stopped:
        return Verdict.UNDECIDED, f"{job.stopped[0]} did not finish; `--budget` sets a limit of your own"
    if evidence.suspect:
        return Verdict.UNDECIDED, _because("a likely violation could not be certified", evidence.reason)
    if evidence.trials and evidence.example is not None:
        if job.thin is None:
            return Verdict.UNDECIDED, f"no trial broke it, but {Stage.SURVEY} did not end"
        return Verdict.SURVIVED, ""
    return Verdict.UNDECIDED, "it has a proof, which may be vacuous: " * bool(proof) + _nothing_found(job)


def _clash(job: Job) -> str:
    evidence, proof = job.evidence, job.proof
    if proof and proof.refutation:
        return f"it accepted a refutation at {proof.refutation}" * proof.is_contradicted
    if proof and evidence.refutation:
        return f"it accepted a proof, and found a violation at {evidence.refutation}"
    if proof and evidence.no_value and proof.is_valued:
        return f"it showed a value everywhere, and found none at {evidence.no_value}"
    return ""


def _nothing_found(job: Job) -> str:
    evidence, options = job.evidence, job.options
    if evidence.trials:
        return "the hypotheses could not be certified at any point"
    if not job.proof and options.proof and not options.search:
        return "no proof was found, and no search was asked for"
    if job.done.isdisjoint({Stage.QUICK_SEARCH, Stage.SEARCH, Stage.EXAMPLE}):
        return "nothing was tried"
    if evidence.no_value:
        return "the statement has no value at any point that was found to meet the hypotheses"
    if evidence.reason.startswith("no point"):
        return evidence.reason
    return _because("no point could be checked", evidence.reason or "the time ran out")


def _because(reason: str, detail: str) -> str:
    return f"{reason}: {detail}" if detail else reason


def result_of(claim: LoadedClaim, job: Job) -> Result:
    verdict, reason = verdict_of(job)
    evidence, proof = job.evidence, job.proof
    shown: dict[str, Any] = {}
    if verdict is Verdict.REFUTED:
        point = evidence.refutation or (proof and proof.refutation)
        assert point
        shown = {"witness": point.values, "refutation": point, "worst": evidence.worst}
        shown["oracles"] = oracles_at(claim, point.values)
    elif verdict is not Verdict.ERROR:
        shown = {"example": evidence.example, "tightest": evidence.tightest, "coverage": evidence.coverage}
    if verdict is Verdict.UNDECIDED:
        shown |= {"suspect": evidence.suspect, "growth": tuple(job.growth)}
    if proof and verdict in (Verdict.PROVED, Verdict.REFUTED):
        shown["proof"] = proof.argument
    notes = {key: value for key, value in asdict(claim.notes).items() if key != "tries"}
    return Result(
        id=claim.id,
        verdict=verdict,
        statement=claim.statement,
        trials=evidence.trials,
        seconds=round(job.seconds, 4),
        reason=reason,
        warnings=tuple(warning for warning in (*job.warnings, *job.errors.values()) if warning != reason),
        no_value=evidence.no_value or job.undefined,
        tried=tuple(job.tried),
        digits=min((agreement.digits for agreement in job.agreements), default=None),
        agreements=tuple(job.agreements),
        steps=claim.written.entry.steps,
        hidden_words=tuple(
            name
            for name, word in standard().functions.items()
            if claim.scope.lexicon.functions[name] is not word
        ),
        own_words=_has_own_words(
            claim, [shown.get(key) for key in ("witness", "example")] + [proof and proof.argument.data]
        ),
        **shown,
        **notes,
    )


def _has_own_words(claim: LoadedClaim, evidence: object) -> bool:
    """Whether the statement, the proof or a point calls one of the audit's functions or names its domains."""
    lexicon, ours = claim.scope.lexicon, standard().lexicon
    own = [rf"\b{name}\(" for name, word in lexicon.functions.items() if word is not ours.functions.get(name)]
    own += [rf" in {name}\b" for name in lexicon.domains.keys() - ours.domains.keys()]
    return bool(own and re.search("|".join(own), f"{claim.statement} {evidence}"))


def cross_referenced(results: list[Result]) -> tuple[Result, ...]:
    refuted = {result.id for result in results if result.verdict is Verdict.REFUTED}
    return tuple(
        replace(
            result,
            refuted_uses=tuple(id for id in result.uses if id in refuted),
            first_false_step=next((id for id in result.steps if id in refuted), ""),
        )
        for result in with_trust(results)
    )


def well_founded(cites: Mapping[str, Iterable[str]]) -> set[str]:
    """Of claims with proofs, those that cite only such claims, and with no circle.

    >>> sorted(well_founded({"a": [], "b": ["a"], "c": ["d"], "d": ["c"], "e": ["unproved"]}))
    ['a', 'b']
    """
    waiting = {id: set(others) for id, others in cites.items()}
    citers: dict[str, list[str]] = {}
    for id, others in waiting.items():
        for other in others:
            citers.setdefault(other, []).append(id)
    found = [id for id, others in waiting.items() if not others]
    for id in found:
        for citer in citers.get(id, []):
            waiting[citer].remove(id)
            if not waiting[citer]:
                found.append(citer)
    return set(found)
