"""Refuses a range of integers that may be meant for a real interval."""

import re
from collections.abc import Iterable, Iterator, Sequence

from referee.language.errors import Ambiguous, ClaimError, Place
from referee.language.sizes import constant
from referee.language.syntax import Let, Syntax
from referee.language.terms import REAL, Call, Expr, Name

_WHOLE_BY_CUSTOM = re.compile(r"([i-nI-N])\1?([_\d]\w*)?|ell")
_REAL_BY_CUSTOM = re.compile(
    r"([xyz]|alpha|beta|gamma|eps(ilon)?|eta|theta|lambda|mu|xi|phi|omega)([_\d]\w*)?"
)
_OVER_ANY_SET = ("max", "min", "all", "any", "bounded")
"""Unlike a sum, these make as much sense over an interval as over its integers."""


def vet_variable(name: str, let: Let, ends: Sequence[Expr], uses: Sequence[Expr]) -> None:
    """`uses` are all the trees of the claim."""
    _vet_constant_ends(name, let.args, ends, let.place)
    variables = (
        node for end in ends if not end.known("integer") for node in end.walk() if isinstance(node, Name)
    )
    # `T in 1/eps..` is how a count is bounded below.
    has_real_end = not all(variable.known("integer") for variable in variables) and ends[1].head != "oo"
    if has_real_end and not (_WHOLE_BY_CUSTOM.fullmatch(name) or _is_used_as_whole(name, name, uses)):
        raise _real_ends(name, let.args, ends, let.place)


def vet_index(
    binder: Call, body: Syntax, written: Syntax, ends: Sequence[Expr], namesake: Expr | None
) -> None:
    """Its name, its ends or its use must show that it is whole. `namesake` is a variable that it hides."""
    name, word = written.parts[0].text, binder.word.spelling
    if written.is_range:
        _vet_constant_ends(name, written.parts[1:], ends, written.place)
    if written.is_range or word not in _OVER_ANY_SET:
        return
    is_named = (
        namesake.known("integer") if namesake and not namesake.is_matrix else _WHOLE_BY_CUSTOM.fullmatch(name)
    )
    has_whole_end = any(end.free and end.head != "as_integer" for end in ends)
    if is_named or (has_whole_end and not _REAL_BY_CUSTOM.fullmatch(name)):
        return
    if not _is_used_as_whole(binder.indices[0].name, name, [binder.body]):
        interval, integers = _spellings(name, written.parts[1:], ends)
        raise Ambiguous(
            f"`{word}` runs over the integers, and nothing shows that `{name}` is meant to be one",
            f"Write `{word}({body if len(str(body)) <= 60 else '...'}, {integers})` for the integers. "
            f"For the real interval, write `{interval}` in its place.",
            written.place,
        )


def _is_used_as_whole(name: str, written: str, trees: Iterable[Expr]) -> bool:
    try:
        as_if_real = [tree.substitute({name: Name(name, REAL)}) for tree in trees]
    except ClaimError:
        return True
    nodes = [node for tree in as_if_real for node in tree.walk()]
    kinds = (_must_be_whole,) if _REAL_BY_CUSTOM.fullmatch(written) else (_must_be_whole, _is_mostly_whole)
    return any(name in part.free for node in nodes for kind in kinds for part in kind(node))


def _must_be_whole(node: Expr) -> Iterator[Expr]:
    yield from node.type.shape
    match node.head, node.args:
        case "as_integer", (count,):
            yield count
        case "matrix_power", (base, count) if not base.known("psd"):
            yield count
        case "mod", (a, b) if constant(b) != 1 and (a.known("integer") or b.known("integer")):
            yield from (a, b)


def _is_mostly_whole(node: Expr) -> Iterator[Expr]:
    match node.head, node.args:
        case ("factorial", (count,)) | ("binomial", (_, count)):
            yield count
        case "^", (base, count) if (constant(base) or 0) < 0:
            yield count


def _vet_constant_ends(
    name: str, written: Sequence[Syntax], ends: Sequence[Expr], place: Place | None
) -> None:
    for text, end in zip(written, ends, strict=False):
        has_point = re.fullmatch(r"-?\d+\.\d+", str(text))
        if not end.free and (has_point or not (_is_whole(end) or text.names() == ["oo"])):
            raise _real_ends(name, written, ends, place)


def _is_whole(end: Expr) -> bool:
    end = end.args[0] if end.head == "as_integer" else end
    return end.known("integer") or ((value := constant(end)) is not None and value.denominator == 1)


def _real_ends(name: str, written: Sequence[Syntax], ends: Sequence[Expr], place: Place | None) -> Ambiguous:
    interval, integers = _spellings(name, written, ends)
    return Ambiguous(
        "`..` runs over integers, but its ends are written as real numbers",
        f"Write `{interval}` for the real interval, or `{integers}` for the integers.",
        place,
    )


def _spellings(name: str, written: Sequence[Syntax], ends: Sequence[Expr]) -> tuple[str, str]:
    """As an interval, and as its integers."""
    low, high = texts = [re.sub(r"(?<=\d)\.0+\b", "", str(end)) for end in written]
    first, last = (
        text if _is_whole(end) or text in ("oo", "-oo") else f"{rounding}({text})"
        for text, end, rounding in zip(texts, ends, ("ceil", "floor"), strict=False)
    )
    interval = f"{'(' if low == '-oo' else '['}{low}, {high}{')' if high == 'oo' else ']'}"
    return f"{name} in {interval}", f"{name} in {first}..{'' if last == 'oo' else last}"
