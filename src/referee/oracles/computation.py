"""Facts with no variables, from exact and ball arithmetic."""

from contextlib import suppress

import numpy as np

from referee.arithmetic import NoValue, OutOfReach, Rigorous, Truth, Undecided
from referee.arithmetic.rigorous import PRECISIONS
from referee.kernel.connectives import both, implies, infinite_sign
from referee.kernel.fact import Fact, Origin
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import HAS_VALUE, is_analytic
from referee.kernel.valued import may_be_infinite, sufficient, when_true
from referee.language import Call, Expr, Scope
from referee.vocabulary import CORE, evaluate, word_of
from referee.vocabulary.oracles.optima.binders import as_attained, is_open
from referee.vocabulary.word import reached


def oracles_in(*terms: Expr) -> set[str]:
    """The procedures with no certificate that evaluating these terms may call on."""
    found = set()
    for node in (node for term in terms for node in term.walk() if isinstance(node, Call)):
        word = word_of(node)
        if word.oracle == "optima" or as_attained(node):
            found.add("optima" * is_open(as_attained(node) or node))
        elif not node.indices or is_analytic(node) or any(map(infinite_sign, node.ends)):
            found.add(word.oracle)
        if word.definition and word not in reached(word) and node.unfolded:
            found |= oracles_in(node.unfolded)
        else:
            found.update(other.oracle for other in reached(word))
    return found - {""}


def origins_of(term: Expr) -> frozenset[Origin]:
    return frozenset(("oracle", name) for name in oracles_in(term))


def computation(scope: Scope, text: str) -> Fact:
    """A statement with no variables, decided in exact and ball arithmetic."""
    statement = CORE.kinds["statement"](scope.read(text))
    if statement.free:
        raise Rejected(f"{text} has variables, so it cannot be computed")
    for bits in PRECISIONS:
        try:
            truth = evaluate(statement, Rigorous(bits))
        except (NoValue, OutOfReach):
            break
        except Undecided:
            continue
        if truth is Truth.TRUE:
            return Fact(when_true(statement), rests_on=origins_of(statement))
        if truth is Truth.FALSE:
            break
    raise Rejected(f"computation does not show {text}")


def finite_value(scope: Scope, text: str) -> Fact:
    """A limit, integral, series or the like with no variables is computed, and is not infinite."""
    call = scope.read(text)
    if call.free or not is_analytic(call) or may_be_infinite(call.body):
        raise Rejected(f"{text} is not one word of calculus, with no variables")
    for bits in PRECISIONS[:2]:
        with suppress(NoValue, Undecided):
            value = evaluate(call, Rigorous(bits))
            if all(
                x is not Truth.UNKNOWN if isinstance(x, Truth) else x.ball.is_finite()
                for x in np.ravel(value)
            ):
                ends = both(*(sufficient(end) for end in call.ends if not infinite_sign(end)))
                return Fact(implies(ends, HAS_VALUE(call)), rests_on=origins_of(call))
    raise Rejected(f"computation does not show that {text} is finite")
