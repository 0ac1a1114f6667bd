"""A run's results, for the terminal: what is false comes first, and what stands is counted."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from referee.audit.diff import Change
from referee.audit.result import Result, Results, Verdict
from referee.report.findings import OF_FORMAT_1, OURS, by_severity, counted, coverage_of, tally, verdict_words
from referee.report.screen import Row
from referee.report.terminal_claim import claim_rows, finding_rows
from referee.runner.verify import Verification

MOST_SHOWN_IN_FULL = 30
KINDS = {
    "as printed": ("as printed",),
    "readings of ambiguous text": ("reading",),
    "instances, not the general statement": ("instance",),
    "our repairs and extensions": OURS,
}


def audit_rows(results: Results) -> Iterator[Row]:
    if len(results.claims) <= MOST_SHOWN_IN_FULL:
        for title, group in _by_title(results.claims):
            yield from [Row(title, style="bold", prose=True), Row()] if title else []
            for result in group:
                yield from claim_rows(result, results)
                yield Row()
    else:
        yield from _findings(results)
    yield from _unchecked(results)
    yield from summary_rows(results)


def _findings(results: Results) -> Iterator[Row]:
    for heading, found in by_severity(results).items():
        yield Row(f"{heading} ({len(found)})", style="bold red" if found[0].refutation else "bold yellow")
        for title, group in _by_title(found):
            yield from [Row(), Row(f"In “{title}”", 1, "bold", prose=True)] if title else []
            for result in group:
                yield Row()
                yield from finding_rows(result, results)
        yield Row()
    if conditional := [result for result in results.claims if result.is_conditional]:
        yield Row(f"Standing only under a condition ({len(conditional)})", style="bold yellow")
        for result in conditional:
            lacking = f"; no value at {result.no_value}" if result.no_value else ""
            yield Row(f"{result.id}: {verdict_words(result)}{lacking}", 1)
        yield Row()
    if reaches := [f"{result.id}: {reach}" for result in results.claims if (reach := _reach(result))]:
        yield Row(f"Survived, over these horizons and functions ({len(reaches)})", style="bold cyan")
        yield from (Row(reach, 1, prose=True) for reach in reaches)
        yield Row()
    remarks = [(result.id, text) for result in results.claims for text in result.warnings]
    if remarks:
        yield Row(f"Warnings ({len(remarks)})", style="bold yellow")
        yield from (Row(f"{id}: {text}", 1) for id, text in remarks)
        yield Row()


def _reach(result: Result) -> str:
    """The integers and the kinds that were covered, of a surviving claim about sequences or functions."""
    (spans, kinds), statement = coverage_of(result), result.statement
    has_a_horizon = any("[" in line.split()[0] for line in (*statement.let, *statement.where))
    if result.verdict is not Verdict.SURVIVED or not (kinds or has_a_horizon):
        return ""
    return "; ".join(f"{name}: {text}" for name, text in (spans | kinds).items() if "[" not in text)


def _unchecked(results: Results) -> Iterator[Row]:
    if results.unchecked:
        yield Row(f"Not checked ({len(results.unchecked)})", style="bold")
        for title, rows in groupby(results.unchecked, lambda row: row.title):
            yield from [Row(f"In “{title}”", 1, "bold", prose=True)] if title else []
            yield from (Row(f"{row.source}: {row.reason}", 1 + bool(title), prose=True) for row in rows)
        yield Row()


def summary_rows(results: Results) -> Iterator[Row]:
    is_long = len(results.claims) > MOST_SHOWN_IN_FULL
    if is_long or any(result.scope == "instance" for result in results.claims):
        for title, group in _by_title(results.claims):
            yield from [Row(title, style="bold", prose=True)] if title else []
            for kind, scopes in KINDS.items():
                if counts := tally(result for result in group if result.scope in scopes):
                    yield Row(f"{kind}: {counts}", bool(title))
    yield Row(f"{counted(len(results.claims), 'claim')}: {tally(results.claims) or 'none'}.", style="bold")
    for result in results.claims:
        if result.expect and not result.passed:
            yield Row(f"{result.id}: {result.verdict}, but the file expects {result.expect}.", style="red")
    if results.unfinished:
        yield Row(f"Interrupted: {counted(len(results.unfinished), 'claim')} not finished.", style="red")
    elif is_long:
        as_recorded = "Each verdict is as expected. " * results.passed
        yield Row(f"{as_recorded}`referee show ID` gives one claim in full.", style="faint")


def _by_title(results: Iterable[Result]) -> Iterable[tuple[str, list[Result]]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.title, []).append(result)
    return groups.items()


def verification_rows(verification: Verification) -> Iterator[Row]:
    yield from (Row(f"{id}: {problem}", style="red") for id, problem in verification.problems.items())
    good = [verdict for id, verdict in verification.checked.items() if id not in verification.problems]
    nouns = {Verdict.REFUTED: "refutation", Verdict.PROVED: "proof", Verdict.SURVIVED: "example"}
    held = ", ".join(counted(good.count(verdict), noun) for verdict, noun in nouns.items())
    if verification.format == 1 and Verdict.PROVED in good:
        yield Row(OF_FORMAT_1, style="yellow", prose=True)
    if verification:
        yield Row(f"The evidence holds: {held}.", style="bold green")
    else:
        failed = counted(len(verification.problems), "claim")
        yield Row(f"The evidence of {failed} does not hold. The rest does: {held}.", style="bold red")


def change_rows(changes: list[Change]) -> Iterator[Row]:
    for change in changes:
        if change.kind in ("added", "removed"):
            yield Row(f"{change.id}: {change.kind} ({change.new or change.old})", style="bold")
        elif change.kind == "verdict":
            yield Row(f"{change.id}: the verdict changed from {change.old} to {change.new}", style="bold")
        else:
            yield Row(f"{change.id}: the {change.kind} changed", style="bold")
            yield from (Row(f"- {line}", 1, "red") for line in change.old.split("\n"))
            yield from (Row(f"+ {line}", 1, "green") for line in change.new.split("\n"))
    ids = {change.id for change in changes}
    yield Row(f"{counted(len(ids), 'claim')} changed." if ids else "Nothing changed.")
