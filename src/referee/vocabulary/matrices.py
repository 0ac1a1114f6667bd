"""Functions of matrices, and their spectra."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from referee.arithmetic import Truth, Value, float_matrices, precise, rigorous_matrices, spectra
from referee.language import Call, ClaimError, Expr, Type
from referee.language.sizes import at_most, same_size
from referee.language.terms import NATURAL, NONNEGATIVE, ONE, REAL, STATEMENT, ZERO
from referee.vocabulary import facts
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import is_hermitian
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Partial

_KEPT_BY_INVERSES = frozenset({"real", "hermitian", "psd"})


def _routine(
    header: str, doc: str, result: Type | Callable[..., Type], enclosing: ModuleType, **entry: Any
) -> None:
    """A word whose routine has its name in each system's module."""
    name = header.partition("(")[0]
    modules = {"floats": float_matrices, "precise": precise, "rigorous": enclosing}
    meanings = {system: getattr(module, name) for system, module in modules.items()}
    CORE.function(header, doc, result=result, **{"requires": ALWAYS} | meanings | entry)


def _inverse_type(a: Expr) -> Type:
    return facts.matrix(a.columns, a.rows, a.type.facts & _KEPT_BY_INVERSES)


def _determinant_type(a: Expr) -> Type:
    product = [factor for factor, _ in facts.factors(a)]
    return facts.scalar(
        a.type.facts - {"nonnegative"},
        real=a.known("hermitian") or all(factor.known("hermitian") for factor in product),
        nonnegative=a.known("psd") or all(factor.known("psd") for factor in product),
    )


def _smaller_side(a: Expr) -> Expr:
    """A side of 1 need not be the smaller: inside a proof, the other may be 0."""
    if at_most(a.rows, a.columns):
        return a.rows
    return a.columns if at_most(a.columns, a.rows) else CORE.functions["min"](a.rows, a.columns)


_routine(
    "inv(A: square)",
    "The inverse.",
    _inverse_type,
    rigorous_matrices,
    requires="det(A) != 0",
    partials=(Partial("-inv(A)*d*inv(A)"),),
    notation="A^-1",
    numpy="np.linalg.inv({})",
    mpmath="array(mp.inverse(matrix({})))",
)
_routine(
    "pinv(A: matrix)",
    "The Moore-Penrose inverse.",
    _inverse_type,
    rigorous_matrices,
    notation="A^+",
    numpy="np.linalg.pinv({})",
)
_routine(
    "det(A: square)",
    "The determinant.",
    _determinant_type,
    rigorous_matrices,
    partials=(Partial("det(A)*tr(inv(A)*d)"),),
    sympy="Determinant",
    numpy="np.linalg.det({})",
    mpmath="mp.det(matrix({}))",
)
_routine("rank(A: matrix)", "The rank.", NATURAL, rigorous_matrices, numpy="np.linalg.matrix_rank({})")
_routine(
    "expm(A: square)",
    "The matrix exponential.",
    lambda a: facts.like(a, a.type.facts & {"real"}, psd=a.known("hermitian")),
    rigorous_matrices,
    partials=(Partial("expm(block([[A, d], [0*A, A]]))[1:rows(A), rows(A) + 1:2*rows(A)]"),),
    mpmath="array(mp.expm(matrix({})))",
)
_routine(
    "logm(A: psd)",
    "The logarithm of a positive definite matrix.",
    lambda a: facts.like(a, a.type.facts & {"real"}, hermitian=True),
    spectra,
    requires="det(A) != 0",
    numpy="""def logm(A):
    values, U = np.linalg.eigh(A)
    return U * np.log(values) @ U.conj().T""",
    mpmath="array(mp.logm(matrix({})))",
)
CORE.function(
    "tr(A: square)",
    "The trace.",
    result=lambda a: facts.scalar(facts.of_trace(a)),
    requires=ALWAYS,
    partials=(Partial("tr(d)"),),
    shared=lambda system, a: np.trace(a, axis1=-2, axis2=-1),
    sympy="Trace",
    python="np.trace({})",
)
CORE.define(
    "sqrtm(A: psd)",
    "A^0.5",
    "The semidefinite square root.",
    result=lambda a: facts.like(a, a.type.facts & _KEPT_BY_INVERSES),
)
CORE.define("absm(A: matrix)", "sqrtm(A.H * A)", floats=float_matrices.absm)
CORE.define("dot(u: vector, v: vector)", "(u.H * v)[1, 1]", "`u.H * v`")
CORE.define(
    "fro(A: matrix)",
    "sqrt(tr(A.H * A))",
    floats=lambda a: np.linalg.norm(a, axis=(-2, -1)),
    notation="‖A‖_F",
    numpy="np.linalg.norm({})",
)

_routine(
    "singular_values(A: matrix)",
    "The vector of the min(rows, columns) singular values, largest first.",
    lambda a: facts.matrix(_smaller_side(a), ONE, NONNEGATIVE.facts),
    spectra,
    numpy="np.linalg.svdvals({})[:, None]",
    mpmath="array(mp.svd(matrix({}), compute_uv=False))",
)
CORE.define(
    "sigma(A: matrix, j: integer)",
    "singular_values(A)[j]",
    "The j-th largest singular value.",
    notation="sigma_j(A)",
    numpy="np.linalg.svdvals({})[{} - 1]",
)
CORE.define("sigma_max(A: matrix)", "sigma(A, 1)", numpy="np.linalg.svdvals({})[0]")
CORE.define(
    "sigma_min(A: matrix)",
    "sigma(A, rows(singular_values(A)))",
    "The last singular value.",
    numpy="np.linalg.svdvals({})[-1]",
)
CORE.define(
    "norm(A: matrix)",
    "sigma_max(A)",
    "The operator 2-norm; a vector's length.",
    notation="‖A‖_2",
    numpy="np.linalg.norm({}, 2)",
)
CORE.define("cond(A: matrix)", "sigma_max(A)/sigma_min(A)", numpy="np.linalg.cond({})")
CORE.define(
    "nuc(A: matrix)",
    "sum(sigma(A, j), (j, 1, rows(singular_values(A))))",
    "The sum of the singular values.",
    notation="‖A‖_∗",
    numpy="np.linalg.norm({}, 'nuc')",
)

_routine(
    "eigenvalues(A: hermitian)",
    "The vector of a Hermitian matrix's eigenvalues, largest first.",
    lambda a: facts.matrix(a.rows, ONE, REAL.facts, nonnegative=a.known("psd")),
    spectra,
    numpy="np.linalg.eigvalsh({})[::-1, None]",
    mpmath="array(mp.eigh(matrix({}), eigvals_only=True))[::-1]",
)
CORE.define(
    "eig(A: hermitian, j: integer)",
    "eigenvalues(A)[j]",
    "The j-th largest eigenvalue.",
    notation="lambda_j(A)",
    numpy="np.linalg.eigvalsh({})[-{}]",
)
CORE.define(
    "eig_max(A: hermitian)", "eig(A, 1)", notation="lambda_max(A)", numpy="np.linalg.eigvalsh({})[-1]"
)
CORE.define(
    "eig_min(A: hermitian)", "eig(A, rows(A))", notation="lambda_min(A)", numpy="np.linalg.eigvalsh({})[0]"
)

_routine(
    "eigvals(A: square)",
    "The eigenvalues of any square matrix, in no order.",
    lambda a: Type("multiset", shape=(a.rows, ONE)),
    spectra,
    numpy="np.linalg.eigvals({})",
)
CORE.function(
    "spectral_radius(A: square)",
    "The largest modulus of an eigenvalue.",
    result=NONNEGATIVE,
    requires=ALWAYS,
    floats=lambda a: abs(float_matrices.eigvals(a)).max(axis=(-2, -1)),
    precise=lambda a: abs(precise.eigvals(a)).max(),
    rigorous=spectra.spectral_radius,
    numpy="max(abs(np.linalg.eigvals({})))",
    mpmath="max(map(abs, mp.eig(matrix({}))[0]))",
)


def _as_many(u: Expr, v: Expr) -> Type:
    if not same_size(u.rows, v.rows):
        raise ClaimError(
            f"one side has {u.rows} values and the other {v.rows}", "They must agree for all sizes."
        )
    return STATEMENT


_routine(
    "same_values(u: multiset, v: multiset)",
    "Equality as multisets.",
    _as_many,
    spectra,
    numpy="np.allclose(np.poly(np.ravel({})), np.poly(np.ravel({})))",
)


def _is_psd(frame: Frame, node: Call) -> Value:
    system, a = frame.system, frame(node.args[0])
    semidefinite = {"floats": float_matrices, "precise": precise, "rigorous": spectra}[
        system.name
    ].semidefinite
    if node.args[0].known("hermitian"):
        return semidefinite(a)
    hermitian = is_hermitian(system, a)
    if system.batched:
        return float_matrices.beyond(hermitian, semidefinite(a))
    # A semidefinite matrix is its own Hermitian part, so that part can refute even at a tie.
    return hermitian if hermitian is Truth.FALSE else hermitian & semidefinite(frame(_hermitian_part(node)))


def _hermitian_part(node: Call) -> Expr:
    return CORE.operators["+"](node.args[0], CORE.operators["H"](node.args[0]))


def _loewner(larger: Expr, smaller: Expr) -> Expr:
    """A literal 0 stands for the matrix of zeros."""
    if ZERO in (larger, smaller):
        return CORE.functions["is_psd"](larger if smaller == ZERO else CORE.operators["negate"](smaller))
    return CORE.functions["is_psd"](CORE.operators["-"](larger, smaller))


CORE.operator("⪰(A: value, B: value)", resolve=_loewner)
CORE.operator("⪯(A: value, B: value)", resolve=lambda a, b: _loewner(b, a))
CORE.function(
    "is_psd(A: square)",
    "Hermitian, with no negative eigenvalue.",
    result=STATEMENT,
    requires=ALWAYS,
    lazy=_is_psd,
    notation="A ⪰ 0",
    numpy="def is_psd(A):\n    return np.allclose(A, A.conj().T) and np.linalg.eigvalsh(A)[0] > -1e-12",
)
CORE.define("is_pd(A: square)", "is_psd(A) and det(A) != 0", "Hermitian, with positive eigenvalues.")
