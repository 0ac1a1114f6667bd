"""One claim's result, for the terminal."""

from collections.abc import Iterator, Sequence

from referee.audit.result import Link, Point, Result, Results, Verdict, rested_on
from referee.language import Statement, Witness
from referee.report.findings import (
    FEW_AXIOMS,
    OF_FORMAT_1,
    counted,
    coverage_of,
    dependants_of,
    foundations,
    grid_of,
    is_the_statement,
    own_words_behind,
    repairs_of,
    verdict_words,
    with_condition,
)
from referee.report.members import MOST_DESCRIBED, members_of
from referee.report.screen import Row

_STYLES = {
    Verdict.PROVED: "bold green",
    Verdict.REFUTED: "bold red",
    Verdict.SURVIVED: "bold cyan",
    Verdict.UNDECIDED: "bold yellow",
    Verdict.ERROR: "bold magenta",
}
_SHORT_PROOF = 12
_LONGEST_POINT = 300


def finding_rows(result: Result, results: Results) -> Iterator[Row]:
    """A few lines, for a long list of findings."""
    rows = [Row(f"{result.id}: {verdict_words(result)}", 0, _STYLES[result.verdict])]
    rows += [Row(result.source, 1, "faint", prose=True), Row(result.statement.states, 1)]
    if result.refutation:
        rows += _counterexample(result, result.refutation, 1)
    rows += [Row(result.reason, 1, prose=True), Row(result.note, 1, "faint", prose=True)]
    for row in (*rows, *_relations(result, results)):
        yield row._replace(depth=row.depth + 1)


def claim_rows(
    result: Result, results: Results, in_full: bool = False, every_step: bool = False
) -> Iterator[Row]:
    """The claim as understood, its verdict and its evidence. `in_full` leaves out only routine steps."""
    yield Row(f"{result.id}: {verdict_words(result)}  ({result.seconds:.2f} s)", 0, _STYLES[result.verdict])
    origin = [result.source, f"“{result.title}”" * (in_full and bool(result.title)), result.file * in_full]
    yield Row("; ".join(filter(None, origin)), 1, "faint", prose=True)
    yield Row(str(result.statement), 1)
    # Of all the domains, this one alone is narrower than its name.
    if not result.refutation and any(" in probability(" in line for line in result.statement.let):
        yield Row(
            "`probability` has only entries > 0, so this says nothing of a probability of 0", 1, "faint"
        )
    yield Row(result.note, 1, "faint", prose=True)
    yield Row(result.reason, 1, "yellow", prose=True)
    if result.refutation:
        yield from _refutation(result, result.refutation, in_full)
    if result.proof:
        yield from _proof(result, results, in_full, every_step)
    if trusted := foundations(result) if in_full else foundations(result, FEW_AXIOMS):
        yield Row(f"it rests on {trusted}", 1, prose=True)
    if results.format == 1 and result.verdict is Verdict.PROVED:
        yield Row(OF_FORMAT_1, 1, "yellow", prose=True)
    if own_words_behind(result, results):
        yield Row("it relies on the audit's own words, in words.py", 1, "faint")
    if result.trials and result.verdict is not Verdict.REFUTED:
        yield from _trials(result, in_full)
    points = [("suspect point:", result.suspect), ("no value:", result.no_value)]
    points += [
        (f"given point, {point.outcome}:", point) for point in result.tried if point != result.refutation
    ]
    yield from (
        Row(f"{label} {point}", 1, "yellow" * ("given" not in label)) for label, point in points if point
    )
    for table in result.growth:
        yield Row(f"{table.term}{f' at {table.at}' * bool(table.at)}, by {table.index}:", 1)
        yield from (Row(f"{index:>10}  {value}", 1) for index, value in table.rows)
    if result.digits is not None:
        yield Row(
            f"numerics agree to {result.digits} digits in {counted(len(result.agreements), 'check')}", 1
        )
        yield from (Row(f"{each.label}: {each.digits}", 2) for each in result.agreements if in_full)
    yield from _relations(result, results)
    yield from (Row(f"warning: {warning}", 1, "yellow") for warning in result.warnings)


def _counterexample(result: Result, point: Point, depth: int) -> Iterator[Row]:
    """One line that can be checked on paper, then the link that fails if the statement has several."""
    is_shown = point.outcome == "violated" and point.link
    yield Row(str(point) if is_shown else f"{point.text or 'false'}: by a checked argument", depth, "bold")
    if is_shown and point.link and not is_the_statement(point.link, result):
        yield Row(f"the link that fails: {point.link.text}", depth)
    yield from member_rows(result.statement, point.values, depth)


def member_rows(statement: Statement, values: Witness, depth: int) -> Iterator[Row]:
    """A witness's functions and sets, in words."""
    members = members_of(statement, values)
    for member in members[:MOST_DESCRIBED]:
        formula = f": {member.name}({member.u}) = {member.value}" * bool(member.value)
        yield Row(f"{member.name} is {member.words.replace('`', '')}{formula}", depth)
        yield from _aligned(member.grid, depth + 1)
    if members[MOST_DESCRIBED:]:
        yield Row(f"and likewise {len(members) - MOST_DESCRIBED} more", depth)


def _aligned(grid: Sequence[Sequence[str]], depth: int) -> Iterator[Row]:
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return (Row("  ".join(map(str.rjust, line, widths)), depth) for line in grid)


def _refutation(result: Result, point: Point, in_full: bool) -> Iterator[Row]:
    yield from _counterexample(result, point, 1)
    for name, rows in point.values.items():
        if f"{name} = (" in point.text and isinstance(rows, list):
            text = "[" + ",\n ".join(f"[{', '.join(row)}]" for row in rows) + "]"
            is_short = in_full or len(text) < 10 * _LONGEST_POINT
            yield Row(f"{name} =\n{text}" if is_short else f"`--json` gives {name} in full", 2)
    if point.link and point.link.gap and point.outcome == "violated":
        if in_full:
            yield Row(f"{point.link.left} = {point.link.left_value}", 2)
            yield Row(f"{point.link.right} = {point.link.right_value}", 2)
        yield Row(
            f"the sides differ by {point.link.gap}" if point.link.gap != "0" else "the sides are equal", 1
        )
    yield from (Row(f"and {_with_values(link)}", 1) for link in point.also)
    yield from (Row(f"hypothesis {_with_values(link)}", 1) for link in point.hypotheses)
    yield from _aligned(grid_of(point.iterates), 2)
    if result.worst and result.worst.values != point.values:
        yield Row(f"worst violation seen: {_brief(result.worst, in_full)}", 1, "faint")


def _with_values(link: Link) -> str:
    where = "".join(f", {name} = {value}" for name, value in link.at.items())
    truth = "holds" if link.holds else "fails"
    return f"{link.text} {truth}{where}" + (f": {link.values}" if link.sign else "")


def _brief(point: Point, in_full: bool) -> str:
    if in_full or len(point.text) <= _LONGEST_POINT:
        return str(point)
    return f"{point.text[:_LONGEST_POINT]}..." + (f": {point.link.values}" if point.link else "")


def _outline(result: Result, in_full: bool) -> Iterator[Row]:
    from referee.report.outline import outline

    assert result.proof
    passages = outline(result.proof.data, result.statement)
    shown = [entry for passage in passages if not passage.is_routine for entry in passage.entries]
    if not shown:
        yield Row("a proof that cannot be read, whose lines `referee show --full` prints", 1)
    elif in_full or len(shown) <= _SHORT_PROOF:
        yield Row("proof:", 1)
        width = max(len(entry.label) + 1 if entry.label else 0 for entry in shown)
        for depth, label, *texts in shown:
            words = ("".join(map(str, text)) for text in texts if text)
            yield Row(label.ljust(width) + "  " * depth + "    ".join(words), 2)
        if routine := sum(len(passage.entries) for passage in passages if passage.is_routine):
            yield Row(
                f"and {counted(routine, 'routine step')}, which `referee show --full` prints", 2, "faint"
            )
    else:
        yield Row(f"a checked proof of {len(shown)} lines, which `referee show` prints", 1)


def _proof(result: Result, results: Results, in_full: bool, every_step: bool) -> Iterator[Row]:
    assert result.proof
    proof = result.proof
    if proof.condition:
        yield Row(f"the condition, under which it has a value: {proof.condition}", 1, "yellow")
    if every_step:
        yield Row("proof:", 1)
        for line in proof.lines:
            yield Row(
                f"{line.statement}    [{line.reason}]" if line.reason else line.statement,
                2 + min(line.depth, 20),
            )
    else:
        yield from _outline(result, in_full)
    behind = [each.id for each in rested_on(result, results.by_id)[1:] if each.id not in proof.cites]
    trusted = {
        "lemmas": proof.lemmas,
        "claims cited": proof.cites,
        "claims that those cite": behind,
        "lemmas behind the cited claims": [name for name in result.trusts if name not in proof.lemmas],
    }
    for label, names in trusted.items():
        yield from [Row(f"{label}: {', '.join(names)}", 1, prose=True)] if names else []


def _trials(result: Result, in_full: bool) -> Iterator[Row]:
    is_detailed = in_full or result.verdict is not Verdict.PROVED
    caveat = ", which is no proof" * (result.verdict is Verdict.SURVIVED)
    yield Row(
        f"no {'certified ' * bool(result.suspect)}violation in {counted(result.trials, 'trial')}{caveat}",
        1,
        "" if is_detailed else "faint",
    )
    spans, kinds = coverage_of(result) if is_detailed else ({}, {})
    if spans:
        yield Row("covered: " + "; ".join(f"{name}: {span}" for name, span in spans.items()), 1)
    yield from (Row(f"covered for {name}: {text}", 1, prose=True) for name, text in kinds.items())
    if is_detailed and result.tightest:
        margin = (
            "" if result.tightest.margin is None else f", a relative margin of {result.tightest.margin:.3g}"
        )
        yield Row(f"tightest{margin}: {_brief(result.tightest, in_full)}", 1)


def _relations(result: Result, results: Results) -> Iterator[Row]:
    if step := results.by_id.get(result.first_false_step):
        yield Row(f"the first false step is {step.id}: {step.statement.states}", 1, "red")
        yield from _counterexample(step, step.refutation, 2) if step.refutation else []
    if result.refuted_uses:
        yield Row(
            f"its printed argument uses what is refuted: {', '.join(result.refuted_uses)}", 1, prose=True
        )
    if result.verdict is not Verdict.REFUTED:
        return
    yield from (
        Row(f"repair: {other.id} ({with_condition(other)})", 1, "green")
        for other in repairs_of(result, results)
    )
    parent = results.by_id.get(result.of) if result.role in ("step", "slip") else None
    users = {other.id: other for other in (*filter(None, [parent]), *dependants_of(result, results))}
    if users:
        listed = ", ".join(f"{other.id} ({verdict_words(other)})" for other in users.values())
        yield Row(f"used by: {listed}", 1, prose=True)
