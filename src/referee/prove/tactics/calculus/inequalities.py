"""Inequalities between real functions: by bisection where there is room, and else by derivatives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain

import numpy as np

from referee.arithmetic.scalars import exact
from referee.arithmetic.system import Array
from referee.kernel.connectives import both, implies, infinite_sign, operator, premises_of
from referee.kernel.valued import sufficient
from referee.language import Expr, Name, Number
from referee.language.terms import ONE, REAL, ZERO
from referee.oracles.calculus import derivative_at
from referee.prove.matching import shifted, unguarded
from referee.prove.tactics import samples
from referee.prove.tactics.calculus.closed_forms import by_theorem, end_of, limit_of
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.samples import End, Point
from referee.prove.tactics.scalars.cloud import cloud_of
from referee.prove.tactics.scalars.products import functions, summands
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    REALS,
    constant,
    equal,
    gap,
    is_algebraic,
    is_scalar_formula,
    parts,
    product,
    rewritten,
    sides,
    signed,
    variables_of,
    written,
)
from referee.vocabulary import CORE

_LONG = 40
_LANDMARKS = ("0", "1", "-1", "2", "1/2", "exp(1)", "exp(-1)", "pi/2", "pi", "pi/4", "1/3")
_INVERSES = ("1/y", "log(y)", "exp(y)", "-y")
_WITH_SIMPLER_DERIVATIVES = ("log", "atan", "asin", "acos", "atanh", "asinh", "erf", "erfc")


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


def _is_real_comparison(statement: Expr, heads: tuple[str, ...] = ORDERS) -> bool:
    return statement.head in heads and is_scalar_formula(statement) and bool(statement.free)


def _has_room(f: Expr, x: Name, low: End, high: End, point: Point) -> bool:
    """Whether f seems to stay clear of 0 at the ends of x's interval, and at 0 and 1."""
    for way in filter(None, (infinite_sign(low.at), infinite_sign(high.at))):
        near, far = (samples.number(f, {x.name: exact(way * place)}) for place in (10**3, 10**6))
        if near is not None and far is not None and far <= near / 2:
            return False
    line = _Line(f, x, low, high, [{}])
    places = [end.at for end in (low, high) if not infinite_sign(end.at)]
    places += filter(line.has_inside, (ZERO, ONE))
    return all(samples.sign(line.at(place), point) not in (0, -1) for place in places)


def _stays_clear(values: Array) -> bool:
    return bool(np.nanmin(values) > 1e-4 * np.nanmedian(values))


def by_bisection(goal: Goal) -> None:
    """Over one variable, or over a bounded box in up to three."""
    statement, points = goal.statement, goal.points
    require(_is_real_comparison(statement) and points and not is_algebraic(statement))
    box, variables = [], variables_of(goal.context, statement)
    for x in variables:
        low, high = samples.ends(goal.context, x, {})
        require(_has_room(gap(statement), x, low, high, points[0]))
        box += [operator("<=", *p) for p in ((low.at, x), (x, high.at)) if not any(map(infinite_sign, p))]
    require(len(variables) == 1 or len(box) == 2 * len(variables) <= 6)
    require(len(variables) == 1 or _stays_clear(cloud_of(goal)(gap(statement))))
    goal.budget.spend((4 + statement.nodes / 4) * len(variables) ** 2)
    rising = operator(statement.head.replace(">", "<"), *sides(statement))
    fact = goal.rule("enclosure", implies(both(*box), rising))
    if needed := premises_of(goal.context.instance(fact.use)):
        goal.aside(both(*needed))
    goal.close(fact)


def by_squaring(goal: Goal) -> None:
    """The terms with one root are set against the rest, and the squares of the two are compared."""
    statement, points = goal.statement, goal.points
    roots = [node for node in parts(statement, "sqrt") if node.free]
    require(_is_real_comparison(statement) and is_algebraic(statement) and points and len(statement.free) > 1)
    groups = len(roots) + any(not parts(term, "sqrt") for _, term in summands(gap(statement)))
    require(roots and groups < 4 and not any(node.args[1].free for node in parts(statement, "/")))
    goal.budget.spend(3)
    symbolic = Symbolic()
    sympy, whole = symbolic.sympy, symbolic(gap(statement))
    rest, rooted = whole.as_independent(symbolic(roots[-1]), as_Add=True)
    is_positive = samples.common_sign(symbolic.tree(rooted), points) > 0
    large, small = (rooted, rest) if is_positive else (rest, rooted)
    difference = symbolic.tree(sympy.expand(large**2 - small**2))
    require(rest != 0 and rooted != 0)
    u, v = symbolic.tree(large), symbolic.tree(small)
    goal.aside(written("u >= 0 and im(v) == 0", u=u, v=v))
    goal.aside(signed(statement, difference))
    goal.aside(written("u^2 - v^2 == w and u + v == f", u=u, v=v, w=difference, f=gap(statement)))
    x, y = (goal.variable(name, REALS) for name in "uv")
    a, b = x.symbol, y.symbol
    assumed = [operator(">=", a, ZERO), signed(statement, written("a^2 - b^2", a=a, b=b))]
    goal.close(goal.in_general(signed(statement, operator("+", a, b)), {x: u, y: v}, assumed))


def by_equality(goal: Goal) -> None:
    """A weak inequality whose sides seem always to agree."""
    statement, points = goal.statement, goal.points
    require(_is_real_comparison(statement, ("<=", ">=")) and points)
    require(all(samples.sign(gap(statement), point) == 0 for point in points))
    goal.aside(equal(*map(unguarded, statement.args)))
    goal.close()


def along_a_variable(goal: Goal) -> None:
    statement, points = goal.statement, goal.points
    require(_is_real_comparison(statement, (*ORDERS, "==")) and points)
    variables = variables_of(goal.context, statement)
    require(len(variables) <= 4 and all(x.known("real") for x in variables))
    require(statement.head != "==" or parts(statement, *_WITH_SIMPLER_DERIVATIVES))
    # The least entangled variable first, and of equals the newest.
    uses = {x: sum(x.name in node.free for node in statement.walk()) for x in reversed(variables)}
    f, bases = gap(statement), points[: 1 if len(variables) == 1 else 3]
    ends = {x: samples.ends(goal.context, x, points[0]) for x in sorted(uses, key=uses.__getitem__)}
    lines = [_Line(f, x, *ends[x], bases) for x in ends]
    # Before those, one with a zero at 0 whatever the others are.
    lines.sort(key=lambda line: not (line.has_inside(ZERO) and all(_vanishes(line, ZERO, p) for p in bases)))
    goal.first(partial(_along, line=line) for line in lines)


def _along(goal: Goal, line: _Line) -> None:
    goal.budget.spend(2)
    signs = {samples.sign(line.f, point) for point in line.points}
    require(signs <= {0, 1} and (0 if goal.statement.head == "==" else 1) in signs)
    if goal.succeeds(partial(_by_unit_steps, line=line)):
        return None
    if line.low.closed or line.high.closed:
        return _ends_apart(goal, line)
    if goal.statement.head == "==":
        return _by_derivative(goal, line, 0)
    if place := next(_touching(goal, line), None):
        return _cut(goal, line.x, place)
    ways = (_monotone, _isolated, _factored) if _wears_down(line) else (_isolated, _factored, _monotone)
    return goal.first(partial(way, line=line) for way in ways)


def _wears_down(line: _Line) -> bool:
    """Whether a few derivatives, each of one sign, lead to one that is algebraic in x or in one function."""
    symbolic, change, points = Symbolic(), line.f, line.points[::3]
    for _ in range(3):
        change = symbolic.tree(symbolic(change).diff(symbolic(line.x)))
        if not samples.common_sign(change, points):
            return False
        calls = dict.fromkeys((call for call in functions(change) if line.x.name in call.free), ONE)
        if not calls or (len(calls) == 1 and line.x.name not in rewritten(change, calls).free):
            return True
    return False


def _cut(goal: Goal, x: Name, place: Expr) -> None:
    for sign in ("<=", ">"):
        goal.show(goal.statement, assume=[operator(sign, x, place)])
    goal.close()


def _ends_apart(goal: Goal, line: _Line) -> None:
    statement, x = goal.statement, line.x
    closed = [(end.at, sign) for end, sign in ((line.low, ">"), (line.high, "<")) if end.closed]
    goal.aside(statement, assume=[operator(sign, x, at) for at, sign in closed])
    for at, _ in closed:
        # The end itself need not meet the other hypotheses, nor give the statement a value.
        goal.succeeds(partial(Goal.aside, statement=statement.substitute({x.name: at})))
    goal.close(effort=1)


def _touching(goal: Goal, line: _Line) -> Iterator[Expr]:
    """Points inside at which f seems to vanish."""
    others = [y for y in variables_of(goal.context, line.f) if y != line.x]
    guesses = [
        *others,
        *map(written, _LANDMARKS),
        *(written(form, y=y) for y in others for form in _INVERSES),
    ]
    for place in chain(guesses, _stationary(goal, line) if others else ()):
        if line.has_inside(place) and all(_vanishes(line, place, point) for point in line.bases):
            yield place


def _stationary(goal: Goal, line: _Line) -> Iterator[Expr]:
    """The zeros of the derivative, if its numerator is linear in one power, exponential or logarithm of x."""
    goal.budget.spend(2)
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


def _by_factors(goal: Goal, line: _Line, factors: list[tuple[Expr, Expr]]) -> None:
    """f is a product of powers, whose bases each keep one sign."""

    def with_bases(bases: Mapping[Expr, Expr]) -> Expr:
        return product(bases.get(b, b) if p == ONE else operator("^", bases.get(b, b), p) for b, p in factors)

    signs = {}
    for base, power in factors:
        is_weak = "=" in goal.statement.head and isinstance(power, Number) and power.value > 0
        if not (isinstance(base, Number) or (is_weak and constant(power) in range(0, 100, 2))):
            side = samples.common_sign(base, line.points + goal.points)
            require(side)
            signs[base] = (">" if side > 0 else "<") + "=" * is_weak
    for base, sign in signs.items():
        goal.aside(operator(sign, base, ZERO))
    goal.aside(equal(line.f, with_bases({})))
    # With a variable for each base, z3 need not multiply them out.
    bases = {
        goal.variable(f"u{k}", REALS): b for k, (b, _) in enumerate(factors) if not isinstance(b, Number)
    }
    if unreal := [written("im(z) == 0", z=base) for base in bases.values() if not base.known("real")]:
        goal.aside(both(*unreal))
    names = {base: variable.symbol for variable, base in bases.items()}
    assumed = [operator(sign, names[base], ZERO) for base, sign in signs.items()]
    goal.close(goal.in_general(signed(goal.statement, with_bases(names)), bases, assumed))


def _isolated(goal: Goal, line: _Line) -> None:
    """f = B*(T + A/B), where T has a simpler derivative. If B is constant, the derivative is next."""
    require(any(line.x.name in node.free for node in parts(line.f, *_WITH_SIMPLER_DERIVATIVES)))
    goal.budget.spend(2)
    symbolic = Symbolic()
    f, x, sympy = symbolic(line.f), symbolic(line.x), symbolic.sympy
    calls = [t for t in f.atoms(sympy.Function) if t.func.__name__ in _WITH_SIMPLER_DERIVATIVES and t.has(x)]
    held = {call: sympy.Dummy() for call in sorted(calls, key=sympy.default_sort_key)}
    linear = f.xreplace(held)
    factors = {call: sympy.factor(linear.diff(symbol)) for call, symbol in held.items()}
    factors = {call: factor for call, factor in factors.items() if factor != 0}
    require(factors and not any(factor.has(*held.values()) for factor in factors.values()))
    if not all(factor.has(x) for factor in factors.values()):
        return _monotone(goal, line)
    divisor = next(iter(factors.values()))
    terms = [sympy.factor(factor / divisor) * call for call, factor in factors.items()]
    rest = linear.xreplace(dict.fromkeys(held.values(), 0))
    terms += [sympy.factor(term / divisor) for term in sympy.Add.make_args(rest)]
    return _by_factors(goal, line, [(symbolic.tree(g), Number(1)) for g in (divisor, sympy.Add(*terms))])


def _factored(goal: Goal, line: _Line) -> None:
    goal.budget.spend(2)
    symbolic = Symbolic()
    sympy, x = symbolic.sympy, symbolic(line.x)
    f = symbolic(line.f).replace(sympy.tan, lambda z: sympy.sin(z) / sympy.cos(z))
    f = f.replace(sympy.tanh, lambda z: sympy.sinh(z) / sympy.cosh(z))
    with goal.budget.for_sympy():
        factors = symbolic.factors(f, whole=True)
    varying = [(base, power) for base, power in factors if (base**power).has(x)]
    trees = [(symbolic.tree(base), symbolic.tree(symbolic.sympy.S(power))) for base, power in factors]
    is_shorter = sum(base.nodes for base, _ in trees) < line.f.nodes - 2
    require(varying and (len(varying) > 1 or varying[0][1] != 1 or is_shorter))
    _by_factors(goal, line, trees)


def _monotone(goal: Goal, line: _Line) -> None:
    """f starts well at one end and only grows from there. Failing that, the interval is cut."""
    change, points = derivative_at(line.f, line.x, line.x)[0], line.points
    if side := samples.common_sign(change, points):
        return _by_derivative(goal, line, side)
    require(line.f.free == line.x.free and not line.low.at.free | line.high.at.free)
    places = samples.grid(*samples.span(line.low, line.high, {}))
    signs = [samples.sign(change, point) for point in points]
    turns = [k for k in range(1, len(signs)) if signs[k] and signs[k - 1] and signs[k] != signs[k - 1]]
    require(turns)
    # The cut frees an end that bisection cannot reach from the turns of f.
    at_low = samples.sign(line.at(line.low.at), {}) != 1 or infinite_sign(line.low.at)
    place = float(places[max(turns[0] - 3, 0)] if at_low else places[min(turns[-1] + 1, len(places) - 1)])
    cut = Number(Fraction(f"{place:.{2 if abs(place) < 10 else 6}g}"))
    require(line.has_inside(cut))
    return _cut(goal, line.x, cut)


def _by_derivative(goal: Goal, line: _Line, side: int) -> None:
    """The mean value theorem, from the end at which f is least to x."""
    statement, x, low, high = goal.statement, line.x, line.low.at, line.high.at
    inside = goal.variable("t", CORE.domains["()"](low, high))
    t = Name(inside.name, REAL)
    function, from_low = line.at(t), side > 0 or (side == 0 and not infinite_sign(low))
    anchor = end_of(function, t, *((low, 1) if from_low else (high, -1)))
    start = limit_of(goal, anchor)
    touches = all(samples.sign(start, point) == 0 for point in line.bases)
    sign = "==" if not side else (">" if side > 0 else "<") + "=" * ("=" in statement.head or not touches)
    goal.aside(equal(start, ZERO) if touches else signed(statement, start))

    change, smooth = derivative_at(function, t, inside.symbol)
    statements = [operator(sign, change, ZERO), smooth]
    if is_algebraic(change) and change.nodes > _LONG and all(node.head != "sqrt" for node in change.walk()):
        symbolic = Symbolic()
        tidy = symbolic.tree(symbolic.sympy.factor(symbolic(change)))
        statements = [operator(sign, tidy, ZERO), smooth, equal(change, tidy)]
    ends = (low, x) if from_low else (x, high)
    facts = by_theorem(goal, "the mean value theorem", inside, (*ends, function, sign), *statements)
    here = goal.rule("continuity", end_of(function, t, x, -1 if from_low else 1))
    goal.close(here, facts[1](**{t.name: x}), effort=1)


def _by_unit_steps(goal: Goal, line: _Line) -> None:
    """f falls with each step of 1 towards its limit. That helps if a function of f cancels in the step."""
    low, high = line.low, line.high.at
    require(goal.statement.head in ORDERS and infinite_sign(high) and not infinite_sign(low.at))
    inside = goal.variable("t", CORE.domains["[)" if low.closed else "()"](low.at, high))
    t = Name(inside.name, REAL)
    function, symbolic = line.at(t), Symbolic([t.name])
    sympy, step = symbolic.sympy, operator("-", function, line.at(shifted(t, 1)))
    reduced = sympy.expand_func(symbolic(step))
    require(reduced != symbolic(step))
    goal.budget.spend(5)
    fall = sympy.expand(sympy.expand_log(reduced, force=True), deep=False)
    before, after = ({call.func for call in f.atoms(sympy.Function)} for f in (symbolic(step), fall))
    require(after < before)
    limit_of(goal, end_of(function, t, high, -1))
    falls = signed(goal.statement, simpler := symbolic.tree(fall))
    data = line.x, high, function, falls.head
    by_theorem(goal, "descent", inside, data, falls, equal(step, simpler), sufficient(function))
    goal.close()
