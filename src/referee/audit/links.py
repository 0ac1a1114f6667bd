"""Why a statement is true or false at a point: the comparisons that decide it, with their sides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from flint import arb

from referee.arithmetic import NoValue, Truth, Undecided
from referee.arithmetic.scalars import ZERO, Exact, Infinite, Scalar, equal, less
from referee.audit.result import Link
from referee.language import Call, Claim, Expr
from referee.language.syntax import COMPARISONS
from referee.vocabulary import Frame

_DIGITS = (6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70)
_LONGEST_EXACT = 15
_NEGLIGIBLE = 1e-9
_MOST_SHOWN = 4
_MOST_INDICES = 2000


@dataclass(frozen=True)
class _Atom:
    """A statement with no statement inside it, in the frame that binds its indices."""

    node: Expr
    frame: Frame
    at: dict[str, str]


def statement_links(claim: Claim, frame: Frame) -> list[Link]:
    """Of a false statement, the links that make it so, the main one last. Of another, the tightest."""
    atoms = list(_deciding(_Atom(claim.conclusion, frame, {})))
    shown = atoms[-_MOST_SHOWN:] if frame(claim.conclusion) is Truth.FALSE else [min(atoms, key=_slack)]
    return [_link(claim, atom) for atom in shown]


def hypothesis_links(claim: Claim, frame: Frame) -> Iterator[Link]:
    for hypothesis in claim.hypotheses:
        atoms = list(_deciding(_Atom(hypothesis, frame, {})))
        if any(atom.frame(atom.node) is not Truth.TRUE for atom in atoms):
            atoms = [_Atom(hypothesis, frame, {})]
        for atom in atoms if len(atoms) <= _MOST_SHOWN else [min(atoms, key=_slack)]:
            yield _link(claim, atom)


def _deciding(whole: _Atom) -> Iterator[_Atom]:
    node, frame = whole.node, whole.frame
    assert isinstance(node, Call)
    try:
        parts = _parts(whole)
    except (NoValue, Undecided):
        parts = []
    if not parts:
        yield whole
        return
    # One false part decides `and`, and one true part decides `or`. Otherwise every part counts.
    decisive = {"and": Truth.FALSE, "all": Truth.FALSE, "or": Truth.TRUE, "any": Truth.TRUE}.get(node.head)
    if frame(node) is decisive:
        parts = list(islice((part for part in parts if part.frame(part.node) is decisive), 1))
    yield from [atom for part in parts for atom in _deciding(part)] or [whole]


def _parts(whole: _Atom) -> list[_Atom]:
    node, frame = whole.node, whole.frame
    assert isinstance(node, Call)
    if node.head in ("all", "any"):
        first, last = (frame.system.integer(frame(end)) for end in node.args[1:])
        name = node.indices[0].name
        return [
            _Atom(node.body, frame.bind({name: frame.system.number(k)}), whole.at | {name: str(k)})
            for k in range(first, min(last + 1, first + _MOST_INDICES))
        ]
    if node.head == "if":
        inner = [node.args[0 if frame(node.args[1]).decided() else 2]]
    elif node.head in ("and", "or", "not", "iff"):
        inner = list(node.args)
    else:
        inner = [node.unfolded] if node.unfolded else []
    return [replace(whole, node=part) for part in inner]


def _sides(atom: _Atom) -> tuple[str, Scalar, Scalar] | None:
    """The values that are compared. Of two matrices, the entries that differ most, and where they stand."""
    if atom.node.head not in COMPARISONS:
        return None
    try:
        left, right = map(atom.frame, atom.node.args)
    except (NoValue, Undecided):
        return None
    if not isinstance(left, np.ndarray):
        return "", left, right
    pairs = ((f"[{i + 1}, {j + 1}]", entry, right[i, j]) for (i, j), entry in np.ndenumerate(left))
    return max(pairs, key=lambda pair: (pair[1].ball - pair[2].ball).abs_lower())


def _slack(atom: _Atom) -> float:
    """The relative distance between the sides. An equation comes last, as it is always tight."""
    sides = _sides(atom)
    if not sides or atom.node.head == "==" or any(isinstance(side, Infinite) for side in sides):
        return np.inf
    left, right = sides[1].ball.mid(), sides[2].ball.mid()
    return float(abs(left - right) / (abs(left) + abs(right))) if left != right else 0.0


def _link(claim: Claim, atom: _Atom) -> Link:
    truth = atom.frame(atom.node)
    holds = None if truth is Truth.UNKNOWN else truth is Truth.TRUE
    if atom.node.head == "is_psd" and atom.node.args[0].known("hermitian"):
        least = claim.scope.lexicon.functions["eig_min"](atom.node.args[0])
        atom = replace(atom, node=claim.scope.lexicon.operators[">="](least, claim.scope.read("0")))
    link = Link(text=claim.show(atom.node), holds=holds, at=atom.at)
    if not (sides := _sides(atom)):
        return link
    entry, left, right = sides
    texts = [f"({text}){entry}" if entry else text for text in map(claim.show, atom.node.args)]
    sign = _sign(left, right)
    apart = (n for n in _DIGITS if numeral(left, n) != numeral(right, n))
    digits = _DIGITS[0] if sign in ("==", "~") else next(apart, _DIGITS[0])
    return replace(
        link,
        at=atom.at | ({"entry": entry} if entry else {}),
        left=texts[0],
        right=texts[1],
        left_value=numeral(left, digits),
        right_value=numeral(right, digits),
        sign=sign,
        gap="" if sign == "~" else numeral(ZERO if sign == "==" else abs(left - right)),
    )


def _sign(left: Scalar, right: Scalar) -> str:
    if (same := equal(left, right)) is not Truth.FALSE:
        return "==" if same is Truth.TRUE else "~"
    if not (left.is_real and right.is_real):
        return "!="
    return "<" if less(left, right) is Truth.TRUE else ">" if less(right, left) is Truth.TRUE else "!="


def numeral(value: Scalar, digits: int = _DIGITS[0], *, fractions: bool = True) -> str:
    """Exact if that is short, and otherwise rounded to at most `digits` digits, all of them certain."""
    if isinstance(value, Infinite):
        return repr(value)
    if value.is_real:
        exact = str(value.re) if isinstance(value, Exact) and value.bits < 64 else ""
        is_shown = 0 < len(exact) <= _LONGEST_EXACT and (fractions or "/" not in exact)
        return exact if is_shown else _decimal(value.ball.real, digits)
    real, imaginary = (numeral(part, digits, fractions=fractions) for part in (value.real, value.imag))
    imaginary += "*1j" if "/" in imaginary else "j"
    if imaginary == "0j" or real == "0":
        return real if imaginary == "0j" else imaginary
    return f"{real} - {imaginary[1:]}" if imaginary.startswith("-") else f"{real} + {imaginary}"


def _decimal(ball: arb, digits: int) -> str:
    """A wide ball about 0 is written as in `0e5`, which shows that no digit is known."""
    is_zero = ball.contains(arb(0)) and ball.rad() < _NEGLIGIBLE
    return "0" if is_zero else str(ball.str(digits, radius=False)).replace("e+", "e")
