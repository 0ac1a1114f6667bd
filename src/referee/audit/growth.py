"""A table to show beside a `limit` or `bounded` that was not decided. No verdict rests on it."""

from collections.abc import Iterator
from fractions import Fraction

from referee.arithmetic import NoValue, OutOfReach, Rigorous, Undecided
from referee.audit.links import numeral
from referee.audit.result import Table
from referee.audit.witness_text import as_text
from referee.check.formulas import in_numbers
from referee.check.witness import frame_at
from referee.language import Call, Claim, Expr, Number, Witness
from referee.language.sizes import constant
from referee.vocabulary import CORE, Frame
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.limits import work_grows

_DIGITS = 8
_STEPS = (1, 10, 100, 1000, 10**4, 10**5, 10**6)
_COSTLY_STEPS = (1, 2, 4, 8, 16, 32, 64)


def growth(claim: Claim, witness: Witness) -> list[Table]:
    """For each `limit` and `bounded` of the statement, its term as the index grows or nears its point."""
    system, at = Rigorous(64), as_text(witness)
    claim, witness = in_numbers(claim, witness)
    with system.active():
        frame = frame_at(claim, witness, system)
        return [
            Table(term=claim.show(node.body), index=node.indices[0].name, at=at, rows=(*_rows(frame, node),))
            for node in claim.conclusion.walk()
            if frame and isinstance(node, Call) and node.head in ("limit", "bounded")
            if node.free <= {variable.name for variable in claim.variables}
        ]


def _rows(frame: Frame, node: Call) -> Iterator[tuple[str, str]]:
    for step in _COSTLY_STEPS if work_grows(node) else _STEPS:
        try:
            index = frame(_index(node, step))
            term = frame.bind({node.indices[0].name: index})(node.body)
            yield numeral(index, fractions=False), numeral(term, _DIGITS, fractions=False)
        except OutOfReach:
            return
        except (NoValue, Undecided):
            continue


def _index(node: Call, step: int) -> Expr:
    point, signs = node.args[1], CORE.operators
    if is_infinity(point):
        return Number(step if point.head == "oo" else -step)
    if node.head == "bounded":
        return signs["+"](point, Number(step - 1))
    return signs["+"](point, Number((constant(node.args[2]) or Fraction(1)) / step))
