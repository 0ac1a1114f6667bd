"""What a Python user calls to make claims, load them and run them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from referee.audit.claim import Catalogue, ClaimText, LoadedClaim
from referee.audit.loading import check_references, claim_texts, enter, folder_named
from referee.audit.result import Result, Results, Unchecked
from referee.language import ClaimError, did_you_mean
from referee.language.claim_file import read_entries
from referee.runner.options import Options
from referee.runner.scheduler import Progress, run_claims
from referee.vocabulary import standard


class Claim(LoadedClaim):
    """Get one from `referee.claim` or `referee.load`."""

    def check(self, **options: Any) -> Result:
        """The verdict and its evidence. The options are those of `referee.run`."""
        return run(self, **options)[self.id]


@dataclass(frozen=True, eq=False)
class Audit(Mapping[str, Claim]):
    """Claims by id, in the order of their files."""

    claims: Mapping[str, Claim]
    unchecked: tuple[Unchecked, ...] = ()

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
        return run(self, **options)


def load(*sources: str | Path) -> Audit:
    """The claims of built-in papers by name, of claim files and of audit folders. With none, both papers.

    The Python files of an audit folder are code that gets run. A claim file alone never runs any.
    """
    ids, written, unchecked = claim_texts(sources)
    return Audit(_read(written, ids), tuple(unchecked))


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
    written: dict[str, ClaimText] = {}
    for other in cited:
        for item in other.catalogue.written.values():
            enter(written, item)
    entries = read_entries(table | said)
    for entry in entries:
        enter(written, ClaimText(entry, folder))
    return _read(written, [entry.id for entry in entries])[id]


def run(*claims: Claim | Audit, progress: Progress | None = None, **options: Any) -> Results:
    """Give each claim a verdict. Its steps, and the claims that its proof cites, are run too.

    The options are the command line's: `trials`, `budget`, `seed`, `seeds`, `jobs`, `fresh`, `digits`,
    `cluster`, `proof=False` and `search=False`. `progress` is told the jobs that are done, and their total.
    """
    audits = [each if isinstance(each, Audit) else Audit({each.id: each}) for each in claims]
    unchecked = tuple(row for audit in audits for row in audit.unchecked)
    return run_claims(
        [c for audit in audits for c in audit.values()], unchecked, Options(**options), progress
    )


def _is_text(value: Any) -> bool:
    return all(map(_is_text, value)) if isinstance(value, list | tuple) else isinstance(value, str | dict)


def _read(written: Mapping[str, ClaimText], ids: Iterable[str]) -> dict[str, Claim]:
    catalogue = Catalogue(written)
    claims = {id: Claim.read(written[id], catalogue) for id in ids}
    for id in claims:
        check_references(written[id].entry, written)
    return claims
