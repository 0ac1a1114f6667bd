import json
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import options, streams


def command(
    file: Annotated[Path, Argument(metavar="WEIGHTS", help="A .npy, .npz, .safetensors, text or CSV file.")],
    lags: Annotated[int, Option(metavar="N", help="The most lags to consider.")] = 1000,
    key: Annotated[str | None, Option(metavar="NAME", help="Which array of the file.")] = None,
    decimal_comma: options.DecimalComma = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="For the plot; NAME-lrnn if not given.")] = None,
    as_json: options.Json = False,
) -> None:
    """Follow the conditioning of a recurrent weight matrix's delay embedding as the lags grow."""
    streams.outlive_terminal()
    from referee.cli.arrays import read_table
    from referee.language import ClaimError, within
    from referee.lrnn.survey import survey
    from referee.report import lrnn as report
    from referee.report import outputs, plots, reading
    from referee.report.screen import progress_bar, write

    folder = out or Path(f"{file.stem}-lrnn")
    plot = folder / f"{re.sub(r'[^-.a-zA-Z0-9_]', '_', key) + '-' if key else ''}lags-{lags}.png"
    outputs.check([plot], [file])
    with within(str(file)):
        table = read_table(file, key, decimal_comma, has_columns=True)
        # A blank line hides no row, since W must be square.
        W = table.numbers(table.filled, range(table.cells.shape[1])) if table.lines else table.cells
        try:
            with progress_bar() as progress:
                findings = survey(W, lags, progress)
        except ValueError as fault:
            raise ClaimError(str(fault)) from None
    picture = plots.png(" ".join(filter(None, [file.name, key])), report.panels(findings))
    failures = outputs.save([(plot, picture)])
    first_row = reading.first(W.reshape(findings.m, -1)[0])
    read = {"header": table.header, "row_names": table.row_names, "first_row": first_row}
    if as_json:
        summary = {"weights": str(file), **read, **report.summary(findings), "plot": str(plot)}
        print(json.dumps(summary, indent=2))
    else:
        write(report.rows(str(file), read, findings, plot))
    options.fail_on(failures)
