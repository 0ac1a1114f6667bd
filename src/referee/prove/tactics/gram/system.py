"""A semidefinite program whose coefficients are rational functions of parameters, and its symmetries."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, count
from typing import Any

from flint import fmpq

from referee.kernel.positivity import Poly
from referee.prove.tactics.gram.guessing import points_where
from referee.prove.tactics.gram.quotients import CONSTANT, Equations, Quotient, factors_of
from referee.solvers.semidefinite import Block, Floats

Row = Mapping[int, Quotient]
Square = tuple[Quotient, list[Quotient]]
"""A weight and a vector v, which stand for weight * v * v.T."""


@dataclass(frozen=True)
class System:
    """Each row is 0 and each block semidefinite, wherever the parameters meet their hypotheses."""

    ring: Any
    unknowns: int
    rows: Sequence[Row]
    blocks: Sequence[Block]
    hypotheses: Sequence[Poly]
    """None of them is negative."""
    familiar: Sequence[Poly]
    """Polynomials that the problem mentions, of which a solution may well be made."""
    strict: Sequence[int] = ()
    """If there are any, one of these unknowns must be positive."""

    @cached_property
    def one(self) -> Quotient:
        return Quotient.of(self.ring.constant(1))

    @cached_property
    def polynomials(self) -> list[Poly]:
        entries = (x for row in self.rows for x in row.values() if not x.is_constant)
        return list({str(p): p for x in entries for p in (x.above, x.below)}.values())

    @cached_property
    def parameters(self) -> list[int]:
        return sorted({k for p in self.polynomials for k, degree in enumerate(p.degrees()) if degree > 0})

    @cached_property
    def factors(self) -> list[Poly]:
        found = factors_of(
            *map(self.ring.gen, self.parameters), *self.hypotheses, *self.familiar, *self.polynomials
        )
        return [f for f in found if all(k in self.parameters for k, n in enumerate(f.degrees()) if n > 0)]

    @cached_property
    def points(self) -> Floats:
        points = points_where(self.hypotheses, self.ring.nvars())
        points[:, [k for k in range(points.shape[1]) if k not in self.parameters]] = 1
        return points

    def without_scale(self) -> tuple["System", Callable[[int, Quotient], Quotient]] | None:
        """If it is homogeneous, the system with a positive parameter at 1, and how to put that one back."""
        for k in self.parameters:
            if (self.points[:, k] > 0).all() and (degrees := self._degrees(k)):
                return self._at_one(k), partial(_rescaled, k, degrees, degrees[self.unknowns :])
        return None

    def _degrees(self, parameter: int) -> list[int] | None:
        """Those of the unknowns and then of the parameters, in a scaling that gives this one the degree 1."""
        first = self.unknowns + self.ring.nvars()

        def degree(powers: Sequence[int], less: Sequence[int]) -> dict[int, Any]:
            return {k: a - b for k, a, b in zip(count(self.unknowns), powers, less) if a != b}

        def forms() -> Iterator[Mapping[int, Any]]:
            yield {self.unknowns + parameter: 1, CONSTANT: -1}
            for p in (*self.polynomials, *self.hypotheses):
                yield from (degree(powers, p.monomial(0)) for powers in p.monoms())
            for place, row in enumerate(self.rows, first):
                for unknown, x in row.items():
                    own = {} if unknown == CONSTANT else {unknown: 1}
                    yield degree(x.above.monomial(0), x.below.monomial(0)) | own | {place: -1}
            for block in self.blocks:
                for i, j in combinations(range(block.size), 2):
                    yield {block[i, i]: 1, block[j, j]: 1, block[i, j]: -2}

        equations = Equations(fmpq(1))
        if not all(map(equations.require, forms())):
            return None
        degrees = [equations.particular(k) for k in range(first)]
        return [int(d.p) for d in degrees] if all(d.q == 1 for d in degrees) else None

    def _at_one(self, k: int) -> "System":
        def at_one(x: Quotient) -> Quotient:
            return x if x.is_constant else Quotient.of(x.above.subs({k: 1}), x.below.subs({k: 1}))

        return replace(
            self,
            rows=[{unknown: at_one(x) for unknown, x in row.items()} for row in self.rows],
            hypotheses=[p.subs({k: 1}) for p in self.hypotheses],
            familiar=[p.subs({k: 1}) for p in self.familiar],
        )


def _rescaled(k: int, degrees: Sequence[int], weights: Sequence[int], unknown: int, x: Quotient) -> Quotient:
    """The value of an unknown, which is `x` where the k-th parameter is 1."""
    ring = x.above.context()
    sides = [
        [
            (powers, c, own - sum(int(n) * w for n, w in zip(powers, weights, strict=True)))
            for powers, c in p.terms()
        ]
        for p, own in ((x.above, degrees[unknown]), (x.below, 0))
    ]
    least = min(power for side in sides for _, _, power in side)
    return Quotient.of(
        *(ring.from_dict({(*m[:k], power - least, *m[k + 1 :]): c for m, c, power in side}) for side in sides)
    )


def squares(
    block: Block, values: Sequence[Quotient], cost: Callable[[Square], Hashable]
) -> list[Square] | None:
    """The LDL decomposition of a block, with the cheapest pivot each time. The weights may have any sign."""
    matrix = [[values[block[i, j]] for j in range(block.size)] for i in range(block.size)]
    found: list[Square] = []
    while options := [(row[i], [x / row[i] for x in row]) for i, row in enumerate(matrix) if row[i]]:
        weight, vector = min(options, key=cost)  # type: ignore[arg-type]
        found.append((weight, vector))
        shares = [weight * x for x in vector]
        matrix = [
            [x - share * y if share and y else x for x, y in zip(row, vector, strict=True)]
            for row, share in zip(matrix, shares, strict=True)
        ]
    return None if any(map(any, matrix)) else found
