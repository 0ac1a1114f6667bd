"""A layout: the sizes, and a form for each variable. Within one, a point is a flat row of free numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, prod
from typing import Protocol

import numpy as np

from referee.arithmetic import Array, NoValue, OutOfReach
from referee.arithmetic.system import checked_shape
from referee.language import Claim, Expr, Name, Variable
from referee.language.terms import REAL
from referee.search.budget import Budget
from referee.search.ends import assumed_ends
from referee.search.forms import Roles, forms_of, membership, recipe
from referee.search.meter import Meter, metered
from referee.vocabulary import CORE, Form, domain_of
from referee.vocabulary.domain import ENTRIES

_DEEPEST_FORM = 8
_EXACTLY_DRAWN = {"real", "integer", "vector", "positive", "matrix", "nonnegative"}


@dataclass(frozen=True)
class Leaf:
    """A variable whose entries are free between two ends. `place` is its part of a point's row."""

    name: str
    place: slice
    shape: tuple[int, ...]
    integer: bool
    bounds: tuple[float, float]
    """The ends as far as the sizes alone decide them."""
    ends: tuple[Expr, ...]
    closed: tuple[bool, bool]
    moving: bool
    """Whether the ends depend on other leaves."""

    @property
    def size(self) -> int:
        return prod(self.shape)


@dataclass(frozen=True)
class Built:
    name: str
    value: Expr
    facts: frozenset[str]


class Chooser(Protocol):
    def size(self, name: str, low: float, high: float) -> int: ...

    def form(self, variable: Variable, forms: Sequence[Form], nested: bool) -> Form:
        """`nested` says that the variable is an ingredient of another's form."""


@dataclass(frozen=True)
class Like:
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
    """Raises `NoValue` if the chosen sizes leave a domain empty. `reach` caps whatever counts terms."""

    def __init__(self, claim: Claim, roles: Roles, budget: Budget, chooser: Chooser, reach: float) -> None:
        self.claim, self.roles, self.budget, self.reach = claim, roles, budget, reach
        self.sizes: dict[str, int] = {}
        self.forms: dict[str, Form] = {}
        self.steps: list[Leaf | Built] = []
        self.leaves: list[Leaf] = []
        self.guards: list[Expr] = []
        """The domains that the leaves do not meet by construction."""
        self.width = 0
        self._assumed = [end for hypothesis in claim.hypotheses for end in assumed_ends(hypothesis)]
        self._uniform: dict[str, np.float64] = {}
        self.root = metered(Meter(budget), self._uniform)
        """Holds what depends on the sizes alone, for all batches."""
        with self.root.system.active():
            for variable in claim.variables:
                self._add(variable, chooser, ())

    def resized(self, sizes: Mapping[str, int]) -> "Layout":
        return Layout(
            self.claim, self.roles, self.budget, Like({**self.sizes, **sizes}, self.forms), self.reach
        )

    def plain(self) -> "Layout":
        """The same sizes, with the variables' own entries as the free numbers."""
        return Layout(self.claim, self.roles, self.budget, Like(self.sizes, None), self.reach)

    @cached_property
    def scale(self) -> tuple[float, ...]:
        """What the cost of a point grows with."""
        reach = self.reach if any(leaf.name in self.roles.lengths for leaf in self.leaves) else 0
        return (*(self.sizes.get(variable.name, 0) for variable in self.claim.variables), reach)

    def by_column(self, of: Callable[[Leaf], object]) -> Array:
        return np.repeat(np.array([of(leaf) for leaf in self.leaves]), [leaf.size for leaf in self.leaves])

    @cached_property
    def low(self) -> Array:
        return self.by_column(lambda leaf: leaf.bounds[0])

    @cached_property
    def high(self) -> Array:
        return self.by_column(lambda leaf: leaf.bounds[1])

    @cached_property
    def integer(self) -> Array:
        return self.by_column(lambda leaf: leaf.integer).astype(bool)

    @cached_property
    def imaginary(self) -> Array:
        return self.by_column(lambda leaf: leaf.name.endswith(".im"))

    def _add(self, variable: Variable, chooser: Chooser, within: tuple[str, ...], alias: bool = True) -> None:
        name, domain = variable.name, domain_of(variable.within)
        if name in self.roles.shapes and variable.symbol.known("integer") and self._is_size(variable):
            low, high = self._bounds(variable)
            self.sizes[name] = chooser.size(name, low, high)
            self._uniform[name] = np.float64(self.sizes[name])
            return
        forms = [form for form in forms_of(variable) if not form.square_only or self._is_square(variable)]
        if domain.name in within or len(within) > _DEEPEST_FORM // 2:
            forms = forms[:1]
        if len(within) > _DEEPEST_FORM:
            raise OutOfReach(f"the forms of `{domain.name}` go too deep")
        form = self.forms[name] = chooser.form(variable, forms, not alias)
        if form is ENTRIES:
            self._add_entries(variable)
            return
        made = recipe(variable, form)
        self.roles |= made.roles
        for part in made.parts:
            self._add(part, chooser, (*within, domain.name), alias and made.value == part.symbol)
        self.steps.append(Built(name, made.value, variable.symbol.type.facts))

    def _is_size(self, variable: Variable) -> bool:
        return not variable.symbol.is_matrix and all(arg.free <= self.sizes.keys() for arg in variable.args)

    def _is_square(self, variable: Variable) -> bool:
        return bool(self.root(variable.args[0]) == self.root(variable.args[1]))

    def _add_entries(self, variable: Variable) -> None:
        symbol, domain = variable.symbol, domain_of(variable.within)
        if domain.vocabulary is not CORE or not (_is_range(variable) or domain.name in _EXACTLY_DRAWN):
            self.guards.append(membership(variable))
        if symbol.known("real"):
            self._add_leaf(symbol.name, variable)
            return
        type = symbol.type.__class__(symbol.type.kind, REAL.facts, symbol.type.shape)
        re, im = (Name(f"{symbol.name}.{part}", type) for part in ("re", "im"))
        self._add_leaf(re.name, variable)
        self._add_leaf(im.name, variable)
        value = CORE.operators["+"](re, CORE.operators["*"](CORE.operators["1j"](), im))
        self.steps.append(Built(symbol.name, CORE.kinds[type.kind](value), frozenset()))

    def _add_leaf(self, name: str, variable: Variable) -> None:
        sides = variable.symbol.type.shape
        if not all(side.free <= self.sizes.keys() for side in sides):
            raise OutOfReach(f"the shape of `{variable.name}` depends on more than integers")
        shape = checked_shape(*(self.root.system.integer(self.root(side)) for side in sides)) if sides else ()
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
        place = slice(self.width, self.width + prod(shape))
        leaf = Leaf(name, place, shape, variable.symbol.known("integer"), (low, high), ends, closed, moving)
        self.width = place.stop
        self.steps.append(leaf)
        self.leaves.append(leaf)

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
                bounds[given.is_upper] = (
                    min(bounds[1], value - inward) if given.is_upper else max(bounds[0], value + inward)
                )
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
