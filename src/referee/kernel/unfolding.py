"""The few words that only proofs use, and trees with their definitions written out."""

from referee.kernel.connectives import infinite_sign
from referee.kernel.proof import Rejected
from referee.language import Call, Expr
from referee.language.terms import STATEMENT, remembered
from referee.vocabulary import ALWAYS, CORE, Vocabulary, word_of
from referee.vocabulary.strictness import loses_a_condition
from referee.vocabulary.word import reached

QUANTIFIERS = ("all", "any", "for_all", "exists")
_FINITE = ("sum", "prod", "max_over", "min_over", "matrix", "domain")

PROOF_WORDS = Vocabulary(CORE)

HAS_VALUE = PROOF_WORDS.function(
    "has_value(call: anything)",
    "The outermost word of `call` has a finite value at its arguments.",
    result=STATEMENT,
    requires=ALWAYS,
)


@remembered
def unfolds(node: Expr) -> bool:
    """Whether `node` is a defined word that can be written out for good, as a recursive one cannot."""
    if not isinstance(node, Call):
        return False
    return node.head == "member" or (bool((word := word_of(node)).definition) and word not in reached(word))


@remembered
def expanded(node: Expr) -> Expr:
    """`node` in primitive words. It is typed afresh, so no fact is left that a definition merely declared.

    The rules of a recurrence stay as they are written, since they say where it has a value.
    """
    if not node.args or node.head == "recursion":
        return node
    kept = keeps_its_operand(node)
    args = (*node.args[:kept], *[expanded(arg) for arg in node.args[kept:]])
    if not unfolds(node):
        return node if args == node.args else node.rebuilt(args)
    # At the expanded arguments, so that no declared fact steers how the definition is read.
    unfolded = word_of(node).unfold(*args)
    assert unfolded is not None
    return expanded(unfolded)


def keeps_its_operand(node: Expr) -> bool:
    """Calculus reads its operand as written, so writing a definition out there must not give it a value."""
    return is_analytic(node) and _is_lossy(node.args[0])


def _is_lossy(operand: Expr) -> bool:
    calls = (
        node for node in operand.walk() if isinstance(node, Call) and unfolds(node) and node.head != "implies"
    )
    return any(loses_a_condition(call) or _is_lossy(definition_of(call)) for call in calls)


def definition_of(call: Call) -> Expr:
    if call.unfolded is None:
        raise Rejected(f"{call} has no definition")
    return call.unfolded


def hides_infinity(node: Expr) -> bool:
    """Whether `node` may turn into a literal `oo` as it is put in place, which no finite number can.

    A comparison knows `oo` by its spelling, and coercions and signs around it may cancel.
    """
    node = expanded(node)
    while len(node.args) == 1:
        node = node.args[0]
    return node.head == "oo"


@remembered
def has_calculus(node: Expr) -> bool:
    """Calculus and recurrences read their operand as written, so there a term with no value is not just 0."""
    parts = (*node.args, *([expanded(node)] if unfolds(node) else []))
    return is_analytic(node) or node.head == "recursion" or any(map(has_calculus, parts))


def is_analytic(node: Expr) -> bool:
    """Whether `node` binds an index and is no finite sum, product, extreme, quantifier or matrix."""
    if node.head in QUANTIFIERS or not node.indices:
        return False
    return node.head not in _FINITE or any(map(infinite_sign, node.ends))
