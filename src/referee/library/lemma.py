"""The results that proofs may cite: axioms, which are trusted, and theorems, whose proofs the tests check.

docs/library.md gives the format of an entry, and says where the files lie.
"""

import json
import tomllib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path
from typing import Any

from referee.kernel.fact import Fact, Origin, as_fact
from referee.kernel.proof import Rejected
from referee.language import Claim, Name, Notes, Statement, read_claim
from referee.language.parser import parse_abbreviation
from referee.language.terms import INTEGER, function_type
from referee.vocabulary import standard


@dataclass(frozen=True, eq=False)
class Lemma:
    name: str
    says: str
    states: str
    let: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    sample: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    valued: bool = False
    """Whether it also has a value, with nothing infinite in it, wherever its hypotheses hold."""
    proofs: Path | None = None
    """Of a theorem: the file that holds its proof."""

    @property
    def kind(self) -> str:
        return "theorem" if self.proofs else "axiom"

    @property
    def statement(self) -> Statement:
        return Statement(self.states, self.let, self.where, self.assume)

    @property
    def signatures(self) -> list[str]:
        """Its arbitrary functions, each as `f(k)`."""
        return [function.partition("=")[0].strip() for function in self.functions]

    def mentions(self, words: str) -> bool:
        """Whether each word is somewhere in its name, in what it says or in its statement, in any case."""
        text = " ".join((self.name, self.says, *self.let, *self.where, *self.assume, self.states)).casefold()
        return all(word in text for word in words.casefold().split())

    @property
    def evidence(self) -> dict[str, Any]:
        """Of a theorem: its `proof`, and the `lemmas` and `oracles` that the steps of that proof call on."""
        found = _read_json(self.proofs).get(self.name) if self.proofs else None
        if found is None:
            raise Rejected(f"{self.name} has no proof")
        return dict(found)

    @cached_property
    def claim(self) -> Claim:
        """The lemma at its sample functions, for the search."""
        statement = Statement(self.states, self.let + self.sample, self.functions + self.where, self.assume)
        return read_claim(statement, standard().lexicon, id=self.name, notes=Notes(note=self.says))

    @cached_property
    def symbols(self) -> tuple[Name, ...]:
        symbols = []
        for function in map(parse_abbreviation, self.functions):
            type = self.claim.scope.read(
                f"{function.name}({', '.join(['1'] * len(function.parameters))})"
            ).type.bare
            for _ in function.parameters:
                type = function_type(INTEGER, type)
            symbols.append(Name(function.name, type))
        return tuple(symbols)

    @cached_property
    def general(self) -> Claim:
        if not self.functions:
            return self.claim
        return read_claim(self.statement, standard().lexicon, id=self.name, functions=self.symbols)

    @cached_property
    def assumed(self) -> Fact:
        return as_fact(self.general, ("lemma", self.name), functions=self.symbols, valued=self.valued)

    @cached_property
    def fact(self) -> Fact:
        return replace(self.assumed, rests_on=self.assumed.rests_on | foundations(self.name))


@cache
def _read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


@cache
def library() -> dict[str, Lemma]:
    root = Path(__file__).parent
    packages = sorted({entry.module.rsplit(".", 1)[0] for entry in entry_points(group="referee.words")})
    tables = [(root / kind, path.name) for kind in ("axioms", "theorems") for path in (root / kind).iterdir()]
    tables.sort(key=lambda table: table[1])
    tables += [
        (Path(str(files(package))), name) for package in packages for name in ("lemmas.toml", "theorems.toml")
    ]
    lemmas: dict[str, Lemma] = {}
    for folder, file in tables:
        if file.endswith(".toml") and (folder / file).is_file():
            # No test of ours has checked the proofs of another package.
            is_proved = (
                "theorems" in (folder.name, file.removesuffix(".toml")) and root.parent in folder.parents
            )
            proofs = folder / f"{file.removesuffix('.toml')}.json" if is_proved else None
            for name, entry in tomllib.loads((folder / file).read_text(encoding="utf-8")).items():
                assert name not in lemmas, f"two lemmas are called {name}"
                lists = {key: tuple(value) for key, value in entry.items() if isinstance(value, list)}
                lemmas[name] = Lemma(name, **entry | lists, proofs=proofs)
    return lemmas


@cache
def foundations(name: str) -> frozenset[Origin]:
    """The axioms and oracles that a lemma rests on, through all that it cites."""
    if not (lemma := library()[name]).proofs:
        return frozenset({("axiom", name)})
    oracles = frozenset(("oracle", oracle) for oracle in lemma.evidence["oracles"])
    return oracles.union(*[foundations(cited) for cited in lemma.evidence["lemmas"]])
