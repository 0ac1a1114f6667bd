"""Checks the proof of one of the library's theorems. The tests do so for each, so that an audit need not."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from referee.check import standard_theory
from referee.kernel.checker import check_proof
from referee.kernel.context import Theory
from referee.kernel.fact import Fact
from referee.kernel.proof import Proof, Rejected
from referee.library import Lemma, library


class _Assumed:
    """A lemma, with nothing said of what it rests on."""

    def __init__(self, lemma: Lemma) -> None:
        self.lemma = lemma

    @property
    def fact(self) -> Fact:
        return self.lemma.assumed


def theory_without(names: Collection[str]) -> Theory:
    lemmas = {name: _Assumed(lemma) for name, lemma in library().items() if name not in names}
    return replace(standard_theory(), lemmas=lemmas)


def evidence_for(theorem: Lemma, proof: Proof) -> dict[str, Any]:
    """What the library keeps of a proof. Raises `Rejected` unless it shows all that the theorem says."""
    if proof.refutes is not None:
        raise Rejected("it is a refutation")
    accepted = check_proof(theorem.general, proof, {}, theory_without({theorem.name}))
    if theorem.valued and not accepted.is_valued:
        raise Rejected(f"it is shown to have a value only where {accepted.condition}")
    return {"lemmas": list(accepted.lemmas), "oracles": list(accepted.oracles), "proof": proof.to_json()}
