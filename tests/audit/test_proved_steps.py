"""Steps that are proved prove their claim, and no others do."""

import json
from dataclasses import replace

import pytest

import referee
from referee.audit.claim import Catalogue
from referee.prove import prove
from referee.runner import tasks
from referee.runner.options import Options
from referee.runner.scheduler import Scheduler

SERIES = "sum(besselj(k, x)^2, (k, 0, oo))"


def cited(states, steps, let="x in (0, 1)", **keys):
    """The steps on which a checked proof rests, if all are taken as proved; or None."""
    claim = referee.claim(states, let=let, steps=steps, **keys)
    claims = Catalogue({id: claim.catalogue.written[id] for id in claim.written.entry.steps})
    proof = prove(claim, tasks._as_proved(claims))
    return proof and len(tasks.accepted(claim, proof.to_json(), claims, False).argument.cites)


@pytest.mark.parametrize(
    ("steps", "keys"),
    [
        ([f"<= besselj({k}, x)" for k in range(1, 21)], {}),
        ([f"<= {SERIES}", "== integral(besselj(0, t*x), (t, 0, oo))", "< besselj(20, x)"], {}),
        (["<= 1/x <= log(x)", "<= besselj(20, x)"], {"assume": f"{SERIES} >= 1"}),
        (["<= J(1)", "<= J(20)"], {"where": "J(k) = besselj(k, x)"}),
        ([f"implies(x {sign} 1/2, besselj(0, x) <= besselj(20, x))" for sign in ("<", ">=")], {}),
    ],
)
def test_a_chain_gives_its_ends(steps, keys):
    assert cited("besselj(0, x) <= besselj(20, x)", steps, **keys) == len(steps)


@pytest.mark.parametrize(
    "steps",
    [
        ["<= besselj(1, x)", "<= besselj(2, x)"],
        ["< besselj(1, x)", ">= besselj(2, x)"],
        [f"<= {SERIES}", "<= besselj(2, x)"],
        ["< 1/(2*x - 1)", "< besselj(2, x)"],
    ],
)
def test_a_chain_gives_no_more(steps):
    assert cited("besselj(0, x) < besselj(2, x)", steps) is None


def test_a_claim_too_deep_for_the_tactics_follows_from_its_steps():
    deep = "x"
    for index in "ijklm":
        deep = f"sum({deep}/{index}, ({index}, 1, n))"
    assert cited(f"{deep} <= n^6", ["<= n^5", "<= n^6"], ["x in (0, 1)", "n in 1.."]) == 2


def test_only_what_is_proved_proves_a_claim(folder, verdicts):
    claims = {
        "survives": "opaque(x) >= 0",
        "uses": {"states": "opaque(x) + 1 > 0", "uses": "survives"},
        "steps": {"states": "opaque(x) > -2", "steps": [">= 0", "> -2"]},
    }
    results = referee.load(folder(claims)).run(trials=20)
    assert [id for id, verdict in verdicts(results).items() if verdict == "proved"] == ["steps/2"]


def test_what_a_claim_uses_is_cited_if_the_tactics_fail(folder):
    claims = {
        "base": "opaque(x) >= 0",
        "hard": {"states": "opaque(x^2) > -1", "uses": "base"},
        "easy": {"states": "opaque(x)^2 > -1", "uses": "base"},
    }
    audit, scheduler = referee.load(folder(claims)), Scheduler(Options(), print)
    scheduler.add([audit["hard"], audit["easy"]])
    assert [*scheduler.waiting] == ["hard", "easy"]
    for id, cites in {"hard": ("base",), "easy": ()}.items():
        *_, found = tasks.proving(audit[id].written, scheduler.waiting[id].citable, False, True, None)
        assert found.argument.cites == cites


def test_a_step_keeps_the_value_that_its_script_showed_and_no_other(folder, verdicts):
    script = """
        @referee.proof("dominant/1")
        def by_gerschgorin(d):
            d.have("det(M) != 0", d.use("gerschgorin", A="M", m="m", z="0"))
            d.have("det(A) != 0", d.use("determinant-product", A="P", B="A"))

        referee.proof("any/1")(lambda d: d.conclude())
    """
    keys = {"let": "A, P in matrix(m, m)", "where": "M = P*A"}
    keys |= {"states": "det(A) != 0", "steps": ["1/det(A) != 0"]}
    outside = "all(abs(0 - M[j, j]) > sum(0 if k == j else abs(M[j, k]), (k, 1, m)), (j, 1, m))"
    root = folder({"dominant": keys | {"assume": outside}, "any": keys}, proofs=script)
    results = referee.load(root).run(search=False)
    assert [id for id, verdict in verdicts(results).items() if verdict != "proved"] == ["any"]
    assert referee.verify(results)

    stated, step = results["dominant"], results["any/1"]
    assert stated.proof.cites == ("dominant/1",)
    data = json.loads(json.dumps(stated.proof.data).replace("dominant/1", "any/1"))
    proof = replace(stated.proof, data=data, cites=("any/1",), lines=())
    forged = replace(stated, proof=proof, steps=())
    # The step is true only where it has a value, whatever its result says.
    for condition in (step.proof.condition, ""):
        claims = (forged, replace(step, proof=replace(step.proof, condition=condition)))
        assert "dominant" in referee.verify(replace(results, claims=claims)).problems


@pytest.mark.parametrize("other", ["unreadable", "missing"])
def test_a_fault_in_another_file_does_not_stop_a_claim_that_uses_it(folder, other):
    root = folder({"unreadable": "nothing(x) > 0", "base": {"states": "x^4 >= 0", "uses": other}})
    file = root / "properties" / "top.toml"
    file.write_text('[[claim]]\nid = "top"\nlet = "x in real"\nstates = "x^2 >= 0"\ncites = "base"\n')
    scheduler = Scheduler(Options(), print)
    scheduler.add(referee.load(file).values())
    job = scheduler.waiting["base"]
    *_, found = tasks.proving(job.written, job.citable, False, True, None)
    assert found.argument.cites == ()
