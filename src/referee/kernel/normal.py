"""Trees to normal forms. Only the ring laws, linearity, cases and quantifiers are built in.

Every other word is an unknown function of its arguments, of which lemmas must tell the rest.
"""

from collections.abc import Callable, Hashable
from functools import reduce
from itertools import pairwise
from operator import add, mul, neg, sub
from typing import Any

from referee.kernel.bound_names import as_written, bound_in, opened
from referee.kernel.connectives import infinite_sign
from referee.kernel.formula import NO, YES, Formula, at_most, every, is_positive, is_zero
from referee.kernel.polynomial import (
    IMAGINARY,
    NOUGHT,
    UNITY,
    Combination,
    Letter,
    Polynomial,
    Product,
    flipped,
    monomial,
    single,
    total,
)
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import (
    HAS_VALUE,
    QUANTIFIERS,
    expanded,
    has_calculus,
    hides_infinity,
    is_analytic,
    unfolds,
)
from referee.kernel.unknowns import Normal, Unknowns
from referee.kernel.valued import is_opaque, sufficient
from referee.language import Call, Expr, Name, Number
from referee.language.syntax import COMPARISONS
from referee.language.terms import APPLICATIONS, remembered, spine
from referee.vocabulary import CORE, contains, word_of

_LARGEST_POWER = 24
_PLAIN = ("name", "number", "oo", "+", "-", "re", "im", "floor", *COMPARISONS)
_FLIPS = [(transpose, conjugate) for transpose in (False, True) for conjugate in (False, True)]

_CONNECTIVES: dict[str, Callable[..., Formula]] = {
    "not": lambda p: ~p,
    "and": every,
    "or": lambda *parts: ~every(*[~part for part in parts]),
    "iff": Formula.iff,
}
_RING: dict[str, Callable[..., Any]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "@": mul,
    "negate": neg,
    "scale": lambda factor, matrix: matrix.scaled(factor),
    "T": lambda matrix: matrix.flipped(True, False),
    "H": lambda matrix: matrix.flipped(True, True),
    "eye": lambda size: single((), size),
    "zeros": Combination,
    "as_matrix": lambda x: single((), UNITY).scaled(x),
    "1j": lambda: IMAGINARY,
    "re": lambda x: x.real,
    "as_real": lambda x: x.real,
    "im": lambda x: x.imag,
    "conj": lambda x: x.conjugate(),
    "<": lambda a, b: is_positive(b - a),
    ">": lambda a, b: is_positive(a - b),
    "<=": at_most,
    ">=": lambda a, b: at_most(b, a),
}


class Normaliser:
    """One problem's worth of normal forms. Each free name must have one type throughout."""

    def __init__(self) -> None:
        self.unknowns = Unknowns()
        self._done: dict[Expr, Any] = {}
        self._letters: dict[int, Letter] = {}
        self._visited: set[Expr] = set()
        self._sums: dict[int, tuple[Combination, Any, tuple[Any, ...]]] = {}
        """For each letter that is a sum of matrices: its term, its function and its ends."""

    def __call__(self, node: Expr) -> Any:
        value = self._normal(expanded(node))
        for part in _defined_parts(node):
            if part not in self._visited:
                self._visited.add(part)
                args = tuple([self(arg) for arg in part.args])
                self.unknowns.applied(_function(part), args, self._normal(expanded(part)))
        return value

    def _normal(self, node: Expr) -> Any:
        if (value := self._done.get(node)) is None:
            value = self._done[node] = self._with_facts(node, self._computed(node))
        return value

    def _with_facts(self, node: Expr, value: Normal) -> Normal:
        if not node.type.facts:
            return value
        if isinstance(value, Combination) and node.known("psd"):
            self.unknowns.know(self.unknowns.statement("is_psd", (value,)))
        if not (isinstance(value, Polynomial) and node.known("real")):
            return value
        if not value.is_real:
            self.unknowns.know(is_zero(value.imag))
        if node.known("integer"):
            self.unknowns.mark_integer(value.real)
        if node.known("nonnegative") and node.head not in ("+", "*", "/"):
            self.unknowns.know(at_most(NOUGHT, value.real))
        return value.real

    def _computed(self, node: Expr) -> Normal:
        if isinstance(node, Number):
            return UNITY.times(node.value)
        if isinstance(node, Name):
            return self._unknown(node, ("name", node.name), (), bound_in(node))
        if node.type.kind in ("domain", "function"):
            return self._unknown(node, as_written(node), (), bound_in(node))
        assert isinstance(node, Call)
        if node.head in _CONNECTIVES:
            return _CONNECTIVES[node.head](*[YES if _is_plain(p) else self._normal(p) for p in node.args])
        if node.word is HAS_VALUE:
            return self._has_value(node.args[0])
        if node.head in COMPARISONS and any(signs := [infinite_sign(arg) for arg in node.args]):
            # The other side is finite here, so any number will do for it.
            a, b = (UNITY if sign > 0 else -UNITY if sign else NOUGHT for sign in signs)
            return self._built_in(node, a, b)  # type: ignore[no-any-return]
        function, args, inner = self._parts(node)
        value = (
            self._over_indices(node, function, args, inner) if node.indices else self._built_in(node, *args)
        )
        if value is None:
            return self._unknown(node, function, args, inner)
        value = self.unknowns.reduced(value)
        if node.head == "@":
            self._equal(value, self._with_scalars_out(value))  # type: ignore[arg-type]
        if node.head == "+" and node.is_matrix:
            self.unknowns.applied(function, args[::-1] + self._shape(node), value)
        if not inner and any(isinstance(part, Combination) for part in (value, *args)):
            self.unknowns.applied(function, args + self._shape(node), value)
        elif node.head in ("*", "/") and all(isinstance(x, Polynomial) and x.value is None for x in args):
            self.unknowns.applied(node.head, args, value)
        elif not inner and (node.head == "^" or node.indices):
            self.unknowns.applied(function, args, value)
        return value

    def _parts(self, node: Expr) -> tuple[Hashable, tuple[Normal, ...], frozenset[str]]:
        """The function that `node` applies, its arguments, and the outer indices that the function uses."""
        if node.head in APPLICATIONS:
            head, places = spine(node)
            name = ("name", head.name) if isinstance(head, Name) else as_written(head)
            return (node.head, name), tuple(map(self._normal, places)), bound_in(head)
        if not node.indices:
            return _function(node), tuple([self._normal(arg) for arg in node.args]), frozenset()
        (indices, body), ends, domain = opened(node.args[0]), node.ends, None
        if ends[0].head == "domain":
            ends, domain = ends[0].args, word_of(ends[0])
        finite = tuple([self._normal(expanded(end)) for end in ends if not infinite_sign(end)])
        # Near a pole, equal normal forms may differ in whether they have a limit, so calculus keeps the tree.
        key = as_written(body) if is_analytic(node) else self._normal(expanded(body))
        function = _function(node), key, indices, domain, *map(infinite_sign, ends)
        return function, finite, bound_in(node.args[0])

    def _shape(self, node: Expr) -> tuple[Polynomial, ...]:
        return tuple(self._normal(expanded(side)) for side in node.type.shape)

    def _has_value(self, call: Expr) -> Formula:
        if not is_opaque(call):
            raise Rejected(f"`has_value` is not for `{call}`, which has a value if {sufficient(call)}")
        function, args, inner = self._parts(call)
        if call.head == "attained":
            # Of two bounds that are equal, only one may be attained.
            problem, args, inner = self._parts(call.args[0])
            function = function, call.args[1], problem
        return self.unknowns.statement(("has_value", function), args, inner)

    def _unknown(
        self, node: Expr, function: Hashable, args: tuple[Normal, ...], inner: frozenset[str]
    ) -> Normal:
        if node.type.kind == "statement":
            return self.unknowns.statement(function, args, inner)
        if not node.type.shape:
            # A function or a set is coded as a real number, which tells only when it is the same as another.
            real = node.known("real") or node.type.kind != "scalar"
            return self.unknowns.scalar(function, args, real=real, inner=inner)
        rows, columns = self._shape(node)
        return self._matrix(
            function, args, inner, Letter(0, rows, columns, node.known("real"), node.known("hermitian"))
        )

    def _matrix(
        self, function: Hashable, args: tuple[Normal, ...], inner: frozenset[str], like: Letter
    ) -> Combination:
        args += (like.rows, like.columns)
        number = self.unknowns.number((function, args), self.unknowns.depends(*args) | inner)
        value = single((self._letters.setdefault(number, like._replace(unknown=number)),), NOUGHT)
        self.unknowns.applied(function, args, value)
        return value

    def _built_in(self, node: Expr, *args: Any) -> Any:
        unknowns = self.unknowns
        match node.head, args:
            case head, _ if head in _RING:
                return _RING[head](*args)
            case "==" | "!=", (a, b):
                return self._equal(a, b) if node.head == "==" else ~self._equal(a, b)
            case "/", (a, b):
                return a * unknowns.reciprocal(b)
            case "^", (base, power) if power.value in range(-_LARGEST_POWER, _LARGEST_POWER + 1):
                factor = base if power.value >= 0 else unknowns.reciprocal(base)
                return reduce(mul, [factor] * abs(int(power.value)), UNITY)
            case "matrix_power", (base, power) if power.value in range(_LARGEST_POWER // 2):
                return reduce(mul, [base] * int(power.value), single((), base.rows))
            case "floor" | "as_integer", (x,):
                return unknowns.floor(x)
            case "abs", (x,) if x.imag == NOUGHT:
                x = max(x, -x)
                value = unknowns.either(is_positive(x), x, -x)
                unknowns.applied("abs", args, value)
                return value
            case "max" | "min", _:
                larger = node.head == "max"
                return reduce(
                    lambda a, b: unknowns.either(at_most(b, a) if larger else at_most(a, b), a, b), args
                )
            case "if", (a, condition, b):
                return self._cases(node, condition, a, b)
            case "as_hermitian", (a,):
                return self._guarded(node, self._equal(a, a.flipped(True, True)), a)
            case "as_psd", (a,):
                return self._guarded(node, unknowns.statement("is_psd", (a,)), a)
            case "rows" | "columns", _:
                return self._shape(node.args[0])[node.head == "columns"]
            case "as_scalar", (a,):
                return self._entry(a, UNITY, UNITY)
            case "entry", (a, i, j):
                value, spectrum = self._entry(a, i, j), node.args[0]
                if spectrum.head == "singular_values" and i == j == UNITY:
                    return self._norm(self._normal(spectrum.args[0]), value)
                return value
            case "tr", (a,):
                return self.trace(a)
            case "sqrt", (x,) if node.known("real") and node.args[0].head == "tr":
                return unknowns.root(x)
        return None

    def _norm(self, matrix: Combination, singular_value: Polynomial) -> Polynomial:
        """That of a row or a column is the root of its inner product with itself."""
        if UNITY not in (matrix.rows, matrix.columns):
            return singular_value
        square = self.unknowns.lowered(self.trace(matrix.flipped(True, True) * matrix))
        length = self.unknowns.root(square.real)
        self.unknowns.know(is_zero(singular_value - length))
        return length

    def _equal(self, a: Any, b: Any) -> Formula:
        if isinstance(a, Polynomial):
            return is_zero(a - b)
        if not (gap := a - b).terms:
            return YES
        plain = self._with_scalars_out(gap)
        truth = self._vanishes(gap) if plain.terms else YES
        if plain.rows == plain.columns == UNITY:
            self.unknowns.know(truth.iff(is_zero(total(factor for _, factor in plain.terms))))
        elif plain.terms and plain != gap:
            self.unknowns.know(truth.iff(self._vanishes(plain)))
        self.unknowns.applied("same matrix", (a, b), truth)
        return truth

    def _vanishes(self, matrix: Combination) -> Formula:
        return self.unknowns.statement("vanishes", (max(matrix, -matrix),))

    def _with_scalars_out(self, matrix: Combination) -> Combination:
        """Each 1 x 1 stretch of a product, such as `u.H*v`, becomes a scalar factor."""
        terms = []
        for product, factor in matrix.terms:
            sides = (matrix.rows, *(letter.columns for letter in product))
            cuts = [k for k, side in enumerate(sides) if side == UNITY] or [0]
            entries = (self._entry_of(product[a:b], UNITY, UNITY, UNITY) for a, b in pairwise(cuts))
            terms.append((product[: cuts[0]] + product[cuts[-1] :], reduce(mul, entries, factor)))
        return matrix.holding(terms)

    def _cases(self, node: Expr, condition: Formula, a: Any, b: Any) -> Any:
        if isinstance(a, Formula):
            return (condition >> a) & (~condition >> b)
        if isinstance(a, Polynomial):
            return self.unknowns.either(condition, a, b)
        value = self._unknown(node, "cases", (condition, a, b), frozenset())
        self.unknowns.know((condition >> self._equal(value, a)) & (~condition >> self._equal(value, b)))
        return value

    def _guarded(self, node: Expr, condition: Formula, matrix: Combination) -> Normal:
        """The matrix where the condition holds, and 0 elsewhere."""
        if condition == YES:
            return matrix
        value = self._unknown(node, node.head, (matrix,), frozenset())
        self.unknowns.know(condition >> self._equal(value, matrix))
        return value

    def _entry(self, matrix: Combination, i: Polynomial, j: Polynomial) -> Polynomial:
        terms = self._with_scalars_out(matrix).terms
        value = total(factor * self._entry_of(product, matrix.rows, i, j) for product, factor in terms)
        self.unknowns.applied("entry", (matrix, i, j), value)
        return value

    def _entry_of(self, product: Product, size: Polynomial, i: Polynomial, j: Polynomial) -> Polynomial:
        if not product:
            return self.unknowns.either(is_zero(i - j) & at_most(UNITY, i) & at_most(i, size), UNITY, NOUGHT)
        ways = [(flipped(product, *flip), (j, i) if flip[0] else (i, j), flip[1]) for flip in _FLIPS]
        return self._least("entry", ways, size)

    def trace(self, matrix: Combination) -> Polynomial:
        return total(factor * self._trace(product, matrix.rows) for product, factor in matrix.terms)

    def _trace(self, product: Product, size: Polynomial) -> Polynomial:
        if not product:
            return self.unknowns.either(is_positive(size), size, NOUGHT)
        turns = [product[k:] + product[:k] for k in range(len(product))]
        if inner := [turn for turn in turns if turn[0].rows == UNITY]:
            return self._entry(single(inner[0], UNITY), UNITY, UNITY)
        return self._least(
            "tr", [(flipped(turn, *flip), (), flip[1]) for turn in turns for flip in _FLIPS], size
        )

    def _least(self, function: str, ways: list[tuple[Product, Any, bool]], size: Polynomial) -> Polynomial:
        """One name for a value that can be written in several ways, some of which conjugate it."""
        product, place, conjugated = min(ways)
        real = (product, place, not conjugated) in ways
        value = self.unknowns.scalar(function, (single(product, size), *place), real=real)
        for k, letter in enumerate(() if self.unknowns.depends(value) else product):
            if letter.unknown in self._sums:
                # Both are linear, so a sum of matrices may be taken last. No index is free to be captured.
                term, summation, ends = self._sums[letter.unknown]
                term = term.flipped(letter.transposed, letter.conjugated)
                each = single(product[:k], term.rows) * term * single(product[k + 1 :], term.columns)
                body = self._entry(each, *place) if place else self.trace(each)
                self.unknowns.know(
                    is_zero(value - self._scalar_sum(body, summation, ends, summation[2][0].name))
                )
        return value.conjugate() if conjugated else value

    def _over_indices(
        self, node: Expr, function: Any, ends: tuple[Any, ...], inner: frozenset[str]
    ) -> Normal | None:
        if node.head in QUANTIFIERS:
            return self._quantified(node, function, ends, inner)
        if node.head != "sum" or is_analytic(node):
            return None
        body: Polynomial | Combination = function[1]
        index = function[2][0].name
        if isinstance(body, Polynomial):
            return self._scalar_sum(body, function, ends, index)
        return reduce(
            add, (self._matrix_sum(p, x, body, function, ends) for p, x in body.terms), body.holding(())
        )

    def _split(self, factor: Polynomial, index: str) -> list[tuple[Polynomial, Polynomial]]:
        """Each term, as its part that is free of the index and its part that is not."""
        varies = {k for k in factor.unknowns if index in self.unknowns.indices[k]}
        return [
            (
                monomial(*(k for k in term if k not in varies)).times(x),
                monomial(*(k for k in term if k in varies)),
            )
            for term, x in factor.terms
        ]

    def _scalar_sum(self, body: Polynomial, function: Any, ends: tuple[Any, ...], index: str) -> Polynomial:
        def summed(term: Polynomial) -> Polynomial:
            if term == UNITY:
                return self.unknowns.either(at_most(*ends), ends[1] - ends[0] + UNITY, NOUGHT)
            inner = self.unknowns.depends(term) - {index}
            return self.unknowns.scalar(("sum", term, *function[2:]), ends, real=True, inner=inner)

        return total(fixed * summed(varying) for fixed, varying in self._split(body, index))

    def _matrix_sum(
        self, product: Product, factor: Polynomial, body: Combination, function: Any, ends: tuple[Any, ...]
    ) -> Combination:
        index = function[2][0].name
        places = [k for k, letter in enumerate(product) if index in self.unknowns.indices[letter.unknown]]
        if not places:
            return body.holding([(product, self._scalar_sum(factor, function, ends, index))])
        before, middle, after = (
            product[: places[0]],
            product[places[0] : places[-1] + 1],
            product[places[-1] + 1 :],
        )
        like = Letter(0, middle[0].rows, middle[-1].columns, False, False)
        terms = []
        for fixed, varying in self._split(factor, index):
            term = single(middle, NOUGHT).scaled(varying)
            known = like._replace(
                real=term == term.flipped(False, True), hermitian=term == term.flipped(True, True)
            )
            summed = self._matrix(
                ("sum", term, *function[2:]), ends, self.unknowns.depends(term) - {index}, known
            )
            self._sums[summed.terms[0][0][0].unknown] = term, function, ends
            terms.append((before + summed.terms[0][0] + after, fixed))
        return body.holding(terms)

    def _quantified(self, node: Expr, function: Any, ends: tuple[Any, ...], inner: frozenset[str]) -> Formula:
        """`any` is `not all not`. Where `all` fails, it fails at some member, which gets a name."""
        negated = node.head in ("any", "exists")
        body = ~function[1] if negated else function[1]
        if body == YES:
            return NO if negated else YES
        truth = self.unknowns.statement(("all", body, *function[2:]), ends, inner)
        if not self.unknowns.depends(truth):
            failing = Name(f"failing {min(truth.unknowns)}", node.indices[0].type)
            there = self._normal(expanded(node.at(failing)))
            if node.head in ("all", "any"):
                inside = self._at_most(node.ends[0], failing) & self._at_most(failing, node.ends[1])
            else:
                inside = self._normal(expanded(contains(node.ends[0], failing)))
            self.unknowns.know(truth | (inside & (there if negated else ~there)))
        return ~truth if negated else truth

    def _at_most(self, a: Expr, b: Expr) -> Formula:
        if infinite_sign(a) or infinite_sign(b):
            return YES if infinite_sign(a) < infinite_sign(b) else NO
        return at_most(self._normal(a), self._normal(b))


@remembered
def _is_plain(statement: Expr) -> bool:
    """Whether types make it true, as they do most of a test of membership, and it holds no other term."""
    return all(node.head in _PLAIN for node in statement.walk()) and Normaliser()._normal(statement) is YES


def _function(call: Expr) -> Hashable:
    """Only a word of the core goes by its name. Another may share one with an unknown, or with a third."""
    return call.head if word_of(call).vocabulary is CORE else word_of(call)


@remembered
def _defined_parts(node: Expr) -> tuple[Expr, ...]:
    """The outermost defined words outside binders, other than connectives: they too respect equality."""
    if unfolds(node) and node.head not in ("implies", "member"):
        return () if any(map(hides_infinity, node.args)) or has_calculus(node) else (node,)
    args = [arg for arg in node.args if not arg.is_function] if node.head != HAS_VALUE.name else []
    return tuple({part: None for arg in args for part in _defined_parts(arg)})
