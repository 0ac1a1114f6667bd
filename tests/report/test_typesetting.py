from pathlib import Path
from xml.etree import ElementTree

import pytest

import referee
from referee.language import Statement
from referee.library import library
from referee.report.formulas import Formulas
from referee.report.notation import Box, to_latex, to_mathml


def latex(text, where=()):
    return to_latex(Formulas(Statement(text, where=where))(text)).replace(" ", "").replace(r"\allowbreak", "")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a - (b - c)", "a-(b-c)"),
        ("a - -b*c", "a-(-bc)"),
        ("a*(-b)", r"a\cdot(-b)"),
        ("-x^2", "-x^{2}"),
        ("(-x)^2", "(-x)^{2}"),
        ("(x^a)^b", "(x^{a})^{b}"),
        ("x^(a/b*c)", r"x^{(a/b)\,c}"),
        ("x^(a/(b*c))", "x^{a/(bc)}"),
        ("(a/b)^2", r"\biggl(\frac{a}{b}\biggr)^{2}"),
        ("2*3^k", r"2\cdot3^{k}"),
        ("2*(1/3)", r"2\cdot\frac{1}{3}"),
        ("(2j)^2", r"(2\mathrm{i})^{2}"),
        ("1e-400^2", "(10^{-400})^{2}"),
        ("sum(k, (k, 1, n))*x", r"\biggl(\sum_{k=1}^{n}\,k\biggr)\,x"),
        ("x*sum(k, (k, 1, n))*y", r"\biggl(x\sum_{k=1}^{n}\,k\biggr)\,y"),
        ("sum(k + 1, (k, 1, n))", r"\sum_{k=1}^{n}\,(k+1)"),
        ("kron(A, B)*C", r"(A\otimesB)\,C"),
        ("inv(A).T", r"(A^{-1})^{\top}"),
        ("A.T[1, 2]", r"(A^{\top})_{1,2}"),
        ("v[1]^2", "v_{1}^{2}"),
        ("factorial(2*n)", "(2n)!"),
        ("sigma(A, j) <= sigma_max(A)", r"\sigma_{j}(A)\le\sigma_{\mathrm{max}}(A)"),
        ("not (p and q)", r"\text{not}(p\text{and}q)"),
        ("(p or q) and r", r"(p\text{or}q)\text{and}r"),
        ("all(p, (j, 1, m)) and q", r"(p\text{forall}j=1,\ldots,m)\text{and}q"),
        ("implies(implies(p, q), r)", r"(p\Rightarrowq)\Rightarrowr"),
        ("beta1*rate_at(g, 1)", r"\beta_{1}\,\mathrm{rate\_at}(g,1)"),
    ],
)
def test_the_notation_keeps_the_meaning(text, wanted):
    assert latex(text) == wanted


def test_an_abbreviation_hides_a_function():
    assert latex("norm(x)", where=("norm(x) = x^2",)) == r"\mathrm{norm}(x)"


def test_every_claim_and_lemma_is_typeset():
    statements = [claim.statement for claim in referee.load(Path(__file__).parents[2]).values()]
    statements += [Statement(each.states, each.let, each.where, each.assume) for each in library().values()]
    for formulas in map(Formulas, statements):
        for box in [formulas(formulas.statement.states), *(t for _, ts in formulas.clauses() for t in ts)]:
            assert isinstance(box, Box)
            assert to_latex(box).isascii()
            root = ElementTree.fromstring(f"<p>{to_mathml(box).replace('<wbr>', '')}</p>")
            for tag, count in {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3, "munderover": 3}.items():
                assert {len(element) for element in root.iter(tag)} <= {count}
