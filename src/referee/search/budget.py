"""What a search has spent. Without a deadline the clock is a count of work, the same on every machine."""

import time
from math import inf

from referee.search.findings import Effort

FIXED_SECONDS = 0.13
"""The work for one claim when nothing else is asked, in seconds of a typical core."""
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
        self.fewest_nodes = inf
        """Of the evaluations that reached the statement."""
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
        self.slice = min(max(self.total / 250, 8e-4), 4e-3)
        """The work of one batch."""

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
        """So that even a few trials are spread over many layouts."""
        return max(self._wanted / 25, 1)

    @property
    def largest_matrix(self) -> float:
        """In entries. Until something has been evaluated, the claim's smallest matrices may be large ones."""
        return float(6e4 * self.total**0.7) if self.trials else inf

    def counted(self) -> int:
        return int(min(self.trials, self._wanted))

    def check(self, grace: float = 0.4) -> None:
        if self.until_deadline < -grace:
            raise Exhausted
