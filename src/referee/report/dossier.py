"""What a report says about one claim, in no particular format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from referee.audit.result import Point, Result, Results, Verdict
from referee.language import Statement
from referee.library import library
from referee.report.exhibits import Exhibit
from referee.report.findings import (
    FEW_AXIOMS,
    counted,
    coverage_of,
    dependants_of,
    foundations,
    grid_of,
    heading_of,
    is_the_statement,
    own_words_behind,
    repairs_of,
    verdict_words,
    with_condition,
)
from referee.report.formulas import Formulas, is_rounded, joined
from referee.report.markup import Code, Reference, Text, with_code
from referee.report.members import MOST_DESCRIBED, members_of
from referee.report.outline import outline
from referee.report.reasons import Math

_DEEPEST = 8
_KINDS = {
    "repair": "A repair of",
    "reading": "A reading of",
    "instance": "An instance of",
    "extension": "Extends",
}


class Fact(NamedTuple):
    label: str
    lines: list[Text]


class Step(NamedTuple):
    depth: int
    label: str
    statement: Text
    reason: Text


class Quotation(NamedTuple):
    """Another statement: a lemma or a repair."""

    name: Text
    says: str
    formulas: Formulas | None


@dataclass(frozen=True)
class Dossier:
    result: Result
    results: Results
    exhibit: Exhibit | None = None

    @cached_property
    def formulas(self) -> Formulas:
        return Formulas(self.result.statement, self.result.hidden_words)

    @property
    def verdict(self) -> str:
        return verdict_words(self.result)

    @property
    def foundations(self) -> Text:
        trusted = foundations(self.result, FEW_AXIOMS)
        return trusted and with_code(trusted)

    @property
    def evidence(self) -> list[Fact]:
        result = self.result
        facts = [Fact("Why", [with_code(result.reason)] if result.reason else [])]
        facts += self._refutation(result.refutation) if result.refutation else self._trials()
        if result.proof and result.proof.condition:
            facts.append(
                Fact(
                    "Condition",
                    [["It is proved only where it has a value: ", self.formulas(result.proof.condition)]],
                )
            )
        for label, point in (("No value", result.no_value), ("Uncertified violation", result.suspect)):
            facts += [Fact(label, self._seen(point))] if point else []
        for table in result.growth:
            values = (f"{value} at {table.index} = {index}" for index, value in table.rows)
            heading: Text = [self.formulas(table.term), f" at {table.at}" * bool(table.at)]
            facts.append(Fact("Growth", [heading, ", ".join(values)]))
        if result.digits is not None:
            checks = counted(len(result.agreements), "check")
            facts.append(Fact("Numerics", [f"Agreement to at least {result.digits} digits in {checks}."]))
        facts.append(Fact("Rests on", [self.foundations] if self.foundations else []))
        if own_words_behind(result, self.results):
            facts.append(Fact("Own words", [["It relies on the audit's ", Code("words.py"), "."]]))
        facts.append(Fact("Warnings", [with_code(warning) for warning in result.warnings]))
        return [fact for fact in facts if fact.lines]

    def _refutation(self, point: Point) -> Iterator[Fact]:
        formulas, link = self.formulas, point.link
        members = {member.name: member for member in members_of(self.result.statement, point.values)}
        lines = [line for member in [*members.values()][:MOST_DESCRIBED] for line in formulas.member(member)]
        lines += [f"and likewise {len(members) - MOST_DESCRIBED} more"] * (len(members) > MOST_DESCRIBED)
        numbers = formulas.point({key: value for key, value in point.values.items() if key not in members})
        yield Fact("Witness", [*filter(None, [joined(numbers)]), *lines] or ["The claim has no variables."])
        yield Fact("To try it", [Code(f'--at "{point.text}"')] if members else [])
        yield Fact("Iterates", [formulas.grid(grid_of(point.iterates))] if point.iterates else [])
        caveat = ["Each holds in full; of a long range, one index is shown."]
        has_range = any(each.at for each in point.hypotheses) and "all(" in str(self.result.statement)
        yield Fact("Hypotheses", [*map(formulas.link, point.hypotheses), *caveat * has_range])
        if point.outcome != "violated" or not link:
            yield Fact("Failure", ["The claim is false there, by a checked argument."])
            return
        yield Fact("There", [formulas.link(each) for each in point.also])
        if not is_the_statement(link, self.result) or link.at or not link.sign:
            truth = " holds" if link.holds else " fails"
            yield Fact("Failure", [[formulas(link.text), truth, formulas.place(link)]])
        if link.sign:
            for label, side, value in (
                ("Left", link.left, link.left_value),
                ("Right", link.right, link.right_value),
            ):
                yield Fact(
                    f"{label} side", [formulas(side) if side == value else formulas.equation(side, value)]
                )
            order = {"<": "the left side is the smaller", ">": "the left side is the larger"}.get(link.sign)
            gap = ["about " * is_rounded(link.gap), formulas(link.gap), f"; {order}" if order else ""]
            yield Fact(
                "Gap", ["None: the sides are exactly equal." if link.sign == "==" else gap] * bool(link.gap)
            )

    def _trials(self) -> Iterator[Fact]:
        result = self.result
        if not result.trials:
            return
        caveat = " This is evidence, not proof." * (result.verdict is Verdict.SURVIVED)
        kind = "certified violation" if result.suspect else "violation"
        yield Fact("Search", [f"No {kind} in {counted(result.trials, 'trial')}.{caveat}"])
        yield Fact("Coverage", self.coverage())
        if result.tightest and result.verdict is not Verdict.PROVED:
            margin = result.tightest.margin
            relative = [] if margin is None else [f"The relative margin there is {margin:.3g}."]
            yield Fact("Tightest", [*self._seen(result.tightest), *relative])

    def coverage(self, *, of_reals: bool = True) -> list[Text]:
        """A line for the ranges, and one for each function or set. Sizes and horizons are never left out."""
        spans, kinds = coverage_of(self.result)
        ranges: list[Text] = [
            [self.formulas(name), f": {span.replace('..', ' to ')}"]
            for name, span in spans.items()
            if of_reals or "[" not in span
        ]
        lines: list[Text] = [[self.formulas(name), f": {text}"] for name, text in kinds.items()]
        return [joined(ranges, "; "), *lines] if ranges else lines

    def _seen(self, point: Point) -> list[Text]:
        place = ["At ", *joined(self.formulas.point(point.values))] if point.values else []
        outcome = self.formulas.link(point.link) if point.link else with_code(point.reason)
        return [place, outcome] if place else [outcome]

    @property
    def _standing_repairs(self) -> list[Result]:
        return [other for other in repairs_of(self.result, self.results) if not heading_of(other)]

    @property
    def repairs(self) -> list[Quotation]:
        return [
            Quotation(
                [Reference(other.id), f", {with_condition(other)}"],
                other.note,
                Formulas(other.statement, other.hidden_words),
            )
            for other in self._standing_repairs
        ]

    @property
    def relations(self) -> list[Fact]:
        result, results = self.result, self.results
        shown = {*result.uses, *(repair.id for repair in self._standing_repairs)}
        parts = [o.id for o in results.claims if o.of == result.id and o.id not in shown]
        related = {
            _KINDS.get(result.scope, "Part of"): [result.of],
            "First false step": [result.first_false_step],
            "See also": parts,
            "Its argument uses": result.uses,
            "Used by": [other.id for other in dependants_of(result, results)],
            "Our proof cites": result.proof.cites if result.proof else (),
        }
        return [Fact(label, [*map(self._described, ids)]) for label, ids in related.items() if any(ids)]

    def _described(self, id: str) -> Text:
        if not (other := self.results.by_id.get(id)):
            return Code(id)
        return [Reference(id), f", {other.source}" * bool(other.source), f": {verdict_words(other)}"]

    @cached_property
    def outline(self) -> list[tuple[bool, list[Step]]]:
        """The proof's passages, each with whether it is routine."""
        result = self.result
        passages = outline(result.proof.data, result.statement) if result.proof else []
        words = [word for _, entries in passages for entry in entries for word in entry.statement]
        own = [re.split(r"\W", w.text)[0] for w in words if isinstance(w, Math) and w.kind == "where"]
        formulas = Formulas(result.statement, (*result.hidden_words, *own))

        def written(word: str | Math | Code) -> Text:
            if isinstance(word, Reference) and word.text not in self.results.by_id:
                return Code(word.text)
            return formulas.math(word) if isinstance(word, Math) else word

        return [
            (is_routine, [Step(*each[:2], *([*map(written, part)] for part in each[2:])) for each in entries])
            for is_routine, entries in passages
        ]

    @property
    def idea(self) -> list[Step]:
        """The outline without its routine passages."""
        return [step for is_routine, steps in self.outline if not is_routine for step in steps]

    @property
    def steps(self) -> list[Step]:
        return [
            Step(max(0, min(line.depth, _DEEPEST)), *self.formulas.step(line), self._reason(line.reason))
            for line in (self.result.proof.lines if self.result.proof else ())
        ]

    def _reason(self, reason: str) -> Text:
        """The facts that a step uses. What each is instantiated at is left to `referee show`."""
        uses = dict.fromkeys(use.partition(" at ")[0] for use in reason.split("; "))
        words = re.split(r"(?<=\bclaim )([^;]+)", "; ".join(uses))
        return [
            Reference(word) if k % 2 and word in self.results.by_id else word for k, word in enumerate(words)
        ]

    @property
    def lemmas(self) -> list[Quotation]:
        return [*map(_lemma, self.result.trusts)]


def _lemma(name: str) -> Quotation:
    if not (lemma := library().get(name)):
        return Quotation(Code(name), "This release of referee has no lemma of that name.", None)
    functions = ", ".join(function.partition("(")[0] for function in lemma.functions)
    says = lemma.says + f" It holds for any {functions}." * bool(functions)
    return Quotation(
        Code(name), says, Formulas(Statement(lemma.states, lemma.let, lemma.where, lemma.assume))
    )
