"""Sound rules for what is certain of a value: that it is real, Hermitian or semidefinite.

A fact lets the arithmetic drop an imaginary part or a sign, so a rule that overreaches is a wrong verdict.
"""

from referee.language import ClaimError, Expr, Type
from referee.language.limits import MAX_ENTRIES
from referee.language.sizes import constant, same_size
from referee.language.terms import remembered

ENTRYWISE = frozenset({"integer", "real", "nonnegative"})
WHOLE = frozenset({"hermitian", "psd"})
SIGNED = frozenset({"integer", "real", "hermitian"})
"""The facts that survive a change of sign."""
KINDS = {"map": "a function", "set": "a convex set"}
"""What a user calls a kind, where that is not its name."""
SIDES = ("rows", "columns")
_MOST_FACTORS = 32


def common(*args: Expr) -> frozenset[str]:
    return frozenset.intersection(*(arg.type.facts for arg in args))


@remembered
def scalar(facts: frozenset[str] = frozenset(), **more: bool) -> Type:
    known = (facts & ENTRYWISE).union([fact for fact in more if more[fact]])
    return Type("scalar", known | {"real"} if known else known)


@remembered
def matrix(rows: Expr, columns: Expr, facts: frozenset[str] = frozenset(), **more: bool) -> Type:
    facts = facts.union([fact for fact in more if more[fact]])
    sides = constant(rows), constant(columns)
    if (sides[0] or 1) * (sides[1] or 1) > MAX_ENTRIES:
        raise ClaimError(f"a matrix may have at most {MAX_ENTRIES:,} entries", "Make its size a variable.")
    single = sides[0] == sides[1] == 1
    if single and facts & {"psd", "nonnegative"}:
        facts |= {"psd", "nonnegative"}
    if facts & ENTRYWISE or (single and facts & WHOLE):
        facts |= {"real"}
    if "psd" in facts or (single and "real" in facts):
        facts |= {"hermitian"}
    return Type("matrix", facts, (rows, columns))


def like(node: Expr, facts: frozenset[str], **more: bool) -> Type:
    return matrix(node.rows, node.columns, facts, **more) if node.is_matrix else scalar(facts, **more)


def describe(node: Expr) -> str:
    if node.is_function:
        return "a family" if node.type.ends else "a sequence"
    return (
        f"a matrix of size {node.rows} x {node.columns}"
        if node.is_matrix
        else KINDS.get(node.type.kind, f"a {node.type.kind}")
    )


def is_single(node: Expr) -> bool:
    return node.is_matrix and constant(node.rows) == constant(node.columns) == 1


def same_shape(a: Expr, b: Expr) -> bool:
    return a.type.kind == b.type.kind and all(map(same_size, a.type.shape, b.type.shape))


def require_same_shape(a: Expr, b: Expr) -> None:
    if not same_shape(a, b):
        mixed = {a.type.kind, b.type.kind} == {"scalar", "matrix"}
        remedy = "Write a scalar as `c*eye(m)`, `c*ones(m, n)` or `zeros(m, n)`." if mixed else ""
        raise ClaimError(
            f"{describe(a)} does not match {describe(b)}", remedy or "Shapes must agree for all sizes."
        )


Factor = tuple[Expr, bool]
"""A factor of a matrix product, and whether it is the adjoint that is meant."""


def factors(node: Expr) -> list[Factor]:
    if node.head == "@":
        product = factors(node.args[0]) + factors(node.args[1])
        # Abbreviations can double a product's length with each line, so a long one stays whole.
        return product if len(product) <= _MOST_FACTORS else [(node, False)]
    if node.head == "H" or (node.head == "T" and node.known("real")):
        return adjoints(factors(node.args[0]))
    return [(node, False)]


def adjoints(product: list[Factor]) -> list[Factor]:
    return [(node, not (flipped or node.known("hermitian"))) for node, flipped in reversed(product)]


def of_product(a: Expr, b: Expr) -> frozenset[str]:
    """X H X* is Hermitian for Hermitian H, and semidefinite if H is, or is absent."""
    product, facts = factors(a) + factors(b), common(a, b) & ENTRYWISE
    if product != adjoints(product):
        return facts
    return facts | (product[len(product) // 2][0].type.facts & WHOLE if len(product) % 2 else WHOLE)


def are_adjoint(a: Expr, b: Expr) -> bool:
    return factors(a) == adjoints(factors(b))


def of_trace(node: Expr) -> frozenset[str]:
    """Some rotation of the factors is one Hermitian matrix, or a product of two."""
    facts, product = node.type.facts & ENTRYWISE, factors(node)
    if node.known("hermitian"):
        return facts | {"real"} | ({"nonnegative"} if node.known("psd") else set())
    rotations = (product[k:] + product[:k] for k in range(len(product)))
    for halves in ((turned[:cut], turned[cut:]) for turned in rotations for cut in range(1, len(product))):
        if all(half == adjoints(half) for half in halves):
            psd = all(len(half) % 2 == 0 or half[len(half) // 2][0].known("psd") for half in halves)
            return facts | {"real"} | ({"nonnegative"} if psd else set())
    return facts
