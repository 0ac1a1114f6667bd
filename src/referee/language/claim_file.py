"""Claim files: TOML to entries whose keys are checked and whose mathematics is still text."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from referee.language.claim import Notes, Statement, Witness
from referee.language.errors import ClaimError, Place, did_you_mean, within
from referee.language.limits import MAX_FILE_BYTES
from referee.language.parser import clauses, parse
from referee.language.syntax import COMPARISONS, Syntax
from referee.language.tokens import tokenize

CHOICES = {
    "role": ("result", "step", "remark", "slip"),
    "scope": ("as printed", "reading", "instance", "repair", "extension"),
    "expect": ("proved", "refuted", "survived", "undecided", "error"),
}
_STEP_KEYS = ("states", "source", "note", "expect", "try", "witness")
_CLAIM_KEYS = (*_STEP_KEYS, "id", "let", "where", "assume", "role", "scope", "of", "uses", "cites", "steps")

Table = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A claim as its file gives it."""

    id: str
    statement: Statement
    shared: tuple[str, ...] = ()
    """The abbreviations of the whole file."""
    notes: Notes = field(default_factory=Notes)
    cites: tuple[str, ...] = ()
    """The claims that its proof may cite, beside its steps. For a step, these include the earlier steps."""
    steps: tuple[str, ...] = ()
    saved: Witness | None = None
    """The witness that an earlier run recorded."""
    is_echo: bool = False
    """The statement comes from results, where it has the one meaning that it was checked with."""


@dataclass(frozen=True)
class ClaimFile:
    title: str
    entries: tuple[Entry, ...]
    unchecked: tuple[tuple[str, str], ...]
    """The source of each statement that is not checked, and the reason."""


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise ClaimError(f"the file is larger than {limit // 2**20} MiB", "Split it into several.")
        return data.decode(encoding_of(data))
    except OSError as error:
        raise ClaimError(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ClaimError(f"line {line} is not UTF-8 text", "Save the file as UTF-8.") from None


def encoding_of(data: bytes) -> str:
    """What a byte-order mark says. PowerShell's `>` writes UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"


def read_claim_file(path: Path, name: str = "") -> ClaimFile:
    """`name` is what messages and results call the file."""
    name = name or str(path)
    with within(name):
        table = _checked(_toml(read_text(path)), ("title", "where", "claim", "unchecked"))
        notes, shared = Notes(file=name, title=_text(table, "title")), clauses(_texts(table, "where"))
        entries: list[Entry] = []
        for number, claim in enumerate(_tables(table, "claim"), 1):
            with within(f"claim `{claim['id']}`" if "id" in claim else f"claim number {number}"):
                entries += read_entries(claim, shared, notes)
        with within("unchecked"):
            rows = [_checked(row, ("source", "reason")) for row in _tables(table, "unchecked")]
            unchecked = tuple((_required(row, "source"), _required(row, "reason")) for row in rows)
        if not entries and not unchecked:
            raise ClaimError("there are no claims", "Start each with `[[claim]]`, then `id` and `states`.")
    return ClaimFile(notes.title, tuple(entries), unchecked)


def read_entries(table: Table, shared: tuple[str, ...] = (), notes: Notes | None = None) -> list[Entry]:
    """The claim of one `[[claim]]` table, then each of its steps."""
    _checked(table, _CLAIM_KEYS)
    notes = replace(
        notes or Notes(),
        role=_text(table, "role") or Notes.role,
        scope=_text(table, "scope") or Notes.scope,
        of=_text(table, "of"),
        uses=_texts(table, "uses"),
    )
    claim = Entry(
        id=_required(table, "id"),
        statement=Statement("", *(clauses(_texts(table, key)) for key in ("let", "where", "assume"))),
        shared=shared,
        notes=notes,
        cites=_texts(table, "cites"),
    )
    claim = _stated(claim, table)
    steps = list(_steps(claim, _items(table, "steps")))
    return [replace(claim, steps=tuple(step.id for step in steps)), *steps]


def _stated(entry: Entry, table: Table) -> Entry:
    """`entry` with the keys that a step has too."""
    with within("try"):
        tries = tuple(map(written_point, _items(table, "try")))
    with within("witness"):
        saved = written_point(table["witness"]) if "witness" in table else None
    source = _text(table, "source") or entry.notes.source
    notes = replace(
        entry.notes, source=source, note=_text(table, "note"), expect=_text(table, "expect"), tries=tries
    )
    statement = replace(entry.statement, states=_required(table, "states"))
    return replace(entry, statement=statement, notes=notes, saved=saved)


def _steps(claim: Entry, written: list[Any]) -> Iterator[Entry]:
    step = replace(claim, notes=replace(claim.notes, role="step", of=claim.id, uses=()))
    previous, side = claim.statement.states, 0
    for number, item in enumerate(written, 1):
        with within(f"step {number}"):
            table = _checked(item if isinstance(item, dict) else {"states": item}, _STEP_KEYS)
            previous, side = _continued(_required(table, "states"), previous, side), -1
            yield _stated(replace(step, id=f"{claim.id}/{number}"), {**table, "states": previous})
        step = replace(step, cites=(*step.cites, f"{claim.id}/{number}"))


def _continued(text: str, previous: str, side: int) -> str:
    """A step that starts with a sign goes on from the last side before it, or from the claim's first."""
    if tokenize(text)[0].text not in (*COMPARISONS, "="):
        return text
    chain = parse(previous)
    if chain.form != "chain":
        raise ClaimError("there is no comparison before it to continue", "Write the step's left side too.")
    left = chain.parts[side]
    return f"{left} {text}" if left.binding > Syntax("chain").binding else f"({left}) {text}"


def written_point(point: object) -> Witness:
    """A point in which numbers may stand for their text, and a flat list for a column."""
    if not isinstance(point, Mapping):
        raise ClaimError("a point is a table of values", 'Write `{m = "1", A = "[[2]]"}`.')
    return {
        name: [[*map(_in_plain_signs, row if isinstance(row, list) else [row])] for row in value]
        if isinstance(value, list)
        else _in_plain_signs(value)
        for name, value in point.items()
    }


def _in_plain_signs(value: object) -> Any:
    """Deeper lists stay lists, as they hold the members of a family."""
    if isinstance(value, list):
        return [*map(_in_plain_signs, value)]
    text = str(value)
    return text if text.isascii() else str(parse(text))


def _toml(text: str) -> Table:
    try:
        # A decimal stays text, and so exact.
        return tomllib.loads(text, parse_float=lambda written: _Decimal(written.replace("_", "")))
    except (ValueError, RecursionError) as error:
        raise _not_toml(text, str(error)) from None


def _not_toml(text: str, problem: str) -> ClaimError:
    place, found = None, ""
    if at := re.search(r"at line (\d+), column (\d+)", problem):
        line, column = text.split("\n")[int(at[1]) - 1], int(at[2])
        place, found = Place(line, column - 1, column), line[column - 1 : column]
    if problem.startswith("Unescaped"):
        remedy = "LaTeX is not read, and a backslash in a note needs 'single quotes'."
    elif text.lstrip().startswith("{"):
        remedy = "Results in JSON go to `verify`, `show`, `diff` and `report`."
    elif "\r" in text.replace("\r\n", ""):
        remedy, place = "Save the file with LF or CRLF line ends.", None
    elif not found.isascii() and not found.isprintable():
        remedy = f"Delete the {unicodedata.name(found, 'character').lower()} there, or make it a plain space."
    else:
        remedy = "Put text in straight double quotes, and start each claim with `[[claim]]`."
    return ClaimError(f"this is not valid TOML: {problem}", remedy, place)


@dataclass(frozen=True)
class _Decimal:
    text: str

    def __str__(self) -> str:
        return self.text


def _checked(table: Table, keys: Collection[str]) -> Table:
    for key in table:
        if key not in keys:
            remedy = did_you_mean(key.lower(), keys, f"The keys are {', '.join(keys)}.")
            if key in _CLAIM_KEYS and "claim" in keys:
                remedy = "Start each claim with a line `[[claim]]`."
            raise ClaimError(f"`{key}` is not a key here", remedy)
    return table


def _text(table: Table, key: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str):
        raise ClaimError(f"`{key}` must be one string", f'Write `{key} = "..."`.')
    if key in CHOICES and key in table and value not in CHOICES[key]:
        remedy = did_you_mean(value.lower(), CHOICES[key], f"Write one of: {', '.join(CHOICES[key])}.")
        raise ClaimError(f"`{key}` cannot be `{value}`", remedy)
    return value.strip()


def _required(table: Table, key: str) -> str:
    if not (value := _text(table, key)):
        raise ClaimError(f"`{key}` is missing", f'Add `{key} = "..."`.')
    return value


def _items(table: Table, key: str) -> list[Any]:
    """One item may stand for a list of one."""
    value = table.get(key, [])
    return list(value) if isinstance(value, list | tuple) else [value]


def _all_of(kind: type, described: str, example: str) -> Callable[[Table, str], tuple[Any, ...]]:
    def read(table: Table, key: str) -> tuple[Any, ...]:
        if not all(isinstance(item, kind) for item in _items(table, key)):
            raise ClaimError(f"`{key}` must be a list of {described}", f"Write `{example.format(key)}`.")
        return tuple(_items(table, key))

    return read


_texts = _all_of(str, "strings", '{} = ["...", "..."]')
_tables = _all_of(dict, "tables", "[[{}]]")
