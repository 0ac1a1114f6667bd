"""The kernel's own rules. Each makes a fact out of one piece of text, and a `Use` names it as its source."""

from collections.abc import Callable

from referee.kernel.connectives import FALSE, TRUE, both, implies, infinite_sign, operator
from referee.kernel.fact import Fact, declared
from referee.kernel.optima import OPTIMA, PLACES, problem_of
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import (
    HAS_VALUE,
    QUANTIFIERS,
    definition_of,
    expanded,
    hides_infinity,
    is_analytic,
)
from referee.kernel.valued import is_opaque, is_plain, may_be_infinite, necessary, sufficient
from referee.language import Call, Expr, Lambda, Name, Number, Scope
from referee.language.terms import fresh_name, remembered
from referee.vocabulary import CORE, contains, facts, word_of
from referee.vocabulary.finite_domains import listing
from referee.vocabulary.over_domains import FOR_ALL

Source = Callable[[Scope, str], Fact]


def _same(a: Expr, b: Expr) -> Expr:
    return CORE.functions["iff"](a, b) if a.type.kind == "statement" else operator("==", a, b)


def definition(scope: Scope, text: str) -> Fact:
    """A word or a term of a recurrence equals its definition wherever either has a value."""
    call = scope.read(text)
    if not isinstance(call, Call) or may_be_infinite(body := definition_of(call)):
        raise Rejected(f"{text} has no finite definition")
    same = _same(call, body)
    forward = implies(sufficient(call), both(necessary(body), same))
    backward = implies(sufficient(body), both(HAS_VALUE(call), same) if is_opaque(call) else same)
    return Fact(implies(both(*map(sufficient, call.args)), both(forward, backward)))


def literal(scope: Scope, text: str) -> Fact:
    """The entries of a matrix that is written out are those that are written."""
    matrix = scope.read(text)
    if matrix.head != "list" or any(map(hides_infinity, matrix.args)):
        raise Rejected(f"{text} is no matrix of finite entries that is written out")
    width, *entries = matrix.args
    assert isinstance(width, Number)
    places = ([Number(side + 1) for side in divmod(k, int(width.value))] for k in range(len(entries)))
    return Fact(both(*map(_same, (operator("entry", matrix, *place) for place in places), entries)))


def instance(scope: Scope, text: str) -> Fact:
    """An `all` holds at each member of its domain, and an `any` follows from one. The index is a variable."""
    whole = scope.read(text)
    if whole.head not in QUANTIFIERS:
        raise Rejected(f"{text} is no `all` or `any`")
    domain = CORE.domains[".."](*whole.ends) if whole.head in ("all", "any") else whole.ends[0]
    member = declared(fresh_name(whole.indices[0].name, whole.free), domain)
    there = whole.at(member.symbol)
    return Fact(
        implies(whole, there) if whole.head in ("all", "for_all") else implies(there, whole), (member,)
    )


def optimum(scope: Scope, text: str) -> Fact:
    """What a `sup`, an `inf`, a `max` or a `min` is, if its term is finite at each feasible point.

    It is finite just if some point is feasible and some number is a bound, and it is then the best bound.
    That number is a variable. An `argmin` or an `argmax` is the point that is better than every other.
    """
    call = scope.read(text)
    if call.head not in OPTIMA:
        raise Rejected(f"{text} is no optimum over a domain")
    c = declared(fresh_name("c", call.free), CORE.domains["real"]())
    problem = problem_of(call, frozenset([c.name]))
    if not all(is_plain(domain) and x.type.kind in ("scalar", "matrix") for x, domain in problem.variables):
        raise Rejected(f"{text} must run over numbers or matrices, in a domain of the core")
    valued, feasible = sufficient(problem.reading), problem.some()
    if call.head in PLACES:
        [(x, domain)] = problem.variables
        if word_of(domain).name == "eigvals":
            raise Rejected("an eigenvalue may occur twice, and is then not the only best one")
        z = Name(c.name, x.type)
        found = implies(problem.is_solved_only_by(z), both(HAS_VALUE(call), operator("==", call, z)))
        is_best = implies(HAS_VALUE(call), both(contains(domain, call), problem.is_solved_only_by(call)))
        return Fact(implies(valued, both(is_best, FOR_ALL(Lambda(z, found), domain))))
    bound = call.args[0] if call.head == "attained" else call
    is_finite, is_reached = HAS_VALUE(bound), problem.some(operator("==", problem.term, bound))
    is_tight = both(is_finite, operator(f"{problem.sign}=", bound, c.symbol))
    parts = [
        implies(is_finite, both(feasible, problem.is_bounded_by(bound))),
        implies(both(feasible, problem.is_bounded_by(c.symbol)), is_tight),
    ]
    if all(listing(domain) for _, domain in problem.variables):
        parts.append(implies(feasible, both(is_finite, is_reached)))
    if call is not bound:
        parts += [_same(call, bound), _same(HAS_VALUE(call), both(is_finite, is_reached))]
    return Fact(implies(valued, both(*parts)), (c,))


def congruence(scope: Scope, text: str) -> Fact:
    """`a == b` or `iff(p, q)` holds if the sides are built alike from equal parts, under binders too."""
    equation = scope.read(text)
    if equation.head not in ("==", "iff"):
        raise Rejected(f"{text} is no equation")
    a, b = map(expanded, equation.args)
    values = [_same(HAS_VALUE(a), HAS_VALUE(b))] if is_analytic(a) and is_analytic(b) else []
    return Fact(implies(_built_alike(a, b), both(equation, *values)))


@remembered
def _agree(a: Expr, b: Expr) -> Expr:
    """Implies that two terms are equal. It spells out congruence under binders, which the solver lacks."""
    if a == b:
        return TRUE
    if a.is_function or a.head == "domain" or not facts.same_shape(a, b):
        return FALSE
    if a.type.kind in ("multiset", "map", "set"):
        return _built_alike(a, b)
    parts = _built_alike(a, b) if any(node.indices for node in a.walk()) else FALSE
    return _same(a, b) if parts == FALSE else operator("or", _same(a, b), parts)


def _built_alike(a: Expr, b: Expr) -> Expr:
    if not (isinstance(a, Call) and isinstance(b, Call) and a.word is b.word and len(a.args) == len(b.args)):
        return FALSE
    if a.word is HAS_VALUE or any(
        infinite_sign(x) != infinite_sign(y) for x, y in zip(a.args, b.args, strict=True)
    ):
        return FALSE
    if not a.indices:
        return both(*map(_agree, a.args, b.args))
    indices: list[Name] = []
    for index in a.indices:
        indices.append(Name(fresh_name(index.name, a.free | b.free | {i.name for i in indices}), index.type))
    if is_analytic(a):
        return _alike_in_calculus(a, b, indices[0])
    each = _agree(expanded(a.at(*indices)), expanded(b.at(*indices)))
    for k, index in reversed(list(enumerate(indices))):
        is_range = a.ends[0].head != "domain"
        test = Lambda(index, each)
        each = CORE.binders["all"](test, *a.ends[2 * k : 2 * k + 2]) if is_range else FOR_ALL(test, *a.ends)
    return both(*map(_agree, a.ends, b.ends), each)


def _alike_in_calculus(a: Call, b: Call, index: Name) -> Expr:
    """A series or an integral depends on its terms alone, if they have finite values."""
    if a.ends != b.ends or a.head not in ("sum", "prod", "integral"):
        return FALSE
    f, g = a.at(index), b.at(index)
    test = Lambda(index, both(sufficient(f), sufficient(g), _agree(expanded(f), expanded(g))))
    ends = both(*(sufficient(end) for end in a.ends if not infinite_sign(end)))
    if a.head != "integral":
        return both(ends, CORE.binders["all"](test, *a.ends))
    return both(ends, operator("<", *a.ends), FOR_ALL(test, CORE.domains["()"](*a.ends)))


SOURCES: dict[str, Source] = {
    rule.__name__: rule for rule in (definition, literal, instance, optimum, congruence)
}
