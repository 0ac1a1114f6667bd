"""Exact algebra that settles ties such as sqrt(2)^2 == 2, cos(pi/3) == 1/2 and log(exp(-1)) == -1.

A number is a quotient of two polynomials in atoms. Every rule is an identity, so a number whose form is zero
is zero. The converse fails: a form that is not zero shows nothing.

| atom | its power q stands for |
| --- | --- |
| an integer p >= 2, "pi" | the positive root p^q |
| -1 | exp(1j*pi*q) |
| ("exp", monomial) | exp(q * monomial) |
| ("base", form) | the principal power form^q |
| ("log", of), or (name, *forms) | that value, to a whole power |
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import floor, lcm
from operator import add, mul
from typing import Any

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

_Monomial = frozenset[tuple[Any, Fraction]]
_Terms = frozenset[tuple[_Monomial, Fraction]]

_MOST_PRODUCTS = 400
_LARGEST_POWER = 256
_LARGEST_ORDER = 2000
_LARGEST_FACTOR_BITS = 2**17
_HALF = Fraction(1, 2)
_BARE: _Monomial = frozenset()
_IMAGINARY: _Monomial = frozenset({(-1, _HALF)})
_UNIT: _Terms = frozenset({(_BARE, Fraction(1))})


class TooComplicated(Exception):
    pass


@dataclass(frozen=True, slots=True)
class ClosedForm:
    above: _Terms
    below: _Terms = _UNIT

    def __add__(self, other: "ClosedForm") -> "ClosedForm":
        if self.below == other.below:
            return ClosedForm(_collected([*self.above, *other.above]), self.below)
        cross = [*_product(self.above, other.below), *_product(other.above, self.below)]
        return _quotient(_collected(cross), _product(self.below, other.below))

    def __mul__(self, other: "ClosedForm") -> "ClosedForm":
        return _quotient(_product(self.above, other.above), _product(self.below, other.below))

    def __neg__(self) -> "ClosedForm":
        return _constant(-1) * self

    def __pow__(self, exponent: int) -> "ClosedForm":
        if abs(exponent) > _LARGEST_POWER:
            raise TooComplicated
        return (
            reduce(mul, [self if exponent > 0 else self.reciprocal()] * abs(exponent), _ONE)
            if exponent
            else _ONE
        )

    def reciprocal(self) -> "ClosedForm":
        if not self.above:
            raise TooComplicated
        return _quotient(self.below, self.above)

    @property
    def term(self) -> tuple[_Monomial, Fraction] | None:
        return next(iter(self.above)) if len(self.above) == 1 and self.below == _UNIT else None

    def is_zero(self) -> bool:
        """Whether each coefficient, a sum of roots of unity, vanishes modulo its cyclotomic polynomial."""
        coefficients: dict[_Monomial, list[tuple[Fraction, Fraction]]] = defaultdict(list)
        for monomial, factor in _collected(t for term in self.above for t in _by_roots_of_unity(*term)):
            turn = dict(monomial).get(-1, Fraction(0))
            coefficients[monomial - {(-1, turn)}].append((turn, factor))
        return all(map(_vanishes, coefficients.values()))


def _collected(terms: Iterable[tuple[_Monomial, Fraction]]) -> _Terms:
    total: dict[_Monomial, Fraction] = defaultdict(Fraction)
    for monomial, factor in terms:
        total[monomial] += factor
    return frozenset(term for term in total.items() if term[1])


def _term(factor: Fraction, powers: Iterable[tuple[Any, Fraction]]) -> tuple[_Monomial, Fraction]:
    """A product of atoms, with whole powers of integers moved into the factor."""
    if max(factor.numerator.bit_length(), factor.denominator.bit_length()) > _LARGEST_FACTOR_BITS:
        raise TooComplicated
    total: dict[Any, Fraction] = defaultdict(Fraction)
    for atom, exponent in powers:
        total[atom] += exponent
    for atom in (atom for atom in total if isinstance(atom, int)):
        whole = floor(total[atom])
        if atom != -1 and abs(whole) * atom.bit_length() > _LARGEST_FACTOR_BITS:
            raise TooComplicated
        factor *= Fraction(atom) ** (whole % 2 if atom == -1 else whole)
        total[atom] -= whole
    return frozenset(power for power in total.items() if power[1]), factor


def _product(a: _Terms, b: _Terms) -> _Terms:
    if _UNIT in (a, b):
        return b if a == _UNIT else a
    if len(a) * len(b) > _MOST_PRODUCTS:
        raise TooComplicated
    return _collected(_term(x * y, [*left, *right]) for left, x in a for right, y in b)


def _quotient(above: _Terms, below: _Terms) -> ClosedForm:
    if len(below) == 1 and below != _UNIT:
        [(monomial, factor)] = below
        above, below = _product(above, frozenset({_term(1 / factor, ((a, -q) for a, q in monomial))})), _UNIT
    if not any(_has_whole_base(power) for monomial, _ in above for power in monomial):
        return ClosedForm(above, below)
    return reduce(add, (_multiplied_out(*term) for term in above)) * ClosedForm(_UNIT, below)


def _has_whole_base(power: tuple[Any, Fraction]) -> bool:
    return isinstance(power[0], tuple) and power[0][0] == "base" and power[1] >= 1


def _multiplied_out(monomial: _Monomial, factor: Fraction) -> ClosedForm:
    whole = [power for power in monomial if _has_whole_base(power)]
    rest = ClosedForm(
        frozenset({_term(factor, [*monomial, *((atom, Fraction(-floor(q))) for atom, q in whole)])})
    )
    return reduce(mul, (atom[1] ** floor(q) for atom, q in whole), rest)


def _constant(value: Fraction | int) -> ClosedForm:
    return ClosedForm(_collected([(_BARE, Fraction(value))]))


def _atom(atom: Any, exponent: Fraction | int = 1) -> ClosedForm:
    return _quotient(frozenset({_term(Fraction(1), [(atom, Fraction(exponent))])}), _UNIT)


_ONE, _I, _PI = _constant(1), _atom(-1, _HALF), _atom("pi")
_I_PI: _Monomial = frozenset({(-1, _HALF), ("pi", Fraction(1))})


def gaussian(re: Fraction, im: Fraction) -> ClosedForm:
    return ClosedForm(frozenset(term for term in ((_BARE, re), (_IMAGINARY, im)) if term[1]))


def _exp(form: ClosedForm) -> ClosedForm:
    if form.below != _UNIT:
        return _atom(("exp of a quotient", form))
    return reduce(mul, (_atom(_exponential(monomial), factor) for monomial, factor in form.above), _ONE)


def _exponential(monomial: _Monomial) -> Any:
    """The atom whose powers are exp(q * monomial)."""
    match list(monomial):
        case [(("log", of), 1)]:
            return ("base", of) if isinstance(of, ClosedForm) else of
    return -1 if monomial == _I_PI else ("exp", monomial)


def _on_a_diagonal(form: ClosedForm) -> ClosedForm | None:
    """Writes q*(1 + 1j) or q*(1 - 1j) as a single term, and gives None for any other number."""
    terms = dict(form.above)
    re, im = terms.get(_BARE), terms.get(_IMAGINARY)
    if form.below != _UNIT or len(terms) != 2 or not re or im not in (re, -re):
        return None
    return _constant(re) * _atom(2, _HALF) * _atom(-1, Fraction(1 if im == re else -1, 4))


def _log(form: ClosedForm) -> ClosedForm:
    """Splits a product only when each factor but a root of unity is plainly positive."""
    if not form.above:
        raise TooComplicated
    if diagonal := _on_a_diagonal(form):
        return _log(diagonal)
    if not form.term or not all(isinstance(a, int) or a in ("pi", ("exp", _BARE)) for a, _ in form.term[0]):
        return _atom(("log", form))
    monomial, factor = form.term
    powers = dict(monomial)
    turn = powers.pop(-1, Fraction(0)) + (factor < 0)
    total = _constant(turn if turn <= 1 else turn - 2) * _I * _PI + _constant(powers.pop(("exp", _BARE), 0))
    for whole, sign in ((abs(factor.numerator), 1), (factor.denominator, -1)):
        if whole.bit_length() > _LARGEST_FACTOR_BITS:
            raise TooComplicated
        # The last factor may be composite, which is as sound and only proves less.
        for prime, count in fmpz(whole).factor(trial_limit=200):
            powers[int(prime)] = powers.get(int(prime), Fraction(0)) + sign * count
    return reduce(add, (_constant(q) * _atom(("log", atom)) for atom, q in powers.items()), total)


def _power(base: ClosedForm, exponent: ClosedForm) -> ClosedForm:
    """The base must not be zero, unless the exponent is whole."""
    if exponent.term and not exponent.term[0] and exponent.term[1].denominator == 1:
        return base ** int(exponent.term[1])
    return _exp(exponent * _log(base))


def _sqrt(form: ClosedForm) -> ClosedForm:
    # Should the form be zero in disguise, positive powers of the atom still obey the same laws.
    return _power(form, _constant(_HALF)) if form.above else form


def _conjugate(form: ClosedForm) -> ClosedForm:
    """Conjugates each root of unity, which is enough if all other atoms are plainly real."""

    def is_plain(atom: Any) -> bool:
        return (
            isinstance(atom, int)
            or atom in ("pi", ("exp", _BARE))
            or (atom[0] == "log" and isinstance(atom[1], int))
        )

    if form.below != _UNIT or not all(is_plain(atom) for monomial, _ in form.above for atom, _ in monomial):
        return _atom(("conj", form))
    return ClosedForm(_collected(_term(c, ((a, -q if a == -1 else q) for a, q in m)) for m, c in form.above))


def _cosh(form: ClosedForm) -> ClosedForm:
    return (_exp(form) + _exp(-form)) * _constant(_HALF)


def _sinh(form: ClosedForm) -> ClosedForm:
    return (_exp(form) + -_exp(-form)) * _constant(_HALF)


_RULES: dict[Any, Callable[..., ClosedForm]] = {
    "+": add,
    "*": mul,
    "1/": ClosedForm.reciprocal,
    "^": _power,
    "pi": lambda: _PI,
    "sqrt": _sqrt,
    "exp": _exp,
    "log": _log,
    "cosh": _cosh,
    "sinh": _sinh,
    "tanh": lambda x: _sinh(x) * _cosh(x).reciprocal(),
    "cos": lambda x: _cosh(_I * x),
    "sin": lambda x: -_I * _sinh(_I * x),
    "tan": lambda x: -_I * _sinh(_I * x) * _cosh(_I * x).reciprocal(),
    "atan": lambda x: _I * _constant(_HALF) * (_log(_ONE + -_I * x) + -_log(_ONE + _I * x)),
    "cot": lambda x: _I * _cosh(_I * x) * _sinh(_I * x).reciprocal(),
    "conj": _conjugate,
    "re": lambda x, conjugate: (x + conjugate) * _constant(_HALF),
    "im": lambda x, conjugate: (conjugate + -x) * _I * _constant(_HALF),
    "abs": lambda x, conjugate: _sqrt(x * conjugate),
}
OF_BOTH_IMAGES = frozenset({"re", "im", "abs"})
"""Their rules take a number and its conjugate."""
SYMMETRIC = frozenset(
    {"+", "*", "1/", "exp", "cosh", "sinh", "tanh", "cos", "sin", "tan", "cot", "gamma", "erf"}
)
"""These have no branch cut, so they commute with conjugation."""


def apply(name: Any, *args: ClosedForm) -> ClosedForm:
    """The form of an operation that is known to have a value. An unknown one is an atom of its own."""
    return _RULES[name](*args) if name in _RULES else _atom((("value of", name), *args))


def _cos_pi(turn: Fraction) -> ClosedForm:
    return _cosh(_constant(turn) * _I * _PI)


_SURDS = {
    2: _constant(2) * _cos_pi(Fraction(1, 4)),
    3: _constant(2) * _cos_pi(Fraction(1, 6)),
    5: _constant(4) * _cos_pi(Fraction(1, 5)) + _constant(-1),
}


def _by_roots_of_unity(monomial: _Monomial, factor: Fraction) -> _Terms:
    surds = [(prime, _HALF) for prime in _SURDS if (prime, _HALF) in monomial]
    rest: _Terms = frozenset({(monomial - set(surds), factor)})
    return reduce(_product, (_SURDS[prime].above for prime, _ in surds), rest)


def _vanishes(turns: list[tuple[Fraction, Fraction]]) -> bool:
    half_order = lcm(*(turn.denominator for turn, _ in turns))
    if half_order > _LARGEST_ORDER:
        return False
    coefficients = [fmpq(0)] * half_order
    for turn, factor in turns:
        coefficients[int(turn * half_order)] = fmpq(factor.numerator, factor.denominator)
    return (fmpq_poly(coefficients) % fmpq_poly(fmpz_poly.cyclotomic(2 * half_order))).is_zero()
