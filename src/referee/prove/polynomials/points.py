"""Random points at which a problem's facts hold, in floats. They only steer the search."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from referee.kernel.positivity import Poly, Problem, Sign

Floats = NDArray[np.float64]

_COUNT, _NEWTON_STEPS = 192, 12
_SPREADS = (0.1, 0.4, 1, 1, 2, 5)
_NOISE = 1e-7


def exponents(p: Poly) -> Floats:
    rows = [[int(power) for power in powers] for powers in p.monoms()]
    return np.array(rows, dtype=float).reshape(len(p), p.context().nvars())


class _Terms:
    def __init__(self, p: Poly) -> None:
        top = max(map(abs, p.coeffs()), default=1)
        self.exponents, self.coefficients = exponents(p), np.array([float(c / top) for c in p.coeffs()])

    def at(self, logs: Floats, negative: Floats) -> Floats:
        """A row for each point, scaled so that nothing overflows."""
        sizes, signs = logs @ self.exponents.T, 1 - 2 * (negative @ self.exponents.T % 2)
        sizes -= sizes.max(axis=1, keepdims=True, initial=-np.inf)
        return np.asarray(np.exp(sizes) * signs * self.coefficients)


class Points:
    """They are held as signs and logarithms, in which Newton's method soon meets an equation."""

    def __init__(self, problem: Problem, facts: Iterable[Sign] | None = None) -> None:
        facts = problem.facts if facts is None else list(facts)
        chance, size = np.random.default_rng(0), problem.goal.polynomial.context().nvars()
        self.logs = chance.normal(size=(_COUNT, size)) * np.resize(_SPREADS, (_COUNT, 1))
        self.negative: Floats = np.float64(1) * (
            chance.random((_COUNT, size)) < np.resize((0, 0.2, 0.5, 0.5, 0.8), (_COUNT, 1))
        )
        self.negative[:, list(problem.orthant)] = 0
        if equations := [_Terms(p) for p, relation in facts if relation == "=="]:
            self._meet(equations)
        for p, relation in facts:
            self._keep(abs(self._values(p)) < 1e-12 if relation == "==" else self._values(p) >= 0)

    def _keep(self, kept: NDArray[np.bool_]) -> None:
        self.logs, self.negative = self.logs[kept], self.negative[kept]

    def _values(self, p: Poly) -> Floats:
        terms = _Terms(p).at(self.logs, self.negative)
        return np.asarray(terms.sum(axis=1) / (abs(terms).sum(axis=1) + 1e-300))

    def _meet(self, equations: list[_Terms]) -> None:
        for _ in range(_NEWTON_STEPS):
            errors, slopes = [], []
            for equation in equations:
                terms = equation.at(self.logs, self.negative)
                plus, minus = (np.maximum(side, 1e-300) for side in (terms, -terms))
                up, down = plus.sum(axis=1, keepdims=True), minus.sum(axis=1, keepdims=True)
                errors.append(np.log(up) - np.log(down))
                slopes.append((plus / up - minus / down) @ equation.exponents)
            error, slope = np.stack(errors, axis=1), np.stack(slopes, axis=1)
            if abs(error).max() < 1e-14:
                break
            gram = slope @ slope.transpose(0, 2, 1) + 1e-9 * np.eye(len(equations))
            self.logs -= np.clip((slope.transpose(0, 2, 1) @ np.linalg.solve(gram, error))[:, :, 0], -3, 3)

    def __len__(self) -> int:
        return len(self.logs)

    def is_ever_negative(self, p: Poly) -> bool:
        return bool((self._values(p) < -_NOISE).any())
