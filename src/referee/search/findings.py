"""What a search is asked to spend, and what it reports."""

from dataclasses import dataclass, field

from referee.language import Witness


@dataclass(frozen=True, kw_only=True)
class Effort:
    """With neither `trials` nor `deadline`, the work is fixed and the result depends on `seed` alone."""

    seed: int = 0
    trials: int | None = None
    deadline: float | None = None
    """It is a time on the clock of `time.monotonic`."""
    starts: tuple[Witness, ...] = ()
    """Points to examine before any search."""
    share: float = 1
    """A factor on the fixed work of looking for a violation, for a quick first look."""


@dataclass(frozen=True)
class Extremum:
    """The worst or the tightest point, and the relative slack there, which is negative at a violation."""

    point: Witness
    margin: float


@dataclass(frozen=True, kw_only=True)
class Findings:
    """All that a search has established so far. It proposes: the audit examines each point again."""

    trials: int = 0
    """Points at which the hypotheses held and the statement had a value."""
    witness: Witness | None = None
    """The simplest certified violation."""
    worst: Extremum | None = None
    """The largest certified violation."""
    example: Witness | None = None
    """A point at which the hypotheses are certified and the statement has a value."""
    tightest: Extremum | None = None
    """Of the points that passed, the one that came nearest to failing."""
    coverage: dict[str, str] = field(default_factory=dict)
    """By variable, the range that the trials covered, as text such as `1..64`."""
    no_value: Witness | None = None
    """A point that meets the hypotheses, at which the statement is shown to have no value."""
    suspect: Witness | None = None
    """A likely violation that could be neither certified nor dismissed."""
    reason: str = ""
    """Why there is no `example`, or why `suspect` stayed open."""
