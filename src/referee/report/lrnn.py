"""What `referee lrnn` prints and draws."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from math import inf, nan
from pathlib import Path
from typing import Any

from referee.lrnn import TOLERANCE, Bound
from referee.lrnn.survey import Stop, Survey
from referee.report import reading
from referee.report.plots import Curve, Panel
from referee.report.screen import Row

_NAMES = {"cond": "cond", "log_gendet": "ln volume", "sigma_max": "sigma_max", "sigma_min": "sigma_min"}
_STOP = "{:>16}" + "  {:>14}" * len(_NAMES)
_BOUND = "{:9}  {:>12}  {:>10}  {:30}  {}"


def summary(survey: Survey) -> dict[str, Any]:
    """JSON has no infinity, so an unbounded limit is the string "oo"."""

    def entry(stop: Stop) -> dict[str, Any]:
        bounds = [asdict(bound) | {"ratio": _ratio(bound, stop)} for bound in stop.bounds]
        return {"n": stop.n, **stop.values, "bounds": bounds}

    limit = "oo" if survey.cond_limit == inf else survey.cond_limit
    return asdict(survey) | {"cond_limit": limit, "stops": list(map(entry, survey.stops))}


def _ratio(bound: Bound, stop: Stop) -> float | None:
    value = stop.values[bound.quantity]
    return bound.value / value if value else None


def _text(value: float | None, digits: int = 8) -> str:
    return "-" if value is None else f"{value:.{digits}g}"


def rows(name: str, read: Mapping[str, Any], survey: Survey, plot: Path) -> Iterator[Row]:
    last = survey.stops[-1]
    yield Row(f"{name}: {survey.m} x {survey.m}", style="bold")
    yield from reading.label_rows(read)
    yield Row(f"First row: {reading.listed(read['first_row'], survey.m)}")
    sizes = (survey.sigma_min, survey.sigma_max, survey.spectral_radius)
    yield Row("W has singular values from {:.6g} to {:.6g}, and spectral radius {:.6g}.".format(*sizes))
    yield Row()
    yield Row(_STOP.format("lags", *_NAMES.values()))
    for stop in survey.stops:
        yield Row(_STOP.format(stop.n, *(_text(stop.values[name]) for name in _NAMES)))
    yield Row(
        _STOP.format("limit", "unbounded" if survey.cond_limit == inf else _text(survey.cond_limit), *"   ")
    )
    if None in (survey.cond_limit, *(value for stop in survey.stops for value in stop.values.values())):
        yield Row(f"A dash: too ill conditioned to be given to {TOLERANCE:.0e} in double precision.")
    yield Row()
    yield Row(f"Bounds that apply, at {last.n} lags", style="bold")
    yield Row(_BOUND.format("on", "bound", "over true", "source", "claim"))
    for bound in sorted(last.bounds, key=lambda bound: (bound.quantity, bound.value)):
        numbers = (_text(bound.value, 6), _text(_ratio(bound, last), 4))
        claim = bound.claim + " (false as printed)" * bound.refuted
        yield Row(
            _BOUND.format(_NAMES[bound.quantity], *numbers, bound.source, claim), style="red" * bound.refuted
        )
    if not any(bound.quantity == "cond" for bound in last.bounds):
        yield Row(
            "No bound on cond applies: W is not Hermitian, and 1 is in the range of its singular values."
        )
    yield Row()
    yield Row(f"Plot: {plot}")


def panels(survey: Survey) -> list[Panel]:
    lags = [stop.n for stop in survey.stops]

    def panel(quantity: str, label: str) -> Panel:
        values = [nan if (value := stop.values[quantity]) is None else value for stop in survey.stops]
        curves = [Curve(x=lags, y=values, label="true value", style="points")]
        # Which bounds apply depends on W alone, so each stop has the same ones.
        for same in zip(*(stop.bounds for stop in survey.stops), strict=True):
            if same[0].quantity == quantity:
                style = "false bound" if same[0].refuted else "other bound"
                curves.append(Curve(x=lags, y=[b.value for b in same], label=same[0].source, style=style))
        scale = "log" if max(values) > 0 else "linear"
        return Panel(
            axes={"xlabel": "lags n", "ylabel": label, "xscale": "log", "yscale": scale}, curves=curves
        )

    return [panel("cond", "condition number"), panel("log_gendet", "ln of the volume distortion")]
