"""A whole report, from results alone, in the format that its file's name asks for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from referee.audit.files import Unwritable, writing
from referee.audit.result import Result, Results, Verdict
from referee.language import ClaimError
from referee.report import chart, markup, outputs
from referee.report.dossier import Dossier
from referee.report.exhibits import Exhibit, exhibits_of
from referee.report.findings import (
    HEADINGS,
    OF_FORMAT_1,
    by_severity,
    counted,
    foundations,
    heading_of,
    tally,
)
from referee.report.glossary import glossary
from referee.report.junit import junit
from referee.report.terminal import KINDS

_WRITERS = {".html": markup.HTML, ".md": markup.MARKDOWN, ".tex": markup.LATEX}
ENDINGS = (*_WRITERS, ".xml")

_FINDINGS = (
    "Results that fail as stated, or on the reading that is named.",
    "Steps of an argument that fail. The result that they serve may still be true.",
    "Misprints and small oversights that leave the result standing.",
    "Informal remarks that fail when they are made exact in the way that is shown.",
    "Statements of ours, not the authors', that turned out to be false.",
    "Claims that could not be run, or whose numerics disagree. This is no verdict on their truth.",
    "Claims that could not be put to the test, or whose likely violation could not be certified.",
)
_STANDING = {
    Verdict.PROVED: "Each has a derivation that the checker accepted.",
    Verdict.SURVIVED: "The search did not break these, and no proof was found. That is evidence, not proof.",
}


class Section(NamedTuple):
    heading: str
    meaning: str
    dossiers: list[Dossier]


def check_destinations(paths: Sequence[Path]) -> None:
    """So that a long run does not end with nowhere to put its report."""
    for path in paths:
        if path.suffix.lower() not in ENDINGS:
            raise ClaimError(
                f"{path} does not name a kind of report", f"End it in one of: {', '.join(ENDINGS)}."
            )
        with writing(path) as target:
            if not target.parent.is_dir():
                raise Unwritable(path, f"there is no folder {target.parent}", "Make it first.")
    outputs.check(paths)


def write_reports(results: Results, paths: Sequence[Path]) -> outputs.Failures:
    endings = {path: path.suffix.lower() for path in paths}
    kinds = {*endings.values()}
    exhibits = exhibits_of(results, with_plots=".html" in kinds) if kinds - {".xml"} else {}
    return outputs.save(
        (path, (junit(results) if ending == ".xml" else _filled(ending, results, exhibits)).encode())
        for path, ending in endings.items()
    )


def _filled(ending: str, results: Results, exhibits: Mapping[str, Exhibit]) -> str:
    def section(heading: str, meaning: str, group: list[Result]) -> Section:
        return Section(heading, meaning, [Dossier(each, results, exhibits.get(each.id)) for each in group])

    meanings = dict(zip(HEADINGS, _FINDINGS, strict=True))
    standing = {verdict: [each for each in results if each.verdict is verdict] for verdict in _STANDING}
    # Every value that a template prints goes through the writer, so a template cannot forget to escape one.
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_WRITERS[ending],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        comment_start_string="{##",
    )
    return templates.get_template(f"report{ending}").render(
        results=results,
        findings=[
            section(heading, meanings[heading], group) for heading, group in by_severity(results).items()
        ],
        standing=[section(v.title(), _STANDING[v], group) for v, group in standing.items() if group],
        verdicts=[verdict for verdict in Verdict if results.counts[verdict]],
        shown=[each.statement for each in results if heading_of(each) or each.scope == "repair"],
        counts=[*_counts(results)],
        glossary=glossary,
        chart=chart,
        anchor=markup.anchor,
        code=markup.Code,
        with_code=markup.with_code,
        counted=counted,
        foundations=foundations,
        tally=tally,
        of_format_1=OF_FORMAT_1,
    )


def _counts(results: Results) -> Iterator[tuple[str, dict[str, Counter[Verdict]]]]:
    """For each paper, the verdicts on each kind of claim."""
    for title in dict.fromkeys(result.title for result in results):
        kinds = {
            kind: Counter(each.verdict for each in results if each.title == title and each.scope in scopes)
            for kind, scopes in KINDS.items()
        }
        yield title, {kind: counts for kind, counts in kinds.items() if counts}
