"""To how many digits a closed form agrees with its reference."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from mpmath import mp

from referee.audit.claim import LoadedClaim
from referee.audit.folder import Comparisons
from referee.audit.result import Agreement
from referee.language import ClaimError

GUARD_DIGITS = 30


def agreements(check: Comparisons, claim: LoadedClaim, digits: int) -> Iterator[Agreement]:
    count = 0
    with mp.workdps(digits + GUARD_DIGITS):
        for label, closed_form, reference in check(claim, digits) or ():
            count += 1
            yield Agreement(label=str(label), digits=agreeing_digits(closed_form, reference, digits))
    if not count:
        raise ClaimError("it compares nothing", "Yield `(label, closed_form, reference)`.")


def agreeing_digits(closed_form: Any, reference: Any, most: int) -> int:
    """Relative to the largest entry. Against a side that is exactly zero, the difference is absolute.

    >>> agreeing_digits([1, mp.mpf("0.5")], [1, mp.mpf("0.5002")], 50)
    3
    """
    ours, theirs = _entries(closed_form), _entries(reference)
    if len(ours) != len(theirs) or not ours:
        raise ClaimError(f"the closed form has {len(ours)} values and the reference has {len(theirs)}")
    differences = [abs(a - b) for a, b in zip(ours, theirs, strict=True) if a != b]
    if not all(map(mp.isfinite, differences)):
        return 0
    if not differences:
        return most
    sizes = [max((abs(entry) for entry in side if mp.isfinite(entry)), default=0) for side in (ours, theirs)]
    error = max(differences) / (max(sizes) if all(sizes) else 1)
    return max(0, min(most, int(mp.floor(-mp.log10(error)))))


def _entries(value: Any) -> list[Any]:
    table = np.array(value.tolist() if hasattr(value, "tolist") else value, dtype=object)
    return [mp.convert(entry) for entry in table.flat]
