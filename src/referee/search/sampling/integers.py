"""The methods for claims about integers: each value in turn, and the convergents of continued fractions."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import numpy as np
from mpmath import mp

from referee.arithmetic import NoValue, Precise
from referee.language import Expr
from referee.search.certifying.certifier import QUICK, TOO_COSTLY
from referee.search.sampling.explorer import Explorer
from referee.search.sampling.tuning import SIMPLE
from referee.search.space import FAILURES, Candidate, Layout, SameChoices, reach_for
from referee.vocabulary import evaluate

_PERIODS = {"floor": 1, "ceil": 1, **dict.fromkeys(("sin", "cos", "tan", "cot"), mp.pi)}


def first_integer(layout: Layout, name: str) -> int:
    return int(np.clip(0, layout.low[0], layout.high[0])) if layout.width else layout.sizes[name]


def enumerate_in_floats(explorer: Explorer) -> Iterator[None]:
    """A claim about one integer may fail at one value alone, so each is tried in turn."""
    problem, name = explorer.problem, explorer.problem.claim.variables[0].name
    with suppress(*FAILURES):
        layout = problem.layout(SameChoices({name: 0}, None))
        first = following = first_integer(layout, name)
        while not explorer.is_too_costly(layout):
            reach = reach_for(2 * (following - first) + 16)
            layout = problem.layout(SameChoices({name: following}, None), reach)
            if (not layout.width and layout.sizes[name] != following) or (layout.high < following).any():
                return
            many = min(explorer.room(layout, explorer.budget.per_batch), 16 + following - first)
            values = following + np.arange(int(many))
            explorer.attempt(problem.at(layout, values[:, None][:, : layout.width] * 1.0))
            following += len(values)
            yield


def enumerate_exactly(explorer: Explorer) -> Iterator[None]:
    """Floats lose the last digits of a large integer, so each value is also examined exactly in turn."""
    variable, certifier = explorer.problem.claim.variables[0], explorer.certifier
    if layout := explorer.layout(1):
        low = first_integer(layout, variable.name)
        for n in count(low):
            with suppress(NoValue):
                layout = explorer.problem.layout(SameChoices({variable.name: n}, None), reach_for(n - low))
                batch = explorer.problem.at(layout, np.full((1, layout.width), float(n)))
                if layout.sizes.get(variable.name, n) != n or (batch.points != n).any():
                    return
                if explorer.is_too_costly(layout):
                    return
                if explorer.attempt(batch):
                    point = Candidate(layout, batch.points[0])
                    if certifier.certify(point, QUICK, explorer.allowance).reason == TOO_COSTLY:
                        return
            yield


def try_convergents(explorer: Explorer) -> Iterator[None]:
    """`floor(a*n)` and `sin(a*n)` misbehave at the denominators of the convergents of a/period."""
    for node in explorer.problem.claim.conclusion.walk():
        if node.head in _PERIODS and len(node.free) == 1 and (layout := explorer.layout(3)):
            for leaf in (leaf for leaf in layout.leaves if leaf.integer and {leaf.name} == node.free):
                with suppress(*FAILURES):
                    row = explorer.draw(layout, 1, SIMPLE).points[0]
                    for denominator in _denominators(node, leaf.name):
                        row = np.where(np.arange(layout.width) == leaf.place.start, denominator, row)
                        if leaf.bounds[0] <= denominator <= leaf.bounds[1]:
                            explorer.certifier.certify(Candidate(layout, row))
                            yield


def _denominators(node: Expr, name: str) -> list[int]:
    system, found, (before, last) = Precise(120), [], (0, 1)
    if any(part.is_function for part in node.walk()):
        return []
    with system.active():
        first, second = (evaluate(node.args[0], system, {name: mp.mpf(10**40 + k)}) for k in (0, 1))
        rest = mp.frac(mp.re(second - first) / _PERIODS[node.head])
        while rest > 1e-20 and last < 2**53:
            found.append(last)
            before, last, rest = last, before + last * int(1 / rest), mp.frac(1 / rest)
    return found
