"""SymPy's expressions keep SymPy's meaning, or are refused."""

import operator
import random

import pytest
import sympy as sp
from sympy import Dummy, Eq, Product, Rational, Sum, Symbol, oo

import referee
from referee.audit.from_sympy import to_text
from referee.vocabulary import CORE

x, y, j, k, m, n = sp.symbols("x y j k m n")
A, B = sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("B", 2, 2)
P, Q = sp.symbols("A B", commutative=False)
LET = ["x, y in real", "n in 0..", "m in integer", "A, B in matrix(2, 2)"]
POINT = {x: Rational(3, 2), y: Rational(-2, 7), n: 3, m: -3}
MATRICES = {A: sp.ImmutableMatrix([[1, 2], [3, 5]]), B: sp.ImmutableMatrix([[0, 2], [-1, 4]])}
VALUES = {str(name): str(value) for name, value in POINT.items()} | {str(a): b for a, b in MATRICES.items()}
i1, i2 = Dummy("i"), Dummy("i")


def ours(expression):
    claim = referee.claim(Eq(expression, 0, evaluate=False), let=LET)
    return complex(claim.evaluate(claim.conclusion.args[0], VALUES))


@pytest.mark.parametrize(
    "expression",
    [
        -(x**2) + sp.E**x / sp.sqrt(x) + sp.I * sp.E + sp.EulerGamma,
        sp.Abs(x - 2) * sp.Max(x, 1, y) + sp.ceiling(x) + sp.Mod(x, -2) - x ** Rational(-1, 3),
        Sum(x**k / sp.factorial(k), (k, 0, 4)) * Product(x + k, (k, 1, 3)),
        2 * sp.Piecewise((x, (x > 1) & (x < 2)), (1, ~Eq(x, 3) | (x > 9)), (0, True)),
        sp.Trace(A.T * A**-1 - x * sp.Identity(2)) + sp.Determinant(A * A) + A[0, 1] + A[-1, 0],
        sp.Trace(sp.HadamardProduct(A, B, A.T) * A**n / 3 - B * A) + sp.Trace(sp.KroneckerProduct(A, B, A)),
        Sum(k, (k, 5, 1)),
        x / Product(k, (k, 5, 1)),
        2 * Sum(k**2, (k, 1, m)) - Sum(k, (k, n, 0)) ** 2,
        Product(x + k, (k, 1, m)) ** 2,
        Sum(j * k, (j, 2, k), (k, -2, n)),
        Sum(i1 * i2**2, (i1, 1, 2), (i2, 1, n)),
        Sum(Symbol("x", integer=True) * x, (Symbol("x", integer=True), 1, 3)),
        Sum(Symbol("pi") * sp.pi, (Symbol("pi"), 1, 3)),
        sp.log(x, 3, evaluate=False) ** 2 + sp.arg(y + sp.I),
        x * sp.UnevaluatedExpr(x + y) + 0.5 * y - 2.25,
        sp.Integral(x * k, (k, 2, x)) + sp.Derivative(x**3 * y**2, x, 2, y),
        sp.Limit(sp.Abs(k) / k, k, 0) - 2 * sp.Limit(sp.Abs(k) / k, k, 0, "-") + sp.Limit(1 / k, k, oo),
    ],
    ids=str,
)
def test_an_expression_keeps_its_value(expression):
    ready = expression.doit() if expression.has(sp.Derivative) else expression
    expected = ready.subs(POINT).subs(MATRICES).doit().doit()
    assert ours(expression) == pytest.approx(complex(expected))


NUMBERS = [-3, -1, Rational(-1, 2), 0, Rational(1, 3), 1, 2, sp.I, 1 - 2 * sp.I, -2 * sp.I]
FUNCTIONS = {
    word.sympy: len(word.parameters)
    for word in CORE.functions.values()
    if word.sympy and {*word.parameters} <= {"scalar", "real", "integer"}
} | {"arg": 1, "Pow": 2}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_agrees_on_its_cuts_and_at_its_poles(name):
    function, claim = getattr(sp, name), referee.claim("x == y", let="x, y in complex")
    seconds = [()] if FUNCTIONS[name] == 1 else [(second,) for second in NUMBERS[:7]]
    text, compared = to_text(function(x, *[y] * len(seconds[0]))), 0
    for args in ((first, *second) for first in NUMBERS for second in seconds):
        try:
            found = claim.evaluate(text, dict(zip("xy", map(to_text, args), strict=False)))
        except ArithmeticError:
            continue
        assert complex(found) == pytest.approx(complex(function(*args))), args
        compared += 1
    assert compared > 4


def term(chance, depth):
    """Evaluated or not, since the brackets that an unevaluated tree needs are the easiest to lose."""
    if depth == 0:
        return sp.S(chance.choice([x, y, n, m, x, -1, 2, -3, Rational(1, 2), Rational(-2, 3), sp.I]))
    a, b = term(chance, depth - 1), term(chance, chance.randrange(depth))
    evaluate, exponent = chance.random() < 0.4, chance.choice([-1, -1, -2, 2, 3, m, -n])
    first, last = chance.choices([n, m, -1, 1, 2], k=2)
    return chance.choice(
        [
            lambda: sp.Add(a, b, evaluate=evaluate),
            lambda: sp.Add(a, -b, b, evaluate=evaluate),
            lambda: sp.Mul(a, b, evaluate=evaluate),
            lambda: sp.Mul(-1, a, sp.Pow(b, -1, evaluate=evaluate), evaluate=evaluate),
            lambda: sp.Pow(a, exponent, evaluate=evaluate),
            lambda: sp.Pow(sp.Abs(a), Rational(exponent.subs(POINT) if exponent in (m, -n) else exponent, 2)),
            lambda: chance.choice([Sum, Product])(a + k / 7, (k, first, last)),
        ]
    )()


def by_definition(node):
    """SymPy's own arithmetic at the point, with each range written out."""
    if isinstance(node, Sum | Product):
        *inner, (index, first, last) = node.limits
        body = node.func(node.function, *inner) if inner else node.function
        first, last = by_definition(first), by_definition(last)
        place = sp.Function("term")
        spread = node.func(place(index), (index, first, last)).doit()
        return spread.replace(place, lambda at: by_definition(body.subs(index, at)))
    return node.func(*map(by_definition, node.args)) if node.args else node.subs(POINT)


def test_random_terms_keep_their_values():
    chance, compared = random.Random(0), 0
    for _ in range(200):
        expression = term(chance, 3)
        if expression.has(sp.zoo, sp.nan, oo):
            continue
        try:
            found = ours(expression)
        except ArithmeticError:
            continue
        assert found == pytest.approx(complex(by_definition(expression))), sp.srepr(expression)
        compared += 1
    assert compared > 150


def statement(chance, depth):
    if depth == 0:
        relation = chance.choice([operator.lt, operator.ge, Eq, sp.Ne])
        return relation(chance.choice([x, y, n, m]), chance.choice([3, -3, 0, 1]))
    parts = [statement(chance, chance.randrange(depth)) for _ in range(4)]
    joiner = chance.choice([sp.And, sp.Or, sp.Xor, sp.Equivalent, sp.Implies, sp.Not, sp.ITE, Eq, sp.Ne])
    count = {sp.Not: 1, sp.Implies: 2, Eq: 2, sp.Ne: 2, sp.ITE: 3}.get(joiner, chance.randint(2, 4))
    return joiner(*parts[:count])


def test_random_statements_keep_their_truth():
    chance = random.Random(0)
    made = [each for each in (statement(chance, 3) for _ in range(200)) if not each.has(True, False)]
    assert len(made) > 100
    for each in made:
        claim = referee.claim(each, let=LET)
        assert claim.evaluate(claim.conclusion, VALUES) == bool(each.xreplace(sp.S(POINT))), each


@pytest.mark.parametrize(
    ("expression", "keys", "echo"),
    [
        (Sum(k, (k, 1, n)), {"let": "n in 1.."}, "sum(k, (k, 1, n))"),
        (Sum(k, (k, 1, n)), {"let": "n in 0.."}, "sum(k, (k, 1, n))"),
        (Sum(k, (k, 0, n - 1)), {"let": "A in psd(n)"}, "sum(k, (k, 0, n - 1))"),
        (Sum(k, (k, m, n)), {"let": "m, n in integer", "assume": m <= n}, "sum(k, (k, m, n))"),
        (Sum(j, (j, k, n), (k, 1, n)), {"let": "n in 0.."}, "sum(sum(j, (j, k, n)), (k, 1, n))"),
        (Sum(1 / k**2, (k, n, oo)), {"let": "n in 1.."}, "sum(1/k^2, (k, n, oo))"),
        (Sum(k, (k, 1, n)), {"let": "n in integer"}, "sum(k, (k, 1, n)) - sum(k, (k, n + 1, 0))"),
        (sp.Function("f")(x), {"let": "x in real", "where": "f(t) = t^2"}, "f(x)"),
        (sp.Trace(sp.MatrixSymbol("A", n, n)), {"let": "A in psd(m)"}, "tr(A)"),
        (Symbol("α", positive=True) - sp.I * x / 2, {"let": "alpha, x in (0, 1)"}, "-1j*x/2 + alpha"),
        (Symbol("x", positive=True) - 1, {"let": "x in real", "assume": "x > 0"}, "x - 1"),
    ],
    ids=str,
)
def test_the_echo_is_as_plain_as_the_declarations_allow(expression, keys, echo):
    assert referee.claim(Eq(expression, 0, evaluate=False), **keys).statement.states == f"{echo} == 0"


def test_symbols_that_do_not_commute_keep_their_order():
    assert referee.claim(Eq(Q * P**-1 * Q / 2, P), let=LET).statement.states == "B*A^(-1)*B/2 == A"


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        (sp.Float(1 + 2**-52), 'Rational("4503599627370497/4503599627370496")'),
        (0.1 * x, 'Rational("0.1")'),
        (Symbol("x", real=True) - x, "two different symbols"),
        (i1 - i2, "two different symbols"),
        (Symbol("α") - Symbol("alpha"), "two different symbols"),
        *((Symbol(name), "plain name") for name in ("pi", "π", "oo", "x+1", "x'", "x²", "2", "not", "(x)")),
        (Symbol("x", positive=True), "takes `x` to be nonnegative"),
        (Symbol("y", integer=True), "takes `y` to be integer"),
        (Symbol("A"), "MatrixSymbol"),
        (sp.Trace(sp.MatrixSymbol("A", 3, 3)), "3 x 3 to SymPy"),
        (sp.Trace(sp.MatrixSymbol("x", 2, 2)), "2 x 2 to SymPy"),
        (sp.Function("exp")(x), "undefined to SymPy"),
        (sp.Function("Abs")(x), "`Abs`"),
        (type("sin", (sp.Function,), {})(x), "is not read"),
        (sp.cos(x), "`where` hides `cos`"),
        (sp.LambertW(x, -1), "principal branch"),
        (sp.zeta(x, 2), "Hurwitz"),
        (sp.erf2(x, y), "erf(y) - erf(x)"),
        (sp.IndexedBase("A")[1, 1], "where it counts from"),
        (sp.Trace(A ** Rational(1, 2)), "semidefinite"),
        (sp.Trace(A**x), "semidefinite"),
        (sp.exp(A), "matrix"),
        (sp.Abs(P), "matrix"),
        (Product(P + k * Q, (k, 1, 2)), "left to right"),
        (Sum(2**k, (k, oo, 1)), "lower end first"),
        (sp.Derivative(sp.Function("g")(x), x), "`g`"),
        (sp.Derivative(x**2, (x, n)), "a number for its order"),
        (sp.Integral(x, x), "both its ends"),
        (sp.Subs(x**2, x, 1), "doit"),
        (x + sp.Order(x**2), "removeO"),
        (sp.zoo, "`zoo` is not read"),
        (sp.nan, "`nan` is not read"),
        (sp.Lt(x < 1, y, evaluate=False), "is a statement"),
    ],
)
def test_what_would_be_misread_is_refused(expression, shown):
    with pytest.raises(referee.ClaimError) as refusal:
        referee.claim(Eq(expression, 0, evaluate=False), let=LET, where="cos(t) = t")
    assert shown in str(refusal.value)


def test_a_name_has_one_symbol_throughout_a_claim():
    with pytest.raises(referee.ClaimError, match="two different symbols"):
        referee.claim(x > 0, let="x in real", assume=Symbol("x", real=True) > 1)


@pytest.mark.parametrize(
    "keys",
    [
        {"let": "p, x in real", "assume": "p != 0"},
        {"let": "p in [-10, -3]; x in real"},
        {"let": "x in real; p in [x, oo)"},
        {"let": "x in real", "where": "p = -1 - x^2"},
    ],
)
def test_an_assumption_that_sympy_has_used_must_follow_from_the_claim(keys):
    p = Symbol("p", positive=True)
    with pytest.raises(referee.ClaimError, match="SymPy takes `p` to be"):
        referee.claim(abs(p) <= p + x**2, **keys)
