"""Random trees: each expansion, derivative and integral is held against plain evaluation."""

from fractions import Fraction

import pytest
from flint import acb, arb
from mpmath import mp

from referee.arithmetic import NoValue, Precise, Rigorous, Truth, Undecided
from referee.arithmetic.expansions import Ray
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import INFINITY, ONE, ZERO, Infinite, exact
from referee.language import Lambda, Name, Number, Scope
from referee.language.terms import INTEGER, REAL
from referee.vocabulary import CORE, Frame
from referee.vocabulary.oracles.asymptotics import Expander, approaching
from referee.vocabulary.oracles.derivatives import differentiate

SEEDS = range(2)


def functions_of(name, fuzz, count, depth=3):
    """Scalar trees in which `name` occurs, each with a point."""
    while count:
        text = fuzz.random.choice([fuzz.scalar, fuzz.real])(depth)
        claim = fuzz.claim(f"({text}) == 0")
        if name in claim.conclusion.free:
            count -= 1
            yield claim.conclusion.args[0], fuzz.point(claim)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("point", "direction", "type"),
    [
        (INFINITY, ONE, REAL),
        (INFINITY, ONE, INTEGER),
        (-INFINITY, ONE, REAL),
        (ZERO, ONE, REAL),
        (ONE, -ONE, REAL),
    ],
)
def test_an_expansion_encloses_its_function(fuzzer, values_at, seed, point, direction, type):
    system, checked = Rigorous(160), 0
    fuzz = fuzzer(f"{seed} {point} {type}", matrices=False)
    for tree, witness in functions_of("x", fuzz, 50):
        node = tree.substitute({"x": Name("x", type)})
        with system.active():
            frame, ray = (
                Frame(system, values_at(witness, system)),
                Ray(arb(16), fuzz.random.choice([2, 5, 7])),
            )
            try:
                expansion = Expander(frame, "x", approaching(ray, point, direction))(node)
            except (NoValue, Undecided):
                continue
            for u in (16, 17, 41, 300):
                x = exact(u * point.sign) if isinstance(point, Infinite) else point + direction / exact(u)
                stated = sum((ball * monomial.at(arb(u)) for ball, monomial in expansion.bounds), acb(0))
                try:
                    assert frame.bind({"x": x})(node).ball.overlaps(stated), f"{node} at {u}, {witness}"
                    checked += 1
                except Undecided:
                    continue
    assert checked > 40


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "steps"), [("x", [1, -1]), ("z", [1, 1j, -1j])])
def test_a_derivative_is_the_limit_of_difference_quotients(fuzzer, values_at, seed, name, steps):
    system, checked = Rigorous(256), 0
    for node, witness in functions_of(name, fuzzer(seed), 120):
        with system.active():
            values = values_at(witness, system)
            frame = Frame(system, values)
            try:
                derivative = differentiate(
                    node, next(part for part in node.walk() if isinstance(part, Name) and part.name == name)
                )
                here = frame(node)
                if frame(derivative.condition) is not Truth.TRUE:
                    continue
                found = frame(derivative.tree)
                for step in steps:
                    h = values_at({"h": f"{step}/10^25"}, system)["h"]
                    try:
                        quotient = (Frame(system, values | {name: values[name] + h})(node) - here) / h
                    except NoValue:
                        pytest.fail(f"{node} has no value near {witness}")
                    assert not abs((quotient - found).ball) > 1e-15 * (1 + abs(found.ball)), (
                        f"{node} at {witness}"
                    )
                    checked += 1
            except (NoValue, Undecided):
                continue
    assert checked > 40


@pytest.mark.parametrize("seed", SEEDS)
def test_an_integral_agrees_with_mpmath(fuzzer, values_at, seed):
    rigorous, precise, checked = Rigorous(48), Precise(5), 0
    ends = Number(Fraction(1, 3)), Number(Fraction(6, 7))
    for body, witness in functions_of("x", fuzzer(seed, matrices=False, special=False), 25):
        node = CORE.binders["integral"](Lambda(Name("x", REAL), body), *ends)
        with rigorous.active(), precise.active():
            try:
                ball, number = (Frame(s, values_at(witness, s))(node) for s in (rigorous, precise))
            except (NoValue, Undecided):
                continue
            assert mp.almosteq(to_complex(ball), number, 1e-7), f"{node} at {witness}"
            checked += 1
    assert checked > 12


@pytest.mark.parametrize(
    "word", [word for word in CORE.functions.values() if word.elementary], ids=lambda word: word.name
)
def test_an_elementary_form_is_its_word_on_the_cuts_too(value, word):
    points = ["0.5", "-0.5", "2", "-2"] + (
        [] if len(word.parameters) > 1 else ["2j", "-2j", "0.5j", "-1 + 1j"]
    )
    for x in points:
        args = [x, "1"][: len(word.parameters)]
        form = word.read(word.elementary, tuple(map(Scope(CORE.lexicon).read, args)))
        gap = value(f"{word.name}({', '.join(args)}) - ({form})", Rigorous())
        assert abs(to_complex(gap)) < 1e-30
