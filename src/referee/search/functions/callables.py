"""The functions and sets of a witness, as objects that NumPy code can call."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from referee.arithmetic import Floats, Value
from referee.language import Expr, Name
from referee.language.terms import REAL
from referee.vocabulary import CORE, evaluate


@dataclass(frozen=True)
class Member:
    """A function has `f(x)`, `f.grad(x)` and `f.prox(x, h)`, and a set `K.proj(x)` and `K.diameter()`.

    A vector comes back in the shape in which it was given. Where there is no value, the result is NaN.
    """

    text: str
    formula: Expr = field(repr=False)
    values: Mapping[str, Value] = field(repr=False)

    def __call__(self, x: Any) -> Any:
        return self._at("called", x)

    def grad(self, x: Any) -> Any:
        return self._at("grad", x)

    def prox(self, x: Any, h: float) -> Any:
        return self._at("prox", x, h)

    def proj(self, x: Any) -> Any:
        return self._at("proj", x)

    def diameter(self) -> float:
        return float(evaluate(CORE.functions["diameter"](self.formula), Floats(), self.values).item())

    def _at(self, operation: str, x: Any, *steps: float) -> Any:
        point, step = Name("the point", self.formula.type.of[0]), Name("the step", REAL)
        term = (CORE.operators | CORE.functions)[operation](self.formula, point, *[step] * len(steps))
        given = np.asarray(x, dtype=float)
        values = {
            point.name: given.reshape(-1, 1) if point.is_matrix else given[()],
            step.name: np.float64(sum(steps)),
        }
        found = evaluate(term, Floats(), {**self.values, **values})
        return np.reshape(found, given.shape) if term.is_matrix else found.item()
