"""How much work a run does, and where."""

import os
from dataclasses import asdict, dataclass
from math import isfinite
from typing import Any

from referee.language import ClaimError

MAX_DIGITS = 10_000


@dataclass(frozen=True, kw_only=True)
class Options:
    trials: int | None = None
    budget: float | None = None
    """Seconds for each claim."""
    seed: int = 0
    seeds: int = 1
    """Independent searches of each claim, from `seed` on. Each has the whole of `trials` or `budget`."""
    proof: bool = True
    search: bool = True
    fresh: bool = False
    digits: int = 50
    jobs: int | None = None
    cluster: str | None = None

    def __post_init__(self) -> None:
        for name, least in {"trials": 0, "seed": 0, "seeds": 1, "digits": 1, "jobs": 1}.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and value >= least):
                raise ClaimError(f"`{name}` must be a whole number, at least {least}, not {value}")
        if self.budget is not None and not (isfinite(self.budget) and self.budget >= 0):
            raise ClaimError(f"`budget` must be a number of seconds, not {self.budget}")
        if self.digits > MAX_DIGITS:
            raise ClaimError(f"`digits` may be at most {MAX_DIGITS}")

    @property
    def workers(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or cores or 1

    def to_json(self) -> dict[str, Any]:
        """Those on which the results depend."""
        return {
            k: v for k, v in asdict(self).items() if v is not None and k not in ("seed", "jobs", "cluster")
        }
