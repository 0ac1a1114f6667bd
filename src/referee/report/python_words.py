"""How snippets write what is not a function of the core: the signs, the binders and the papers' words.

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
    "gendet": "np.prod(np.linalg.svdvals({}))",
    "layers_for": """\
def layers_for(n, l):
    return next(K for K in range(1, n + 1) if l ** K >= n)""",
    "hosvd_tails": """\
def hosvd_tails(rho, l, K):
    total = 0
    for taps in np.pad(rho, [(0, 0), (0, l ** K)])[:, :l ** K]:
        core = taps.reshape([l] * K)
        for _ in range(K):
            U = np.linalg.svd(core.reshape(l, -1))[0]
            core = np.tensordot(core, U, (0, 0))
        total += np.sort(core.ravel() ** 2).cumsum()[::-1, None]
    return total.round(14)""",
    "head_error": """\
def head_error(rho, l, M, K):
    head = np.pad(rho, [(0, 0), (0, l ** K)])[:, :l ** K]
    tails = [np.sum(head ** 2) if M == 0 else 0]
    for k in range(1, K if M else 1):
        cut = np.hstack([taps.reshape(-1, l ** k) for taps in head])
        tails.append(np.sum(np.linalg.svdvals(cut)[M:] ** 2))
    # The least error lies between the largest of the cuts' tails and their sum.
    assert np.isclose(max(tails), sum(tails))
    return round(max(tails), 14)""",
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
