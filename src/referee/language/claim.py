"""A claim: for all values of its variables that meet its hypotheses, its statement is true."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from referee.language import remedies
from referee.language.ambiguity import CarefulScope
from referee.language.errors import ClaimError, within
from referee.language.lexicon import DomainSignature, Lexicon
from referee.language.parser import parse, parse_abbreviation, parse_let
from referee.language.printing import to_syntax
from referee.language.reader import CONSTANTS, Scope
from referee.language.syntax import Abbreviation, Let, Syntax
from referee.language.tree import ONE, Call, Expr, Name

Witness = Mapping[str, str | list[list[str]]]
"""A point, exactly: each variable as text in the expression syntax, and a matrix as a list of rows."""


@dataclass(frozen=True)
class Variable:
    symbol: Name
    domain: DomainSignature
    args: tuple[Expr, ...]
    """A range's ends, or a matrix domain's sizes. They use only earlier variables."""

    @property
    def name(self) -> str:
        return self.symbol.name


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

    def show(self, node: Expr) -> str:
        """A part of the claim as text, in the claim's own abbreviations."""
        return str(to_syntax(node, self._abbreviated))

    @cached_property
    def _abbreviated(self) -> dict[Expr, str]:
        names = (a.name for a in map(parse_abbreviation, self.statement.where) if not a.parameters)
        nodes = {self.scope.read(name): name for name in names}
        return {node: name for node, name in nodes.items() if isinstance(node, Call)}


def read_claim(
    statement: Statement,
    lexicon: Lexicon,
    *,
    id: str = "claim",
    shared: Sequence[str] = (),
    notes: Notes | None = None,
    is_echo: bool = False,
) -> Claim:
    """Check a statement's names and shapes. `shared` are the abbreviations of the whole file.

    Ambiguous text is refused, unless it `is_echo`: a claim as it was once understood, as results hold it.
    """
    with within("let"):
        lets = [parse_let(line) for line in statement.let]
    with within("assume"):
        assumed = [parse(line) for line in statement.assume]
    with within("states"):
        stated = parse(statement.states)
    roots = [*(arg for let in lets for arg in let.args), *assumed, stated]
    with within("where"):
        abbreviations = _in_use(shared, statement.where, lets, roots)

    declarations = _Declarations(lexicon, lets, [*roots, *(a.body for a in abbreviations)])
    scope = (Scope if is_echo else CarefulScope)(
        lexicon, declarations.symbols, abbreviations, declarations.size, taken=declarations.names
    )
    with within("let"):
        for let in lets:
            declarations.add(let, scope)
    with within("where"):
        for abbreviation in abbreviations:
            if not abbreviation.parameters:
                scope.read(abbreviation.name)
    with within("assume"):
        hypotheses = tuple(_statement(scope, syntax) for syntax in assumed)
    with within("states"):
        conclusion = _statement(scope, stated)
    if isinstance(scope, CarefulScope):
        ends = {variable.name: variable.args for variable in declarations.variables}
        trees = [*(end for args in ends.values() for end in args), *hypotheses, conclusion]
        with within("let"):
            for let in lets:
                scope.vet_declaration(let, ends[let.names[0]], trees)
        scope.vet_dependence(hypotheses, conclusion)

    sizes = declarations.sizes
    understood = Statement(
        str(stated),
        (*([f"{', '.join(size.name for size in sizes)} in 1.."] if sizes else []), *map(str, lets)),
        tuple(map(str, abbreviations)),
        tuple(map(str, assumed)),
    )
    variables = (*sizes, *declarations.variables)
    closed = Scope(lexicon, declarations.symbols, abbreviations)
    return Claim(id, understood, variables, hypotheses, conclusion, closed, notes or Notes())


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
    for abbreviation in mine:
        if abbreviation.name in declared or abbreviation.name in CONSTANTS:
            raise ClaimError(
                f"`{abbreviation.name}` already has a meaning", "Give the abbreviation a new name."
            )
        declared.add(abbreviation.name)
    mentioned = {node.text for syntax in (*roots, *(a.body for a in mine)) for node in syntax.walk()}
    used: list[Abbreviation] = []
    for abbreviation in map(parse_abbreviation, reversed(shared)):
        if abbreviation.name in mentioned - declared:
            declared.add(abbreviation.name)
            mentioned |= {node.text for node in abbreviation.body.walk()} - set(abbreviation.parameters)
            used.insert(0, abbreviation)
    return (*used, *mine)


class _Declarations:
    """The variables as they are declared, and the undeclared sizes as they are met."""

    def __init__(self, lexicon: Lexicon, lets: list[Let], expressions: list[Syntax]) -> None:
        self.lexicon = lexicon
        self.symbols: dict[str, Expr] = {}
        self.variables: list[Variable] = []
        self.sizes: list[Variable] = []
        self.declared = {name for let in lets for name in let.names}
        self.size_names = {
            name for let in lets if not let.is_range for arg in let.args for name in arg.names()
        }
        self.size_names.update(*map(self._size_names_in, expressions))
        self.names = frozenset(self.declared | self.size_names)

    def _size_names_in(self, node: Syntax) -> set[str]:
        """The free names that stand in a size."""
        inside = [self._size_names_in(part) for part in node.parts]
        if node.form != "call":
            return set().union(*inside)
        ranges = [part.parts for part in node.parts if part.form == "tuple"]
        inside[0] -= {index.text for index, *_ in ranges}
        if word := self.lexicon.functions.get(node.text):
            sizes = [part for part, kind in zip(node.parts, word.parameters, strict=False) if kind == "size"]
        else:
            sizes = [ends[-1] for ends in ranges if node.text == "matrix"]
        return set().union(*inside, *(size.names() for size in sizes))

    def size(self, name: str) -> Expr | None:
        if name in self.declared:
            raise ClaimError(f"`{name}` is used before it is declared", f"Move `{name}` up in `let`.")
        if name not in self.size_names:
            return None
        self.sizes.append(
            self._variable(name, self.lexicon.domains[".."], [ONE, self.lexicon.operators["oo"]()])
        )
        return self.symbols[name]

    def add(self, let: Let, scope: Scope) -> None:
        domains = self.lexicon.domains
        if let.domain not in domains:
            named = (name for name in domains if name[0].isalpha())
            remedy = remedies.for_domain(str(let), let.domain, named)
            raise ClaimError(f"`{let.domain}` is not a domain", remedy, let.place)
        args = [scope.read(arg) for arg in let.args]
        for name in let.names:
            if name in self.symbols or name in CONSTANTS:
                raise ClaimError(
                    f"`{name}` already has a meaning", "Give the variable a new name.", let.place
                )
            try:
                self.variables.append(self._variable(name, domains[let.domain], args))
            except ClaimError as error:
                error.place = error.place or let.place
                error.remedy = remedies.for_declaration(str(let)) or error.remedy
                raise

    def _variable(self, name: str, domain: DomainSignature, args: list[Expr]) -> Variable:
        symbol, checked = domain.declare(name, *args)
        self.symbols[name] = symbol
        return Variable(symbol, domain, checked)
