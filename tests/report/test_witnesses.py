"""What a reader is shown of a witness with functions, sets, recurrences and binders."""

from fractions import Fraction
from random import Random

import pytest

import referee
from referee.arithmetic import Rigorous
from referee.audit.points import describe
from referee.audit.result import Result, Results, Verdict
from referee.audit.witness_text import completed, typed_points
from referee.check import Outcome, examine
from referee.language import Number, Scope, Statement
from referee.language.parser import parse_let
from referee.report.findings import grid_of
from referee.report.formulas import Formulas
from referee.report.members import members_of
from referee.report.nearby import sweep_for
from referee.report.snippets import snippet_for
from referee.report.terminal import audit_rows
from referee.vocabulary import CORE, evaluate
from referee.vocabulary.functions.formula import FORMULAS

SMOOTH, KINKED = "f in convex(d) and smooth(d, 1); x0 in vector(d)", "f in convex(d); x0 in vector(d)"
DESCENT = ("f(x[N]) <= 1/(4*N + 3)", f"N in 1..; {SMOOTH}", "x[0] = x0; x[t + 1] = x[t] - grad(f, x[t])")
HUBER = "N = 3, f = huber(1, 1/7, 0), x0 = 1"
ONLINE = (
    "sum(f[t](x[t]), t in 1..T) + diameter(K) < -9",
    "K in convex_set(d); x1 in K; f[t] in convex(d) for t in 1..T",
    "eta[t] = 1/t; x[1] = x1; x[t + 1] = proj(K, x[t] - eta[t]*grad(f[t], x[t]))",
)
LINES = "T = 3, f[1] = quadratic(0, -1, 0), f[2] = quadratic(0, 1, 1), f[3] = quadratic(2, 0, 0)"
CASES = {
    "huber": (DESCENT, HUBER, "u^2/2 if abs(u) <= 1/7 else abs(u)/7 - 1/98"),
    "huber in a plane": (
        ("f(prox(f, x0, 2)) < 0", SMOOTH, ""),
        "f = huber(1, 1/2, [1, 0]), x0 = [4, 4]",
        "norm(u - [1, 0])^2/2 if norm(u - [1, 0]) <= 1/2 else norm(u - [1, 0])/2 - 1/8",
    ),
    "quadratic": (
        ("f(x0) + norm(grad(f, x0)) + norm(prox(f, x0, 1)) < 0", KINKED, ""),
        "f = quadratic([[2, -1], [-1, 1]], [0, -3], 5), x0 = [1, 1]",
        "u[1]^2 - u[1]*u[2] + u[2]^2/2 - 3*u[2] + 5",
    ),
    "spline with a needless knot": (
        ("f(x0) + grad(f, x0)[1] + prox(f, x0, 1/2)[1] < 0", KINKED, ""),
        "f = spline([-1, 1, 1], [0, 0, 7, 2], [0, 1, 1], -1, 1, 0), x0 = 3",
        "-u if u <= 1 else u^2 - u - 1",
    ),
    "spline in a plane": (
        ("f(x0) + norm(grad(f, x0)) < 0", KINKED, ""),
        "f = spline(0, [0, 0], 2, -1, 0, 1), x0 = [1, 2]",
        "(-u[1] if u[1] <= 0 else u[1]) + (norm(u)^2 - u[1]^2)/2",
    ),
    "pieces": (
        ("integral(g(s), s in [a, 2]) < g(1)", "a in [0, 1]; g in increasing([0, 3])", ""),
        "a = 0, g = pieces([-1, 1, 4], [0, 0, 0, 0], [1, 0, 0], [0, 2, 1], 0, 0, 1/2)",
        "u + 1 if u < 1 else 3 if u == 1 else u + 3",
    ),
    "affine": (
        ("norm(step(x)) < 1", "F in monotone_map(d, 0); x in vector(d)", "step(w) = w - F(w)"),
        "F = affine([[0, -1], [1, 0]], [0, 2]), x = [1, 1]",
        "[-u[2], u[1] + 2]",
    ),
    "table": (DESCENT, "N = 1, f = table([[1, 1/2]], [[1/2, 1/2]], [1/2, 1/4]), x0 = 1", "passes through"),
    "table of a map": (
        ("norm(F(x)) < 1", "F in lipschitz_map(d, 1); x in vector(d)", ""),
        "F = map_table([[0, 1], [0, 1]], [[1, 2], [0, 0]]), x = [1, 1]",
        "passes through",
    ),
    "box and family": (ONLINE, f"{LINES}, K = box(0, 1), x1 = 0", "the interval from `0` to `1`"),
    "ball": (
        ("norm(proj(K, x)) > diameter(K)", "K in convex_set(d); x in vector(d)", ""),
        "K = ball(2, [0, 1]), x = [3, 5]",
        "the closed ball of radius `2` about `[0, 1]`",
    ),
    "an irrational parameter": (("f(x0) < 0", SMOOTH, ""), "f = huber(1, sqrt(2), 0), x0 = 3", "Huber's"),
}
PLAIN = [
    ("sum(v[i]/Z, i in 1..n) < 1", "v in vector(n)", "Z = sum(v[i], i in 1..n)", "v = [1, 2]"),
    ("norm(each(s, v), oo) + norm(v, 3) + norm(v, 1) < 1", "v in vector(n)", "s(y) = y^2", "v = [1, 2]"),
    ("norm(grad(loss, v)) < beta", "v in vector(n)", "beta = 0.9; loss(w) = dot(w, w)^2", "v = [1, 2]"),
    ("grad(loss, c) < 1", "c in real", "loss(w) = w^3", "c = 2"),
    ("mean(i*j, i in 1..n, j in 1..n if i != j) < count(k > 1, k in 1..n)", "n in 2..", "", "n = 3"),
    ("sum(s^2, s in {-1, 1, c}) + prod(s, s in {2, c}) < 0", "c in real", "", "c = 1"),
    ("max(p[1] - p[n], p in permutation(n) if p[1] < n) < 1", "n in 2..", "", "n = 3"),
    ("sup(re(z), z in eigvals(A)) < argmin((k - 2)^2, k in 1..3)", "A in matrix(2, 2)", "", "A = diag(1, 3)"),
    ("sum(z^2, z in eigvals(A)) < 0", "A in symmetric(2)", "", "A = diag(1, 3)"),
]


def seen(stated, at):
    claim = referee.claim(stated[0], let=stated[1], where=stated[2])
    return claim, describe(claim, completed(claim, *typed_points([at])))


def assert_reproduced(claim, point):
    snippet, names = snippet_for(claim, point), {}
    assert snippet.code, snippet.remark
    exec(snippet.code, names)
    for side, value in (("left", point.link.left_value), ("right", point.link.right_value)):
        assert float(names[side]) == pytest.approx(float(Fraction(value)), rel=1e-4)


@pytest.mark.parametrize(("stated", "at", "said"), CASES.values(), ids=CASES)
def test_a_formula_is_described_and_reproduced(stated, at, said):
    claim, point = seen(stated, at)
    member = members_of(claim.statement, point.values)[0]
    assert said == member.value if member.value else said in member.words
    assert point.link.text == claim.statement.states
    assert_reproduced(claim, point)
    assert examine(claim, completed(claim, *typed_points([point.text]))).outcome is Outcome.VIOLATED


def test_an_index_does_not_capture_an_abbreviation_in_a_link():
    where = "Z = c^2; g(u) = sum(Z*u + c^2, Z in 1..3) < 0"
    claim, point = seen(("Z > 0 and g(c + 1)", "c in real", where), "c = 2")
    assert claim.scope.read(point.link.text) is claim.conclusion.args[1]
    assert claim.scope.read(claim.show(claim.conclusion)) is claim.conclusion


@pytest.mark.parametrize("case", PLAIN, ids=lambda case: case[0])
def test_a_link_is_shown_as_typed_and_reproduced(case):
    claim, point = seen(case[:3], case[3])
    assert point.link.text == claim.statement.states
    assert_reproduced(claim, point)


@pytest.mark.parametrize(
    ("states", "text", "at"),
    [
        ("all(mean(s*k, k in 1..3) > 0, s in {1, -1/2})", "mean(s*k, k in 1..3) > 0", {"s": "-1/2"}),
        ("all(p[1] < 2, p in permutation(2))", "p[1] < 2", {"p": "[2, 1]"}),
        ("0 < count(k > 1, k in 1..3) < 2", "count(k > 1, k in 1..3) < 2", {}),
    ],
)
def test_a_link_inside_a_statement_names_its_member(states, text, at):
    claim, point = seen((states, "c in real", ""), "c = 0")
    assert (point.link.text, point.link.at) == (text, at)
    assert_reproduced(claim, point)


def test_an_optimum_over_an_infinite_domain_has_no_code():
    snippet = snippet_for(*seen(("inf((y - c)^2, y in real) > 1", "c in real", ""), "c = 0"))
    assert not snippet.code
    assert "infinite domain" in snippet.remark


def test_the_iterates_are_tabulated_and_plotted():
    claim, point = seen(DESCENT, HUBER)
    assert point.text == "d = 1, N = 3, f = huber(1, 1/7, 0), x0 = 1"
    assert grid_of(point.iterates)[::4] == [["t", "x[t]", "f(x[t])"], ["3", "4/7", "1/14"]]
    sweep = sweep_for(claim, point)
    assert sweep.variable == "N"
    assert sweep.sides[sweep.places.index(1)] == pytest.approx((11 / 98, 1 / 7, False))


def test_a_long_run_is_shown_by_its_ends():
    _, point = seen(("x[n] < 1", "n in 1..", "x[0] = 0; x[t] = x[t - 1] + 1"), "n = 100")
    assert [line[0] for line in grid_of(point.iterates)][8:] == ["7", "...", "97", "98", "99", "100"]


def test_a_long_family_is_written_by_its_rule():
    stated = ("sum(norm(g[t]), t in 1..T) < 1", "g[t] in vector(d) for t in 1..T", "")
    claim, point = seen(stated, "g[t] = (9/10)^(300 - t) for t in 1..300, g[301] = 7")
    assert_reproduced(claim, point)
    assert len(Formulas(claim.statement).point(point.values)) == 4


def test_a_plot_over_the_horizon_cuts_the_families_short():
    sweep = sweep_for(*seen(ONLINE, f"{LINES}, K = box(0, 1), x1 = 0"))
    assert (sweep.variable, [sides.left for sides in sweep.known]) == ("T", [1, 3, 3.25])


def test_a_long_audit_says_what_each_survivor_covered():
    statement = referee.claim(DESCENT[0], let=DESCENT[1], where=DESCENT[2]).statement
    coverage = {"d": "1..1", "N": "1..40", "L": "[1, 2]", "f": "quadratics"}
    claims = (
        Result(id=str(k), verdict=Verdict.SURVIVED, statement=statement, coverage=coverage) for k in range(50)
    )
    rows = [row.text for row in audit_rows(Results(claims=tuple(claims)))]
    assert "7: d: only 1; N: 1..40; f: quadratics" in rows


def test_the_cases_of_a_spline_are_the_function_that_was_checked():
    random = Random(0)

    def numbers(count):
        return [random.choice((-1, 0, 0, 1)) for _ in range(count)]

    for _ in range(15):
        parts = (
            sorted(numbers(3)),
            numbers(4),
            numbers(3),
            numbers(3),
            *numbers(2),
            random.choice((0, 0.5, 1)),
        )
        at = {"g": "pieces({}, {}, {}, {}, {}, {}, {})".format(*parts)}
        bounds = sorted(random.sample(range(-2, 3), 2))
        [member] = members_of(Statement("", (f"g in continuous({bounds})",)), at)
        formula = FORMULAS["pieces"]
        scope = Scope(CORE.lexicon)
        call = formula(
            scope.declared(parse_let("g in continuous(real)")), *map(scope.read, map(str, (3, *parts)))
        )
        for twice in range(2 * bounds[0], 2 * bounds[1] + 1):
            u = Number(Fraction(twice, 2))
            gap = CORE.operators["-"](
                formula.answer("value", call, u), Scope(CORE.lexicon, {"u": u}).read(member.value)
            )
            assert evaluate(gap, Rigorous()).re == 0, (at, bounds, u)
