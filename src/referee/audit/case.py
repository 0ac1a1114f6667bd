"""The work on one claim, in order, and the evidence that it leaves. This is the one way to run a claim."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import Any

from referee.audit import tasks
from referee.audit.claim import Written
from referee.audit.options import Options
from referee.audit.result import Agreement, Point, Table
from referee.audit.tasks import Proven, Seen
from referee.audit.worker import Failed, NotStarted, OutOfTime, Pool, Task, shared_pool
from referee.check import Outcome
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
class Case:
    """It can be pursued again after `proven` is withdrawn, and repeats none of the work that it has done."""

    written: Written
    options: Options
    citable: Mapping[str, Written] = field(default_factory=dict)
    """What the automatic prover may cite."""
    script_citable: Mapping[str, Written] | None = None
    """What the claim's script may cite, if it has one."""
    has_numerics: bool = False
    has_limits: bool = False

    tried: list[Point] = field(default_factory=list)
    seen: Seen = field(default_factory=Seen)
    proven: Proven | None = None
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
        """Forget a proof that leans on claims that are not proved, so that another is looked for."""
        assert self.proven
        if self.proven.argument.scripted:
            leaned_on = ", ".join(f"`{id}`" for id in self.proven.argument.cites if id in unproved)
            self.warnings.append(f"{Stage.SCRIPT} broke: it cites {leaned_on}, which is not proved")
        self.citable = {id: written for id, written in self.citable.items() if id not in unproved}
        self.proven = None
        self.done.discard(Stage.PROVER)
        if not self.options.search:
            # The search for an example served that proof alone.
            self.seen = replace(self.seen, refutation=None, reason="")
            self.done -= {Stage.EXAMPLE, Stage.SEARCH}


def pursue(case: Case, pool: Pool | None = None) -> Case:
    """Given points, a search, numerics and a proof. Under a budget, the search has what time is left."""
    case = deepcopy(case, {id(part): part for part in (case.written, case.citable, case.script_citable)})
    options, entry, work = case.options, case.written.entry, _Work(case, pool or shared_pool())
    if not options.fresh and (entry.notes.tries or entry.saved is not None):
        work.try_points()
    if options.search and options.budget is None:
        is_scripted = options.proof and case.script_citable is not None and options.trials is None
        work.search(Stage.QUICK_SEARCH if is_scripted else Stage.SEARCH, options.trials, None)
    elif options.search and options.budget and (options.proof or case.has_numerics):
        work.search(Stage.QUICK_SEARCH, options.trials, min(options.budget / 4, _QUICK_SECONDS))
    if options.budget and options.search:
        work.survey()
    if case.has_numerics:
        work.compare()
    if options.proof and case.script_citable is not None:
        work.prove(Stage.SCRIPT, case.script_citable)
    if options.proof:
        work.prove(Stage.PROVER, case.citable)
    if case.proven.needs_survey if case.proven else options.search:
        work.survey()
    if case.has_limits and options.search and not case.proven:
        work.tabulate()
    is_settled = case.proven and (case.proven.refutation or case.seen.example is not None)
    if options.search and not is_settled and case.seen.trials != options.trials:
        work.search(Stage.SEARCH, options.trials, work.share(1))
    elif case.proven and not is_settled:
        work.find_example()
    return case


def merged(first: Seen, second: Seen, trials: int) -> Seen:
    """Two searches as one. The first one's witness stands, and the second one's other findings."""
    tightest = (point for point in (second.tightest, first.tightest) if point)
    refuting = first if first.refutation else second
    return Seen(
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
    case: Case
    pool: Pool

    def try_points(self) -> None:
        case = self.case
        for point in self._run(Stage.GIVEN, partial(tasks.trying, case.written), self.share(0.5), patience=1):
            case.tried.append(point)
            outcome = Outcome(point.outcome)
            found = Seen(
                refutation=point if outcome is Outcome.VIOLATED else None,
                example=point.values if outcome in (Outcome.HOLDS, Outcome.TIED) else None,
                no_value=point if outcome is Outcome.NO_VALUE else None,
            )
            case.seen = merged(case.seen, found, 0)

    def search(self, stage: Stage, trials: int | None, seconds: float | None) -> None:
        case, before = self.case, self.case.seen
        if before.refutation or trials == 0:
            return
        starts = tuple(point.values for point in case.tried)
        share = _QUICK_SHARE if stage is Stage.QUICK_SEARCH else 1
        effort = Effort(seed=case.options.seed, trials=trials, starts=starts, share=share)
        task = partial(tasks.searching, case.written, effort, _early(seconds))
        # A search of one seed starts with the points of a shorter one, so their trials do not add.
        for seen in self._run(stage, task, seconds, patience=1 + (trials or 0) / 60_000):
            case.seen = merged(before, seen, max(before.trials, seen.trials))

    def survey(self) -> None:
        case = self.case
        if case.seen.refutation:
            return
        task = partial(tasks.surveying, case.written, case.options.seed)
        for found in self._run(Stage.SURVEY, task, self.share(0.25), patience=1):
            if isinstance(found, str):
                case.thin = found
            elif found.outcome == Outcome.VIOLATED.value:
                case.seen = replace(case.seen, refutation=case.seen.refutation or found)
            else:
                case.undefined = case.undefined or found

    def find_example(self) -> None:
        """A proved claim needs one point that meets its hypotheses. This search decides nothing else."""
        case, before = self.case, self.case.seen
        self.search(Stage.EXAMPLE, _EXAMPLE_TRIALS, self.share(1))
        if case.seen.example is None:
            self.search(Stage.SEARCH, None, self.share(1))
        found = case.seen
        case.seen = replace(before, example=found.example, refutation=found.refutation, reason=found.reason)

    def prove(self, stage: Stage, citable: Mapping[str, Written]) -> None:
        case = self.case
        if case.seen.refutation or case.proven:
            return
        # The search that follows needs its time; without one, finding an example needs a little.
        seconds = self.share(0.5 if case.options.search else 0.85)
        task = partial(
            tasks.proving, case.written, citable, stage is Stage.SCRIPT, case.options.fresh, _early(seconds)
        )
        for found in self._run(stage, task, seconds, patience=2 if stage is Stage.SCRIPT else 1):
            if isinstance(found, str):
                case.warnings.append(f"{stage} broke: {found}")
            else:
                case.proven = found

    def compare(self) -> None:
        case, stage = self.case, Stage.NUMERICS
        task = partial(tasks.comparing, case.written, case.options.digits)
        for found in self._run(stage, task, self.share(0.5), patience=max(2, case.options.digits / 25)):
            if isinstance(found, str):
                case.errors[stage] = f"{stage} failed: {found}"
            else:
                case.agreements.append(found)

    def tabulate(self) -> None:
        case, seen = self.case, self.case.seen
        if not seen.refutation and (seen.suspect or seen.example is None):
            shown = seen.suspect or next(iter(case.tried), None)
            task = partial(tasks.tabulating, case.written, shown.values if shown else None, case.options.seed)
            case.growth += self._run(Stage.GROWTH, task, self.share(0.25), patience=0.25)

    def share(self, share: float) -> float | None:
        budget = self.case.options.budget
        return None if budget is None else share * (budget - self.case.seconds)

    def _run(self, stage: Stage, task: Task, seconds: float | None, patience: float) -> Iterator[Any]:
        case = self.case
        if stage in case.done or (seconds is not None and seconds <= 0):
            return
        case.done.add(stage)
        grace = _GRACE_SECONDS * (2 if stage is Stage.SEARCH else 1)
        with self.pool.worker() as process:
            try:
                yield from process.run(task, None if seconds is None else seconds + grace, patience)
            except OutOfTime as spent:
                if seconds is None or stage in (Stage.GIVEN, Stage.NUMERICS, Stage.SCRIPT):
                    case.warnings.append(f"{stage} was stopped after {spent}")
                if seconds is None and stage is not Stage.GROWTH:
                    case.stopped.append(stage)
            except Failed as error:
                # A claim can do without these.
                if stage in (Stage.SCRIPT, Stage.PROVER, Stage.GROWTH) and not isinstance(error, NotStarted):
                    case.warnings.append(f"{stage} failed: {error}")
                else:
                    case.errors[stage] = f"{stage} failed: {error}"
            case.seconds += process.seconds


def _early(seconds: float | None) -> float | None:
    return None if seconds is None else seconds - min(0.1, seconds / 10)
