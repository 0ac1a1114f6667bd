import json

from referee.library import Lemma, library


def names(output):
    return [line.split()[0] for line in output.splitlines() if not line.startswith(" ")]


def test_all_are_listed_and_none_is_read_into_terms(referee, monkeypatch):
    for name in ("claim", "general"):
        monkeypatch.setattr(Lemma, name, None)
    status, output, _ = referee("lemmas")
    assert (status, names(output)) == (0, list(library()))


def test_words_are_sought_in_the_name_the_description_and_the_statement(referee):
    assert "weyl-singular-values" in names(referee("lemmas", "weyl-sing")[1])
    assert "kronecker-polynomial" in names(referee("lemmas", "WILLIAMSON")[1])
    both = names(referee("lemmas", "kron(", "det(")[1])
    assert "kron-determinant" in both
    assert not {"kron-product", "determinant-product"} & {*both}


def test_a_name_gives_a_theorem_in_full(referee):
    output = referee("lemmas", "all-instance")[1]
    for part in ("(theorem)", "functions P(k) of", "assuming a <= c <= b", "oracles: z3", "hence the claim"):
        assert part in output
    assert "k^2" not in output


def test_a_name_that_is_also_a_word_hides_no_other_lemma(referee):
    assert "inverse-unique" in referee("lemmas", "inverse")[1]
    first, *others = json.loads(referee("lemmas", "inverse", "--json")[1])
    assert first["name"] == "inverse"
    assert "inverse-unique" in [other["name"] for other in others]


def test_json_says_what_each_lemma_rests_on(referee):
    records = json.loads(referee("lemmas", "--json")[1])
    axioms = {record["name"] for record in records if record["kind"] == "axiom"}
    assert axioms == {name for name, lemma in library().items() if not lemma.proofs}
    assert axioms == {name for record in records for name in record["axioms"]}
    assert all((record["proof"] is None) == (record["name"] in axioms) for record in records)


def test_no_match_gives_a_remedy(referee):
    assert "Did you mean `telescoping`?" in referee("lemmas", "telescopping")[1]
    assert "fewer or shorter words" in referee("lemmas", "zzz", "qqq")[1]
    assert referee("lemmas", "zzz", "--json")[:2] == (0, "[]\n")
