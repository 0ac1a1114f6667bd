import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import referee
from referee.audit.result import Argument, Result, Verdict
from referee.cli import main
from referee.kernel.proof import Proof, Step, Use
from referee.language import Statement
from referee.library import library
from referee.report.outline import outline
from referee.report.reasons import title_of
from referee.report.tidying import read

CLAIM = Statement("f(a) <= f(d)", ("a, b, c in (0, oo)",))


def by(*names):
    """Numbers are steps, and other names are lemmas."""
    return tuple(Use("lemma" if name in library() else "step", name) for name in map(str, names))


def step(name, states, *cited, **keys):
    return Step(name=str(name), states=states, by=by(*cited), **keys)


def lines(root, statement=CLAIM, routine=False):
    return [
        " ".join(filter(None, ["." * depth, label, *("".join(map(str, words)) for words in texts)]))
        for is_routine, entries in outline(Proof(root=root).to_json(), statement)
        for depth, label, *texts in entries
        if is_routine == routine
    ]


def test_only_the_idea_is_shown_and_no_hidden_step_is_cited():
    steps = (
        step(11, "a + b > 0 and has_value(g(a))", "gamma-step"),
        step(12, "p <= q", "norm-triangle", 11),
        step(13, "r == 1*s + 0", 12),
        step(14, "unused <= t", "weyl"),
        step(15, "u <= v", "vector-cauchy-schwarz"),
        step(16, "w <= z", "sum-monotone", 13, 15),
    )
    root = Step(steps=steps, by=by(16))
    assert lines(root) == [
        "(1) p <= q by the triangle inequality",
        "u <= v by the Cauchy-Schwarz inequality",
        "Hence w <= z by (1) and “a sum grows with its terms”",
        "Hence the claim follows",
    ]
    assert [line.split()[0] for line in lines(root, routine=True)] == ["a", "r", "unused"]


def test_a_chain_keeps_its_links_by_algebra_and_its_direction():
    steps = (
        step(1, "p <= q", "norm-triangle"),
        step(2, "x != 0"),
        step(3, "q == r", 2),
        step(4, "r < s", "jordan"),
        step(5, "s >= t", "weyl"),
    )
    assert lines(Step(steps=steps, by=by(1, 3, 4, 5)))[:5] == [
        "p",
        ". <= q by the triangle inequality",
        ". == r by algebra",
        ". < s by Jordan's inequality",
        "s >= t by Weyl's inequalities",
    ]


def test_wrappers_and_restatements_go():
    inner = step(2, "g(a) <= g(d)", 3, steps=(step(3, "p <= q", "jordan"),))
    root = Step(steps=(step(1, CLAIM.states, 2, steps=(inner,)),), by=by(1))
    assert lines(root) == ["p <= q by Jordan's inequality", "Hence the claim follows"]


def test_induction_cases_and_choices_are_shown():
    states = "x[n] <= 2"
    later = (
        step(4, "x[j] == 0", let=("j in 1..n",), choose=True),
        step(5, "x[n - 1 + 1 - 1] <= 2", "induction"),
    )
    cases = (step(2, states, assume=("n == 1",)), step(3, states, 5, assume=("n >= 2",), steps=later))
    root = Step(steps=(step(1, states, 2, 3, let=("n in 1..",), induction="n - 1", steps=cases),), by=by(1))
    assert lines(root) == [
        "For all n in 1..: x[n] <= 2 by induction on n",
        ". Case n == 1 by algebra",
        ". Case n >= 2",
        ".. Choose j in 1..n with x[j] == 0 by algebra",
        ".. x[n - 1] <= 2 by the induction hypothesis",
        ".. Hence this case follows",
        "Hence the claim follows",
    ]


def test_a_theorem_behind_a_side_condition_is_named_if_it_is_all_there_is():
    root = Step(steps=(step(1, "det(A) != 0", "gerschgorin"),), by=by(1))
    assert lines(root) == ["By Gerschgorin's theorem"]
    assert lines(root, Statement("sigma_min(A) > 0"))[0] == "det(A) != 0 by Gerschgorin's theorem"


def certified(states, steps):
    given = [f"given {x} > 0" for x in "abc"]
    data = ("let a = a", "let b = b", "let c = c", *given, *steps.split(" | "))
    return lines(Step(rule="certificate", data=data), replace(CLAIM, states=states))[:-1]


def test_a_short_certificate_is_its_identity():
    assert certified("2 <= a/b + b/a", "square a - b | evident") == ["a/b + b/a - 2 == (a - b)^2/(a*b)"]
    assert certified("a^3 + b^3 >= a^2*b + a*b^2", "split a; b | evident | evident") == [
        "If a >= b: a^3 + b^3 - (a^2*b + a*b^2) == (a - b)^3 + 2*b*(a - b)^2",
        "If b >= a: a^3 + b^3 - (a^2*b + a*b^2) == 2*a*(b - a)^2 + (b - a)^3",
    ]


def test_an_order_is_stated_once_and_a_denominator_too():
    steps = "least a; b; c | least b; c | solve b; b - a | solve c; c - a | solve c; c - b | evident"
    _, identity = certified("a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", steps)
    order, _, equation = identity.partition(": ")
    assert order == "If b >= a and c >= b"
    assert equation.endswith(")/((a + b)*(a + c)*(b + c))")
    claim = referee.claim(equation, let="a, b, c in real")
    assert claim.examine({"a": 2, "b": 5, "c": 11}).outcome == "holds"


@pytest.mark.parametrize(
    ("states", "steps"),
    [
        ("a^15 + b^15 >= a^14*b + a*b^14", "split a; b | evident | evident"),
        ("a^2 + b^2 >= 3*a*b", "square a - b | evident"),
        ("own(a) >= 0", "evident"),
        ("a >= 0", "square | solve 1 | evident"),
    ],
)
def test_any_other_is_one_sentence(states, steps):
    [sentence] = certified(states, steps)
    assert "exact certificate" in sentence


@pytest.mark.parametrize(
    "text",
    ["-1*x + -(y*1)", "x - -1*y", "x - (y - 1) + 1", "2*(x*-y)/1", "0 - x^1 + 0*y", "x - 2 + 1 - 3", "1 - 2"],
)
def test_tidying_keeps_the_value(text):
    claim, point = referee.claim("x == y", let="x, y in real"), {"x": 3, "y": 7}
    assert claim.evaluate(str(read(text)), point) == claim.evaluate(text, point)


def test_each_lemma_has_a_title_and_each_saved_proof_an_outline():
    assert all(2 < len("".join(map(str, title_of(lemma)))) < 90 for lemma in library().values())
    saved = json.loads((Path(__file__).parents[2] / "proofs/saved.json").read_text(encoding="utf-8"))
    for id, entry in [*saved.items()][::5]:
        shown = [each for routine, run in outline(entry["proof"], CLAIM) if not routine for each in run]
        cited = {word for each in shown for word in each.reason if re.fullmatch(r"\(\d+\)", str(word))}
        assert shown, id
        assert cited == {each.label for each in shown if each.label}, id


def proved(*steps):
    data = Proof(root=Step(steps=steps, by=by(*(each.name for each in steps)))).to_json()
    result = Result(id="one", verdict=Verdict.PROVED, statement=CLAIM, proof=Argument(data=data))
    return referee.Results(claims=(result,))


def test_each_format_has_the_outline(written):
    paths = written(proved(step(1, "hidden != 0"), step(2, "p <= q", "jordan"), step(3, "q <= r", "weyl")))
    html, markdown, latex = (paths[ending].read_text(encoding="utf-8") for ending in (".html", ".md", ".tex"))
    assert re.search(r'<details class="routine"[^>]*"><summary>1 routine step</summary>.*?hidden', html, re.S)
    for text in (markdown, latex):
        assert re.search(r"\\le q`?\$, by Jordan's inequality", text)
        assert "hidden" not in text


def test_the_text_of_a_proof_stays_text(written):
    nasty = "<img src=x> \\input{secret} [c](d) \x1b[31m"
    first = Step(name="1", states=nasty, let=(nasty,), by=(Use("claim", nasty), Use(nasty, nasty)))
    paths = written(proved(first, Step(name="2", states="p", rule=nasty, induction=nasty)))
    html, markdown, latex = (paths[ending].read_text(encoding="utf-8") for ending in (".html", ".md", ".tex"))
    assert "&lt;img" in html
    assert "<img" not in html + re.sub(r"`.*?`|\\<", "", markdown)
    assert "\\input" not in latex
    assert "\x1b" not in html + markdown + latex


def test_show_prints_the_outline_or_each_step(tmp_path, capsys):
    result = referee.claim("sum(k, (k, 1, n)) <= n^2", let="n in 1..").check(search=False)
    (tmp_path / "r.json").write_text(referee.Results(claims=(result,)).dumps())
    for flags in ([], ["--full"]):
        with pytest.raises(SystemExit):
            main(["show", "claim", str(tmp_path / "r.json"), *flags])
        assert ("hence the claim    [" in capsys.readouterr().out) == bool(flags)
