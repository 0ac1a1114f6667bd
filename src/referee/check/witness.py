"""Decides what a claim does at one exact point. Every `refuted` comes from here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

import numpy as np

from referee.arithmetic import NoValue, OutOfReach, Rigorous, Truth, Undecided, Value
from referee.arithmetic.rigorous import PRECISIONS
from referee.arithmetic.scalars import finite
from referee.check.formulas import in_numbers
from referee.language import Call, Claim, Expr, Variable, Witness
from referee.language.points import Written, read_point
from referee.vocabulary import CORE, Frame
from referee.vocabulary.domain import membership_test
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.optima import Bounding
from referee.vocabulary.oracles.optima.binders import as_attained, is_open
from referee.vocabulary.sequences import Members

_COSTLY_BITS = 256
"""Precision stops rising here for integrals, infinite sums and optima, most of which get no narrower."""
_WIDEST_TIE = 1e-6


class Outcome(Enum):
    VIOLATED = "violated"
    """The hypotheses hold and the statement is false."""
    HOLDS = "holds"
    """The hypotheses hold and the statement is true."""
    TIED = "tied"
    """The hypotheses hold and the statement has a value, but its sides agree to the highest precision."""
    NO_VALUE = "no value"
    """The hypotheses hold and the statement has no value."""
    EXCLUDED = "excluded"
    """A variable is outside its domain, or a hypothesis is false or has no value."""
    UNSURE = "unsure"
    """None of the above could be shown."""


@dataclass(frozen=True)
class Examination:
    outcome: Outcome
    reason: str = ""
    frame: Frame | None = None
    """The values at the last precision tried, if the hypotheses were shown to hold."""


def examine(claim: Claim, witness: Witness, precisions: Sequence[int] = PRECISIONS) -> Examination:
    """What `claim` does at `witness`. Raises `ClaimError` if the witness cannot be read."""
    claim, witness = in_numbers(claim, witness)
    point = read_point(claim, witness)
    found = Examination(Outcome.UNSURE)
    is_costly = any(map(_takes_a_limit, claim.conclusion.walk()))
    for bits in precisions:
        system = Rigorous(bits)
        try:
            with system.active():
                found = _examined(claim, point, system)
        except OutOfReach as error:
            return found if found.outcome is Outcome.TIED else Examination(Outcome.UNSURE, str(error))
        if found.outcome not in (Outcome.TIED, Outcome.UNSURE) or (is_costly and bits >= _COSTLY_BITS):
            break
    return found


def frame_at(claim: Claim, witness: Witness, system: Rigorous) -> Frame | None:
    """The values at a point that is shown to meet the hypotheses. Use it inside `with system.active()`."""
    values: dict[str, Value] = {}
    frame = _frame_for(claim)(system, values)
    with suppress(NoValue, Undecided):
        requirements = _requirements(claim, read_point(claim, witness), frame, values)
        return frame if all(truth is Truth.TRUE for _, truth in requirements) else None
    return None


def _frame_for(claim: Claim) -> type[Frame]:
    """The plain frame is quicker, and uses less of the stack."""
    terms = (*map(membership_test, claim.variables), *claim.hypotheses, claim.conclusion)
    return (
        Bounding
        if any(is_open(node) or as_attained(node) for term in terms for node in term.walk())
        else Frame
    )


def _takes_a_limit(node: Expr) -> bool:
    is_series = node.head in ("sum", "prod") and any(map(is_infinity, node.args))
    return is_series or node.head == "integral" or is_open(node)


def _examined(claim: Claim, point: Mapping[str, Written], system: Rigorous) -> Examination:
    values: dict[str, Value] = {}
    frame = _frame_for(claim)(system, values)
    try:
        for reason, truth in _requirements(claim, point, frame, values):
            if truth is Truth.FALSE:
                return Examination(Outcome.EXCLUDED, f"{reason} is false")
            if truth is Truth.UNKNOWN:
                return Examination(Outcome.UNSURE, f"{reason} is too close to call")
    except NoValue as error:
        return Examination(Outcome.EXCLUDED, f"a variable or a hypothesis has no value: {error}")
    except OutOfReach:
        raise
    except Undecided as error:
        return Examination(Outcome.UNSURE, str(error))
    try:
        outcomes = {Truth.FALSE: Outcome.VIOLATED, Truth.TRUE: Outcome.HOLDS, Truth.UNKNOWN: Outcome.TIED}
        truth = frame(claim.conclusion)
        if _is_vague(frame, claim.conclusion):
            return Examination(Outcome.UNSURE, "the sides could not be enclosed closely enough", frame)
        return Examination(outcomes[truth], frame=frame)
    except NoValue as error:
        return Examination(Outcome.NO_VALUE, str(error), frame)
    except OutOfReach:
        raise
    except Undecided as error:
        return Examination(Outcome.UNSURE, str(error), frame)


def _is_vague(frame: Frame, node: Expr) -> bool:
    """Whether a statement is left open by balls that are wide, as opposed to sides that agree."""
    try:
        if node.type.kind != "statement" or frame(node) is not Truth.UNKNOWN:
            return False
    except (NoValue, Undecided):  # A part that was never reached.
        return False
    assert isinstance(node, Call)
    if node.indices and node.unfolded is None:
        if is_open(node) or any(map(is_infinity, node.ends)):
            return not is_open(node)
        first, last = (frame.system.integer(frame(end)) for end in node.args[1:])
        inner = (frame.bind({node.indices[0].name: frame.system.number(k)}) for k in range(first, last + 1))
        return any(_is_vague(each, node.body) for each in inner)
    if node.head == "if":
        return _is_vague(frame, node.args[0 if frame(node.args[1]).decided() else 2])
    if node.unfolded or node.args[0].type.kind == "statement":
        return any(_is_vague(frame, part) for part in ([node.unfolded] if node.unfolded else node.args))
    balls = [entry.ball for arg in node.args for entry in np.ravel(frame(arg))]
    size = max(ball.abs_lower() for ball in balls)
    return not all(ball.rad() <= _WIDEST_TIE * (size if size > 0 else 1) for ball in balls)


def _requirements(
    claim: Claim, point: Mapping[str, Written], frame: Frame, values: dict[str, Value]
) -> Iterator[tuple[str, Truth]]:
    """Each domain, then each hypothesis. A variable enters `values` only once it is shown to be a member."""
    for variable in claim.variables:
        members, found = variable.members(lambda end: frame.system.integer(frame(end))), Members()
        given = {key for key in point if key.partition("[")[0] == variable.name}
        is_whole = given == {member.name for member in members.values()}
        yield f"that `{variable.name}` has its declared members", Truth.of(is_whole)
        for at, member in members.items():
            value = _value(member, point[member.name], frame)
            yield f"that `{member.name}` has its declared shape", Truth.of(value is not None)
            truth = frame.bind({member.name: value})(membership_test(member))
            yield f"that `{member.name}` lies in its domain", truth
            found[at] = frame.system.settle(value, member.symbol.type.facts)
        values[variable.name] = found if variable.symbol.is_function else found[()]
    for hypothesis, text in zip(claim.hypotheses, claim.statement.assume, strict=True):
        yield f"`{text}`", frame(hypothesis)


def _value(variable: Variable, written: Written, frame: Frame) -> Value:
    """The finite value of the variable's own shape, or None if it has another."""
    if isinstance(written, list):
        table = np.array([[frame(entry) for entry in row] for row in written], dtype=object)
    else:
        table = frame(CORE.kinds["matrix"](written))
    for entry in table.flat:
        finite(entry)
    shape = tuple(frame.system.integer(frame(size)) for size in variable.symbol.type.shape)
    if table.shape != (shape or (1, 1)):
        return None
    return table if shape else table[0, 0]
