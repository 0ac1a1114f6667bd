"""The results format. A report is made from these alone, and they are all that a results file holds."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from referee.language import ClaimError, Statement, Witness, did_you_mean, within
from referee.language.claim_file import read_text

FORMAT = 2
"""Rises only when a key changes its meaning. Readers ignore keys that they do not know."""

MAX_RESULTS_BYTES = 256 * 2**20


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    SURVIVED = "survived"
    UNDECIDED = "undecided"
    ERROR = "error"


@dataclass(frozen=True, kw_only=True)
class Link:
    """One comparison of a statement or a hypothesis, at a point. A statement with no sides has only text."""

    text: str
    holds: bool | None = None
    """Absent if the sides are too close to call."""
    at: dict[str, str] = field(default_factory=dict)
    """The indices inside `all` or `any`; of two matrices, the `entry` that is shown."""
    left: str = ""
    right: str = ""
    left_value: str = ""
    """Exact if that is short, and otherwise with enough digits to tell the sides apart."""
    right_value: str = ""
    sign: str = ""
    """How the values do compare: `<`, `>`, `==`, `!=`, or `~` if too close to call."""
    gap: str = ""
    """The absolute difference of the sides."""

    @property
    def values(self) -> str:
        """As in `1.41421 > 1.27324`."""
        if self.sign:
            return f"{self.left_value} {self.sign} {self.right_value}"
        return f"{self.text} is {({True: 'true', False: 'false', None: 'too close to call'})[self.holds]}"


@dataclass(frozen=True, kw_only=True)
class Table:
    """A term's values as its index grows or nears a point. No verdict rests on them."""

    term: str
    index: str
    at: str = ""
    """The claim's variables, as text."""
    rows: tuple[tuple[str, str], ...] = ()
    """A value of the index, and the term's certain digits there. A row that has no value is left out."""


@dataclass(frozen=True, kw_only=True)
class Point:
    """An exact point, and what the claim does there."""

    values: Witness
    text: str = ""
    """As a person would write it: `n = 1, W = diag(1, 0)`."""
    outcome: str = ""
    """violated, holds, tied, no value, excluded or unsure."""
    reason: str = ""
    link: Link | None = None
    """The comparison that fails, or that comes nearest to failing."""
    also: tuple[Link, ...] = ()
    """The other comparisons that make the statement false, as the premise of `implies` does."""
    hypotheses: tuple[Link, ...] = ()
    margin: float | None = None
    """The statement's relative slack as the search measured it: negative where it is broken."""
    iterates: tuple[Table, ...] = ()
    """Of a violation, the first and last terms of each sequence."""

    def __str__(self) -> str:
        indices = [f"{name} = {value}" for name, value in self.link.at.items()] if self.link else []
        place = ", ".join(filter(None, [self.text, *indices]))
        return ": ".join(filter(None, [place, self.link.values if self.link else self.reason]))


@dataclass(frozen=True, kw_only=True)
class Line:
    depth: int
    statement: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Argument:
    """A derivation that the checker accepted."""

    data: Any
    """What the checker reads. The other keys are for people, and `verify` compares them with it."""
    lines: tuple[Line, ...] = ()
    lemmas: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    oracles: tuple[str, ...] = ()
    """With the axioms, what it takes on trust, in its own steps and in the proofs of its lemmas."""
    cites: tuple[str, ...] = ()
    """The ids of the claims that it rests on."""
    condition: str = ""
    """Where the claim has a value. Empty if that is everywhere. In format 1 it leaves out the hypotheses."""
    merely_cited: bool = False
    """The claim is an instance of one lemma."""
    scripted: bool = False
    """It came from a script in `proofs/`, not from the automatic prover."""


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """One check of `numerics/`: a closed form against its reference."""

    label: str
    digits: int


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What was found at points. `refutation`, `worst`, `example` and `no_value` are certified."""

    trials: int = 0
    reason: str = ""
    """Why no more was found. Of a result, why the verdict is `undecided` or `error`."""
    refutation: Point | None = None
    """The witness, with the failing link and each hypothesis."""
    worst: Point | None = None
    example: Witness | None = None
    """A point at which the hypotheses are certified and the statement has a value."""
    coverage: dict[str, str] = field(default_factory=dict)
    tightest: Point | None = None
    no_value: Point | None = None
    suspect: Point | None = None
    """A likely violation that could not be certified."""


@dataclass(frozen=True, kw_only=True)
class _Heading:
    """A class of its own, so that these keys come before those of the evidence."""

    id: str
    verdict: Verdict
    statement: Statement


@dataclass(frozen=True, kw_only=True)
class Result(Evidence, _Heading):
    seconds: float = 0.0
    warnings: tuple[str, ...] = ()
    """What went wrong without deciding the verdict, such as a script's proof that broke."""

    witness: Witness | None = None
    proof: Argument | None = None
    """Of a refuted claim, the argument that it is false at the witness."""
    trusts: tuple[str, ...] = ()
    """Every lemma that the proof rests on, through all the claims that it cites."""
    axioms: tuple[str, ...] = ()
    """The unproved lemmas that those rest on, or are."""
    oracles: tuple[str, ...] = ()
    """The procedures with no certificate that the proof rests on likewise, or that the witness may need."""
    tried: tuple[Point, ...] = ()
    """The points of `try` and `--at`."""
    growth: tuple[Table, ...] = ()
    """Of an undecided claim, how the term of each `limit` or `bounded` behaves."""
    digits: int | None = None
    agreements: tuple[Agreement, ...] = ()

    title: str = ""
    """The title of the claim's file: its paper."""
    file: str = ""
    source: str = ""
    note: str = ""
    role: str = "result"
    scope: str = "as printed"
    of: str = ""
    uses: tuple[str, ...] = ()
    refuted_uses: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    """The ids of the steps of its derivation."""
    first_false_step: str = ""
    expect: str = ""
    hidden_words: tuple[str, ...] = ()
    """The functions of ours that its audit has given another meaning."""
    own_words: bool = False
    """The statement or its evidence cannot be read without its audit's `words.py`."""

    @property
    def is_conditional(self) -> bool:
        """Whether it stands only where it has a value, which may not be everywhere."""
        stands = self.verdict in (Verdict.PROVED, Verdict.SURVIVED)
        return stands and bool(self.no_value or (self.proof and self.proof.condition))

    @property
    def passed(self) -> bool:
        """Whether the verdict is the expected one: with no `expect`, proved or survived."""
        expected = self.expect or Verdict.SURVIVED
        return self.verdict == expected or (self.verdict, expected) == (Verdict.PROVED, Verdict.SURVIVED)


def rested_on(result: Result, by_id: Mapping[str, Result]) -> list[Result]:
    """The result itself, and each claim that its proof cites, directly or through others."""
    found, seen = [result], {result.id}
    for each in found:
        fresh = [id for id in (each.proof.cites if each.proof else ()) if id in by_id and id not in seen]
        seen.update(fresh)
        found += map(by_id.__getitem__, fresh)
    return found


def with_trust(results: Sequence[Result]) -> tuple[Result, ...]:
    """Each result that has a proof, with what that rests on through all the claims that it cites."""
    by_id = {result.id: result for result in results}

    def closed(result: Result) -> Result:
        proofs = [each.proof for each in rested_on(result, by_id) if each.proof]
        lemmas, axioms, oracles = (
            tuple(sorted({name for proof in proofs for name in getattr(proof, kind)}))
            for kind in ("lemmas", "axioms", "oracles")
        )
        return replace(result, trusts=lemmas, axioms=axioms, oracles=oracles if proofs else result.oracles)

    return tuple(map(closed, results))


def _from_format_1(result: Result) -> Result:
    """There `0...10` stood for `0..0.10`, and every lemma was an axiom."""
    let = tuple(re.sub(r"\.\.\.(?=\d)", "..0.", line) for line in result.statement.let)
    proof = result.proof and replace(result.proof, axioms=result.proof.lemmas)
    return replace(result, statement=replace(result.statement, let=let), proof=proof)


@dataclass(frozen=True, kw_only=True)
class Unchecked:
    source: str
    reason: str
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Results:
    """The results of one run. `results["id"]` is one claim's."""

    format: int = FORMAT
    referee: str = ""
    """The release that made them."""
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)
    claims: tuple[Result, ...]
    unchecked: tuple[Unchecked, ...] = ()
    unfinished: tuple[str, ...] = ()
    """The ids that an interrupted run did not reach."""

    def __getitem__(self, id: str) -> Result:
        return self.by_id[id]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.claims)

    @cached_property
    def by_id(self) -> dict[str, Result]:
        return {result.id: result for result in self.claims}

    def find(self, id: str) -> Result:
        """Like `results[id]`, for an id that a user typed."""
        if id not in self.by_id:
            raise ClaimError(f"there is no claim `{id}` in these results", did_you_mean(id, self.by_id))
        return self[id]

    @property
    def titles(self) -> list[str]:
        return [title for title in dict.fromkeys(result.title for result in self.claims) if title]

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(result.verdict for result in self.claims)

    @property
    def passed(self) -> bool:
        return not self.unfinished and all(result.passed for result in self.claims)

    def to_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda items: {k: v for k, v in items if v is not None})

    def dumps(self) -> str:
        return json.dumps(self.to_json(), indent=1, allow_nan=False) + "\n"

    @staticmethod
    def from_json(data: object) -> "Results":
        from pydantic import TypeAdapter, ValidationError

        if (
            isinstance(data, dict)
            and isinstance(data.get("format"), int)
            and not 1 <= data["format"] <= FORMAT
        ):
            raise ClaimError(f"these results have format {data['format']}", "Upgrade referee to read them.")
        try:
            results = TypeAdapter(Results).validate_python(data)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "the top level"
            raise ClaimError(f"these are not referee's results: at {place}: {first['msg']}") from None
        if len(results.by_id) < len(results.claims):
            [(repeated, _)] = Counter(result.id for result in results.claims).most_common(1)
            raise ClaimError(f"two results have the id `{repeated}`")
        if results.format == 1:
            return replace(results, claims=with_trust([*map(_from_format_1, results.claims)]))
        return results

    @staticmethod
    def read(path: str | Path) -> "Results":
        with within(str(path)):
            text = read_text(Path(path), MAX_RESULTS_BYTES)
            try:
                data = json.loads(text, parse_constant=int)  # JSON has no NaN.
            except (ValueError, RecursionError) as error:
                remedy = "Make results with `referee audit --json > results.json`."
                raise ClaimError(f"this is not JSON: {error}", remedy) from None
            return Results.from_json(data)

    @staticmethod
    def schema() -> dict[str, Any]:
        from pydantic import TypeAdapter

        return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | TypeAdapter(
            Results
        ).json_schema()
