"""Random choices of a layout, and the sources that fill its leaves with entries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from random import Random

import numpy as np

from referee.arithmetic import Array, Value
from referee.language import Variable
from referee.search.sampling.styles import Draw, Style
from referee.search.sampling.tuning import CORNERS, EXTREME, PARAMETERS, SIZES, STEEP, STYLES, WIDE
from referee.search.space import Leaf, Problem
from referee.vocabulary import Form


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
        if not form or form not in forms or self.random.random() < (0.9 if form.name == "diagonal" else 0.55):
            form = self.random.choices(forms, [form.weight**self.bias for form in forms])[0]
        self._last_forms[variable.domain.name] = form
        return form


class Sampler:
    """The entries of one batch. Its points fall into groups, and a group often keeps one style throughout."""

    def __init__(self, problem: Problem, count: int, constants: Array, styles: Sequence[Style]) -> None:
        self.rng, self.random = problem.rng, problem.random
        self.count, self.constants, self.styles = count, constants, styles
        groups = min(1 + count // 24, 3 if count < 1000 else 6)
        self.counts = [(count + k) // groups for k in range(groups)]
        self.themes = [
            self.random.choice(styles) if self.random.random() < 0.4 else None for _ in self.counts
        ]
        self.unsigned = self.random.random() < 0.4
        self.earlier: dict[object, Array] = {}

    def __call__(self, leaf: Leaf, low: Value, high: Value) -> Array:
        groups = zip(self.themes, self.counts, strict=True)
        parts = [self._style(leaf, theme)(Draw(self.rng, (count, leaf.size))) for theme, count in groups]
        entries = np.concatenate(parts)
        if self.unsigned:
            entries[: self.counts[0]] = abs(entries[: self.counts[0]])
        if leaf.integer:
            entries = self._integers(entries, low, high)
        else:
            entries = placed(self._hinted(entries), leaf, low, high, self.rng.random((self.count, 1)) < 0.5)
        twin = self.earlier.get(kind := (leaf.shape, leaf.bounds, leaf.integer))
        chance = 0.1 if self.styles is WIDE else 0.4
        if twin is not None and not leaf.integer and self.random.random() < chance:
            entries = self._related(entries, twin)
        self.earlier[kind] = entries
        return entries

    def _style(self, leaf: Leaf, theme: Style | None) -> Style:
        if self.styles in (WIDE, STEEP) and not leaf.shape:
            # Beside such matrices, an exponent or a weight has a style of its own.
            return Draw.large if self.styles is STEEP else self.random.choice(PARAMETERS)
        if theme:
            return theme
        extreme = self.styles is STYLES and self.random.random() < (0.15 if leaf.size == 1 else 0.01)
        return self.random.choice(EXTREME if extreme else self.styles)

    def _hinted(self, entries: Array) -> Array:
        """Some points take their scale from a number that the claim mentions."""
        if not len(self.constants) or self.random.random() < 0.6:
            return entries
        rows = self.rng.random(self.count) < 0.3
        entries[rows] *= self.rng.choice(self.constants, (rows.sum(), 1))
        return entries

    def _related(self, entries: Array, twin: Array) -> Array:
        """Some points repeat an earlier leaf, exactly or nearly: equal, commuting or nearby variables."""
        share = self.rng.random((self.count, 1)) * self.random.choice((1.5, 4))
        nearness = np.where(share < 0.4, 0, np.exp(-20 * (share - 0.4)))
        change = self.rng.standard_normal(entries.shape) if self.random.random() < 0.5 else entries
        return np.where(share < 1, twin + nearness * change * abs(twin).max(axis=1, keepdims=True), entries)

    def _integers(self, entries: Array, low: Value, high: Value) -> Array:
        rng, shape = self.rng, entries.shape
        start = np.clip(0, low, high)
        span = np.minimum(np.maximum(high - start, start - low), 2.0**53)
        kind, share = rng.random((self.count, 1)), rng.random(shape)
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
    """The simplest points come first. All are given if there is room, and otherwise a random few."""

    def __init__(self, rng: np.random.Generator, width: int, most: int) -> None:
        base = next((base for base in (7, 5, 4, 3) if base ** min(width, 9) <= most), 0)
        if base:
            digits = np.arange(base**width)[:, None] // base ** np.arange(width) % base
        else:
            digits = rng.choice(5, (most, width), p=(0.36, 0.36, 0.14, 0.1, 0.04))
        self.digits = digits[np.argsort(digits.sum(axis=1), kind="stable")]
        self.count = len(digits)

    def __call__(self, leaf: Leaf, low: Value, high: Value) -> Array:
        digits = self.digits[:, leaf.place]
        entries = np.take(CORNERS, digits)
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
