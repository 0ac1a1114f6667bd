"""Words that build matrices and take them apart."""

from functools import partial, reduce
from math import prod

import numpy as np

from referee.arithmetic import Array, NotUniform, NoValue, System, Value
from referee.arithmetic.system import adjoint, as_matrix, checked_shape
from referee.language import Call, ClaimError, Expr, Number, Type
from referee.language.sizes import constant, same_size
from referee.language.terms import INTEGER, NATURAL, ONE
from referee.vocabulary import facts
from referee.vocabulary.algebra import ADD, MULTIPLY, SUBTRACT
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.guards import AS_MATRIX
from referee.vocabulary.logic import or_nan
from referee.vocabulary.registry import CORE
from referee.vocabulary.strictness import has_a_value
from referee.vocabulary.word import ALWAYS, Partial


def _size(node: Expr) -> Expr:
    """A size, as a number if it is one."""
    if (value := constant(node)) is None:
        return node
    if value < 1:
        raise ClaimError("a matrix needs at least one row and one column")
    return Number(value) if value.denominator == 1 else node


def _length(first: Expr, last: Expr) -> Expr:
    return _size(last if first == ONE else ADD(SUBTRACT(last, first), ONE))


def _times(a: Expr, b: Expr) -> Expr:
    return b if a == ONE else a if b == ONE else _size(MULTIPLY(a, b))


def _plain_side(axis: int, a: Expr) -> Expr | None:
    """The call is kept where the matrix may have no value, since then it has no size either."""
    return AS_MATRIX(a).type.shape[axis] if has_a_value(a) else None


def _side(axis: int, system: System, a: Array) -> Value:
    side = system.number(a.shape[axis - 2])
    return np.where(np.isnan(a).any(axis=(-2, -1)), np.nan, side) if system.batched else side


for _axis, _name in enumerate(facts.SIDES):
    CORE.function(
        f"{_name}(A: matrix)",
        f"The number of {_name}.",
        resolve=partial(_plain_side, _axis),
        result=partial(
            lambda axis, a: INTEGER.given(nonnegative=a.type.shape[axis].known("nonnegative")), _axis
        ),
        requires=ALWAYS,
        shared=partial(_side, _axis),
        python=f"{{}}.shape[{_axis}]",
    )


def _filled(value: int, system: System, rows: Value, columns: Value) -> Array:
    return system.integers(np.full(system.shape(rows, columns), value))


def _filled_type(m: Expr, n: Expr) -> Type:
    return facts.matrix(_size(m), _size(n), NATURAL.facts, psd=same_size(m, n))


CORE.function(
    "eye(m: size)",
    "The identity.",
    result=lambda m: _filled_type(m, m),
    requires="m >= 1",
    shared=lambda system, m: system.integers(np.eye(system.shape(m, m)[0], dtype=np.int64)),
    notation="I_m",
    sympy="Identity",
    numpy="np.eye({})",
    mpmath="array(mp.eye({}))",
)
for _value, _name in enumerate(("zeros", "ones")):
    CORE.function(
        f"{_name}(m: size, n: size)",
        f"Each entry is {_value}.",
        result=_filled_type,
        requires="m >= 1 and n >= 1",
        shared=partial(_filled, _value),
        sympy=("ZeroMatrix", "OneMatrix")[_value],
        numpy=f"np.{_name}(({{all}}))",
        mpmath=f"array(mp.{_name}({{all}}))",
    )


def _lines(width: int, items: tuple[Value, ...]) -> list[tuple[Value, ...]]:
    return [items[k : k + width] for k in range(0, len(items), width)]


def _block_type(width: Expr, *blocks: Expr) -> Type:
    assert isinstance(width, Number)
    lines = _lines(int(width.value), blocks)
    widths = [reduce(ADD, (block.columns for block in line)) for line in lines]
    if not all(same_size(block.rows, line[0].rows) for line in lines for block in line):
        raise ClaimError("blocks that stand side by side must have as many rows")
    if not all(same_size(total, widths[0]) for total in widths):
        raise ClaimError("each row of blocks must have as many columns")
    hermitian = len(lines) == len(lines[0]) and all(
        facts.are_adjoint(block, lines[j][i]) for i, line in enumerate(lines) for j, block in enumerate(line)
    )
    rows = reduce(ADD, (line[0].rows for line in lines))
    return facts.matrix(
        _size(rows), _size(widths[0]), facts.common(*blocks) & facts.ENTRYWISE, hermitian=hermitian
    )


def _list_type(width: Expr, *entries: Expr) -> Type:
    assert isinstance(width, Number)
    lines = _lines(int(width.value), entries)
    symmetric = "real" in facts.common(*entries) and lines == list(zip(*lines, strict=True))
    return facts.matrix(Number(len(lines)), width, facts.common(*entries), hermitian=symmetric)


def _assembled(system: System, width: Value, *blocks: Array) -> Array:
    batch = np.broadcast_shapes(*(block.shape[:-2] for block in blocks))
    spread = tuple(np.broadcast_to(block, batch + block.shape[-2:]) for block in blocks)
    return np.concatenate(
        [np.concatenate(line, axis=-1) for line in _lines(system.integer(width), spread)], axis=-2
    )


LIST = CORE.operator(
    "list(width: size, entry: scalar...)",
    result=_list_type,
    requires=ALWAYS,
    shared=lambda system, width, *entries: _assembled(system, width, *map(as_matrix, entries)),
)
CORE.function(
    "block(width: size, A: matrix...)",
    "`block([[A, B], [C, D]])`",
    result=_block_type,
    requires=ALWAYS,
    shared=_assembled,
)


def _by_entries(frame: Frame, node: Call) -> Array:
    system, body, (i, j) = frame.system, node.body, (index.name for index in node.indices)
    top, bottom, left, right = (system.integer(frame(end)) for end in node.args[1:])
    shape = checked_shape(bottom - top + 1, right - left + 1)
    if system.batched:
        checked_shape(shape[0] * shape[1], -(-prod(frame.axes) // 4))
        batch = [1] * len(frame.axes)
        down = np.arange(top, bottom + 1.0).reshape(-1, 1, *batch)
        across = np.arange(left, right + 1.0).reshape(1, -1, *batch)
        try:
            entries: Array = or_nan(frame.bind({i: down, j: across}, shape), body)
            return np.moveaxis(entries + np.zeros_like(down + across), (0, 1), (-2, -1))
        except NotUniform:
            pass
    lines = (frame.bind({i: system.number(row)}) for row in range(top, bottom + 1))
    cells = [
        line.bind({j: system.number(column)})(body) for line in lines for column in range(left, right + 1)
    ]
    return _assembled(system, system.number(shape[1]), *map(as_matrix, cells))


CORE.binder(
    "matrix(entry: scalar, top: integer, bottom: integer, left: integer, right: integer)",
    "`matrix(1/(i + j), (i, 1, m), (j, 1, n))`",
    index_count=2,
    result=lambda entry, *ends: facts.matrix(_length(*ends[:2]), _length(*ends[2:]), entry.type.facts),
    requires="top <= bottom and left <= right",
    lazy=_by_entries,
)


def _which_diag(*args: Expr) -> Expr | None:
    if len(args) > 1:
        return DIAG(LIST(ONE, *args))
    a = AS_MATRIX(args[0])
    if constant(a.columns) == 1:
        return None
    return DIAG(TRANSPOSE(a)) if constant(a.rows) == 1 else DIAGONAL(a)


def _diag(system: System, v: Array) -> Array:
    return np.where(
        np.eye(*checked_shape(v.shape[-2], v.shape[-2]), dtype=bool), v, np.asarray(system.number(0))
    )


DIAG = CORE.function(
    "diag(v: vector...)",
    "A vector's diagonal matrix, also written `diag(1, 0)`; a square matrix's diagonal, as a vector.",
    resolve=_which_diag,
    result=lambda v: facts.matrix(
        v.rows, v.rows, v.type.facts, hermitian=v.known("real"), psd=v.known("nonnegative")
    ),
    requires=ALWAYS,
    partials=(Partial("diag(d)"),),
    shared=_diag,
    python="np.diagflat({})",
)


def _on_diagonal(a: Expr) -> frozenset[str]:
    return facts.scalar(a.type.facts, real=a.known("hermitian"), nonnegative=a.known("psd")).facts


DIAGONAL = CORE.operator(
    "diagonal_of(A: square)",
    spelling="diag",
    result=lambda a: facts.matrix(a.rows, ONE, _on_diagonal(a)),
    requires=ALWAYS,
    partials=(Partial("diag(d)"),),
    shared=lambda system, a: np.diagonal(a, axis1=-2, axis2=-1)[..., None],
)


def _kron(system: System, a: Array, b: Array) -> Array:
    shape = checked_shape(a.shape[-2] * b.shape[-2], a.shape[-1] * b.shape[-1])
    products = a[..., :, None, :, None] * b[..., None, :, None, :]
    return products.reshape(*products.shape[:-4], *shape)


def _hadamard_type(a: Expr, b: Expr) -> Type:
    facts.require_same_shape(a, b)
    return facts.like(a, facts.common(a, b))


CORE.function(
    "kron(A: matrix, B: matrix)",
    "The Kronecker product.",
    result=lambda a, b: facts.matrix(
        _times(a.rows, b.rows), _times(a.columns, b.columns), facts.common(a, b)
    ),
    requires=ALWAYS,
    partials=(Partial("kron(d, B)"), Partial("kron(A, d)")),
    shared=_kron,
    notation="A ⊗ B",
    python="np.kron({}, {})",
)
CORE.function(
    "hadamard(A: matrix, B: matrix)",
    "The entrywise product.",
    result=_hadamard_type,
    requires=ALWAYS,
    partials=(Partial("hadamard(d, B)"), Partial("hadamard(A, d)")),
    shared=lambda system, a, b: a * b,
    notation="A ∘ B",
    python="{} * {}",
)


def _flipped(a: Expr) -> Type:
    return facts.matrix(a.columns, a.rows, a.type.facts)


TRANSPOSE = CORE.operator(
    "T(A: matrix)",
    result=_flipped,
    requires=ALWAYS,
    partials=(Partial("d.T"),),
    shared=lambda _, a: np.swapaxes(a, -1, -2),
)
CORE.operator(
    "H(A: matrix)",
    result=_flipped,
    requires=ALWAYS,
    partials=(Partial("d.H", "", ALWAYS),),
    shared=lambda _, a: adjoint(a),
)


def _entries(a: Array, i: Array, j: Array) -> Array:
    *batch, rows, columns = a.shape
    inside = (i >= 1) & (i <= rows) & (j >= 1) & (j <= columns)
    places = np.where(inside, (i - 1) * columns + j - 1, 0).astype(int)
    found = a.reshape(*batch, rows * columns)[(*np.indices(batch, sparse=True), places)]
    return found if inside.all() else np.where(inside, found, np.nan)


def _slice(system: System, a: Array, *ends: Value) -> Array:
    top, bottom, left, right = map(system.integer, ends)
    if not (1 <= top <= bottom <= a.shape[-2] and 1 <= left <= right <= a.shape[-1]):
        raise NoValue("an index is out of range")
    return a[..., top - 1 : bottom, left - 1 : right]


def _slice_type(a: Expr, *ends: Expr) -> Type:
    principal = all(map(same_size, ends[:2], ends[2:]))
    return facts.matrix(
        _length(*ends[:2]), _length(*ends[2:]), a.type.facts - (frozenset() if principal else facts.WHOLE)
    )


CORE.operator(
    "entry(A: matrix, i: integer, j: integer)",
    result=lambda a, i, j: facts.scalar(_on_diagonal(a) if same_size(i, j) else a.type.facts),
    requires="1 <= i <= rows(A) and 1 <= j <= columns(A)",
    partials=(Partial("d[i, j]"),),
    floats=_entries,
    shared=lambda system, a, i, j: _slice(system, a, i, i, j, j)[0, 0],
)
CORE.operator(
    "slice(A: matrix, top: integer, bottom: integer, left: integer, right: integer)",
    result=_slice_type,
    requires="1 <= top <= bottom <= rows(A) and 1 <= left <= right <= columns(A)",
    partials=(Partial("d[top:bottom, left:right]"),),
    shared=_slice,
)
