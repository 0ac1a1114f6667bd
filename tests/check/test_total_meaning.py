"""What the checker takes for granted agrees with an evaluation in which no value counts as 0."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from referee.arithmetic import NoValue, Rigorous, Truth, Undecided
from referee.arithmetic.scalars import Exact
from referee.kernel.connectives import FALSE, operator
from referee.kernel.unfolding import expanded
from referee.kernel.valued import necessary, sufficient
from referee.language import Call, ClaimError, Number, Scope
from referee.oracles.solver import follows
from referee.vocabulary import CORE, Frame

SEEDS = range(4)
_ROUNDING = {"as_real": "re", "as_integer": "floor"}


class TotalFrame(Frame):
    def _compute(self, node):
        if node.head in _ROUNDING:
            return CORE.functions[_ROUNDING[node.head]].apply(self.system, [self(node.args[0])])
        try:
            return super()._compute(node)
        except NoValue:
            shape = [self.system.integer(self(expanded(side))) for side in node.type.shape]
            if node.type.kind == "statement" or min(shape, default=1) < 1:
                raise Undecided("evaluation has no empty matrix") from None
            return self.system.integers(np.zeros(shape, dtype=int)) if shape else self.system.number(0)


def cases(fuzzer, values_at, seed):
    """Random statements, each with its real and its total meaning at a point."""
    random, system = fuzzer(seed, matrices=seed % 2 == 0, special=seed % 4 == 3), Rigorous(64)
    for _ in range(25):
        try:
            claim = random.claim()
        except ClaimError:
            continue
        with system.active():
            values = values_at(random.point(claim), system)
            values = {name: np.asarray(v).item() if np.ndim(v) == 0 else v for name, v in values.items()}
            yield claim.conclusion, Frame(system, values), TotalFrame(system, values)


def outside_binders(node):
    yield node
    for arg in node.args[bool(node.indices) :] if isinstance(node, Call) else ():
        yield from outside_binders(arg)


def has_value(node, frame):
    try:
        if frame(node) is Truth.UNKNOWN:
            raise Undecided
    except NoValue:
        return False
    return True


def what_is_true_of(node, total):
    value = total(node)
    if node.type.kind == "statement":
        yield node if value.decided() else operator("not", node)
    elif node.is_matrix:
        for place in [(0, 0), (len(value) - 1, 0)]:
            yield from what_is_true_of(operator("entry", node, *(Number(k + 1) for k in place)), total)
    elif node.type.kind == "scalar" and value.ball.is_finite():
        for name, ball in (("re", value.ball.real), ("im", value.ball.imag)):
            part = CORE.functions[name](node)
            if isinstance(value, Exact):
                yield operator("==", part, Number(Fraction(str(getattr(value, name)))))
            elif abs(ball) < 1e9 and ball.rad() < 1e-7:
                middle = Fraction(round(float(ball) * 10**4), 10**4)
                yield operator("<", Number(middle - Fraction(1, 10**4)), part)
                yield operator("<", part, Number(middle + Fraction(1, 10**4)))


@pytest.mark.parametrize("seed", SEEDS)
def test_true_values_contradict_no_normal_form(fuzzer, values_at, seed):
    tried = 0
    for statement, _, total in cases(fuzzer, values_at, seed):
        known = []
        for node in dict.fromkeys(outside_binders(expanded(statement))):
            try:
                known += what_is_true_of(node, total)
            except Undecided:
                continue
        tried += len(known)
        assert follows(known, FALSE, effort=0) is None, (statement, total.values)
    assert tried > 200


@pytest.mark.parametrize("seed", SEEDS)
def test_the_conditions_for_a_value_are_right(fuzzer, values_at, seed):
    seen = set()
    for statement, real, total in cases(fuzzer, values_at, seed):
        for node in dict.fromkeys(outside_binders(statement)):
            try:
                enough, needed = (total(expanded(f(node))).decided() for f in (sufficient, necessary))
                found = has_value(node, real)
            except Undecided:
                continue
            seen.add(found)
            assert enough <= found <= needed, (node, real.values)
    assert seen == {True, False}


_SPECIAL_POINTS = ["0", "1", "-1", "2", "-2", "0.5", "-0.5", "1j", "-1j", "-1+1j", "pi/2", "pi", "1j*pi/2"]
_SCALAR_WORDS = [
    word
    for word in (*CORE.functions.values(), CORE.operators["^"], CORE.operators["/"])
    if {kind.rstrip(".") for kind in word.parameters} <= {"scalar", "real", "integer"}
]


@pytest.mark.parametrize("word", _SCALAR_WORDS, ids=lambda word: word.name)
def test_a_word_has_a_value_just_where_it_says(word):
    system, points = Rigorous(64), [Scope(CORE.lexicon).read(text) for text in _SPECIAL_POINTS]
    with system.active():
        for args in product(points, repeat=len(word.parameters)):
            call = word(*args)
            said = TotalFrame(system, {})(expanded(sufficient(call))).decided()
            assert said == has_value(call, Frame(system, {})), call
