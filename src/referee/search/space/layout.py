"""A layout: the sizes, and a form for each variable. Within one, a point is a flat row of free numbers.

The ends of a family's ranges are sizes too. Its members share one form, and each of that form's leaves has a
leading axis for each index: `a[t] in real for t in 1..n` is searched just as `a in vector(n)` is.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import inf, prod
from typing import Protocol

import numpy as np

from referee.arithmetic import Array, NoValue, OutOfReach, Value
from referee.arithmetic.system import checked_shape
from referee.language import Claim, Expr, Name, Variable
from referee.language.limits import MAX_ENTRIES, MAX_TERMS
from referee.language.terms import REAL
from referee.search.space.budget import Budget
from referee.search.space.ends import assumed_ends
from referee.search.space.forms import Roles, forms_of, member_of, parametrisation
from referee.search.space.meter import Meter, metered
from referee.search.space.shapes import BOUNDS, Shape
from referee.vocabulary import CORE, Form, domain_of
from referee.vocabulary.domain import ENTRIES, membership_test

_DEEPEST_FORM = 8
_LARGEST_INNER_SIDE = 4
"""Past this, an inner search falls short, and little could be certified."""
_EXACTLY_DRAWN = {"real", "integer", "vector", "positive", "matrix", "nonnegative"}


@dataclass(frozen=True)
class Leaf:
    """A variable whose entries are free between two ends. `place` is its part of a point's row."""

    name: str
    place: slice
    shape: tuple[int, ...]
    integer: bool
    bounds: tuple[Value, Value]
    """The ends as far as the sizes alone decide them."""
    ends: tuple[Expr, ...]
    closed: tuple[bool, bool]
    moving: bool
    """Whether the ends depend on other leaves, or on the index of a family."""

    @property
    def size(self) -> int:
        return prod(self.shape)


@dataclass(frozen=True)
class Shaped(Leaf):
    """A leaf of a family whose entries have no place of their own, as they follow a `Shape`."""

    parts: tuple[Leaf, ...] = ()


@dataclass(frozen=True)
class Derived:
    """A variable that a form computes from earlier ones."""

    name: str
    value: Expr
    facts: frozenset[str]


@dataclass
class Block:
    """The steps that make one variable, or all the members of a family at once."""

    name: str
    ranges: dict[str, range]
    """The range of each index, by its name. Only a family has any."""
    steps: list[Leaf | Derived] = field(default_factory=list)
    guards: list[Expr] = field(default_factory=list)
    """The domains that the leaves do not meet by construction."""

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.ranges.values()))

    @cached_property
    def indices(self) -> list[tuple[int, ...]]:
        """The indices of each member, in the order of a leaf's entries."""
        return list(product(*self.ranges.values()))


class Chooser(Protocol):
    def size(self, name: str, low: float, high: float) -> int: ...

    def form(self, variable: Variable, forms: Sequence[Form], nested: bool) -> Form:
        """`nested` says that the variable is an ingredient of another's form."""


@dataclass(frozen=True)
class SameChoices:
    """Chooses as an earlier layout did, as far as it can. With no `forms`, every variable is its entries."""

    sizes: Mapping[str, int]
    forms: Mapping[str, Form] | None

    def size(self, name: str, low: float, high: float) -> int:
        return int(min(max(self.sizes.get(name, 1), low), high))

    def form(self, variable: Variable, forms: Sequence[Form], nested: bool) -> Form:
        if self.forms is None:
            return ENTRIES
        earlier = self.forms.get(variable.name)
        return earlier if earlier is ENTRIES or (earlier and earlier in forms) else forms[0]


class Layout:
    """Raises `NoValue` if the chosen sizes leave a domain empty. No sum or recurrence outgrows `reach`."""

    def __init__(self, claim: Claim, roles: Roles, budget: Budget, chooser: Chooser, reach: float) -> None:
        self.claim, self.roles, self.budget, self.reach = claim, roles, budget, reach
        self.sizes: dict[str, int] = {}
        self.forms: dict[str, Form] = {}
        self.blocks: dict[str, Block] = {}
        """There is one for each variable that is not a size."""
        self.leaves: list[Leaf] = []
        self.width = 0
        self._assumed = [end for hypothesis in claim.hypotheses for end in assumed_ends(hypothesis)]
        self._uniform: dict[str, np.float64] = {}
        self.root = metered(Meter(budget), self._uniform)
        """This frame holds what depends on the sizes alone, so that all batches share it."""
        with self.root.system.active():
            for variable in claim.variables:
                if self._is_size(variable):
                    self._add_size(variable, chooser)
                else:
                    self._add_block(variable, chooser)
        self.steps = sum(len(block.steps) for block in self.blocks.values())

    def resized(self, sizes: Mapping[str, int]) -> "Layout":
        chooser = SameChoices({**self.sizes, **sizes}, self.forms)
        return Layout(self.claim, self.roles, self.budget, chooser, self.reach)

    def plain(self) -> "Layout":
        """The same sizes, with the variables' own entries as the free numbers."""
        roles = replace(self.roles, shaped=False)
        return Layout(self.claim, roles, self.budget, SameChoices(self.sizes, None), self.reach)

    @cached_property
    def scale(self) -> tuple[float, ...]:
        """The sizes and the reach, with which the cost of a point grows."""
        reach = self.reach if any(leaf.name in self.roles.lengths for leaf in self.leaves) else 0
        return (*(self.sizes.get(variable.name, 0) for variable in self.claim.variables), reach)

    @cached_property
    def entries(self) -> int:
        """How many numbers the leaves hold. It is the width, unless some follow a shape."""
        return sum(step.size for b in self.blocks.values() for step in b.steps if isinstance(step, Leaf))

    @cached_property
    def low(self) -> Array:
        return self.by_column([leaf.bounds[0] for leaf in self.leaves])

    @cached_property
    def high(self) -> Array:
        return self.by_column([leaf.bounds[1] for leaf in self.leaves])

    @cached_property
    def integer(self) -> Array:
        return self.by_column([leaf.integer for leaf in self.leaves]).astype(bool)

    @cached_property
    def imaginary(self) -> Array:
        return self.by_column([leaf.name.endswith(".im") for leaf in self.leaves])

    def by_column(self, by_leaf: Sequence[object]) -> Array:
        return np.repeat(np.array(by_leaf), [leaf.size for leaf in self.leaves])

    def _is_size(self, variable: Variable) -> bool:
        is_integer = variable.symbol.known("integer") and not variable.symbol.is_matrix
        return variable.name in self.roles.shapes and is_integer and variable.within.free <= self.sizes.keys()

    def _add_size(self, variable: Variable, chooser: Chooser) -> None:
        low, high = self._bounds(variable)
        if variable.name in (self.roles.inner_sizes or ()):
            high = min(high, max(low, _LARGEST_INNER_SIDE))
        size = self.sizes[variable.name] = chooser.size(variable.name, low, high)
        self._uniform[variable.name] = np.float64(size)

    def _integers(self, terms: Sequence[Expr], variable: Variable) -> list[int]:
        if not all(term.free <= self.sizes.keys() for term in terms):
            raise OutOfReach(f"the shape of `{variable.name}` depends on more than integer variables")
        return [self.root.system.integer(self.root(term)) for term in terms]

    def _add_block(self, variable: Variable, chooser: Chooser) -> None:
        member, ranges = member_of(variable)
        ends = {index.name: self._integers(pair, variable) for index, pair in ranges.items()}
        if prod(max(last - first + 1, 1) for first, last in ends.values()) > MAX_TERMS:
            raise OutOfReach(f"a family may have at most {MAX_TERMS:,} members")
        block = Block(variable.name, {index: range(first, last + 1) for index, (first, last) in ends.items()})
        self.blocks[variable.name] = block
        if all(block.shape):
            self._add(block, member, chooser, ())

    def _add(
        self, block: Block, variable: Variable, chooser: Chooser, within: tuple[str, ...], alias: bool = True
    ) -> None:
        name, domain = variable.name, domain_of(variable.within)
        forms = [f for f in forms_of(variable) if not f.square_only or self._is_square(variable)]
        if domain.name in within or len(within) > _DEEPEST_FORM // 2:
            forms = forms[:1]
        if len(within) > _DEEPEST_FORM:
            raise OutOfReach(f"the forms of `{domain.name}` go too deep")
        form = self.forms[name] = chooser.form(variable, forms, not alias)
        if form is ENTRIES:
            self._add_entries(block, variable)
            return
        made = parametrisation(variable, form)
        self.roles |= made.roles
        for part in made.parts:
            if self._is_size(part):
                self._add_size(part, chooser)
            else:
                self._add(block, part, chooser, (*within, domain.name), alias and made.value == part.symbol)
        block.steps.append(Derived(name, made.value, variable.symbol.type.facts))

    def _is_square(self, variable: Variable) -> bool:
        rows, columns = self._integers(variable.args[:2], variable)
        return rows == columns

    def _add_entries(self, block: Block, variable: Variable) -> None:
        symbol, domain = variable.symbol, domain_of(variable.within)
        if domain.vocabulary is not CORE or not (_is_range(variable) or domain.name in _EXACTLY_DRAWN):
            block.guards.append(membership_test(variable))
        if symbol.known("real"):
            self._add_leaf(block, symbol.name, variable)
            return
        type = replace(symbol.type, facts=REAL.facts)
        re, im = (Name(f"{symbol.name}.{part}", type) for part in ("re", "im"))
        self._add_leaf(block, re.name, variable)
        self._add_leaf(block, im.name, variable)
        value = CORE.operators["+"](re, CORE.operators["*"](CORE.operators["1j"](), im))
        block.steps.append(Derived(symbol.name, CORE.kinds[type.kind](value), frozenset()))

    def _add_leaf(self, block: Block, name: str, variable: Variable) -> None:
        sides = self._integers(variable.symbol.type.shape, variable)
        shape: tuple[int, ...] = checked_shape(*sides) if sides else ()
        kind, ends = domain_of(variable.within).name, variable.args if _is_range(variable) else ()
        closed = (kind[0] != "(" and kind != "positive", kind[-1] != ")")
        moving = not all(end.free <= self.sizes.keys() for end in ends)
        low, high = self._bounds(variable)
        if self._assumed and not moving:
            lowest, highest = self._bounds(variable, assuming=False)
            closed = (closed[0] or low > lowest, closed[1] or high < highest)
        if name in self.roles.lengths:
            middle = min(max(0, low), high)
            low, high = max(low, middle - self.reach), min(high, middle + self.reach)
        if prod(shape := block.shape + shape) > MAX_ENTRIES:
            raise OutOfReach(f"a family may have at most {MAX_ENTRIES:,} entries")
        leaf = Leaf(
            name, slice(0), shape, variable.symbol.known("integer"), (low, high), ends, closed, moving
        )
        block.steps.append(
            self._shaped(leaf) if self.roles.shaped and len(block.ranges) == 1 else self._placed(leaf)
        )

    def _placed(self, leaf: Leaf) -> Leaf:
        self.leaves.append(replace(leaf, place=slice(self.width, self.width + leaf.size)))
        self.width += leaf.size
        return self.leaves[-1]

    def _shaped(self, leaf: Leaf) -> Shaped:
        member = replace(leaf, shape=leaf.shape[1:], ends=(), moving=False)
        parts = [replace(member, name=f"{leaf.name}.{part}") for part in Shape._fields[:2]]
        for part, bounds in BOUNDS.items():
            parts.append(
                Leaf(f"{leaf.name}.{part}", slice(0), (), part == "kind", bounds, (), (True, True), False)
            )
        return Shaped(**vars(leaf), parts=tuple(map(self._placed, parts)))

    def _bounds(self, variable: Variable, *, assuming: bool = True) -> tuple[float, float]:
        bounds = [0.0 if variable.symbol.known("nonnegative") else -inf, inf]
        for k, end in enumerate(variable.args if _is_range(variable) else ()):
            if end.free <= self.sizes.keys():
                bounds[k] = float(self.root(end).flat[0])
        for given in self._assumed if assuming else ():
            if given.name == variable.name and given.value.free <= self.sizes.keys():
                value = float(self.root(given.value).flat[0])
                # For a real variable, the hypothesis itself turns away the one point at a strict end.
                inward = given.is_strict and variable.symbol.known("integer") and value % 1 == 0
                tighter, value = (min, value - inward) if given.is_upper else (max, value + inward)
                bounds[given.is_upper] = tighter(bounds[given.is_upper], value)
        low, high = bounds
        if variable.symbol.known("integer"):
            low, high = float(np.ceil(low)), float(np.floor(high))
        if not (low <= high and low < inf and high > -inf):
            raise NoValue(f"the domain of `{variable.name}` is empty")
        return low, high


def reach_for(terms: float) -> int:
    """A reach that allows so many terms: a power of 4, so that layouts share what is known of their cost."""
    return int(4 ** max(1, (int(terms).bit_length() + 1) // 2))


def _is_range(variable: Variable) -> bool:
    return not domain_of(variable.within).name[0].isalpha()
