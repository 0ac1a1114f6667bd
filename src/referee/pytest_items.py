"""The tests that the pytest plugin collects. The first to run checks all of its audit's at once."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest
from filelock import FileLock

from referee.api import Audit, load
from referee.audit.loading import folder_named
from referee.audit.result import Result, Results
from referee.language import ClaimError
from referee.report.junit import account, complaint
from referee.runner.job import Stage

if TYPE_CHECKING:
    from referee.prove import Script

_AUDITS = pytest.StashKey[dict[Path, Audit]]()
_RESULTS = pytest.StashKey[dict[Path, Results | ClaimError]]()


class _AuditFile(pytest.File):
    def __init__(self, *, source: Path, **rest: Any) -> None:
        """`source` is the audit folder, or a claim file that lies in none."""
        super().__init__(**rest)
        self.source = source

    @property
    def audit(self) -> Audit:
        audits = self.config.stash.setdefault(_AUDITS, {})
        if self.source not in audits:
            audits[self.source] = load(self.source)
        return audits[self.source]

    @property
    def scripts(self) -> Mapping[str, "Script"]:
        """Those that were read with the claims, whatever has been edited since."""
        folder = next((claim.written.folder for claim in self.audit.values()), None)
        return (folder or folder_named(self.source)).scripts

    def collect(self) -> list[pytest.Item]:
        try:
            return [*self.tests()]
        except ClaimError as error:
            raise self.CollectError(str(error)) from None

    def tests(self) -> Iterator[pytest.Item]:
        raise NotImplementedError


class ClaimFile(_AuditFile):
    def tests(self) -> Iterator[pytest.Item]:
        here = self.path.resolve()
        ids = (id for id, claim in self.audit.items() if claim.written.path == here)
        return (ClaimTest.from_parent(self, name=id, file=self) for id in ids)


class ProofFile(_AuditFile):
    def tests(self) -> Iterator[pytest.Item]:
        module = ".".join(self.path.relative_to(self.source).with_suffix("").parts)
        for id, script in self.scripts.items():
            if script.run.__module__.partition(".")[2] == module:
                if id not in self.audit:
                    raise ClaimError(f"{self.path.name} proves `{id}`, and there is no such claim")
                yield ProofTest.from_parent(self, name=id, file=self)


class ClaimTest(pytest.Item):
    """Passes if the verdict is the recorded one; with no `expect`, if the claim is proved or survives."""

    def __init__(self, *, file: _AuditFile, **rest: Any) -> None:
        super().__init__(**rest)
        self.file = file

    def runtest(self) -> None:
        results = self._results()
        result = results[self.name]
        if fault := self.fault(result):
            pytest.fail(f"{fault}\n\n{account(result, results)}", pytrace=False)

    def fault(self, result: Result) -> str:
        return "" if result.passed else complaint(result)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def _results(self) -> Results:
        known, source = self.config.stash.setdefault(_RESULTS, {}), self.file.source
        if source not in known:
            try:
                is_shared = hasattr(self.config, "workerinput") and self.config.option.basetemp
                known[source] = self._shared() if is_shared else self._run()
            except ClaimError as error:
                known[source] = error
        if isinstance(results := known[source], ClaimError):
            pytest.fail(str(results), pytrace=False)
        return results

    def _run(self) -> Results:
        audit, source = self.file.audit, self.file.source
        tests = (
            item for item in self.session.items if isinstance(item, ClaimTest) and item.file.source == source
        )
        return Audit({test.name: audit[test.name] for test in tests}).run(
            fresh=self.config.getini("referee_fresh")
        )

    def _shared(self) -> Results:
        """Under xdist, one process runs the audit on all cores, and the others read its results."""
        name = sha256(bytes(self.file.source)).hexdigest()[:12]
        path = Path(self.config.option.basetemp).parent / f"referee-{name}.json"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.write_text(self._run().dumps(), encoding="utf-8")
        return Results.read(path)


class ProofTest(ClaimTest):
    """Passes if the checker accepts the script's own steps, whatever else proves the claim."""

    def fault(self, result: Result) -> str:
        if result.proof and result.proof.scripted:
            return ""
        script = self.file.scripts[self.name]
        broke = [warning for warning in result.warnings if warning.startswith(Stage.SCRIPT)]
        if script.refutes is not None and result.refutation and not broke:
            pytest.skip("the claim was refuted before its script was needed")
        return next(iter(broke), f"the script does not prove it: the claim is {result.verdict}")
