"""Every file that a command writes goes through here, so that it is replaced whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile

from referee.language import ClaimError

LOCK_SECONDS = 60
"""A lock is held only while a file is rewritten, so one that lasts this long was left by a killed run."""


class Unwritable(ClaimError):
    def __init__(self, path: Path, cause: str, remedy: str = "") -> None:
        super().__init__(f"{path} cannot be written: {cause}", remedy)


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """The file at the end of any symbolic links. What the system refuses becomes a message about `path`."""
    try:
        yield Path(os.path.realpath(path))
    except OSError as error:
        raise Unwritable(path, error.strerror or str(error)) from None


def check(path: Path) -> None:
    """Refuse now what `write` would refuse after a long run."""
    with writing(path) as target:
        _status(path, target)
        folder = next(parent for parent in target.parents if parent.exists())
        if _is_read_only(folder):
            raise Unwritable(path, f"the folder {folder} is read-only", "Make it writable, or use another.")
        TemporaryFile(dir=folder).close()


def write(path: Path, data: bytes) -> None:
    """Missing folders are made. A file that is there keeps its mode, and its owner where that is allowed."""
    with writing(path) as target:
        old, draft = _status(path, target), target.with_name(f".referee-{token_hex(8)}")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if old:
                    with suppress(OSError, AttributeError):  # Windows has no owners.
                        os.chown(draft, old.st_uid, old.st_gid)
                    draft.chmod(stat.S_IMODE(old.st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this from reading a file to writing it back, so that two runs do not undo each other."""
    from filelock import SoftFileLock, Timeout

    # This kind of lock is deleted on release, and is seen by other users and other machines.
    with writing(path) as target:
        lock = target.with_name(".referee-lock")
        try:
            with SoftFileLock(lock, timeout=LOCK_SECONDS):
                yield
        except Timeout:
            raise Unwritable(path, "it is locked", f"If no other run is going, delete {lock}.") from None


def _status(path: Path, target: Path) -> os.stat_result | None:
    """That of a file that may be replaced, or None if there is no file yet."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(status.st_mode):
        cause = "it is a folder" if stat.S_ISDIR(status.st_mode) else "it is not an ordinary file"
        raise Unwritable(path, cause, "Choose another name.")
    if _is_read_only(target):
        raise Unwritable(path, "it is read-only", "If referee may change it, make it writable: chmod u+w.")
    return status


def _is_read_only(path: Path) -> bool:
    # The system lets root write anything, so the mode is looked at too.
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
