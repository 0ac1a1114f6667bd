"""`proofs/saved.json`: what each script last derived, since checking a proof is quicker than finding it.

A saved proof is checked like any other, and is passed over once its claim or its script's file changes.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from referee.audit.folder import Folder
from referee.language import Claim


def path_in(folder: Folder) -> Path:
    return folder.root / "proofs" / "saved.json"


def saved_proof(folder: Folder, claim: Claim) -> object | None:
    entry = _entries(folder).get(claim.id)
    is_current = isinstance(entry, dict) and entry.get("of") == _fingerprint(folder, claim)
    return entry.get("proof") if isinstance(entry, dict) and is_current else None


def with_proofs(folder: Folder, proofs: Mapping[Claim, object]) -> bytes:
    """The file's contents once these are recorded, a line for each claim that still has a script."""
    fresh = {claim.id: {"of": _fingerprint(folder, claim), "proof": proof} for claim, proof in proofs.items()}
    entries = _entries(folder) | fresh
    kept = sorted(entries.keys() & folder.scripts.keys())
    lines = (f"{json.dumps(id)}:{json.dumps(entries[id], separators=(',', ':'))}" for id in kept)
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _fingerprint(folder: Folder, claim: Claim) -> str:
    source = folder.source_of(folder.scripts[claim.id].run)
    return sha256(f"{claim.statement}{source}".encode()).hexdigest()[:12]


def _entries(folder: Folder) -> dict[str, Any]:
    """A file that is missing or damaged only costs time."""
    try:
        return _read(path_in(folder), path_in(folder).stat().st_mtime_ns)
    except (OSError, ValueError, TypeError):
        return {}


@lru_cache(maxsize=4)
def _read(path: Path, modified: int) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))
