"""What the float trials have shown: their range, and a shortlist of points that deserve an exact look."""

from collections import defaultdict
from functools import cached_property
from math import inf

import numpy as np

from referee.arithmetic import Array
from referee.search.space import NEAR_TIE, Batch, Candidate, Problem, simplest
from referee.search.space.forms import member_of

_KEPT = 48
_SLOT_BITS = 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Record:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.tightest: dict[int, tuple[float, Candidate]] = {}
        """The least slack and its point, for each octave of horizons, as a long one is dear to certify."""
        self.shortlist: dict[str, list[Candidate]] = defaultdict(list)
        """By kind, points that floats cannot decide, and a few that they passed, as a check on them."""
        members = (member_of(variable)[0].symbol for variable in problem.claim.variables)
        self._scalars = [symbol for symbol in members if not symbol.is_matrix]
        self._ranges: dict[str, tuple[float, float]] = {}
        self._exact: set[object] = set()
        self.has_values = False
        """Whether floats have given the statement a value anywhere."""

    @cached_property
    def _seen(self) -> Array:
        return np.zeros(2**_SLOT_BITS, dtype=bool)

    def count(self, batch: Batch, feasible: Array) -> Array:
        """Count the trials, and return where they are."""
        valued = feasible & ~np.isnan(batch.verdict.slack)
        budget, layout = self.problem.budget, batch.layout
        if layout.integer.all():
            # Integer points recur, and each is one trial. Two that share a slot count once.
            slots = np.full(valued.sum(), hash(tuple(layout.sizes.values())) % 2**64, dtype=np.uint64)
            for column in batch.points[valued].T:
                slots = (slots ^ (slots >> np.uint64(29)) ^ column.astype(np.int64).view(np.uint64)) * _MIXER
            slots = np.sort(slots >> np.uint64(64 - _SLOT_BITS))
            budget.trials += int((~self._seen[slots])[np.diff(slots, prepend=-1) != 0].sum())
            self._seen[slots] = True
            budget.work += 6e-5 + 8e-8 * batch.count
        else:
            budget.trials += int(valued.sum())
        return valued

    def enter(self, batch: Batch, feasible: Array) -> None:
        valued, verdict = self.count(batch, feasible), batch.verdict
        self._keep_some("no value", batch, feasible & ~valued)
        if valued.any():
            self.has_values = True
            nonzero = batch.points.any(axis=1) | (not batch.layout.width)
            self._cover(batch, valued)
            self._keep_some("tied", batch, valued & (self.problem.tie_distance(batch) < NEAR_TIE) & nonzero)
            self._keep_some("passed", batch, valued & verdict.holds)
            self.note_tightest(batch, valued & verdict.holds)

    @property
    def has_ties(self) -> bool:
        return any(slack < NEAR_TIE for slack, _ in self.tightest.values())

    def count_exact(self, point: Candidate) -> None:
        """Count a trial that only the checker could make."""
        sizes = point.layout.sizes
        if (key := (*sizes.values(), point.row.tobytes())) not in self._exact:
            self._exact.add(key)
            self.problem.budget.trials += 1
            scalars = {leaf.name: point.row[leaf.place][0] for leaf in point.layout.leaves if not leaf.shape}
            for name, value in (sizes | scalars).items():
                self.widen(name, value, value)

    def note_tightest(self, batch: Batch, passed: Array) -> None:
        octave = batch.layout.roles.shaped and max(batch.layout.sizes.values(), default=0).bit_length()
        old = self.tightest.get(octave)
        is_settled = old and not old[0] and batch.layout.width >= 16
        if is_settled or not self.problem.has_margin:
            return
        slack = np.where(batch.verdict.slack < 1e-13, 0, batch.verdict.slack)
        least = slack.min(where=passed, initial=inf)
        if least < inf and (not old or least <= old[0]):
            point = simplest(batch.layout, batch.points[passed & (slack == least)][:16])
            if not old or least < old[0] or point.complexity < old[1].complexity:
                self.tightest[octave] = least, point

    def _keep_some(self, kind: str, batch: Batch, where: Array) -> None:
        places = np.flatnonzero(where)
        for _ in places[:2]:
            place = places[self.problem.random.randrange(len(places))]
            self.keep(kind, Candidate(batch.layout, batch.points[place].copy()))

    def keep(self, kind: str, point: Candidate) -> None:
        kept = self.shortlist[kind]
        if len(kept) < _KEPT:
            kept.append(point)
        else:
            kept[self.problem.random.randrange(_KEPT)] = point

    def _cover(self, batch: Batch, valued: Array) -> None:
        for symbol in self._scalars:
            if (name := symbol.name) in batch.layout.sizes:
                self.widen(name, batch.layout.sizes[name], batch.layout.sizes[name])
            elif (values := batch.entries[name][valued]).size:
                values = values if symbol.known("real") else abs(values)
                self.widen(name, values.min(), values.max())

    def widen(self, name: str, low: float, high: float) -> None:
        least, most = self._ranges.get(name, (inf, -inf))
        self._ranges[name] = min(least, low), max(most, high)

    def coverage(self) -> dict[str, str]:
        texts = {}
        for symbol in (scalar for scalar in self._scalars if scalar.name in self._ranges):
            low, high = self._ranges[symbol.name]
            if symbol.known("integer"):
                texts[symbol.name] = f"{int(low)}..{int(high)}"
            else:
                texts[symbol.name] = "modulus in " * (not symbol.known("real")) + f"[{low:.3g}, {high:.3g}]"
        return texts
