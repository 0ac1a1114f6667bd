"""How long referee takes to refute a tight rate that is made 1% too good, beside PEPit's solve.

    python benchmarks/rates.py [--peer PYTHON] [--repeat N]

PEPit runs under the given Python. Each side is timed once it has loaded its libraries, and the
quickest run counts. referee is told nothing but the claim, and its time includes certifying the witness.
"""

import argparse
import json
import subprocess
import sys
import time

import referee

LET = ["L in (0, oo)", "f in convex(d) and smooth(d, L)", "z in minimisers(f)", "x0 in vector(d)"]
METHODS = {"gradient descent": "0", "Nesterov's method": "t/(t + 3)"}
"""The momentum of each."""
PEER = """
import json, sys, time
from PEPit import PEP
from PEPit.functions import SmoothConvexFunction

def solve(momentum, steps):
    start, problem = time.perf_counter(), PEP()
    f = problem.declare_function(SmoothConvexFunction, L=1)
    z, x0 = f.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((x0 - z)**2 <= 1)
    x = y = x0
    for t in range(steps):
        x, before = y - f.gradient(y), x
        y = x + eval(momentum)*(x - before)
    problem.set_performance_metric(f(x) - f(z))
    return problem.solve(verbose=0), time.perf_counter() - start

solve("0", 1)
print(json.dumps(solve(sys.argv[1], int(sys.argv[2]))))
"""


def by_pepit(python, momentum, steps):
    reply = subprocess.run(
        [python, "-c", PEER, momentum, str(steps)], capture_output=True, text=True, check=True
    )
    return json.loads(reply.stdout.splitlines()[-1])


def by_referee(momentum, steps, rate, seed):
    where = ["x[0] = x0", "x[t + 1] = x[t] - grad(f, x[t])/L"]
    if momentum != "0":
        where[1:] = ["x[t + 1] = y[t] - grad(f, y[t])/L", "y[0] = x0"]
        where.append(f"y[t + 1] = x[t + 1] + {momentum}*(x[t + 1] - x[t])")
    start = time.perf_counter()
    claim = referee.claim(f"f(x[{steps}]) - f(z) <= {0.99 * rate:.5g}*L*norm(x0 - z)^2", let=LET, where=where)
    result = claim.check(seed=seed)
    return time.perf_counter() - start, result


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peer", default=sys.executable)
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    by_referee("0", 1, 1 / 6, 0)
    print("| method | N | verdict | referee, s | PEPit, s | ratio |\n" + "| --- " * 6 + "|")
    for method, momentum in METHODS.items():
        for steps in (20, 40):
            rate, theirs = min(
                (by_pepit(options.peer, momentum, steps) for _ in range(options.repeat)),
                key=lambda run: run[1],
            )
            runs = [by_referee(momentum, steps, rate, seed) for seed in range(options.repeat)]
            verdicts, ours = ", ".join(sorted({run[1].verdict for run in runs})), min(run[0] for run in runs)
            print(
                f"| {method} | {steps} | {verdicts} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
