"""Each word of the second paper, in each number system, against references that do not use referee."""

import itertools

import numpy as np
import pytest
from flint import fmpq

from referee.arithmetic import Floats, NoValue, OutOfReach, Precise, Rigorous, Truth, Undecided
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import Exact
from referee.check import Outcome, examine
from referee.language import ClaimError, Name, Scope
from referee.language.parser import parse_let
from referee.language.terms import INTEGER
from referee.tcn.words import WORDS
from referee.vocabulary import CORE, evaluate, facts

SYSTEMS = pytest.mark.parametrize(
    "system", [Floats(), Precise(30), Rigorous(128)], ids=lambda system: system.name
)
read = Scope(WORDS.lexicon).read

RHO = np.array([[3, -1, 0, 2, 1, 0, -2], [1, 4, 1, 0, -3, 2, 5]])
W = np.array([[1, 2, -1, 3], [0, 1, 2, -2], [2, -1, 1, 1], [3, 0, -2, 1], [1, 1, 4, -1], [-1, 2, 0, 3]])
G = np.array([9, 5, 4, 4, 2, 1, 1, 1, 1])
THREE_SPIKES = [[0, 1, 1, 0, 1]]


def text(array):
    return str(np.asarray(array).tolist())


def value(expression, system):
    scope = Scope(WORDS.lexicon, inner={"rho": read(text(RHO)), "w": read(text(W)), "g": read(text(G))})
    found = evaluate(scope.read(expression), system)
    with system.active():
        entries = [to_complex(x) if system.name == "rigorous" else complex(x) for x in np.ravel(found)]
    return np.real(entries).reshape(np.shape(found)).squeeze()


def ends(expression):
    system = Rigorous(128)
    found = evaluate(read(expression), system)
    with system.active():
        return np.array([[float(x.ball.real.lower()), float(x.ball.real.upper())] for x in np.ravel(found)]).T


@pytest.fixture(scope="module")
def references(paper):
    layers, energy = paper.layers_of(W, 2, 2, 2), (RHO**2).sum(axis=0)
    tails = np.array([energy[s:].sum() for s in range(9)])

    def cut_tail(l, M, K, k):
        return (np.linalg.svd(paper.cut(RHO, l, K, k), compute_uv=False)[M:] ** 2).sum()

    spike = np.outer([0, 1], np.eye(8)[0])
    cuts = max(cut_tail(2, M, K, k) / G[M] for M in (1, 2, 3) for K in (2, 3) for k in range(1, K))
    return {
        "matrix(tap(rho, j, t), (j, 1, 2), (t, -1, 7))": np.pad(RHO, ((0, 0), (1, 1))),
        "[rate_at(g, 0), rate_at(g, 8), rate_at(g, 9)]": [9, 1, 0],
        "matrix(tail_energy(rho, s), (j, 1, 1), (s, 0, 8))": tails,
        "dilated(rho, 1, rho)": sum(np.convolve(taps, taps) for taps in RHO),
        "dilated([[1, 10]], 3, [[1, 2]])": [1, 2, 0, 10, 20],
        "dilated_at([[1, 10]], 3, [[1, 2]], 4)": 20,
        "lag_of([2, 0, 1], 3, 3) + 100*lag_of([2, 1, 1], 3, 2)": 511,
        "tensor_entry(rho, 2, 2, [0, 1, 1])": paper.tensor(RHO[1], 2, 3)[0, 1, 1],
        "mode_unfolding(rho, 2, 2, 3, 2)": np.moveaxis(paper.tensor(RHO[1], 2, 3), 1, 0).reshape(
            2, 4, order="F"
        ),
        "cut_unfolding(rho, 2, 3, 2)": paper.cut(RHO, 2, 3, 2),
        "[layers_for(1, 2), layers_for(2, 2), layers_for(9, 3), layers_for(10, 3)]": [1, 1, 2, 3],
        "[network_weight(w, 2, 2, 2, 2, 1, 2, 0), network_weight(w, 2, 2, 2, 0, 1, 1, 2)]": [4, 0],
        "matrix(channel_output(w, 2, 2, 2, 3, rho, i, t), (i, 1, 2), (t, 0, 6))": paper.run(layers, RHO),
        "matrix(channel_response(w, 2, 2, 2, 3, 2, i, t), (i, 1, 2), (t, 0, 7))": paper.run(layers, spike),
        "channel_product(w, 2, 2, 2, 3, 2, 1, [1, 0, 1])": (
            layers[0][:, :, 1] @ layers[1][:, :, 0] @ layers[2][:, :, 1]
        )[1, 0],
        "matrix(network_tap(w, 2, 2, 2, 3, j, t), (j, 1, 2), (t, 0, 8))": paper.padded(
            paper.response(layers), 9
        ),
        "network_filter(w, 2, 2, 2, 3)": paper.response(layers),
        "network_filter(w, 6, 1, 4, 1)": W,
        **{
            f"hosvd_tails(rho, {l}, {K})": paper.hosvd_tails(RHO, l, K)
            for l, K in ((2, 1), (2, 3), (2, 4), (3, 2))
        },
        "[hosvd_tail(rho, 2, 3, 3), hosvd_tail(rho, 2, 8, 3)]": [paper.hosvd_tails(RHO, 2, 3)[3], 0],
        "[cut_tail(rho, 2, 1, 3, 2), cut_tail(rho, 2, 2, 3, 1)]": [
            cut_tail(2, 1, 3, 2),
            cut_tail(2, 2, 3, 1),
        ],
        "head_error(rho, 2, 0, 2)": energy[:4].sum(),
        "head_error(rho, 2, 1, 2)": paper.optimised(RHO, 2, 1, 2),
        "best_error(rho, 2, 1, 2)": cut_tail(2, 1, 2, 1) + tails[4],
        "[best_error(rho, 2, 2, 3), best_error(rho, 2, 4, 3)]": [cut_tail(2, 2, 3, 1), 0],
        "[least_factor(3, 2), least_factor(0, 0), 1/least_factor(1, 0)]": [1.5, 0, 0],
        "spectrum_complexity(rho, [99, 9, 1, 0.01, 1, 1, 1, 1], 2)": paper.hosvd_tails(RHO, 2, 3)[3] * 100,
        "spectrum_complexity([[1, 2, 3, 4]], [1, 1], 2)": 30,
        "1/spectrum_complexity([[1, 2, 3, 4]], [1], 2)": 0,
        "memory_complexity(rho, g)": (tails / G).max(),
        "1/memory_complexity(rho, [1, 1])": 0,
        "horizon_complexity(rho, g, 2)": (tails / G)[[2, 4]].max(),
        "cut_complexity(rho, g, 2)": cuts,
        "train_complexity(rho, g, 3)": max(cut_tail(3, M, 2, 1) / G[M] for M in (1, 2)),
    }


@SYSTEMS
def test_values(system, references):
    for expression, expected in references.items():
        assert value(expression, system) == pytest.approx(np.array(expected), abs=1e-7), expression


@pytest.fixture(scope="module")
def choices(paper):
    """Of the words that name one choice of many: what is the same for every choice."""
    unfolding = np.moveaxis(paper.tensor(RHO[1], 2, 3), 1, 0).reshape(2, 4)
    leading = np.linalg.svd(RHO)[0][:, 0]
    nearest = "network_filter(nearest_network(rho, 2, 1, 2), 2, 1, 2, 2)"
    return {
        "leading_singular_vectors(rho, 1)*leading_singular_vectors(rho, 1).T": np.outer(leading, leading),
        "max(abs(hosvd_factor(rho, 2, 2, 3, 2)[1, m]), m in 1..8)": abs(np.linalg.svd(unfolding)[0][0]).max(),
        f"fro(rho[:, 1:4] - {nearest})^2": paper.optimised(RHO, 2, 1, 2),
    }


def test_a_choice_has_a_value_in_floats_and_is_never_certified(choices):
    for expression, expected in choices.items():
        assert value(expression, Floats()) == pytest.approx(expected), expression
        with pytest.raises(OutOfReach):
            value(expression, Rigorous(128))


def test_every_word_has_a_reference(references, choices):
    used = " ".join(references | choices)
    assert [name for name in WORDS.functions if name not in CORE.functions and f"{name}(" not in used] == []


@SYSTEMS
@pytest.mark.parametrize(
    "call",
    [
        f"network_filter({text(W)}, 2, 2, 2, 3)",
        f"cut_tail({text(RHO)}, 2, 1, 3, 1)",
        *(f"layers_for({n}, 3)" for n in (3, 9, 10)),
    ],
)
def test_routines_agree_with_their_definitions(system, call):
    assert value(call, system) == pytest.approx(value(str(read(call).unfolded), system))


def test_a_batch_is_its_points_and_one_nan_spoils_no_other():
    rho = Name("rho", facts.matrix(read("2"), read("7"), real=True))
    batch = np.random.default_rng(0).standard_normal((4, 2, 7))
    batch[2, 0, 0] = np.nan
    for call in ("hosvd_tail(rho, 2, 2, 3)", "best_error(rho, 2, 1, 3)", "cut_tail(rho, 2, 1, 3, 2)"):
        node = Scope(WORDS.lexicon, {"rho": rho}).read(call)
        together = evaluate(node, Floats(), {"rho": batch})
        apart = [evaluate(node, Floats(), {"rho": point[None]}).item() for point in batch]
        np.testing.assert_allclose(together, apart)
        assert np.isnan(together).tolist() == [False, False, True, False]


@pytest.mark.parametrize(("l", "K"), [(2, 2), (2, 3), (2, 4), (3, 2), (3, 3)])
def test_the_ball_holds_every_hosvd(l, K, paper):
    rng, wide = np.random.default_rng(l * K), 0
    for _ in range(40):
        rho = rng.choice([-1, 1, 1, 2], (1, l**K)) * (rng.random(l**K) < rng.choice([0.15, 0.4, 0.8]))
        low, high = ends(f"hosvd_tails({text(rho)}, {l}, {K})")
        wide += (high - low).max() > 1e-9
        for _ in range(4):
            tails = paper.hosvd_tails(rho, l, K, rng)
            assert np.all((low - 1e-9 <= tails) & (tails <= high + 1e-9)), rho
    assert 0 < wide < 40


def test_a_verdict_needs_every_hosvd_to_agree():
    assert evaluate(read("hosvd_tail([[1, 0, 0, 1]], 2, 2, 2) == 0"), Rigorous()) is Truth.UNKNOWN
    assert evaluate(read("hosvd_tail([[1, 0, 0, 1]], 2, 2, 2) > 0"), Rigorous()) is Truth.UNKNOWN
    assert np.isnan(value("hosvd_tail([[1, 0, 0, 1]], 2, 2, 2)", Floats()))
    with pytest.raises(Undecided):
        evaluate(read("spectrum_complexity([[1, 0, 0, 1]], [1, 1], 2) < oo"), Rigorous())


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (f"hosvd_tail({THREE_SPIKES}, 2, 2, 3)", 1),
        (f"best_error({THREE_SPIKES}, 2, 2, 3)", 0),
        ("best_error([[1, 0, 0], [0, 0, 1]], 2, 1, 2)", 1),
        ("hosvd_tail([[1, 2, 3, 4]], 2, 2, 2)", 0),
        ("spectrum_complexity([[1, 0, 0], [0, 0, 1]], [1, 0.25], 2)", 2),
    ],
)
def test_exact_where_the_bounds_meet(expression, expected):
    found = evaluate(read(expression), Rigorous(64))
    assert isinstance(found, Exact)
    assert found.re == fmpq(expected)


def test_the_ball_holds_the_best_error(paper):
    rng = np.random.default_rng(3)
    for rho in (THREE_SPIKES, *rng.integers(-3, 4, (3, 1, 8)), *rng.integers(-3, 4, (2, 2, 8))):
        (low,), (high,) = ends(f"head_error({text(rho)}, 2, 1, 3)")
        assert low - 1e-6 <= paper.optimised(rho, 2, 1, 3) <= high + 1e-6


def test_one_binding_cut_is_attained(paper):
    (low,), (high,) = ends(f"head_error({text(RHO)}, 2, 2, 3)")
    assert high - low < 1e-12
    assert paper.optimised(RHO, 2, 2, 3, starts=1) == pytest.approx(low)


def test_irrational_taps(paper):
    low, high = ends("hosvd_tails([[sqrt(2), 1, pi, 0, 1, 3]], 2, 3)")
    assert low == pytest.approx(paper.hosvd_tails([2**0.5, 1, np.pi, 0, 1, 3], 2, 3))
    assert high == pytest.approx(low)


@SYSTEMS
@pytest.mark.parametrize(
    ("call", "refusal"),
    [
        ("layers_for(4, 1)", NoValue),
        ("head_error(rho, 1, 1, 2)", NoValue),
        ("head_error(rho, 2, -1, 2)", NoValue),
        ("cut_tail(rho, 2, 1, 2, 3)", NoValue),
        ("head_error(rho, 2, 1, 10^9)", OutOfReach),
        ("hosvd_tail(rho, 2, 1, 10^9)", OutOfReach),
        ("network_tap(w, 2, 2, 2, 10^9, 1, 0)", OutOfReach),
    ],
)
def test_refusals(system, call, refusal):
    try:
        found = value(call, system)
    except refusal:
        return
    assert system.batched
    assert np.isnan(found)


def test_each_point_of_a_batch_has_its_own_sizes():
    scope = Scope(WORDS.lexicon, {name: Name(name, INTEGER) for name in "MK"})
    sizes = np.array(list(itertools.product((0, 1, 2, 9), (1, 2, 3, 6))), dtype=float)
    found = evaluate(
        scope.read(f"head_error({text(RHO)}, 2, M, K)"), Floats(), dict(zip("MK", sizes.T, strict=True))
    )
    assert found == pytest.approx(
        [value(f"head_error(rho, 2, {M}, {K})", Precise()).item() for M, K in sizes]
    )


@pytest.mark.parametrize("call", ["best_error([[1j, 1]], 2, 1, 1)", "network_filter([[1, 2]], 1, 1, 2, 2)"])
def test_unfit_arguments(call):
    with pytest.raises(ClaimError):
        read(call)


@pytest.mark.parametrize(
    ("domain", "member", "stranger"),
    [
        ("filter(1, 2)", [["-1", "0"]], [["1j", "0"]]),
        ("rate(2)", [["0"], ["1"]], [["1"], ["-1"]]),
        ("falling_rate(2)", [["1"], ["1"]], [["0"], ["1"]]),
        ("digits(3, 2)", [["2"], ["0"]], [["3"], ["0"]]),
        ("digits(3, 2)", [["1"], ["1"]], [["1/2"], ["0"]]),
        ("network(1, 1, 2, 2)", [["1", "2"], ["3", "4"]], [["1", "2"]]),
    ],
)
def test_membership(claim, domain, member, stranger):
    anything = claim("0 < 1", f"X in {domain}")
    assert examine(anything, {"X": member}).outcome is Outcome.HOLDS
    assert examine(anything, {"X": stranger}).outcome is Outcome.EXCLUDED


@pytest.mark.parametrize("name", sorted(WORDS.domains.keys() - CORE.domains.keys()))
def test_forms_build_members(name):
    domain, rng = WORDS.domains[name], np.random.default_rng(0)
    args = tuple(read("3") for _ in domain.parameters)

    def ingredient(let):
        sizes = [int(evaluate(domain.scope(args).read(arg), Floats())) for arg in let.args]
        if not let.domain[0].isalpha():
            return "2" if let.domain == ".." else "1/3"
        return text(rng.integers(0 if let.domain == "nonnegative" else -3, 4, sizes)) + "/3"

    for form, _ in itertools.product(domain.forms, range(3)):
        parts = {name: read(ingredient(let)) for let in map(parse_let, form.let) for name in let.names}
        built = domain.scope(args, **parts).read(form.value)
        assert evaluate(domain.membership(built, args), Rigorous()) is Truth.TRUE, form.name
