"""The two ways to a verdict: a proof that the kernel accepts, and a certified witness."""

from collections.abc import Mapping
from functools import cache

from referee import oracles
from referee.check.witness import Examination, Outcome, examine
from referee.kernel import checker
from referee.kernel.checker import Accepted
from referee.kernel.context import Theory
from referee.kernel.proof import Proof, Rejected
from referee.language import Claim
from referee.library import library

__all__ = [
    "Accepted",
    "Examination",
    "Outcome",
    "Proof",
    "Rejected",
    "check_proof",
    "examine",
    "standard_theory",
]


@cache
def standard_theory() -> Theory:
    """The whole library, and all the oracles."""
    return Theory(library(), oracles.SOURCES, oracles.RULES, oracles.entails)


def check_proof(claim: Claim, proof: Proof, claims: Mapping[str, Claim]) -> Accepted:
    """Check `proof` against the claim's own term, taking `claims` as true. Raises `Rejected`."""
    return checker.check_proof(claim, proof, claims, standard_theory())
