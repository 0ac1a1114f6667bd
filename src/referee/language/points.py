"""Reads a witness: the text of each value, as a term with no variables."""

import re
from functools import cache

from referee.language.claim import Claim, Witness
from referee.language.errors import ClaimError, within
from referee.language.reader import Scope
from referee.language.terms import Expr

Written = Expr | list[list[Expr]]


def read_point(claim: Claim, witness: Witness) -> dict[str, Written]:
    """Which members a family has depends on the values, so that is left to whoever evaluates them."""
    families = {variable.name for variable in claim.variables if variable.symbol.is_function}
    members = {
        key for key in witness if (found := re.fullmatch(r"(\w+)\[.+\]", key)) and found[1] in families
    }
    if witness.keys() - members != {variable.name for variable in claim.variables} - families:
        names = (f"each member of {v.name}" if v.name in families else v.name for v in claim.variables)
        raise ClaimError(f"a point must give exactly these variables: {', '.join(names) or 'none'}")
    scope = Scope(claim.scope.lexicon)

    @cache
    def entry(text: str) -> Expr:
        term = scope.read(text)
        return term if term.type.kind == "scalar" else scope.lexicon.operators["as_scalar"](term)

    point: dict[str, Written] = {}
    for name, value in witness.items():
        with within(name):
            if isinstance(value, str):
                point[name] = scope.read(value)
            elif _is_table(value):
                point[name] = [[entry(text) for text in row] for row in value]
            else:
                raise ClaimError("a value is a string, or a list of rows of strings of one length")
    return point


def _is_table(value: object) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(row, list) and row and all(isinstance(text, str) for text in row) for row in value)
        and len({len(row) for row in value}) == 1
    )
