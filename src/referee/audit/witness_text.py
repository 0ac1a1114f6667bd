"""Points as people type them, and as they are printed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import Any

import mpmath
import numpy as np

from referee.arithmetic import NoValue, Rigorous, Undecided
from referee.arithmetic.scalars import Exact
from referee.audit.rules import as_rules, from_rule
from referee.check.formulas import in_numbers
from referee.language import Claim, ClaimError, Expr, Number, Scope, Witness, did_you_mean, within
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
_NAMING = re.compile(r"(?:^|[,;\s])\s*(\w+(?:\[[^\]=]*\])?)\s*=(?!=)")
_MOST_BY_NAME = 3
"""More members in a row than these are written as one list."""
_RUN = re.compile(r"(\w+\[(?:[^\]]*,)?)\s*(-?\d+)\.\.(-?\d+)\]")
"""As `a[0..5]` or `A[2, 1..4]`."""


def completed(claim: Claim, point: Mapping[str, Any]) -> Witness:
    """A point in the form of a witness: a key for each member, each matrix as rows, and sizes filled in."""
    variables = {variable.name: variable for variable in claim.variables}
    values = dict(written_point({key: _plain(value) for key, value in flattened(claim, point).items()}))
    for key, value in values.items():
        with within(key):
            if variables[name_of(key)].symbol.type.value.kind == "matrix" and isinstance(value, str):
                values[key] = _rows(claim, value)
    values = {name: str(size) for name, size in implied_sizes(claim, values).items()} | values
    if missing := [name for name, v in variables.items() if name not in values and not v.symbol.is_function]:
        raise ClaimError(f"`{missing[0]}` needs a value", f"A point gives each of {', '.join(variables)}.")
    read_point(*in_numbers(claim, values))
    return in_order(claim, values)


def name_of(key: str) -> str:
    return key.partition("[")[0]


def indices_of(key: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"-?\d+", key.partition("[")[2])))


def in_order(claim: Claim, point: Witness) -> Witness:
    """The variables as they are declared, and the members of a family by their indices."""
    names = [variable.name for variable in claim.variables]
    return {key: point[key] for key in sorted(point, key=lambda k: (names.index(name_of(k)), indices_of(k)))}


def flattened(claim: Claim, point: Mapping[str, Any]) -> dict[str, Any]:
    """With a key for each member of a family that is given as a list, or by index as `arrays` gives it."""
    variables, flat = {variable.name: variable for variable in claim.variables}, dict[str, Any]()
    point = {str(parse(key)): value for key, value in point.items()}
    whole = {k: Number(int(v)) for k, v in point.items() if re.fullmatch(r"-?\d{1,9}", str(v))}
    for key, value in point.items():
        if not (variable := variables.get(name_of(key))):
            remedy = did_you_mean(key, variables, f"The variables are: {', '.join(variables) or 'none'}.")
            raise ClaimError(f"`{name_of(key)}` is not a variable", remedy)
        at, count = indices_of(key), variable.symbol.type.arity
        if key != variable.name and (key != f"{variable.name}{list(at)}" or len(at) != count):
            example = f"{variable.name}{[1] * count or ''}"
            raise ClaimError(f"a point cannot give `{key}`", f"Write `{example}`, or a list for the whole.")
        if at or not count:
            members = [(key, value)]
        elif isinstance(value, Mapping):
            members = [(f"{key}{np.ravel(at).tolist()}", member) for at, member in value.items()]
        else:
            with within(key):
                members = [(f"{key}{list(at)}", v) for at, v in _members(variable.within, value, whole)]
        if twice := [key for key, _ in members if key in flat]:
            raise ClaimError(f"`{twice[0]}` is given twice")
        flat.update(members)
    return flat


def _ranges(domain: Expr) -> list[tuple[Expr, ...]]:
    """Of a family's domain, the ends of each index."""
    return [domain.ends, *_ranges(domain.body)] if domain.indices else []


def _members(domain: Expr, value: Any, whole: Mapping[str, Expr]) -> Iterator[tuple[tuple[int, ...], Any]]:
    if not domain.indices:
        # A claim file hands a flat list on as a column.
        if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
            value = value[0] if len(value) == 1 else f"[{', '.join(value)}]"
        yield (), value
        return
    if (first := constant(domain.ends[0].substitute(whole))) is None:
        raise ClaimError(f"its first index, `{domain.ends[0]}`, is not known", "Give each member by name.")
    for k, item in enumerate(_items(value), int(first)):
        inner = _members(domain.body, item, {**whole, domain.indices[0].name: Number(k)})
        yield from (((k, *at), member) for at, member in inner)


def _items(value: Any) -> list[Any]:
    if isinstance(value, str) and (syntax := parse(value)).form == "list":
        return [*map(str, syntax.parts)]
    if not isinstance(value := value.tolist() if hasattr(value, "tolist") else value, list | tuple):
        raise ClaimError("a family is a list of its members", "Write them in order, as in `[1, 0, 2]`.")
    return [*value]


def implied_sizes(claim: Claim, values: Mapping[str, Any]) -> dict[str, int]:
    """What the shapes of the matrices, and the last indices of the families, say of other variables."""
    sizes: dict[Expr, int] = {}
    for variable in claim.variables:
        keys = [key for key in values if name_of(key) == variable.name]
        last = map(max, zip(*map(indices_of, keys), strict=True))
        found = [*zip((end for _, end in _ranges(variable.within)), last, strict=False)]
        if keys and (shape := variable.symbol.type.value.shape) and len(rows := values[keys[0]]):
            found += zip(shape, (len(rows), len(rows[0])), strict=True)
        sizes = dict(found) | sizes
    return {v.name: sizes[v.symbol] for v in claim.variables if v.symbol in sizes}


def typed_points(texts: Iterable[str]) -> list[dict[str, str]]:
    """Points as they are typed and as they are printed. A name that comes again starts the next point.

    >>> typed_points(["n = 1, W = diag(1, 0)", "x=2", "n = 3"])
    [{'n': '1', 'W': 'diag(1, 0)', 'x': '2'}, {'n': '3'}]
    """
    points: list[dict[str, str]] = []
    for text in texts:
        for name, value in _assignments(text):
            given = _one_by_one(name, value.strip())
            if not points or given.keys() & points[-1].keys():
                points.append({})
            points[-1] |= given
    return points


def rules_of(point: Witness, name: str) -> list[tuple[str, str, range | None]]:
    """If a long family follows rules in `t`: each left side, its value, and the range of a rule."""
    text = as_text({key: value for key, value in point.items() if name_of(key) == name})
    found: list[tuple[str, str, range | None]] = []
    for key, value in _assignments(text) if " for t in " in text else ():
        rule = re.fullmatch(r"(.+) for t in (-?\d+)\.\.(-?\d+)", value := value.strip())
        found.append((key, rule[1], range(int(rule[2]), int(rule[3]) + 1)) if rule else (key, value, None))
    return [] if any(".." in key or value.endswith("matrix)") for key, value, _ in found) else found


def _assignments(text: str) -> list[tuple[str, str]]:
    before, *parts = _NAMING.split(text)
    if before.strip() or not parts:
        raise ClaimError(f"`{text}` is not a point", 'Write `--at "x = 1/2, A = [[1, 0], [0, 2]]"`.')
    return [*zip(parts[::2], parts[1::2], strict=True)]


def _one_by_one(name: str, value: str) -> dict[str, str]:
    if members := from_rule(name, value):
        return members
    if not (run := _RUN.fullmatch(name)):
        return {name: value}
    first, items = int(run[2]), _items(value)
    if len(items) != int(run[3]) - first + 1:
        raise ClaimError(f"`{name}` is given {len(items)} values")
    return {str(parse(f"{run[1]}{k}]")): item for k, item in enumerate(items, first)}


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


def without_brackets(claim: Claim, point: Witness) -> Witness:
    """With a number for each vector of length 1."""
    vectors = {v.name for v in claim.variables if v.symbol.type.value.shape[1:] == (Number(1),)}
    return {
        key: value[0][0] if name_of(key) in vectors and [*map(len, value)] == [1] else value
        for key, value in point.items()
    }


def as_text(point: Witness, *, by_rule: bool = True) -> str:
    """With `by_rule`, a long family whose members follow a rule is written as that rule.

    >>> as_text({"n": "1", "W": [["1", "0"], ["0", "0"]], "v": [["1"], ["2"]]})
    'n = 1, W = diag(1, 0), v = [1, 2]'
    >>> as_text({"a[0]": "1", "a[1]": "0", "a[2]": "0", "a[3]": "1/2", "A[1]": [["2"]]})
    'a[0..3] = [1, 0, 0, 1/2], A[1] = [[2]]'
    """
    parts: list[str] = []
    for _, group in groupby(point, lambda key: (name_of(key), indices_of(key)[:-1])):
        run = {key: point[key] for key in group}
        numbers = [value for value in run.values() if isinstance(value, str)]
        last = [k for key in run for k in indices_of(key)[-1:]]
        if by_rule and last and last[-1] - last[0] + 1 == len(run):
            texts = [v if isinstance(v, str) else _matrix(v) for v in run.values()]
            if rules := as_rules(next(iter(run)).removesuffix(f"{last[0]}]"), last[0], texts):
                parts.append(rules)
                continue
        if len(numbers) > _MOST_BY_NAME and last == [*range(last[0], last[0] + len(numbers))]:
            parts.append(f"{next(iter(run))[:-1]}..{last[-1]}] = [{', '.join(numbers)}]")
        else:
            parts += (f"{key} = {v if isinstance(v, str) else _matrix(v)}" for key, v in run.items())
    return ", ".join(parts)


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
