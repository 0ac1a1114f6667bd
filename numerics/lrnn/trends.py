"""The trends that the first paper reads from Figures 6 to 8, as measurements with confidence intervals."""

import numpy as np

from referee.lrnn import DelayMatrix

from .experiments import FEW, SMALL_NORMS, SPECTRUM_SIZE, gaussian, replicates, sweep

CONFIDENCE = 0.99
RISES, FALLS = (0, np.inf), (-np.inf, 0)


def measured(source, says, quantity, samples, expected):
    """Student's interval for the mean of independent samples, against the range that the words imply."""
    from scipy.special import stdtrit

    count, mean = len(samples), float(np.mean(samples))
    reach = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2) * np.std(samples, ddof=1) / np.sqrt(count))
    low, high = mean - reach, mean + reach
    within, apart = expected[0] < low and high < expected[1], high < expected[0] or expected[1] < low
    return {
        "source": source,
        "says": says,
        "quantity": quantity,
        "estimate": mean,
        "interval": [low, high],
        "confidence": CONFIDENCE,
        "samples": count,
        "finding": "seen" if within else "not seen" if apart else "unclear",
    }


def fitted_rise(grid):
    """For each column, the rise of its least-squares line from the first row to the last."""
    return np.polyfit(np.linspace(0, 1, len(grid)), grid, 1)[0]


def figure_6(seed):
    # The first column has W = 0, where nothing varies.
    for n, grid in sweep(seed).items():
        quantity = f"n = {n}: fitted change of ln cond from m = 1 to 35"
        yield measured("Figure 6", "cond rises with m", quantity, fitted_rise(grid["cond"][:, 1:]), RISES)
    for n, grid in sweep(seed).items():
        says, quantity = (
            "cond varies little with the norm (by under 2x)",
            f"n = {n}: cond at norm 1 over norm 0",
        )
        yield measured("Figure 6", says, quantity, np.exp(grid["cond"][:, -1] - grid["cond"][:, 0]), (0.5, 2))


def figure_7(seed):
    for n, grid in sweep(seed).items():
        volume, half = grid["volume"], len(grid["volume"]) // 2
        # Cell by cell, the quarter where both are large against the two quarters where one is.
        excess = volume[-half:, -half:] - volume[:half, -half:] - volume[-half:, :half]
        quantity = f"n = {n}: ln S where both are large, less the two mixed cases"
        yield measured(
            "Figure 7", "S is large only when m and the norm both are", quantity, excess.mean(0), RISES
        )


def figure_8(seed):
    conds, first, last = replicates(seed), FEW[0], FEW[-1]
    for says, expected in (("cond falls with m (caption)", FALLS), ("cond rises with m (text)", RISES)):
        for n in FEW:
            change = (conds[last, n] - conds[first, n]).mean(axis=1)
            yield measured("Figure 8(a)", says, f"n = {n}: change of cond from m = 1 to 8", change, expected)
    for m in FEW:
        change = (conds[m, last] - conds[m, first]).mean(axis=1)
        yield measured(
            "Figure 8(a)", "cond rises with n", f"m = {m}: change of cond from n = 1 to 8", change, RISES
        )
    fits = [np.corrcoef(SMALL_NORMS, row)[0, 1] ** 2 for row in np.log(conds[last, last])]
    yield measured(
        "Figure 8(a)", "ln cond is near linear in the norm (R^2 over 0.9)", "m = n = 8: R^2", fits, (0.9, 1)
    )
    rng, says = np.random.default_rng([seed, 10]), "random W gives singular values near 1 (within 0.1)"
    for norm in (0.1, 1):
        weights = gaussian(rng, SPECTRUM_SIZE, np.full(20, norm))
        spread = [np.sqrt(np.mean((DelayMatrix(W, 8).singular_values() - 1) ** 2)) for W in weights]
        quantity = f"norm {norm}, m = {SPECTRUM_SIZE}, n = 8: their rms distance from 1"
        yield measured("Figure 8(b)", says, quantity, spread, (0, 0.1))


TRENDS = {"6": figure_6, "7": figure_7, "8": figure_8}
