"""Constructs the members of a domain that no rational map reaches: minimisers and eigenvalues.

Each is the member that is nearest to a free point.
"""

from contextlib import suppress

import numpy as np

from referee.arithmetic import NoValue, Truth, Undecided, Value
from referee.arithmetic.rigorous import to_complex
from referee.language import Call, Expr, Variable
from referee.search.space.meter import MeteredFrame
from referee.vocabulary import CORE, Form, Frame, Word, domain_of
from referee.vocabulary.finite_domains import listing
from referee.vocabulary.oracles.optima import numerical
from referee.vocabulary.oracles.optima.certified import Optimum
from referee.vocabulary.over_domains import MINIMISERS

NEAREST = Form("nearest", "", ())


def is_constructed(domain: Expr) -> bool:
    return domain_of(domain) in (MINIMISERS, CORE.domains["eigvals"])


def construction(variable: Variable) -> tuple[Variable, Expr]:
    """The free point, and the member in terms of it."""
    symbol = variable.symbol
    field = "" if symbol.known("real") else "complex "
    name = f"{field}matrix" if symbol.is_matrix else field.strip() or "real"
    start = Variable.of(f"{variable.name}.start", CORE.domains[name](*symbol.type.shape))
    return start, _NEAREST(variable.within, start.symbol)


def _nearest(frame: Frame, call: Call) -> Value:
    domain, start = call.args[0], frame(call.args[1])
    if members := listing(domain):
        values = frame(members.member.args[0])
        if frame.system.batched:
            values, start = np.broadcast_arrays(values[..., 0], np.asarray(start)[..., None])
            return np.take_along_axis(values, abs(values - start).argmin(axis=-1)[..., None], -1)[..., 0]
        return min(values.flat, key=lambda value: abs(to_complex(value - start)))
    least = CORE.operators["inf"](*domain.args)
    assert isinstance(least, Call)
    if least.unfolded:
        return frame(CORE.operators["argmin"](*domain.args))
    if isinstance(frame, MeteredFrame):
        return frame.searched(least, lambda inner, noise: numerical.nearest_best(inner, least, start, noise))
    return _exact_minimiser(Optimum(frame, least), start)


def _exact_minimiser(optimum: Optimum, start: Value) -> Value:
    points = optimum.roundings(numerical.proposal(optimum.frame, optimum.call, start)[0])
    for point in (*map(optimum.on_the_peak, points[2:]), *points):
        with suppress(Undecided):
            frame = optimum.at(point)
            if frame and frame.system.equal(frame(optimum.nest.body), optimum.value) is Truth.TRUE:
                return point[0]
    if not optimum.point:
        raise NoValue("no minimiser was found")
    return optimum.point[0]


_NEAREST = Word(
    name="nearest member",
    spelling="nearest",
    doc="",
    vocabulary=CORE,
    parameter_names=("D", "x"),
    parameters=("domain", "value"),
    result=lambda domain, start: domain.type.of[0],
    lazy=_nearest,
)
