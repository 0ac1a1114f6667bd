"""A claim of an audit: as text, and once it is read, as one that can be examined, evaluated and sampled."""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from mpmath import mp

from referee import language
from referee.arithmetic import Precise, Truth, Value
from referee.arithmetic.rigorous import PRECISIONS
from referee.audit.folder import Folder
from referee.audit.points import describe
from referee.audit.result import Point
from referee.audit.witness_text import completed, flattened, implied_sizes, indices_of, name_of
from referee.language import ClaimError, Expr, Statement, Witness, read_claim, within
from referee.language.claim_file import Entry
from referee.vocabulary import Vocabulary, evaluate, standard
from referee.vocabulary.sequences import Members

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


@dataclass(frozen=True)
class ClaimText:
    """A claim as text, and the folder whose code goes with it. This is what travels to a worker."""

    entry: Entry
    folder: Folder | None = None
    path: Path | None = field(default=None, compare=False)
    """Its claim file, if it has one."""

    def read(self) -> "LoadedClaim":
        return Catalogue({self.entry.id: self})[self.entry.id]


class ClaimTexts(dict[str, ClaimText]):
    """All those of an audit, by id. They go with each script to a worker, so they are pickled only once."""

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._pickled,)


@lru_cache(maxsize=8)
def _unpickled(data: bytes) -> ClaimTexts:
    return ClaimTexts(pickle.loads(data))


class Catalogue(Mapping[str, "LoadedClaim"]):
    """Claims that may refer to each other by id. Each is read when it is first asked for."""

    def __init__(self, written: Mapping[str, ClaimText]) -> None:
        self.written = ClaimTexts(written)
        self._claims: dict[str, LoadedClaim] = {}

    def __getitem__(self, id: str) -> "LoadedClaim":
        if id not in self._claims:
            self._claims[id] = LoadedClaim.read(self.written[id], self)
        return self._claims[id]

    def __contains__(self, id: object) -> bool:
        return id in self.written

    def __iter__(self) -> Iterator[str]:
        return iter(self.written)

    def __len__(self) -> int:
        return len(self.written)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LoadedClaim(language.Claim):
    written: ClaimText
    catalogue: Catalogue = field(repr=False)

    @classmethod
    def read(cls, written: ClaimText, catalogue: Catalogue) -> Self:
        entry, words = written.entry, written.folder.vocabulary if written.folder else standard()
        named = [entry.notes.file] if entry.notes.file else []
        with within(": ".join([*named, f"claim `{entry.id}`" if named else entry.id])):
            read = _understood(entry.id, entry.statement, entry.shared, entry.is_echo, words)
            with within("try"):
                tries = [completed(read, point) for point in entry.notes.tries]
        # A witness that was saved before the statement changed may no longer fit it.
        with suppress(ClaimError):
            if entry.saved is not None:
                tries.insert(0, completed(read, entry.saved))
        parts = (read.id, read.statement, read.variables, read.hypotheses, read.conclusion, read.scope)
        return cls(*parts, replace(entry.notes, tries=tuple(tries)), written=written, catalogue=catalogue)

    def __repr__(self) -> str:
        return f"<claim {self.id}: {self.statement.states}>"

    def examine(self, point: Mapping[str, Any], *, bits: int = PRECISIONS[-1]) -> Point:
        """What the claim does at one exact point, certified with up to `bits`: see `Point.outcome`.

        >>> import referee
        >>> str(referee.claim("x^2 >= x", let="x in real").examine({"x": "1/2"}))
        'x = 1/2: 1/4 < 1/2'
        """
        return describe(
            self, completed(self, point), [*(fewer for fewer in PRECISIONS if fewer < bits), bits]
        )

    def strategy(self, *, largest: int = 32) -> "SearchStrategy[Witness]":
        """Exact points for a Hypothesis test, with sizes up to `largest`. `arrays` gives NumPy's numbers."""
        from referee.search import strategy

        return strategy(self, largest=largest)

    def arrays(self, point: Mapping[str, Any]) -> dict[str, Any]:
        from referee.search import to_arrays

        return dict(to_arrays(self, completed(self, point)))

    @property
    def sides(self) -> tuple[Expr, ...]:
        """The terms of the statement from left to right, if it is a comparison or a chain of them."""
        links = self.conclusion.args if self.conclusion.head == "and" else (self.conclusion,)
        return tuple(dict.fromkeys(side for link in links for side in link.args))

    def evaluate(self, expression: str | Expr, values: Mapping[str, Any], digits: int = 50) -> Value:
        """In mpmath: a number, an `mp.matrix` or a `bool`. Text may use the claim's abbreviations.

        A value is a number, text, a list of rows or a matrix. Only those that are needed must be given, and
        they are not checked against their domains. Raises `ArithmeticError` where there is no value.
        """
        node = self.scope.read(expression) if isinstance(expression, str) else expression
        system, variables = Precise(digits), {variable.name: variable for variable in self.variables}
        with system.active():
            given = {
                key: self._precise(value, system, variables[name_of(key)].symbol.type.value.kind == "matrix")
                for key, value in flattened(self, values).items()
            }
            point: dict[str, Value] = {name: mp.mpf(n) for name, n in implied_sizes(self, given).items()}
            for name in {*map(name_of, values)}:
                members = Members({indices_of(key): v for key, v in given.items() if name_of(key) == name})
                point[name] = members if variables[name].symbol.is_function else members[()]
            if missing := sorted(node.free - point.keys()):
                raise ClaimError(f"`{missing[0]}` needs a value")
            found = evaluate(node, system, point)
            if isinstance(found, Truth):
                return found is Truth.TRUE
            return mp.matrix(found.tolist()) if isinstance(found, np.ndarray) else found

    def _precise(self, value: Any, system: Precise, is_matrix: bool) -> Value:
        def number(entry: Any) -> Value:
            if isinstance(entry, str):
                return evaluate(language.Scope(self.scope.lexicon).read(entry), system)
            return system.number(entry) if isinstance(entry, Fraction) else mp.convert(entry)

        given = np.array(value.tolist() if hasattr(value, "tolist") else value, dtype=object)
        table = np.array(np.frompyfunc(number, 1, 1)(given), dtype=object)
        return table.reshape(len(table) if table.ndim else 1, -1) if is_matrix else table.item()


@lru_cache(maxsize=2048)
def _understood(
    id: str, statement: Statement, shared: tuple[str, ...], is_echo: bool, words: Vocabulary
) -> language.Claim:
    """A worker meets a claim once for each stage, and once for each proof that may cite it."""
    return read_claim(statement, words.lexicon, id=id, shared=shared, is_echo=is_echo)
