"""The lines of `where` that define sequences, such as `x[0] = 1` and `x[t + 1] = x[t]/2`, as closed terms.

A sequence with no starting value is a formula, and becomes a function. Those that read one another become
one `recursion`, in whose rules each of them is a parameter.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from referee.language.direction import circle, is_backward
from referee.language.errors import ClaimError
from referee.language.reader import Scope
from referee.language.sizes import constant, same_size
from referee.language.syntax import Abbreviation, Syntax
from referee.language.terms import (
    INTEGER,
    Expr,
    Lambda,
    Name,
    Number,
    Type,
    fresh_name,
    function_of,
    function_type,
)


class _Line(NamedTuple):
    written: Abbreviation
    before: tuple[Abbreviation, ...]
    """The abbreviations that it may use."""


class _Rule(NamedTuple):
    line: _Line
    name: str
    offset: int
    """Its left side is at the index `name + offset`."""


def sequences_of(lines: Sequence[Abbreviation], scope: Scope, declared: frozenset[str]) -> dict[str, Expr]:
    """Each sequence that the lines define, as a function of integers."""
    return _Reader(lines, scope, declared).closed()


def _index_and_offset(index: Syntax | None) -> tuple[str, int] | None:
    if index and index.form == "name":
        return index.text, 0
    if index and index.form in ("+", "-"):
        for name, step in (index.parts, index.parts[::-1])[: 1 + (index.form == "+")]:
            if name.form == "name" and step.text.isdigit():
                return name.text, int(index.form + step.text)
    return None


class _Reader(Mapping[str, Expr]):
    """While the lines are read, it gives a formula in full, and any other sequence as a name."""

    def __init__(self, lines: Sequence[Abbreviation], scope: Scope, declared: frozenset[str]) -> None:
        self.scope, self.word = scope, scope.lexicon.operators
        self.starts: dict[str, list[_Line]] = {line.name: [] for line in lines if line.index}
        self.rules: dict[str, _Rule] = {}
        self.types: dict[str, Type] = {}
        self.formulas: dict[str, Expr] = {}
        self.open: list[str] = []
        self.sequences: Mapping[str, Expr] = self
        for k, written in enumerate(lines):
            if written.index:
                self.starts[written.name].append(_Line(written, tuple(a for a in lines[:k] if not a.index)))
        for name, own in self.starts.items():
            if rule := self._rule_among(own, declared | {line.name for line in lines}):
                self.rules[name] = rule
                own.remove(rule.line)

    def _reads(self, line: _Line) -> dict[str, set[str]]:
        """For each sequence on the right side, the names in its subscripts."""
        found = defaultdict[str, set[str]](set)
        for node in line.written.body.walk():
            if node.form == "index" and node.parts[0].text in self.starts:
                found[node.parts[0].text].update(*(subscript.names() for subscript in node.parts[1:]))
        return found

    def _rule_among(self, lines: list[_Line], declared: frozenset[str]) -> _Rule | None:
        """At a declared name, a line may be a rule or one value. Lines that do not tell are refused."""
        name = lines[0].written.name
        rules = [_Rule(line, *found) for line in lines if (found := _index_and_offset(line.written.index))]
        sure = [r for r in rules if r.name not in declared or r.name in self._reads(r.line).get(name, ())]
        if sure[1:]:
            remedy = "Give a starting value at a number or a declared variable, and join cases with `if`."
            raise ClaimError(f"`{name}` has two rules", remedy, sure[1].line.written.body.place)
        likely = sure or [rule for rule in rules if rule.name in rule.line.written.body.names()]
        if not likely:
            return None
        is_read = any(likely[0].name in names for names in self._reads(likely[0].line).values())
        if sure or not lines[1:] or (is_read and not rules[1:]):
            return likely[0]
        raise ClaimError(
            f"`{likely[0].line.written}` may be the rule of `{name}` or one of its values, "
            f"as `{likely[0].name}` is declared",
            "Write the rule with an index that is not declared.",
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.starts)

    def __len__(self) -> int:
        return len(self.starts)

    def __contains__(self, name: object) -> bool:
        return name in self.starts

    def __getitem__(self, name: str) -> Expr:
        starts = self.starts[name]
        if name not in self.types and name not in self.formulas:
            if name in self.open:
                needs = "a starting value" + " that reads none of these" * bool(starts)
                remedy = f"Give {needs}, as in `{name}[0] = 1`."
                raise circle(self.open[self.open.index(name) :], remedy)
            self.open.append(name)
            if starts:
                self.types[name] = self._start(min(starts, key=lambda line: len(self._reads(line))))[1].type
            else:
                self.formulas[name] = self._rule(name)
            self.open.pop()
        return self.formulas.get(name) or Name(name, function_type(INTEGER, self.types[name]))

    def _within(self, line: _Line) -> Scope:
        return replace(self.scope, abbreviations=line.before, sequences=self.sequences, _expansions={})

    def _start(self, line: _Line) -> tuple[Expr, Expr]:
        scope, written = self._within(line), line.written
        assert written.index
        return self.word["as_integer"](scope.read(written.index)), _value(scope.read(written.body), written)

    def _index(self, name: str) -> Name:
        wanted = self.rules[name].name if name in self.rules else "t"
        return Name(fresh_name(wanted, {*self.scope.taken, *self.scope.variables, *self.starts}), INTEGER)

    def _rule(self, name: str) -> Lambda:
        """The rule's right side, as a function of the index on its left."""
        (line, written, offset), t = self.rules[name], self._index(name)
        scope = self._within(line).binding(written, t)
        starts = [start.written.index for start in self.starts[name]]
        if (
            starts
            and offset >= 0
            and name in self._reads(line)
            and all(k and k.text.isdigit() for k in starts)
        ):
            # Each later term needs the first that the rule gives.
            scope = scope.running(written, Number(max(int(str(k)) for k in starts) + 1 - offset))
        value = _value(scope.read(line.written.body), line.written)
        back = self.word["-" if offset > 0 else "+"](t, Number(abs(offset)))
        return Lambda(t, value.substitute({t.name: back}) if offset else value)

    def _settled(self) -> dict[str, Lambda]:
        """The rules of the sequences with starting values, read until their types claim only what is kept."""
        while True:
            self.formulas.clear()
            started = [name for name in self.starts if isinstance(self[name], Name)]
            rules, assumed = (
                {name: self._rule(name) for name in started if name in self.rules},
                {**self.types},
            )
            for name in started:
                values = [self._start(line)[1] for line in self.starts[name]]
                values += [rules[name].body] if name in rules else []
                facts = assumed[name].facts.intersection(*(self._like(name, v).type.facts for v in values))
                self.types[name] = replace(assumed[name], facts=facts)
            if self.types == assumed:
                return rules

    def _like(self, name: str, value: Expr) -> Expr:
        type, sides = self.types[name], self.word["as_matrix"](value).type.shape
        if not all(map(same_size, type.shape or (Number(1),) * 2, sides)):
            shapes = (" x ".join(map(str, shape)) or "a scalar" for shape in (type.shape, value.type.shape))
            raise ClaimError(
                "the terms of `{}` must have one shape, but one is {} and another {}".format(name, *shapes),
                "Write a starting value of 0 as `zeros(n, 1)`.",
            )
        return self.word[f"as_{type.kind}"](value)

    def _cases(self, name: str, rule: Lambda | None, side: str) -> Lambda:
        """The starting values, and the rule at each index on that `side` of one of them."""
        t, word, starts = self._index(name), self.word, [*map(self._start, self.starts[name])]
        if any(same_size(a[0], b[0]) for k, a in enumerate(starts) for b in starts[:k]):
            raise ClaimError(f"`{name}` has two starting values at one index")
        every = tuple(starts)
        if rule:
            past = [word[side](t, index) for index, _ in starts]
            condition, last = word["or"](*past) if past[1:] else past[0], rule.body
        else:
            index, last = starts.pop()
            condition = word["=="](t, index)
        value = word["provided"](self._like(name, last), condition)
        for index, start in reversed(starts):
            term = self._like(name, start)
            # Where two starting values fall on one index and differ, as at N = 0, the term has no value.
            for other, rival in every:
                if constant(word["-"](index, other)) is None:
                    term = word["provided"](
                        term, word["or"](word["!="](index, other), word["=="](start, rival))
                    )
            value = word["if"](term, word["=="](t, index), value)
        return Lambda(t, value)

    def closed(self) -> dict[str, Expr]:
        rules, closed = self._settled(), dict[str, Expr]()
        reach = {
            name: self._cases(name, rules.get(name), ">").free & self.types.keys() for name in self.types
        }
        for middle, name in product(reach, reach):
            reach[name] |= reach[middle] if middle in reach[name] else set()
        for name in sorted(reach, key=lambda name: len(reach[name] | {name})):
            if name not in closed:
                group = sorted({name, *(other for other in reach[name] if name in reach[other])})
                own = {name: rules[name] for name in group if name in rules}
                try:
                    backward = is_backward(own, self.word["-"])
                except ClaimError as error:
                    error.place = self.rules[min(own)].line.written.body.place
                    raise
                if backward is None:
                    backward = any(self.rules[name].offset < 0 for name in own)
                side = "<" if backward else ">"
                if name not in reach[name] and name in rules and self._has_no_direction(name):
                    side = "!="
                functions = [self._cases(x, rules.get(x), side).substitute(closed) for x in group]
                if name in reach[name]:
                    names = [symbol for x in group if isinstance(symbol := self[x], Name)]
                    whole = [function_of(names, function) for function in functions]
                    functions = [self.word["recursion"](Number(k), *whole) for k in range(len(group))]
                closed |= zip(group, functions, strict=True)
        self._refuse_derivatives(closed, [*rules.values(), *self.formulas.values()])
        self.sequences = closed | {
            name: formula.substitute(closed) for name, formula in self.formulas.items()
        }
        # Only now can the scope see which variables a sequence uses, and refuse an index that hides one.
        for name, starts in self.starts.items():
            for line in starts:
                self._start(line)
            if name in self.rules:
                self._rule(name)
        return dict(self.sequences)

    def _refuse_derivatives(self, closed: Mapping[str, Expr], rules: list[Expr]) -> None:
        """In a line of a sequence, `diff(x[t], eta)` would take `x` for a constant."""
        starts = (term for lines in self.starts.values() for line in lines for term in self._start(line))
        for node in (
            node for term in (*rules, *starts) for node in term.walk() if node.head in ("diff", "gradient")
        ):
            for name in sorted(node.body.free & closed.keys()):
                if node.indices[0].name in closed[name].free & self.scope.variables.keys():
                    raise ClaimError(
                        f"there is no method for the derivative of `{name}` in `{node.indices[0]}`",
                        "Differentiate its rule, and write the result as a recurrence of its own.",
                    )

    def _has_no_direction(self, name: str) -> bool:
        """A formula's value at a variable, as in `G[T + 1] = 0`, may be its first or its last."""
        return not self.rules[name].offset and any(self._start(line)[0].free for line in self.starts[name])


def _value(term: Expr, line: Abbreviation) -> Expr:
    if term.type.kind not in ("scalar", "matrix"):
        raise ClaimError(f"a term of `{line.name}` must be a number or a matrix", place=line.body.place)
    return term
