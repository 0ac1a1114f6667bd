"""What a word's record says of it, held against the evaluator. A new word is tested here with no edit."""

import itertools
from contextlib import suppress
from fractions import Fraction
from math import inf
from xml.etree import ElementTree

import numpy as np
import pytest
import sympy
from flint import arb, ctx
from mpmath import mp

from referee.arithmetic import Floats, NoValue, Precise, Rigorous, Truth, Undecided
from referee.arithmetic.rigorous import to_complex
from referee.arithmetic.scalars import exact
from referee.audit.from_sympy import to_text
from referee.language import Name, Scope, Statement
from referee.language.terms import REAL
from referee.oracles.enclosure import _Intervals, _Series
from referee.prove.tactics.symbolic import Symbolic
from referee.report.formulas import Formulas
from referee.report.notation import to_latex, to_mathml
from referee.report.python_code import NoCode, Program
from referee.vocabulary import CORE, evaluate
from referee.vocabulary.oracles.derivatives import differentiate
from referee.vocabulary.sympy_words import in_sympy

X = Name("x", REAL)
read = Scope(CORE.lexicon, {"x": X}).read
WORDS = [
    word
    for word in CORE.functions.values()
    if word.name != "block" and not {"map", "set"} & {*word.parameters}
]
OF_SCALARS = [w for w in WORDS if not w.definition and {*w.parameters} <= {"scalar", "real", "integer"}]
HOLOMORPHIC = [word for word in OF_SCALARS if word.is_holomorphic]
ARGUMENTS = {
    "scalar": ["0.75", "1.25"], "real": ["7.25", "-1.5", "3"], "integer": ["2", "2"], "size": ["2", "3"],
    "statement": ["1 < 2", "2 < 1"], "vector": ["[1, 2j]", "[3, 4]"], "multiset": ["[1, 2]", "[2, 1]"],
}  # fmt: skip
MATRICES = ["[[2, 1j], [-1j, 3]]", "[[1, 2], [3, 4]]"]


def each(words):
    return pytest.mark.parametrize("word", words, ids=lambda word: word.name)


def example(word):
    kinds = (kind.removesuffix("...") for kind in word.parameters)
    return word(*(read(ARGUMENTS.get(kind, MATRICES)[k]) for k, kind in enumerate(kinds)))


def value(node, system=None, **at):
    """As complex numbers, or None where it has no value."""
    system = system or Rigorous(256)
    try:
        found = evaluate(node, system, {name: exact(place) for name, place in at.items()})
    except NoValue:
        return None
    if isinstance(found, Truth):
        return found is Truth.TRUE
    found = np.vectorize(to_complex if system.name == "rigorous" else complex, [complex])(found)
    return None if np.isnan(found).any() else found


def of_x(word):
    """The word as a function of its last argument, at some values of the others."""
    others = itertools.product(["0", "2", "-1", "0.5", "-0.5"], repeat=len(word.parameters) - 1)
    return [word(*map(read, each), X) for each in others]


@each(OF_SCALARS)
def test_the_three_systems_agree(word):
    places = ["0", "1", "-1", "2", "-3", "0.5", "-2.5", "1j", "-1 - 2j"]
    for texts in itertools.product(places[:7], *[places] * (len(word.parameters) - 1)):
        node = word(*map(read, texts))
        expected = value(node)
        for system in (Floats(), Precise(15)):
            found = value(node, system)
            assert found is None if expected is None else np.allclose(found, expected, 1e-7), (node, system)


@each(WORDS)
def test_it_is_typeset_with_each_argument(word):
    text = f"{word.name}({', '.join('uvw'[: len(word.parameters)])})"
    box = Formulas(Statement(text))(text)
    letters = [
        each.text
        for each in ElementTree.fromstring(to_mathml(box).replace("</math><wbr><math>", "")).iter("mi")
    ]
    assert sorted(each for each in letters if each in "uvw") == [*"uvw"[: len(word.parameters)]]
    assert to_latex(box).isascii()
    assert "[U" not in to_latex(box)


@each(WORDS)
def test_a_snippet_computes_it(word):
    node, found = example(word), []
    for digits in (None, 20):
        program, names = Program(digits, {}), {"np": np, "mp": mp}
        # Off its real domain, a NumPy function leaves the snippet to mpmath.
        with suppress(NoCode, FloatingPointError), np.errstate(invalid="raise"):
            code = program(node)
            exec("\n".join(program.functions.values()), names)
            found.append(np.array(eval(code, names), complex))
    assert found
    for result in found:
        pair = (
            np.sort(np.ravel(each)) if node.type.kind == "multiset" else each
            for each in (result, value(node))
        )
        assert np.allclose(*pair)


def test_sympy_lacks_few_functions_of_scalars():
    assert {word.name for word in OF_SCALARS if not word.sympy} == {"arg", "zeta_derivative"}


@each([word for word in OF_SCALARS if word.sympy])
def test_it_goes_to_sympy_and_comes_back(word):
    node, symbolic = example(word), Symbolic()
    theirs = in_sympy(word, *(sympy.Rational(str(arg)) for arg in node.args))
    assert np.isclose(complex(theirs), value(node))
    general = word(*node.args[:-1], X)
    for back in (
        symbolic.tree(symbolic(general)),
        read(to_text(in_sympy(word, *map(symbolic, node.args[:-1]), sympy.Symbol("x")))),
    ):
        assert np.isclose(value(back, x=Fraction(5, 4)), value(general, x=Fraction(5, 4)))
    assert symbolic(general).is_Symbol != word.is_holomorphic or word.name in ("abs", "sign")


@each(OF_SCALARS)
def test_its_derivative_is_the_limit_of_difference_quotients(word):
    compared, step = 0, Fraction(1, 10**12)
    for node, x in itertools.product(of_x(word), (Fraction(2, 3), Fraction(-7, 3), 0)):
        derivative = differentiate(node, X)
        if value(node, x=x) is None or not value(derivative.condition, x=x):
            continue
        if (found := value(derivative.tree, x=x)) is not None:
            after, before = (node.substitute({"x": read(f"x + ({h})")}) for h in (step, -step))
            quotient = read(f"(({after}) - ({before}))/({2 * step})")
            assert np.isclose(found, value(quotient, x=x)), (node, x)
            compared += 1
    assert compared


@each(HOLOMORPHIC)
def test_its_taylor_series_gives_its_values_nearby(word):
    compared, step = 0, Fraction(1, 256)
    for node, x in itertools.product(of_x(word), (Fraction(5, 8), Fraction(21, 8), Fraction(-5, 8), 0)):
        with ctx.workprec(192), suppress(Undecided):
            series = _Series(exact(x).ball.real)(node)
            found = sum(float(c) * float(step) ** k for k, c in enumerate(series.coeffs()))
            assert np.isclose(found, value(node, x=x + step), 1e-11, 1e-13), (node, x)
            compared += 1
    assert compared


@each([word for word in OF_SCALARS if word.monotone or word.bounds])
def test_its_enclosure_on_a_wide_interval_holds_its_values(word):
    rule = word.monotone
    first, last = (rule.first, rule.last) if rule and not rule.even else (-inf, inf)
    places = [x for x in (-inf, -9, -1, -0.25, 0, 0.125, 0.5, 1, 3, 20, inf) if first <= x <= last]
    calls = [node for node in of_x(word) if not rule or value(word.read(rule.provided, node.args))]
    assert calls
    for node in calls:
        values = {x: y for x in places if abs(x) < inf and (y := value(node, x=Fraction(x))) is not None}
        assert not any(y.imag for y in values.values())
        for a, b in itertools.combinations(places, 2):
            with ctx.workprec(192):
                low, high = map(float, _Intervals({"x": (arb(a), arb(b))})(node))
            inside = [float(y.real) for x, y in values.items() if a <= x <= b]
            assert all(low <= y <= high or np.isclose(y, [low, high], 1e-14, 0).any() for y in inside), (a, b)
            if rule and {a, b} <= values.keys():
                assert np.allclose([low, high], [min(inside), max(inside)]), (node, a, b)
        if rule and not rule.even:
            assert [*values.values()] == sorted(values.values(), key=np.real, reverse=rule.falling)
