"""From names, claim files, audit folders and Python arguments to claims that are ready to run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from referee.audit.claim import Catalogue, Claim, Written
from referee.audit.folder import BUILT_IN, Folder, built_in, folder_at
from referee.audit.result import Results, Unchecked
from referee.language import ClaimError, did_you_mean, within
from referee.language.claim_file import read_claim_file, read_entries
from referee.vocabulary import standard


@dataclass(frozen=True, eq=False)
class Audit(Mapping[str, Claim]):
    """Claims by id, in the order of their files."""

    claims: Mapping[str, Claim]
    unchecked: tuple[Unchecked, ...] = ()
    paths: Mapping[str, Path] = field(default_factory=dict)
    """The file of each claim."""

    def __getitem__(self, id: str) -> Claim:
        return self.claims[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    def select(self, *patterns: str) -> "Audit":
        """The claims whose ids match any of these globs. Each must match something."""
        chosen: set[str] = set()
        for pattern in patterns:
            matches = [pattern] if pattern in self else [id for id in self if fnmatchcase(id, pattern)]
            if not matches:
                raise ClaimError(f"no claim matches `{pattern}`", did_you_mean(pattern, self))
            chosen.update(matches)
        return replace(self, claims={id: self[id] for id in self if id in chosen}, unchecked=())

    def run(self, **options: Any) -> Results:
        """The options are those of `referee.run`."""
        from referee.audit.running import run

        return run(self, **options)


def load(*sources: str | Path) -> Audit:
    """The claims of built-in papers by name, of claim files and of audit folders. With none, both papers.

    The Python files of an audit folder are code that gets run. A claim file alone never runs any.
    """
    files = {file.path.resolve(): file for source in sources or papers() for file in _files(source)}
    written: dict[str, Written] = {}
    paths: dict[str, Path] = {}
    unchecked: list[Unchecked] = []
    for path, file in files.items():
        read = read_claim_file(file.path, file.name)
        unchecked += (Unchecked(source=s, reason=r, title=read.title) for s, r in read.unchecked)
        for entry in read.entries:
            _enter(written, Written(entry, file.folder))
            paths[entry.id] = path
    # Other files of the same audit are there to be referred to. Their faults are not this run's.
    for file in _neighbours(files):
        with suppress(ClaimError):
            for entry in read_claim_file(file.path, file.name).entries:
                written.setdefault(entry.id, Written(entry, file.folder))
    return Audit(_read(written, paths), tuple(unchecked), paths)


def claim(
    states: Any,
    *,
    let: str | Sequence[str] = (),
    assume: Any = (),
    where: str | Sequence[str] = (),
    steps: Sequence[Any] = (),
    cites: Iterable[Claim] = (),
    at: Sequence[Mapping[str, Any]] | Mapping[str, Any] = (),
    id: str = "claim",
    audit: str | Path | None = None,
) -> Claim:
    """A claim with the keys of a claim file. `at` is the file's `try`; `audit` is a folder with own words.

    The statement, the hypotheses and the steps may be SymPy's. A step that is a SymPy expression, not a
    relation, is said to equal the side before it.
    """
    cited = list(cites)
    table = {"id": id, "let": let, "where": where, "try": at, "cites": [other.id for other in cited]}
    folder, said = (
        folder_named(audit) if audit else None,
        {"states": states, "assume": assume, "steps": steps},
    )
    if not _is_text([*said.values()]):
        from referee.audit.from_sympy import in_text

        said = in_text(table, folder.vocabulary if folder else standard(), **said)
    written: dict[str, Written] = {}
    for other in cited:
        for item in other.catalogue.written.values():
            _enter(written, item)
    entries = read_entries(table | said)
    for entry in entries:
        _enter(written, Written(entry, folder))
    return _read(written, [entry.id for entry in entries])[id]


def papers() -> list[str]:
    return sorted({path.parent.name for path in BUILT_IN.glob("properties/*/*.toml")})


def folder_named(path: str | Path) -> Folder:
    if not Path(path).is_dir():
        raise ClaimError(f"{path} is not a folder")
    return folder_at(Path(path))


def _is_text(value: Any) -> bool:
    return all(map(_is_text, value)) if isinstance(value, list | tuple) else isinstance(value, str | dict)


@dataclass(frozen=True)
class _File:
    path: Path
    name: str
    folder: Folder | None


def _files(source: str | Path) -> list[_File]:
    path = Path(source)
    if source in papers():
        return _under(BUILT_IN / "properties" / path, BUILT_IN, built_in())
    if path.is_dir():
        if files := _under(path / "properties", Path(), folder_named(path)):
            return files
        remedy = "An audit folder keeps them in `properties/`. Name a claim file, or run `referee init`."
        raise ClaimError(f"there are no claim files in {path / 'properties'}", remedy)
    if not path.exists():
        known = [*papers(), *map(str, path.parent.glob("*.toml"))]
        remedy = f"Give a claim file, an audit folder or one of: {', '.join(papers())}."
        raise ClaimError(f"there is no file or folder {source}", did_you_mean(str(source), known, remedy))
    return [_File(path, str(path), None)]


def _under(directory: Path, base: Path, folder: Folder | None) -> list[_File]:
    """Editors, Jupyter and archivers leave hidden copies, which are not claim files."""
    return [
        _File(path, (path.relative_to(base) if base.name else path).as_posix(), folder)
        for path in sorted(directory.rglob("*.toml"))
        if not any(part.startswith(".") for part in path.relative_to(directory).parts)
    ]


def _neighbours(files: Mapping[Path, _File]) -> Iterator[_File]:
    homes = {
        (home, file.folder)
        for path, file in files.items()
        if (home := next((parent for parent in path.parents if parent.name == "properties"), None))
    }
    for home, folder in sorted(homes, key=lambda pair: pair[0]):
        yield from (file for file in _under(home, home.parent, folder) if file.path not in files)


def _enter(written: dict[str, Written], item: Written) -> None:
    first = written.setdefault(item.entry.id, item)
    if first is not item:
        files = " and ".join(dict.fromkeys(filter(None, (first.entry.notes.file, item.entry.notes.file))))
        problem = f"two claims have the id `{item.entry.id}`"
        raise ClaimError(f"{files}: {problem}" if files else problem, "Give each claim an id of its own.")


def _read(written: Mapping[str, Written], ids: Iterable[str]) -> dict[str, Claim]:
    catalogue = Catalogue(written)
    claims = {id: catalogue[id] for id in ids}
    for id in claims:
        entry = written[id].entry
        references = {"of": filter(None, [entry.notes.of]), "uses": entry.notes.uses, "cites": entry.cites}
        for key, others in references.items():
            for other in others:
                with within(f"{entry.notes.file}: claim `{id}`: {key}"):
                    if other == id:
                        raise ClaimError("a claim cannot refer to itself")
                    if other not in written:
                        raise ClaimError(f"there is no claim `{other}`", did_you_mean(other, written))
    return claims
