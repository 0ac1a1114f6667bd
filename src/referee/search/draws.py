"""Random layouts, and random entries in many styles: counterexamples are seldom Gaussian."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from random import Random

import numpy as np

from referee.arithmetic import Array, Value
from referee.language import Variable
from referee.search.layout import Leaf
from referee.vocabulary import Form

Generator = np.random.Generator
Shape = tuple[int, int]
Style = Callable[[Generator, Shape], Array]
"""Signed entries, a row for each point."""

SIZES = {1: 8, 2: 20, 3: 24, 4: 13, 5: 9, 6: 6, 8: 6, 12: 4, 16: 4, 24: 2, 32: 2, 48: 1.2, 64: 1.2}
SIZES |= {128: 0.6, 256: 0.3, 1024: 0.15}
"""How often each size is drawn. A size in a gap stands in for the next one up at times."""

_NICE = np.array(
    [0, 0, 1, 1, 1, -1, -1, 2, -2, 1 / 2, -1 / 2, 3, -3, 1 / 3, 3 / 2, 1 / 4, 2 / 3, 4, 1 / 10, 10]
)
_CORNERS = np.array([0, 1, -1, 2, 1 / 2, -2, 3])


@dataclass
class RandomChooser:
    random: Random
    smallest: int = 1
    largest: float = inf
    hints: Sequence[int] = ()
    """Sizes that the claim mentions."""
    sizes: dict[str, int] = field(default_factory=dict)
    """Sizes that are already decided."""
    bias: float = 1
    """The power to which the forms' weights are raised. With `inf`, the commonest form is always taken."""
    _last_size: int = 0
    _last_forms: dict[str, Form] = field(default_factory=dict)

    def size(self, name: str, low: float, high: float) -> int:
        random = self.random
        if name in self.sizes:
            return int(min(max(self.sizes[name], low), high))
        if "." in name and random.random() < 0.6:
            # A size inside a form, such as a rank, makes a corner when it is small.
            return int(max(min(random.choice((1, 2)), high), low))
        if high - low < 12 and self.largest >= high - low:
            return int(low) + min(random.randint(0, int(high - low)), random.randint(0, int(high - low) + 1))
        if self.hints and self.largest == inf and random.random() < 0.08:
            size = random.choice(self.hints) + random.choice((-1, 0, 1))
        elif self._last_size and random.random() < 0.3:
            size = self._last_size
        else:
            allowed = [size for size in SIZES if self.smallest <= size <= self.largest]
            size = random.choices(allowed, [SIZES[size] for size in allowed])[0]
            size -= random.randrange(size // 3) if size > 6 and random.random() < 0.6 else 0
        self._last_size = size
        if low > 1:
            size = size if size >= low else int(low) + size - 1
        elif low < 1:
            size = (size - 1) * (random.choice((1, 1, -1)) if low < 0 else 1)
        return int(max(min(size, high), low))

    def form(self, variable: Variable, forms: Sequence[Form], nested: bool) -> Form:
        if self.bias == inf:
            return max(forms, key=lambda form: form.weight)
        if len(forms) == 1 or (nested and self.random.random() < 0.85):
            return forms[0]
        # Variables of one domain are often alike at a counterexample.
        form = self._last_forms.get(variable.domain.name)
        if (
            form is None
            or form not in forms
            or self.random.random() < (0.9 if form.name == "diagonal" else 0.55)
        ):
            form = self.random.choices(forms, [form.weight**self.bias for form in forms])[0]
        self._last_forms[variable.domain.name] = form
        return form


def _signs(rng: Generator, shape: Shape) -> Array:
    return np.copysign(1.0, rng.random(shape) - 0.5)


def _each(rng: Generator, shape: Shape) -> Array:
    """One uniform number for each point."""
    return rng.random((shape[0], 1))


def _gaussian(rng: Generator, shape: Shape) -> Array:
    return rng.standard_normal(shape)


def _uniform(rng: Generator, shape: Shape) -> Array:
    return 2 * rng.random(shape) - 1


def _spread(decades: float) -> Style:
    return lambda rng, shape: _signs(rng, shape) * np.exp(2.3 * decades * _uniform(rng, shape))


def _sparse_spread(decades: float) -> Style:
    return lambda rng, shape: (
        _spread(decades)(rng, shape) * (rng.random(shape) < 0.45 + 0.6 * _each(rng, shape))
    )


def _small(rng: Generator, shape: Shape) -> Array:
    return _signs(rng, shape) * np.exp(-9 * _each(rng, shape) * rng.random(shape))  # type: ignore[no-any-return]


def _scaled(decades: float) -> Style:
    return lambda rng, shape: _gaussian(rng, shape) * np.exp(2.3 * decades * (2 * _each(rng, shape) - 1))


def _units(rng: Generator, shape: Shape) -> Array:
    return np.floor(3 * rng.random(shape)) - 1


def _bits(rng: Generator, shape: Shape) -> Array:
    return 1.0 * (rng.random(shape) < _each(rng, shape))


def _integers(rng: Generator, shape: Shape) -> Array:
    return np.rint(_uniform(rng, shape) * (2 + 8 * _each(rng, shape) ** 2))  # type: ignore[no-any-return]


def _nice(rng: Generator, shape: Shape) -> Array:
    return _NICE[(len(_NICE) * rng.random(shape)).astype(int)]  # type: ignore[no-any-return]


def _sparse(rng: Generator, shape: Shape) -> Array:
    return _gaussian(rng, shape) * _bits(rng, shape)


def _saturated(rng: Generator, shape: Shape) -> Array:
    """At most 1 in size, and often exactly 0 or 1."""
    entries = 1.7 * _uniform(rng, shape)
    return np.where(abs(entries) < 0.2, 0.0, np.clip(entries, -1, 1))


def _positive(rng: Generator, shape: Shape) -> Array:
    return rng.random(shape) * np.where(_each(rng, shape) < 0.5, 1, 10)


def _large(rng: Generator, shape: Shape) -> Array:
    return _signs(rng, shape) * (3 + 8 * rng.random(shape))


def _level(rng: Generator, shape: Shape) -> Array:
    """One value throughout, or two that alternate."""
    pair = _nice(rng, (shape[0], 2))
    return np.where(_each(rng, shape) < 0.7, pair[:, :1], pair[:, np.arange(shape[1]) % 2])


def _near_level(rng: Generator, shape: Shape) -> Array:
    return _level(rng, shape) + _gaussian(rng, shape) * np.exp(-14 * _each(rng, shape) ** 2)  # type: ignore[no-any-return]


def _decaying(rng: Generator, shape: Shape) -> Array:
    k, rate = np.arange(shape[1]), _each(rng, shape)
    return np.where(_each(rng, shape) < 0.5, (1.3 * rate) ** k, (k + 1.0) ** (-2 * rate))


def _graded(rng: Generator, shape: Shape) -> Array:
    """Zeros, units, and powers of one small number."""
    small = 10.0 ** -np.floor(1 + 3 * _each(rng, shape))
    return _units(rng, shape) * small ** np.floor(2.2 * rng.random(shape))  # type: ignore[no-any-return]


def _turns(rng: Generator, shape: Shape) -> Array:
    """Small multiples of a half or a whole turn."""
    turn: Array = np.where(_each(rng, shape) < 0.25, np.pi, 2 * np.pi)
    return turn * rng.integers(-2, 3, shape)


TURNS: tuple[Style, ...] = (_turns,)
SIMPLE: tuple[Style, ...] = (_units, _bits, _integers, _nice, _level)
SMOOTH: tuple[Style, ...] = (_gaussian, _uniform, _positive, _small, _scaled(1.5), *map(_spread, (1, 2, 4)))
STYLES = (
    *SIMPLE,
    *SMOOTH,
    *(_gaussian, _uniform, _saturated, _saturated, _sparse, _near_level, _decaying, _graded, _graded),
    *(_scaled(8), _spread(8), _sparse_spread(2)),
)
WIDE = (_spread(2), *map(_sparse_spread, (1, 1.5, 2, 2.5, 3, 3, 4)), _graded)
"""Where entries differ by orders of magnitude, an inequality comes down to its leading terms."""
STEEP = (_gaussian, _uniform)
"""Ordinary entries beside large scalars, since a large exponent spreads a spectrum too."""
ORDINARY = (_gaussian, _uniform, _positive, _scaled(1), _scaled(3), _spread(1))
"""No entry is 0, equal to another, or lost in another's rounding."""
_EXTREME = (_spread(20), _spread(60), _spread(300))


class Sampler:
    """The entries of one batch. Its points fall into groups, and a group often keeps one style throughout."""

    def __init__(
        self, rng: Generator, random: Random, count: int, constants: Array, styles: Sequence[Style] = STYLES
    ) -> None:
        self.rng, self.random, self.count, self.constants, self.styles = rng, random, count, constants, styles
        groups = min(1 + count // 24, 3 if count < 1000 else 6)
        self.counts = [(count + k) // groups for k in range(groups)]
        self.themes = [random.choice(styles) if random.random() < 0.4 else None for _ in self.counts]
        self.unsigned = random.random() < 0.4
        self.earlier: dict[object, Array] = {}

    def __call__(self, leaf: Leaf, low: Value, high: Value) -> Array:
        parts = [
            (self._style(leaf) if self._is_parameter(leaf) else theme or self._style(leaf))(
                self.rng, (count, leaf.size)
            )
            for theme, count in zip(self.themes, self.counts, strict=True)
        ]
        entries = np.concatenate(parts)
        if self.unsigned:
            entries[: self.counts[0]] = abs(entries[: self.counts[0]])
        if leaf.integer:
            entries = self._integers(entries, low, high)
        else:
            entries = placed(self._hinted(entries), leaf, low, high, _each(self.rng, entries.shape) < 0.5)
        twin = self.earlier.get(kind := (leaf.shape, leaf.bounds, leaf.integer))
        if (
            twin is not None
            and not leaf.integer
            and self.random.random() < (0.1 if self.styles is WIDE else 0.4)
        ):
            entries = self._related(entries, twin)
        self.earlier[kind] = entries
        return entries

    def _is_parameter(self, leaf: Leaf) -> bool:
        """With some styles of matrix, an exponent or a weight has a style of its own."""
        return self.styles in (WIDE, STEEP) and not leaf.shape

    def _style(self, leaf: Leaf) -> Style:
        if self._is_parameter(leaf):
            return _large if self.styles is STEEP else self.random.choice((_uniform, _positive, _spread(1)))
        extreme = self.styles is STYLES and self.random.random() < (0.15 if leaf.size == 1 else 0.01)
        return self.random.choice(_EXTREME if extreme else self.styles)

    def _hinted(self, entries: Array) -> Array:
        """Some points take their scale from a number that the claim mentions."""
        if not len(self.constants) or self.random.random() < 0.6:
            return entries
        rows = self.rng.random(self.count) < 0.3
        entries[rows] *= self.rng.choice(self.constants, (rows.sum(), 1))
        return entries

    def _related(self, entries: Array, twin: Array) -> Array:
        """Some points repeat an earlier leaf, exactly or nearly: equal, commuting or nearby variables."""
        share = _each(self.rng, entries.shape) * self.random.choice((1.5, 4))
        nearness = np.where(share < 0.4, 0, np.exp(-20 * (share - 0.4)))
        change = _gaussian(self.rng, entries.shape) if self.random.random() < 0.5 else entries
        return np.where(share < 1, twin + nearness * change * abs(twin).max(axis=1, keepdims=True), entries)

    def _integers(self, entries: Array, low: Value, high: Value) -> Array:
        rng, shape = self.rng, entries.shape
        start = np.clip(0, low, high)
        span = np.minimum(np.maximum(high - start, start - low), 2.0**53)
        kind, share = _each(rng, shape), rng.random(shape)
        steps = np.where(
            kind < 0.4, (span + 1) ** (share * np.where(kind < 0.2, 1, share)) - 1, abs(entries) % (span + 1)
        )
        steps = np.floor(np.where(kind > 0.7, share * (np.minimum(span, 40 / (1 - kind) - 120) + 1), steps))
        downward = (start > low) & ((start == high) | (entries < 0))
        drawn = start + np.where(downward, -steps, steps)
        # With a point at the far end, a batch shows what the layout can cost.
        kind[0] += shape[0] > 1
        return np.where((kind > 0.96) & (high < 2.0**53), high, drawn)  # type: ignore[no-any-return]


class Corners:
    """The simplest points, simplest first: all of them if there is room, and else a random few."""

    def __init__(self, rng: Generator, width: int, most: int) -> None:
        base = next((base for base in (7, 5, 4, 3) if base ** min(width, 9) <= most), 0)
        if base:
            digits = np.arange(base**width)[:, None] // base ** np.arange(width) % base
        else:
            digits = rng.choice(5, (most, width), p=(0.36, 0.36, 0.14, 0.1, 0.04))
        self.digits = digits[np.argsort(digits.sum(axis=1), kind="stable")]
        self.count = len(digits)

    def __call__(self, leaf: Leaf, low: Value, high: Value) -> Array:
        digits = self.digits[:, leaf.place]
        entries = _CORNERS[digits]
        if leaf.integer:
            start = np.clip(0, low, high)
            return np.where(low == start, low + digits, start + np.rint(entries * (1 + 5 * (digits == 4))))  # type: ignore[no-any-return]
        # With two ends, the first numbers stand for the ends and the middle.
        return placed(entries, leaf, low, high, (digits > 1) | (high - low == inf))


def placed(entries: Array, leaf: Leaf, low: Value, high: Value, may_stay: Array | bool) -> Array:
    """Entries that fall outside the ends are measured from an end instead."""
    if not leaf.moving and low == -inf and high == inf:
        return entries
    size = abs(entries)
    if not leaf.moving and low == 0 and high == inf:
        return size if leaf.closed[0] else np.where(size == 0, 1.0, size)
    width = high - low
    step = np.where(width < inf, width * np.where(size > 1, 1 / (1 + size), size), size)
    upward = (low > -inf) & ((entries >= 0) | (high == inf))
    measured = np.where(upward, low + step, high - step)
    kept = (low < entries) & (entries < high) & may_stay
    moved = np.where(kept, entries, measured)
    if all(leaf.closed):
        return moved
    at_open_end = ((moved == low) & (not leaf.closed[0])) | ((moved == high) & (not leaf.closed[1]))
    middle = np.where(width < inf, low + width / 2, np.where(upward, low + 1, high - 1))
    return np.where(at_open_end, middle, moved)
