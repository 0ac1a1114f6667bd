"""How snippets write what is not a function: the signs and the binders.

Each entry has the form of the fields `numpy`, `mpmath` and `python` of a word's record.
"""

_BOTH = {
    "as_scalar": "{}[0, 0]", "as_matrix": "np.array([[{}]])", "as_real": "{}.real", "as_hermitian": "{}",
    "as_psd": "{}", "as_integer": "int({}.real)", "provided": "{}", "negate": "-{}", "not": "not {}",
    "if": "{} if {} else {}", "scale": "{} * {}", "^": "{} ** {}", "T": "{}.T", "H": "{}.conj().T",
    "diagonal_of": "np.diag({})[:, None]", "as_real_vector": "{}.real", "attained": "{}",
    "column_of": "def column_of(X, u):\n    return 1 + np.argmin(np.abs(X - u).sum(axis=0))",
    **{sign: f"{{}} {sign} {{}}" for sign in ("+", "-", "*", "@", "/", "<", "<=", ">", ">=", "==", "!=")},
}  # fmt: skip

_GRADIENT = """\
def gradient(f, x, h={}):
    steps = h * np.eye(np.size(x)).reshape(-1, *np.shape(x))
    return np.reshape([(f(x + e) - f(x - e)) / (2 * h) for e in steps], np.shape(x))"""

NUMPY = _BOTH | {
    "gradient": _GRADIENT.format("1e-6"),
    "close": "np.allclose({}, {})",
    "whole_power": "np.linalg.matrix_power({}, {})",
    "matrix_power": """\
def psd_power(A, p):
    values, U = np.linalg.eigh(A)
    return U * values.clip(0) ** p @ U.conj().T""",
}

MPMATH = _BOTH | {
    "gradient": _GRADIENT.format("mp.cbrt(mp.eps)"),
    "integral in pieces": """\
def integral(f, a, b, *knots):
    inside = sorted(t for each in knots for t in each.flat if min(a, b) < t < max(a, b))
    return mp.quad(f, [a, *inside[:: 1 if a < b else -1], b])""",
    "close": "def close(a, b):\n    return np.max(np.abs(a - b)) < mp.sqrt(mp.eps)",
    "whole_power": "array(matrix({}) ** {})",
    "matrix_power": """\
def psd_power(A, p):
    values, U = mp.eigh(mp.matrix(A.tolist()))
    return np.array((U * mp.diag([max(x, 0) ** p for x in values]) * U.H).tolist())""",
    "integral": "mp.quad(lambda {x}: {f}, [{0}, {1}])",
    "diff": "mp.diff(lambda {x}: {f}, {0})",
    "limit": "mp.limit(lambda {x}: {f}, {0}, direction={1}, exp=True)",
    "sum": "mp.nsum(lambda {x}: {f}, [{0}, {1}])",
    "prod": "mp.nprod(lambda {x}: {f}, [{0}, {1}])",
}

HELPERS = {
    "array": "def array(A):\n    return np.array(A.tolist())",
    "matrix": "def matrix(A):\n    return mp.matrix(A.tolist())",
}
"""Any format may call these, to pass between NumPy's matrices and mpmath's."""
