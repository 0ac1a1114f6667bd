"""The library is trusted, so each of its lemmas is searched like any other claim."""

import pytest

from referee.language import Call
from referee.library import library
from referee.search import Effort, search


@pytest.mark.parametrize("name", library())
def test_lemma_has_an_example_and_no_counterexample(name):
    *_, found = search(library()[name].claim, Effort(seed=0))
    assert found.witness is None
    assert found.suspect is None, found.reason
    assert found.no_value is None or not library()[name].valued
    assert found.example is not None, found.reason


@pytest.mark.parametrize("name", library())
def test_lemma_can_be_cited(name):
    lemma = library()[name]
    assert lemma.says.endswith(".")
    assert {("lemma", name), *[("axiom", name)] * (not lemma.proofs)} <= lemma.fact.rests_on
    # A name that only a sample declares would be captured by a variable of the citing proof.
    assert lemma.fact.formula.free <= lemma.fact.symbols.keys()
    for trigger in lemma.triggers:
        assert all(isinstance(lemma.general.scope.read(term), Call) for term in trigger.split(";"))
