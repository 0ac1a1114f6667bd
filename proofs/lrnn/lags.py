"""Section 3.5: fewer lags, or fewer uncoupled states, compress the Gram matrix, so the spectra interlace."""

import referee

from .blocks import mixed, name_the_blocks, shifts_add


@referee.proof("cauchy-interlacing")
def cauchy_interlacing(d):
    name_the_blocks(d)
    compression = d.use("leading-slice", X="H", p="m"), d.use("shift-orthonormal", p="m", q="n", c=0)
    d.conclude(*compression, d.use("poincare", A="H", Q="shift(0, m, n)", j="k"))


@referee.proof("delay-compression")
def delay_compression(d):
    """Q delay(V, n2) = delay(W, n1) P, where P is Q with one more block."""
    d.write("S = shift(0, n1, n2)", "T = shift(0, n1 + 1, n2 + 1)", "P = kron(T, J)")
    for name, factor, p, q in [("Q", "S", "n1", "n2"), ("P", "T", "n1 + 1", "n2 + 1")]:
        units = d.use("shift-orthonormal", p=p, q=q, c=0), d.use("kron-identity", m=p, n="m")
        d.have(
            f"{name}*{name}.H == eye(({p})*m)",
            "kron-adjoint",
            mixed(d, factor, "J", f"{factor}.H", "J.H"),
            *units,
        )
    for c, before, after in [(0, "eye(p)", "eye(m)"), (1, "V", "W")]:
        shifts = shifts_add(d, 0, c, "n1", "n2", "n2 + 1"), shifts_add(d, c, 0, "n1", "n1 + 1", "n2 + 1")
        states = f"Q*kron(shift({c}, n2, n2 + 1), {before}) == kron(shift({c}, n1, n1 + 1), {after})*P"
        d.have(states, "kron-product", *shifts)
    d.have("Q*delay(V, n2) == delay(W, n1)*P")


@referee.proof("delay-interlacing")
def delay_interlacing(d):
    states, squares = "0 < a <= b and u <= v and u/b <= v/a", "a^2 <= b^2 and u^2 <= v^2"
    ratio = d.have(states, let=["a in (0, oo)", "b, u, v in [0, oo)"], assume=squares)
    name_the_blocks(d)
    d.write(
        "low = sigma_min(large)", "lo = sigma_min(small)", "hi = sigma_max(small)", "high = sigma_max(large)"
    )
    grow = d.have("1 <= a*b <= u*v", let=["a, b in 1..", "u in a..", "v in b.."])
    d.have("1 <= n1*m <= n2*p", grow(a="n1", b="m", u="n2", v="p"))
    poincare = d.use("poincare", A="large*large.H", Q="kron(shift(0, n1, n2), J)")
    d.have(
        "low^2 <= lo^2 and hi^2 <= high^2",
        "singular-values-squared",
        "delay-compression",
        poincare(j=1),
        poincare(j="n1*m"),
    )
    d.conclude(ratio(a="low", b="lo", u="hi", v="high"), d.use("delay-nonsingular", W="V", n="n2"))


@referee.proof("lags-lower-smallest")
@referee.proof("lags-raise-largest")
@referee.proof("lags-raise-condition")
def more_lags(d):
    d.conclude(d.use("delay-interlacing", V="W", J="eye(m)"), "delay-nonsingular")


@referee.proof("leading-block")
def leading_block(d):
    name_the_blocks(d)
    d.write("Q = kron(shift(0, n1, n2), eye(m))")
    d.have("1 <= n1*m <= n2*m")
    d.have("Q*gram(n2)*Q.H == gram(n1)", d.use("delay-compression", V="W", J="eye(m)"))
    d.conclude(d.use("shift-blocks", c=0, p="n1", n="n2"), d.use("leading-slice", X="gram(n2)", p="n1*m"))


@referee.proof("uncoupled-states-raise-condition")
def uncoupled_states(d):
    name_the_blocks(d)
    d.write("X = block([[W, zeros(m, k)], [zeros(k, m), V]])", "J = shift(0, m, m + k)")
    d.have("J*J.H == eye(m) and J.H == shift(0, m + k, m)", "shift-orthonormal", "shift-adjoint")
    d.have("J*X == (shift(0, m + k, m)*W.H).H", "shift-selects", "block-entry")
    d.have("J*X == W*J")
    d.conclude(d.use("delay-interlacing", n1="n", n2="n", V="X"), "delay-nonsingular")
