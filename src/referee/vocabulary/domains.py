"""The domains of `let`."""

from collections.abc import Callable
from functools import partial

from referee.language import Expr, Type
from referee.language.terms import COMPLEX, INTEGER, ONE, REAL
from referee.vocabulary import facts
from referee.vocabulary.domain import ENTRIES, Form
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS

_IS_REAL = "X == conj(X)"
_IS_INTEGER = "im(X) == 0 and floor(re(X)) == re(X)"


def _form(name: str, value: str, *let: str, square_only: bool = False, weight: float = 1) -> Form:
    return Form(name, value, let, square_only, weight)


CORE.domain(
    "complex",
    "A complex number.",
    lambda: COMPLEX,
    ALWAYS,
    _form("any", "x + 1j*y", "x, y in real", weight=4),
    _form("real", "x", "x in real"),
    _form("imaginary", "1j*y", "y in real"),
    _form("polar", "r*(1 + 1j*t)/(1 - 1j*t)", "r, t in real"),
    _form("unit", "(1 + 1j*t)/(1 - 1j*t)", "t in real"),
)
CORE.domain("real", "A real number.", lambda: REAL, "im(X) == 0")
CORE.domain("integer", "An integer.", lambda: INTEGER, _IS_INTEGER)
CORE.domain(
    "..(first: real, last: real)",
    "The integers of a range, ends included.",
    lambda first, last: INTEGER.given(nonnegative=first.known("nonnegative")),
    f"{_IS_INTEGER} and first <= re(X) <= last",
)
for _left, _above in (("(", "<"), ("[", "<=")):
    for _right, _below in ((")", "<"), ("]", "<=")):
        CORE.domain(
            f"{_left}{_right}(low: real, high: real)",
            "A real interval.",
            lambda low, high: REAL.given(nonnegative=low.known("nonnegative")),
            f"im(X) == 0 and low {_above} re(X) {_below} high",
        )


def _column(*known: str) -> Callable[[Expr], Type]:
    return lambda m: facts.matrix(m, ONE, frozenset(known))


def _square(*known: str) -> Callable[[Expr], Type]:
    return lambda m: facts.matrix(m, m, frozenset(known))


def _rectangle(*known: str) -> Callable[[Expr, Expr], Type]:
    return lambda m, n: facts.matrix(m, n, frozenset(known))


def _each_entry(statement: str) -> str:
    return f"all(all({statement}, (j, 1, columns(X))), (i, 1, rows(X)))"


def _where(condition: str, rows: str = "m", columns: str = "m") -> str:
    return f"matrix(1 if {condition} else 0, (i, 1, {rows}), (j, 1, {columns}))"


_BELOW, _DIAGONAL = _where("i > j"), _where("i == j", columns="n")
_TRIANGLE = f"(eye(m) + hadamard(T, {_BELOW}))"
_SIGNS = "diag(matrix(1 if s[i] >= 0 else -1, (i, 1, m), (j, 1, 1)))"
_WEIGHTS = "d in nonnegative(m, 1)"


def _matrix_corners(prefix: str, hermitian: str, unitary: str) -> tuple[Form, ...]:
    free, column = f"A in {prefix}matrix(m, n)", f"v in {prefix}vector(m)"
    square = partial(_form, square_only=True)
    return (
        _form("diagonal", f"diag(v)*{_DIAGONAL}", column),
        _form("triangular", f"hadamard(A, {_where('i <= j', columns='n')})", free),
        _form("nilpotent", f"hadamard(A, {_where('i < j', columns='n')})", free, weight=0.5),
        _form("weighted shift", f"diag(v)*{_where('j == i + 1', columns='n')}", column, weight=0.5),
        _form(
            "low rank", "B*C", "r in 1..min(m, n)", f"B in {prefix}matrix(m, r)", f"C in {prefix}matrix(r, n)"
        ),
        _form(
            "singular values",
            f"U*diag(d)*{_DIAGONAL}*V",
            f"U in {unitary}(m)",
            _WEIGHTS,
            f"V in {unitary}(n)",
            weight=2,
        ),
        square(hermitian, "A", f"A in {hermitian}(m)"),
        square("skew", "A - A.H", free, weight=0.5),
        square(unitary, "U", f"U in {unitary}(m)", weight=0.5),
        square(f"scaled {unitary}", "c*U", "c in (0, oo)", f"U in {unitary}(m)", weight=0.5),
        square("eigenvalues", "S*diag(v)*inv(S)", f"S in {prefix}matrix(m, m)", column),
    )


CORE.domain("vector(m: size)", "A real column.", _column("real"), _IS_REAL)
CORE.domain(
    "ball(m: size, R: real)",
    "A real column of length at most R.",
    lambda m, radius: _column("real")(m),
    f"{_IS_REAL} and R >= 0 and re(dot(X, X)) <= R^2",
    # The inverse of a stereographic projection, which takes the unit sphere to itself.
    _form("any", "2*R/(1 + dot(v, v))*v", "v in vector(m)", weight=2),
    _form("sphere", "R*U[:, 1]", "U in orthogonal(m)"),
)
CORE.domain(
    "positive(m: size)",
    "Entries > 0.",
    _column("nonnegative"),
    f"{_IS_REAL} and {_each_entry('re(X[i, j]) > 0')}",
)
CORE.domain(
    "probability(m: size)",
    "Entries > 0 that sum to 1.",
    _column("nonnegative"),
    f"{CORE.domains['positive'].member} and sum(X[i], (i, 1, m)) == 1",
    _form("any", "v/(ones(1, m)*v)", "v in positive(m)"),
)
CORE.domain(
    "matrix(m: size, n: size)",
    "A real matrix.",
    _rectangle("real"),
    _IS_REAL,
    ENTRIES,
    *_matrix_corners("", "symmetric", "orthogonal"),
)
CORE.domain(
    "nonnegative(m: size, n: size)",
    "Entries >= 0.",
    _rectangle("nonnegative"),
    f"{_IS_REAL} and {_each_entry('re(X[i, j]) >= 0')}",
)
CORE.domain(
    "stochastic(m: size)",
    "Entries >= 0, and each row sums to 1.",
    _square("nonnegative"),
    f"{CORE.domains['nonnegative'].member} and X*ones(m, 1) == ones(m, 1)",
    _form("any", "inv(diag(A*ones(m, 1)))*A", "A in nonnegative(m, m)", weight=4),
    _form("reversible", "inv(diag((A + A.T)*ones(m, 1)))*(A + A.T)", "A in nonnegative(m, m)"),
)
CORE.domain(
    "complex vector(m: size)",
    "A complex column.",
    _column(),
    ALWAYS,
    _form("any", "u + 1j*v", "u, v in vector(m)", weight=3),
    _form("real", "v", "v in vector(m)"),
    _form(
        "polar",
        "matrix(r[i]*(1 + 1j*t[i])/(1 - 1j*t[i]), (i, 1, m), (j, 1, 1))",
        "r, t in vector(m)",
    ),
)
CORE.domain(
    "complex matrix(m: size, n: size)",
    "A complex matrix.",
    _rectangle(),
    ALWAYS,
    _form("any", "A + 1j*B", "A, B in matrix(m, n)", weight=6),
    _form("real", "A", "A in matrix(m, n)", weight=12),
    *_matrix_corners("complex ", "hermitian", "unitary"),
)

_IS_DIAGONAL = _each_entry("i == j or X[i, j] == 0")
_IS_UNITARY = "X.H*X == eye(m) and X*X.H == eye(m)"

CORE.domain(
    "diagonal(m: size)",
    "A real diagonal matrix.",
    _square("real", "hermitian"),
    f"{_IS_REAL} and {_IS_DIAGONAL}",
    _form("any", "diag(v)", "v in vector(m)"),
)
CORE.domain(
    "complex diagonal(m: size)",
    "A complex diagonal matrix.",
    _square(),
    _IS_DIAGONAL,
    _form("any", "diag(v)", "v in complex vector(m)"),
)
CORE.domain(
    "normal(m: size)",
    "A complex matrix that commutes with its adjoint.",
    _square(),
    "X*X.H == X.H*X",
    _form("any", "U*D*U.H", "U in unitary(m)", "D in complex diagonal(m)", weight=4),
    _form("diagonal", "D", "D in complex diagonal(m)"),
    _form("hermitian", "A", "A in hermitian(m)"),
    _form("unitary", "U", "U in unitary(m)"),
    _form("real skew", "c*eye(m) + A - A.T", "c in real", "A in matrix(m, m)"),
)


def _over_field(prefix: str, hermitian: str, unitary: str, known: tuple[str, ...], condition: str) -> None:
    """The domains that come in a real and a complex kind."""
    field, basis = "complex" if prefix else "real", f"U in {unitary}(m)"
    factor = f"T in {prefix}matrix(m, m)"
    # One real matrix A holds all the parameters of a Hermitian or skew matrix, and none twice.
    below, above = f"hadamard(A, {_BELOW})", f"hadamard(A, {_BELOW}.T)"
    symmetric, skew = f"({above} + {above}.T + hadamard(A, eye(m)))", f"({below} - {below}.T)"
    free, generator = "A in matrix(m, m)", f"{skew} + 1j*{symmetric}" if prefix else skew

    band = f"diag(v)*{_where('i == j + 1')}"
    chain = f"(eye(m) + {band})"

    def real(domain: str, weight: float) -> tuple[Form, ...]:
        return (_form("real", "A", f"A in {domain}(m)", weight=weight),) if prefix else ()

    CORE.domain(
        f"{hermitian}(m: size)",
        f"A {field} matrix that equals its adjoint.",
        _square(*known, "hermitian"),
        f"{condition}X == X.H",
        _form("any", f"{symmetric} + 1j*{skew}" if prefix else symmetric, free, weight=4),
        _form("eigenvalues", "U*diag(v)*U.H", basis, "v in vector(m)", weight=2),
        _form("diagonal", "diag(v)", "v in vector(m)", weight=1.5),
        _form("tridiagonal", f"diag(d) + {band} + ({band}).H", "d in vector(m)", f"v in {prefix}vector(m)"),
        _form("semidefinite", "A", f"A in {prefix}psd(m)", weight=0.5),
        *real("symmetric", 8),
    )
    CORE.domain(
        f"{unitary}(m: size)",
        f"A {field} matrix whose adjoint is its inverse.",
        _square(*known),
        condition + _IS_UNITARY,
        # Cayley's transform misses the eigenvalue -1; with signs it reaches every member.
        _form("any", f"{_SIGNS}*(2*inv(eye(m) + {generator}) - eye(m))", free, "s in vector(m)", weight=4),
        _form("reflection", "eye(m) - 2*v*v.H/dot(v, v)", f"v in {prefix}vector(m)"),
        _form("signs", _SIGNS, "s in vector(m)", weight=0.5),
        *real("orthogonal", 3),
    )

    def spectra(weights: str) -> tuple[Form, ...]:
        return (
            _form("any", f"{_TRIANGLE}*diag(d)*{_TRIANGLE}.H", factor, weights, weight=3),
            _form("eigenvalues", "U*diag(d)*U.H", basis, weights, weight=3),
            _form("diagonal", "diag(d)", weights, weight=2.5),
            _form(
                "tridiagonal", f"{chain}*diag(d)*{chain}.H", f"v in {prefix}vector(m)", weights, weight=2.9
            ),
        )

    CORE.domain(
        f"{prefix}psd(m: size)",
        f"A {field} positive semidefinite matrix.",
        _square(*known, "psd"),
        f"{condition}is_psd(X)",
        *spectra(_WEIGHTS),
        _form("gram", "A*A.H", f"A in {prefix}matrix(m, m)", weight=2),
        _form("low rank", "A*A.H", "r in 1..max(1, m - 1)", f"A in {prefix}matrix(m, r)", weight=2),
        *real("psd", 18),
    )
    CORE.domain(
        f"{prefix}pd(m: size)",
        f"A {field} positive definite matrix.",
        _square(*known, "psd"),
        f"{condition}is_psd(X) and det(X) != 0",
        *spectra("d in positive(m)"),
        _form("shifted", "A*A.H + c*eye(m)", f"A in {prefix}matrix(m, m)", "c in (0, oo)"),
        *real("pd", 18),
    )


_over_field("", "symmetric", "orthogonal", ("real",), f"{_IS_REAL} and ")
_over_field("complex ", "hermitian", "unitary", (), "")
