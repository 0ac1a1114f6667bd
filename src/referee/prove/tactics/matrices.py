"""Matrix identities for all sizes. A certificate `sum of P*(l - r)*Q` is stated as ordinary steps."""

from collections.abc import Iterator
from functools import partial, reduce

from referee.kernel.connectives import conclusion_of, conjuncts, operator, premises_of
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import UNITY, Combination, Letter, Polynomial, Product, single
from referee.kernel.unfolding import expanded
from referee.language import Expr, Number
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.matching import shifted, unguarded
from referee.prove.tactics.completion import Multiple, Relation, Rules
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.sums import telescoped
from referee.prove.tactics.terms import (
    distance,
    equal,
    known_facts,
    parts,
    product,
    rewritten,
    total,
    written,
)

_MOST_RULES, _MOST_LETTERS = 60, 16
_RING = ("+", "-", "negate", "@", "scale", "H", "T", "eye", "zeros")
_DEFINITIONS = {"inv": "inverse", "pinv": "penrose", "sqrtm": "matrix-root"}


class Letters:
    """From terms to the kernel's normal forms, and back."""

    def __init__(self) -> None:
        self.matrices: dict[int, Expr] = {}
        self.scalars: dict[int, Expr] = {0: written("1j")}
        self._normal = Normaliser()

    def normal(self, node: Expr) -> Combination:
        """Simple terms are numbered first, so that completion rewrites the others in them."""
        for part in sorted((*parts(node), *parts(expanded(node))), key=lambda part: part.depth):
            for term in (part, *(inner for size in part.type.shape for inner in parts(size))):
                self._name(term)
        normal: Combination = self._normal(node)
        return normal

    def _name(self, node: Expr) -> None:
        value = self._normal(node) if node.type.kind in ("scalar", "matrix") else None
        if isinstance(value, Polynomial):
            for text, piece in (("z" if value.is_real else "re(z)", value.real), ("im(z)", value.imag)):
                match piece.terms:
                    case [((unknown,), 1 | -1 as sign)] if unknown not in self.scalars:
                        self.scalars[unknown] = written("-" * (sign < 0) + text, z=node)
        elif isinstance(value, Combination):
            match value.terms:
                case [((letter,), factor)] if factor == UNITY:
                    self.matrices.setdefault(letter.unknown, _flipped(node, letter))

    def scalar(self, value: Polynomial) -> Expr:
        return total(product([Number(x)] * (x != 1) + [*map(self._unknown, term)]) for term, x in value.terms)

    def _unknown(self, number: int) -> Expr:
        below = self._normal.unknowns.reciprocals.get(number)
        return operator("/", ONE, self.scalar(below)) if below else required(self.scalars.get(number))

    def factors(self, letters: Product) -> list[Expr]:
        return [_flipped(required(self.matrices.get(letter.unknown)), letter) for letter in letters]

    def scaled(self, factor: Polynomial, matrices: list[Expr]) -> Expr:
        whole = reduce(partial(operator, "@"), matrices)
        return whole if factor == UNITY else operator("*", self.scalar(factor), whole)

    def matrix(self, value: Combination) -> Expr:
        m, n = self.scalar(value.rows), self.scalar(value.columns)
        terms = [self.scaled(c, self.factors(p) or [written("eye(m)", m=m)]) for p, c in value.terms]
        return total(terms or [written("zeros(m, n)", m=m, n=n)])


def _flipped(matrix: Expr, letter: Letter) -> Expr:
    flips = "H" * letter.conjugated + "T" * (letter.transposed != letter.conjugated)
    return reduce(lambda a, flip: operator(flip, a), flips, matrix)


def _zeros(like: Expr) -> Expr:
    return written("zeros(m, n)", m=like.rows, n=like.columns)


class Algebra(Letters):
    """The relations between a goal's matrices: the facts in force, and the lemmas that define its words."""

    def __init__(self, goal: Goal) -> None:
        super().__init__()
        self.goal, self.rules = goal, Rules()
        self._given: dict[Relation, tuple[Expr, tuple[Reference, ...]]] = {}
        self._stated: set[Relation] = set()
        self.normal(goal.statement)
        for fact in known_facts(goal.context):
            self._know(fact)
        seen: set[Expr] = set()
        while letter := next((letter for letter in self.matrices.values() if letter not in seen), None):
            require(len(self.matrices) <= _MOST_LETTERS)
            seen.add(letter)
            for lemma in self._lemmas(letter):
                self._know_lemma(lemma)
        columns = [letter for letter in self.matrices.values() if letter.columns == ONE]
        for scalar in parts(expanded(goal.statement), "entry", "as_scalar"):
            for column in columns if scalar.args[0].type.shape == (ONE, ONE) else ():
                self._know(equal(operator("@", column, scalar.args[0]), operator("*", scalar, column)))
        while self.rules.advance(given_only=True):
            pass

    def _know(self, fact: Expr, *hints: Reference) -> None:
        """An equation that follows from the hints, and its adjoint. It is shown only if it is used."""
        if fact.head == "==" and fact.args[0].is_matrix:
            difference = operator("-", *fact.args)
            for flipped in (difference, operator("H", difference)):
                self.rules.give(relation := Relation(self.normal(flipped)))
                self._given[relation] = flipped, hints

    def _know_lemma(self, lemma: Reference) -> None:
        instance = self.goal.context.instance(lemma.use)
        if all(self.goal.holds(part) for part in premises_of(instance) if part.head in ("!=", "<=")):
            for equation in conjuncts(conclusion_of(instance)):
                self._know(equation, lemma)

    def _lemmas(self, letter: Expr) -> Iterator[Reference]:
        if letter.head in _DEFINITIONS:
            yield self.goal.lemma(_DEFINITIONS[letter.head], A=letter.args[0])
        elif letter.head == "matrix_power" and letter.args[1].known("integer"):
            base, power = letter.args
            if any(o.head == letter.head and distance(power, o.args[1]) == 1 for o in self.matrices.values()):
                yield self.goal.lemma("matrix-power-step", A=base, k=shifted(power, -1))

    def remainder(self, matrix: Combination) -> Combination:
        return self.rules.reduced(matrix)[0]

    def _state(self, multiples: list[Multiple]) -> None:
        """The step that the multiples add up to 0, after the steps that it needs."""
        for relation in (multiple.relation for multiple in multiples):
            if relation not in self._stated:
                self._stated.add(relation)
                if relation.parts:
                    self._state(relation.parts)
                else:
                    self._state_given(*self._given[relation])
        vanishing = [self.matrix(multiple.relation.matrix) for multiple in multiples]
        sides = (
            total(
                self.scaled(m.factor, [*self.factors(m.left), x, *self.factors(m.right)])
                for m, x in zip(multiples, middles, strict=True)
            )
            for middles in (vanishing, map(_zeros, vanishing))
        )
        self.goal.have(equal(*sides))

    def _state_given(self, difference: Expr, hints: tuple[Reference, ...]) -> None:
        inner = difference.args[0] if difference.head == "H" else difference
        self.goal.have(equal(inner, _zeros(inner)), *hints)
        if inner is not difference:
            self.goal.have(equal(difference, operator("H", _zeros(inner))))

    def simplified(self, node: Expr) -> Expr:
        """Shows that a matrix equals its remainder, and gives that."""
        remainder, taken = self.rules.reduced(self.normal(node))
        if not taken:
            return node
        self._state(taken)
        self.goal.have(equal(node, simpler := self.matrix(remainder)))
        return simpler


def by_matrix_algebra(goal: Goal) -> None:
    """Rules are added until the sides differ by nothing, or by terms whose coefficients vanish."""
    require(goal.statement.head == "==" and goal.statement.args[0].is_matrix)
    algebra, difference = Algebra(goal), operator("-", *goal.statement.args)
    normal, rules = algebra.normal(difference), algebra.rules
    while (
        (remainder := algebra.remainder(normal)).terms and len(rules.rules) < _MOST_RULES and rules.advance()
    ):
        goal.budget.spend(0.25)
    require(all(coefficient.value is None for _, coefficient in remainder.terms))
    nothing = []
    for letters, coefficient in remainder.terms:
        factor, matrix = algebra.scalar(coefficient), algebra.matrix(single(letters, remainder.rows))
        goal.show(equal(factor, ZERO))
        nothing.append(operator("*", ZERO, matrix))
        goal.have(equal(operator("*", factor, matrix), nothing[-1]))
    algebra.simplified(difference)
    if nothing:
        goal.have(equal(algebra.matrix(remainder), total(nothing)))
        goal.have(equal(difference, _zeros(difference)))
    goal.close()


def by_simplifying(goal: Goal) -> None:
    """Inside words such as `tr` and `norm`, each matrix becomes its remainder. A trace is turned to suit."""
    calls = (node for node in parts(goal.statement) if node.head not in (*_RING, "==", "!="))
    operands = [
        (call, a) for call in calls for a in map(unguarded, call.args) if a.is_matrix and a.head in _RING
    ]
    require(operands)
    algebra, simpler = Algebra(goal), {}
    require(algebra.rules.rules)
    for call, matrix in operands:
        if call.head != "tr":
            simpler[matrix] = algebra.simplified(matrix)
            continue
        traces, normal = [], algebra.normal(matrix)
        for letters, coefficient in normal.terms:
            turns = [single(letters[k:] + letters[:k], normal.rows) for k in range(len(letters) or 1)]
            best = min(turns, key=lambda turn: sum(len(p) for p, _ in algebra.remainder(turn).terms))
            turned = algebra.matrix(best.scaled(coefficient))
            traces.append(written("tr(X)", X=algebra.simplified(turned)))
            goal.have(equal(written("tr(X)", X=turned), traces[-1]))
        simpler[call] = total(traces)
    statement = rewritten(goal.statement, simpler)
    require(statement != goal.statement)
    goal.reduce_to(statement)


def by_matrix_telescoping(goal: Goal) -> None:
    """The terms of a sum are differences of one of their own products, once its powers are gathered."""
    sums, letters = [node for node in parts(goal.statement, "sum") if node.is_matrix], Letters()
    require(goal.statement.head == "==" and sums and parts(sums[0].body, "matrix_power"))

    def by_differences(goal: Goal, term: Product, coefficient: Polynomial) -> None:
        g = letters.scaled(-coefficient, reduce(_gathered, letters.factors(term), list[Expr]()))
        goal.reduce_to(rewritten(goal.statement, {sums[0]: telescoped(goal, sums[0], g)}))

    terms = letters.normal(sums[0].body).terms[:4]
    goal.first(partial(by_differences, term=term, coefficient=c) for term, c in terms if term)


def _gathered(factors: list[Expr], last: Expr) -> list[Expr]:
    for a, b in ((factors[-1], last), (last, factors[-1])) if factors else ():
        if a.head == "matrix_power" and a.args[0] == b:
            return [*factors[:-1], operator("^", b, shifted(a.args[1], 1))]
    return [*factors, last]
