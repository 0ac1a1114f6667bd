"""Words that run over a domain: quantifiers, sums, bounds and the points at which those are attained.

Over a finite domain each is a word that runs over integers. Over any other, `oracles/optima/` evaluates it.
"""

from collections.abc import Callable
from functools import partial

from referee.arithmetic import Value
from referee.language import Call, ClaimError, Expr, Lambda, Name, Number, Type
from referee.language.sizes import at_most, constant
from referee.language.terms import ONE, REAL, STATEMENT, ZERO, fresh_name
from referee.vocabulary import facts
from referee.vocabulary.domain import INTERVALS, Domain, contains, domain_of
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.finite_domains import listing
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles import optima
from referee.vocabulary.oracles.optima.binders import objective as objective
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import ALWAYS, Word

_OPERATORS, _FUNCTIONS = CORE.operators, CORE.functions


def _neutral(spelling: str, term: Expr) -> Expr:
    """What a member that fails the condition adds to the whole."""
    if spelling == "sum":
        return _FUNCTIONS["zeros"](*term.type.shape) if term.is_matrix else ZERO
    if spelling == "prod":
        return _FUNCTIONS["eye"](term.rows) if term.is_matrix else ONE
    return _OPERATORS["negate"](_OPERATORS["oo"]()) if spelling in ("sup", "argmax") else _OPERATORS["oo"]()


def _only_if(spelling: str, term: Expr, condition: Expr) -> Expr:
    if spelling in ("all", "any"):
        return (_FUNCTIONS["implies"] if spelling == "all" else _OPERATORS["and"])(condition, term)
    term = CORE.kinds["value" if spelling in ("sum", "prod") else "real"](term)
    return _OPERATORS["if"](term, condition, _neutral(spelling, term))


def _listed(spelling: str, function: Expr, domain: Expr) -> Expr | None:
    assert isinstance(function, Lambda)
    if (members := listing(domain, function.free)) is None:
        return None
    term, ends = members.of(function), (members.first, members.last)
    if members.is_new and spelling in ("sum", "prod"):
        term = _only_if(spelling, term, members.is_new)
    if spelling in ("sup", "inf"):
        extreme = CORE.binders["max" if spelling == "sup" else "min"](Lambda(members.index, term), *ends)
        return _OPERATORS["if"](extreme, _OPERATORS["<="](*ends), _neutral(spelling, term))
    if spelling not in ("argmin", "argmax"):
        return CORE.binders[spelling](Lambda(members.index, term), *ends)
    best = _OPERATORS["inf" if spelling == "argmin" else "sup"](function, domain)
    # Each other member must be strictly worse, which a ball can show, though it could not show a tie.
    worse = _OPERATORS["<" if spelling == "argmax" else ">"](term, best)
    is_best = _OPERATORS["not"](worse)
    is_best = _OPERATORS["and"](members.is_new, is_best) if members.is_new else is_best
    count, total = (
        CORE.binders["sum"](Lambda(members.index, _only_if("sum", each, is_best)), *ends)
        for each in (ONE, members.member)
    )
    is_finite = _OPERATORS["!="](best, _neutral(spelling, term))
    return _OPERATORS["provided"](total, _OPERATORS["and"](is_finite, _OPERATORS["=="](count, ONE)))


def _value(frame: Frame, call: Call) -> Value:
    if call.unfolded is None:
        return optima.value(frame, call)
    # The domain needs a value even if the term does not use its members.
    for arg in call.ends[0].args if call.indices else ():
        frame(arg)
    return frame(call.unfolded)


def _over(name: str, spelling: str, kind: str, result: Type | Callable[..., Type], **entry: object) -> Word:
    def of_members(function: Expr, domain: Expr) -> Expr | None:
        assert isinstance(function, Lambda)
        retyped = function.retyped(CORE.kinds["domain"](domain).type.of[0])
        return None if retyped is function else word(retyped, domain)

    word = CORE.operator(
        f"{name}(term: {kind}, D: domain)",
        spelling=spelling,
        index_count=1,
        resolve=of_members,
        result=result,
        unfolding=partial(_listed, spelling),
        lazy=_value,
        **entry,
    )
    CORE.operator(f"{spelling} if(term: anything, condition: statement)", resolve=partial(_only_if, spelling))
    return word


def _folded(spelling: str, term: Expr, domain: Expr) -> Type:
    if listing(domain) is None:
        remedy = "Write `integral` over an interval, and `k in 1..` for a series."
        raise ClaimError(f"`{spelling}` needs a finite domain, unlike `{domain}`", remedy)
    if spelling == "prod" and term.is_matrix and domain_of(domain).standard_name != "..":
        raise ClaimError(f"`{domain}` has no order in which to multiply matrices", "Index its members.")
    return facts.like(term, term.type.facts - (facts.WHOLE if spelling == "prod" else set()))


FOR_ALL = _over("for_all", "all", "statement", STATEMENT, requires=ALWAYS, oracle="optima")
EXISTS = _over("exists", "any", "statement", STATEMENT, requires=ALWAYS, oracle="optima")
for _name in ("sum", "prod"):
    _over(f"{_name}_in", _name, "value", partial(_folded, _name))
for _name in ("sup", "inf"):
    _over(_name, _name, "real", REAL, may_be_infinite=True, oracle="optima")
for _name in ("argmin", "argmax"):
    _over(_name, _name, "real", lambda term, domain: domain.type.of[0], oracle="optima")


def _over_finite_domains(bound: Expr, count: Expr) -> Expr | None:
    assert isinstance(count, Number)
    inner = bound
    for _ in range(int(count.value)):
        if listing(inner.ends[0]) is None:
            return None
        inner = inner.body
    return _OPERATORS["provided"](bound, _OPERATORS["!="](bound, _neutral(bound.head, bound)))


CORE.operator(
    "attained(bound: real, count: integer)",
    result=REAL,
    unfolding=_over_finite_domains,
    lazy=_value,
    oracle="optima",
)


def _integral(function: Expr, interval: Expr) -> Expr:
    if domain_of(interval).standard_name == "real":
        interval = CORE.domains["()"](_neutral("sup", ZERO), _neutral("inf", ZERO))
    if domain_of(interval).standard_name not in INTERVALS:
        raise ClaimError(f"an integral runs over an interval, unlike `{interval}`", "Write `x in [0, 1]`.")
    low, high = interval.args
    whole = CORE.binders["integral"](function, low, high)
    is_plain = at_most(low, high) or (constant(low) == 0 and high.known("nonnegative"))
    if is_plain or high.head == "oo" or (is_infinity(low) and low.head != "oo"):
        return whole
    return _OPERATORS["if"](whole, _OPERATORS["<="](low, high), ZERO)


CORE.operator("integral_in(f: function, D: domain)", resolve=_integral)


class _Minimisers(Domain):
    def membership(self, value: Expr, args: tuple[Expr, ...]) -> Expr:
        function, domain = args
        assert isinstance(function, Lambda)
        rival = Name(fresh_name(function.parameter.name, function.free | value.free), domain.type.of[0])
        (least, is_feasible), (other, condition) = (
            objective(function.body.substitute({function.parameter.name: x})) for x in (value, rival)
        )
        is_least = _OPERATORS["<="](least, other)
        test = Lambda(rival, _only_if("all", is_least, condition) if condition else is_least)
        return _OPERATORS["and"](contains(domain, value), *filter(None, [is_feasible]), FOR_ALL(test, domain))


MINIMISERS = _Minimisers(
    name="minimisers",
    spelling="",
    doc="",
    vocabulary=CORE,
    parameter_names=("f", "D"),
    parameters=("function", "domain"),
    type=lambda function, domain: domain.type.of[0],
    member="",
)
