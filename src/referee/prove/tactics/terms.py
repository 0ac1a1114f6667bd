"""Taking terms apart and putting them together."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce

from referee.kernel.connectives import conjuncts, operator
from referee.kernel.context import Context
from referee.kernel.normal import Normaliser
from referee.kernel.unfolding import HAS_VALUE, is_analytic, unfolds
from referee.language import Call, Expr, Name
from referee.language.terms import APPLICATIONS, ONE, ZERO, function_of, remembered, spine
from referee.prove.matching import unguarded
from referee.vocabulary import CORE
from referee.vocabulary.facts import is_single
from referee.vocabulary.guards import AS_SCALAR
from referee.vocabulary.template import Template

ORDERS = ("<", "<=", ">", ">=")
REALS = CORE.domains["real"]()
_ALGEBRAIC = {"name", "number", "lambda", "1j", "+", "-", "*", "/", "negate", "sqrt", "re", "im", "conj"}
_ALGEBRAIC |= {"abs", "max", "min", "if", "as_real", "as_integer", "floor", "ceil", "mod"}


def written(text: str, **values: Expr) -> Expr:
    """`written("a*b + 1", a=..., b=...)`"""
    return Template.of(CORE.lexicon, values).read(text)


def total(terms: Iterable[Expr]) -> Expr:
    return reduce(CORE.operators["+"], list(terms) or [ZERO])


def product(factors: Iterable[Expr]) -> Expr:
    return reduce(CORE.operators["*"], list(factors) or [ONE])


def equal(a: Expr, b: Expr) -> Expr:
    return operator("==", a, b)


def integers(first: Expr, last: Expr) -> Expr:
    return CORE.domains[".."](first, last)


def throughout(binder: Expr, statement: Expr) -> Expr:
    """That a statement about the index of a sum or the like holds over its whole range."""
    return CORE.binders["all"](function_of(binder.indices, statement), *binder.ends)


def range_of(binder: Expr, **functions: Expr) -> dict[str, Expr]:
    """A lemma's values: `a` and `b` are the ends of a sum or the like; the rest are terms in its index."""
    first, last = binder.ends
    return {"a": first, "b": last} | {f: function_of(binder.indices, body) for f, body in functions.items()}


@remembered
def constant(node: Expr) -> Fraction | None:
    """The rational number that a term is, if multiplying out shows that."""
    found = Normaliser()(node).value if node.type.kind == "scalar" and node.nodes < 40 else None
    return None if found is None else Fraction(found)


def distance(a: Expr, b: Expr) -> Fraction | None:
    """a - b, if that is a constant."""
    return constant(operator("-", a, b))


def parts(node: Expr, *heads: str) -> list[Expr]:
    """The subterms outside all binders, outermost first, or those with one of these heads.

    A factorial counts as its gamma.
    """
    found, pending = dict[Expr, None](), [node]
    while pending:
        part = pending.pop()
        if isinstance(part, Call) and part.head == "factorial":
            part = part.unfolded or part
        if part not in found:
            found[part] = None
            pending += [arg for arg in reversed(part.args) if not arg.is_function]
    return [part for part in found if not heads or part.head in heads]


def folds(node: Expr) -> list[Expr]:
    """Its finite sums and products."""
    return [part for part in parts(node, "sum", "prod") if not is_analytic(part)]


def subscripts(node: Expr) -> tuple[Expr, ...]:
    """Those of an element: a matrix's entry, a family's member or a sequence's term. Others have none."""
    return node.args[1:] if node.head == "entry" else spine(node)[1] if node.head in APPLICATIONS else ()


def has_elements(node: Expr) -> bool:
    return any(map(subscripts, node.walk()))


def rewritten(node: Expr, rule: Mapping[Expr, Expr] | Callable[[Expr], Expr | None]) -> Expr:
    """With the outermost subterms that `rule` knows replaced. Binders are left as they are."""
    if (new := rule(node) if callable(rule) else rule.get(node)) is not None:
        return new
    if not node.args or node.indices or node.is_function or node.head == HAS_VALUE.name:
        return node
    return node.rebuilt([rewritten(arg, rule) for arg in node.args])


def is_scalar_formula(node: Expr) -> bool:
    """Whether it is made of scalar variables and functions alone."""
    return not any(part.is_function or part.type.shape or _is_foreign(part) for part in node.walk())


def _is_foreign(node: Expr) -> bool:
    return node.head == HAS_VALUE.name or (unfolds(node) and node.head not in CORE.functions)


def is_algebraic(node: Expr) -> bool:
    return all(
        part.type.kind == "statement"
        or part.head in _ALGEBRAIC
        or (part.head == "^" and part.args[1].known("integer") and not part.args[1].free)
        for part in node.walk()
    )


def sides(comparison: Expr) -> tuple[Expr, Expr]:
    """The side that should be smaller, and the other."""
    small, large = map(unguarded, comparison.args[:: 1 if comparison.head in ("<", "<=") else -1])
    # A 1 x 1 matrix is compared as a number, and must stay one.
    return (AS_SCALAR(small), AS_SCALAR(large)) if is_single(small) or is_single(large) else (small, large)


def gap(comparison: Expr) -> Expr:
    """The side that should be larger, less the other."""
    small, large = sides(comparison)
    return large if small == ZERO else operator("-", large, small)


def signed(comparison: Expr, value: Expr) -> Expr:
    """What `comparison` says of its gap, said of `value`."""
    return operator({"<": ">", "<=": ">="}.get(comparison.head, comparison.head), value, ZERO)


def givens(context: Context) -> list[Expr]:
    """The domains, hypotheses and assumptions in force."""
    return [part for fact in context.facts.values() if fact.is_given for part in conjuncts(fact.formula)]


def known_facts(context: Context) -> list[Expr]:
    """The givens, and the steps that declare no variable."""
    return [part for fact in context.facts.values() if not fact.symbols for part in conjuncts(fact.formula)]


def variables_of(context: Context, node: Expr) -> list[Name]:
    return [v for name, v in context.scope.variables.items() if name in node.free and isinstance(v, Name)]
