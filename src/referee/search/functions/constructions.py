"""Ways to construct members of a class, as a domain's forms do for numbers."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Construction:
    """A formula at `values`, for all values of the variables that `let` declares.

    Its texts may use the dimension `d`, the bounds `mu`, `L` and `G` of the class, and earlier values.
    """

    kind: str
    """What a reader is told was covered."""
    formula: str
    let: tuple[str, ...]
    values: Mapping[str, str]
    minimiser: str = ""
    assume: tuple[str, ...] = ()
    is_filtered: bool = False
    """Whether it may leave the class, so that the formula's own test must turn points away."""


def _between(bounds: Container[str], share: str, is_least: bool) -> str:
    """A curvature that the class allows, from a `share` of 0 or more. It reaches both ends exactly."""
    low = "max(mu, 0)" if is_least else "mu"
    if "L" in bounds:
        return f"({low} + (L - {low})*min({share}, 1))"
    return f"({low} + {share})" if "mu" in bounds else share


def _functions(bounds: Container[str], is_least: bool) -> Iterator[Construction]:
    """`is_least` says that the function must have a minimiser."""
    offset, ordered = "c in real", ("mu <= L",) * ("L" in bounds)
    if "G" not in bounds:
        spectrum = f"diag(matrix({_between(bounds, 'w[i]', is_least)}, i in 1..d, j in 1..1))"
        values = {"A": f"U*{spectrum}*U.T", "b": f"-U*{spectrum}*U.T*z" if is_least else "z", "c": "c"}
        let: tuple[str, ...] = ("U in orthogonal(d)", "w in nonnegative(d, 1)", "z in vector(d)", offset)
        yield Construction("quadratics", "quadratic", let, values, "z", ordered)
    elif not is_least:
        values = {"A": "zeros(d, d)", "b": "b", "c": "c"}
        yield Construction(
            "affine functions",
            "quadratic",
            ("b in ball(d, G)", offset),
            values,
            "",
            ("mu <= 0",) * ("mu" in bounds),
        )
    curvature = "a in (0, L]" if "L" in bounds else "a in (0, oo)"
    let = (curvature, "r in (0, G/a]" if "G" in bounds else "r in (0, oo)", "z in vector(d)")
    flat = ("mu <= 0",) * ("mu" in bounds)
    yield Construction("Huber functions", "huber", let, {"a": "a", "r": "r", "z": "z"}, "z", flat)
    yield _spline(bounds, is_least)


def _spline(bounds: Container[str], is_least: bool) -> Construction:
    let = ["k in 1..4", "e in real", "p in nonnegative(k, 1)", "w in nonnegative(k + 2, 1)", "c in real"]
    values = {"k": "k", "t": "matrix(e + sum(p[l], l in 1..i - 1), i in 1..k, j in 1..1)", "c": "c"}
    inner = _between(bounds, "w[i]", is_least)
    values["a"] = (
        f"matrix({f'{inner} if 1 < i <= k else 0' if 'G' in bounds else inner}, i in 1..k + 1, j in 1..1)"
    )
    values["m"] = "0" if "G" in bounds else _between(bounds, "w[k + 2]", is_least)
    let += [] if "L" in bounds else ["q in nonnegative(k, 1)" if "mu" in bounds else "q in vector(k)"]
    values["s"] = "zeros(k, 1)" if "L" in bounds else "q"
    let += ["n in 1..k", "u in [0, 1]"] if is_least else ["u in real"]
    values["b"] = "-u*s[n] - sum(a[l + 1]*p[l] + s[l], l in 1..n - 1)" if is_least else "u"
    minimiser = "matrix(t[n] if i == 1 else 0, i in 1..d, j in 1..1)"
    ordered, is_filtered = ("mu <= L",) * ("L" in bounds), "G" in bounds or "mu" not in bounds
    return Construction(
        "splines in one direction", "spline", tuple(let), values, minimiser, ordered, is_filtered
    )


def _on_an_interval(bounds: Container[str], is_least: bool) -> Iterator[Construction]:
    """Broken lines, which may jump, and then curves with a continuous slope."""
    bend = "-" if "concave" in bounds else "" if "convex" in bounds or is_least else None
    trend = "-" if "decreasing" in bounds else "" if "increasing" in bounds else None
    can_jump = bend is None and "continuous" not in bounds and "differentiable" not in bounds

    def column(entry: str, length: str = "k") -> str:
        return f"matrix({entry}, i in 1..{length}, j in 1..1)"

    def signed(name: str, length: str, sign: str | None) -> str:
        return f"{name} in vector({length})" if sign is None else f"{name} in nonnegative({length}, 1)"

    let = ["k in 1..4", "u in I", "p in positive(k)", "c in real", "w in [0, 1]"]
    let += [signed("q", "k + 1", trend if bend is None else bend), signed("r", "k", trend), "v in real"]
    # The slopes before, between and after the knots. Those of a bent function are sums of its turns.
    slopes = f"{trend or ''}q[i]" if bend is None else f"v + {bend}sum(q[l], l in 2..i)"
    slopes = slopes if bend is None or trend is None else f"{'min' if trend else 'max'}({slopes}, 0)"
    values = {
        "k": "k",
        "t": column("u + sum(p[l], l in 1..i - 1)"),
        "g": column(slopes, "k + 1"),
        "b": "g[1]",
    }
    values |= {"c": "c", "w": "w" if can_jump else "0", "e": f"{trend or ''}r" if can_jump else "zeros(k, 1)"}
    minimiser = "t[min(k, max(1, count(g[l] < 0, l in 1..k + 1)))]"
    if "differentiable" not in bounds:
        lines = values | {"a": "zeros(k + 1, 1)", "s": column("g[i + 1] - g[i]")}
        yield Construction("broken lines", "pieces", tuple(let), lines, minimiser, is_filtered=True)
    last = "g[k + 1] - g[k]" if trend is None else f"{'min' if trend else 'max'}(g[k + 1] - g[k], 0)"
    curvatures = f"0 if i == 1 else {last} if i > k else (g[i] - g[i - 1])/p[i - 1]"
    curves = values | {"a": column(curvatures, "k + 1"), "s": "zeros(k, 1)", "e": "zeros(k, 1)", "w": "0"}
    yield Construction("quadratic splines", "pieces", tuple(let), curves, "u", is_filtered=True)


def _maps(bounds: Container[str], _: bool) -> Iterator[Construction]:
    if "mu" in bounds:
        let, matrix = ("P in psd(d)", "S in matrix(d, d)"), "mu*eye(d) + P + S - S.T"
    else:
        let = ("U in orthogonal(d)", "w in nonnegative(d, 1)")
        matrix = "L*U*diag(matrix(min(w[i], 1), i in 1..d, j in 1..1))"
    yield Construction(
        "affine maps",
        "affine",
        (*let, "b in vector(d)"),
        {"A": matrix, "b": "b"},
        is_filtered="L" in bounds and "mu" in bounds,
    )


def _sets(*_: object) -> Iterator[Construction]:
    yield Construction("boxes", "box", ("a in vector(d)", "w in nonnegative(d, 1)"), {"a": "a", "b": "a + w"})
    yield Construction("balls", "ball", ("r in [0, oo)", "z in vector(d)"), {"r": "r", "z": "z"})


CONSTRUCTIONS: dict[str, Callable[[Container[str], bool], Iterator[Construction]]] = {
    "function": _functions,
    "interval": _on_an_interval,
    "map": _maps,
    "set": _sets,
}
