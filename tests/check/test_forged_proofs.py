"""Proofs of what is false, or of failure where there is no value. Each leans on one subtle point."""

import pytest

import referee
from referee.check import Outcome, Proof, Rejected, check_proof, examine
from referee.kernel.proof import Step, Use
from referee.language import Statement, read_claim
from referee.language.terms import INTEGER, NONNEGATIVE, REAL, STATEMENT
from referee.vocabulary import ALWAYS, CORE, Vocabulary, facts
from referee.vocabulary.domain import Form


def lemma(name, function=None, **values):
    return Use("lemma", name, values | (function or {}))


def through(states, *by, let=(), at=None, then=()):
    """A root that follows from one step, which is used at the values `at`."""
    return Step(
        steps=(Step(name="1", let=let, states=states, by=by),), by=(Use("step", "1", at or {}), *then)
    )


def assert_rejected(claim, root, claims=None, refutes=None):
    with pytest.raises(Rejected, match="does not follow"):
        check_proof(claim, Proof(root=root, refutes=refutes), claims or {})


def in_words(words, states, *let):
    return read_claim(Statement(states, let), words.lexicon)


@pytest.mark.parametrize(
    ("states", "let", "step"),
    [
        ("im(H[2, 3]) == 0", "H in hermitian(3)", "im(H[2*rows(eye(s)), 2*s]) == 0"),
        ("is_psd(A^2)", "A in matrix(2, 2)", "is_psd(A^rows(eye(2.5)))"),
        ("x >= 0", "x in real", "x^(rows(eye(2*s)) - 2*rows(eye(s))) >= 0"),
    ],
)
def test_a_type_does_not_look_through_a_check_that_fails(claim, states, let, step):
    assert_rejected(claim(states, let), through(step, let=("s in real",), at={"s": "1.5"}))


def test_a_shape_is_the_same_before_and_after_substitution(claim):
    root = through(
        "tr(diag(singular_values(ones(m, k)))^0) == max(min(m, k), 0)", let=("m in integer",), at={"m": "1"}
    )
    assert_rejected(claim("k >= 1", "k in integer"), root)


def test_the_end_of_a_box_needs_a_finite_value(claim):
    box = "implies(x <= exp(-oo), x <= 0)"
    positive = lemma("exponential-bound", x="-1*oo")
    root = through(box, Use("enclosure", box), let=("x in real",), at={"x": "exp(-oo)"}, then=[positive])
    assert_rejected(claim("0 == 1"), root)


def test_an_enclosure_is_not_remembered_for_a_variable_of_another_type(claim):
    box = "implies(-3 <= x and x <= -2, abs(lambertw(x)) < 1)"
    proof = Proof(root=Step(by=(Use("enclosure", box),)))
    assert check_proof(claim(box, "x in [0, oo)"), proof, {})
    with pytest.raises(Rejected, match="may not be real"):
        check_proof(claim(box, "x in real"), proof, {})


def test_a_real_derivative_is_not_a_complex_one(claim):
    root = Step(by=(Use("derivative", "diff(conj(t), (t, 1))"),))
    assert check_proof(
        claim("diff(conj(t), (t, z)) == 2", "z in real"), Proof(root=root, refutes={"z": "1"}), {}
    )
    assert_rejected(claim("diff(conj(t), (t, z)) == 2", "z in complex"), root, refutes={"z": "1"})


def test_a_lemma_puts_no_term_without_a_value_into_a_limit(claim):
    constant = "defined(limit(k, (t, 0))) and limit(k, (t, 0)) == k"
    instance = lemma("all-instance", {"P(k)": constant}, a="0", b="0", c="floor(1/0)")
    root = through(constant, Use("continuity", "limit(k, (t, 0))"), let=("k in 0..0",), then=[instance])
    assert_rejected(claim("limit(floor(1/x), (t, 0)) == 5", "x in real"), root, refutes={"x": "0"})


def test_a_definition_puts_no_term_without_a_value_into_a_limit():
    words = Vocabulary(CORE)
    words.define("near(a: scalar)", "limit(a + 1, (t, 0))")
    root = through("near(1/0) == near(0)")
    assert_rejected(in_words(words, "0 == 0"), root)


def test_a_defined_word_has_no_value_outside_what_it_requires(claim):
    empty = lemma("sum-last", {"f(i)": "sigma(cut_unfolding(rho, 1, 1, 1), i)^2"}, a="2", b="1")
    one_tap = claim("cut_tail(rho, 1, 1, 1, 1) == 1", "rho in filter(1, 1)")
    assert_rejected(one_tap, Step(by=(empty,)), refutes={"rho": [["1"]]})


def test_a_declared_result_says_nothing_where_there_is_no_value():
    words = Vocabulary(CORE)
    words.define("nought(x: real)", "x/x - 1", result=NONNEGATIVE)
    root = through("k >= 0", let=("k in nought(0)..1",), at={"k": "-1"})
    assert_rejected(in_words(words, "0 == 1"), root)


def test_a_word_is_not_taken_for_an_unknown_of_the_same_name():
    words = Vocabulary(CORE)
    words.function("vanishes(A: matrix)", "", result=STATEMENT, requires=ALWAYS)
    assert_rejected(in_words(words, "implies(vanishes(A), A == 0*A)", "A in matrix(2, 2)"), Step())


def test_two_audits_may_give_one_name_to_different_words():
    claims = []
    for _ in range(2):
        words = Vocabulary(CORE)
        words.function("f(x: real)", "", result=REAL, requires=ALWAYS)
        claims.append(in_words(words, "f(x) >= 0", "x in real"))
    root = Step(by=(Use("claim", "cited", {"x": "x"}),))
    assert check_proof(claims[0], Proof(root=root), {"cited": claims[0]})
    assert_rejected(claims[1], root, {"cited": claims[0]})


def test_a_word_may_have_a_name_that_starts_with_lambda():
    words = Vocabulary(CORE)
    words.define("lambda_max(A: hermitian)", "eig_max(A)")
    root = Step(by=(lemma("exponential-bound", x="lambda_max(A)"),))
    assert check_proof(in_words(words, "exp(lambda_max(A)) > 0", "A in symmetric(2)"), Proof(root=root), {})


@pytest.mark.parametrize("single", ["[[-1]]", "-1"])
@pytest.mark.parametrize("definition", ["A^0.5", "(1*A)^0.5", "(A/1)^0.5", "conj(A)^0.5", "(A^1)^0.5"])
def test_a_definition_means_one_thing_at_every_size(definition, single):
    words = Vocabulary(CORE)
    words.define("root(A: square)", definition)
    root = through(
        "im(root(A)[1, 1]) == 0",
        let=("m in 1..", "A in matrix(m, m)"),
        at={"m": "1", "A": single},
        then=[Use("computation", f"im(root({single})[1, 1]) == 1")],
    )
    with pytest.raises(Rejected, match="computation does not show"):
        check_proof(in_words(words, "0 == 1"), Proof(root=root), {})
    assert check_proof(in_words(words, "sqrtm(x)[1, 1] >= 0", "x in [0, 1]"), Proof(root=Step()), {})


def test_a_domain_means_one_thing_at_every_size():
    words = Vocabulary(CORE)
    words.domain("odd(m: size)", "", lambda m: facts.matrix(m, m, real=True), "im((X^0.5)[1, 1]) != 0")
    root = through(
        "0 == 1",
        let=("m in 1..", "A in odd(m)"),
        at={"m": "1", "A": "[[-4]]"},
        then=[Use("computation", "im([[-4]]^0.5) == 2")],
    )
    assert_rejected(in_words(words, "0 == 1"), root)


@pytest.mark.parametrize("value", ["same(oo)", "-same(-oo)", "same(same(oo))"])
def test_no_coercion_makes_infinity_a_real_number(value):
    words = Vocabulary(CORE)
    words.define("same(A: matrix)", "A")
    root = through("y < y + 1", let=("y in real",), at={"y": value})
    with pytest.raises(Rejected, match="cannot be infinite"):
        check_proof(in_words(words, "0 == 1"), Proof(root=root), {})


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (Step(name="1", states="x != 0", by=(Use("step", "value"),)), "there is no step value"),
        (Step(name="1", states="k >= 0", let=("k in 0..",)), "only indices"),
    ],
)
def test_a_condition_cannot_be_eased_by_assuming_it(claim, step, message):
    proof = Proof(root=Step(by=(Use("step", "value"),)), easing=(step,))
    with pytest.raises(Rejected, match=message):
        check_proof(claim("x/x == 1", "x in real"), proof, {})


def test_a_slice_of_a_row_is_no_column_at_size_one():
    words = Vocabulary(CORE)
    words.define("height(v: vector, k: size)", "rows(v.T[1:k])")
    root = through("height(v, 2) == 1", let=("n in 1..", "v in vector(n)"), at={"n": "1", "v": "5"})
    with pytest.raises(Rejected, match="row or of a column"):
        check_proof(in_words(words, "0 == 1"), Proof(root=root), {})


def test_a_declared_fact_does_not_steer_another_definition():
    """Inside a proof `one(0)` is 1/2, so the power is no whole one."""
    words = Vocabulary(CORE)
    words.define("one(x: real)", "(x/x + 1)/2", result=INTEGER)
    words.define("power(A: square, p: real)", "A^p")
    root = through(
        "im(power(A, one(0))[1, 1]) == 0",
        let=("m in 1..", "A in matrix(m, m)"),
        at={"m": "1", "A": "-4"},
        then=[Use("computation", "im((-4)^0.5) == 2")],
    )
    assert_rejected(in_words(words, "0 == 1"), root)


def test_an_argument_that_a_definition_ignores_still_needs_a_value_under_a_limit():
    words = Vocabulary(CORE)
    words.define("dim(A: matrix)", "rows(A)")
    root = Step(by=(Use("continuity", "limit(1, (t, 0))"),))
    with pytest.raises(Rejected, match="does not follow"):
        check_proof(in_words(words, "limit(dim([1/x]), (t, 0)) == 1", "x in real"), Proof(root=root), {})


@pytest.mark.parametrize(
    ("states", "let", "at"),
    [
        ("same(x) == floor(x)", "x in real", {"x": "one(0)"}),
        ("tr(A^0) == 3/2", "A in matrix(3*one(0), 3*one(0))", {"A": "eye(3*one(0))"}),
    ],
)
def test_a_declared_fact_makes_no_argument_or_size_whole(states, let, at):
    words = Vocabulary(CORE)
    words.define("one(x: real)", "(x/x + 1)/2", result=INTEGER)
    words.define("same(k: integer)", "k")
    with pytest.raises(Rejected, match=r"does not follow|whole only where"):
        check_proof(in_words(words, "0 == 1"), Proof(root=through(states, let=(let,), at=at)), {})


def test_a_complex_derivative_in_a_definition_stays_complex_at_a_real_point():
    words = Vocabulary(CORE)
    words.define("D(z: scalar)", "diff(conj(t), (t, z))")
    root = Step(by=(Use("continuity", "limit(D(1), (s, 0))"), Use("derivative", "diff(conj(t), (t, 1))")))
    with pytest.raises(Rejected):
        check_proof(
            in_words(words, "limit(D(z), (s, 0)) == 2", "z in complex"),
            Proof(root=root, refutes={"z": "1"}),
            {},
        )


def test_a_definition_with_an_infinite_end_keeps_its_condition():
    words = Vocabulary(CORE)
    words.define("recip(x: real)", "1/x if x < oo else 0")
    stated = read_claim(Statement("x == x", ("x in real",), assume=("recip(x) > 0",)), words.lexicon)
    assert "x != 0" in check_proof(stated, Proof(root=Step()), {}).condition


@pytest.mark.parametrize(
    ("where", "use"),
    [
        (("x[0] = 0", "x[t] = 1/0 if has_value(x[t*t]) else 1"), Use("definition", "x[1]")),
        (("a[1] = -1", "a[t] = y[t - 1]", "y[0] = 0", "y[t] = a[t]"), Use("computation", "y[1] < 0")),
    ],
)
def test_a_proof_cannot_define_a_sequence(claim, where, use):
    stated = claim("a[1] < 0", "a[t] in [0, 1] for t in 1..2")
    with pytest.raises(Rejected, match="cannot define a sequence"):
        check_proof(stated, Proof(root=Step(steps=(Step(where=where),), by=(use,))), {})


def test_the_shape_of_a_function_cannot_change_with_its_index(claim):
    cited = {"c": claim("rows(A[1]) == n", "A[t] in vector(n) for t in 1..2")}
    use = Use("claim", "c", {"n": "p_", "A(p)": "ones(p, 1)"})
    root = through("p_ != 2", use, let=("p_ in integer",), at={"p_": "2"})
    with pytest.raises(Rejected, match="changes with the index"):
        check_proof(claim("0 == 1"), Proof(root=root), cited)


@pytest.mark.parametrize("name", ["erfc", "besseli", "term", "member", "provided", "exists", "domain"])
def test_an_own_word_hides_ours_and_is_not_taken_for_it(name):
    words = referee.Vocabulary()
    words.define(f"{name}(x: real)", "-1 - x^2")
    assert examine(in_words(words, f"{name}(x) < 0", "x in real"), {"x": "1"}).outcome is Outcome.HOLDS
    assert check_proof(in_words(words, f"{name}(x) < 0", "x in real"), Proof(root=Step()), {})
    false = in_words(words, f"{name}(x) > 0 or {name}(x) == x", "x in real")
    assert_rejected(false, Step(by=(lemma("complementary-error", z="x"),)))


@pytest.mark.parametrize("name", ["sum", "max", "rows", "entry", "twice", "det", "re", "eye", "sigma"])
def test_an_own_word_cannot_take_a_name_that_results_are_written_with(name):
    words = referee.Vocabulary()
    words.define("twice(x: real)", "2*x")
    with pytest.raises(ValueError, match="already a word"):
        words.define(f"{name}(x: real)", "x")


def test_only_a_range_may_end_at_infinity(claim):
    bounded = "any(all(dot(x, x) <= R, x in ball(2, oo)), R in real)"
    assert_rejected(claim(bounded), Step(by=(Use("instance", bounded, {"R": "oo^2"}),)))


def test_a_term_of_minus_infinity_is_no_condition_on_a_minimiser(claim):
    least = claim("x <= 0", "x in minimisers(y if y <= 0 else -oo, y in [0, 1])")
    with pytest.raises(Rejected, match="may be infinite"):
        check_proof(least, Proof(root=Step(by=(Use("step", "let x"),))), {})


def test_a_fact_about_maps_is_not_one_about_functions(claim):
    rows = claim("rows(F(zeros(d, 1))) == d", "F in lipschitz_map(d, 1)")
    root = Step(by=(Use("claim", "rows", {"d": "d", "F": "g"}),))
    with pytest.raises(Rejected, match="gives other points"):
        check_proof(claim("d == 1", "g in lipschitz(d, 1)"), Proof(root=root), {"rows": rows})


def test_algebra_does_not_divide_by_infinity(claim):
    root = through("1*oo != 0", Use("identity", "oo/oo == 1"))
    with pytest.raises(Rejected, match="nothing of infinity"):
        check_proof(claim("0 == 0"), Proof(root=root), {})


def test_an_own_domain_called_integer_does_not_ease_a_condition():
    words = referee.Vocabulary()
    words.subset("integer", "1..", "X >= 1", Form("any", "k", ("k in 1..",)))
    claim = in_words(words, "0*sum(1/k, k in n..3) == 0", "n in -3..3")
    step = Step(name="1", let=("k in integer",), states="k != 0", by=(Use("step", "let k"),))
    with pytest.raises(Rejected, match="only indices"):
        check_proof(claim, Proof(root=Step(), easing=(step,)), {})
