"""The few words that only proofs use, and trees with their definitions written out."""

from collections.abc import Sequence
from functools import cache

from referee.check.proof import Rejected
from referee.language import Call, ClaimError, Expr, Name
from referee.language.parser import parse
from referee.language.tree import ONE, STATEMENT, ZERO
from referee.vocabulary import ALWAYS, CORE, Vocabulary, Word, word_of
from referee.vocabulary.strictness import loses_a_condition

PROOF_WORDS = Vocabulary(CORE)

TRUE = CORE.operators["=="](ZERO, ZERO)
FALSE = CORE.operators["=="](ZERO, ONE)

HAS_VALUE = PROOF_WORDS.function(
    "has_value(call: anything)",
    "The outermost word of `call` has a finite value at its arguments.",
    result=STATEMENT,
    requires=ALWAYS,
)
_LAMBDAS = {
    count: PROOF_WORDS.binder(
        f"lambda{count}(body: anything)", "", index_count=count, result=lambda body: body.type
    )
    for count in (1, 2)
}


def _reduced(function: Expr, *args: Expr) -> Expr | None:
    if isinstance(function, Name):
        return None
    if len(args) != len(function.indices):
        raise ClaimError(f"the function must take {len(args)} integers")
    values = map(CORE.kinds["integer"], args)
    return function.args[0].substitute({i.name: v for i, v in zip(function.indices, values, strict=True)})


APPLY = PROOF_WORDS.function(
    "apply(function: anything, k: integer...)",
    "A lemma's arbitrary function of integers.",
    resolve=_reduced,
    result=lambda function, *args: function.type,
    requires=ALWAYS,
)


def function_of(indices: tuple[Name, ...], body: Expr) -> Expr:
    return _LAMBDAS[len(indices)](body, indices=indices)


def is_function(node: Expr) -> bool:
    return isinstance(node, Call) and node.word in _LAMBDAS.values()


def operator(name: str, *args: Expr) -> Expr:
    return CORE.operators[name](*args)


def conjuncts(statement: Expr) -> list[Expr]:
    if statement.head == "and":
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [] if statement == TRUE else [statement]


def both(*statements: Expr) -> Expr:
    parts = list(dict.fromkeys(part for statement in statements for part in conjuncts(statement)))
    return operator("and", *parts) if len(parts) > 1 else parts[0] if parts else TRUE


def implies(premise: Expr, conclusion: Expr) -> Expr:
    return conclusion if TRUE in (premise, conclusion) else CORE.functions["implies"](premise, conclusion)


def linked(names: frozenset[str], links: Sequence[frozenset[str]]) -> frozenset[str]:
    """The names, with all that some chain of the links joins to them."""
    count = -1
    while count < len(names):
        count, names = len(names), names.union(*(link for link in links if link & names))
    return names


def infinite_sign(node: Expr) -> int:
    """1 for a literal `oo`, -1 for `-oo`, and 0 for anything else."""
    return -infinite_sign(node.args[0]) if node.head == "negate" else int(node.head == "oo")


@cache
def reached(word: Word) -> frozenset[Word]:
    """Every word that the definition of `word` may lead to."""
    found: set[Word] = set()
    pending = [word]
    while pending:
        current = pending.pop()
        vocabulary = current.vocabulary
        for node in parse(current.definition).walk() if current.definition else ():
            tables = (
                (vocabulary.functions, vocabulary.binders) if node.form == "call" else (vocabulary.operators,)
            )
            fresh = {table[node.text] for table in tables if node.text in table} - found
            found |= fresh
            pending += fresh
    return frozenset(found)


def unfolds(node: Expr) -> bool:
    """Whether `node` is a defined word that can be written out for good, as a recursive one cannot."""
    return isinstance(node, Call) and bool((word := word_of(node)).definition) and word not in reached(word)


def expanded(node: Expr) -> Expr:
    """`node` in primitive words. It is typed afresh, so no fact is left that a definition merely declared."""
    if not isinstance(node, Call):
        return node
    # Kept on the node itself: equal trees may differ in the types of their names.
    if "expanded" not in vars(node):
        kept = keeps_its_operand(node)
        args = (*node.args[:kept], *[expanded(arg) for arg in node.args[kept:]])
        unchanged = all(new is old for new, old in zip(args, node.args, strict=True))
        if unfolds(node):
            # At the expanded arguments, so that no declared fact steers how the definition is read.
            unfolded = node.unfolded if unchanged else word_of(node).unfold(*args)
            assert unfolded is not None
            vars(node)["expanded"] = expanded(unfolded)
        else:
            vars(node)["expanded"] = node if unchanged else node.word(*args, indices=node.indices)
    result: Expr = vars(node)["expanded"]
    return result


def keeps_its_operand(node: Expr) -> bool:
    """Calculus reads its operand as written, so writing a definition out there must not give it a value."""
    return is_analytic(node) and not is_function(node) and _is_lossy(node.args[0])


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


def has_calculus(node: Expr) -> bool:
    """Calculus reads its operand as written, so there a term with no value is not simply 0."""
    if not isinstance(node, Call):
        return False
    if "calculus" not in node.derived:
        parts = (*node.args, *([expanded(node)] if unfolds(node) else []))
        node.derived["calculus"] = (is_analytic(node) and not is_function(node)) or any(
            map(has_calculus, parts)
        )
    return bool(node.derived["calculus"])


def is_analytic(node: Expr) -> bool:
    """Whether `node` binds an index and is no finite sum, product, extreme, quantifier or matrix."""
    if node.head in ("all", "any") or not node.indices:
        return False
    return node.head not in ("sum", "prod", "max_over", "min_over", "matrix") or any(
        map(infinite_sign, node.args[1:])
    )
