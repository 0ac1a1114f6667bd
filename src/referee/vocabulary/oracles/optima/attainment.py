"""Whether an optimum is attained, and where, at one exact point."""

from contextlib import suppress
from functools import cached_property

import numpy as np
from flint import fmpq

from referee.arithmetic import NoValue, OutOfReach, Truth, Undecided, Value
from referee.arithmetic.scalars import ZERO, Exact, Infinite, Scalar
from referee.vocabulary.oracles.optima.certified import TIE, Optimum, simplest, values_at
from referee.vocabulary.oracles.optima.concavity import is_strictly_concave
from referee.vocabulary.oracles.optima.decisions import Decision, between, decide, is_bounded
from referee.vocabulary.oracles.optima.formulas import RING, Formula, compared, exists, joined
from referee.vocabulary.oracles.optima.problems import Opened

_SHARES = (fmpq(1, 2**22), fmpq(1, 2**10))
"""The radii, against its centre, of the boxes in which an optimal point is sought."""


class Extremum(Optimum):
    @cached_property
    def attained(self) -> Scalar:
        """The value of a `max` or a `min`."""
        if isinstance(value := self.value, Infinite) or not self._is_attained():
            raise NoValue(f"`{self.call}` is not attained")
        return value

    def _is_attained(self) -> bool:
        if self.is_quadratic:
            return True
        if self.is_exact:
            with suppress(Undecided):
                frame = self.point and self.at(self.point)
                if frame and self.frame.system.equal(frame(self.nest.body), self.value) is Truth.TRUE:
                    return True
        if (
            self._best_points
            and (truth := decide(self.unknowns, self._best_points.formula).truth) is not Truth.UNKNOWN
        ):
            return truth is Truth.TRUE
        if self._has_a_compact_level_set():
            return True
        return self._best_of_all(is_alone=False).truth is Truth.TRUE

    def _level_set(self, level: fmpq) -> Formula:
        return self.passing(level, ">=") & self.without_tails(self.case(level - 1 / fmpq(10**6)), False)

    def _has_a_compact_level_set(self) -> bool:
        """A continuous term attains its bound on one."""
        if not (self.parts and self.opened):
            return False
        low = self._floor
        level_set = self._level_set(simplest(low - (1 + abs(low)) / 1000, low - (1 + abs(low)) / 2000))
        # A strict inequality does no harm if the set keeps away from its boundary.
        powers = {">": 1, "!=": 2}
        strict = [part.polynomial ** powers[part.kind] for part in level_set.conjuncts if part.kind in powers]
        closed = [part for part in level_set.conjuncts if part.kind not in powers]
        closed += (compared(">=", side) for side in strict)
        near = joined("or", (compared(">", TIE - side) for side in strict))
        return (
            self.unknowns.is_closed(joined("and", closed))
            and decide(self.unknowns, level_set & near).truth is Truth.FALSE
            and is_bounded(self.unknowns, level_set, self.opened.numbers)
        )

    def _best_of_all(self, *, is_alone: bool) -> Decision:
        """Whether some point is as good as all the others, or else strictly better."""
        if self.parts and self.opened:
            feasible, objective = self.parts
            rival = self.translation.beyond(self.nest, self.nest.sign * objective, not is_alone)
            beats = (
                rival.formula & _differ(rival.values[0], self.opened.values[0]) if is_alone else rival.formula
            )
            found = decide(self.unknowns, feasible & ~exists(rival.numbers, beats))
            if found.truth is not Truth.UNKNOWN:
                return found
        raise self.failure()

    @cached_property
    def place(self) -> Value:
        """The value of an `argmax` or an `argmin`."""
        if self.is_quadratic:
            is_unique = bool(self.peak and self.peak.solution.keys() == self.peak.point.keys())
        elif isinstance(self.value, Infinite):
            is_unique = False
        elif not (is_unique := self._is_the_only_one() or self._is_cornered()):
            found = self._best_of_all(is_alone=True)
            if is_unique := found.truth is Truth.TRUE:
                if not self.opened or (self.opened.numbers and not found.point):
                    raise self.failure()
                self.point = values_at(self.opened, found.point)
        if not is_unique:
            raise NoValue(f"`{self.call}` is attained at no point, or at several")
        return self.point[0]

    def _is_the_only_one(self) -> bool:
        """Whether an exact optimum is shown to be attained at a rational point, and at no other."""
        if (
            not (best := self._best_points)
            or (found := decide(self.unknowns, best.formula)).truth is not Truth.TRUE
        ):
            return False
        there = {k: found.point.get(k, ZERO) for k in best.numbers}
        others = [compared("!=", RING.gen(k) - x.re) for k, x in there.items() if isinstance(x, Exact)]
        # The optimum is attained, so if no other point does that, this one must.
        if (
            len(others) < len(there)
            or decide(self.unknowns, best.formula & joined("or", others)).truth is not Truth.FALSE
        ):
            return False
        self.point = values_at(best, there)
        return True

    @cached_property
    def _best_points(self) -> Opened | None:
        """Those that attain the optimum, if that is exact."""
        if not (self.opened and self.is_exact):
            return None
        return self.translation.beyond(self.nest, RING.constant(self.nest.sign * self._floor), False)

    @property
    def _has_an_exact_point(self) -> bool:
        return bool(self.point) and all(isinstance(x, Exact) for x in np.ravel(self.point[0]))

    @property
    def _floor(self) -> fmpq:
        return self.low.re if isinstance(self.low, Exact) else self.low.ball.real.lower().fmpq()

    def _is_cornered(self) -> bool:
        """Whether all the best points are in a small box that holds only one. That then encloses `point`."""
        if not (self.parts and self.opened and self._has_an_exact_point):
            return False
        centre = {k: x.re for k, x in self.numbers_at(self.point).items() if isinstance(x, Exact)}
        for share in _SHARES:
            radius = share * (max(map(abs, centre.values()), default=0) or 1)
            sides = (radius + sign * (RING.gen(k) - x) for k, x in centre.items() for sign in (1, -1))
            box = joined("and", (compared(">=", side) for side in sides))
            if decide(self.unknowns, self._level_set(self._floor) & ~box).truth is Truth.FALSE:
                with suppress(OutOfReach):
                    is_alone = not centre or is_strictly_concave(self.unknowns, *self.parts, [*centre], box)
                    if is_alone and (not centre or self._has_a_compact_level_set()):
                        self.point = values_at(
                            self.opened, {k: between(x - radius, x + radius) for k, x in centre.items()}
                        )
                        return True
                break
        return False


def _differ(a: Value, b: Value) -> Formula:
    gaps = (x - y for x, y in zip(np.ravel(a), np.ravel(b), strict=True))
    return joined("or", (compared("!=", part) for gap in gaps for part in (gap.re, gap.im)))
