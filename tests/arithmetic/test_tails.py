"""Remainders hold where they are large: at the earliest start and the lowest orders."""

import pytest
from flint import acb, arb

from referee.arithmetic import Rigorous, Undecided, tails
from referee.arithmetic.expansions import Ray
from referee.arithmetic.scalars import INFINITY, exact
from referee.language import Name, Scope
from referee.language.terms import INTEGER
from referee.vocabulary import CORE, Frame
from referee.vocabulary.oracles.asymptotics import Expander, approaching

SUMMABLE = [
    "1/(k^2 - 3*k)", "log(k + 2)/k^1.5", "(-1)^k/sqrt(k + 3)", "cos(k)*log(k)/(k + 1)", "k^3*0.7^k",
    "1j^k/(k + 1j)", "binomial(2*k, k)/4^k/k", "binomial(0.5, k)", "erfc(sqrt(k)/2)", "zeta(k/4) - 1",
    "zeta(k + 1j) - 1", "digamma(k/4 + 1j)/k^3", "gamma(k/4 + 1j)/gamma(k/4 + 3)", "loggamma(k/8)/k^4",
    "exp(-sqrt(k))*sin(k^2)", "2^-2^(k/8)", "floor(k/3)/k^4", "abs(sin(k))/k^2", "lambertw(1/k)^2",
    "besselj(2, 3/k)", "tr([[0.5, 9], [0, -0.5]]^k)", "([[0.5, 9], [0, 0.5]]^k/k)[1, 2]",
]  # fmt: skip


@pytest.mark.parametrize("text", SUMMABLE)
def test_an_expansion_and_its_sum_agree_with_the_terms(text):
    node, system, checked = Scope(CORE.lexicon, {"k": Name("k", INTEGER)}).read(text), Rigorous(100), 0
    frame = Frame(system, {})

    def expanded(start, order):
        return Expander(frame, "k", approaching(Ray(arb(start), order), INFINITY))(node)

    with system.active():
        terms = {k: frame.bind({"k": exact(k)})(node).ball for k in range(16, 128)}
        far = tails.sum_from_start(expanded(128, 8), arb(0)).ball
        for start, order in ((16, 2), (16, 3), (16, 6), (32, 5)):
            try:
                f = expanded(start, order)
                total = tails.sum_from_start(f, arb(0)).ball
            except Undecided:
                continue
            for k in (start, start + 1, 127):
                assert terms[k].overlaps(sum((ball * m.at(arb(k)) for ball, m in f.bounds), acb(0)))
            assert total.overlaps(far + sum(terms[k] for k in range(start, 128)))
            checked += 1
    assert checked
