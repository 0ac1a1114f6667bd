"""A proof, as data. It holds only text, and shows nothing until `check_proof` has accepted it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from referee.language import ClaimError, Witness


class Rejected(Exception):
    """A proof, or one of its steps, is not accepted. That says nothing of whether the claim is true."""


@dataclass(frozen=True)
class Use:
    """A fact, with text for its variables. A function is given as `{"f(k)": "x^k"}`.

    `source` is `step` (also for a hypothesis), `lemma`, `claim`, or the name of a rule that makes facts.
    """

    source: str
    name: str
    values: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self.values.items())
        cited = f"({self.name})" if self.source == "step" else f"{self.source} {self.name}"
        return f"{cited} at {values}" if values else cited


@dataclass(frozen=True, kw_only=True)
class Step:
    """For all `let` that meet `assume`, `states`. It follows from the facts in `by`, after its own `steps`.

    With `choose`, the step shows that the integer in `let` exists, and later steps may use it. With
    `induction`, the step may use itself wherever that integer is smaller and not negative. With `rule`, that
    rule decides the step from `data`. A step with no `states` only adds the abbreviations in `where`.
    """

    name: str = ""
    states: str = ""
    let: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()
    choose: bool = False
    induction: str = ""
    steps: tuple["Step", ...] = ()
    by: tuple[Use, ...] = ()
    rule: str = ""
    data: tuple[str, ...] = ()

    def lines(self, depth: int) -> Iterator[tuple[int, str, str]]:
        if not self.states:
            yield from ((depth, f"write {line}", "") for line in self.where)
            return
        scope = f"{'for some' if self.choose else 'for all'} {'; '.join(self.let)}: " if self.let else ""
        given = f"if {' and '.join(self.assume)}, then " if self.assume else ""
        heading = f"({self.name}) {scope}{given}{self.states}"
        if self.steps or self.induction:
            yield depth, heading, f"by induction on {self.induction}" if self.induction else "as follows"
            yield from self.body(depth + 1, self.states)
        else:
            yield depth, heading, self.reason()

    def body(self, depth: int, states: str) -> Iterator[tuple[int, str, str]]:
        for step in self.steps:
            yield from step.lines(depth)
        yield depth, f"hence {states}", self.reason()

    def reason(self) -> str:
        cited = [str(use) for use in self.by if not use.name.startswith("let ") and use.name != "value"]
        return "by " + "; ".join([self.rule, *cited] if self.rule else cited or ["algebra"])


@dataclass(frozen=True, kw_only=True)
class Proof:
    """`root` has the claim itself for its statement, whatever its own `states` says.

    `valued` are the facts, if any are known, from which the statement has a value wherever the hypotheses
    hold. `easing` are steps that show parts of the claim's condition to hold. With `refutes`, the proof
    shows instead that this point meets the hypotheses and breaks the claim.
    """

    root: Step
    valued: tuple[Use, ...] | None = None
    easing: tuple[Step, ...] = ()
    refutes: Witness | None = None

    def lines(self) -> list[tuple[int, str, str]]:
        """The proof for a reader: each line's depth, statement and reason."""
        opening = [(0, f"induct on {self.root.induction}", "")] if self.root.induction else []
        ending = "the claim" if self.refutes is None else "the claim fails at this point"
        return [*opening, *self.root.body(0, ending)]

    def to_json(self) -> dict[str, Any]:
        valued = None if self.valued is None else [_written(asdict(use)) for use in self.valued]
        easing = _written({"easing": tuple(map(asdict, self.easing))})
        return {"root": _written(asdict(self.root)), "valued": valued, **easing, "refutes": self.refutes}

    @staticmethod
    def from_json(data: Any) -> "Proof":
        try:
            valued = None if data.get("valued") is None else tuple(map(_use, data["valued"]))
            refutes = None if data.get("refutes") is None else dict(data["refutes"])
            easing = tuple(map(_step, data.get("easing", ())))
            return Proof(root=_step(data["root"]), valued=valued, easing=easing, refutes=refutes)
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise ClaimError(f"the proof is malformed ({error})") from error


def _written(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _written(value) for key, value in part.items() if value}
    return [_written(item) for item in part] if isinstance(part, tuple) else part


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("expected text")
    return value


def _use(data: Any) -> Use:
    values = {_text(name): _text(value) for name, value in data.get("values", {}).items()}
    return Use(_text(data["source"]), _text(data["name"]), values)


def _step(data: Any) -> Step:
    each = {"steps": _step, "by": _use, "let": _text, "where": _text, "assume": _text, "data": _text}
    fields: dict[str, Any] = {
        key: tuple(map(each[key], value))
        if key in each
        else value is True
        if key == "choose"
        else _text(value)
        for key, value in data.items()
    }
    return Step(**fields)
