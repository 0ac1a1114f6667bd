"""The claim language in ordinary mathematical notation. It works on syntax, so abbreviations are kept."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from referee.language.syntax import LOEWNER, Abbreviation, Let, Syntax
from referee.report.notation import GREEK, THIN, WIDE, Box, row
from referee.vocabulary import standard

SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "~": "≈", "-": "−", "<": "<", ">": ">", "+": "+"}
SIGNS |= {sign: sign for sign in LOEWNER}
_NOTHING = row()
_FLIPS = {"T": row("⊤"), "H": row("∗")}
_LARGE = {
    "sum": Box("sign", "∑"),
    "prod": Box("sign", "∏"),
    "max": Box("word", "max"),
    "min": Box("word", "min"),
}
_QUANTIFIERS = {"all": " for all ", "any": " for some ", "bounded": " is bounded over "}
_FIELDS = {"real": "ℝ", "complex": "ℂ", "integer": "ℤ"}
_SPACES = {"vector": "ℝ", "matrix": "ℝ", "complex vector": "ℂ", "complex matrix": "ℂ"}


class Hold(IntEnum):
    """How tightly a formula holds together. It gets brackets where more is needed."""

    LOOSE = auto()
    CONNECTIVE = auto()
    RELATION = auto()
    SUM = auto()
    TENSOR = auto()
    OPEN = auto()
    """It would take in a factor on its right, as a sum over an index does."""
    PRODUCT = auto()
    FACTOR = auto()
    ATOM = auto()


Laid = tuple[Box, Hold]
_INFIX = {
    **dict.fromkeys("⇒⇔", (Hold.RELATION, Hold.LOOSE)),
    **dict.fromkeys("⊗∘", (Hold.FACTOR, Hold.TENSOR)),
    "⪰": (Hold.SUM, Hold.RELATION),
}
"""How tightly the operands of each sign must hold together, and how tightly the whole then does."""


@dataclass(frozen=True)
class Typesetter:
    own: frozenset[str] = frozenset()
    """The user's abbreviations, which hide the functions of those names."""
    indexed: frozenset[str] = frozenset()
    """The names that take subscripts, so that `x0` must not look like `x[0]`."""
    small: bool = False
    """This is set in an exponent or an index, where a quotient takes a slash."""

    def __call__(self, node: Syntax, least: Hold = Hold.LOOSE) -> Box:
        box, hold = self._laid(node)
        return box if hold >= least else _fence(box)

    def abbreviation(self, line: Abbreviation) -> Box:
        head = self._name(line.name)
        if line.index:
            head = _indexed(head, self._script(line.index))
        elif line.parameters:
            head = row(head, _fence(_listed(map(name, line.parameters))))
        return row(head, "=", self(line.body, Hold.SUM if _is_logic(line.body) else Hold.LOOSE))

    def declaration(self, let: Let) -> Box:
        names = _listed(_indexed(self._name(each), _listed(map(name, let.indices))) for each in let.names)
        spans = (
            row(_prose(" and " if k else " for "), self._span(*r.parts)) for k, r in enumerate(let.ranges)
        )
        return row(self._membership(names, let.domain, let.args), *spans)

    def _membership(self, names: Box, domain: str, written: tuple[Syntax, ...]) -> Box:
        args = [self(arg) for arg in written]
        if domain == ".." and args[0] == args[1]:
            return row(names, "=", args[0])
        if domain == "..":
            ends = [_prose(" from "), args[0], _prose(" to "), args[1]]
            return row(
                _prose("integers "), names, *([row("≥"), args[0]] if written[1].text == "oo" else ends)
            )
        if not domain[0].isalpha():
            members = _fence(_listed(args), domain)
        elif domain in _FIELDS:
            members = Box("letter", _FIELDS[domain])
        elif domain in _SPACES:
            sizes = _listed((self._script(arg, Hold.PRODUCT) for arg in written), "×")
            members = _scripts(Box("letter", _SPACES[domain]), upper=sizes)
        else:
            words = _listed((Box("word", word) for word in domain.split()), _prose(" "))
            members = row(_unit(words), _fence(_listed(args)) if args else _NOTHING)
        return row(names, "∈", members)

    def _name(self, text: str) -> Box:
        lookalike = re.fullmatch(r"(.+?)(?:_?[0-9]+|_.)", text)
        return Box("word", text) if lookalike and lookalike[1] in self.indexed else name(text)

    def _span(self, index: Syntax, first: Syntax, last: Syntax) -> Box:
        values = (self(first), row("…"), *([] if last.text == "oo" else [self(last)]))
        return row(self(index), "=", _listed(values))

    def _script(self, node: Syntax, least: Hold = Hold.LOOSE) -> Box:
        return replace(self, small=True)(node, least)

    def _laid(self, node: Syntax) -> Laid:
        parts = node.parts
        match node.form:
            case "number":
                return _number(node.text)
            case "name":
                return self._name(node.text), Hold.ATOM
            case "+" | "-":
                return row(self(parts[0], Hold.SUM), SIGNS[node.form], self(parts[1], Hold.TENSOR)), Hold.SUM
            case "negate":
                return _unit(row("−", self(parts[0], Hold.OPEN))), Hold.SUM
            case "*" | "/" if parts[0].form == "negate":
                unsigned = Syntax(node.form, parts=(parts[0].parts[0], parts[1]))
                return self._laid(Syntax("negate", parts=(unsigned,)))
            case "*":
                return self._product(*parts)
            case "/" if self.small:
                return row(self(parts[0], Hold.PRODUCT), "/", self(parts[1], Hold.FACTOR)), Hold.TENSOR
            case "/":
                return Box("fraction", parts=(self(parts[0]), self(parts[1]))), Hold.FACTOR
            case "^":
                return self._raised(parts[0], self._script(parts[1]))
            case "attribute":
                return self._raised(parts[0], _FLIPS[node.text])
            case "index":
                return _indexed(self(parts[0], Hold.ATOM), _listed(map(self._script, parts[1:]))), Hold.ATOM
            case "in":
                return self._membership(self(parts[0]), parts[1].text, parts[1].parts), Hold.RELATION
            case "slice":
                return row(self(parts[0], Hold.OPEN), ":", self(parts[1], Hold.OPEN)), Hold.ATOM
            case "list":
                return table([[self(cell) for cell in _cells(line)] for line in parts]), Hold.ATOM
            case "tuple":
                return _fence(_listed(map(self, parts))), Hold.ATOM
            case "call":
                special = None if node.text in self.own else self._bound(node) or self._notation(node)
                return special or (row(name(node.text), _fence(_listed(map(self, parts)))), Hold.ATOM)
            case "chain" | "and" | "or" | "not" | "if":
                return self._logic(node)
        return _listed(Box("sign", SIGNS[c]) for c in node.text if c in "+-"), Hold.ATOM

    def _logic(self, node: Syntax) -> Laid:
        match node.form:
            case "chain":
                first, *rest = (self(part, Hold.SUM) for part in node.parts)
                links = (row(SIGNS[sign], side) for sign, side in zip(node.text.split(), rest, strict=True))
                return row(first, *links), Hold.RELATION
            case "not":
                return row(_prose("not "), self(node.parts[0], Hold.SUM)), Hold.RELATION
            case "if":
                lines = []
                while node.form == "if":
                    value, condition, node = node.parts
                    lines.append((self(value), row(_prose("if "), self(condition))))
                lines.append((self(node), _prose("otherwise")))
                return Box("cases", parts=tuple(Box("row", parts=line) for line in lines)), Hold.LOOSE
        clauses = (self(part, Hold.RELATION) for part in node.parts)
        return _listed(clauses, _prose(f" {node.form} ")), Hold.CONNECTIVE

    def _product(self, left: Syntax, right: Syntax) -> Laid:
        before, (after, hold) = self(left, Hold.PRODUCT), self._laid(right)
        after = after if hold >= Hold.OPEN else _fence(after)
        last, first = row(before).parts[-1], row(after).parts[0]
        while first.kind == "scripts":
            first = first.parts[0]
        # Side by side, these would read as one number, one word, a mixed fraction or a call.
        needs_dot = (
            first.kind == "number"
            or (last.kind, first.kind) in (("number", "fraction"), ("fraction", "fraction"))
            or (last.kind == "word" and first.kind != "sign")
            or (last.kind == "letter" and first.text == "()")
            or first.text == "mod"
        )
        is_wordy = "word" in (last.kind, first.kind) or last.kind in ("fence", "fraction")
        between = "⋅" if needs_dot else THIN if is_wordy else _NOTHING
        return row(before, between, after), Hold.OPEN if hold is Hold.OPEN else Hold.PRODUCT

    def _raised(self, base: Syntax, upper: Box) -> Laid:
        box = self(base, Hold.ATOM)
        if box.kind == "scripts" and not box.parts[2]:
            return _scripts(box.parts[0], box.parts[1], upper), Hold.FACTOR
        *before, last = row(box).parts
        return row(*before, _scripts(last, upper=upper)), Hold.FACTOR

    def _notation(self, node: Syntax) -> Laid | None:
        """A call in the `notation` of its word's record, if that has one."""
        match node.text, node.parts:
            case "block", [Syntax(form="list") as blocks]:
                return self._laid(blocks)
            case "diff", [body, Syntax(form="name") as x]:
                return row(_derivative(x), self(body, Hold.OPEN)), Hold.OPEN
        word = standard().functions.get(node.text)
        if not (word and word.notation and len(node.parts) == len(word.parameters)):
            return None
        args = dict(zip(word.parameter_names, node.parts, strict=True))
        match re.findall(r"\w+|\S", word.notation):
            case ["√" | "‾" as sign, x]:
                return Box("root" if sign == "√" else "bar", parts=(self(args[x]),)), Hold.FACTOR
            case [x, "!"]:
                return row(self(args[x], Hold.ATOM), "!"), Hold.FACTOR
            case [x, "^", *upper]:
                return self._raised(args[x], row(*map(_symbol, upper)))
            case [x, "choose", k]:
                return Box("binomial", parts=(self(args[x]), self(args[k]))), Hold.ATOM
            case [a, sign, b] if sign in _INFIX:
                least, hold = _INFIX[sign]
                return row(
                    self(args[a], least), sign, self(args[b], least) if b in args else _symbol(b)
                ), hold
            case [opening, x, closing, *lower] if not opening[0].isalpha():
                fenced = _fence(self(args[x]), opening + closing)
                return _scripts(fenced, _symbol("".join(lower)[1:]) if lower else _NOTHING), Hold.ATOM
            case [head, *bracketed]:
                stem, _, lower = head.partition("_")
                # With no argument after it, a letter is a constant, and stands upright.
                letter = name(stem) if bracketed else _symbol(stem)
                symbol = _scripts(letter, self._script(args[lower])) if lower in args else name(head)
                inside = [self(args[x]) for x in bracketed if x in args]
                return row(symbol, _fence(_listed(inside))) if inside else symbol, Hold.ATOM
        return None

    def _bound(self, node: Syntax) -> Laid | None:
        """The functions that bind an index."""
        body, *ranges = node.parts
        if node.text in _QUANTIFIERS and len(ranges) == 1 and ranges[0].form == "in":
            return row(
                self(body, Hold.RELATION), _prose(_QUANTIFIERS[node.text]), self(ranges[0])
            ), Hold.LOOSE
        if not ranges or any(each.form != "tuple" for each in ranges):
            return None
        match node.text, [each.parts for each in ranges]:
            case word, [[k, first, last]] if word in _LARGE:
                ends = (row(self(k), "=", self._script(first)), self._script(last))
                ends = ends if word in ("sum", "prod") else (self._between(k, first, last), _NOTHING)
                return row(Box("limits", parts=(_LARGE[word], *ends)), THIN, self(body, Hold.OPEN)), Hold.OPEN
            case "integral", [[t, a, b]]:
                sign = _scripts(Box("sign", "∫"), self._script(a), self._script(b))
                return row(sign, self(body, Hold.OPEN), THIN, Box("word", "d"), self(t)), Hold.OPEN
            case "limit", [[x, point, *side]]:
                target = self._raised(point, self(side[0]))[0] if side else self._script(point)
                sign = Box("limits", parts=(Box("word", "lim"), row(self(x), "→", target), _NOTHING))
                return row(sign, THIN, self(body, Hold.OPEN)), Hold.OPEN
            case "diff", [[t, point]]:
                derivative = _fence(row(_derivative(t), self(body, Hold.OPEN)), "[]")
                return _scripts(derivative, row(self(t), "=", self._script(point))), Hold.FACTOR
            case word, [[k, first, last]] if word in _QUANTIFIERS:
                span = self._span(k, first, last)
                return row(self(body, Hold.RELATION), _prose(_QUANTIFIERS[word]), span), Hold.LOOSE
            case "matrix", [[_, _, _] as down, [_, _, _] as across]:
                indices = row(self._between(*down), ",", THIN, self._between(*across))
                return _scripts(_fence(self(body), "[]"), indices), Hold.FACTOR
        return None

    def _between(self, index: Syntax, first: Syntax, last: Syntax) -> Box:
        if last.text == "oo":
            return row(self(index), "≥", self._script(first))
        return row(self._script(first), "≤", self(index), "≤", self._script(last))


def name(text: str) -> Box:
    """`beta1` and `sigma_max` have subscripts. Any other long name is a word."""
    stem = re.sub(r"(?<=.)(_[^_]+|[0-9]+)$", "", text)
    lower = text[len(stem) :].removeprefix("_")
    if text == "oo":
        return Box("number", "∞")
    if len(stem) > 1 and stem not in GREEK:
        return Box("word", text)
    letter = Box("word" if stem in GREEK and stem[0].isupper() else "letter", GREEK.get(stem, stem))
    return _scripts(letter, Box("number", lower) if lower.isdigit() else name(lower)) if lower else letter


def table(cells: Sequence[Sequence[Box]]) -> Box:
    if len(cells) == 1:
        return _fence(_listed(map(_unit, cells[0]), WIDE), "[]")
    return _fence(Box("table", parts=tuple(Box("row", parts=tuple(line)) for line in cells)), "[]")


def _number(text: str) -> Laid:
    digits, _, exponent = text.rstrip("j").lower().partition("e")
    boxes = [Box("number", digits)] * (text != "1j")
    if exponent:
        power = row(*["−"] * exponent.startswith("-"), Box("number", exponent.lstrip("+-0") or "0"))
        scale = _scripts(Box("number", "10"), upper=power)
        boxes = [scale] if digits == "1" else [*boxes, row("×"), scale]
    boxes += [Box("word", "i")] * text.endswith("j")
    return (boxes[0], Hold.ATOM) if len(boxes) == 1 and not exponent else (row(*boxes), Hold.PRODUCT)


def _symbol(text: str) -> Box:
    if text.isalnum():
        return Box("number" if text.isdigit() else "word", text)
    return row(SIGNS.get(text, text))


def _is_logic(node: Syntax) -> bool:
    is_a_call = node.form == "call" and node.text in ("all", "any", "implies", "iff", "is_psd")
    return is_a_call or node.form in ("chain", "and", "or", "not")


def _cells(line: Syntax) -> tuple[Syntax, ...]:
    return line.parts if line.form == "list" else (line,)


def _derivative(variable: Syntax) -> Box:
    return Box("fraction", parts=(Box("word", "d"), row(Box("word", "d"), name(variable.text))))


def _unit(box: Box) -> Box:
    """It stays in one piece inside a row, so a leading minus is spaced as a sign."""
    return Box("row", parts=(box,))


def _prose(text: str) -> Box:
    return Box("prose", text)


def _fence(box: Box, brackets: str = "()") -> Box:
    return Box("fence", brackets, (box,))


def _scripts(base: Box, lower: Box = _NOTHING, upper: Box = _NOTHING) -> Box:
    return Box("scripts", parts=(base, lower, upper)) if lower or upper else base


def _indexed(base: Box, lower: Box) -> Box:
    """A base that already has a subscript or an exponent goes in brackets."""
    return _scripts(_fence(base) if lower and base.kind == "scripts" else base, lower)


def _listed(boxes: Iterable[Box], between: Box | str = ",") -> Box:
    return row(*[each for box in boxes for each in (between, box)][1:])
