"""The work on one claim, in order, and the evidence that it leaves. This is the one way to run a claim."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import Any

from referee.audit.claim import ClaimText
from referee.audit.result import Agreement, Evidence, Point, Table
from referee.check import Outcome
from referee.runner import tasks
from referee.runner.options import Options
from referee.runner.tasks import CheckedProof
from referee.runner.worker import Failed, NotStarted, OutOfTime, Pool, Task, shared_pool
from referee.search.findings import Effort

_QUICK_SECONDS = 1.0
"""Under a budget, the most that is spent on searching before the prover has had its turn."""

_QUICK_SHARE = 0.15
"""With no budget, the part of a search that a claim gets before its script, and in all if that proves it."""

_EXAMPLE_TRIALS = 20
_GRACE_SECONDS = 0.25
"""A task is asked to stop a little early, and killed this long after its time is up.

The last search has twice as long, since no other stage pays for it.
"""


class Stage(StrEnum):
    GIVEN = "a given point"
    QUICK_SEARCH = "the quick search"
    NUMERICS = "the check in numerics/"
    SCRIPT = "the proof in proofs/"
    PROVER = "the prover"
    SEARCH = "the search"
    SURVEY = "the survey of where it has a value"
    GROWTH = "the table of growth"
    EXAMPLE = "the search for an example"


@dataclass(kw_only=True)
class Job:
    """It can be run again after `proof` is withdrawn, and repeats none of the work that it has done."""

    written: ClaimText
    options: Options
    citable: Mapping[str, ClaimText] = field(default_factory=dict)
    """What the automatic prover may cite."""
    valued: frozenset[str] = frozenset()
    """Those of them that are known to be proved with no condition."""
    script_citable: Mapping[str, ClaimText] | None = None
    """If it has a script, all the claims of its audit, since that may cite any other."""
    has_numerics: bool = False
    has_limits: bool = False

    tried: list[Point] = field(default_factory=list)
    evidence: Evidence = field(default_factory=Evidence)
    proof: CheckedProof | None = None
    thin: str | None = None
    """Why it has a value only on a thin part of its domain. Empty if it was found to have one on more."""
    undefined: Point | None = None
    """A point that the survey found, at which the statement or a hypothesis has no value."""
    agreements: list[Agreement] = field(default_factory=list)
    growth: list[Table] = field(default_factory=list)
    errors: dict[Stage, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    stopped: list[Stage] = field(default_factory=list)
    """The work that was taken to have hung, and that might have decided the claim."""
    seconds: float = 0.0
    done: set[Stage] = field(default_factory=set)

    def withdraw(self, unproved: set[str]) -> None:
        """Forget a proof that rests on claims that are not proved, so that another is looked for."""
        assert self.proof
        if self.proof.argument.scripted:
            doubtful = ", ".join(f"`{id}`" for id in self.proof.argument.cites if id in unproved)
            self.warnings.append(f"{Stage.SCRIPT} broke: it cites {doubtful}, which is not proved")
        self.citable = {id: written for id, written in self.citable.items() if id not in unproved}
        self.prove_again()

    def prove_again(self) -> None:
        self.proof = None
        self.done.discard(Stage.PROVER)
        if not self.options.search:
            # The search for an example served that proof alone.
            self.evidence = replace(self.evidence, refutation=None, reason="")
            self.done -= {Stage.EXAMPLE, Stage.SEARCH}


def run_job(job: Job, pool: Pool | None = None) -> Job:
    """Given points, a search, numerics and a proof. Under a budget, the search has what time is left."""
    job = deepcopy(job, {id(part): part for part in (job.written, job.citable, job.script_citable)})
    options, entry, work = job.options, job.written.entry, _Work(job, pool or shared_pool())
    if not options.fresh and (entry.notes.tries or entry.saved is not None):
        work.try_points()
    if options.search and options.budget is None:
        is_scripted = options.proof and job.script_citable is not None and options.trials is None
        work.search(Stage.QUICK_SEARCH if is_scripted else Stage.SEARCH, options.trials, None)
    elif options.search and options.budget and (options.proof or job.has_numerics):
        work.search(Stage.QUICK_SEARCH, options.trials, min(options.budget / 4, _QUICK_SECONDS))
    if options.budget and options.search:
        work.survey()
    if job.has_numerics:
        work.compare()
    if options.proof and job.script_citable is not None:
        work.prove(Stage.SCRIPT, job.script_citable)
    if options.proof:
        work.prove(Stage.PROVER, job.citable)
    if job.proof.needs_survey if job.proof else options.search:
        work.survey()
    if job.has_limits and options.search and not job.proof:
        work.tabulate()
    is_settled = job.proof and (job.proof.refutation or job.evidence.example is not None)
    if options.search and not is_settled and job.evidence.trials != options.trials:
        work.search(Stage.SEARCH, options.trials, work.share(1))
    elif job.proof and not is_settled:
        work.find_example()
    return job


def merged(first: Evidence, second: Evidence, trials: int) -> Evidence:
    """Two searches as one. The first one's witness stands, and the second one's other findings."""
    tightest = (point for point in (second.tightest, first.tightest) if point)
    refuting = first if first.refutation else second
    return Evidence(
        trials=trials,
        refutation=refuting.refutation,
        worst=refuting.worst,
        example=second.example if first.example is None else first.example,
        tightest=min(tightest, key=lambda point: point.margin or 0.0, default=None),
        coverage=second.coverage if second.trials >= first.trials else first.coverage,
        no_value=first.no_value or second.no_value,
        suspect=second.suspect or first.suspect,
        reason=first.reason if first.suspect and not second.suspect else second.reason or first.reason,
    )


@dataclass
class _Work:
    job: Job
    pool: Pool

    def try_points(self) -> None:
        job = self.job
        for point in self._run(Stage.GIVEN, partial(tasks.trying, job.written), self.share(0.5), patience=1):
            job.tried.append(point)
            outcome = Outcome(point.outcome)
            found = Evidence(
                refutation=point if outcome is Outcome.VIOLATED else None,
                example=point.values if outcome in (Outcome.HOLDS, Outcome.TIED) else None,
                no_value=point if outcome is Outcome.NO_VALUE else None,
            )
            job.evidence = merged(job.evidence, found, 0)

    def search(self, stage: Stage, trials: int | None, seconds: float | None) -> None:
        job, before = self.job, self.job.evidence
        if before.refutation or trials == 0:
            return
        starts = tuple(point.values for point in job.tried)
        share = _QUICK_SHARE if stage is Stage.QUICK_SEARCH else 1
        effort = Effort(seed=job.options.seed, trials=trials, starts=starts, share=share)
        task = partial(tasks.searching, job.written, effort, _early(seconds))
        # A search of one seed starts with the points of a shorter one, so their trials do not add.
        for evidence in self._run(stage, task, seconds, patience=1 + (trials or 0) / 60_000):
            job.evidence = merged(before, evidence, max(before.trials, evidence.trials))

    def survey(self) -> None:
        job = self.job
        if job.evidence.refutation:
            return
        task = partial(tasks.surveying, job.written, job.options.seed)
        for found in self._run(Stage.SURVEY, task, self.share(0.25), patience=1):
            if isinstance(found, str):
                job.thin = found
            elif found.outcome == Outcome.VIOLATED.value:
                job.evidence = replace(job.evidence, refutation=job.evidence.refutation or found)
            else:
                job.undefined = job.undefined or found

    def find_example(self) -> None:
        """A proved claim needs one point that meets its hypotheses. This search decides nothing else."""
        job, before = self.job, self.job.evidence
        self.search(Stage.EXAMPLE, _EXAMPLE_TRIALS, self.share(1))
        if job.evidence.example is None:
            self.search(Stage.SEARCH, None, self.share(1))
        found = job.evidence
        job.evidence = replace(
            before, example=found.example, refutation=found.refutation, reason=found.reason
        )

    def prove(self, stage: Stage, citable: Mapping[str, ClaimText]) -> None:
        job = self.job
        if job.evidence.refutation or job.proof:
            return
        # The search that follows needs its time; without one, finding an example needs a little.
        seconds = self.share(0.5 if job.options.search else 0.85)
        task = partial(
            tasks.proving,
            job.written,
            citable,
            stage is Stage.SCRIPT,
            job.options.fresh,
            _early(seconds),
            job.valued,
        )
        for found in self._run(stage, task, seconds, patience=2 if stage is Stage.SCRIPT else 1):
            if isinstance(found, str):
                job.warnings.append(f"{stage} broke: {found}")
            else:
                job.proof = found

    def compare(self) -> None:
        job, stage = self.job, Stage.NUMERICS
        task = partial(tasks.comparing, job.written, job.options.digits)
        for found in self._run(stage, task, self.share(0.5), patience=max(2, job.options.digits / 25)):
            if isinstance(found, str):
                job.errors[stage] = f"{stage} failed: {found}"
            else:
                job.agreements.append(found)

    def tabulate(self) -> None:
        job, evidence = self.job, self.job.evidence
        if not evidence.refutation and (evidence.suspect or evidence.example is None):
            shown = evidence.suspect or next(iter(job.tried), None)
            task = partial(tasks.tabulating, job.written, shown.values if shown else None, job.options.seed)
            job.growth += self._run(Stage.GROWTH, task, self.share(0.25), patience=0.25)

    def share(self, share: float) -> float | None:
        budget = self.job.options.budget
        return None if budget is None else share * (budget - self.job.seconds)

    def _run(self, stage: Stage, task: Task, seconds: float | None, patience: float) -> Iterator[Any]:
        job = self.job
        if stage in job.done or (seconds is not None and seconds <= 0):
            return
        job.done.add(stage)
        grace = _GRACE_SECONDS * (2 if stage is Stage.SEARCH else 1)
        with self.pool.worker() as process:
            try:
                yield from process.run(task, None if seconds is None else seconds + grace, patience)
            except OutOfTime as spent:
                if seconds is None or stage in (Stage.GIVEN, Stage.NUMERICS, Stage.SCRIPT):
                    job.warnings.append(f"{stage} was stopped after {spent}")
                if seconds is None and stage is not Stage.GROWTH:
                    job.stopped.append(stage)
            except Failed as error:
                # A claim can do without these.
                if stage in (Stage.SCRIPT, Stage.PROVER, Stage.GROWTH) and not isinstance(error, NotStarted):
                    job.warnings.append(f"{stage} failed: {error}")
                else:
                    job.errors[stage] = f"{stage} failed: {error}"
            job.seconds += process.seconds


def _early(seconds: float | None) -> float | None:
    return None if seconds is None else seconds - min(0.1, seconds / 10)
