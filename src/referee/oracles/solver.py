"""Asks z3 whether formulas are contradictory. Its `unsat` is trusted; any other answer shows nothing.

The problem is put in three ways, each weaker than the truth. z3's core solver gets integers and congruence,
first with each product as an unknown of its own. Its complete procedure for polynomials gets reals only,
with denominators cleared.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice
from math import lcm

from referee.kernel.checker import FULL_EFFORT
from referee.kernel.formula import YES, Formula, every, is_positive, is_zero
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import UNITY, Monomial, Polynomial, Rational, monomial, total
from referee.kernel.unknowns import Normal, Unknowns
from referee.language import Expr
from referee.language.terms import remembered
from referee.vocabulary.oracles.z3_query import Query, answer, at_a_glance

_MOST_CONGRUENCES = 40
_MOST_PRODUCTS = 100_000
"""Of terms, in clearing denominators. Past this, the truth of a comparison is left open."""
_HIGHEST_CORE_DEGREE = 7
"""Past this the core solver spends seconds that `rlimit` does not count."""


def follows(premises: Sequence[Expr], goal: Expr, effort: int = FULL_EFFORT) -> list[int] | None:
    """The positions of premises from which `goal` follows, or None if that was not shown."""
    return next((core for core in islice(attempts(premises, goal), effort + 1) if core is not None), None)


def entails(premises: Sequence[Expr], goal: Expr, effort: int) -> bool:
    """As `follows`, which is quicker where it does not matter which premises are needed."""
    return any(core is not None for core in islice(attempts(premises, goal, sifting=False), effort + 1))


def attempts(premises: Sequence[Expr], goal: Expr, *, sifting: bool = True) -> Iterator[list[int] | None]:
    """As `follows`, at each effort in turn. Unless it is `sifting`, it may name needless premises."""
    normal = Normaliser()
    denied = ~normal(goal)
    if denied == ~YES:
        yield []
        return
    formulas = [normal(premise) for premise in premises]
    linear = _Linear(normal.unknowns, formulas, denied)
    glance = at_a_glance(linear.text, len(premises))
    if glance == "unsat" and not sifting:
        yield list(range(len(premises)))
        return
    mild = max(map(_degree, (denied, *formulas))) <= _HIGHEST_CORE_DEGREE
    kinds: list[type[_Problem]] = [_Core, _Polynomials] if mild else [_Polynomials]
    if not sifting and "same matrix" not in normal.unknowns.applications:
        # The order changes only which premises are named, and on scalars this one is the quicker.
        kinds.reverse()
    problems = [linear] * (glance != "sat") + [kind(normal.unknowns, formulas, denied) for kind in kinds]
    for effort in range(FULL_EFFORT + 1):
        for problem in list(problems):
            limits = problem.resources[effort], problem.megabytes[effort], problem.seconds[effort]
            found, core = answer(Query(problem.text, problem.tactic, len(premises), *limits))
            if found == "unsat":
                yield list(core)
                return
            if found == "sat" and type(problem) is _Core:
                # Each other way of putting the problem is weaker, and so has a model too.
                yield from [None] * (FULL_EFFORT + 1 - effort)
                return
            if found == "sat":
                problems.remove(problem)
        yield None


@remembered
def _degree(formula: Formula) -> int:
    return max(
        (*map(_degree, formula.parts), *(len(term) for term, _ in formula.polynomial.terms)), default=0
    )


@remembered
def _whole(real: Polynomial) -> Polynomial:
    return real.times(lcm(*(factor.denominator for _, factor in real.terms)))


def _number(value: Rational) -> str:
    size = (
        f"{abs(value.numerator)}.0"
        if value.denominator == 1
        else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    )
    return f"(- {size})" if value < 0 else size


def _joined(head: str, parts: Sequence[str], empty: str) -> str:
    return f"({head} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


class _Problem:
    tactic = ""
    resources = (20_000, 150_000, 1_000_000, 8_000_000)
    """z3's `rlimit` by effort. It counts steps, not time, so an answer does not depend on the machine."""
    megabytes = (0, 2, 2, 3)
    """Its memory by effort. The least effort has few steps, and is asked for too often to start a process."""
    seconds = (2, 0, 0, 0)

    def __init__(self, unknowns: Unknowns, premises: list[Formula], denied: Formula) -> None:
        self.unknowns, self.premises, self.denied = unknowns, premises, denied
        self.codes: dict[object, int] = {}
        self.declared: dict[str, str] = {}
        self.asserted: dict[str, None] = {}
        self.written: dict[Formula | Polynomial, str] = {}

    @cached_property
    def text(self) -> str:
        for axiom in (self.denied, *self.unknowns.axioms):
            self.asserted[self.formula(axiom)] = None
        for k, premise in enumerate(self.premises):
            self.asserted[f"(=> {self.symbol(f'p{k}', '() Bool')} {self.formula(premise)})"] = None
        for line in list(self.background()):
            self.asserted[line] = None
        declarations = (f"(declare-fun {name} {sort})" for name, sort in self.declared.items())
        return "\n".join([*declarations, *(f"(assert {line})" for line in self.asserted)])

    def background(self) -> Iterator[str]:
        raise NotImplementedError

    def symbol(self, name: str, sort: str) -> str:
        self.declared[name] = sort
        return name

    def coded(self, thing: object, sort: str) -> str:
        return self.symbol(f"c{self.codes.setdefault(thing, len(self.codes))}", f"() {sort}")

    def unknown(self, number: int) -> str:
        return self.symbol(f"x{number}", "() Real")

    def factors(self, term: Monomial) -> list[str]:
        return [self.unknown(k) for k in term]

    def polynomial(self, real: Polynomial) -> str:
        assert real.is_real
        if real not in self.written:
            terms = [
                _joined(
                    "*", [_number(factor), *self.factors(term)] if factor != 1 else self.factors(term), "1.0"
                )
                for term, factor in real.terms
            ]
            self.written[real] = _joined("+", terms, "0.0")
        return self.written[real]

    def formula(self, formula: Formula) -> str:
        if formula not in self.written:
            parts = [self.formula(part) for part in formula.parts]
            if formula.kind in ("zero", "positive"):
                self.written[formula] = self.comparison(formula)
            else:
                self.written[formula] = (
                    f"(not {parts[0]})" if formula.kind == "not" else _joined("and", parts, "true")
                )
        return self.written[formula]

    def comparison(self, formula: Formula) -> str:
        return f"({'=' if formula.kind == 'zero' else '>'} {self.polynomial(formula.polynomial)} 0.0)"


class _Core(_Problem):
    def unknown(self, number: int) -> str:
        if number in self.unknowns.integers:
            return f"(to_real {self.symbol(f'n{number}', '() Int')})"
        return super().unknown(number)

    def background(self) -> Iterator[str]:
        for number, real in self.unknowns.reciprocals.items():
            if not self.unknowns.indices[number]:
                one_over, pole = monomial(number), is_zero(real)
                inverse = is_zero(one_over * real - UNITY) & is_positive(one_over).iff(is_positive(real))
                yield self.formula((pole >> is_zero(one_over)) & (pole | inverse))
        for k, (function, applications) in enumerate(self.unknowns.applications.items()):
            for args, value in applications if len(applications) > 1 or function == "same matrix" else ():
                inputs = [part for arg in args for part in self.coordinates(arg)]
                if function == "same matrix":
                    assert isinstance(value, Formula)
                    yield f"(= {self.formula(value)} (= {' '.join(inputs)}))"
                    continue
                # The same word may be used at several kinds of argument, and each is a function of its own.
                kinds = "".join(type(part).__name__[0] for part in (value, *args))
                for position, output in enumerate(self.coordinates(value)):
                    name = self.symbol(f"f{k}{kinds}{position}", f"({' '.join(['Real'] * len(inputs))}) Real")
                    yield f"(= {output} ({name} {' '.join(inputs)}))"

    def coordinates(self, value: Normal) -> list[str]:
        """A matrix is coded as one real number, of which nothing is known but when it equals another."""
        if isinstance(value, Polynomial):
            return [self.polynomial(value.real), self.polynomial(value.imag)]
        if isinstance(value, Formula):
            return [f"(ite {self.formula(value)} 1.0 0.0)"]
        return [self.coded(value, "Real")]


class _Linear(_Core):
    resources = (500_000, 1_000_000, 4_000_000, 16_000_000)
    megabytes = seconds = (0, 0, 0, 0)

    def comparison(self, formula: Formula) -> str:
        """z3 is told that no integer lies between 0 and 1, which by itself it may never find."""
        whole = _whole(formula.polynomial)
        if formula.kind == "positive" and self.unknowns.is_integer(whole):
            text = self.polynomial(whole)
            self.asserted[f"(or (<= {text} 0.0) (>= {text} 1.0))"] = None
        return super().comparison(formula)

    def factors(self, term: Monomial) -> list[str]:
        if len(term) < 2:
            return super().factors(term)
        if self.unknowns.integers.issuperset(term):
            return [f"(to_real {self.coded(term, 'Int')})"]
        return [self.coded(term, "Real")]


class _Polynomials(_Problem):
    tactic = "qfnra-nlsat"
    resources = (15_000, 200_000, 2_000_000, 12_000_000)
    megabytes = (0, 2, 3, 5)
    products = 0

    def comparison(self, formula: Formula) -> str:
        real = formula.polynomial
        if (number := max(real.unknowns & self.unknowns.reciprocals.keys(), default=None)) is not None:
            return self.cleared(formula, number)
        whole = _whole(real)
        if self.unknowns.is_integer(whole):
            text = self.polynomial(whole)
            self.asserted[f"(or (<= {text} (- 1.0)) (= {text} 0.0) (>= {text} 1.0))"] = None
        return super().comparison(formula)

    def cleared(self, formula: Formula, number: int) -> str:
        """Multiplied through by one denominator. Where that is zero, the truth is left open."""
        below, terms = self.unknowns.reciprocals[number], formula.polynomial.terms
        degree, powers = max(term.count(number) for term, _ in terms), [UNITY]
        while len(powers) <= degree and self.products <= _MOST_PRODUCTS:
            self.products += len(powers[-1].terms) * len(below.terms)
            powers.append(powers[-1] * below)
        self.products += len(terms) * len(powers[-1].terms)
        if self.products > _MOST_PRODUCTS:
            return self.coded(formula, "Bool")
        above = total(
            monomial(*(k for k in term if k != number)).times(factor) * powers[degree - term.count(number)]
            for term, factor in terms
        )
        if formula.kind == "zero" or degree % 2 == 0:
            truth = is_zero(above) if formula.kind == "zero" else is_positive(above)
        else:
            truth = ~is_zero(above) & is_positive(above).iff(is_positive(below))
        return f"(ite {self.formula(is_zero(below))} {self.coded(formula, 'Bool')} {self.formula(truth)})"

    def background(self) -> Iterator[str]:
        functions = (cases for name, cases in self.unknowns.applications.items() if name not in ("*", "/"))
        every_rule = (_congruence(a, b) for cases in functions for a, b in combinations(cases, 2))
        rules = list(islice((rule for rule in every_rule if rule != YES), _MOST_CONGRUENCES + 1))
        return map(self.formula, rules if len(rules) <= _MOST_CONGRUENCES else [])


def _congruence(a: tuple[tuple[Normal, ...], Normal], b: tuple[tuple[Normal, ...], Normal]) -> Formula:
    differing = [(x, y) for x, y in zip(a[0], b[0], strict=False) if x != y]
    equations = [
        is_zero(x - y) for x, y in differing if isinstance(x, Polynomial) and isinstance(y, Polynomial)
    ]
    if len(a[0]) != len(b[0]) or len(equations) < len(differing):
        return YES
    if isinstance(a[1], Polynomial) and isinstance(b[1], Polynomial):
        return every(*equations) >> is_zero(a[1] - b[1])
    return YES
