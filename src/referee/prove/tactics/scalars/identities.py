"""Scalar identities, by the checker's algebra of exponentials once lemmas have made the terms alike."""

from collections.abc import Callable, Iterator
from functools import partial

from referee.kernel.connectives import TRUE, both, conjuncts, implies, operator
from referee.language import Expr, Number
from referee.language.terms import ZERO
from referee.oracles.identity import conditions_of
from referee.prove.matching import shifted
from referee.prove.tactics import samples
from referee.prove.tactics.goal import Goal, citing, require, required
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    constant,
    distance,
    equal,
    is_algebraic,
    parts,
    product,
    rewritten,
    written,
)
from referee.vocabulary import CORE

Rewrite = tuple[Expr, Expr, Callable[[Goal], object]]
"""A term, an equal one, and a tactic that shows that they are equal."""

_LONGEST_RECURRENCE = 6
_POWERS = ("log", "sqrt", "^")


def by_identity(goal: Goal) -> None:
    require(goal.statement.head == "==" and not goal.statement.args[0].is_matrix)
    goal.budget.spend()
    _by_rewrites(goal, _rewrites(goal, _gammas, _errors, _signs))


def by_laws_of_logarithms(goal: Goal) -> None:
    """As `by_identity`, once the logarithms, roots and powers have been taken apart too."""
    require(goal.statement.head == "==" and not goal.statement.args[0].is_matrix)
    require(parts(goal.statement, *_POWERS) and goal.points)
    goal.budget.spend(2)
    rewrites = _rewrites(goal, _gammas, _errors, _signs, _logarithms)
    require(any(old.head in _POWERS for old, _, _ in rewrites))
    _by_rewrites(goal, rewrites)


def _by_rewrites(goal: Goal, rewrites: list[Rewrite]) -> None:
    equations = [equal(old, new) for old, new, _ in rewrites]
    conditions = conditions_of(goal.statement, equations)
    for old, new, tactic in rewrites:
        with goal.subgoal(equal(old, new)) as inner:
            tactic(inner)
    if conditions == TRUE or goal.succeeds(lambda goal: goal.aside(conditions)):
        goal.close(goal.rule("identity", implies(both(*equations), goal.statement)))
    else:
        _where_bases_vanish(goal, conditions)


def _where_bases_vanish(goal: Goal, conditions: Expr) -> None:
    """The algebra needs a power's base not to be 0. Where it is, z3 can do the rest."""
    nonzero = (operator("!=", node.args[0], ZERO) for node in parts(goal.statement, "^"))
    case = required(next((p for p in nonzero if p in conjuncts(conditions) and not goal.holds(p)), None))
    if not goal.succeeds(partial(_by_generalising_powers, base=case.args[0])):
        with goal.subgoal(goal.statement, assume=[equal(*case.args)]) as vanishing:
            vanishing.close(effort=1)
        goal.aside(goal.statement, assume=[case])
        goal.close()


def _by_generalising_powers(goal: Goal, base: Expr) -> None:
    """Whole powers of one base are multiples of the lowest, and the identity holds whatever that is."""
    powers = [n for n in parts(goal.statement, "^") if n.args[0] == base and constant(n.args[1]) is None]
    require(powers)
    gaps = {power: distance(power.args[1], powers[0].args[1]) for power in powers}
    near = range(-_LONGEST_RECURRENCE, _LONGEST_RECURRENCE)
    offsets = {power: int(gap) for power, gap in gaps.items() if gap is not None and gap in near}
    lowest, u = min(offsets, key=offsets.__getitem__), goal.variable("u", CORE.domains["complex"]())
    named = {}
    for power, offset in offsets.items():
        count = offset - offsets[lowest]
        steps = [goal.lemma("power-step", z=base, n=shifted(lowest.args[1], j)) for j in range(count)]
        named[power] = product([base] * count + [u.symbol])
        goal.have(equal(power, named[power].substitute({u.name: lowest})), *steps)
    goal.close(goal.in_general(rewritten(goal.statement, named), {u: lowest}), effort=1)


def _rewrites(goal: Goal, *kinds: Callable[[Goal, Expr, list[Expr]], Iterator[Rewrite]]) -> list[Rewrite]:
    """Each new term is looked at in its turn."""
    found: dict[Expr, Rewrite] = {}
    for _ in range(_LONGEST_RECURRENCE + 2):
        terms = parts(both(goal.statement, *(equal(old, new) for old, new, _ in found.values())))
        new = {
            r[0]: r for node in terms if node not in found for kind in kinds for r in kind(goal, node, terms)
        }
        if not new:
            break
        found |= new
    return list(found.values())


def _computed(goal: Goal, node: Expr, at: Expr, value: Expr) -> Rewrite:
    """For a function whose argument is plainly the number `at`."""
    return node, value, citing(goal.rule("computation", equal(node.rebuilt([at]), value)))


def _gammas(goal: Goal, node: Expr, terms: list[Expr]) -> Iterator[Rewrite]:
    """Binomials become gammas, and gammas whose arguments differ by an integer become the lowest."""
    if node.head in ("binomial", "gamma") and not node.free:
        known = samples.number(node, {})
        if known is not None and known == int(known) and abs(known) < 2**50:
            yield node, Number(int(known)), citing(goal.rule("computation", equal(node, Number(int(known)))))
            return
    if node.head == "binomial":
        x, k = node.args
        if all(samples.sign(node, point) == 0 for point in goal.points or [{}]):
            yield node, ZERO, citing()
        elif any(_may_vanish(goal, term) for term in terms if term.head == "binomial"):
            yield from _absorbed(goal, node, terms)
        else:
            quotient = written("gamma(x + 1)/(gamma(k + 1)*gamma(x - k + 1))", x=x, k=k)
            yield node, quotient, citing(goal.lemma("binomial-gamma", x=x, k=k))
    elif node.head in ("gamma", "digamma"):
        z = node.args[0]
        steps = (distance(z, other.args[0]) for other in terms if other.head == node.head)
        is_numeral = (size := constant(z)) is not None and size > 1
        if is_numeral or any(step in range(1, _LONGEST_RECURRENCE) for step in steps):
            lower = written("z*gamma(z)" if node.head == "gamma" else "digamma(z) + 1/z", z=shifted(z, -1))
            yield node, lower, citing(goal.lemma("gamma-step", z=shifted(z, -1)))
        elif size is not None and node.head == "gamma" and (size == 1 or 2 * size == 1):
            yield _computed(goal, node, Number(size), written("1" if size == 1 else "sqrt(pi)"))


def _may_vanish(goal: Goal, binomial: Expr) -> bool:
    signs = {samples.sign(binomial, point) for point in goal.points}
    return {0, 1} <= signs and all(arg.known("integer") for arg in binomial.args)


def _absorbed(goal: Goal, node: Expr, terms: list[Expr]) -> Iterator[Rewrite]:
    """Where a gamma would have a pole, a binomial steps towards its like with most items and least chosen."""
    n, k = node.args
    others = (other.args for other in terms if other.head == "binomial")
    offsets = [[distance(*pair) for pair in zip(o, node.args, strict=True)] for o in others]
    near = [(more, chosen) for more, chosen in offsets if more is not None and chosen is not None]
    if constant(k) == 0:
        value = "1"
    elif constant(k) in (1, 2) or any(chosen < 0 for _, chosen in near):
        value = "(n - k + 1)/k*binomial(n, lower)"
    elif any(more > 0 for more, _ in near):
        value = "(n - k + 1)/(n + 1)*binomial(higher, k)"
    else:
        return
    lemma = goal.lemma("binomial-absorption", n=n, k=k)
    yield node, written(value, n=n, k=k, lower=shifted(k, -1), higher=shifted(n, 1)), citing(lemma)


def _errors(goal: Goal, node: Expr, terms: list[Expr]) -> Iterator[Rewrite]:
    if node.head == "erfc":
        z = node.args[0]
        yield node, written("1 - erf(z)", z=z), citing(goal.lemma("complementary-error", z=z))
    elif node.head in ("erf", "atan") and constant(node.args[0]) == 0:
        yield _computed(goal, node, ZERO, ZERO)


def _signs(goal: Goal, node: Expr, terms: list[Expr]) -> Iterator[Rewrite]:
    """A power of -1 whose exponent is always even, or always odd."""
    if node.head == "^" and constant(node.args[0]) == -1 and node.args[1].free and node.args[1].nodes > 2:
        symbolic = Symbolic()
        rest, varying = symbolic(node.args[1]).as_coeff_Add()
        if varying.is_even and rest.is_Integer:
            parity = goal.lemma("alternating-sign", n=node.args[1], k=symbolic.tree(varying / 2 + rest // 2))
            yield node, Number(-1 if rest % 2 else 1), citing(parity)


def _logarithms(goal: Goal, node: Expr, terms: list[Expr]) -> Iterator[Rewrite]:
    """The logarithm of a positive product is a sum. A root or power is the exponential of that."""
    if node.head not in _POWERS or (node.head == "^" and is_algebraic(node)):
        return
    base = node.args[0]
    logarithm = _logarithm_of(goal, base) if base.free else None
    if logarithm is None or logarithm == written("log(x)", x=base):
        return
    if node.head == "log":
        yield node, logarithm, partial(_by_exponentiating, base=base, logarithm=logarithm)
    elif node.head == "sqrt" or constant(node.args[1]) not in range(-99, 99):
        exponent = node.args[1] if node.head == "^" else written("1/2")
        yield node, written("exp(p*log(x))", p=exponent, x=base), _by_definition


def _by_definition(goal: Goal) -> None:
    goal.aside(conditions_of(goal.statement, []))
    goal.close(goal.rule("identity", goal.statement))


def _by_exponentiating(goal: Goal, base: Expr, logarithm: Expr) -> None:
    goal.aside(written("exp(w) == z", w=logarithm, z=base))
    goal.aside(written("im(w) == 0", w=logarithm))
    goal.close(goal.lemma("logarithm-of-exponential", z=base, w=logarithm))


def _logarithm_of(goal: Goal, node: Expr) -> Expr | None:
    """For a term that seems positive, a sum of the logarithms of its simplest factors."""
    points = goal.points
    if not points or any(samples.sign(node, point) != 1 for point in points):
        return None
    symbolic, terms = Symbolic(), []
    for base, exponent in symbolic.factors(symbolic.sympy.expand_func(symbolic(node))):
        if not (side := samples.common_sign(symbolic.tree(base), points)):
            return None
        is_exponential = base.func == symbolic.sympy.exp
        terms.append(exponent * (base.args[0] if is_exponential else symbolic.sympy.log(side * base)))
    whole = symbolic.sympy.Add(*terms)
    # A logarithm that does not split keeps its own spelling, or it would be rewritten without end.
    return written("log(x)", x=node) if whole.func == symbolic.sympy.log else symbolic.tree(whole)
