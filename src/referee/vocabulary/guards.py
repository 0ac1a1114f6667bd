"""The kinds of argument, and the checks that are inserted where the tree does not show an argument's kind."""

from collections.abc import Callable

import numpy as np
from mpmath import mp

from referee.arithmetic import Array, NoValue, System, Value, float_matrices, precise, scalars, spectra
from referee.arithmetic.floats import largest_entry
from referee.arithmetic.system import adjoint, as_matrix
from referee.language import ClaimError, Expr
from referee.language.sizes import constant, same_size
from referee.language.terms import ONE
from referee.vocabulary import facts
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Partial

_NOISE = 1e-9
"""How far float64 may stray from real, integer or Hermitian and still be taken for it."""
_REMEDIES = {
    "multiset": "`eigvals` has no order, so it stands only in `same_values`.",
    "map": "Call it at a point, as in `{}(x)`.",
    "function": "Name one of its terms, as in `{}[1]`.",
}


def _of_kind(*kinds: str) -> Callable[[Expr], Expr]:
    def check(node: Expr) -> Expr:
        if node.type.kind not in kinds:
            wanted = facts.KINDS.get(kinds[0], f"a {kinds[0]}")
            remedy = _REMEDIES.get(node.type.kind, "").format(_brief(node))
            raise ClaimError(
                f"needs {wanted}, but `{_brief(node)}` is {facts.describe(node)}",
                remedy,
            )
        return node

    return check


def _brief(node: Expr) -> str:
    text = str(node) if node.nodes < 200 else "..."
    return text if len(text) <= 60 else text[:57] + "..."


def _unless(fact: str) -> Callable[[Expr], Expr | None]:
    return lambda node: node if node.known(fact) else None


def _checked(truth: Value, value: Value, problem: str) -> Value:
    if not truth.decided():
        raise NoValue(problem)
    return value


def _to_scalar(node: Expr) -> Expr | None:
    if node.head == "as_matrix":
        return node.args[0]
    return None if facts.is_single(node) else _of_kind("scalar")(node)


def _to_matrix(node: Expr) -> Expr | None:
    if node.head == "as_scalar":
        return node.args[0]
    return None if node.type.kind == "scalar" else _of_kind("matrix")(node)


AS_SCALAR = CORE.operator(
    "as_scalar(A: anything)",
    spelling="",
    resolve=_to_scalar,
    result=lambda a: facts.scalar(a.type.facts),
    requires=ALWAYS,
    partials=(Partial("d"),),
    shared=lambda system, a: a[..., 0, 0][()],
)
AS_MATRIX = CORE.operator(
    "as_matrix(x: anything)",
    spelling="",
    resolve=_to_matrix,
    result=lambda x: facts.matrix(ONE, ONE, x.type.facts),
    requires=ALWAYS,
    partials=(Partial("d"),),
    shared=lambda system, x: as_matrix(x),
)
AS_REAL = CORE.operator(
    "as_real(x: scalar)",
    spelling="",
    resolve=lambda x: x if x.type.kind == "scalar" and x.known("real") else None,
    result=facts.scalar(real=True),
    requires="im(x) == 0",
    floats=lambda x: np.where(abs(x.imag) <= _NOISE * abs(x.real), x.real, np.nan),
    shared=lambda system, x: _checked(system.equal(x, mp.re(x)), x, "a number that must be real is not"),
    rigorous=scalars.as_real,
)
AS_INTEGER = CORE.operator(
    "as_integer(x: real)",
    spelling="",
    resolve=lambda x: x if x.type.kind == "scalar" and x.known("integer") else None,
    result=lambda x: facts.scalar(x.type.facts, integer=True),
    requires="floor(x) == x",
    floats=lambda x: np.where(abs(x - np.rint(x)) <= _NOISE, np.rint(x), np.nan),
    shared=lambda system, x: _checked(
        system.equal(x, mp.nint(x)), mp.nint(x), "a number that must be an integer is not"
    ),
    rigorous=scalars.as_integer,
)


def _nearly_hermitian(a: Array) -> Array:
    return np.where(as_matrix(largest_entry(a - adjoint(a)) <= _NOISE * largest_entry(a)), a, np.nan)


def is_hermitian(system: System, a: Array) -> Value:
    return system.same(a, adjoint(a))


AS_HERMITIAN = CORE.operator(
    "as_hermitian(A: square)",
    spelling="",
    resolve=_unless("hermitian"),
    result=lambda a: facts.like(a, a.type.facts, hermitian=True),
    requires="A == A.H",
    floats=_nearly_hermitian,
    shared=lambda system, a: _checked(
        is_hermitian(system, a), a, "a matrix that must be symmetric or Hermitian is not"
    ),
)
_NOT_PSD = "a matrix that must be semidefinite is not"
AS_PSD = CORE.operator(
    "as_psd(A: hermitian)",
    spelling="",
    resolve=_unless("psd"),
    result=lambda a: facts.like(a, a.type.facts, psd=True),
    requires="is_psd(A)",
    floats=lambda a: np.where(as_matrix(float_matrices.semidefinite(a).slack >= -_NOISE), a, np.nan),
    precise=lambda a: _checked(precise.semidefinite(a), a, _NOT_PSD),
    rigorous=lambda a: _checked(spectra.semidefinite(a), a, _NOT_PSD),
)


def is_infinity(node: Expr) -> bool:
    return node.head == "oo" or (node.head == "negate" and node.args[0].head == "oo")


def _end(wrong_infinity: str) -> Callable[[Expr], Expr]:
    def check(node: Expr) -> Expr:
        if is_infinity(node) and node.head == wrong_infinity:
            raise ClaimError("runs upwards: only its first end may be `-oo`, and only its last `oo`")
        return node if is_infinity(node) else AS_INTEGER(AS_SCALAR(node))

    return check


def _scalar(node: Expr) -> Expr:
    return node if node.type.kind == "scalar" else AS_SCALAR(node)


def _square(node: Expr) -> Expr:
    node = AS_MATRIX(node)
    if not same_size(node.rows, node.columns):
        raise ClaimError(f"needs a square matrix, but `{_brief(node)}` is {facts.describe(node)}")
    return node


def _vector(node: Expr) -> Expr:
    node = AS_MATRIX(node)
    if constant(node.columns) != 1:
        raise ClaimError(
            f"needs a vector, but `{_brief(node)}` is {facts.describe(node)}", "A vector is a column."
        )
    return node


CORE.kinds.update(
    anything=_of_kind("scalar", "matrix", "statement", "multiset"),
    function=_of_kind("function"),
    domain=_of_kind("domain"),
    map=_of_kind("map"),
    set=_of_kind("set"),
    space=lambda node: AS_INTEGER(AS_SCALAR(node)),
    statement=_of_kind("statement"),
    value=_of_kind("scalar", "matrix"),
    scalar=_scalar,
    real=lambda node: AS_REAL(_scalar(node)),
    integer=lambda node: AS_INTEGER(AS_SCALAR(node)),
    size=lambda node: AS_INTEGER(AS_SCALAR(node)),
    start=_end("oo"),
    end=_end("negate"),
    matrix=lambda node: node if node.is_matrix else AS_MATRIX(node),
    square=_square,
    vector=_vector,
    hermitian=lambda node: AS_HERMITIAN(_square(node)),
    psd=lambda node: AS_PSD(_square(node)),
    multiset=lambda node: node if node.type.kind == "multiset" else _vector(node),
)
