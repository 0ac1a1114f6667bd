"""How snippets write what is not a function: the signs and the binders.

Each entry has the form of the fields `numpy`, `mpmath` and `python` of a word's record.
"""

_BOTH = {
    "as_scalar": "{}[0, 0]", "as_matrix": "np.array([[{}]])", "as_real": "{}.real", "as_hermitian": "{}",
    "as_psd": "{}", "as_integer": "int({}.real)", "provided": "{}", "negate": "-{}", "not": "not {}",
    "if": "{} if {} else {}", "scale": "{} * {}", "^": "{} ** {}", "T": "{}.T", "H": "{}.conj().T",
    "diagonal_of": "np.diag({})[:, None]",
    **{sign: f"{{}} {sign} {{}}" for sign in ("+", "-", "*", "@", "/", "<", "<=", ">", ">=", "==", "!=")},
}  # fmt: skip

NUMPY = _BOTH | {
    "close": "np.allclose({}, {})",
    "whole_power": "np.linalg.matrix_power({}, {})",
    "matrix_power": """\
def psd_power(A, p):
    values, U = np.linalg.eigh(A)
    return U * values.clip(0) ** p @ U.conj().T""",
}

MPMATH = _BOTH | {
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
