"""Expressions as they are written, before names and shapes mean anything, and their plain text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal, localcontext
from fractions import Fraction

from referee.language.errors import Place

COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
LOEWNER = ("⪯", "⪰")
BINDING = {
    "if": 1, "or": 2, "and": 3, "not": 4, "chain": 5, "+": 6, "-": 6, "*": 7, "/": 7, "negate": 8, "^": 9,
}  # fmt: skip
TIGHTEST = 10


@dataclass(frozen=True, slots=True)
class Syntax:
    """One node of a written expression.

    | `form` | `text` | `parts` |
    | --- | --- | --- |
    | number, name, string | as typed | |
    | call | the function | the arguments |
    | a key of `BINDING` | | the operands; for `if`: value, condition, other value |
    | chain | the signs, between spaces | the operands |
    | attribute | T or H | the matrix |
    | index | | the matrix, then each index or `slice` |
    | slice | | both ends; one left out is `blank` |
    | list, tuple | | the items |
    | value | | a member of a family of functions, then the argument |
    | domain | its name, or an interval's brackets | the arguments |
    | in | | a name, and a `domain` that is no range of integers |
    | such that | | a `tuple` or an `in`, and a condition |

    `binders.py` writes three more: `bound` is a binder with one index, `only if` a term with its condition,
    and `attained` a `sup` or `inf` that must be.
    """

    form: str
    text: str = ""
    parts: tuple["Syntax", ...] = ()
    place: Place | None = field(default=None, compare=False, repr=False)
    bracketed: bool = field(default=False, compare=False, repr=False)
    """Of a name: that it stood alone in brackets, which tell the power `A^(T)` from a transpose."""
    is_range: bool = field(default=False, compare=False, repr=False)
    """Of a tuple: that it was written as `k in 1..n`, which says that the index is whole."""
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max((part.depth for part in self.parts), default=0))

    @property
    def binding(self) -> int:
        return BINDING.get(self.form, TIGHTEST)

    def as_operand(self) -> str:
        return _operand(self, TIGHTEST)

    def walk(self) -> Iterator["Syntax"]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.parts)

    def names(self) -> list[str]:
        return [node.text for node in self.walk() if node.form == "name"]

    def __str__(self) -> str:
        own, parts = self.binding, self.parts
        match self.form:
            case "value":
                return f"{parts[0]}({parts[1]})"
            case "such that" if parts[0].is_range and parts[0].parts[2].form == "if":
                index, low, high = parts[0].parts
                return f"{index} in {low}..({high}) if {_operand(parts[1], BINDING['or'])}"
            case "such that" | "only if":
                return f"{parts[0]} if {_operand(parts[1], BINDING['or'])}"
            case "attained":
                return str(parts[0])
            case "call" | "bound":
                return f"{self.text}({_listed(parts)})"
            case "list":
                return f"[{_listed(parts)}]"
            case "tuple" if self.is_range:
                return f"{parts[0]} in {_domain('..', parts[1:])}"
            case "in":
                return f"{parts[0]} in {parts[1]}"
            case "domain":
                return _domain(self.text, parts)
            case "tuple":
                return f"({_listed(parts)})"
            case "index":
                return f"{_operand(parts[0], own)}[{_listed(parts[1:])}]"
            case "slice":
                return f"{parts[0]}:{parts[1]}"
            case "attribute":
                base = parts[0]
                return f"{f'({base})' if base.form == 'number' else _operand(base, own)}.{self.text}"
            case "if":
                return f"{_operand(parts[0], own + 1)} if {_operand(parts[1], own + 1)} else {parts[2]}"
            case "and" | "or":
                return f" {self.form} ".join(_operand(part, own + 1) for part in parts)
            case "not":
                return f"not {_operand(parts[0], BINDING['+'])}"
            case "negate":
                return f"-{_operand(parts[0], own + 1)}"
            case "chain":
                first, *rest = (_operand(part, own + 1) for part in parts)
                return first + "".join(
                    f" {s} {part}" for s, part in zip(self.text.split(), rest, strict=True)
                )
            case "^" if parts[1].bracketed and parts[1].text in ("T", "H"):
                return f"{_operand(parts[0], own + 1)}^({parts[1]})"
            case "^":
                return f"{_operand(parts[0], own + 1)}^{_operand(parts[1], own + 1)}"
            case "+" | "-" | "*" | "/":
                sign = f" {self.form} " if self.form in "+-" else self.form
                return _operand(parts[0], own) + sign + _operand(parts[1], own + 1)
        return self.text


UNBOUNDED = Syntax("name", "oo")


def as_interval(written: Syntax) -> Syntax:
    """Where a domain may stand, a list or a tuple of two is an interval, and `real` is the line."""
    if written.form in ("list", "tuple") and len(written.parts) == 2:
        return Syntax("domain", "[]" if written.form == "list" else "()", written.parts, written.place)
    if written == Syntax("name", "real"):
        return Syntax("domain", "()", (Syntax("negate", parts=(UNBOUNDED,)), UNBOUNDED), written.place)
    return written


def numeral(value: Fraction) -> Syntax:
    if value < 0:
        return Syntax("negate", parts=(numeral(-value),))
    places = value.denominator.bit_length()
    if 10**places % value.denominator:
        return Syntax("/", parts=(numeral(Fraction(value.numerator)), numeral(Fraction(value.denominator))))
    with localcontext(prec=places + value.numerator.bit_length() + 1):
        exact = (Decimal(value.numerator) / Decimal(value.denominator)).normalize()
    return Syntax("number", format(exact, "f" if -8 < exact.adjusted() < 16 else "e").replace("e+", "e"))


def _operand(syntax: Syntax, binding: int) -> str:
    return str(syntax) if syntax.binding >= binding else f"({syntax})"


def _listed(parts: tuple[Syntax, ...]) -> str:
    return ", ".join(map(str, parts))


def _domain(name: str, args: tuple[Syntax, ...]) -> str:
    if name == "..":
        return f"{args[0]}..{'' if args[1] == UNBOUNDED else args[1]}"
    if name == "one of" and args[0].form == "list":
        return (
            "{" + _listed(tuple(row.parts[0] if row.form == "list" else row for row in args[0].parts)) + "}"
        )
    if name in ("and", "in"):
        return " and ".join(map(str, args))
    if not name[0].isalpha():
        return name[0] + _listed(args) + name[1]
    return f"{name}({_listed(args)})" if args else name


@dataclass(frozen=True, slots=True)
class Let:
    """One line of `let`. An integer range is the domain `..`; an interval's is its two brackets."""

    names: tuple[str, ...]
    domain: str
    args: tuple[Syntax, ...]
    place: Place | None = field(default=None, compare=False, repr=False)
    ranges: tuple[Syntax, ...] = ()
    """Of families: each index with its first and last value, in the order of the subscripts."""

    @property
    def indices(self) -> tuple[str, ...]:
        return tuple(written.parts[0].text for written in self.ranges)

    @property
    def written(self) -> Syntax:
        return Syntax("domain", self.domain, self.args)

    def __str__(self) -> str:
        subscript = f"[{', '.join(self.indices)}]" if self.ranges else ""
        line = f"{', '.join(name + subscript for name in self.names)} in {self.written}"
        return f"{line} for {_listed(self.ranges)}" if self.ranges else line


@dataclass(frozen=True, slots=True)
class Abbreviation:
    """One line of `where`."""

    name: str
    parameters: tuple[str, ...]
    body: Syntax
    index: Syntax | None = None
    """Of a line of a sequence: what stands between the brackets of `x[t + 1] = ...`."""

    def __str__(self) -> str:
        head = f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name
        return f"{head}[{self.index}] = {self.body}" if self.index else f"{head} = {self.body}"
