"""Activations, norms and gradients, against values worked out by hand."""

import pytest

from referee.arithmetic import Floats
from referee.check import Outcome, examine
from referee.kernel.bound_names import as_written
from referee.language import ClaimError
from referee.vocabulary import evaluate

WHERE = [
    "A = [[1, -2], [3, 4]]",
    "v = [3, -4]",
    "loss(w) = norm(A*w - v)^2/2",
    "half(s) = s/2",
    "x[0] = v",
    "x[t + 1] = x[t] - grad(loss, x[t])",
]


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("[clip(5, -1, 2), clip(-5, -1, 2), relu(-1), relu(3)]", "[2, -1, 0, 3]"),
        ("[sigmoid(log(3)), softplus(0), logsumexp([0, log(2)])]", "[3/4, log(2), log(3)]"),
        ("softmax([0, log(3)])", "[1/4, 3/4]"),
        ("[norm(v, 1), norm(v, 2), norm(v, oo), norm(v, 3)^3]", "[7, 5, 4, 91]"),
        ("[norm(A, 1), norm(A, oo)]", "[6, 7]"),
        ("each(half, each(abs, A))", "[[1/2, 1], [3/2, 2]]"),
        ("sum(each(half, i*v), i in 1..2)", "[9/2, -6]"),
        ("grad(loss, [1, 0])", "[19, 32]"),
        ("grad(norm(u)^2, (u, 0*v))", "[0, 0]"),
        ("grad(norm(u), (u, v))", "v/5"),
        ("grad(tr(A*X), (X, A))", "A.T"),
        ("grad(half, 7)", "1/2"),
        ("x[2]", "x[1] - A.T*(A*x[1] - v)"),
    ],
)
def test_a_word_has_its_value_and_reads_back(claim, term, value):
    stated = claim(f"norm({term} - ({value})) < 1e-9", where=WHERE)
    assert examine(stated, {}).outcome is Outcome.HOLDS
    assert evaluate(stated.conclusion, Floats()).true.all()
    assert as_written(stated.scope.read(str(stated.conclusion))) is as_written(stated.conclusion)


def test_a_gradient_in_a_variable_takes_its_entries_as_independent(claim):
    stated = claim("grad(S[1, 2], S) == [[0, 1], [0, 0]]", "S in symmetric(2)")
    assert examine(stated, {"S": "eye(2)"}).outcome is Outcome.HOLDS


@pytest.mark.parametrize("term", ["norm(v, 1/2)", "grad(abs(u), (u, 0))"])
def test_some_have_no_value(claim, term):
    assert examine(claim(f"{term} > 0", where=WHERE), {}).outcome is Outcome.NO_VALUE


@pytest.mark.parametrize(
    ("term", "message"),
    [("norm(v.T, 1)", "Transpose it"), ("norm(A, 3)", "1, 2 or `oo`"), ("grad(loss, 1j*v)[1]", "real point")],
)
def test_what_does_not_fit_is_explained(claim, term, message):
    with pytest.raises(ClaimError, match=message):
        claim(f"{term} > 0", where=WHERE)
