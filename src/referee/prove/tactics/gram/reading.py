"""Statements as linear forms in inner products, with rational functions of parameters for coefficients."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from referee.kernel.connectives import operator
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import UNITY, Combination, Letter, Monomial, Polynomial, Product, flipped
from referee.kernel.positivity import Poly
from referee.language import Expr, Number
from referee.language.terms import ONE, ZERO
from referee.prove.tactics.goal import required
from referee.prove.tactics.gram.quotients import Quotient, add_to, factors_of
from referee.prove.tactics.terms import parts, product, written
from referee.vocabulary import CORE

Form = dict[Monomial, Quotient]


def combination(terms: Iterable[tuple[Expr, Expr]]) -> Expr:
    """The sum of each coefficient times its term, as a person would write it."""
    result = None
    for coefficient, term in sorted(terms, key=lambda pair: pair[0].head == "negate"):
        is_negative = coefficient.head == "negate"
        part = product(x for x in (coefficient.args[0] if is_negative else coefficient, term) if x != ONE)
        if result is None:
            result = operator("negate", part) if is_negative else part
        else:
            result = operator("-" if is_negative else "+", result, part)
    return result or ZERO


def gap(comparison: Expr) -> Expr:
    """The side that should be larger, less the other. Each stays a number, and a real one."""
    small, large = (
        CORE.functions["re"](side.args[0]) if side.head == "as_real" else side
        for side in comparison.args[:: 1 if comparison.head in ("<", "<=") else -1]
    )
    return large if small == ZERO else operator("-", large, small)


def _number(x: Any) -> Expr:
    size = Number(abs(Fraction(int(x.numerator), int(x.denominator))))
    return operator("negate", size) if x < 0 else size


class Reading:
    """The kernel's normal forms, with a way back from their unknowns to the terms of the statements."""

    def __init__(self) -> None:
        self.normal = Normaliser()
        self.unknowns = self.normal.unknowns
        self.terms: dict[int, Expr] = {}
        self.products: dict[int, Product] = {}
        """Those of the unknowns that are traces of products, as inner products are."""
        self.entries: dict[int, Letter] = {}
        """Those that are real vectors in dimension 1, where an inner product is a product of two of them."""
        self.imaginary: set[int] = set()
        self._seen: set[Expr] = set()
        self._counted = 0

    def __call__(self, term: Expr) -> Any:
        value = self.normal(term)
        for part in reversed(parts(term)):
            if part not in self._seen and part.type.kind in ("scalar", "matrix") and part.head != "oo":
                self._seen.add(part)
                self._name(part, self.normal(part))
        return value

    def _name(self, term: Expr, value: Polynomial | Combination) -> None:
        if isinstance(value, Combination):
            match value.terms:
                case (((letter,), factor),) if factor == UNITY and not (
                    letter.transposed or letter.conjugated
                ):
                    self.terms.setdefault(letter.unknown, term)
            return
        for word, part in (("re", value.real), ("im", value.imag)):
            match part.terms:
                case (((unknown,), 1),):
                    is_whole = word == "re" and term.known("real")
                    self.terms.setdefault(unknown, term if is_whole else CORE.functions[word](term))

    def geometric(self, value: Polynomial) -> set[int]:
        """Its inner products and lengths."""
        if self._counted < len(numbers := self.unknowns.numbers):
            for key, unknown in list(numbers.items())[self._counted :]:
                match key:
                    case "entry" | "tr" as word, (Combination(terms=((letters, _),)) as matrix, *_), part:
                        if len(letters) > 1 and (word == "tr" or matrix.rows == matrix.columns == UNITY):
                            self.products[unknown] = letters
                            self.imaginary |= {unknown} if part == "im" else set()
                        elif len(letters) == 1 and letters[0].real and matrix.rows == matrix.columns == UNITY:
                            self.entries[unknown] = letters[0]
            self._counted = len(numbers)
        return {
            k for k in value.unknowns if k in self.products or k in self.entries or k in self.unknowns.squares
        }

    def halves(self, unknown: int) -> Iterator[Expr]:
        """Each u for which this inner product is that of u and some M*u, and M*u if M is an inverse."""
        if unknown in self.entries:
            yield from filter(None, [self.terms.get(self.entries[unknown].unknown)])
            return
        letters = self.products[unknown]
        turns = (
            [letters]
            if letters[0].rows == UNITY
            else [letters[k:] + letters[:k] for k in range(len(letters))]
        )
        for word in (flipped(turn, a, b) for turn in turns for a in (False, True) for b in (False, True)):
            for half in (word[-k:] for k in range(1, len(word) // 2 + 1)):
                is_plain = half[-1].real or half[-1].transposed == half[-1].conjugated
                is_named = all(letter.unknown in self.terms for letter in half)
                if is_plain and is_named and flipped(half, True, True) == word[: len(half)]:
                    yield product(map(self._letter, half))
                    middle = (
                        self.terms.get(word[len(half)].unknown) if len(word) == 2 * len(half) + 1 else None
                    )
                    if middle and middle.head == "inv":
                        yield product([middle, *map(self._letter, half)])

    def _letter(self, letter: Letter) -> Expr:
        text = ("A", "A.T", "A.H.T", "A.H")[letter.transposed + 2 * letter.conjugated]
        return written(text, A=self.terms[letter.unknown])

    def term(self, unknown: int) -> Expr:
        if unknown in self.unknowns.reciprocals:
            return operator("/", ONE, self.written(self.unknowns.reciprocals[unknown].terms))
        return required(self.terms.get(unknown))

    def written(self, terms: Iterable[tuple[Sequence[int], Any]]) -> Expr:
        def power(base: Expr, exponent: int) -> Expr:
            return base if exponent == 1 else operator("^", base, Number(exponent))

        return combination(
            (_number(x), product(power(self.term(k), monomial.count(k)) for k in dict.fromkeys(monomial)))
            for monomial, x in terms
        )


class Parameters:
    """The scalars that stand in coefficients. Any other scalar, such as `f(x)`, occurs linearly."""

    def __init__(self, reading: Reading, gaps: Sequence[Polynomial], *, only: bool = False) -> None:
        """If there are `only` parameters, each scalar is one."""
        self.reading = reading
        present = frozenset[int]().union(*(gap.unknowns for gap in gaps))
        self.inverses = {k: p for k, p in reading.unknowns.reciprocals.items() if not reading.geometric(p)}
        found = set(present if only else present & reading.unknowns.reciprocals.keys())
        for k in sorted(self.inverses, reverse=True):
            found |= self.inverses[k].unknowns if k in found else set()
        geometric = set[int]().union(*map(reading.geometric, gaps))
        linear = set[int]().union(
            *(gap.unknowns for gap in gaps if gap is gaps[0] or gap.unknowns & geometric)
        )
        names = {k for k, term in reading.terms.items() if term.head == "name"}
        values = {k for k, term in reading.terms.items() if any(n.head == "value" for n in term.walk())}
        products = {term for gap in gaps for term, _ in gap.terms if len(term) > 1}
        for term in sorted(products, key=lambda term: (geometric.isdisjoint(term), term)):
            # One unknown of a product may stay linear, and a plain name is the least likely to.
            others = sorted(
                (k for k in term if k not in found),
                key=lambda k: (k in geometric, k in values, k not in names),
            )
            found.update(k for k in others[:-1] if k not in geometric)
        for gap in [gap for gap in gaps[1:] if geometric.isdisjoint(gap.unknowns)] * 2:
            found |= {k for k in gap.unknowns if gap.unknowns & found and (k in names or k not in linear)}
        self.found, self.unknowns = found, sorted(found - self.inverses.keys())
        self.ring = fmpq_mpoly_ctx.get(("p", max(len(self.unknowns), 1)), "deglex")
        self.one = Quotient.of(self.ring.constant(1))
        self._values = {k: Quotient.of(x) for k, x in zip(self.unknowns, self.ring.gens(), strict=False)}

    def __call__(self, value: Polynomial) -> Form:
        form: Form = {}
        for term, x in value.terms:
            factors = (self._value(k) for k in term if k in self.found)
            key = tuple(k for k in term if k not in self.found)
            add_to(
                form, {key: prod(factors, start=self.one)}, self.one.times(fmpq(x.numerator, x.denominator))
            )
        return form

    def _value(self, unknown: int) -> Quotient:
        if unknown not in self._values:
            self._values[unknown] = self.one / required(self(self.inverses[unknown]).get(()))
        return self._values[unknown]

    def polynomial(self, p: Poly) -> Expr:
        return self.reading.written(
            ([k for k, n in zip(self.unknowns, powers, strict=False) for _ in range(n)], x)
            for powers, x in p.terms()
        )

    def written(self, x: Quotient, point: Any) -> Expr:
        """In factors, each of which is positive at the point."""
        number, sides = fmpq(1), []
        for p, way in ((x.above, 1), (x.below, -1)):
            content, factors = p.factor()
            signs = [-1 if Quotient.of(f).at(point)[0] < 0 else 1 for f, _ in factors]
            number *= (content * prod(s**n for s, (_, n) in zip(signs, factors, strict=True))) ** way
            bases = ((self.polynomial(s * f), n) for s, (f, n) in zip(signs, factors, strict=True))
            sides.append([base if n == 1 else operator("^", base, Number(int(n))) for base, n in bases])
        above, below = (
            product([*[Number(int(whole))] * (whole != 1), *side])
            for whole, side in zip((abs(number.p), number.q), sides, strict=True)
        )
        size = above if below == ONE else operator("/", above, below)
        return operator("negate", size) if number < 0 else size

    def divisors(self) -> list[Expr]:
        """The factors of all that is divided by."""
        values = (self(p).get(()) for k, p in self.inverses.items() if k in self.found)
        return [self.polynomial(f) for f in factors_of(*(x.above for x in values if x))]
