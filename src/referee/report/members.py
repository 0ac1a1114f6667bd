"""The functions and sets of a witness, each in words and as its simplest formula.

It works on the witness's text, and no verdict rests on it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import inf

from referee.language import ClaimError, Statement, Witness
from referee.language.parser import parse, parse_let
from referee.language.syntax import Syntax, as_interval, numeral
from referee.language.terms import fresh_name

MOST_DESCRIBED = 6
_MOST_WRITTEN_OUT = 3
_LONGEST_NUMBER = 12
Vector = list[Fraction]
Polynomial = tuple[Fraction, Fraction, Fraction]
"""The coefficients of u^2, u and 1."""


@dataclass(frozen=True)
class Member:
    words: str
    """What follows "f is". Backticks mark formulas."""
    value: str = ""
    """At the point `u`."""
    gradient: str = ""
    """Only a spline in one dimension has one."""
    grid: Sequence[Sequence[str]] = ()
    """A table, with its headings first."""
    name: str = ""
    u: str = ""


@dataclass(frozen=True)
class _Setting:
    name: str
    u: str
    is_a_number: bool
    """Whether u is written as a number, as opposed to a vector."""
    is_a_line: bool
    ends: tuple[Fraction | float, Fraction | float]
    """Of a function's interval, as far as they are known."""
    is_exact: bool

    def entry(self, i: int) -> str:
        return self.u if self.is_a_number else f"{self.u}[{i + 1}]"

    def number(self, value: Fraction) -> str:
        exact = min(str(value), str(numeral(value)), key=lambda text: len(text) > _LONGEST_NUMBER)
        return exact if self.is_exact or len(exact) <= _LONGEST_NUMBER else f"{float(value):.6g}"

    def vector(self, values: Vector) -> str:
        return _listed([*map(self.number, values)])

    def sum(self, *terms: tuple[Fraction, str]) -> str:
        text = ""
        for coefficient, factor in (term for term in terms if term[0]):
            above, slash, below = self.number(abs(coefficient)).partition("/")
            above = factor if above == "1" and factor else "*".join(filter(None, [above, factor]))
            text += f" {'-+'[coefficient > 0]} {above}{slash}{below}"
        return "-" + text[3:] if text.startswith(" -") else text[3:] or "0"


def is_a_formula(text: str) -> bool:
    return text.partition("(")[0] in _KINDS


def members_of(statement: Statement, values: Witness) -> list[Member]:
    return [member for name in values if (member := described(statement, values, name))]


def described(statement: Statement, values: Witness, name: str, *, as_code: bool = False) -> Member | None:
    """None unless the witness gives `name` by a formula. Code needs exact numbers, and vectors as vectors."""
    text = values[name]
    if not isinstance(text, str) or not is_a_formula(text):
        return None
    taken = {*re.findall(r"\w+", str(statement))}
    u = next((letter for letter in "uvwyps" if letter not in taken), fresh_name("u", taken))
    kind, describe = _KINDS[text.partition("(")[0]]
    # The text of saved results may be anything, and a parameter may be irrational.
    with suppress(ClaimError, ValueError, TypeError, LookupError, ArithmeticError):
        space, parts = _space(statement, name), parse(text).parts
        ends = [_known(end, values, sign * inf) for end, sign in zip(space.parts, (-1, 1), strict=False)]
        is_interval = space.form == "domain"
        is_a_line = is_interval or _known(space, values, 0) == 1
        low, high = ends if is_interval else (-inf, inf)
        setting = _Setting(
            name, u, is_interval or (is_a_line and not as_code), is_a_line, (low, high), as_code
        )
        member = describe(setting, *parts)
        if member != describe(replace(setting, is_exact=True), *parts):
            member = replace(member, words=f"{member.words}, here to 6 digits")
        return replace(member, name=name, u=u)
    return Member(kind, name=name)


def _space(statement: Statement, name: str) -> Syntax:
    """The dimension or the interval of its class."""
    lets = [let for let in map(parse_let, statement.let) if name.partition("[")[0] in let.names]
    space = lets[0].args[0]
    return as_interval(space.parts[0] if lets[0].domain == "and" else space)


def _known(node: Syntax, values: Witness, otherwise: float) -> Fraction | float:
    with suppress(ValueError):
        return _rational(parse(str(values.get(node.text, "x"))) if node.form == "name" else node)
    return otherwise


def _rational(node: Syntax) -> Fraction:
    if node.form == "negate":
        return -_rational(node.parts[0])
    if node.form == "/":
        return _rational(node.parts[0]) / _rational(node.parts[1])
    if node.form != "number" or len(node.text.lower().partition("e")[2]) > 4:
        raise ValueError(node)
    return Fraction(node.text)


def _cells(node: Syntax) -> list[list[Syntax]]:
    rows = node.parts if node.form == "list" else [node]
    return [[*row.parts] if row.form == "list" else [row] for row in rows]


def _matrix(node: Syntax) -> list[Vector]:
    return [[*map(_rational, row)] for row in _cells(node)]


def _vector(node: Syntax) -> Vector:
    return [entry for [entry] in _matrix(node)]


def _listed(texts: Sequence[str]) -> str:
    return f"[{', '.join(texts)}]" if texts[1:] else texts[0]


def _quadratic(at: _Setting, a: Syntax, b: Syntax, c: Syntax) -> Member:
    matrix, slopes = _matrix(a), _vector(b)
    terms = [
        (matrix[i][j] / 2, f"{at.entry(i)}^2") if i == j else (matrix[i][j], f"{at.entry(i)}*{at.entry(j)}")
        for i, j in combinations_with_replacement(range(len(slopes)), 2)
    ]
    words = "a quadratic" if any(map(any, matrix)) else "affine" if any(slopes) else "constant"
    terms += [(slope, at.entry(i)) for i, slope in enumerate(slopes)]
    if sum(bool(coefficient) for coefficient, _ in terms) > _MOST_WRITTEN_OUT**2:
        return Member(words, f"dot({at.u}, {a}*{at.u})/2 + dot({b}, {at.u}) + {c.as_operand()}")
    return Member(words, at.sum(*terms, (_rational(c), "")))


def _affine(at: _Setting, a: Syntax, b: Syntax) -> Member:
    rows = [
        at.sum(*((entry, at.entry(j)) for j, entry in enumerate(row)), (offset, ""))
        for row, offset in zip(_matrix(a), _vector(b), strict=True)
    ]
    return Member("an affine map", _listed(rows) if len(rows) <= _MOST_WRITTEN_OUT else f"{a}*{at.u} + {b}")


def _huber(at: _Setting, curvature: Syntax, threshold: Syntax, centre: Syntax) -> Member:
    a, r, z = _rational(curvature), _rational(threshold), _vector(centre)
    moved = f"{at.u} - {at.vector(z)}" if z[1:] and any(z) else at.sum((Fraction(1), at.u), (-z[0], ""))
    length = f"{'abs' if at.is_a_number else 'norm'}({moved})"
    square = f"{parse(moved).as_operand() if at.is_a_number else length}^2"
    inside, outside = at.sum((a / 2, square)), at.sum((a * r, length), (-a * r * r / 2, ""))
    words = f"Huber's function with threshold `{at.number(r)}`"
    return Member(words, f"{inside} if {length} <= {at.number(r)} else {outside}")


def _box(at: _Setting, a: Syntax, b: Syntax) -> Member:
    low, high = _vector(a), _vector(b)
    if low == high:
        return Member(f"the single point `{at.vector(low)}`")
    words = "the box with the opposite corners `{}` and `{}`" if low[1:] else "the interval from `{}` to `{}`"
    return Member(words.format(at.vector(low), at.vector(high)))


def _ball(at: _Setting, radius: Syntax, centre: Syntax) -> Member:
    r, z = _rational(radius), _vector(centre)
    if not (r and z[1:]):
        return _box(at, *(parse(_listed([str(entry + side * r) for entry in z])) for side in (-1, 1)))
    return Member(f"the closed ball of radius `{at.number(r)}` about `{at.vector(z)}`")


def _table(at: _Setting, *parts: Syntax) -> Member:
    points, answers = (
        [_listed([*map(str, x)]) for x in zip(*_cells(part), strict=True)] for part in parts[:2]
    )
    columns = [[at.u, *points], [f"{at.name}({at.u})", *answers]]
    if parts[2:]:
        columns.append([f"grad({at.name}, {at.u})", *answers])
        columns[1][1:] = (str(value) for [value] in _cells(parts[2]))
    words = "any member of its class that passes through this table (by interpolation, there is one)"
    return Member(words, grid=[*zip(*columns, strict=True)])


def _spline(at: _Setting, t: Syntax, a: Syntax, s: Syntax, b: Syntax, c: Syntax, m: Syntax) -> Member:
    jumps = parse(_listed(["0"] * len(_vector(t))))
    member, u, rest = _pieces(at, t, a, s, jumps, b, c, parse("0")), at.entry(0), _rational(m)
    if at.is_a_line or not rest:
        return member
    across = at.sum((rest / 2, f"(norm({at.u})^2 - {u}^2)"))
    return replace(member, value=f"{parse(member.value).as_operand()} + {across}".replace("+ -", "- "))


def _pieces(at: _Setting, *parts: Syntax) -> Member:
    (t, a, s, e), (b, c, w) = map(_vector, parts[:4]), map(_rational, parts[4:])
    cases = [*_cases(t, a, s, e, b, c, w)]
    (low, high), u = at.ends, at.entry(0)
    while cases[1:] and (cases[0][2] < low or cases[0][1:] == ("<", low)):
        del cases[0]
    while cases[1:] and (cases[-2][2] > high or (cases[-2][2] == high and cases[-2][1] != "<")):
        del cases[-1]

    def joined(texts: list[str]) -> str:
        tests = [f" if {u} {sign} {at.number(knot)} else " for _, sign, knot in cases[:-1]]
        return "".join(text + test for text, test in zip(texts, [*tests, ""], strict=True))

    is_curved = any(piece[0] for piece, _, _ in cases)
    kinds = ("piecewise linear", "piecewise quadratic") if cases[1:] else ("affine", "a quadratic")
    words = kinds[is_curved]
    value = joined([at.sum((a, f"{u}^2"), (b, u), (c, "")) for (a, b, c), _, _ in cases])
    if not at.is_a_line:
        return Member(f"{words} in `{u}`", value)
    return Member(words, value, joined([f"[{at.sum((2 * a, u), (b, ''))}]" for (a, b, _), _, _ in cases]))


def _cases(
    t: Vector, a: Vector, s: Vector, e: Vector, b: Fraction, c: Fraction, w: Fraction
) -> Iterator[tuple[Polynomial, str, Fraction]]:
    """Each piece, and how u compares with the knot that ends it. A knot that changes nothing is left out."""

    def added(
        piece: Polynomial, knot: Fraction, bend: Fraction, turn: Fraction, jump: Fraction
    ) -> Polynomial:
        square, line, constant = piece
        return (
            square + bend / 2,
            line + turn - bend * knot,
            constant + jump - turn * knot + bend * knot**2 / 2,
        )

    zero = Fraction(0)
    piece = added((zero, zero, zero), t[0], a[0], b, c)
    for knot in dict.fromkeys(t):
        here = [j for j, each in enumerate(t) if each == knot]
        jump, turn = (sum((steps[j] for j in here), zero) for steps in (e, s))
        before, piece = piece, added(piece, knot, a[here[-1] + 1] - a[here[0]], turn, jump)
        if jump and w:
            yield before, "<", knot
            if w != 1:
                yield (zero, zero, (before[0] * knot + before[1]) * knot + before[2] + w * jump), "==", knot
        elif piece != before:
            yield before, "<=", knot
    yield piece, "", zero


_KINDS: dict[str, tuple[str, Callable[..., Member]]] = {
    "quadratic": ("a quadratic", _quadratic),
    "huber": ("Huber's function", _huber),
    "affine": ("an affine map", _affine),
    "box": ("a box", _box),
    "ball": ("a closed ball", _ball),
    "spline": ("a quadratic spline", _spline),
    "pieces": ("piecewise quadratic", _pieces),
    "table": ("given by a table", _table),
    "map_table": ("given by a table", _table),
}
