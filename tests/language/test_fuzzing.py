"""Any text gives a claim or a `ClaimError`, and a claim that is printed reads back as itself."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.language import Call, ClaimError, Lambda, Name
from referee.vocabulary import CORE

LET = ("x in real", "z in complex", "n in 0..", "A in matrix(m, m)", "v in vector(m)")
ATOMS = ["x", "z", "n", "m", "A", "v", "j", "0", "1", "2", "0.5", "1e30", "2j", "pi", "oo", '"+"']
SIGNS = ["+", "-", "*", "/", "^", "<", "==", "<=", " and ", " or ", ",", ":", " if x < 1 else "]
PIECES = [*ATOMS, *SIGNS, *"()[].=²ᵀ≤− ", "not ", ".T", "..", " in ", "sum(", "diff(", "block(", "real"]
WORDS = sorted({*CORE.functions, *CORE.binders})
SEEDED = settings(max_examples=250, derandomize=True, deadline=None, database=None)


def _compound(parts):
    listed = st.lists(parts, min_size=1, max_size=3).map(", ".join)
    return st.one_of(
        st.builds("({}{}{})".format, parts, st.sampled_from(SIGNS), parts),
        st.builds("{}({})".format, st.sampled_from(WORDS), listed),
        st.builds("{}({}, (j, {}))".format, st.sampled_from(sorted(CORE.binders)), parts, listed),
        st.builds(
            str.format, st.sampled_from(["[{}]", "[[{0}], [{0}]]", "A[{}]", "v[{}]", "-{}", "{}.H"]), listed
        ),
    )


EXPRESSIONS = st.recursive(st.sampled_from(ATOMS), _compound, max_leaves=6)
TEXTS = st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | EXPRESSIONS


def nameless(node, depth=0):
    """The tree with each index named by its depth."""
    if isinstance(node, Lambda):
        index = Name(f"#{depth}", node.parameter.type)
        return nameless(node.body.substitute({node.parameter.name: index}), depth + 1)
    return (node.head, *(nameless(arg, depth) for arg in node.args)) if isinstance(node, Call) else node


def assert_reads_back(claim, stated):
    assert nameless(stated.scope.read(str(stated.conclusion))) == nameless(stated.conclusion)
    echoed = stated.statement
    assert claim(echoed.states, *echoed.let, where=echoed.where).conclusion == stated.conclusion


@SEEDED
@given(TEXTS, st.sampled_from(["{}", "{0} == {0}"]))
def test_any_statement_is_read_or_refused(claim, text, pattern):
    try:
        stated = claim(pattern.format(text), *LET)
    except ClaimError as error:
        assert str(error).startswith("states: ")  # noqa: PT017
    else:
        assert_reads_back(claim, stated)


@SEEDED
@given(
    TEXTS,
    st.sampled_from(["{}", "y in {}", "y in {}..", "y in (0, {})", "y in psd({})", "y(j) = {}", "y = {}"]),
)
def test_any_declaration_is_read_or_refused(claim, text, pattern):
    line = pattern.format(text)
    try:
        stated = claim("x > 0", *LET, where=[line]) if " = " in pattern else claim("x > 0", *LET, line)
    except ClaimError as error:
        assert re.match("let: |where: ", str(error))  # noqa: PT017
    else:
        assert_reads_back(claim, stated)


@pytest.mark.parametrize("seed", range(3))
def test_a_well_typed_claim_reads_back(claim, fuzzer, seed):
    fuzz = fuzzer(seed)
    for _ in range(100):
        assert_reads_back(claim, fuzz.claim())
