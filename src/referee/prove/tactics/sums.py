"""Finite sums and products for all n: induction, and telescoping with a certificate from SymPy."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any

from referee.kernel.connectives import infinite_sign, operator
from referee.kernel.unfolding import is_analytic
from referee.language import Expr, Name, Number
from referee.language.sizes import constant
from referee.language.terms import ZERO
from referee.prove.derivation import Derivation, Reference
from referee.prove.tactics import samples
from referee.prove.tactics.identities import by_rewriting
from referee.prove.tactics.lemmas import cite
from referee.prove.tactics.logic import at_each_index, by_assuming, by_lemma, each_part, for_each
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    as_function,
    fresh,
    gap,
    givens,
    parts,
    plus,
    product,
    rewritten,
    signed,
    throughout,
    total,
    variables_of,
    written,
)
from referee.vocabulary.strictness import always_evaluated

_MOST_WRITTEN_OUT = 6


def _folds(node: Expr) -> list[Expr]:
    return [part for part in parts(node) if part.head in ("sum", "prod") and not is_analytic(part)]


def _count(fold: Expr) -> int | None:
    length = constant(operator("-", fold.args[2], fold.args[1]))
    return None if length is None else max(int(length) + 1, 0)


def _peeled(prover: Prover, d: Derivation, fold: Expr, *, is_empty: bool = False) -> Expr:
    """Shows that a sum or product is its last term and the rest, or is empty, and gives that."""
    first, last = fold.ends
    is_sum, ends = fold.head == "sum", {"a": first, "b": last}
    rest = operator("+" if is_sum else "*", fold.over(fold.body, first, plus(last, -1)), fold.at(last))
    empty = written("0*X", X=fold.at(last)) if fold.is_matrix else Number(int(not is_sum))
    value = empty if is_empty else rest
    if fold.is_matrix:
        lemma = d.use("matrix-sum-last", F=as_function(fold), m=fold.rows, n=fold.columns, **ends)
    else:
        lemma = d.use("sum-last" if is_sum else "product-last", f=as_function(fold), **ends)
    prover.have(d, operator("==", fold, value), lemma)
    return value


def _unrolled(prover: Prover, d: Derivation, values: Mapping[str, Expr]) -> Expr:
    """The goal, with each sum or product that is short at these values written out."""
    statement = d.goal.statement
    while True:
        counts = {fold: _count(fold.substitute(values)) for fold in _folds(statement)}
        short = {fold: count for fold, count in counts.items() if count in range(_MOST_WRITTEN_OUT)}
        if not short:
            return statement
        statement = rewritten(statement, {f: _peeled(prover, d, f, is_empty=not n) for f, n in short.items()})


def written_out(prover: Prover, d: Derivation) -> None:
    nested = [node for node in d.goal.statement.walk() if node.head in ("sum", "prod")]
    require(len(nested) < len(_folds(d.goal.statement)) + 3)
    statement = _unrolled(prover, d, {})
    require(statement is not d.goal.statement)
    prover.commit()
    by_rewriting(prover, d, statement)


def by_induction(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(goal.head in (*ORDERS, "==") and set(prover.open[:-1]) <= {each_part, by_assuming, at_each_index})
    places = [fold.args[2] for fold in _folds(goal)]
    places += [
        arg for node in parts(goal) if node.head in ("^", "matrix_power", "gamma") for arg in node.args[-1:]
    ]
    sizes = {name for x in d.context.scope.variables.values() for size in x.type.shape for name in size.free}
    # A vector's length will do if it only ends ranges, and something accumulates along them.
    accumulates = any(f.head == "prod" or _folds(f.body) for f in _folds(goal))
    by_entries = accumulates and all(node.head == "name" for node in goal.walk() if node.is_matrix)
    integers = [n for n in variables_of(d.context, total(places)) if n.known("integer")]
    usable = [n for n in reversed(integers) if by_entries or n.name not in sizes]
    prover.first(d, (partial(_induction_on, prover, d, n, n.name in sizes) for n in usable))


def _induction_on(prover: Prover, d: Derivation, n: Name, is_size: bool) -> None:
    """Bounds on n from above, and bounds by n on other variables, are carried along as assumptions."""
    start = samples.ends(d.context, n, next(iter(samples.points(d.context)), {}))[0]
    require(not infinite_sign(start.at))
    first, m = plus(start.at, not start.closed), Name(fresh(d.context, n.name, d.goal.statement), n.type)
    require(f"let {n}" in d.context.facts)
    own = d.context.facts[f"let {n}"].formula
    about = [fact for fact in givens(d.context) if n.name in fact.free and fact not in own.walk()]
    goal, assumed = d.goal.statement.substitute({n.name: m}), [fact.substitute({n.name: m}) for fact in about]
    assumed = [operator("<=", m, n)] if is_size else assumed
    with d.block(
        str(goal), let=f"{m} in {first}..", assume=map(str, assumed), induction=f"{m} - ({first})"
    ) as each:
        with each.block(str(goal), assume=f"{m} == {first}") as base:
            prover.aside(base, _unrolled(prover, base, {m.name: first}).substitute({m.name: first}))
            prover.close(base, effort=1)
        with each.block(str(goal), assume=f"{m} >= {plus(first, 1)}") as step:
            m = variables_of(step.context, m)[0]
            before = step.goal.statement.substitute({m.name: plus(m, -1)})
            prover.have(step, before, each.induction(**{m.name: plus(m, -1)}))
            _from_previous(prover, step, m, step.context.statement(str(before)))
        prover.close(each)
    prover.close(d, each.fact(**{m.name: n}))


def _from_previous(prover: Prover, d: Derivation, n: Name, before: Expr) -> None:
    """Each sum is cut to the range that it had before, and a multiple of the hypothesis is taken away."""
    goal = d.goal.statement
    earlier = {str(fold.substitute({n.name: plus(n, -1)})): fold for fold in _folds(goal)}
    now, then, outside = goal, before, _outside_sums(goal)
    for old, fold in ((old, earlier[str(old)]) for old in _folds(before) if str(old) in earlier):
        growth, current = constant(operator("-", fold.args[2], old.args[2])), fold
        require(growth in range(_MOST_WRITTEN_OUT) and fold.args[1] == old.args[1])
        for _ in range(int(growth or 0)):
            value = _peeled(prover, d, current)
            now, outside = (rewritten(statement, {current: value}) for statement in (now, outside))
            current = value.args[0]
        then = rewritten(then, {old: old.over(old.body, *current.args[1:])})
    prover.have(d, then)
    if prover.succeeds(d, partial(prover.close, d, *_steps(d, n, now), effort=1)):
        return None
    if goal.args[0].is_matrix:
        return by_rewriting(prover, d, now)
    ways = (partial(_by_multiple, prover, d, now, then, factor) for factor in _multiples(now, then, outside))
    return prover.first(d, chain(ways, [partial(_by_zeilberger, prover, d, now, then)]))


def _by_zeilberger(prover: Prover, d: Derivation, now: Expr, then: Expr) -> None:
    """The multiple of the hypothesis that leaves a sum which telescopes."""
    new, old = ([f for f in _folds(a) if f not in _folds(b)] for a, b in ((now, then), (then, now)))
    require(now.head == "==" and len(new) == len(old) == 1 and new[0].head == "sum")
    from referee.prove.tactics.hypergeometric import zeilberger

    symbolic, k = Symbolic(), new[0].indices[0]
    terms = [
        symbolic(gap(statement)).diff(symbolic(fold)) * symbolic(fold.at(k))
        for statement, fold in ((now, new[0]), (then, old[0]))
    ]
    with prover.metered():
        factor = symbolic.tree(zeilberger(terms[0], terms[1], symbolic(k)))
    _by_multiple(prover, d, now, then, factor)


def _outside_sums(statement: Expr) -> Expr:
    return rewritten(
        statement, {fold: ZERO for fold in _folds(statement) if fold.head == "sum" and not fold.is_matrix}
    )


def _steps(d: Derivation, n: Name, goal: Expr) -> Iterator[Reference]:
    for node in (node for node in parts(goal) if n.name in node.free):
        if node.head == "^" and n.name in node.args[1].free:
            yield d.use("power-step", z=node.args[0], n=plus(node.args[1], -1))
        elif node.head == "gamma":
            yield d.use("gamma-step", z=plus(node.args[0], -1))
        elif node.head == "matrix_power":
            base, lower = node.args[0], plus(node.args[1], -1)
            yield cite(d, "matrix-power-step", A=base, k=lower)
            yield cite(d, "norm-product", A=base, B=operator("^", base, lower))


def _multiples(now: Expr, then: Expr, outside: Expr) -> Iterator[Expr]:
    """Factors c for which `now` less c times `then` loses a sum or a product, or all that is outside them."""
    symbolic = Symbolic()
    sympy, new, old = symbolic.sympy, symbolic(gap(now)), symbolic(gap(then))
    folds = [symbol for node, symbol in symbolic.symbols.items() if node.head in ("sum", "prod")]
    shared = [symbol for symbol in folds if new.has(symbol) and old.has(symbol)]
    changing = dict.fromkeys((symbol for symbol in folds if symbol not in shared), 0)
    if changing and old.xreplace(changing) != 0:
        ratios = [symbolic(gap(outside)) / old.xreplace(changing)]
    else:
        ratios = [new.diff(symbol) / old.diff(symbol) for symbol in shared]
        sides = [(symbolic(a), symbolic(b)) for a, b in zip(now.args, then.args, strict=True) if b != ZERO]
        sides.sort(key=lambda pair: not pair[0].has(sympy.gamma, sympy.binomial))
        ratios += [a / b for a, b in sides] * (not folds)
    for ratio in dict.fromkeys([*(_tidied(sympy, ratio) for ratio in ratios), sympy.S.One]):
        if not ratio.has(*folds) if folds else True:
            yield symbolic.tree(ratio)


def _tidied(sympy: Any, term: Any) -> Any:
    """Gammas and powers whose arguments differ by integers cancel."""
    expanded = sympy.expand_func(term.rewrite(sympy.binomial, sympy.gamma, piecewise=False))
    return sympy.powsimp(sympy.factor(sympy.expand_power_exp(expanded)))


def _cancelled(difference: Expr) -> Expr:
    """Without the sums, products and gammas that cancel, so that the other tactics see a plainer function."""
    symbolic = Symbolic()
    sympy, whole = symbolic.sympy, symbolic(difference)
    powers = any(power.exp.free_symbols for power in whole.atoms(sympy.Pow))
    if not _folds(difference) and (powers or whole.has(sympy.gamma, sympy.binomial)):
        from referee.prove.tactics.hypergeometric import cancelled

        return symbolic.tree(cancelled(whole))
    idle = [fold for fold in _folds(difference) if sympy.cancel(whole.diff(symbolic(fold))) == 0]
    return rewritten(difference, dict.fromkeys(idle, ZERO))


def _by_multiple(prover: Prover, d: Derivation, now: Expr, then: Expr, factor: Expr) -> None:
    difference = operator(
        "-", gap(now), gap(then) if factor == Number(1) else operator("*", factor, gap(then))
    )
    if now.head != "==":
        prover.aside(d, operator(">" if now.head in "<>" else ">=", factor, ZERO))
    if now.head != "==" or len({fold.args[1:] for fold in _folds(difference)}) > 1:
        plain = _cancelled(difference)
        prover.aside(d, operator("==", difference, plain))
        difference = plain
    prover.aside(d, operator("==" if now.head == "==" else ">=", difference, ZERO))
    names = [fresh(d.context, name) for name in ("c", "u")]
    c, u = (Name(name, factor.type) for name in names)
    kept = prover.aside(
        d,
        signed(then, operator("*", c, u)),
        let=f"{c}, {u} in {'complex' if now.head == '==' else 'real'}",
        assume=[str(signed(then, x)) for x in ([u] if now.head == "==" else [c, u])],
    )
    prover.close(d, kept(**{c.name: factor, u.name: gap(then)}), effort=1)


def combined(goal: Expr) -> tuple[Expr, Expr] | None:
    """The gap between sums over one range: as one sum of those that enter linearly, and the rest."""
    sums = [fold for fold in _folds(goal) if fold.head == "sum"]
    if not sums or any(fold.is_matrix or fold.args[1:] != sums[0].args[1:] for fold in sums):
        return None
    symbolic = Symbolic()
    whole, symbols = symbolic(gap(goal)), [symbolic(fold) for fold in sums]
    linear = {
        fold: factor
        for fold, symbol in zip(sums, symbols, strict=True)
        if not (factor := whole.diff(symbol)).has(*symbols)
    }
    if not linear:
        return None
    k = sums[0].indices[0]
    scaled = ([symbolic.tree(c)] * (c != 1) + [fold.at(k)] for fold, c in linear.items())
    is_all = whole.xreplace({symbolic(fold): 0 for fold in linear}) == 0
    rest = ZERO if is_all else rewritten(gap(goal), dict.fromkeys(linear, ZERO))
    return sums[0].over(total(map(product, scaled))), rest


def nonzero_product(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(goal.head == "!=" and goal.args[1] == ZERO and goal.args[0].head in ("*", "prod"))
    whole = goal.args[0]
    if whole.head == "*":
        for factor in whole.args:
            prover.show(d, operator("!=", factor, ZERO))
        return prover.close(d, d.use("zero-product", a=whole.args[0], b=whole.args[1]))
    each = for_each(prover, d, throughout(whole, operator("!=", whole.body, ZERO)))
    return prover.close(
        d, each, d.use("product-zero", f=as_function(whole), a=whole.args[1], b=whole.args[2])
    )


def positive_sum(prover: Prover, d: Derivation) -> None:
    """A sum of positive terms is at least its first."""
    goal = d.goal.statement
    require(goal.head in ("!=", ">") and goal.args[1] == ZERO)
    sums = [node for node in always_evaluated(goal) if node.head == "sum" and node.known("nonnegative")]
    require(len(sums) == 1 and not is_analytic(sums[0]))
    (term, first, last), index = sums[0].operands, sums[0].indices[0]
    prover.show(d, operator(">", term.substitute({index.name: first}), ZERO))
    each = for_each(prover, d, throughout(sums[0], operator(">=", term, ZERO)))
    prover.close(d, each, d.use("sum-exceeds-term", f=as_function(sums[0]), a=first, b=last, c=first))


def by_telescoping(prover: Prover, d: Derivation) -> None:
    """Gosper's algorithm proposes the terms whose differences are summed."""
    goal = d.goal.statement
    require(goal.head == "==" and not any(node.head == "entry" for node in goal.walk()))
    found = combined(goal)
    require(found)
    assert found
    (whole, rest), symbolic = found, Symbolic()
    (body, first, last), k = whole.operands, whole.indices[0]
    from referee.prove.tactics.hypergeometric import antidifference

    like = next(fold for fold in _folds(goal) if fold.head == "sum").at(k)
    with prover.metered():
        g = symbolic.tree(antidifference(symbolic(body), symbolic(like), symbolic(k)))
    step = operator("==", body, operator("-", g.substitute({k.name: plus(k, 1)}), g))
    each = for_each(prover, d, throughout(whole, step))
    value = operator("-", *(g.substitute({k.name: end}) for end in (plus(last, 1), first)))
    lemma = d.use("telescoping", f=as_function(whole), g=as_function(whole, g), a=first, b=last)
    by_lemma(prover, d, lemma, each)
    prover.aside(d, operator("==", operator("+", value, rest), ZERO))
    prover.have(d, operator("==", gap(goal), operator("+", whole, rest)), effort=1)
    prover.close(d)
