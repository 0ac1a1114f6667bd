"""Whether two sizes agree for all values of their variables, even where a check on one of them fails.

Inside a proof such a check rounds, so a type must not take `2*as_integer(x)` for `as_integer(2*x)`.
"""

from collections import Counter
from fractions import Fraction

from referee.language.terms import Call, Expr, Number, remembered

_Atom = Expr | tuple[str, object]
_Monomial = frozenset[tuple[_Atom, int]]
_Polynomial = dict[_Monomial, Fraction]
_UNIT: _Monomial = frozenset()
_LARGEST_EXPANDED = 16
_MOST_TERMS = 64
_MOST_BITS = 2048


def same_size(a: Expr, b: Expr) -> bool:
    return a == b or _expanded(a) == _expanded(b)


def at_most(a: Expr, b: Expr) -> bool:
    """Whether b - a expands to terms that are plainly non-negative."""
    return all(
        factor > 0 and all(isinstance(atom, Expr) and atom.known("nonnegative") for atom, _ in monomial)
        for monomial, factor in _sum(_expanded(b), _expanded(a), -1).items()
    )


def constant(size: Expr) -> Fraction | None:
    terms = _expanded(size)
    return terms.get(_UNIT, Fraction(0)) if terms.keys() <= {_UNIT} else None


@remembered
def _expanded(size: Expr) -> _Polynomial:
    """What is too large to multiply out stays whole, which only shows less."""
    if isinstance(size, Number):
        return {_UNIT: size.value} if size.value else {}
    if not isinstance(size, Call):
        return _whole(size)
    terms = _multiplied_out(size)
    is_small = len(terms) <= _MOST_TERMS and all(_bits(factor) <= _MOST_BITS for factor in terms.values())
    return terms if is_small else _whole(size)


def _whole(size: Expr) -> _Polynomial:
    return {frozenset({(size, 1)}): Fraction(1)}


def _bits(factor: Fraction) -> int:
    return max(factor.numerator.bit_length(), factor.denominator.bit_length())


def _multiplied_out(size: Call) -> _Polynomial:
    match size.head, size.args:
        case "as_integer" | "as_real", (inner,):
            return _rounded(_expanded(inner), size.head.removeprefix("as_"))
        case "rows" | "columns", (matrix,):
            return _expanded(matrix.rows if size.head == "rows" else matrix.columns)
        case "negate", (inner,):
            return _sum({}, _expanded(inner), -1)
        case "+" | "-", (a, b):
            return _sum(_expanded(a), _expanded(b), 1 if size.head == "+" else -1)
        case "*", (a, b):
            return _product(_expanded(a), _expanded(b))
        case "^", (base, exponent):
            return _power(size, _expanded(base), constant(exponent))
    return _whole(size)


def _rounded(terms: _Polynomial, fact: str) -> _Polynomial:
    """The floor or the real part, as `fact` is integer or real. Terms that it leaves alone stand outside."""
    rest = {
        monomial: factor
        for monomial, factor in terms.items()
        if (fact == "integer" and factor.denominator > 1) or not all(_is(atom, fact) for atom, _ in monomial)
    }
    whole: _Atom = fact, frozenset(rest.items())
    rounded = {frozenset({(whole, 1)}): Fraction(1)} if rest else {}
    return _sum(_sum(terms, rest, -1), rounded)


def _is(atom: _Atom, fact: str) -> bool:
    return atom.known(fact) if isinstance(atom, Expr) else atom[0] in (fact, "integer")


def _power(size: Expr, base: _Polynomial, exponent: Fraction | None) -> _Polynomial:
    if exponent is None or exponent.denominator > 1 or exponent < 0:
        return _whole(size)
    bits = exponent * max(map(_bits, base.values()), default=1)
    if len(base) > 2 or bits > _MOST_BITS or (len(base) == 2 and exponent > _LARGEST_EXPANDED):
        return _whole(size)
    result = {_UNIT: Fraction(1)}
    for _ in range(int(exponent)):
        result = _product(result, base)
    return result


def _sum(a: _Polynomial, b: _Polynomial, sign: int = 1) -> _Polynomial:
    total = {monomial: a.get(monomial, Fraction(0)) + sign * b.get(monomial, 0) for monomial in a | b}
    return {monomial: factor for monomial, factor in total.items() if factor}


def _product(a: _Polynomial, b: _Polynomial) -> _Polynomial:
    total: _Polynomial = {}
    for left, x in a.items():
        row = {
            frozenset((Counter(dict(left)) + Counter(dict(right))).items()): x * y for right, y in b.items()
        }
        total = _sum(total, row)
    return total
