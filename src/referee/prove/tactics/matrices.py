"""Matrix identities for all sizes. A certificate `sum of P*(l - r)*Q` is stated as ordinary steps."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import permutations

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import IMAGINARY, UNITY, Polynomial, monomial
from referee.kernel.unfolding import expanded
from referee.language import Expr, Number
from referee.language.sizes import constant, same_size
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Derivation, Hint, Reference
from referee.prove.matching import unguarded
from referee.prove.tactics.completion import Multiple, Relation, Rules, Terms, Word, added, multiplied
from referee.prove.tactics.lemmas import cite
from referee.prove.tactics.logic import by_lemma, for_each
from referee.prove.tactics.norms import by_library
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.terms import (
    as_function,
    parts,
    plus,
    product,
    rewritten,
    throughout,
    total,
    written,
)

_MOST_RULES, _MOST_LETTERS = 60, 16
_RING = ("+", "-", "negate", "@", "scale", "H", "T", "eye", "zeros")


class Algebra:
    """The matrices of one goal as letters, with the relations that are known between them."""

    def __init__(self, prover: Prover, d: Derivation) -> None:
        self.prover, self.d, self.rules = prover, d, Rules()
        self.letters: list[Expr] = []
        self.scalars: list[Expr] = [written("1j")]
        self._normal, self._numbers = Normaliser(), dict[object, int]()
        self._given: dict[Relation, tuple[Expr, tuple[Hint, ...]]] = {}
        self._stated: set[Relation] = set()

    def _numbered(self, node: Expr, table: list[Expr]) -> int:
        if (key := self._normal(node)) not in self._numbers:
            self._numbers[key] = len(table)
            table.append(node)
        return self._numbers[key]

    def terms(self, node: Expr, flips: str = "") -> Terms:
        """`flips` are the `H` and `T` that wait to be applied."""
        match node.head, node.args:
            case "+" | "-", (a, b):
                return added(
                    self.terms(a, flips), self.terms(b, flips), UNITY if node.head == "+" else -UNITY
                )
            case "negate", (a,):
                return added({}, self.terms(a, flips), -UNITY)
            case "scale", (c, a):
                return added({}, self.terms(a, flips), self.scalar(c, flips.count("H") % 2 == 1))
            case "@", _:
                return multiplied(*(self.terms(a, flips) for a in node.args[:: (-1) ** len(flips)]))
            case "H" | "T", (a,):
                return self.terms(a, node.head + flips)
            case "eye" | "zeros", _:
                return {(): UNITY} if node.head == "eye" else {}
            case "matrix_power", (a, p) if (power := constant(p)) is not None and power in range(9):
                return reduce(multiplied, [self.terms(a, flips)] * int(power), {(): UNITY})
        return {
            (self._numbered(reduce(lambda a, flip: operator(flip, a), flips, node), self.letters),): UNITY
        }

    def scalar(self, node: Expr, conjugate: bool = False) -> Polynomial:
        if (value := constant(node)) is not None:
            return UNITY.times(value)
        if node.head in ("+", "-", "*"):
            a, b = (self.scalar(arg, conjugate) for arg in node.args)
            return a * b if node.head == "*" else a + b if node.head == "+" else a - b
        if node.head == "negate":
            return -self.scalar(node.args[0], conjugate)
        if node.head == "1j":
            return -IMAGINARY if conjugate else IMAGINARY
        return monomial(self._numbered(written("conj(x)", x=node) if conjugate else node, self.scalars))

    def coefficient(self, value: Polynomial) -> Expr:
        return total(
            product([Number(x)] * (x != 1) + [self.scalars[k] for k in term]) for term, x in value.terms
        )

    def scaled(self, factor: Polynomial, matrices: list[Expr]) -> Expr:
        whole = reduce(partial(operator, "@"), matrices)
        return whole if factor == UNITY else operator("*", self.coefficient(factor), whole)

    def factors(self, word: Word) -> list[Expr]:
        return [self.letters[k] for k in word]

    def tree(self, terms: Terms, like: Expr) -> Expr:
        unit = [written("eye(m)", m=like.rows)]
        return total(
            [self.scaled(c, self.factors(word) or unit) for word, c in terms.items()] or [_zeros(like)]
        )

    def know(self, equation: Expr, *hints: Hint) -> None:
        """An equation that follows from the hints, and its adjoint. It is shown only if it is used."""
        difference = operator("-", *equation.args)
        for flipped in (difference, operator("H", difference)):
            relation = Relation(self.terms(flipped))
            self._given[relation] = flipped, hints
            self.rules.give(relation)

    def learn(self, *about: Expr) -> None:
        """From the facts in force, and from the lemmas that define the letters."""
        d, facts = self.d, [f.formula for f in self.d.context.facts.values() if not f.symbols]
        for node in sorted((n for a in about for n in parts(a) if n.is_matrix), key=lambda n: n.depth):
            self.terms(node)
        for fact in (part for known in facts for part in conjuncts(known)):
            if fact.head == "==" and fact.args[0].is_matrix:
                self.know(fact)
        seen: set[Expr] = set()
        for letter in self.letters:
            require(len(self.letters) <= _MOST_LETTERS)
            while letter.head in ("H", "T"):
                letter = letter.args[0]
            for lemma in () if letter in seen else self._lemmas(letter):
                self._know_lemma(lemma)
            seen.add(letter)
        for node in (n for scalar in self.scalars for n in parts(expanded(scalar))):
            if node.head in ("entry", "as_scalar") and node.args[0].type.shape == (ONE, ONE):
                for column in [letter for letter in self.letters if letter.columns == ONE]:
                    self._know_lemma(cite(d, "one-by-one", u=column, X=node.args[0]))
        while self.rules.advance(given_only=True):
            pass

    def _know_lemma(self, lemma: Reference) -> None:
        formula, premises = self.d.context.instance(lemma.use), []
        while formula.head == "implies":
            premises += conjuncts(formula.args[0])
            formula = formula.args[1]
        doubtful = [part for part in premises if part.head in ("!=", "<=")]
        is_conditional = lemma.use.name in ("inverse", "matrix-power-step")
        if is_conditional and not all(self.prover.holds(self.d, part) for part in doubtful):
            return
        for equation in conjuncts(formula):
            if equation.head == "==" and equation.args[0].is_matrix:
                self.know(equation, lemma)

    def _lemmas(self, letter: Expr) -> Iterator[Reference]:
        d = self.d
        if name := {"inv": "inverse", "pinv": "penrose", "sqrtm": "matrix-root"}.get(letter.head):
            yield cite(d, name, A=letter.args[0])
        elif letter.head == "matrix_power" and letter.args[1].known("integer"):
            base, power = letter.args
            if any(
                o.head == letter.head and constant(operator("-", power, o.args[1])) == 1 for o in self.letters
            ):
                yield cite(d, "matrix-power-step", A=base, k=plus(power, -1))

    def complete(self, terms: Terms) -> None:
        """Adds rules until the terms reduce to nothing, or there are enough."""
        while self.rules.reduced(terms)[0] and len(self.rules.rules) < _MOST_RULES and self.rules.advance():
            self.prover.spend(0.25)

    def _state(self, multiples: list[Multiple]) -> None:
        """The step that the multiples add up to 0, after the steps that it needs."""
        for relation in (multiple.relation for multiple in multiples):
            if relation not in self._stated:
                self._stated.add(relation)
                if relation.parts:
                    self._state(relation.parts)
                else:
                    self._state_given(*self._given[relation])
        trees = [self.tree(m.relation.terms, self._like(m.relation)) for m in multiples]
        sides = (
            total(
                self.scaled(m.factor, [*self.factors(m.left), x, *self.factors(m.right)])
                for m, x in zip(multiples, middles, strict=True)
            )
            for middles in (trees, map(_zeros, trees))
        )
        self.prover.have(self.d, operator("==", *sides))

    def _state_given(self, difference: Expr, hints: tuple[Hint, ...]) -> None:
        inner = difference.args[0] if difference.head == "H" else difference
        self.prover.have(self.d, operator("==", inner, _zeros(inner)), *hints)
        if inner is not difference:
            self.prover.have(self.d, operator("==", difference, operator("H", _zeros(inner))))

    def _like(self, relation: Relation) -> Expr:
        return self.scaled(UNITY, self.factors(relation.leading))

    def simplified(self, node: Expr) -> Expr:
        """Shows that a matrix equals its remainder, and gives that."""
        remainder, taken = self.rules.reduced(self.terms(node))
        if not taken:
            return node
        self._state(taken)
        self.prover.have(self.d, operator("==", node, tree := self.tree(remainder, node)))
        return tree


def _zeros(like: Expr) -> Expr:
    return written("zeros(m, n)", m=like.rows, n=like.columns)


def by_matrix_algebra(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(goal.head == "==" and goal.args[0].is_matrix)
    algebra, difference = Algebra(prover, d), operator("-", *goal.args)
    algebra.learn(goal)
    algebra.complete(algebra.terms(difference))
    remainder = algebra.rules.reduced(algebra.terms(difference))[0]
    require(all(coefficient.value is None for coefficient in remainder.values()))
    for word, coefficient in remainder.items():
        factor, matrix = algebra.coefficient(coefficient), algebra.tree({word: UNITY}, difference)
        prover.show(d, operator("==", factor, ZERO))
        prover.have(d, written("c*X == 0*X", c=factor, X=matrix))
    left = algebra.simplified(difference)
    if remainder:
        nothing = total(operator("*", ZERO, algebra.tree({word: UNITY}, difference)) for word in remainder)
        prover.have(d, operator("==", algebra.tree(remainder, left), nothing))
        prover.have(d, operator("==", difference, _zeros(difference)))
    prover.close(d)


def _operands(goal: Expr) -> list[tuple[Expr, Expr]]:
    """The matrices that are handed to words such as `tr` and `norm`, each with that call."""
    calls = (node for node in parts(goal) if node.head not in (*_RING, "==", "!=") and not node.indices)
    return [
        (call, arg)
        for call in calls
        for arg in map(unguarded, call.args)
        if arg.is_matrix and arg.head in _RING
    ]


def by_simplifying(prover: Prover, d: Derivation) -> None:
    """Inside scalar functions, each matrix becomes its remainder. A trace is first turned to suit."""
    goal = d.goal.statement
    require(_operands(goal) and by_simplifying not in prover.open[:-1])
    algebra, simpler = Algebra(prover, d), {}
    algebra.learn(goal)
    require(algebra.rules.rules)
    for call, matrix in _operands(goal):
        if call.head != "tr":
            simpler[matrix] = algebra.simplified(matrix)
            continue
        traces = []
        for word, coefficient in algebra.terms(matrix).items():
            turns = [word[k:] + word[:k] for k in range(len(word) or 1)]
            best = min(turns, key=lambda turn: sum(map(len, algebra.rules.reduced({turn: UNITY})[0])))
            turned = algebra.tree({best: coefficient}, algebra.letters[best[0]] if best else matrix)
            traces.append(written("tr(X)", X=algebra.simplified(turned)))
            prover.have(d, operator("==", written("tr(X)", X=turned), traces[-1]))
        simpler[call] = total(traces)
    statement = rewritten(goal, simpler)
    require(statement != goal)
    prover.show(d, statement)
    prover.close(d)


def by_factorising(prover: Prover, d: Derivation) -> None:
    """A norm is at most a product of norms, if its matrix is the product of theirs in some order."""
    goal = d.goal.statement
    require(goal.head in ("<=", ">=") and by_factorising not in prover.open[:-1])
    small, large = (
        [n.args[0] for n in parts(side) if n.head == "norm"]
        for side in goal.args[:: 1 if goal.head == "<=" else -1]
    )
    require(len(small) == 1 and small[0].head in ("+", "-") and 1 < len(large) <= 4)
    algebra = Algebra(prover, d)
    algebra.learn(goal)
    for order in permutations(large):
        sides = [small[0].rows, *(side for matrix in order for side in matrix.type.shape), small[0].columns]
        if all(map(same_size, sides[::2], sides[1::2])):
            whole = reduce(partial(operator, "@"), order)
            for guess in (whole, operator("negate", whole)):
                if not algebra.rules.reduced(algebra.terms(operator("-", small[0], guess)))[0]:
                    prover.show(d, operator("==", small[0], guess))
                    with d.block(str(rewritten(goal, {small[0]: guess}))) as bound:
                        by_library(prover, bound)
                    return prover.close(d)
    return require(False)


def by_matrix_telescoping(prover: Prover, d: Derivation) -> None:
    """The terms of a sum are differences of one of their own products, once its powers are gathered."""
    goal = d.goal.statement
    sums = [node for node in parts(goal) if node.head == "sum" and node.is_matrix]
    require(goal.head == "==" and sums)
    algebra = Algebra(prover, d)
    guesses = [
        algebra.scaled(-c, reduce(_gathered, algebra.factors(word), list[Expr]()))
        for word, c in list(algebra.terms(sums[0].body).items())[:4]
        if word
    ]
    prover.first(d, (partial(_telescoped, prover, d, sums[0], guess) for guess in guesses))


def _gathered(factors: list[Expr], last: Expr) -> list[Expr]:
    for a, b in ((factors[-1], last), (last, factors[-1])) if factors else ():
        if a.head == "matrix_power" and a.args[0] == b:
            return [*factors[:-1], operator("^", b, plus(a.args[1], 1))]
    return [*factors, last]


def _telescoped(prover: Prover, d: Derivation, whole: Expr, g: Expr) -> None:
    (body, first, last), k = whole.operands, whole.indices[0]
    step = operator("==", body, operator("-", g.substitute({k.name: plus(k, 1)}), g))
    each = for_each(prover, d, throughout(whole, step))
    value = operator("-", *(g.substitute({k.name: end}) for end in (plus(last, 1), first)))
    given = {"F": as_function(whole), "G": as_function(whole, g), "m": whole.rows, "n": whole.columns}
    by_lemma(prover, d, cite(d, "matrix-telescoping", a=first, b=last, **given), each)
    prover.show(d, rewritten(d.goal.statement, {whole: value}))
    prover.close(d)
