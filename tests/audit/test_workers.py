import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

import referee
from referee.runner import worker

MIXED = {
    "false": {"let": "A, B in symmetric(m)", "states": "tr(A*B) >= 0"},
    "true": {"let": "A in matrix(m, n)", "states": "opaque(norm(A)) <= opaque(fro(A))"},
    "provable": "x^2 + 1 >= 2*x",
    "late": {"let": "n in 1..", "states": "n < 1000"},
}


def timeless(results):
    return [replace(result, seconds=0) for result in results.claims]


def test_results_depend_on_the_seed_and_not_on_the_jobs(folder):
    audit = referee.load(folder(MIXED))
    assert timeless(audit.run(jobs=1, seed=3)) == timeless(audit.run(jobs=2, seed=3))


def test_results_do_not_depend_on_what_a_worker_ran_before(folder):
    claims = {
        "mean": {"let": "n in 1..", "states": "sum(k*binomial(n, k), (k, 0, n)) == n*2^(n - 1)"},
        "area": {"let": "x in (0, oo)", "states": "integral(log(t), (t, 1, x)) == x*log(x) - x + 1"},
        **MIXED,
    }
    audit, runs = referee.load(folder(claims)), []
    for order in (list(claims), list(claims)[::-1]):
        worker.shared_pool().close()
        runs.append({id: replace(audit[id].check(jobs=1), seconds=0) for id in order})
    assert runs[0] == runs[1]


def test_further_seeds_add_their_trials(folder):
    audit = referee.load(folder(MIXED)).select("true")
    assert audit.run(trials=100, seeds=3)["true"].trials == 300


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only on Linux")
def test_a_dead_or_greedy_worker_costs_one_claim(folder, verdicts):
    claims = {"dies": "die(x) > 0", "between": "x > 0", "hoards": "hoard(x) > 0", "after": "x^2 >= 0"}
    results = referee.load(folder(claims)).run(jobs=1, trials=20, proof=False)
    found = verdicts(results)
    assert found.pop("hoards") in ("error", "undecided")
    assert found == {"dies": "error", "between": "refuted", "after": "survived"}
    assert "signal 9" in results["dies"].reason


def test_a_hang_is_ended_and_is_no_error(folder, verdicts, monkeypatch):
    audit = referee.load(folder({"hangs": "hang(x) > 0"}))
    assert verdicts(audit.run(budget=0.2, proof=False)) == {"hangs": "undecided"}
    monkeypatch.setattr(worker, "SILENCE_SECONDS", 0.3)
    result = audit.run(proof=False)["hangs"]
    assert result.verdict == "undecided"
    assert "the search was stopped" in result.warnings[0]


STUCK = {
    "sleeps": "time.sleep(600)",
    "polls": "[time.sleep(0.01) for _ in range(10**6)]",
    "is inside FLINT": "flint.fmpz(2**1021 - 1).factor()",
    "waits for a child": "os.system(f'while kill -0 {os.getpid()} 2>&-; do :; done')",
}


@pytest.mark.skipif(sys.platform == "win32", reason="runs a POSIX shell")
@pytest.mark.parametrize("how", STUCK)
def test_a_script_that_hangs_leaves_no_ordinary_survivor(folder, monkeypatch, how):
    script = f"import flint, os, time\n@referee.proof('a')\ndef a(d): {STUCK[how]}"
    audit = referee.load(folder({"a": "opaque(x) >= 0"}, proofs=script))
    run = worker.Worker.run

    def impatient(self, task, limit, patience):
        is_script = task.func.__name__ == "proving" and task.args[2]
        return run(self, task, limit, 0.005 if is_script else patience)

    monkeypatch.setattr(worker.Worker, "run", impatient)
    result = audit.run()["a"]
    assert result.trials > 0
    assert (result.verdict, result.passed) == ("undecided", False)
    assert result.reason.startswith("the proof in proofs/ did not finish")


def test_what_was_found_survives_a_kill(folder, monkeypatch):
    claims = {"a": {"states": "hang(x) > 0 if x == 7 else x > 0"}}
    root = folder(claims)
    with (root / "properties/claims.toml").open("a") as file:
        file.write('try = [{x = "-1"}, {x = "7"}]')
    monkeypatch.setattr(worker, "SILENCE_SECONDS", 1)
    result = referee.load(root).run()["a"]
    assert (result.verdict, result.witness) == ("refuted", {"x": "-1"})


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a part of the wall time counts")
def test_time_without_a_processor_does_not_count(folder, monkeypatch):
    root = folder({"a": "pause(x) > 0"})
    with (root / "words.py").open("a") as file:
        file.write(f"""
def pause(system, x):
    if not os.path.exists({str(root / "pid")!r}):
        with open({str(root / "pid")!r}, "w") as file:
            file.write(str(os.getpid()))
        os.kill(os.getpid(), {signal.SIGSTOP})
    return x
WORDS.function("pause(x: real)", result="real", shared=pause)
""")
    monkeypatch.setattr(worker, "SILENCE_SECONDS", 1)
    with ThreadPoolExecutor() as threads:
        running = threads.submit(referee.load(root).run)
        paused = psutil.Process(wait_for(root / "pid"))
        while paused.status() != psutil.STATUS_STOPPED:
            time.sleep(0.05)
        time.sleep(2)
        paused.resume()
        assert (running.result()["a"].verdict, running.result()["a"].warnings) == ("refuted", ())


def wait_for(path):
    for _ in range(12_000):
        if path.exists() and path.read_text():
            return int(path.read_text())
        time.sleep(0.05)
    pytest.fail(f"{path} never appeared")


def stalling(root):
    """Once only, `stall(x)` writes its process's id and hangs."""
    with (root / "words.py").open("a") as file:
        file.write(f"""
def stall(system, x):
    if not os.path.exists({str(root / "pid")!r}):
        with open({str(root / "pid")!r}, "w") as file:
            file.write(str(os.getpid()))
        time.sleep(600)
    return x
WORDS.function("stall(x: real)", result="real", shared=stall)
""")
    return root


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_keeps_finished_results_and_leaves_no_process(folder):
    root = stalling(folder({"first": "x > 0", "stalls": "stall(x) > 0", "never": "x > 0"}))
    command = [sys.executable, "-m", "referee", "audit", root, "--json", "--jobs", "1"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0
    ) as process:
        stalled = wait_for(root / "pid")
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate()
    results = json.loads(output)
    assert process.returncode == 130
    assert ([claim["id"] for claim in results["claims"]], results["unfinished"]) == (
        ["first"],
        ["stalls", "never"],
    )
    assert b"Traceback" not in errors
    assert not psutil.pid_exists(stalled)


def test_a_worker_ends_when_its_parent_is_killed(folder):
    root = stalling(folder({"stalls": "stall(x) > 0"}))
    with subprocess.Popen(
        [sys.executable, "-m", "referee", "audit", root], stdout=subprocess.PIPE
    ) as process:
        orphan = psutil.Process(wait_for(root / "pid"))
        process.kill()
    for _ in range(1200):
        with suppress(psutil.NoSuchProcess):
            if orphan.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)
                continue
        return
    orphan.kill()
    pytest.fail("the worker is still there")


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(folder, tmp_path):
    from distributed import LocalCluster

    root = stalling(folder({"stalls": "stall(x) > 0", **MIXED}))
    audit, options = referee.load(root), {"trials": 100, "seeds": 2}
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        ThreadPoolExecutor() as threads,
    ):
        remote = threads.submit(audit.run, cluster=cluster.scheduler_address, **options)
        stalled = psutil.Process(wait_for(root / "pid"))
        assert stalled.ppid() in [nanny.pid for nanny in cluster.workers.values()]
        stalled.parent().kill()
        stalled.kill()
        assert timeless(remote.result()) == timeless(audit.run(**options))
