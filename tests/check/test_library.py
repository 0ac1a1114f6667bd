"""The axioms are trusted, so each is searched like any claim. The theorems are, to cross-check the kernel."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from referee.arithmetic import Floats, OutOfReach
from referee.kernel.connectives import conjuncts
from referee.language import Call
from referee.library import library
from referee.search import Effort, search
from referee.vocabulary import Frame

ABOUT_FUNCTIONS = [name for name, lemma in library().items() if lemma.functions]

CHOICES = ("nearest_network", "hosvd_factor", "leading_singular_vectors")
"""Words that only floats evaluate, so that no point can be certified."""
ABOUT_CHOICES = [name for name, lemma in library().items() if any(map(lemma.mentions, CHOICES))]

STILL_TRUE = {}
"""By lemma and hypothesis, the reason that the lemma holds without it."""

FOR_A_THEOREM, FOR_EACH_FUNCTION = 0.05, 0.4
"""Shares of the work of a full search."""
PERIOD = 13
TABLES = [
    # With so few values, an equation between functions often holds by chance.
    ("vector", "mod(floor(97*{}) + 1, 3) - 1"),
    ("vector", "{}"),
    ("complex vector", "{}"),
]


def at_random_functions(lemma, domain, value):
    """The lemma with each function read from a table of its own, which is a variable of the search."""
    functions = []
    for symbol in lemma.symbols:
        type, arguments = symbol.type.value, [f"k{place}_" for place in range(symbol.type.arity)]
        indices = arguments + ["i_", "j_"] * bool(type.shape)
        # Neighbours in any one index, and all places of a 3 x 3 square, get different entries.
        place = " + ".join(
            f"{stride}*{index}" for stride, index in zip((1, 3, 9, 5, 7, 11), indices, strict=False)
        )
        body = value.format(f"{symbol.name}_[mod({place}, {PERIOD}) + 1]")
        if type.kind == "statement":
            body = f"re({body}) > 0"
        elif type.shape:
            body = f"matrix({body}, i_ in 1..{type.shape[0]}, j_ in 1..{type.shape[1]})"
        functions.append(f"{symbol.name}({', '.join(arguments)}) = {body}")
    tables = tuple(f"{symbol.name}_ in {domain}({PERIOD})" for symbol in lemma.symbols)
    # A hypothesis over a long range would never be met. The lemma's own example covers long ranges.
    let = tuple(re.sub(r"\bin integer$", "in -2..3", line) for line in lemma.let)
    return replace(lemma, let=let, functions=tuple(functions), sample=tables)


def searched(lemma, share=1):
    for found in search(lemma.claim, Effort(seed=0, share=share)):
        if found.witness:
            break
    return found


def is_refuted(lemma):
    """By the searches that an axiom about functions must pass."""
    variants = (*(at_random_functions(lemma, *table) for table in TABLES), lemma)
    return any(searched(variant, FOR_EACH_FUNCTION).witness for variant in variants)


def assert_stands(lemma, found):
    assert found.witness is None
    assert found.suspect is None, found.reason
    assert found.no_value is None or not lemma.valued


@pytest.mark.parametrize("name", [name for name in library() if name not in ABOUT_CHOICES])
def test_lemma_has_an_example_and_no_counterexample(name):
    lemma = library()[name]
    found = searched(
        lemma, share=FOR_A_THEOREM if lemma.proofs else FOR_EACH_FUNCTION if lemma.functions else 1
    )
    assert_stands(lemma, found)
    found = found if found.example is not None else searched(lemma)
    assert found.example is not None, found.reason


def failures_in_floats(lemma):
    """Of some small points, those at which an equation or an upper bound fails by more than rounding."""
    assert not lemma.assume
    random, system = np.random.default_rng(0), Floats()
    for _ in range(30):
        values = {}
        frame = Frame(system, values)
        with system.active(), suppress(OutOfReach):
            for variable in lemma.claim.variables:
                if variable.symbol.is_matrix:
                    shape = [system.integer(frame(side)) for side in variable.symbol.type.shape]
                    # Rows of zeros lower the ranks.
                    value = random.normal(size=shape) * (random.random((shape[0], 1)) < 0.8)
                else:
                    first, last = (frame(end).item() for end in variable.args)
                    reach = 11 if variable.name == "n" else 2
                    value = random.integers(first, min(last, first + reach) + 1)
                values[variable.name] = np.array([value], dtype=float)
            for part in conjuncts(lemma.claim.conclusion):
                excess = frame(part.args[0]) - frame(part.args[1])
                if not np.all({"==": abs(excess), "<=": excess}[part.head] < 1e-9):
                    yield values


@pytest.mark.parametrize("name", ABOUT_CHOICES)
def test_lemma_about_a_choice_holds_in_floats(name):
    assert next(failures_in_floats(library()[name]), None) is None


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("hosvd-core", "m in R + 1..", "m in R + 2.."),
        ("head-error-attained", "head_error(rho, l, M,", "head_error(rho, l, M + 1,"),
        ("truncated-svd", "U*U.T*U == U", "U.T*U == eye(r)"),
    ],
)
def test_a_slip_about_a_choice_is_found(name, right, wrong):
    lemma = library()[name]
    assert any(failures_in_floats(replace(lemma, states=lemma.states.replace(right, wrong))))


@pytest.mark.parametrize("name", ABOUT_FUNCTIONS)
def test_lemma_holds_at_random_functions(name):
    lemma = library()[name]
    for table in TABLES[:1] if lemma.proofs else TABLES:
        assert_stands(
            lemma,
            searched(
                at_random_functions(lemma, *table), share=FOR_A_THEOREM if lemma.proofs else FOR_EACH_FUNCTION
            ),
        )


@pytest.mark.parametrize(
    ("name", "hypothesis"), [(name, text) for name in ABOUT_FUNCTIONS for text in library()[name].assume]
)
def test_lemma_about_functions_fails_without_a_hypothesis(name, hypothesis):
    lemma = library()[name]
    weakened = replace(lemma, assume=tuple(text for text in lemma.assume if text != hypothesis))
    assert is_refuted(weakened) == ((name, hypothesis) not in STILL_TRUE)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("telescoping", "(k, a, b))", "(k, a, b - 1))"),
        ("matrix-telescoping", "(k, a, b))", "(k, a + 1, b))"),
        ("cauchy-schwarz-sums", " and g(k) >= 0", ""),
        ("product-monotone", "0 <= f(k)", "f(k)"),
        ("continuant", "f(n, k) == 0 and f(k, n) == 0", "f(n, k)*f(k, n) == 0"),
        ("sum-termwise", "f(k) == g(k)", "re(f(k)) == re(g(k))"),
    ],
)
def test_a_slip_inside_a_hypothesis_is_found(name, right, wrong):
    lemma = library()[name]
    assert is_refuted(replace(lemma, assume=tuple(text.replace(right, wrong) for text in lemma.assume)))


@pytest.mark.parametrize("name", library())
def test_lemma_can_be_cited(name):
    lemma = library()[name]
    assert lemma.says.endswith(".")
    assert {("lemma", name), *[("axiom", name)] * (not lemma.proofs)} <= lemma.fact.rests_on
    # A name that only a sample declares would be captured by a variable of the citing proof.
    assert lemma.fact.formula.free <= lemma.fact.symbols.keys()
    for trigger in lemma.triggers:
        assert all(isinstance(lemma.general.scope.read(term), Call) for term in trigger.split(";"))
