"""The code of an audit folder: `words.py`, `proofs/` and `numerics/`. Loading it runs it."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path, PurePosixPath
from platform import node
from threading import Lock
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from referee import vocabulary
from referee.audit.own_words import Vocabulary
from referee.audit.release import PACKAGE, fingerprint
from referee.audit.sources import Importer, Sources, forget, is_loaded, private_imports, read_sources
from referee.language import ClaimError, Witness

if TYPE_CHECKING:
    from referee.prove import Script

Comparisons = Callable[..., Iterable[tuple[str, Any, Any]]]
_Function = TypeVar("_Function", bound=Callable[..., Any])

BUILT_IN = PACKAGE / "papers" if (PACKAGE / "papers").is_dir() else PACKAGE.parents[1]
"""The audit of the two papers: inside a wheel's package, and at the root of a checkout."""

_versions: dict[Path, dict[str, "Folder"]] = {}
"""Of each folder that this process has read, by fingerprint. The one that was read last comes last."""
_reading = Lock()
_loading: ContextVar["Folder | None"] = ContextVar("loading", default=None)


def proof(
    id: str, *, induction: str = "", refutes: Witness | None = None
) -> Callable[[_Function], _Function]:
    """Mark `def script(d)` in `proofs/` as the derivation of the claim `id`.

    It may go by `induction` on a variable, or derive that the claim is false at the point `refutes`.
    """
    from referee.prove import Script

    def enter(run: _Function) -> _Function:
        script = Script(run, induction, refutes)
        if (folder := _loading.get()) and folder._scripts.setdefault(id, script) != script:
            raise ClaimError(f"`{id}` has a proof already")
        return run

    return _decorator(id, enter)


def numerics(id: str) -> Callable[[_Function], _Function]:
    """Mark `def check(claim, digits)` in `numerics/`, which yields `(label, closed_form, reference)`."""

    def enter(check: _Function) -> _Function:
        if folder := _loading.get():
            folder._checks.setdefault(id, []).append(check)
        return check

    return _decorator(id, enter)


def _decorator(id: object, enter: _Function) -> _Function:
    if not isinstance(id, str):
        raise ClaimError("the decorator needs a claim's id", 'Write `@referee.proof("id")`.')
    return enter


class Folder:
    """One version of a folder's code. After an edit, `folder_at` gives another.

    Its files form one package, so they import each other as `from .sibling import name`. They are all read at
    once, and each part is run when it is first asked for.
    """

    def __init__(self, root: Path, sources: Sources) -> None:
        self.root, self.sources, self.fingerprint = root, sources, fingerprint(sources)
        self._scripts: dict[str, Script] = {}
        self._checks: dict[str, list[Comparisons]] = {}
        self._package = f"referee_audit_{sha256(bytes(root)).hexdigest()[:12]}_{self.fingerprint}"
        sys.meta_path.insert(0, Importer(self._package, root, sources))

    def __reduce__(self) -> tuple[Any, ...]:
        # The built-in audit may lie elsewhere on another machine.
        return _same_version, (None if self.root == BUILT_IN else self.root, self.fingerprint)

    def require_unedited(self) -> None:
        if folder_at(self.root) is not self:
            problem = f"the code in {self.root} has been edited since its claims were read"
            raise ClaimError(problem, "Read them again, with `referee.load` or `referee.claim`.")

    @cached_property
    def vocabulary(self) -> vocabulary.Vocabulary:
        if "words.py" not in self.sources:
            return vocabulary.standard()
        words = getattr(self.module("words"), "WORDS", None)
        if not isinstance(words, vocabulary.Vocabulary):
            raise ClaimError(
                f"{self.root / 'words.py'} has no `WORDS`", "Add `WORDS = referee.Vocabulary()`."
            )
        return Vocabulary(words)

    @cached_property
    def scripts(self) -> dict[str, "Script"]:
        self._load("proofs")
        return self._scripts

    @cached_property
    def checks(self) -> dict[str, list[Comparisons]]:
        self._load("numerics")
        return self._checks

    def module(self, name: str) -> ModuleType:
        """One of the folder's files, as in `module("numerics.lrnn.figures")`."""
        token = _loading.set(self)
        try:
            with private_imports(self._package, self.root, self.sources):
                return import_module(f"{self._package}.{name}")
        except (Exception, SystemExit) as error:
            raise ClaimError(f"{self.root} cannot be loaded: {self.explained(error)}") from error
        finally:
            _loading.reset(token)

    def source_of(self, function: Callable[..., object]) -> str:
        """The text of the file that defines it, as that was read."""
        path = Path(inspect.getfile(function))
        name = path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else ""
        return decode_source(self.sources.get(name) or path.read_bytes())

    def explained(self, error: BaseException) -> str:
        """An error, after the last line of the folder's own code that it passed through."""
        places = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((Path(error.filename), error.lineno))
        own = [
            f"{path.relative_to(self.root).as_posix()}, line {line}: "
            for path, line in places
            if path.is_relative_to(self.root) and path.relative_to(self.root).as_posix() in self.sources
        ]
        return "".join(own[-1:]) + described(error)

    def _load(self, part: str) -> None:
        for path in sorted(map(PurePosixPath, self.sources)):
            if path.parent.parts[:1] == (part,) and is_loaded(path.name):
                self.module(".".join(path.with_suffix("").parts))


def described(error: BaseException) -> str:
    """Our own errors speak for themselves; any other needs its name."""
    if type(error).__module__.startswith("referee."):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def folder_at(root: Path) -> Folder:
    """The folder's code as it is now."""
    root = root.resolve()
    with _reading:
        sources, versions = read_sources(root), _versions.setdefault(root, {})
        key, last = fingerprint(sources), next(reversed(versions.values()), None)
        if last and last.fingerprint != key:
            forget(root, last.sources)
        versions[key] = folder = versions.pop(key, None) or Folder(root, sources)
    return folder


def built_in() -> Folder:
    return folder_at(BUILT_IN)


def _same_version(root: Path | None, key: str) -> Folder:
    """In a worker, the code that a job was made with. One that has read it before needs no file."""
    root = root or BUILT_IN
    with _reading:
        held = _versions.get(root, {}).get(key)
    if (folder := held or folder_at(root)).fingerprint != key:
        problem = f"the code in {root} on {node()} is not the code that the claim was read with"
        remedy = "If it was edited during the run, run again. On a cluster, give each machine the same copy."
        raise ClaimError(problem, remedy)
    return folder
