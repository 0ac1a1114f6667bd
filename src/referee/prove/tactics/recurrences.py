"""Bounds on the gamma and digamma functions: the gap falls with each unit step, and tends to 0."""

from referee.kernel.connectives import infinite_sign, operator
from referee.language import Name
from referee.language.terms import REAL
from referee.prove.derivation import Derivation
from referee.prove.tactics import samples
from referee.prove.tactics.calculus import by_theorem, end_of, limit_of
from referee.prove.tactics.prover import Prover, require
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import ORDERS, fresh, gap, is_scalar_formula, parts, plus, variables_of


def by_descent(prover: Prover, d: Derivation) -> None:
    goal = d.goal.statement
    require(goal.head in ORDERS and is_scalar_formula(goal) and len(goal.free) == 1)
    require(any(node.head in ("gamma", "digamma") for node in parts(goal)) and samples.points(d.context))
    [x], t = variables_of(d.context, goal), Name(fresh(d.context, "t"), REAL)
    low, high = samples.ends(d.context, x, {})
    require(infinite_sign(high.at) and not infinite_sign(low.at))
    function, symbolic, sign = (
        gap(goal).substitute({x.name: t}),
        Symbolic([t.name]),
        ">" + "=" * ("=" in goal.head),
    )
    sympy, step = symbolic.sympy, operator("-", function, function.substitute({t.name: plus(t, 1)}))
    prover.spend(5)
    fall = sympy.expand(sympy.expand_log(sympy.expand_func(symbolic(step)), force=True), deep=False)
    require(not fall.has(sympy.gamma, sympy.polygamma))
    simpler = symbolic.tree(fall)
    let = f"{t} in {'[' if low.closed else '('}{low.at}, oo)"
    limit_of(prover, d, end_of(function, t, high.at, -1))
    statements = (f"{simpler} {sign} 0", operator("==", step, simpler), f"defined({function})")
    by_theorem(
        prover,
        d,
        "descent",
        (t, x, high.at, function, sign),
        [prover.aside(d, s, let=let) for s in statements],
    )
    prover.close(d)
