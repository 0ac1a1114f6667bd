"""The step of an induction: what is new is split off, and a multiple of the hypothesis is taken away."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from referee.kernel.connectives import both, operator
from referee.language import Expr, Name
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import shifted
from referee.prove.tactics.examples import seems
from referee.prove.tactics.generalising import by_generalising
from referee.prove.tactics.goal import Goal, citing, require, required
from referee.prove.tactics.matrices.norms import structural
from referee.prove.tactics.sums.elements import Instance, atoms, elements, instances
from referee.prove.tactics.sums.recurrences import folded, stepped, unrolled
from referee.prove.tactics.sums.steps import (
    MOST_WRITTEN_OUT,
    by_multiple,
    identically,
    split_first,
    split_last,
    surely,
)
from referee.prove.tactics.sums.summands import Summands, compared, slope, tidied
from referee.prove.tactics.sums.summing import bounded, comparisons_in
from referee.prove.tactics.sums.termwise import scalar_sums
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    ORDERS,
    REALS,
    distance,
    folds,
    gap,
    has_elements,
    known_facts,
    parts,
    rewritten,
    signed,
)


def linked(goal: Goal) -> set[Expr]:
    """The families and vectors of which some known `all` relates two elements, as a recurrence does."""
    found = set()
    for fact in (fact for fact in known_facts(goal.context) if fact.head == "all"):
        terms = [fact.body, *(fold.body for fold in folds(fact.body))]
        counts = Counter(whole for whole, _ in {x for term in terms for x in elements(term).values()})
        found |= {whole for whole, count in counts.items() if count > 1}
    return found


class _Step(NamedTuple):
    """What is to be shown at m, and the induction hypothesis."""

    now: Expr
    then: Expr
    outside: Expr
    """`now`, with 0 for each sum."""
    m: Name

    def rewritten(self, values: Mapping[Expr, Expr]) -> "_Step":
        return self._replace(now=rewritten(self.now, values), outside=rewritten(self.outside, values))


def _is_closed_form(statement: Expr) -> bool:
    return statement.head == "==" and any(side.head == "term" for side in statement.args)


def _counts_back(fold: Expr, m: Name) -> bool:
    """Whether its elements are like `g[m - t]`, so that the newest is in the first term."""
    places = [place for _, its in elements(fold.body).values() for place in its]
    return bool(places) and all(slope(p, m) == -slope(p, fold.indices[0]) != 0 for p in places)


def _split(goal: Goal, statement: Expr, m: Name, way: int) -> _Step:
    """Each sum or product becomes that of the hypothesis, and its new terms."""
    back, pending = {m.name: shifted(m, -way)}, folds(statement)
    outside = rewritten(statement, dict.fromkeys(scalar_sums(statement), ZERO))
    step = _Step(statement, statement.substitute(back), outside, m)
    while pending:
        fold = pending.pop(0)
        old = fold.substitute(back)
        growth = distance(fold.ends[1], old.ends[1])
        if _is_closed_form(statement) and fold.ends[0] != old.ends[0]:
            # The other tactics align these, once the hypothesis has been put in.
            continue
        if _is_closed_form(statement) and growth == 1 and _counts_back(fold, m):
            step = step.rewritten({fold: split_first(goal, fold)})
            continue
        require(growth in range(MOST_WRITTEN_OUT) and fold.ends[0] == old.ends[0])
        for _ in range(int(growth or 0)):
            step = step.rewritten({fold: (value := split_last(goal, fold))})
            fold = value.args[0]
            # The new term may have a sum that reaches as far.
            pending += [f for f in folds(value.args[1]) if f.ends[1] == m and f not in pending]
        step = step._replace(then=rewritten(step.then, {old: old.over(old.body, *fold.ends)}))
    return step


def inductive_step(goal: Goal, statement: Expr, m: Name, way: int, known: list[Expr]) -> None:
    """Sums and terms are written in those of the hypothesis, and a multiple of that is taken away."""
    step = _split(goal, statement, m, way)
    values = unrolled(goal, both(goal.statement, step.now), known)
    now, then, outside = (tidied(rewritten(folded(part), values)) for part in step[:3])
    step = _Step(now, then, outside, m).rewritten(stepped(goal, now, then) if elements(now) else {})
    now = step.now
    hints = [*_recursions(goal, m, now), *structural(goal, now)]
    ways: list[Callable[[Goal], None]] = [citing(*hints, effort=0)]
    for old, value in (then.args, then.args[::-1]) if now.head == then.head == "==" else ():
        if old in map(tidied, known):
            ways.append(partial(Goal.reduce_to, statement=rewritten(now, {old: value})))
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
    unknown = _accumulated(goal, both(now, then), m)
    ways = [partial(_by_multiple, factor=c, unknown=unknown) for c in _multiples(now, then, outside, unknown)]
    goal.first(partial(way, now=now, then=then) for way in (*ways, partial(_by_zeilberger)))


def _by_zeilberger(goal: Goal, now: Expr, then: Expr) -> None:
    """The multiple of the hypothesis that leaves a sum which telescopes."""
    new, old = ([f for f in folds(a) if f not in folds(b)] for a, b in ((now, then), (then, now)))
    require(now.head == "==" and len(new) == len(old) == 1 and new[0].head == "sum")
    from referee.prove.tactics.sums.hypergeometric import zeilberger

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
    wholes = linked(goal)
    late = (x for x in atoms(node) if m.name in x.free and any(w in wholes for w, _ in elements(x).values()))
    return [part for part in (*folds(node), *parts(node, "term"), *late) if not part.is_matrix]


def _multiples(now: Expr, then: Expr, outside: Expr, accumulated: list[Expr]) -> Iterator[Expr]:
    """Factors c for which `now` less c times `then` loses what is accumulated, or all that is outside it."""
    from referee.prove.tactics.sums.hypergeometric import cancelled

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


def _cancelled(difference: Expr, unknown: Sequence[Expr]) -> Expr:
    """Without the sums, terms and gammas that cancel, so that the other tactics see a plainer function."""
    symbolic = Symbolic()
    sympy, whole = symbolic.sympy, symbolic(difference)
    powers = any(power.exp.free_symbols for power in whole.atoms(sympy.Pow))
    if (
        not folds(difference)
        and not elements(difference)
        and (powers or whole.has(sympy.gamma, sympy.binomial))
    ):
        from referee.prove.tactics.sums.hypergeometric import cancelled

        return symbolic.tree(cancelled(whole))
    linear = (node for node in (*unknown, *folds(difference)) if whole.is_polynomial(symbolic(node)))
    # What is inside a word that SymPy does not know has not cancelled.
    hidden = {part for node in symbolic.symbols for arg in node.args for part in parts(arg)}
    idle = [node for node in linear if node not in hidden and sympy.cancel(whole.diff(symbolic(node))) == 0]
    return rewritten(difference, dict.fromkeys(idle, ZERO))


def _by_multiple(goal: Goal, now: Expr, then: Expr, factor: Expr, unknown: Sequence[Expr] = ()) -> None:
    is_equation = now.head == "=="
    kept = gap(then) if factor == ONE else operator("*", factor, gap(then))
    plain = difference = operator("-", gap(now), kept)
    shared = set(unknown) & set(atoms(now)) & set(atoms(then))
    if elements(now) and shared.isdisjoint(atoms(collected := Summands().collected(difference))):
        plain = collected
    elif not is_equation or has_elements(now) or len({fold.ends for fold in folds(difference)}) > 1:
        plain = _cancelled(difference, unknown)
    change = operator("==" if is_equation else ">=", plain, ZERO)
    require(
        factor != ZERO and (shared.isdisjoint(atoms(plain)) or folds(now)) and seems(goal.context, change)
    )
    if not is_equation and factor != ONE:
        goal.aside(signed(now, factor))
    # Sums that the hypothesis has too are only numbers now.
    is_settled = folds(plain) and set(folds(plain)) <= set(folds(then)) and elements(plain)
    if not (is_settled and goal.succeeds(partial(_in_numbers, statement=change))):
        goal.aside(change)
    identically(goal, difference, plain)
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
