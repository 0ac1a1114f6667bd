"""Seeded points at which some facts hold. They steer the tactics, and show why a step fails."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from referee.arithmetic import NoValue, Rigorous, Truth, Undecided, Value
from referee.arithmetic.system import Array
from referee.language import Expr, Name, Type
from referee.vocabulary import evaluate

Point = Mapping[str, Value]
Draw = Callable[[Name, Point, random.Random], Expr]
"""Proposes a closed term for a variable, given the values of those before it."""

_SYSTEM = Rigorous(192)
_TRIES_FOR_A_VARIABLE, _LONGEST = 8, 12
_INTEGERS = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, -1)
_REALS = tuple(Fraction(k, 12) for k in (0, 1, 3, 4, 6, 8, 11, 12, 12, 18, 24, 36, 60, -6, -12, -36))


def value(node: Expr, point: Point) -> Value | None:
    try:
        return evaluate(node, _SYSTEM, point) if node.free <= point.keys() else None
    except (NoValue, Undecided):
        return None


def small_integer(node: Expr, point: Point) -> int:
    if abs(found := _SYSTEM.integer(evaluate(node, _SYSTEM, point))) > _LONGEST:
        raise NoValue("an example is small")
    return found


def small(type: Type, point: Point, chance: random.Random) -> Fraction | Array:
    """A simple number or a table of small integers, with the signs and the symmetry of the type."""
    is_signed = "nonnegative" not in type.facts
    if type.kind == "scalar":
        number = Fraction(chance.choice(_INTEGERS)) if "integer" in type.facts else chance.choice(_REALS)
        return number if is_signed else abs(number)
    shape = [small_integer(side, point) for side in type.shape]
    if type.kind != "matrix" or min(shape) < 1:
        raise NoValue("there is no such matrix")
    table = np.reshape(chance.choices((0, 1, 1, 2, 3, -1, -2), k=shape[0] * shape[1]), shape)
    table = table if is_signed else abs(table)
    if "hermitian" in type.facts:
        table = table @ table.T if "psd" in type.facts else table + table.T
    return table


def drawn(
    variables: Sequence[Name], facts: Sequence[Expr], draw: Draw, tries: int
) -> Iterator[tuple[dict[str, Expr], Point]]:
    """Points at which no fact is false, as terms and as values. A variable that breaks one is drawn again."""
    chance = random.Random(0)
    for _ in range(tries if variables else 1):
        terms: dict[str, Expr] = {}
        point: dict[str, Value] = {}
        for x in variables:
            due = [fact for fact in facts if x.name in fact.free and fact.free <= {*point, x.name}]
            for _ in range(_TRIES_FOR_A_VARIABLE):
                with suppress(NoValue, Undecided):
                    terms[x.name] = draw(x, point, chance)
                    point[x.name] = evaluate(terms[x.name], _SYSTEM)
                    if all(value(fact, point) is not Truth.FALSE for fact in due):
                        break
            else:
                break
        else:
            yield terms, point
