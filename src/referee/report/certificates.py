"""A certificate of positivity for a reader: the identity itself if that is short, or else one sentence."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from math import prod
from typing import NamedTuple

from referee.kernel.certificate import Reader
from referee.kernel.positivity import STEPS, Poly, Problem, Sign
from referee.kernel.proof import Rejected
from referee.language import ClaimError, Scope
from referee.language.parser import parse
from referee.language.syntax import Syntax
from referee.report.findings import counted
from referee.report.reasons import Math, Words, listed
from referee.report.tidying import read, tidy

_LONGEST_DATA = 3000
_LONGEST_IDENTITIES = 320
_MOST_TERMS = 12
_IN_IDENTITIES = {
    "square",
    "multiple",
    "times",
    "densely",
    "evident",
    "solve",
    "split",
    "least",
    "cases",
    "forget",
}
_PREPARATIONS = {
    "absurd": "assuming the contrary",
    "power": "writing variables as powers",
    "homogenise": "making it homogeneous",
    "least": "an appeal to symmetry",
    "solve": "a change of variables",
    "split": "difference substitution",
    "cases": "a split into cases",
    "vanishing": "a split into cases",
    "root": "squaring away roots",
    "tangent": "bounding roots by tangents",
    "factor": "taking out a factor",
    "times": "multiplying by a positive polynomial",
    "densely": "multiplying by a positive polynomial",
}


class _Branch(NamedTuple):
    problem: Problem
    meanings: tuple[Poly, ...]
    """What each variable has come to stand for."""
    conditions: tuple[Poly, ...] = ()
    summands: tuple[Poly, ...] = ()
    is_aside: bool = False
    """It shows the sign of a multiplier."""


def explained(states: str, data: Sequence[str], scope: Callable[[], Scope]) -> list[Words]:
    lines = [line.partition(" ")[::2] for line in data]
    steps = [(word, text) for word, text in lines if word not in ("let", "given")]
    if sum(map(len, data)) <= _LONGEST_DATA and {word for word, _ in steps} <= _IN_IDENTITIES:
        # A results file may hold anything, and the sentence is always there to fall back on.
        with suppress(ClaimError, Rejected, ArithmeticError, IndexError, TypeError, ValueError):
            found = [*_Identities(states, lines, scope()).following(steps)]
            length = sum(len(word.text) for words in found for word in words if isinstance(word, Math))
            if 0 < length <= _LONGEST_IDENTITIES + len(states):
                return found
    return [_sentence(Counter(word for word, _ in steps))]


def _sentence(counts: Counter[str]) -> Words:
    if counts["least"] or counts["split"]:
        counts |= Counter(split=1)
        del counts["solve"], counts["cases"]
    done = dict.fromkeys((words,) for word, words in _PREPARATIONS.items() if counts[word])
    squares = f"{counted(counts['square'], 'square')} and " * bool(counts["square"])
    equations = ", up to multiples of the equations that hold" * bool(counts["multiple"])
    result = "a contradiction" if counts["absurd"] else "the difference of the sides"
    opening = ("after ", *listed([*done]), ", ") if done else ()
    return (
        *opening,
        f"an exact certificate builds {result} from {squares}terms that are not negative{equations}",
    )


class _Identities:
    """Runs the kernel's steps, and keeps what each takes off the goal, in the first variables."""

    def __init__(self, states: str, lines: list[tuple[str, str]], scope: Scope) -> None:
        lets = [text.partition(" = ") for word, text in lines if word == "let"]
        self.atoms = {name: read(term) for name, _, term in lets if term}
        self.reader = Reader({name: scope.read(term) if term else None for name, _, term in lets})
        goal = scope.read(states)
        self.first = self.reader.problem(goal, [scope.read(text) for word, text in lines if word == "given"])
        self.gap, comparison = self.reader.gap(goal)[0], read(states)
        sides = comparison.parts[::-1] if comparison.text.startswith("<") else comparison.parts
        if comparison.form != "chain":
            raise Rejected("the sides have no names")
        self.difference = tidy(Syntax("-", parts=sides))

    def following(self, steps: list[tuple[str, str]]) -> Iterator[Words]:
        left, words = [_Branch(self.first, tuple(self.reader.ring.gens()))], {word for word, _ in steps}
        if "least" in words:
            yield ("by symmetry, it is enough to take the variables in the order below",)
        for word, text in steps:
            branch, given = left.pop(), [self.reader.polynomial(part) for part in text.split(";") if text]
            problems = STEPS[word](branch.problem, *given)
            if word != "evident":
                left += reversed([*self._after(branch, word, given, problems)])
            elif not branch.is_aside:
                yield self._identity(branch, words)

    def _after(self, old: _Branch, word: str, given: list[Poly], left: list[Problem]) -> Iterator[_Branch]:
        def meant(p: Poly) -> Poly:
            return p.compose(*old.meanings)

        def naming(x: Poly, p: Poly) -> tuple[Poly, ...]:
            pairs = zip(self.reader.ring.gens(), old.meanings, strict=True)
            return tuple(meant(p) if y == x else meaning for y, meaning in pairs)

        for k, problem in enumerate(left):
            new = old._replace(problem=problem)
            match word, given:
                case "square" | "multiple", _:
                    taken = meant(old.problem.goal.polynomial - problem.goal.polynomial)
                    yield new._replace(summands=(*old.summands, taken))
                case "times" | "densely", _:
                    yield new._replace(is_aside=old.is_aside or k == 0)
                case "solve", [x, fact]:
                    yield new._replace(meanings=naming(x, fact))
                case "split", pair:
                    x, y = pair[::-1] if k else pair
                    yield new._replace(meanings=naming(x, x - y), conditions=(*old.conditions, meant(x - y)))
                case "cases", [p]:
                    yield new._replace(conditions=(*old.conditions, meant(-p if k else p)))
                case "least", [least, *others]:
                    yield new._replace(conditions=(*old.conditions, *(meant(x - least) for x in others)))
                case _:
                    yield new

    def _identity(self, branch: _Branch, words: set[str]) -> Words:
        ring, rest = self.reader.ring, branch.problem.goal.polynomial
        is_changed = branch.meanings != tuple(ring.gens())
        if len(rest) + len(branch.summands) > _MOST_TERMS:
            raise Rejected("it is too long to read")
        terms = [ring.from_dict({powers: c}) for powers, c in rest.terms()] if is_changed else [rest]
        summands = [p for p in (*branch.summands, *(term.compose(*branch.meanings) for term in terms)) if p]
        # The denominator is found by exact division, so that no false identity can be shown.
        below, remainder = divmod(sum(summands, 0 * rest) * self.gap.below, self.gap.above)
        if remainder or not below:
            raise Rejected("the steps make no identity")
        known = self.first.assuming(*(Sign(p, ">=") for p in branch.conditions))
        apart = " + ".join(self._quotient(p, below, known) for p in summands)
        above = " + ".join(self._quotient(p, below**0, known) for p in summands)
        together = f"({above})/({self._quotient(below, below**0, known)})"
        # Separate fractions are worth some length, as each may cancel.
        right = min(apart, together, key=lambda text: len(self._written(text)) - 40 * (text == apart))
        right = self._written(right)
        sums = [p + q for p, q in combinations(branch.conditions, 2)]
        conditions = listed([(Math(self._ordered(p)),) for p in branch.conditions if p not in sums])
        has_poles = "densely" in words and any(p % below for p in summands)
        if right == str(self.difference) and not conditions:
            raise Rejected("the identity says nothing")
        return (
            *(("if ", *conditions, ": ") if conditions else ()),
            Math(f"{self.difference} == {right}"),
            " where no denominator is 0, and continuity does the rest" * has_poles,
        )

    def _quotient(self, above: Poly, below: Poly, known: Problem) -> str:
        common = above.gcd(below)
        (a, top), (b, bottom) = (_factored(p / common, known) for p in (above, below))
        return f"{(a / b).p}{top}/({(a / b).q}{bottom})"

    def _ordered(self, p: Poly) -> str:
        larger = self.reader.ring.from_dict({powers: c for powers, c in p.terms() if c > 0})
        return self._written(f"{larger} >= {larger - p}")

    def _written(self, text: str) -> str:
        def filled(node: Syntax) -> Syntax:
            if node.form == "name":
                return self.atoms.get(node.text, node)
            return replace(node, parts=tuple(map(filled, node.parts)))

        return str(tidy(filled(parse(text))))


def _factored(p: Poly, known: Problem) -> tuple[Poly, str]:
    """A number, and the other factors as text, each with the sign that makes it positive if that is known."""
    _, factors = p.factor()
    turned = [(-f if known.knows(-f, ">=") else f, n) for f, n in factors]
    turned.sort(key=lambda factor: (len(factor[0]), factor[1], str(factor[0])))
    number = (p / prod((f**n for f, n in turned), start=p**0)).leading_coefficient()
    return number, "".join(f"*({_positive_first(f)})^{n}" for f, n in turned)


def _positive_first(p: Poly) -> str:
    terms = sorted(p.terms(), key=lambda term: term[1] < 0)
    return " + ".join(str(p.context().from_dict({powers: c})) for powers, c in terms)
