"""Puts one problem to z3, within limits that do not depend on the machine's load.

z3's `rlimit` counts steps. But in a nonlinear problem its numbers can grow until one step costs as much as
thousands: resultants at an algebraic point do, and so does a model whose digits double in each round. A limit
on memory ends both. That limit is on a whole process, and is the same each time only in a new one: this file,
run as a script. The smallest nonlinear problems are too many for that. They take milliseconds, and the rare
one that runs away is ended once it has computed for hundreds of times as long.
"""

import json
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

Answer = tuple[str, tuple[int, ...]]
"""`sat`, `unsat` or `unknown`, and the premises that an `unsat` needs."""

_UNKNOWN: Answer = "unknown", ()
_BYTES_PER_CHARACTER = 40
_DIGITS = 30
_TICK_SECONDS = 0.1
_STEPS_OF_A_GLANCE = 30_000
_sessions = threading.local()


class Query(NamedTuple):
    text: str
    tactic: str
    premises: int
    steps: int
    megabytes: int = 0
    """The memory allowed beyond what it takes to hold the problem, or 0 for any."""
    seconds: float = 0
    """The processor time allowed in this process, or 0 for any."""


@lru_cache(maxsize=512)
def answer(query: Query) -> Answer:
    return _in_a_new_process(query) if query.megabytes else _solved(query)


def at_a_glance(text: str, premises: int) -> str:
    """`sat`, `unsat` or `unknown` for a linear problem, in a few steps.

    Starting z3 afresh takes several times as long as most such problems do, so one session serves them all.
    Only whether it answers can depend on what it was asked before, and a fresh one is then given many more
    steps.
    """
    import z3

    context, _sessions.context = getattr(_sessions, "context", None), None
    opening = "" if context else f"(set-option :reproducible-resource-limit {_STEPS_OF_A_GLANCE})"
    context = context or z3.Context()
    assumed = "".join(f"(assert p{k})" for k in range(premises))
    script = f"{opening}(push){text}{assumed}(check-sat)(pop)(get-info :assertion-stack-levels)"
    with suppress(z3.Z3Exception):
        found, _, rest = z3.Z3_eval_smtlib2_string(context.ref(), script).strip().partition("\n")
        # The session goes on only if it has answered and holds nothing of this problem.
        if found in ("sat", "unsat") and rest == "(:assertion-stack-levels 0)":
            _sessions.context = context
            return str(found)
    return "unknown"


def _solved(query: Query) -> Answer:
    import z3

    # A fresh context, so that the answer does not depend on what was asked before.
    context = z3.Context()
    solver = _tactic(query, context).solver() if query.tactic else z3.SimpleSolver(context)
    solver.set(rlimit=query.steps, unsat_core=True)
    if not query.tactic:
        solver.set("arith.nl.nra", False)
    solver.from_string(query.text)
    premises = [z3.Bool(f"p{k}", context) for k in range(query.premises)]
    if query.megabytes:
        held = z3.Z3_get_estimated_alloc_size() + _BYTES_PER_CHARACTER * len(query.text)
        z3.set_param("memory_max_size", round(held / 2**20) + query.megabytes)
    with _interrupted_after(query.seconds, context.interrupt):
        found = str(solver.check(*premises))
    return found, tuple(sorted(int(str(p)[1:]) for p in solver.unsat_core())) if found == "unsat" else ()


@lru_cache(maxsize=512)
def solution(query: Query, names: tuple[str, ...]) -> tuple[str, tuple[tuple[Fraction, Fraction], ...]]:
    """The answer to a small problem. With `sat` come bounds on each of these reals in a model."""
    import z3

    def ends(value: Any) -> tuple[Fraction, Fraction]:
        if z3.is_rational_value(value):
            return value.as_fraction(), value.as_fraction()
        near, error = value.approx(_DIGITS).as_fraction(), Fraction(1, 10**_DIGITS)
        return near - error, near + error

    context = z3.Context()
    solver = _tactic(query, context).solver()
    solver.set(rlimit=query.steps)
    solver.from_string(query.text)
    with suppress(z3.Z3Exception):
        with _interrupted_after(query.seconds, context.interrupt):
            found = str(solver.check())
        values = (solver.model().eval(z3.Real(name, context), model_completion=True) for name in names)
        return found, tuple(map(ends, values)) if found == "sat" else ()
    return "unknown", ()


def _tactic(query: Query, context: Any) -> Any:
    """z3 can corrupt its heap if its steps run out as it factors, so it does that only in its own process."""
    import z3

    if query.megabytes or query.tactic != "qfnra-nlsat":
        return z3.Tactic(query.tactic, context)
    plain = z3.With("simplify", elim_and=True, blast_distinct=True, ctx=context)
    before = ("propagate-values", "solve-eqs", "elim-uncnstr", "elim-term-ite")
    return z3.Then(plain, *before, plain, "tseitin-cnf-core", plain, "nlsat", ctx=context)


@contextmanager
def _interrupted_after(seconds: float, interrupt: Callable[[], None]) -> Iterator[None]:
    if not seconds:
        yield
        return
    limit, done = time.process_time() + seconds, threading.Event()

    def watch() -> None:
        while not done.wait(_TICK_SECONDS):
            if time.process_time() > limit:
                interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


@contextmanager
def until(deadline: float | None) -> Iterator[None]:
    """A query that is still running in its own process at the deadline raises `TimeoutError`."""
    outer, _sessions.deadline = getattr(_sessions, "deadline", None), deadline
    try:
        yield
    finally:
        _sessions.deadline = outer


def _in_a_new_process(query: Query) -> Answer:
    path = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command, pipe = [sys.executable, "-P", "-S", __file__], subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True, env=os.environ | path
    ) as process:
        assert process.stdin
        assert process.stdout
        print(json.dumps(query), file=process.stdin, flush=True)
        if (deadline := getattr(_sessions, "deadline", None)) is not None and not select.select(
            [process.stdout], [], [], max(deadline - time.monotonic(), 0)
        )[0]:
            process.kill()
            raise TimeoutError
        reply, status = process.stdout.read(), process.wait()
    if reply:
        found, core = json.loads(reply)
        return found, tuple(core)
    # z3 does not always survive running out of memory. Any other end says nothing of the problem.
    if -status in (signal.SIGABRT, signal.SIGSEGV):
        return _UNKNOWN
    raise RuntimeError(f"z3's process ended with status {status}")


def _serve() -> None:
    import z3

    def end_with_the_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    query = Query(*json.loads(sys.stdin.readline()))
    threading.Thread(target=end_with_the_parent, daemon=True).start()
    try:
        print(json.dumps(_solved(query)), flush=True)
    except z3.Z3Exception:
        print(json.dumps(_UNKNOWN), flush=True)
    os._exit(0)


if __name__ == "__main__":
    _serve()
