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
        ("A[t].T*x[t + 1]^2", r"A_{t}^{\top}x_{t+1}^{2}"),
        ("A[i, t][1, 2]", "(A_{i,t})_{1,2}"),
        ("x[0] + x0 + y0", r"x_{0}+\mathrm{x0}+y_{0}"),
        ("any(p, A in matrix(m, 2))", r"p\text{forsome}A\in\mathbb{R}^{m\times2}"),
        ("sum(k, k in {-1, 1})", r"\sum_{k\in\{-1,1\}}\,k"),
        ("sum(i, i in 1..n if i != j)", r"\sum_{\substack{1\lei\len\\i\nej}}\,i"),
        ("sum(i, i in 1..n, j in i..n)", r"\sum_{i=1}^{n}\sum_{j=i}^{n}\,i"),
        ("inf(y, y in K)*c", r"\biggl(\mathop{\mathrm{inf}}\limits_{y\inK}\,y\biggr)\,c"),
        ("count(k > j, k in 1..n)", r"\#\{1\lek\len\,:\,k>j\}"),
        ("all(p, y in K, z in K if q)", r"p\text{forall}y\inK\text{and}z\inK\text{with}q"),
        ("integral(y, x in [0, 1], y in [0, x])", r"\int_{0}^{1}\int_{0}^{x}y\,\mathrm{d}y\,\mathrm{d}x"),
        ("f[t](x)^2", "f_{t}(x)^{2}"),
        ("grad(a*x, x)", r"\mathrm{\nabla}_{x}(ax)"),
        ("prox(f, x, h) + proj(K, x)", r"\mathrm{prox}_{hf}(x)+\mathrm{proj}_{K}(x)"),
        ("norm(x, oo)^2", r"\lVertx\rVert_{\infty}^{2}"),
        ("A ⪯ B", r"A\preceqB"),
        ("norm(A)*fro(A)*nuc(A)", r"\lVertA\rVert_{2}\lVertA\rVert_{\mathrm{F}}\lVertA\rVert_{\ast}"),
        ("eye(m) - besselj(m, x)", r"\mathrm{I}_{m}-J_{m}(x)"),
        ("is_psd(pinv(A) - B)", r"A^{+}-B\succeq0"),
        ("beta1*rate_at(g, 1)", r"\beta_{1}\,\mathrm{rate\_at}(g,1)"),
    ],
)
def test_the_notation_keeps_the_meaning(text, wanted):
    assert latex(text) == wanted


def test_families_and_recurrences_have_subscripts():
    let = ("a[i, t], b[i, t] in [0, 1/t] for i in 1..m, t in 0..T",)
    formulas = Formulas(Statement("x[T] > 0", let, ("x[0] = 1", "x[t + 1] = a[1, t]*x[t]")))
    boxes = [box for _, boxes in formulas.clauses() for box in boxes] + formulas.point({"a[1, 2]": "3"})
    assert [to_latex(box).replace(" ", "").replace(r"\allowbreak", "") for box in boxes] == [
        r"a_{i,t},b_{i,t}\in\biggl[0,\frac{1}{t}\biggr]\text{for}i=1,\ldots,m\text{and}t=0,\ldots,T",
        "x_{0}=1",
        "x_{t+1}=a_{1,t}x_{t}",
        "a_{1,2}=3",
    ]
    assert "<msub><mi>x</mi><mrow><mi>t</mi><mo>+</mo><mn>1</mn></mrow></msub>" in to_mathml(boxes[2])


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


def test_a_word_that_an_audit_hides_is_not_given_our_notation():
    statement = Statement("besseli(0, x) > 0", ("x in real",))
    ours, own = (str(Formulas(statement, hidden)(statement.states)) for hidden in ((), ("besseli",)))
    assert "besseli" in own
    assert "besseli" not in ours.replace(statement.states, "")
