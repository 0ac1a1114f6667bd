"""Small values of all the variables, matrices and families among them, at which the hypotheses hold.

A goal that is false at one of them has no proof, so the tactics for sums try their guesses here first.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from referee.arithmetic import NoValue, Rigorous, Truth, Undecided, Value
from referee.arithmetic.scalars import exact
from referee.kernel.connectives import conjuncts
from referee.kernel.context import Context
from referee.kernel.unfolding import HAS_VALUE, is_analytic
from referee.language import Expr, Name, Type
from referee.language.terms import remembered
from referee.prove.sampling import Point, small, small_integer
from referee.vocabulary import evaluate
from referee.vocabulary.sequences import Members

_SYSTEM = Rigorous(64)
_WANTED, _TRIES = 16, 12


def seems(context: Context, statement: Expr, *, valued: bool = False) -> bool:
    """False if an example breaks it or, if it must be `valued`, gives it no value."""
    assumed = [f for f in context.facts.items() if not f[1].symbols and not f[1].rests_on]
    stated = [fact.formula for name, fact in assumed if name.startswith(("let ", "hypothesis "))]
    facts = _testable(tuple(fact.formula for _, fact in assumed))
    if any(is_analytic(node) for fact in (statement, *facts) for node in fact.walk()):
        return True
    variables = tuple(x for x in context.scope.variables.values() if isinstance(x, Name))
    met, tested = _testable(tuple(stated)), _testable((statement,))
    return not any(
        all(_truth(fact, example) is Truth.TRUE for fact in facts if fact not in met)
        for example in _examples(variables, met)
        if any(_truth(part, example) in (Truth.FALSE, *[None] * valued) for part in tested)
    )


@remembered
def _testable(statements: Sequence[Expr]) -> tuple[Expr, ...]:
    parts = (part for statement in statements for part in conjuncts(statement))
    return tuple(part for part in parts if all(node.head != HAS_VALUE.name for node in part.walk()))


def _truth(statement: Expr, example: Point) -> Value:
    """None where it has no value."""
    try:
        return evaluate(statement, _SYSTEM, example) if statement.free <= example.keys() else Truth.UNKNOWN
    except NoValue:
        return None
    except Undecided:
        return Truth.UNKNOWN


@remembered
def _examples(variables: Sequence[Name], facts: Sequence[Expr]) -> list[Point]:
    """Those of the earlier variables are extended by the last, so a step's own variables cost little."""
    if not variables:
        return [{}] * _WANTED
    x, chance, found = variables[-1], random.Random(len(variables)), list[Point]()
    due = [fact for fact in facts if x.name in fact.free]
    for example in _examples(variables[:-1], tuple(fact for fact in facts if fact not in due)):
        with suppress(NoValue, Undecided, StopIteration):
            tries = ({**example, x.name: value} for value in _values(x, example, due, chance))
            found.append(next(e for e in tries if all(_truth(fact, e) is Truth.TRUE for fact in due)))
    return found


def _values(x: Name, example: Point, due: Sequence[Expr], chance: random.Random) -> Iterator[Value]:
    """A family is drawn a member at a time, since the whole would seldom meet its hypotheses."""
    if not x.is_function:
        yield from (_drawn(x.type, example, chance) for _ in range(_TRIES))
    elif x.type.arity == 1 and x.type.ends:
        first, last = (small_integer(end, example) for end in x.type.ends)
        for _ in range(2):
            members = Members()
            for k in range(first, last + 1):
                for _ in range(_TRIES):
                    members[k,] = _drawn(x.type.value, example, chance)
                    if not _is_broken_near(k, {**example, x.name: members}, due):
                        break
            yield members


def _is_broken_near(k: int, example: Point, due: Sequence[Expr]) -> bool:
    return any(
        _truth(fact.body, {**example, fact.indices[0].name: exact(place)}) is Truth.FALSE
        for fact in due
        for place in (k, k - 1)
        if fact.head == "all"
    )


def _drawn(type: Type, example: Point, chance: random.Random) -> Value:
    found = small(type, example, chance)
    return exact(found) if isinstance(found, Fraction) else _SYSTEM.integers(found)
