"""Puts proposed points before the checker, and keeps what it decides."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np
from flint import arb

from referee.arithmetic import Array, NoValue, Undecided
from referee.arithmetic.rigorous import PRECISIONS
from referee.check import Outcome, examine
from referee.language import ClaimError, Witness
from referee.search.conditions import Condition
from referee.search.exact import witness_at
from referee.search.findings import Findings, Sighting
from referee.search.numerals import on_grid, significant
from referee.search.problem import Problem
from referee.search.record import Point, ink
from referee.vocabulary import Frame
from referee.vocabulary.guards import is_infinity

QUICK = PRECISIONS[:2]
TOO_DEAR = "the point is too large to examine within the budget"
_DEAREST = 10
"""Seconds that a certification may take beyond the work that was asked for, if there is no deadline."""
_DIGITS = np.array([1, 2, 3, 4, 6, 8, 10, 12])[:, None]


@dataclass(frozen=True)
class Ruling:
    outcome: Outcome
    witness: Witness | None = None
    margin: float = np.nan
    reason: str = ""


class Judge:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.findings = Findings()
        self.culprit: Point | None = None
        """Where `findings.witness` came from, unless it was a given point."""
        self.deepest: Point | None = None
        """Likewise for `findings.worst`."""
        self._surprise = 1.0
        """How much longer than their price examinations have lately taken. It needs a real clock."""
        self._rulings: dict[str, tuple[Ruling, int]] = {}
        nodes = (
            node for tree in (*problem.claim.hypotheses, problem.claim.conclusion) for node in tree.walk()
        )
        self._analytic = 1e-2 * sum(
            node.head in ("integral", "limit") or (bool(node.indices) and any(map(is_infinity, node.args)))
            for node in nodes
        )

    def update(self, **changes: Any) -> None:
        self.findings = replace(self.findings, **changes)

    def price(self, point: Point, bits: int = PRECISIONS[0]) -> float:
        """The work of examining the point once."""
        cost, width = self.problem.cost(point.layout), point.layout.width
        price: float = 2e-4 + 2e-5 * width + self._analytic * (bits / 64) ** 1.5
        if cost is None:
            return 2 * price * max(1, max(point.layout.scale, default=0) / 4)
        # Exact numbers as long as 1e300, or with 17 digits, slow everything down.
        sizes = abs(point.row[(point.row != 0) & ~point.layout.integer])
        decades = float(abs(np.log10(sizes)).max(initial=0))
        digits = 1 + 4 * bool((significant(sizes, 3) != sizes).any())
        # Past 64 bits a spectrum no longer comes from LAPACK.
        cube = (4e-7 * digits if bits <= 64 else 1.2e-5 * bits / 256) * (1 + decades / 5)
        price += (1.5e-5 * cost.nodes + 3.5e-6 * cost.entries) * (
            1 + digits * (bits - 48) / 256
        ) + cube * cost.cubes
        return float(price * (1 + decades / (20 if width > 4 else 200)))

    def hear(self, point: Point, precisions: tuple[int, ...] = QUICK, allowance: float = inf) -> Ruling:
        """Examine the point at each precision that costs no more than `allowance`, until it is decided."""
        budget = self.problem.budget
        allowance = min(allowance, _DEAREST + budget.total, budget.until_deadline + 0.1)
        prices = {bits: self.price(point, bits) * self._surprise for bits in precisions}
        if not (prices := {bits: price for bits, price in prices.items() if price <= allowance}):
            self._surprise **= 0.97
            return Ruling(Outcome.UNSURE, reason=TOO_DEAR)
        budget.work += 2e-4 + 3e-5 * point.layout.width
        try:
            witness = witness_at(point.layout, point.row, self.problem.constants)
        except (NoValue, Undecided, ClaimError):
            return Ruling(Outcome.EXCLUDED)
        ruling = self.examine(witness, prices)
        if ruling.outcome is Outcome.VIOLATED and self.findings.witness is witness:
            self.culprit = point
        if self.findings.worst and self.findings.worst.point is witness:
            self.deepest = point
        return ruling

    def examine(self, witness: Witness, prices: Mapping[int, float]) -> Ruling:
        """`prices` gives the work at each precision to try."""
        key, budget = repr(witness), self.problem.budget
        ruling, done = self._rulings.get(key, (Ruling(Outcome.UNSURE), 0))
        for bits, price in prices.items():
            open = ruling.outcome in (Outcome.TIED, Outcome.UNSURE)
            if bits > done and open and (not done or price < budget.until_deadline):
                before = budget.spent
                budget.work += price
                ruling, done = self._ruling(witness, bits, ruling), bits
                if price and budget.is_timed:
                    self._surprise = max(1, self._surprise * ((budget.spent - before) / price) ** 0.3)
        self._rulings[key] = ruling, done
        self._enter(ruling)
        return ruling

    def _ruling(self, witness: Witness, bits: int, earlier: Ruling) -> Ruling:
        try:
            found = examine(self.problem.claim, witness, (bits,))
        except ClaimError as error:
            return Ruling(Outcome.EXCLUDED, witness, reason=str(error))
        if found.outcome is Outcome.UNSURE and earlier.outcome is Outcome.TIED:
            return earlier
        margin = np.nan
        if found.frame and found.outcome in (Outcome.VIOLATED, Outcome.HOLDS, Outcome.TIED):
            margin = exact_margin(self.problem.goals, found.frame)
        return Ruling(found.outcome, witness, margin, found.reason)

    def _enter(self, ruling: Ruling) -> None:
        found, witness = self.findings, ruling.witness
        if witness is None:
            return
        if ruling.outcome in (Outcome.VIOLATED, Outcome.HOLDS, Outcome.TIED) and found.example is None:
            self.update(example=witness)
        if ruling.outcome is Outcome.VIOLATED:
            if found.witness is None:
                self.update(witness=witness, suspect=None)
            margin = ruling.margin if ruling.margin <= 0 else -1.0
            if found.worst is None or margin < found.worst.margin:
                self.update(worst=Sighting(witness, margin))
        elif ruling.outcome is Outcome.NO_VALUE:
            if found.no_value is None or len(str(witness)) < len(str(found.no_value)):
                self.update(no_value=witness)
        elif ruling.outcome is Outcome.UNSURE and found.example is None and found.suspect is None:
            self.update(reason=ruling.reason)

    def roundings(self, point: Point) -> Array:
        """The point to ever more digits, and then itself."""
        layout, row = point.layout, point.row
        rows = np.tile(row, (len(_DIGITS), 1))
        gridded = rows.copy()
        for leaf in layout.leaves:
            gridded[:, leaf.place] = on_grid(rows[:, leaf.place], _DIGITS)
        rows = np.vstack([gridded, significant(rows, _DIGITS), row])
        rows = np.where(layout.integer, row, rows)
        return rows[np.argsort(ink(layout, rows), kind="stable")]


def exact_margin(goals: list[Condition], frame: Frame) -> float:
    """The least relative slack of the comparisons, from balls' midpoints; NaN if there are none."""
    margins = []
    with frame.system.active():
        for goal in (goal for goal in goals if goal.is_order or goal.is_equation):
            with suppress(NoValue, Undecided):
                a, b = (np.ravel(frame(side)) for side in goal.sides)
                size = _largest(a) + _largest(b)
                gap = (b[0] - a[0]).ball.real if goal.is_order else -_largest(b - a)
                margins.append(0.0 if gap.contains(0) else float(gap.mid() / size.mid()))
    return min(margins, default=np.nan)


def _largest(entries: Array) -> arb:
    return max((abs(entry.ball) for entry in entries), key=arb.mid)  # type: ignore[no-any-return]
