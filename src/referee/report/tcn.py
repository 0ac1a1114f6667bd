"""What `referee tcn` prints and draws."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from referee.report import reading
from referee.report.plots import Curve, Panel
from referee.report.screen import Row
from referee.tcn import Depth
from referee.tcn.tensors import Array

_MOST_CURVES = 5
_LINE = "{:>6}  {:>11}  {:>14}  {:>14}  {:>9}  {}"


def summary(
    file: Path,
    labels: Mapping[str, Sequence[str]],
    rho: Array,
    taps: int,
    error: float,
    depths: Sequence[Depth],
    saved: Mapping[int, Path],
    plot: Path,
) -> dict[str, Any]:
    def entry(depth: Depth) -> dict[str, Any]:
        return {
            "layers": depth.K,
            "floor": depth.floor,
            "channels_needed": depth.needed,
            "channels_found": depth.network and depth.network.M,
            "error": depth.error,
            "weights": depth.network and str(saved[depth.K]),
            "curve": [dict(zip(("channels", "lower", "upper"), point, strict=True)) for point in depth.curve],
        }

    heading = {"filter": str(file), "inputs": len(rho), "lags": rho.shape[1], **labels}
    heading |= {"first_taps": list(map(reading.first, rho)), "taps": taps, "error": error}
    return heading | {"depths": list(map(entry, depths)), "plot": str(plot)}


def rows(summary: Mapping[str, Any]) -> Iterator[Row]:
    yield Row(f"{summary['filter']}: {summary['inputs']} x {summary['lags']} (inputs x lags)", style="bold")
    yield from reading.label_rows(summary)
    for number, first in enumerate(summary["first_taps"][: reading.SHOWN], 1):
        whose = f" of input {number}" * (summary["inputs"] > 1)
        yield Row(f"Taps{whose}, from lag 0: {reading.listed(first, summary['lags'])}")
    yield Row(f"Channels for a relative error of {summary['error']:g}, with {summary['taps']} taps a layer")
    yield Row()
    yield Row(_LINE.format("layers", "lags seen", "fewest allowed", "fewest found", "error", "weights"))
    for depth in summary["depths"]:
        size = (depth["layers"], summary["taps"] ** depth["layers"])
        if depth["weights"]:
            found = (depth["channels_needed"], depth["channels_found"], f"{depth['error']:.3g}")
            yield Row(_LINE.format(*size, *found, depth["weights"]))
        else:
            yield Row(_LINE.format(*size, "-", "-", f">= {depth['floor']:.3g}", ""), style="faint")
    yield Row()
    if not all(depth["weights"] for depth in summary["depths"]):
        yield Row("A dash: the lags that these layers do not see are too large, whatever the channels.")
    yield Row(f"Plot: {summary['plot']}")


def panel(depths: Sequence[Depth], error: float) -> Panel:
    """Error against channels, for a spread of the depths that reach the error."""
    able, curves, bottom = [depth for depth in depths if depth.network], list[Curve](), error / 100
    for k in np.unique(np.linspace(0, len(able) - 1, _MOST_CURVES).round().astype(int)):
        # An exact fit has no place on a logarithmic axis, so it is drawn at the bottom.
        channels, lower, upper = np.array(able[k].curve).T.clip(bottom)
        curves.append(
            Curve(x=channels, y=upper, band=(lower, upper), label=f"{able[k].K} layers", style="points")
        )
    widest = int(max(curve["x"][-1] for curve in curves))
    curves.append(Curve(x=[0.5, widest + 0.5], y=[error, error], label=f"asked: {error:g}", style="bound"))
    axes = {
        "title": "Networks found, shaded down to the lower bound",
        "xlabel": "channels",
        "ylabel": f"relative error (cut off at {bottom:.1g})",
        "xticks": range(1, widest + 1, -(-widest // 10)),
        "yscale": "log",
    }
    return Panel(axes=axes, curves=curves)
