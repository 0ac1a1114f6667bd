"""When an expression has a value.

Inside a proof every word is total: where it has no finite value, it is 0. Wherever a claim has a value in
which nothing infinite takes part, the two readings agree. These conditions are the bridge between them.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from referee.arithmetic import NoValue, Rigorous, Truth, Undecided, Value
from referee.kernel.connectives import FALSE, TRUE, both, implies, infinite_sign, operator
from referee.kernel.optima import OPTIMA, problem_of
from referee.kernel.unfolding import (
    HAS_VALUE,
    PROOF_WORDS,
    QUANTIFIERS,
    expanded,
    is_analytic,
    unfolds,
)
from referee.language import Call, Expr, Lambda, Lexicon, Name
from referee.language.syntax import COMPARISONS
from referee.language.terms import APPLICATIONS, ONE, remembered
from referee.vocabulary import ALWAYS, CORE, evaluate, facts, word_of
from referee.vocabulary.domain import INTERVALS
from referee.vocabulary.over_domains import FOR_ALL
from referee.vocabulary.word import reached


@remembered
def sufficient(node: Expr) -> Expr:
    """Where this holds, `node` has a value and nothing infinite takes part in it."""
    return _Conditions(necessary=False)(node)


def in_plain_terms(node: Expr) -> Expr:
    """As `sufficient`, as a reader would put it: `x >= 0`, and not that `sqrt(x)` is real."""
    return _Conditions(necessary=False, plain=True)(node)


def of_finite_parts(node: Expr) -> Expr:
    """As `in_plain_terms`, but silent on each word that may be infinite, of which no condition can tell."""
    return _Conditions(necessary=False, plain=True, finite=False)(node)


def _real_where(node: Expr) -> Expr | None:
    """A condition under which each function in `node` stays on the real line, if there is a plain one."""
    if node.known("real") or node.type.kind == "statement":
        return TRUE
    if not (isinstance(node, Call) and node.free) or is_analytic(node) or node.head in APPLICATIONS:
        return None
    inner = [part for arg in node.operands if (part := _real_where(arg))]
    if len(inner) < len(node.args):
        return None
    if node.indices:
        return _at_each_index(node, inner[0])
    if node.head == "if":
        return both(implies(node.args[1], inner[0]), implies(operator("not", node.args[1]), inner[2]))
    word = word_of(node)
    as_real = (
        arg if arg.known("real") else Name(f"#{k}", arg.type.given(real=True))
        for k, arg in enumerate(node.args)
    )
    if word(*as_real).known("real"):
        return both(*inner)
    own = word.read(word.real_where, node.args) if word.real_where else None
    return both(*inner, own) if own and own.free else None


def _plainly(condition: Expr) -> Expr:
    """Without what constants decide, as in `log(2) != 0` and `floor(0.5) == 0.5 or is_psd(A)`."""
    if condition.head == "and":
        return both(*map(_plainly, condition.args))
    options = {part: _computed(part) for part in (condition.args if condition.head == "or" else [condition])}
    if Truth.TRUE in options.values():
        return TRUE
    kept = [part for part, truth in options.items() if truth is not Truth.FALSE]
    return operator("or", *kept) if len(kept) > 1 else kept[0] if kept else condition


def _computed(statement: Expr) -> Value:
    if not statement.free and statement.nodes < 20 and not any(node.indices for node in statement.walk()):
        with suppress(NoValue, Undecided):
            return evaluate(statement, Rigorous())
    return Truth.UNKNOWN


PROOF_WORDS.function("defined(e: anything)", "All of `e` has a finite value.", resolve=sufficient)
_IN_PROOFS = {name: PROOF_WORDS.functions[name] for name in ("has_value", "defined")} | {
    # Every matrix has a value here, and so has its sides.
    name: replace(
        CORE.functions[name], resolve=partial(lambda k, a: CORE.kinds["matrix"](a).type.shape[k], k)
    )
    for k, name in enumerate(facts.SIDES)
}


def for_proofs(lexicon: Lexicon) -> Lexicon:
    return replace(lexicon, functions={**lexicon.functions, **_IN_PROOFS})


@remembered
def necessary(node: Expr) -> Expr:
    """This holds wherever `node` has a value."""
    return TRUE if may_be_infinite(node) else _Conditions(necessary=True)(node)


def when_true(statement: Expr) -> Expr:
    """What follows inside a proof from `statement` having a value and being true."""
    if not may_be_infinite(statement):
        # An `all` that is true has stopped at no term, so each has a value.
        is_finite_all = statement.head == "all" and not any(map(infinite_sign, statement.ends))
        terms = _at_each_index(statement, necessary(statement.body)) if is_finite_all else TRUE
        return both(necessary(statement), statement, terms or TRUE)
    if statement.head == "and":
        return both(*map(when_true, statement.args))
    known = implies(sufficient(statement), statement)
    if statement.head in COMPARISONS:
        a, b = statement.args
        turned = statement.head.translate(str.maketrans("<>", "><"))
        known = both(_finite_optimum(a, statement.head, b), _finite_optimum(b, turned, a), known)
    if statement.head in ("<", "<=", "=="):
        value, bound = statement.args
        if not may_be_infinite(bound) or (statement.head == "<" and bound.head == "oo"):
            return both(_short_of_infinity(value), known)
    return known


def _finite_optimum(node: Expr, sign: str, other: Expr) -> Expr:
    """What a true comparison shows of an optimum whose terms are finite. Only a `sup` or `inf` may not be."""
    if node.head not in OPTIMA or may_be_infinite((problem := problem_of(node)).reading):
        return TRUE
    if not all(is_plain(domain) for _, domain in problem.variables):
        return TRUE
    if node.head not in ("sup", "inf"):
        return HAS_VALUE(node)
    is_bounded = sign == problem.sign or (sign in ("==", f"{problem.sign}=") and not may_be_infinite(other))
    return implies(problem.some(), HAS_VALUE(node)) if is_bounded else TRUE


def _short_of_infinity(node: Expr) -> Expr:
    """This holds wherever `node` has a value other than `oo`."""
    if not may_be_infinite(node):
        return necessary(node)
    assert isinstance(node, Call)
    match node.head, node.operands:
        case "oo", _:
            return FALSE
        case "+" | "max" | "as_real", args:
            return both(*map(_short_of_infinity, args))
        case "if", (first, condition, second) if not may_be_infinite(condition):
            otherwise = implies(operator("not", condition), _short_of_infinity(second))
            return both(implies(condition, _short_of_infinity(first)), otherwise)
        case "max_over", (body, *ends) if not any(map(may_be_infinite, ends)):
            return CORE.binders["all"](Lambda(node.indices[0], _short_of_infinity(body)), *ends)
    if unfolds(node):
        assert node.unfolded is not None
        return _short_of_infinity(node.unfolded)
    plain = is_opaque(node) and not any(map(may_be_infinite, _operands(node)))
    return HAS_VALUE(node) if plain and node.known("nonnegative") else TRUE


def unless_false(statement: Expr) -> Expr:
    """What a proof must show, given `necessary`, for `statement` to be true or to have no value."""
    return both(sufficient(statement), statement) if may_be_infinite(statement) else statement


def is_opaque(node: Expr) -> bool:
    """Whether nothing but `has_value` says when the word has a finite value."""
    if not isinstance(node, Call) or unfolds(node) or node.head == "oo":
        return False
    if node.head in ("for_all", "exists"):
        return not is_plain(node.ends[0])
    return is_analytic(node) or not word_of(node).requires or _is_unbounded(node)


def is_plain(domain: Expr) -> bool:
    """Whether the test of membership has a value wherever the domain's arguments do."""
    return word_of(domain).vocabulary is CORE and (
        bool(domain.indices) or not any(arg.is_function for arg in domain.args)
    )


def _is_unbounded(node: Call) -> bool:
    if is_analytic(node) or node.head == "attained":
        return node.head not in ("diff", "bounded")
    word = word_of(node)
    return word.may_be_infinite or any(other.may_be_infinite for other in reached(word))


def _ranges_over_infinity(node: Call) -> bool:
    return bool(node.indices) and node.type.kind != "statement" and may_be_infinite(node.body)


def _operands(node: Expr) -> list[Expr]:
    """The arguments, less a literal `oo` that only marks the end of a range or is only compared with."""
    if node.indices:
        return [node.body, *(end for end in node.ends if not infinite_sign(end))]
    finite = [arg for arg in node.args if not infinite_sign(arg)]
    is_range = node.head == "domain" and word_of(node).name in ("..", *INTERVALS)
    return finite if is_range or node.head in COMPARISONS else list(node.args)


@remembered
def may_be_infinite(node: Expr) -> bool:
    if not isinstance(node, Call):
        return any(map(may_be_infinite, node.args))
    if node.word is HAS_VALUE:
        return False
    if unfolds(node):
        return any(map(may_be_infinite, (*_operands(node), expanded(node))))
    return _is_unbounded(node) or any(map(may_be_infinite, _operands(node)))


class _Conditions:
    def __init__(self, *, necessary: bool, plain: bool = False, finite: bool = True) -> None:
        self.necessary, self.plain, self.finite = necessary, plain, finite
        self.done: dict[Expr, Expr] = {}

    def __call__(self, node: Expr) -> Expr:
        if not isinstance(node, Call) or node.word is HAS_VALUE:
            return TRUE
        if node not in self.done:
            self.done[node] = self.of_call(node)
        return self.done[node]

    def of_call(self, node: Call) -> Expr:
        word = word_of(node)
        match node.head, node.args:
            case "oo", _:
                return FALSE if self.finite else TRUE
            case "and" | "or", args:
                needed = self(args[-1])
                for arg in reversed(args[:-1]):
                    needed = both(
                        self(arg), implies(arg if node.head == "and" else operator("not", arg), needed)
                    )
                return needed
            case "implies", (premise, conclusion):
                return both(self(premise), implies(premise, self(conclusion)))
            case "if", (first, condition, second):
                otherwise = implies(operator("not", condition), self(second))
                return both(self(condition), implies(condition, self(first)), otherwise)
            case "as_real", (number,) if self.plain and (real := _real_where(number)):
                return both(self(number), real)
            case "as_real", (number,) if not self.finite and may_be_infinite(number):
                return self(number)
        parts = [self(arg) for arg in _operands(node)[bool(node.indices) :]]
        if not self.finite and not unfolds(node) and (_is_unbounded(node) or _ranges_over_infinity(node)):
            return both(*parts)
        if is_opaque(node):
            return both(*parts, HAS_VALUE(node))
        # A quantifier stops at the term that decides it, so later terms need no value.
        if node.indices and not (self.necessary and node.head in QUANTIFIERS):
            parts.append(_at_each_index(node, self(node.body)) or (TRUE if self.necessary else FALSE))
        if node.head in ("sum", "prod") and node.is_matrix:
            parts += [both(self(side), operator(">=", side, ONE)) for side in node.type.shape]
        if node.head in ("for_all", "exists"):
            parts += [operator(">=", side, ONE) for side in node.indices[0].type.shape if side != ONE]
        if word.requires not in ("", ALWAYS):
            required = word.read(word.requires, node.args)
            parts.append(_plainly(required) if self.plain else required)
        if unfolds(node):
            assert node.unfolded is not None
            parts.append(self(node.unfolded))
        return both(*parts)


def _at_each_index(node: Expr, condition: Expr) -> Expr | None:
    """None where one index of a matrix would capture a name in the range of the other."""
    if node.ends[0].head == "domain":
        return TRUE if condition == TRUE else FOR_ALL(Lambda(node.indices[0], condition), *node.ends)
    for k, index in reversed(list(enumerate(node.indices))):
        if condition != TRUE:
            ends = node.args[1 + 2 * k : 3 + 2 * k]
            if any(other.name in end.free for other in node.indices[:k] for end in ends):
                return None
            condition = CORE.binders["all"](Lambda(index, condition), *ends)
    return condition
