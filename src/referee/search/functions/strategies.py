"""The Hypothesis strategy of a claim, which draws each function and set as a formula of some kind."""

from dataclasses import replace
from typing import TYPE_CHECKING

from referee.check import Outcome, examine
from referee.check.formulas import is_abstract
from referee.kernel.connectives import TRUE
from referee.language import Claim, Witness
from referee.search.functions.models import models
from referee.search.sampling.strategies import strategy_of_numbers

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def strategy(claim: Claim, *, largest: int = 32) -> "SearchStrategy[Witness]":
    from hypothesis import strategies as st

    if not any(map(is_abstract, claim.variables)):
        return strategy_of_numbers(claim, largest)
    premises = replace(claim, conclusion=TRUE)
    kinds = [strategy_of_numbers(model.claim, largest).map(model.witness) for model in models(premises)]
    return st.one_of(kinds).filter(lambda point: examine(premises, point, (64, 256)).outcome is Outcome.HOLDS)
