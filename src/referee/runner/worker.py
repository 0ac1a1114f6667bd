"""Killable worker processes. Signals stop neither FLINT nor z3, and FLINT aborts when memory runs out.

A task is a generator function. It yields once when it has started up, which starts its clock, and then
whatever it has found so far, so a kill loses only the last of its work.

A task with no time limit is guarded against hanging. The guard counts the time that the worker computes or
sleeps, and not the time that it waits for a processor, so a busy machine does not set it off.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from referee.audit.release import RELEASE, require_release

MEMORY_BYTES = 2**30
SILENCE_SECONDS = 60.0
"""A task that computes, or sleeps, for this long without a report has hung."""

_START_SECONDS = 300.0
_TICK_SECONDS = 0.1
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
"""Otherwise glibc maps fresh pages for each z3 context, which then takes 7 ms to make instead of 1."""

Task = Callable[[], Iterator[Any]]


class Failed(Exception):
    """The task raised an error, or its process died."""


class NotStarted(Failed):
    """The worker could not take the task on, as when its code is not the job's."""


class OutOfTime(Exception):
    """Its text says after what."""


class Worker:
    """One process, which runs one task at a time."""

    def __init__(self) -> None:
        # A fixed hash seed gives sets one order in every worker.
        settings = {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _LAUNCH],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(_ONE_THREAD, "1") | _KEEP_FREED_MEMORY | settings,
        )
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self.seconds = 0.0
        """How long the last task ran, without its start-up."""
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, task: Task, limit: float | None = None, patience: float = 1) -> Iterator[Any]:
        """What the task yields. Raises `Failed`, or `OutOfTime` after `limit` seconds or a long silence."""
        assert self._process.stdin
        silence = patience * SILENCE_SECONDS if limit is None else limit + 10
        with suppress(OSError):
            pickle.dump((RELEASE, pickle.dumps(task), silence), self._process.stdin)
            self._process.stdin.flush()
        kind, value, started = "", 0, None
        try:
            while kind != "done":
                if started is None:
                    kind, value = self._next(_START_SECONDS, inf)
                else:
                    kind, value = self._next(silence, inf if limit is None else started + limit)
                if kind == "late":
                    raise OutOfTime(f"{limit or silence:.3g} s" if started else "a start-up that hung")
                if kind == "failed":
                    raise Failed(value) if started else NotStarted(value)
                if started is None:
                    started = time.monotonic()
                elif kind == "found":
                    yield value
        finally:
            self.seconds = time.monotonic() - started if started else 0.0
            # The next claim must inherit neither a library in disorder nor a full memory.
            if kind != "done" or value > MEMORY_BYTES / 2:
                self.kill()

    def _next(self, silence: float, deadline: float) -> tuple[str, Any]:
        """The next message, unless the worker first sleeps and computes for `silence` seconds in all."""
        slept, computed, before = 0.0, 0.0, inf
        while slept + computed < silence:
            with suppress(Empty):
                return self._messages.get(timeout=min(_TICK_SECONDS, max(0.0, deadline - time.monotonic())))
            if time.monotonic() >= deadline:
                break
            try:
                seconds, is_asleep = _activity(self._process.pid)
            except OSError:
                # Where the system does not tell, a tenth of the wall time leaves room for any usual load.
                slept += _TICK_SECONDS / 10
            else:
                before = min(before, seconds)
                slept, computed = slept + _TICK_SECONDS * is_asleep, seconds - before
        return "late", None

    def kill(self) -> None:
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(pipe))
        status = self._process.wait()
        if sys.platform != "win32" and status == -signal.SIGPROF:
            self._messages.put(("late", None))
            return
        cause = (
            f"by signal {-status}: it was killed, or ran out of memory"
            if status < 0
            else f"with status {status}"
        )
        self._messages.put(("failed", f"its worker ended {cause}"))


def _activity(pid: int) -> tuple[float, bool]:
    """The processor time of a process and its descendants, and whether they all sleep: see proc(5)."""
    state, *fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    seconds, is_asleep = sum(map(int, fields[10:14])) / os.sysconf("SC_CLK_TCK"), state in (b"S", b"Z")
    with suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            more, too = _activity(int(child))
            seconds, is_asleep = seconds + more, is_asleep and too
    return seconds, is_asleep


class Pool:
    """Lends workers to threads, and keeps them for the next run."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False

    def warm(self, count: int) -> None:
        """Start workers now, so that they load the engine while this process does."""
        with self._lock:
            self._idle += (Worker() for _ in range(count - len(self._idle)))

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        with self._lock:
            if self._closed:
                raise InterruptedError("the run was stopped")
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().kill()
            worker = self._idle.pop() if self._idle else Worker()
            self._busy.add(worker)
        try:
            yield worker
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)

    def close(self) -> None:
        shared_pool.cache_clear()
        with self._lock:
            self._closed = True
            for worker in (*self._idle, *self._busy):
                worker.kill()


@cache
def shared_pool() -> Pool:
    pool = Pool()
    atexit.register(pool.close)
    return pool


# Ctrl-C reaches the whole process group, and it is the parent that acts on it.
_LAUNCH = f"""# referee worker
import signal
signal.signal({int(signal.SIGINT)}, signal.SIG_IGN)
from {__name__} import serve
serve()"""


def serve() -> None:
    """Run tasks until the parent closes the pipe."""
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What an audit's code or a library prints must reach neither the pipe nor the JSON.
    os.dup2(os.open(os.devnull, os.O_RDWR), 0)
    os.dup2(2, 1)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is already set.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    requests: SimpleQueue[tuple[str, bytes, float]] = SimpleQueue()
    threading.Thread(target=_receive, args=(pipe, requests), daemon=True).start()
    _end_after(_START_SECONDS)
    import_module("referee.runner.tasks")
    import_module("referee.vocabulary").standard()
    # Proofs make many small trees and few cycles, so the collector's usual pace only costs time.
    gc.freeze()
    gc.set_threshold(200_000, 50, 50)
    with suppress(BrokenPipeError):
        while True:
            _end_after(0)
            release, task, silence = requests.get()
            _end_after(_START_SECONDS)
            for message in _messages(release, task):
                sys.stdout.flush()
                replies.write(pickle.dumps(message))
                replies.flush()
                _end_after(silence)
    os._exit(0)


def _receive(pipe: IO[bytes], requests: SimpleQueue[tuple[str, bytes, float]]) -> None:
    """The pipe closes when the parent ends, even by a kill, and then the worker ends in mid-task."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


def _end_after(seconds: float) -> None:
    """Have the system end this process after so much more processor time, even inside FLINT; 0 for never."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, min(seconds, 1e8))
    elif seconds:
        # Windows has no such timer. The parent acts first, so this only ends a worker that has lost it.
        faulthandler.dump_traceback_later(min(20 * seconds, 1e6), exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _peak_bytes() -> int:
    if sys.platform != "linux":
        return 0
    # Not getrusage: its peak starts from that of the parent.
    return 1024 * int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split()[0])


def _messages(release: str, task: bytes) -> Iterator[tuple[str, Any]]:
    from referee.audit.folder import described

    try:
        require_release(release)
        for found in pickle.loads(task)():
            yield "found", found
        yield "done", _peak_bytes()
    except MemoryError:
        yield "failed", f"it needs more than {MEMORY_BYTES // 2**20} MiB of memory"
    except Exception as error:
        yield "failed", described(error)
