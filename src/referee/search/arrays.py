"""A witness as NumPy's numbers, with its functions and sets as objects that can be called."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from referee.arithmetic import Floats, NoValue, Rigorous, Value
from referee.arithmetic.rigorous import to_complex
from referee.check.formulas import in_numbers, is_abstract
from referee.language import Claim, ClaimError, Expr, Name, Number, Type, Witness
from referee.language.terms import REAL
from referee.search.certifying.exact import values_at
from referee.vocabulary import CORE, evaluate
from referee.vocabulary.sequences import Members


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


def to_arrays(claim: Claim, witness: Witness) -> dict[str, Any]:
    """A witness as Python numbers and NumPy arrays. A vector is a column; a real domain gives real values.

    A family is a dictionary, so that `A[1]` and `A[1, 2]` read as they do in the claim. A function or a set
    is a `Member`.
    """
    system, (concrete, point) = Rigorous(256), in_numbers(claim, witness)

    def converted(value: Value, type: Type) -> Any:
        if type.kind == "function":
            return {at if at[1:] else at[0]: converted(member, type.value) for at, member in value.items()}
        if type.kind == "scalar" and "integer" in type.facts:
            return system.integer(value)
        table = np.vectorize(to_complex, otypes=[complex])(value)
        table = table.real if "real" in type.facts else table
        return table if type.shape else table.item()

    with system.active():
        try:
            values = values_at(concrete, point, system)
        except NoValue as error:
            raise ClaimError(f"the point has no value: {error}") from None
        plain = {v.name: converted(values[v.name], v.symbol.type) for v in concrete.variables}
        floats = {v.name: _in_floats(plain[v.name]) for v in concrete.variables}
        for variable in filter(is_abstract, claim.variables):
            members = {}
            for at, member in variable.members(
                lambda end: int(evaluate(end, Floats(), floats).item())
            ).items():
                formula = reduce(
                    CORE.operators["apply"], map(Number, at), concrete.scope.variables[variable.name]
                )
                members[at if len(at) != 1 else at[0]] = Member(str(witness[member.name]), formula, floats)
            plain[variable.name] = members if variable.symbol.is_function else members[()]
    return {variable.name: plain[variable.name] for variable in claim.variables}


def _in_floats(value: Any) -> Value:
    if isinstance(value, dict):
        return Members({tuple(np.ravel(at).tolist()): _in_floats(member) for at, member in value.items()})
    return np.asarray(value) * 1.0
