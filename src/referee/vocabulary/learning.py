"""The everyday words of machine learning: activations, norms for any p, and gradients."""

from referee.language import ClaimError, Expr, Lambda, Name, Number, Type
from referee.language.sizes import constant
from referee.language.terms import INTEGER, ONE, REAL, ZERO, fresh_name, function_of, remembered
from referee.vocabulary import facts
from referee.vocabulary.registry import CORE

_ENTRIES = "i in 1..rows(x)"
_WEIGHTS = f"sum(exp(x[i]), {_ENTRIES})"

CORE.define("clip(x: real, a: real, b: real)", "min(max(x, a), b)")
CORE.define("relu(x: real)", "max(x, 0)")
CORE.define("sigmoid(x: scalar)", "1/(1 + exp(-x))")
CORE.define("softplus(x: scalar)", "log(1 + exp(x))")
CORE.define("logsumexp(x: vector)", f"log({_WEIGHTS})")
CORE.define("softmax(x: vector)", f"matrix(exp(x[i]), {_ENTRIES}, j in 1..1)/{_WEIGHTS}")


_P_NORM = CORE.operator(
    "p_norm(x: vector, p: real)",
    spelling="norm",
    definition=f"sum(abs(x[i])^p, {_ENTRIES})^(1/p)",
    requires="p >= 1",
    lazy=lambda frame, call: frame(
        CORE.operators["provided"](call.unfolded, CORE.read("p >= 1", p=call.args[1]))
    ),
)


def _norm(a: Expr, p: Expr) -> Expr:
    a = CORE.kinds["matrix"](a)
    if constant(p) == 2:
        return CORE.functions["norm"](a)
    if constant(a.columns) == 1:
        if p.head == "oo" or constant(p) == 1:
            return CORE.read(f"{'max' if p.head == 'oo' else 'sum'}(abs(x[i]), {_ENTRIES})", x=a)
        return _P_NORM(a, p)
    if constant(a.rows) == 1:
        raise ClaimError("this norm of a row may be a vector's or a matrix's", "Transpose it for a vector's.")
    if p.head != "oo" and constant(p) != 1:
        raise ClaimError("the induced norm of a matrix needs a p of 1, 2 or `oo`")
    columns = a if constant(p) == 1 else CORE.operators["T"](a)
    return CORE.read("max(sum(abs(A[i, j]), i in 1..rows(A)), j in 1..columns(A))", A=columns)


CORE.operator("norm of order(A: value, p: real)", resolve=_norm)


@remembered
def _by_inner_products(node: Expr) -> Expr:
    """A length is defined by singular values, which have no rule of differentiation."""
    if not node.args or node.head == "recursion":
        return node
    is_square = node.head == "^" and node.args[1] == Number(2)
    length = node.args[0] if is_square else node
    if length.head == "fro" or (length.head == "norm" and constant(length.args[0].columns) == 1):
        square = CORE.read("tr(A.H*A)", A=_by_inner_products(length.args[0]))
        return square if is_square else CORE.functions["sqrt"](square)
    return node.rebuilt([*map(_by_inner_products, node.args)])


def _by_partials(function: Expr, point: Expr) -> Expr:
    assert isinstance(function, Lambda)
    taken = function.free | point.free | {function.parameter.name}
    i, j, s = (Name(fresh_name(name, taken), REAL if name == "s" else INTEGER) for name in "ijs")
    unit = (
        "matrix(1 if k == i and l == j else 0, k in 1..rows(X), l in 1..columns(X))"
        if point.is_matrix
        else "1"
    )
    moved = CORE.read(f"X + s*{unit}", X=point, s=s, i=i, j=j)
    body = _by_inner_products(function.body).substitute({function.parameter.name: moved})
    partial = CORE.binders["diff"](Lambda(s, body), ZERO)
    if not point.is_matrix:
        return partial
    return CORE.binders["matrix"](function_of((i, j), partial), ONE, point.rows, ONE, point.columns)


def _gradient_type(term: Expr, point: Expr) -> Type:
    if not point.known("real"):
        raise ClaimError(f"`grad` needs a real point, and `{point}` may be complex")
    return facts.like(point, term.type.facts & REAL.facts)


CORE.operator(
    "gradient(term: scalar, at: value)",
    spelling="grad",
    index_count=1,
    result=_gradient_type,
    unfolding=_by_partials,
    lazy=lambda frame, call: frame(call.unfolded),
    oracle="differentiation",
)
