"""Families and recurrences, from a claim file to its reports."""

import json

import jsonschema
import numpy as np
import pytest

import referee
from referee.audit.witness_text import as_text, typed_points
from referee.report.documents import ENDINGS, write_reports
from referee.report.junit import account
from referee.runner.update import update

NUMBERS = "a[t] in [0, 1] for t in 1..n"
MATRICES = "A[t] in matrix(n, n) for t in 1..T"
GRID = "w[i, t] in real for i in 1..m, t in 0..T"
TRIANGULAR = {"let": "n in 0..", "where": ["x[0] = 0", "x[t + 1] = x[t] + t + 1"]}
CLAIMS = {
    "sum": {"let": NUMBERS, "states": "sum(a[k], k in 1..n) <= n"},
    "sum-false": {"let": NUMBERS, "states": "sum(a[k], k in 1..n) <= 4"},
    "trace": {"let": MATRICES, "states": "tr(sum(A[t], t in 1..T)) == sum(tr(A[t].T), t in 1..T)"},
    "trace-false": {"let": MATRICES, "states": "all(A[t]*A[1] == A[1]*A[t], t in 1..T)"},
    "recurrence": TRIANGULAR | {"states": "x[n] == n*(n + 1)/2"},
    "recurrence-false": TRIANGULAR | {"states": "x[n] <= 2*n"},
}
SCRIPTS = """
    @referee.proof("sum")
    def term_by_term(d):
        each = d.have("a[k] <= 1", let="k in 1..n")
        d.conclude(d.use("sum-monotone", f="k: a[k]", g="k: 1", a=1, b="n"), each)

    @referee.proof("recurrence")
    def by_induction(d):
        with d.block("defined(x[k]) and x[k] == k*(k + 1)/2", let="k in 0..", induction="k") as each:
            each.conclude(each.definition("x[k]"), each.induction(k="k - 1"))
        d.conclude(each.fact(k="n"))
"""


def test_from_a_folder_to_its_reports(folder, verdicts):
    root = folder(CLAIMS, proofs=SCRIPTS)
    audit = referee.load(root)
    data = json.loads(audit.run().dumps())
    jsonschema.validate(data, referee.Results.schema())
    results = referee.Results.from_json(data)
    assert verdicts(results) == {id: "refuted" if "false" in id else "proved" for id in CLAIMS}
    assert not any(result.is_conditional or result.warnings for result in results)
    assert [*results["sum-false"].witness] == ["n", *(f"a[{k}]" for k in range(1, 6))]
    assert "n = 5, a[1..5] = [" in account(results["sum-false"], results)
    assert "A[2] = " in account(results["trace-false"], results)
    assert str(results["recurrence-false"].refutation) == "n = 4: 10 > 8"
    assert referee.verify(results)

    paths = [root / f"report{ending}" for ending in ENDINGS]
    assert write_reports(results, paths) == {}
    assert paths[0].read_text().count("<svg") == 3

    update(audit, results)
    replayed = referee.load(root).run(search=False)
    assert (replayed.passed, referee.diff(results, replayed)) == (True, [])

    del data["claims"][1]["witness"]["a[5]"]
    assert [*referee.verify(referee.Results.from_json(data)).problems] == ["sum-false"]


EYE, SHIFT = [["1", "0"], ["0", "1"]], [["0", "1"], ["0", "0"]]
WITNESSES = {
    NUMBERS: {"n": "2", "a[1]": "1/2", "a[2]": "1"},
    MATRICES: {"n": "2", "T": "2", "A[1]": EYE, "A[2]": SHIFT},
    GRID: {"T": "1", "m": "2", "w[1, 0]": "1", "w[1, 1]": "2", "w[2, 0]": "3", "w[2, 1]": "4"},
    "m in integer; v[t] in vector(n) for t in m - 1..m": {
        "n": "2",
        "m": "0",
        "v[-1]": [["1"], ["2"]],
        "v[0]": [["3"], ["4"]],
    },
}


@pytest.mark.parametrize(
    ("let", "point"),
    [
        (NUMBERS, {"a[2]": 1, "a[ 1 ]": "1/2"}),
        (NUMBERS, {"a": ["1/2", 1]}),
        (NUMBERS, {"a": "[1/2, 1]"}),
        (MATRICES, {"A": [[[1, 0], [0, 1]], [[0, 1], [0, 0]]]}),
        (MATRICES, {"A": ["eye(2)", "[[0, 1], [0, 0]]"]}),
        (MATRICES, {"A": "[eye(2), [[0, 1], [0, 0]]]"}),
        (MATRICES, {"A[2]": SHIFT, "A[1]": "eye(2)"}),
        (GRID, {"w": [[1, 2], [3, 4]]}),
        ([*WITNESSES][-1], {"v": [[1, 2], [3, 4]], "m": 0}),
    ],
)
def test_a_family_is_given_by_keys_or_as_a_list(let, point):
    claim = referee.claim("0 < 1", let=let, at=point)
    found = claim.examine(point)
    assert (found.outcome, [*found.values.items()]) == ("holds", [*WITNESSES[let].items()])
    assert claim.notes.tries == (found.values,)
    assert claim.examine(*typed_points([found.text])) == claim.examine(claim.arrays(point)) == found


def test_a_long_family_is_printed_as_it_can_be_typed():
    point = {f"w[{i}, {t}]": str(i * t) for i in (1, 2) for t in range(-1, 11)}
    assert as_text(point).startswith("w[1, -1..10] = [-1, 0, 1, ")
    assert typed_points([as_text(point)]) == [point]


def test_a_recurrence_is_evaluated_along_a_family():
    where = ["X[0] = eye(n)", "X[t] = A[t]*X[t - 1]"]
    claim, stack = referee.claim("tr(X[T]) > 0", let=MATRICES, where=where), np.arange(12.0).reshape(3, 2, 2)
    product = stack[2] @ stack[1] @ stack[0]
    for point in ({"A": stack}, claim.examine({"A": stack}).values, claim.arrays({"A": stack})):
        assert claim.evaluate("X[T]", point).tolist() == product.tolist()


@pytest.mark.parametrize(
    ("let", "point", "message"),
    [
        (NUMBERS, {"a": 1}, "list of its members"),
        (NUMBERS, {"a": [1], "a[1]": 0}, "given twice"),
        (NUMBERS, {"a[k]": 1}, "cannot give"),
        (NUMBERS, {"a[1, 1]": 1}, "cannot give"),
        (NUMBERS, {"a[1]": 1, "n[1]": 1}, "cannot give"),
        (NUMBERS, {"b[1]": 1}, "`b` is not a variable"),
        (NUMBERS, {}, "`n` needs a value"),
        ("a[t] in real for t in m..n", {"a": [1]}, "first index"),
    ],
)
def test_a_family_that_cannot_be_read_is_refused(let, point, message):
    with pytest.raises(referee.ClaimError, match=message):
        referee.claim("0 < 1", let=let).examine(point)


def test_a_member_with_one_row_keeps_its_shape(folder):
    keys = {"let": "A[t] in matrix(m, n) for t in 1..2", "states": "A[1][1, n] != 777 or n == 1"}
    root = folder({"rows": keys})
    with (root / "properties" / "claims.toml").open("a") as file:
        file.write("try = [{A = [[[0.5, 777]], [[3, 4]]]}]")
    assert referee.load(root).run(search=False)["rows"].witness["A[1]"] == [["0.5", "777"]]
