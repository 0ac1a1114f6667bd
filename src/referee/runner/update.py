"""Records verdicts and witnesses in the claim files, keeping their comments and layout, and saves proofs.

A record is never given up for less. A claim file does not say which text a verdict was recorded for, so only
evidence can show that a claim has changed: a proof, a refutation, or a witness that no longer breaks it.
"""

from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit

from referee.audit import files, saved_proofs
from referee.audit.claim import ClaimText, LoadedClaim
from referee.audit.folder import Folder
from referee.audit.result import Result, Results, Verdict
from referee.audit.witness_text import completed
from referee.check import Outcome, examine
from referee.language import ClaimError
from referee.language.claim_file import Entry, encoding_of, read_claim_file, read_text
from referee.runner.worker import Failed, OutOfTime, shared_pool

_STRENGTH: dict[str, int] = {Verdict.PROVED: 2, Verdict.REFUTED: 2, Verdict.SURVIVED: 1}

_MEND_THE_WITNESS = "\n  See that its `witness` can be read, and gives each variable."

Change = Mapping[str, Any]
"""The new value of each key that changes. None removes it."""


class _Witness(Enum):
    """What a recorded witness does to the claim as it now stands."""

    BREAKS = auto()
    HARMLESS = auto()
    UNKNOWN = auto()


@dataclass
class Update:
    results: Results
    """With what the files now expect."""
    changed: list[Path] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    """By id, why a record was left as it was, though the run's verdict is another."""
    failures: dict[Path, ClaimError] = field(default_factory=dict)


def check(audit: Mapping[str, LoadedClaim]) -> None:
    """Refuse, before the run, a file that could not take its verdicts."""
    scripted = {f for id, claim in audit.items() if (f := claim.written.folder) and id in f.scripts}
    proofs = sorted(map(saved_proofs.path_in, scripted))
    for path in (*dict.fromkeys(filter(None, (claim.written.path for claim in audit.values()))), *proofs):
        files.check(path)
        with files.locked(path):
            if path in proofs:
                saved_proofs.entries(path)


def update(audit: Mapping[str, LoadedClaim], results: Results) -> Update:
    """Each file is written whatever becomes of the others."""
    done, by_file = Update(results), dict[Path, list[Result]]()
    ours = [result for result in results.claims if result.id in audit]
    for result in ours:
        if path := audit[result.id].written.path:
            by_file.setdefault(path, []).append(result)
    for path, found in by_file.items():
        with _apart(path, done):
            _update_file(path, found, audit, done)
    by_folder: dict[Folder, dict[Any, object]] = {}
    for result in (result for result in ours if result.id not in done.kept):
        if result.proof and result.proof.scripted and (folder := audit[result.id].written.folder):
            by_folder.setdefault(folder, {})[audit[result.id]] = result.proof.data
    for folder, proofs in by_folder.items():
        with _apart(path := saved_proofs.path_in(folder), done):
            done.changed += [path] * saved_proofs.save(folder, proofs)
    return done


@contextmanager
def _apart(path: Path, done: Update) -> Iterator[None]:
    try:
        yield
    except ClaimError as error:
        done.failures[path] = error


def _update_file(path: Path, results: list[Result], audit: Mapping[str, LoadedClaim], done: Update) -> None:
    witnesses = {result.id: _old_witness(audit[result.id], result) for result in results}
    searched = done.results.options["search"]
    changes: dict[str, Change] = {}
    expected: dict[str, str] = {}
    # Each verdict is weighed against the file as it is now, which another run or an editor may have changed.
    with files.locked(path):
        entries = {entry.id: entry for entry in read_claim_file(path).entries}
        for result in results:
            then, now = audit[result.id].written.entry, entries.get(result.id)
            if not now or (now.statement, now.shared) != (then.statement, then.shared):
                done.kept[result.id] = "it was edited during the run. Run again to record its verdict."
                continue
            witness = witnesses[result.id] if now.saved == then.saved else _Witness.UNKNOWN
            if reason := _reason_to_keep(now, entries, result.verdict, witness, searched):
                done.kept[result.id], expected[result.id] = reason, now.notes.expect
            else:
                changes[result.id], expected[result.id] = _change(now, result, witness), result.verdict
        done.changed += [path] * _rewrite(path, changes)
    claims = (replace(r, expect=expected.get(r.id, r.expect)) for r in done.results.claims)
    done.results = replace(done.results, claims=tuple(claims))


def _old_witness(claim: LoadedClaim, result: Result) -> _Witness:
    """It is examined apart from the run, which may have ignored it or had no time for it."""
    if claim.written.entry.saved is None:
        return _Witness.UNKNOWN
    if claim.written.entry.saved == result.witness and not result.proof:
        return _Witness.BREAKS
    with shared_pool().worker() as worker, suppress(Failed, OutOfTime):
        found: list[_Witness] = [*worker.run(partial(_examining, claim.written))]
        return found[0]
    return _Witness.UNKNOWN


def _examining(written: ClaimText) -> Iterator[_Witness | None]:
    claim = written.read()
    yield None
    try:
        outcome = examine(claim, completed(claim, written.entry.saved or {})).outcome
    except ClaimError:  # It may be one slip of the keys away from breaking the claim.
        outcome = Outcome.UNSURE
    # A tie counts as harmless: the sides were told apart, with no more precision, when it was recorded.
    meanings = {Outcome.VIOLATED: _Witness.BREAKS, Outcome.UNSURE: _Witness.UNKNOWN}
    yield meanings.get(outcome, _Witness.HARMLESS)


def _reason_to_keep(
    record: Entry, entries: Mapping[str, Entry], verdict: Verdict, witness: _Witness, searched: bool
) -> str:
    expect, holder = record.notes.expect, record
    if verdict == expect:
        return ""
    if verdict is Verdict.ERROR:
        return "an error is never recorded."
    if witness is _Witness.BREAKS and verdict is not Verdict.REFUTED:
        return f"its witness still breaks it, but this run gave `{verdict}`. Leave out --fresh and --budget."
    if verdict is Verdict.UNDECIDED and not searched:
        return "this run found no proof, and did not search. Run again without --no-search."
    # A step that stands has no `expect` of its own: that of its claim shows that it was checked.
    claim = entries.get(record.notes.of)
    if not expect and claim and claim.notes.expect and record.id in claim.steps:
        expect, holder = Verdict.SURVIVED, claim
    is_void = expect == Verdict.REFUTED and witness is _Witness.HARMLESS
    if is_void or _STRENGTH.get(verdict, 0) >= _STRENGTH.get(expect, 0):
        return ""
    return (
        f"it stands as `{expect}`, and this run gave only `{verdict}`."
        "\n  Run it with no limits, and with its folder's scripts if it has any."
        f"{_MEND_THE_WITNESS * (record.saved is not None)}"
        f"\n  If the new verdict is the right one, delete the `expect` of `{holder.id}` and run again."
    )


def _change(record: Entry, result: Result, witness: _Witness) -> Change:
    change: dict[str, Any] = {} if record.notes.expect == result.verdict else {"expect": result.verdict.value}
    # A refutation by an argument has no witness that a later run could replay.
    new = None if result.proof else result.witness
    may_go = witness is _Witness.HARMLESS or result.verdict is Verdict.PROVED or new is not None
    if may_go and witness is not _Witness.BREAKS and new != record.saved:
        change["witness"] = None if new is None else _inline(new)
    return change


def _rewrite(path: Path, changes: Mapping[str, Change]) -> bool:
    original = read_text(path)
    document = tomlkit.parse(original.replace("\r\n", "\n"))
    before = document.as_string()
    tables: Any = document.get("claim", [])
    for table in tables if isinstance(tables, list) else [tables]:
        id = table["id"].strip()
        _record(table, changes.get(id, {}))
        _record_steps(table, id, changes)
    if changed := (text := document.as_string()) != before:
        text = text.replace("\n", "\r\n" if "\r\n" in original else "\n")
        files.write(path, text.encode(encoding_of(path.read_bytes())))
    return changed


def _record_steps(table: MutableMapping[str, Any], id: str, changes: Mapping[str, Change]) -> None:
    """A step that is plain text becomes a table only when it has something unusual to record."""
    written = table.get("steps", [])
    for position, step in enumerate(written if isinstance(written, list) else [written]):
        change = changes.get(f"{id}/{position + 1}", {})
        if not isinstance(step, str):
            _record(step, change)
        elif change.get("expect") in (Verdict.REFUTED, Verdict.UNDECIDED):
            recorded = _inline({"states": step, **change})
            if isinstance(written, list):
                written[position] = recorded
            else:
                table["steps"] = recorded


def _record(table: MutableMapping[str, Any], change: Change) -> None:
    for key, value in change.items():
        if value is None:
            del table[key]
        else:
            _set(table, key, value)


def _set(table: Any, key: str, value: Any) -> None:
    """A new key goes after the last one, before the comments that introduce the next claim."""
    if key in table or not isinstance(table, tomlkit.items.Table):
        table[key] = value
        return
    body, trailing = table.value.body, []
    while body[-1][0] is None:
        trailing.append(body.pop())
    table[key] = value
    body += reversed(trailing)


def _inline(values: Mapping[str, Any]) -> Any:
    table = tomlkit.inline_table()
    table.update(values)
    return table
