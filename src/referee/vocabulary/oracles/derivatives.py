"""The symbolic derivative of a tree, from the `partials` of its words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from math import isqrt

from referee.arithmetic import OutOfReach
from referee.language import Call, ClaimError, Expr, Lambda, Name, Number
from referee.language.terms import APPLICATIONS, COMPLEX, ONE, REAL, ZERO, fresh_name, remembered
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.oracles.newton_cotes import as_a_sum
from referee.vocabulary.registry import CORE
from referee.vocabulary.strictness import loses_a_condition
from referee.vocabulary.word import ALWAYS, Partial, word_of


@dataclass(frozen=True)
class Derivative:
    """Where the function and `tree` have finite values and `condition` is true, the function has a value all
    around and `tree` is its derivative. Elsewhere it may or may not have one: x*abs(x) does at 0.
    """

    tree: Expr
    condition: Expr


def differentiate(node: Expr, variable: Name) -> Derivative:
    """Differentiates along the real line if `variable` is real, and otherwise in the complex plane.

    It raises `OutOfReach` if no rule applies.
    """
    # What is known of a point, such as x >= 0, need not hold around it.
    around = Name(variable.name, REAL if variable.known("real") else COMPLEX)
    rules = _Rules(around)
    try:
        tree = rules(node.substitute({variable.name: around})) or zero_like(node)
        return Derivative(tree, rules.condition)
    except ClaimError as error:
        raise OutOfReach(f"a derivative is too large: {error.problem}") from error


@remembered
def derivative_of(diff: Expr) -> Derivative:
    """The derivative that a `diff` stands for, at its point. The condition includes having a value there."""
    (body, at), (index,) = diff.operands, diff.indices
    found = differentiate(body, index)
    condition = CORE.read("p and 0*f == 0", p=found.condition, f=body)
    return Derivative(*(e.substitute({index.name: at}) for e in (found.tree, condition)))


@remembered
def derivatives(node: Expr, variable: Name, count: int) -> tuple[Derivative, ...]:
    """The first `count` derivatives. The condition of each is for the step from the one before."""
    first = differentiate(node, variable)
    return (first, *derivatives(first.tree, variable, count - 1)) if count > 1 else (first,)


def in_other_words(node: Call) -> Expr | None:
    """The node by its word's `elementary` form or its definition."""
    word = word_of(node)
    if node.head in ("value", "grad"):
        return node.unfolded
    if node.head == "integral":
        return as_a_sum(node)
    if not word.elementary:
        return None if not word.definition or loses_a_condition(node) else node.unfolded
    return word.read(
        word.elementary, (node.args[0], word(*node.args[1:])) if len(node.args) > 2 else node.args
    )


def partials_of(node: Call, name: str) -> dict[int, Partial] | None:
    """The rule for each argument that varies with `name`, by position, or None if one has no rule."""
    partials = dict(enumerate(word_of(node).partials))
    varying = [k for k, arg in enumerate(node.args) if name in arg.free]
    found = {k: rule for k in varying if (rule := partials.get(k))}
    return found if len(found) == len(varying) else None


def no_rule(node: Expr) -> OutOfReach:
    is_term = node.head in (*APPLICATIONS, "provided")
    what = "the terms of a sequence" if is_term else f"`{word_of(node).spelling or node.head}`"
    return OutOfReach(f"calculus has no method for {what} here")


def zero_like(node: Expr) -> Expr:
    return CORE.functions["zeros"](*node.type.shape) if node.is_matrix else ZERO


def _total(parts: Iterable[Expr | None]) -> Expr | None:
    present = [part for part in parts if part and part != ZERO]
    return reduce(CORE.operators["+"], present) if present else None


class _Rules:
    """Gives a node's derivative, or None for zero, and gathers the conditions."""

    def __init__(self, variable: Name) -> None:
        self.variable = variable
        self.conditions: dict[Expr, None] = {}
        self.done: dict[Expr, Expr | None] = {}

    @property
    def condition(self) -> Expr:
        parts = list(self.conditions) or [CORE.read(ALWAYS)]
        return CORE.operators["and"](*parts) if len(parts) > 1 else parts[0]

    def __call__(self, node: Expr) -> Expr | None:
        if not isinstance(node, Call) or self.variable.name not in node.free:
            return ONE if node == self.variable else None
        if node not in self.done:
            self.done[node] = self.derived(node)
        return self.done[node]

    def varies(self, *nodes: Expr) -> bool:
        return any(self.variable.name in node.free for node in nodes)

    def derived(self, node: Call) -> Expr | None:
        word = word_of(node)
        if node.type.kind == "statement":
            self.stays_decided(node)
            return None
        match node.head:
            case "as_real":
                self.stays_real(node.args[0])
                return self(node.args[0])
            case "provided" if node.args[0].head == "value":
                self(node.args[1])
                return self(node.args[0])
            case "if":
                return self.of_cases(*node.args)
            case "list" | "block":
                return word(node.args[0], *(self(arg) or zero_like(arg) for arg in node.args[1:]))
            case "diff":
                inner, (body, at), (index,) = derivative_of(node), node.operands, node.indices
                self.stays_smooth(at)
                if self.variable.name in body.free - {index.name}:
                    # The inner rules must apply nearby too, as they do if the body is smooth in both.
                    self.stays_smooth(body.substitute({index.name: at}))
                self.conditions[self.interior(inner.condition)] = None
                return self(inner.tree)
            case "integral" if not self.varies(node.args[0]):
                return self.of_ends(node)
            case "sum" | "prod" | "matrix":
                return self.over_indices(node)
        if shorter := self.of_measure(node):
            return shorter
        if partials := partials_of(node, self.variable.name):
            return _total([self.by_chain_rule(node, k, rule) for k, rule in partials.items()])
        if other := in_other_words(node):
            return self(other)
        raise no_rule(node)

    def of_measure(self, node: Call) -> Expr | None:
        """Where the chain rule would give a needless sum, sign or condition, or no rule at all."""
        inner = node.args[0]
        if node.head == "tr" and inner.head == "expm":
            return (d := self(inner.args[0])) and CORE.read("tr(E*d)", E=inner, d=d)
        if node.head == "tr" and inner.head == "matrix_power":
            a, p = inner.args
            # The trace is cyclic, so the terms of the product rule are equal. That holds for inverses too.
            if p.known("integer") and not self.varies(p) and (d := self(a)):
                return CORE.read("p*tr(A^(p - 1)*d)", A=a, p=p, d=d)
        if node.head == "det" and inner.head == "matrix_power" and inner.args[1].known("integer"):
            return (
                None
                if self.varies(inner.args[1])
                else self(CORE.read("det(A)^p", A=inner.args[0], p=inner.args[1]))
            )
        if node.head == "det" and inner.head == "list" and (d := self(inner)):
            # It is linear in each row, which also holds where the matrix is singular.
            size, old, new = isqrt(len(inner.args)), inner.args, d.args
            rows = ((*old[:k], *new[k : k + size], *old[k + size :]) for k in range(1, len(old), size))
            return _total(node.word(inner.rebuilt(entries)) for entries in rows)
        if node.head == "log" and inner.head == "abs" and inner.args[0].known("real"):
            return self(CORE.read("log(x^2)/2", x=inner.args[0]))
        is_square = node.head == "^" and node.args[1] == Number(2)
        length = inner if is_square else node
        if length.head == "fro" or (length.head == "norm" and length.args[0].columns == ONE):
            return self(CORE.read("tr(A.H*A)" if is_square else "sqrt(tr(A.H*A))", A=length.args[0]))
        return None

    def by_chain_rule(self, node: Call, position: int, rule: Partial) -> Expr | None:
        word, arg = word_of(node), node.args[position]
        change = self(arg)
        along_reals = self.variable.known("real") and (arg.known("real") or not rule.holomorphic)
        condition = (along_reals and rule.along_reals) or rule.holomorphic
        if not (condition and rule.differential):
            raise no_rule(node)
        self.require(condition, node)
        if change is None:
            return None
        whole = word.read(rule.differential, node.args, d=change)
        return CORE.kinds[node.type.kind](_tidied(whole, {change, *node.args}))

    def require(self, condition: str, node: Call) -> None:
        if condition != ALWAYS and not (node.head == "^" and node.args[1].known("integer")):
            self.conditions[word_of(node).read(condition, node.args)] = None

    def interior(self, condition: Expr) -> Expr:
        """Drops each alternative that holds only at isolated points, such as that an exponent is whole."""
        if not (
            isinstance(condition, Call) and condition.type.kind == "statement" and self.varies(condition)
        ):
            return condition
        if condition.indices:
            return condition.over(self.interior(condition.body))
        parts = condition.args
        if condition.head == "or":
            parts = tuple(p for p in parts if not any(e.head == "==" and self.varies(e) for e in p.walk()))
            if len(parts) < 2:
                return self.interior(parts[0]) if parts else CORE.read("0 == 1")
        if condition.head == "if":
            return condition.word(self.interior(parts[0]), parts[1], self.interior(parts[2]))
        return condition.word(*map(self.interior, parts))

    def stays_smooth(self, node: Expr) -> None:
        """Makes it a condition that a part has a derivative, since that derivative enters no term."""
        if isinstance(change := self(node), Call):
            self.conditions[CORE.read("0*d == 0*d", d=change)] = None

    def stays_decided(self, node: Call) -> None:
        """A statement keeps its truth nearby if the sides that it compares are continuous and differ."""
        if node.head in ("<", "<=", "==", "!=", ">=", ">"):
            for side in node.args:
                self.stays_smooth(side)
            self.conditions[CORE.operators["!="](*node.args)] = None
        elif node.head in ("and", "or", "not", "implies", "iff"):
            for part in node.args:
                self(part)
        else:
            raise no_rule(node)

    def stays_real(self, node: Expr) -> None:
        """Off its cuts, each holomorphic word is real at real arguments."""
        if node.known("real"):
            return
        if not (isinstance(node, Call) and self.varies(node)):
            if node == self.variable:
                raise OutOfReach("a complex variable does not stay real")
            self.conditions[CORE.read("X == conj(X)", X=node)] = None
        elif partials := partials_of(node, self.variable.name):
            for rule in partials.values():
                self.require(rule.holomorphic or ALWAYS, node)
            for arg in node.args:
                self.stays_real(arg)
        elif other := in_other_words(node):
            self.stays_real(other)
        else:
            raise no_rule(node)

    def of_cases(self, first: Expr, condition: Expr, second: Expr) -> Expr:
        self(condition)
        a, b, cases = _Rules(self.variable), _Rules(self.variable), CORE.operators["if"]
        tree = cases(a(first) or zero_like(first), condition, b(second) or zero_like(second))
        if a.conditions or b.conditions:
            self.conditions[cases(a.condition, condition, b.condition)] = None
        return tree

    def of_ends(self, node: Call) -> Expr | None:
        """The fundamental theorem, at ends where the integrand is differentiable and so continuous."""
        parts = []
        for end, sign in ((node.args[2], "d*f"), (node.args[1], "-d*f")):
            if change := self(end):
                smooth = derivative_of(CORE.binders["diff"](node.args[0], end))
                self.conditions[CORE.read("p and 0*f == 0", p=smooth.condition, f=smooth.tree)] = None
                value = node.at(end)
                parts.append(_tidied(CORE.read(sign, d=change, f=value), {change, value}))
        return _total(parts)

    def over_indices(self, node: Call) -> Expr | None:
        (body, *ends), inner = node.operands, _Rules(self.variable)
        if self.varies(*ends) or any(map(is_infinity, ends)):
            raise no_rule(node)
        change, condition = inner(body), inner.condition
        for k, index in reversed(list(enumerate(node.indices)) if inner.conditions else []):
            condition = CORE.binders["all"](Lambda(index, condition), *ends[2 * k : 2 * k + 2])
        if inner.conditions:
            self.conditions[condition] = None
        if change is None or node.head != "prod":
            return change and node.over(change)
        (index,), (first, last) = node.indices, ends
        place = Name(fresh_name(index.name, node.free | {index.name}), index.type)
        before = node.over(body, first, CORE.read("j - 1", j=place))
        after = node.over(body, CORE.read("j + 1", j=place), last)
        term = CORE.read("a*d*b", a=before, d=change.substitute({index.name: place}), b=after)
        return CORE.binders["sum"](Lambda(place, term), first, last)


def _tidied(node: Expr, given: set[Expr]) -> Expr:
    """Drops factors of 1 and the like from a rule's text. That can only add points with a value."""
    if node in given or not isinstance(node, Call) or node.indices:
        return node
    args = [_tidied(arg, given) for arg in node.args]
    match node.head, args:
        case "+" | "-" | "*", [Number(value=a), Number(value=b)]:
            return Number({"+": a + b, "-": a - b, "*": a * b}[node.head])
        case ("*" | "^", [other, Number(value=1)]) | ("*" | "scale", [Number(value=1), other]):
            return other
        case "^", [_, Number(value=0)]:
            return ONE
        case "re" | "conj", [other] if other.known("real"):
            return other
    return node.word(*args)
