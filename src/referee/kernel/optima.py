"""An optimum as a problem: its variables, its condition and its term."""

from dataclasses import dataclass
from math import inf

from referee.kernel.connectives import TRUE, both, implies, infinite_sign, operator
from referee.language import Expr, Lambda, Name
from referee.language.terms import ONE, fresh_name, remembered

PLACES = ("argmin", "argmax")
OPTIMA = ("sup", "inf", "attained", *PLACES)


@dataclass(frozen=True)
class Problem:
    """Bounds of one kind that stand directly in one another make one, as an inner one may be infinite."""

    variables: tuple[tuple[Name, Expr], ...]
    """Each with its domain, the outermost first. None has the name of another, or one that is free."""
    condition: Expr
    term: Expr
    sign: str
    """How the term compares with its optimum, where they differ."""

    def every(self, statement: Expr) -> Expr:
        """That it holds at each feasible point."""
        return self._bound("for_all", implies(self.condition, statement))

    def some(self, statement: Expr = TRUE) -> Expr:
        return self._bound("exists", both(self.condition, statement))

    def _bound(self, quantifier: str, statement: Expr) -> Expr:
        for name, domain in reversed(self.variables):
            statement = operator(quantifier, Lambda(name, statement), domain)
        return statement

    def is_bounded_by(self, bound: Expr) -> Expr:
        """The bound must not mention a variable of the problem."""
        return self.every(operator(f"{self.sign}=", self.term, bound))

    @property
    def reading(self) -> Expr:
        """A statement that is finite just if the problem is. A bare comparison would pass a term of `oo`."""
        return self.every(operator("==", operator("+", self.term, ONE), ONE))

    def is_solved_only_by(self, point: Expr) -> Expr:
        [(x, _)] = self.variables
        is_worse = operator(self.sign, self.term, self.term.substitute({x.name: point}))
        is_best = self.every(operator("or", operator("==", x, point), is_worse))
        return both(self.condition.substitute({x.name: point}), is_best)


@remembered
def problem_of(call: Expr, avoiding: frozenset[str] = frozenset()) -> Problem:
    node = first = call.args[0] if call.head == "attained" else call
    count = int(str(call.args[1])) if call.head == "attained" else 1 if call.head in PLACES else inf
    variables, taken = list[tuple[Name, Expr]](), set(call.free | avoiding)
    while node.head == first.head and len(variables) < count:
        name = Name(fresh_name(node.indices[0].name, taken), node.indices[0].type)
        variables.append((name, node.ends[0]))
        taken.add(name.name)
        node = node.at(name)
    sign, neutral = ("<", -1) if first.head in ("sup", "argmax") else (">", 1)
    if node.head == "if" and infinite_sign(node.args[2]) == neutral:
        return Problem(tuple(variables), node.args[1], node.args[0], sign)
    return Problem(tuple(variables), TRUE, node, sign)
