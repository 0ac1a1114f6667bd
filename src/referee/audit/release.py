"""Tells one copy of referee from another, since all the processes of a run must have the same."""

from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from platform import node

PACKAGE = Path(__file__).resolve().parents[1]


def fingerprint(files: Mapping[str, bytes]) -> str:
    """Of files by name. Line ends do not count, since git changes them from one system to another."""
    digest = sha256()
    for name, contents in sorted(files.items()):
        digest.update(name.encode(errors="replace") + sha256(contents.replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()[:12]


def _release() -> str:
    """The version alone would miss an edit to a checkout. The built-in audit is a folder like any other."""
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("[!.]*")}
    names = (name for name in paths if name.endswith((".py", ".toml")) and not name.startswith("papers/"))
    return f"{version('referee')} ({fingerprint({name: paths[name].read_bytes() for name in names})})"


RELEASE = _release()
"""Read as referee is imported, so it stays that of the code in memory."""


def require_release(release: str) -> None:
    """In a worker, given the release that made a job."""
    if release != RELEASE:
        from referee.language import ClaimError

        problem = f"the job is from referee {release}, and its worker on {node()} has {RELEASE}"
        remedy = "Restart Python after referee changes. On a cluster, give each machine the same referee."
        raise ClaimError(problem, remedy)
