"""Sequences that are said to be bounded, and that grow at least linearly."""

import referee

UNIT_WEIGHT = {"m": "1", "W": [["1"]]}


def unbounded(d, term, rate, each, *hints, index="n"):
    """Conclude from the fact that the term has a value and is at least `rate` times its index."""
    growth = d.rule("growth", f"all(abs({term}) >= {rate}*{index}, ({index}, 1, oo))")
    d.conclude(growth, each(**{index: index}), *hints)


def at_unit_weight(d, term, rate, *hints):
    """W = [1] is the scalar weight 1, for which the first paper has closed forms."""
    d.have("W == eye(1)", d.computation("W == eye(1)"))
    with d.block(f"defined({term}) and abs({term}) >= {rate}*n", let="n in 1..") as each:
        each.have("delay(W, n) == delay(1, n)")
        each.conclude(*hints)
    unbounded(d, term, rate, each.fact, d.computation("sigma_max(W) <= 1"))


@referee.proof("bounded-determinant", refutes=UNIT_WEIGHT)
def bounded_determinant(d):
    """At W = [1] the determinant is n + 1."""
    at_unit_weight(d, "det(delay(W, n)*delay(W, n).H)", "1", d.use("determinant-is-linear", n="n", w=1))


@referee.proof("bounded-condition", refutes=UNIT_WEIGHT)
def bounded_condition(d):
    """At W = [1] the condition number is at least (n + 1)/2."""
    full_rank = d.use("delay-nonsingular", n="n", m=1, W="W")
    at_unit_weight(d, "cond(delay(W, n))", "1/2", d.use("condition-grows-linearly", n="n"), full_rank)


@referee.proof("determinant-bound-free-of-size", refutes={"x": "1/2"})
def determinant_bound_free_of_size(d):
    """At W = I/2 each state multiplies the volume by the root of 5/4, which exceeds 11/10."""
    term = "gendet(delay(x*eye(m), 1))"
    d.write("q = (1 + x^2)^(1/2)")
    d.have("q >= 11/10", d.computation("q >= 11/10"))
    with d.block("q^k >= 1 + k/10", let="k in 0..", induction="k") as bernoulli:
        bernoulli.conclude(bernoulli.induction(k="k - 1"), d.use("power-step", z="q", n="k - 1"))
    with d.block(f"defined({term}) and abs({term}) >= 1/10*m", let="m in 1..") as each:
        each.have("(1 + x^2)^(m/2) == q^m", d.use("power-of-power", z="1 + x^2", p="1/2", n="m"))
        each.conclude(d.use("volume-of-scaled-identity", m="m", x="x"), bernoulli.fact(k="m"))
    unbounded(d, term, "1/10", each.fact, index="m")
