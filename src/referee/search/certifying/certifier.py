"""Has the checker examine candidates exactly, within the budget, and keeps what it establishes."""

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
from referee.search.certifying.exact import witness_at
from referee.search.findings import Extremum, Findings
from referee.search.space import Candidate, Condition, Problem
from referee.search.space.numerals import rounded
from referee.vocabulary import Frame
from referee.vocabulary.guards import is_infinity

QUICK = PRECISIONS[:2]
TOO_COSTLY = "the point is too large to examine within the budget"
_OVERTIME = 10
"""With no deadline, one certification may take this many seconds beyond the work that was asked for."""


@dataclass(frozen=True)
class Certification:
    outcome: Outcome
    witness: Witness | None = None
    margin: float = np.nan
    reason: str = ""


class Certifier:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.findings = Findings()
        self.counterexample: Candidate | None = None
        """The candidate that became `findings.witness`, unless that was a given point."""
        self.worst: Candidate | None = None
        """The candidate that became `findings.worst`."""
        self._slowdown = 1.0
        """How much longer than their price examinations have lately taken. It needs a real clock."""
        self._results: dict[str, tuple[Certification, int]] = {}
        self._analytic = 1e-2 * sum(
            node.head in ("integral", "limit") or (bool(node.indices) and any(map(is_infinity, node.args)))
            for node in problem.nodes
        )

    def update(self, **changes: Any) -> None:
        self.findings = replace(self.findings, **changes)

    def price(self, point: Candidate, bits: int = PRECISIONS[0]) -> float:
        """The work of examining the point once."""
        cost, width = self.problem.cost(point.layout), point.layout.entries
        price: float = 2e-4 + 2e-5 * width + self._analytic * (bits / 64) ** 1.5
        if cost is None:
            return 2 * price * max(1, max(point.layout.scale, default=0) / 4)
        # Exact numbers as long as 1e300, or with 17 digits, slow everything down.
        sizes = abs(point.row[(point.row != 0) & ~point.layout.integer])
        decades = float(abs(np.log10(sizes)).max(initial=0))
        digits = 1 + 4 * bool((rounded(sizes, 3) != sizes).any())
        # Past 64 bits a spectrum no longer comes from LAPACK.
        cube = (4e-7 * digits if bits <= 64 else 1.2e-5 * bits / 256) * (1 + decades / 5)
        scalars = (1.5e-5 * cost.nodes + 3.5e-6 * cost.entries) * (1 + digits * (bits - 48) / 256)
        price += scalars + cube * cost.cubes
        return float(price * (1 + decades / (20 if width > 4 else 200)))

    def certify(
        self, point: Candidate, precisions: tuple[int, ...] = QUICK, allowance: float = inf
    ) -> Certification:
        """Examine the point at each precision that costs no more than `allowance`, until it is decided."""
        budget = self.problem.budget
        allowance = min(allowance, _OVERTIME + budget.total, budget.until_deadline + 0.1)
        prices = {bits: self.price(point, bits) * self._slowdown for bits in precisions}
        if not (prices := {bits: price for bits, price in prices.items() if price <= allowance}):
            self._slowdown **= 0.97
            return Certification(Outcome.UNSURE, reason=TOO_COSTLY)
        budget.work += 2e-4 + 3e-5 * point.layout.entries
        try:
            witness = witness_at(point.layout, point.row, self.problem.constants)
        except (NoValue, Undecided, ClaimError):
            return Certification(Outcome.EXCLUDED)
        result = self.examine(witness, prices)
        if result.outcome is Outcome.VIOLATED and self.findings.witness is witness:
            self.counterexample = point
        if self.findings.worst and self.findings.worst.point is witness:
            self.worst = point
        return result

    def examine(self, witness: Witness, prices: Mapping[int, float]) -> Certification:
        """`prices` gives the work at each precision to try."""
        key, budget = repr(witness), self.problem.budget
        result, done = self._results.get(key, (Certification(Outcome.UNSURE), 0))
        for bits, price in prices.items():
            open = result.outcome in (Outcome.TIED, Outcome.UNSURE)
            if bits > done and open and (not done or price < budget.until_deadline):
                before = budget.spent
                budget.work += price
                result, done = self._examined(witness, bits, result), bits
                if price and budget.is_timed:
                    self._slowdown = max(1, self._slowdown * ((budget.spent - before) / price) ** 0.3)
        self._results[key] = result, done
        self._enter(result)
        return result

    def _examined(self, witness: Witness, bits: int, earlier: Certification) -> Certification:
        try:
            found = examine(self.problem.claim, witness, (bits,))
        except ClaimError as error:
            return Certification(Outcome.EXCLUDED, witness, reason=str(error))
        if found.outcome is Outcome.UNSURE and earlier.outcome is Outcome.TIED:
            return earlier
        margin = np.nan
        if found.frame and found.outcome in (Outcome.VIOLATED, Outcome.HOLDS, Outcome.TIED):
            margin = exact_margin(self.problem.goals, found.frame)
        return Certification(found.outcome, witness, margin, found.reason)

    def _enter(self, result: Certification) -> None:
        found, witness = self.findings, result.witness
        if witness is None:
            return
        if result.outcome in (Outcome.VIOLATED, Outcome.HOLDS, Outcome.TIED) and found.example is None:
            self.update(example=witness)
        if result.outcome is Outcome.VIOLATED:
            if found.witness is None:
                self.update(witness=witness, suspect=None)
            margin = result.margin if result.margin <= 0 else -1.0
            if found.worst is None or margin < found.worst.margin:
                self.update(worst=Extremum(witness, margin))
        elif result.outcome is Outcome.NO_VALUE:
            if found.no_value is None or len(str(witness)) < len(str(found.no_value)):
                self.update(no_value=witness)
        elif result.outcome is Outcome.UNSURE and found.example is None and found.suspect is None:
            self.update(reason=result.reason)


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
