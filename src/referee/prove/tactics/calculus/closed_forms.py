"""Derivatives, limits and integrals: each is given a closed form, which then takes its place in the goal."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from referee.arithmetic import Truth
from referee.arithmetic.scalars import Exact
from referee.kernel.connectives import (
    TRUE,
    both,
    conclusion_of,
    conjuncts,
    infinite_sign,
    operator,
    premises_of,
)
from referee.kernel.unfolding import HAS_VALUE
from referee.language import Call, Expr, Lambda, Name, Number, Variable
from referee.language.terms import ONE, ZERO
from referee.oracles.calculus import has, inner_limits
from referee.prove.closing import close
from referee.prove.derivation import Reference
from referee.prove.tactics import samples
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    REALS,
    equal,
    is_scalar_formula,
    parts,
    rewritten,
    throughout,
    total,
    variables_of,
    written,
)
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

_BOUNDS = (1, 10, 10**6)


def by_closed_forms(goal: Goal) -> None:
    calls, values = parts(goal.statement, "diff", "limit", "integral"), dict[Expr, Expr]()
    require(calls)
    for call in calls:
        value_of = {"diff": _derivative_of, "limit": limit_of, "integral": _integral_of}[call.head]
        values |= {call: value_of(goal, call), HAS_VALUE(call): TRUE}
    goal.aside(rewritten(goal.statement, {call: _at_zero(value) for call, value in values.items()}))
    goal.close(effort=1)


def _at_zero(node: Expr) -> Expr:
    """With `X + 0*H` written `X`."""
    node = node.rebuilt([*map(_at_zero, node.args)]) if any(map(_is_nought, node.walk())) else node
    if node.head in ("+", "-") and _is_nought(node.args[1]):
        return node.args[0]
    return node.args[1] if node.head == "+" and _is_nought(node.args[0]) else node


def _is_nought(node: Expr) -> bool:
    return (node.head == "scale" and node.args[0] == ZERO) or (node.head == "@" and _is_nought(node.args[0]))


def by_a_bound(goal: Goal) -> None:
    """`bounded`, through a constant bound on the terms: the size of the first, or one of a few numbers."""
    call = required(next((part for part in conjuncts(goal.statement) if part.head == "bounded"), None))
    require(is_scalar_formula(call.body))

    def within(goal: Goal, bound: Expr) -> None:
        fact = goal.rule("growth", throughout(call, written("abs(x) <= c", x=call.body, c=bound)))
        goal.show(both(*premises_of(goal.context.instance(fact.use))))
        goal.close(fact)

    first = written("abs(x)", x=call.at(call.ends[0])) if call.free else ONE
    goal.first(partial(within, bound=bound) for bound in dict.fromkeys([first, *map(Number, _BOUNDS)]))


def _by_fact(goal: Goal, call: Expr, fact: Reference) -> Expr:
    """From a fact of the form "if ..., then the call has a value and equals ...", that value."""
    instance = goal.context.instance(fact.use)
    equations = [part.args for part in conjuncts(conclusion_of(instance)) if part.head == "=="]
    value = required(next((right for left, right in equations if _are_alike(left, call)), None))
    if (needed := both(*premises_of(instance))) != TRUE:
        require(all(samples.value(needed, point) is not Truth.FALSE for point in goal.points))
        goal.aside(needed)
    goal.have(has(call, value), fact)
    return value


def _are_alike(a: Expr, b: Expr) -> bool:
    """Whether two calls are written alike, whatever the names and types of their indices."""
    return a.head == b.head and [*map(str, (a.at(*b.indices), *a.ends))] == [*map(str, b.operands)]


def _derivative_of(goal: Goal, call: Expr) -> Expr:
    return _by_fact(goal, call, goal.rule("derivative", call))


def end_of(function: Expr, t: Name, at: Expr, side: int) -> Expr:
    return CORE.binders["limit"](Lambda(t, function), at, ZERO if infinite_sign(at) else Number(side))


def limit_of(goal: Goal, call: Expr, known: Sequence[Reference] = ()) -> Expr:
    """Shows that the limit is finite, and gives a term that equals it. `known` are lemmas about limits."""
    ways = [partial(_by_fact, fact=fact) for fact in (*known, goal.rule("continuity", call))]
    ways += [partial(_computed), partial(_by_law, known=known)]
    return goal.first(partial(way, call=call) for way in ways)


def _computed(goal: Goal, call: Expr) -> Expr:
    require(not call.free)
    goal.budget.spend(3)
    found, finite = samples.value(call, {}), goal.rule("finite value", call)
    require(found is not None)
    guesses: list[Expr] = (
        [Number(Fraction(str(found.re)))] if isinstance(found, Exact) and found.is_real else []
    )
    guesses += [ZERO] * (samples.sign(call, {}) == 0)
    if not guesses:
        symbolic, (body, at, side) = Symbolic(), call.operands
        place = infinite_sign(at) * symbolic.sympy.oo if infinite_sign(at) else symbolic(at)
        with goal.budget.for_sympy():
            way = "-" if side == Number(-1) else "+"
            guesses = [
                symbolic.tree(symbolic.sympy.limit(symbolic(body), symbolic(call.indices[0]), place, way))
            ]
    goal.have(has(call, guesses[0]), finite, goal.rule("computation", equal(call, guesses[0])))
    return guesses[0]


def _by_law(goal: Goal, call: Expr, known: Sequence[Reference]) -> Expr:
    assert isinstance(call, Call)
    law = goal.rule("limit law", call)
    goal.context.fact(law.use)
    value = call.body.rebuilt([limit_of(goal, inner, known) for inner in inner_limits(call)])
    goal.have(has(call, value), law, effort=1)
    return value


def by_theorem(goal: Goal, name: str, t: Variable, data: Sequence[object], *shown: Expr) -> list[Reference]:
    """A step by one of the checker's theorems. Its premise is shown for each t, or follows from `shown`."""
    texts = t.name, *map(str, data)
    rule = goal.context.theory.rules[name]
    facts = [goal.aside(statement, let=[t]) for statement in shown or [rule(goal.context, texts).premise]]
    theorem = rule(goal.context, texts)
    goal.budget.spend(3)
    uses = [fact(**{t.name: t.name}).use for fact in facts]
    by = required(close(theorem.inside, theorem.premise, uses, effort=1, careful=True))
    with goal.subgoal(theorem.conclusion) as step:
        step.derivation.conclude_by(name, *texts, by=by)
    return facts


def _integral_of(goal: Goal, call: Expr) -> Expr:
    lows = {x.name: samples.ends(goal.context, x, {})[0] for x in variables_of(goal.context, call)}
    positive = [x for x, low in lows.items() if samples.sign(low.at, {}) in ((1,) if low.closed else (0, 1))]
    t = Name(goal.variable("t", REALS, call).name, call.indices[0].type)
    ways: list[Callable[..., Expr]] = [_from_table, _gaussian, _by_antiderivative, _by_limits_at_the_ends]
    return goal.first(partial(way, call=call, t=t, symbolic=Symbolic(positive)) for way in ways)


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


def _from_table(goal: Goal, call: Expr, t: Name, symbolic: Symbolic) -> Expr:
    """Each term is a multiple of one of Euler's integrals."""
    name = required({operator("oo"): "euler-integral", ONE: "beta-integral"}.get(call.ends[1]))
    require(call.ends[0] == ZERO and any(node.head in ("^", "sqrt") for node in call.walk()))
    goal.budget.spend(3)
    f, multiples, values = symbolic(call.at(t)), [], []
    for term in symbolic.sympy.Add.make_args(
        symbolic.sympy.expand_mul(f, deep=False) if name[0] == "e" else f
    ):
        factor, given = next(_matches(symbolic, term, t, _TABLE[name]), (ZERO, {}))
        require(given)
        known = CORE.binders["integral"](Lambda(t, written(_TABLE[name], t=t, **given)), *call.ends)
        values.append(operator("*", factor, _by_fact(goal, known, goal.lemma(name, **given))))
        multiples.append(operator("*", factor, known))
    return _integrated(goal, call, t, ZERO, multiples, total(values), [])


def _gaussian(goal: Goal, call: Expr, t: Name, symbolic: Symbolic) -> Expr:
    """A polynomial times a Gaussian, by parts until only the Gaussian is left."""
    sympy, x, f = symbolic.sympy, symbolic(t), symbolic(call.at(t))
    bells = [factor for factor in sympy.Mul.make_args(f) if factor.func == sympy.exp and factor.has(x)]
    exponent, rest = sympy.Add(*(bell.args[0] for bell in bells)), f / sympy.Mul(*bells)
    require(bells and exponent.is_polynomial(x) and rest.is_polynomial(x) and sympy.degree(exponent, x) == 2)
    goal.budget.spend(5)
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
        terms.append(operator("*", symbolic.tree(factor * sympy.exp(level)), written(shape, t=t, **given)))
        known.append(goal.lemma(name, **given))
    return _integrated(goal, call, t, total(terms), [], ZERO, known)


def _antiderivative(goal: Goal, call: Expr, t: Name, symbolic: Symbolic) -> Any:
    """Where SymPy gives cases, the one that holds for nearly all values."""
    sympy = symbolic.sympy
    with goal.budget.for_sympy():
        found = sympy.integrate(symbolic(call.at(t)), symbolic(t), conds="none", meijerg=False)
    return found.replace(
        sympy.Piecewise, lambda *cases: next(f for f, when in cases if not when.has(sympy.Eq))
    )


def _by_antiderivative(goal: Goal, call: Expr, t: Name, symbolic: Symbolic) -> Expr:
    require(not any(map(infinite_sign, call.ends)))
    function = symbolic.tree(_antiderivative(goal, call, t, symbolic))
    between = CORE.domains["[]"](*(CORE.functions[pick](*call.ends) for pick in ("min", "max")))
    by_theorem(goal, "an antiderivative", Variable.of(t.name, between), (*call.ends, function, call))
    value = operator("-", *(function.substitute({t.name: end}) for end in reversed(call.ends)))
    goal.have(has(call, value))
    return value


def _by_limits_at_the_ends(goal: Goal, call: Expr, t: Name, symbolic: Symbolic) -> Expr:
    """Each term of the antiderivative is put in a shape whose limits the library knows, if it has one."""
    sympy, terms, known = symbolic.sympy, [], []
    shapes = [(name, shape) for name, shapes in _SHAPES.items() for shape in shapes if call.free]
    for term in sympy.Add.make_args(sympy.expand_mul(_antiderivative(goal, call, t, symbolic))):
        found = (
            (name, shape, *match) for name, shape in shapes for match in _matches(symbolic, term, t, shape)
        )
        name, shape, factor, given = next(found, ("", "", ZERO, {}))
        if name == "saturation" and symbolic(given["c"]).is_negative:
            factor = operator("negate", factor)
            given = {key: symbolic.tree(-symbolic(value)) for key, value in given.items()}
        terms.append(operator("*", factor, written(shape, t=t, **given)) if name else symbolic.tree(term))
        known += [goal.lemma(name, **given)] if name else []
        known += [goal.lemma("power-at-zero", c=given["c"], p=given["p"])] if name == "power-decay" else []
    return _integrated(goal, call, t, total(terms), [], ZERO, known)


def _integrated(
    goal: Goal, call: Expr, t: Name, function: Expr, multiples: list[Expr], rest: Expr, known: list[Reference]
) -> Expr:
    """The integrand is the derivative of `function`, and `multiples` of integrands that come to `rest`."""
    a, b = call.ends
    start, stop = (limit_of(goal, end_of(function, t, *end), known) for end in ((a, 1), (b, -1)))
    inside = Variable.of(t.name, CORE.domains["()"](a, b))
    by_theorem(goal, "an improper antiderivative", inside, (a, b, function, call, *multiples))
    value = total([operator("-", stop, start), rest])
    goal.have(has(call, value), effort=1)
    return value
