"""Makes an inequality rational, by a variable for each root, power, logarithm or other function in it.

Powers of the same bases share their variables, so `(a*b)^(1/3)` and `sqrt(a)` become `u^2*v` and `u^3`.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from math import lcm

from referee.kernel.connectives import both, linked, operator
from referee.language import Expr, Number, Variable
from referee.language.terms import ONE, ZERO
from referee.prove.derivation import Reference
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.scalars.cloud import Cloud, cloud_of
from referee.prove.tactics.scalars.powers import Logarithms, index_of, raised
from referee.prove.tactics.scalars.products import (
    atoms,
    comparisons,
    functions,
    is_whole_power,
    monomial,
    power,
    tidied,
)
from referee.prove.tactics.scalars.signs import (
    Hints,
    alike,
    apart,
    finish,
    in_its_place,
    narrow,
    nonnegative,
    real,
    step,
)
from referee.prove.tactics.scalars.splitting import terms_of
from referee.prove.tactics.terms import REALS, constant, equal, parts, product, rewritten, written
from referee.vocabulary import CORE

Expansion = dict[tuple[Expr, ...], Fraction]
_MOST_NAMES, _HIGHEST_DEGREE = 12, 24
_MONOTONE = {"exp": "exponential-monotone", "log": "logarithm-monotone"}


def _expansion(node: Expr) -> Expansion:
    """A term multiplied out: the factors of each product, and its coefficient."""
    if (number := constant(node)) is not None:
        return {(): number} if number else {}
    terms: list[tuple[tuple[Expr, ...], Fraction]]
    match node.head, node.args:
        case "+" | "-" | "negate", args:
            signs = (-1,) if node.head == "negate" else (1, 1 if node.head == "+" else -1)
            terms = [
                (m, s * c) for s, arg in zip(signs, args, strict=True) for m, c in _expansion(arg).items()
            ]
        case "*", (a, b):
            terms = [(m + n, c * d) for m, c in _expansion(a).items() for n, d in _expansion(b).items()]
        case "/", (a, b):
            divisor = constant(b)
            over = () if divisor else (written("1/b", b=b),)
            terms = [(m + over, c / (divisor or 1)) for m, c in _expansion(a).items()]
        case _:
            terms = [((node,), Fraction(1))]
    found: Expansion = {}
    for factors, c in terms:
        key = tuple(sorted(factors, key=str))
        found[key] = found.get(key, 0) + c
    return {factors: c for factors, c in found.items() if c}


class _Naming:
    def __init__(self, goal: Goal, cloud: Cloud, statements: list[Expr]) -> None:
        self.goal, self.cloud, self.logs = goal, cloud, Logarithms(goal, cloud)
        self.values: dict[Variable, Expr] = {}
        self.named: dict[Expr, Expr] = {}
        """Each term that is replaced, in the new variables."""
        self.roots: dict[Expr, tuple[Expr, int]] = {}
        """For the variable of a root: its radicand and its index."""
        self.exponents: dict[Expr, Expansion] = {}
        for atom in (atom for statement in statements for atom in atoms(statement)):
            self._visit(atom)
        every = [term for expansion in self.exponents.values() for term in expansion.items()]
        self.indices = {m: lcm(*(c.denominator for n, c in every if n == m)) for m, _ in every}
        require(all(abs(c) * self.indices[m] <= _HIGHEST_DEGREE for m, c in every))

    def _visit(self, atom: Expr) -> None:
        if atom.head in ("^", "sqrt", "exp") and self.logs.is_positive(
            atom if atom.head == "exp" else atom.args[0]
        ):
            self.exponents[atom] = _expansion(self.logs(atom))
            for m in self.exponents[atom]:
                for inner in atoms(m[0].args[0]) if _is_logarithm(m) else ():
                    self._visit(inner)

    def variable(self, term: Expr) -> Expr:
        if known := next((x for x, value in self.values.items() if value == term), None):
            return known.symbol
        require(len(self.values) < _MOST_NAMES)
        ends = "()" if self.logs.is_positive(term) else "[)" if self.cloud.is_nonnegative(term) else ""
        domain = CORE.domains[ends](ZERO, written("oo")) if ends else REALS
        self.values[x := self.goal.variable(f"u{len(self.values) + 1}", domain)] = term
        return x.symbol

    def _power(self, m: tuple[Expr, ...], k: int) -> Iterator[tuple[Expr, int]]:
        """exp(m)^(k/q), where q is the index of its variable. Whole powers of a radicand stay as they are."""
        q = self.indices[m]
        if _is_logarithm(m) and (base := m[0].args[0]).head != "name":
            whole = int(k / q)
            yield self(base), whole
            k -= whole * q
        if k and _is_logarithm(m) and q == 1:
            yield base, k
        elif k:
            u = self.variable(tidied(written("exp(m/q)", m=product(m), q=Number(q)), {}))
            self.roots |= {u: (base, q)} if _is_logarithm(m) else {}
            yield u, k

    def __call__(self, node: Expr) -> Expr:
        return rewritten(node, {atom: self._atom(atom) for atom in atoms(node)})

    def _atom(self, atom: Expr) -> Expr:
        if atom in self.named:
            return self.named[atom]
        if atom in self.exponents:
            powers = (
                p for m, c in self.exponents[atom].items() for p in self._power(m, int(c * self.indices[m]))
            )
            value = product(monomial({base: k}) for base, k in powers if k)
        elif atom.head == "log" and (split := self.logs(atom.args[0])) != atom:
            value = self(split)
        else:
            value = self.variable(atom)
            if (q := index_of(atom)) > 1 and not is_whole_power(atom):
                self.roots[value] = raised(self.goal, atom, q)[0], q
        self.named[atom] = value
        return value

    def orders(self) -> Iterator[tuple[Expr, Expr, Reference]]:
        """Between exponentials and 1, or logarithms: each in the variables, and in the arguments."""
        calls: dict[Expr, Expr] = {
            x.symbol: value for x, value in self.values.items() if value.head in _MONOTONE
        }
        calls |= {ONE: written("exp(0)")}
        for (u, f), (v, g) in permutations(calls.items(), 2):
            (x,), (y,) = f.args, g.args
            # To compare the arguments must be easier than the goal.
            is_easy = (x.free or y.free) and (ZERO in (x, y) or not functions(equal(x, y)))
            is_new = f.head == g.head and not {u, v} & self.roots.keys()
            if is_easy and is_new and self.cloud.holds(operator("<=", x, y)):
                sign = "<" if self.cloud.is_positive(operator("-", y, x)) else "<="
                yield operator(sign, u, v), operator(sign, x, y), self.goal.lemma(_MONOTONE[f.head], x=x, y=y)

    def meant(self, node: Expr) -> Expr:
        return node.substitute({x.name: value for x, value in self.values.items()})

    def hints(self) -> Hints:
        """That each new variable's value is in its domain, and that each term is what replaced it."""
        goal, cloud, found = self.goal, self.cloud, Hints()
        for variable, value in self.values.items():
            found += (real if variable.within == REALS else nonnegative)(goal, cloud, value)
        pairs = [(atom, self.meant(self.named[atom])) for atom in self.exponents if atom in self.named]
        for u, (base, q) in self.roots.items():
            if (root := self.meant(u)).head == "exp":
                pairs.append((base, power(root, q)))
            else:
                found += raised(goal, root, q)[1]
        for x, y in (pair for pair in pairs if pair[0] != pair[1]):
            logs = Logarithms(goal, cloud)
            logs(x), logs(y)
            found.append(step(goal, equal(x, y), [*logs.hints, goal.lemma("logarithm-monotone", x=x, y=y)]))
        for atom in (
            atom for atom, value in self.named.items() if atom.head == "log" and self.meant(value) != atom
        ):
            logs = Logarithms(goal, cloud)
            found.append(step(goal, equal(atom, logs(atom.args[0])), logs.hints))
        return found


def _is_logarithm(factors: tuple[Expr, ...]) -> bool:
    return len(factors) == 1 and factors[0].head == "log"


def by_substitution(goal: Goal) -> None:
    """Where no root needs an equation, but those of numbers."""
    _by_naming(goal, with_equations=False)


def by_equations(goal: Goal) -> None:
    """Where some root does."""
    _by_naming(goal, with_equations=True)


def _by_naming(goal: Goal, with_equations: bool) -> None:
    terms_of(goal)
    facts = comparisons(goal.context)
    names = linked(goal.statement.free, [fact.free for fact in facts])
    facts = [fact for fact in facts if fact.free & names]
    require(
        any(f.free or f.head == "log" for statement in (goal.statement, *facts) for f in functions(statement))
    )
    naming = _Naming(goal, cloud_of(goal), [goal.statement, *facts])
    statement, assumed, done = naming(goal.statement), list(map(naming, facts)), set[Expr]()
    substituted: dict[str, Expr] = {}
    equations = []
    while u := next((u for u in naming.roots if u not in done), None):
        done.add(u)
        base, q = naming.roots[u]
        if base.head == "name" and str(base) not in substituted and not base.known("integer"):
            substituted[str(base)] = power(u, q)
        else:
            equations.append((equal(power(u, q), naming(base)), base))
    require(with_equations == any(base.free for _, base in equations))
    changed = [fact.substitute(substituted) for fact in (*assumed, *(equation for equation, _ in equations))]
    orders = list(naming.orders())
    changed += [order for order, _, _ in orders]
    evident = [operator(sign, ZERO, value) for sign in ("<", "<=") for value in substituted.values()]
    changed = [fact for fact in changed if fact not in (*facts, *evident)]
    with in_its_place(goal).subgoal(
        statement.substitute(substituted), let=naming.values, assume=changed
    ) as inner:
        stale = [fact for fact in facts if naming(fact).substitute(substituted) != fact]
        narrow(inner, without=stale)
        if inner.statement.free:
            cloud_of(inner)
        inner.solve()
    general = inner.derivation.fact(**{x.name: value for x, value in naming.values.items()})
    hints = [general, *naming.hints()]
    for node in parts(both(goal.statement, *facts), "/"):
        if not node.args[0].free and all(atom in naming.named for atom in atoms(node)):
            hints += alike(goal, node, naming.meant(naming(node).substitute(substituted)))
    for _, inside, lemma in orders:
        hints += [apart(goal, inside), lemma, goal.lemma("exponential-bound", x=ZERO)]
    finish(goal, hints)
