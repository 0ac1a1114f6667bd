"""A limit on the work of one search for a proof."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from referee.kernel.proof import Rejected
from referee.language import ClaimError

_CALLS_PER_UNIT = 15_000


class Exhausted(BaseException):
    """The work or the time is spent. It is no `Exception`, since it must pass through SymPy."""


class Budget:
    """A unit of work is about 10 ms. With no deadline, a search ends at the same place on any machine."""

    def __init__(self, work: float, deadline: float | None = None) -> None:
        self.work, self.deadline = work, deadline
        self._calls, self._most_calls = 0, work * _CALLS_PER_UNIT

    def spend(self, units: float = 1) -> None:
        self.work -= units
        is_late = self.deadline is not None and time.monotonic() + units / 200 > self.deadline
        if self.work < 0 or self._calls > self._most_calls or is_late:
            raise Exhausted

    @contextmanager
    def for_sympy(self) -> Iterator[None]:
        """Counts the function calls of a SymPy search, and ends one that runs away.

        SymPy has no limit of its own, and a timer would make a verdict depend on the machine, so only the
        interpreter's profiling hook will do. The count varies a little with what the process did before, so
        it has an allowance apart, and the search is charged a fixed price.
        """
        from sympy.core import cache, random

        self.spend()
        cache.clear_cache()
        random.seed(0)
        outer = sys.getprofile()
        sys.setprofile(self._count)
        try:
            yield
        except (Rejected, ClaimError):
            raise
        except Exception as error:
            raise Rejected(f"SymPy gave up: {error}") from error
        finally:
            sys.setprofile(outer)

    def _count(self, *_: object) -> None:
        self._calls += 1
        if self._calls % _CALLS_PER_UNIT == 0:
            self.spend(0)
