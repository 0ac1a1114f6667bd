"""Runs a claim on vectors that are combinations of unknown ones, as a performance estimation problem does.

Each scalar is then linear in the inner products of the unknown vectors and in the functions' values.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from referee.arithmetic import OutOfReach, Value
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import ONE, Exact, Scalar
from referee.language import Call, Expr
from referee.language.sizes import constant
from referee.vocabulary import Frame, word_of

MOST_VECTORS = 26
Key = tuple[int, ...]
"""Nothing for the constant term, the number of an unknown scalar, or those of two unknown vectors."""


def real(number: Scalar) -> float:
    return to_complex(number).real


@dataclass(frozen=True)
class Linear:
    terms: Mapping[Key, float]

    @staticmethod
    def total(parts: Iterable[tuple[Key, float]]) -> "Linear":
        terms: dict[Key, float] = {}
        for key, factor in parts:
            terms[key] = terms.get(key, 0.0) + factor
        return Linear(terms)

    def __add__(self, other: "Linear") -> "Linear":
        return Linear.total([*self.terms.items(), *other.terms.items()])

    def __sub__(self, other: "Linear") -> "Linear":
        return self + other * -1.0

    def __mul__(self, factor: float) -> "Linear":
        return Linear({key: x * factor for key, x in self.terms.items()})


@dataclass(frozen=True)
class Vector:
    """Its coefficients are exact, so that the points of a table are just those that the claim reaches."""

    terms: Mapping[int, Scalar]

    def __add__(self, other: "Vector") -> "Vector":
        shared = {k: self.terms[k] + other.terms[k] for k in self.terms.keys() & other.terms.keys()}
        return Vector({**self.terms, **other.terms, **shared})

    def __sub__(self, other: "Vector") -> "Vector":
        return self + other.times(-ONE)

    def times(self, factor: Scalar) -> "Vector":
        return Vector({k: x * factor for k, x in self.terms.items()})

    def dot(self, other: "Vector") -> Linear:
        mine, theirs = ({k: real(x) for k, x in each.terms.items()} for each in (self, other))
        return Linear.total(
            ((max(i, j), min(i, j)), x * y) for i, x in mine.items() for j, y in theirs.items()
        )

    def is_zero(self) -> bool:
        return all(isinstance(x, Exact) and not x.re for x in self.terms.values())


@dataclass(frozen=True)
class Length:
    """`factor*sqrt(square)`."""

    square: Linear
    factor: float = 1.0


@dataclass(frozen=True)
class Row:
    """A point of a table, with the gradient and the value of a function there, or the value of a map."""

    point: Vector
    gradient: Vector
    value: Linear
    is_least: bool = False


@dataclass
class Unknowns:
    vectors: int = 0
    scalars: int = 0
    nonnegative: list[Linear] = field(default_factory=list)
    """What the unknown scalars that stand for an extreme or a length must meet."""

    def vector(self) -> Vector:
        if self.vectors == MOST_VECTORS:
            raise OutOfReach("the tables would be too large")
        self.vectors += 1
        return Vector({self.vectors - 1: ONE})

    def scalar(self) -> Linear:
        self.scalars += 1
        return Linear({(self.scalars - 1,): 1.0})

    def linear(self, value: Value) -> Linear:
        """A length beside other terms is fixed at 1, which loses nothing if it is the only one."""
        if isinstance(value, Length):
            gap = value.square - Linear({(): 1.0})
            self.nonnegative += [gap + Linear({(): 1e-7}), Linear({(): 1e-7}) - gap]
            return Linear({(): value.factor})
        if isinstance(value, Scalar):
            return Linear({(): real(value)})
        if not isinstance(value, Linear):
            raise OutOfReach("the claim is not linear in inner products")
        return value


@dataclass
class Table:
    unknowns: Unknowns
    bounds: Mapping[str, float]
    is_map: bool
    rows: list[Row] = field(default_factory=list)

    def at(self, point: Vector) -> Row:
        known = next((row for row in self.rows if (row.point - point).is_zero()), None)
        return known or self.add(Row(point, self.unknowns.vector(), self.unknowns.scalar()))

    def prox(self, point: Vector, step: Scalar) -> Row:
        known = (row for row in self.rows if (row.point + row.gradient.times(step) - point).is_zero())
        if row := next(known, None):
            return row
        gradient = self.unknowns.vector()
        return self.add(Row(point - gradient.times(step), gradient, self.unknowns.scalar()))

    def add(self, row: Row) -> Row:
        self.rows.append(row)
        return row


_SYMBOLIC = (Linear, Vector, Length, Table)
_PASSED_ON = ("term", "member", "apply", "provided", "recursion", "if")


class GramFrame(Frame):
    """The outermost frame holds the `Unknowns`, under a name that no variable can have."""

    @property
    def unknowns(self) -> Unknowns:
        found: Unknowns = (
            self.parent.unknowns if isinstance(self.parent, GramFrame) else self.values[" unknowns"]
        )
        return found

    def _compute(self, node: Expr) -> Value:
        if not isinstance(node, Call) or node.type.kind == "statement":
            return super()._compute(node)
        if node.head in _PASSED_ON:
            return word_of(node).value(self, node)
        if node.head == "zeros":
            return Vector({})
        if node.head == "@" and node.args[0].head in ("T", "H"):
            return self._combined(node, "dot", [self(node.args[0].args[0]), self(node.args[1])])
        if node.head in ("sum", "max_over", "min_over"):
            first, last = (self.system.integer(self(end)) for end in node.ends)
            places = ({node.indices[0].name: self.system.number(k)} for k in range(first, last + 1))
            args = [self.bind(place)(node.body) for place in places]
        elif node.indices:
            raise OutOfReach("the claim is not linear in inner products")
        else:
            args = [*map(self, node.args)]
        if any(isinstance(arg, _SYMBOLIC) for arg in args):
            return self._combined(node, node.head, args)
        return Vector({}) if node.is_matrix and not args else super()._compute(node)

    def _combined(self, node: Expr, head: str, args: list[Value]) -> Value:
        linear = self.unknowns.linear
        match head, args:
            case "as_scalar" | "as_matrix" | "as_real", [Linear() | Length() as same]:
                return same
            case "value", [Table() as table, Vector() as x]:
                return table.at(x).gradient if table.is_map else table.at(x).value
            case "grad", [Table() as table, Vector() as x]:
                return table.at(x).gradient
            case "prox", [Table() as table, Vector() as x, Scalar() as step]:
                return table.prox(x, step).point
            case "+" | "sum", [Vector(), *_]:
                return sum(args, Vector({}))
            case "+" | "sum", _:
                return sum(map(linear, args), Linear({}))
            case "-", [a, b]:
                return a - b if isinstance(a, Vector) else linear(a) - linear(b)
            case "negate", [x]:
                return _times(x, -ONE)
            case ("*" | "scale", [Scalar() as factor, x]) | ("*", [x, Scalar() as factor]):
                return _times(x, factor)
            case "/", [x, Scalar() as divisor]:
                return _times(x, divisor.reciprocal())
            case "dot", [Vector() as a, Vector() as b]:
                return a.dot(b)
            case "norm", [Vector() as x]:
                return Length(x.dot(x))
            case "sqrt", [Linear() as square]:
                return Length(square)
            case "^", [Length() as length, _] if constant(node.args[1]) == 2:
                return length.square * length.factor**2
            case "min" | "max" | "min_over" | "max_over", _:
                return self._extreme(args, 1.0 if head.startswith("min") else -1.0)
        raise OutOfReach("the claim is not linear in inner products")

    def _extreme(self, args: list[Value], sign: float) -> Value:
        """A bound on them all, which is exact if a minimum is to be large, or a maximum small."""
        if all(isinstance(arg, Length) and arg.factor >= 0 for arg in args):
            return Length(self._extreme([arg.square * arg.factor**2 for arg in args], sign))
        bound = self.unknowns.scalar()
        self.unknowns.nonnegative += [(self.unknowns.linear(arg) - bound) * sign for arg in args]
        return bound

    def slacks(self, statement: Expr) -> list[Linear]:
        """Forms that are all nonnegative just where the statement holds."""
        if statement.head == "and":
            return [slack for part in statement.args for slack in self.slacks(part)]
        if statement.head == "all":
            first, last = (self.system.integer(self(end)) for end in statement.ends)
            frames = (
                self.bind({statement.indices[0].name: self.system.number(k)}) for k in range(first, last + 1)
            )
            return [
                slack
                for frame in frames
                if isinstance(frame, GramFrame)
                for slack in frame.slacks(statement.body)
            ]
        if statement.head == "implies":
            return self.slacks(statement.args[1]) if self(statement.args[0]).decided() else []
        if statement.head not in ("<", "<=", "==", ">=", ">"):
            raise OutOfReach("the claim is not linear in inner products")
        low, high = map(self, statement.args[:: -1 if ">" in statement.head else 1])
        if isinstance(low, Vector):
            return [(low - high).dot(low - high) * -1.0]
        if all(isinstance(x, Length | Scalar) and _factor(x) >= 0 for x in (low, high)):
            low, high = (x.square * x.factor**2 if isinstance(x, Length) else x * x for x in (low, high))
        slack = self.unknowns.linear(high) - self.unknowns.linear(low)
        return [slack, slack * -1.0] if statement.head == "==" else [slack]


def _factor(value: Length | Scalar) -> float:
    return value.factor if isinstance(value, Length) else real(value)


def _times(value: Value, factor: Scalar) -> Value:
    if isinstance(value, Length):
        return Length(value.square, value.factor * real(factor))
    return value.times(factor) if isinstance(value, Vector) else value * real(factor)
