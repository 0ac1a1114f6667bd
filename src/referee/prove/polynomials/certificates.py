"""Writes the kernel's certificates. `close_by_squares` takes an identity in terms, `Setting` any steps."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from typing import Any, NamedTuple

from flint import fmpq

from referee.kernel.certificate import RULE, Quotient, Reader
from referee.kernel.connectives import both, conjuncts, operator
from referee.kernel.normal import Normaliser
from referee.kernel.polynomial import Polynomial
from referee.kernel.positivity import Poly
from referee.kernel.proof import Use
from referee.kernel.unfolding import expanded, unfolds
from referee.language import Call, Expr, Name
from referee.language.terms import ONE, ZERO, fresh_name, remembered
from referee.prove.derivation import Hint
from referee.prove.tactics.goal import Goal, require
from referee.prove.tactics.terms import constant

Line = tuple[Any, ...]
"""The name of one of the kernel's steps, and its polynomials."""
EVIDENT: Line = ("evident",)


class Square(NamedTuple):
    """`weight * root^2`, times the gap of each premise: its larger side less its smaller."""

    weight: Fraction | int
    root: Expr = ONE
    premises: Sequence[Expr] = ()


def close_by_squares(
    goal: Goal,
    squares: Iterable[Square],
    multiples: Iterable[tuple[Expr, Expr]] = (),
    *,
    multiplier: Expr = ONE,
    atoms: Iterable[Expr] = (),
    hints: Sequence[Hint] = (),
) -> None:
    """Closes an inequality by the identity `multiplier*gap == squares + multiples`, or raises `Rejected`.

    A multiple is a cofactor and an equation, whose gap is its left side less its right. Terms may have
    denominators. The premises, the equations, `multiplier > 0` and that no denominator is 0 are shown from
    the facts in force and the hints, by the tactics if need be. If the goal is strict, one summand must
    be a product of strict premises. A term such as `dot(x - y, x)` is multiplied out if its parts are among
    `atoms`, or stand by themselves somewhere.

        close_by_squares(goal, [Square(1, a - b, [a > 0])])      # a^3 + a*b^2 >= 2*a^2*b
    """
    squares, multiples = list(squares), list(multiples)
    terms = [multiplier, *(square.root for square in squares), *(cofactor for cofactor, _ in multiples)]
    premises = [p for square in squares for p in square.premises] + [equation for _, equation in multiples]
    premises += [] if multiplier == ONE else [operator(">", multiplier, ZERO)]
    premises += [operator("!=", divisor, ZERO) for term in terms for divisor in divisors(term)]
    setting = Setting(goal.statement, premises, atoms=atoms, beside=terms)
    read, one = setting.reader, setting.reader.ring.constant(1)

    def gap(statement: Expr) -> Quotient:
        return read.gap(statement)[0]

    # Each summand is `factors * (above/below)^2`, and the whole identity is multiplied by a square.
    summands = []
    for weight, root, factors in squares:
        gaps = [gap(premise) for premise in factors]
        below = prod((q for _, q in gaps), start=read(root).below)
        number = one * fmpq(weight.numerator, weight.denominator)
        summands.append((read(root).above, below, [number, *(p * q for p, q in gaps)]))
    zeros = [(gap(e).above, read(c).above, read(c).below * gap(e).below) for c, e in multiples]
    (m, n), (p, q) = read(multiplier), gap(goal.statement)
    belows = [n * q, *(below for _, below, _ in summands), *(below for *_, below in zeros)]
    common = reduce(lambda a, b: a * b / a.gcd(b), belows)
    scale = common**2 / (n * q) * m * p / setting.problem.goal.polynomial if p else one
    lines: list[Line] = [] if scale == 1 else [("times", scale), EVIDENT]
    lines += [("square", above * common / below, *factors) for above, below, factors in summands]
    lines += [("multiple", zero, above * common**2 / below) for zero, above, below in zeros]
    setting.close(goal, [*lines, EVIDENT], *hints)


class Setting:
    """A statement and some premises as the kernel's `problem`, in variables that stand for their atoms."""

    def __init__(
        self,
        statement: Expr,
        premises: Iterable[Expr],
        *,
        atoms: Iterable[Expr] = (),
        beside: Iterable[Expr] = (),
        spare: int = 0,
    ) -> None:
        self.premises = list(dict.fromkeys(premises))
        sides = [side for comparison in (statement, *self.premises) for side in comparison.args]
        found = _independent(list(atoms), [leaf for term in (*sides, *beside) for leaf in leaves(term)])
        self.atoms: dict[str, Expr | None] = {}
        taken = {atom.name for atom in found if isinstance(atom, Name)}
        for atom in (*found, *[None] * (spare or not found)):
            is_plain = isinstance(atom, Name) and re.fullmatch("[A-Za-z][A-Za-z0-9_]*", atom.name)
            name = str(atom) if is_plain else fresh_name("u" if atom else "s", taken)
            self.atoms[name] = atom
            taken.add(name)
        self.reader = Reader(self.atoms)
        self.problem = self.reader.problem(statement, self.premises)

    def polynomial(self, term: Expr) -> Poly:
        above, below = self.reader(term)
        require(below.is_constant())
        return above / below

    def close(self, goal: Goal, lines: Iterable[Line], *hints: Hint) -> None:
        """By steps that solve the problem, once its premises are shown."""
        steps = [f"{word} {'; '.join(map(str, polynomials))}".strip() for word, *polynomials in lines]
        used = set(re.findall(r"\w+", " ".join(steps))) | {next(iter(self.atoms))}
        lets = [
            f"let {x} = {atom}" if atom else f"let {x}" for x, atom in self.atoms.items() if atom or x in used
        ]
        by = _shown(goal, [*self.premises, *self.reader.needs], hints)
        goal.budget.spend(0.5 + len(steps) / 50)
        goal.derivation.conclude_by(RULE, *lets, *(f"given {p}" for p in self.premises), *steps, by=by)


def _shown(goal: Goal, statements: list[Expr], hints: Sequence[Hint]) -> tuple[Use, ...]:
    def stated() -> dict[Expr, str]:
        # What does not assume that the claim has a value can later show that it has one.
        facts = sorted(goal.context.facts.items(), key=lambda item: item[1].role != "value")
        return {part: name for name, fact in facts if not fact.symbols for part in conjuncts(fact.formula)}

    known = stated()
    left = [statement for statement in statements if statement not in known]
    names = [known[statement] for statement in statements if statement in known]
    if left and goal.holds(both(*left), *hints):
        names.append(list(goal.context.facts)[-1])
    else:
        names += [goal.show(statement).use.name for statement in left]
    return tuple(Use("step", name) for name in dict.fromkeys(names))


def _operands(term: Expr) -> tuple[Expr, ...]:
    """The terms of which it is made by the arithmetic of quotients. An atom has none."""
    if any(part.type.kind != "scalar" for part in term.args):
        return ()
    if term.head in ("+", "-", "*", "/", "negate", "as_real") or (
        term.head == "re" and term.args[0].known("real")
    ):
        return term.args
    if term.head == "^" and (power := constant(term.args[1])) is not None and power.denominator == 1:
        return term.args[:1]
    if isinstance(term, Call) and unfolds(term) and term.unfolded and _operands(expanded(term)):
        return (term.unfolded,)
    return ()


@remembered
def leaves(term: Expr) -> tuple[Expr, ...]:
    """Its atoms."""
    if operands := _operands(term):
        return tuple(dict.fromkeys(leaf for operand in operands for leaf in leaves(operand)))
    return () if term.head == "number" else (term,)


def divisors(term: Expr) -> Iterator[Expr]:
    for operand in (operands := _operands(term)):
        yield from divisors(operand)
    is_reciprocal = operands and term.head == "^" and (constant(term.args[1]) or 0) < 0
    if (is_reciprocal or (operands and term.head == "/")) and leaves(operands[-1]):
        yield operands[-1]


def _independent(chosen: list[Expr], others: list[Expr]) -> list[Expr]:
    """With those of the others that the kernel's normal form cannot make out of the rest."""
    normal, found = Normaliser(), list(dict.fromkeys(chosen))

    def key(term: Expr) -> Polynomial:
        value: Polynomial = normal(term)
        return value.over(value.terms[-1][1]) if value.terms else value

    named = {key(atom) for atom in found}
    for term in sorted(dict.fromkeys(others), key=lambda term: len(key(term).unknowns) > 1):
        single = {
            k for value in named if len(value.terms) == 1 == len(value.terms[0][0]) for k in value.unknowns
        }
        if key(term) not in named and not (key(term).is_real and key(term).unknowns <= single):
            found.append(term)
            named.add(key(term))
    return found
