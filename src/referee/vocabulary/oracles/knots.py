"""An integral of a function that is given in pieces, as a sum of integrals that quadrature can take."""

from referee.language import Call, Expr, Lambda, Name
from referee.language.terms import INTEGER, ZERO, fresh_name, remembered
from referee.vocabulary.functions.formula import Formula, formula_in
from referee.vocabulary.oracles.derivatives import differentiate
from referee.vocabulary.registry import CORE
from referee.vocabulary.strictness import always_evaluated
from referee.vocabulary.template import Template

_CUT = (
    "(min(a, b) if iff(p == 0, rate > 0) else max(a, b)) if p == 0 or p > rows(t)"
    " else min(max((t[p] - start)/rate, min(a, b)), max(a, b))"
)
"""Where the integrand passes from the piece before the p-th knot to the one after it."""
_INSIDE = "low <= rate*a + start <= high and low <= rate*b + start <= high"


@remembered
def between_knots(integral: Call) -> Expr | None:
    """None unless the integrand is sure to call such a function, at a point that is affine in the index."""
    (index,), (a, b) = integral.indices, integral.ends
    for call in always_evaluated(integral.body):
        if call.head != "provided" or call.args[0].head != "value" or index.name not in call.free:
            continue
        function, point = call.args[0].args
        formula = formula_in(function)
        if formula is None or index.name in function.free or not _is_affine(point, index):
            continue
        assert isinstance(formula.word, Formula)
        # The piece goes under the integrand's own binders, and none of those may capture its number.
        bound = {node.parameter.name for node in integral.walk() if isinstance(node, Lambda)}
        p = Name(fresh_name("p", integral.free | bound), INTEGER)
        low, high = formula.type.ends[0].args
        parts = {"a": a, "b": b, "low": low, "high": high, "t": formula.word.at(formula, "t"), "p": p}
        parts |= {"rate": differentiate(point, index).tree, "start": point.substitute({index.name: ZERO})}
        scope = Template.of(CORE.lexicon, parts, parts)
        piece = formula.word.at(formula, formula.word.answers["piece"], x=point, p=p)
        cut = scope.read(_CUT)
        part = integral.over(
            _replaced(integral.body, call, piece), cut, cut.substitute({p.name: scope.read("p + 1")})
        )
        total = CORE.binders["sum"](Lambda(p, part), ZERO, parts["t"].rows)
        moving = CORE.operators["provided"](
            CORE.operators["*"](scope.read("sign(rate) if a <= b else -sign(rate)"), total),
            scope.read(_INSIDE),
        )
        still = integral.over(_replaced(integral.body, call, call.substitute({index.name: ZERO})))
        return CORE.operators["if"](still, scope.read("rate == 0"), moving)
    return None


def _is_affine(point: Expr, index: Name) -> bool:
    """Built from the index by sums and constant factors alone, so that it has a value all along the line."""
    varying = [arg for arg in point.args if index.name in arg.free]
    if point.head in ("*", "/"):
        return (
            len(varying) == 1
            and varying[0] in point.args[: 1 + (point.head == "*")]
            and _is_affine(varying[0], index)
        )
    is_linear = point.head in ("name", "+", "-", "negate")
    return is_linear and all(_is_affine(arg, index) for arg in varying)


def _replaced(node: Expr, old: Expr, new: Expr) -> Expr:
    if node == old:
        return new
    # A part that lacks one of the names cannot hold it, and one that binds such a name means another.
    is_near = old.free <= node.free and node.head != "recursion"
    return node.rebuilt([_replaced(arg, old, new) for arg in node.args]) if is_near else node
