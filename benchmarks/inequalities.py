"""How many inequalities the automatic prover proves, beside the package `triples`.

    python benchmarks/inequalities.py --peer PYTHON [--sample N] [--seed S] [--budget SECONDS] [FILE ...]

PYTHON is an interpreter that has `triples`. With no file, the problems are those that come with it, less
those that it marks as skipped or not implemented. With no `--peer`, only referee runs. Each attempt has a
process of its own, which is killed when its budget is spent, and referee's includes the check of its proof.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from inequalities_peer import succeeds

import referee
from referee.check import check_proof
from referee.kernel.connectives import conjuncts, infinite_sign
from referee.kernel.fact import own_membership
from referee.language import ClaimError
from referee.prove import prove
from referee.prove.tactics.terms import ORDERS, gap

PEER = Path(__file__).with_name("inequalities_peer.py")


def their_problems(python):
    """As the text of a claim file for each. One that referee cannot read is reported, and left out."""
    listing = subprocess.run([python, PEER, "list"], capture_output=True, text=True, check=True).stdout
    for problem in map(json.loads, listing.splitlines()):
        try:
            referee.claim(**problem)
        except ClaimError as error:
            print(f"{problem['id']} is left out: {str(error).splitlines()[0]}", file=sys.stderr)
        else:
            yield "[[claim]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in problem.items())


def for_the_peer(claim):
    """It has no strict inequalities, so it is given, and need only show, the weak ones."""
    given = [
        part
        for fact in (*map(own_membership, claim.variables), *claim.hypotheses)
        for part in conjuncts(fact)
    ]
    given = [part for part in given if not any(map(infinite_sign, part.args))]
    if claim.conclusion.head not in ORDERS:
        return None
    return {
        "names": [variable.name for variable in claim.variables],
        "target": str(gap(claim.conclusion)),
        "nonnegative": [str(gap(part)) for part in given if part.head in ORDERS],
        "zero": [str(gap(part)) for part in given if part.head == "==" and part.args[0].head != "im"],
    }


def by_referee(claim, seconds):
    proof = prove(claim, {}, time.monotonic() + seconds)
    return proof is not None and check_proof(claim, proof, {})


def row(path, name, options, peer):
    audit = referee.load(path)
    ids = list(audit)
    if options.sample:
        ids = random.Random(options.seed).sample(ids, min(options.sample, len(ids)))
    ours, theirs = set(), set()
    for id in ids:
        if succeeds(by_referee, audit[id], options.budget):
            ours.add(id)
        if peer and (problem := for_the_peer(audit[id])):
            print(json.dumps(problem), file=peer.stdin, flush=True)
            if json.loads(peer.stdout.readline()):
                theirs.add(id)
        print(id, "referee" * (id in ours), "triples" * (id in theirs), file=sys.stderr)
    compared = map(len, (theirs, ours - theirs, theirs - ours)) if peer else "---"
    return name, len(ids), len(ours), *compared


def warm_up():
    """Imports and the library are loaded once, before any clock starts, as they are for the peer."""
    import sympy  # noqa: F401

    for states in ("a^4 + 3 >= 4*a", "(a^2 + b^2 + 1)^2 >= 3*(a^3*b + b^3 + a)", "exp(a) > a"):
        by_referee(referee.claim(states, let="a, b in real"), 20)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--peer", metavar="PYTHON", help="an interpreter that has triples")
    parser.add_argument("--budget", type=float, default=5)
    parser.add_argument("--sample", type=int, metavar="N", help="so many claims of each file, at random")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not (options.files or options.peer):
        parser.error("give a claim file, or --peer")
    command, pipes = (
        [options.peer, PEER, str(options.budget)],
        dict.fromkeys(("stdin", "stdout"), subprocess.PIPE),
    )
    peer = subprocess.Popen(command, text=True, **pipes) if options.peer else None
    warm_up()
    print("| claims | count | referee | triples | only referee | only triples |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        files = {path: f"`{path.name}`" for path in options.files}
        if not files:
            path = Path(folder) / "triples.toml"
            path.write_text("\n".join(their_problems(options.peer)))
            files[path] = "those of `triples`"
        for path, name in files.items():
            print("|", " | ".join(map(str, row(path, name, options, peer))), "|", flush=True)
    if peer:
        peer.communicate()


if __name__ == "__main__":
    main()
