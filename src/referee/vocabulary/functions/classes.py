"""The classes of functions, maps and sets, each with its definition."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

from referee.language import ClaimError, Expr, Type
from referee.language.sizes import same_size
from referee.language.terms import ONE, REAL
from referee.vocabulary import facts
from referee.vocabulary.domain import INTERVALS, Domain, contains, domain_of
from referee.vocabulary.functions.formula import formula_in
from referee.vocabulary.functions.operations import MINIMISES, MINIMISES_WITHIN
from referee.vocabulary.over_domains import MINIMISERS
from referee.vocabulary.registry import CORE

_SPACES = {
    "size": ("a dimension", "d"),
    "space": ("a dimension or an interval", "d"),
    "domain": ("an interval", "[a, b]"),
}
_PAIRS, _LINEAR = "x in vector(d), y in vector(d)", "X(x) + dot(grad(X, x), y - x)"
_PROX = (
    "all(h*X(prox(X, x, h)) + dot(x - prox(X, x, h), y - prox(X, x, h)) <= h*X(y)"
    f" and prox(X, x, 0) == x, h in [0, oo), {_PAIRS})"
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Class(Domain):
    meaning: str = ""
    """This holds exactly when `X` is a member. Unlike a `member`, it reserves none of its words."""
    demands: Mapping[str, str] = field(default_factory=dict)
    """What a formula must meet: `mu` is a bound from below, and any other one from above.

    For a function, `mu` and `L` bound its curvature and `G` its slope. For a map, they bound its monotony and
    its stretch. A property of a function on an interval has its own name, with the bound 0.
    """
    overload: Callable[..., Expr | None] = lambda *args: None
    """Another class of this name, if the arguments call for it."""

    def __call__(self, *args: Expr) -> Expr:
        return self.overload(*args) or super().__call__(*args)

    def _coerced(self, arg: Expr, kind: str) -> Expr:
        try:
            return super()._coerced(arg, kind)
        except ClaimError:
            if not self.doc or kind not in _SPACES:
                raise
            wanted, example = _SPACES[kind]
            usage = ", ".join([example, *self.parameter_names[1:]])
            raise ClaimError(
                f"`{self.name}` takes {wanted}", f"Write `{self.name}({usage})`. {self.doc}"
            ) from None

    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        has_prox = value.known("convex") and self.type(*args).facts >= {"convex"}
        return self.scope(args, X=value).read(f"{self.meaning} and {_PROX}" if has_prox else self.meaning)


def bounds_of(domain: Expr) -> dict[str, Expr]:
    """The tightest bound of each kind that a class, or several together, puts on a member."""
    word = domain_of(domain)
    assert isinstance(word, Class)
    if word is not _BOTH:
        return {name: word.scope(domain.args).read(text) for name, text in word.demands.items()}
    first, second = map(bounds_of, domain.args)
    shared = first.keys() & second.keys()
    return (
        first
        | second
        | {k: CORE.functions["max" if k == "mu" else "min"](first[k], second[k]) for k in shared}
    )


def _points(d: Expr) -> Type:
    return facts.matrix(d, ONE, REAL.facts)


def _function(d: Expr, **known: bool) -> Type:
    return Type("map", of=(_points(d), REAL)).given(**known)


def _class(header: str, doc: str, type: Callable[..., Type], meaning: str, **entry: object) -> Domain:
    return CORE.domain(header, doc, type, "", kind=Class, meaning=meaning, **entry)


def _unlisted(
    name: str, parameters: dict[str, str], type: Callable[..., Type], kind: type, **entry: object
) -> Class:
    fields = {"parameter_names": tuple(parameters), "parameters": tuple(parameters.values()), **entry}
    made: Class = kind(name=name, spelling="", doc="", vocabulary=CORE, type=type, member="", **fields)
    return made


def _on_an_interval(interval: Expr) -> Type:
    if domain_of(interval).name not in INTERVALS:
        raise ClaimError(f"`{interval}` is not an interval", "Write one as `[a, b]` or `(0, oo)`.")
    return Type("map", of=(REAL, REAL), ends=(interval,))


def _chord(sign: str) -> str:
    return f"all((z - x)*X(y) {sign} (z - y)*X(x) + (y - x)*X(z), x in I, y in I, z in I if x <= y <= z)"


def _near(statement: str) -> str:
    return f"all(any(all({statement}, y in I if abs(y - x) < delta), delta in (0, oo)), epsilon in (0, oo))"


_CONVEX_ON_AN_INTERVAL = _unlisted(
    "convex", {"I": "domain"}, _on_an_interval, Class, meaning=_chord("<="), demands={"convex": "0"}
)
_class(
    "convex(d: space)",
    "A convex function on R^d, or on an interval, as in `convex([a, b])`.",
    lambda d: _function(d, convex=True, gradient=True),
    f"all(X(y) >= {_LINEAR}, {_PAIRS})",
    demands={"mu": "0"},
    overload=lambda *args: _CONVEX_ON_AN_INTERVAL(*args) if args and args[0].head == "domain" else None,
)
_class(
    "strongly_convex(d: size, mu: real)",
    "A function on R^d for which `f(x) - mu*norm(x)^2/2` is convex.",
    lambda d, mu: _function(d, convex=mu.known("nonnegative"), gradient=True),
    f"all(X(y) >= {_LINEAR} + mu*norm(y - x)^2/2, {_PAIRS})",
    demands={"mu": "mu"},
)
_class(
    "smooth(d: size, L: real)",
    "A function on R^d, convex or not, whose gradient is L-Lipschitz.",
    lambda d, _: _function(d, gradient=True),
    f"all(-L*norm(y - x)^2/2 <= X(y) - ({_LINEAR}) <= L*norm(y - x)^2/2, {_PAIRS})",
    demands={"mu": "-L", "L": "L"},
)
_class(
    "lipschitz(d: size, G: real)",
    "A function on R^d that is G-Lipschitz.",
    lambda d, _: _function(d),
    f"all(X(y) - X(x) <= G*norm(y - x), {_PAIRS})",
    demands={"G": "G"},
)
_class(
    "lipschitz_map(d: size, L: real)",
    "A map of R^d to itself that is L-Lipschitz.",
    lambda d, _: Type("map", of=(_points(d),) * 2),
    f"L >= 0 and all(norm(X(y) - X(x))^2 <= L^2*norm(y - x)^2, {_PAIRS})",
    demands={"L": "L"},
)
_class(
    "monotone_map(d: size, mu: real)",
    "A map of R^d to itself with `dot(F(x) - F(y), x - y) >= mu*norm(x - y)^2`.",
    lambda d, _: Type("map", of=(_points(d),) * 2),
    f"all(dot(X(y) - X(x), y - x) >= mu*norm(y - x)^2, {_PAIRS})",
    demands={"mu": "mu"},
)
for _name, _doc, _meaning in (
    ("continuous", "A continuous", f"all({_near('abs(X(y) - X(x)) <= epsilon')}, x in I)"),
    (
        "differentiable",
        "A differentiable",
        f"all(any({_near('abs(X(y) - X(x) - s*(y - x)) <= epsilon*abs(y - x)')}, s in real), x in I)",
    ),
    ("increasing", "A weakly increasing", "all(X(x) <= X(y), x in I, y in I if x <= y)"),
    ("decreasing", "A weakly decreasing", "all(X(x) >= X(y), x in I, y in I if x <= y)"),
    ("concave", "A concave", _chord(">=")),
):
    _class(
        f"{_name}(I: domain)",
        f"{_doc} function on an interval.",
        _on_an_interval,
        _meaning,
        demands={_name: "0"},
    )
_class(
    "convex_set(d: size)",
    "A closed convex subset of R^d that is not empty. `x in K` then declares a point of it.",
    lambda d: Type("set", of=(_points(d),)),
    # A map is the projection onto such a set just when this holds, and the set is its range.
    f"all(dot(x - proj(X, x), proj(X, y) - proj(X, x)) <= 0, {_PAIRS})",
)


def _of_both(first: Expr, second: Expr) -> Type:
    a, b = first.type.of[0], second.type.of[0]
    if not all(
        isinstance(domain_of(each), Class) and each.type.of[0].kind == "map" for each in (first, second)
    ):
        raise ClaimError(
            "only classes of functions are joined by `and`", "Put any other condition in `assume`."
        )
    sides = [side for type in (a, b) for part in type.of for side in part.shape[:1]]
    if (a.of[1].kind, a.ends) != (b.of[1].kind, b.ends) or not all(same_size(sides[0], s) for s in sides):
        remedy = "Give both one dimension or one interval. The class of a map ends in `_map`."
        raise ClaimError(f"no function is both in `{first}` and in `{second}`", remedy)
    return replace(a, facts=a.facts | b.facts)


class _Both(Class):
    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        return reduce(CORE.operators["and"], (contains(each, value) for each in args))


_BOTH = CORE.operators["domain and"] = _unlisted("and", {"a": "domain", "b": "domain"}, _of_both, _Both)
CORE.operators["domain in"] = _unlisted(
    "in", {"K": "set"}, lambda k: k.type.of[0], Class, meaning="X == conj(X) and proj(K, X) == X"
)


class _Minimisers(Class):
    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        is_least = self.read("all(f(X) <= f(y), y in D)", args, X=value, D=_rivals(*args))
        return CORE.operators["and"](contains(_rivals(*args), value), is_least)

    def admits(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        function, *within = args
        if not formula_in(function):
            return self.membership(value, args)
        is_least = (MINIMISES_WITHIN if within else MINIMISES)(function, value, *within)
        return CORE.operators["and"](contains(_rivals(*args), value), is_least)


def _rivals(function: Expr, *within: Expr) -> Expr:
    space = CORE.operators["domain in"](*within) if within else next(iter(function.type.ends), None)
    return space or CORE.domains["vector"](function.type.of[0].shape[0])


def _points_of(function: Expr, *within: Expr) -> Type:
    if function.type.of[1].kind != "scalar":
        raise ClaimError(
            f"`{function}` gives vectors, so it has no minimisers",
            f"A zero of it is assumed as `norm({function}(z)) == 0`.",
        )
    if within and not all(map(same_size, within[0].type.of[0].shape, function.type.of[0].shape or (ONE,))):
        raise ClaimError(f"`{function}` and `{within[0]}` must have one dimension")
    return function.type.of[0]


_CONSTRAINED = _unlisted("minimisers", {"f": "map", "K": "set"}, _points_of, _Minimisers)
CORE.domain(
    "minimisers(f: map)",
    "The points at which f is least. Also `minimisers(f, K)` in a set, and `minimisers(e, y in D)`.",
    _points_of,
    "",
    kind=_Minimisers,
    overload=lambda *args: (MINIMISERS if args[0].is_function else _CONSTRAINED)(*args) if args[1:] else None,
)
