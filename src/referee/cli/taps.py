"""Which cells of a table are a filter's taps. What the file cannot tell is asked for."""

import shlex
from collections.abc import Sequence

from referee.cli.arrays import Table
from referee.language import ClaimError
from referee.tcn.tensors import Array

_LISTED = 12


def by_inputs(table: Table, lag_axis: int | None, chosen: Sequence[str]) -> Array:
    """The filter, with a row for each input."""
    if (cells := table.cells).ndim != 2:
        if (cells := cells.squeeze()).ndim > 2:
            raise ClaimError(f"a filter is a vector or a matrix, but the shape is {table.cells.shape}")
        if cells.ndim < 2:
            cells, lag_axis = cells.reshape(-1, 1), 0
        table = table._replace(cells=cells)
    height, width = len(table.filled), cells.shape[1]
    if 1 in (height, width) and not chosen and (table.lines or lag_axis is None):
        lag_axis = int(width > 1)
    # A wide array is a filter as the library holds one, unless one of its rows may be the lags.
    if (
        lag_axis is None
        and not table.lines
        and height < width
        and (cells[:, 1:] <= cells[:, :-1]).any(axis=1).all()
    ):
        lag_axis = 1
    if lag_axis is None:
        raise ClaimError(
            f"there are {height} rows and {width} columns. Say which hold the taps, from lag 0 on:",
            f"  one column:             {_choices('--column', table.column_names, width)}\n"
            f"  one row:                {_choices('--row', table.row_names, height)}\n"
            "  each column an input:   --lag-axis 0\n"
            "  each row an input:      --lag-axis 1",
        )
    if lag_axis == 0:
        inputs = [_place("--column", name, table.column_names, width) for name in chosen]
        for place in (k for k, name in enumerate(table.column_names) if name.lower() in ("lag", "lags")):
            if table.numbers(range(len(cells)), [place]).ravel().tolist() != [*range(len(cells))]:
                raise ClaimError(
                    "the lags are not 0, 1, 2, ...", "Give a line to each lag from 0 on, in order."
                )
        return table.numbers(range(len(cells)), inputs or range(width)).T
    inputs = [table.filled[_place("--row", name, table.row_names, height)] for name in chosen]
    return table.numbers(inputs or table.filled, range(width))


def _place(option: str, chosen: str, names: Sequence[str], count: int) -> int:
    """By its name, or else by its number from 1."""
    if names.count(chosen) == 1:
        return names.index(chosen)
    if chosen.isdecimal() and 1 <= int(chosen) <= count:
        return int(chosen) - 1
    problem = f"`{chosen}` names {names.count(chosen) or 'no'} {option[2:]}s"
    raise ClaimError(problem, f"Give {_choices(option, names, count)}.")


def _choices(option: str, names: Sequence[str], count: int) -> str:
    if 0 < len(names) <= _LISTED and all(names) and len({*names}) == count:
        return " or ".join(f"{option} {shlex.quote(name)}" for name in names)
    return f"{option} N, for N from 1 to {count}"
