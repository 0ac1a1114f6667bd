"""An audit takes the library's theorems as proved, so each proof is checked here."""

from graphlib import TopologicalSorter

import pytest

from referee.check import Proof, Rejected
from referee.check.theorems import evidence_for
from referee.library import foundations, library

THEOREMS = [name for name, lemma in library().items() if lemma.proofs]


@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_is_proved_from_what_it_says_it_rests_on(name):
    theorem = library()[name]
    assert evidence_for(theorem, Proof.from_json(theorem.evidence["proof"])) == theorem.evidence
    assert not any(library()[axiom].proofs for kind, axiom in foundations(name) if kind == "axiom")


def test_a_proof_of_another_theorem_is_rejected():
    with pytest.raises(Rejected):
        evidence_for(library()["any-instance"], Proof.from_json(library()["all-instance"].evidence["proof"]))


def test_a_theorem_may_not_cite_itself():
    itself = {"source": "lemma", "name": "all-from", "values": {"P(k)": "P(k)", "a": "a", "c": "c"}}
    with pytest.raises(Rejected, match="there is no lemma all-from"):
        evidence_for(library()["all-from"], Proof.from_json({"root": {"by": [itself]}}))


def test_no_proofs_run_in_a_circle():
    order = TopologicalSorter({name: library()[name].evidence["lemmas"] for name in THEOREMS}).static_order()
    assert set(THEOREMS) <= set(order)
