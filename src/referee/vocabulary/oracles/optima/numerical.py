"""Quantifiers and optima in float64, for a whole batch at once. It proposes, and never decides.

A quadratic on all of space or on a ball is solved by its eigenvalues. Anything else gets an evolution
strategy, whose population is one more leading axis, with Newton's method to keep it on the equations.
"""

from contextlib import suppress
from fractions import Fraction
from math import inf, prod

import numpy as np
from flint import fmpq

from referee.arithmetic import Array, Floats, Margin, NotUniform, NoValue, Undecided, Value
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import Exact, Scalar
from referee.language import Call, Expr
from referee.language.terms import remembered
from referee.vocabulary.domain import domain_of
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.logic import or_nan
from referee.vocabulary.oracles.optima.binders import PLACES, QUANTIFIERS, is_open, nest_of
from referee.vocabulary.oracles.optima.landscapes import Landscape, Sample, degree

Noise = np.random.Generator | None

_GENERATIONS, _FAR = 36, 1e9


def value(frame: Frame, call: Call, noise: Noise = None) -> Value:
    """With `noise`, each point gets a search of its own, which shows how far the result can be trusted."""
    land = Landscape(frame, call)
    best, scale = _best(land, noise)
    blur = 0 if noise is None else noise.standard_normal(frame.axes)
    if call.head in QUANTIFIERS:
        height = np.where(best.violation > 0, -best.violation, best.height)
        slack = np.where(best.violation > 0, np.tanh(height), height / (abs(height) + scale + 1e-300))
        found = Margin(height >= 0, np.where(np.isinf(height), np.sign(height), slack) + 1e-7 * blur)
        return found if land.nest.sign > 0 else ~found
    height = np.where(best.violation > 0, -inf, best.height)
    error = 0 if _is_quadratic(call) else 1e-8
    if call.head in PLACES:
        return _place(land, best, noise)
    height = height * (1 + error * blur) + error * blur * np.minimum(scale, 1)
    return land.nest.sign * (
        np.where(np.isinf(height), np.nan, height) if call.head == "attained" else height
    )


def proposal(frame: Frame, call: Call, start: Value = None) -> tuple[list[Value], float]:
    """From an exact frame: the best inner point that floats find, and its height, which may be NaN."""
    with suppress(NoValue, Undecided, NotUniform, np.linalg.LinAlgError), Floats().active():
        land = Landscape(Frame(Floats(), {key: _looked_up(frame, key) for key in call.free}), call)
        best, _ = _best(land, None, None if start is None else _in_floats(start))
        height = -inf if best.violation[0] > 0 else float(best.height[0])
        return [member[0, 0] for member in land.members(best.z[None])[1]], height
    return [np.nan], np.nan


def _looked_up(frame: Frame, name: str) -> Value:
    while frame.parent and name not in frame.values:
        frame = frame.parent
    return _in_floats(frame.values[name])


def _in_floats(value: Value) -> Value:
    if isinstance(value, dict):
        return type(value)({at: _in_floats(member) for at, member in value.items()})
    if not isinstance(value, np.ndarray | Scalar):
        raise NotUniform
    table = np.vectorize(to_complex, otypes=[complex])(value)[None]
    return table if table.imag.any() else table.real


def rational(value: Value, denominator: int) -> Value:
    def near(x: float) -> fmpq:
        return fmpq(*Fraction(x).limit_denominator(denominator).as_integer_ratio())

    return np.frompyfunc(lambda x: Exact(near(x.real), near(x.imag)), 1, 1)(value)


def nearest_best(frame: Frame, call: Call, start: Array, noise: Noise) -> Array:
    """An optimal point near `start`. Of a quadratic's, it is the nearest."""
    land = Landscape(frame, call)
    return _place(land, _best(land, noise, start)[0], noise)


def price(frame: Frame, call: Call) -> float:
    """About how many seconds it takes to certify it at a point with short numbers."""
    binders = [node for node in call.walk() if is_open(node) and node.indices]
    if _is_quadratic(call) and domain_of(binders[0].ends[0]).standard_name != "ball":
        return 0.004
    width = 0
    for type in (node.indices[0].type for node in binders):
        sides = [frame.system.integer(frame(side)) if side.free <= call.free else 2 for side in type.shape]
        width += prod(sides) - (sides[0] * (sides[0] - 1) // 2 if sides and "hermitian" in type.facts else 0)
    return float(min(0.006 * (1.5 if call.head in QUANTIFIERS else 4) ** min(width - 1, 20), 0.3))


def _place(land: Landscape, best: Sample, noise: Noise) -> Array:
    z = best.z
    if noise and not _is_quadratic(land.call):
        z = z + 1e-5 * (abs(z).max(axis=-1, keepdims=True) + 1e-3) * noise.standard_normal(z.shape)
    lacking = np.where(np.isfinite(best.height) & (best.violation <= 0), 0, np.nan)
    place: Array = land.members(z[None])[1][0][0]
    return place + (lacking[..., None, None] if land.shapes[0] else lacking)


@remembered
def _is_quadratic(call: Expr) -> bool:
    nest = nest_of(call)
    kinds = [domain_of(domain).standard_name for _, domain in nest.variables]
    is_simple = kinds == ["ball"] or set(kinds) <= {"real", "vector", "matrix"}
    names = frozenset(name.name for name, _ in nest.variables)
    return call.head not in QUANTIFIERS and is_simple and degree(nest.body, names) <= 2


def _best(land: Landscape, noise: Noise, start: Array | None = None) -> tuple[Sample, Array]:
    """The best point, and the size of an ordinary height."""
    axes = land.frame.axes
    origin = np.zeros((*axes, land.width))
    if start is not None and land.nest.variables[0][0].known("real") and land.width == prod(land.shapes[0]):
        origin = np.broadcast_to(start, (*axes, *land.shapes[0])).reshape(origin.shape)
    if _is_quadratic(land.call):
        return _of_a_quadratic(land, origin), np.zeros(axes)
    return _evolved(land, noise, origin)


def _of_a_quadratic(land: Landscape, origin: Array) -> Sample:
    width, axes = land.width, land.frame.axes
    unit, (rows, columns) = np.eye(width), np.triu_indices(width, 1)
    stencil = np.vstack([np.zeros(width), unit, -unit, unit[rows] + unit[columns]])
    radius = (
        or_nan(land.frame, land.nest.variables[0][1].args[1]) + np.zeros(axes)
        if land.kinds == ["ball"]
        else None
    )
    step = np.ones(axes) if radius is None else radius / 2
    z = stencil.reshape(-1, *[1] * len(axes), width) * step[..., None]
    heights = np.moveaxis(land.sample(z).height, 0, -1)
    is_valued = np.isfinite(heights).all(axis=-1)
    heights = np.where(np.expand_dims(is_valued, -1), heights, 0)
    middle, above, below, mixed = np.split(heights, [1, 1 + width, 1 + 2 * width], axis=-1)
    bend = (2 * middle - above - below)[..., None] * unit
    bend[..., rows, columns] = bend[..., columns, rows] = (
        above[..., rows] + above[..., columns] - middle - mixed
    )
    values, vectors = np.linalg.eigh(bend)
    slope = np.einsum("...ij,...i->...j", vectors, (above - below) / 2)
    rounding = 1e-13 * abs(heights).max(axis=-1, keepdims=True)
    if radius is None:
        is_flat = abs(values) <= rounding
        is_unbounded = ((values < -rounding) | (is_flat & (abs(slope) > 1e6 * rounding))).any(axis=-1)
        kept = np.einsum("...ij,...i->...j", vectors, origin)
        y = np.where(is_flat, kept, slope / values)
    else:
        y, is_unbounded = _in_a_ball(values, slope, rounding + 1e-300), np.zeros(axes, dtype=bool)
    best = land.sample((np.einsum("...ij,...j->...i", vectors, y) * step[..., None])[None]).at(0)
    return best._replace(height=np.where(is_valued, np.where(is_unbounded, inf, best.height), np.nan))


def _in_a_ball(values: Array, slope: Array, rounding: Array) -> Array:
    """Maximises slope*y - values*y^2/2 where norm(y) <= 2, by Newton's method on the secular equation."""
    shift = np.maximum(abs(slope) / 2 - values, rounding - values).max(axis=-1, keepdims=True).clip(0)
    for _ in range(8):
        y = slope / (values + shift)
        square = (y * y).sum(axis=-1, keepdims=True)
        change = (square**0.5 / 2 - 1) * square / (y * y / (values + shift)).sum(axis=-1, keepdims=True)
        shift = shift + np.where(change > 0, change, 0)
    y = slope / (values + shift)
    # In the hard case, the rest of the radius goes along the first eigenvector.
    rest = np.copysign((4 - (y[..., 1:] ** 2).sum(axis=-1)).clip(0) ** 0.5, y[..., 0])
    y[..., 0] = np.where(values[..., 0] < 0, rest, y[..., 0])
    return y  # type: ignore[no-any-return]


def _evolved(land: Landscape, noise: Noise, origin: Array) -> tuple[Sample, Array]:
    axes, width, rng = land.frame.axes, land.width, noise or np.random.default_rng(0)
    is_quantifier = land.call.head in QUANTIFIERS
    # Searches inside one another multiply their work, so each gets less.
    inner = [node for node in land.nest.body.walk() if is_open(node) and not _is_quadratic(node)]
    is_nested = bool(inner) or len(axes) > 1
    count, each = (8 + 4 * width if is_nested else 12 + 8 * width), axes if noise else (1,) * len(axes)
    generations = _GENERATIONS // (2 if is_nested else 3 if is_quantifier else 1)

    z = rng.standard_normal((3 * count, *each, width))
    z[0], z[1:count] = 0, np.rint(z[1:count])
    z[2 * count :] *= 10 ** rng.uniform(-3, 4, (count, *each, 1))
    sample = land.sample(z + origin)
    is_valued = ~(np.isnan(sample.height[: 2 * count]) & (sample.violation[: 2 * count] <= 0)).any(axis=0)
    scale = np.median(np.nan_to_num(abs(sample.height[count : 2 * count]), posinf=0), axis=0)
    is_cone = land.is_a_cone(sample) if is_quantifier else np.zeros(axes, dtype=bool)
    if is_cone.any():
        # A cone's apex is a tie that would draw the search to it, so only rows of about length 1 may lead.
        length = np.linalg.norm(sample.z, axis=-1)
        is_idle = is_cone & (sample.height < 0) & (abs(length - 1) > 0.7)
        sample = sample._replace(height=np.where(is_idle, -inf, sample.height))
    best = sample.ranked(1)
    centre, elite = best.z[0], max(count // 5, 2)
    size = np.where(np.any(centre, axis=-1), abs(centre).max(axis=-1), 1.0)[..., None, None]
    spread = np.eye(width) * size * 0.4 + 0 * centre[..., None]
    for _ in range(generations if width else 0):
        if is_quantifier and ((best.violation <= 0) & (best.height > 1e-3 * scale)).all():
            break
        draws = rng.standard_normal((count, *each, spread.shape[-2]))
        draws *= 10 ** rng.uniform(-0.5, 0.35, (count, *each, 1))
        z = centre + (draws[..., None, :] @ spread)[..., 0, :]
        z = np.where(is_cone[..., None], z / np.linalg.norm(z, axis=-1, keepdims=True), z.clip(-_FAR, _FAR))
        top = land.sample(z).ranked(elite)
        best = best.joined(top).ranked(1)
        steps = np.moveaxis(top.z - centre, 0, -2)
        spread = np.concatenate(
            [spread * (1 - 0.7 / width**0.5) ** 0.5, steps * (0.7 / width**0.5 / elite) ** 0.5], axis=-2
        )
        spread = np.linalg.qr(np.nan_to_num(spread), mode="r")
        centre = np.where(is_cone[..., None], top.z[0], (best.z[0] + top.z.mean(axis=0)) / 2)
    found = best.at(0)
    height = found.height if is_quantifier else np.where(_runs_away(land, found), inf, found.height)
    return found._replace(
        height=np.where(is_valued, height, np.nan), violation=found.violation * is_valued
    ), scale


def _runs_away(land: Landscape, best: Sample) -> Array:
    """Whether the height still grows without slowing along the ray through the best point."""
    if not (is_far := abs(best.z).max(axis=-1, initial=0) > 10).any():
        return is_far  # type: ignore[no-any-return]
    ray = land.sample(best.z * np.array([1, 1e3, 1e6]).reshape(-1, *[1] * best.z.ndim))
    first, second = np.diff(ray.height, axis=0)
    return is_far & (ray.violation[2] <= 0) & (second > 1e-3 * abs(ray.height[1])) & (second > 0.9 * first)  # type: ignore[no-any-return]
