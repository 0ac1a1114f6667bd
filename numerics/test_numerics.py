"""Each closed form agrees with its reference to every digit, and stops agreeing once it is misprinted."""

import shutil
from pathlib import Path

import pytest

import referee

HERE = Path(__file__).parent


def test_every_closed_form_agrees_to_fifty_digits():
    results = referee.load(HERE.parent).run(proof=False, search=False)
    digits = {
        (result.id, check.label): check.digits for result in results.claims for check in result.agreements
    }
    assert {"toeplitz-eigenvalues", "determinant-sum", "dominance-46"} <= {id for id, _ in digits}
    assert {case: count for case, count in digits.items() if count < 50} == {}
    assert [(result.id, result.reason) for result in results.claims if result.verdict == "error"] == []


@pytest.mark.parametrize(
    ("id", "right", "wrong"),
    [
        ("toeplitz-eigenvalues", "2*sqrt(b*c)", "2*sqrt(abs(b*c))"),
        ("scalar-volume-outside", "r^n/sqrt", "r^(n + 1)/sqrt"),
        ("dominance-47", "s < t^2 - t + 1", "s < t^2 - t + 1 + 1e-40"),
    ],
)
def test_a_misprint_is_noticed(tmp_path, id, right, wrong):
    shutil.copytree(HERE, tmp_path / "numerics")
    shutil.copytree(HERE.parent / "properties", tmp_path / "properties")
    for path in tmp_path.glob("properties/*/*.toml"):
        path.write_text(path.read_text(encoding="utf-8").replace(right, wrong), encoding="utf-8")
    assert referee.load(tmp_path)[id].check(proof=False, search=False).digits < 50
