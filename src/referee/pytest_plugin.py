"""Makes tests of an audit folder's claims and derivations. pytest loads this in every project, so it only
looks at paths, and leaves the rest to `pytest_items`, which is imported once an audit is met.
"""

from __future__ import annotations

import re
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

_CLAIMS = re.compile(rb"^\s*\[\[claim\]\].*^\s*states\s*=", re.MULTILINE | re.DOTALL)
_SCRIPTS = re.compile(rb"\breferee\.proof\(|^from referee import .*\bproof\b", re.MULTILINE)
_HEAD_BYTES = 2**20


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("referee_fresh", "Check claims as `referee audit --fresh` does.", type="bool")


@pytest.hookimpl(hookwrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
    outcome = yield
    if file_path.suffix == ".toml" and not file_path.name.startswith("."):
        root = next((folder.parent for folder in file_path.parents if folder.name == "properties"), None)
        if (root or parent.session.isinitpath(file_path)) and _CLAIMS.search(_head(file_path)):
            from referee.pytest_items import ClaimFile

            outcome.force_result([ClaimFile.from_parent(parent, path=file_path, source=root or file_path)])
    elif re.fullmatch(r"(?!test_|conftest\.|__|\.).*\.py", file_path.name):
        root = next((folder.parent for folder in file_path.parents[:2] if folder.name == "proofs"), None)
        if root and (root / "properties").is_dir() and _SCRIPTS.search(_head(file_path)):
            from referee.pytest_items import ProofFile

            # It takes the place of pytest's own module, which could not import the file's siblings.
            outcome.force_result([ProofFile.from_parent(parent, path=file_path, source=root)])


def _head(path: Path) -> bytes:
    """With no zero bytes, so that UTF-16 matches too."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(_HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return b""
