"""From a claim's evidence to its verdict."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from referee.audit.case import Case, Stage
from referee.audit.claim import Claim
from referee.audit.result import Result, Verdict, with_trust
from referee.language import ClaimError, read_claim
from referee.vocabulary import standard

_CLASH = "referee contradicts itself: {}. This is a fault in referee, not in the claim; please report it"


def verdict_of(case: Case) -> tuple[Verdict, str]:
    """The verdict and its reason, given that whatever the case's proof cites is proved."""
    seen, proven, options = case.seen, case.proven, case.options
    if proven and seen.refutation and not proven.refutation:
        return Verdict.ERROR, _CLASH.format(
            f"it accepted a proof, and found a violation at {seen.refutation}"
        )
    if proven and proven.is_contradicted:
        return Verdict.ERROR, _CLASH.format(f"it accepted a refutation at {proven.refutation}")
    if proven and not proven.refutation and seen.no_value and proven.is_valued:
        return Verdict.ERROR, _CLASH.format(
            f"it showed a value everywhere, and found none at {seen.no_value}"
        )
    if poor := [agreement for agreement in case.agreements if agreement.digits < options.digits]:
        worst = min(poor, key=lambda agreement: agreement.digits)
        return Verdict.ERROR, f"{worst.label}: numerics agree to {worst.digits} of {options.digits} digits"
    if Stage.NUMERICS in case.errors:
        return Verdict.ERROR, case.errors[Stage.NUMERICS]
    if seen.refutation or (proven and proven.refutation):
        return Verdict.REFUTED, ""
    if case.thin:
        return Verdict.UNDECIDED, case.thin
    if proven and proven.needs_survey and case.thin is None:
        return (
            Verdict.UNDECIDED,
            "it has a proof where it has a value, and the survey of where that is did not end",
        )
    if proven and seen.example is not None:
        return Verdict.PROVED, ""
    if case.errors:
        return Verdict.ERROR, next(iter(case.errors.values()))
    if case.stopped:
        return Verdict.UNDECIDED, f"{case.stopped[0]} did not finish; `--budget` sets a limit of your own"
    if seen.suspect:
        return Verdict.UNDECIDED, _because("a likely violation could not be certified", seen.reason)
    if seen.trials and seen.example is not None:
        return Verdict.SURVIVED, ""
    return Verdict.UNDECIDED, "it has a proof, which may be vacuous: " * bool(proven) + _nothing_found(case)


def _nothing_found(case: Case) -> str:
    seen, options = case.seen, case.options
    if seen.trials:
        return "the hypotheses could not be certified at any point"
    if not case.proven and options.proof and not options.search:
        return "no proof was found, and no search was asked for"
    if case.done.isdisjoint({Stage.QUICK_SEARCH, Stage.SEARCH, Stage.EXAMPLE}):
        return "nothing was tried"
    if seen.no_value:
        return "the statement has no value at any point that was found to meet the hypotheses"
    if seen.reason.startswith("no point"):
        return seen.reason
    return _because("no point could be checked", seen.reason or "the time ran out")


def _because(reason: str, detail: str) -> str:
    return f"{reason}: {detail}" if detail else reason


def result_of(claim: Claim, case: Case) -> Result:
    verdict, reason = verdict_of(case)
    seen, proven = case.seen, case.proven
    evidence: dict[str, Any] = {}
    if verdict is Verdict.REFUTED:
        point = seen.refutation or (proven and proven.refutation)
        assert point
        evidence = {"witness": point.values, "refutation": point, "worst": seen.worst}
    elif verdict is not Verdict.ERROR:
        evidence = {"example": seen.example, "tightest": seen.tightest, "coverage": seen.coverage}
    if verdict is Verdict.UNDECIDED:
        evidence |= {"suspect": seen.suspect, "growth": tuple(case.growth)}
    if proven and verdict in (Verdict.PROVED, Verdict.REFUTED):
        evidence["proof"] = proven.argument
    notes = {key: value for key, value in asdict(claim.notes).items() if key != "tries"}
    return Result(
        id=claim.id,
        verdict=verdict,
        statement=claim.statement,
        trials=seen.trials,
        seconds=round(case.seconds, 4),
        reason=reason,
        warnings=tuple(warning for warning in (*case.warnings, *case.errors.values()) if warning != reason),
        no_value=seen.no_value or case.undefined,
        tried=tuple(case.tried),
        digits=min((agreement.digits for agreement in case.agreements), default=None),
        agreements=tuple(case.agreements),
        steps=claim.written.entry.steps,
        own_words=_has_own_words(claim),
        **evidence,
        **notes,
    )


def _has_own_words(claim: Claim) -> bool:
    if claim.scope.lexicon is standard().lexicon:
        return False
    try:
        read_claim(claim.statement, standard().lexicon, is_echo=True)
    except ClaimError:
        return True
    return False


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


def grounded(cites: Mapping[str, Iterable[str]]) -> set[str]:
    """Of claims with proofs, those that cite only such claims, and with no circle.

    >>> sorted(grounded({"a": [], "b": ["a"], "c": ["d"], "d": ["c"], "e": ["unproved"]}))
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
