"""Seeded points at which some facts hold. They steer the tactics, and show why a step fails."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from referee.arithmetic import NoValue, Rigorous, Truth, Undecided, Value
from referee.language import Expr, Name
from referee.vocabulary import evaluate

Point = Mapping[str, Value]
Draw = Callable[[Name, Point, random.Random], Expr]
"""Proposes a closed term for a variable, given the values of those before it."""

_SYSTEM = Rigorous(192)
_TRIES_FOR_A_VARIABLE = 8


def value(node: Expr, point: Point) -> Value | None:
    try:
        return evaluate(node, _SYSTEM, point) if node.free <= point.keys() else None
    except (NoValue, Undecided):
        return None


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
