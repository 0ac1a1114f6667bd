"""Every core word, in each number system, against a value that was worked out without referee."""

import cmath
import itertools
import math

import numpy as np
import pytest
import scipy.linalg
import sympy
from mpmath import mp

from referee.arithmetic import Floats, NoValue, Precise, Rigorous, Truth, Undecided
from referee.arithmetic.rigorous import to_complex
from referee.language import Call, Name, Scope
from referee.language.terms import COMPLEX
from referee.vocabulary import CORE, evaluate

SYSTEMS = pytest.mark.parametrize(
    "system", [Floats(), Precise(30), Rigorous(64), Rigorous(200)], ids=["floats", "precise", "64", "200"]
)
read = Scope(CORE.lexicon).read

MATRICES = {
    "A": "[[1, 2, 0], [-1, 3, 1], [4, 0, 2]]",
    "Z": "[[1j, 2, 0], [1, 1 - 1j, 3], [0, 2j, -1]]",
    "P": "[[3, 1j, 0], [-1j, 2, 1], [0, 1, 4]]",
    "R": "[[1, 2, 3], [4, 5, 7]]",
    "J": "[[1, 1, 1], [1, 1, 1], [1, 1, 1]]",
}
A = np.array([[1, 2, 0], [-1, 3, 1], [4, 0, 2]])
Z = np.array([[1j, 2, 0], [1, 1 - 1j, 3], [0, 2j, -1]])
P = np.array([[3, 1j, 0], [-1j, 2, 1], [0, 1, 4]])
R, J, ROOT = np.array([[1, 2, 3], [4, 5, 7]]), np.ones((3, 3)), math.sqrt(2)
SINGULAR, EIGEN = scipy.linalg.svdvals(Z), scipy.linalg.eigvalsh(P)[::-1]

VALUES = {
    "pi - 1j": math.pi - 1j, "-(2 + 3)*7/4": -8.75, "1/oo": 0, "exp(-oo)": 0, "atan(oo)": math.pi / 2,
    "0^0": 1, "0^(1 + 1j)": 0, "(-8)^(1/3)": 1 + 3**0.5 * 1j, "(-2)^-3": -0.125,
    "1j^1j": math.exp(-math.pi / 2), "(-4)^1.5": -8j, "-2^2": -4, "2^3^2": 512, "abs(3 - 4j)": 5,
    "re(3 - 4j)": 3, "im(3 - 4j)": -4, "conj(3 - 4j)": 3 + 4j, "sign(3 - 4j)": 0.6 - 0.8j, "sign(0)": 0,
    "sign(-pi)": -1, "arg(0)": 0, "arg(-1)": math.pi, "arg(conj(-1 + 0j))": math.pi,
    "arg(-1j)": -math.pi / 2, "floor(-2.5)": -3, "ceil(-2.5)": -2, "floor(pi)": 3, "mod(-7, 3)": 2,
    "mod(7, -3)": -2, "mod(5.5, 2)": 1.5, "max(1, pi, 2)": math.pi, "min(1, -pi, oo)": -math.pi,
    "factorial(0)": 1, "factorial(20)": math.factorial(20), "factorial(0.5)": math.gamma(1.5),
    "binomial(7, 3)": 35, "binomial(3, 7)": 0, "binomial(3, -1)": 0, "binomial(-3, -5)": 0,
    "binomial(-3, 3)": -10, "binomial(0.5, 2)": -0.125, "binomial(2, 0.5)": 16 / 3 / math.pi,
    "binomial(1j, 2)": -0.5 - 0.5j, "binomial(-1.5, 0.5)": 0,
    "binomial(600, 300)": float(math.comb(600, 300)), "besselj(0, 0)": 1, "besselj(-2, 0)": 0,
    "besselj(0.5, 0)": 0, "besselj(0.5, 2)": math.sin(2) / math.sqrt(math.pi),
    "besselj(0.5, -2)": 1j * math.sin(2) / math.sqrt(math.pi), "1 if 2 > 1 else 1/0": 1,
    "1/0 if 2 < 1 else 5": 5, "sum(k^2, (k, 1, 10))": 385, "sum(1/0, (k, 5, 2))": 0,
    "prod(k, (k, 1, 5))": 120, "prod(k, (k, 1, 0))": 1, "sum(sum(j*k, (j, 1, k)), (k, 1, 4))": 65,
    "sum(sum(k, (k, 1, k)), (k, 1, 3))": 10, "max(k*(5 - k), (k, 0, 5))": 6,
    "min(cos(k), (k, 0, 5))": math.cos(3), "sum(tr(eye(k)), (k, 1, 4))": 10,
    "sum(det(A[1:k, 1:k]), (k, 1, 3))": 24, "sum(A, (k, 1, 0))": 0 * A,
    "sum(A^k, (k, 0, 2))": np.eye(3) + A + A @ A, "prod(A + k*Z, (k, 1, 2))": (A + Z) @ (A + 2 * Z),
    "prod(A, (k, 1, 0))": np.eye(3), "A[sqrt(4), 1]": -1, "floor(sqrt(1j*1j + 5))": 2,
    "A + Z - P": A + Z - P, "-A": -A, "A*Z": A @ Z, "2j*A/4": 0.5j * A, "R*A": R @ A, "Z.T": Z.T,
    "Z.H": Z.conj().T, "conj(Z)": Z.conj(), "eye(2)": np.eye(2), "zeros(2, 3)": 0 * R, "ones(3, 3)": J,
    "[1, 2]": [[1], [2]],
    "[1, 2].T*[3, 4] + 1": 12, "tr(5)": 5, "rows(R) + 10*columns(R)": 32, "diag(1, 2j)": np.diag([1, 2j]),
    "diag(Z)": np.diag(Z)[:, None], "block([[A, Z], [R, R]])": np.block([[A, Z], [R, R]]),
    "matrix(1/(i + j - 1), (i, 1, 3), (j, 1, 3))": scipy.linalg.hilbert(3),
    "matrix(tr(eye(i + j)), (i, 1, 2), (j, 0, 1))": [[1, 2], [2, 3]], "kron(R, Z)": np.kron(R, Z),
    "hadamard(A, Z)": A * Z, "R[2, 3]": 7, "A[2:3, :2]": A[1:, :2], "A[:, 2]": A[:, 1:2], "tr(Z)": 0,
    "dot([1j, 2], [3, 4j])": 5j, "rank(J)": 1, "rank(Z)": 3, "rank(sqrt(2)*J)": 1, "rank(0*R)": 0,
    "sqrtm(4)": [[2]], "absm([3, 4])": [[5]], "sqrtm(J)": J / 3**0.5, "J^0": np.eye(3), "J^1.5": 3**0.5 * J,
    "sqrtm(diag(1, 4, 0))": np.diag([1, 2, 0]), "sqrtm(sqrt(2)*ones(3, 3))": 2**0.25 * J / 3**0.5,
    "pinv(J)": J / 9, "pinv(0*R)": 0 * R.T, "eigenvalues(J)": [[3], [0], [0]],
    "eigenvalues(pi*J + eye(3))": [[3 * math.pi + 1], [1], [1]],
    "singular_values([[0, 1], [0, 0]])": [[1], [0]], "spectral_radius([[1, 1], [0, 1]])": 1,
    "eigenvalues(diag(1, sqrt(2), 1))": [[ROOT], [1], [1]], "logm(eye(2))": np.zeros((2, 2)),
    "eigenvalues(hadamard(A, A.T))": np.linalg.eigvalsh(A * A.T)[::-1, None],
    "sqrtm(eye(3) + J + 0*A)": np.eye(3) + J / 3,
    "diff(t^t, (t, 2))": 4 * math.log(2) + 4, "integral(exp(-t^2), (t, 0, oo))": math.sqrt(math.pi) / 2,
    "limit(sin(t)/t, (t, 0))": 1, "sum(2^-k, (k, 0, oo))": 2, "polygamma(1, 1)": math.pi**2 / 6,
    "zeta_derivative(1, 0)": -math.log(2 * math.pi) / 2, "polygamma(0, 1)": -np.euler_gamma,
    "besseli(0, 0)": 1, "besseli(-2, 0)": 0, "besseli(0.5, 0)": 0,
    "besseli(0.5, 2)": math.sinh(2) / math.sqrt(math.pi),
    "besseli(0.5, -2)": 1j * math.sinh(2) / math.sqrt(math.pi),
    "besseli(-0.5, -2)": -1j * math.cosh(2) / math.sqrt(math.pi),
    "besseli(-1, -2)": -sum(1 / math.factorial(k) / math.factorial(k + 1) for k in range(20)),
    "polygamma(2, -0.5)": 16 - 14 * 1.2020569031595942,
}  # fmt: skip
# Each goes once through exact matrices, and once through balls.
for text, c in (("1", 1), ("sqrt(2)", ROOT)):
    VALUES |= {
        key.replace("@", text): expected
        for key, expected in {
            "det(@*Z)": c**3 * scipy.linalg.det(Z), "det(kron(@*Z, eye(2)))": c**6 * scipy.linalg.det(Z) ** 2,
            "det(@*A)": 18 * c**3, "inv(@*Z)": scipy.linalg.inv(c * Z), "pinv(@*R)": scipy.linalg.pinv(c * R),
            "pinv(@*1j*R.T)": scipy.linalg.pinv(c * 1j * R.T), "expm(@*Z)": scipy.linalg.expm(c * Z),
            "(@*Z)^-2": scipy.linalg.inv(c * c * Z @ Z), "(@*A)^5": c**5 * A @ A @ A @ A @ A,
            "logm(@*P)": scipy.linalg.logm(c * P), "sqrtm(@*P)": scipy.linalg.sqrtm(c * P),
            "(@*P)^-0.3": scipy.linalg.fractional_matrix_power(c * P, -0.3),
            "absm(@*Z)": scipy.linalg.polar(c * Z)[1],
            "fro(@*Z)": c * math.sqrt(22), "norm(@*Z)": c * SINGULAR[0], "sigma_max(@*Z)": c * SINGULAR[0],
            "sigma(@*Z, 2)": c * SINGULAR[1], "sigma_min(@*R.T)": c * scipy.linalg.svdvals(R)[1],
            "nuc(@*Z)": c * SINGULAR.sum(), "cond(@*Z)": SINGULAR[0] / SINGULAR[2],
            "eig(@*P, 2)": c * EIGEN[1],
            "eig_max(@*P)": c * EIGEN[0], "eig_min(-@*P)": -c * EIGEN[0],
            "spectral_radius(@*Z)": c * abs(scipy.linalg.eigvals(Z)).max(),
        }.items()
    }  # fmt: skip

STATEMENTS = {
    "1 < 2": True, "2 < 2": False, "2 <= 2": True, "pi > 3": True, "3 >= pi": False, "1j == 1j": True,
    "1j != 1": True, "1 < oo": True, "-oo < oo": True,  "A == A.T": False,
    "P == P.H": True, "A != Z": True, "not 1 < 2": False, "1 > 2 and 1/0 > 0": False,
    "1 < 2 or 1/0 > 0": True, "1 < 2 < 2": False, "implies(1 > 2, 1/0 > 0)": True,
    "implies(1 < 2, 1 > 2)": False, "iff(1 > 2, 2 > 3)": True, "iff(1 < 2, 2 > 3)": False,
    "all(1/(3 - k) < 1, (k, 1, 5))": False, "all(k > 9, (k, 1, 0))": True,
    "any(1/(3 - k) >= 1, (k, 1, 5))": True, "any(k > 0, (k, 1, 0))": False, "is_psd(J)": True,
    "is_psd(P)": True, "is_psd(-P)": False, "is_psd([[1, 1], [0, 1]])": False,
    "is_psd(J - eye(3)/10^6)": False, "all(is_psd(P[1:k, 1:k]), (k, 1, 3))": True,
    "same_values(eigvals([[0, -1], [1, 0]]), [1j, -1j])": True, "same_values(eigvals(J), [0, 3, 0])": True,
    "same_values([1, 1, 2], [1, 2, 2])": False, "all(k^2 < 50, (k, 1, oo))": False,
    "any(k^2 > 50, (k, 1, oo))": True, "bounded(1/n, (n, 1, oo))": True,
}  # fmt: skip

NO_VALUE = [
    "1/0", "0^-1", "0^1j", "(1/0)^0", "1^(1/0)", "0*(1/0)", "log(0)", "cot(0)", "atan(1j)", "atanh(-1)",
    "gamma(0)", "gamma(-2)", "loggamma(-1)", "digamma(0)", "zeta(1)", "factorial(-1)", "binomial(-1, 0.5)",
    "mod(1, 0)", "besselj(-0.5, 0)", "oo - oo", "0*oo", "floor(1j)", "max(1j, 0)", "1j < 2",
    "1/0 > 0 or 1 < 2", "iff(1 > 2, 1/0 > 0)", "A[4, 1]", "A[1.5, 1]", "A[2:4, 1:2]", "sigma(R, 3)",
    "inv(J)", "J^-1", "J^-0.5", "logm(J)", "sqrtm(-P)", "A^0.5", "eig_max(A)", "cond(diag(1, 0))",
    "max(k, (k, 1, 0))", "sum(1/k, (k, -1, 1))", "all(1/(3 - k) > 0, (k, 1, 5))", "rank([[1/0]])",
    "sign(1/0)", "im(1/0)", "polygamma(1, -1)", "polygamma(-1, 1)", "besseli(-0.5, 0)", "besseli(1j, 0)",
]  # fmt: skip


def tree(text):
    return Scope(CORE.lexicon, {name: read(written) for name, written in MATRICES.items()}).read(text)


def as_complex(value, system):
    return np.vectorize(to_complex if system.name == "rigorous" else complex, [complex])(value)


def is_abstract(word):
    return any(kind.startswith(("function", "domain", "map", "set")) for kind in word.parameters)


def test_every_core_word_has_a_reference():
    texts = [*VALUES, *STATEMENTS, *(f"{name}(1)" for name in ANALYTIC)]
    covered = {node.head for text in texts for node in tree(text).walk()} | {"rows", "columns"}
    covered |= {"provided"}  # In test_sequences.py.
    words = {word.name for table in (CORE.operators, CORE.functions, CORE.binders) for word in table.values()}
    # Those that only stand for others, or take a domain, a function or a set, have tests of their own.
    others = {
        word.name for word in CORE.operators.values() if word.resolve and not (word.result or word.definition)
    }
    others |= {
        word.name for word in (*CORE.operators.values(), *CORE.functions.values()) if is_abstract(word)
    }
    others |= {
        "clip",
        "relu",
        "sigmoid",
        "softplus",
        "logsumexp",
        "softmax",
        "p_norm",
        "gradient",
        "attained",
        "column_of",
        "listed eigvals",
        "nth_permutation",
        "as_real_vector",
        "is_pd",
    }
    assert words - covered - others == set()


@SYSTEMS
def test_values(system):
    for text, expected in VALUES.items():
        try:
            found = as_complex(evaluate(tree(text), system), system)
        except (NoValue, Undecided) as error:
            pytest.fail(f"{text}: {error}")
        assert found.shape[found.ndim - np.ndim(expected) :] == np.shape(expected), text
        assert np.allclose(found, expected, rtol=1e-9, atol=1e-8), text


@SYSTEMS
def test_statements(system):
    for text, expected in STATEMENTS.items():
        truth = evaluate(tree(text), system)
        assert (truth.true if expected else truth.false) if system.batched else truth is Truth.of(expected), (
            text
        )


@pytest.mark.parametrize("system", [Precise(), Rigorous()])
def test_infinity_equals_itself(system):
    assert evaluate(read("oo == oo and oo <= oo and -oo != oo"), system) is Truth.TRUE


def has_value(node, system):
    try:
        found = evaluate(node, system)
    except NoValue:
        return False
    return not (system.batched and np.isnan(getattr(found, "slack", found)).any())


@SYSTEMS
def test_no_value(system):
    assert [text for text in NO_VALUE if has_value(tree(text), system)] == []


ANALYTIC = {
    name: getattr(sympy, name)
    for name in [
        "exp", "log", "sqrt", "sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "asin", "acos", "atan",
        "asinh", "acosh", "atanh", "gamma", "loggamma", "digamma", "zeta", "erf", "erfc",
    ]
} | {"lambertw": sympy.LambertW}  # fmt: skip


@SYSTEMS
@pytest.mark.parametrize("name", ANALYTIC)
def test_functions_on_and_off_their_branch_cuts(name, system):
    for x in (0.3, -0.3, 2.5, -2.5, 0.5j, 2j, -2j, 1.5 - 0.5j, -1.5 + 2j):
        expected = complex(getattr(mp, name)(x))
        if x.real and x.imag:
            assert cmath.isclose(complex(ANALYTIC[name](sympy.sympify(x)).n()), expected, rel_tol=1e-9)
        # A conjugate leaves the zero of a float with its other sign.
        for written in (f"{x.real} + {x.imag}*1j", f"conj({x.real} - {x.imag}*1j)", str(x)):
            found = as_complex(evaluate(read(f"{name}({written})"), system), system)
            assert cmath.isclose(found, expected, rel_tol=1e-9), written


SCALARS = ["0", "1", "-1", "2", "-2", "0.5", "-1.5", "1j", "-1j", "1 + 1j", "pi", "pi/2", "pi/2*1j"]
SQUARES = ["A", "Z", "P", "J", "-J", "0*J", "diag(1, 0)", "[[0, 1], [0, 0]]"]
WITH_CONDITIONS = [
    word
    for word in (*CORE.operators.values(), *CORE.functions.values())
    if word.requires and word.parameters and word.result and word.name not in ("list", "block")
    if not is_abstract(word)
]


@pytest.mark.parametrize("word", WITH_CONDITIONS, ids=lambda word: word.name)
def test_requires_is_exactly_the_condition_for_a_value(word):
    indices = ["-1", "0", "1", "3", "4"] if len(word.parameters) < 4 else ["0", "2", "4"]
    pools = {
        "scalar": SCALARS, "real": SCALARS[:7] + SCALARS[10:12], "value": SCALARS[:4], "integer": indices,
        "size": indices, "statement": ["1 < 2", "2 < 1"], "vector": ["[0, 1j]"], "multiset": ["[0, 1j]"],
        "hermitian": ["P", "J", "-J"], "psd": ["P", "J", "0*J"],
        "anything": ["[[2]]" if word.name == "as_scalar" else "2"],
    }  # fmt: skip
    kinds = [kind.removesuffix("...") for kind in word.parameters]
    squares = SQUARES if len(kinds) < 3 and word.name not in ("@", "hadamard") else SQUARES[:1]
    system, tried = Rigorous(64), 0
    for texts in itertools.product(*(pools.get(kind, squares) for kind in kinds)):
        # A bare node skips the refusal of constant sizes, and the shortcuts of `resolve`.
        args = tuple(CORE.kinds[kind](tree(text)) for kind, text in zip(kinds, texts, strict=True))
        is_sized = "size" in kinds or word.name == "slice"
        type = COMPLEX if is_sized else word.result(*args) if callable(word.result) else word.result
        required = evaluate(word.read(word.requires, args), system)
        try:
            assert Truth.of(has_value(Call(word, args, type), system)) is required, texts
        except Undecided:
            continue
        tried += 1
    assert tried >= 0.9 * math.prod(len(pools.get(kind, squares)) for kind in kinds)


@pytest.mark.parametrize(
    "text",
    ["inv(X)", "pinv(X)", "expm(X)", "sqrtm(X)", "logm(X)", "X^3", "absm(X)", "det(X)", "rank(X)", "nuc(X)",
     "eig_min(X)", "spectral_radius(X)", "sum(X[k, k]^k, (k, 1, 3))"],
)  # fmt: skip
def test_a_point_with_no_value_spoils_no_other_in_its_batch(text):
    node = Scope(CORE.lexicon, {"X": Name("X", tree("Z").type)}).read(text)
    found = evaluate(node, Floats(), {"X": np.array([P, np.nan * P, 2 * P])})
    assert np.isnan(found[1]).all()
    for k, matrix in ((0, "P"), (2, "(2*P)")):
        assert np.allclose(
            found[k], as_complex(evaluate(tree(text.replace("X", matrix)), Precise(20)), Precise())
        )
