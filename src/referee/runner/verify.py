"""Checks saved evidence against the statement that was saved with it. Nothing is searched for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from referee.audit.claim import Catalogue, ClaimText, LoadedClaim
from referee.audit.loading import folder_named
from referee.audit.points import describe, is_example, oracles_at, without_value
from referee.audit.result import FORMAT, Argument, Point, Result, Results, Verdict, with_trust
from referee.audit.witness_text import as_text, without_brackets
from referee.check import Outcome, Rejected, standard_theory
from referee.kernel import condition
from referee.kernel.checker import opening
from referee.kernel.connectives import TRUE
from referee.kernel.valued import sufficient
from referee.language import ClaimError
from referee.language.claim_file import Entry
from referee.runner.options import Options
from referee.runner.scheduler import local_threads
from referee.runner.tasks import CheckedProof, accepted
from referee.runner.verdict import well_founded
from referee.runner.worker import Failed, OutOfTime, Pool
from referee.vocabulary import ALWAYS


@dataclass(frozen=True)
class Verification:
    checked: dict[str, Verdict]
    """The claims that had evidence to check, with their saved verdicts."""
    problems: dict[str, str]
    """By id, why the evidence does not hold."""
    format: int = FORMAT
    """That of the results, whose verdicts have the meaning that they had in it."""

    def __bool__(self) -> bool:
        return not self.problems


def verify(
    results: Results | str | Path, *, audit: str | Path | None = None, jobs: int | None = None
) -> Verification:
    """Check each witness, proof and example again. Code is loaded only from `audit`, for its own words."""
    results = results if isinstance(results, Results) else Results.read(results)
    folder = folder_named(audit) if audit else None
    if folder:
        _ = folder.vocabulary
    # Format 1 does not say whether a proof uses own words.
    folders = {r.id: folder if r.own_words or results.format == 1 else None for r in results.claims}
    written = {
        r.id: ClaimText(Entry(id=r.id, statement=r.statement, is_echo=True), folders[r.id])
        for r in results.claims
    }
    open = (Verdict.UNDECIDED, Verdict.ERROR)
    checked = [r for r in results.claims if r.verdict not in open or r.witness is not None or r.proof]
    if results.referee != version("referee"):
        # Another release may word the same steps otherwise.
        checked = [replace(r, proof=r.proof and replace(r.proof, lines=())) for r in checked]
    # A claim that is listed so wrongly has a problem of its own, and takes those that cite it along.
    valued = {r.id for r in checked if r.proof and not r.proof.condition and results.format > 1}
    with local_threads(Options(jobs=jobs).workers) as (threads, pool):
        # The longest proofs go first, so that no core idles at the end.
        found = {
            result.id: threads.submit(_in_a_worker, pool, written, valued, results.format, result)
            for result in sorted(checked, key=lambda result: -len(str(result.proof and result.proof.data)))
        }
        problems = {result.id: problem for result in checked if (problem := found[result.id].result())}
    # Each proof has been checked with no other claims to hand than those that it says it cites.
    cites = {r.id: r.proof.cites for r in checked if r.proof and r.id not in problems}
    proved = well_founded({id: cites[id] for id in cites if results[id].verdict is Verdict.PROVED})
    for id, others in cites.items():
        if doubtful := [other for other in others if other not in proved]:
            problems[id] = f"its proof cites `{doubtful[0]}`, which is not proved, or only in a circle"
    for result in with_trust(results.claims):
        if result != results[result.id]:
            problems.setdefault(result.id, "it does not list the lemmas, axioms and oracles that it rests on")
    return Verification({result.id: result.verdict for result in checked}, problems, results.format)


def _in_a_worker(
    pool: Pool, written: dict[str, ClaimText], valued: set[str], format: int, result: Result
) -> str:
    cites = result.proof.cites if result.proof else ()
    if missing := [id for id in cites if id not in written or id == result.id]:
        return f"its proof cites `{missing[0]}`, which is not another claim in these results"
    task = partial(
        _verifying, result, written[result.id], {id: written[id] for id in cites}, valued & {*cites}, format
    )
    with pool.worker() as worker:
        try:
            return "".join(worker.run(task, patience=2))
        except OutOfTime:
            return "its evidence takes too long to check"
        except Failed as error:
            return f"its evidence cannot be checked: {error}"


def _verifying(
    result: Result, written: ClaimText, cited: dict[str, ClaimText], valued: set[str], format: int
) -> Iterator[str | None]:
    yield None
    if result.own_words and not written.folder:
        yield "its statement cannot be read. It uses its audit's own words: give `--audit DIR`."
        return
    try:
        claim = written.read()
    except ClaimError as error:
        yield f"its statement cannot be read: {error.problem}."
        return
    try:
        yield next(_problems(result, claim, Catalogue(cited), valued, format), "")
    except ClaimError as error:
        yield f"its evidence cannot be read: {error}"


def _problems(
    result: Result, claim: LoadedClaim, cited: Catalogue, valued: set[str], format: int
) -> Iterator[str]:
    is_refuted = result.verdict is Verdict.REFUTED
    if is_refuted != (result.witness is not None):
        yield f"it is {result.verdict}, and has {'no' if is_refuted else 'a'} witness"
    if result.verdict is Verdict.PROVED and not result.proof:
        yield "it is proved, and has no proof"
    if result.proof:
        yield from _proof_problems(result, claim, cited, valued, format)
    elif result.witness is not None:
        yield from _witness_problems("witness", claim, Point(values=result.witness))
        if format > 1 and (unlisted := {*oracles_at(claim, result.witness)} - {*result.oracles}):
            yield f"it does not list the oracle `{min(unlisted)}`, which its witness rests on"
    for point in filter(None, (result.refutation, result.worst, result.no_value) if format > 1 else ()):
        spellings = (point.values, without_brackets(claim, point.values))
        if point.text not in (
            as_text(values, by_rule=rule) for values in spellings for rule in (True, False)
        ):
            yield f"it shows the point {point.text}, but holds {as_text(point.values)}"
    if result.refutation and result.refutation.values != result.witness:
        yield from _witness_problems("explained point", claim, result.refutation)
    if result.worst:
        yield from _witness_problems("worst violation", claim, result.worst)
    if result.no_value and not without_value(claim, result.no_value.values):
        yield f"its point with no value is none: {describe(claim, result.no_value.values)}"
    needs_example = result.verdict in (Verdict.PROVED, Verdict.SURVIVED)
    if needs_example and (result.example is None or not is_example(claim, result.example)):
        yield "it has no example at which the hypotheses and the statement hold"


def _witness_problems(name: str, claim: LoadedClaim, saved: Point) -> Iterator[str]:
    found = describe(claim, saved.values)
    if found.outcome != Outcome.VIOLATED.value:
        yield f"its {name} is none ({found.outcome}): {found}"


def _proof_problems(
    result: Result, claim: LoadedClaim, cited: Catalogue, valued: set[str], format: int
) -> Iterator[str]:
    assert result.proof
    try:
        checked = _accepted(claim, result.proof, cited, valued)
    except Rejected as error:
        yield f"its proof is rejected: {error}"
        return
    if (checked.refutation.values if checked.refutation else None) != result.witness:
        yield "its proof and its verdict do not agree"
    if checked.is_contradicted:
        yield f"its proof is accepted, but its witness is none: {checked.refutation}"
    if result.verdict not in (Verdict.PROVED, Verdict.REFUTED):
        yield f"it is {result.verdict}, and has a proof"
    argument = replace(checked.argument, lines=checked.argument.lines if result.proof.lines else ())
    if format == 1 and (checked.is_valued or _is_enough(claim, result.proof.condition)):
        # There the condition is the statement's alone, and is worded otherwise.
        argument = replace(argument, condition=result.proof.condition)
    if format == 1:
        argument = replace(argument, axioms=argument.lemmas, oracles=())
    if unlike := [key for key, value in vars(argument).items() if value != getattr(result.proof, key)]:
        yield f"its proof does not have the {' or '.join(f'`{key}`' for key in unlike)} listed with it"


def _accepted(claim: LoadedClaim, proof: Argument, cited: Catalogue, valued: set[str]) -> CheckedProof:
    """As in the run: first without knowing that the cited claims have a value, and then with."""
    try:
        return accepted(claim, proof.data, cited, proof.scripted)
    except Rejected:
        if not valued:
            raise
    return accepted(claim, proof.data, cited, proof.scripted, valued)


def _is_enough(claim: LoadedClaim, stated: str) -> bool:
    """Whether a condition of format 1 has each requirement for a value that is not shown to hold."""
    context = opening(claim, {}, standard_theory()).context
    listed, shows = (
        {*map(str, context.statement(stated or ALWAYS).walk())},
        condition.Shows(context.theory, ()),
    )
    left = condition.of_statement(
        claim, context, lambda known, part: str(part) in listed or shows(known, part), sufficient
    )
    return left == TRUE
