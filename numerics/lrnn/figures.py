"""The first paper's eight figures, as data for `referee figures`.

They follow the captions and the text. Where those give no range or size, the choice is ours.
"""

from functools import cache

import numpy as np

from referee.lrnn import DelayMatrix

from . import experiments

LAGS = (2, 4, 8, 16, 32)
WEIGHTS = np.arange(-100, 101) / 40
COND, VOLUME, NORM = r"$\ln \kappa$", r"$\ln S$", r"$\sigma_{\max}(W)$"


def curve(x, y, label, style="value", **more):
    return {"x": x, "y": y, "label": label, "style": style, **more}


def panel(title, xlabel, ylabel, curves, **axes):
    return {"axes": {"title": title, "xlabel": xlabel, "ylabel": ylabel, **axes}, "curves": curves}


def field(title, xlabel, ylabel, *values, surface=False):
    return {"axes": {"title": title, "xlabel": xlabel, "ylabel": ylabel}, "field": values, "surface": surface}


def bound(claim, name, values, **fixed):
    """The last side of a claim as one variable runs over `values`, and NaN where a hypothesis fails."""

    def at(point):
        applies = all(claim.evaluate(hypothesis, point, 15) for hypothesis in claim.hypotheses)
        return float(claim.evaluate(claim.sides[-1], point, 15)) if applies else np.nan

    return np.array([at({name: value, **fixed}) for value in values])


@cache
def scalar(quantity, n):
    return np.array([getattr(DelayMatrix(w, n), quantity)() for w in WEIGHTS])


def scalar_condition(claims, seed):
    curves = [curve(WEIGHTS, np.log(scalar("cond", n)), f"n = {n}") for n in LAGS]
    curves.append(
        curve(WEIGHTS, np.log(bound(claims["scalar-condition"], "w", WEIGHTS)), "bound (19)", "bound")
    )
    lags = range(1, 33)
    on_circle = [
        curve(lags, [DelayMatrix(1, n).cond() for n in lags], r"$\kappa$", "points"),
        curve(lags, bound(claims["scalar-condition-unit"], "n", lags, w=1), "bound (19)", "bound"),
    ]
    return [
        panel("(a)", r"$\omega$", COND, curves),
        panel(r"(b) $|\omega| = 1$", "n", r"$\kappa$", on_circle),
    ]


def scalar_volume(claims, seed):
    curves = [curve(WEIGHTS, scalar("log_gendet", n), f"n = {n}") for n in LAGS]
    curves.append(
        curve(WEIGHTS, np.log(bound(claims["scalar-volume-inside"], "w", WEIGHTS)), "bound (22)", "bound")
    )
    return [
        panel("(a)", r"$\omega$", VOLUME, curves),
        panel(r"(b) $|\omega| \leq 1$", r"$\omega$", VOLUME, curves, xlim=(-1, 1), ylim=(0, 3)),
    ]


def two_modes(name, values):
    """A Hermitian W splits into its eigenvalues: see condition-by-modes and determinant-by-modes."""
    names = (r"$\lambda_1(W)$", r"$\lambda_2(W)$")
    return [
        field(f"({letter}) n = {n}", *names, WEIGHTS, WEIGHTS, values(n), name, surface=letter == "d")
        for letter, n in zip("abcd", (2, 8, 32, 4), strict=True)
    ]


def hermitian_condition(claims, seed):
    def log_cond(n):
        largest, smallest = scalar("sigma_max", n), scalar("sigma_min", n)
        return np.log(np.maximum.outer(largest, largest) / np.minimum.outer(smallest, smallest))

    return two_modes(COND, log_cond)


def hermitian_volume(claims, seed):
    return two_modes(VOLUME, lambda n: np.add.outer(scalar("log_gendet", n), scalar("log_gendet", n)))


def admissible_region(claims, seed):
    def edge(id, name, values):
        claim = claims[id]
        side = claim.conclusion.args[1].args[0 if name == "s" else 1]
        return np.array([float(claim.evaluate(side, {name: value}, 15)) for value in values])

    # Eq. (46) gives the least t for each s, and is turned round to give the greatest s for each t.
    t, norms = np.linspace(0, 2, 201), np.linspace(0.5698403, 1, 400)
    inside, weak = t <= 1, edge("dominance-45", "t", t)
    contracting = np.interp(t, np.sqrt(edge("dominance-46", "s", norms)), norms)
    strong = np.where(inside, contracting, edge("dominance-47", "t", t))
    low, high, smallest = t[inside], strong[inside], r"$\sigma_{\min}(W)$"
    region = [
        curve(low, high, "admitted by (38)", band=(low, high)),
        curve(low, np.ones_like(low), "of full rank too", "bound", band=(high, 1)),
        curve([0.4, 0.4], [0.4, strong[40]], "one admissible range", "false bound"),
    ]
    area = [curve(low, high**2 - low**2, "the widest admissible annulus")]
    extended = [curve(t, strong, "(38) and (39)", band=(t, strong)), curve(t, weak, "(37)", band=(t, weak))]
    return [
        panel("(a)", smallest, NORM, region),
        panel("(b)", smallest, "share of the unit disc", area),
        panel("(c)", smallest, NORM, extended),
    ]


def random_weights(quantity, name, seed):
    """The sub-captions give n = 2 for the first panel and the captions n = 4, so both are drawn."""
    return [
        field(f"n = {n}", NORM, "m", experiments.NORMS, experiments.SIZES, grid[quantity], name)
        for n, grid in experiments.sweep(seed).items()
    ]


def bound_and_spectra(claims, seed):
    norms, claim = experiments.SMALL_NORMS, claims["small-norm-condition"]
    # A singular W makes the bound (48) largest.
    worst = bound(claim, "W", [np.diag([s, 0]) for s in norms])
    panels = []
    for n in experiments.FEW:
        curves = [curve(norms, worst, "bound (48)", "bound")]
        for m in experiments.FEW:
            conds = experiments.replicates(seed)[m, n]
            mean, spread = conds.mean(axis=0), conds.std(axis=0)
            curves.append(curve(norms, mean, f"m = {m}", band=(mean - spread, mean + spread)))
        panels.append(
            panel(f"(a) n = {n}", NORM, r"$\kappa$, mean and deviation", curves, yscale="log", ylim=(0.97, 6))
        )
    for n in (8, 32):
        spectra = experiments.spectra(seed, n).items()
        curves = [
            curve(np.linspace(0, 1, len(values)), values, name, "bound" if name == "identity" else "value")
            for name, values in spectra
        ]
        panels.append(
            panel(f"(b) m = {experiments.SPECTRUM_SIZE}, n = {n}", "quantile", "singular value", curves)
        )
    return panels


FIGURES = {
    "1": ("The condition number for one state", scalar_condition),
    "2": ("The generalized determinant for one state", scalar_volume),
    "3": ("The condition number for Hermitian 2 x 2 weights", hermitian_condition),
    "4": ("The generalized determinant for Hermitian 2 x 2 weights", hermitian_volume),
    "5": ("The singular values that Theorem 3.25 admits", admissible_region),
    "6": ("The condition number for random weights", lambda _, seed: random_weights("cond", COND, seed)),
    "7": ("The determinant for random weights", lambda _, seed: random_weights("volume", VOLUME, seed)),
    "8": ("The bound of Proposition 3.32, and the spectra", bound_and_spectra),
}
