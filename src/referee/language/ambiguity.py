"""Refuses text that the grammar reads in one way and a mathematician may mean in another.

Only what a person typed is read like this. An echo or a proof's step already has its one meaning.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee.language.errors import ClaimError, Place
from referee.language.reader import Scope
from referee.language.sizes import constant
from referee.language.syntax import Let, Syntax
from referee.language.tree import REAL, Call, Expr, Name

_WHOLE_BY_CUSTOM = re.compile(r"([i-nI-N])\1?([_\d]\w*)?|ell")
_REAL_BY_CUSTOM = ("x", "y", "z")
_OVER_ANY_SET = ("max", "min", "all", "any", "bounded")
"""Unlike a sum, these make as much sense over an interval as over its integers."""


class Ambiguous(ClaimError):
    """The remedy shows how to write each reading."""


@dataclass(frozen=True)
class CarefulScope(Scope):
    spellings: Mapping[str, str] = field(default_factory=dict)
    """How each index around this place was written, since the tree may rename it."""
    _over_variables: list[tuple[str, Call, Place | None]] = field(default_factory=list)
    """The binders whose index has the name of one of the claim's variables."""
    _vetted: set[object] = field(default_factory=set)
    _definitions: tuple[str, ...] = ()
    """The audit's own definitions that this place lies within."""

    def _binding(self, written: str, index: Name) -> Scope:
        bound = super()._binding(written, index)
        assert isinstance(bound, CarefulScope)
        return replace(bound, spellings={**self.spellings, index.name: written})

    def _has(self, name: str) -> bool:
        return name in self.inner or name in self.variables or any(a.name == name for a in self.abbreviations)

    def _node(self, syntax: Syntax, depth: int) -> Expr:
        if syntax.form == "number":
            self._vet_number(syntax)
        if syntax.form == "chain" and "!= !=" in syntax.text:
            raise Ambiguous(
                "a chain of `!=` compares only neighbours, and may be meant for all pairs",
                "Write each pair: `a != b and b != c and a != c`.",
            )
        node = super()._node(syntax, depth)
        exponent = syntax.parts[1] if syntax.form == "^" and node.is_matrix else None
        if exponent and exponent.form == "name" and exponent.text in ("T", "H") and not exponent.bracketed:
            flipped = Syntax("attribute", exponent.text, syntax.parts[:1])
            power = replace(syntax, parts=(syntax.parts[0], replace(exponent, bracketed=True)))
            raise Ambiguous(
                f"`{syntax}` may be a transpose or a power",
                f"Write `{flipped}` for the {'transpose' if exponent.text == 'T' else 'adjoint'}, "
                f"or `{power}` for the power.",
            )
        if syntax.form == "call" and isinstance(node, Call) and node.word.name == syntax.text:
            self._vet_own(syntax.text, node.args)
        return node

    def _vet_number(self, syntax: Syntax) -> None:
        text, place = syntax.text, syntax.place
        before = place.text[max(0, place.start - 2) : place.start] if place else ""
        if re.fullmatch(r"\d,", before) and re.match(r"0\d", text):
            raise Ambiguous(
                "this comma parts two numbers, but looks like part of one",
                "Write a number with no comma, as in `1000` or `0.05`.",
            )
        if text.endswith("j") and text != "1j" and self._has("j"):
            raise Ambiguous(
                f"`{text}` is an imaginary number, but `j` is also a name here",
                f"Write `{text[:-1]}*j` for the product, or `{text[:-1]}*1j` for the imaginary number.",
            )
        # Nobody writes a factor of 1, so `1e-6` is plain.
        if (found := re.fullmatch(r"([\d.]+)([eE])([-+]?)(\d+)", text)) and found[1] != "1":
            factor, letter, sign, digits = found.groups()
            name, rest = (letter, f" {sign} {digits}") if sign else (letter + digits, "")
            if self._has(name):
                raise Ambiguous(
                    f"`{text}` is one number, but `{name}` is also a name here",
                    f"Write `{factor}*{name}{rest}` for the product, "
                    f"or `{factor}*10^{sign.strip('+')}{digits}` for the number.",
                )

    def _vet_own(self, name: str, args: Sequence[Expr]) -> None:
        """An audit's own definition was typed by a person too."""
        key = name, *(arg.free for arg in args)
        if (own := self.lexicon.own.get(name)) and key not in self._vetted and name not in self._definitions:
            self._vetted.add(key)
            inner = dict(zip(own.parameters, args, strict=False))
            taken = self.taken.union(*(arg.free for arg in args))
            scope = replace(self, variables={}, abbreviations=(), inner=inner, taken=taken, _expansions={})
            try:
                replace(scope, _definitions=(*self._definitions, name)).read(own.body)
            except Ambiguous as error:
                error.context.append(f"in the definition of `{name}`")
                raise

    def _bound(self, name: str, parts: tuple[Syntax, ...], depth: int) -> Expr:
        node = super()._bound(name, parts, depth)
        assert isinstance(node, Call)
        for k, written in enumerate(parts[1:]):
            self._vet_index(node, node.indices[k], written)
            if written.is_range:
                _vet_ends(written.parts[0].text, written.parts[1:], node.args[1 + 2 * k :], written.place)
            elif name in _OVER_ANY_SET and not self._is_whole(node, written.parts[0].text):
                raise _integers_or_interval(name, parts[0], written)
        return node

    def _derivative(self, parts: tuple[Syntax, ...], depth: int) -> Expr:
        node = super()._derivative(parts, depth)
        assert isinstance(node, Call)
        self._vet_index(node, node.indices[0], written := parts[1])
        at = node.args[1]
        is_order = at.known("integer") and (constant(at) is None or (constant(at) or 0) >= 1)
        if written.form == "tuple" and is_order and (x := written.parts[0].text) in self.variables:
            raise Ambiguous(
                f"this is the derivative at {x} = {written.parts[1]}, but may be meant for one of that order",
                f"Write `diff(diff(e, {x}), {x})` for a second derivative. For the derivative at a point, "
                f"use a name that is no variable, as in `diff(u^3, (u, {written.parts[1]}))`.",
                written.place,
            )
        return node

    def _vet_index(self, node: Call, index: Name, written: Syntax) -> None:
        name, body = (written.parts[0] if written.parts else written).text, node.args[0]
        if name in self.variables and name not in self.inner:
            self._over_variables.append((name, node, written.place))
        # The body's own mentions of the name are the index, so any other came in through an argument.
        for other in _names_in(body) - {each.name for each in node.indices}:
            # An index that is in use may share its name with an outer one, or a matrix's with a position.
            is_apart = index.name in body.free and (other in self.spellings or node.head == "matrix")
            if self.spellings.get(other, other) == name and not is_apart:
                word = node.word.spelling
                raise Ambiguous(
                    f"an argument uses `{name}`, which the abbreviation's `{word}` also binds",
                    f"If the argument varies with that `{name}`, write the `{word}` out with the argument "
                    "inside it. If not, give the index in the abbreviation another name.",
                    written.place,
                )

    def _is_whole(self, node: Call, name: str) -> bool:
        """Whether its name, its ends or its use show that an index is an integer."""
        (body, *ends), declared = node.args, self.variables.get(name)
        has_whole_end = any(end.free and end.head != "as_integer" for end in ends)
        return (
            (declared.known("integer") if declared and not declared.is_matrix else _is_whole_by_custom(name))
            or (has_whole_end and name not in _REAL_BY_CUSTOM)
            or _is_used_as_whole(node.indices[0].name, [body])
        )

    def vet_declaration(self, let: Let, ends: Sequence[Expr], uses: Sequence[Expr]) -> None:
        """`uses` are all the trees of the claim."""
        for name in let.names:
            self._vet_own(let.domain, (*ends, self.variables[name]))
            if let.domain != "..":
                continue
            _vet_ends(name, let.args, ends, let.place)
            bare = (end.args[0] if end.head == "negate" else end for end in ends)
            has_real_end = any(isinstance(end, Name) and not end.known("integer") for end in bare)
            if has_real_end and not (_is_whole_by_custom(name) or _is_used_as_whole(name, uses)):
                raise _real_ends(name, let.args, ends, let.place)

    def vet_dependence(self, hypotheses: Sequence[Expr], conclusion: Expr) -> None:
        """A binder holds every other variable constant, even one that a hypothesis makes a function of it."""
        premises = [*hypotheses, *(node.args[0] for node in conclusion.walk() if node.head == "implies")]
        assumed = {node for premise in premises for node in premise.walk()}
        equations = [node for node in assumed if node.head == "=="]
        for x, binder, place in self._over_variables:
            body = binder.args[0]
            others = {name for name in _names_in(body) if name != x and name in self.variables}
            is_derivative, is_constant = binder.head == "diff", binder.indices[0].name not in body.free
            tied = _tied_to(x, equations, implicitly=is_derivative, inversely=is_derivative and is_constant)
            if is_derivative and is_constant and binder in assumed:
                tied |= others  # A differential equation.
            if found := sorted(tied & others):
                word, y = binder.word.spelling, found[0]
                raise Ambiguous(
                    f"`{word}` holds `{y}` constant, but a hypothesis ties it to `{x}`",
                    f"If it varies with `{x}`, take it out of `let` and define it in `where`, as in "
                    f"`{y} = {x}^2`. If it is constant, give the index a name that is no variable"
                    + (f", as in `diff(u*{y}, (u, {x}))`." if is_derivative else "."),
                    place,
                )


def _names_in(node: Expr) -> set[str]:
    """The free names, less those that stand only in a shape."""
    return {part.name for part in node.walk() if isinstance(part, Name)} & node.free


def _is_whole_by_custom(name: str) -> bool:
    return bool(_WHOLE_BY_CUSTOM.fullmatch(name))


def _is_used_as_whole(name: str, trees: Iterable[Expr]) -> bool:
    """Whether a check that it is whole would be needed if it were real, or arithmetic asks for integers."""
    try:
        as_if_real = [tree.substitute({name: Name(name, REAL)}) for tree in trees]
    except ClaimError:
        return True
    return any(name in part.free for tree in as_if_real for node in tree.walk() for part in _counts(node))


def _counts(node: Expr) -> Iterator[Expr]:
    """The parts of a node that are integers by rule or by custom."""
    yield from node.type.shape
    match node.head, node.args:
        case "as_integer" | "factorial", (count,):
            yield count
        case "binomial" | "matrix_power", (_, count):
            yield count
        case "^", (base, count) if (constant(base) or 0) < 0:
            yield count
        case "mod", (a, b) if constant(b) != 1 and (a.known("integer") or b.known("integer")):
            yield from (a, b)


def _vet_ends(name: str, written: Sequence[Syntax], ends: Sequence[Expr], place: Place | None) -> None:
    for text, end in zip(written, ends, strict=False):
        has_point = any(re.fullmatch(r"\d+\.\d+", part.text) for part in text.walk())
        is_whole = _is_whole_number(end) or text.names() == ["oo"]
        if not end.free and (has_point or not is_whole):
            raise _real_ends(name, written, ends, place)


def _is_whole_number(end: Expr) -> bool:
    end = end.args[0] if end.head == "as_integer" else end
    return end.known("integer") or ((value := constant(end)) is not None and value.denominator == 1)


def _real_ends(name: str, written: Sequence[Syntax], ends: Sequence[Expr], place: Place | None) -> Ambiguous:
    def whole(text: Syntax, end: Expr, rounding: str) -> str:
        if text.names() == ["oo"]:
            return str(text)
        return str(constant(end)) if _is_whole_number(end) and not text.names() else f"{rounding}({text})"

    low, high = map(_without_point, written)
    first, last = whole(written[0], ends[0], "ceil"), whole(written[1], ends[1], "floor")
    return Ambiguous(
        "`..` runs over integers, but its ends are written as real numbers",
        f"Write `{name} in {_interval(low, high)}` for the real interval, "
        f"or `{name} in {first}..{last.removeprefix('oo')}` for the integers.",
        place,
    )


def _without_point(end: Syntax) -> str:
    return re.sub(r"(?<=\d)\.0+\b", "", str(end))


def _interval(low: str, high: str) -> str:
    return f"{'(' if low == '-oo' else '['}{low}, {high}{')' if high == 'oo' else ']'}"


def _integers_or_interval(binder: str, body: Syntax, written: Syntax) -> Ambiguous:
    name, low, high = map(_without_point, written.parts)
    shown = str(body) if len(str(body)) <= 60 else "..."
    return Ambiguous(
        f"`{binder}` runs over the integers, and nothing shows that `{name}` is meant to be one",
        f"Write `{binder}({shown}, {name} in {low}..{high.removeprefix('oo')})` for the integers. "
        f"For the real interval, declare `{name} in {_interval(low, high)}` in `let`, "
        f"and state the claim for each `{name}`.",
        written.place,
    )


def _tied_to(x: str, equations: Sequence[Expr], *, implicitly: bool, inversely: bool) -> set[str]:
    """The variables that the equations make functions of x.

    `y == x^2` always does, `x^2 + y^2 == 1` does `implicitly`, and `x == y^2` does `inversely`.
    """
    tied, count = {x}, 0
    while count < len(tied):
        count = len(tied)
        for equation in (each for each in equations if tied & _names_in(each)):
            lone = {side.name for side in equation.args if isinstance(side, Name)}
            tied |= lone
            # An equation in a derivative says where that is taken, as at a stationary point.
            is_curve = all(part.head != "diff" for part in equation.walk())
            if is_curve and (inversely if x in lone else implicitly):
                symbols = (part for part in equation.walk() if isinstance(part, Name))
                tied |= {part.name for part in symbols if not part.known("integer")} & equation.free
    return tied - {x}
