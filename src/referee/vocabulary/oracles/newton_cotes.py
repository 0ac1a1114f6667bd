"""The integral of a polynomial, as a finite sum of its values. So it can stand inside other calculus."""

from fractions import Fraction
from functools import reduce
from math import inf

from flint import fmpq, fmpq_mat

from referee.language import Call, Expr, Number
from referee.language.sizes import constant
from referee.language.terms import remembered
from referee.vocabulary.registry import CORE
from referee.vocabulary.word import reached, word_of

_HIGHEST_DEGREE = 12


@remembered
def _degree(node: Expr, name: str) -> float:
    """A bound on the degree in one real variable, or `inf` for what is not plainly a polynomial."""
    if name not in node.free:
        return 0
    match node.head, node.args:
        case "name", _:
            return 1
        case "+" | "-" | "negate", args:
            return max(_degree(arg, name) for arg in args)
        case "*", (a, b):
            return _degree(a, name) + _degree(b, name)
        case "/", (a, b) if name not in b.free:
            return _degree(a, name)
        case "^", (a, b) if name not in b.free and constant(b) in range(1, _HIGHEST_DEGREE + 1):
            return _degree(a, name) * float(constant(b) or 0)
    return inf


def _is_finite(node: Expr) -> bool:
    """The rule fails at an infinite end or coefficient, which a word's definition may hide."""
    words = {word_of(part) for part in node.walk() if isinstance(part, Call)}
    return not any(other.may_be_infinite for word in words for other in (word, *reached(word)))


@remembered
def as_a_sum(integral: Call) -> Expr | None:
    """By Newton and Cotes's rule, which is exact. It has a value just where the integral has one."""
    (index,), (a, b), word = integral.indices, integral.ends, CORE.operators
    degree = max(_degree(integral.body, index.name), 1)
    if degree > _HIGHEST_DEGREE or not all(map(_is_finite, integral.operands)):
        return None
    places = range(int(degree) + 1)
    moments = fmpq_mat([[fmpq(1, k + 1)] for k in places])
    weights = fmpq_mat([[fmpq(i, int(degree)) ** k for i in places] for k in places]).solve(moments)
    width, terms = word["-"](b, a), []
    for i, weight in enumerate(weights.entries()):
        point = word["+"](a, word["*"](Number(Fraction(i, int(degree))), width))
        terms.append(word["*"](Number(Fraction(int(weight.p), int(weight.q))), integral.at(point)))
    return word["*"](width, reduce(word["+"], terms))
