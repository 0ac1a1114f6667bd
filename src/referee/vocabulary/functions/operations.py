"""What can be asked of a function or a set. Only a formula for one can answer with a number."""

from collections.abc import Callable
from functools import partial

from referee.arithmetic import OutOfReach, Value
from referee.language import Call, ClaimError, Expr, Type
from referee.language.sizes import same_size
from referee.language.terms import NONNEGATIVE, STATEMENT
from referee.vocabulary import facts
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.functions.formula import Formula, formula_in
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Word, word_of

_NEEDS = {
    "gradient": ("a convex or a smooth function on R^d", "Declare it with `convex(d)` or `smooth(d, L)`."),
    "convex": ("a convex function on R^d", "Declare it with `convex(d)`."),
}


def _by_formula(operation: str, subject: Expr, *args: Expr) -> Expr | None:
    formula = formula_in(subject)
    if formula is None:
        return None
    assert isinstance(formula.word, Formula)
    return formula.word.answer(operation, formula, *args)


def _value(frame: Frame, call: Call) -> Value:
    formula = formula_in(call.args[0])
    if formula is None or call.unfolded is None:
        raise OutOfReach(f"there is no method for `{call.word.spelling}` of this function or set")
    # A call has no value where an argument has none, even one that the formula does not use.
    for arg in (*formula.args[1:], *call.args[1:]):
        if arg.type.kind != "set":
            frame(arg)
    if call.head == "prox":
        return frame(CORE.operators["provided"](call.unfolded, PROX.read(PROX.requires, call.args)))
    return frame(call.unfolded)


def _point(subject: Expr, point: Expr, needs: str = "") -> Type:
    """Checks that the point suits the function or the set, and gives the type of its points."""
    if needs and not subject.known(needs):
        is_derivative = needs == "gradient" and subject.type.ends
        remedy = f"On an interval, write `diff({subject}(x), x)`." if is_derivative else _NEEDS[needs][1]
        raise ClaimError(f"`{subject}` must be {_NEEDS[needs][0]} here", remedy)
    space = subject.type.of[0]
    if point.type.kind != space.kind or not all(map(same_size, point.type.shape, space.shape)):
        takes = f"vectors of length {space.shape[0]}" if space.shape else "numbers"
        found = "a scalar" if point.head == "as_matrix" else facts.describe(point)
        remedy = "".join(
            f"Declare a point in `vector({d})`, and write 0 as `zeros({d}, 1)`." for d in space.shape[:1]
        )
        raise ClaimError(f"`{subject}` takes {takes}, but `{point}` is {found}", remedy)
    return space


def _coerced(word: str, subject: Expr, point: Expr, *rest: Expr) -> Expr | None:
    """A point must be real, and a 1 x 1 matrix and a scalar stand for each other."""
    if subject.type.kind not in ("map", "set"):
        return None
    wanted = CORE.kinds["vector" if subject.type.of[0].shape else "real"](point)
    if not wanted.known("real"):
        wanted = _REAL_VECTOR(wanted)
    return None if wanted is point else (CORE.functions | CORE.operators)[word](subject, wanted, *rest)


_REAL_VECTOR = CORE.operator(
    "as_real_vector(v: vector)",
    spelling="",
    definition="matrix(re(v[i]), i in 1..rows(v), j in 1..1)",
    requires="v == conj(v)",
    lazy=lambda frame, call: frame(
        CORE.operators["provided"](call.unfolded, CORE.operators["=="](call.unfolded, *call.args))
    ),
)


def _operation(header: str, result: Type | Callable[..., Type], doc: str = "", **entry: object) -> Word:
    name = header.partition("(")[0]
    fields = {"result": result, "unfolding": partial(_by_formula, name), "lazy": _value, "requires": ALWAYS}
    if ", x: " in header:
        fields["resolve"] = partial(_coerced, name)
    return CORE.function(header, doc, **fields | entry) if doc else CORE.operator(header, **fields | entry)


VALUE = _operation("value(f: map, x: value)", lambda f, x: _point(f, x) and f.type.of[1])
GRAD = _operation(
    "grad(f: map, x: value)",
    lambda f, x: _point(f, x, "gradient"),
    "The gradient. At a kink it is a subgradient, and the claim must hold for each choice.",
)
PROX = _operation(
    "prox(f: map, x: value, h: real)",
    lambda f, x, h: _point(f, x, "convex"),
    "The u that minimises `h*f(u) + norm(u - x)^2/2`.",
    requires="h >= 0",
)
PROJ = _operation("proj(K: set, x: value)", _point, "The point of a convex set that is nearest to x.")
_operation(
    "diameter(K: set)", NONNEGATIVE, "The least bound on the distances in a set.", may_be_infinite=True
)
MINIMISES = _operation("minimises(f: map, x: value)", STATEMENT)
MINIMISES_WITHIN = _operation("minimises_within(f: map, x: value, K: set)", STATEMENT)


def _called(function: Expr, point: Expr) -> Expr:
    value = VALUE(function, point)
    if not function.type.ends:
        return value
    interval, x = function.type.ends[0], value.args[1]
    (low, high), brackets = interval.args, word_of(interval).name
    above = CORE.operators["<" if brackets[0] == "(" else "<="](low, x)
    below = CORE.operators["<" if brackets[1] == ")" else "<="](x, high)
    return CORE.operators["provided"](value, CORE.operators["and"](above, below))


CORE.operator("called(f: map, x: value)", resolve=_called)
