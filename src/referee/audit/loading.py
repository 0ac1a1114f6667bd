"""From the names of papers, claim files and audit folders to the texts of their claims."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from referee.audit.claim import ClaimText
from referee.audit.folder import BUILT_IN, Folder, built_in, folder_at
from referee.audit.result import Unchecked
from referee.language import ClaimError, did_you_mean, within
from referee.language.claim_file import Entry, read_claim_file


def claim_texts(sources: Sequence[str | Path]) -> tuple[list[str], dict[str, ClaimText], list[Unchecked]]:
    """The ids of their claims; the texts of those, and of all that they may refer to; what they leave out."""
    files = {file.path.resolve(): file for source in sources or papers() for file in _files(source)}
    written: dict[str, ClaimText] = {}
    unchecked: list[Unchecked] = []
    for path, file in files.items():
        read = read_claim_file(file.path, file.name)
        unchecked += (Unchecked(source=s, reason=r, title=read.title) for s, r in read.unchecked)
        for entry in read.entries:
            enter(written, ClaimText(entry, file.folder, path))
    ids = list(written)
    # Other files of the same audit are there to be referred to. Their faults are not this run's.
    for file in _neighbours(files):
        with suppress(ClaimError):
            for entry in read_claim_file(file.path, file.name).entries:
                written.setdefault(entry.id, ClaimText(entry, file.folder))
    return ids, written, unchecked


def papers() -> list[str]:
    return sorted({path.parent.name for path in BUILT_IN.glob("properties/*/*.toml")})


def folder_named(path: str | Path) -> Folder:
    if not Path(path).is_dir():
        raise ClaimError(f"{path} is not a folder")
    return folder_at(Path(path))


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


def enter(written: dict[str, ClaimText], item: ClaimText) -> None:
    first = written.setdefault(item.entry.id, item)
    if first is not item:
        files = " and ".join(dict.fromkeys(filter(None, (first.entry.notes.file, item.entry.notes.file))))
        problem = f"two claims have the id `{item.entry.id}`"
        raise ClaimError(f"{files}: {problem}" if files else problem, "Give each claim an id of its own.")


def check_references(entry: Entry, ids: Collection[str]) -> None:
    references = {"of": filter(None, [entry.notes.of]), "uses": entry.notes.uses, "cites": entry.cites}
    for key, others in references.items():
        for other in others:
            with within(f"{entry.notes.file}: claim `{entry.id}`: {key}"):
                if other == entry.id:
                    raise ClaimError("a claim cannot refer to itself")
                if other not in ids:
                    raise ClaimError(f"there is no claim `{other}`", did_you_mean(other, ids))
