"""The worst case of a claim over all functions of their classes, at given numbers for its parameters.

It is a semidefinite program in the Gram matrix of the vectors, and its solution is rounded to tables.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import permutations
from math import ceil, log10

import numpy as np

from referee.arithmetic import Array, OutOfReach, Rigorous, Value
from referee.arithmetic.scalars import ZERO, Exact, Scalar
from referee.language import Claim, Variable, Witness
from referee.search.functions.gram import GramFrame, Linear, Row, Table, Unknowns, Vector, real
from referee.search.functions.models import inline
from referee.search.space.numerals import written
from referee.solvers.semidefinite import Block, solve_floats, work
from referee.vocabulary import domain_of
from referee.vocabulary.functions.classes import bounds_of
from referee.vocabulary.sequences import Members

NOISE = 1e-6
"""A smaller violation may be the solver's own error."""
_LARGEST_VALUE = 1e4
_MOST_GOALS = 4
_CONSTANT = Linear({(): 1.0})


class Estimation:
    """Use it inside `with system.active()`. It raises `OutOfReach` if the claim is not of this form."""

    def __init__(
        self, claim: Claim, parameters: Mapping[str, Value], system: Rigorous, centred: bool
    ) -> None:
        """If it is `centred`, the first minimiser is 0, and so is the least value."""
        self.claim, self.system, self.unknowns, self._centred = claim, system, Unknowns(), centred
        self.values: dict[str, Value] = {**parameters, " unknowns": self.unknowns}
        self.frame = GramFrame(system, self.values)
        self.members: dict[str, Value] = {}
        self.constraints: list[Linear] = []
        self.work = 0.0
        for variable in (variable for variable in claim.variables if variable.name not in parameters):
            members = variable.members(lambda end: system.integer(self.frame(end)))
            made = Members({at: self._member(member) for at, member in members.items()})
            self.values[variable.name] = made if variable.symbol.is_function else made[()]
        for hypothesis in claim.hypotheses:
            if not hypothesis.free <= parameters.keys():
                self.constraints += self.frame.slacks(hypothesis)
        self.goals = self.frame.slacks(claim.conclusion)[-_MOST_GOALS:]
        self.tables = [member for member in self.members.values() if isinstance(member, Table)]
        for table in self.tables:
            self.constraints += _of_a_map(table) if table.is_map else _of_a_function(table)

    def _member(self, variable: Variable) -> Value:
        name, args = domain_of(variable.within).name, variable.args
        made: Value
        if variable.symbol.type.kind == "map" and not variable.symbol.type.ends:
            bounds = {key: real(self.frame(bound)) for key, bound in bounds_of(variable.within).items()}
            made = Table(self.unknowns, bounds, is_map=variable.symbol.type.of[1].kind == "matrix")
            self.dimension = variable.symbol.type.of[0].shape[0]
        elif name == "minimisers" and not args[1:]:
            made = Vector({}) if self._centred else self.unknowns.vector()
            least = Linear({}) if self._centred else self.unknowns.scalar()
            self.frame(args[0]).add(Row(made, Vector({}), least, is_least=True))
            self._centred = False
        elif name in ("vector", "ball"):
            made = self.unknowns.vector()
            self.constraints += [_CONSTANT * real(self.frame(r)) ** 2 - made.dot(made) for r in args[1:]]
        else:
            raise OutOfReach(f"there are no tables for `{variable.within}`")
        self.members[variable.name] = made
        return made

    def solved(self, goal: Linear, margin: float) -> tuple[float, Array]:
        """The largest violation of the goal while each constraint holds with this margin, and where it is."""
        n, scalars = self.unknowns.vectors, self.unknowns.scalars
        gram = Block(scalars, n)
        trace = Linear({(k, k): -1.0 for k in range(n)}) + _CONSTANT * (4.0 * n)
        box = [
            _CONSTANT * _LARGEST_VALUE + Linear({(k,): sign}) for k in range(scalars) for sign in (1.0, -1.0)
        ]
        forms = [
            *(form - _CONSTANT * margin for form in self.constraints),
            *self.unknowns.nonnegative,
            trace,
            *box,
        ]
        table = np.zeros((len(forms) + 1, gram.end + 1))
        for row, form in enumerate([*forms, goal]):
            for key, factor in form.terms.items():
                table[row, gram[key[0], key[1]] if key[1:] else key[0] if key else -1] = factor
        # The solver is given the dual, whose equations are the unknowns here, as there are fewer of those.
        count = len(forms)
        entries = np.zeros((gram.end, gram.end - scalars))
        entries[scalars:] = np.diag([1.0 + (i != j) for i in range(n) for j in range(i + 1)])
        blocks = [*(Block(k, 1) for k in range(count)), Block(count, n)]
        cost = np.concatenate([table[:count, -1], np.zeros(gram.end - scalars)])
        found = solve_floats(np.hstack([table[:count, :-1].T, entries]), table[-1, :-1], cost, blocks)
        self.work += work([n], gram.end) / 100 + 2e-5 * count
        point = -found.dual
        is_feasible = found.status == "solved" and (table[:count] @ [*point, 1]).min() > -1e-7
        return -float(table[-1] @ [*point, 1]) if is_feasible else -np.inf, point

    def witnesses(self, point: Array, margin: float, given: Witness) -> Iterator[Witness]:
        """Tables near a solution, the one with the fewest digits first."""
        scalars = self.unknowns.scalars
        sizes, axes = np.linalg.eigh(Block(scalars, self.unknowns.vectors).of(point))
        kept = sizes > margin / 100
        # In echelon form, the first vector lies along the first axis.
        vectors = np.linalg.qr((axes[:, kept] * np.sqrt(sizes[kept])).T).R
        vectors *= np.where(np.diag(vectors) < 0, -1, 1)[:, None]
        for digits in range(1, ceil(-log10(margin)) + 4):
            rounded = [
                [_rounded(x, digits) for x in row] for row in vectors if abs(row).max() > 10**-digits / 2
            ]
            with suppress(OutOfReach):
                yield self._witness(rounded, [_rounded(x, 2 * digits) for x in point[:scalars]], given)

    def _witness(self, vectors: list[list[Fraction]], scalars: list[Fraction], given: Witness) -> Witness:
        witness = dict(given)
        rows = self.system.integer(self.frame(self.dimension))
        if self.dimension.head == "name":
            rows = max(rows, len(vectors))
            witness[str(self.dimension)] = str(rows)
        if len(vectors) > rows:
            raise OutOfReach("the tables need more dimensions")
        vectors = vectors + [[Fraction()] * self.unknowns.vectors] * (rows - len(vectors))

        def columns(points: list[Vector]) -> list[list[str]]:
            return [
                [
                    _text(sum((x * self.system.number(row[k]) for k, x in v.terms.items()), ZERO))
                    for v in points
                ]
                for row in vectors
            ]

        for name, member in self.members.items():
            if isinstance(member, Vector):
                witness[name] = columns([member])
                continue
            # The members of a family have tables of one length.
            listed = member.rows or [Row(Vector({}), Vector({}), Linear({}))]
            listed = listed + listed[-1:] * (max(len(t.rows) for t in self.tables) - len(listed)) * (
                "[" in name
            )
            parts = [columns([row.point for row in listed]), columns([row.gradient for row in listed])]
            if member.is_map:
                witness[name] = f"map_table({', '.join(map(inline, parts))})"
            else:
                parts.append(
                    [[written(sum((scalars[k] for (k,) in row.value.terms), Fraction()))] for row in listed]
                )
                witness[name] = f"table({', '.join(map(inline, parts))})"
        return witness


def _rounded(x: float, digits: int) -> Fraction:
    return Fraction(round(x * 10**digits), 10**digits)


def _text(number: Scalar) -> str:
    if not isinstance(number, Exact):
        raise OutOfReach("a point of the table is irrational")
    return written(Fraction(int(number.re.p), int(number.re.q)))


def _of_a_function(table: Table) -> Iterator[Linear]:
    mu, upper, slope = map(table.bounds.get, ("mu", "L", "G"))
    if mu is None or (upper is not None and upper <= mu):
        raise OutOfReach("there are no tables for this class")
    for a, b in permutations(table.rows, 2):
        step, turn = a.point - b.point, a.gradient - b.gradient
        gap = a.value - b.value - b.gradient.dot(step) - step.dot(step) * (mu / 2)
        if upper is not None:
            square = turn.dot(turn) - turn.dot(step) * (2 * mu) + step.dot(step) * mu**2
            gap -= square * (0.5 / (upper - mu))
            if mu < 0 and b.is_least:
                yield a.value - b.value - a.gradient.dot(a.gradient) * (0.5 / upper)
        yield gap
    yield from (
        _CONSTANT * slope**2 - row.gradient.dot(row.gradient) for row in table.rows if slope is not None
    )


def _of_a_map(table: Table) -> Iterator[Linear]:
    if len(table.bounds) > 1:
        raise OutOfReach("there are no tables for this class")
    for k, a in enumerate(table.rows):
        for b in table.rows[:k]:
            step, turn = a.point - b.point, a.gradient - b.gradient
            if "mu" in table.bounds:
                yield turn.dot(step) - step.dot(step) * table.bounds["mu"]
            else:
                yield step.dot(step) * table.bounds["L"] ** 2 - turn.dot(turn)
