"""Derives the library's theorems by the scripts in this folder, and saves the proofs beside their statements.

    python theorems/derive.py [NAME ...]

With no name, it derives those that have no proof yet. The script of `sum-last` is `def sum_last(d)` in any
file here, and a theorem with no script is left to the automatic prover.
"""

import json
import sys
from importlib import import_module
from pathlib import Path

from referee.check import Rejected
from referee.check.theorems import evidence_for, theory_without
from referee.library import library
from referee.prove import automatically, derive


def scripts():
    modules = (
        import_module(path.stem) for path in Path(__file__).parent.glob("*.py") if path.stem != "derive"
    )
    return {name.replace("_", "-"): script for module in modules for name, script in vars(module).items()}


def saved(path):
    return json.loads(path.read_bytes()) if path.exists() else {}


def resting_on(name):
    """The theorem, and those whose saved proofs lead to it."""
    paths = {lemma.proofs for lemma in library().values() if lemma.proofs}
    cited = {other: set(entry["lemmas"]) for path in paths for other, entry in saved(path).items()}
    found = {name}
    while more := {other for other, lemmas in cited.items() if lemmas & found} - found:
        found |= more
    return found


def save(theorem, evidence):
    entries = saved(theorem.proofs) | {theorem.name: evidence}
    kept = sorted(name for name in entries if name in library() and library()[name].proofs == theorem.proofs)
    lines = (f"{json.dumps(name)}:{json.dumps(entries[name], separators=(',', ':'))}" for name in kept)
    theorem.proofs.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def main(names):
    lacking = [name for name, lemma in library().items() if lemma.proofs and name not in saved(lemma.proofs)]
    by_name, status = scripts(), 0
    for theorem in (library()[name] for name in names or lacking):
        script, theory = by_name.get(theorem.name, automatically), theory_without(resting_on(theorem.name))
        try:
            evidence = evidence_for(theorem, derive(theorem.general, {}, script, theory=theory))
        except Rejected as error:
            print(f"{theorem.name}: {error}")
            status = 1
        else:
            save(theorem, evidence)
            print(f"{theorem.name}: proved from {', '.join(evidence['lemmas']) or 'no lemma'}")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
