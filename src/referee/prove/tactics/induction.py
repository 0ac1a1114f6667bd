"""Induction on an integer, for sums, products, powers and recurrences."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from referee.kernel.connectives import both, infinite_sign, operator
from referee.kernel.unfolding import HAS_VALUE
from referee.kernel.valued import sufficient
from referee.language import Expr, Name
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics import samples
from referee.prove.tactics.elements import Instance, atoms, by_generalising, elements, instances
from referee.prove.tactics.examples import seems
from referee.prove.tactics.goal import Goal, citing, require, required
from referee.prove.tactics.norms import structural
from referee.prove.tactics.recurrences import Definition, folded, stepped, unrolled, with_values
from referee.prove.tactics.summands import Summands, at_value, compared, tidied
from referee.prove.tactics.summing import bounded, comparisons_in
from referee.prove.tactics.sums import MOST_WRITTEN_OUT, by_multiple, split_last, surely, written_out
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
    known_facts,
    parts,
    rewritten,
    sides,
    signed,
    variables_of,
)
from referee.prove.tactics.termwise import scalar_sums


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
    require(folds(statement) or not _linked_places(goal))
    _on_some_variable(goal, [fold.ends[1] for fold in folds(statement)] + powers)


def along_a_hypothesis(goal: Goal) -> None:
    """One such as `all(a[t + 1] <= r*a[t] + b, t in 1..T)` is a recurrence, though an inequality."""
    places = _linked_places(goal)
    require(goal.statement.head in (*ORDERS, "==") and places)
    require(
        not any(
            whole in _linked(goal)
            for fold in folds(goal.statement)
            for whole, _ in elements(fold.body).values()
        )
    )
    if not goal.succeeds(_by_a_majorant):
        _on_some_variable(goal, places)


def _linked_places(goal: Goal) -> list[Expr]:
    """The subscripts of the elements that recurrences speak of, under the sum signs too."""
    linked, terms = _linked(goal), [goal.statement, *(f.at(f.ends[1]) for f in folds(goal.statement))]
    return [
        place for term in terms for whole, its in elements(term).values() if whole in linked for place in its
    ]


def _linked(goal: Goal) -> set[Expr]:
    """The families and vectors of which some known `all` relates two elements, as a recurrence does."""
    found = set()
    for fact in (fact for fact in known_facts(goal.context) if fact.head == "all"):
        terms = [fact.body, *(fold.body for fold in folds(fact.body))]
        counts = Counter(whole for whole, _ in {x for term in terms for x in elements(term).values()})
        found |= {whole for whole, count in counts.items() if count > 1}
    return found


def _by_a_majorant(goal: Goal) -> None:
    """As in Gronwall's lemma, an element that a sum of the earlier ones bounds gives way to that bound."""
    require(goal.statement.head in ORDERS)
    small = sides(goal.statement)[0]
    found = (i for i in instances(goal, small) if i.statement.head in ORDERS and folds(i.statement))
    bound = required(next((i for i in found if sides(i.statement)[0] == small), None))
    with goal.subgoal(rewritten(goal.statement, {small: sides(bound.statement)[1]})) as stronger:
        by_induction(stronger)
    goal.close(*bound.hints)


def _on_some_variable(goal: Goal, places: list[Expr]) -> None:
    """The newest variable first. The size of a matrix will do only if just its entries are read."""
    whole = [
        arg for node in goal.statement.walk() if node.head not in ("entry", "slice") for arg in node.args
    ]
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
    # A recurrence that is a hypothesis may start before n does.
    if way > 0 and not parts(goal.statement, "term") and _linked_places(goal):
        earlier = shifted(first, -1)
        first = earlier if seems(goal.context, at_value(goal.statement, n, earlier), valued=True) else first
    _induction(goal, partial(at_value, goal.statement, n), first, n, way, is_bounded)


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
        require(seems(each.context, statement))
        for start in (shifted(first, way * k) for k in range(order)):
            with each.subgoal(invariant, assume=[equal(m, start)]) as base:
                base.aside(written_out(base, {m.name: start}).substitute({m.name: start}))
                surely(base)
        past = operator(">=" if way > 0 else "<=", m, shifted(first, way * order))
        with each.subgoal(invariant, assume=[past]) as step:
            for k in range(1, order + 1):
                earlier = {m.name: shifted(m, -way * k)}
                step.have(invariant.substitute(earlier), each.derivation.induction(**earlier))
            _step(step, statement, m, way, parts(invariant.substitute(earlier), "term"))
        each.close()
    goal.close(each.derivation.fact(**{m.name: last}))


class _Step(NamedTuple):
    """What is to be shown at m, and the induction hypothesis."""

    now: Expr
    then: Expr
    outside: Expr
    """`now`, with 0 for each sum."""
    m: Name

    def rewritten(self, values: Mapping[Expr, Expr]) -> "_Step":
        return self._replace(now=rewritten(self.now, values), outside=rewritten(self.outside, values))


def _split(goal: Goal, statement: Expr, m: Name, way: int) -> _Step:
    """Each sum or product becomes that of the hypothesis, and its new terms."""
    back, pending = {m.name: shifted(m, -way)}, folds(statement)
    outside = rewritten(statement, dict.fromkeys(scalar_sums(statement), ZERO))
    step = _Step(statement, statement.substitute(back), outside, m)
    while pending:
        fold = pending.pop(0)
        old = fold.substitute(back)
        growth = distance(fold.ends[1], old.ends[1])
        require(growth in range(MOST_WRITTEN_OUT) and fold.ends[0] == old.ends[0])
        for _ in range(int(growth or 0)):
            step = step.rewritten({fold: (value := split_last(goal, fold))})
            fold = value.args[0]
            # The new term may have a sum that reaches as far.
            pending += [f for f in folds(value.args[1]) if f.ends[1] == m and f not in pending]
        step = step._replace(then=rewritten(step.then, {old: old.over(old.body, *fold.ends)}))
    return step


def _step(goal: Goal, statement: Expr, m: Name, way: int, known: list[Expr]) -> None:
    """Sums and terms are written in those of the hypothesis, and a multiple of that is taken away."""
    step = _split(goal, statement, m, way)
    values = unrolled(goal, both(goal.statement, step.now), known)
    now, then, outside = (tidied(rewritten(folded(part), values)) for part in step[:3])
    step = _Step(now, then, outside, m).rewritten(stepped(goal, now, then) if elements(now) else {})
    now = step.now
    hints = [*_recursions(goal, m, now), *structural(goal, now)]
    ways: list[Callable[[Goal], None]] = [citing(*hints, effort=0)]
    if now.head == "==" and then.args[0] in known:
        ways.append(lambda goal: goal.reduce_to(rewritten(now, {then.args[0]: then.args[1]})))
    if now.head in (*ORDERS, "==") and not now.args[0].is_matrix:
        ways += [partial(_by_a_hypothesis, step=step), partial(_by_some_multiple, step=step)]
    ways.append(citing(*hints))
    if known or any(part.is_matrix for part in parts(now)):
        ways.append(lambda goal: goal.reduce_to(now))
    goal.first(ways)


def _by_a_hypothesis(goal: Goal, step: _Step) -> None:
    """One that bounds a new element by the earlier ones serves as its recurrence."""
    old = [atom for atom in atoms(step.then) if step.m.name in atom.free]
    new = [atom for atom in atoms(step.now) if atom not in atoms(step.then) and elements(atom)]
    goal.first(
        partial(_by_recurrence, step=step, instance=instance, atom=atom)
        for atom in new
        for instance in instances(goal, atom)
        if comparisons_in(instance.statement) and atom in atoms(instance.statement)
        if set(old) & set(atoms(instance.statement))
    )


def _by_recurrence(goal: Goal, step: _Step, instance: Instance, atom: Expr) -> None:
    now, fact = step.now, instance.statement
    bound, beside = (required(bounded(gap(part), atom, fact)) for part in (now, step.outside))
    change = operator("==" if fact.head == "==" else ">=", gap(now), bound.term)
    require((now.head != "==" or fact.head == "==") and seems(goal.context, change))
    step = step._replace(now=compared(now, bound.term), outside=compared(now, beside.term))
    with goal.subgoal(step.now) as stronger:
        stronger.first([partial(_by_some_multiple, step=step), partial(_by_assuming, step=step)])
    with goal.subgoal(change) as bounding:
        by_multiple(bounding, fact, required(bound.factor), *instance.hints)
    goal.close()


def _by_assuming(goal: Goal, step: _Step) -> None:
    goal.aside(step.now, assume=[step.then])
    goal.close()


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


def _by_some_multiple(goal: Goal, step: _Step) -> None:
    now, then, outside, m = step
    goal.have(then)
    factors = _multiples(now, then, outside, _accumulated(goal, both(now, then), m))
    ways = [partial(_by_multiple, factor=factor) for factor in factors]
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


def _accumulated(goal: Goal, node: Expr, m: Name) -> list[Expr]:
    """The scalars of which only the hypothesis tells: sums, products and the terms of recurrences."""
    linked = _linked(goal)
    late = (x for x in atoms(node) if m.name in x.free and any(w in linked for w, _ in elements(x).values()))
    return [part for part in (*folds(node), *parts(node, "term"), *late) if not part.is_matrix]


def _multiples(now: Expr, then: Expr, outside: Expr, accumulated: list[Expr]) -> Iterator[Expr]:
    """Factors c for which `now` less c times `then` loses what is accumulated, or all that is outside it."""
    from referee.prove.tactics.hypergeometric import cancelled

    symbolic = Symbolic()
    sympy, new, old = symbolic.sympy, symbolic(gap(now)), symbolic(gap(then))
    unknown = [symbolic(node) for node in accumulated]
    shared = [symbol for symbol in unknown if new.has(symbol) and old.has(symbol)]
    changing = dict.fromkeys((symbol for symbol in unknown if symbol not in shared), 0)
    ratios = [new.diff(symbol) / old.diff(symbol) for symbol in shared]
    if any(symbolic(fold) in changing for fold in folds(both(now, then))) and old.xreplace(changing) != 0:
        ratios.append(symbolic(gap(outside)) / old.xreplace(changing))
    else:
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
    if (
        not folds(difference)
        and not elements(difference)
        and (powers or whole.has(sympy.gamma, sympy.binomial))
    ):
        from referee.prove.tactics.hypergeometric import cancelled

        return symbolic.tree(cancelled(whole))
    linear = (node for node in atoms(difference) if whole.is_polynomial(symbolic(node)))
    idle = [node for node in linear if sympy.cancel(whole.diff(symbolic(node))) == 0]
    return rewritten(difference, dict.fromkeys(idle, ZERO))


def _by_multiple(goal: Goal, now: Expr, then: Expr, factor: Expr) -> None:
    is_equation = now.head == "=="
    kept = gap(then) if factor == ONE else operator("*", factor, gap(then))
    difference = operator("-", gap(now), kept)
    plain = Summands().collected(difference) if elements(now) else difference
    if not is_equation or has_elements(now) or len({fold.ends for fold in folds(difference)}) > 1:
        plain = _cancelled(plain)
    change = operator("==" if is_equation else ">=", plain, ZERO)
    require(seems(goal.context, change))
    if not is_equation and factor != ONE:
        goal.aside(signed(now, factor))
    # Sums that the hypothesis has too are only numbers now.
    is_settled = folds(plain) and set(folds(plain)) <= set(folds(then)) and elements(plain)
    if not (is_settled and goal.succeeds(partial(_in_numbers, statement=change))):
        goal.aside(change)
    if plain != difference and not goal.holds(equal(difference, plain)):
        goal.aside(equal(difference, plain))
    if is_equation:
        surely(goal, goal.lemma("multiply", a=gap(then), b=ZERO, c=factor))
    elif "=" in now.head:
        surely(goal, goal.lemma("multiple-sign", x=factor, y=gap(then)))
    else:
        c, u = (goal.variable(name, REALS) for name in "cu")
        positive = signed(then, operator("*", c.symbol, u.symbol))
        assumed = [signed(then, x.symbol) for x in (c, u)]
        surely(goal, goal.in_general(positive, {c: factor, u: gap(then)}, assumed))


def _in_numbers(goal: Goal, statement: Expr) -> None:
    found = instances(goal, statement)
    if found:
        goal.have(both(*(i.statement for i in found)), *(hint for i in found for hint in i.hints))
    with goal.subgoal(statement) as inner:
        by_generalising(inner)
