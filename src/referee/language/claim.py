"""A claim: for all values of its variables that meet its hypotheses, its statement is true."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from referee.language import remedies
from referee.language.ambiguity import CarefulScope
from referee.language.errors import ClaimError, within
from referee.language.lexicon import Lexicon
from referee.language.limits import MAX_TERMS
from referee.language.parser import parse, parse_abbreviation, parse_let
from referee.language.printing import to_syntax
from referee.language.reader import CONSTANTS, Scope
from referee.language.recurrences import sequences_of
from referee.language.syntax import Abbreviation, Let, Syntax, as_interval
from referee.language.terms import ONE, Call, Expr, Lambda, Name, Number, Signature

Witness = Mapping[str, str | list[list[str]]]
"""A point, exactly: each variable as text in the expression syntax, and a matrix as a list of rows.

Each member of a family is an entry of its own, under a key such as `A[1]` or `A[1, 2]`.
"""


@dataclass(frozen=True)
class Variable:
    symbol: Name
    within: Call
    """Its domain, as a term that uses only earlier variables."""

    @staticmethod
    def of(name: str, domain: Expr) -> "Variable":
        assert isinstance(domain, Call)
        return Variable(Name(name, domain.type.of[0]), domain)

    @property
    def name(self) -> str:
        return self.symbol.name

    @property
    def domain(self) -> Signature:
        return self.within.word

    @property
    def args(self) -> tuple[Expr, ...]:
        """A range's ends, or a matrix domain's sizes."""
        return self.within.args

    def members(self, integer: Callable[[Expr], int]) -> dict[tuple[int, ...], "Variable"]:
        """By index, each member of a family as a variable named like `A[1]`. Any other variable is its own.

        `integer` gives the values of the ends of the ranges.
        """
        found = dict(islice(_domains(self.within, (), integer), MAX_TERMS + 1))
        if len(found) > MAX_TERMS:
            raise ClaimError(f"a family may have at most {MAX_TERMS:,} members")
        return {at: Variable.of(f"{self.name}{list(at)}", d) if at else self for at, d in found.items()}


def _domains(
    domain: Expr, at: tuple[int, ...], integer: Callable[[Expr], int]
) -> Iterator[tuple[tuple[int, ...], Expr]]:
    if not domain.indices:
        yield at, domain
        return
    first, last = map(integer, domain.ends)
    for k in range(first, min(last, first + MAX_TERMS) + 1):
        yield from _domains(domain.at(Number(k)), (*at, k), integer)


@dataclass(frozen=True)
class Statement:
    """The mathematics of a claim, as text. This is all that evidence is about."""

    states: str
    let: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    assume: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "let": list(self.let),
            "where": list(self.where),
            "assume": list(self.assume),
            "states": self.states,
        }

    def __str__(self) -> str:
        clauses = {"for all": self.let, "where": self.where, "assuming": self.assume}
        return (
            "".join(f"{word} {'; '.join(lines)}\n" for word, lines in clauses.items() if lines) + self.states
        )


@dataclass(frozen=True)
class Notes:
    """What a claim file says about a claim. None of it bears on the verdict."""

    source: str = ""
    note: str = ""
    role: str = "result"
    scope: str = "as printed"
    of: str = ""
    uses: tuple[str, ...] = ()
    expect: str = ""
    tries: tuple[Witness, ...] = ()
    file: str = ""
    title: str = ""


@dataclass(frozen=True, eq=False)
class Claim:
    id: str
    statement: Statement
    """The claim as understood: plain signs, undeclared sizes spelt out, only the abbreviations it uses."""
    variables: tuple[Variable, ...]
    hypotheses: tuple[Expr, ...]
    conclusion: Expr
    scope: Scope = field(repr=False)
    """Reads further text that uses the claim's variables and abbreviations."""
    notes: Notes = field(default_factory=Notes)

    def __str__(self) -> str:
        return str(self.statement)

    def stating(
        self, conclusion: Expr, hypotheses: Sequence[Expr], variables: Sequence[Variable] | None = None
    ) -> "Claim":
        """Another claim in these variables, or in the first few of them."""
        statement = replace(self.statement, states=str(conclusion), assume=tuple(map(str, hypotheses)))
        variables = self.variables if variables is None else variables
        return Claim(self.id, statement, tuple(variables), tuple(hypotheses), conclusion, self.scope)

    @property
    def terms(self) -> tuple[Expr, ...]:
        return (*(variable.within for variable in self.variables), *self.hypotheses, self.conclusion)

    def substituted(self, values: Mapping[str, Expr], declared: Mapping[str, Sequence[Variable]]) -> "Claim":
        """With terms for some variables, in whose place others may be `declared`. Its text stays."""
        variables, changes = list[Variable](), dict[str, Expr]()
        for old in self.variables:
            for each in declared.get(old.name, ()) if old.name in values else [old]:
                variables.append(Variable.of(each.name, each.within.substitute(changes)))
                changes[each.name] = variables[-1].symbol
            if old.name in values:
                changes[old.name] = values[old.name].substitute(changes)
        sequences = {name: sequence.substitute(changes) for name, sequence in self.scope.sequences.items()}
        return replace(
            self,
            variables=tuple(variables),
            hypotheses=tuple(hypothesis.substitute(changes) for hypothesis in self.hypotheses),
            conclusion=self.conclusion.substitute(changes),
            scope=replace(self.scope.with_variables(changes), sequences=sequences),
        )

    def show(self, node: Expr) -> str:
        """A part of the claim as text, in the claim's own abbreviations."""
        return str(to_syntax(node, self._abbreviated))

    @cached_property
    def _abbreviated(self) -> dict[Expr, str]:
        names = (
            a.name for a in map(parse_abbreviation, self.statement.where) if not (a.parameters or a.index)
        )
        nodes = {self.scope.read(name): name for name in (*names, *self.scope.variables)}
        return {node: name for node, name in nodes.items() if isinstance(node, Call | Lambda)}


def read_claim(
    statement: Statement,
    lexicon: Lexicon,
    *,
    id: str = "claim",
    shared: Sequence[str] = (),
    notes: Notes | None = None,
    is_echo: bool = False,
    functions: Sequence[Name] = (),
) -> Claim:
    """Check a statement's names and shapes. `shared` are the abbreviations of the whole file.

    Ambiguous text is refused, unless it `is_echo`: a claim as it was once understood, as results hold it.
    A lemma may use `functions` of integers, for all of which it holds.
    """
    with within("let"):
        lets = [parse_let(line) for line in statement.let]
    with within("assume"):
        assumed = [parse(line) for line in statement.assume]
    with within("states"):
        stated = parse(statement.states)
    roots = [*(arg for let in lets for arg in (*let.args, *let.ranges)), *assumed, stated]
    with within("where"):
        abbreviations = _in_use(shared, statement.where, lets, roots)

    declarations = _Declarations(lexicon, lets, roots, abbreviations)
    declarations.symbols |= {function.name: function for function in functions}
    plain = tuple(abbreviation for abbreviation in abbreviations if not abbreviation.index)
    scope = (Scope if is_echo else CarefulScope)(
        lexicon, declarations.symbols, plain, declarations.size, taken=declarations.names
    )
    with within("let"):
        for let in lets:
            declarations.add(let, scope)
    with within("where"):
        scope = replace(scope, sequences=sequences_of(abbreviations, scope, declarations.names))
        for abbreviation in plain:
            if not abbreviation.parameters:
                scope.read(abbreviation.name)
    with within("assume"):
        hypotheses = tuple(_statement(scope, syntax) for syntax in assumed)
    with within("states"):
        conclusion = _statement(scope, stated)
    if isinstance(scope, CarefulScope):
        variables = {variable.name: variable for variable in declarations.variables}
        trees = [*(end for variable in variables.values() for end in variable.args), *hypotheses, conclusion]
        with within("let"):
            for let in lets:
                scope.vet_declaration(let, variables[let.names[0]].within, trees)
        scope.vet_dependence(hypotheses, conclusion)

    sizes = declarations.sizes
    understood = Statement(
        str(stated),
        (*([f"{', '.join(size.name for size in sizes)} in 1.."] if sizes else []), *map(str, lets)),
        tuple(map(str, abbreviations)),
        tuple(map(str, assumed)),
    )
    closed = Scope(lexicon, declarations.symbols, plain, sequences=scope.sequences)
    return Claim(
        id, understood, (*sizes, *declarations.variables), hypotheses, conclusion, closed, notes or Notes()
    )


def _statement(scope: Scope, syntax: Syntax) -> Expr:
    node = scope.read(syntax)
    if node.type.kind != "statement":
        raise ClaimError("this is a value, not a statement", "Compare it, as in `x^2 >= 0`.", syntax.place)
    return node


def _in_use(
    shared: Sequence[str], own: Sequence[str], lets: list[Let], roots: list[Syntax]
) -> tuple[Abbreviation, ...]:
    """The claim's own abbreviations, after those of the file that it uses and does not hide."""
    declared = {name for let in lets for name in let.names}
    mine = [parse_abbreviation(line) for line in own]
    sequences = {line.name for line in mine if line.index} - declared
    for line in mine:
        is_again = line.name in declared and not (line.index and line.name in sequences)
        if is_again or line.name in CONSTANTS or (not line.index and line.name in sequences):
            remedy = f"Give the {'sequence' if line.index else 'abbreviation'} a new name."
            raise ClaimError(f"`{line.name}` already has a meaning", remedy)
        declared.add(line.name)
    lines = list(enumerate(map(parse_abbreviation, shared)))
    for name in sorted(sequences):
        if sum(line.name == name for line in mine) < sum(line.name == name for _, line in lines):
            remedy = "A claim's lines hide all those of the file. Repeat the others, or use a new name."
            raise ClaimError(f"the claim gives only some of the lines of the file's `{name}`", remedy)
    mentioned, hidden = {node.text for syntax in roots for node in syntax.walk()}, frozenset(declared)
    mentioned = mentioned.union(*map(_mentions, mine))
    used: dict[int, Abbreviation] = {}
    # An abbreviation uses only earlier lines, but a sequence may use later ones.
    for _ in range(1 + len({line.name for _, line in lines if line.index})):
        for position, line in reversed(lines):
            if line.name in mentioned and line.name not in (hidden if line.index else declared):
                declared.add(line.name)
                mentioned |= _mentions(line)
                used[position] = line
    return (*(used[position] for position in sorted(used)), *mine)


def _mentions(line: Abbreviation) -> set[str]:
    written = (line.body, line.index) if line.index else (line.body,)
    return {node.text for syntax in written for node in syntax.walk()} - set(line.parameters)


class _Declarations:
    """The variables as they are declared, and the undeclared sizes as they are met."""

    def __init__(
        self, lexicon: Lexicon, lets: list[Let], expressions: list[Syntax], where: Sequence[Abbreviation]
    ) -> None:
        self.lexicon = lexicon
        self.symbols: dict[str, Expr] = {}
        self.variables: list[Variable] = []
        self.sizes: list[Variable] = []
        self.declared = {name for let in lets for name in let.names}
        self.sequences = {line.name for line in where if line.index}
        self.size_names = set[str]().union(*map(self._size_names_in, expressions))
        for line in where:
            self.size_names |= self._size_names_in(line.body).difference(
                line.index.names() if line.index else ()
            )
        for let in lets:
            ends = {name for written in let.ranges for name in written.names()}
            self.size_names |= (ends | self._size_names_in(let.written)) - set(let.indices)
        self.names = frozenset(self.declared | self.size_names)

    def _size_names_in(self, node: Syntax) -> set[str]:
        """The free names that stand in a size."""
        inside = [self._size_names_in(part) for part in node.parts]
        if node.form not in ("call", "domain") or not inside:
            return set().union(*inside)
        written = (part.parts[0] if part.form == "such that" else part for part in node.parts[1:])
        ranges = [part.parts for part in written if part.form in ("tuple", "in")]
        table = self.lexicon.functions if node.form == "call" else self.lexicon.domains
        if word := table.get(node.text):
            kinds = zip(node.parts, word.parameters, strict=False)
            spaces = (part for part, kind in kinds if kind in ("size", "space", "domain"))
            sizes = [part for part in spaces if as_interval(part).form != "domain"]
            # Any undeclared argument of an audit's own domain is a size.
            sizes += node.parts * (node.form == "domain" and node.text in self.lexicon.own)
        else:
            sizes = [ends[-1] for ends in ranges if node.text == "matrix"]
        inside[0] -= {index.text for index, *_ in ranges}
        return set().union(*inside, *(size.names() for size in sizes))

    def size(self, name: str) -> Expr | None:
        if name in self.declared:
            raise ClaimError(f"`{name}` is used before it is declared", f"Move `{name}` up in `let`.")
        if name in self.sequences:
            raise ClaimError(f"the sequence `{name}` cannot stand in `let`", "State this in `assume`.")
        if name not in self.size_names:
            return None
        self.sizes.append(
            self._variable(name, self.lexicon.domains[".."](ONE, self.lexicon.operators["oo"]()))
        )
        return self.symbols[name]

    def add(self, let: Let, scope: Scope) -> None:
        try:
            domain = scope.declared(let)
        except ClaimError as error:
            if not error.place:
                error.place = let.place
                if let.domain in self.lexicon.domains:
                    error.remedy = remedies.for_declaration(str(let)) or error.remedy
            raise
        for name in let.names:
            if name in self.symbols or name in CONSTANTS:
                raise ClaimError(
                    f"`{name}` already has a meaning", "Give the variable a new name.", let.place
                )
            self.variables.append(self._variable(name, domain))

    def _variable(self, name: str, domain: Expr) -> Variable:
        variable = Variable.of(name, domain)
        self.symbols[name] = variable.symbol
        return variable
