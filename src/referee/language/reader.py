"""Syntax to the typed tree: names are resolved, abbreviations written out, and shapes checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction

from referee.language import remedies
from referee.language.binders import BINDERS, OVER_DOMAINS, RANGES, one_by_one
from referee.language.errors import ClaimError
from referee.language.lexicon import Lexicon
from referee.language.limits import MAX_DEPTH, MAX_DIGITS, MAX_EXPANSIONS, MAX_EXPONENT, MAX_NODES
from referee.language.parser import parse, too_deep
from referee.language.sizes import constant
from referee.language.syntax import Abbreviation, Let, Syntax, as_interval
from referee.language.terms import (
    COMPLEX,
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Expr,
    Lambda,
    Name,
    Number,
    Signature,
    Type,
    fresh_name,
    function_of,
)

CONSTANTS = ("pi", "oo")
_DERIVATIVES = {
    "diff": "A first derivative is `diff(e, x)`, and a second is `diff(diff(e, x), x)`.",
    "grad": "Write `grad(e, x)` for a variable x, or `grad(f, a)` for a function f at a point a.",
}
_SIDES = {"+": ONE, "-": Number(-1)}


@dataclass(frozen=True)
class Scope:
    """The names that an expression may use."""

    lexicon: Lexicon
    variables: Mapping[str, Expr] = field(default_factory=dict)
    abbreviations: tuple[Abbreviation, ...] = ()
    undeclared: Callable[[str], Expr | None] = lambda name: None
    """The last resort for a name; this is how an undeclared size is declared."""
    inner: Mapping[str, Expr] = field(default_factory=dict)
    """Indices and an abbreviation's parameters, which hide the variables."""
    taken: frozenset[str] = frozenset()
    """Names that a new index must avoid."""
    bound: frozenset[Name] = frozenset()
    """The indices around this place, as opposed to an abbreviation's arguments that happen to be names."""
    sequences: Mapping[str, Expr] = field(default_factory=dict)
    _expansions: dict[object, Expr] = field(default_factory=dict, repr=False)

    def read(self, text: str | Syntax) -> Expr:
        if len(self._expansions) > MAX_EXPANSIONS // 2:
            self._expansions.clear()
        return self._read(parse(text) if isinstance(text, str) else text, 0)

    def with_variables(self, variables: Mapping[str, Expr]) -> "Scope":
        return replace(self, variables={**self.variables, **variables}, _expansions={})

    def declared(self, let: Let) -> Expr:
        """The domain of a line of `let`. That of a family takes a function from its index to a domain."""
        if not let.ranges:
            return self._domain(let.domain, let.args, 0, let)
        written, *ends = let.ranges[0].parts
        index = self._index(written.text, INTEGER)
        members = self.binding(written.text, index).declared(replace(let, ranges=let.ranges[1:]))
        return self.lexicon.operators["family"](Lambda(index, members), *map(self.read, ends))

    def _domain(self, name: str, parts: tuple[Syntax, ...], depth: int, written: object) -> Expr:
        domains, operators = self.lexicon.domains, self.lexicon.operators
        if name in ("in", "and"):
            return operators[f"domain {name}"](*[self._read(part, depth) for part in parts])
        given = None if parts else self.inner.get(name) or self.variables.get(name)
        if given and (given.type.kind in ("set", "domain") or name not in domains):
            return given if given.type.kind == "domain" else operators["domain in"](given)
        if name not in domains:
            named = (domain for domain in domains if domain[0].isalpha() and domain != "one of")
            raise ClaimError(f"`{name}` is not a domain", remedies.for_domain(str(written), name, named))
        if name == "minimisers" and parts and parts[-1].form in RANGES:
            return domains[name](*self._read(one_by_one(Syntax("call", "argmin", parts)), depth).args)
        if {"domain", "space"} & set(domains[name].parameters):
            parts = tuple(map(as_interval, parts))
        return domains[name](*[self._read(part, depth) for part in parts])

    def _value(self, function: Expr, point: Expr) -> Expr:
        if function.type.kind != "map":
            raise ClaimError(f"`{function}` is not a function", f"Write `{function}*(...)` for a product.")
        return self.lexicon.operators["called"](function, point)

    def _read(self, syntax: Syntax, depth: int) -> Expr:
        if depth > MAX_DEPTH:
            raise too_deep(syntax.place)
        try:
            node = self._node(syntax, depth + 1)
        except ClaimError as error:
            error.place = error.place or syntax.place
            raise
        if node.depth > MAX_DEPTH:
            raise too_deep(syntax.place)
        if node.nodes > MAX_NODES:
            raise ClaimError(f"written out, the expression has over {MAX_NODES:,} parts", place=syntax.place)
        return node

    def _node(self, syntax: Syntax, depth: int) -> Expr:
        operators = self.lexicon.operators
        if syntax.form == "call" and syntax.text in BINDERS and self._binds(syntax):
            syntax = one_by_one(syntax)
        match syntax.form:
            case "number":
                return self._number(syntax.text)
            case "name":
                return self._name(syntax.text, depth)
            case "call":
                return self._call(syntax, depth)
            case "index":
                return self._part(syntax, depth)
            case "list":
                return operators["list"](*self._table(syntax, depth))
            case "bound":
                return self._bound(syntax.text, syntax.parts, depth)
            case "in" | "such that":
                raise ClaimError(f"`{syntax}` cannot stand here", remedies.for_index(syntax.names()[0]))
            case "domain":
                return self._domain(syntax.text, syntax.parts, depth, f"x in {syntax}")
            case "tuple" | "string":
                raise ClaimError(
                    f"a {syntax.form} is not a value", "A decimal has a point; a vector is `[1, 2]`."
                )
        parts = [self._read(part, depth) for part in syntax.parts]
        if syntax.form == "^":
            self._refuse_stray_suffix(syntax.parts[1], depth)
        if syntax.form == "value":
            return self._value(*parts)
        if syntax.form == "only if":
            return operators[f"{syntax.text} if"](*parts)
        if syntax.form == "chain":
            links = [operators[sign](*parts[k : k + 2]) for k, sign in enumerate(syntax.text.split())]
            return links[0] if len(links) == 1 else operators["and"](*links)
        return self._applied(operators[syntax.text or syntax.form], parts)

    def _applied(self, word: Signature, args: Sequence[Expr]) -> Expr:
        return word(*args)

    def _refuse_stray_suffix(self, exponent: Syntax, depth: int) -> None:
        """In `A^n.T` and `A^n[1, 1]` the suffix binds to `n`, where it would silently do nothing."""
        if exponent.form not in ("negate", "attribute", "index"):
            return
        if exponent.form != "negate" and not self._read(exponent.parts[0], depth).is_matrix:
            raise ClaimError(
                "this applies to the exponent alone", "Write `(A^n).T` or `(A^n)[i, j]`.", exponent.place
            )
        self._refuse_stray_suffix(exponent.parts[0], depth)

    def _number(self, text: str) -> Expr:
        digits, _, exponent = text.rstrip("j").lower().partition("e")
        if len(text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_EXPONENT:
            raise ClaimError(f"a number has at most {MAX_DIGITS} digits and an exponent up to {MAX_EXPONENT}")
        value = Number(int(digits) if text.isdigit() else Fraction(Decimal(text.rstrip("j"))))
        if not text.endswith("j"):
            return value
        unit = self.lexicon.operators["1j"]()
        return unit if value == ONE else self.lexicon.operators["*"](value, unit)

    def _name(self, name: str, depth: int) -> Expr:
        if found := self.inner.get(name) or self.variables.get(name):
            return found
        if expansion := self._expanded(name, (), depth):
            return expansion
        if name in self.sequences:
            return self.sequences[name]
        if name in CONSTANTS:
            return self.lexicon.operators[name]()
        if size := self.undeclared(name):
            return size
        known = {*self.variables, *self.inner, *self.sequences, *(a.name for a in self.abbreviations)}
        raise ClaimError(f"`{name}` is not declared", remedies.for_name(name, known))

    def _expanded(self, name: str, args: tuple[Expr, ...], depth: int) -> Expr | None:
        position = max((k for k, a in enumerate(self.abbreviations) if a.name == name), default=None)
        if position is None:
            return None
        abbreviation = self.abbreviations[position]
        if len(args) != len(abbreviation.parameters):
            raise ClaimError(f"`{name}` does not take these arguments", f"It is {abbreviation}.")
        key = (position, *args, *(arg in self.bound for arg in args))
        if key not in self._expansions:
            if len(self._expansions) > MAX_EXPANSIONS:
                raise ClaimError(f"written out, the abbreviations are used over {MAX_EXPANSIONS:,} times")
            self._expansions[key] = replace(
                self,
                abbreviations=self.abbreviations[:position],
                inner=dict(zip(abbreviation.parameters, args, strict=True)),
                taken=self.taken.union(*(arg.free for arg in args)),
            )._read(abbreviation.body, depth)
        expansion = self._expansions[key]
        indices = {name for name, value in self.inner.items() if value in self.bound}
        if hidden := (expansion.free - frozenset().union(*(arg.free for arg in args))) & indices:
            raise ClaimError(
                f"`{name}` uses the variable `{min(hidden)}`, which is also an index here",
                f"Rename the index, or make `{min(hidden)}` an argument of `{name}`.",
            )
        return expansion

    def _has(self, name: str) -> bool:
        tables = (self.inner, self.variables, self.sequences)
        return any(name in table for table in tables) or any(a.name == name for a in self.abbreviations)

    def _binds(self, call: Syntax) -> bool:
        """Whether a binder's name means the binder here, as a name or a function may hide it."""
        is_function = call.text in self.lexicon.functions and call.parts[-1].form not in RANGES
        return not (is_function or self._has(call.text))

    def _call(self, syntax: Syntax, depth: int) -> Expr:
        name, parts = syntax.text, syntax.parts
        if variable := self.inner.get(name) or self.variables.get(name):
            if variable.is_function and not variable.type.ends:
                return self._at(variable, name, parts, depth)
            if variable.type.kind == "map":
                if len(parts) != 1:
                    raise ClaimError(f"`{name}` takes one argument", "Join several into one vector.")
                return self._value(variable, self._read(parts[0], depth))
            if variable.is_function:
                member = f"{name}[t]" + "(x)" * (variable.type.value.kind == "map")
                raise ClaimError(f"`{name}` is a family", f"Name one of its members, as in `{member}`.")
            raise ClaimError(
                f"`{name}` is a variable here, not a function",
                f"Write `{name}*(...)` for a product, or `{name}[i]` for an entry.",
            )
        if name in self.sequences:
            raise ClaimError(f"`{name}` is a sequence", f"Write `{name}[t]` for a term.")
        if not any(abbreviation.name == name for abbreviation in self.abbreviations):
            functions, binders = self.lexicon.functions, self.lexicon.binders
            if name in binders and self._binds(syntax):
                return (
                    self._derivative(name, parts, depth)
                    if name == "diff"
                    else self._bound(name, parts, depth)
                )
            if (special := self._of_a_function(syntax, depth)) is not None:
                return special
            if name == "block" and len(parts) == 1:
                return functions[name](*self._table(parts[0], depth))
            if name not in functions or len(parts) != len(functions[name].parameters):
                self._refuse_foreign(syntax)
        args = tuple([self._read(part, depth) for part in parts])
        return self._expanded(name, args, depth) or self._applied(self.lexicon.functions[name], args)

    def _of_a_function(self, call: Syntax, depth: int) -> Expr | None:
        """The calls with two arguments that are no one word: `each`, `grad` of a formula, and `norm`."""
        known, operators = self.lexicon.functions.get(call.text), self.lexicon.operators
        if len(call.parts) != 2 or (known and known.head != call.text):
            return None
        first, second = call.parts
        if call.text == "norm":
            return operators["norm of order"](*[self._read(part, depth) for part in call.parts])
        is_named = first.form == "name" and first.text not in {**self.variables, **self.inner}
        is_named &= any(a.name == first.text and a.parameters for a in self.abbreviations)
        if call.text == "each" and first.form == "name":
            matrix = operators["as_matrix"](self._read(second, depth))
            taken = replace(self, taken=self.taken | matrix.free)
            indices = [taken._index(name, INTEGER) for name in "ij"]
            entry = self._named(first, operators["entry"](matrix, *indices), depth)
            return self.lexicon.binders["matrix"](
                function_of(indices, entry), ONE, matrix.rows, ONE, matrix.columns
            )
        if call.text == "grad" and is_named:
            point = self._read(second, depth)
            index = replace(self, taken=self.taken | point.free)._index(
                "u", replace(point.type, facts=REAL.facts)
            )
            return operators["gradient"](Lambda(index, self._named(first, index, depth)), point)
        if call.text == "grad" and (second.form == "tuple" or self._read(first, depth).type.kind != "map"):
            return self._derivative("grad", call.parts, depth)
        return None

    def _named(self, function: Syntax, argument: Expr, depth: int) -> Expr:
        """The function of this name at an argument that is already read."""
        scope = replace(
            self, inner={**self.inner, "the argument": argument}, taken=self.taken | argument.free
        )
        return scope._read(replace(function, form="call", parts=(Syntax("name", "the argument"),)), depth)

    def _refuse_foreign(self, call: Syntax) -> None:
        """A function that we lack, or one of ours with the arguments that it has elsewhere."""
        name, remedy, lexicon = call.text, remedies.for_call(call), self.lexicon
        if name not in lexicon.functions:
            remedy = remedy or (name in lexicon.domains) * remedies.DOMAIN_AS_A_VALUE
            remedy = remedy or remedies.for_function(name, {*lexicon.functions, *lexicon.binders, *BINDERS})
            raise ClaimError(f"`{name}` is not a function", remedy)
        if remedy:
            raise ClaimError(f"`{name}` does not take these arguments", remedy)

    def _bound(self, name: str, parts: tuple[Syntax, ...], depth: int) -> Expr:
        body, *ranges = parts
        is_real = name in ("integral", "limit")
        if name in BINDERS and (ranges[0].form == "in" or name not in self.lexicon.binders):
            return self._over_a_domain(name, body, ranges[0], depth)
        if not ranges or any(
            r.form != "tuple" or r.parts[0].form != "name" or (is_real and r.is_range) for r in ranges
        ):
            example = {"matrix": "i in 1..m, j in 1..n", "limit": "(x, 0)", "integral": "x in [0, 1]"}
            remedy = f"Write `{name}(..., {example.get(name, 'k in 1..n')})`."
            raise ClaimError(f"`{name}` needs an index and its range", remedy)
        if len({r.parts[0].text for r in ranges}) < len(ranges):
            raise ClaimError("the same index is used twice")
        scope, indices, ends = self, [], []
        for index, *written in (r.parts for r in ranges):
            ends += (
                self._approach(written, depth) if name == "limit" else [self._read(e, depth) for e in written]
            )
            indices.append(scope._index(index.text, REAL if is_real else INTEGER))
            scope = scope.binding(index.text, indices[-1])
        return self.lexicon.binders[name](function_of(indices, scope._read(body, depth)), *ends)

    def _over_a_domain(self, name: str, body: Syntax, written: Syntax, depth: int) -> Expr:
        text, *ends = written.parts
        if written.form == "tuple" and not written.is_range:
            remedy = f"Write `{text} in 1..n` for integers, or `{text} in [0, 1]` for an interval."
            raise ClaimError(
                f"`{written}` does not say whether `{text}` is an integer", remedy, written.place
            )
        domain = self._read(
            Syntax("domain", "..", tuple(ends), written.place) if ends[1:] else ends[0], depth
        )
        index = self._index(text.text, REAL if name == "integral" else domain.type.of[0])
        function = Lambda(index, self.binding(text.text, index)._read(body, depth))
        return self.lexicon.operators[OVER_DOMAINS.get(name, "integral_in")](function, domain)

    def _index(self, written: str, type: Type) -> Name:
        return Name(fresh_name(written, {*self.taken, *self.variables, *self.sequences}), type)

    def binding(self, written: str, index: Name) -> "Scope":
        inner = {**self.inner, written: index}
        return replace(self, inner=inner, taken=self.taken | {index.name}, bound=self.bound | {index})

    def running(self, written: str, *ends: Expr) -> "Scope":
        """Told that an index takes these values at least. Only a careful scope has a use for that."""
        return self

    def _approach(self, written: list[Syntax], depth: int) -> list[Expr]:
        side = ZERO if len(written) == 1 else _SIDES.get(written[1].text.strip("\"'"))
        if side is None or len(written) > 2:
            raise ClaimError("a limit has a point and perhaps a side", 'Write `(x, 0)`, or `(x, 0, "+")`.')
        return [self._read(written[0], depth), side]

    def _derivative(self, word: str, parts: tuple[Syntax, ...], depth: int) -> Expr:
        """`diff(e, x)` at x itself, or `diff(e, (x, a))` at a, and likewise `grad`."""
        pair = parts[-1].parts if parts[-1].form == "tuple" else (parts[-1], parts[-1])
        if len(parts) != 2 or parts[1].is_range or len(pair) != 2 or pair[0].form != "name":
            raise ClaimError(f"`{word}` needs an expression and a variable", _DERIVATIVES[word])
        written, point = pair[0].text, self._read(pair[1], depth)
        if word == "diff" and point.type.kind != "scalar":
            raise ClaimError("`diff` needs a scalar variable", "Write `grad` for a vector or a matrix.")
        # What is known of the point, such as x >= 0, need not hold around it.
        around = replace(point.type, facts=(REAL if self._is_real(pair[1], point) else COMPLEX).facts)
        is_variable = self._is_own_index(written) if written in self.inner else written in self.variables
        if pair[0] is pair[1] and is_variable and isinstance(point, Name):
            index = Name(point.name, around)
            body = self._read(parts[0], depth).substitute({index.name: index})
        else:
            index = self._index(written, around)
            body = self.binding(written, index)._read(parts[0], depth)
            if pair[0] is pair[1] and (written not in self.inner or body.free & point.free):
                raise ClaimError(f"it is unclear what varies with `{written}`", "Write `diff(t^2, (t, a))`.")
        derivative = self.lexicon.binders["diff"] if word == "diff" else self.lexicon.operators["gradient"]
        return derivative(Lambda(index, body), point)

    def _is_real(self, written: Syntax, point: Expr) -> bool:
        return point.known("real")

    def _is_own_index(self, written: str) -> bool:
        """Whether a name stands for an index that reaches this scope through no other name."""
        index = self.inner[written]
        others = (value for name, value in self.inner.items() if name != written)
        return index in self.bound and not any(index.free & value.free for value in others)

    def _part(self, syntax: Syntax, depth: int) -> Expr:
        operators = self.lexicon.operators
        whole = self._read(syntax.parts[0], depth)
        if whole.is_function:
            return self._at(whole, str(syntax.parts[0]), syntax.parts[1:], depth)
        matrix = operators["as_matrix"](whole)
        subscripts = list(syntax.parts[1:])
        if len(subscripts) == 1 and 1 in (constant(matrix.rows), constant(matrix.columns)):
            subscripts.insert(1 if constant(matrix.columns) == 1 else 0, Syntax("number", "1"))
        if len(subscripts) != 2:
            raise ClaimError("a vector takes one index and a matrix two", "Write `v[i]` or `A[i, j]`.")
        ends = []
        for subscript, size in zip(subscripts, matrix.type.shape, strict=True):
            written = subscript.parts if subscript.form == "slice" else (subscript, subscript)
            for end, default in zip(written, (ONE, size), strict=True):
                ends.append(default if end.form == "blank" else self._read(end, depth))
                # An index that comes from an argument may stand in a branch that is not taken.
                if not end.names() and (value := constant(ends[-1])) is not None and value < 1 and end.place:
                    raise ClaimError(f"there is no index {end}", "Indices start at 1.", end.place)
        if any(subscript.form == "slice" for subscript in subscripts):
            return operators["slice"](matrix, *ends)
        return operators["entry"](matrix, ends[0], ends[2])

    def _at(self, function: Expr, name: str, places: Sequence[Syntax], depth: int) -> Expr:
        """A member of a family, a term of a sequence, or a function's value."""
        if len(places) != function.type.arity or any(place.form == "slice" for place in places):
            count = ("one index", "two indices")[function.type.arity > 1]
            raise ClaimError(f"`{name}` takes {count}", f"An entry of a member is `{name}[t][i]`.")
        for place in places:
            word, index = self.lexicon.operators, self._read(place, depth)
            value = word["member" if function.type.ends else "apply"](function, index, *function.type.ends)
            if isinstance(function, Lambda) and not index.known("integer"):
                # A formula need not use its index, which must be whole all the same.
                value = word["provided"](value, word["=="](word["as_integer"](index), index))
            function = value
        return function

    def _table(self, syntax: Syntax, depth: int) -> list[Expr]:
        """The width of a list of rows, then its items. A flat list is a column."""
        rows = [row.parts if row.form == "list" else (row,) for row in syntax.parts]
        if syntax.form != "list" or len({len(row) for row in rows}) != 1:
            raise ClaimError("expected a list of rows of one length", "Write `[[a, b], [c, d]]`.")
        return [Number(len(rows[0])), *(self._read(item, depth) for row in rows for item in row)]
