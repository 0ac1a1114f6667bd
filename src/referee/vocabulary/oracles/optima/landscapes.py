"""An inner problem in float64, as a function of rows of free numbers. It proposes, and never decides."""

from functools import reduce
from math import inf
from typing import NamedTuple

import numpy as np

from referee.arithmetic import Array, OutOfReach, Value, float_matrices
from referee.arithmetic.system import adjoint
from referee.language import Call, Expr
from referee.language.sizes import constant
from referee.language.terms import remembered
from referee.vocabulary.domain import domain_of
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.logic import or_nan
from referee.vocabulary.oracles.optima.binders import QUANTIFIERS, member_of, membership, nest_of

_WIDEST, _MET, _LARGEST_INDEX = 40, 1e-10, 3e7
_RANGES = ("..", "()", "(]", "[)", "[]")
_REACHED = {
    *(*_RANGES, "real", "integer", "complex", "vector", "matrix", "ball", "positive", "nonnegative"),
    *("probability", "simplex", "stochastic", "symmetric", "hermitian", "diagonal", "psd", "pd"),
    *("orthogonal", "unitary"),
}
"""The domains, real or complex, into which each row is taken. Any other is a constraint."""
Literal = tuple[Expr, bool]
"""A statement, and whether it is wanted true."""


class Sample(NamedTuple):
    """Rows on a first axis, with the distance of each from the constraints, and the height to be raised."""

    z: Array
    violation: Array
    height: Array

    def at(self, place: int) -> "Sample":
        return Sample(*(part[place] for part in self))

    def joined(self, other: "Sample") -> "Sample":
        return Sample(*map(np.concatenate, zip(self, other, strict=True)))

    def ranked(self, count: int) -> "Sample":
        order = np.lexsort((-self.height, self.violation), axis=0)[:count]
        places = (order[..., None], order, order)
        return Sample(*(np.take_along_axis(part, at, axis=0) for part, at in zip(self, places, strict=True)))


class Landscape:
    def __init__(self, frame: Frame, call: Call) -> None:
        self.frame, self.call, self.nest = frame, call, nest_of(call)
        if not self.nest.is_plain:
            raise OutOfReach(f"there is no method for the domain of `{call}`")
        names = [name for name, _ in self.nest.variables]
        self.kinds = [domain_of(domain).standard_name for _, domain in self.nest.variables]
        self.shapes = [frame.system.shape(*map(frame, n.type.shape)) if n.is_matrix else () for n in names]
        self.masks = [*map(_free_entries, self.kinds, self.shapes)]
        self.widths = [int(m.sum()) * (2 - n.known("real")) for n, m in zip(names, self.masks, strict=True)]
        self.width = sum(self.widths)
        if self.width > _WIDEST:
            raise OutOfReach("an inner variable has too many entries")
        self.term = None if call.head in QUANTIFIERS else self.nest.parts[0]
        wanted = self.nest.parts[1] if self.term else self.nest.body
        literals = _conjuncts(wanted, bool(self.term) or self.nest.sign > 0) if wanted else []
        self.equations = [node for node, is_true in literals if node.head == ("==" if is_true else "!=")]
        self.equations += [node for node, is_true in literals if is_true and _is_a_system(node)]
        self.others = [literal for literal in literals if literal[0] not in self.equations]

    def members(self, z: Array) -> tuple[Frame, list[Value], Array]:
        """The frame at the rows, the variables' values, and how far those are from their domains."""
        frame, values, outside, start = self.frame.bind({}, z.shape[:1]), [], np.zeros(z.shape[:-1]), 0
        for (name, domain), mask, width in zip(self.nest.variables, self.masks, self.widths, strict=True):
            x, start = z[..., start : start + width], start + width
            x = x if name.known("real") else x[..., ::2] + 1j * x[..., 1::2]
            entries = np.zeros((*z.shape[:-1], mask.size), dtype=x.dtype)
            entries[..., mask.ravel()] = x
            kind, x = (
                domain_of(domain).standard_name.removeprefix("complex "),
                entries.reshape(z.shape[:-1] + mask.shape),
            )
            values.append(_member(kind, x, [or_nan(frame, end) for end in domain.args if kind in _REACHED]))
            if kind not in _REACHED or kind in (*_RANGES, "ball"):
                inner = frame.bind({member_of(domain): values[-1]})
                missed = ~or_nan(inner, membership(domain)).true
                if kind not in _REACHED:
                    outside += missed * (1e-300 - np.fmin(_level(inner, membership(domain), True), 0))
                else:
                    outside += missed
            frame = frame.bind({name.name: values[-1]})
        return frame, values, outside

    def sample(self, z: Array) -> Sample:
        z = self._on_the_equations(z) if self.equations else z
        frame, _, violation = self.members(z)
        if self.equations:
            residual, size = self._residual(frame)
            miss = np.nan_to_num(abs(residual).max(axis=-1), nan=inf)
            violation = violation + np.where(miss <= _MET * np.minimum(size, 1e3), 0, miss)
        height = _least([_level(frame, *literal) for literal in self.others]) + np.zeros(frame.axes)
        if self.term:
            violation = violation + np.nan_to_num(-np.minimum(height, 0), nan=inf)
            height = self.nest.sign * or_nan(frame, self.term) + np.zeros(frame.axes)
        return Sample(z, violation, height)

    def is_a_cone(self, sample: Sample) -> Array:
        """Where a statement is tied at the origin, the first row, and scaling a point leaves its truth."""
        is_tied = abs(sample.height[0]) < 1e-200
        if self.equations or not is_tied.any():
            return np.zeros(is_tied.shape, dtype=bool)
        z = sample.z[len(sample.z) // 3 :][:6]
        near, far = np.split(self.sample(np.concatenate([z * 1e-3, z * 1e3])).height, 2)
        return is_tied & ((near > 0) == (far > 0)).all(axis=0) & (abs(far) > 1e5 * abs(near)).all(axis=0)  # type: ignore[no-any-return]

    def _residual(self, frame: Frame) -> tuple[Array, Array]:
        """A row of differences at each point, and the size of the sides."""
        sides = [pair for equation in self.equations for pair in _sides(frame, equation)]
        a, b = (np.concatenate(side, axis=-1) for side in zip(*sides, strict=True))
        gap = a - b
        gap = np.concatenate([gap.real, gap.imag], axis=-1) if gap.dtype.kind == "c" else gap
        return gap, 1 + (abs(a) + abs(b)).max(axis=-1)

    def _on_the_equations(self, z: Array) -> Array:
        """Newton's method, with the shortest step that meets the linearised equations."""
        stencil = np.vstack([np.zeros(self.width), np.eye(self.width)]).reshape(
            -1, *[1] * (z.ndim - 1), self.width
        )
        for _ in range(7):
            step = 1e-6 * (abs(z).max(axis=-1, keepdims=True) + 1e-3)
            near = z + step * stencil
            residual, size = self._residual(self.members(near.reshape(-1, *z.shape[1:]))[0])
            residual = np.nan_to_num(residual.reshape(*near.shape[:-1], -1), posinf=0, neginf=0)
            miss = abs(residual[0]).max(axis=-1) / size[: len(z)]
            jacobian = np.moveaxis((residual[1:] - residual[0]) / step, 0, -1)
            gram = jacobian @ adjoint(jacobian)
            ridge = 1e-13 * np.trace(gram, axis1=-2, axis2=-1)[..., None, None] + 1e-200
            weights = np.linalg.solve(
                np.nan_to_num(gram + ridge * np.eye(gram.shape[-1])), residual[0][..., None]
            )
            change = np.nan_to_num(adjoint(jacobian) @ weights, posinf=0, neginf=0)[..., 0]
            z = z - change
            if np.mean((miss < 1e-7) | (abs(change) < step).all(axis=-1)) > 0.9:
                break
        return z


def _free_entries(kind: str, shape: tuple[int, ...]) -> Array:
    """An entry that the domain ignores would only slow the search, and hide the apex of a cone."""
    if kind.endswith("diagonal"):
        return np.eye(shape[0], dtype=bool)
    return np.tri(shape[0], dtype=bool) if kind in ("symmetric", "psd", "pd") else np.ones(shape, dtype=bool)


def _is_a_system(node: Expr) -> bool:
    return node.head == "all" and node.body.head == "==" and not node.body.args[0].is_matrix


def _sides(frame: Frame, equation: Expr) -> list[tuple[Array, ...]]:
    """The two sides of each equation, as rows."""
    if equation.indices:
        first, last = (frame.system.integer(frame(end)) for end in equation.ends)
        frames = (frame.bind({equation.indices[0].name: np.float64(k)}) for k in range(first, last + 1))
        return [pair for each in frames for pair in _sides(each, equation.body)] or [
            (np.zeros((*frame.axes, 1)),) * 2
        ]
    sides = np.broadcast_arrays(*(or_nan(frame, side) for side in equation.args))
    shape = frame.axes + (sides[0].shape[-2:] if equation.args[0].is_matrix else ())
    return [tuple(np.broadcast_to(side, shape).reshape(*frame.axes, -1) for side in sides)]


def _member(kind: str, x: Array, args: list[Value]) -> Value:
    """Takes any entries into a domain."""
    if kind in _RANGES:
        low, high = args
        if kind == "..":
            return np.rint(x).clip(
                np.maximum(np.ceil(low), -_LARGEST_INDEX), np.minimum(np.floor(high), _LARGEST_INDEX)
            )
        inset = 1e-11 * np.minimum(high - low, 1 + np.minimum(abs(low), abs(high)))
        low, high = low + inset * (kind[0] == "("), high - inset * (kind[1] == ")")
        # A ray is a reflected line, and an interval is stretched from [-1, 1].
        within = np.where(np.isinf(low), high - abs(x), np.where(np.isinf(high), low + abs(x), 0))
        between = (low + (high - low) * (x + 1) / 2).clip(low, high)
        return np.where(np.isinf(low) & np.isinf(high), x, np.where(np.isinf(high - low), within, between))
    match kind:
        case "integer":
            return np.rint(x)
        case "ball":
            return x * args[1][..., None, None] / np.maximum(np.linalg.norm(x, axis=-2, keepdims=True), 1)
        case "positive" | "nonnegative":
            return abs(x) + 1e-12 * (kind == "positive")
        case "probability" | "simplex" | "stochastic":
            weights = abs(x) + 1e-12
            return weights / weights.sum(axis=-1 if kind == "stochastic" else -2, keepdims=True)
        case "symmetric" | "hermitian":
            return x + adjoint(x) - x.real * np.eye(x.shape[-1])
        case "psd" | "pd":
            return x @ adjoint(x) + 1e-12 * (kind == "pd") * np.eye(x.shape[-1])
        case "orthogonal" | "unitary":
            u, _, v = np.linalg.svd(np.nan_to_num(x))
            return u @ v
    return x


def _conjuncts(node: Expr, is_true: bool) -> list[Literal]:
    if node.head == "not":
        return _conjuncts(node.args[0], not is_true)
    if node.head == "implies":
        return _conjuncts(node.unfolded, is_true)  # type: ignore[attr-defined]
    if node.head == ("and" if is_true else "or"):
        return [literal for part in node.args for literal in _conjuncts(part, is_true)]
    return [(node, is_true)]


def _least(levels: list[Array]) -> Array:
    """A part after a false one need not have a value."""
    return reduce(lambda a, b: np.where(a < 0, np.fmin(a, b), np.minimum(a, b)), levels, np.asarray(inf))


def _level(frame: Frame, node: Expr, is_true: bool) -> Value:
    """A measure that is at least 0 just where the statement is as wanted. A margin may be only a sign."""
    if (parts := _conjuncts(node, is_true)) != [(node, is_true)]:
        return _least([_level(frame, *part) for part in parts])
    if node.head in ("and", "or"):
        return _negated(_level(frame, node, not is_true))
    if node.head in ("<", "<=", ">", ">="):
        smaller, larger = (or_nan(frame, side) for side in node.args[:: 1 if node.head[0] == "<" else -1])
        rounding = 1e-13 * np.nan_to_num(abs(smaller) + abs(larger), posinf=0)
        level = larger - smaller + (rounding if node.head[1:] else -rounding - 1e-300)
    elif node.head in ("is_psd", "is_pd") and _is_hermitian(matrix := or_nan(frame, node.args[0])):
        values = float_matrices.eigenvalues(matrix)[..., 0]
        rounding = 1e-13 * abs(values).max(axis=-1)
        level = values[..., -1] + (rounding if node.head == "is_psd" else -rounding - 1e-300)
    elif (
        node.head == "all"
        and not any(end.head == "oo" for end in node.ends)
        and node.ends[0].head != "negate"
    ):
        first, last = (frame.system.integer(frame(end)) for end in node.ends)
        frames = (frame.bind({node.indices[0].name: np.float64(k)}) for k in range(first, last + 1))
        level = _least([_level(each, node.body, True) for each in frames])
    else:
        margin = or_nan(frame, node)
        level = np.where(margin.holds, np.maximum(margin.slack, 0), np.minimum(margin.slack, -1e-300))
        level = np.where(margin.true & (node.head in ("==", "!=")), inf, level)
    return level if is_true else _negated(level)


def _negated(level: Array) -> Array:
    return np.where(level == 0, -1e-300, -level)


def _is_hermitian(matrix: Array) -> bool:
    return not (abs(matrix - adjoint(matrix)) > 1e-9 * abs(matrix).max(axis=(-2, -1), keepdims=True)).any()


@remembered
def degree(node: Expr, names: frozenset[str]) -> float:
    """A bound on the degree of a term as a polynomial in real variables. It is `inf` for anything else."""
    if node.free.isdisjoint(names) or not isinstance(node, Call):
        return 0 if node.free.isdisjoint(names) else 1
    degrees = [degree(part, names) for part in node.operands]
    if node.head in ("*", "@", "scale", "dot", "hadamard", "kron"):
        return sum(degrees)
    if node.head == "^" and (power := constant(node.args[1])) in (1, 2):
        is_length = node.args[0].head in ("abs", "fro") or (
            node.args[0].head == "norm" and constant(node.args[0].args[0].columns) == 1
        )
        return power * (degree(node.args[0].args[0], names) if is_length and power == 2 else degrees[0])
    if node.head in ("+", "-", "negate", "list", "block"):
        return max(degrees)
    linear = (
        "/",
        "T",
        "H",
        "tr",
        "entry",
        "slice",
        "sum",
        "matrix",
        "diag",
        "re",
        "as_scalar",
        "as_matrix",
        "as_real",
    )
    return degrees[0] if node.head in linear and not any(degrees[1:]) else inf
