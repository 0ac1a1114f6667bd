"""The options that several commands share, and the run that `audit`, `check` and `show` have in common."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from referee.cli import BAD_INPUT, INTERRUPTED, complain

if TYPE_CHECKING:
    from referee import Audit, Claim, Results

Trials = Annotated[int | None, Option(metavar="N", help="The work for each claim, as a count of points.")]
Budget = Annotated[float | None, Option(metavar="SECONDS", help="A hard limit on each claim's time.")]
Seed = Annotated[int, Option(metavar="N", help="The seed of the search.")]
Seeds = Annotated[int, Option(metavar="N", help="Search each open claim from this many seeds.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Workers; one a core if not given.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")]
NoProof = Annotated[bool, Option("--no-proof", help="Only search.")]
NoSearch = Annotated[bool, Option("--no-search", help="Only prove.")]
Fresh = Annotated[bool, Option("--fresh", help="Ignore given points, and saved witnesses and proofs.")]
Digits = Annotated[int, Option(metavar="N", help="The digits to which numerics/ must agree.")]
Json = Annotated[bool, Option("--json", help="Results on standard output, as JSON.")]
DecimalComma = Annotated[bool, Option("--decimal-comma", help="In the text, 0,5 is a half.")]
Let = Annotated[list[str] | None, Option(metavar="TEXT", help='Variables: "A, B in psd(m)". Repeatable.')]
Assume = Annotated[list[str] | None, Option(metavar="TEXT", help='A hypothesis: "tr(A) == 1". Repeatable.')]
Where = Annotated[list[str] | None, Option(metavar="TEXT", help='An abbreviation: "S = A + B". Repeatable.')]


def start_workers(count: int) -> None:
    """Call this before importing the engine, so that all the processes load it at the same time."""
    from referee.runner.worker import shared_pool

    shared_pool().warm(count)


def load(sources: list[str] | None) -> "Audit":
    import referee

    # What an audit's own code prints must not reach the JSON.
    with redirect_stdout(sys.stderr):
        return referee.load(*sources or ())


def run(claims: "Audit | Claim", given: Mapping[str, Any]) -> "Results":
    """With the options among a command's parameters, and a progress bar. After Ctrl-C, what was finished."""
    import referee
    from referee.report.screen import progress_bar
    from referee.runner.options import Options
    from referee.runner.scheduler import Interrupted

    options = {field.name: given[field.name] for field in fields(Options) if field.name in given}
    options |= {"proof": not given.get("no_proof"), "search": not given.get("no_search")}
    try:
        with progress_bar() as progress, redirect_stdout(sys.stderr):
            return referee.run(claims, progress=progress, **options)
    except Interrupted as interrupted:
        return interrupted.results


def print_results(results: "Results", as_json: bool) -> None:
    from referee.report.screen import write
    from referee.report.terminal import audit_rows, summary_rows

    if as_json:
        sys.stdout.write(results.dumps())
        write(summary_rows(results), sys.stderr)
    else:
        write(audit_rows(results))


def status(results: "Results") -> Exit:
    return Exit(INTERRUPTED if results.unfinished else int(not results.passed))


def fail_on(failures: Mapping[Path, Exception]) -> None:
    """The files that could not be written come last, when all else is saved and printed."""
    for error in failures.values():
        complain(error)
    if failures:
        raise Exit(BAD_INPUT)
