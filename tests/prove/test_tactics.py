"""Each tactic proves a claim of its kind, and none proves a mutant that is false."""

from math import inf

import pytest

import referee
from referee.check import Rejected, check_proof
from referee.prove import derive, prove
from referee.prove.tactics import Budget, Goal
from referee.prove.tactics.goal import Tactic
from referee.prove.tactics.scalars.cloud import cloud_of
from referee.search import Effort, search
from referee.vocabulary.oracles import z3_query

# A true claim, its variables and hypotheses, and edits that make it false.
CASES = {
    "polynomial": ("(a + b)*(1/a + 1/b) >= 4", "a, b in (0, oo)", "", [("4", "4.001"), (">=", ">")]),
    "roots": ("sqrt(a*b) <= (a + b)/2", "a, b in real", "min(a, b) >= 0", [("min(a, b)", "a*b")]),
    "trigonometric": ("sin(2*z) == 2*sin(z)*cos(z)", "z in complex", "", [("2*sin", "-2*sin")]),
    "logarithms": ("log(x^2*y) == 2*log(x) + log(y)", "x, y in (0, oo)", "", [("(0, oo)", "real")]),
    "constant slope": ("atan(x) + atan(1/x) == pi/2", "x in (0, oo)", "", [("(0, oo)", "real")]),
    "derivative": ("diff(x^x, x) == x^x*(1 + log(x))", "x in (0, oo)", "", [("1 +", "1 -")]),
    "integral": ("integral(log(t), (t, 1, x)) == x*log(x) - x + 1", "x in (0, oo)", "", [("t, 1", "t, 2")]),
    "improper": ("integral(t*exp(-c*t), (t, 0, oo)) == 1/c^2", "c in (0, oo)", "", [("c^2", "c")]),
    "bisection": ("exp(x) - 2*x >= 0.6137", "x in [-5, 5]", "", [("0.6137", "0.61371")]),
    "touching": ("log(1 + x) >= x - x^2/2", "x in [0, oo)", "", [(">=", ">"), ("[0,", "[-0.5,")]),
    "at infinity": ("log(1 + 1/x) > 1/(x + 1)", "x in (0, oo)", "", [("x + 1)", "x + 0.4)")]),
    "unit steps": ("digamma(x + 1) > log(x)", "x in (0, oo)", "", [("x + 1", "x + 0.4")]),
    "induction": ("sum(k^2, (k, 1, n)) == n*(n + 1)*(2*n + 1)/6", "n in 0..", "", [("k, 1", "k, 2")]),
    "product": ("prod(1 + 1/k, (k, 1, n)) == n + 1", "n in 1..", "", [("k, 1, n", "k, 1, n + 1")]),
    "sum bound": ("sum(1/k^2, (k, 1, n)) <= 2 - 1/n", "n in 1..", "", [("<=", "<")]),
    "recurrence": ("sum(binomial(n, k), (k, 0, n)) == 2^n", "n in 0..", "", [("k, 0", "k, 1")]),
    "termwise": (
        "sum(p[i]*log(p[i]/q[i]), (i, 1, n)) >= 0",
        "p, q in probability(n)",
        "",
        [("probability", "positive")],
    ),
    "cauchy-schwarz": (
        "sum(x[i], (i, 1, n))^2 <= n*sum(x[i]^2, (i, 1, n))",
        "x in vector(n)",
        "",
        [("n*sum", "(n - 1)*sum")],
    ),
    "inverses": (
        "inv(A) - inv(B) == inv(A)*(B - A)*inv(B)",
        "A, B in matrix(m, m)",
        "",
        [("inv(A)*(B - A)", "(B - A)*inv(A)")],
    ),
    "relations": (
        "(P*Q)^2 == Q*Q*P",
        "P, Q in matrix(m, m)",
        "P*P == P and P*Q == Q*P",
        [(" and P*Q == Q*P", "")],
    ),
    "trace": ("tr(inv(P)*A*P) == tr(A)", "A, P in matrix(m, m)", "", [("inv(P)", "P")]),
    "norms": ("norm(A*B - B*A) <= 2*norm(A)*norm(B)", "A, B in matrix(m, m)", "", [("2*", "1.5*")]),
    "eigenvalues": ("eig_max(A + B) >= eig_max(A)", "A, B in psd(m)", "", [("psd", "symmetric")]),
    "vanishing binomials": (
        "sum(binomial(m, k)*binomial(n, r - k), (k, 0, r)) == binomial(m + n, r)",
        "m, n, r in 0..",
        "",
        [("k, 0", "k, 1")],
    ),
    "zeilberger": (
        "sum(binomial(n, k)/(k + 1), (k, 0, n)) == (2^(n + 1) - 1)/(n + 1)",
        "n in 0..",
        "",
        [("- 1", "")],
    ),
    "closed form over a product": (
        "sum((-1)^k*binomial(n, k)/(x + k), (k, 0, n)) == factorial(n)/prod(x + k, (k, 0, n))",
        "n in 0..; x in (0, oo)",
        "",
        [("(-1)^k*", "")],
    ),
    "equal sides": ("gamma(x + 2) >= x*(x + 1)*gamma(x)", "x in (0, oo)", "", [("x + 1", "x + 2")]),
    "along a vector": (
        "prod(1 + x[i], (i, 1, n)) >= 1 + sum(x[i], (i, 1, n))",
        "x in positive(n)",
        "",
        [("positive", "vector")],
    ),
    "gaussian": (
        "integral(t^2*exp(-c*t^2), (t, -oo, oo)) == sqrt(pi/c)/(2*c)",
        "c in (0, oo)",
        "",
        [("2*c", "c")],
    ),
    "squaring": (
        "sqrt(a^2 - a*b + b^2) + sqrt(b^2 - b*c + c^2) >= sqrt(a^2 + a*c + c^2)",
        "a, b, c in [0, oo)",
        "",
        [("(a^2 + a*c", "(a^2 + 2*a*c")],
    ),
    "determinants": (
        "det(A + B*B) == det(A)*det(eye(m) + B*inv(A)*B)",
        "A, B in pd(m)",
        "",
        [(") + B", ") - B")],
    ),
    "blocks": (
        "inv(block([[A, B], [0*A, A]])) == block([[inv(A), -inv(A)*B*inv(A)], [0*A, inv(A)]])",
        "A, B in matrix(m, m)",
        "",
        [("-inv", "inv")],
    ),
    "inner product": (
        "tr(A*B*A*B) <= tr(A^2*B^2)",
        "A, B in symmetric(m)",
        "",
        [("symmetric(m)", "matrix(m, m)")],
    ),
    "spectrum": ("log(det(A)) <= tr(A) - m", "A in pd(m)", "", [("<=", "<")]),
    "bounded": ("bounded(x^2/(n + x^2), (n, 1, oo))", "x in real", "", [("x^2/(n + x^2)", "n/(1 + x^2)")]),
}


def _read(claim, states, let, assume):
    return claim(states, *let.split("; "), assume=[assume] * bool(assume))


@pytest.mark.parametrize("kind", CASES)
def test_proves_the_claim_and_no_false_mutant(claim, proves, kind):
    *texts, edits = CASES[kind]
    assert proves(_read(claim, *texts))
    for edit in edits:
        mutant = _read(claim, *(text.replace(*edit) for text in texts))
        *_, found = search(mutant, Effort(seed=0))
        assert found.witness is not None, edit
        assert not proves(mutant, work=60), edit


def test_chains_the_claims_that_it_may_cite(claim, proves):
    let = "A in matrix(m, m)"
    steps = {"first": claim("tr(expm(A)) <= det(A)", let), "second": claim("det(A) <= rank(A)", let)}
    whole = claim("tr(expm(A)) <= rank(A)", let)
    assert proves(whole, steps).cites == ("first", "second")
    assert not proves(whole, {"first": steps["first"]}, work=60)


def test_cites_a_claim_in_other_variables(claim, proves):
    cited = {"general": claim("zeta(s) > 1", "s in (1, oo)")}
    assert proves(claim("zeta(2 + x^2) > 0", "x in real"), cited).cites == ("general",)


def test_a_way_that_fails_leaves_no_step_behind(claim):
    def script(d):
        def way(goal):
            goal.have(goal.context.statement("x^2 >= 0"))
            goal.have(goal.context.statement("x > 0"))

        before = d.context
        assert not Goal(d, (), Budget(50)).succeeds(way)
        assert d.context is before

    derive(claim("x == x", "x in real"), {}, script)


def test_a_sympy_search_that_runs_away_is_ended():
    def runaway():
        with Budget(2).for_sympy():
            for _ in range(10**5):
                abs(0)

    with pytest.raises(Rejected, match="too long"):
        runaway()


def test_a_tactic_that_never_ends_leaves_work_to_the_next(claim):
    def endless(goal):
        while True:
            goal.budget.spend()

    true, tactics = claim("x^2 >= 0", "x in real"), [Tactic(endless), Tactic(Goal.close)]
    assert check_proof(true, derive(true, {}, lambda d: Goal(d, tactics, Budget(50)).solve()), {})


@pytest.mark.parametrize("work", [50, inf])
def test_a_share_of_the_work_is_paid_for_by_the_whole(work):
    budget = Budget(work)
    with pytest.raises(Rejected), budget.share(20):
        budget.spend(21)
    with budget.share(part=0.5):
        budget.spend(5)
    assert budget.work == work - 25


def test_z3_is_not_waited_for_past_the_deadline():
    query = z3_query.Query(
        "(declare-fun late () Real)(assert (< (* late late) 0))", "", 0, 10**5, megabytes=2
    )
    with pytest.raises(TimeoutError), z3_query.until(0.0):
        z3_query.answer(query)
    assert z3_query.answer(query)[0] == "unsat"


def test_a_word_that_takes_one_size_at_a_time_only_fails_a_tactic(claim):
    stated = claim("sqrt(l) <= l + layers_for(l, 4)", "l in 2..")
    with pytest.raises(Rejected):
        derive(stated, {}, lambda d: cloud_of(Goal(d, (), Budget(50))))


def test_gives_up_once_the_deadline_has_passed(claim):
    true = claim("exp(x) >= 1 + x + x^3/7", "x in [0, oo)")
    assert prove(true, {}, deadline=0.0) is None


def test_a_script_can_leave_a_block_to_the_tactics(claim):
    def script(d):
        with d.block("2^j >= j + 1", let="j in 0..") as doubling:
            referee.automatically(doubling)
        d.conclude(doubling.fact(j="n^2"))

    true = claim("2^(n^2) > n^2", "n in integer")
    assert check_proof(true, derive(true, {}, script), {}).condition == ""
    with pytest.raises(Rejected, match="no tactic shows"):
        derive(claim("x > 1", "x in real"), {}, referee.automatically)
