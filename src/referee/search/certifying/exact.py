"""From a row of floats to an exact witness, and back."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

import numpy as np

from referee.arithmetic import Array, Floats, OutOfReach, Rigorous, System, Value
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import Exact, Scalar
from referee.language import Claim, ClaimError, Expr, Name, Scope, Variable, Witness
from referee.language.limits import MAX_DIGITS
from referee.language.points import read_point
from referee.search.space import Batch, Block, Derived, Layout, Leaf
from referee.search.space.layout import Shaped
from referee.search.space.meter import Meter
from referee.search.space.numerals import identified, written
from referee.search.space.shapes import Shape
from referee.vocabulary import CORE, Frame
from referee.vocabulary.sequences import Members

_BITS = 256
Constants = Mapping[float, Expr]


def witness_at(layout: Layout, row: Array, constants: Constants) -> Witness:
    """The exact point that the row stands for. Raises `NoValue` or `Undecided` if a form fails there."""
    system, scope = Rigorous(_BITS), Scope(layout.claim.scope.lexicon)
    values: dict[str, Value] = {name: system.number(size) for name, size in layout.sizes.items()}
    frame, witness = Frame(system, values), dict[str, str | list[list[str]]]()

    shaped, unmoved = dict[str, Array](), dict[str, Array]()
    if layout.roles.shaped:
        with Floats().active():
            shaped = Batch(layout, Meter(layout.budget), 1, lambda leaf, *_: row[None, leaf.place]).shaped

    def exactly(x: float) -> Value:
        number = identified(float(x), constants)
        return system.number(number) if isinstance(number, Fraction) else frame(scope.read(number))

    def written_end(end: Expr, inner: Frame) -> str:
        """An irrational end as a closed term, if it depends on scalars alone."""
        names = {node for node in end.walk() if isinstance(node, Name) and node.name in end.free}
        if isinstance(inner(end), Exact) or any(name.type.kind != "scalar" for name in names):
            return ""
        texts = {name.name: witness.get(name.name) or exact_text(inner(name), constants) for name in names}
        return str(end.substitute({name: scope.read(str(text)) for name, text in texts.items()}))

    def formulas(leaf: Leaf, position: int, entries: Array) -> Array | None:
        """A member of a geometric sequence or a power law as a power, unless an end has moved it."""
        if not isinstance(leaf, Shaped) or leaf.integer:
            return None
        shape = Shape(*(row[None, part.place] for part in leaf.parts))
        rate, power, *bases = (
            exact_text(exactly(x), constants) for x in (*shape.rate[0], *shape.power[0], *shape.base[0])
        )
        if not (factor := shape.factor(position, leaf.shape[0], rate, power)):
            return None
        if leaf.name not in unmoved:
            unmoved[leaf.name] = shape.entries(leaf.shape[0]).reshape(leaf.shape)
        if not np.allclose(unmoved[leaf.name][position], entries, rtol=1e-15, atol=1e-290):
            return None
        texts = [{"0": "0", "1": factor, "-1": f"-{factor}"}.get(base, f"{base}*{factor}") for base in bases]
        return np.array(texts, dtype=object).reshape(entries.shape)

    def make(block: Block, position: int, member: Variable) -> Value:
        own = dict(zip(block.ranges, map(system.number, block.indices[position]), strict=True))
        inner, text = frame.bind(own), ""
        for step in block.steps:
            if isinstance(step, Derived):
                own[step.name] = inner(step.value)
                continue
            entries = shaped.get(step.name, row[step.place]).reshape(-1, *step.shape[len(block.ranges) :])
            entries = entries[position]
            if not entries.ndim and (end := _end_at(step, entries, inner)):
                own[step.name] = inner(end)
                text = written_end(end, inner) if step.name == block.name else ""
            elif step.name == block.name and (texts := formulas(step, position, entries)) is not None:
                own[step.name] = np.frompyfunc(lambda text: frame(scope.read(text)), 1, 1)(texts)
                text = texts.tolist()
            else:
                own[step.name] = np.frompyfunc(exactly, 1, 1)(entries)
        witness[member.name] = text or _table(own[block.name], member.symbol.is_matrix, constants)
        return own[block.name]

    with system.active():
        for variable in layout.claim.variables:
            if block := layout.blocks.get(variable.name):
                members = variable.members(lambda end: system.integer(frame(end))).items()
                made = Members({at: make(block, k, member) for k, (at, member) in enumerate(members)})
                values[block.name] = made if block.ranges else made[()]
            else:
                witness[variable.name] = exact_text(values[variable.name], constants)
    return witness


def _end_at(leaf: Leaf, x: float, frame: Frame) -> Expr | None:
    """The closed end of a real interval that x is meant to be."""
    for end, closed in zip(leaf.ends, leaf.closed, strict=False):
        if closed and not leaf.integer and abs(to_complex(frame(end)).real - x) <= 1e-15 * abs(x):
            return end
    return None


def _table(value: Value, is_matrix: bool, constants: Constants) -> str | list[list[str]]:
    if is_matrix:
        return [[exact_text(entry, constants) for entry in line] for line in np.atleast_2d(value)]
    return exact_text(np.ravel(value)[0], constants)


def exact_text(value: Scalar, constants: Constants) -> str:
    re, im = (_real_text(part, constants) for part in (value.real, value.imag))
    if im == "0":
        return re
    sign, size = ("-", im[1:]) if im.startswith("-") else ("+", im)
    imaginary = "1j" if size == "1" else f"{size}*1j"
    return f"{sign.strip('+')}{imaginary}" if re == "0" else f"{re} {sign} {imaginary}"


def _real_text(value: Scalar, constants: Constants) -> str:
    if isinstance(value, Exact):
        with suppress(ValueError):
            if len(text := written(Fraction(int(value.re.p), int(value.re.q)))) <= 2 * MAX_DIGITS:
                return text
        raise OutOfReach("a number is too long to write")
    number = identified(0.0 if value.ball.contains(0) else to_complex(value).real, constants)
    return written(number) if isinstance(number, Fraction) else number


def values_at(claim: Claim, witness: Witness, system: System) -> dict[str, Value]:
    """A witness in a system that takes one point at a time. Use it inside `with system.active()`."""
    point, values = read_point(claim, witness), dict[str, Value]()
    frame = Frame(system, values)

    def value(member: Variable) -> Value:
        if (given := point.get(member.name)) is None:
            raise ClaimError(f"`{member.name}` needs a value")
        if isinstance(given, list):
            table = np.array([[frame(entry) for entry in line] for line in given], dtype=object)
        else:
            table = frame(CORE.kinds["matrix"](given))
        return table if member.symbol.is_matrix else table[0, 0]

    for variable in claim.variables:
        members = variable.members(lambda end: system.integer(frame(end)))
        found = Members({at: value(member) for at, member in members.items()})
        values[variable.name] = found if variable.symbol.is_function else found[()]
    return values


def plain_row(plain: Layout, values: Mapping[str, Value]) -> Array:
    """The row of a `Layout.plain()` at which the variables have these values."""
    row = np.empty(plain.width)
    for leaf in plain.leaves:
        name, _, part = leaf.name.partition(".")
        row[leaf.place] = np.ravel(np.imag(values[name]) if part == "im" else np.real(values[name]))
    return row
