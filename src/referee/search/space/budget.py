"""What a search may spend and has spent.

Work is counted in seconds of a typical core, by a model of each operation. Without a deadline that count is
the only clock, so a search takes the same course on every machine.
"""

import time
from math import inf

from referee.search.findings import Effort

FIXED_SECONDS = 0.13
"""The work for one claim when nothing else is asked."""
_FEWEST_BATCHES = 40
"""A claim that is slow to evaluate gets up to three times the work, to reach this many."""
_SECONDS_PER_TRIAL = 2e-3
"""With a count of trials, the search gives up at this much work for each."""


class Exhausted(Exception):
    """The deadline passed in the middle of a step."""


class Budget:
    def __init__(self, effort: Effort) -> None:
        self.work = 0.0
        self.trials = self.batches = 0
        self.held = 0
        """The entries of the sequences that were made since garbage was last collected."""
        self.fewest_nodes = inf
        """The fewest nodes that any evaluation of the statement has taken."""
        self._fixed = effort.trials is None and effort.deadline is None
        self._share = effort.share
        self._wanted = inf if effort.trials is None else effort.trials
        self._deadline, self._start = effort.deadline, time.monotonic()
        self.is_timed = effort.deadline is not None and effort.trials is None
        self.is_by_trials = effort.trials is not None
        if effort.trials is not None:
            self.total = max(FIXED_SECONDS, effort.trials * _SECONDS_PER_TRIAL / 100)
            self._limit = max(FIXED_SECONDS, effort.trials * _SECONDS_PER_TRIAL)
        else:
            self.total = FIXED_SECONDS if effort.deadline is None else max(effort.deadline - self._start, 0)
            self._limit = self.total
        self.per_batch = min(max(self.total / 250, 8e-4), 4e-3)

    def add(self, work: float) -> None:
        self.work += work

    def multiply(self, factor: float) -> None:
        """For a claim whose points are dear. It leaves a deadline and a count of trials as they are."""
        if self._fixed:
            self._share, self.total, self._limit = (
                factor * x for x in (self._share, self.total, self._limit)
            )

    @property
    def spent(self) -> float:
        return time.monotonic() - self._start if self.is_timed else self.work

    @property
    def left(self) -> float:
        return min(self._limit - self.spent, self.until_deadline)

    @property
    def until_deadline(self) -> float:
        return inf if self._deadline is None else self._deadline - time.monotonic()

    @property
    def over(self) -> bool:
        if self._fixed:
            patience = 3 if self.batches < self._share * _FEWEST_BATCHES else 1
            return self.work > patience * self._share * FIXED_SECONDS
        return self.left <= 0 or self.trials >= self._wanted

    @property
    def largest_batch(self) -> float:
        """Batches are kept small enough that even a few trials are spread over many layouts."""
        return max(self._wanted / 25, 1)

    @property
    def largest_matrix(self) -> float:
        """The most entries. There is no limit before the first trial, as the smallest may be large."""
        return float(6e4 * self.total**0.7) if self.trials else inf

    def check(self, grace: float = 0.4) -> None:
        if self.until_deadline < -grace:
            raise Exhausted
