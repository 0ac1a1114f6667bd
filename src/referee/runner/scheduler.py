"""Runs many claims at once, and settles which proofs may lean on which."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from queue import SimpleQueue

from referee.audit.claim import LoadedClaim
from referee.audit.result import Results, Unchecked, Verdict
from referee.kernel.connectives import TRUE
from referee.kernel.valued import sufficient
from referee.language import ClaimError, did_you_mean
from referee.runner.job import Job, Stage, merged, run_job
from referee.runner.options import Options
from referee.runner.verdict import cross_referenced, result_of, verdict_of, well_founded
from referee.runner.worker import Pool, shared_pool

Progress = Callable[[int, int], object]
Submit = Callable[[Job], "Future[Job]"]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results that were finished by then."""

    def __init__(self, results: Results) -> None:
        self.results = results


def run_claims(
    claims: Sequence[LoadedClaim],
    unchecked: tuple[Unchecked, ...],
    options: Options,
    progress: Progress | None,
) -> Results:
    scheduler = Scheduler(options, progress or (lambda done, total: None))
    for folder in {claim.written.folder for claim in claims}:
        if folder:
            folder.require_unedited()
    scheduler.add(claims)
    try:
        with _workers(options) as submit:
            scheduler.work(submit)
    except KeyboardInterrupt:
        raise Interrupted(scheduler.results(unchecked)) from None
    return scheduler.results(unchecked)


@contextmanager
def _workers(options: Options) -> Iterator[Submit]:
    if options.cluster:
        from referee.runner.cluster import connected

        with connected(options.cluster) as submit:
            yield submit
    else:
        with local_threads(options.workers) as (threads, pool):
            yield lambda job: threads.submit(run_job, job, pool)


@contextmanager
def local_threads(count: int) -> Iterator[tuple[Executor, Pool]]:
    """Threads to drive workers. Leaving by an exception, such as Ctrl-C, kills every worker at once."""
    threads, pool = ThreadPoolExecutor(count), shared_pool()
    try:
        yield threads, pool
    except BaseException:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()
        raise
    finally:
        threads.shutdown()


class Scheduler:
    def __init__(self, options: Options, progress: Progress) -> None:
        self.options, self.progress = options, progress
        self.claims: dict[str, LoadedClaim] = {}
        self.waiting: dict[str, Job] = {}
        self.finished: dict[str, Job] = {}
        self.done = self.total = 0
        self._checked: set[object] = set()

    def add(self, claims: Iterable[LoadedClaim]) -> None:
        pending = list(claims)
        for claim in pending:
            if (known := self.claims.get(claim.id)) and known.written != claim.written:
                raise ClaimError(f"two claims have the id `{claim.id}`", "Give each claim an id of its own.")
            if not known:
                self.claims[claim.id] = claim
                self.waiting[claim.id] = self._job(claim)
                entry = claim.written.entry
                needed = (*entry.cites, *entry.steps) if self.options.proof else entry.steps
                pending += (claim.catalogue[id] for id in needed)

    def _job(self, claim: LoadedClaim) -> Job:
        entry, folder, others = claim.written.entry, claim.written.folder, claim.catalogue.written
        citable = {id: others[id] for id in (*entry.cites, *entry.steps)}
        for id in entry.notes.uses:
            # It may be in another file, whose faults are not this run's.
            with suppress(ClaimError, KeyError):
                citable[id] = claim.catalogue[id].written
        job = Job(written=claim.written, options=self.options, citable=citable)
        job.has_limits = any(node.head in ("limit", "bounded") for node in claim.conclusion.walk())
        # A claim that was made in Python takes only its words from a folder.
        if folder and entry.notes.file:
            scripts = folder.scripts if self.options.proof else {}
            if folder not in self._checked:
                self._checked.add(folder)
                for id in (id for id in (*scripts, *folder.checks) if id not in others):
                    problem = f"{folder.root}: proofs/ or numerics/ names `{id}`, and there is no such claim"
                    raise ClaimError(problem, did_you_mean(id, others))
            job.has_numerics = claim.id in folder.checks
            if claim.id in scripts:
                job.script_citable = others
        return job

    def work(self, submit: Submit) -> None:
        while self.waiting:
            for _, job in self._each(submit, sorted(self.waiting.values(), key=_longest_first)):
                self.finished[job.written.entry.id] = job
                del self.waiting[job.written.entry.id]
            self._settle()
            if not self.waiting:
                self._share_values()
        self._other_seeds(submit)

    def _each(self, submit: Submit, jobs: list[Job]) -> Iterator[tuple[int, Job]]:
        """The jobs as they finish, each with its position."""
        self.total += len(jobs)
        self.progress(self.done, self.total)
        arrived: SimpleQueue[Future[Job]] = SimpleQueue()
        positions = {submit(job): position for position, job in enumerate(jobs)}
        for future in positions:
            future.add_done_callback(arrived.put)
        for _ in jobs:
            future = arrived.get()
            position = positions[future]
            if error := "the cluster was lost" if future.cancelled() else future.exception():
                yield position, replace(jobs[position], errors={Stage.SEARCH: f"the run failed: {error}"})
            else:
                yield position, future.result()
            self.done += 1
            self.progress(self.done, self.total)

    def _unsupported(self) -> dict[str, tuple[str, ...]]:
        """The claims whose proofs do not yet stand, each with the cited claims that are in doubt."""
        jobs = {id: job for id in self.claims if (job := self.finished.get(id))}
        cites = {id: job.proof.argument.cites for id, job in jobs.items() if job.proof}
        proved = well_founded({id: cites[id] for id in cites if _is_proved(jobs[id])})
        doubts = {id: tuple(other for other in cites[id] if other not in proved) for id in cites}
        return {id: others for id, others in doubts.items() if others}

    def _settle(self) -> None:
        """Run what is cited, and then again each claim whose proof cites something that is not proved."""
        # Even a citation that is in no doubt is added, lest another claim of that id vouch for it.
        cites = {id: job.proof.argument.cites for id, job in self.finished.items() if job.proof}
        self.add(self.claims[id].catalogue[other] for id in self.claims for other in cites.get(id, ()))
        unsupported = self._unsupported()
        if self.waiting or not unsupported:
            return
        unproved = {id for id, job in self.finished.items() if id not in unsupported and not _is_proved(job)}
        fallen = [id for id, others in unsupported.items() if unproved.intersection(others)]
        if not fallen:
            id, other = _on_a_circle(unsupported)
            fallen, unproved = [id], unproved | {other}
        for id in fallen:
            self.waiting[id] = self.finished.pop(id)
            self.waiting[id].withdraw(unproved)

    def _share_values(self) -> None:
        """An open claim is tried again if a script has shown that something it cites has a value.

        By now every proof stands, so none of these is withdrawn later.
        """
        proofs = {
            id: job.proof.argument for id, job in self.finished.items() if job.proof and _is_proved(job)
        }
        unconditional = {id for id, proof in proofs.items() if proof.scripted and not proof.condition}
        for id, job in [*self.finished.items()]:
            if (
                Stage.PROVER not in job.done
                or job.proof
                or job.evidence.refutation
                or job.errors
                or job.stopped
            ):
                continue
            claims = (self.claims[other] for other in unconditional.intersection(job.citable))
            valued = {c.id for c in claims if sufficient(c.conclusion) != TRUE}
            if not valued <= job.valued:
                self.waiting[id], job.valued = self.finished.pop(id), frozenset(valued)
                job.prove_again()

    def _other_seeds(self, submit: Submit) -> None:
        options, open = self.options, (Verdict.SURVIVED, Verdict.UNDECIDED)
        jobs = [
            Job(written=job.written, options=replace(options, seed=seed, proof=False, fresh=True))
            for seed in range(options.seed + 1, options.seed + options.seeds if options.search else 0)
            for job in self.finished.values()
            if verdict_of(job)[0] in open
        ]
        searched: dict[int, Job] = {}
        try:
            for position, job in self._each(submit, jobs):
                searched[position] = job
        finally:
            # In the order of the seeds, so that the result does not depend on which ended first.
            for _, other in sorted(searched.items()):
                job = self.finished[other.written.entry.id]
                trials = job.evidence.trials + other.evidence.trials
                job.evidence = merged(job.evidence, other.evidence, trials)
                job.seconds += other.seconds
                job.stopped += other.stopped
                job.warnings += (f"seed {other.options.seed}: {text}" for text in other.errors.values())

    def results(self, unchecked: tuple[Unchecked, ...]) -> Results:
        settled = self.finished.keys() - self._unsupported().keys()
        claims = [result_of(claim, self.finished[id]) for id, claim in self.claims.items() if id in settled]
        return Results(
            referee=version("referee"),
            seed=self.options.seed,
            options=self.options.to_json(),
            claims=cross_referenced(claims),
            unfinished=tuple(id for id in self.claims if id not in settled),
            unchecked=unchecked,
        )


def _longest_first(job: Job) -> tuple[bool, ...]:
    """So that no core idles at the end. A claim that stays open takes all of the prover's work."""
    is_open = job.written.entry.notes.expect in (Verdict.SURVIVED, Verdict.UNDECIDED)
    return not is_open, not job.has_numerics, job.script_citable is None


def _is_proved(job: Job) -> bool:
    return verdict_of(job)[0] is Verdict.PROVED


def _on_a_circle(unsupported: Mapping[str, tuple[str, ...]]) -> tuple[str, str]:
    """One citation of a circle, when every claim in doubt cites only others that are in doubt."""
    id, passed = next(iter(unsupported)), set()
    while id not in passed:
        passed.add(id)
        id = unsupported[id][0]
    return id, unsupported[id][0]
