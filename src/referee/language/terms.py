"""The typed terms that are proved, searched, certified and typeset.

A term is a number, a name, a word applied to terms, or a function. Terms are interned, so two are equal just
when they are one object, and equal terms have equal types. Nothing is simplified as a term is built, so
`x/x` keeps its pole.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Protocol, TypeVar
from weakref import WeakValueDictionary

from referee.language.errors import ClaimError
from referee.language.syntax import numeral

remembered = lru_cache(maxsize=2**16)
"""For a pure function of terms. Proofs build and examine the same ones over and over."""


@dataclass(frozen=True, slots=True)
class Type:
    """What a term stands for, and what is certain of it wherever it has a value.

    `kind` is statement, scalar, matrix, multiset, function, domain, or else map or set for a variable that is
    known by its class. Of a scalar, or of each entry of a matrix, `facts` may say integer, real and
    nonnegative; of a whole matrix, hermitian and psd; of a map, convex and that it has a gradient.
    """

    kind: str
    facts: frozenset[str] = frozenset()
    shape: tuple["Expr", ...] = ()
    of: tuple["Type", ...] = ()
    """The types of a function's argument and value, or of a domain's members."""
    ends: tuple["Expr", ...] = ()
    """The first and last index of a family, or the interval of a map."""
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_hash", hash((self.kind, self.facts, self.shape, self.of, self.ends)))

    def __hash__(self) -> int:
        return self._hash

    def given(self, **facts: bool) -> "Type":
        """This type with the facts that are passed as true."""
        return replace(self, facts=self.facts.union([fact for fact in facts if facts[fact]]))

    @property
    def value(self) -> "Type":
        """The type of a function's value once it has all its arguments. Any other type is its own."""
        return self.of[1].value if self.kind == "function" else self

    @property
    def arity(self) -> int:
        return 1 + self.of[1].arity if self.kind == "function" else 0

    @property
    def bare(self) -> "Type":
        """With no facts about its values."""
        return replace(self, facts=frozenset(), of=(*self.of[:-1], *(last.bare for last in self.of[-1:])))

    @property
    def free(self) -> frozenset[str]:
        return frozenset[str]().union(*[part.free for part in (*self.shape, *self.ends)], *_free(self.of))

    def mapped(self, change: Callable[["Expr"], "Expr"]) -> "Type":
        shape, ends = tuple(map(change, self.shape)), tuple(map(change, self.ends))
        return Type(self.kind, self.facts, shape, tuple(type.mapped(change) for type in self.of), ends)


def _free(types: tuple[Type, ...]) -> list[frozenset[str]]:
    return [type.free for type in types]


STATEMENT = Type("statement")
COMPLEX = Type("scalar")
REAL = COMPLEX.given(real=True)
NONNEGATIVE = REAL.given(nonnegative=True)
INTEGER = REAL.given(integer=True)
NATURAL = INTEGER.given(nonnegative=True)


def function_type(argument: Type, value: Type, *ends: "Expr") -> Type:
    return Type("function", of=(argument, value), ends=ends)


class Signature(Protocol):
    """All that the language knows of a word."""

    @property
    def name(self) -> str: ...

    @property
    def head(self) -> str: ...

    @property
    def spelling(self) -> str:
        """How it is written. A check that the vocabulary inserts by itself has no spelling."""

    @property
    def parameters(self) -> tuple[str, ...]: ...

    @property
    def index_count(self) -> int:
        """Of a word such as `sum`, whose first argument is a function: how many indices that takes."""

    def __call__(self, *args: "Expr") -> "Expr":
        """The word applied, or a `ClaimError` if the arguments do not suit it."""

    def shown(self, call: "Call") -> str:
        """A call of it, as text that reads back as the same term."""

    def unfold(self, *args: "Expr") -> "Expr | None":
        """Its definition at these arguments, if it is defined by other words."""


_Term = TypeVar("_Term")


class Interned(type):
    """Gives the object that is already alive, if one was made from the same parts."""

    _alive: ClassVar[WeakValueDictionary[object, Any]] = WeakValueDictionary()

    def __call__(cls: type[_Term], *parts: Any) -> _Term:
        term: _Term | None = Interned._alive.get(key := (cls, *parts))
        if term is None:
            term = Interned._alive.setdefault(key, type.__call__(cls, *parts))
        return term


class Expr(metaclass=Interned):
    head: str
    type: Type
    args: tuple["Expr", ...] = ()
    indices: tuple["Name", ...] = ()
    """Of a sum or the like: the parameters of the function that is its first argument."""
    free: frozenset[str] = frozenset()
    depth = 1
    nodes = 1

    def __repr__(self) -> str:
        return f"<{self}>"

    def known(self, fact: str) -> bool:
        return fact in self.type.facts

    @property
    def is_matrix(self) -> bool:
        return self.type.kind == "matrix"

    @property
    def is_function(self) -> bool:
        return self.type.kind == "function"

    @property
    def rows(self) -> "Expr":
        return self.type.shape[0]

    @property
    def columns(self) -> "Expr":
        return self.type.shape[1]

    @property
    def body(self) -> "Expr":
        """Of a sum or the like, its term in its `indices`. Of a function, its value in its parameter."""
        inner = self.args[0]
        for _ in self.indices:
            inner = inner.args[0]
        return inner

    @property
    def ends(self) -> tuple["Expr", ...]:
        """Of a sum or the like: where its indices run."""
        return self.args[1:]

    @property
    def operands(self) -> tuple["Expr", ...]:
        """The arguments, with the term of a sum or the like in place of its function."""
        return (self.body, *self.ends) if self.indices else self.args

    def rebuilt(self, args: Sequence["Expr"]) -> "Expr":
        """The same word or function with other `args`, typed afresh."""
        return self

    def over(self, body: "Expr", *ends: "Expr") -> "Expr":
        """Of a sum or the like: the same word and indices with another term, and perhaps other ends."""
        return self.rebuilt((function_of(self.indices, body), *(ends or self.ends)))

    def at(self, *places: "Expr") -> "Expr":
        """Of a sum or the like: its term at these values of its indices."""
        return self.body.substitute({i.name: place for i, place in zip(self.indices, places, strict=True)})

    def walk(self) -> Iterator["Expr"]:
        """Each distinct subterm once, outermost first."""
        seen, pending = {self}, [self]
        while pending:
            node = pending.pop()
            yield node
            fresh = [arg for arg in dict.fromkeys(node.args) if arg not in seen]
            seen.update(fresh)
            pending += reversed(fresh)

    def substitute(self, values: Mapping[str, "Expr"]) -> "Expr":
        """Replace free names, all at once. A parameter is renamed where it would capture a name."""
        changes = {name: value for name, value in values.items() if name in self.free}
        return _substituted(self, tuple(changes.items())) if changes else self


class Number(Expr):
    head = "number"

    def __init__(self, value: Fraction | int, /) -> None:
        self.value = Fraction(value)
        self.type = ((INTEGER, NATURAL) if value.denominator == 1 else (REAL, NONNEGATIVE))[value >= 0]

    def __str__(self) -> str:
        return str(numeral(self.value))


class Name(Expr):
    head = "name"

    def __init__(self, name: str, type: Type, /) -> None:
        self.name, self.type, self.free = name, type, type.free | {name}

    def __str__(self) -> str:
        return self.name


class Lambda(Expr):
    """A function of one parameter, and the only binder. One of several gives a function of the rest."""

    head = "lambda"

    def __init__(self, parameter: Name, body: Expr, /) -> None:
        if parameter.name in body.type.free:
            raise ClaimError(f"a shape or a range changes with the index `{parameter.name}`")
        self.parameter, self.args, self.type = parameter, (body,), function_type(parameter.type, body.type)
        self.free = (body.free - {parameter.name}) | parameter.type.free
        self.depth, self.nodes = body.depth, body.nodes

    def __str__(self) -> str:
        return str(self.body)

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return Lambda(self.parameter, args[0])

    def retyped(self, type: Type) -> "Lambda":
        """The same formula, for arguments of another type."""
        if type == self.parameter.type:
            return self
        name = self.parameter.name
        parameter = Name(fresh_name(name, self.free | type.free), type)
        return Lambda(parameter, self.body.substitute({name: parameter}))


class Call(Expr):
    """A word applied. Build one by calling the word, which checks the arguments."""

    def __init__(self, word: Signature, args: tuple[Expr, ...], type: Type, /) -> None:
        self.word, self.head, self.args, self.type = word, word.head, args, type
        if args:
            self.indices = parameters_of(args[0])[: word.index_count] if word.index_count else ()
            self.free = frozenset[str]().union(*[arg.free for arg in args])
            self.depth = 1 + max([arg.depth for arg in args])
            self.nodes = 1 + sum([arg.nodes for arg in args])

    def __str__(self) -> str:
        return self.word.shown(self)

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return self.word(*args)

    @cached_property
    def unfolded(self) -> Expr | None:
        return self.word.unfold(*self.args)


ZERO, ONE = Number(0), Number(1)
APPLICATIONS = ("apply", "member", "term")
"""The words that take a function, a family and a recurrence to its value at an index."""


def function_of(parameters: Sequence[Name], body: Expr) -> Expr:
    for parameter in reversed(parameters):
        body = Lambda(parameter, body)
    return body


def parameters_of(function: Expr) -> tuple[Name, ...]:
    return (function.parameter, *parameters_of(function.body)) if isinstance(function, Lambda) else ()


def body_of(function: Expr) -> Expr:
    """The value of a function in all its parameters."""
    return body_of(function.body) if isinstance(function, Lambda) else function


def spine(node: Expr) -> tuple[Expr, tuple[Expr, ...]]:
    """`a[i, j]` as `a` and `(i, j)`."""
    if node.head not in APPLICATIONS:
        return node, ()
    function, earlier = spine(node.args[0])
    return function, (*earlier, node.args[1])


def fresh_name(wanted: str, taken: Container[str]) -> str:
    name, count = wanted, 0
    while name in taken:
        count += 1
        name = f"{wanted}_{count}"
    return name


@remembered
def _substituted(node: Expr, changes: tuple[tuple[str, Expr], ...]) -> Expr:
    values = dict(changes)
    if isinstance(node, Name):
        return values.get(node.name) or Name(node.name, node.type.mapped(lambda e: e.substitute(values)))
    if not isinstance(node, Lambda):
        return node.rebuilt([arg.substitute(values) for arg in node.args])
    old, taken = node.parameter, node.free.union(*[value.free for value in values.values()])
    new = Name(fresh_name(old.name, taken), old.type.mapped(lambda e: e.substitute(values)))
    return Lambda(new, node.body.substitute(values if new is old else values | {old.name: new}))
