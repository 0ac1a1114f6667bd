import os
import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument

TEMPLATE = Path(__file__).with_name("template")


def command(folder: Annotated[Path, Argument(metavar="DIR", help="It is made if it is not there.")]) -> None:
    """Make a small working audit: claims, a proof, a numerical check, a word of its own and a CI workflow.

    No file is overwritten. The Python files of an audit folder are code that gets run; a claim file alone
    never runs any.
    """
    from referee.audit import files
    from referee.language import ClaimError
    from referee.report.screen import Row, write

    # The ending keeps Python, linters and git from taking these files for part of referee.
    sources = {
        folder / path.relative_to(TEMPLATE).with_suffix(""): path for path in sorted(TEMPLATE.rglob("*.in"))
    }
    for path in sources:
        if os.path.lexists(path):
            raise ClaimError(f"{path} is there already", "Nothing was written. Choose another folder.")
        files.check(path)
    # Half an audit would stand in the way of a second try.
    with ExitStack() as undo:
        for path, source in sources.items():
            files.write(path, source.read_bytes())
            undo.callback(path.unlink)
        undo.pop_all()
    place = shlex.quote(f"./{folder}" if str(folder) in ("lrnn", "tcn") else str(folder))
    write([*(Row(f"Made {path}") for path in sources), Row(), Row(f"Check it with: referee audit {place}")])
