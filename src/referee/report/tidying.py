"""A proof's statements as a reader wants them: without `1*x` and `x + 0`, and without their side conditions.

It works on syntax, since a report never loads an audit's own words.
"""

from dataclasses import replace
from functools import lru_cache

from referee.language import ClaimError
from referee.language.parser import parse
from referee.language.syntax import Syntax

ORDERS = {"<", "<=", ">=", ">"}
_ZERO, _ONE = Syntax("number", "0"), Syntax("number", "1")
_LARGEST_SIGN = 8
"""In nodes. That a larger factor is positive may well be the heart of a proof."""


@lru_cache(maxsize=4096)
def read(text: str) -> Syntax:
    """Text that cannot be read stays as it is."""
    try:
        return tidy(parse(text))
    except ClaimError:
        return Syntax("string", text)


def tidy(node: Syntax) -> Syntax:
    """An expression of the same value.

    >>> str(read("-1*x^(n - 1 + 1) + -(y*1) + sum(0, (k, 1, n))"))
    '-x^n - y'
    """
    return _simplified(replace(node, parts=tuple(map(tidy, node.parts))))


def _simplified(node: Syntax) -> Syntax:
    match node.form, node.parts:
        case "negate", [Syntax("negate", parts=[a])]:
            return a
        case "+" | "-", [a, b] if _is_zero(b):
            return a
        case "+" | "-", [a, b] if _is_zero(a):
            return b if node.form == "+" else _negated(b)
        case "+" | "-", [a, b] if (positive := _unsigned(b)) is not None:
            return _simplified(Syntax("-" if node.form == "+" else "+", parts=(a, positive)))
        case "+" | "-", [a, b] if (shift := _whole(b)) is not None:
            return _shifted(a, shift if node.form == "+" else -shift)
        case "*", [a, b] if _ONE in (a, b):
            return b if a == _ONE else a
        case "*", [Syntax("negate", parts=[a]), b] if a == _ONE:
            return _negated(b)
        case "*", [a, b] if (positive := _unsigned(b)) is not None:
            return _negated(_simplified(Syntax("*", parts=(a, positive))))
        case "*", [Syntax("number") as a, Syntax("*", parts=[b, c])]:
            return Syntax("*", parts=(_simplified(Syntax("*", parts=(a, b))), c))
        case "/" | "^", [a, b] if b == _ONE:
            return a
        case "/", [a, Syntax("number", "0.5")]:
            return _simplified(Syntax("*", parts=(Syntax("number", "2"), a)))
        case "call", [a] if node.text == "sqrt" and a in (_ZERO, _ONE):
            return a
        case "slice", [a, b] if a == b and a.form != "blank":
            return a
        case "call", [a, Syntax("tuple")] if node.text == "sum" and a == _ZERO:
            return a
        case "chain", [Syntax("-", parts=sides), Syntax("call", "zeros")] if node.text == "==":
            return replace(node, parts=sides)
    return node


def _is_zero(node: Syntax) -> bool:
    if node.form in ("*", "negate"):
        return any(map(_is_zero, node.parts))
    return node == _ZERO


def _negated(node: Syntax) -> Syntax:
    return _unsigned(node) or Syntax("negate", parts=(node,))


def _unsigned(node: Syntax) -> Syntax | None:
    """Without its leading minus sign, if it has one."""
    if node.form in ("*", "/") and (first := _unsigned(node.parts[0])):
        return _simplified(replace(node, parts=(first, node.parts[1])))
    return node.parts[0] if node.form == "negate" else None


def _whole(node: Syntax) -> int | None:
    return int(node.text) if node.form == "number" and node.text.isdecimal() and len(node.text) < 9 else None


def _shifted(node: Syntax, shift: int) -> Syntax:
    if node.form in ("+", "-") and (last := _whole(node.parts[1])) is not None:
        node, shift = node.parts[0], shift + (last if node.form == "+" else -last)
    if (value := _whole(node)) is not None and value + shift >= 0:
        return Syntax("number", str(value + shift))
    return Syntax("+-"[shift < 0], parts=(node, Syntax("number", str(abs(shift))))) if shift else node


def size(node: Syntax) -> int:
    return sum(1 for _ in node.walk())


def conjuncts(statement: Syntax) -> list[Syntax]:
    if statement.form != "and":
        return [statement]
    return [each for part in statement.parts for each in conjuncts(part)]


def gist(statement: Syntax) -> Syntax:
    """Without the parts that only say that something has a value, unless it has no others."""
    kept = [part for part in conjuncts(statement) if not is_about_values(part)]
    return Syntax("and", parts=tuple(kept)) if len(kept) > 1 else kept[0] if kept else statement


def is_about_values(statement: Syntax) -> bool:
    match statement:
        case Syntax("call", "has_value" | "defined"):
            return True
        case Syntax("call", "implies", [premise, conclusion]):
            is_guarded = any(part.text == "has_value" for part in conjuncts(premise))
            return is_guarded or is_about_values(conclusion)
        case Syntax("call", "all", [body, _]):
            return is_about_values(body)
        case Syntax("or" | "and", parts=parts):
            return (any if statement.form == "or" else all)(map(is_about_values, parts))
        case Syntax("chain", "!=", [_, zero]) | Syntax("chain", "==", [Syntax("call", "im"), zero]):
            return zero == _ZERO
        case Syntax("chain", "==", [Syntax("call", "floor", [a]), b]):
            return a == b
        case Syntax("chain", "==", [a, b]):
            return a == b
    return False


def is_side_condition(statement: Syntax) -> bool:
    """Whether it only gives domains, signs, or that things have values."""
    return all(is_about_values(part) or _is_sign(part) for part in conjuncts(statement))


def _is_sign(statement: Syntax) -> bool:
    if statement.form != "chain" or not {*statement.text.split()} <= ORDERS:
        return False
    are_plain = {side.form for side in statement.parts} in ({"number"}, {"name", "number"})
    return are_plain or (_ZERO in statement.parts and all(map(_has_small_factors, statement.parts)))


def _has_small_factors(node: Syntax) -> bool:
    return all(map(_has_small_factors, node.parts)) if node.form == "*" else size(node) <= _LARGEST_SIGN
