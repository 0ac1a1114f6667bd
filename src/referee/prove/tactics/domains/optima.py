"""Optima over domains: each is evaluated where that is possible, and otherwise bounded."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from referee.kernel.connectives import TRUE, both, conjuncts, operator
from referee.kernel.optima import OPTIMA, PLACES, Problem, problem_of
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import HAS_VALUE
from referee.kernel.valued import sufficient
from referee.language import Call, ClaimError, Expr, Number
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import unguarded
from referee.prove.tactics import samples
from referee.prove.tactics.domains import candidates, quadratics
from referee.prove.tactics.domains.candidates import Place, at
from referee.prove.tactics.domains.quantifiers import by_places, choose, establish, instance
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.terms import (
    ORDERS,
    REALS,
    constant,
    equal,
    givens,
    parts,
    product,
    rewritten,
    sides,
    total,
    written,
)
from referee.vocabulary import CORE, contains, word_of
from referee.vocabulary.finite_domains import listing

Way = Callable[[Goal], object]


def _bound_of(call: Expr) -> Expr:
    return call.args[0] if call.head == "attained" else call


def _optima(statement: Expr) -> list[Expr]:
    found = parts(statement, *OPTIMA)
    inner = [call.args[0] for call in found if call.head == "attained"]
    return [call for call in found if call not in inner]


def _problem(goal: Goal, call: Expr) -> Problem:
    return problem_of(call, frozenset(goal.context.scope.variables))


def _rule(goal: Goal, call: Expr, bound: Expr = ZERO) -> Reference:
    hint = goal.rule("optimum", call)
    return hint(**dict.fromkeys(goal.context.fact(hint.use).symbols, bound))


def _reaches(problem: Problem, value: Expr) -> Expr:
    """The check that a term is real is not written, and an equation would not put it back."""
    term = written("re(a)", a=unguarded(problem.term)) if problem.term.head == "as_real" else problem.term
    return problem.some(equal(term, value))


def _known_finite(statement: Expr, call: Expr, value: Expr | None = None) -> Expr:
    values = {HAS_VALUE(call): TRUE, HAS_VALUE(_bound_of(call)): TRUE} | ({call: value} if value else {})
    return both(rewritten(statement, values))


def by_listing(goal: Goal) -> None:
    """A sum or a product over a finite domain is one over integers."""
    call = required(next(iter(parts(goal.statement, "sum_in", "prod_in")), None))
    assert isinstance(call, Call)
    listed = required(call.unfolded)
    establish(goal, sufficient(call.ends[0]), sufficient(listed))
    goal.have(both(HAS_VALUE(call), equal(call, listed)), goal.rule("definition", call))
    members = candidates.ends_of(call.ends[0])
    if word_of(call.ends[0]).name == "one of" and members:
        listed = (total if call.head == "sum_in" else product)(call.at(member) for member in members)
        _write_out(goal, call, listed, len(members))
    goal.show(_known_finite(goal.statement, call, listed))
    goal.close()


def _write_out(goal: Goal, call: Call, terms: Expr, count: int) -> None:
    """The members of a set that is written out are its entries, of which none may be repeated."""
    whole, hints = required(call.unfolded), [goal.rule("literal", call.ends[0].args[0])]
    for k in range(count):
        is_new = whole.at(Number(k + 1)).args[1]
        hints.append(goal.rule("computation", is_new) if not is_new.free else goal.show(is_new))
    each = (total if call.head == "sum_in" else product)(whole.at(Number(k + 1)) for k in range(count))
    goal.show(equal(whole, each))
    goal.have(equal(call, terms), *hints)


def by_optimum(goal: Goal) -> None:
    """That which the goal bounds from its open side comes last, since the others may be part of the bound."""
    calls = _optima(goal.statement)
    require(calls and goal.statement.head not in ("implies", "or", "iff"))
    call = min(calls, key=lambda call: _stated(goal, call, bounding=True) is not None)
    problem = _problem(goal, call)
    establish(goal, sufficient(problem.reading))
    ways: list[Way] = [partial(_by_value, call=call), partial(_by_being_finite, call=call)]
    if call.head in ("sup", "inf") and (bound := _stated(goal, call, bounding=True)):
        ways.insert(0, partial(_by_bound, call=call, bound=bound))
    is_wanted = call in parts(_known_finite(goal.statement, call)) and HAS_VALUE(call) not in givens(
        goal.context
    )
    goal.first(ways if is_wanted else reversed(ways))


def _stated(goal: Goal, call: Expr, *, bounding: bool = False) -> Expr | None:
    """The value that the goal gives it or, if `bounding`, the bound that it puts on each of its terms."""
    for part in conjuncts(goal.statement):
        if part.head in (ORDERS if bounding else ("==",)):
            a, b = sides(part)[:: 1 if problem_of(call).sign == "<" else -1] if bounding else part.args
            for mine, other in ((a, b), (b, a))[: 2 - bounding]:
                if mine == call and call not in parts(other) and (bounding or not _optima(other)):
                    return other
    return None


def _show_bound(goal: Goal, call: Expr, bound: Expr) -> None:
    problem = _problem(goal, call)
    establish(goal, sufficient(bound))
    if not goal.holds(problem.some()):
        goal.show(problem.some())
    goal.show(problem.is_bounded_by(bound))
    is_better = operator(f"{problem.sign}=", _bound_of(call), bound)
    goal.have(both(HAS_VALUE(_bound_of(call)), is_better), _rule(goal, call, bound))


def _by_bound(goal: Goal, call: Expr, bound: Expr) -> None:
    _show_bound(goal, call, bound)
    goal.first([Goal.close, lambda goal: goal.reduce_to(_known_finite(goal.statement, call))])


def _by_being_finite(goal: Goal, call: Expr) -> None:
    """All that is used is that it bounds its terms, and that a `max` or a `min` is one of them."""
    problem = _problem(goal, call)
    value = goal.variable("s", call.ends[0] if call.head in PLACES else REALS)

    def over_a_finite_domain(goal: Goal) -> None:
        require(all(listing(domain) for _, domain in problem.variables))
        goal.show(problem.some())
        goal.have(HAS_VALUE(call), _rule(goal, call))

    def crudely(goal: Goal) -> None:
        require(call.head in ("sup", "inf"))
        if problem.sign == ">" and problem.term.known("nonnegative"):
            _show_bound(goal, call, ZERO)
        else:
            size = _size(problem.term, problem)
            _show_bound(goal, call, size if problem.sign == "<" else operator("negate", size))

    if not goal.holds(HAS_VALUE(call)):
        goal.first([over_a_finite_domain, crudely])
    if call.head in PLACES:
        facts = [problem.is_solved_only_by(value.symbol)]
    else:
        facts = [problem.is_bounded_by(value.symbol)]
        if call.head == "attained" or all(listing(domain) for _, domain in problem.variables):
            facts.append(_reaches(problem, value.symbol))
    finite = both(sufficient(call), HAS_VALUE(call))
    goal.have(both(finite, *(f.substitute({value.name: call}) for f in facts)), _rule(goal, call))
    general = _known_finite(goal.statement, call, value.symbol)
    facts += [_known_finite(fact, call, value.symbol) for fact in givens(goal.context) if call in parts(fact)]
    with goal.subgoal(general, let=[value], assume=[fact for fact in facts if fact != TRUE]) as inner:
        inner.solve()
    goal.close(inner.derivation.fact(**{value.name: call}), _rule(goal, call))


def _size(term: Expr, problem: Problem) -> Expr:
    """A bound on the modulus or the norm of a term, by the triangle inequality."""
    if term.head in OPTIMA:
        inner = problem_of(term, frozenset(x.name for x, _ in problem.variables))
        return _size(inner.term, replace(problem, variables=problem.variables + inner.variables))
    if not any(x.name in term.free for x, _ in problem.variables):
        return term if term.known("nonnegative") and not term.is_matrix else _modulus(term)
    if domain := dict[Expr, Expr](problem.variables).get(term):
        ends = domain.args[1:] * 2 if word_of(domain).name == "ball" else candidates.ends_of(domain)
        require(len(ends) > 1)
        sizes = list(dict.fromkeys(_size(end, problem) for end in ends))
        return CORE.functions["max"](*sizes) if sizes[1:] else sizes[0]
    if term.head in ("sin", "cos", "tanh"):
        return ONE
    if term.head in ("+", "-", "max", "min", "negate", "abs", "norm", "T", "re", "as_real", "as_scalar"):
        return total(_size(arg, problem) for arg in term.args)
    if term.head in ("*", "dot", "@", "scale"):
        return product(_size(arg, problem) for arg in term.args)
    require(term.head in ("^", "/") and (constant(term.args[1]) or 0) > 0)
    return operator(term.head, _size(term.args[0], problem), term.args[1])


def _modulus(term: Expr) -> Expr:
    return written("norm(a)" if term.is_matrix else "abs(a)", a=term)


def _by_value(goal: Goal, call: Expr) -> None:
    problem, stated = _problem(goal, call), _stated(goal, call)
    ways = [partial(_of_a_quadratic, z=z) for z in _minimisers(goal, problem)]
    is_linear = bool(ways) and quadratics.quadratic(goal, _least(problem), problem.variables[0][0]).is_linear
    general = [partial(_of_any_problem, stated=stated)] * bool(stated or not ways)
    value = goal.first(partial(way, call=call) for way in (general + ways if is_linear else ways + general))
    goal.show(_known_finite(goal.statement, call, value))
    goal.close()


def _least(problem: Problem) -> Expr:
    term = quadratics.squared(problem.term)
    return term if problem.sign == ">" else operator("negate", term)


def _minimisers(goal: Goal, problem: Problem) -> list[Expr]:
    with suppress(Rejected, ClaimError):
        require(len(problem.variables) == 1)
        return quadratics.minimisers(goal, _least(problem), *problem.variables[0], problem.condition)
    return []


def _of_a_quadratic(goal: Goal, call: Expr, z: Expr) -> Expr:
    """A convex quadratic is least at a feasible z if, to first order, it falls towards no feasible point."""
    problem = _problem(goal, call)
    [(x, domain)] = problem.variables
    f, feasible = (
        quadratics.quadratic(goal, _least(problem), x),
        both(contains(domain, z), at(problem.condition, problem.variables, (z,))),
    )
    establish(goal, written("is_psd(H)", H=f.h), *[written("det(H) != 0", H=f.h)] * (call.head in PLACES))
    establish(goal, sufficient(z), feasible)
    y, value = goal.variable(x.name, domain, z), at(problem.term, problem.variables, (z,))
    wanted = (
        conjuncts(problem.is_solved_only_by(z))[-1] if call.head in PLACES else problem.is_bounded_by(value)
    )
    is_free = problem.condition == TRUE and word_of(domain).name == "vector"
    if is_free:
        goal.show(equal(f.slope(z), written("zeros(m, 1)", m=z.rows)))
    with goal.subgoal(wanted.at(y.symbol), let=[y]) as each:
        rises = written("dot(y - z, r) >= 0", y=y.symbol, z=z, r=f.slope(z))
        each.show(rises, assume=conjuncts(at(problem.condition, problem.variables, (y.symbol,))))
        each.close(each.lemma("definite-form", H=f.h, u=y.symbol, v=z))
    goal.have(wanted, each.derivation.fact)
    if call.head in PLACES:
        return _settled(goal, call, z)
    reached = _reaches(problem, value)
    goal.have(reached, *instance(goal, reached, (z,))[2])
    return _attained(goal, call, value)


def _settled(goal: Goal, call: Expr, z: Expr) -> Expr:
    """The point is known to be the only solution."""
    rule = _rule(goal, call)
    found = goal.context.instance(rule.use)
    only = conjuncts(found.args[1] if found.head == "implies" else found)[-1]
    goal.have(both(HAS_VALUE(call), equal(call, z)), rule, *instance(goal, only, (z,))[2])
    return z


def _attained(goal: Goal, call: Expr, value: Expr) -> Expr:
    """The value is known to be a bound, and to be reached."""
    problem, bound = _problem(goal, call), _bound_of(call)
    place, _ = choose(goal, _reaches(problem, value))
    establish(goal, sufficient(value))
    quantifiers = problem.some(), problem.is_bounded_by(bound), _reaches(problem, bound)
    hints = [hint for quantifier in quantifiers for hint in instance(goal, quantifier, place)[2]]
    goal.have(both(HAS_VALUE(bound), HAS_VALUE(call), equal(call, value)), _rule(goal, call, value), *hints)
    return value


def _of_any_problem(goal: Goal, call: Expr, stated: Expr | None) -> Expr:
    problem = _problem(goal, call)
    if call.head in PLACES:
        z = stated or _best(goal, problem)[0][0]
        establish(goal, sufficient(z), contains(call.ends[0], z), problem.is_solved_only_by(z))
        return _settled(goal, call, z)
    value = stated or _value(goal, problem)
    goal.show(problem.is_bounded_by(value))

    def reached(goal: Goal) -> None:
        with goal.subgoal(_reaches(problem, value)) as inner:
            ways: list[Way] = [
                lambda g: by_places(g, _places(g, problem)),
                partial(_at_an_eigenvector, value=value),
                Goal.solve,
            ]
            inner.first(ways)
        _attained(goal, call, value)

    if not goal.succeeds(reached):
        _approached(goal, call, value)
    return value


def _at_an_eigenvector(goal: Goal, value: Expr) -> None:
    """An eigenvalue or a norm is a quadratic's value at a unit eigenvector."""
    call = required(
        next((c for c in parts(value, "eig_max", "eig_min", "norm", "sigma_min", "sigma_max")), None)
    )
    a, is_largest = unguarded(call.args[0]), not call.head.endswith("min")
    require(a.columns != ONE and a.known("real"))
    matrix = a if call.head.startswith("eig") else written("A.T*A", A=a)
    j = ONE if is_largest else matrix.rows
    if matrix is not a:
        goal.have(
            written("eig(M, j) == s^2", M=matrix, j=j, s=call),
            goal.lemma("singular-values-squared", A=a, j=j),
        )
    exists = "any(norm(v) == 1 and M*v == s*v, v in vector(rows(M)))"
    eigenvalue = written("eig(M, j)", M=matrix, j=j)
    place, _ = choose(goal, written(exists, M=matrix, s=eigenvalue), goal.lemma("eigenvector", A=matrix, j=j))
    goal.have(written("dot(v, M*v) == dot(v, s*v)", v=place[0], M=matrix, s=eigenvalue))
    needed, body, hints = instance(goal, goal.statement, place)
    establish(goal, *needed, body)
    goal.close(*hints)


def _approached(goal: Goal, call: Expr, value: Expr) -> None:
    """A bound that is not attained is the best if each better number is passed."""
    require(call.head != "attained")
    problem, c = _problem(goal, call), goal.variable("c", REALS)
    establish(goal, sufficient(value), problem.some())
    goal.have(both(HAS_VALUE(call), operator(f"{problem.sign}=", call, value)), _rule(goal, call, value))
    goal.have(problem.is_bounded_by(call), _rule(goal, call))
    passed = problem.some(operator(problem.sign, c.symbol, problem.term))
    fact = goal.show(passed, let=[c], assume=[operator(problem.sign, c.symbol, value)])
    goal.have(equal(call, value), fact(**{c.name: call}))


def _solved(goal: Goal, term: Expr) -> Expr:
    """With each inner optimum replaced by the value that it seems to have."""
    return rewritten(term, {call: _value(goal, _problem(goal, call)) for call in _optima(term)})


def _places(goal: Goal, problem: Problem) -> list[Place]:
    if problem.variables[0][0].is_matrix:
        return [(z,) for z in _minimisers(goal, problem)]
    return candidates.critical(goal, problem.variables, [_solved(goal, problem.term)], problem.condition)


def _best(goal: Goal, problem: Problem) -> list[Place]:
    """The critical points that are best at some sample. With no sample that tells, it is all of them."""
    places, term, best = _places(goal, problem), _solved(goal, problem.term), dict[Place, None]()
    feasible = both(candidates.inside(problem.variables), problem.condition)
    allowed = {place: candidates.holding(goal, at(feasible, problem.variables, place)) for place in places}
    for k, point in enumerate(goal.points or [{}]):
        values = {p: samples.number(at(term, problem.variables, p), point) for p in places if k in allowed[p]}
        if valued := {place: value for place, value in values.items() if value is not None}:
            best[(min if problem.sign == ">" else max)(valued, key=valued.__getitem__)] = None
    require(places)
    return list(best) or places


def _value(goal: Goal, problem: Problem) -> Expr:
    term = _solved(goal, problem.term)
    values = [at(term, problem.variables, place) for place in _best(goal, problem)]
    return CORE.functions["min" if problem.sign == ">" else "max"](*values) if values[1:] else values[0]


def by_opening(goal: Goal) -> None:
    """An optimum in a hypothesis is finite, and what defines it becomes a hypothesis too."""
    call = required(next((call for fact in givens(goal.context) for call in _optima(fact)), None))
    problem = _problem(goal, call)
    establish(goal, sufficient(problem.reading))
    if not goal.holds(HAS_VALUE(call)):
        establish(goal, problem.some())
        goal.have(HAS_VALUE(call))
    _by_being_finite(goal, call)
