"""Induction on an integer, for sums, products, powers and recurrences."""

from collections.abc import Callable, Iterator
from functools import partial

from referee.kernel.connectives import both, infinite_sign, operator
from referee.kernel.unfolding import HAS_VALUE
from referee.kernel.valued import sufficient
from referee.language import Expr, Name
from referee.language.terms import APPLICATIONS, ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics import samples
from referee.prove.tactics.goal import Goal, citing, require
from referee.prove.tactics.norms import structural
from referee.prove.tactics.recurrences import Definition, folded, unrolled, with_values
from referee.prove.tactics.sums import MOST_WRITTEN_OUT, split_last, written_out
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    REALS,
    distance,
    equal,
    folds,
    gap,
    givens,
    has_elements,
    integers,
    parts,
    rewritten,
    signed,
    variables_of,
    written,
)
from referee.vocabulary import CORE


def by_unrolling(goal: Goal) -> None:
    """Terms at fixed indices are written out, and later terms are written in the earliest."""
    values = unrolled(goal, goal.statement, parts(goal.statement, "term"))
    require(values)
    if not goal.closes():
        goal.reduce_to(both(rewritten(folded(goal.statement), values)))


def has_a_value(goal: Goal) -> None:
    """A term of a recurrence has one if each has, from the start up to it."""
    require(goal.statement.head == HAS_VALUE.name and goal.statement.args[0].head == "term")
    term = goal.statement.args[0]
    (sequence, last), (starts, _, way) = term.args, Definition.of(term)
    first = min(starts, key=lambda index: way * (distance(index, next(iter(starts))) or 0))
    _induction(goal, lambda m: HAS_VALUE(term.rebuilt([sequence, m])), first, last, way, is_bounded=True)


def at_each_term(goal: Goal) -> None:
    """An `all` about a recurrence is shown together with its having a value, which may rest on it."""
    every = goal.statement
    require(every.head == "all" and parts(every.body, "term"))
    valued = sufficient(every.body)
    each = goal.for_each(every.over(both(valued, every.body)))
    [name] = goal.context.fact(each.use).symbols
    for part in map(every.over, (valued, every.body)):
        goal.have(part, goal.for_each(part, lambda k: each(**{name: k})))
    goal.close()


def along_a_recurrence(goal: Goal) -> None:
    """A conjunction is kept whole, since each part may need the others at the earlier terms."""
    require(goal.statement.head != HAS_VALUE.name)
    _on_some_variable(goal, [term.args[1] for term in parts(goal.statement, "term")])


def by_induction(goal: Goal) -> None:
    statement = goal.statement
    require(statement.head != "!=" and not parts(statement, "term"))
    powers = [node.args[-1] for node in parts(statement, "^", "matrix_power", "gamma")]
    _on_some_variable(goal, [fold.ends[1] for fold in folds(statement)] + powers)


def _on_some_variable(goal: Goal, places: list[Expr]) -> None:
    """The newest variable first. The size of a matrix will do only if just its entries are read."""
    whole = [arg for node in goal.statement.walk() if node.head != "entry" for arg in node.args]
    names = {name for place in places for name in place.free}
    names -= {name for matrix in whole for size in matrix.type.shape for name in size.free}
    usable = [n for n in variables_of(goal.context, goal.statement) if n.name in names and n.known("integer")]
    goal.first(partial(_on, n=n) for n in reversed(usable))


def _on(goal: Goal, n: Name) -> None:
    """Whatever else rests on n, such as a family or a hypothesis, is held fixed while m runs up to n."""
    way = min((Definition.of(term).direction for term in parts(goal.statement, "term")), default=1)
    start, stop = samples.ends(goal.context, n, next(iter(goal.points), {}))[::way]
    require(not infinite_sign(start.at))
    is_bounded = not infinite_sign(stop.at) or any(fact.free > n.free for fact in givens(goal.context))
    first = shifted(start.at, 0 if start.closed else way)
    _induction(goal, partial(_moved, goal.statement, n), first, n, way, is_bounded)


def _moved(node: Expr, n: Name, m: Expr) -> Expr:
    """With m for n, but not in the length of a family or a vector, nor in the rules of a recurrence."""
    if node == n or n.name not in node.free or not node.args or node.head == "recursion":
        return m if node == n else node
    count = 2 if node.head in APPLICATIONS else len(node.args)
    return node.rebuilt([*(_moved(arg, n, m) for arg in node.args[:count]), *node.args[count:]])


def _induction(
    goal: Goal, about: Callable[[Expr], Expr], first: Expr, last: Expr, way: int, is_bounded: bool
) -> None:
    """The goal is `about(last)`. A recurrence with two starting values needs two cases and two hypotheses."""
    definitions = [Definition.of(term) for term in parts(with_values(about(last)), "term")]
    order = max((len(definition.starts) for definition in definitions), default=1)
    variable = goal.variable("m", integers(first, operator("oo")) if way > 0 else integers(last, first))
    m = variable.symbol
    invariant, count = with_values(statement := about(m)), operator("-", *(m, first)[::way])
    bound = [operator("<=", m, last)] * (is_bounded and way > 0)
    with goal.subgoal(invariant, let=[variable], assume=bound, induction=count) as each:
        for start in (shifted(first, way * k) for k in range(order)):
            with each.subgoal(invariant, assume=[equal(m, start)]) as base:
                base.aside(written_out(base, {m.name: start}).substitute({m.name: start}))
                base.close(effort=1)
        past = operator(">=" if way > 0 else "<=", m, shifted(first, way * order))
        with each.subgoal(invariant, assume=[past]) as step:
            for k in range(1, order + 1):
                earlier = {m.name: shifted(m, -way * k)}
                step.have(invariant.substitute(earlier), each.derivation.induction(**earlier))
            _step(step, statement, m, way, parts(invariant.substitute(earlier), "term"))
        each.close()
    goal.close(each.derivation.fact(**{m.name: last}))


def _step(goal: Goal, statement: Expr, m: Name, way: int, known: list[Expr]) -> None:
    """Sums and terms are written in those of the hypothesis, and a multiple of that is taken away."""
    back = {m.name: shifted(m, -way)}
    sums = {fold: ZERO for fold in folds(statement) if fold.head == "sum" and not fold.is_matrix}
    now, then, outside = statement, statement.substitute(back), rewritten(statement, {**sums})
    for fold in folds(statement):
        old = fold.substitute(back)
        growth = distance(fold.ends[1], old.ends[1])
        require(growth in range(MOST_WRITTEN_OUT) and fold.ends[0] == old.ends[0])
        for _ in range(int(growth or 0)):
            value = split_last(goal, fold)
            now, outside = (rewritten(part, {fold: value}) for part in (now, outside))
            fold = value.args[0]
        then = rewritten(then, {old: old.over(old.body, *fold.ends)})
    values = unrolled(goal, both(goal.statement, now), known)
    now, then, outside = (rewritten(folded(part), values) for part in (now, then, outside))
    for power in (node for node in parts(now, "^") if known and m.name in node.args[1].free):
        base, lower = power.args[0], shifted(power.args[1], -1)
        value = written("z*z^n", z=base, n=lower)
        if goal.holds(equal(power, value), goal.lemma("power-step", z=base, n=lower)):
            now, outside = (rewritten(part, {power: value}) for part in (now, outside))
    hints = [*_recursions(goal, m, now), *structural(goal, now)]
    ways: list[Callable[[Goal], None]] = [citing(*hints)]
    if now.head in (*ORDERS, "==") and not now.args[0].is_matrix:
        ways.append(partial(_by_some_multiple, now=now, then=then, outside=outside))
    if known or any(part.is_matrix for part in parts(now)):
        ways.append(lambda goal: goal.reduce_to(now))
    goal.first(ways)


def _recursions(goal: Goal, m: Name, statement: Expr) -> Iterator[Reference]:
    """What each power or gamma is, in terms of the one before."""
    for node in (
        node for node in parts(statement, "^", "gamma", "matrix_power") if m.free <= node.args[-1].free
    ):
        base, lower = node.args[0], shifted(node.args[-1], -1)
        if node.head == "^":
            yield goal.lemma("power-step", z=base, n=lower)
        elif node.head == "gamma":
            yield goal.lemma("gamma-step", z=lower)
        else:
            yield goal.lemma("matrix-power-step", A=base, k=lower)
            yield goal.lemma("norm-product", A=base, B=operator("^", base, lower))


def _by_some_multiple(goal: Goal, now: Expr, then: Expr, outside: Expr) -> None:
    goal.have(then)
    ways = [partial(_by_multiple, factor=factor) for factor in _multiples(now, then, outside)]
    goal.first(partial(way, now=now, then=then) for way in (*ways, partial(_by_zeilberger)))


def _by_zeilberger(goal: Goal, now: Expr, then: Expr) -> None:
    """The multiple of the hypothesis that leaves a sum which telescopes."""
    new, old = ([f for f in folds(a) if f not in folds(b)] for a, b in ((now, then), (then, now)))
    require(now.head == "==" and len(new) == len(old) == 1 and new[0].head == "sum")
    from referee.prove.tactics.hypergeometric import zeilberger

    symbolic, k = Symbolic(), new[0].indices[0]
    terms = [
        symbolic(gap(statement)).diff(symbolic(fold)) * symbolic(fold.at(k))
        for statement, fold in ((now, new[0]), (then, old[0]))
    ]
    with goal.budget.for_sympy():
        factor = symbolic.tree(zeilberger(terms[0], terms[1], symbolic(k)))
    _by_multiple(goal, now, then, factor)


def _accumulated(node: Expr) -> list[Expr]:
    """The scalars of which only the hypothesis tells: sums, products and the terms of recurrences."""
    return [part for part in (*folds(node), *parts(node, "term")) if not part.is_matrix]


def _multiples(now: Expr, then: Expr, outside: Expr) -> Iterator[Expr]:
    """Factors c for which `now` less c times `then` loses what is accumulated, or all that is outside it."""
    from referee.prove.tactics.hypergeometric import cancelled

    symbolic = Symbolic()
    sympy, new, old = symbolic.sympy, symbolic(gap(now)), symbolic(gap(then))
    unknown = [symbolic(node) for node in _accumulated(both(now, then))]
    shared = [symbol for symbol in unknown if new.has(symbol) and old.has(symbol)]
    changing = dict.fromkeys((symbol for symbol in unknown if symbol not in shared), 0)
    if changing and old.xreplace(changing) != 0:
        ratios = [symbolic(gap(outside)) / old.xreplace(changing)]
    else:
        ratios = [new.diff(symbol) / old.diff(symbol) for symbol in shared]
        pairs = zip(now.args, then.args, strict=True)
        sides = [
            symbolic(a) / symbolic(b) for a, b in pairs if b != ZERO and not parts(b, "sum", "prod", "term")
        ]
        ratios += sorted(sides, key=lambda ratio: not ratio.has(sympy.gamma, sympy.binomial))
    plain = (cancelled(ratio) for ratio in ratios if not ratio.has(sympy.Derivative))
    for ratio in dict.fromkeys([*plain, sympy.S.One]):
        if not ratio.has(*unknown):
            yield symbolic.tree(ratio)


def _cancelled(difference: Expr) -> Expr:
    """Without the sums, terms and gammas that cancel, so that the other tactics see a plainer function."""
    symbolic = Symbolic()
    sympy, whole = symbolic.sympy, symbolic(difference)
    powers = any(power.exp.free_symbols for power in whole.atoms(sympy.Pow))
    if not folds(difference) and (powers or whole.has(sympy.gamma, sympy.binomial)):
        from referee.prove.tactics.hypergeometric import cancelled

        return symbolic.tree(cancelled(whole))
    idle = [node for node in _accumulated(difference) if sympy.cancel(whole.diff(symbolic(node))) == 0]
    return rewritten(difference, dict.fromkeys(idle, ZERO))


def _by_multiple(goal: Goal, now: Expr, then: Expr, factor: Expr) -> None:
    is_equation = now.head == "=="
    difference = operator("-", gap(now), gap(then) if factor == ONE else operator("*", factor, gap(then)))
    if not is_equation:
        goal.aside(signed(now, factor))
    if not is_equation or has_elements(now) or len({fold.ends for fold in folds(difference)}) > 1:
        goal.aside(equal(difference, plain := _cancelled(difference)))
        difference = plain
    goal.aside(operator("==" if is_equation else ">=", difference, ZERO))
    c, u = (goal.variable(name, CORE.domains["complex"]() if is_equation else REALS) for name in "cu")
    assumed = [signed(then, x.symbol) for x in ([u] if is_equation else [c, u])]
    kept = signed(then, operator("*", c.symbol, u.symbol))
    goal.close(goal.in_general(kept, {c: factor, u: gap(then)}, assumed), effort=1)
