"""The two sides of a failing comparison as one variable moves away from the witness."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from referee.arithmetic import NoValue, Rigorous, Truth, Undecided
from referee.arithmetic.scalars import Infinite
from referee.audit.result import Link, Point
from referee.audit.witness_text import name_of
from referee.check.formulas import in_numbers
from referee.check.witness import frame_at
from referee.language import Claim, ClaimError, Number, Witness
from referee.language.sizes import constant
from referee.report.snippets import places_of, scope_at, sides_of

_STEPS = 16
"""On each side of the witness."""
_INTEGERS = 10
_FEWEST_TIMES, _MOST_TIMES = 3, 30
_MOST_TRIED = 5
_FEWEST_POINTS = 5
_LARGEST_MATRIX = 64
_HUGE = 1e150
_FARTHEST_INTEGER = 10**6
"""Past this, an axis cannot tell neighbours apart."""
_VISIBLE = 0.07
"""The share of a plot's height that the gap should take."""


class Sides(NamedTuple):
    left: float
    right: float
    fails: bool
    """The comparison is certified to come out as it does at the witness."""


@dataclass(frozen=True)
class Sweep:
    variable: str
    """In the claim language, as in `n` or `W[2, 2]`."""
    is_integer: bool
    witness: float
    places: tuple[float, ...]
    sides: tuple[Sides | None, ...]
    """None where the hypotheses are not shown to hold, or a side has no finite real value."""

    @property
    def known(self) -> list[Sides]:
        return [sides for sides in self.sides if sides]

    @property
    def crosses(self) -> bool:
        return len({a > b for a, b, _ in self.known if abs(a - b) > 1e-9 * abs(a)}) == 2


def sweep_for(claim: Claim, point: Point) -> Sweep | None:
    """Along a variable where the sides cross, or else the first where they move. None if no plot helps."""
    if not point.link or not point.link.sign or not _sides(claim, point.link, point.values):
        return None
    if sweep := _over_time(claim, point.link, point.values):
        return sweep
    moving = []
    for name, is_integer, start, moved in islice(_directions(claim, point.link, point.values), _MOST_TRIED):
        if is_integer and abs(start) > _FARTHEST_INTEGER:
            continue
        if is_integer:
            places = [start + k for k in range(-_INTEGERS // 2, _INTEGERS)]
        else:
            places = [start + (abs(start) or 1) * Fraction(k, _STEPS) for k in range(-_STEPS, _STEPS + 1)]
        sides = tuple(_sides(claim, point.link, moved(str(place))) for place in places)
        sweep = Sweep(name, is_integer, float(start), tuple(map(float, places)), sides)
        if len(sweep.known) >= _FEWEST_POINTS and len({f"{a:.9g} {b:.9g}" for a, b, _ in sweep.known}) > 2:
            if sweep.crosses:
                return _zoomed(sweep)
            moving.append(sweep)
    return _zoomed(moving[0]) if moving else None


def _over_time(claim: Claim, link: Link, witness: Witness) -> Sweep | None:
    """Along the index or the horizon at which the link reads a sequence or a family, from its start."""
    node = scope_at(claim, link).read(link.text)
    ends = (
        end
        for part in node.walk()
        if part.head in ("sum", "prod", "max_over", "min_over")
        for end in part.ends
    )
    reads = [part.args[1] for part in node.walk() if part.head in ("term", "member")]
    times = frozenset[str]().union(*(index.free for index in (*reads, *(ends if reads else ())))) & node.free
    for name, text in (*link.at.items(), *witness.items()):
        if name not in times or not re.fullmatch(r"\d{1,6}", str(text)):
            continue
        last = (there := int(str(text))) + max(_INTEGERS // 2, there // 4)
        places = sorted({there, *range(0, last + 1, 1 + last // _MOST_TIMES)})
        if name in link.at:
            sides = [_sides(claim, replace(link, at=link.at | {name: str(k)}), witness) for k in places]
        else:
            sides = [_sides(claim, link, _cut(claim, witness, name, k)) for k in places]
        sweep = Sweep(name, True, there, tuple(map(float, places)), tuple(sides))
        if len(sweep.known) >= _FEWEST_TIMES:
            return sweep
    return None


def _cut(claim: Claim, witness: Witness, horizon: str, value: int) -> Witness:
    """With another horizon, and without the members of families that then fall outside their ranges."""
    moved = {**witness, horizon: str(value)}
    whole = {key: Number(int(str(x))) for key, x in moved.items() if re.fullmatch(r"-?\d{1,9}", str(x))}
    members = (v.members(lambda end: int(constant(end.substitute(whole)) or 0)) for v in claim.variables)
    return {
        each.name: moved[each.name] for family in members for each in family.values() if each.name in moved
    }


def _zoomed(sweep: Sweep) -> Sweep:
    """Without the far points that would dwarf the gap at the witness."""
    sides = sweep.sides[sweep.places.index(sweep.witness)]
    assert sides
    gap = abs(sides.left - sides.right)
    while len(sweep.known) > (4 if sweep.is_integer else _STEPS // 2 + 1):
        values = [value for left, right, _ in sweep.known for value in (left, right)]
        if not 1e-9 * abs(sides.left) < gap < _VISIBLE * (max(values) - min(values)):
            break
        is_first = sweep.witness - sweep.places[0] > sweep.places[-1] - sweep.witness
        kept = slice(1, None) if is_first else slice(-1)
        sweep = replace(sweep, places=sweep.places[kept], sides=sweep.sides[kept])
    return sweep


def _directions(
    claim: Claim, link: Link, witness: Witness
) -> Iterator[tuple[str, bool, Fraction, Callable[[str], Witness]]]:
    """Scalars, then the diagonals of matrices and the entries of vectors, then the other entries."""
    used = scope_at(claim, link).read(link.text).free
    sizes = {name for variable in claim.variables for name in variable.symbol.type.free}
    sizes &= {variable.name for variable in claim.variables if variable.symbol.known("integer")}
    ranked: list[tuple[int, str, str, str, tuple[int, ...]]] = []
    types = {variable.name: variable.symbol.type.value for variable in claim.variables}
    for name, value in witness.items():
        if name_of(name) not in used - sizes:
            continue
        if isinstance(value, str):
            ranked.append(("integer" in types[name_of(name)].facts, name, value, name, ()))
        elif len(value) * len(value[0]) <= _LARGEST_MATRIX:
            for i, row in enumerate(value):
                for j, entry in enumerate(row):
                    label = f"{name}[{i + 1}]" if len(row) == 1 < len(value) else f"{name}[{i + 1}, {j + 1}]"
                    label = (
                        name
                        if len(row) == len(value) == 1 and constant(types[name_of(name)].shape[1])
                        else label
                    )
                    ranked.append((2 if i == j or len(row) == 1 else 3, label, entry, name, (i, j)))
    for rank, label, text, name, place in sorted(ranked, key=lambda each: each[0]):
        if len(text) < 40 and "e" not in text.lower():
            with suppress(ValueError):
                yield label, rank == 1, Fraction(text), partial(_moved, witness, name, place)


def _moved(witness: Witness, name: str, place: Sequence[int], value: str) -> Witness:
    if not place:
        return {**witness, name: value}
    rows = [list(row) for row in witness[name]]
    rows[place[0]][place[1]] = value
    return {**witness, name: rows}


def _sides(claim: Claim, link: Link, point: Witness) -> Sides | None:
    system = Rigorous(64)
    with system.active(), suppress(NoValue, Undecided, OverflowError, ClaimError):
        concrete, point = in_numbers(claim, point)
        formulas = concrete.scope.variables
        if frame := frame_at(concrete, point, system):
            frame = frame.bind({name: frame(x) for name, x in places_of(claim, link, link.text).items()})
            values = [frame(side.substitute(formulas)) for side in sides_of(claim, link)]
            if all(not isinstance(value, Infinite) and value.is_real for value in values):
                left, right = balls = [value.ball.real for value in values]
                size = abs(float(left)) + abs(float(right))
                if (not size or 1 / _HUGE < size < _HUGE) and all(
                    float(ball.rad()) <= 1e-3 * (size or 1) for ball in balls
                ):
                    truth = frame(scope_at(claim, link).read(link.text).substitute(formulas))
                    return Sides(float(left), float(right), truth is Truth.of(bool(link.holds)))
    return None
