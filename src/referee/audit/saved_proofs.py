"""`proofs/saved.json`: what each script last derived, since checking a proof is quicker than finding it.

A saved proof is checked like any other, and is passed over once its claim or its script's file changes.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from referee.audit import files
from referee.audit.folder import Folder
from referee.language import Claim, ClaimError
from referee.language.claim_file import read_claim_file


def path_in(folder: Folder) -> Path:
    return folder.root / "proofs" / "saved.json"


def saved_proof(folder: Folder, claim: Claim) -> object | None:
    """A file that is missing or damaged only costs time."""
    try:
        entry = _cached(path_in(folder), path_in(folder).stat().st_mtime_ns).get(claim.id)
    except (OSError, ClaimError):
        return None
    return entry["proof"] if entry and entry["of"] == _fingerprint(folder, claim) else None


def save(folder: Folder, proofs: Mapping[Claim, object]) -> bool:
    """Add these, and say whether the file changed. Any other proof stays as long as its claim does."""
    path = path_in(folder)
    with files.locked(path):
        before = entries(path)
        after = before | {
            claim.id: {"of": _fingerprint(folder, claim), "proof": proof} for claim, proof in proofs.items()
        }
        # The claims are read again, since another run may have saved the proof of a new one.
        with suppress(ClaimError):
            papers = map(read_claim_file, (folder.root / "properties").rglob("*.toml"))
            after = {e.id: after[e.id] for paper in papers for e in paper.entries if e.id in after}
        if changed := _contents(after) != _contents(before):
            files.write(path, _contents(after))
    return changed


def entries(path: Path) -> dict[str, Any]:
    """A damaged file is refused: after a failed merge, say, it still holds proofs."""
    with files.writing(path), suppress(ValueError, TypeError, AttributeError, RecursionError):
        found: dict[str, Any] = json.loads((path.read_bytes().strip() if path.exists() else b"") or b"{}")
        if all(entry.keys() >= {"of", "proof"} for entry in found.values()):
            return found
    remedy = "Mend it, or delete it and let the scripts derive the proofs again."
    raise files.Unwritable(path, "it is damaged, or is not a file that referee wrote", remedy)


@lru_cache(maxsize=4)
def _cached(path: Path, modified: int) -> dict[str, Any]:
    return entries(path)


def _contents(entries: Mapping[str, Any]) -> bytes:
    """A line for each claim."""
    lines = (f"{json.dumps(id)}:{json.dumps(entries[id], separators=(',', ':'))}" for id in sorted(entries))
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _fingerprint(folder: Folder, claim: Claim) -> str:
    source = folder.source_of(folder.scripts[claim.id].run)
    return sha256(f"{claim.statement}{source}".encode()).hexdigest()[:12]
