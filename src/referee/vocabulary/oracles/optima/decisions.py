"""Whether some values of its unknowns make a formula true: by linear algebra, by z3, or by bisection."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from flint import acb, arb, fmpq

from referee.arithmetic import Truth
from referee.arithmetic.scalars import Ball, Exact, Scalar
from referee.vocabulary.oracles.optima.boxes import bisect
from referee.vocabulary.oracles.optima.formulas import (
    FALSE,
    RING,
    TRUE,
    Formula,
    Polynomial,
    Unknowns,
    compared,
    joined,
    number_of,
)
from referee.vocabulary.oracles.optima.quadratics import peak
from referee.vocabulary.oracles.optima.work import charge
from referee.vocabulary.oracles.z3_query import Query, solution

ALGEBRAIC = {"real", "between", "root", "reciprocal", "max", "if"}
_MOST_UNKNOWNS, _LONGEST_TEXT, _LONGEST_NUMBER, _SECONDS = 12, 12_000, 50, 2
_STEPS, _FEW_STEPS = 150_000, 25_000
_FAR = 10**12


@dataclass(frozen=True)
class Decision:
    truth: Truth
    point: dict[int, Scalar] = field(default_factory=dict)
    """The variables at which it is true, if they are known. One that is left out may be 0."""


def decide(unknowns: Unknowns, formula: Formula) -> Decision:
    if formula in (TRUE, FALSE):
        return Decision(Truth.of(formula is TRUE))
    kinds = unknowns.kinds(formula)
    if formula.kind in (">", ">=") and kinds == {"real"} and formula.polynomial.total_degree() <= 2:
        top = peak(formula.polynomial, unknowns.behind(formula.polynomial))
        if top:
            holds = compared(formula.kind, RING.constant(top.value)) is TRUE
            return Decision(Truth.of(holds), {k: Exact(value) for k, value in top.point.items()})
    if kinds <= ALGEBRAIC and (found := _by_z3(unknowns, formula)).truth is not Truth.UNKNOWN:
        return found
    # What is left out makes the formula weaker, so only its falsity tells.
    plain = joined("and", (part for part in formula.conjuncts if unknowns.kinds(part) <= ALGEBRAIC))
    if not kinds <= ALGEBRAIC and decide(unknowns, plain).truth is Truth.FALSE:
        return Decision(Truth.FALSE)
    truth, point = bisect(unknowns, formula)
    return Decision(truth, {k: Exact(value) for k, value in point.items()})


def is_bounded(unknowns: Unknowns, formula: Formula, numbers: Sequence[int]) -> bool:
    """Whether these unknowns are shown to be bounded where the formula holds."""
    far = (compared(">", sign * RING.gen(k) - _FAR) for k in numbers for sign in (1, -1))
    return decide(unknowns, formula & joined("or", far)).truth is Truth.FALSE


def _by_z3(unknowns: Unknowns, formula: Formula) -> Decision:
    numbers = unknowns.behind(*formula.polynomials)
    bound = {k for part in formula.walk() for k in part.bound}
    variables = [k for k in numbers if unknowns[k].is_variable and k not in bound]
    if len(numbers) > _MOST_UNKNOWNS:
        return Decision(Truth.UNKNOWN)
    found, model = _ask(unknowns, formula, variables)
    if found == "sat" and any(unknowns[k].kind == "between" for k in numbers):
        # The model has chosen a number that is only known to lie in an interval. No choice may fail.
        found = _ask(unknowns, ~Formula("exists", (formula,), None, tuple(variables)), [])[0]
        return Decision(Truth.TRUE if found == "unsat" else Truth.UNKNOWN)
    if found != "sat":
        return Decision(Truth.FALSE if found == "unsat" else Truth.UNKNOWN)
    return Decision(Truth.TRUE, dict(zip(variables, model, strict=True)))


def _ask(unknowns: Unknowns, formula: Formula, shown: list[int]) -> tuple[str, list[Scalar]]:
    script = _Script(unknowns)
    body = script.formula(formula)
    free = [k for k in unknowns.behind(*formula.polynomials) if k not in script.bound]
    declarations = "".join(f"(declare-const x{k} Real)" for k in free)
    text = f"{declarations}(assert (and {' '.join(map(script.definition, free))} {body}))"
    if len(text) > _LONGEST_TEXT or max(map(len, text.split())) > _LONGEST_NUMBER:
        return "unknown", []
    tactic = "nlqsat" if script.bound else "qfnra-nlsat"
    # Among more than two variables, the steps of a quantified problem soon take far longer than they count.
    variables = [k for k in unknowns.behind(*formula.polynomials) if unknowns[k].is_variable]
    is_wild = script.bound and len(variables) > 2 and max(p.total_degree() for p in formula.polynomials) > 1
    query = Query(text, tactic, 0, _FEW_STEPS if is_wild else _STEPS, seconds=_SECONDS)
    found, model = solution(query, tuple(f"x{k}" for k in shown))
    charge(0.02 if found == "unknown" else 0.003)
    return found, [between(*(fmpq(end.numerator, end.denominator) for end in ends)) for ends in model]


def between(low: fmpq, high: fmpq) -> Scalar:
    return Exact(low) if low == high else Ball(acb(arb(low).union(arb(high))), (), 0)


class _Script:
    """Writes for z3. Each definition has just one solution, whatever the arguments."""

    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns, self.bound = unknowns, set[int]()

    def formula(self, formula: Formula) -> str:
        kind, unknowns = formula.kind, self.unknowns
        if formula.polynomial is not None:
            return f"({'distinct' if kind == '!=' else kind} {_written(formula.polynomial)} 0.0)"
        parts = " ".join(map(self.formula, formula.parts))
        if kind in ("and", "or"):
            return f"({kind} {'true' if kind == 'and' else 'false'} {parts})"
        inner = {k for part in formula.parts[0].walk() for k in part.bound}
        needs = {k: set(unknowns.behind(RING.gen(k))) for k in unknowns.behind(*formula.polynomials)}
        own = [k for k, others in needs.items() if others & {*formula.bound} and not others & inner]
        if not own:
            return parts
        self.bound.update(own)
        names, defined = "".join(f"(x{k} Real)" for k in own), " ".join(map(self.definition, own))
        return f"({kind} ({names}) ({'and' if kind == 'exists' else '=>'} (and true {defined}) {parts}))"

    def definition(self, number: int) -> str:
        unknown, x = self.unknowns[number], f"x{number}"
        match unknown.kind, [*map(_written, unknown.args)]:
            case "between", [low, high]:
                return f"(<= {low} {x} {high})"
            case "root", [a, _]:
                power = f"(* {' '.join([x] * int(number_of(unknown.args[1]).p))})"
                return _either(f"(>= {a} 0.0)", f"(and (>= {x} 0.0) (= {power} {a}))", f"(= {x} 0.0)")
            case "reciprocal", [a]:
                return _either(f"(= {a} 0.0)", f"(= {x} 0.0)", f"(= (* {x} {a}) 1.0)")
            case "max", [a, b]:
                return _either(f"(>= {a} {b})", f"(= {x} {a})", f"(= {x} {b})")
            case "if", [a, b]:
                return _either(self.formula(unknown.condition), f"(= {x} {a})", f"(= {x} {b})")
        assert unknown.kind == "real"
        return "true"


def _either(condition: str, first: str, second: str) -> str:
    """z3 would move an `ite` into the terms, where its procedure for polynomials refuses one."""
    return f"(and (=> {condition} {first}) (or {condition} {second}))"


def _written(polynomial: Polynomial) -> str:
    def term(powers: Sequence[int], factor: fmpq) -> str:
        number = f"(/ {abs(factor.p)}.0 {factor.q}.0)"
        names = "".join(f" x{k}" * int(power) for k, power in enumerate(powers) if power)
        return f"(* 1.0 {f'(- {number})' if factor < 0 else number}{names})"

    return f"(+ 0.0 0.0 {' '.join(term(*each) for each in polynomial.terms())})"
