"""The examples in the manual's pages on audits, and in this package's docstrings, are run."""

import doctest
import json
import pkgutil
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import referee.audit
import referee.runner

DOCS = Path(__file__).parents[2] / "docs"


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_python_sessions():
    found = (pkgutil.iter_modules(p.__path__, f"{p.__name__}.") for p in (referee.audit, referee.runner))
    modules = [import_module(module.name) for package in found for module in package]
    runs = [
        doctest.testfile(str(DOCS / "python.md"), module_relative=False),
        *map(doctest.testmod, [referee, *modules]),
    ]
    assert sum(run.failed for run in runs) == 0 < runs[0].attempted


def test_commands():
    lines = block("command-line.md", "sh").splitlines()
    assert [subprocess.call([sys.executable, "-m", *shlex.split(line)]) for line in lines] == [1, 1, 0]


def test_the_claim_file(tmp_path):
    (tmp_path / "notes.toml").write_text(block("command-line.md", "toml"))
    results = referee.load(tmp_path / "notes.toml").run()
    assert results.passed
    assert results["means"].first_false_step == "means/2"


def test_the_numerics(folder):
    claim = {"let": ["x in (0, 1)", "n in 0.."], "states": "sum(x^k, (k, 0, n)) == (1 - x^(n + 1))/(1 - x)"}
    root = folder({"geometric-sum": claim}, numerics=block("python.md", "python"))
    assert referee.load(root).run(proof=False, trials=5)["geometric-sum"].digits == 50


def test_the_results():
    assert referee.verify(referee.Results.from_json(json.loads(block("results.md", "json"))))
