"""The kernel's certificates: each step accepts a right use, and refuses the nearest wrong one."""

import random
from fractions import Fraction

import pytest
import z3
from flint import fmpq_mpoly_ctx

import referee
from referee.check import Proof, Rejected, check_proof
from referee.kernel.positivity import STEPS, Problem, Sign
from referee.kernel.proof import Step, Use
from referee.prove.polynomials.certificates import Square, close_by_squares
from referee.prove.script import derive
from referee.prove.tactics import TACTICS, Budget, Goal


def check(states, given, steps, atoms="a | b | c"):
    """The claim is about real a, b and c, and its hypotheses are the certificate's premises."""
    given = [premise for premise in given.split(", ") if premise]
    claim = referee.claim(states, let=["a, b, c in real"], assume=given)
    lets = [f"let {name} = {atom}" for name, atom in zip("abc", atoms.split(" | "), strict=False)]
    data = (*lets, "let s", *(f"given {premise}" for premise in given), *steps.split(" | "))
    by = tuple(Use("step", f"hypothesis {k + 1}") for k in range(len(given)))
    return check_proof(claim, Proof(root=Step(rule="certificate", data=data, by=by)), {})


POSITIVE = "a > 0, b > 0, c > 0"
# A statement, its premises and its certificate; then a change that makes the statement false.
CASES = [
    ("a^2 + b^2 >= 2*a*b", "", "square a - b | evident", ">= 2", "> 2"),
    ("a^2 + 1 > 0", "", "evident", "a^2", "a^3"),
    ("a*b > 0", "a > 0, b > 0", "evident", " b > 0", " b >= 0"),
    ("a/b + b/a >= 2", "a > 0, b > 0", "square a - b | evident", "b > 0", "b < 0"),
    ("a/a >= 1", "a != 0", "evident", "a != 0", "a >= 0"),
    ("1/(a - b) < 0", "a < b", "evident", "a < b", "a != b"),
    ("a*b >= 1", "1/a <= b, a > 0", "evident", "a > 0", "a < 0"),
    ("a*(b - c)^2 >= 0", "a >= 0", "square b - c; a | evident", "a >= 0", "a >= -1"),
    ("a + b^2 > 1", "a > 1", "square 1; a - 1 | evident", "a > 1", "a >= 1"),
    ("a*b >= b", "a == 1", "multiple a - 1; b | evident", "a == 1", "a >= 1"),
    ("b >= 0", "a*b >= 0, a > 0", "times a | evident | evident", "a > 0", "a >= 0"),
    ("a^2 - a*b + b^2 >= 0", "a >= 0, b >= 0", "densely a + b | evident | evident", "b^2 >=", "b^2 >"),
    ("a*b - b >= 0", "a >= 1, b >= 0", "factor b | evident | evident", "a >= 1", "a >= 0"),
    ("a >= 0", "a^3 >= 0", "absurd | square a; -a | evident", "a >= 0,", "a > 0,"),
    ("a^2 >= 1", "a >= 1", "solve a; a - 1 | evident", "a >= 1", "a <= 1"),
    ("b > 0", "a*b == 1, a > 0", "solve b; a*b - 1 | evident", "a > 0", "a < 0"),
    ("a^3 + b^3 >= a*b*(a + b)", "a > 0, b > 0", "split a; b | evident | evident", "b^3 >=", "b^3 >"),
    ("a^2 + b^2 >= a*b", "a > 0, b > 0", "least a; b | solve b; b - a | evident", "a^2", "0*a^2"),
    ("4*a*b <= 1", "a + b == 1", "homogenise a + b; 1; a; b | square a - b | evident", "== 1", "== 2"),
    (
        "a^2 <= 1",
        "a >= 0, a <= 1",
        "slack s; 1 - a; 1 | homogenise a + s; 1; a; s | evident",
        "a <= 1",
        "a <= 2",
    ),
    ("a >= 0", "a >= 0, b > 0", "power 2; a | evident", "a >= 0, b", "a >= -1, b"),
    ("a > 0", "a > 1", "positive a | square 1; a - 1 | evident | evident", "a > 1", "a > -1"),
    ("a + b > 0", "a >= 0, b >= 0, a*c + b != 0", "evident", "a*c + b !=", "c + b !="),
    (
        "a*b >= 0",
        "a >= 0, a^2*b >= 0",
        "vanishing a | solve a; a | evident | times a | evident | evident",
        "a >= 0, a^",
        "a <= 0, a^",
    ),
    ("a <= 2", "a >= 0, a^2 == 3", "root a; 1 | evident | evident", "== 3", "== 5"),
    ("a <= 1.75", "a >= 0, a^2 == 3", "tangent a; 2; 1 | evident", "1.75", "1.73"),
    ("a >= 1.71", "a >= 0, a^2 == 3", "tangent a; 2; 1 | evident", "1.71", "1.74"),
    ("a >= 1", "a >= 0, a^2 == 3", "root a; -1 | evident | evident", "a >= 0", "a >= -2"),
    ("a*b^2 >= 0", "a >= 0", "cases b | evident | evident", "b^2", "b^3"),
]


@pytest.mark.parametrize(("states", "given", "steps", "old", "new"), CASES)
def test_a_certificate_shows_its_statement_and_no_false_neighbour(states, given, steps, old, new):
    check(states, given, steps)
    false = f"{states}, {given},".replace(old, new, 1)
    assert false != f"{states}, {given},"
    with pytest.raises(Rejected):
        check(*false[:-1].split(", ", 1), steps)


@pytest.mark.parametrize(
    ("states", "given", "steps"),
    [
        ("a >= 0", "", "square 1; a | evident"),
        ("a >= 0", "", "cases a | evident"),
        ("a >= 0", "", "times 0 | evident | evident"),
        ("a >= 0", "", "densely 0 | evident | evident"),
        ("a >= 0", "", "densely a | evident | evident"),
        ("a >= 0", "a*b >= 0, b >= 0", "densely b | evident | evident"),
        ("a >= 0", "", "factor 0 | evident | evident"),
        ("a >= 0", "", "slack a; 1; 1 | evident"),
        ("a >= 0", "", "slack s; s + 1; 1 | multiple 1; a | evident"),
        ("a >= 0", "", "solve a; a | evident"),
        ("a >= 0", "", "power 2; a | evident"),
        ("a >= 1", "a >= 0", "power 0; a | evident"),
        ("b >= a", "", "least a; b | evident"),
        ("a*b >= 0", "a >= 0", "least a; b | solve b; b - a | evident"),
        ("b >= 0", "a*b == 0, a >= 0", "solve b; a*b | evident"),
        ("a >= 1", "b == 0", "homogenise b; 0; a | multiple b; -1 | evident"),
        ("a == 0", "a >= 0", "evident"),
        ("a != 0", "", "evident"),
        ("a^2 >= 0", "", "evident | evident"),
        ("a^2 >= 0", "", "evident a"),
        ("a^2 >= 0", "", "trust"),
        ("a^2 >= 0", "", "square (a + b)^999999999 | evident"),
        ("a^2 >= 0", "", "square a^999 | evident"),
        ("a^2 >= 0", "", "square 1/0 | evident"),
        ("(a + b + c + 1)^400 >= 0", "", "evident"),
    ],
)
def test_a_forged_certificate_is_refused(states, given, steps):
    with pytest.raises(Rejected):
        check(states, given, steps)


def is_false(problem):
    """By z3, or None if it cannot tell."""
    names = z3.Reals("x y z")

    def stated(p, relation):
        terms = (
            z3.Product(z3.RealVal(str(c)), *(x for x, k in zip(names, powers, strict=True) for _ in range(k)))
            for powers, c in p.terms()
        )
        value = z3.Sum(z3.RealVal(0), *terms)
        return {">": value > 0, ">=": value >= 0, "==": value == 0}[relation]

    solver = z3.Tactic("qfnra-nlsat").solver()
    solver.set("rlimit", 100_000)
    solver.add(z3.Not(stated(*problem.goal)), *(stated(*fact) for fact in problem.facts))
    return {"sat": True, "unsat": False}.get(str(solver.check()))


@pytest.mark.parametrize("word", STEPS)
def test_no_step_takes_a_false_problem_to_true_ones(word):
    chance, (x, y, z) = random.Random(0), fmpq_mpoly_ctx.get(("x", "y", "z"), "lex").gens()
    one, count = x**0, 20
    small = [
        0 * x,
        one,
        2 * one,
        x,
        y,
        z,
        x * y,
        x + y,
        x - y,
        x - 1,
        x * y - 1,
        x * x,
        x * x - y,
        x * x * y - 1,
    ]
    small += [x + y - 1, x * x + y * y - 1, x * x - y * y, x * x + y * y - x * y]
    small += [-p for p in small]
    arguments = {
        "least": lambda: chance.choice([(x, y), (x, y, z), (x, y, 0 * x, z), (x, x)]),
        "tangent": lambda: (x, chance.choice(small[:6]), chance.choice(small[:6])),
        "homogenise": lambda: (
            chance.choice([x, x + y, x * y, x * x + y * y]),
            chance.choice([one, y]),
            x,
            y,
        ),
    }.get(word, lambda: chance.choices([*small, *[x, y, z, one] * 6], k=chance.randrange(4)))
    applied = 0
    for _ in range(2000 * count):
        signs = [Sign(v, chance.choice((">", ">="))) for v in (x, y) if chance.random() < 0.7]
        facts = [
            Sign(p, chance.choice((">", ">=", "=="))) for p in chance.choices(small, k=chance.randrange(3))
        ]
        goal = Sign(chance.choice(small) + chance.choice([0, *small[:9]]), chance.choice((">", ">=")))
        problem = Problem(goal, ()).given([*signs, *facts])
        try:
            left = STEPS[word](problem, *arguments())
        except (Rejected, TypeError):
            continue
        assert any(is_false(part) is not False for part in left) or not is_false(problem)
        if (applied := applied + 1) == count:
            return
    raise AssertionError("the step hardly ever applies")


def test_an_atom_must_be_real_and_finite():
    check("abs(a)^2 >= 0", "", "evident", atoms="abs(-a)")
    with pytest.raises(Rejected):
        check("sqrt(a)^2 >= 0", "", "evident", atoms="sqrt(a)")
    with pytest.raises(Rejected):
        check("a < -oo", "a < oo, -a < oo", "evident", atoms="a | oo")
    # A comparison would know that `oo != 0` by its spelling, though inside a quotient it has no such value.
    data = ("let w = oo", "evident")
    step = Step(name="1", states="(1/oo)^2 > 0", rule="certificate", data=data)
    with pytest.raises(Rejected, match="no divisor"):
        check_proof(referee.claim("0 == 0"), Proof(root=Step(steps=(step,))), {})


def test_the_algebra_needs_no_oracle():
    claim = referee.claim("a^2 + b^2 >= 2*a*b", let=["a, b in real"])
    root = Step(rule="certificate", data=("let a = a", "let b = b", "square a - b", "evident"))
    assert check_proof(claim, Proof(root=root, valued=()), {}).oracles == ()


@pytest.mark.parametrize(
    ("states", "let", "squares", "multiples", "multiplier"),
    [
        ("a/b + b/a >= 2", "a, b in (0, oo)", [("a - b", "1/(a*b) > 0")], [], "1"),
        ("a^2 + 1/a^2 >= 2", "a in (-oo, 0)", [("a - 1/a",)], [], "1"),
        ("a^2 - a + 1 > 0", "a in (0, oo)", [("a", "a > 0"), ("1",)], [], "a + 1"),
        ("a + 1 >= 2*sqrt(a)", "a in [0, oo)", [("sqrt(a) - 1",)], [("1", "a == sqrt(a)^2")], "1"),
        ("dot(x, y)^2 + 1 >= 2*dot(y, x)", "x, y in vector(3)", [("dot(x, y) - 1",)], [], "1"),
    ],
)
def test_an_identity_in_terms_closes_a_goal(states, let, squares, multiples, multiplier):
    claim = referee.claim(states, let=[let])

    def proof(weight):
        def script(d):
            read = d.context.scope.read
            close_by_squares(
                Goal(d, TACTICS, Budget(500)),
                [Square(weight, read(root), [read(p) for p in premises]) for root, *premises in squares],
                [(read(cofactor), read(equation)) for cofactor, equation in multiples],
                multiplier=read(multiplier),
            )

        return derive(claim, {}, script)

    check_proof(claim, Proof.from_json(proof(1).to_json()), {})
    with pytest.raises(Rejected):
        proof(Fraction(3, 2))
