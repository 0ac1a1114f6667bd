"""The form of a quantifier or an optimum: its variables, its condition and its term."""

from dataclasses import dataclass

from referee.language import Call, Expr, Name
from referee.language.terms import ONE, fresh_name, remembered
from referee.vocabulary.domain import domain_of
from referee.vocabulary.guards import is_infinity
from referee.vocabulary.registry import CORE

QUANTIFIERS = ("for_all", "exists")
BOUNDS = ("sup", "inf")
PLACES = ("argmin", "argmax")


def is_open(node: Expr) -> bool:
    """Whether it is a quantifier or an optimum over a domain that is not known to be finite."""
    is_one = node.head in (*QUANTIFIERS, *BOUNDS, *PLACES, "attained")
    return is_one and isinstance(node, Call) and node.unfolded is None


def as_attained(node: Expr) -> Expr | None:
    """A `max` or a `min` over an infinite range, as one over a domain."""
    if node.head not in ("max_over", "min_over") or not any(map(is_infinity, node.ends)):
        return None
    bound = CORE.operators["sup" if node.head == "max_over" else "inf"]
    return CORE.operators["attained"](bound(node.args[0], CORE.domains[".."](*node.ends)), ONE)


@remembered
def has_an_optimum(node: Expr) -> bool:
    return any(is_open(part) and part.head not in QUANTIFIERS for part in node.walk())


def objective(term: Expr, sign: int = -1) -> tuple[Expr, Expr | None]:
    """The term of an `inf`, or at a `sign` of 1 of a `sup`, and its condition if it has one."""
    is_neutral = term.head == "if" and is_infinity(term.args[2]) and (term.args[2].head == "oo") == (sign < 0)
    return (term.args[0], term.args[1]) if is_neutral else (term, None)


def member_of(domain: Expr) -> str:
    """The name that its test is about. The domain may stand in the test of another, and use that name."""
    return fresh_name("the member", domain.free)


@remembered
def membership(domain: Expr) -> Expr:
    """The test of `member_of(domain)`, of which it takes nothing for granted."""
    return domain_of(domain).membership(Name(member_of(domain), domain.type.of[0].bare), domain.args)


@dataclass(frozen=True)
class Nest:
    """Binders of one kind that stand directly in one another, which make one problem."""

    variables: tuple[tuple[Name, Expr], ...]
    """Each with its domain, the outermost first."""
    body: Expr
    sign: int
    """It is 1 where the largest value or a true case is sought, and -1 for the least or a false one."""

    @property
    def is_plain(self) -> bool:
        """Whether the variables are numbers and matrices, and none is a size of another."""
        names = {name.name for name, _ in self.variables}
        types = [name.type for name, _ in self.variables]
        return all(type.kind in ("scalar", "matrix") and not type.free & names for type in types)

    @property
    def parts(self) -> tuple[Expr, Expr | None]:
        """The term and the condition of an optimum."""
        return objective(self.body, self.sign)


@remembered
def nest_of(call: Expr) -> Nest:
    depth = 1 if call.head in PLACES else int(str(call.args[1])) if call.head == "attained" else -1
    node = first = call.args[0] if call.head == "attained" else call
    variables: list[tuple[Name, Expr]] = []
    while node.head == first.head and len(variables) != depth and (is_open(node) or not variables):
        variables.append((node.indices[0], node.ends[0]))
        node = node.body
    return Nest(tuple(variables), node, 1 if first.head in ("exists", "sup", "argmax") else -1)
