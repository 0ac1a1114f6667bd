"""Reads a domain's forms into terms, and finds which variables decide the shapes and lengths in a term."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from referee.language import Call, Expr, Name, Variable
from referee.language.parser import parse_let
from referee.search.space.members import NEAREST, construction, is_constructed
from referee.vocabulary import CORE, Domain, Form, domain_of, word_of
from referee.vocabulary.domain import ENTRIES
from referee.vocabulary.oracles.optima.binders import as_attained, is_open
from referee.vocabulary.over_domains import MINIMISERS

_DEEPEST_DEFINITION = 6


@dataclass(frozen=True)
class Roles:
    """The names that decide a shape, and those that decide how many terms there are."""

    shapes: frozenset[str] = frozenset()
    lengths: frozenset[str] = frozenset()
    counts: frozenset[str] = frozenset()
    """Those of the shapes that decide how many members a family has."""
    has_recurrence: bool = False
    """A recurrence takes a step for each term, where a sum takes one for all of them."""
    shaped: bool = False
    """Whether a family with one index is a `Shape`, and not its separate members."""
    inner_sizes: frozenset[str] | None = None
    """The sizes of the variables that run over an infinite domain inside the claim, if there are any."""

    def __or__(self, other: "Roles") -> "Roles":
        return replace(self, shapes=self.shapes | other.shapes, lengths=self.lengths | other.lengths)


@dataclass(frozen=True)
class Parametrisation:
    """A variable's value in terms of `parts`, whose names start with its own."""

    parts: tuple[Variable, ...]
    value: Expr
    roles: Roles


@lru_cache(maxsize=4096)
def member_of(variable: Variable) -> tuple[Variable, dict[Name, tuple[Expr, ...]]]:
    """A family's general member, and the ends of each index. Any other variable is its own member."""
    domain: Expr = variable.within
    ranges: dict[Name, tuple[Expr, ...]] = {}
    while domain.indices:
        # No variable has such a name.
        index = Name(f"{variable.name}.{len(ranges)}", domain.indices[0].type)
        ranges[index], domain = domain.ends, domain.at(index)
    return Variable.of(variable.name, domain), ranges


def forms_of(variable: Variable) -> tuple[Form, ...]:
    return (NEAREST,) if is_constructed(variable.within) else domain_of(variable.within).forms or (ENTRIES,)


def parametrisation(variable: Variable, form: Form) -> Parametrisation:
    if form is NEAREST:
        start, value = construction(variable)
        return Parametrisation((start,), value, Roles())
    args = variable.args[:1] * 2 if form.square_only else variable.args
    return _parametrisation(variable.name, domain_of(variable.within), form, args)


@lru_cache(maxsize=4096)
def _parametrisation(name: str, domain: Domain, form: Form, args: tuple[Expr, ...]) -> Parametrisation:
    symbols: dict[str, Expr] = {}
    parts = []
    for let in map(parse_let, form.let):
        inner = domain.scope(args, **symbols).declared(let)
        for part in let.names:
            parts.append(Variable.of(f"{name}.{part}", inner))
            symbols[part] = parts[-1].symbol
    value = domain.scope(args, **symbols).read(form.value)
    if domain.type(*args).kind == "matrix":
        value = CORE.kinds["matrix"](value)
    return Parametrisation(tuple(parts), value, roles(parts, [value]))


def roles(variables: Iterable[Variable], trees: Iterable[Expr]) -> Roles:
    variables = list(variables)
    shapes, lengths, has_recurrence = set[str](), set[str](), False
    inner_sizes, trees = None, [*trees, *(v.within for v in variables if is_constructed(v.within))]
    for node in _nodes([*trees, *(v.symbol for v in variables), *(a for v in variables for a in v.args)]):
        shapes |= node.type.free
        has_recurrence |= node.head == "recursion"
        if (is_open(node) and node.indices) or as_attained(node) or getattr(node, "word", None) is MINIMISERS:
            inner_sizes = node.args[1].type.free | (inner_sizes or frozenset())
        if node.head in ("term", "provided"):
            # A recurrence runs from the index of its starting value to the one at which it is read.
            lengths |= node.args[1].free
        if isinstance(node, Call):
            for arg, kind in zip(node.args, word_of(node).parameters, strict=False):
                if kind == "size" or (kind == "integer" and node.head in ("slice", "matrix")):
                    shapes |= arg.free
                elif kind == "end" or (kind == "integer" and word_of(node).vocabulary is not CORE):
                    lengths |= arg.free
    for variable in reversed(variables):
        ends = frozenset[str]().union(*(arg.free for arg in variable.args))
        if variable.name in shapes:
            shapes |= ends
        if variable.name in lengths:
            lengths |= ends
    ranges = (ends for variable in variables for ends in member_of(variable)[1].values())
    counts = frozenset[str]().union(*(end.free for ends in ranges for end in ends))
    return Roles(frozenset(shapes), frozenset(lengths), counts, has_recurrence, inner_sizes=inner_sizes)


def _nodes(trees: Iterable[Expr], depth: int = 0) -> Iterator[Expr]:
    """Each node, and those inside the definitions of words that are not the core's."""
    for node in (node for tree in trees for node in tree.walk()):
        yield node
        if isinstance(node, Call) and depth < _DEEPEST_DEFINITION:
            word = word_of(node)
            if word.vocabulary is not CORE and "floats" not in word.meanings and node.unfolded:
                yield from _nodes([node.unfolded], depth + 1)
