"""Taking statements apart and putting them together."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.context import Context
from referee.kernel.normal import Normaliser
from referee.kernel.unfolding import HAS_VALUE, unfolds
from referee.language import Call, Expr, Name, Number, Scope
from referee.language.terms import ONE, ZERO, fresh_name, function_of
from referee.prove.matching import unguarded
from referee.vocabulary import CORE

ORDERS = ("<", "<=", ">", ">=")
_ALGEBRAIC = {
    "name",
    "number",
    "+",
    "-",
    "*",
    "/",
    "negate",
    "sqrt",
    "abs",
    "max",
    "min",
    "re",
    "im",
    "conj",
    "if",
}
_ALGEBRAIC |= {"1j", "as_real", "as_integer", "floor", "ceil", "mod"}


def written(text: str, **values: Expr) -> Expr:
    """`written("a*b + 1", a=..., b=...)`"""
    taken = frozenset[str]().union(*(value.free for value in values.values()))
    return Scope(CORE.lexicon, inner=values, taken=taken).read(text)


def total(terms: Iterable[Expr]) -> Expr:
    return reduce(CORE.operators["+"], list(terms) or [ZERO])


def product(factors: Iterable[Expr]) -> Expr:
    return reduce(CORE.operators["*"], list(factors) or [ONE])


def constant(node: Expr) -> Fraction | None:
    """The rational number that a term is, if multiplying out shows that."""
    found = Normaliser()(node).value if node.type.kind == "scalar" and node.nodes < 40 else None
    return None if found is None else Fraction(found)


def plus(node: Expr, offset: int | Fraction) -> Expr:
    """The sum, with its constants gathered."""
    if (value := constant(node)) is not None:
        return Number(value + offset)
    if node.head in ("+", "-") and isinstance(last := node.args[1], Number):
        return plus(node.args[0], offset + (last.value if node.head == "+" else -last.value))
    return operator("+" if offset > 0 else "-", node, Number(max(offset, -offset))) if offset else node


def _opened(node: Expr) -> Expr:
    return node.unfolded or node if isinstance(node, Call) and node.head == "factorial" else node


def parts(node: Expr) -> list[Expr]:
    """The subterms that are outside all binders, outermost first. A factorial counts as its gamma."""
    found, pending = dict[Expr, None](), [node]
    while pending:
        if (part := _opened(pending.pop())) not in found:
            found[part] = None
            pending += [arg for arg in reversed(part.args) if not arg.is_function]
    return list(found)


def rewritten(node: Expr, rule: Mapping[Expr, Expr] | Callable[[Expr], Expr | None]) -> Expr:
    """With the outermost subterms that `rule` knows replaced. Binders are left as they are."""
    if (new := rule(node) if callable(rule) else rule.get(node)) is not None:
        return new
    if (
        not isinstance(node, Call)
        or node.indices
        or node.is_function
        or not node.args
        or node.word is HAS_VALUE
    ):
        return node
    return node.word(*(rewritten(arg, rule) for arg in node.args))


def is_scalar_formula(node: Expr) -> bool:
    """Whether it is made of scalar variables and functions alone."""
    return not any(part.is_function or part.type.shape or _is_foreign(part) for part in node.walk())


def _is_foreign(node: Expr) -> bool:
    return node.head == HAS_VALUE.name or (unfolds(node) and node.head not in CORE.functions)


def is_algebraic(node: Expr) -> bool:
    return all(
        part.type.kind == "statement"
        or part.head in (*_ALGEBRAIC, "lambda")
        or (part.head == "^" and part.args[1].known("integer") and not part.args[1].free)
        for part in node.walk()
    )


def gap(comparison: Expr) -> Expr:
    """The side that should be larger, less the other."""
    small, large = map(unguarded, comparison.args[:: 1 if comparison.head in ("<", "<=") else -1])
    return large if small == ZERO else operator("-", large, small)


def signed(comparison: Expr, value: Expr) -> Expr:
    """What `comparison` says of its gap, said of `value`."""
    return operator({"<": ">", "<=": ">="}.get(comparison.head, comparison.head), value, ZERO)


def givens(context: Context) -> list[Expr]:
    """The domains, hypotheses and assumptions in force."""
    return [part for fact in context.facts.values() if fact.is_given for part in conjuncts(fact.formula)]


def fresh(context: Context, wanted: str, *beside: Expr) -> str:
    scope = context.scope
    bound = {index.name for node in beside for part in node.walk() for index in part.indices}
    others = {name for node in beside for name in node.free}
    return fresh_name(
        wanted, {*scope.variables, *scope.sequences, *(a.name for a in scope.abbreviations), *bound, *others}
    )


def variables_of(context: Context, node: Expr) -> list[Name]:
    return [v for name, v in context.scope.variables.items() if name in node.free and isinstance(v, Name)]


def as_function(binder: Expr, body: Expr | None = None) -> str:
    """The binder's body, or another with the same index, as a lemma's function is given."""
    return f"{binder.indices[0]}: {body or binder.body}"


def throughout(binder: Expr, statement: Expr) -> Expr:
    """That a statement about the index of a sum or the like holds over its whole range."""
    return CORE.binders["all"](function_of(binder.indices, statement), *binder.ends)
