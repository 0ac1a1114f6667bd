"""The part of `inequalities.py` that runs under the Python that has `triples`, and so imports no referee.

With the argument `list` it prints that package's problems as claims. With a number of seconds it reads
problems, and prints whether each was solved in that time. Each is a line of JSON.
"""

import json
import multiprocessing
import os
import sys


def _attempt(prover, problem, seconds):
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    sys.exit(0 if prover(problem, seconds) else 1)


def succeeds(prover, problem, seconds):
    process = multiprocessing.get_context("fork").Process(target=_attempt, args=(prover, problem, seconds))
    process.start()
    process.join(seconds)
    process.kill()
    process.join()
    return process.exitcode == 0


def by_triples(problem, seconds):
    import sympy
    import triples

    names = {"abs": sympy.Abs, "max": sympy.Max, "min": sympy.Min, "re": lambda x: x}
    names |= {name: sympy.Symbol(name) for name in problem["names"]}
    [target], nonnegative, zero = (
        [sympy.sympify(text, names, rational=True) for text in texts]
        for texts in ([problem["target"]], problem["nonnegative"], problem["zero"])
    )
    return triples.sum_of_squares(target, nonnegative, zero, time_limit=seconds) is not None


def as_claim(id, target, nonnegative=(), zero=()):
    """A variable that is said not to be negative has that for its domain."""

    def text(term):
        written = str(term).replace("**", "^")
        return written.replace("Abs(", "abs(").replace("Max(", "max(").replace("Min(", "min(")

    symbols = sorted(set().union(*(term.free_symbols for term in (target, *nonnegative, *zero))), key=str)
    assume = [f"{text(term)} >= 0" for term in nonnegative if term not in symbols]
    return {
        "id": id.removeprefix("problem_").replace("_", "-"),
        "let": [f"{x} in {'[0, oo)' if x in nonnegative else 'real'}" for x in symbols],
        "assume": assume + [f"{text(term)} == 0" for term in zero],
        "states": f"{text(target)} >= 0",
    }


def claims():
    from sympy import sympify
    from triples.benchmarks import problems

    for kind in vars(problems).values():
        if isinstance(kind, type) and issubclass(kind, problems.ProblemSet):
            for id, make in (source := kind()).collect().items():
                if not {"skip", "noimpl"} & set(getattr(make, "marks", ())):
                    target, *constraints = make(source)
                    yield as_claim(id, sympify(target), *([sympify(c) for c in some] for some in constraints))


if __name__ == "__main__":
    if sys.argv[1] == "list":
        print(*map(json.dumps, claims()), sep="\n")
    else:
        easy = {"names": ["a", "b"], "target": "a^4 + b^4 + 2 - 4*a*b", "nonnegative": [], "zero": []}
        by_triples(easy, 60)
        for line in sys.stdin:
            print(json.dumps(succeeds(by_triples, json.loads(line), float(sys.argv[1]))), flush=True)
