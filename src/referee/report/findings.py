"""How much a result matters, and the words for it. Every kind of report uses these."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product
from math import inf

from referee.audit.result import Link, Result, Results, Table, Verdict, rested_on
from referee.language import ClaimError
from referee.language.parser import parse

OURS = ("repair", "extension")
"""The scopes of claims that are not the authors'."""

OF_FORMAT_1 = (
    "These results have format 1, in which a claim is proved wherever it has a value, even if that is a thin "
    "part of its domain. Only a new run states the conditions of its hypotheses, and the oracles it rests on."
)
FEW_AXIOMS = 5
"""A summary names no more than these."""
_LONGEST_CONDITION = 60
_WIDEST_GRID = 80
_REFUTED = {"result": "False results", "step": "Broken steps", "slip": "Slips", "remark": "False remarks"}
_REFUTED_OURS = "False repairs and extensions"
_OPEN = {Verdict.ERROR: "Errors", Verdict.UNDECIDED: "Undecided"}
HEADINGS = (*_REFUTED.values(), _REFUTED_OURS, *_OPEN.values())
"""The kinds of finding, the gravest first."""


def heading_of(result: Result) -> str:
    """Empty for a claim that stands."""
    if result.verdict is Verdict.REFUTED:
        return _REFUTED_OURS if result.scope in OURS else _REFUTED.get(result.role, HEADINGS[0])
    return _OPEN.get(result.verdict, "")


def by_severity(results: Results) -> dict[str, list[Result]]:
    """The claims that do not stand, under each heading that has any."""
    groups = {heading: [r for r in results.claims if heading_of(r) == heading] for heading in HEADINGS}
    return {heading: group for heading, group in groups.items() if group}


def with_condition(result: Result) -> str:
    """As in `proved only where x != 0`."""
    if not result.is_conditional:
        return result.verdict.value
    condition = (result.proof and result.proof.condition) or "it has a value"
    is_short = len(condition) <= _LONGEST_CONDITION
    return f"{result.verdict} only where {condition}" if is_short else f"{result.verdict} under a condition"


def verdict_words(result: Result) -> str:
    """The verdict with its reach, so that an instance that survives never reads as a theorem that does."""
    verdict = with_condition(result)
    if result.verdict is Verdict.PROVED and result.proof and result.proof.merely_cited:
        verdict += f"{',' * result.is_conditional} by citing a lemma"
    if result.scope == "instance":
        return (
            f"{verdict} in an instance"
            if result.verdict is Verdict.REFUTED
            else f"{verdict}, for one instance only"
        )
    if result.scope == "reading":
        return f"{verdict} on one reading"
    if result.scope in OURS:
        return f"{verdict} (our {result.scope})"
    return f"{verdict} as printed" if result.verdict is Verdict.REFUTED and result.source else verdict


def is_the_statement(link: Link, result: Result) -> bool:
    """Whether a link is all that the claim states, however its ranges are spelt."""
    with suppress(ClaimError):
        return parse(link.text) == parse(result.statement.states)
    return False


def repairs_of(result: Result, results: Results) -> list[Result]:
    return [other for other in results.claims if other.of == result.id and other.scope == "repair"]


def dependants_of(result: Result, results: Results) -> list[Result]:
    """The claims whose printed argument uses this one."""
    return [other for other in results.claims if result.id in other.uses]


def own_words_behind(result: Result, results: Results) -> bool:
    """Whether the verdict trusts an audit's `words.py`, itself or through a claim that it cites."""
    return any(each.own_words for each in rested_on(result, results.by_id))


def foundations(result: Result, most: float = inf) -> str:
    """What a verdict takes on trust. More axioms than `most` are only counted."""
    parts = [
        f"the {kind}{'s' * (len(names) > 1)} {', '.join(f'`{name}`' for name in names)}"
        for kind, names in (("axiom", result.axioms), ("oracle", result.oracles))
        if names
    ]
    if len(result.axioms) > most:
        parts[0] = counted(len(result.axioms), "axiom")
    return " and ".join(parts)


def coverage_of(result: Result) -> tuple[dict[str, str], dict[str, str]]:
    """By variable, the ranges of the numbers and horizons, and then the kinds of function or set."""
    kinds = {name: text for name, text in result.coverage.items() if re.match(r"(?!modulus)[A-Za-z]", text)}
    spans = {name: text for name, text in result.coverage.items() if name not in kinds}
    return {name: re.sub(r"^(-?\d+)\.\.\1$", r"only \1", text) for name, text in spans.items()}, kinds


def grid_of(tables: Sequence[Table]) -> list[list[str]]:
    """Side by side under their headings, as many as fit on a page. Dots stand for the rows left out."""
    indices = sorted({k for table in tables for k, _ in table.rows}, key=_whole)
    for k in reversed(range(1, len(indices))):
        indices[k:k] = [""] * (_whole(indices[k]) != _whole(indices[k - 1]) + 1)
    columns, width = [[tables[0].index, *(k or "..." for k in indices)]] if tables else [], 0
    for table in tables:
        column = [table.term, *(dict(table.rows).get(k, "") for k in indices)]
        width += 2 + max(map(len, column))
        columns += [column] * (width <= _WIDEST_GRID or not columns[1:])
    return [[*line] for line in zip(*columns, strict=True)]


def _whole(text: str) -> int:
    return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text) else 0


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def tally(results: Iterable[Result]) -> str:
    """As in `12 proved, 1 proved under a condition, 1 refuted`."""
    counts = Counter((result.verdict, result.is_conditional) for result in results)
    return ", ".join(
        f"{count:,} {verdict}{' under a condition' * is_conditional}"
        for verdict, is_conditional in product(Verdict, (False, True))
        if (count := counts[verdict, is_conditional])
    )
