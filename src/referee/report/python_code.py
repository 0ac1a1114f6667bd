"""A claim's tree as Python that needs only NumPy, or NumPy and mpmath.

Nothing of the user's is copied into it: names are respelt, and numbers are written from their values.
"""

import ast
import builtins
import keyword
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from referee.language import Call, ClaimError, Expr, Name, Number, Type
from referee.language.terms import APPLICATIONS, INTEGER, NATURAL, ONE, ZERO, fresh_name, parameters_of, spine
from referee.prove.matching import shifted
from referee.report.python_members import OPERATIONS, Members
from referee.report.python_words import HELPERS, MPMATH, NUMPY
from referee.vocabulary import CORE, domain_of
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.sequences import TERM
from referee.vocabulary.word import word_of

_RESERVED = {*keyword.kwlist, *dir(builtins), *HELPERS, "np", "mp", "cache", "left", "right", "permutations"}
_REAL_AS_COMPUTED = ("as_real", "as_integer", "abs", "re", "im", "arg", "rank", "if", "rows", "columns")
_MEASURES = tuple(f"(np.linalg.{name}" for name in ("svdvals", "eigvalsh", "cond", "norm"))
_WIDTH = 92
_MOST_PRINTED = 50
"""A recurrence is first run in a loop, since Python limits the depth of calls."""


class NoCode(Exception):
    """Why something cannot be written."""


class Program:
    """Gathers the functions and abbreviations that its expressions need."""

    def __init__(
        self,
        digits: int | None,
        abbreviations: Mapping[Expr, str],
        needed: Callable[[Expr], list[int]] = lambda _: [],
        members: Members | None = None,
    ) -> None:
        """It uses mpmath if given `digits`, and otherwise float64. `needed` lists the terms in use."""
        self.digits, self.abbreviations, self.needed = digits, abbreviations, needed
        self.members = members
        self.words = MPMATH if digits else NUMPY
        self.functions: dict[str, str] = {}
        self.preparations: dict[str, str] = {}
        """The statements that set an abbreviation or fill the cache of a recurrence, in order."""
        self.names: set[str] = set()
        """Those that it has written."""
        self._identifiers: dict[object, str] = {}
        self._shapes: dict[str, str] = {}

    def identifier(self, name: str, meaning: object = None) -> str:
        if (name, meaning) not in self._identifiers:
            plain = re.sub(r"[^A-Za-z0-9_]", "u", name).lstrip("_0123456789") or "u"
            self._identifiers[name, meaning] = fresh_name(plain, {*_RESERVED, *self._identifiers.values()})
        return self._identifiers[name, meaning]

    def value(self, node: Expr, is_integer: bool) -> str:
        """A number of a witness or of a sequence, in a type that divides as it should."""
        code = self(node)
        return (
            f"mp.mpf({code})"
            if self.digits and node.known("integer") and not (is_integer or node.is_matrix)
            else code
        )

    def array(self, rows: Sequence[Sequence[str]]) -> str:
        array = f"np.array({_nested(rows)})"
        if self.digits:
            return f"{array} * mp.one"
        return array if re.search(r"[./j]", _nested(rows)) else f"np.array({_nested(rows)}, float)"

    def __call__(self, node: Expr) -> str:
        """The code comes in brackets, which `tidied` takes out where they are not needed."""
        if isinstance(node, Number):
            return f"({self._number(node.value)})"
        if isinstance(node, Name):
            self.names.add(node.name)
            return self._shapes.get(node.name) or self.identifier(node.name)
        assert isinstance(node, Call)
        if node not in self.abbreviations:
            return self._call(node)
        name = self.identifier(self.abbreviations[node])
        if name not in self.preparations:
            self.preparations[name] = tidied(f"{name} = {self._call(node)}")
        return name

    def _number(self, value: Fraction) -> str:
        if value.denominator == 1:
            return str(value)
        return f"mp.mpf({value.numerator}) / {value.denominator}" if self.digits else repr(float(value))

    def _call(self, node: Call) -> str:
        if node.head in APPLICATIONS:
            function, indices = spine(node)
            places = ", ".join(self._plus(index, 0) for index in indices)
            return f"{self(function)}[{places}]" if node.head == "member" else f"{self(function)}({places})"
        if node.head == "recursion":
            return self._recurrence(node)
        if node.head in OPERATIONS:
            return self._operation(node)
        code = f"({self._bound(node) if node.indices else self._applied(node)})"
        values = [arg for arg in node.operands if arg.type.kind != "statement"]
        may_round_off_the_line = not all(arg.known("real") for arg in values) and not code.startswith(
            _MEASURES
        )
        if node.type.kind == "scalar" and node.known("real") and node.head not in _REAL_AS_COMPUTED:
            code += ".real" * may_round_off_the_line
        return f"int({code})" if node.head == "entry" and node.known("integer") else code

    def _applied(self, node: Call) -> str:
        head, args = node.head, node.args
        are_whole = all(arg.known("integer") and not arg.is_matrix for arg in args)
        match head:
            case "and" | "or":
                return f" {head} ".join(map(self, args))
            case "entry":
                return f"{self(args[0])}[{self._plus(args[1], -1)}, {self._plus(args[2], -1)}]"
            case "slice":
                spans = (f"{self._plus(first, -1)}:{self(last)}" for first, last in (args[1:3], args[3:]))
                return f"{self(args[0])}[{', '.join(spans)}]"
            case "list" | "block":
                width, cells = int(str(args[0])), [self(arg) for arg in args[1:]]
                rows = [cells[k : k + width] for k in range(0, len(cells), width)]
                return self.array(rows) if head == "list" else f"np.block({_nested(rows)})"
            case "==" | "!=" if not are_whole:
                return "not " * (head == "!=") + self.format("close", *map(self, args))
            case "/" | "^" if self.digits and are_whole and not node.known("integer"):
                return self.format(head, f"mp.mpf({self(args[0])})", self(args[1]))
            case "as_integer" if args[0].known("real"):
                return f"int({self(args[0])})"
            case "p_norm" if not self.digits:
                return f"np.linalg.norm({self(args[0])}[:, 0], {self(args[1])})"
            case "H" if args[0].known("real"):
                head = "T"
            case "matrix_power" if args[1].known("integer"):
                head = "whole_power"
        word = word_of(node)
        if own := (word.mpmath if self.digits else word.numpy) or word.python:
            return self._filled(own, *map(self, args))
        if head in self.words or not word.definition:
            return self.format(head, *map(self, args))
        return self._defined(node)

    def _bound(self, node: Call) -> str:
        body, *ends = node.operands
        names = [self(index) for index in node.indices]
        word = node.word.spelling
        if node.head == "gradient":
            return self.format(node.head, f"lambda {names[0]}: {self(body)}", self(ends[0]))
        if ends[0].head == "domain":
            return self._over_a_domain(node, names[0])
        if word == "integral" and self.members and (knots := self.members.knots(body, node.indices[0])):
            return self.format(
                "integral in pieces", f"lambda {names[0]}: {self(body)}", *map(self, ends + knots)
            )
        if word in ("integral", "diff", "limit", "bounded") or any(map(is_infinity, ends)):
            ends = [ONE if word == "limit" and k and end == ZERO else end for k, end in enumerate(ends)]
            return self.format(word, *map(self, ends), x=names[0], f=self(body))
        loops = [
            f"for {name} in range({self(first)}, {self._plus(last, 1)})"
            for name, first, last in zip(names, ends[::2], ends[1::2], strict=True)
        ]
        terms = f"[{self(body)} {loops[-1]}]"
        if word == "matrix":
            return f"np.array([{terms} {loops[0]}])" + " * mp.one" * bool(self.digits)
        if word == "prod" and body.is_matrix:
            identity = self(CORE.functions["eye"](body.rows))
            return f"np.linalg.multi_dot([{identity}, {identity}, *{terms}])"
        return f"np.prod({terms}, dtype=object)" if word == "prod" else f"{word}({terms})"

    def _over_a_domain(self, node: Call, name: str) -> str:
        word, domain = node.word.spelling, node.ends[0]
        if node.unfolded is None:
            raise NoCode(f"`{word}` runs over an infinite domain, which a few lines cannot search")
        match domain_of(domain).name, domain.args:
            case "one of", (values,) if values.head == "list":
                members = f"{{{', '.join(map(self, values.args[1:]))}}}"
            case "eigvals", (matrix,):
                function = CORE.functions["eigenvalues" if matrix.known("hermitian") else "eigvals"]
                members = f"np.ravel({self(function(matrix))})"
            case "permutation", (n,):
                members = f"np.array([*permutations(range(1, {self._plus(n, 1)}))])[:, :, None]"
            case "..", (first, last) if first.known("integer") and last.known("integer"):
                members = f"range({self(first)}, {self._plus(last, 1)})"
            case _:
                return self(node.unfolded)
        if word.startswith("arg"):
            return f"{word[3:]}({members}, key=lambda {name}: {self(node.body)})"
        terms = f"[{self(node.body)} for {name} in {members}]"
        if word == "prod":
            return self(node.unfolded) if node.is_matrix else f"np.prod({terms}, dtype=object)"
        return {"sup": "max({}, default=-np.inf)", "inf": "min({}, default=np.inf)"}.get(
            word, word + "({})"
        ).format(terms)

    def _operation(self, node: Call) -> str:
        """A call such as `grad_f(t, x)` for `grad(f[t], x)`, of a function written from f's formula."""
        subject, places = spine(node.args[0])
        name = self.identifier(str(subject) if node.head == "value" else f"{node.head}_{subject}", node.head)
        if name not in self.functions:
            if not (found := self.members and self.members.definition(node)):
                raise NoCode(f"`{subject}` has no formula for `{node.word.spelling}`")
            outer, self.abbreviations = self.abbreviations, {}
            try:
                body = [*self._returning(found[1], is_integer=False)]
            finally:
                self.abbreviations = outer
            self.functions[name] = "\n".join([f"def {name}({', '.join(map(self, found[0]))}):", *body])
        return (
            f"{name}({', '.join([*(self._plus(index, 0) for index in places), *map(self, node.args[1:])])})"
        )

    def _returning(self, term: Expr, is_integer: bool) -> Iterator[str]:
        """The body of a function, with a statement for each case."""
        while term.head == "if":
            value, condition, term = term.args
            yield f"    if {ast.unparse(ast.parse(self(condition)))}:"
            yield tidied(f"return {self.value(value, is_integer)}", indent=" " * 8)
        term = term.args[0] if term.head == "provided" else term
        yield tidied(f"return {self.value(term, is_integer)}", indent=" " * 4)

    def format(self, word: str, *args: str, **named: str) -> str:
        if word not in self.words:
            raise NoCode(f"`{word}` is not something that a few lines of NumPy or mpmath compute")
        return self._filled(self.words[word], *args, **named)

    def _filled(self, spelling: str, *args: str, **named: str) -> str:
        """In a format, `{all}` stands for all the arguments. A `def` is added to the program, and called."""
        if defined := re.match(r"def (\w+)", spelling):
            name = self.identifier(defined[1], spelling)
            self.functions[name] = f"def {name}{spelling[defined.end() :]}"
            return f"{name}({', '.join(args)})"
        for helper in re.findall(r"(?<![.\w])(\w+)\(", spelling):
            if helper in HELPERS:
                self.functions[helper] = HELPERS[helper]
        return spelling.format(*args, all=", ".join(args), **named)

    def _plus(self, node: Expr, step: int) -> str:
        return self(shifted(node, step))

    def _recurrence(self, sequence: Call) -> str:
        """Defines a cached function of the index, from the starting values and the rule, and names it."""
        name = self.identifier(str(sequence), sequence)
        if name in self.functions:
            return name
        is_outermost, self.functions[name] = all(self.functions.values()), ""
        index = Name(fresh_name(parameters_of(sequence.args[1])[-1].name, sequence.free), INTEGER)
        term = TERM.unfold(sequence, index)
        assert term
        lines = ["@cache", f"def {name}({self(index)}):", *self._returning(term, term.known("integer"))]
        self.functions[name] = "\n".join(lines)
        if is_outermost and len(found := self.needed(sequence)) > 1:
            first, second, *_ = found = sorted(found, reverse=found[0] > found[-1])
            step, k = second - first, self.identifier("k", range)
            ends = f"{first}, {found[-1] + (1 if step > 0 else -1)}" + f", {step}" * (step != 1)
            shown = f"{name}({k})" + ".ravel()" * term.is_matrix
            action = f"print({k}, {shown})" if len(found) <= _MOST_PRINTED else f"{name}({k})"
            self.preparations[name] = f"for {k} in range({ends}):\n    {action}"
        return name

    def _defined(self, node: Call) -> str:
        """A call of a function that is written from the word's definition."""
        word = word_of(node)
        parameters = tuple(map(self._parameter, word.parameter_names, word.parameters, node.args))
        name = self.identifier(word.name, tuple(parameter.type for parameter in parameters))
        if name not in self.functions:
            try:
                body = CORE.kinds[node.type.kind](word.read(word.definition, parameters))
            except ClaimError:  # The definition needs the shapes of its arguments to agree.
                assert node.unfolded
                return self(node.unfolded)
            self.functions[name] = ""
            outer, self.abbreviations = self.abbreviations, {}
            try:
                returned = tidied(f"return {self(body)}", indent="    ")
            finally:
                self.abbreviations = outer
                del self.functions[name]
            self.functions[name] = f"def {name}({', '.join(map(self, parameters))}):\n{returned}"
        return f"{name}({', '.join(map(self, node.args))})"

    def _parameter(self, name: str, kind: str, arg: Expr) -> Name:
        if not arg.is_matrix:
            kept = {"size": NATURAL.facts, "integer": {"integer", "real"}}.get(kind, {"real"})
            return Name(name, Type(arg.type.kind, arg.type.facts & kept))
        down, across = (Name(f"{name} {axis}", NATURAL) for axis in (0, 1))
        self._shapes |= {f"{name} {axis}": f"{self.identifier(name)}.shape[{axis}]" for axis in (0, 1)}
        columns = {"matrix": across, "vector": ONE}.get(kind, down)
        return Name(name, Type("matrix", arg.type.facts & {"real"}, (down, columns)))


def tidied(statement: str, indent: str = "") -> str:
    """Drops needless brackets, and breaks a long line at its shallowest commas and operators."""
    line = indent + ast.unparse(ast.parse(statement))
    if len(line) <= _WIDTH:
        return line
    line = re.sub(
        r"^( *(?:return|assert|\w+(?:\[[^]]*\])? =) )(?!np\.array\(\[\[[^a-z]*(?:float)?\)$)(.*)",
        r"\1(\2)",
        line,
    )
    lines, depth = [], 0
    while len(line) > _WIDTH:
        places, level = [], depth
        for k, character in enumerate(line[:_WIDTH]):
            level += (character in "([") - (character in ")]")
            if character == " " and level and k > _WIDTH // 3:
                is_natural = line[k - 1] == "," or re.match(r" (?:[-+]|for|if|else|and|or) ", line[k:])
                places.append((not is_natural, level, -k))
        if not places:
            break
        _, depth, end = min(places)
        lines.append(line[:-end])
        line = indent + "  " * (1 + min(depth, 8)) + line[1 - end :]
    return "\n".join([*lines, line])


def _nested(rows: Sequence[Sequence[str]]) -> str:
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
