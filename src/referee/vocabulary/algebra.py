"""The constants and the arithmetic signs, for scalars and for matrices."""

import operator
from collections.abc import Callable
from functools import partial
from math import log10

import numpy as np
from mpmath import mp

from referee.arithmetic import Array, System, Truth, Value, floats, precise, rigorous, scalars, spectra
from referee.arithmetic import float_matrices as batched
from referee.arithmetic import rigorous_matrices as enclosed
from referee.arithmetic.system import as_matrix
from referee.language import Call, ClaimError, Expr, Number, Type
from referee.language.limits import MAX_POWER_DIGITS
from referee.language.sizes import constant, same_size
from referee.language.terms import COMPLEX, NONNEGATIVE, ONE
from referee.vocabulary import facts
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import AS_PSD, AS_SCALAR
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Partial, Word, is_whole, off_the_negative_axis

CORE.operator(
    "pi",
    result=NONNEGATIVE,
    requires=ALWAYS,
    floats=lambda: np.float64(np.pi),
    precise=lambda: +mp.pi,
    rigorous=rigorous.pi,
    has_closed_form=True,
    sympy="pi",
    numpy="np.pi",
    mpmath="+mp.pi",
)
CORE.operator(
    "1j",
    result=COMPLEX,
    requires=ALWAYS,
    floats=lambda: np.complex128(1j),
    precise=lambda: mp.j,
    rigorous=lambda: scalars.UNIT,
    sympy="I",
    python="1j",
)
CORE.operator(
    "oo",
    result=NONNEGATIVE,
    requires=ALWAYS,
    may_be_infinite=True,
    floats=lambda: np.float64(np.inf),
    precise=lambda: mp.inf,
    rigorous=lambda: scalars.INFINITY,
    numpy="np.inf",
    mpmath="mp.inf",
)


def matched(name: str) -> Callable[..., Expr | None]:
    """Beside a scalar, a 1 x 1 matrix is a scalar."""

    def resolve(*args: Expr) -> Expr | None:
        if any(arg.type.kind == "scalar" for arg in args) and any(map(facts.is_single, args)):
            return CORE.operators[name](*(AS_SCALAR(arg) if facts.is_single(arg) else arg for arg in args))
        return None

    return resolve


def _sum_type(a: Expr, b: Expr) -> Type:
    facts.require_same_shape(a, b)
    if a.is_matrix:
        return facts.like(a, facts.common(a, b), hermitian=facts.are_adjoint(a, b))
    return facts.scalar(facts.common(a, b), real=_are_conjugate(a, b))


def _difference_type(a: Expr, b: Expr) -> Type:
    facts.require_same_shape(a, b)
    return facts.like(a, facts.common(a, b) & facts.SIGNED)


def _are_conjugate(a: Expr, b: Expr) -> bool:
    return (a == b and a.known("real")) or any(
        x.head == "conj" and x.args[0] == y for x, y in ((a, b), (b, a))
    )


def _alike(function: Callable[..., Value]) -> Callable[..., Value]:
    return lambda system, *args: function(*args)


ADD = CORE.operator(
    "+(a: value, b: value)",
    resolve=matched("+"),
    result=_sum_type,
    requires=ALWAYS,
    partials=(Partial("d"), Partial("d")),
    shared=_alike(operator.add),
    has_closed_form=True,
)
SUBTRACT = CORE.operator(
    "-(a: value, b: value)",
    resolve=matched("-"),
    result=_difference_type,
    requires=ALWAYS,
    partials=(Partial("d"), Partial("-d")),
    shared=_alike(operator.sub),
)
CORE.operator(
    "negate(a: value)",
    result=lambda a: facts.like(a, a.type.facts & facts.SIGNED),
    requires=ALWAYS,
    partials=(Partial("-d"),),
    shared=_alike(operator.neg),
)


def _which_product(a: Expr, b: Expr) -> Expr | None:
    if (
        a.is_matrix
        and b.is_matrix
        and (same_size(a.columns, b.rows) or not any(map(facts.is_single, (a, b))))
    ):
        return MATMUL(a, b)
    for factor, other in ((a, b), (b, a)):
        if other.is_matrix and not facts.is_single(other):
            return SCALE(factor, other)
    return None


def _matmul_type(a: Expr, b: Expr) -> Type:
    if not same_size(a.columns, b.rows):
        remedy = "The columns of the first must be the rows of the second, for all sizes. Is a `.T` missing?"
        if constant(a.columns) == 1:
            remedy = "A vector is a column: write `u.T * v` or `dot(u, v)`."
        raise ClaimError(f"cannot multiply {facts.describe(a)} by {facts.describe(b)}", remedy)
    return facts.matrix(a.rows, b.columns, facts.of_product(a, b))


def _scaled_type(factor: Expr, a: Expr) -> Type:
    kept = {"hermitian"} if factor.known("real") else set()
    return facts.like(
        a, a.type.facts & (factor.type.facts | kept), psd=factor.known("nonnegative") and a.known("psd")
    )


MULTIPLY = CORE.operator(
    "*(a: scalar, b: scalar)",
    resolve=_which_product,
    result=lambda a, b: facts.scalar(facts.common(a, b), nonnegative=_are_conjugate(a, b)),
    requires=ALWAYS,
    partials=(Partial("d*b"), Partial("a*d")),
    shared=_alike(operator.mul),
    has_closed_form=True,
)
MATMUL = CORE.operator(
    "@(A: matrix, B: matrix)",
    spelling="*",
    result=_matmul_type,
    requires=ALWAYS,
    partials=(Partial("d*B"), Partial("A*d")),
    shared=lambda system, a, b: system.matmul(a, b),
)
SCALE = CORE.operator(
    "scale(c: scalar, A: matrix)",
    spelling="*",
    result=_scaled_type,
    requires=ALWAYS,
    partials=(Partial("d*A"), Partial("c*d")),
    shared=lambda system, c, a: as_matrix(c) * a,
)


def _matrix_quotient(a: Expr, b: Expr) -> Expr | None:
    return SCALE(DIVIDE(ONE, b), a) if a.is_matrix and not facts.is_single(a) else None


DIVIDE = CORE.operator(
    "/(a: scalar, b: scalar)",
    resolve=_matrix_quotient,
    result=lambda a, b: facts.scalar(facts.common(a, b) - {"integer"}),
    requires="b != 0",
    partials=(Partial("d/b"), Partial("-a*d/b^2")),
    floats=floats.divide,
    precise=precise.without_poles(operator.truediv),
    rigorous=operator.truediv,
)


def _is_even(exponent: Expr) -> bool:
    if exponent.head == "*":
        return exponent.known("integer") and any(
            _is_even(arg) for arg in exponent.args if arg.known("integer")
        )
    return exponent.nodes < 20 and (value := constant(exponent)) is not None and value % 2 == 0


def _digits(node: Expr) -> float:
    """About log10 of a numeral or of a tower of them, and 0 for anything else."""
    if isinstance(node, Number):
        return log10(abs(node.value.numerator) or 1) - log10(node.value.denominator)
    if node.head == "^":
        return _digits(node.args[0]) * 10 ** min(_digits(node.args[1]), 100)
    return 0


def _power_type(base: Expr, exponent: Expr) -> Type:
    if abs(_digits(base)) * 10 ** min(_digits(exponent), 100) > MAX_POWER_DIGITS:
        raise ClaimError(
            f"this power has more than {MAX_POWER_DIGITS:,} digits", "Compare logarithms instead."
        )
    return facts.scalar(
        integer=base.known("integer") and exponent.known("integer") and exponent.known("nonnegative"),
        real=base.known("real") and exponent.known("integer"),
        nonnegative=(base.known("nonnegative") and exponent.known("real"))
        or (base.known("real") and _is_even(exponent)),
    )


CORE.operator(
    "^(a: scalar, p: scalar)",
    resolve=lambda a, p: MATRIX_POWER(a, p) if a.is_matrix and not facts.is_single(a) else None,
    result=_power_type,
    requires="a != 0 or p == 0 or re(p) > 0",
    partials=(
        Partial(
            "p*a^(p - 1)*d", f"{is_whole('p')} or {off_the_negative_axis('a')}", f"{is_whole('p')} or a != 0"
        ),
    ),
    real_where="a >= 0",
    elementary="exp(p*log(a))",
    floats=floats.power,
    precise=precise.power,
    rigorous=rigorous.power,
)


def _matrix_power_type(a: Expr, p: Expr) -> Type:
    # A power that is not whole has a value only for a semidefinite matrix, and is then semidefinite.
    fractional = (value := constant(p)) is not None and value.denominator > 1
    natural = p.known("integer") and p.known("nonnegative")
    return facts.like(
        a,
        a.type.facts & ({"real", "hermitian", "psd"} | (facts.ENTRYWISE if natural else set())),
        psd=fractional or (a.known("hermitian") and _is_even(p)),
    )


def _whole_power(system: System, inverse: Callable[[Array], Array], a: Array, exponent: int) -> Array:
    base = inverse(a) if exponent < 0 else a
    result = base if exponent else system.integers(np.eye(len(a), dtype=int))
    for bit in bin(abs(exponent))[3:]:
        result = system.matmul(result, result)
        result = system.matmul(result, base) if bit == "1" else result
    return result


def _matrix_power(frame: Frame, node: Call) -> Array:
    system, (a, p) = frame.system, map(frame, node.args)
    psd = partial(frame, AS_PSD(node.args[0]))
    if system.batched:
        whole = p == np.rint(p)
        if whole.all():
            return batched.integer_power(a, p)
        fractional = batched.psd_power(psd(), p)
        if node.args[0].known("psd") or not whole.any():
            return fractional
        return np.where(as_matrix(whole), batched.integer_power(a, np.where(whole, p, 0)), fractional)
    if system.name == "precise":
        return _whole_power(system, precise.inv, a, int(p)) if mp.isint(p) else precise.psd_power(psd(), p)
    whole = scalars.is_integer(p)
    if whole is Truth.TRUE:
        return _whole_power(system, enclosed.inv, a, system.integer(p))
    if not node.args[0].known("psd") or scalars.is_zero(p) is Truth.UNKNOWN:
        whole.decided()
    return spectra.psd_power(psd(), p)


MATRIX_POWER: Word = CORE.operator(
    "matrix_power(A: square, p: real)",
    spelling="^",
    # So that all that is known of the inverse applies.
    resolve=lambda a, p: CORE.functions["inv"](a) if p.nodes < 3 and constant(p) == -1 else None,
    result=_matrix_power_type,
    requires="(floor(p) == p or is_psd(A)) and (p >= 0 or det(A) != 0)",
    partials=(Partial("sum(A^j*d*A^(p - 1 - j), (j, 0, p - 1))", "floor(p) == p and p >= 0"),),
    lazy=_matrix_power,
)
