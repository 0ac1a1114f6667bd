from typing import Annotated

from typer import Argument, Context, Exit, Option

from referee.cli import INTERRUPTED, options


def command(
    context: Context,
    id: Annotated[str, Argument(metavar="ID", help="The claim's id.")],
    sources: Annotated[
        list[str] | None, Argument(metavar="SOURCE", help="A results file, or what `audit` takes.")
    ] = None,
    fresh: options.Fresh = False,
    full: Annotated[
        bool, Option("--full", help="Print each step of the proof, and not its outline.")
    ] = False,
) -> None:
    """Give one claim in full. It is checked now, unless SOURCE is a results file (.json)."""
    if sources and len(sources) == 1 and sources[0].lower().endswith(".json"):
        from referee import Results

        results = Results.read(sources[0])
    else:
        options.start_workers(1)
        audit = options.load(sources)
        related = [
            other.id for other in audit.values() if other.notes.of == id and other.notes.scope == "repair"
        ]
        used = [other for other in audit[id].notes.uses if other in audit] if id in audit else []
        results = options.run(audit.select(id, *related, *used), context.params)
    if results.unfinished and id not in results.by_id:
        raise Exit(INTERRUPTED)
    from referee.report.screen import write
    from referee.report.terminal_claim import claim_rows

    write(claim_rows(results.find(id), results, in_full=True, every_step=full))
