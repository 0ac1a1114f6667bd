"""The claim language in ordinary mathematical notation. It works on syntax, so abbreviations are kept."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from referee.language.binders import RANGES
from referee.language.syntax import LOEWNER, Abbreviation, Let, Syntax, as_interval
from referee.report.boxes import (
    NOTHING,
    in_brackets,
    in_prose,
    separated,
    subscripted,
    unbroken,
    with_scripts,
)
from referee.report.notation import GREEK, THIN, WIDE, Box, row
from referee.report.tidying import conjuncts
from referee.vocabulary import standard

SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "~": "≈", "-": "−", "<": "<", ">": ">", "+": "+"}
SIGNS |= {sign: sign for sign in LOEWNER}
_WIDEST_FRACTION = 110
_NABLA, _HASH = Box("word", "∇"), Box("number", "#")
_FLIPS = {"T": row("⊤"), "H": row("∗")}
_LARGE = {
    "sum": Box("sign", "∑"),
    "prod": Box("sign", "∏"),
    **{word: Box("word", word) for word in ("max", "min", "sup", "inf", "argmin", "argmax", "mean")},
    "minimisers": Box("word", "Argmin"),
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
    functions: frozenset[str] = frozenset()
    """The names of functions, and of families of them."""
    small: bool = False
    """This is set in an exponent or an index, where a quotient takes a slash."""

    def __call__(self, node: Syntax, least: Hold = Hold.LOOSE) -> Box:
        box, hold = self._laid(node)
        return box if hold >= least else in_brackets(box)

    def abbreviation(self, line: Abbreviation) -> Box:
        head = self._name(line.name)
        if line.index:
            head = subscripted(head, self._script(line.index))
        elif line.parameters:
            head = row(head, in_brackets(separated(map(name, line.parameters))))
        return row(head, "=", self(line.body, Hold.SUM if _is_logic(line.body) else Hold.LOOSE))

    def declaration(self, let: Let) -> Box:
        names = separated(
            subscripted(self._name(each), separated(map(name, let.indices))) for each in let.names
        )
        spans = (
            row(in_prose(" and " if k else " for "), self._span(*r.parts)) for k, r in enumerate(let.ranges)
        )
        return row(self._membership(names, let.written), *spans)

    def _membership(self, names: Box, domain: Syntax) -> Box:
        if domain.text != "..":
            return row(names, "∈", self._domain(domain))
        first, last = map(self, domain.parts)
        if first == last:
            return row(names, "=", first)
        ends = (
            ["≥", first]
            if domain.parts[1].text == "oo"
            else [in_prose(" from "), first, in_prose(" to "), last]
        )
        return row(in_prose("integers "), names, *ends)

    def _domain(self, node: Syntax) -> Box:
        domain, args = node.text, node.parts
        match domain, args:
            case "and" | "in", _:
                return separated(map(self, args), "∩")
            case "one of", [Syntax("list", parts=rows)]:
                return in_brackets(
                    separated(unbroken(self(cell)) for line in rows for cell in _cells(line)), "{}"
                )
            case "..", _:
                return in_brackets(self._run(*args), "{}")
            case "minimisers", [f, *within] if not (within and within[-1].form in RANGES):
                return self._large("minimisers", [*map(self._script, within)], f)[0]
            case "minimisers", [body, *ranges] if laid := self._over(domain, body, ranges):
                return laid[0]
        if not domain[0].isalpha():
            return in_brackets(separated(map(self, args)), domain)
        if domain in _FIELDS:
            return Box("letter", _FIELDS[domain])
        if domain in _SPACES:
            sizes = separated((self._script(arg, Hold.PRODUCT) for arg in args), "×")
            return with_scripts(Box("letter", _SPACES[domain]), upper=sizes)
        if not args:
            return separated((self._name(word) for word in domain.split()), in_prose(" "))
        word = standard().domains.get(domain)
        if word and {"domain", "space"} & {*word.parameters}:
            args = tuple(map(as_interval, args))
        words = separated((Box("word", word) for word in re.split("[ _]", domain)), in_prose(" "))
        return row(unbroken(words), in_brackets(separated(map(self, args))))

    def _name(self, text: str) -> Box:
        lookalike = re.fullmatch(r"(.+?)(?:_?[0-9]+|_.)", text)
        return Box("word", text) if lookalike and lookalike[1] in self.indexed else name(text)

    def _span(self, index: Syntax, first: Syntax, last: Syntax) -> Box:
        return row(self(index), "=", self._run(first, last))

    def _run(self, first: Syntax, last: Syntax) -> Box:
        return separated((self(first), row("…"), *([] if last.text == "oo" else [self(last)])))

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
                least = Hold.TENSOR if parts[0].form == "/" else Hold.OPEN
                return unbroken(row("−", self(parts[0], least))), Hold.SUM
            case "*" | "/" if parts[0].form == "negate":
                unsigned = Syntax(node.form, parts=(parts[0].parts[0], parts[1]))
                return self._laid(Syntax("negate", parts=(unsigned,)))
            case "*":
                return self._product(*parts)
            case "/" if self.small:
                return row(self(parts[0], Hold.PRODUCT), "/", self(parts[1], Hold.FACTOR)), Hold.TENSOR
            case "/" if parts[0].form in ("+", "-") and len(str(parts[0])) > _WIDEST_FRACTION:
                # A line cannot break inside a fraction.
                return self._product(Syntax("/", parts=(Syntax("number", "1"), parts[1])), parts[0])
            case "/":
                return Box("fraction", parts=(self(parts[0]), self(parts[1]))), Hold.FACTOR
            case "^":
                return self._raised(parts[0], self._script(parts[1]))
            case "attribute":
                return self._raised(parts[0], _FLIPS[node.text])
            case "index":
                return subscripted(
                    self(parts[0], Hold.ATOM), separated(map(self._script, parts[1:]))
                ), Hold.ATOM
            case "in":
                return self._membership(self(parts[0]), parts[1]), Hold.RELATION
            case "domain":
                return self._domain(node), Hold.ATOM
            case "such that":
                return row(self(parts[0]), in_prose(" with "), self(parts[1], Hold.RELATION)), Hold.CONNECTIVE
            case "value":
                return row(self(parts[0], Hold.ATOM), in_brackets(self(parts[1]))), Hold.ATOM
            case "slice":
                return row(self(parts[0], Hold.OPEN), ":", self(parts[1], Hold.OPEN)), Hold.ATOM
            case "list":
                return table([[self(cell) for cell in _cells(line)] for line in parts]), Hold.ATOM
            case "tuple":
                return in_brackets(separated(map(self, parts))), Hold.ATOM
            case "call":
                special = None if node.text in self.own else self._bound(node) or self._notation(node)
                return special or (row(name(node.text), in_brackets(separated(map(self, parts)))), Hold.ATOM)
            case "chain" | "and" | "or" | "not" | "if":
                return self._logic(node)
        return separated(Box("sign", SIGNS[c]) for c in node.text if c in "+-"), Hold.ATOM

    def _logic(self, node: Syntax) -> Laid:
        match node.form:
            case "chain":
                first, *rest = (self(part, Hold.SUM) for part in node.parts)
                links = (row(SIGNS[sign], side) for sign, side in zip(node.text.split(), rest, strict=True))
                return row(first, *links), Hold.RELATION
            case "not":
                return row(in_prose("not "), self(node.parts[0], Hold.SUM)), Hold.RELATION
            case "if":
                lines = []
                while node.form == "if":
                    value, condition, node = node.parts
                    lines.append((self(value), row(in_prose("if "), self(condition))))
                lines.append((self(node), in_prose("otherwise")))
                return Box("cases", parts=tuple(Box("row", parts=line) for line in lines)), Hold.LOOSE
        clauses = (self(part, Hold.RELATION) for part in node.parts)
        return separated(clauses, in_prose(f" {node.form} ")), Hold.CONNECTIVE

    def _product(self, left: Syntax, right: Syntax) -> Laid:
        before, (after, hold) = self(left, Hold.PRODUCT), self._laid(right)
        after = after if hold >= Hold.OPEN else in_brackets(after)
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
        between = "⋅" if needs_dot else THIN if is_wordy else NOTHING
        return row(before, between, after), Hold.OPEN if hold is Hold.OPEN else Hold.PRODUCT

    def _raised(self, base: Syntax, upper: Box) -> Laid:
        box = self(base, Hold.ATOM)
        if box.kind == "scripts" and not box.parts[2]:
            return with_scripts(box.parts[0], box.parts[1], upper), Hold.FACTOR
        *before, last = row(box).parts
        return row(*before, with_scripts(last, upper=upper)), Hold.FACTOR

    def _notation(self, node: Syntax) -> Laid | None:
        """A call in the `notation` of its word's record, if that has one."""
        match node.text, node.parts:
            case "block", [Syntax(form="list") as blocks]:
                return self._laid(blocks)
            case "diff", [body, Syntax(form="name") as x]:
                return row(_derivative(x), self(body, Hold.OPEN)), Hold.OPEN
            case "grad", [body, Syntax(form="tuple", parts=[x, point])]:
                gradient = row(with_scripts(_NABLA, self._script(x)), self(body, Hold.FACTOR))
                return with_scripts(
                    in_brackets(gradient, "[]"), row(self(x), "=", self._script(point))
                ), Hold.FACTOR
            case "grad", [f, x] if self._is_a_function(f):
                return row(_NABLA, self(f, Hold.ATOM), in_brackets(self(x))), Hold.PRODUCT
            case "grad", [body, x]:
                return row(with_scripts(_NABLA, self._script(x)), self(body, Hold.FACTOR)), Hold.OPEN
            case "prox", [f, x, h]:
                step = f if h.text == "1" else Syntax("*", parts=(h, f))
                return row(
                    with_scripts(Box("word", "prox"), self._script(step)), in_brackets(self(x))
                ), Hold.ATOM
            case "proj", [within, x]:
                return row(
                    with_scripts(Box("word", "proj"), self._script(within)), in_brackets(self(x))
                ), Hold.ATOM
            case "norm", [x, p]:
                return with_scripts(in_brackets(self(x), "‖‖"), self._script(p)), Hold.ATOM
            case "is_pd", [a]:
                return row(self(a, Hold.SUM), "≻", Box("number", "0")), Hold.RELATION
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
                fenced = in_brackets(self(args[x]), opening + closing)
                return with_scripts(fenced, _symbol("".join(lower)[1:]) if lower else NOTHING), Hold.ATOM
            case [head, *bracketed]:
                stem, _, lower = head.partition("_")
                # With no argument after it, a letter is a constant, and stands upright.
                letter = name(stem) if bracketed else _symbol(stem)
                symbol = with_scripts(letter, self._script(args[lower])) if lower in args else name(head)
                inside = [self(args[x]) for x in bracketed if x in args]
                return row(symbol, in_brackets(separated(inside))) if inside else symbol, Hold.ATOM
        return None

    def _bound(self, node: Syntax) -> Laid | None:
        """The functions that bind an index."""
        body, *ranges = node.parts
        if laid := self._over(node.text, body, ranges):
            return laid
        if not ranges or any(each.form != "tuple" for each in ranges):
            return None
        match node.text, [each.parts for each in ranges]:
            case "limit", [[x, point, *side]]:
                target = self._raised(point, self(side[0]))[0] if side else self._script(point)
                sign = Box("limits", parts=(Box("word", "lim"), row(self(x), "→", target), NOTHING))
                return row(sign, THIN, self(body, Hold.OPEN)), Hold.OPEN
            case "diff", [[t, point]]:
                derivative = in_brackets(row(_derivative(t), self(body, Hold.OPEN)), "[]")
                return with_scripts(derivative, row(self(t), "=", self._script(point))), Hold.FACTOR
            case "matrix", [[_, _, _] as down, [_, _, _] as across]:
                indices = row(self._between(*down), ",", THIN, self._between(*across))
                return with_scripts(in_brackets(self(body), "[]"), indices), Hold.FACTOR
        return None

    def _over(self, word: str, body: Syntax, ranges: list[Syntax]) -> Laid | None:
        """A binder with any number of indices, and perhaps a last condition."""
        conditions = list[Syntax]()
        if ranges and ranges[-1].form == "such that":
            ranges, conditions = [*ranges[:-1], ranges[-1].parts[0]], [ranges[-1].parts[1]]
        if not ranges or any((r.form, len(r.parts)) not in (("in", 2), ("tuple", 3)) for r in ranges):
            return None
        if word in _QUANTIFIERS:
            spans = (self._span(*r.parts) if r.form == "tuple" else self(r) for r in ranges)
            given = (row(in_prose(" with "), self(condition, Hold.CONNECTIVE)) for condition in conditions)
            prose = in_prose(_QUANTIFIERS[word])
            return row(
                self(body, Hold.RELATION), prose, separated(spans, in_prose(" and ")), *given
            ), Hold.LOOSE
        if word == "integral" and not conditions:
            steps = (row(THIN, Box("word", "d"), self(r.parts[0])) for r in reversed(ranges))
            return row(*map(self._integral_sign, ranges), self(body, Hold.OPEN), *steps), Hold.OPEN
        if word in ("sum", "prod") and not conditions and all(r.form == "tuple" for r in ranges):
            ends = ((self._script(r.parts[0]), *map(self._script, r.parts[1:])) for r in ranges)
            signs = (Box("limits", parts=(_LARGE[word], row(k, "=", a), b)) for k, a, b in ends)
            return row(*signs, THIN, self(body, Hold.OPEN)), Hold.OPEN
        spans = (self._between(*r.parts) if r.form == "tuple" else self._script(r) for r in ranges)
        if word == "count":
            members = separated([*spans, *map(self, conditions)])
            return row(_HASH, in_brackets(row(members, THIN, ":", THIN, self(body)), "{}")), Hold.FACTOR
        clauses = (self._script(each) for condition in conditions for each in conjuncts(condition))
        return self._large(word, [*spans, *clauses], body) if word in _LARGE else None

    def _large(self, word: str, lines: list[Box], body: Syntax) -> Laid:
        """Many lines under the sign are set in three."""
        step = -(-len(lines) // 3) or 1
        lines = [separated(lines[k : k + step], row(",", THIN)) for k in range(0, len(lines), step)]
        under = (
            Box("stack", parts=tuple(Box("row", parts=(line,)) for line in lines))
            if lines[1:]
            else row(*lines)
        )
        sign = Box("limits", parts=(_LARGE[word], under, NOTHING)) if lines else _LARGE[word]
        return row(sign, THIN, self(body, Hold.OPEN)), Hold.OPEN

    def _integral_sign(self, written: Syntax) -> Box:
        ends = written.parts[1:]
        if written.form == "in" and not ends[0].text[0].isalpha() and ends[0].text != "..":
            ends = ends[0].parts
        return with_scripts(Box("sign", "∫"), *map(self._script, ends))

    def _is_a_function(self, node: Syntax) -> bool:
        """As opposed to a number that is differentiated, as in `grad(x[1], x)`."""
        return (node.parts[0] if node.form == "index" else node).text in self.functions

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
    return with_scripts(letter, Box("number", lower) if lower.isdigit() else name(lower)) if lower else letter


def table(cells: Sequence[Sequence[Box]]) -> Box:
    if len(cells) == 1:
        return in_brackets(separated(map(unbroken, cells[0]), WIDE), "[]")
    return in_brackets(Box("table", parts=tuple(Box("row", parts=tuple(line)) for line in cells)), "[]")


def _number(text: str) -> Laid:
    digits, _, exponent = text.rstrip("j").lower().partition("e")
    boxes = [Box("number", digits)] * (text != "1j")
    if exponent:
        power = row(*["−"] * exponent.startswith("-"), Box("number", exponent.lstrip("+-0") or "0"))
        scale = with_scripts(Box("number", "10"), upper=power)
        boxes = [scale] if digits == "1" else [*boxes, row("×"), scale]
    boxes += [Box("word", "i")] * text.endswith("j")
    return (boxes[0], Hold.ATOM) if len(boxes) == 1 and not exponent else (row(*boxes), Hold.PRODUCT)


def _symbol(text: str) -> Box:
    if text.isalnum():
        return Box("number" if text.isdigit() else "word", text)
    return row(SIGNS.get(text, text))


def _is_logic(node: Syntax) -> bool:
    is_a_call = node.form == "call" and node.text in ("all", "any", "implies", "iff", "is_psd", "is_pd")
    return is_a_call or node.form in ("chain", "and", "or", "not")


def _cells(line: Syntax) -> tuple[Syntax, ...]:
    return line.parts if line.form == "list" else (line,)


def _derivative(variable: Syntax) -> Box:
    return Box("fraction", parts=(Box("word", "d"), row(Box("word", "d"), name(variable.text))))
