from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from referee.cli import options


def command(
    results: Annotated[Path, Argument(metavar="RESULTS.json", help="As `audit --json` prints it.")],
    audit: Annotated[
        Path | None, Option(metavar="DIR", help="The audit folder whose words.py to run.")
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Check each saved witness, proof and example against the statement saved with it.

    Exits 0 if all the evidence holds, 1 if not, and 2 for bad input. A results file never runs code.
    """
    options.start_workers(min(jobs or 2, 2))
    import referee
    from referee.report.screen import write
    from referee.report.terminal import verification_rows

    verification = referee.verify(results, audit=audit, jobs=jobs)
    write(verification_rows(verification))
    raise Exit(0 if verification else 1)
