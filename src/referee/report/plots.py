"""Draws panels that are given as plain data, so that the code that computes them needs no matplotlib."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NotRequired, TypedDict

from referee.report.screen import plain

_STYLES: dict[str, dict[str, Any]] = {
    "value": {},
    "points": {"marker": "o", "markersize": 3},
    "bound": {"color": "black", "linestyle": "--"},
    "other bound": {"linestyle": "--"},
    "false bound": {"color": "tab:red", "linestyle": ":", "linewidth": 2},
    "repair": {"color": "tab:green", "linestyle": "--"},
}
_MOST_COLUMNS = 4


class Curve(TypedDict):
    x: Any
    y: Any
    label: str
    style: NotRequired[str]
    band: NotRequired[tuple[Any, Any]]
    """The lower and the upper edge of a shaded strip."""


class Panel(TypedDict):
    axes: dict[str, Any]
    """What matplotlib's `Axes.set` takes: title, labels, scales and limits."""
    curves: NotRequired[list[Curve]]
    field: NotRequired[tuple[Any, Any, Any, str]]
    """x, y, the values with a row for each y, and their name."""
    surface: NotRequired[bool]
    """The field is drawn in relief."""


def png(title: str, panels: Sequence[Panel]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogFormatter

    rows = -(-len(panels) // _MOST_COLUMNS)
    columns = -(-len(panels) // rows)
    figure = Figure(figsize=(4.6 * columns, 3.8 * rows + 0.4), layout="constrained")
    figure.suptitle(plain(title), parse_math=False)
    for place, panel in enumerate(panels, 1):
        axes: Any = figure.add_subplot(
            rows, columns, place, projection="3d" if panel.get("surface") else None
        )
        if "field" in panel:
            _draw_field(axes, *panel["field"])
        else:
            _draw_curves(axes, panel["curves"])
        axes.set(**panel["axes"])
        axes.title.set_fontsize(10)
        for axis in (axis for axis in (axes.xaxis, axes.yaxis) if axis.get_scale() == "log"):
            axis.set(major_formatter="{x:g}", minor_formatter=LogFormatter())
    figure.savefig(picture := BytesIO(), format="png", dpi=120)
    return picture.getvalue()


def _draw_field(axes: Any, x: Any, y: Any, values: Any, name: str) -> None:
    if axes.name == "3d":
        axes.plot_surface(x[None, :], y[:, None], values, cmap="viridis", rcount=80, ccount=80)
        axes.set_zlabel(name)
        axes.set_box_aspect(None, zoom=0.85)
    else:
        axes.figure.colorbar(axes.pcolormesh(x, y, values, shading="nearest", rasterized=True), label=name)


def _draw_curves(axes: Any, curves: list[Curve]) -> None:
    for curve in curves:
        (line,) = axes.plot(
            curve["x"], curve["y"], label=curve["label"], **_STYLES[curve.get("style", "value")]
        )
        if "band" in curve:
            axes.fill_between(curve["x"], *curve["band"], color=line.get_color(), alpha=0.18, linewidth=0)
    axes.grid(alpha=0.25)
    axes.legend(fontsize=8)
