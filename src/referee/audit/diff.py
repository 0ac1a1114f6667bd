"""What changed between two runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from referee.audit.result import Result, Results


@dataclass(frozen=True)
class Change:
    id: str
    kind: str
    """added, removed, statement, verdict or evidence."""
    old: str
    new: str


def diff(old: Results | str | Path, new: Results | str | Path) -> list[Change]:
    """Timings and counts of trials are no change."""
    before, after = (side if isinstance(side, Results) else Results.read(side) for side in (old, new))
    changes = [Change(r.id, "removed", r.verdict, "") for r in before.claims if r.id not in after.by_id]
    for result in after.claims:
        if result.id in before.by_id:
            changes += _changes(before[result.id], result)
        else:
            changes.append(Change(result.id, "added", "", result.verdict))
    return changes


def _changes(old: Result, new: Result) -> Iterator[Change]:
    if old.statement != new.statement:
        yield Change(new.id, "statement", str(old.statement), str(new.statement))
    if old.verdict != new.verdict:
        yield Change(new.id, "verdict", old.verdict, new.verdict)
    elif _evidence(old) != _evidence(new):
        before, after = _summary(old), _summary(new)
        yield Change(new.id, "evidence", before, after if after != before else f"{after}, but another one")


def _evidence(result: Result) -> object:
    proof = result.proof and (result.proof.data, result.proof.condition, result.trusts)
    return result.witness, proof, result.digits, result.no_value is None


def _summary(result: Result) -> str:
    parts = []
    if result.witness is not None:
        parts.append(f"the witness {result.refutation or result.witness}")
    if result.proof:
        cited = ", ".join((*result.trusts, *result.proof.cites))
        parts.append(f"a proof of {len(result.proof.lines)} lines" + (f" from {cited}" if cited else ""))
        parts += [f"the condition {result.proof.condition}"] * bool(result.proof.condition)
    if result.digits is not None:
        parts.append(f"agreement to {result.digits} digits")
    if result.no_value:
        parts.append(f"no value at {result.no_value.text}")
    return "; ".join(parts) or "trials alone"
