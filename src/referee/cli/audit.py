import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from referee.cli import options, streams

if TYPE_CHECKING:
    from referee.report.screen import Row
    from referee.runner.update import Update


def command(
    context: Context,
    sources: Annotated[
        list[str] | None, Argument(metavar="SOURCE", help="lrnn, tcn, a claim file or an audit folder.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="ID", help="These claims. Repeatable; globs allowed.")
    ] = None,
    trials: options.Trials = None,
    budget: options.Budget = None,
    seed: options.Seed = 0,
    seeds: options.Seeds = 1,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_proof: options.NoProof = False,
    no_search: options.NoSearch = False,
    fresh: options.Fresh = False,
    digits: options.Digits = 50,
    json: options.Json = False,
    update: Annotated[
        bool, Option("--update", help="Record verdicts and witnesses in the claim files.")
    ] = False,
    report: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Also write a .html, .md, .tex or .xml. Repeatable.")
    ] = None,
) -> None:
    """Give each claim a verdict, with its evidence. With no SOURCE, check both built-in papers.

    Exits 0 if each verdict is the expected one, 1 if not, and 2 for bad input. The Python files of an audit
    folder are code that gets run; a claim file alone never runs any.
    """
    if update or report:
        streams.outlive_terminal()
    options.start_workers(0 if cluster else min(jobs or 2, 2))
    from referee.report.screen import Row, write
    from referee.runner import update as records

    if report:
        from referee.report.documents import check_destinations, write_reports

        check_destinations(report)
    audit = options.load(sources)
    chosen = audit.select(*only) if only else audit
    if update:
        with redirect_stdout(sys.stderr):
            records.check(chosen)
    results = options.run(chosen, context.params)
    done, notes = records.Update(results), list[Row]()
    # The files come first, since printing may wait for ever on a reader such as a pager.
    try:
        if update:
            with redirect_stdout(sys.stderr):
                done = records.update(audit, results)
            notes += _update_rows(done)
        if report:
            spared = [path for path in report if results.unfinished and path.exists()]
            notes += (Row(f"Kept {path}: the run was interrupted.") for path in spared)
            done.failures |= write_reports(done.results, [path for path in report if path not in spared])
    finally:
        options.print_results(results, json)
        write(notes, sys.stderr)
    options.fail_on(done.failures)
    raise Exit(options.status(done.results).exit_code or int(bool(done.kept)))


def _update_rows(done: "Update") -> Iterator["Row"]:
    from referee.report.screen import Row

    yield from (Row(f"Updated {path}") for path in done.changed)
    yield from (Row(f"Kept the record of {id}: {why}", style="yellow") for id, why in done.kept.items())
    if not (done.changed or done.kept or done.failures):
        yield Row("No file needed updating.")
