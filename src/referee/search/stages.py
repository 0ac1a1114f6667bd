"""Joins the findings of several searches of one claim, some of them in other variables."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from referee.arithmetic import NoValue, Undecided
from referee.check.formulas import is_abstract
from referee.language import Claim, ClaimError, Witness
from referee.search.findings import Extremum, Findings

_SPAN = re.compile(r"(modulus in \[|\[|)(.+?)(\.\.|, )(.+?)(\]?)")


def translated(found: Findings, translate: Callable[[Witness], Witness]) -> Findings:
    """With each point in other variables, or left out if it cannot be written in them."""

    def back(point: Witness | None) -> Witness | None:
        with suppress(NoValue, Undecided, ClaimError):
            return None if point is None else translate(point)
        return None

    def extremum(sighting: Extremum | None) -> Extremum | None:
        return (sighting and (point := back(sighting.point)) and replace(sighting, point=point)) or None

    return replace(
        found,
        witness=back(found.witness),
        worst=extremum(found.worst),
        example=back(found.example),
        tightest=extremum(found.tightest),
        no_value=back(found.no_value),
        suspect=back(found.suspect),
    )


def joined(claim: Claim, before: Findings, found: Findings) -> Findings:
    coverage = {}
    for variable in claim.variables:
        texts = [each.coverage[variable.name] for each in (before, found) if variable.name in each.coverage]
        if texts and is_abstract(variable):
            coverage[variable.name] = texts[0] if texts[-1] in texts[0] else ", ".join(texts)
        elif texts:
            coverage[variable.name] = _hull(texts[0], texts[-1])
    sightings = [sighting for sighting in (before.tightest, found.tightest) if sighting]
    example, suspect = before.example or found.example, before.suspect or found.suspect
    reason = before.reason if before.suspect else found.reason or before.reason
    return replace(
        found,
        trials=before.trials + found.trials,
        example=example,
        tightest=min(sightings, key=lambda sighting: sighting.margin, default=None),
        coverage=coverage,
        no_value=before.no_value or found.no_value,
        suspect=None if found.witness else suspect,
        reason=reason if suspect or not example else "",
    )


def _hull(first: str, second: str) -> str:
    """
    >>> _hull("1..8", "0..64"), _hull("[-1e+03, 0.5]", "[0, 2]")
    ('0..64', '[-1e+03, 2]')
    """
    if not ((a := _SPAN.fullmatch(first)) and (b := _SPAN.fullmatch(second))):
        return first
    return f"{a[1]}{min(a[2], b[2], key=float)}{a[3]}{max(a[4], b[4], key=float)}{a[5]}"
