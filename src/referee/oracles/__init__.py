"""Trusted procedures that give no certificate. Each verdict names those that it rests on."""

from dataclasses import replace

from referee.kernel.fact import Fact
from referee.kernel.sources import Source
from referee.language import Scope
from referee.oracles import calculus, computation, enclosure, identity
from referee.oracles.computation import oracles_in
from referee.oracles.mean_value import RULES
from referee.oracles.solver import entails

__all__ = ["RULES", "SOURCES", "entails", "oracles_in"]


def _named(oracle: str, source: Source) -> Source:
    def fact(scope: Scope, text: str) -> Fact:
        found = source(scope, text)
        return replace(found, rests_on=found.rests_on | {("oracle", oracle)})

    return fact


SOURCES: dict[str, Source] = {
    "computation": computation.computation,
    "finite value": computation.finite_value,
    "identity": _named("closed forms", identity.identity),
    "enclosure": _named("bisection", enclosure.enclosure),
    "derivative": _named("differentiation", calculus.derivative),
    "continuity": _named("differentiation", calculus.continuity),
    "limit law": _named("differentiation", calculus.limit_law),
    "growth": _named("growth", calculus.growth),
}
