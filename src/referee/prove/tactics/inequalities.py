"""Inequalities between real functions: by bisection where there is room, and by slopes where they touch."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain

from referee.arithmetic.scalars import exact
from referee.kernel.connectives import both, implies, infinite_sign, operator
from referee.language import Expr, Name, Number
from referee.language.terms import REAL, ZERO
from referee.oracles.calculus import derivative_at
from referee.prove.derivation import Derivation
from referee.prove.matching import unguarded
from referee.prove.tactics import samples
from referee.prove.tactics.calculus import by_theorem, end_of, limit_of
from referee.prove.tactics.identities import by_rewriting, logarithm_of
from referee.prove.tactics.logic import by_cases
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.samples import End, Point
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    fresh,
    gap,
    is_algebraic,
    is_scalar_formula,
    parts,
    product,
    signed,
    variables_of,
    written,
)

_MOST_DERIVATIVES, _LONG = 7, 40
_LANDMARKS = ("0", "1", "-1", "2", "1/2", "exp(1)", "exp(-1)", "pi/2", "pi", "pi/4", "1/3")
_WITH_SIMPLER_SLOPES = ("log", "atan", "asin", "acos", "atanh", "asinh", "erf", "erfc")


@dataclass(frozen=True)
class _Line:
    """The goal as `f > 0`, `f >= 0` or `f == 0`, along one variable."""

    f: Expr
    x: Name
    low: End
    high: End
    bases: list[Point]
    """Values for the other variables."""

    @property
    def points(self) -> list[Point]:
        return samples.along(self.x, self.low, self.high, self.bases)

    def at(self, place: Expr) -> Expr:
        return self.f.substitute({self.x.name: place})

    def has_inside(self, place: Expr) -> bool:
        spans = ((samples.span(self.low, self.high, p), samples.number(place, p)) for p in self.bases)
        return all(at is not None and low < at < high for (low, high), at in spans)


def _is_real_comparison(goal: Expr, heads: tuple[str, ...] = ORDERS) -> bool:
    return goal.head in heads and is_scalar_formula(goal) and bool(goal.free)


def _fades(f: Expr, x: Name, way: int) -> bool:
    near, far = (samples.number(f, {x.name: exact(way * place)}) for place in (10**3, 10**6))
    return near is not None and far is not None and far <= near / 2


def by_bisection(prover: Prover, d: Derivation) -> None:
    goal, points = d.goal.statement, samples.points(d.context)
    require(_is_real_comparison(goal) and points and not is_algebraic(goal))
    box, variables = [], variables_of(d.context, goal)
    for x in variables:
        low, high = samples.ends(d.context, x, {})
        finite = [end.at for end in (low, high) if not infinite_sign(end.at)]
        require(len(variables) == 1 or (len(finite) == 2 and len(variables) < 4))
        places = [
            *finite,
            *(p for p in map(written, _LANDMARKS[:2]) if _Line(x, x, low, high, [{}]).has_inside(p)),
        ]
        require(
            all(samples.sign(gap(goal).substitute({x.name: p}), points[0]) not in (0, -1) for p in places)
        )
        require(
            not any(
                _fades(gap(goal), x, infinite_sign(end.at)) for end in (low, high) if end.at not in finite
            )
        )
        box += [
            operator("<=", *pair) for pair in ((low.at, x), (x, high.at)) if not any(map(infinite_sign, pair))
        ]
    small, large = goal.args[:: 1 if goal.head[0] == "<" else -1]
    prover.spend((4 + goal.nodes / 4) * len(variables) ** 2)
    fact = d.rule("enclosure", implies(both(*box), operator("<=" if "=" in goal.head else "<", small, large)))
    if (formula := d.context.instance(fact.use)).head == "implies":
        prover.aside(d, formula.args[0])
    prover.close(d, fact)


def _is_curved(node: Expr) -> bool:
    return any(part.head == "^" or (part.head == "/" and part.args[1].free) for part in node.walk())


def by_squaring(prover: Prover, d: Derivation) -> None:
    """The terms with one root are set against the rest, and the squares of the two are compared."""
    goal, points = d.goal.statement, samples.points(d.context)
    roots = [node for node in parts(goal) if node.head == "sqrt" and node.free]
    require(_is_real_comparison(goal) and is_algebraic(goal) and points and len(goal.free) > 1)
    require(0 < len(roots) < 4 and all(n.head != "/" or not n.args[1].free for n in parts(goal)))
    prover.spend(3)
    symbolic, head = Symbolic(), signed(goal, ZERO).head
    sympy, whole = symbolic.sympy, symbolic(gap(goal))
    rest, rooted = whole.as_independent(symbolic(roots[-1]), as_Add=True)
    large, small = (
        (rooted, rest) if samples.common_sign(symbolic.tree(rooted), points) > 0 else (rest, rooted)
    )
    difference = symbolic.tree(sympy.expand(large**2 - small**2))
    require(rest != 0 and rooted != 0 and prover.open.count(by_squaring) < 4)
    u, v = symbolic.tree(large), symbolic.tree(small)
    prover.aside(d, f"{u} >= 0 and im({v}) == 0")
    prover.aside(d, signed(goal, difference))
    prover.aside(d, written("u^2 - v^2 == w and u + v == f", u=u, v=v, w=difference, f=gap(goal)))
    a, b = (fresh(d.context, name) for name in "uv")
    assumed = [f"{a} >= 0", f"{a}^2 - {b}^2 {head} 0"]
    rule = prover.aside(d, f"{a} + {b} {head} 0", let=f"{a}, {b} in real", assume=assumed)
    prover.close(d, rule(**{a: u, b: v}))


def by_equality(prover: Prover, d: Derivation) -> None:
    """A weak inequality whose sides seem always to agree."""
    goal, points = d.goal.statement, samples.points(d.context)
    require(_is_real_comparison(goal, ("<=", ">=")) and points)
    require(all(samples.sign(gap(goal), point) == 0 for point in points))
    prover.aside(d, operator("==", *map(unguarded, goal.args)))
    prover.close(d)


def by_logarithms(prover: Prover, d: Derivation) -> None:
    """Between positive products with an exponent that differentiation would not wear down."""
    goal = d.goal.statement
    require(_is_real_comparison(goal))
    towers = any(node.head == "^" and node.args[0].free & node.args[1].free for node in parts(goal))
    gammas = all(side.free for side in goal.args) and any(node.head == "gamma" for node in parts(goal))
    require(towers or gammas or any(side.head == "exp" and _is_curved(side.args[0]) for side in goal.args))
    left, right = (logarithm_of(d, side) for side in goal.args)
    require(left and right and by_logarithms not in prover.open[:-1])
    assert left
    assert right
    prover.aside(d, f"exp({left}) == {goal.args[0]} and exp({right}) == {goal.args[1]}")
    prover.aside(d, f"im({left}) == 0 and im({right}) == 0")
    monotone = (d.use("exponential-monotone", x=x, y=y) for x, y in ((left, right), (right, left)))
    by_rewriting(prover, d, operator(goal.head, left, right), *monotone)


def along_a_variable(prover: Prover, d: Derivation) -> None:
    goal, points = d.goal.statement, samples.points(d.context)
    require(_is_real_comparison(goal, (*ORDERS, "==")) and points)
    variables = variables_of(d.context, goal)
    require(len(variables) <= 4 and all(x.known("real") for x in variables))
    if goal.head == "==":
        require(
            along_a_variable not in prover.open[:-1]
            and any(n.head in _WITH_SIMPLER_SLOPES for n in parts(goal))
        )
    # The least entangled variable first, and of equals the newest.
    ordered = sorted(
        variables, key=lambda x: (sum(x.name in n.free for n in goal.walk()), -variables.index(x))
    )
    lines = (
        _Line(gap(goal), x, *samples.ends(d.context, x, points[0]), points[: 1 if len(variables) == 1 else 3])
        for x in ordered
    )
    prover.first(d, (partial(_along, prover, d, line) for line in lines))


def _along(prover: Prover, d: Derivation, line: _Line) -> None:
    prover.spend(2)
    x, signs = line.x, {samples.sign(line.f, point) for point in line.points}
    require(signs <= {0, 1} and (0 if d.goal.statement.head == "==" else 1) in signs)
    if line.low.closed or line.high.closed:
        return _ends_apart(prover, d, line)
    if d.goal.statement.head == "==":
        return _by_slope(prover, d, line, 0)
    if place := next(_touching(prover, d, line), None):
        return by_cases(prover, d, operator("<=", x, place), operator(">", x, place))
    return prover.first(d, (partial(way, prover, d, line) for way in (_isolated, _factored, _monotone)))


def _ends_apart(prover: Prover, d: Derivation, line: _Line) -> None:
    goal, x = d.goal.statement, line.x
    closed = [(end.at, sign) for end, sign in ((line.low, ">"), (line.high, "<")) if end.closed]
    prover.aside(d, goal, assume=[f"{x} {sign} {at}" for at, sign in closed])
    for at, _ in closed:
        # The end itself need not meet the other hypotheses, nor give the statement a value.
        prover.succeeds(d, partial(prover.aside, d, goal.substitute({x.name: at})))
    prover.close(d, effort=1)


def _touching(prover: Prover, d: Derivation, line: _Line) -> Iterator[Expr]:
    """Points inside at which f seems to vanish."""
    others = [y for y in variables_of(d.context, line.f) if y != line.x]
    guesses = [*others, *map(written, _LANDMARKS)]
    guesses += [
        written(form, y=y) for y in others for form in ("1/y", "log(y)", "exp(y)", "exp(y - 1)", "-y")
    ]
    for place in chain(guesses, _stationary(prover, line) if others else ()):
        if line.has_inside(place) and all(_vanishes(line, place, point) for point in line.bases):
            yield place


def _stationary(prover: Prover, line: _Line) -> Iterator[Expr]:
    """The zeros of the slope, if its numerator is linear in one power, exponential or logarithm of x."""
    prover.spend(2)
    names = [name for name in line.f.free if all(samples.sign(Name(name, REAL), p) == 1 for p in line.points)]
    symbolic = Symbolic(names)
    sympy, x, u = symbolic.sympy, symbolic(line.x), symbolic.sympy.Dummy()
    change = sympy.expand_log(sympy.powsimp(symbolic(line.f).diff(x)))
    for form in (change, sympy.expand(sympy.numer(sympy.together(change)))):
        calls = (term for term in form.atoms(sympy.Pow, sympy.exp, sympy.log) if term.has(x))
        for call in (x, *sorted(calls, key=sympy.default_sort_key)):
            linear = form.xreplace({call: u})
            if linear.has(x) or (factor := linear.diff(u)).has(u) or factor == 0:
                continue
            value = sympy.factor(-linear.xreplace({u: 0}) / factor)
            if value == 0 or (call != x and call.args[0] != x):
                continue
            undone = {sympy.exp: sympy.log, sympy.log: sympy.exp}.get(call.func)
            yield symbolic.tree(undone(value) if undone else value ** sympy.factor(1 / call.as_base_exp()[1]))


def _vanishes(line: _Line, place: Expr, point: Point) -> bool:
    at = samples.value(place, point)
    return at is not None and samples.sign(line.f, {**point, line.x.name: at}) in (0, None)


def _by_factors(prover: Prover, d: Derivation, line: _Line, factors: list[tuple[Expr, Expr]]) -> None:
    """f is a product of powers, whose bases each keep one sign."""
    goal = d.goal.statement
    whole = product(base if power == Number(1) else operator("^", base, power) for base, power in factors)
    claims = []
    for base, power in factors:
        side = samples.common_sign(base, line.points + samples.points(d.context))
        weak = "=" in goal.head and isinstance(power, Number) and power.value > 0
        if not (weak and power.known("integer") and isinstance(power, Number) and power.value % 2 == 0):
            require(side)
            claims += [operator((">" if side > 0 else "<") + "=" * weak, base, ZERO)] * (
                not isinstance(base, Number)
            )
    for claim in claims:
        prover.aside(d, claim)
    prover.aside(d, operator("==", line.f, whole))
    # With a name for each base, z3 need not multiply them out.
    names = {
        base: Name(fresh(d.context, f"u{k}"), REAL)
        for k, (base, _) in enumerate(factors)
        if not isinstance(base, Number)
    }
    powers = [(names.get(base, base), power) for base, power in factors]
    if unreal := [f"im({base}) == 0" for base in names if not base.known("real")]:
        prover.aside(d, " and ".join(unreal))
    named = product(base if power == Number(1) else operator("^", base, power) for base, power in powers)
    assumed = [f"{names[_bare(claim.args[0])]} {claim.head} 0" for claim in claims]
    let = f"{', '.join(map(str, names.values()))} in real"
    rule = prover.aside(d, signed(goal, named), let=let, assume=assumed)
    prover.close(d, rule(**{name.name: base for base, name in names.items()}))


def _bare(node: Expr) -> Expr:
    return node.args[0] if node.head == "as_real" else node


def _isolated(prover: Prover, d: Derivation, line: _Line) -> None:
    """f = B*(T + A/B), where the slope of T is simpler than T. If B is constant, the slope is next."""
    require(any(node.head in _WITH_SIMPLER_SLOPES and line.x.name in node.free for node in parts(line.f)))
    prover.spend(2)
    symbolic = Symbolic()
    f, x, sympy = symbolic(line.f), symbolic(line.x), symbolic.sympy
    calls = [t for t in f.atoms(sympy.Function) if t.func.__name__ in _WITH_SIMPLER_SLOPES and t.has(x)]
    held = {call: sympy.Dummy() for call in sorted(calls, key=sympy.default_sort_key)}
    linear = f.xreplace(held)
    factors = {call: sympy.factor(linear.diff(symbol)) for call, symbol in held.items()}
    factors = {call: factor for call, factor in factors.items() if factor != 0}
    require(factors and not any(factor.has(*held.values()) for factor in factors.values()))
    if not all(factor.has(x) for factor in factors.values()):
        return _monotone(prover, d, line)
    divisor = next(iter(factors.values()))
    terms = [sympy.factor(factor / divisor) * call for call, factor in factors.items()]
    rest = linear.xreplace(dict.fromkeys(held.values(), 0))
    terms += [sympy.factor(term / divisor) for term in sympy.Add.make_args(rest)]
    return _by_factors(prover, d, line, [(symbolic.tree(g), Number(1)) for g in (divisor, sympy.Add(*terms))])


def _factored(prover: Prover, d: Derivation, line: _Line) -> None:
    prover.spend(2)
    symbolic = Symbolic()
    sympy, x = symbolic.sympy, symbolic(line.x)
    f = symbolic(line.f).replace(sympy.tan, lambda z: sympy.sin(z) / sympy.cos(z))
    f = f.replace(sympy.tanh, lambda z: sympy.sinh(z) / sympy.cosh(z))
    with prover.metered():
        factors = symbolic.factors(f, whole=True)
    varying = [(base, power) for base, power in factors if (base**power).has(x)]
    trees = [(symbolic.tree(base), symbolic.tree(symbolic.sympy.S(power))) for base, power in factors]
    require(
        varying
        and (len(varying) > 1 or varying[0][1] != 1 or sum(b.nodes for b, _ in trees) < line.f.nodes - 2)
    )
    _by_factors(prover, d, line, trees)


def _monotone(prover: Prover, d: Derivation, line: _Line) -> None:
    """f starts well at one end and only grows from there. Failing that, the interval is cut."""
    require(prover.open.count(along_a_variable) < 2 * _MOST_DERIVATIVES)
    change, points = derivative_at(line.f, line.x, line.x)[0], line.points
    if side := samples.common_sign(change, points):
        return _by_slope(prover, d, line, side)
    require(line.f.free == line.x.free and not line.low.at.free | line.high.at.free)
    places = samples.grid(*samples.span(line.low, line.high, {}))
    signs = [samples.sign(change, point) for point in points]
    turns = [k for k in range(1, len(signs)) if signs[k] and signs[k - 1] and signs[k] != signs[k - 1]]
    require(turns)
    # The cut frees an end that bisection cannot reach from the turns of f.
    at_low = samples.sign(line.at(line.low.at), {}) != 1 or infinite_sign(line.low.at)
    cut = _simple(places[max(turns[0] - 3, 0)] if at_low else places[min(turns[-1] + 1, len(places) - 1)])
    require(line.has_inside(cut))
    return by_cases(prover, d, operator("<=", line.x, cut), operator(">", line.x, cut))


def _simple(place: Fraction) -> Expr:
    return Number(Fraction(f"{float(place):.{2 if abs(place) < 10 else 6}g}"))


def _by_slope(prover: Prover, d: Derivation, line: _Line, side: int) -> None:
    """The mean value theorem, from the end at which f is least to x."""
    goal, x, low, high = d.goal.statement, line.x, line.low.at, line.high.at
    t = Name(fresh(d.context, "t"), REAL)
    function, from_low = line.at(t), side > 0 or (side == 0 and not infinite_sign(low))
    anchor = end_of(function, t, *((low, 1) if from_low else (high, -1)))
    start = limit_of(prover, d, anchor)
    touches = all(samples.sign(start, point) == 0 for point in line.bases)
    sign = "==" if not side else (">" if side > 0 else "<") + "=" * ("=" in goal.head or not touches)
    prover.aside(d, operator("==", start, ZERO) if touches else signed(goal, start))

    inside = d.context.declaring((f"{t} in ({low}, {high})",))[1][0].symbol
    change, smooth = derivative_at(d.context.scope.with_variables({t.name: t}).read(str(function)), t, inside)
    let = f"{t} in ({low}, {high})"
    statements = [operator(sign, change, ZERO), smooth]
    if is_algebraic(change) and change.nodes > _LONG and all(node.head != "sqrt" for node in change.walk()):
        symbolic = Symbolic()
        tidy = symbolic.tree(symbolic.sympy.factor(symbolic(change)))
        statements = [operator(sign, tidy, ZERO), smooth, operator("==", change, tidy)]
    facts = [prover.aside(d, statement, let=let) for statement in statements]
    ends = (low, x) if from_low else (x, high)
    by_theorem(prover, d, "the mean value theorem", (t, *ends, function, sign), facts)
    here = d.rule("continuity", end_of(function, t, x, -1 if from_low else 1))
    prover.close(d, here, facts[1](**{t.name: x}), effort=1)
