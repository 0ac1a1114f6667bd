"""The matrices of a goal, multiplied out, with the equations that hold between them."""

from collections.abc import Iterable, Iterator

from flint import fmpq

from referee.kernel.connectives import conclusion_of, conjuncts, operator, premises_of
from referee.kernel.unfolding import expanded
from referee.language import Expr, Number
from referee.language.terms import ONE, ZERO
from referee.prove.combining import Equation, Expansion, Monomial, Multiple, Ring, Word, add, number, times
from referee.prove.derivation import Reference
from referee.prove.matching import primitive, shifted
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.matrices.completion import Rule, Rules, Share, order, weights_of
from referee.prove.tactics.terms import (
    constant,
    distance,
    equal,
    givens,
    known_facts,
    parts,
    rewritten,
    total,
    written,
)
from referee.vocabulary.facts import is_single

MOST_RULES, _MOST_LETTERS = 60, 24
_DEFINITIONS = {"inv": "inverse", "pinv": "penrose", "sqrtm": "matrix-root"}

Shares = dict[Expr, list[Share]]
"""By the size of the square matrices whose traces they are."""


def zeros(rows: Expr, columns: Expr) -> Expr:
    return written("zeros(m, n)", m=rows, n=columns)


def eye(size: Expr) -> Expr:
    return written("eye(m)", m=size)


def adjoint(matrix: Expr) -> Expr:
    flip = "T" if matrix.known("real") else "H"
    if matrix.known("hermitian"):
        return matrix
    return matrix.args[0] if matrix.head in ("H", flip) else operator(flip, matrix)


def factors_of(matrix: Expr) -> tuple[list[Expr], list[Expr]]:
    """The scalars and the matrices of a product, however it is bracketed."""
    match matrix.head, matrix.args:
        case "@", (a, b):
            (s, left), (t, right) = factors_of(a), factors_of(b)
            return s + t, left + right
        case "scale" | "negate", (*c, a):
            scalars, matrices = factors_of(a)
            return [*(c or [Number(-1)]), *scalars], matrices
    return [], [matrix]


def traced(scalar: Expr) -> Expr | None:
    """The matrix whose trace this is. An inner product is that of a 1 x 1 matrix."""
    node = primitive(scalar)
    is_entry = node.head in ("as_scalar", "entry") and is_single(node.args[0])
    return node.args[0] if node.head == "tr" or is_entry else None


def gram_of(length: Expr) -> Expr | None:
    """The matrix whose trace is the square of a vector's norm or of a Frobenius norm."""
    if length.head == "fro" or (length.head == "norm" and length.args[0].columns == ONE):
        return operator("@", adjoint(length.args[0]), length.args[0])
    return None


def _in_traces(node: Expr) -> Expr | None:
    if node.head == "^" and constant(node.args[1]) == 2 and (gram := gram_of(node.args[0])):
        return written("tr(X)", X=gram)
    return rewritten(node.args[0], _in_traces) if node.head in ("re", "as_real") else None


class Algebra(Ring):
    """Its rules are the equations in force, and those that define the words of the terms that it is shown."""

    def __init__(self, goal: Goal) -> None:
        super().__init__()
        self.goal, self.rules, self.facts = goal, Rules(), known_facts(goal.context)
        self._hints: dict[Equation, tuple[Reference, ...]] = {}
        self._met: set[int] = set()
        # Simple terms are numbered first, so that completion rewrites the others in them.
        for part in sorted(parts(goal.statement), key=lambda part: part.depth):
            if part.is_matrix and part.head in ("name", *_DEFINITIONS):
                self(part), self(adjoint(part))
        # An earlier step about numbers has been used, and would only undo its own work.
        given = givens(goal.context)
        for fact in self.facts:
            if fact in given or any(side.is_matrix for side in fact.args):
                self._know(fact)

    def meet(self, expansion: Expansion) -> Expansion:
        """Learns what defines each of its factors."""
        for k in sorted({k for scalars, word in expansion for k in scalars + word} - self._met):
            if k not in self._met:
                self._met.add(k)
                require(len(self._met) <= _MOST_LETTERS)
                self._define(self.factors[k])
        while self.rules.advance(0):
            pass
        return expansion

    def _know(self, fact: Expr, *hints: Reference) -> None:
        """An equation that follows from the hints, and its adjoint."""
        if fact.head == "==" and fact.args[0].type.kind in ("scalar", "matrix") and fact.args[0].head != "im":
            self._hints[equation := Equation(*fact.args)] = hints
            for _, is_adjoint, difference in self.differences(equation):
                self.rules.give(Rule(difference, {Multiple(equation, (), (), (), is_adjoint): fmpq(1)}))
                self.meet(difference)

    def _is_met(self, condition: Expr) -> bool:
        return condition in self.facts or self.goal.holds(condition)

    def _define(self, factor: Expr) -> None:
        gram = gram_of(factor)
        if factor.head in ("T", "H"):
            self.meet(self(factor.args[0]))
        elif factor.head == "/" and self._is_met(operator("!=", factor.args[1], ZERO)):
            self._know(equal(operator("*", factor, factor.args[1]), ONE))
        elif not factor.is_matrix and self.normal(operator("*", factor, factor)) == self.normal(Number(-1)):
            # The kernel knows the imaginary unit, but here it is a letter, and its conjugate is another.
            unit = self(factor)
            for difference in (
                add(times(unit, unit), self(ONE), fmpq(1)),
                add(self.flipped(unit, "H"), unit, fmpq(1)),
            ):
                self.rules.give(Rule(difference, {}))
        elif (matrix := gram or traced(factor)) and is_single(matrix):
            # The kernel sees by itself that a 1 x 1 matrix is its entry.
            entry = times(self(factor), self(factor)) if gram else self(factor)
            difference = add(dict(self(matrix)), entry, fmpq(-1))
            for flipped in (difference, self.flipped(difference, "H")):
                self.rules.give(Rule(flipped, {}))
            self.meet(difference)
        for lemma in self._lemmas(factor):
            instance = self.goal.context.instance(lemma.use)
            if all(self._is_met(part) for part in premises_of(instance) if part.head == "!="):
                for equation in conjuncts(conclusion_of(instance)):
                    self._know(equation, lemma)

    def _lemmas(self, letter: Expr) -> Iterator[Reference]:
        if letter.head == "absm" or (letter.head == "matrix_power" and constant(letter.args[1]) == 0.5):
            letter = written("sqrtm(A)", A=expanded(letter).args[0])
        if letter.head in _DEFINITIONS:
            yield self.goal.lemma(_DEFINITIONS[letter.head], A=letter.args[0])
        elif letter.head == "ones":
            yield self.goal.lemma("ones-square", n=letter.rows)
        elif letter.head == "matrix_power" and letter.args[1].known("integer"):
            base, power = letter.args
            others = (other.args[1] for other in self.factors if other.head == letter.head)
            is_next = any(distance(power, other) == 1 for other in others)
            lower = shifted(power, -1) if is_next else power
            if self._is_met(operator(">=", lower, ZERO)):
                yield self.goal.lemma("matrix-power-step", A=base, k=lower)

    def complete(self, longest: int, most: int = MOST_RULES) -> None:
        while self.rules.count < most and self.rules.advance(longest):
            self.goal.budget.spend(0.1)

    def remainder(self, expansion: Expansion) -> Expansion:
        return self.rules.reduced(expansion)[0]

    def adjoint(self, word: Word) -> Word:
        return next(iter(self.flipped({((), word): fmpq(1)}, "H")))[1]

    def matrix(self, expansion: Expansion, rows: Expr, columns: Expr) -> Expr:
        """As a term of this shape."""
        return self._signed(expansion, [eye(rows)]) if expansion else zeros(rows, columns)

    def scalar(self, expansion: Expansion) -> Expr:
        return self._signed(expansion, []) if expansion else ZERO

    def _signed(self, expansion: Expansion, unit: list[Expr]) -> Expr:
        whole = None
        for (scalars, word), x in sorted(expansion.items(), key=lambda item: (item[1] < 0, order(item[0]))):
            letters = [self.factors[k] for k in word] or unit
            term = self.product((), self.product(scalars, number(abs(x) if whole else x)), *letters)
            whole = operator("-" if x < 0 else "+", whole, term) if whole else term
        assert whole is not None
        return whole

    def in_traces(self, scalar: Expr) -> Expansion:
        """Multiplied out, with a word for its trace. Only the real part of a trace is kept track of."""
        found: Expansion = {}
        for (scalars, _), x in self(rewritten(scalar, _in_traces)).items():
            forms = [(k, matrix) for k in scalars if (matrix := traced(self.factors[k]))]
            others, inner = list(scalars), self(ONE)
            if forms:
                others.remove(forms[-1][0])
                inner = self._sized(self(forms[-1][1]), forms[-1][1].rows)
            add(found, times({(tuple(others), ()): x}, inner), fmpq(1))
        return found

    def _sized(self, expansion: Expansion, size: Expr) -> Expansion:
        """The trace of the identity is its size."""
        found: Expansion = {}
        for monomial, x in expansion.items():
            add(found, {monomial: fmpq(1)} if monomial[1] else times({monomial: fmpq(1)}, self(size)), x)
        return found

    def _least_turn(self, word: Word, *, real: bool) -> Word:
        is_flipped = real or all(self.factors[k].known("real") for k in word)
        words = (word, self.adjoint(word)) if is_flipped else (word,)
        return min((w[k:] + w[:k] for w in words for k in range(len(w))), default=())

    def trace_remainder(self, expansion: Expansion, size: Expr, *, real: bool) -> tuple[Expansion, Shares]:
        """Each word is turned until a rule makes it simpler. If `real`, it is also its adjoint."""

        def turned(expansion: Expansion, size: Expr) -> Expansion:
            found: Expansion = {}
            for (scalars, word), x in self._sized(expansion, size).items():
                add(found, {(scalars, self._least_turn(word, real=real)): x}, fmpq(1))
            return found

        rest, remainder, shares = turned(expansion, size), dict[Monomial, fmpq](), Shares()
        while rest:
            scalars, word = monomial = max(rest, key=order)
            x = rest.pop(monomial)
            for k in range(len(word) or 1):
                side = self.factors[word[k]].rows if word else ONE
                simpler, taken = self.rules.reduced({(scalars, word[k:] + word[:k]): x})
                if taken and all(order(other) < order(monomial) for other in turned(simpler, side)):
                    add(rest, turned(simpler, side), fmpq(1))
                    shares.setdefault(side, []).extend(taken)
                    break
            else:
                remainder[monomial] = x
        return remainder, shares

    def trace(self, expansion: Expansion) -> Expr:
        """The term that `in_traces` would read as this."""
        traces = {monomial: x for monomial, x in expansion.items() if monomial[1]}
        rest = self.scalar({monomial: x for monomial, x in expansion.items() if not monomial[1]})
        return total(
            [rest] * (rest != ZERO or not traces)
            + [
                self.product((), self.product(scalars, number(x)), _trace(self.product(word)))
                for (scalars, word), x in traces.items()
            ]
        )

    def reasons(self, shares: Iterable[Share], like: Expr, *, traces: bool = False) -> list[Reference]:
        """The hints by which these shares add up to zero, in a matrix like this one or in its trace."""
        weights = weights_of(shares)
        equations = self.congruences(zeros(like.rows, like.columns), weights)
        if traces and equations and equations[-1].args[0].is_matrix:
            equations.append(equal(*map(_trace, equations[-1].args)))
        used = dict.fromkeys(multiple.equation for multiple in weights)
        lemmas = {str(hint.use): hint for equation in used for hint in self._hints[equation]}
        return [*lemmas.values(), *(self.goal.rule("congruence", equation) for equation in equations)]

    def trace_reasons(self, shares: Shares) -> list[Reference]:
        return [hint for size, some in shares.items() for hint in self.reasons(some, eye(size), traces=True)]


def _trace(matrix: Expr) -> Expr:
    return written("tr(X)", X=matrix)
