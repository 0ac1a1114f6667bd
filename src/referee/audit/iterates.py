"""The terms of a claim's recurrences at a point, for a reader to follow. No verdict rests on them."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from referee.arithmetic import NoValue, Undecided
from referee.arithmetic.scalars import Scalar
from referee.audit.links import numeral, written
from referee.audit.result import Table
from referee.language import Claim, ClaimError, Name
from referee.language.terms import INTEGER, fresh_name
from referee.vocabulary import Frame

_FIRST, _LAST = 8, 4
"""A long run is shown by its two ends."""
_MOST_ENTRIES = 4
_LONGEST_EXACT = 8


def iterates(claim: Claim, frame: Frame) -> Iterator[Table]:
    """Each sequence at the indices that the claim has needed, and each function that it applies to one."""
    scope = claim.scope
    solved = (frame(sequence) for sequence in scope.sequences.values() if sequence.head == "recursion")
    indices = sorted({k for solution in solved for k in solution.computed()})
    del indices[_FIRST:-_LAST]
    t = fresh_name("t", {*scope.variables, *scope.sequences, *(a.name for a in scope.abbreviations)})
    terms = [f"{name}[{t}]" for name in scope.sequences]
    for f, member, x in re.findall(r"(\w+)(\[[^][]*\])?\((?=(\w+)\[)", claim.statement.states):
        if f in scope.variables and x in scope.sequences:
            terms.append(f"{f}{f'[{t}]' * bool(member)}({x}[{t}])")
    for text in dict.fromkeys(terms if indices else ()):
        rows = []
        for k in indices:
            with suppress(NoValue, Undecided, ClaimError):
                term = scope.binding(t, Name(t, INTEGER)).read(text)
                value = frame.bind({t: frame.system.number(k)})(term)
                rows += [(str(k), written(value, _short))] if np.size(value) <= _MOST_ENTRIES else []
        if rows:
            yield Table(term=text, index=t, rows=tuple(rows))


def _short(entry: Scalar) -> str:
    return numeral(entry, 5, fractions=len(numeral(entry, 5)) <= _LONGEST_EXACT)
