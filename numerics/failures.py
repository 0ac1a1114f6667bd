"""Each failing bound against the true value, along a family of points that meet its hypotheses.

Both curves are evaluated from the claim itself, and so is its repair where that bounds the same quantity.
"""

import re

import numpy as np

from referee.lrnn import DelayMatrix

from .lrnn.figures import curve, panel

LAGS = range(1, 11)


def worst_modes(n):
    return {"n": n, "W": [[1, 0], [0, np.cos(np.pi / (n + 1))]]}


def unit_mode(x):
    return {"n": 2, "W": np.diag([1, x])}


def three_spikes(x):
    return {"l": 2, "n": 5, "rho": [[0, 1, 1, 0, 1]], "g": [4, 4, x, x, 0], "f": [1] * 5, "A": 1, "B": 4}


def late_spike(x):
    return {"l": 2, "n": 4, "rho": [[0, 0, 0, 1]], "g": [1, 0, 0, 0], "f": [2, 2, 2, x], "A": 1, "B": 1}


def two_inputs(x):
    return {"l": 2, "M": 1, "K": 2, "rho": [[0, x, 0], [0, 0, 1]], "g": [1, 0, 0], "f": [1, 1, 1]}


def between(low, high):
    return np.linspace(low, high, 40)


MODES = "n, for W = diag(1, cos(pi/(n + 1)))"
FIRST_PAPER = {
    "hermitian-condition-unit": ("x, for W = diag(1, x), n = 2", between(0, 1), unit_mode),
    "unit-mode-reciprocal": (MODES, LAGS, worst_modes),
    "unit-mode-is-smallest": (MODES, LAGS, worst_modes),
    "hermitian-volume-outside": ("W, for n = 2", between(1.01, 1.6), lambda x: {"n": 2, "W": x}),
    "scalar-largest": ("w, for n = 4", between(0.01, 2), lambda x: {"n": 4, "w": x}),
    "unused-state": ("W, for n = 4", between(0.1, 4), lambda x: {"n": 4, "W": x}),
    "cotangent-bound": ("n", LAGS, lambda n: {"n": n}),
    "semidefinite-dominance": ("x, for W = diag(2, x)", np.arange(41) / 20, lambda x: {"W": np.diag([2, x])}),
    "disc-sum-sign": ("W, for n = 2, k = 1", between(0.5, 2), lambda x: {"n": 2, "k": 1, "W": x}),
}
SECOND_PAPER = {
    "jackson-several-inputs": (
        "x, for rho = [[0, x, 0], [0, 0, 1]], M = 1, K = 2",
        between(0, 1.5),
        two_inputs,
    ),
    "bernstein-spectrum": (
        "g(2) = g(3), for spikes at lags 1, 2 and 4, A = 1",
        between(0.25, 2),
        three_spikes,
    ),
    "bernstein-memory": ("f(3), for a spike at lag 3, B = 1", between(0.25, 2), late_spike),
}


def failure(claims, id, xlabel, xs, point):
    claim, points = claims[id], [point(x) for x in xs]
    if not all(claim.evaluate(hypothesis, at, 15) for at in points for hypothesis in claim.hypotheses):
        raise ValueError(f"the family for {id} does not meet its hypotheses")

    def side(claim, k):
        return [float(claim.evaluate(claim.sides[k], at, 15)) for at in points]

    curves = [curve(xs, side(claim, 0), "true value"), curve(xs, side(claim, 1), "as printed", "false bound")]
    repair = claims.get(f"{id}-repair")
    if repair and repair.conclusion.head == "<=" and repair.sides[0] == claim.sides[0]:
        curves.append(curve(xs, side(repair, 1), "repaired", "repair"))
    quantity = re.split(" [<=]", claim.statement.states)[0]
    return panel(f"{claim.notes.source}\n{id}", xlabel, quantity, curves)


def unbounded(claims, id, name, quantity):
    """The abstract's bounds hold below norm 1, and have no counterpart at 1."""
    lags, repair, curves = range(1, 61), claims[f"{id}-repair"], []
    for w in (0.9, 1):
        curves.append(curve(lags, [quantity(DelayMatrix(w, n)) for n in lags], f"W = {w}"))
    limit = float(repair.evaluate(repair.sides[1], {"W": 0.9}, 15))
    curves.append(curve(lags, [limit] * len(lags), "repaired, for W = 0.9", "repair"))
    return panel(f"{claims[id].notes.source}\n{id}", "n", name, curves)


def first_paper(claims, seed):
    return [
        unbounded(claims, "bounded-condition", "cond(M)", DelayMatrix.cond),
        unbounded(claims, "bounded-determinant", "det(A)", lambda M: np.exp(2 * M.log_gendet())),
        *(failure(claims, id, *family) for id, family in FIRST_PAPER.items()),
    ]


def second_paper(claims, seed):
    return [failure(claims, id, *family) for id, family in SECOND_PAPER.items()]


FIGURES = {
    "lrnn-bounds": ("Linear recurrent networks: statements that fail as printed", first_paper),
    "tcn-bounds": ("Temporal convolutional networks: bounds that fail as printed", second_paper),
}
