"""Simple points for a claim with a quantifier or an optimum over an infinite domain.

Floats only approximate those, and are least reliable where a problem is degenerate, which is where such
claims tend to fail. Exact methods need small sizes and short numbers. So those are examined directly.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

import numpy as np

from referee.arithmetic import Array, Value
from referee.check import Outcome
from referee.search.certifying.certifier import QUICK
from referee.search.sampling.explorer import Explorer
from referee.search.space import FAILURES, Candidate, Leaf

_ORDINARY, _SPARSE, _MIXED = (1, 2, 3, -1, -2), (0, 0, 1, -1), (0, 1, -1, 2, -2, 0.5)
_DRAWS = 8
_SHARES = {1: 1, 2: 4}
"""The share of the work for each size."""


def examine_simple_points(explorer: Explorer) -> Iterator[None]:
    problem, certifier, used = explorer.problem, explorer.certifier, dict.fromkeys(_SHARES, 0.0)
    for turn in count():
        side, before = min(used, key=used.__getitem__), explorer.budget.spent
        entries = (_MIXED, _SPARSE, _SPARSE if certifier.findings.example else _ORDINARY)[turn % 3]
        with suppress(*FAILURES):
            if layout := explorer.layout(side, smallest=side):
                layout = layout.plain() if turn % 2 and not problem.hypotheses else layout
                batch = problem.drawn(layout, _DRAWS, partial(_drawn, problem.rng, entries))
                for row in batch.points[problem.feasible(batch)][:1]:
                    point = Candidate(layout, row)
                    if certifier.certify(point, QUICK[:1]).outcome in (Outcome.HOLDS, Outcome.TIED):
                        explorer.record.count_exact(point)
        used[side] += (explorer.budget.spent - before) / _SHARES[side]
        yield


def _drawn(rng: np.random.Generator, entries: Sequence[float], leaf: Leaf, low: Value, high: Value) -> Array:
    """Where an entry would lie outside its ends, it gives the distance from one of them."""
    drawn = rng.choice(entries, (_DRAWS, leaf.size))
    size = np.where(drawn == 0, not all(leaf.closed), abs(drawn))
    near = np.where(np.isfinite(low), low + size, high - size)
    within = np.where(np.isfinite(high - low), low + (high - low) / (1 + size), near)
    return np.where((low < drawn) & (drawn < high), drawn, within)
