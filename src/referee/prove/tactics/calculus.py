"""Derivatives, limits and integrals: each is given a closed form, which then takes its place in the goal."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from referee.arithmetic import Truth
from referee.arithmetic.scalars import Exact
from referee.kernel.connectives import TRUE, conjuncts, infinite_sign, operator
from referee.kernel.unfolding import HAS_VALUE
from referee.language import Call, Expr, Lambda, Name, Number
from referee.language.terms import ZERO
from referee.oracles.calculus import has, inner_limits
from referee.prove.closing import close
from referee.prove.derivation import Derivation, Reference
from referee.prove.tactics import samples
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import fresh, parts, rewritten, total, variables_of, written
from referee.vocabulary import CORE

# Shapes in t whose limits the library knows: for SymPy's matching, and as the lemma writes them.
_SHAPES = {
    "logarithm-at-zero": ["t^p*log(t)"],
    "exponential-decay": ["t^p*exp(-c*t^q)"],
    "damped-wave": ["exp(-c*t)*sin(b*t)", "exp(-c*t)*cos(b*t)"],
    "saturation": ["erf(c*t + b)", "atan(c*t + b)"],
    "power-decay": ["(c*t + b)^p"],
}
_TABLE = {"euler-integral": "t^p*exp(-c*t^q)", "beta-integral": "t^p*(1 - t)^q"}


def by_closed_forms(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    calls = [node for node in parts(goal) if node.head in ("diff", "limit", "integral")]
    require(calls)
    prover.commit()
    values: dict[Expr, Expr] = {}
    for call in calls:
        values[call] = {"diff": derivative_of, "limit": limit_of, "integral": integral_of}[call.head](
            prover, d, call
        )
        values[HAS_VALUE(call)] = TRUE
    prover.aside(d, rewritten(goal, values))
    prover.close(d, effort=1)


def _by_fact(prover: Prover, d: Derivation, call: Expr, fact: Reference) -> Expr:
    """From a fact of the form "if ..., then the call has a value and equals ...", that value."""
    formula, premises = d.context.instance(fact.use), []
    while formula.head == "implies":
        premises.append(formula.args[0])
        formula = formula.args[1]
    equations = [part.args for part in conjuncts(formula) if part.head == "=="]
    value = next((right for left, right in equations if _is_same_call(left, call)), None)
    require(value)
    assert value
    for premise in premises:
        require(all(samples.value(premise, point) is not Truth.FALSE for point in samples.points(d.context)))
        prover.aside(d, premise)
    prover.have(d, has(call, value), fact)
    return value


def _is_same_call(a: Expr, b: Expr) -> bool:
    same_place = a.head == b.head and list(map(str, a.args[1:])) == list(map(str, b.args[1:]))
    return same_place and str(a.at(b.indices[0])) == str(b.body)


def derivative_of(prover: Prover, d: Derivation, call: Expr) -> Expr:
    return _by_fact(prover, d, call, d.rule("derivative", call))


def end_of(function: Expr, t: Name, at: Expr, side: int) -> Expr:
    return CORE.binders["limit"](Lambda(t, function), at, ZERO if infinite_sign(at) else Number(side))


def limit_of(prover: Prover, d: Derivation, call: Expr, known: Sequence[Reference] = ()) -> Expr:
    """Shows that the limit is finite, and gives a term that equals it. `known` are lemmas about limits."""
    ways = [partial(_by_fact, prover, d, call, fact) for fact in (*known, d.rule("continuity", call))]
    ways += [partial(_computed, prover, d, call), partial(_by_law, prover, d, call, known)]
    return prover.first(d, ways)


def _computed(prover: Prover, d: Derivation, call: Expr) -> Expr:
    require(not call.free)
    prover.spend(3)
    found, finite = samples.value(call, {}), d.rule("finite value", call)
    require(found is not None)
    guesses: list[Expr] = (
        [Number(Fraction(str(found.re)))] if isinstance(found, Exact) and found.is_real else []
    )
    guesses += [ZERO] * (samples.sign(call, {}) == 0)
    if not guesses:
        symbolic, (body, at, side) = Symbolic(), call.operands
        place = infinite_sign(at) * symbolic.sympy.oo if infinite_sign(at) else symbolic(at)
        with prover.metered():
            way = "-" if side == Number(-1) else "+"
            guesses = [
                symbolic.tree(symbolic.sympy.limit(symbolic(body), symbolic(call.indices[0]), place, way))
            ]
    prover.have(d, has(call, guesses[0]), finite, d.computation(f"{call} == {guesses[0]}"))
    return guesses[0]


def _by_law(prover: Prover, d: Derivation, call: Expr, known: Sequence[Reference]) -> Expr:
    assert isinstance(call, Call)
    law = d.rule("limit law", call)
    d.context.fact(law.use)
    outer = call.body
    assert isinstance(outer, Call)
    value = outer.word(*(limit_of(prover, d, inner, known) for inner in inner_limits(call)))
    prover.have(d, has(call, value), law, effort=1)
    return value


def by_theorem(
    prover: Prover, d: Derivation, name: str, data: Sequence[object], facts: Sequence[Reference]
) -> None:
    """A step by one of the checker's theorems, whose premise `facts` give at each point."""
    texts = tuple(map(str, data))
    theorem = d.context.theory.rules[name](d.context, texts)
    prover.spend(3)
    by = close(
        theorem.inside,
        theorem.premise,
        [fact(**{texts[0]: texts[0]}).use for fact in facts],
        effort=1,
        careful=True,
    )
    require(by is not None)
    with d.block(str(theorem.conclusion)) as step:
        step.conclude_by(name, *texts, by=by or ())


def integral_of(prover: Prover, d: Derivation, call: Expr) -> Expr:
    points = samples.points(d.context)
    positive = [x.name for x in variables_of(d.context, call) if _is_positive(d, x, points)]
    t = Name(fresh(d.context, "t", call), call.indices[0].type)
    ways: list[Callable[..., Expr]] = [_from_table, _gaussian]
    ways += [partial(_by_antiderivative, closed=closed) for closed in (True, False)]
    return prover.first(d, (partial(way, prover, d, call, t, Symbolic(positive)) for way in ways))


def _is_positive(d: Derivation, x: Name, points: list[samples.Point]) -> bool:
    low = samples.ends(d.context, x, {})[0]
    return bool(points) and samples.sign(low.at, {}) in ((1,) if low.closed else (0, 1))


def _matches(symbolic: Symbolic, term: Any, t: Name, shape: str) -> Iterator[tuple[Expr, dict[str, Expr]]]:
    """The constant factor of a SymPy term, and the values at which the rest has the shape."""
    sympy, x = symbolic.sympy, symbolic(t)
    whole = sympy.powsimp(sympy.factor_terms(sympy.expand_power_exp(term)), combine="exp")
    linear = {call: call.func(sympy.expand(call.args[0])) for call in whole.atoms(sympy.erf, sympy.atan)}
    factor, core = whole.xreplace(linear).as_independent(x, as_Add=False)
    wild = {
        name: sympy.Wild(name, exclude=[x])
        for name in "bcpq"
        if name in shape.replace("exp", "").replace("cos", "")
    }
    pattern = sympy.parse_expr(shape.replace("^", "**"), {**wild, "t": x})
    for defaults in ({}, {"p": 0}, {"q": 0}):
        fixed = {wild[name]: sympy.S(value) for name, value in defaults.items() if name in wild}
        if (found := core.match(pattern.xreplace(fixed))) and len(values := found | fixed) == len(wild):
            yield (
                symbolic.tree(factor),
                {name: symbolic.tree(values[symbol]) for name, symbol in wild.items()},
            )
            return


def _shaped(d: Derivation, t: Name, shape: str, values: dict[str, Expr]) -> Expr:
    scope = d.context.scope.with_variables({t.name: t})
    return written(shape, t=t, **{name: scope.read(str(value)) for name, value in values.items()})


def _from_table(prover: Prover, d: Derivation, call: Expr, t: Name, symbolic: Symbolic) -> Expr:
    """Each term is a multiple of one of Euler's integrals."""
    name = {("0", "oo"): "euler-integral", ("0", "1"): "beta-integral"}.get(
        (str(call.args[1]), str(call.args[2]))
    )
    require(name and any(node.head in ("^", "sqrt") for node in call.walk()))
    assert name
    prover.spend(3)
    f, multiples, values = symbolic(call.at(t)), [], []
    for term in symbolic.sympy.Add.make_args(
        symbolic.sympy.expand_mul(f, deep=False) if name[0] == "e" else f
    ):
        factor, given = next(_matches(symbolic, term, t, _TABLE[name]), (ZERO, {}))
        require(given)
        known = CORE.binders["integral"](Lambda(t, _shaped(d, t, _TABLE[name], given)), *call.ends)
        values.append(operator("*", factor, _by_fact(prover, d, known, d.use(name, **given))))
        multiples.append(operator("*", factor, known))
    return _integrated(prover, d, call, t, ZERO, multiples, total(values), ())


def _gaussian(prover: Prover, d: Derivation, call: Expr, t: Name, symbolic: Symbolic) -> Expr:
    """A polynomial times a Gaussian, by parts until only the Gaussian is left."""
    sympy, x, f = symbolic.sympy, symbolic(t), symbolic(call.at(t))
    bells = [factor for factor in sympy.Mul.make_args(f) if factor.func == sympy.exp and factor.has(x)]
    exponent, rest = sympy.Add(*(bell.args[0] for bell in bells)), f / sympy.Mul(*bells)
    require(bells and exponent.is_polynomial(x) and rest.is_polynomial(x) and sympy.degree(exponent, x) == 2)
    prover.spend(5)
    square, b, level = sympy.Poly(exponent, x).all_coeffs()
    c, before = -square, sympy.S.Zero
    while rest.has(x):
        quotient, remainder = sympy.div(rest, exponent.diff(x), x)
        before, rest = before + quotient, sympy.expand(remainder - quotient.diff(x))
    shapes = [
        ("gaussian-decay", "t^p*" * bool(p) + "exp(b*t - c*t^2)", factor, {"p": p, "b": b, "c": c})
        for (p,), factor in sympy.Poly(before, x).terms()
    ]
    mass = rest * sympy.sqrt(sympy.pi / c) / 2 * sympy.exp(b**2 / (4 * c))
    shapes.append(("saturation", "erf(c*t + b)", mass, {"c": sympy.sqrt(c), "b": -b / sympy.sqrt(4 * c)}))
    terms, known = [], []
    for name, shape, factor, values in (shape for shape in shapes if shape[2] != 0):
        given = {key: symbolic.tree(value) for key, value in values.items()}
        terms.append(operator("*", symbolic.tree(factor * sympy.exp(level)), _shaped(d, t, shape, given)))
        known.append(d.use(name, **given))
    return _integrated(prover, d, call, t, total(terms), [], ZERO, known)


def _by_antiderivative(
    prover: Prover, d: Derivation, call: Expr, t: Name, symbolic: Symbolic, closed: bool
) -> Expr:
    a, b = call.ends
    require(not (closed and (infinite_sign(a) or infinite_sign(b))))
    sympy = symbolic.sympy
    with prover.metered():
        primitive = sympy.integrate(symbolic(call.at(t)), symbolic(t), conds="none", meijerg=False)
    primitive = primitive.replace(sympy.Piecewise, lambda *cases: _generic(sympy, cases))
    if not closed:
        terms, known = [], []
        for term in sympy.Add.make_args(sympy.expand_mul(primitive)):
            shapes = ((name, shape) for name, shapes in _SHAPES.items() for shape in shapes if call.free)
            found = (
                (name, shape, *match)
                for name, shape in shapes
                for match in _matches(symbolic, term, t, shape)
            )
            name, shape, factor, given = next(found, ("", "", ZERO, {}))
            if name == "saturation" and symbolic(given["c"]).is_negative:
                factor = operator("negate", factor)
                given = {key: symbolic.tree(-symbolic(value)) for key, value in given.items()}
            terms.append(operator("*", factor, _shaped(d, t, shape, given)) if name else symbolic.tree(term))
            known += [d.use(name, **given)] if name else []
            known += [d.use("power-at-zero", c=given["c"], p=given["p"])] if name == "power-decay" else []
        return _integrated(prover, d, call, t, total(terms), [], ZERO, known)
    function = symbolic.tree(primitive)
    data = (t, a, b, function, call)
    theorem = d.context.theory.rules["an antiderivative"](d.context, tuple(map(str, data)))
    premise = prover.aside(d, theorem.premise, let=f"{t} in [min({a}, {b}), max({a}, {b})]")
    by_theorem(prover, d, "an antiderivative", data, [premise])
    value = operator("-", *(function.substitute({t.name: end}) for end in (b, a)))
    prover.have(d, has(call, value))
    return value


def _generic(sympy: Any, cases: Sequence[Any]) -> Any:
    """The case that holds for nearly all values."""
    return next(value for value, when in cases if not when.has(sympy.Eq))


def _integrated(
    prover: Prover,
    d: Derivation,
    call: Expr,
    t: Name,
    function: Expr,
    multiples: list[Expr],
    rest: Expr,
    known: Sequence[Reference],
) -> Expr:
    """The integrand is the slope of `function`, and `multiples` of known integrands, which come to `rest`."""
    a, b = call.ends
    function = d.context.scope.with_variables({t.name: t}).read(str(function))
    start, stop = (limit_of(prover, d, end_of(function, t, *end), known) for end in ((a, 1), (b, -1)))
    data = (t, a, b, function, call, *multiples)
    theorem = d.context.theory.rules["an improper antiderivative"](d.context, tuple(map(str, data)))
    premise = prover.aside(d, theorem.premise, let=f"{t} in ({a}, {b})")
    by_theorem(prover, d, "an improper antiderivative", data, [premise])
    value = total([operator("-", stop, start), rest])
    prover.have(d, has(call, value), effort=1)
    return value
