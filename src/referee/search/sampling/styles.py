"""Distributions of signed entries. Counterexamples are seldom Gaussian."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from referee.arithmetic import Value

_NICE = np.array(
    [0, 0, 1, 1, 1, -1, -1, 2, -2, 1 / 2, -1 / 2, 3, -3, 1 / 3, 3 / 2, 1 / 4, 2 / 3, 4, 1 / 10, 10]
)


@dataclass(frozen=True)
class Draw:
    """Each method gives entries in one style, with a row for each point."""

    rng: np.random.Generator
    shape: tuple[int, ...]

    def each_point(self) -> Value:
        return self.rng.random((self.shape[0], 1))

    def each_entry(self) -> Value:
        return self.rng.random(self.shape)

    def signs(self) -> Value:
        return np.copysign(1.0, self.each_entry() - 0.5)

    def gaussian(self) -> Value:
        return self.rng.standard_normal(self.shape)

    def uniform(self) -> Value:
        return 2 * self.each_entry() - 1

    def log_uniform(self, decades: float) -> Value:
        return self.signs() * np.exp(2.3 * decades * self.uniform())

    def sparse_log_uniform(self, decades: float) -> Value:
        return self.log_uniform(decades) * (self.each_entry() < 0.45 + 0.6 * self.each_point())

    def scaled_gaussian(self, decades: float) -> Value:
        return self.gaussian() * np.exp(2.3 * decades * (2 * self.each_point() - 1))

    def small(self) -> Value:
        return self.signs() * np.exp(-9 * self.each_point() * self.each_entry())

    def large(self) -> Value:
        return self.signs() * (3 + 8 * self.each_entry())

    def positive(self) -> Value:
        return self.each_entry() * np.where(self.each_point() < 0.5, 1, 10)

    def units(self) -> Value:
        return np.floor(3 * self.each_entry()) - 1

    def bits(self) -> Value:
        return 1.0 * (self.each_entry() < self.each_point())

    def integers(self) -> Value:
        return np.rint(self.uniform() * (2 + 8 * self.each_point() ** 2))

    def short_fractions(self) -> Value:
        return _NICE[(len(_NICE) * self.each_entry()).astype(int)]

    def sparse(self) -> Value:
        return self.gaussian() * self.bits()

    def saturated(self) -> Value:
        """The entries are at most 1 in size, and often exactly 0 or 1."""
        entries = 1.7 * self.uniform()
        return np.where(abs(entries) < 0.2, 0.0, np.clip(entries, -1, 1))

    def constant(self) -> Value:
        """One value stands throughout, or else two alternate."""
        pair = Draw(self.rng, (self.shape[0], 2)).short_fractions()
        return np.where(self.each_point() < 0.7, pair[:, :1], pair[:, np.arange(self.shape[1]) % 2])

    def nearly_constant(self) -> Value:
        return self.constant() + self.gaussian() * np.exp(-14 * self.each_point() ** 2)

    def decaying(self) -> Value:
        k, rate = np.arange(self.shape[1]), self.each_point()
        return np.where(self.each_point() < 0.5, (1.3 * rate) ** k, (k + 1.0) ** (-2 * rate))

    def graded(self) -> Value:
        """The entries are zeros, units, and powers of one small number."""
        small = 10.0 ** -np.floor(1 + 3 * self.each_point())
        return self.units() * small ** np.floor(2.2 * self.each_entry())

    def multiples_of_pi(self) -> Value:
        turn: Value = np.where(self.each_point() < 0.25, np.pi, 2 * np.pi)
        return turn * self.rng.integers(-2, 3, self.shape)


Style = Callable[[Draw], Value]


def over(style: Callable[..., Value], *decades: float) -> tuple[Style, ...]:
    """The style at each of these spreads, in powers of ten."""
    return tuple(partial(style, decades=spread) for spread in decades)
