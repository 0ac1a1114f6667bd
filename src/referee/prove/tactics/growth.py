"""`bounded`, through a constant bound on the terms."""

from functools import partial

from referee.kernel.connectives import conjuncts, operator
from referee.language import Expr, Number
from referee.language.terms import ONE
from referee.prove.derivation import Derivation
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.terms import is_scalar_formula, throughout, written

_BOUNDS = (1, 10, 10**6)


def by_a_bound(prover: Prover, d: Derivation) -> None:
    """The bound is tried among a few numbers, and multiples of the first term."""
    calls = [part for part in conjuncts(d.goal.statement) if part.head == "bounded"]
    require(calls and is_scalar_formula(calls[0].body))
    prover.commit()
    call = calls[0]
    first = written("abs(x)", x=call.at(call.args[1])) if call.free else ONE
    bounds = [first, *(Number(bound) for bound in _BOUNDS)]
    prover.first(d, (partial(_within, prover, d, call, bound) for bound in dict.fromkeys(bounds)))


def _within(prover: Prover, d: Derivation, call: Expr, bound: Expr) -> None:
    fact = d.rule("growth", throughout(call, operator("<=", written("abs(x)", x=call.body), bound)))
    prover.show(d, d.context.instance(fact.use).args[0])
    prover.close(d, fact)
