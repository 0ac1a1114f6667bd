"""Points as people give them, and as people read them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import mpmath

from referee.arithmetic import NoValue, Rigorous, Undecided
from referee.arithmetic.rigorous import PRECISIONS
from referee.arithmetic.scalars import Exact
from referee.audit.links import hypothesis_links, statement_links
from referee.audit.result import Point
from referee.check import Examination, Outcome, examine
from referee.kernel.connectives import both, conjuncts
from referee.language import Claim, ClaimError, Name, Scope, Witness, did_you_mean, within
from referee.language.claim_file import written_point
from referee.language.parser import parse
from referee.language.points import read_point
from referee.language.sizes import constant
from referee.language.syntax import Syntax
from referee.vocabulary import evaluate

_LONGEST_MATRIX = 120
_MOST_ENTRIES = 10_000
_CHEAP = ("eye", "zeros", "ones", "diag")
"""A formula of these is worked out at once. Any other is left to a worker, which can be killed."""
_NAMING = re.compile(r"(?:^|[,;\s])\s*(\w+)\s*=(?!=)")


def completed(claim: Claim, point: Mapping[str, Any]) -> Witness:
    """A point in the form of a witness: each matrix a list of rows, and its sizes filled in."""
    symbols = {variable.name: variable.symbol for variable in claim.variables}
    values = {}
    for name, value in written_point({str(parse(k)): _plain(v) for k, v in point.items()}).items():
        if name not in symbols:
            remedy = did_you_mean(name, symbols, f"The variables are: {', '.join(symbols) or 'none'}.")
            raise ClaimError(f"`{name}` is not a variable", remedy)
        with within(name):
            values[name] = (
                _rows(claim, value) if symbols[name].is_matrix and isinstance(value, str) else value
            )
    for name, value in list(values.items()):
        if isinstance(value, list) and value:
            for size, length in zip(symbols[name].type.shape, (len(value), len(value[0])), strict=False):
                if isinstance(size, Name):
                    values.setdefault(size.name, str(length))
    if missing := [name for name in symbols if name not in values]:
        raise ClaimError(f"`{missing[0]}` needs a value", f"A point gives each of {', '.join(symbols)}.")
    read_point(claim, values)
    return {name: values[name] for name in symbols}


def typed_points(texts: Iterable[str]) -> list[dict[str, str]]:
    """Points as they are typed and as they are printed. A name that comes again starts the next point.

    >>> typed_points(["n = 1, W = diag(1, 0)", "x=2", "n = 3"])
    [{'n': '1', 'W': 'diag(1, 0)', 'x': '2'}, {'n': '3'}]
    """
    points: list[dict[str, str]] = []
    for text in texts:
        before, *parts = _NAMING.split(text)
        if before.strip() or not parts:
            raise ClaimError(f"`{text}` is not a point", 'Write `--at "x = 1/2, A = [[1, 0], [0, 2]]"`.')
        for name, value in zip(parts[::2], parts[1::2], strict=True):
            if not points or name in points[-1]:
                points.append({})
            points[-1][name] = value.strip()
    return points


def _plain(value: Any) -> Any:
    """NumPy's and Python's numbers as text. A float stands for exactly the number that it is."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    if isinstance(value, complex):
        return f"{_plain(value.real)} + ({_plain(value.imag)})*1j"
    if hasattr(value, "_mpf_") and mpmath.isfinite(value):  # mpmath's or SymPy's, which print fewer digits.
        return Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_)))
    with suppress(ValueError, OverflowError):
        return Fraction(value) if isinstance(value, float) else value
    return value


def _rows(claim: Claim, text: str) -> list[list[str]]:
    syntax = parse(text)
    if syntax.form == "call" and syntax.text == "diag" and len(syntax.parts) > 1:
        entries = list(enumerate(syntax.parts))
        return [[str(entry) if i == j else "0" for j, _ in entries] for i, entry in entries]
    if syntax.form == "list":
        return [[*map(str, row.parts if row.form == "list" else [row])] for row in syntax.parts]
    node = Scope(claim.scope.lexicon).read(syntax)
    if not node.is_matrix:
        return [[text]]
    rows, columns = (int(constant(size) or 0) for size in node.type.shape)
    if not 0 < rows * columns <= _MOST_ENTRIES:
        raise ClaimError(
            f"a matrix given by a formula needs a plain size, of at most {_MOST_ENTRIES} entries"
        )
    if all(part.form != "^" and (part.form != "call" or part.text in _CHEAP) for part in syntax.walk()):
        with suppress(NoValue, Undecided):
            table = evaluate(node, Rigorous())
            if all(isinstance(entry, Exact) for entry in table.flat):
                return [[f"{x.re} + {x.im}*1j" if x.im else str(x.re) for x in row] for row in table]
    numbers = [Syntax("number", str(k + 1)) for k in range(max(rows, columns))]
    return [[str(Syntax("index", parts=(syntax, i, j))) for j in numbers[:columns]] for i in numbers[:rows]]


def is_example(claim: Claim, point: Witness) -> bool:
    """Whether the hypotheses are certified at `point`, and the statement has a value that is not false."""
    for bits in PRECISIONS:
        if (outcome := examine(claim, point, [bits]).outcome) is not Outcome.UNSURE:
            return outcome in (Outcome.HOLDS, Outcome.TIED)
    return False


def without_value(claim: Claim, point: Witness) -> Point | None:
    """The point, if the statement is shown to have no value there, or a hypothesis while the rest hold."""
    if (found := examine(claim, point)).outcome is not Outcome.EXCLUDED:
        return explained(claim, point, found) if found.outcome is Outcome.NO_VALUE else None
    each = {
        part: examine(claim.stating(part, ()), point).outcome for part in conjuncts(both(*claim.hypotheses))
    }
    lacking = [part for part, outcome in each.items() if outcome is not Outcome.HOLDS]
    if not lacking or any(each[part] is not Outcome.NO_VALUE for part in lacking):
        return None
    reason = f"the hypothesis `{claim.show(lacking[0])}` has no value"
    return explained(claim, point, Examination(Outcome.NO_VALUE, reason))


def describe(claim: Claim, point: Witness, precisions: Sequence[int] = PRECISIONS) -> Point:
    return explained(claim, point, examine(claim, point, precisions))


def explained(claim: Claim, point: Witness, found: Examination) -> Point:
    parts: dict[str, Any] = {}
    if found.frame:
        with found.frame.system.active(), suppress(NoValue, Undecided):
            parts["hypotheses"] = tuple(hypothesis_links(claim, found.frame))
            *also, parts["link"] = statement_links(claim, found.frame)
            parts["also"] = tuple(also)
    return Point(values=point, text=as_text(point), outcome=found.outcome.value, reason=found.reason, **parts)


def as_text(point: Witness) -> str:
    """
    >>> as_text({"n": "1", "W": [["1", "0"], ["0", "0"]], "v": [["1"], ["2"]]})
    'n = 1, W = diag(1, 0), v = [1, 2]'
    """
    return ", ".join(f"{name} = {v if isinstance(v, str) else _matrix(v)}" for name, v in point.items())


def _matrix(rows: list[list[str]]) -> str:
    height, width = len(rows), len(rows[0])
    nonzero = {(i, j): entry for i, row in enumerate(rows) for j, entry in enumerate(row) if entry != "0"}
    if height * width > 4 and not nonzero:
        text = f"zeros({height}, {width})"
    elif height == width > 2 and nonzero == {(i, i): "1" for i in range(height)}:
        text = f"eye({height})"
    elif height == width > 1 and all(i == j for i, j in nonzero):
        text = f"diag({', '.join(rows[i][i] for i in range(height))})"
    elif height > width == 1:
        text = f"[{', '.join(row[0] for row in rows)}]"
    else:
        text = "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
    return text if len(text) <= _LONGEST_MATRIX else f"({height} x {width} matrix)"
