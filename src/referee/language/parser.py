"""Tokens to syntax. The grammar is Python's, with `^` for powers; nothing is ever run."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from referee.language import remedies
from referee.language.errors import ClaimError, Place
from referee.language.limits import MAX_DEPTH
from referee.language.syntax import BINDING, COMPARISONS, LOEWNER, UNBOUNDED, Abbreviation, Let, Syntax
from referee.language.tokens import Token, tokenize

_RELATIONS = (*COMPARISONS, *LOEWNER)
_INFIX = {sign: BINDING[sign] for sign in ("if", "or", "and", "+", "-", "*", "/", "^")}
_INFIX |= dict.fromkeys(_RELATIONS, BINDING["chain"])
_FAMILY = "Write a family as `a[t] in real for t in 1..T`."


@lru_cache(maxsize=4096)
def parse(text: str) -> Syntax:
    parser = _Parser(text)
    expression = parser.expression()
    parser.finish("Put `and` between statements. A decimal has a point.")
    return expression


@lru_cache(maxsize=4096)
def parse_let(text: str) -> Let:
    try:
        parser = _Parser(text)
        names, subscripts = parser.declared()
        parser.expect("in", "Write a declaration as `x in real` or `A, B in matrix(m, n)`.")
        start = parser.next.place.start
        domain, args = parser.domain()
        ranges = parser.ranges(subscripts)
        parser.finish("Put `;` between declarations.")
    except ClaimError as error:
        error.remedy = remedies.for_declaration(text) or error.remedy
        raise
    return Let(names, domain, args, Place(text, start, len(text)), ranges)


@lru_cache(maxsize=4096)
def parse_abbreviation(text: str) -> Abbreviation:
    parser = _Parser(text)
    name, parameters, index = parser.name(), tuple[str, ...](), None
    if parser.accept("("):
        parameters = parser.names()
        parser.expect(")")
    elif parser.accept("["):
        index = parser.expression()
        parser.expect("]", "A sequence has one index, as in `x[t + 1] = x[t]/2`.")
    parser.expect("=", "Write an abbreviation as `S = A + B` or `gap(X) = eig_max(X) - eig_min(X)`.")
    body = parser.expression()
    parser.finish("Put `;` between abbreviations. A decimal has a point.")
    return Abbreviation(name, parameters, body, index)


def clauses(lines: Iterable[str]) -> tuple[str, ...]:
    """A `;` outside brackets starts another declaration, abbreviation or hypothesis, as a claim is echoed.

    >>> clauses(["x in (0, 1]; y in real;", "A = [1; 2]"])
    ('x in (0, 1]', 'y in real', 'A = [1; 2]')
    """
    found = []
    for line in lines:
        start = depth = 0
        for mark in re.finditer(r"[][();]", line):
            depth += (mark[0] in "([") - (mark[0] in ")]")
            if mark[0] == ";" and not depth:
                found.append(line[start : mark.start()])
                start = mark.end()
        found.append(line[start:])
    return tuple(filter(None, map(str.strip, found)))


def too_deep(place: Place | None) -> ClaimError:
    return ClaimError(
        f"the expression is nested more than {MAX_DEPTH} levels deep",
        "Write a long sum with `sum(...)`, or group its terms in brackets.",
        place,
    )


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.position = 0
        self.next = self.tokens[0]
        self.depth = 0

    def at(self, *signs: str) -> bool:
        return self.next.kind == "sign" and self.next.text in signs

    def take(self) -> Token:
        taken, self.position = self.next, self.position + 1
        self.next = self.tokens[self.position]
        return taken

    def accept(self, sign: str) -> bool:
        return self.at(sign) and bool(self.take())

    def expect(self, sign: str, remedy: str = "") -> None:
        if not self.accept(sign):
            raise self.unexpected(f"`{sign}`", remedy)

    def finish(self, instead_of_a_comma: str) -> None:
        if self.next.kind != "end":
            raise self.unexpected("the end", instead_of_a_comma if self.at(",") else "")

    def unexpected(self, wanted: str, remedy: str = "") -> ClaimError:
        token = self.next
        remedy = remedies.for_phrase(self.text, token.place.start) or remedies.SIGNS.get(token.text, remedy)
        if not remedy and self.at("="):
            remedy = "Write `==` for equality, and `<=` and `>=` in that order."
        elif not remedy and (token.kind in ("name", "number") or self.at("(")):
            remedy = "Write a product with `*`, as in `2*x`, and a function with brackets, as in `sin(x)`."
        found = "the end" if token.kind == "end" else f"`{token.text}`"
        return ClaimError(f"expected {wanted} but found {found}", remedy, token.place)

    def node(self, start: Token, form: str, *parts: Syntax, text: str = "") -> Syntax:
        place = Place(self.text, start.place.start, self.tokens[self.position - 1].place.end)
        node = Syntax(form, text, parts, place)
        if node.depth > MAX_DEPTH:
            raise too_deep(place)
        return node

    def name(self) -> str:
        if self.next.kind != "name":
            raise self.unexpected("a name", "A name starts with a letter.")
        return self.take().text

    def names(self, after_each: Callable[[], object] = tuple) -> tuple[str, ...]:
        names: list[str] = []
        while not names or self.accept(","):
            place = self.next.place
            names.append(self.name())
            if names[-1] in names[:-1]:
                raise ClaimError(f"`{names[-1]}` is listed twice", place=place)
            after_each()
        return tuple(names)

    def declared(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names before `in`, and the subscripts that they share."""
        found = set[tuple[str, ...]]()

        def subscripts() -> None:
            if not self.accept("["):
                found.add(())
                return
            found.add(self.names())
            self.expect("]", _FAMILY)

        names = self.names(subscripts)
        if len(found) > 1:
            raise ClaimError("the names of one line must have the same subscripts", _FAMILY, self.next.place)
        return names, found.pop()

    def ranges(self, subscripts: tuple[str, ...]) -> tuple[Syntax, ...]:
        """What follows `for`, in the order of the subscripts."""
        start, ranges = self.next, list[Syntax]()
        if subscripts or start.text == "for":
            if start.text != "for":
                raise self.unexpected("`for`", _FAMILY)
            while not ranges or self.at(","):
                self.take()
                ranges.append(self.argument())
        by_index = {written.parts[0].text: written for written in ranges if written.is_range}
        if len(ranges) != len(subscripts) or by_index.keys() != set(subscripts):
            raise ClaimError("each subscript needs one range of integers", _FAMILY, start.place)
        if len(subscripts) > 2:
            raise ClaimError("a family has one index or two", place=start.place)
        return tuple(by_index[index] for index in subscripts)

    def ahead(self) -> list[str]:
        """The tokens outside brackets, up to the end of the argument or the domain that starts here."""
        depth, found = 0, []
        for token in islice(self.tokens, self.position, None):
            depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
            if depth < 0 or (not depth and token.text in (",", "for")):
                break
            found += [token.text] * (not depth)
        return found

    def domain(self) -> tuple[str, tuple[Syntax, ...]]:
        start, ahead = self.next, self.ahead()
        if ".." in ahead:
            return "..", self.ends()
        if self.at("(", "[", "{"):
            return self.bracketed()
        if start.kind != "name":
            raise self.unexpected("a domain", "Write `1..n`, `(0, 1]`, `real` or `matrix(m, n)`.")
        if self.tokens[self.position + 1].text == "[":
            return "in", (self.prefixed(0),)
        name = self.name()
        if self.next.kind == "name" and self.next.text != "for":
            name += " " + self.name()
        args = self.items(")", self.of_a_domain) if self.accept("(") else ()
        if not self.at("and"):
            return name, args
        first = self.node(start, "domain", *args, text=name)
        self.take()
        return "and", (first, self.nested(self.domain_node))

    def domain_node(self) -> Syntax:
        start, (name, args) = self.next, self.domain()
        return self.node(start, "domain", *args, text=name)

    def bracketed(self) -> tuple[str, tuple[Syntax, ...]]:
        """An interval, or a finite set."""
        start = self.take()
        if start.text == "{":
            return "one of", (self.node(start, "list", *self.items("}", self.expression)),)
        low = self.expression()
        self.expect(",")
        high = self.expression()
        if not self.at(")", "]"):
            raise self.unexpected("`)` or `]`", "An interval has two ends. A finite set is `{1, 2, 3}`.")
        return start.text + self.take().text, (low, high)

    def of_a_domain(self) -> Syntax:
        """An argument, which may be a half-open interval. The reader tells a closed one from a list."""
        is_half_open = [self.next.text, *self.ahead()] in (["(", "]"], ["[", ")"])
        return self.domain_node() if is_half_open else self.nested(self.argument)

    def ends(self) -> tuple[Syntax, Syntax]:
        first = self.expression()
        self.expect("..", "Write a range of integers as `1..n`.")
        if self.next.text in ("", ",", ")", "for", "if"):
            return first, UNBOUNDED
        return first, self.expression(0 if "else" in self.ahead() else BINDING["or"])

    def argument(self) -> Syntax:
        """An expression, or a name with its domain and perhaps a condition: `k in 1..n if k != j`."""
        start = self.next
        if start.kind != "name" or self.tokens[self.position + 1].text != "in":
            return self.expression()
        index = self.atom()
        self.take()
        domain = self.domain_node()
        if domain.text == "..":
            written = replace(self.node(start, "tuple", index, *domain.parts), is_range=True)
        else:
            written = self.node(start, "in", index, domain)
        return self.node(start, "such that", written, self.expression()) if self.accept("if") else written

    def nested(self, read: Callable[[], Syntax]) -> Syntax:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep(self.next.place)
        node = read()
        self.depth -= 1
        return node

    def expression(self, binding: int = 0) -> Syntax:
        """An expression whose operators bind at least as tightly as `binding`."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep(self.next.place)
        start = self.next
        left = self.prefixed(binding)
        while self.next.kind == "sign" and _INFIX.get(self.next.text, -1) >= binding:
            left = self.infix(start, left)
        self.depth -= 1
        return left

    def infix(self, start: Token, left: Syntax) -> Syntax:
        sign = self.take().text
        tighter = _INFIX[sign] + 1
        parts = [left, self.expression(BINDING["negate"] if sign == "^" else tighter)]
        if sign == "if":
            self.expect("else", "Write cases as `a if condition else b`.")
            parts.append(self.expression())
        elif sign in ("and", "or"):
            while self.accept(sign):
                parts.append(self.expression(tighter))
        elif sign in _RELATIONS:
            while self.at(*_RELATIONS):
                sign += " " + self.take().text
                parts.append(self.expression(tighter))
            return self.node(start, "chain", *parts, text=sign)
        return self.node(start, sign, *parts)

    def prefixed(self, binding: int) -> Syntax:
        start = self.next
        if binding <= BINDING["not"] and self.accept("not"):
            return self.node(start, "not", self.expression(BINDING["not"]))
        if self.accept("-"):
            return self.node(start, "negate", self.expression(BINDING["negate"]))
        if self.accept("+"):
            return self.expression(BINDING["negate"])
        node = self.atom()
        while self.at("[", ".") or self.next.kind == "raised":
            if (mark := self.take()).kind == "raised":
                node = self.node(start, "^", node, self.atom())
            elif mark.text == "[":
                node = self.node(start, "index", node, *self.items("]", self.subscript))
                if self.accept("("):
                    node = self.node(start, "value", node, self.expression())
                    self.expect(")", "A function takes one argument.")
            elif self.next.text in ("T", "H"):
                node = self.node(start, "attribute", node, text=self.take().text)
            else:
                raise self.unexpected(
                    "`T` or `H`", "Only `A.T` and `A.H` follow a dot. Write `exp(x)` plainly."
                )
        return node

    def atom(self) -> Syntax:
        start = self.next
        if start.kind in ("number", "name", "string"):
            self.take()
            if start.kind == "name" and self.accept("("):
                return self.node(start, "call", *self.items(")", self.argument), text=start.text)
            return self.node(start, start.kind, text=start.text)
        if self.accept("["):
            return self.node(start, "list", *self.items("]", self.expression))
        if self.accept("("):
            items = self.items(")", self.expression)
            if len(items) > 1:
                return self.node(start, "tuple", *items)
            return replace(items[0], bracketed=True) if items[0].form == "name" else items[0]
        raise self.unexpected("a value")

    def subscript(self) -> Syntax:
        start = self.next
        first = Syntax("blank") if self.at(":") else self.expression()
        if not self.accept(":"):
            return first
        return self.node(start, "slice", first, Syntax("blank") if self.at(",", "]") else self.expression())

    def items(self, closing: str, item: Callable[[], Syntax]) -> tuple[Syntax, ...]:
        items = [item()]
        while self.accept(",") and not self.at(closing):
            items.append(item())
        runs_on = closing == "]" and self.next.kind in ("name", "number")
        self.expect(closing, "Put commas between entries, and `*` in a product, as in `2*x`." * runs_on)
        return tuple(items)
