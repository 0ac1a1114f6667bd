"""Saves reports, plots and weights. Only a file that referee wrote, and nobody has changed, is replaced."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from referee.audit import files
from referee.audit.files import Unwritable
from referee.report import seals

Failures = dict[Path, Unwritable]


def check(paths: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Call this before the work, so that it does not end with nowhere to put what it found."""
    in_use: dict[Path | int, str] = dict.fromkeys(inputs, "this command reads it")
    in_use |= dict.fromkeys((1, 2), "this command's output is redirected to it")
    targets: dict[str, Path] = {}
    for path in paths:
        files.check(path)
        for other, use in in_use.items():
            with suppress(OSError):
                if os.path.samestat(path.stat(), os.stat(other)):
                    raise Unwritable(path, use, "Choose another name.")
        _check_contents(path)
        if (first := targets.setdefault(os.path.realpath(path), path)).suffix != path.suffix:
            raise Unwritable(path, f"it is the same file as {first}", "Give each a file of its own.")


def save(contents: Iterable[tuple[Path, bytes]]) -> Failures:
    """Each is written whatever becomes of the others, and is checked again, as it may have changed since."""
    failures: Failures = {}
    for path, data in contents:
        try:
            _check_contents(path)
            _keep_unsealed(path)
            files.write(path, seals.sealed(path, data))
        except Unwritable as error:
            failures[path] = error
    return failures


def _keep_unsealed(path: Path) -> None:
    """With no seal, nothing shows whether the file was edited."""
    with files.writing(path):
        if path.is_file() and (data := path.read_bytes()) and not seals.is_sealed(data):
            copies = (path.with_name(f"{path.name}.old{k or ''}") for k in count())
            files.write(next(copy for copy in copies if not os.path.lexists(copy)), data)


def _check_contents(path: Path) -> None:
    with files.writing(path):
        if path.is_file() and (objection := seals.objection(path)):
            raise Unwritable(path, objection, "Write to another place, or move or delete that file first.")
