"""The command line. Each command is the function `command` in the file of its name.

Only the command that is run is imported, and it imports the engine inside its function, so help is instant.
"""

import re
import signal
import sys
from importlib import import_module
from typing import NoReturn

import typer

from referee.cli import streams

COMMANDS = {
    "audit": "Check the built-in papers, claim files or audit folders.",
    "check": "Check one statement.",
    "show": "Give one claim in full, with all its evidence.",
    "sharpen": "Find the best constant in an inequality, and the point that forces it.",
    "verify": "Check saved evidence again, with no search.",
    "diff": "Say what changed between two runs.",
    "report": "Turn saved results into a page, a review, an errata note or JUnit XML.",
    "lemmas": "List or search the axioms and theorems that proofs may cite.",
    "init": "Make a small working audit for a new paper.",
    "lrnn": "Follow the conditioning of a recurrent weight matrix as the lags grow.",
    "tcn": "Find the fewest channels with which a dilated network comes near a filter.",
    "figures": "Redraw the first paper's figures, and plot the bounds that fail.",
    "schema": "Print the JSON Schema of a results file.",
}

BAD_INPUT = 2
"""Also when something could not be written."""
INTERRUPTED = 130

_OPTION = re.compile(r"-[a-zA-Z]|--([a-z][-a-z]*(=.*)?)?", re.DOTALL)


def main(args: list[str] | None = None) -> NoReturn:
    args = sys.argv[1:] if args is None else args
    if args[:1] in (["check"], ["sharpen"]):
        # Mathematics that starts with a minus sign is no option, and a space before it says so.
        args = [f" {arg}" if arg[:1] == "-" and not _OPTION.fullmatch(arg) else arg for arg in args]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with streams.guarded() as guarded:
        status = _run(args)
        for stream in guarded:
            stream.flush()
            if stream.fault:
                complain(stream.fault)
                status = BAD_INPUT
    sys.exit(status)


def complain(error: object) -> None:
    from referee.report.screen import Row, write

    write([Row(f"error: {error}")], sys.stderr)


def _run(args: list[str]) -> int | str | None:
    try:
        _application(args[0] if args else "")(args, prog_name="referee", windows_expand_args=False)
    except SystemExit as ended:
        return ended.code
    except KeyboardInterrupt:
        return INTERRUPTED
    except ValueError as error:
        from referee.language import ClaimError

        if not isinstance(error, ClaimError):
            raise
        complain(error)
        return BAD_INPUT
    return 0


def _application(chosen: str) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_top)
    for name, summary in COMMANDS.items():
        command = import_module(f"{__name__}.{name}").command if name == chosen else lambda: None
        app.command(name, short_help=summary)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"referee {version('referee')}")
        raise typer.Exit


def _top(
    version: bool = typer.Option(False, "--version", callback=_print_version, help="Print the version."),
) -> None:
    """Check the mathematics of papers: prove claims, or refute them with certified counterexamples."""
