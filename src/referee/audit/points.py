"""What a claim does at an exact point, as the results record it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from referee.arithmetic import NoValue, Undecided
from referee.arithmetic.rigorous import PRECISIONS
from referee.audit.as_typed import as_typed
from referee.audit.iterates import iterates
from referee.audit.links import hypothesis_links, statement_links
from referee.audit.result import Point
from referee.audit.witness_text import as_text, in_order, without_brackets
from referee.check import Examination, Outcome, examine
from referee.check.formulas import in_numbers
from referee.kernel.connectives import both, conjuncts
from referee.language import Claim, Witness
from referee.language.points import read_point
from referee.oracles import oracles_in
from referee.vocabulary.domain import membership_test


def is_example(claim: Claim, point: Witness) -> bool:
    """Whether the hypotheses are certified at `point`, and the statement has a value that is not false."""
    for bits in PRECISIONS:
        if (outcome := examine(claim, point, [bits]).outcome) is not Outcome.UNSURE:
            return outcome in (Outcome.HOLDS, Outcome.TIED)
    return False


def without_value(claim: Claim, point: Witness) -> Point | None:
    """The point, if the statement is shown to have no value there, or a hypothesis while the rest hold."""
    if (found := examine(claim, point)).outcome is not Outcome.EXCLUDED:
        return explained(claim, point, found) if found.outcome is Outcome.NO_VALUE else None
    each = {
        part: examine(claim.stating(part, ()), point).outcome for part in conjuncts(both(*claim.hypotheses))
    }
    lacking = [part for part, outcome in each.items() if outcome is not Outcome.HOLDS]
    if not lacking or any(each[part] is not Outcome.NO_VALUE for part in lacking):
        return None
    reason = f"the hypothesis `{claim.show(lacking[0])}` has no value"
    return explained(claim, point, Examination(Outcome.NO_VALUE, reason))


def describe(claim: Claim, point: Witness, precisions: Sequence[int] = PRECISIONS) -> Point:
    return explained(claim, point, examine(claim, point, precisions))


def explained(claim: Claim, point: Witness, found: Examination) -> Point:
    parts: dict[str, Any] = {}
    if found.frame:
        concrete = in_numbers(claim, point)[0]
        # The tests that its formulas lie in their classes come first, and are no hypotheses of the claim's.
        own = concrete.hypotheses[len(concrete.hypotheses) - len(claim.hypotheses) :]
        with found.frame.system.active(), suppress(NoValue, Undecided):
            show = as_typed(claim, concrete)
            parts["hypotheses"] = (*hypothesis_links(replace(concrete, hypotheses=own), found.frame, show),)
            *also, parts["link"] = statement_links(concrete, found.frame, show)
            parts["also"] = tuple(also)
            if found.outcome is Outcome.VIOLATED:
                parts["iterates"] = tuple(iterates(concrete, found.frame))
    return point_of(claim, point, outcome=found.outcome.value, reason=found.reason, **parts)


def point_of(claim: Claim, values: Witness, **parts: Any) -> Point:
    values = in_order(claim, values)
    return Point(values=values, text=as_text(without_brackets(claim, values)), **parts)


def oracles_at(claim: Claim, witness: Witness) -> tuple[str, ...]:
    """Those that it may take to evaluate the witness, and the domains, hypotheses and statement there."""
    claim, witness = in_numbers(claim, witness)
    tables = (np.array(value, dtype=object) for value in read_point(claim, witness).values())
    values = (entry for table in tables for entry in table.flat)
    domains = map(membership_test, claim.variables)
    return tuple(sorted(oracles_in(claim.conclusion, *claim.hypotheses, *domains, *values)))
