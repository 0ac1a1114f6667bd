"""A binder as it is typed, with several indices and a condition, in terms of binders with one index."""

from dataclasses import replace

from referee.language.errors import ClaimError
from referee.language.syntax import UNBOUNDED, Syntax

RANGES = ("tuple", "in", "such that")
"""The forms of an argument that binds a name."""
OVER_DOMAINS = {
    "all": "for_all", "any": "exists", "sum": "sum_in", "prod": "prod_in",
    "sup": "sup", "inf": "inf", "argmin": "argmin", "argmax": "argmax",
}  # fmt: skip
"""By its spelling, the word that runs over a domain."""
_BOUNDS = {"max": "sup", "min": "inf"}
BINDERS = (*OVER_DOMAINS, *_BOUNDS, "count", "mean", "integral")
_ONE = Syntax("number", "1")


def one_by_one(call: Syntax) -> Syntax:
    """Each index gets a binder of its own, and the condition moves into the term.

    >>> from referee.language.parser import parse
    >>> print(one_by_one(parse("sum(A[i, j], i in 1..m, j in 1..n if i != j)")))
    sum(sum(A[i, j] if i != j, j in 1..n), i in 1..m)
    """
    name, (term, *ranges), conditions = call.text, call.parts, list[Syntax]()
    if ranges and ranges[-1].form == "such that":
        ranges[-1], *conditions = ranges[-1].parts
    _refuse_misuse(name, ranges, bool(conditions))

    def nested(word: str, body: Syntax) -> Syntax:
        for condition in conditions:
            body = Syntax("only if", word, (body, condition), call.place)
        for written in reversed(ranges):
            body = Syntax("bound", word, (body, written), call.place)
        return body

    if name == "count":
        return nested("sum", Syntax("only if", "sum", (_ONE, term), call.place))
    if name == "mean":
        return replace(call, form="/", text="", parts=(nested("sum", term), nested("sum", _ONE)))
    if name in _BOUNDS and (conditions or ranges[1:] or ranges[0].form == "in"):
        # The whole must be attained, though an inner extreme need not be.
        count = Syntax("number", str(len(ranges)))
        return replace(call, form="attained", text="", parts=(nested(_BOUNDS[name], term), count))
    return nested(name, term)


def _refuse_misuse(name: str, ranges: list[Syntax], has_condition: bool) -> None:
    if any(written.form == "such that" for written in ranges):
        raise ClaimError("only the last index takes a condition", "Join the conditions with `and`.")
    if not ranges or any(written.form not in RANGES or written.parts[0].form != "name" for written in ranges):
        example = "x in vector(n)" if name in ("sup", "inf", "argmin", "argmax") else "k in 1..n"
        if ranges[1:] and any(written.is_range for written in ranges):
            example = "i in 1..n, j in 1..n if i != j"
        raise ClaimError(f"`{name}` needs an index and its range", f"Write `{name}(..., {example})`.")
    if len({written.parts[0].text for written in ranges}) < len(ranges):
        raise ClaimError("the same index is used twice")
    if name.startswith("arg") and ranges[1:]:
        raise ClaimError(f"`{name}` takes one variable", "Join the variables into one vector.")
    if name in ("mean", "count") and any(UNBOUNDED in written.parts for written in ranges):
        raise ClaimError(f"`{name}` needs a finite domain", "End the range, as in `k in 1..n`.")
    if name == "integral" and has_condition:
        raise ClaimError("an integral takes no condition", "Write the integrand as `e if condition else 0`.")
