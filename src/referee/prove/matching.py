"""Finds values at which a fact speaks of the terms of a goal. A poor match only wastes time."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from referee.kernel.connectives import operator
from referee.kernel.fact import Fact
from referee.kernel.unfolding import HAS_VALUE, QUANTIFIERS, unfolds
from referee.language import Call, ClaimError, Expr, Name, Number
from referee.language.syntax import COMPARISONS
from referee.language.terms import APPLICATIONS, function_of, spine
from referee.vocabulary import CORE

Values = Mapping[str, Expr]

MOST_INSTANCES = 40
_CONNECTIVES = {"and", "or", "not", "implies", "iff", *COMPARISONS}
_ARITHMETIC = {
    "+",
    "-",
    "*",
    "/",
    "negate",
    "re",
    "im",
    "conj",
    "if",
    "pi",
    "1j",
    "oo",
    HAS_VALUE.name,
}


def unguarded(node: Expr) -> Expr:
    """Without its inserted checks. A matrix stays one, even of size 1."""
    while isinstance(node, Call) and not node.word.spelling and node.head not in ("domain", "as_matrix"):
        node = node.args[0]
    return node


def whole(node: Expr) -> Expr:
    """An index or a size, written so that it is an integer wherever it is put."""
    return CORE.functions["floor"](node.args[0]) if node.head == "as_integer" else node


def unfolded(node: Expr) -> Expr | None:
    return unguarded(node.unfolded) if isinstance(node, Call) and unfolds(node) and node.unfolded else None


def primitive(node: Expr) -> Expr:
    """With the outermost definitions written out."""
    return primitive(inner) if (inner := unfolded(node)) else node


def distributed(entry: Expr) -> Expr | None:
    """An entry of a sum, a multiple or an adjoint, in the entries of its parts."""
    if entry.head != "entry":
        return None
    matrix, (i, j) = primitive(entry.args[0]), entry.args[1:]
    match matrix.head, matrix.args:
        case "+" | "-" | "negate", parts:
            return operator(matrix.head, *(operator("entry", part, i, j) for part in parts))
        case "scale", (factor, part):
            return operator("*", factor, operator("entry", part, i, j))
        case "T" | "H", (part,):
            there = operator("entry", part, j, i)
            return there if matrix.head == "T" else CORE.functions["conj"](there)
    return None


def _primitive_head(node: Expr) -> str:
    return primitive(node).head


class Terms:
    """The subterms of some statements that use no bound index, with those inside their definitions."""

    def __init__(self, statements: Iterable[Expr] = ()) -> None:
        self.by_head: dict[str, dict[Expr, None]] = defaultdict(dict)
        self._seen: set[tuple[Expr, frozenset[str]]] = set()
        for statement in statements:
            self.add(statement)

    def add(self, node: Expr, bound: frozenset[str] = frozenset(), *, listed: bool = True) -> None:
        node, bound = unguarded(node), bound & node.free
        if not isinstance(node, Call) or (node, bound) in self._seen:
            return
        self._seen.add((node, bound))
        if listed and not bound:
            self.by_head[_primitive_head(node)][node] = None
        for position, arg in enumerate(() if node.head == "recursion" else node.operands):
            self.add(arg, bound if position else bound | {index.name for index in node.indices})
        if inner := unfolded(node):
            self.add(inner, bound, listed=False)
        elif not bound and (parts := distributed(node)):
            self.add(parts)

    head = staticmethod(_primitive_head)

    def like(self, pattern: Expr) -> list[Expr]:
        return list(self.by_head.get(_primitive_head(pattern), ()))


def patterns_of(statement: Expr, variables: Iterable[str]) -> list[Expr]:
    """The largest subterms that are more than arithmetic, those with the most variables first."""
    wanted, found = frozenset(variables), dict[Expr, None]()

    def collect(node: Expr, bound: frozenset[str]) -> None:
        node = unguarded(node)
        if not isinstance(node, Call) or not node.free & wanted:
            return
        plain = node.head in _CONNECTIVES or (
            not node.is_matrix and (node.head in _ARITHMETIC or _is_small_power(node))
        )
        plain |= node.head == "apply" and not node.is_matrix and _is_variable(spine(node)[0], wanted)
        if not plain and not node.free & bound:
            found[node] = None
        if plain or node.free & bound or node.head in QUANTIFIERS:
            for position, arg in enumerate(node.operands):
                collect(arg, bound if position else bound | {index.name for index in node.indices})

    collect(statement, frozenset())
    return sorted(found, key=lambda node: -len(node.free & wanted))


def _is_variable(node: Expr, names: Container[str]) -> bool:
    return isinstance(node, Name) and node.name in names


def _is_small_power(node: Expr) -> bool:
    return node.head == "^" and isinstance(node.args[1], Number) and node.args[1].value.denominator == 1


def instances(
    patterns: Sequence[Expr], symbols: Mapping[str, Name], given: Values, terms: Terms
) -> list[Values]:
    """Values for all of `symbols`. Each pattern is tried first in turn, and the others fill in."""
    matcher = _Matcher(symbols)
    start: Values | None = {}
    for name, value in given.items():
        start = (
            None
            if start is None or name not in symbols
            else matcher.bind(symbols[name], value, start, check=False)
        )
    if start is None:
        return []

    def completed(values: Values, rest: Sequence[Expr], *, skipping: bool) -> Iterator[Values]:
        if len(values) == len(symbols):
            yield values
            return
        for position, pattern in enumerate(rest):
            if pattern.free & symbols.keys() <= values.keys():
                continue
            found = [
                more
                for term in terms.like(pattern)
                if (more := matcher.match(pattern, term, values)) is not None
            ]
            for more in found:
                yield from completed(more, [*rest[:position], *rest[position + 1 :]], skipping=False)
            if found and not skipping:
                return

    distinct = {
        frozenset(v.items()): v for v in islice(completed(start, patterns, skipping=True), 4 * MOST_INSTANCES)
    }
    return list(distinct.values())[:MOST_INSTANCES]


def instances_of(fact: Fact, given: Values, terms: Terms, stated: Sequence[Expr] = ()) -> list[Values]:
    """`stated` are the fact's conclusion and hypotheses, where they are known apart from its formula."""
    patterns = [p for part in stated or [fact.formula] for p in patterns_of(part, fact.symbols)]
    return instances(list(dict.fromkeys(patterns)), fact.symbols, given, terms)


def match(pattern: Expr, term: Expr, symbols: Iterable[Name]) -> Values | None:
    return _Matcher({symbol.name: symbol for symbol in symbols}).match(pattern, term, {})


def filled(symbols: Mapping[str, Name], given: Values, defaults: Values) -> list[Values]:
    """The given values, the sizes that their shapes imply, and defaults for the rest; or nothing."""
    matcher = _Matcher(symbols)
    values: Values = {}
    for name, value in (*given.items(), *sorted(defaults.items(), key=lambda item: not item[1].is_matrix)):
        if name in given and name in values and value is given[name]:
            values = {**values, name: value}
        elif name in symbols and name not in values:
            values = matcher.bind(symbols[name], value, values, check=False) or values
    return [values] if len(values) == len(symbols) else []


def shifted(node: Expr, offset: int) -> Expr:
    if isinstance(node, Number):
        return Number(node.value + offset)
    if node.head in "+-" and isinstance(node.args[1], Number) and node.args[1].value.denominator == 1:
        return shifted(node.args[0], offset + int(node.args[1].value) * (1 if node.head == "+" else -1))
    return operator("+" if offset > 0 else "-", node, Number(abs(offset))) if offset else node


class _Matcher:
    def __init__(self, symbols: Mapping[str, Name]) -> None:
        self.symbols = symbols

    def bind(self, symbol: Name, value: Expr, values: Values, *, check: bool = True) -> Values | None:
        if not value.is_function:
            try:
                value = CORE.kinds[symbol.type.kind](value)
            except ClaimError:
                return None
        if symbol.name in values:
            # Scalars that are written differently may well be equal, and the solver will tell.
            lenient = symbol.known("integer") and not isinstance(value, Number)
            return (
                values if not check or lenient or unguarded(values[symbol.name]) == unguarded(value) else None
            )
        if check and symbol.known("integer") and not value.known("integer"):
            return None
        values = {**values, symbol.name: value}
        for side, size in zip(symbol.type.value.shape, value.type.value.shape, strict=False):
            values = self.match(side, size, values) or values
        return values

    def match(
        self, pattern: Expr, term: Expr, values: Values, bound: tuple[tuple[Name, Name], ...] = ()
    ) -> Values | None:
        pattern = unguarded(pattern)
        term = unguarded(whole(term) if _is_variable(pattern, self.symbols) else term)
        if isinstance(pattern, Name):
            if partner := next((b for a, b in reversed(bound) if a == pattern), None):
                return values if term == partner else None
            if pattern.name in self.symbols:
                escapes = any(index.name in term.free for _, index in bound)
                return None if escapes else self.bind(pattern, term, values)
        if not isinstance(pattern, Call):
            return values if pattern == term else None
        if pattern.head in APPLICATIONS and _is_variable(spine(pattern)[0], self.symbols):
            return self._function(pattern, term, values, bound)
        if pattern.head == "H" and term.head == "T" and term.known("real"):
            term = operator("H", *term.args)
        if pattern.head == term.head and len(pattern.args) == len(term.args):
            orders = [term.args, term.args[::-1]] if pattern.head in ("+", "*") else [term.operands]
            inside = (*bound, *zip(pattern.indices, term.indices, strict=True))
            for args in orders:
                found: Values | None = values
                for position, pair in enumerate(zip(pattern.operands, args, strict=True)):
                    found = None if found is None else self.match(*pair, found, bound if position else inside)
                if found is not None:
                    return found
        return self._loosely(pattern, term, values, bound)

    def _loosely(
        self, pattern: Expr, term: Expr, values: Values, bound: tuple[tuple[Name, Name], ...]
    ) -> Values | None:
        if (
            pattern.head in ("+", "-")
            and isinstance(step := pattern.args[1], Number)
            and step.value.denominator == 1
        ):
            if term.type.kind == "scalar":
                offset = int(step.value) * (-1 if pattern.head == "+" else 1)
                return self.match(pattern.args[0], shifted(term, offset), values, bound)
        elif (inner := unfolded(term)) and (found := self.match(pattern, inner, values, bound)) is not None:
            return found
        elif inner := unfolded(pattern):
            return self.match(inner, term, values, bound)
        # A size or an index whose variables are all known is left to the solver.
        settled = (
            pattern.known("integer")
            and term.known("integer")
            and pattern.free & self.symbols.keys() <= values.keys()
        )
        return values if settled and pattern.free and not bound else None

    def _function(
        self, pattern: Expr, term: Expr, values: Values, bound: tuple[tuple[Name, Name], ...]
    ) -> Values | None:
        function, args = spine(pattern)
        assert isinstance(function, Name)
        partners = dict(bound)
        if function.name in values:
            return values
        if not all(arg in partners for arg in args) or term.type.kind != function.type.value.kind:
            return None
        indices = tuple(partners[arg] for arg in args if isinstance(arg, Name))
        if any(index.name in term.free and index not in indices for index in partners.values()):
            return None
        return self.bind(function, function_of(indices, term), values)
