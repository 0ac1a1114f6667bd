"""The record of a word, which holds all that referee knows of it. Whatever walks a term asks the record."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from math import inf
from typing import Protocol

from flint import arb_series

from referee.arithmetic import NoValue, OutOfReach, System, Truth, Undecided, Value
from referee.arithmetic.expansions import Expansion
from referee.language import Call, ClaimError, Expr, Lexicon, Type
from referee.language.parser import parse
from referee.language.printing import to_syntax
from referee.language.sizes import constant, same_size
from referee.language.syntax import COMPARISONS
from referee.language.terms import body_of, fresh_name, function_of, parameters_of, remembered
from referee.vocabulary import facts
from referee.vocabulary.evaluator import Frame
from referee.vocabulary.strictness import ALWAYS as ALWAYS
from referee.vocabulary.template import Template, at_any_size

Meaning = Callable[..., Value]


def is_whole(x: str) -> str:
    return f"(im({x}) == 0 and floor(re({x})) == re({x}))"


def off_the_negative_axis(x: str) -> str:
    return f"(re({x}) > 0 or im({x}) != 0)"


@dataclass(frozen=True)
class Partial:
    """A word's partial derivative in one argument, as text about its parameters."""

    differential: str
    """The differential of the word, where `d` is that of the argument. It is empty if no words express it."""
    holomorphic: str = ALWAYS
    """Where the word, if it has a value, is holomorphic in the argument. It is empty if that is nowhere."""
    along_reals: str = ""
    """Where `differential` holds along a real variable. A word with a cut also needs a real argument."""


@dataclass(frozen=True)
class Monotone:
    """A closed interval of its last argument on which a word is real and monotone wherever it has a value."""

    first: float = -inf
    last: float = inf
    falling: bool = False
    even: bool = False
    """Whether the word is an even function, so that the interval from 0 to `oo` tells all about it."""
    provided: str = ALWAYS
    """What the other arguments must satisfy."""


class Tables(Protocol):
    """All that a word knows of its vocabulary."""

    is_own: bool
    lexicon: Lexicon
    kinds: dict[str, Callable[[Expr], Expr]]
    operators: dict[str, "Word"]
    functions: dict[str, "Word"]
    binders: dict[str, "Word"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Word:
    name: str
    spelling: str
    doc: str
    vocabulary: Tables = field(repr=False)
    parameter_names: tuple[str, ...]
    parameters: tuple[str, ...]
    """The kind of each argument, a key of `Vocabulary.kinds`. A last kind that ends in `...` repeats."""
    result: Type | Callable[..., Type] | None = None
    """The type, or a rule that takes the arguments. A definition that is not recursive needs none."""
    resolve: Callable[..., Expr | None] | None = None
    """It sees the arguments first, and may return another expression to stand for the call."""
    definition: str = ""
    """The word in terms of other words. It is the meaning in each system that has none of its own."""
    unfolding: Callable[..., Expr] | None = None
    """A definition that text cannot express, as a function of the arguments."""
    requires: str = ""
    """At finite arguments, the word has a value exactly when this holds. It is empty if that is unknown."""
    may_be_infinite: bool = False
    """Whether finite arguments can give `oo`."""
    partials: tuple[Partial | None, ...] = ()
    """The derivative in each parameter. It is None, or left out, where there is no rule."""
    real_where: str = ""
    """For a word that may not be real at real arguments, this is a condition under which it is."""
    elementary: str = ""
    """The word by `exp`, `log`, powers and cases, for calculus. It is equal wherever it has a value."""
    monotone: Monotone | None = None
    bounds: tuple[float, float] | None = None
    """At real arguments its values are real, and lie between these."""
    taylor: Callable[[arb_series], arb_series] | None = None
    """The word of a real power series. Without it, bisection works from `elementary` or from `partials`."""
    asymptotic: Callable[[Expansion], Expansion] | None = None
    """The word of an expansion that tends to infinity, with a bound on the remainder."""
    has_closed_form: bool = False
    """Whether the rule `identity` may rewrite it by the rule of its name in `closed_forms`."""
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    """Under the name of a number system, this has a function of the arguments' values."""
    shared: Meaning | None = None
    """The meaning in every other system, as a function of the system and the arguments' values."""
    lazy: Callable[[Frame, Call], Value] | None = None
    """The meaning of a word that evaluates its own arguments, as `if` and `sum` do."""
    index_count: int = 0
    """How many indices a word such as `sum` binds. The kind of its first argument is then that of a term."""
    oracle: str = ""
    """The procedure with no certificate that evaluates it. A sum needs it only over an infinite range."""
    notation: str = ""
    """How it is typeset if not as a call, such as `J_order(x)`, `‖A‖_F`, `A^-1`, `x!` or `A ⊗ B`."""
    sympy: str = ""
    """The name in SymPy of the function that has the same value at the same arguments."""
    numpy: str = ""
    """How a snippet computes it in float64: a format for the arguments, or the whole `def` of a function."""
    mpmath: str = ""
    """The same for a snippet in mpmath, where a matrix is still a NumPy array."""
    python: str = ""
    """The same for both kinds of snippet. With none of the three, a snippet writes out the definition."""

    @property
    def head(self) -> str:
        """What the engine knows it by. An audit's word is never taken for one of ours of the same name."""
        return f"own {self.name}" if self.vocabulary.is_own else self.name

    @property
    def is_holomorphic(self) -> bool:
        """Whether it is so in some argument, away from its poles and cuts."""
        return any(rule and rule.holomorphic for rule in self.partials)

    @property
    def usage(self) -> str:
        repeats = ["..."] if self.parameters and self.parameters[-1].endswith("...") else []
        return f"{self.spelling}({', '.join([*self.parameter_names, *repeats])})"

    def __call__(self, *args: Expr) -> Expr:
        return self._applied(args)

    @remembered
    def _applied(self, args: tuple[Expr, ...]) -> Expr:
        indices = parameters_of(args[0]) if self.index_count and args else ()
        kinds = self._kinds(len(args), len(indices))
        if self.resolve and (resolved := self.resolve(*args)):
            return resolved
        operands = (body_of(args[0]), *args[1:]) if indices else args
        args = operands = tuple([self._coerced(arg, kind) for arg, kind in zip(operands, kinds, strict=True)])
        if indices:
            args = (function_of(indices, args[0]), *args[1:])
        return Call(self, args, self._type(operands))

    def _type(self, operands: tuple[Expr, ...]) -> Type:
        if self.result is None:
            return self._written_out(operands).type
        return self.result if isinstance(self.result, Type) else self.result(*operands)

    def shown(self, call: Call) -> str:
        return str(to_syntax(call))

    def unfold(self, *args: Expr) -> Expr | None:
        if not self.definition:
            return self.unfolding(*args) if self.unfolding else None
        args = tuple(map(self._coerced, args, self._kinds(len(args), 0)))
        unfolded = self._written_out(args)
        type = self.result(*args) if callable(self.result) else self.result or unfolded.type
        # A 1 x 1 matrix may have become a scalar on the way, or the reverse.
        return unfolded if type.kind == unfolded.type.kind else self.vocabulary.kinds[type.kind](unfolded)

    def _written_out(self, args: tuple[Expr, ...]) -> Expr:
        unfolded = self.read(self.definition, args)
        # A 1 x 1 argument would multiply a matrix of any size, as a scalar does.
        if any(map(facts.is_single, args)) and any(node.head == "scale" for node in unfolded.walk()):
            try:
                self.read(
                    self.definition, tuple(map(at_any_size, args, self.parameter_names, self.parameters))
                )
            except ClaimError:
                shapes = " and ".join(f"{arg.rows} x {arg.columns}" for arg in args if arg.is_matrix)
                remedy = (
                    "Shapes must agree for all sizes, and here a 1 x 1 matrix does not stand for a scalar."
                )
                raise ClaimError(f"in `{self.usage}`, the shapes {shapes} do not match", remedy) from None
        return unfolded

    def read(self, text: str, args: tuple[Expr, ...], **others: Expr) -> Expr:
        """Text about the word's parameters, at these arguments."""
        inner = dict(zip(self.parameter_names, args, strict=False)) | others
        return self._read(text, *inner.items())

    @remembered
    def _read(self, text: str, *parts: tuple[str, Expr]) -> Expr:
        kinds = zip(self.parameter_names, self.parameters, strict=True)
        reals = [name for name, kind in kinds if kind in ("real", "integer", "size")]
        try:
            return Template.of(self.vocabulary.lexicon, dict(parts), reals).read(text)
        except ClaimError as error:
            raise ClaimError(f"in `{self.usage}`, {error.problem}", error.remedy) from error

    def value(self, frame: Frame, call: Call) -> Value:
        """By its meaning in the frame's system, or else by its definition."""
        if self.lazy:
            return self.lazy(frame, call)
        meaning = self.meanings.get(frame.system.name)
        if not (meaning or self.shared or self.definition):
            raise OutOfReach(f"`{self.spelling}` has no meaning in {frame.system.name} arithmetic")
        # A call has no value where an argument has none, even one that the definition does not use.
        args = [*map(frame.__call__, call.args)]
        if not (meaning or self.shared):
            try:
                assert call.unfolded is not None
                return frame(call.unfolded)
            except RecursionError:
                raise OutOfReach(f"the definition of `{self.name}` goes too deep") from None
        try:
            return self.apply(frame.system, args)
        except Undecided:
            # An unbounded ball may be a true pole, which no precision would cure.
            if self.requires not in ("", ALWAYS):
                with suppress(Undecided):
                    if frame(self.read(self.requires, call.args)) is Truth.FALSE:
                        raise NoValue(f"`{call}` is not defined there") from None
            raise

    def apply(self, system: System, args: Sequence[Value]) -> Value:
        """The word's meaning at these values, before any fact of its type is used."""
        if meaning := self.meanings.get(system.name):
            return meaning(*args)
        if not self.shared:
            raise OutOfReach(f"`{self.spelling}` has no meaning in {system.name} arithmetic")
        return self.shared(system, *args)

    def _kinds(self, count: int, index_count: int) -> tuple[str, ...]:
        kinds = self.parameters
        if kinds and kinds[-1].endswith("...") and count >= len(kinds):
            kinds = kinds[:-1] + (kinds[-1].removesuffix("..."),) * (count - len(kinds) + 1)
        if count != len(kinds) or index_count != self.index_count:
            usage = self.doc if self.index_count else f"Its one form is `{self.usage}`. {self.doc}"
            raise ClaimError(f"`{self.spelling}` does not take these arguments", usage)
        return kinds

    def _coerced(self, arg: Expr, kind: str) -> Expr:
        try:
            return self.vocabulary.kinds[kind](arg)
        except ClaimError as error:
            needs_a_scalar = kind in ("scalar", "real") or self.spelling == "^"
            remedy = self._for_a_matrix(arg) if arg.is_matrix and needs_a_scalar else ""
            needer = f"`{self.spelling}` " if self.spelling else ""
            raise ClaimError(needer + error.problem, remedy or error.remedy) from None

    def _for_a_matrix(self, arg: Expr) -> str:
        """A remedy that names each thing that a function of scalars may mean for a matrix."""
        name = to_syntax(arg).as_operand() if arg.nodes < 40 else "(...)"
        i, j = (fresh_name(letter, arg.free) for letter in "ij")
        entry = f"{name}[{i}]" if constant(arg.columns) == 1 else f"{name}[{i}, {j}]"
        rows, columns = f"{i} in 1..{arg.rows}", f"{j} in 1..{arg.columns}"
        whole = _OF_A_SQUARE_MATRIX.get(self.spelling) if same_size(arg.rows, arg.columns) else None
        if self.spelling in COMPARISONS:
            each = f"{entry} {self.spelling} ..."
            each = f"all({each if constant(arg.columns) == 1 else f'all({each}, {columns})'}, {rows})"
        elif self.name not in self.vocabulary.functions and self.spelling not in ("/", "^"):
            return ""
        else:
            call = f"{self.spelling}({entry}{', ...' * (len(self.parameters) > 1)})"
            each = {"/": f".../{entry}", "^": f"{entry}^p"}.get(self.spelling, call)
            is_plain = len(self.parameters) == 1
            each = (
                f"each({self.spelling}, {arg if arg.nodes < 40 else '...'})"
                if is_plain
                else f"matrix({each}, {rows}, {columns})"
            )
        return f"Entry by entry, write `{each}`." + (
            f" {whole.format(arg if arg.nodes < 40 else '...')}." if whole else ""
        )


_OF_A_SQUARE_MATRIX = {
    **dict.fromkeys(COMPARISONS, "`A <= B` in the Loewner order is `A ⪯ B`, or `is_psd(B - A)`"),
    "exp": "The matrix exponential, which is another function, is `expm({})`",
    "log": "The matrix logarithm, which is another function, is `logm({})`",
    "sqrt": "The semidefinite root, which is another function, is `sqrtm({})`",
    "/": "A product with the inverse is written with `inv({})`",
}


def word_of(node: Expr) -> Word:
    assert isinstance(node, Call)
    assert isinstance(node.word, Word)
    return node.word


@cache
def reached(word: Word) -> frozenset[Word]:
    """Every word that the definition of `word` may lead to."""
    found: set[Word] = set()
    pending = [word]
    while pending:
        current = pending.pop()
        vocabulary = current.vocabulary
        for node in parse(current.definition).walk() if current.definition else ():
            tables = (
                (vocabulary.functions, vocabulary.binders) if node.form == "call" else (vocabulary.operators,)
            )
            fresh = {table[node.text] for table in tables if node.text in table} - found
            found |= fresh
            pending += fresh
    return frozenset(found)
