from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import options, streams


def command(
    results: Annotated[Path, Argument(metavar="RESULTS.json", help="What `audit --json` printed.")],
    out: Annotated[
        list[Path],
        Option("--out", "-o", metavar="FILE", help="Ends in .html, .md, .tex or .xml. Repeatable."),
    ],
) -> None:
    """Write a page for the authors, a review, an errata note or JUnit XML. No audit's code is loaded."""
    streams.outlive_terminal()
    from referee import Results
    from referee.report.documents import check_destinations, write_reports

    check_destinations(out)
    options.fail_on(write_reports(Results.read(results), out))
