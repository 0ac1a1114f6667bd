"""Scalar identities, by the checker's algebra of exponentials once lemmas have made the terms alike."""

from collections.abc import Callable, Iterator
from functools import partial

from referee.kernel.connectives import TRUE, both, conjuncts, implies, operator
from referee.kernel.proof import Rejected
from referee.language import Expr, Name, Number
from referee.language.terms import COMPLEX, ZERO
from referee.oracles.identity import conditions_of
from referee.prove.derivation import Derivation, Reference
from referee.prove.tactics import samples
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import (
    constant,
    fresh,
    is_algebraic,
    parts,
    plus,
    product,
    rewritten,
    written,
)

Reading = tuple[Expr, Expr, Callable[[Prover, Derivation], object]]
"""A term, an equal one, and a tactic that shows that they are equal."""

_LONGEST_RECURRENCE = 6


def by_identity(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(goal.head == "==" and not goal.args[0].is_matrix)
    prover.spend()
    readings = _readings(d, goal, (_gammas, _errors, _signs))
    if not _follows(goal, readings):
        require(
            any(node.head in ("log", "sqrt", "^", "abs") for node in parts(goal))
            and samples.points(d.context)
        )
        require(prover.open.count(by_identity) < 3)
        prover.spend(3)
        readings = _readings(d, goal, (_gammas, _errors, _signs, _exponents, _logarithms, _moduli))
    equations = [operator("==", old, new) for old, new, _ in readings]
    conditions = conditions_of(goal, equations)
    for equation, (_, _, tactic) in zip(equations, readings, strict=True):
        with d.block(str(equation)) as inner:
            tactic(prover, inner)
    if conditions != TRUE and not prover.succeeds(d, lambda: prover.aside(d, conditions)):
        return _where_bases_vanish(prover, d, conditions)
    prover.close(d, d.rule("identity", implies(both(*equations), goal)))
    return None


def _follows(goal: Expr, readings: list[Reading]) -> bool:
    try:
        conditions_of(goal, [operator("==", old, new) for old, new, _ in readings])
    except Rejected:
        return False
    return True


def _where_bases_vanish(prover: Prover, d: Derivation, conditions: Expr) -> None:
    """The algebra needs a power's base not to be 0. Where it is, z3 can do the rest."""
    bases = (node.args[0] for node in parts(d.goal.statement) if node.head == "^")
    nonzero = [part for base in bases if (part := operator("!=", base, ZERO)) in conjuncts(conditions)]
    open_case = next((part for part in nonzero if not prover.holds(d, part)), None)
    require(open_case and prover.open.count(by_identity) < 5)
    assert open_case
    if prover.succeeds(d, partial(_by_naming_powers, prover, d, open_case.args[0])):
        return
    with d.block(str(d.goal.statement), assume=f"{open_case.args[0]} == 0") as vanishing:
        prover.close(vanishing, effort=1)
    prover.aside(d, d.goal.statement, assume=str(open_case))
    prover.close(d)


def _by_naming_powers(prover: Prover, d: Derivation, base: Expr) -> None:
    """Whole powers of one base are multiples of the lowest, and the identity holds whatever that is."""
    goal = d.goal.statement
    powers = [n for n in parts(goal) if n.head == "^" and n.args[0] == base and constant(n.args[1]) is None]
    require(powers)
    gaps = {power: constant(operator("-", power.args[1], powers[0].args[1])) for power in powers}
    near = range(-_LONGEST_RECURRENCE, _LONGEST_RECURRENCE)
    offsets = {power: int(gap) for power, gap in gaps.items() if gap is not None and gap in near}
    lowest, u = min(offsets, key=offsets.__getitem__), Name(fresh(d.context, "u", goal), COMPLEX)
    named = {}
    for power, offset in offsets.items():
        count = offset - offsets[lowest]
        steps = [d.use("power-step", z=base, n=plus(lowest.args[1], j)) for j in range(count)]
        named[power] = product([base] * len(steps) + [u])
        prover.have(d, operator("==", power, named[power].substitute({u.name: lowest})), *steps)
    general = prover.aside(d, rewritten(goal, named), let=f"{u} in complex")
    prover.close(d, general(**{u.name: lowest}), effort=1)


def _readings(
    d: Derivation, goal: Expr, kinds: tuple[Callable[..., Iterator[Reading]], ...]
) -> list[Reading]:
    """Each new term is looked at in its turn."""
    found: dict[Expr, Reading] = {}
    for _ in range(_LONGEST_RECURRENCE + 2):
        terms = parts(both(goal, *(operator("==", old, new) for old, new, _ in found.values())))
        fresh = {
            r[0]: r for node in terms if node not in found for kind in kinds for r in kind(d, node, terms)
        }
        if not fresh:
            break
        found |= fresh
    return list(found.values())


def _citing(*hints: Reference) -> Callable[[Prover, Derivation], object]:
    return lambda prover, d: prover.close(d, *hints, effort=1)


def _gammas(d: Derivation, node: Expr, terms: list[Expr]) -> Iterator[Reading]:
    """Binomials become gammas, and gammas whose arguments differ by an integer become the lowest."""
    if node.head in ("binomial", "gamma") and not node.free:
        known = samples.number(node, {})
        if known is not None and known == int(known) and abs(known) < 2**50:
            yield node, Number(int(known)), _citing(d.computation(f"{node} == {int(known)}"))
            return
    if node.head == "binomial":
        x, k = node.args
        if all(samples.sign(node, point) == 0 for point in samples.points(d.context) or [{}]):
            yield node, ZERO, _citing()
        elif any(_may_vanish(d, term) for term in terms if term.head == "binomial"):
            yield from _absorbed(d, node, terms)
        else:
            quotient = written("gamma(x + 1)/(gamma(k + 1)*gamma(x - k + 1))", x=x, k=k)
            yield node, quotient, _citing(d.use("binomial-gamma", x=x, k=k))
    elif node.head in ("gamma", "digamma"):
        z = node.args[0]
        steps = (constant(operator("-", z, other.args[0])) for other in terms if other.head == node.head)
        is_numeral = (size := constant(z)) is not None and size > 1
        if is_numeral or any(step in range(1, _LONGEST_RECURRENCE) for step in steps):
            lower = written("z*gamma(z)" if node.head == "gamma" else "digamma(z) + 1/z", z=plus(z, -1))
            yield node, lower, _citing(d.use("gamma-step", z=plus(z, -1)))
        elif size is not None and node.head == "gamma" and (size == 1 or 2 * size == 1):
            known_value = written("1" if size == 1 else "sqrt(pi)")
            yield node, known_value, _citing(d.computation(f"gamma({Number(size)}) == {known_value}"))


def _may_vanish(d: Derivation, binomial: Expr) -> bool:
    signs = {samples.sign(binomial, point) for point in samples.points(d.context)}
    return {0, 1} <= signs and all(arg.known("integer") for arg in binomial.args)


def _absorbed(d: Derivation, node: Expr, terms: list[Expr]) -> Iterator[Reading]:
    """Where a gamma would have a pole, a binomial steps towards its like with most items and least chosen."""
    n, k = node.args
    others = (other.args for other in terms if other.head == "binomial")
    offsets = [[constant(operator("-", *pair)) for pair in zip(o, node.args, strict=True)] for o in others]
    near = [(more, chosen) for more, chosen in offsets if more is not None and chosen is not None]
    if constant(k) == 0:
        value = "1"
    elif constant(k) in (1, 2) or any(chosen < 0 for _, chosen in near):
        value = "(n - k + 1)/k*binomial(n, lower)"
    elif any(more > 0 for more, _ in near):
        value = "(n - k + 1)/(n + 1)*binomial(higher, k)"
    else:
        return
    lemma = d.use("binomial-absorption", n=n, k=k)
    yield node, written(value, n=n, k=k, lower=plus(k, -1), higher=plus(n, 1)), _citing(lemma)


def _errors(d: Derivation, node: Expr, terms: list[Expr]) -> Iterator[Reading]:
    if node.head == "erfc":
        yield (
            node,
            written("1 - erf(z)", z=node.args[0]),
            _citing(d.use("complementary-error", z=node.args[0])),
        )
    elif node.head in ("erf", "atan") and constant(node.args[0]) == 0:
        yield node, ZERO, _citing(d.computation(f"{node.head}(0) == 0"))


def _signs(d: Derivation, node: Expr, terms: list[Expr]) -> Iterator[Reading]:
    """A power of -1 whose exponent is always even, or always odd."""
    if node.head == "^" and constant(node.args[0]) == -1 and node.args[1].free and node.args[1].nodes > 2:
        symbolic = Symbolic()
        rest, varying = symbolic(node.args[1]).as_coeff_Add()
        if varying.is_even and rest.is_Integer:
            parity = d.use("alternating-sign", n=node.args[1], k=symbolic.tree(varying / 2 + rest // 2))
            yield node, Number(-1 if rest % 2 else 1), _citing(parity)


def _exponents(d: Derivation, node: Expr, terms: list[Expr]) -> Iterator[Reading]:
    """The algebra does not take apart an exponent that has a denominator, unless it is written as a sum."""
    if node.head == "exp" and (z := node.args[0]).head not in ("+", "-") and is_algebraic(z):
        symbolic = Symbolic()
        whole = symbolic.sympy.expand(symbolic(z))
        if whole.is_Add and any(part.head == "/" and part.args[1].free for part in parts(z)):
            yield node, written("exp(z)", z=symbolic.tree(whole)), _by_arguments


def _by_arguments(prover: Prover, d: Derivation) -> None:
    prover.aside(d, operator("==", *(side.args[0] for side in d.goal.statement.args)))
    prover.close(d)


def _moduli(d: Derivation, node: Expr, terms: list[Expr]) -> Iterator[Reading]:
    if node.head == "abs" and (side := samples.common_sign(node.args[0], samples.points(d.context))):
        yield node, written("x" if side > 0 else "-x", x=node.args[0]), _citing()


def _logarithms(d: Derivation, node: Expr, terms: list[Expr]) -> Iterator[Reading]:
    """The logarithm of a positive product is a sum. A root or power is the exponential of that."""
    if (
        node.head not in ("log", "sqrt", "^")
        or not node.args[0].free
        or (node.head == "^" and is_algebraic(node))
    ):
        return
    base = node.args[0]
    if (logarithm := logarithm_of(d, base)) is None:
        return
    if node.head == "^" and any(part.head == "/" and part.args[1].free for part in parts(node)):
        exponent = _apart(operator("*", node.args[1], logarithm))
        yield node, written("exp(x)", x=exponent), _by_exponents
    elif logarithm == written("log(x)", x=base):
        return
    elif node.head == "log":
        yield node, logarithm, partial(_by_exponentiating, base=base, logarithm=logarithm)
    elif node.head == "sqrt" or constant(node.args[1]) not in range(-99, 99):
        exponent = node.args[1] if node.head == "^" else written("1/2")
        yield node, written("exp(p*log(x))", p=exponent, x=base), _by_definition


def _apart(exponent: Expr) -> Expr:
    """As a sum of multiples of its logarithms. Each multiple is a polynomial and a proper fraction."""
    symbolic, terms = Symbolic(), []
    sympy = symbolic.sympy
    whole = sympy.expand_mul(symbolic(exponent))
    logarithms = sorted(whole.atoms(sympy.log), key=sympy.default_sort_key)
    for call, factor in sympy.collect(whole, logarithms, evaluate=False).items():
        above, below = sympy.fraction(sympy.cancel(factor))
        quotient, remainder = sympy.div(above, below) if below.free_symbols else (above / below, 0)
        terms += [quotient * call, sympy.factor(remainder / below) * call]
    return symbolic.tree(sympy.Add(*terms))


def _by_exponents(prover: Prover, d: Derivation) -> None:
    power, exponential = d.goal.statement.args
    exponent = written("p*log(x)", p=power.args[1], x=power.args[0])
    with d.block(f"{power} == exp({exponent})") as defined:
        _by_definition(prover, defined)
    prover.aside(d, operator("==", exponent, exponential.args[0]))
    prover.close(d)


def _by_definition(prover: Prover, d: Derivation) -> None:
    prover.aside(d, conditions_of(d.goal.statement, []))
    prover.close(d, d.rule("identity", d.goal.statement))


def _by_exponentiating(prover: Prover, d: Derivation, base: Expr, logarithm: Expr) -> None:
    prover.aside(d, f"exp({logarithm}) == {base}")
    prover.aside(d, f"im({logarithm}) == 0")
    prover.close(d, d.use("logarithm-of-exponential", z=base, w=logarithm))


def logarithm_of(d: Derivation, node: Expr) -> Expr | None:
    """For a term that seems positive, a sum of the logarithms of its simplest factors."""
    points = samples.points(d.context)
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


def by_rewriting(prover: Prover, d: Derivation, statement: Expr, *hints: Reference) -> None:
    """The goal from `statement`, which differs from it by terms that are known to be equal."""
    prover.show(d, statement)
    prover.close(d, *hints, effort=1)
