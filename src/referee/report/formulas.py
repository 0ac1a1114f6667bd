"""The texts of a result, typeset. One that cannot be read, or is too long for a page, is shown as it is."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from referee.audit.result import Line, Link
from referee.audit.witness_text import name_of, rules_of
from referee.language import ClaimError, Statement, Witness
from referee.language.parser import parse, parse_abbreviation, parse_let
from referee.report.markup import Code, Text
from referee.report.members import Member, is_a_formula
from referee.report.notation import Box, row
from referee.report.reasons import Math
from referee.report.typesetting import SIGNS, Hold, Typesetter, table

_LONGEST = 1500
_LARGEST_TABLE = 12
_STEP = re.compile(r"(?:(for all|for some) (.*?): )?(?:if (.*?), then )?(.*)", re.DOTALL)


def joined(texts: Iterable[Text], between: str = ", ") -> list[Text]:
    return [each for text in texts for each in (between, text)][1:]


def is_rounded(value: str) -> bool:
    """An exact value is written as an integer or a fraction."""
    return "." in value or "e" in value


class Formulas:
    """Typesets what belongs to one statement."""

    def __init__(self, statement: Statement, hidden_words: tuple[str, ...] = ()) -> None:
        self.statement = statement
        own = frozenset(re.split(r"\W", line)[0] for line in statement.where)
        indexed = frozenset(re.findall(r"(\w+)\[", str(statement)))
        self._set = Typesetter(own.union(hidden_words), indexed, frozenset(_functions_in(statement)))

    def __call__(self, text: str) -> Text:
        return _or_code(text, lambda: self._set(parse(text)))

    def let(self, text: str) -> Text:
        return _or_code(text, lambda: self._set.declaration(parse_let(text)))

    def where(self, text: str) -> Text:
        return _or_code(text, lambda: self._set.abbreviation(parse_abbreviation(text)))

    def math(self, math: Math) -> Text:
        if math.kind == "formula":
            return self(math.text)
        if math.kind != "link":
            return self.let(math.text) if math.kind == "let" else self.where(math.text)

        def laid() -> Box:
            # With nothing before it, a browser would space the sign as a prefix.
            return row(Box("prose", " "), *row(self._set(parse(f"x {math.text}"))).parts[1:])

        return _or_code(math.text, laid)

    def clauses(self) -> list[tuple[str, list[Text]]]:
        """What comes before the statement itself."""
        statement = self.statement
        clauses = {
            "for all": [*map(self.let, statement.let)],
            "where": [*map(self.where, statement.where)],
            "assuming": [*map(self, statement.assume)],
        }
        return [(word, texts) for word, texts in clauses.items() if texts]

    def equation(self, left: str, value: str) -> Text:
        return self.compared(left, "~" if is_rounded(value) else "==", value)

    def compared(self, left: str, sign: str, right: str, least: Hold = Hold.SUM) -> Text:
        def laid() -> Box:
            return row(self._set(parse(left), Hold.SUM), SIGNS.get(sign, "≈"), self._set(parse(right), least))

        return _or_code(f"{left} {sign} {right}", laid)

    def link(self, link: Link) -> Text:
        """A comparison, and whether it holds, with the values of its sides."""
        truth = {True: " holds", False: " fails", None: " is too close to call"}[link.holds]
        values = [", as ", self.compared(link.left_value, link.sign, link.right_value)] if link.sign else []
        return [self(link.text), truth, self.place(link), *values]

    def place(self, link: Link) -> Text:
        indices: list[Text] = [
            ["entry ", at] if k == "entry" else self.compared(k, "==", at) for k, at in link.at.items()
        ]
        return [" at ", *joined(indices)] if indices else ""

    def point(self, values: Witness) -> list[Text]:
        """A long family is given by its rule, if it has one."""
        texts: list[Text] = []
        values = {key: _number_if_single(value) for key, value in values.items()}
        for name, keys in groupby(values, name_of):
            rules = []
            with suppress(ClaimError, LookupError):
                rules = rules_of(values, name)
            for key, value, span in rules:
                ends: Text = [" for ", self("t"), f" from {span[0]} to {span[-1]}"] if span else ""
                texts.append([self.compared(key, "==", value), ends])
            texts += (self._value(key, values[key]) for key in keys if not rules)
        return texts

    def member(self, member: Member) -> Iterator[Text]:
        words = [self(part) if k % 2 else part for k, part in enumerate(member.words.split("`"))]
        formula = [": ", self.compared(f"{member.name}({member.u})", "==", member.value, Hold.LOOSE)]
        yield [self(member.name), " is ", words, formula * bool(member.value)]
        if member.grid:
            yield self.grid(member.grid)

    def grid(self, cells: Sequence[Sequence[str]]) -> Text:
        """A table with its headings. A vector in it is written across."""
        small = replace(self._set, small=True)

        def cell(text: str) -> Box:
            if text in ("", "..."):
                return row(*"…" * bool(text))
            node = parse(text)
            return Box("row", parts=(small(replace(node, form="tuple") if node.form == "list" else node),))

        def laid() -> Box:
            return Box("grid", parts=tuple(Box("row", parts=tuple(map(cell, line))) for line in cells))

        return _or_code("; ".join(map(", ".join, cells)), laid)

    def _value(self, variable: str, value: str | list[list[str]]) -> Text:
        if isinstance(value, str) and is_a_formula(value):
            return [self(variable), " = ", Code(value)]
        if isinstance(value, str):
            return self.compared(variable, "==", value)
        text = f"{variable} = [{', '.join('[' + ', '.join(line) + ']' for line in value)}]"
        if not value or not 0 < len(value[0]) <= _LARGEST_TABLE >= len(value) or len({*map(len, value)}) > 1:
            return Code(text)
        small = Typesetter(small=True)

        def laid() -> Box:
            is_column = len(value) > 2 and len(value[0]) == 1
            lines = zip(*value, strict=True) if is_column else value
            matrix = table([[small(parse(entry)) for entry in line] for line in lines])
            transposed = Box("scripts", parts=(matrix, row(), row("⊤")))
            return row(self._set(parse(variable)), "=", transposed if is_column else matrix)

        return _or_code(text, laid)

    def step(self, line: Line) -> tuple[str, Text]:
        """The label of a proof's line, and what it says."""
        opening, _, rest = line.statement.partition(" ")
        if opening == "write":
            return "", ["Write ", self.where(rest)]
        if opening == "hence" and not rest.startswith("the claim"):
            return "", ["Hence ", self(rest)]
        if not (labelled := re.fullmatch(r"(\([^()]*\)) (.*)", line.statement, re.DOTALL)):
            return "", f"{line.statement[:1].upper()}{line.statement[1:]}."
        return labelled[1], [*self._quantified(labelled[2])]

    def _quantified(self, text: str) -> Iterator[Text]:
        match = _STEP.fullmatch(text)
        assert match
        quantifier, lets, assumed, states = match.groups()
        if quantifier:
            yield [f"{quantifier} ", *joined(map(self.let, lets.split("; "))), ": "]
        if assumed:
            yield ["if ", self(assumed), ", then "]
        yield self(states)


def _functions_in(statement: Statement) -> Iterator[str]:
    yield from re.findall(r"^(\w+)\(", "\n".join(statement.where), re.MULTILINE)
    for line in statement.let:
        names, _, domain = line.partition(" in ")
        if re.match(r"(strongly_)?convex\(|smooth\(|lipschitz\(", domain):
            yield from re.findall(r"\w+", re.sub(r"\[.*?\]", "", names))


def _number_if_single(value: str | list[list[str]]) -> str | list[list[str]]:
    return value[0][0] if isinstance(value, list) and [*map(len, value)] == [1] else value


def _or_code(text: str, laid: Callable[[], Box]) -> Text:
    with suppress(ClaimError, RecursionError):
        if len(text) <= _LONGEST:
            return laid()
    return Code(text)
