"""Writing a proof in Python. A derivation only gathers steps: it has no way to declare a claim proved."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from typing import TypeVar

from referee.kernel.checker import Goal, after, concluded, goal_of, rejecting
from referee.kernel.fact import Origin
from referee.kernel.proof import Rejected, Step, Use
from referee.language import did_you_mean
from referee.language.syntax import COMPARISONS
from referee.prove.closing import close
from referee.prove.explaining import why_not
from referee.prove.reducing import Argument, argue

Lines = str | Iterable[str]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Reference:
    """A step, lemma or claim. Call it to give values and functions: `fact(n="n - 1", f="k: x^k")`."""

    use: Use

    def __call__(self, **values: object) -> "Reference":
        written = dict(self.use.values)
        for name, value in values.items():
            parameters, colon, body = str(value).partition(":")
            is_function = colon and all(part.strip().isidentifier() for part in parameters.split(","))
            written |= {f"{name}({parameters})": body.strip()} if is_function else {name: str(value)}
        return Reference(replace(self.use, values=written))


Hint = Reference | str
"""A reference, or the name of a lemma or of a claim. Variables that are not given are found by matching."""


def _lines(lines: Lines) -> tuple[str, ...]:
    return (lines,) if isinstance(lines, str) else tuple(lines)


class Derivation:
    """The steps towards one statement. Each is tried at once, and a gap raises `Rejected`.

    A step sees the hypotheses, each earlier step with no `let`, and the routine lemmas. All else is hinted.
    """

    def __init__(self, goal: Goal, step: Step, numbers: Iterator[int]) -> None:
        self.goal, self.context = goal, goal.context
        self._step, self._numbers = step, numbers
        self._origins: frozenset[Origin] | None = None

    @property
    def fact(self) -> Reference:
        """A block's own statement, for use after it."""
        return Reference(Use("step", self._step.name))

    @property
    def induction(self) -> Reference:
        """The induction hypothesis. A variable that is not given keeps its value."""
        return Reference(Use("step", "induction"))

    def use(self, name: str, /, **values: object) -> Reference:
        """A lemma of the library, or another claim."""
        if name not in self.context.theory.lemmas and name not in self.context.claims:
            remedy = did_you_mean(name, [*self.context.theory.lemmas, *self.context.claims])
            raise Rejected(f"there is no lemma or claim {name}. {remedy}")
        return Reference(Use("claim" if name in self.context.claims else "lemma", name))(**values)

    def definition(self, call: str) -> Reference:
        """That a call of a recursive word, or a term of a recurrence, equals its definition."""
        return Reference(Use("definition", call))

    def computation(self, statement: str) -> Reference:
        """A statement with no variables, by exact and ball arithmetic."""
        return Reference(Use("computation", statement))

    def rule(self, source: str, text: object) -> Reference:
        """What one of the checker's rules says of `text`: `rule("derivative", "diff(x^x, x)")`."""
        return Reference(Use(source, str(text)))

    def write(self, *abbreviations: str) -> None:
        self._step = replace(self._step, steps=(*self._step.steps, Step(where=abbreviations)))
        self.context = self.context.abbreviating(abbreviations)

    @contextmanager
    def block(
        self, states: str, *, let: Lines = (), assume: Lines = (), induction: str = "", choose: bool = False
    ) -> Iterator["Derivation"]:
        """A step with steps of its own: for all `let` that meet `assume`, `states`."""
        name = str(next(self._numbers))
        step = Step(
            name=name,
            states=states,
            let=_lines(let),
            assume=_lines(assume),
            induction=induction,
            choose=choose,
        )
        with rejecting(f"`{states}`"):
            inner = Derivation(goal_of(self.context, step), step, self._numbers)
            yield inner
            step, origins = inner.finished()
        self._step = replace(self._step, steps=(*self._step.steps, step))
        self.context = after(self.context, step, inner.goal, origins)

    def have(self, states: str, *hints: Hint, let: Lines = (), assume: Lines = ()) -> Reference:
        with self.block(states, let=let, assume=assume) as inner:
            inner.conclude(*hints)
        return inner.fact

    def choose(self, let: str, states: str, *hints: Hint) -> Reference:
        """Name a member of a domain at which `states` holds: `choose("j in 1..m", "v[j] == 0")`."""
        with self.block(states, let=let, choose=True) as inner:
            inner.conclude(*hints)
        return inner.fact

    def chain(self, first: str, *links: str | tuple[Hint, ...]) -> None:
        """`chain("a", "== b", ("<= c", hint))` has `a == b`, then `b <= c` by the hint."""
        for text, *hints in ((link,) if isinstance(link, str) else link for link in links):
            sign, _, right = str(text).partition(" ")
            if sign not in COMPARISONS:
                raise Rejected(f"a link starts with a comparison and a space, unlike `{text}`")
            self.have(f"{first} {sign} {right}", *hints)
            first = right

    def conclude(self, *hints: Hint) -> None:
        """Finish, taking the statement apart if it does not follow at once. It is implied with no hints."""
        uses, statement = self._uses(hints), self.goal.statement
        argument = argue(self.context, statement, uses, self._numbers)
        if argument is None:
            raise Rejected(why_not(self.context, statement, uses))
        self.context = argument.context
        self._step = replace(self._step, steps=(*self._step.steps, *argument.steps), by=argument.by)
        self._origins = argument.origins

    def _uses(self, hints: Iterable[Hint]) -> list[Use]:
        return [(self.use(hint) if isinstance(hint, str) else hint).use for hint in hints]

    def attempt(self, *hints: Hint, effort: int = 2, careful: bool = False) -> bool:
        """Finish if the statement follows at once, and say whether it did."""
        by = close(self.context, self.goal.statement, self._uses(hints), effort=effort, careful=careful)
        if by is None:
            return False
        self._step = replace(self._step, by=by)
        self._origins = Argument(self.context, by=by).origins
        return True

    def conclude_by(self, rule: str, *data: str, by: tuple[Use, ...] = ()) -> None:
        """Finish by one of the checker's other rules."""
        self._step = replace(self._step, rule=rule, data=data, by=by)
        self._origins = concluded(self.context, self.goal.statement, self._step)

    def tentatively(self, extend: Callable[["Derivation"], Result]) -> Result:
        """Runs `extend` on a copy, whose steps are adopted only if it raises nothing."""
        trial = copy(self)
        result = extend(trial)
        self.context, self._step, self._origins = trial.context, trial._step, trial._origins
        return result

    def finished(self) -> tuple[Step, frozenset[Origin]]:
        if self._origins is None:
            self.conclude()
        assert self._origins is not None
        return self._step, self._origins
