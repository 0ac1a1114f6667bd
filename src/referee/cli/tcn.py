import json
import re
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from referee.cli import options, streams


def command(
    file: Annotated[Path, Argument(metavar="FILTER", help="A .npy, .npz, .safetensors, text or CSV file.")],
    error: Annotated[
        float, Option(metavar="E", help="The distance to reach, over the filter's norm.")
    ] = 0.01,
    taps: Annotated[int, Option(metavar="L", min=2, help="The length of each layer's filters.")] = 2,
    key: Annotated[str | None, Option(metavar="NAME", help="Which array of the file.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="NAME|N", help="The column with an input's taps. Repeatable.")
    ] = None,
    row: Annotated[
        list[str] | None, Option(metavar="NAME|N", help="The row with an input's taps. Repeatable.")
    ] = None,
    lag_axis: Annotated[
        int | None, Option(min=0, max=1, metavar="0|1", help="Every column (0) or row (1) is an input.")
    ] = None,
    decimal_comma: options.DecimalComma = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="For the weights and the plot; NAME-tcn if not given.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """For each depth, find the fewest channels with which a dilated network comes near a filter."""
    streams.outlive_terminal()
    import numpy as np

    from referee.cli.arrays import read_table
    from referee.cli.taps import by_inputs
    from referee.language import ClaimError, within
    from referee.report import outputs, plots
    from referee.report import tcn as report
    from referee.report.screen import write
    from referee.tcn import fewest_channels
    from referee.tcn.tensors import layers_for

    columns, rows = column or [], row or []
    axes = {axis for axis, said in enumerate((columns, rows)) if said or axis == lag_axis}
    if len(axes) > 1:
        raise ClaimError("the lags run either down (--column, --lag-axis 0) or across (--row, --lag-axis 1)")
    with within(str(file)):
        table = read_table(file, key, decimal_comma, has_columns=bool(axes))
        rho = by_inputs(table, min(axes, default=None), columns or rows)
    chosen = [*(f"column-{name}" for name in columns), *(f"row-{name}" for name in rows)]
    stem = re.sub(r"[^-.\w]", "_", "-".join(filter(None, [key, *chosen, f"error-{error:g}-taps-{taps}"])))
    folder = out or Path(f"{file.stem}-tcn")
    plot = folder / f"{stem}.png"
    saved = {K: folder / f"{stem}-layers-{K}.npz" for K in range(1, layers_for(rho.shape[1], taps) + 1)}
    outputs.check([plot, *saved.values()], [file])
    try:
        depths = fewest_channels(rho, error, taps)
    except ValueError as fault:
        raise ClaimError(str(fault)) from None
    contents = []
    for network in (depth.network for depth in depths if depth.network):
        layers: dict[str, Any] = {f"layer_{k}": layer for k, layer in enumerate(network.layers)}
        np.savez_compressed(archive := BytesIO(), **layers)
        contents.append((saved[network.K], archive.getvalue()))
    picture = plots.png(" ".join(filter(None, [file.name, key, *chosen])), [report.panel(depths, error)])
    failures = outputs.save([*contents, (plot, picture)])
    labels = {"header": table.header, "row_names": table.row_names}
    summary = report.summary(file, labels, rho, taps, error, depths, saved, plot)
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        write(report.rows(summary))
    options.fail_on(failures)
