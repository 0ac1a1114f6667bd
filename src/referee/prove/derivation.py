"""Writing a proof in Python. A derivation only gathers steps: it has no way to declare a claim proved."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count

from referee.check import condition
from referee.check.checker import HAS_A_VALUE, RULES, Goal, after, goal_of, opening, rejecting
from referee.check.context import Context
from referee.check.fact import Fact, Origin
from referee.check.library import library
from referee.check.proof import Proof, Rejected, Step, Use
from referee.check.terms import conjuncts
from referee.check.valued import may_be_infinite, sufficient
from referee.language import Claim, Expr, Witness, did_you_mean
from referee.language.syntax import COMPARISONS
from referee.prove.closing import close

Lines = str | Iterable[str]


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
        if name not in library() and name not in self.context.claims:
            remedy = did_you_mean(name, [*library(), *self.context.claims])
            raise Rejected(f"there is no lemma or claim {name}. {remedy}")
        return Reference(Use("claim" if name in self.context.claims else "lemma", name))(**values)

    def definition(self, call: str) -> Reference:
        """That a call of a recursive word equals its definition."""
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
        """Name an integer of a range at which `states` holds: `choose("j in 1..m", "v[j] == 0")`."""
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
        """Finish. This is done with no hints if it is left out."""
        if not self.attempt(*hints):
            parts, uses = conjuncts(self.goal.statement), self._uses(hints)
            stuck = (
                part for part in parts if len(parts) > 1 and close(self.context, part, uses, effort=0) is None
            )
            raise Rejected(f"{next(stuck, 'it')} does not follow from what is known")

    def _uses(self, hints: Iterable[Hint]) -> list[Use]:
        return [(self.use(hint) if isinstance(hint, str) else hint).use for hint in hints]

    def attempt(self, *hints: Hint, effort: int = 2, careful: bool = False) -> bool:
        """As `conclude`, but says whether it succeeded."""
        by = close(self.context, self.goal.statement, self._uses(hints), effort=effort, careful=careful)
        if by is None:
            return False
        self._step = replace(self._step, by=by)
        self._origins = self.context.beneath.union(*(self.context.fact(use).rests_on for use in by))
        return True

    def conclude_by(self, rule: str, *data: str, by: tuple[Use, ...] = ()) -> None:
        """Finish by one of the checker's other rules."""
        self._step = replace(self._step, rule=rule, data=data, by=by)
        self._origins = (
            RULES[rule](replace(self.goal, context=self.context), self._step) | self.context.beneath
        )

    def finished(self) -> tuple[Step, frozenset[Origin]]:
        if self._origins is None:
            self.conclude()
        assert self._origins is not None
        return self._step, self._origins


@dataclass(frozen=True)
class Script:
    """Code that derives a claim, perhaps by induction, or that derives its failure at the point `refutes`."""

    run: Callable[[Derivation], object]
    induction: str = ""
    refutes: Witness | None = None


def derive(
    claim: Claim, claims: Mapping[str, Claim], script: Script | Callable[[Derivation], object]
) -> Proof:
    """Run `script`, and return the steps that it gathered. Raises `Rejected` at the first gap."""
    script = script if isinstance(script, Script) else Script(script)
    with rejecting(f"the proof of {claim.id}"):
        goal = opening(claim, claims, script.induction, script.refutes)
        derivation = Derivation(goal, Step(induction=script.induction), count(1))
        script.run(derivation)
        root, _ = derivation.finished()
        if script.refutes is not None:
            return Proof(root=_pruned(root), refutes=script.refutes)
        valued = _valued(claim, derivation.context, root)
        easing = _easing(claim, goal.context, of_statement=valued is None)
    return Proof(root=_pruned(root, valued or ()), valued=valued, easing=easing)


def _valued(claim: Claim, context: Context, root: Step) -> tuple[Use, ...] | None:
    facts = {name: fact for name, fact in context.facts.items() if HAS_A_VALUE not in fact.rests_on}
    hints = [use for use in root.by if use.source != "step" or use.name in facts]
    return close(replace(context, facts=facts), sufficient(claim.conclusion), hints, effort=0)


def _easing(claim: Claim, context: Context, *, of_statement: bool) -> tuple[Use, ...]:
    """The routine lemmas that keep what always holds, such as `exp(x) != 0`, out of the stated condition."""
    uses: list[Use] = []

    def shows(known: list[Expr], part: Expr) -> bool:
        inner = condition.with_indices(context, [*known, part])
        powers = (node.args for node in part.walk() if node.head == "^" and not node.known("integer"))
        hints = [
            Use("lemma", "whole-power", {"x": str(base), "n": str(exponent)})
            for base, exponent in powers
            if base.known("integer") and exponent.known("integer") and base.free | exponent.free <= part.free
        ]
        for some in condition.selections(known):
            facts = {f"known {k}": Fact(fact) for k, fact in enumerate(some)}
            if (by := close(replace(inner, facts=facts), part, hints, effort=0)) is not None:
                uses.extend([use for use in by if use.source == "lemma" and use not in uses])
                return True
        return False

    condition.of_hypotheses(claim, context, shows)
    if of_statement and not may_be_infinite(claim.conclusion):
        condition.of_statement(claim, context, shows)
    return tuple(uses)


def _pruned(step: Step, also: tuple[Use, ...] = ()) -> Step:
    """Without the steps that nothing uses."""
    wanted, kept = {use.name for use in (*step.by, *also)}, list[Step]()
    for part in map(_pruned, reversed(step.steps)):
        if part.name in wanted or part.choose or not part.states or step.rule:
            wanted |= _cited(part)
            kept.insert(0, part)
    return replace(step, steps=tuple(kept))


def _cited(step: Step) -> set[str]:
    return {use.name for use in step.by}.union(*map(_cited, step.steps))
