"""From a row of floats to an exact witness, and back."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from referee.arithmetic import Array, Floats, Rigorous, Value
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import Exact, Scalar
from referee.language import Claim, Expr, Scope, Witness
from referee.language.points import read_point
from referee.search.layout import Built, Layout, Leaf
from referee.search.numerals import spelt, written
from referee.vocabulary import CORE, Frame, evaluate

_BITS = 256
Constants = Mapping[float, Expr]


def witness_at(layout: Layout, row: Array, constants: Constants) -> Witness:
    """The exact point that the row stands for. Raises `NoValue` or `Undecided` if a form fails there."""
    system = Rigorous(_BITS)
    values: dict[str, Value] = {name: system.number(size) for name, size in layout.sizes.items()}
    frame, texts = Frame(system, values), dict[str, str]()
    scope = Scope(layout.claim.scope.lexicon)

    def exactly(x: float) -> Value:
        number = spelt(x, constants)
        return system.number(number) if isinstance(number, Fraction) else frame(scope.read(number))

    with system.active():
        for step in layout.steps:
            if isinstance(step, Built):
                values[step.name] = frame(step.value)
            elif step.shape:
                values[step.name] = np.frompyfunc(exactly, 1, 1)(row[step.place].reshape(step.shape))
            elif end := _end_at(step, float(row[step.place.start]), frame):
                values[step.name] = frame(end)
                if not isinstance(values[step.name], Exact) and not any("." in name for name in end.free):
                    known = {
                        n: scope.read(texts.get(n) or _text(values[n], constants)) for n in _scalars(end)
                    }
                    texts[step.name] = str(end.substitute(known))
            else:
                values[step.name] = exactly(float(row[step.place.start]))
        return {
            v.name: texts.get(v.name) or _table(values[v.name], v.symbol.is_matrix, constants)
            for v in layout.claim.variables
        }


def _scalars(end: Expr) -> list[str]:
    return [node.name for node in end.walk() if node.head == "name" and not node.is_matrix]  # type: ignore[attr-defined]


def _end_at(leaf: Leaf, x: float, frame: Frame) -> Expr | None:
    """The closed end of a real interval that x is meant to be."""
    for end, closed in zip(leaf.ends, leaf.closed, strict=False):
        if closed and not leaf.integer and abs(to_complex(frame(end)).real - x) <= 1e-15 * abs(x):
            return end
    return None


def _table(value: Value, is_matrix: bool, constants: Constants) -> str | list[list[str]]:
    if is_matrix:
        return [[_text(entry, constants) for entry in line] for line in np.atleast_2d(value)]
    return _text(np.ravel(value)[0], constants)


def _text(value: Scalar, constants: Constants) -> str:
    re, im = (_real_text(part, constants) for part in (value.real, value.imag))
    if im == "0":
        return re
    sign, size = ("-", im[1:]) if im.startswith("-") else ("+", im)
    imaginary = "1j" if size == "1" else f"{size}*1j"
    return f"{sign.strip('+')}{imaginary}" if re == "0" else f"{re} {sign} {imaginary}"


def _real_text(value: Scalar, constants: Constants) -> str:
    if isinstance(value, Exact):
        return written(Fraction(int(value.re.p), int(value.re.q)))
    number = spelt(0.0 if value.ball.contains(0) else to_complex(value).real, constants)
    return written(number) if isinstance(number, Fraction) else number


def to_arrays(claim: Claim, witness: Witness) -> dict[str, int | float | complex | Array]:
    """A witness as Python numbers and NumPy arrays. A vector is a column; a real domain gives real values."""
    point, arrays = read_point(claim, witness), dict[str, int | float | complex | Array]()
    for variable in claim.variables:
        symbol, given = variable.symbol, point[variable.name]
        if isinstance(given, list):
            table = np.array([[evaluate(entry, Floats()).item() for entry in line] for line in given])
        elif symbol.known("integer") and not symbol.is_matrix:
            arrays[symbol.name] = Rigorous().integer(evaluate(CORE.kinds["scalar"](given), Rigorous()))
            continue
        else:
            table = evaluate(CORE.kinds["matrix"](given), Floats())
        table = table.real if symbol.known("real") else table.astype(complex)
        arrays[symbol.name] = table.reshape(table.shape[-2:]) if symbol.is_matrix else table.item()
    return arrays


def plain_row(plain: Layout, values: Mapping[str, Value]) -> Array:
    """The row of a `Layout.plain()` at which the variables have these values."""
    row = np.empty(plain.width)
    for leaf in plain.leaves:
        name, _, part = leaf.name.partition(".")
        row[leaf.place] = np.ravel(np.imag(values[name]) if part == "im" else np.real(values[name]))
    return row
