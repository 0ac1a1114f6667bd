import pytest

from referee.check import Proof, check_proof
from referee.prove import automatic, prove


@pytest.fixture
def proves(monkeypatch):
    """Whether the prover finds a proof. What it finds must pass the checker, by way of JSON."""

    def run(claim, claims=None, work=500):
        monkeypatch.setattr(automatic, "FIXED_WORK", work)
        proof = prove(claim, claims or {})
        return proof and check_proof(claim, Proof.from_json(proof.to_json()), claims or {})

    return run


@pytest.fixture
def in_lines(claim):
    """A claim from its statement, and its `let`, `assume` and `where` with `; ` between their lines."""

    def read(states, *texts):
        let, assume, where = ([line for line in text.split("; ") if line] for text in texts)
        return claim(states, *let, assume=assume, where=where)

    return read
