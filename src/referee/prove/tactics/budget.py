"""A limit on the work of one search for a proof."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from referee.kernel.proof import Rejected
from referee.language import ClaimError

_CALLS_PER_UNIT = 10_000


class Exhausted(BaseException):
    """The work or the time is spent. It is no `Exception`, since it must pass through SymPy."""


class Budget:
    """A unit of work is about 5 ms. With no deadline, a search ends at the same place on any machine."""

    def __init__(self, work: float, deadline: float | None = None) -> None:
        self.work, self.deadline = work, deadline
        self._calls, self._next_look = 0, _CALLS_PER_UNIT
        self._most_calls = self._last_call = work * _CALLS_PER_UNIT

    def spend(self, units: float = 1) -> None:
        self.work -= units
        is_late = self.deadline is not None and time.monotonic() + units / 200 > self.deadline
        if self.work < 0 or is_late:
            raise Exhausted

    @contextmanager
    def share(self, most: float = inf, *, part: float = 1) -> Iterator[None]:
        """Allows only so much work, and this part of the work and time that are left. Past that, it fails."""
        whole, deadline, now = self.work, self.deadline, time.monotonic()
        self.work = allowed = min(most, part * whole)
        self.deadline = deadline and now + part * (deadline - now)
        try:
            yield
        except Exhausted:
            raise Rejected("its share of the work is spent") from None
        finally:
            self.work = whole if whole == inf else whole - allowed + max(self.work, 0)
            self.deadline = deadline

    @contextmanager
    def for_sympy(self) -> Iterator[None]:
        """Counts the function calls of a SymPy search, and ends one that runs away.

        SymPy has no limit of its own, and a timer would make a verdict depend on the machine, so only the
        interpreter's profiling hook will do. The count varies a little with what the process did before, so
        it has an allowance apart, of which a search may use half, and the search is charged a fixed price.
        """
        from sympy.core import cache, random

        self.spend()
        cache.clear_cache()
        random.seed(0)
        self._last_call = (self._calls + self._most_calls) / 2
        outer = sys.getprofile()
        sys.setprofile(self._count)
        try:
            yield
        except (Rejected, ClaimError):
            raise
        except Exhausted:
            raise Rejected("SymPy's search is too long") from None
        except Exception as error:
            raise Rejected(f"SymPy gave up: {error}") from error
        finally:
            sys.setprofile(outer)

    def _count(self, _frame: object, event: str, _argument: object) -> None:
        self._calls += 1
        # Other events also come as a generator is thrown away, where an exception is only printed.
        if self._calls >= self._next_look and event == "c_call":
            self._next_look = self._calls + _CALLS_PER_UNIT
            self.spend(0)
            if self._calls > self._last_call:
                raise Exhausted
