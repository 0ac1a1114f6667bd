"""Reads a user's weights or filter from a file. Nothing is unpickled, and no cell is dropped unsaid."""

import csv
import json
import re
import zipfile
import zlib
from cmath import isfinite
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.language import ClaimError, did_you_mean

MAX_TEXT_BYTES = 256 * 2**20
_KEYS_LISTED = 40
_OTHER_FORMATS = {".pt", ".pth", ".pkl", ".pickle", ".ckpt", ".bin", ".mat", ".h5", ".xls", ".xlsx", ".ods"}
# Neither a failed cell, such as #DIV/0! in any language, nor the sign in `50 %` starts a comment.
_FAILED = r"((?=\S*[A-ZÀ-ÞА-Я])[^\s,;a-zß-ÿа-я]+|#+)\s*([,;\t]|$)"
_COMMENT = re.compile(rf"(^|\s)#(?!N/A|{_FAILED}).*|^\s*%.*|\s%+ *[^\W\d].*|^sep=.$")
_LABEL = re.compile(r"(?![-+.#\d]|(n/?a|nan|inf(inity)?|null|none)$)(\W*[^\W\d]|.*[^\W\d]{2})", re.IGNORECASE)
_DECIMAL_COMMAS = re.compile(r"([-+]?\d+(,\d+)?(e[-+]?\d+)?(,?\s+|,?$))+", re.IGNORECASE)


class Table(NamedTuple):
    cells: NDArray[Any]
    """An array as it was stored, or the cells of text below its header. A blank line is a row of ""."""
    lines: Sequence[int] = ()
    header: Sequence[str] = ()
    column_names: Sequence[str] = ()
    row_names: Sequence[str] = ()

    @property
    def filled(self) -> list[int]:
        return [i for i, row in enumerate(self.cells) if not self.lines or any(row)]

    def numbers(self, rows: Sequence[int], columns: Sequence[int]) -> NDArray[Any]:
        if not self.lines:
            return self.cells[np.ix_(rows, columns)]
        table = np.array([[_number(self.lines[i], self.cells[i, j]) for j in columns] for i in rows])
        return table if table.imag.any() else table.real


def read_table(path: Path, key: str | None, decimal_comma: bool, has_columns: bool) -> Table:
    """`key` chooses among several arrays. With `has_columns`, the lines `0,5` and `1,25` are two columns."""
    readers = {".npy": _from_numpy, ".npz": _from_numpy, ".safetensors": _from_safetensors}
    if path.suffix.lower() in _OTHER_FORMATS:
        raise ClaimError("this format is not read. Save the array as .npy, .npz, .safetensors or CSV.")
    try:
        if reader := readers.get(path.suffix.lower()):
            return Table(_checked(reader(path, key)))
        _refuse_key(key)
        return _table(_lines(path), decimal_comma, has_columns)
    except (OSError, csv.Error) as error:
        raise ClaimError(getattr(error, "strerror", None) or str(error)) from error
    except MemoryError as error:
        raise ClaimError("the array does not fit in memory") from error


def _checked(array: NDArray[Any]) -> NDArray[Any]:
    if not np.can_cast(array.dtype, np.clongdouble):
        raise ClaimError(f"the array holds {array.dtype}, not numbers")
    if array.size == 0:
        raise ClaimError(f"the array is empty: its shape is {array.shape}")
    array = array.astype(np.complex128 if array.dtype.kind == "c" else np.float64)
    if len(faults := np.argwhere(~np.isfinite(np.atleast_1d(array)))):
        place = ", ".join(str(index + 1) for index in faults[0])
        raise ClaimError(f"entry ({place}) is {np.atleast_1d(array)[*faults[0]]}, which is not finite")
    return array


def _chosen(keys: Sequence[str], key: str | None, shape: Callable[[str], Sequence[int]]) -> str:
    if key in keys or (key is None and len(keys) == 1):
        return keys[0] if key is None else key
    if not keys:
        raise ClaimError("the file holds no arrays")
    listed = [f"  {name}  {tuple(shape(name))}" for name in keys[:_KEYS_LISTED]]
    more = [f"  and {len(keys) - _KEYS_LISTED} more"] if len(keys) > _KEYS_LISTED else []
    problem = "there are several arrays." if key is None else f"there is no `{key}`."
    hint = f"{problem} {did_you_mean(key or '', keys)}".strip()
    raise ClaimError("\n".join([f"{hint} Choose one with --key:", *listed, *more]))


def _refuse_key(key: str | None) -> None:
    if key is not None:
        raise ClaimError("the file holds one array, with no name. Leave out --key.")


def _from_numpy(path: Path, key: str | None) -> NDArray[Any]:
    try:
        with path.open("rb") as file:
            stored = np.load(file, allow_pickle=False)
            if isinstance(stored, np.ndarray):
                _refuse_key(key)
                return stored
            return np.asarray(stored[_chosen(stored.files, key, lambda name: np.shape(stored[name]))])
    except ClaimError:
        raise
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        if "pickle" in str(error):
            raise ClaimError("this is no array of numbers, and pickled objects are never loaded") from error
        raise ClaimError(f"the file is damaged: {error}") from error


def _from_safetensors(path: Path, key: str | None) -> NDArray[Any]:
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, framework="numpy") as stored:
            name = _chosen(stored.keys(), key, lambda name: stored.get_slice(name).get_shape())
            return np.asarray(stored.get_tensor(name))
    except (SafetensorError, TypeError, AttributeError) as error:
        raise ClaimError(f"the tensor cannot be read: {error}") from error


def _lines(path: Path) -> dict[int, str]:
    """Each line by its number, without its comment. A line that is only a comment is left out."""
    with path.open("rb") as file:
        data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise ClaimError(f"text may have at most {MAX_TEXT_BYTES >> 20} MB. Save the array as .npy.")
    text = data.decode(json.detect_encoding(data), errors="replace").replace("\N{MINUS SIGN}", "-")
    if "\0" in text:
        raise ClaimError("this is not text. A binary file must end in .npy, .npz or .safetensors.")
    lines = (_COMMENT.subn("", line) for line in re.split(r"\r*\n|\r", text.rstrip("\x1a")))
    return {k: line.replace(" %", "%") for k, (line, cut) in enumerate(lines, 1) if line.strip() or not cut}


def _table(lines: dict[int, str], decimal_comma: bool, has_columns: bool) -> Table:
    rows = _split(lines, decimal_comma)
    filled = [k for k, cells in rows.items() if any(cells)]
    header = [*takewhile(lambda k: _is_heading(rows[k]), filled)]
    if not (body := filled[len(header) :]):
        raise ClaimError("the file holds no numbers")
    if not decimal_comma:
        _refuse_doubtful_commas({k: lines[k].strip() for k in body}, rows, has_columns)
    # pandas numbers its rows, and perhaps its columns, and leaves the corner between them blank.
    if not rows[body[0]][0] and _counts(rows[body[0]][1:]) and _counts([rows[k][0] for k in body[1:]]):
        header.append(body.pop(0))
    above, names, width = rows[header[-1]] if header else [], [rows[k][0] for k in body], len(rows[body[0]])
    above = ["", *above] if len(above) == width - 1 > 0 and _counts(names) else above  # As R writes it.
    is_named = all(map(_LABEL.match, names)) or (above[:1] == [""] and width > 1 and _counts(names))
    for k in body:
        if len(rows[k]) != width:
            raise ClaimError(f"line {k} has {len(rows[k])} values, but line {body[0]} has {width}")
        if not is_named and _LABEL.match(rows[k][0]):  # A total, say, which --column would take for a tap.
            _number(k, rows[k][0])
        if decimal_comma and "." in "".join(rows[k][is_named:]):
            raise ClaimError(f"line {k} has a point", "With --decimal-comma, no number may have one.")
    # Above a single column, a blank line may be a missing value, unless it sets off a comment.
    is_layout = width > 1 or any(k not in lines for k in range(max(header, default=1), body[0]))
    below = (k for k in rows if max(header, default=0) < k <= body[-1])
    kept = [*dropwhile(lambda k: is_layout and not lines[k].strip(" "), below)]
    cells = np.array([rows[k] if any(rows[k]) else [""] * width for k in kept], dtype=object)
    titles = (above if len(above) == width else [])[is_named:]
    return Table(cells[:, is_named:], kept, [lines[k].strip() for k in header], titles, names * is_named)


def _split(lines: dict[int, str], decimal_comma: bool) -> dict[int, list[str]]:
    """Each line is split as the last line of numbers is. Margins that several lines leave empty are cut."""
    last = next((line.strip() for line in reversed(lines.values()) if re.search(r"\d", line)), "")
    mark = next((c for c in (";\t" if decimal_comma and '"' not in last else ";\t,") if c in last), " ")
    texts = {k: re.sub(r",?(\s+|$)", " ", line).strip() if mark == " " else line for k, line in lines.items()}
    rows = {k: next(csv.reader([text], delimiter=mark, skipinitialspace=True)) for k, text in texts.items()}
    used = [(k, j) for k, cells in rows.items() for j, cell in enumerate(cells) if cell.strip()] or [(0, 0)]
    left, right = min(j for _, j in used) * (used[0][0] != used[-1][0]), max(j for _, j in used)
    return {k: [cell.strip() for cell in cells[left : right + 1]] for k, cells in rows.items()}


def _is_heading(cells: list[str]) -> bool:
    return all(map(_LABEL.match, cells[:2])) or all(map(_LABEL.match, filter(None, cells)))


def _counts(cells: list[str]) -> bool:
    return bool(cells) and any(cells == [str(start + k) for k in range(len(cells))] for start in (0, 1))


def _refuse_doubtful_commas(lines: dict[int, str], rows: dict[int, list[str]], has_columns: bool) -> None:
    """A comma inside a cell is a decimal comma, unless it may as well separate thousands or columns."""
    text, inside = "\n".join(lines.values()), [cell for k in lines for cell in rows[k] if "," in cell]
    may_be_columns = not re.search(r"(?m)^-0,|,0\d| ", text)
    may_be_decimal = "\t" not in text and all(map(_DECIMAL_COMMAS.fullmatch, lines.values()))
    if may_be_decimal and not (may_be_columns and has_columns):
        other = "say which to read: --column N, or --row N" if may_be_columns else "give each a decimal point"
        other = f"If it separates numbers, {other}."
    elif inside and ("." in text or all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for cell in inside)):
        other = "If it separates thousands, delete it."
    else:
        return
    if k := next((k for k, line in lines.items() if re.search(r"\d,\d", line)), 0):
        remedy = f"If it is a decimal comma, add --decimal-comma. {other}"
        raise ClaimError(f"line {k}: the comma in `{lines[k][:40]}` is ambiguous", remedy)


def _number(line: int, cell: str) -> complex:
    if not cell:
        raise ClaimError(f"line {line}: a cell is empty", "Write 0 if it stands for a value, or delete it.")
    # MATLAB and spreadsheets write i for j, and may space the parts; Fortran writes D for e.
    text = re.sub(r"(?<=[\d.])[dD](?=[-+]?\d)", "e", re.sub(r" *([-+]) *", r"\1", cell))
    text = re.sub(r"(?<=[\d.])i", "j", text).replace(",", ".")
    # Python would take an accountant's (5) for 5, j for 1j, and the 000 of 1 000 for 0.
    with suppress(ValueError):
        if not re.fullmatch(r"\([^j]*\)|\W*[jJ]|0\d\d(\.\d*)?", text) and isfinite(number := complex(text)):
            return number
    problem = f"line {line}: `{cell[:40]}` is not a finite number"
    raise ClaimError(problem, "Write numbers with no unit or thousands separator, and # before other text.")
