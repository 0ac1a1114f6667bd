import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from referee.cli import options
from referee.report.screen import Row, write

if TYPE_CHECKING:
    from referee.library import Lemma


def command(
    words: Annotated[
        list[str] | None, Argument(metavar="[WORD]...", help="A lemma's name, or words to look for.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the lemmas that proofs may cite, or those that mention each WORD. A name gives one in full."""
    from referee.language import did_you_mean
    from referee.library import library

    query = " ".join(words or ())
    named = library().get(query)
    found = [lemma for lemma in library().values() if lemma.mentions(query) and lemma is not named]
    if as_json:
        print(json.dumps([*map(_record, [named, *found] if named else found)], indent=1))
    elif named:
        write(_in_full(named))
        others = ", ".join(lemma.name for lemma in found)
        write([Row(), Row(f"Others that mention `{query}`: {others}", prose=True)] if found else [])
    elif found:
        write(row for lemma in found for row in _in_brief(lemma))
    else:
        remedy = did_you_mean(query, library(), "Try fewer or shorter words; with none, all are listed.")
        write([Row(f"No lemma mentions `{query}`. {remedy}", prose=True)])


def _in_brief(lemma: "Lemma") -> Iterator[Row]:
    yield Row(f"{lemma.name} ({lemma.kind})", style="bold")
    yield Row(lemma.says, 1, prose=True)
    if lemma.signatures:
        yield Row(f"for all functions {'; '.join(lemma.signatures)} of integers", 2)
    yield Row(str(lemma.statement), 2)


def _in_full(lemma: "Lemma") -> Iterator[Row]:
    from referee.check import Proof

    yield from _in_brief(lemma)
    if lemma.valued:
        yield Row("It has a finite value wherever its hypotheses hold.", 1)
    if lemma.proofs:
        record = _record(lemma)
        for key in ("cites", "axioms", "oracles"):
            yield Row(f"{key}: {', '.join(record[key]) or 'none'}", 1, prose=True)
        yield Row("proof:", 1)
        for depth, statement, reason in Proof.from_json(record["proof"]).lines():
            yield Row(f"{statement}    [{reason}]" if reason else statement, 2 + depth)


def _record(lemma: "Lemma") -> dict[str, Any]:
    from referee.library import foundations

    trusted = sorted(foundations(lemma.name))
    return {
        "name": lemma.name,
        "kind": lemma.kind,
        "says": lemma.says,
        "functions": lemma.signatures,
        **lemma.statement.to_json(),
        "valued": lemma.valued,
        "cites": lemma.evidence["lemmas"] if lemma.proofs else [],
        "axioms": [name for kind, name in trusted if kind == "axiom"],
        "oracles": [name for kind, name in trusted if kind == "oracle"],
        "proof": lemma.evidence["proof"] if lemma.proofs else None,
    }
