"""Points at which an `any` may hold or an optimum may be attained. They are only proposed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from typing import Any

from referee.arithmetic import Truth
from referee.kernel.connectives import both, infinite_sign, operator
from referee.kernel.proof import Rejected
from referee.language import ClaimError, Expr, Name, Number
from referee.language.terms import ONE, ZERO
from referee.prove.matching import unguarded
from referee.prove.tactics import samples
from referee.prove.tactics.goal import Goal
from referee.prove.tactics.symbolic import Symbolic
from referee.prove.tactics.terms import ORDERS, givens, parts, rewritten, written
from referee.vocabulary import contains, word_of
from referee.vocabulary.facts import same_shape

Variables = Sequence[tuple[Name, Expr]]
"""Each with its domain, the outermost first."""
Place = tuple[Expr, ...]
"""A value for each variable."""

_MOST_PIECES, _MOST_SYSTEMS, _MOST_PLACES, _LARGEST = 4, 30, 60, 60
_INTERVALS = ("()", "[]", "(]", "[)", "..")


def at(term: Expr, variables: Variables, place: Place) -> Expr:
    return term.substitute({x.name: value for (x, _), value in zip(variables, place, strict=True)})


def inside(variables: Variables) -> Expr:
    """That each is in its domain. A value that is put for one brings no fact of its type with it."""
    return both(*(contains(domain, Name(x.name, x.type.bare)) for x, domain in variables))


def ends_of(domain: Expr) -> list[Expr]:
    if word_of(domain).name == "one of" and domain.args[0].head == "list":
        return list(domain.args[0].args[1:])
    return (
        [end for end in domain.args if not infinite_sign(end)] if word_of(domain).name in _INTERVALS else []
    )


def terms_like(x: Name, statement: Expr) -> list[Expr]:
    """The terms of a statement that could stand for x, the shortest first."""
    found = (
        part
        for part in parts(statement)
        if part.type.kind == x.type.kind
        and part.free
        and same_shape(part, x)
        and all(part.known(fact) for fact in x.type.facts - {"nonnegative", "psd"})
        and not any(node.indices for node in part.walk())
    )
    return sorted(found, key=lambda part: part.nodes)


def simple(x: Name, domain: Expr) -> list[Expr]:
    """A member of any of the usual domains is among these."""
    if x.is_matrix:
        texts = [
            "zeros(m, n)",
            "ones(m, n)",
            "ones(m, n)/m",
            "eye(m)[:, 1]" if x.columns == ONE else "eye(m)",
        ]
        found = [written(text, m=x.rows, n=x.columns) for text in texts]
        return [value for value in found if same_shape(value, x)]
    return [ZERO, ONE, *(ends := ends_of(domain)), *between(x, ends), Number(-1)]


def between(x: Name, walls: Sequence[Expr]) -> list[Expr]:
    """A point of each interval into which they cut the line."""
    if x.known("integer"):
        texts = ("w + 1", "w - 1"), ("ceil(w)", "floor(w)", "floor(w) + 1", "ceil(w) - 1")
        return [written(text, w=w) for w in walls for text in texts[not w.known("integer")]]
    middles = [written("(a + b)/2", a=a, b=b) for a, b in combinations(walls, 2)]
    return [*middles, *(written(text, w=w) for w in walls for text in ("w + 1", "w - 1"))]


def guesses(variables: Variables, statement: Expr) -> list[Place]:
    """Simple members of the domains, and terms of the statement."""
    names = {x.name for x, _ in variables}
    options = [
        [*simple(x, domain), *(term for term in terms_like(x, statement) if not term.free & names)]
        for x, domain in variables
    ]
    return list(islice(_in_order(variables, product(*map(dict.fromkeys, options))), _MOST_PLACES))


def _in_order(variables: Variables, places: Iterator[Place]) -> Iterator[Place]:
    """The end of a domain may mention an earlier variable."""
    for place in places:
        done: Place = ()
        for value in place:
            done += (at(value, variables[: len(done)], done),)
        yield done


def _pieces(term: Expr, names: set[str]) -> tuple[list[Expr], list[Expr]]:
    """The smooth functions of which it is made, and terms that vanish where they meet."""
    node = next((n for n in parts(term, "abs", "max", "min", "if") if n.free & names), None)
    if node is None:
        return [term], []
    options = node.args[::2] if node.head == "if" else node.args
    options += (operator("negate", *options),) if node.head == "abs" else ()
    found = [_pieces(rewritten(term, {node: option}), names) for option in options]
    own = _walls(node.args[1]) if node.head == "if" else [operator("-", *options[:2])]
    pieces = [piece for some, _ in found for piece in some][:_MOST_PIECES]
    return pieces, [
        *(p for wall in own for p in _pieces(wall, names)[0]),
        *(w for _, ws in found for w in ws),
    ]


def _walls(statement: Expr) -> list[Expr]:
    comparisons = (part for part in parts(statement, *ORDERS, "==", "!=") if not part.args[0].is_matrix)
    finite = (part.args for part in comparisons if not any(map(infinite_sign, part.args)))
    return [operator("-", *map(unguarded, sides)) for sides in finite]


def critical(goal: Goal, variables: Variables, terms: Sequence[Expr], condition: Expr) -> list[Place]:
    """Where each term is stationary on a face of the region, by Lagrange's multipliers; and the corners."""
    names, count = {x.name for x, _ in variables}, len(variables)
    if any(x.type.kind != "scalar" for x, _ in variables):
        return []
    split = [_pieces(term, names) for term in terms]
    walls = [operator("-", x, end) for x, domain in variables for end in ends_of(domain)]
    walls += [wall for whole in _walls(condition) for some in _pieces(whole, names) for wall in some]
    walls += [wall for _, kinks in split for wall in kinks]
    found: list[Place] = []
    with goal.budget.for_sympy():
        symbolic = Symbolic(_positive(goal))
        sympy, unknowns = symbolic.sympy, [symbolic(x) for x, _ in variables]

        def shown(some: Sequence[Expr]) -> list[Any]:
            return [f for f in dict.fromkeys(map(symbolic, some)) if f.has(*unknowns)]

        functions, faces = shown([piece for pieces, _ in split for piece in pieces]), shown(walls)
        systems: list[tuple[list[Any], list[Any]]] = []
        for size in range(count):
            weights = list(sympy.symbols(f"w:{size}", real=True))
            for active, f in product(combinations(faces, size), functions):
                lagrangian = f + sum(w * face for w, face in zip(weights, active, strict=True))
                systems.append(([*active, *(lagrangian.diff(x) for x in unknowns)], weights))
        systems += [(list(active), []) for active in combinations(faces, count)]
        for equations, weights in systems[:_MOST_SYSTEMS]:
            goal.budget.spend(1)
            with suppress(NotImplementedError, Rejected, ClaimError):
                for root in sympy.solve(
                    equations, unknowns + weights, dict=True, check=False, simplify=False
                ):
                    # A variable that the equations leave free may as well be 1.
                    left = {x: 1 for x in unknowns + weights if x not in root}
                    values = [root.get(x, x).subs(left) for x in unknowns]
                    if not any(value.has(sympy.I, sympy.zoo, sympy.nan) for value in values):
                        found.append(tuple(map(symbolic.tree, values)))
    is_plain = (p for p in found if all(v.nodes <= _LARGEST and not v.free & names for v in p))
    return list(dict.fromkeys(is_plain))


def _positive(goal: Goal) -> list[str]:
    known = givens(goal.context)
    names = (
        x for x in goal.context.scope.variables.values() if isinstance(x, Name) and x.type.kind == "scalar"
    )
    return [x.name for x in names if x.known("nonnegative") and written("0 < re(x)", x=x) in known]


def holding(goal: Goal, statement: Expr) -> frozenset[int]:
    """The sample points at which it may hold. If it cannot be tested, that is all of them."""
    points = goal.points or [{}]
    return frozenset(
        k
        for k, point in enumerate(points)
        if not statement.free <= point.keys() or samples.value(statement, point) not in (None, Truth.FALSE)
    )
