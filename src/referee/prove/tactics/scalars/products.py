"""Scalar terms as sums of products of powers."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from referee.kernel.connectives import infinite_sign, operator
from referee.kernel.context import Context
from referee.language import Expr, Number
from referee.language.terms import ONE, ZERO, remembered
from referee.prove.matching import unguarded
from referee.prove.tactics.terms import ORDERS, constant, givens, product, rewritten, total

Signed = tuple[int, Expr]
_FIELD = ("+", "-", "*", "/", "negate", "as_real", "name", "number")


def is_opaque(node: Expr) -> bool:
    """A number that is made from something else, as a norm, a sum or an entry is."""
    return node.type.kind == "scalar" and any(
        arg.type.kind not in ("scalar", "statement") for arg in node.args
    )


@remembered
def plain(statement: Expr) -> Expr:
    """Without the real parts that a test of membership takes of real numbers."""
    return rewritten(statement, lambda x: x.args[0] if x.head == "re" and x.args[0].known("real") else None)


def comparisons(context: Context) -> list[Expr]:
    """The equations and inequalities between finite numbers that are given."""
    facts = (plain(fact) for fact in givens(context) if fact.head in (*ORDERS, "=="))
    scalars = (fact for fact in facts if fact.args[0].type.kind == "scalar" and fact.args[0].head != "im")
    return [fact for fact in scalars if not any(map(infinite_sign, fact.args))]


def exponent_of(node: Expr) -> Fraction | None:
    """Of a root or a power, if it is a rational number."""
    return Fraction(1, 2) if node.head == "sqrt" else constant(node.args[1]) if node.head == "^" else None


def is_whole_power(node: Expr) -> bool:
    return (power := exponent_of(node)) is not None and power.denominator == 1


@remembered
def atoms(node: Expr) -> tuple[Expr, ...]:
    """The outermost subterms of which, with its variables, a term or a statement is a rational function."""
    if node.type.kind == "statement" or (node.head in _FIELD and not is_opaque(node)) or is_whole_power(node):
        return tuple({atom: None for arg in node.args for atom in atoms(arg)})
    return (node,)


def functions(node: Expr) -> list[Expr]:
    """Its atoms that are functions of numbers."""
    return [atom for atom in atoms(node) if atom.args and atom.type.kind == "scalar" and not is_opaque(atom)]


@remembered
def summands(node: Expr) -> tuple[Signed, ...]:
    """A constant factor is multiplied into a sum. No term has a negative number for a factor."""
    node = unguarded(node)
    match node.head, node.args:
        case "+", args:
            return tuple(term for arg in args for term in summands(arg))
        case "-", (a, b):
            return (*summands(a), *((-sign, term) for sign, term in summands(b)))
        case "negate", (a,):
            return tuple((-sign, term) for sign, term in summands(a))
        case "*" | "/", (a, b):
            left, right = summands(a), summands(b)
            left = left if len(left) == 1 or not b.free else ((1, a),)
            right = right if len(right) == 1 or (not a.free and node.head == "*") else ((1, b),)
            return tuple((s * t, operator(node.head, x, y)) for s, x in left for t, y in right)
    if isinstance(node, Number):
        return ((1 if node.value > 0 else -1, Number(abs(node.value))),) if node.value else ()
    return ((1, node),)


def added(terms: Iterable[Signed]) -> Expr:
    plus, minus = parted(terms)
    return operator("-", total(plus), total(minus)) if minus else total(plus)


def parted(terms: Iterable[Signed]) -> tuple[list[Expr], list[Expr]]:
    """Those that are added, and those that are taken away."""
    terms = list(terms)
    return [term for sign, term in terms if sign > 0], [term for sign, term in terms if sign < 0]


def factors(node: Expr) -> tuple[list[Expr], list[Expr]]:
    """Those of a product or quotient, and its denominators, each of which is left whole."""
    node = unguarded(node)
    if node.head not in ("*", "/"):
        return [node] * (node != ONE), []
    (above, below), b = factors(node.args[0]), node.args[1]
    more = factors(b) if node.head == "*" else ([], [b])
    return above + more[0], below + more[1]


def quotient(above: Iterable[Expr], below: Iterable[Expr]) -> Expr:
    result = product(above)
    for denominator in below:
        result = operator("/", result, denominator)
    return result


def powers(node: Expr) -> dict[Expr, Fraction]:
    """The bases and rational exponents of a product whose factors are positive."""
    node = unguarded(node)
    if (power := exponent_of(node)) is not None:
        return {base: k * power for base, k in powers(node.args[0]).items()}
    if node.head not in ("*", "/"):
        return {} if node == ONE else {node: Fraction(1)}
    found = powers(node.args[0])
    for base, k in powers(node.args[1]).items():
        found[base] = found.get(base, 0) + (k if node.head == "*" else -k)
    return found


def power(base: Expr, k: Fraction | int) -> Expr:
    return base if k == 1 or base == ONE else operator("^", base, Number(k))


def monomial(exponents: Mapping[Expr, Fraction] | Mapping[Expr, int]) -> Expr:
    above, below = ([power(b, s * k) for b, k in exponents.items() if s * k > 0] for s in (1, -1))
    return quotient(above, below)


def tidied(node: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """With these values put in, and without the zeros and ones that do nothing."""
    if node in values or not node.args or is_opaque(node):
        return values.get(node, node)
    node = node.rebuilt([tidied(arg, values) for arg in node.args])
    if node.head in ("+", "-", "*", "/") and len(node.args) == 2:
        (a, b), unit = node.args, ZERO if node.head in "+-" else ONE
        return a if b == unit else b if a == unit and node.head in "+*" else node
    return node
