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
        outcome = None
        with suppress(*FAILURES):
            if layout := explorer.layout(side, smallest=side):
                layout = layout.plain() if turn % 2 else layout
                draws = _DRAWS * (4 if problem.hypotheses else 1)
                batch = problem.drawn(layout, draws, partial(_drawn, problem.rng, entries, draws))
                rows = batch.points[problem.feasible(batch)][: 2 * _DRAWS]
                if len(rows) > 1 and turn % 5 and certifier.findings.example is not None:
                    rows = rows[np.argsort(problem.at(layout, rows).verdict.slack)]
                for row in rows[:1]:
                    point = Candidate(layout, row)
                    outcome = certifier.certify(point, QUICK[:1]).outcome
                    if outcome in (Outcome.HOLDS, Outcome.TIED):
                        explorer.record.count_exact(point)
        # A size at which the exact methods fail gives way to the other.
        used[side] += (explorer.budget.spent - before) / (0.5 if outcome is Outcome.UNSURE else _SHARES[side])
        yield


def _drawn(
    rng: np.random.Generator, entries: Sequence[float], draws: int, leaf: Leaf, low: Value, high: Value
) -> Array:
    """Where an entry would lie outside its ends, it gives the distance from one of them."""
    drawn = rng.choice(entries, (draws, leaf.size))
    size = np.where(drawn == 0, not all(leaf.closed), abs(drawn))
    near = np.where(np.isfinite(low), low + size, high - size)
    within = np.where(np.isfinite(high - low), low + (high - low) / (1 + size), near)
    return np.where((low < drawn) & (drawn < high), drawn, within)
