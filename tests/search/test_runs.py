"""A run in floats gives the terms that the rules give one at a time."""

import gc

import numpy as np
import pytest

from referee.arithmetic import Floats
from referee.search import Effort, search
from referee.search.sampling.explorer import Explorer
from referee.search.space.layout import SameChoices
from referee.search.space.meter import MOST_ENTRIES
from referee.search.space.runs import Table
from referee.vocabulary import Frame
from referee.vocabulary.sequences import Members

LET = ["N in 0..9", "c in (0, 1)", "v in vector(2)", "g[t] in real for t in 1..T"]
RECURRENCES = {
    "past the family's end": ("x[N]", "x[0] = c", "x[t] = c*x[t - 1] + g[t]"),
    "before the start": ("x[N]", "x[3] = c", "x[t + 1] = x[t]/t"),
    "two starts": ("sum(x[t], t in 1..N)", "x[0] = 1", "x[1] = c", "x[t + 1] = x[t] - c*x[t - 1]"),
    "a gap between starts": ("x[N]", "x[0] = 1", "x[4] = c", "x[t] = 2*x[t - 1]"),
    "a vector": ("norm(x[N])", "x[0] = zeros(2, 1)", "x[t] = c*x[t - 1] + t*v"),
    "cases": ("x[N]", "x[0] = c", "x[t] = x[t - 1] + g[t - 1] if 1 < t <= T else x[t - 1]/2"),
    "all earlier terms": ("x[N]", "x[0] = c", "x[t] = sum(x[s]/(t - s), s in 0..t - 1)"),
    "each other": ("x[N]", "x[1] = c", "m[0] = 0", "x[t + 1] = x[t] - m[t]", "m[t] = c*m[t - 1] + x[t]"),
    "a later term of another": ("x[N]", "x[0] = c", "y[1] = c", "x[t] = y[t + 1]", "y[t] = x[t - 2] + 1"),
    "backwards": ("x[N]", "x[T] = c", "x[t - 1] = x[t] + g[t]"),
    "from a start that varies": ("x[0]", "x[N] = c", "x[t - 1] = x[t] + t"),
    "turning complex": ("abs(x[N])", "x[0] = 3*c", "x[t] = sqrt(x[t - 1]) - 1"),
    "with no variable": ("c*x[N]", "x[0] = 1", "x[t] = t*x[t - 1]"),
    "a shape that grows": ("x[N]", "x[0] = c", "x[t] = x[t - 1] + fro(ones(t, 1))"),
}


@pytest.mark.parametrize("kind", RECURRENCES)
def test_a_run_agrees_with_the_plain_evaluator(claim, kind):
    term, *where = RECURRENCES[kind]
    stated = claim(f"{term} == 0", *LET, where=where)
    problem, side = Explorer(stated, Effort()).problem, stated.conclusion.args[0]
    with Floats().active():
        layout = problem.layout(SameChoices({"T": 6}, None))
        rows = np.random.default_rng(0).random((10, layout.width))
        rows[:, 0] = np.arange(10)
        batch = problem.at(layout, rows)
        members = Members({(t + 1,): g for t, g in enumerate(batch.entries["g"].T)})
        expected = Frame(Floats(), {**batch.entries, "g": members, "T": np.float64(6)}, (10,))(side)
        assert not np.isnan(expected).all()
        np.testing.assert_allclose(batch.frame(side), expected, rtol=1e-13)


def test_a_step_computes_only_what_reads_the_sequence(claim, monkeypatch):
    where = ["x[0] = c", "x[t] = x[t - 1] + exp(g[t])/sqrt(1 + t*g[t]^2)"]
    problem = Explorer(claim("x[T] >= 0", *LET, where=where), Effort()).problem
    steps, compute = [], Frame._compute
    monkeypatch.setattr(Frame, "_compute", lambda *args: steps.append(1) or compute(*args))
    with Floats().active():
        layout = problem.layout(SameChoices({"T": 500}, None))
        assert problem.at(layout, np.ones((3, layout.width))).verdict.true.all()
    assert len(steps) < 600


def test_old_runs_are_freed_though_the_collector_is_off(claim):
    stated = claim("x[T] <= T", "a[t] in [0, 1] for t in 1..T", where=["x[0] = 0", "x[t] = x[t - 1] + a[t]"])
    gc.collect()
    gc.disable()
    try:
        *_, found = search(stated, Effort(share=8))
        kept = sum(each.values.size for each in gc.get_objects() if isinstance(each, Table))
    finally:
        gc.enable()
    assert found.trials
    assert kept < 2 * MOST_ENTRIES
