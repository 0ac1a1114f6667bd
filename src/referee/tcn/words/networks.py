"""The dilated network with linear activation: d inputs, K layers of M channels, l taps, dilation l^k.

Its weights are one matrix. The first d rows are the sources of layer 0, and each later layer has M rows.
Column (i - 1)*l + s + 1 is tap s of the filter into channel i.
"""

from referee.arithmetic import Array, NoValue, OutOfReach, System, Value
from referee.language import Call, ClaimError, Expr, Scope, Type
from referee.language.sizes import same_size
from referee.tcn import tensors
from referee.tcn.words import filters
from referee.vocabulary import CORE, Form, Frame, Vocabulary, facts

WORDS = Vocabulary(filters.WORDS)

MAX_PATHS = 128
"""Terms of a recursive word once it is written out."""
MAX_TAPS = 256
"""Taps of a filter that a word builds or decomposes: d*l^K."""

_NETWORK = "w: matrix, d: size, M: size, l: size"


def size(text: str, **names: Expr) -> Expr:
    return CORE.kinds["size"](Scope(CORE.lexicon, inner=names).read(text))


def checked_length(d: int, l: int, K: int) -> int:
    if MAX_TAPS < K or d * l**K > MAX_TAPS:
        raise OutOfReach(f"a filter may have at most {MAX_TAPS} taps here, counted as d*l^K")
    return int(l**K)


def weights_type(d: Expr, M: Expr, l: Expr, K: Expr) -> Type:
    return facts.matrix(size("d + (K - 1)*M", d=d, M=M, K=K), size("M*l", M=M, l=l), real=True)


_FREE = "A in matrix(d + (K - 1)*M, M*l)"
WORDS.domain(
    "network(d: size, M: size, l: size, K: size)",
    "The weights of a network: d inputs, M channels, l taps and K layers.",
    weights_type,
    CORE.domains["matrix"].member,
    Form("any", "A", (_FREE,)),
    Form("zeros and ones", "matrix(1 if A[u, v] > 0 else 0, (u, 1, d + (K - 1)*M), (v, 1, M*l))", (_FREE,)),
)

WORDS.define(
    f"network_weight({_NETWORK}, k: integer, j: integer, i: integer, s: integer)",
    "w[j if k == 0 else d + (k - 1)*M + j, (i - 1)*l + s + 1] if 0 <= s < l else 0",
    "Tap s of layer k, counted from 0, from source j into channel i.",
)


def _recursive(header: str, definition: str, doc: str, *, convolves: bool) -> None:
    """A word that is evaluated as it is defined, unless it has too many terms."""

    def literally(frame: Frame, node: Call) -> Value:
        M, l, k = (frame.system.integer(value) for value in [frame(arg) for arg in node.args][2:5])
        branches = M * l if convolves else M
        if k > 20 or (k > 1 and abs(branches) ** (k - 1) > MAX_PATHS):
            raise OutOfReach(f"written out, `{node.head}` may have at most 20 layers and {MAX_PATHS} terms")
        assert node.unfolded is not None
        return frame(node.unfolded)

    def result(*args: Expr) -> Type:
        return facts.scalar(real=all(arg.known("real") for arg in args))

    WORDS.define(header, definition, doc, result=result, lazy=literally)


_recursive(
    f"channel_output({_NETWORK}, k: size, x: matrix, i: integer, t: integer)",
    "sum(sum(network_weight(w, d, M, l, 0, j, i, s)*tap(x, j, t - s), (s, 0, l - 1)), (j, 1, d)) if k <= 1"
    " else sum(sum(network_weight(w, d, M, l, k - 1, c, i, s)"
    "*channel_output(w, d, M, l, k - 1, x, c, t - l^(k - 1)*s), (s, 0, l - 1)), (c, 1, M))",
    "Channel i after k layers at time t, on the signal x.",
    convolves=True,
)
_recursive(
    f"channel_response({_NETWORK}, k: size, j: integer, i: integer, t: integer)",
    "network_weight(w, d, M, l, 0, j, i, t) if k <= 1"
    " else sum(sum(network_weight(w, d, M, l, k - 1, c, i, s)"
    "*channel_response(w, d, M, l, k - 1, j, c, t - l^(k - 1)*s), (s, 0, l - 1)), (c, 1, M))",
    "The iterated dilated convolution of k layers from input j into channel i, at lag t.",
    convolves=True,
)
_recursive(
    f"channel_product({_NETWORK}, k: size, j: integer, i: integer, a: vector)",
    "network_weight(w, d, M, l, 0, j, i, a[1, 1]) if k <= 1"
    " else sum(network_weight(w, d, M, l, k - 1, c, i, a[k, 1])"
    "*channel_product(w, d, M, l, k - 1, j, c, a), (c, 1, M))",
    "The sum of w_0(a[1])*...*w_(k-1)(a[k]) over the paths from input j into channel i.",
    convolves=False,
)
WORDS.define(
    f"network_tap({_NETWORK}, K: size, j: integer, t: integer)",
    "sum(channel_response(w, d, M, l, K, j, i, t), (i, 1, M))",
    "The network's filter for input j, at any integer t.",
)


def _filter_type(w: Expr, d: Expr, M: Expr, l: Expr, K: Expr) -> Type:
    if not (w.known("real") and all(map(same_size, w.type.shape, weights_type(d, M, l, K).shape))):
        raise ClaimError("these are not the weights of such a network", "Declare `w in network(d, M, l, K)`.")
    return facts.matrix(d, size("l^K", l=l, K=K), real=True)


def _filter(system: System, w: Array, *sizes: Value) -> Array:
    d, M, l, K = map(system.integer, sizes)
    if min(d, M, l, K) < 1:
        raise NoValue("a network's sizes must be at least 1")
    checked_length(d * M, l, K)
    rows = w.reshape(*w.shape[:-1], M, l)
    ends = [0, *range(d, d + K * M, M)]
    return tensors.filter_of([rows[..., ends[k] : ends[k + 1], :, :] for k in range(K)])


WORDS.define(
    f"network_filter({_NETWORK}, K: size)",
    "matrix(network_tap(w, d, M, l, K, j, t - 1), (j, 1, d), (t, 1, l^K))",
    "The network's filter: d inputs and l^K lags.",
    result=_filter_type,
    requires="d >= 1 and M >= 1 and l >= 1 and K >= 1",
    shared=_filter,
)
