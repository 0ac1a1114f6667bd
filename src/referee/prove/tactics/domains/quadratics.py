"""Quadratics in one vector, for all sizes, and the points at which they are stationary."""

from typing import NamedTuple

from flint import fmpq

from referee.kernel.connectives import both, conjuncts, operator
from referee.language import Expr, Name
from referee.language.terms import ONE
from referee.prove.combining import Expansion, add, number
from referee.prove.matching import unguarded
from referee.prove.tactics.goal import Goal, require, required
from referee.prove.tactics.matrices.algebra import Algebra, adjoint, eye, factors_of, gram_of, traced, zeros
from referee.prove.tactics.matrices.completion import order
from referee.prove.tactics.matrices.equations import by_matrix_algebra
from referee.prove.tactics.terms import ORDERS, constant, is_scalar_formula, parts, product, sides, written
from referee.vocabulary import word_of


class Quadratic(NamedTuple):
    """`dot(x, h*x) + 2*dot(g, x) + c`, where h is symmetric."""

    h: Expr
    g: Expr
    c: Expr

    def times(self, factor: Expr) -> "Quadratic":
        return Quadratic(*(operator("*", factor, part) for part in self))

    def slope(self, x: Expr) -> Expr:
        """Half its gradient."""
        return written("H*x + g", H=self.h, x=x, g=self.g)

    @property
    def is_linear(self) -> bool:
        return self.h.head == "zeros"


def is_vector(x: Expr) -> bool:
    return x.is_matrix and x.columns == ONE and x.known("real")


def squared(term: Expr) -> Expr:
    """A length is least where its square is."""
    return written("a^2", a=term) if term.head == "norm" else term


def _affine(v: Expr, x: Name) -> tuple[Expr, Expr]:
    """M and r, for which the vector is `M*x + r`."""
    if x.name not in v.free:
        return zeros(v.rows, x.rows), v
    if v == x:
        return eye(x.rows), zeros(x.rows, ONE)
    is_additive = v.head in ("+", "-", "negate")
    require(is_additive or (v.head in ("scale", "@") and x.name not in v.args[0].free))
    fixed = () if is_additive else v.args[:1]
    m, r = zip(*(_affine(arg, x) for arg in v.args[len(fixed) :]), strict=True)
    return v.rebuilt((*fixed, *m)), v.rebuilt((*fixed, *r))


def _inner(u: tuple[Expr, Expr], v: tuple[Expr, Expr]) -> Quadratic:
    texts = "(M.T*N + N.T*M)/2", "(M.T*s + N.T*r)/2", "dot(r, s)"
    return Quadratic(*(written(text, M=u[0], r=u[1], N=v[0], s=v[1]) for text in texts))


def _read(algebra: Algebra, term: Expr, x: Name) -> Quadratic:
    def read(part: Expr) -> Quadratic:
        return _read(algebra, part, x)

    if x.name not in term.free:
        return Quadratic(zeros(x.rows, x.rows), zeros(x.rows, ONE), unguarded(term))
    match term.head, term.args:
        case "+" | "-" | "negate", args:
            return Quadratic(*(operator(term.head, *each) for each in zip(*map(read, args), strict=True)))
        case "re" | "as_real" | "as_scalar" | "as_matrix", (a,):
            return read(a)
        case "/", (a, b) if x.name not in b.free:
            return read(a).times(operator("/", ONE, b))
        case "*" | "scale", (a, b) if x.name not in a.free & b.free:
            return read(b).times(a) if x.name in b.free else read(a).times(unguarded(b))
        case "dot", (u, v):
            return _inner(_affine(u, x), _affine(v, x))
        case "^", (a, power) if constant(power) == 2 and a.head in ("norm", "fro") and is_vector(a.args[0]):
            return _inner(*[_affine(a.args[0], x)] * 2)
        case "^", (a, power) if constant(power) == 2:
            return read(operator("*", a, a))
        case "*", (a, b):
            p, q = read(a), read(b)
            require(not algebra(p.h) and not algebra(q.h))
            return _inner(*((written("2*g.T", g=f.g), written("c*eye(1)", c=f.c)) for f in (p, q)))
    scalars, (row, *rest) = factors_of(term)
    require(rest and not any(x.name in scalar.free for scalar in scalars))
    return _inner(_affine(adjoint(row), x), _affine(product(rest), x)).times(product(scalars))


def quadratic(goal: Goal, term: Expr, x: Name) -> Quadratic:
    require(is_vector(x) and term.known("real"))
    h, g, c = _read(Algebra(goal), term, x)
    return Quadratic(_tidied(goal, h), _tidied(goal, g), c)


def _monic(expansion: Expansion) -> tuple[fmpq, Expansion]:
    x = expansion[max(expansion, key=order)]
    return x, add({}, expansion, 1 / x)


def inverse(goal: Goal, matrix: Expr) -> Expr:
    """In the terms of the goal, if that inverts a multiple of it. A scalar factor is kept outside."""
    algebra = Algebra(goal)
    require(algebra(matrix))
    x, monic = _monic(algebra(matrix))
    for call in parts(goal.statement, "inv", "pinv"):
        if (other := algebra(call.args[0])) and _monic(other)[1] == monic:
            return operator("*", number(_monic(other)[0] / x), call)
    if len(words := {word for _, word in monic}) > 1:
        return written("inv(M)/x", M=algebra.matrix(monic, matrix.rows, matrix.rows), x=number(x))
    factor = algebra.scalar({(scalars, ()): x * y for (scalars, _), y in monic.items()})
    letters = algebra.matrix({((), word := words.pop()): fmpq(1)}, matrix.rows, matrix.rows)
    return written("inv(M)/c" if word else "M/c", M=letters, c=factor)


def _tidied(goal: Goal, v: Expr) -> Expr:
    algebra = Algebra(goal)
    return algebra.matrix(algebra(v), v.rows, v.columns)


def minimisers(goal: Goal, term: Expr, x: Name, domain: Expr, condition: Expr) -> list[Expr]:
    """Where the quadratic may be least, by the conditions of Karush, Kuhn and Tucker for one constraint."""
    f = quadratic(goal, term, x)
    constraints = [part for part in conjuncts(condition) if part.head in (*ORDERS, "==")]
    constraints += [written("norm(x) <= r", x=x, r=domain.args[1])] if word_of(domain).name == "ball" else []
    if constraints:
        return [_tidied(goal, z) for z in _constrained(goal, f, x, constraints[0])]
    require(not f.is_linear)
    free = written("-K*g", K=inverse(goal, f.h), g=f.g)
    lengths = [node.args[0] for node in parts(term, "norm", "dot") if x.name in node.free]
    if len(lengths) == 1 and (line := _affine(lengths[0], x))[0].head != "eye":
        # Least squares have a solution whatever the rank.
        fit = written("-pinv(M)*r", M=_tidied(goal, line[0]), r=line[1])
        return [_tidied(goal, z) for z in ((free, fit) if parts(goal.statement, "inv") else (fit, free))]
    return [_tidied(goal, free)]


def _constrained(goal: Goal, f: Quadratic, x: Name, constraint: Expr) -> list[Expr]:
    is_equation = constraint.head == "=="
    if constraint.args[0].is_matrix and constraint.args[0].rows != ONE:
        require(is_equation and not f.is_linear)
        m, r = _affine(operator("-", *constraint.args), x)
        values = {"K": inverse(goal, f.h), "g": f.g, "C": _tidied(goal, m), "r": r}
        texts = ["-K*g - K*C.T*W*(r - C*K*g)", "-K*g - pinv(C)*(r - C*K*g)"]
        weight = inverse(goal, written("C*K*C.T", **values))
        return [
            written(text, W=weight, **values) for text in texts[:: -1 if parts(goal.statement, "pinv") else 1]
        ]
    small, large = sides(constraint) if not is_equation else map(unguarded, constraint.args)
    if is_equation and x.name in large.free:
        small, large = large, small
    radius = large if small.head == "norm" else written("sqrt(abs(c))", c=large) if large != ONE else ONE
    wall = quadratic(goal, squared(small), x)
    if wall.is_linear:
        wall = quadratic(goal, operator("-", small, large), x)
        require(not f.is_linear)
        values = {"K": inverse(goal, f.h), "g": f.g, "a": wall.g, "c": wall.c}
        excess = written("c/2 - dot(a, K*g)", **values)
        excess = excess if is_equation else written("max(s, 0)", s=excess)
        return [written("-K*g - s/dot(a, K*a)*K*a", s=excess, **values)]
    values = {"K": inverse(goal, wall.h), "r": radius}
    centre = written("-K*a", a=wall.g, **values)
    if f.is_linear:
        values["K"] = _tidied(goal, values["K"])
        values["g"] = _tidied(goal, written("-2*g", g=f.g))
        square = written("dot(g, K*g)", **values)
        length = (
            "norm(g)"
            if wall.h.head == "eye"
            else "sqrt(q)"
            if square.known("nonnegative")
            else "sqrt(abs(q))"
        )
        return [written(f"z + r/{length}*K*g", z=centre, q=square, **values)]
    away = _tidied(goal, written("-K*g - z", K=inverse(goal, f.h), g=f.g, z=centre))
    length = "norm(v)" if is_equation else "max(r, norm(v))"
    return [written(f"z + r/{length}*v", z=centre, v=away, r=radius)]


def solutions(goal: Goal, statement: Expr, x: Name, domain: Expr) -> list[Expr]:
    """Where a linear equation holds, or else where the last inequality has most room under the others."""
    require(conjuncts(statement))
    *others, last = conjuncts(statement)
    for part in (*others, last):
        if part.head == "==" and is_vector(part.args[0]) and is_vector(x):
            m, r = _affine(operator("-", *part.args), x)
            m = _tidied(goal, m)
            inverses = [inverse(goal, m)] if m.rows == m.columns else []
            return [_tidied(goal, written("-K*r", K=k, r=r)) for k in (*inverses, written("pinv(M)", M=m))]
    if last.head == "==":
        return minimisers(goal, written("dot(x, x)", x=x), x, domain, last)
    require(last.head in ORDERS)
    return minimisers(goal, operator("-", *sides(last)), x, domain, both(*others))


def _as_matrix(term: Expr) -> Expr:
    """A combination of inner products, as a 1 x 1 matrix."""
    match term.head, term.args:
        case "+" | "-" | "negate", args:
            return operator(term.head, *map(_as_matrix, args))
        case "re" | "as_real" | "as_scalar", (a,):
            return a if a.is_matrix else _as_matrix(a)
        case "*" | "/", (a, b) if is_scalar_formula(b):
            return operator(term.head, _as_matrix(a), b)
        case "*", (a, b) if is_scalar_formula(a):
            return operator("*", a, _as_matrix(b))
        case "^", (a, power) if constant(power) == 2 and (gram := gram_of(a)):
            return gram
    matrix = term if term.is_matrix else required(traced(term))
    require(matrix.type.shape == (ONE, ONE))
    return matrix


def by_multiplying_out(goal: Goal) -> None:
    """Forms that invert different matrices are compared as 1 x 1 matrices, and lengths by their squares."""
    statement = goal.statement
    inverses = parts(statement, "inv", "pinv")
    require(statement.head in ("==", *ORDERS) and inverses)
    if all(side.head == "norm" and is_vector(side.args[0]) for side in statement.args):
        goal.reduce_to(statement.rebuilt([*map(squared, statement.args)]))
        return
    require(statement.head == "==" and len(inverses) > 1 and statement.args[0].type.kind == "scalar")
    with goal.subgoal(operator("==", *map(_as_matrix, statement.args))) as inner:
        by_matrix_algebra(inner)
    goal.close()
