"""A function or a map that is given by a table, and has a value only at the table's points.

Each test is a theorem of interpolation: where it holds, some member of the class agrees with the table.
Those for functions are Taylor, Hendrickx and Glineur's, and Drori and Shamir's for the least value of one
that is not convex. Those for maps are Kirszbraun's, and Debrunner and Flor's.
"""

from collections.abc import Mapping

import numpy as np

from referee.arithmetic import OutOfReach, System, Value
from referee.language import Expr
from referee.language.terms import NATURAL
from referee.vocabulary.functions.classes import bounds_of
from referee.vocabulary.functions.formula import Formula, formula
from referee.vocabulary.registry import CORE

_DX, _DG = "(X[:, i] - X[:, j])", "(G[:, i] - G[:, j])"
_GAP = f"v[i] - v[j] - dot(G[:, j], {_DX}) - mu_bound*dot({_DX}, {_DX})/2"


def _at_all_pairs(statement: str) -> str:
    return f"all({statement}, i in 1..k, j in 1..k if i != j)"


def _column(system: System, points: Value, x: Value) -> Value:
    if system.batched:
        distances = abs(points - x).max(axis=-2)
        is_there = distances.min(axis=-1) <= 1e-9 * (1 + abs(x).max(axis=(-2, -1)))
        return np.where(is_there, distances.argmin(axis=-1) + 1.0, np.nan)
    for j in range(points.shape[1]):
        if system.same(points[:, [j]], x).decided():
            return system.number(j + 1)
    raise OutOfReach("the table of a function does not have a point at which it is needed")


_COLUMN = CORE.operator("column_of(X: matrix, x: vector)", result=NATURAL, shared=_column)
"""The first column that is x. A table says nothing of any other point, not even that it has no value."""


class _Table(Formula):
    def answer(self, operation: str, call: Expr, *args: Expr) -> Expr | None:
        if operation.startswith("minimises"):
            bounds = self._bounds(call, bounds_of(call.args[0]))
            within = {"K": args[1]} if args[1:] else {}
            return (
                self.at(call, self.answers[operation], x=args[0], **within, **_named(bounds))
                if "mu" in bounds
                else None
            )
        if operation not in self.answers:
            return None
        points = self.at(call, "X + h*G", h=args[1]) if operation == "prox" else self.at(call, "X")
        return self.at(call, self.answers[operation], j=_COLUMN(points, args[0]))

    def _bounds(self, call: Expr, bounds: Mapping[str, Expr]) -> dict[str, Expr]:
        """With no bound above on its curvature, a function's is taken to be infinite."""
        return {"L": CORE.operators["oo"](), **bounds} if self.space == "function" else {**bounds}

    def lies_in(self, call: Expr, bounds: Mapping[str, Expr]) -> Expr | None:
        """The conditions are joint: those of two classes are not sufficient for both."""
        test = self.tests.get(" ".join(sorted(bounds)))
        return self.at(call, test, **_named(bounds)) if test else None


def _named(bounds: Mapping[str, Expr]) -> dict[str, Expr]:
    return {f"{name}_bound": bound for name, bound in bounds.items()}


_CONVEX = _at_all_pairs(f"{_GAP} >= 0")
_TURN = f"({_DG} - mu_bound*{_DX})"
_SMOOTH = "mu_bound < L_bound and " + _at_all_pairs(
    f"2*(L_bound - mu_bound)*({_GAP}) >= dot({_TURN}, {_TURN})"
)
_SLOPES = "mu_bound == 0 and G_bound >= 0 and all(dot(G[:, i], G[:, i]) <= G_bound^2, i in 1..k)"
_IS_LOWEST = "all(v[j] <= v[i] - dot(G[:, i], G[:, i])/(2*L_bound), i in 1..k)"

formula(
    "table",
    "function",
    "any member of its class with the values v and the gradients G at the points X, which are columns",
    "k in 1..",
    "X, G in matrix(d, k)",
    "v in vector(k)",
    kind=_Table,
    answers={
        "value": "v[j]",
        "grad": "G[:, j]",
        "prox": "X[:, j]",
        "minimises": "any(X[:, j] == x and G[:, j] == zeros(d, 1)"
        f" and (mu_bound >= 0 or (mu_bound == -L_bound and {_IS_LOWEST})), j in 1..k)",
        "minimises_within": "mu_bound >= 0 and any(X[:, j] == x and proj(K, x - G[:, j]) == x, j in 1..k)",
    },
    tests={
        "mu": f"mu_bound < oo and {_CONVEX}",
        "L mu": _SMOOTH,
        "G mu": f"{_SLOPES} and {_CONVEX}",
        "G L mu": f"{_SLOPES} and {_SMOOTH}",
    },
)
formula(
    "map_table",
    "map",
    "any member of its class with the values G at the points X, which are columns",
    "k in 1..",
    "X, G in matrix(d, k)",
    kind=_Table,
    answers={"value": "G[:, j]"},
    tests={
        "mu": "mu_bound < oo and " + _at_all_pairs(f"dot({_DG}, {_DX}) >= mu_bound*dot({_DX}, {_DX})"),
        "L": "L_bound >= 0 and " + _at_all_pairs(f"dot({_DG}, {_DG}) <= L_bound^2*dot({_DX}, {_DX})"),
    },
)
