"""Why a statement is true or false at a point: the comparisons that decide it, with their sides."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from flint import arb

from referee.arithmetic import NoValue, Truth, Undecided, Value
from referee.arithmetic.scalars import ZERO, Exact, Infinite, Scalar, equal, less
from referee.audit.as_typed import Show
from referee.audit.result import Link
from referee.language import Call, Claim, Expr
from referee.language.syntax import COMPARISONS
from referee.vocabulary import Frame
from referee.vocabulary.finite_domains import listing
from referee.vocabulary.oracles import optima
from referee.vocabulary.oracles.optima.binders import BOUNDS, as_attained, is_open
from referee.vocabulary.oracles.optima.certified import Problem
from referee.vocabulary.strictness import always_evaluated

_DIGITS = (6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70)
_LONGEST_EXACT = 15
_NEGLIGIBLE = 1e-9
_MOST_SHOWN = 4
_MOST_INDICES = 2000
_DECISIVE = {"and": Truth.FALSE, "all": Truth.FALSE, "or": Truth.TRUE, "any": Truth.TRUE}


@dataclass(frozen=True)
class _Atom:
    """A statement with no statement inside it, in the frame that binds its indices."""

    node: Expr
    frame: Frame
    at: dict[str, str]


def statement_links(claim: Claim, frame: Frame, show: Show) -> list[Link]:
    """Of a false statement, the links that make it so, the main one last. Of another, the tightest."""
    atoms = list(_deciding(_Atom(claim.conclusion, frame, {})))
    shown = atoms[-_MOST_SHOWN:] if frame(claim.conclusion) is Truth.FALSE else [min(atoms, key=_slack)]
    return [_link(claim, atom, show) for atom in shown]


def hypothesis_links(claim: Claim, frame: Frame, show: Show) -> Iterator[Link]:
    for hypothesis in claim.hypotheses:
        atoms = list(_deciding(_Atom(hypothesis, frame, {})))
        if any(atom.frame(atom.node) is not Truth.TRUE for atom in atoms):
            atoms = [_Atom(hypothesis, frame, {})]
        for atom in atoms if len(atoms) <= _MOST_SHOWN else [min(atoms, key=_slack)]:
            yield _link(claim, atom, show)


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
    decisive = _DECISIVE.get(node.word.spelling)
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
    if node.head in ("for_all", "exists") and (members := listing(node.ends[0], node.args[0].free)):
        first, last = (frame.system.integer(frame(end)) for end in (members.first, members.last))
        places = (frame.system.number(k) for k in range(first, min(last + 1, first + _MOST_INDICES)))
        values = (frame.bind({members.index.name: k})(members.member) for k in places)
        name = node.indices[0].name
        return [
            _Atom(node.body, frame.bind({name: x}), whole.at | {name: written(x, numeral)}) for x in values
        ]
    if is_open(node):
        problem = optima.solved(frame, node)
        there = problem.point and problem.at(problem.point)
        if not there or there(problem.nest.body) is not frame(node):
            return []
        return [_Atom(problem.nest.body, there, whole.at | _inner_point(problem))]
    if node.head == "if":
        inner = [node.args[0 if frame(node.args[1]).decided() else 2]]
    elif node.head in ("and", "or", "not", "iff"):
        inner = list(node.args)
    else:
        inner = [node.unfolded] if node.unfolded else []
    return [replace(whole, node=part) for part in inner]


def written(value: Value, entry: Callable[[Scalar], str]) -> str:
    """A number, a vector or a matrix. One with a single entry is written as that."""
    rows = [", ".join(map(entry, row)) for row in np.atleast_2d(value)]
    rows = rows if np.shape(value)[1:] in ((), (1,)) else [f"[{row}]" for row in rows]
    return f"[{', '.join(rows)}]" if np.size(value) > 1 else rows[0]


def _inner_point(problem: Problem) -> dict[str, str]:
    pairs = zip(problem.nest.variables, problem.point, strict=False)
    return {name.name: written(x, numeral) for (name, _), x in pairs}


def _best_points(atom: _Atom) -> dict[str, str]:
    """Where each optimum in a comparison is attained, or nearly so."""
    found: dict[str, str] = {}
    for node in (as_attained(part) or part for part in always_evaluated(atom.node)):
        if is_open(node) and node.head in (*BOUNDS, "attained"):
            assert isinstance(node, Call)
            with suppress(NoValue, Undecided):
                found = _inner_point(optima.solved(atom.frame, node)) | found
    return found


def _by_bounds(atom: _Atom) -> tuple[tuple[Scalar, Scalar], tuple[Scalar, Scalar]] | None:
    """Bounds on the sides, where an optimum is known on one side only."""
    if isinstance(atom.frame, optima.Bounding) and atom.node.head in COMPARISONS:
        with suppress(NoValue, Undecided):
            return atom.frame.bounds(atom.node.args[0]), atom.frame.bounds(atom.node.args[1])
    return None


def _sides(atom: _Atom) -> tuple[str, Scalar, Scalar] | None:
    """The values that are compared. Of two matrices, the entries that differ most, and where they stand."""
    if atom.node.head not in COMPARISONS:
        return None
    try:
        left, right = map(atom.frame, atom.node.args)
    except (NoValue, Undecided):
        return None
    if np.size(left) == 1:
        return "", np.ravel(left)[0], np.ravel(right)[0]
    pairs = ((f"[{i + 1}, {j + 1}]", entry, right[i, j]) for (i, j), entry in np.ndenumerate(left))
    return max(pairs, key=lambda pair: (pair[1].ball - pair[2].ball).abs_lower())


def _slack(atom: _Atom) -> float:
    """The relative distance between the sides. An equation comes last, as it is always tight."""
    sides = _sides(atom)
    if not sides or atom.node.head == "==" or any(isinstance(side, Infinite) for side in sides):
        return np.inf
    left, right = sides[1].ball.mid(), sides[2].ball.mid()
    return float(abs(left - right) / (abs(left) + abs(right))) if left != right else 0.0


def _link(claim: Claim, atom: _Atom, show: Show) -> Link:
    truth = atom.frame(atom.node)
    holds = None if truth is Truth.UNKNOWN else truth is Truth.TRUE
    if atom.node.head == "is_psd" and atom.node.args[0].known("hermitian"):
        least = claim.scope.lexicon.functions["eig_min"](atom.node.args[0])
        atom = replace(atom, node=claim.scope.lexicon.operators[">="](least, claim.scope.read("0")))
    atom = replace(atom, at=_best_points(atom) | atom.at)
    link = Link(text=show(atom.node), holds=holds, at=atom.at)
    sides, words = _sides(atom), ["", ""]
    if not sides and (bounds := _by_bounds(atom)):
        is_below = less(bounds[1][0], bounds[0][1]) is not Truth.TRUE
        sides = "", bounds[0][is_below], bounds[1][not is_below]
        words = ["at most ", "at least "][:: 1 if is_below else -1]
        words = [word * (low is not high) for word, (low, high) in zip(words, bounds, strict=True)]
    if not sides:
        return link
    entry, left, right = sides
    texts = [f"({text}){entry}" if entry else text for text in map(show, atom.node.args)]
    sign = _sign(left, right)
    apart = (n for n in _DIGITS if numeral(left, n) != numeral(right, n))
    digits = _DIGITS[0] if sign in ("==", "~") else next(apart, _DIGITS[0])
    return replace(
        link,
        at=atom.at | ({"entry": entry} if entry else {}),
        left=texts[0],
        right=texts[1],
        left_value=words[0] + numeral(left, digits),
        right_value=words[1] + numeral(right, digits),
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
