"""The shapes of a sequence, by which a few free numbers stand for all the members of a family.

The members are multiples of a `base`, or else are either that or an `other`. Each point has its own `kind`.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from referee.arithmetic import Array

CONSTANT, POWER_LAW, DECAY, GROWTH, SWITCH, SPIKE, PERIODIC = range(7)
BOUNDS = {"kind": (CONSTANT, PERIODIC), "rate": (0, 1), "power": (-3, 3)}
_TINY = 1e-100
"""No factor is smaller, so that floats do not take its square for 0."""


class Shape(NamedTuple):
    """Each part has a row for each point."""

    base: Array
    other: Array
    kind: Array
    rate: Array
    """A geometric ratio, the place of a spike or a switch as a share of the length, or a frequency."""
    power: Array

    def entries(self, length: int) -> Array:
        """A row for each point, with the entries of one member after another."""
        k = np.arange(length)
        factors, is_other = np.ones((len(self.base), length)), np.zeros((len(self.base), length), dtype=bool)
        for kind in np.unique(self.kind):
            rate = self.rate[at := self.kind[:, 0] == kind]
            if kind == POWER_LAW:
                factors[at] = (k + 1.0) ** self.power[at]
            elif kind in (DECAY, GROWTH):
                factors[at] = np.maximum(rate ** (k if kind == DECAY else k[::-1]), _TINY * (rate > 0))
            elif kind == SWITCH:
                is_other[at] = k > rate * (length - 1)
            elif kind == SPIKE:
                is_other[at] = k == np.rint(rate * (length - 1))
            elif kind == PERIODIC:
                is_other[at] = k % np.clip(np.rint(1 / rate), 2, length + 2).astype(int) == 0
        members = np.where(is_other[..., None], self.other[:, None], self.base[:, None] * factors[..., None])
        return members.reshape(len(members), prod(members.shape[1:]))

    def factor(self, k: int, length: int, rate: str, power: str) -> str:
        """At one point, the text by which the base is multiplied in member k, given that of two parts."""
        if (kind := self.kind.item()) == POWER_LAW:
            return f"{k + 1}^{_operand(power)}" if self.power.item() != 1 else f"{k + 1}"
        return f"{_operand(rate)}^{k if kind == DECAY else length - 1 - k}" if kind in (DECAY, GROWTH) else ""


def _operand(text: str) -> str:
    return text if text.replace(".", "").isdigit() else f"({text})"
