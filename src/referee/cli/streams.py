"""Standard output and standard error, made so that their loss stops no work."""

import errno
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper
from typing import Any, TextIO


class Stream:
    """Once a write fails, the rest is discarded, and `fault` says why unless the reader has simply left."""

    def __init__(self, name: str, file: TextIO) -> None:
        self.name, self.fault, self._file, self._is_terminal = name, "", file, file.isatty()
        if isinstance(file, TextIOWrapper):
            file.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._file.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._file.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            if not (self._is_terminal or error.errno in (errno.EPIPE, errno.EBADF)):
                self.fault = f"{self.name} cannot be written: {error.strerror}"
            _discard(self._file.fileno())


@contextmanager
def guarded() -> Iterator[tuple[Stream, Stream]]:
    # The next file to be opened would take the number of a closed stream, and with it what is printed there.
    for number in range(3):
        try:
            os.fstat(number)
        except OSError:
            _discard(number)
    before = sys.stdout, sys.stderr
    with open(os.devnull, "w") as nowhere:
        streams = (
            Stream("standard output", before[0] or nowhere),
            Stream("standard error", before[1] or nowhere),
        )
        sys.stdout, sys.stderr = streams
        try:
            yield streams
        finally:
            for stream in streams:
                stream.flush()
            sys.stdout, sys.stderr = before


def outlive_terminal() -> None:
    """For a command with files to write. Call it before any worker starts, so that they inherit it."""
    with suppress(AttributeError):  # Windows has no such signal.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)


def _discard(number: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    if nowhere != number:
        os.dup2(nowhere, number)
        os.close(nowhere)
    os.set_inheritable(number, True)
