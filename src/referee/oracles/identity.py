"""Identities between quotients of polynomials in exponentials and roots, by the algebra that settles ties."""

from functools import reduce
from operator import mul

from referee.arithmetic import closed_forms
from referee.arithmetic.closed_forms import ClosedForm, TooComplicated, gaussian
from referee.kernel.connectives import both, conjuncts, implies, infinite_sign, operator
from referee.kernel.fact import Fact
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded
from referee.language import Expr, Number, Scope
from referee.language.sizes import constant
from referee.language.terms import ZERO
from referee.vocabulary import CORE, word_of

_NOUGHT = ZERO.value


def identity(scope: Scope, text: str) -> Fact:
    """`a == b`, or `implies(s == t and ..., a == b)` to read each `s` as its `t`; away from poles."""
    statement = CORE.kinds["statement"](scope.read(text))
    given, equation = statement.args if statement.head == "implies" else (both(), statement)
    if not all(part.head == "==" and not part.args[0].is_matrix for part in (equation, *conjuncts(given))):
        raise Rejected(f"{text} is not made of equations between scalars")
    return Fact(implies(both(given, conditions_of(equation, conjuncts(given))), equation))


def conditions_of(equation: Expr, given: list[Expr]) -> Expr:
    """The condition under which algebra shows `equation`. It raises `Rejected` if algebra does not."""
    if any(infinite_sign(expanded(side)) for side in equation.args):
        raise Rejected("algebra says nothing of infinity")
    forms = _ClosedForms({expanded(part.args[0]): expanded(part.args[1]) for part in given})
    try:
        if _cleared(forms(expanded(operator("-", *equation.args)))).is_zero():
            return both(*forms.conditions)
    except TooComplicated:
        pass
    raise Rejected(f"algebra does not show {equation}")


def _cleared(form: ClosedForm) -> ClosedForm:
    """Multiplies by each atom in a denominator, which is not 0, so that a root meets its radicand."""
    while below := [power for monomial, _ in form.above for power in monomial if power[1] < 0]:
        atom, exponent = min(below, key=lambda power: power[1])
        form = ClosedForm(form.above) * ClosedForm(frozenset({(frozenset({(atom, -exponent)}), _NOUGHT + 1)}))
    return form


class _ClosedForms:
    def __init__(self, readings: dict[Expr, Expr]) -> None:
        self.readings = readings
        self.conditions: list[Expr] = []
        self._done: dict[Expr, ClosedForm] = {}

    def __call__(self, node: Expr) -> ClosedForm:
        if node not in self._done:
            self._done[node] = self(self.readings[node]) if node in self.readings else self._computed(node)
        return self._done[node]

    def _computed(self, node: Expr) -> ClosedForm:
        if isinstance(node, Number):
            return gaussian(node.value, _NOUGHT)
        if node.head == "name" or node.indices or any(arg.type.kind != "scalar" for arg in node.args):
            return closed_forms.apply(node)
        if node.head == "oo":
            raise Rejected("algebra says nothing of infinity")
        if node.head == "exp" and (inner := node.args[0]).head in ("+", "-", "negate"):
            # The algebra would not take apart an exponent that has a denominator.
            *first, last = (self(word_of(node)(term)) for term in inner.args)
            return reduce(mul, first, last if inner.head == "+" else last.reciprocal())
        args = [self(arg) for arg in node.args]
        word = word_of(node)
        if word.has_closed_form or node.head in ("/", "^", "as_real", "as_integer"):
            self.conditions.append(word.read(word.requires, node.args))
        match node.head, args:
            case "1j", _:
                return gaussian(_NOUGHT, _NOUGHT + 1)
            case "as_real" | "as_integer", [x]:
                return x
            case "negate", [x]:
                return -x
            case "-", [x, y]:
                return x + -y
            case "/", [x, y]:
                return x * y.reciprocal()
            case "^", _:
                if (power := constant(node.args[1])) is None or power < 0:
                    self.conditions.append(operator("!=", node.args[0], ZERO))
                return closed_forms.apply("^", *args)
        return closed_forms.apply(word.name if word.has_closed_form else word, *args)
