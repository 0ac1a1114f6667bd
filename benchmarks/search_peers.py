"""Ordinary ways to look for a counterexample, for `search.py` to run beside referee.

Each sees the claim as plain NumPy code for one point at a time, over a textbook map from free numbers.
"""

import time
import warnings
from collections import Counter
from contextlib import suppress

import cma
import hypothesis
import numpy as np
from hypothesis import strategies as st
from mpmath import mp
from scipy import integrate, linalg, optimize, special

from referee.arithmetic import Precise, Truth
from referee.language import Name, Number
from referee.vocabulary import evaluate

TOLERANCE = 1e-9
LARGEST_SIZE, LARGEST_INTEGER, INFINITE_TERMS = 8, 100, 200

LIBRARIES = {"integrate": integrate, "linalg": linalg}
CODE = {
    **{sign: f"({{0}} {sign} {{1}})" for sign in "+-*/@"},
    **{
        name: f"np.{name}({{0}})"
        for name in ["exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "floor", "conj"]
    },
    **{name: f"np.emath.{name}({{0}})" for name in ("sqrt", "log")},
    **{f"a{name}": f"np.arc{name}({{0}})" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{
        name: f"special.{name}({{0}})" for name in ("gamma", "loggamma", "digamma", "erf", "erfc", "lambertw")
    },
    **{name: f"np.linalg.{name}({{0}})" for name in ("inv", "pinv", "det")},
    **dict.fromkeys(("as_integer", "as_hermitian", "as_psd"), "{0}"),
    **dict.fromkeys(("as_real", "re"), "np.real({0})"),
    **{"<": "gap({0}, {1})", "<=": "gap({0}, {1})", ">": "gap({1}, {0})", ">=": "gap({1}, {0})"},
    **{"==": "-distance({0}, {1})", "!=": "(distance({0}, {1}) - 2*TOLERANCE)", "not": "(-{0})"},
    **{"and": "min({all})", "or": "max({all})", "max": "max({all})", "min": "min({all})"},
    **{"pi": "np.pi", "1j": "1j", "oo": "np.inf", "negate": "(-{0})", "scale": "({0} * {1})"},
    **{"^": "({0} ** {1})", "abs": "abs({0})", "im": "np.imag({0})", "binomial": "special.binom({0}, {1})"},
    **{"T": "{0}.T", "H": "{0}.conj().T", "tr": "np.trace({0})", "fro": "np.linalg.norm({0})"},
    **{
        "as_scalar": "{0}[0, 0]",
        "as_matrix": "np.array([[{0}]])",
        "entry": "{0}[int({1}) - 1, int({2}) - 1]",
    },
    **{"eye": "np.eye(int({0}))", "diag": "np.diagflat({0})", "kron": "np.kron({0}, {1})"},
    **{name: f"np.{name}((int({{0}}), int({{1}})))" for name in ("zeros", "ones")},
    **{"expm": "linalg.expm({0})", "logm": "spectral({0}, np.log)", "matrix_power": "power({0}, {1})"},
    "if": "({0} if {1} {holds} else {2})",
    "list": "np.reshape([{all}][1:], (-1, int({0})))",
    "slice": "{0}[int({1}) - 1 : int({2}), int({3}) - 1 : int({4})]",
    "hadamard": "({0} * {1})",
    "diagonal_of": "np.diag({0})[:, None]",
    "rank": "np.linalg.matrix_rank({0})",
    "is_psd": "definiteness({0})",
    "singular_values": "np.linalg.svd({0}, compute_uv=False)[:, None]",
    "eigenvalues": "np.linalg.eigvalsh({0})[::-1, None]",
    "spectral_radius": "abs(np.linalg.eigvals({0})).max()",
    "sum": "sum({0} for {i} in span({1}, {2}))",
    "prod": "np.prod([{0} for {i} in span({1}, {2})])",
    **dict.fromkeys(("max_over", "any"), "max({0} for {i} in span({1}, {2}))"),
    **dict.fromkeys(("min_over", "all"), "min(({0} for {i} in span({1}, {2})), default=1)"),
    "matrix": "np.array([[{0} for {j} in span({3}, {4})] for {i} in span({1}, {2})])",
    "integral": "integrate.quad(lambda {i}: {0}, {1}, {2})[0]",
    "diff": "(lambda f, x: (f(x + 1e-5) - f(x - 1e-5))/2e-5)(lambda {i}: {0}, {1})",
}


def span(first, last):
    return np.arange(first, (first + INFINITE_TERMS if last == np.inf else last) + 1).tolist()


def gap(a, b):
    return (b - a) / (abs(a) + abs(b) + 1e-300)


def distance(a, b):
    return np.max(abs(a - b)) / max(np.max(abs(a)) + np.max(abs(b)), 1)


def spectral(a, function):
    values, vectors = np.linalg.eigh(a)
    return vectors * function(np.maximum(values, 0)) @ vectors.conj().T


def power(a, p):
    return np.linalg.matrix_power(a, int(p)) if p == int(p) else spectral(a, lambda values: values**p)


def definiteness(a):
    values = np.linalg.eigvalsh(a)
    return values[0] / (abs(values).max() + 1e-300)


def compiled(node, names):
    """A function of the variables. A statement gives its margin; a shared part is computed once."""
    uses, lines, done = Counter(arg for part in node.walk() for arg in part.args), [], {}

    def code(part):
        if isinstance(part, Name):
            return f"v_{part.name}"
        if isinstance(part, Number):
            return repr(float(part.value))
        if part in done:
            return done[part]
        if part.head not in CODE:
            if part.unfolded is None:
                raise SystemExit(f"The peers have no code for `{part.head}`; pass `--method referee`.")
            return code(part.unfolded)
        args = [code(arg) for arg in part.operands]
        indices = dict(zip("ij", map(code, part.indices), strict=False))
        holds = "> 0" if part.head == "if" and part.args[1].head in "<>" else ">= 0"
        text = CODE[part.head].format(*args, all=", ".join(args), holds=holds, **indices)
        if uses[part] > 1 and part.free <= set(names):
            lines.append(f"t{len(lines)} = {text}")
            text = done[part] = f"t{len(lines) - 1}"
        return text

    result, scope = code(node), globals() | LIBRARIES
    parameters = "".join(f"v_{name}, " for name in names)
    exec("\n    ".join([f"def function({parameters}*later):", *lines, f"return {result}"]), scope)
    return scope["function"]


def _between(u, low, high):
    if np.isfinite(low) and np.isfinite(high):
        return low + (high - low) * special.expit(u)
    return low + np.exp(u) if np.isfinite(low) else high - np.exp(u)


def _normalised(a, axis):
    return a / a.sum(axis=axis, keepdims=True)


MAPS = {
    "positive": np.exp,
    "nonnegative": np.square,
    "probability": lambda a: _normalised(np.exp(a), 0),
    "stochastic": lambda a: _normalised(a * a, 1),
    "diagonal": lambda a: np.diag(np.diag(a)),
    **dict.fromkeys(("symmetric", "hermitian"), lambda a: a + a.conj().T),
    **dict.fromkeys(("psd", "pd"), lambda a: a @ a.conj().T),
    **dict.fromkeys(("orthogonal", "unitary"), lambda a: np.linalg.qr(a)[0]),
}


class Finished(KeyboardInterrupt):
    """Of a kind that every library lets through."""


class Target:
    """A claim as a function to minimise. It ends the run at a confirmed violation, or at the deadline."""

    def __init__(self, claim, seconds):
        self.claim, self.names = claim, [variable.name for variable in claim.variables]
        self.ends = [[compiled(arg, self.names[:k]) for arg in v.args] for k, v in enumerate(claim.variables)]
        self.shapes = [
            [compiled(s, self.names[:k]) for s in v.symbol.type.shape] for k, v in enumerate(claim.variables)
        ]
        self.hypotheses = [compiled(hypothesis, self.names) for hypothesis in claim.hypotheses]
        self.conclusion = compiled(claim.conclusion, self.names)
        self.sizes = set().union(*(side.free for node in claim.conclusion.walk() for side in node.type.shape))
        self.trials = self.false_alarms = 0
        self.seen = set() if all(variable.symbol.known("integer") for variable in claim.variables) else None
        self.found, self.deadline = False, time.monotonic() + seconds

    def point(self, integer, reals):
        """`integer(name, low, high)` and `reals(count)` supply the free choices."""
        values = []
        for variable, ends, sides in zip(self.claim.variables, self.ends, self.shapes, strict=True):
            symbol, kind = variable.symbol, variable.domain.name
            shape = tuple(int(side(*values)) for side in sides)
            if symbol.known("integer"):
                low, high = [end(*values) for end in ends] or (-LARGEST_INTEGER, np.inf)
                span = LARGEST_SIZE - 1 if symbol.name in self.sizes else LARGEST_INTEGER
                values.append(float(integer(symbol.name, int(low), int(min(high, low + span)))))
                continue
            count = shape[0] * shape[1] if shape else 1
            free = reals(count) if symbol.known("real") else reals(count) + 1j * reals(count)
            if shape:
                values.append(MAPS.get(kind.removeprefix("complex "), np.asarray)(free.reshape(shape)))
            else:
                values.append(_between(free[0], *(end(*values) for end in ends)) if ends else free[0])
        return values

    def __call__(self, integer, reals):
        """The margin, plus a penalty for the hypotheses."""
        if time.monotonic() > self.deadline:
            raise Finished
        try:
            values = self.point(integer, reals)
            broken = sum(max(-hypothesis(*values) - TOLERANCE, 0) for hypothesis in self.hypotheses)
            margin = float(np.real(self.conclusion(*values)))
        except (ArithmeticError, ValueError, TypeError, IndexError):
            return 10.0
        if not np.isfinite(margin + broken):
            return 10.0
        if not broken:
            # As in referee, a point of integers alone counts once.
            self.trials += self.seen is None or tuple(values) not in self.seen
            if self.seen is not None:
                self.seen.add(tuple(values))
        if not broken and margin < -TOLERANCE and self.false_alarms < 20:
            self.found = self._is_confirmed(values)
            self.false_alarms += not self.found
            if self.found:
                raise Finished
        return margin + 10 * float(broken)

    def _is_confirmed(self, values):
        """In mpmath. The hypotheses are taken on trust, and the time is not counted."""
        start, exact = time.monotonic(), np.frompyfunc(mp.convert, 1, 1)
        try:
            point = {name: exact(value) for name, value in zip(self.names, values, strict=True)}
            return evaluate(self.claim.conclusion, Precise(30), point) is Truth.FALSE
        except ArithmeticError:
            return False
        finally:
            self.deadline += time.monotonic() - start

    def restart(self, rng):
        """With the integers fixed at random: a function of the real numbers, and a start for it."""
        chosen, start = {}, []

        def integer(name, low, high):
            return chosen.setdefault(name, rng.integers(low, high + 1))

        def drawn(count):
            start.extend(rng.standard_normal(count))
            return np.array(start[-count:])

        def function(x):
            rest = [x]

            def reals(count):
                first, rest[0] = rest[0][:count], rest[0][count:]
                return first

            return self(integer, reals)

        self(integer, drawn)
        return function, np.array(start)


def sampling(target, rng):
    while True:
        target(lambda name, low, high: rng.integers(low, high + 1), rng.standard_normal)


def with_hypothesis(target, rng):
    @hypothesis.seed(int(rng.integers(2**32)))
    @hypothesis.settings(
        max_examples=1000, database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(st.data())
    def test(data):
        def reals(count):
            return np.array(data.draw(st.lists(st.floats(-100, 100), min_size=count, max_size=count)))

        hypothesis.target(-target(lambda name, low, high: data.draw(st.integers(low, high)), reals))

    test()


def with_cma(target, rng):
    function, start = target.restart(rng)
    if len(start):
        # The library needs two dimensions.
        padded = np.resize(start, max(len(start), 2))
        options = {"verbose": -9, "seed": int(rng.integers(1, 2**31)), "maxfevals": 3000}
        cma.CMAEvolutionStrategy(padded, 1.0, options).optimize(function)


def with_bfgs(target, rng):
    function, start = target.restart(rng)
    if len(start):
        optimize.minimize(function, start, method="BFGS", options={"maxiter": 60, "gtol": 1e-12})


PEERS = {"NumPy loop": sampling, "Hypothesis": with_hypothesis, "CMA-ES": with_cma, "BFGS": with_bfgs}


def run(peer, claim, seconds, seed):
    """Whether a violation was found, whether a false one was reported, and the number of trials."""
    target, rng = Target(claim, seconds), np.random.default_rng(seed)
    with suppress(Finished), np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        while True:
            PEERS[peer](target, rng)
    return target.found, target.false_alarms > 0, target.trials
