"""Runs many claims at once, and settles which proofs may lean on which."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from queue import SimpleQueue
from typing import Any

from referee.audit.case import Case, Stage, merged, pursue
from referee.audit.claim import Claim
from referee.audit.loading import Audit
from referee.audit.options import Options
from referee.audit.result import Results, Verdict
from referee.audit.verdict import cross_referenced, grounded, result_of, verdict_of
from referee.audit.worker import Pool, shared_pool
from referee.language import ClaimError, did_you_mean

Progress = Callable[[int, int], object]
Submit = Callable[[Case], "Future[Case]"]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the results that were finished by then."""

    def __init__(self, results: Results) -> None:
        self.results = results


def run(*claims: Claim | Audit, progress: Progress | None = None, **options: Any) -> Results:
    """Give each claim a verdict. Its steps, and the claims that its proof cites, are run too.

    The options are the command line's: `trials`, `budget`, `seed`, `seeds`, `jobs`, `fresh`, `digits`,
    `cluster`, `proof=False` and `search=False`. `progress` is told the jobs that are done, and their total.
    """
    audits = [each if isinstance(each, Audit) else Audit({each.id: each}) for each in claims]
    docket = _Docket(Options(**options), progress or (lambda done, total: None))
    for folder in {claim.written.folder for audit in audits for claim in audit.values()}:
        if folder:
            folder.require_unedited()
    docket.add(claim for audit in audits for claim in audit.values())
    results = partial(docket.results, unchecked=tuple(row for audit in audits for row in audit.unchecked))
    try:
        with _workers(docket.options) as submit:
            docket.work(submit)
    except KeyboardInterrupt:
        raise Interrupted(results()) from None
    return results()


@contextmanager
def _workers(options: Options) -> Iterator[Submit]:
    if options.cluster:
        from referee.audit.cluster import connected

        with connected(options.cluster) as submit:
            yield submit
    else:
        with local_threads(options.workers) as (threads, pool):
            yield lambda case: threads.submit(pursue, case, pool)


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


class _Docket:
    def __init__(self, options: Options, progress: Progress) -> None:
        self.options, self.progress = options, progress
        self.claims: dict[str, Claim] = {}
        self.waiting: dict[str, Case] = {}
        self.finished: dict[str, Case] = {}
        self.done = self.total = 0
        self._checked: set[object] = set()

    def add(self, claims: Iterable[Claim]) -> None:
        pending = list(claims)
        for claim in pending:
            if (known := self.claims.get(claim.id)) and known.written != claim.written:
                raise ClaimError(f"two claims have the id `{claim.id}`", "Give each claim an id of its own.")
            if not known:
                self.claims[claim.id] = claim
                self.waiting[claim.id] = case = self._case(claim)
                needed = case.citable if self.options.proof else claim.written.entry.steps
                pending += (claim.catalogue[id] for id in needed)

    def _case(self, claim: Claim) -> Case:
        entry, folder, others = claim.written.entry, claim.written.folder, claim.catalogue.written
        citable = {id: others[id] for id in (*entry.cites, *entry.steps)}
        case = Case(written=claim.written, options=self.options, citable=citable)
        case.has_limits = any(node.head in ("limit", "bounded") for node in claim.conclusion.walk())
        # A claim that was made in Python takes only its words from a folder.
        if folder and entry.notes.file:
            scripts = folder.scripts if self.options.proof else {}
            if folder not in self._checked:
                self._checked.add(folder)
                for id in (id for id in (*scripts, *folder.checks) if id not in others):
                    problem = f"{folder.root}: proofs/ or numerics/ names `{id}`, and there is no such claim"
                    raise ClaimError(problem, did_you_mean(id, others))
            case.has_numerics = claim.id in folder.checks
            if claim.id in scripts:
                case.script_citable = {id: other for id, other in others.items() if id != claim.id}
        return case

    def work(self, submit: Submit) -> None:
        while self.waiting:
            # Those with code of their own tend to take longest, so they go first.
            cases = sorted(self.waiting.values(), key=lambda c: not (c.has_numerics or c.script_citable))
            for _, case in self._each(submit, cases):
                self.finished[case.written.entry.id] = case
                del self.waiting[case.written.entry.id]
            self._settle()
        self._other_seeds(submit)

    def _each(self, submit: Submit, cases: list[Case]) -> Iterator[tuple[int, Case]]:
        """The cases as they finish, each with its position."""
        self.total += len(cases)
        self.progress(self.done, self.total)
        arrived: SimpleQueue[Future[Case]] = SimpleQueue()
        positions = {submit(case): position for position, case in enumerate(cases)}
        for future in positions:
            future.add_done_callback(arrived.put)
        for _ in cases:
            future = arrived.get()
            position = positions[future]
            if error := "the cluster was lost" if future.cancelled() else future.exception():
                yield position, replace(cases[position], errors={Stage.SEARCH: f"the run failed: {error}"})
            else:
                yield position, future.result()
            self.done += 1
            self.progress(self.done, self.total)

    def _leaning(self) -> dict[str, tuple[str, ...]]:
        """The claims whose proofs do not yet stand, each with the cited claims that are in doubt."""
        cases = {id: case for id in self.claims if (case := self.finished.get(id))}
        cites = {id: case.proven.argument.cites for id, case in cases.items() if case.proven}
        proved = grounded({id: cites[id] for id in cites if verdict_of(cases[id])[0] is Verdict.PROVED})
        doubts = {id: tuple(other for other in cites[id] if other not in proved) for id in cites}
        return {id: others for id, others in doubts.items() if others}

    def _settle(self) -> None:
        """Run what is cited, and then again each claim whose proof cites something that is not proved."""
        # Even a citation that is in no doubt is added, lest another claim of that id vouch for it.
        cites = {id: case.proven.argument.cites for id, case in self.finished.items() if case.proven}
        self.add(self.claims[id].catalogue[other] for id in self.claims for other in cites.get(id, ()))
        leaning = self._leaning()
        if self.waiting or not leaning:
            return
        unproved = {id for id, case in self.finished.items() if id not in leaning and not _is_proved(case)}
        fallen = [id for id, others in leaning.items() if unproved.intersection(others)]
        if not fallen:
            id, other = _on_a_circle(leaning)
            fallen, unproved = [id], unproved | {other}
        for id in fallen:
            self.waiting[id] = self.finished.pop(id)
            self.waiting[id].withdraw(unproved)

    def _other_seeds(self, submit: Submit) -> None:
        options, open = self.options, (Verdict.SURVIVED, Verdict.UNDECIDED)
        cases = [
            Case(written=case.written, options=replace(options, seed=seed, proof=False, fresh=True))
            for seed in range(options.seed + 1, options.seed + options.seeds if options.search else 0)
            for case in self.finished.values()
            if verdict_of(case)[0] in open
        ]
        searched: dict[int, Case] = {}
        try:
            for position, case in self._each(submit, cases):
                searched[position] = case
        finally:
            # In the order of the seeds, so that the result does not depend on which ended first.
            for _, other in sorted(searched.items()):
                case = self.finished[other.written.entry.id]
                case.seen = merged(case.seen, other.seen, case.seen.trials + other.seen.trials)
                case.seconds += other.seconds
                case.stopped += other.stopped
                case.warnings += (f"seed {other.options.seed}: {text}" for text in other.errors.values())

    def results(self, **rest: Any) -> Results:
        settled = self.finished.keys() - self._leaning().keys()
        claims = [result_of(claim, self.finished[id]) for id, claim in self.claims.items() if id in settled]
        return Results(
            referee=version("referee"),
            seed=self.options.seed,
            options=self.options.to_json(),
            claims=cross_referenced(claims),
            unfinished=tuple(id for id in self.claims if id not in settled),
            **rest,
        )


def _is_proved(case: Case) -> bool:
    return verdict_of(case)[0] is Verdict.PROVED


def _on_a_circle(leaning: Mapping[str, tuple[str, ...]]) -> tuple[str, str]:
    """One citation of a circle, when every claim in doubt cites only others that are in doubt."""
    id, passed = next(iter(leaning)), set()
    while id not in passed:
        passed.add(id)
        id = leaning[id][0]
    return id, leaning[id][0]
