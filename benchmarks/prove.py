"""How many claims the automatic prover proves, beside plain SymPy and plain z3.

    python benchmarks/prove.py [--budget SECONDS] [--jobs N] [FILE ...]

Each attempt runs in a process that is killed when its budget is spent. A file's claims are all true, unless
`claims.key.json` says otherwise. The peers are given only the claims about scalars.
"""

import argparse
import json
import multiprocessing
import operator
import sys
from functools import reduce
from pathlib import Path

import sympy
import z3

import referee
from referee.kernel.connectives import conjuncts, infinite_sign
from referee.kernel.fact import own_membership
from referee.language import Number
from referee.language.sizes import constant
from referee.prove.tactics.symbolic import Symbolic

HERE = Path(__file__).parent
SIGNS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
OPERATORS = SIGNS | {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "negate": "neg"}


class InSympy(Symbolic):
    """With the sums, integrals and derivatives that the tactics hide from SymPy."""

    def __call__(self, node):
        if infinite_sign(node):
            return infinite_sign(node) * sympy.oo
        if binder := {"sum": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}.get(node.head):
            return binder(self(node.body), tuple(map(self, (*node.indices, *node.args[1:]))))
        if node.head == "diff":
            index = self(node.indices[0])
            return self(node.body).diff(index).subs(index, self(node.args[1]))
        if node.head in ("re", "im", "conj"):
            return getattr(sympy, node.head.replace("conj", "conjugate"))(self(node.args[0]))
        return super().__call__(node)


def by_sympy(claim):
    """`simplify` of the difference of the sides, knowing which variables are positive."""
    bounded = (v for v in claim.variables if v.symbol.known("nonnegative"))
    symbolic = InSympy([v.name for v in bounded if v.domain.name[0] == "(" or constant(v.args[0])])
    for part in conjuncts(claim.conclusion):
        gap = sympy.simplify((symbolic(part.args[0]) - symbolic(part.args[1])).doit())
        if not (
            gap == 0 if part.head == "==" else sympy.simplify(sympy.Rel(gap, 0, part.head)) is sympy.true
        ):
            return False
    return True


def by_z3(claim):
    """Its default solver on real arithmetic. Any other term is an unknown."""
    facts = []

    def term(node):
        if isinstance(node, Number):
            return z3.Q(node.value.numerator, node.value.denominator)
        if node.head in SIGNS and any(map(infinite_sign, node.args)):
            return z3.BoolVal(True)
        if node.indices or node.head == "name":
            assert node.known("real")
            return z3.Real(str(node))
        args = [term(arg) for arg in node.args]
        if node.head == "/":
            facts.append(args[1] != 0)
        if node.head in OPERATORS:
            return getattr(operator, OPERATORS[node.head])(*args)
        if node.head == "^" and constant(node.args[1]) in range(1, 30):
            return reduce(operator.mul, args[:1] * int(constant(node.args[1])))
        known = {"and": z3.And, "or": z3.Or, "not": z3.Not, "abs": z3.Abs, "im": lambda x: z3.RealVal(0)}
        if node.head in (*known, "re", "as_real"):
            return known.get(node.head, lambda x: x)(*args)
        unknown = z3.Real(str(node))
        facts.extend([unknown >= 0, unknown * unknown == args[0]] if node.head == "sqrt" else [])
        return unknown

    given = [term(part) for part in (*map(own_membership, claim.variables), *claim.hypotheses)]
    solver = z3.Solver()
    solver.add(z3.Not(term(claim.conclusion)), *given, *facts)
    return solver.check() == z3.unsat


def _attempt(peer, claim):
    sys.stderr = None
    sys.exit(0 if peer(claim) else 1)


def succeeds(peer, claim, seconds):
    if any(node.is_matrix for node in claim.conclusion.walk()):
        return False
    process = multiprocessing.get_context("fork").Process(target=_attempt, args=(peer, claim))
    process.start()
    process.join(seconds)
    process.kill()
    process.join()
    return process.exitcode == 0


def rows(path, budget, jobs):
    key = json.loads((HERE / "claims.key.json").read_text())
    audit = referee.load(path)
    results = audit.run(search=False, budget=budget, jobs=jobs)
    for truth in (True, False):
        if ids := [id for id in audit if key.get(id, {"true": True})["true"] == truth]:
            proved = [id for id in ids if results[id].verdict == "proved"]
            print(f"{path.name}, {truth}: proved {' '.join(proved)}", file=sys.stderr)
            cited = sum(results[id].proof.merely_cited for id in proved)
            peers = (sum(succeeds(peer, audit[id], budget) for id in ids) for peer in (by_sympy, by_z3))
            yield f"`{path.name}`, {str(truth).lower()}", len(ids), len(proved), cited, *peers


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "files", nargs="*", type=Path, default=[HERE / "claims.toml", HERE / "prove_claims.toml"]
    )
    parser.add_argument("--budget", type=float, default=5)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    print("| claims | count | referee | of which only cite a lemma | SymPy | z3 |\n" + "| --- " * 6 + "|")
    for path in options.files:
        for row in rows(path, options.budget, options.jobs):
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
