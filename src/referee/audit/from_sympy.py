"""SymPy's expressions as text in the claim language, with SymPy's meaning. The text is what is checked.

A class is read only if a word's record names it or it is listed here. The name that SymPy prints is not used.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom, BooleanFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from referee.audit.sympy_names import Names, plain_name
from referee.language import ClaimError
from referee.language.claim_file import read_entries
from referee.language.limits import MAX_DIGITS
from referee.language.terms import fresh_name
from referee.vocabulary import ALWAYS, Vocabulary
from referee.vocabulary.sympy_words import word_for

_STATEMENT, _SUM, _PRODUCT, _POWER, _ATOM = range(5)
"""How tightly a text binds."""
_Text = tuple[str, int]

_REMEDIES = {
    sympy.Indexed: "It does not say where it counts from. Write `v[k]` as text, or use a `MatrixSymbol`.",
    sympy.MatrixSlice: "A SymPy slice counts from 0 and leaves out its end. Write `A[1:k, :]` as text.",
    sympy.Subs: "Call `.doit()`, or write a derivative at a point as text: `diff(f(t), (t, 0))`.",
    sympy.Order: "Call `.removeO()`, and state a bound on the rest.",
    sympy.LambertW: "Only the principal branch, `LambertW(x)`, is read.",
    sympy.zeta: "Write Hurwitz's function as `Sum(1/(k + a)**s, (k, 0, oo))`.",
    sympy.erf2: "Write `erf(y) - erf(x)`.",
    sympy.Integral: "Give each integral both its ends, as in `Integral(f, (t, 0, x))`.",
}


def in_text(table: dict[str, Any], words: Vocabulary, states: Any, assume: Any, steps: Any) -> dict[str, Any]:
    """These three keys of a claim, of which `table` has the others, with text for all that is SymPy's."""
    names = Names(read_entries(table | {"states": ALWAYS})[0].statement, words.lexicon)

    def text(item: Any, lead: str = "") -> Any:
        return item if isinstance(item, str | dict) else to_text(item, lead, names)

    hypotheses = []
    for item in assume if isinstance(assume, list | tuple) else [assume]:
        hypotheses.append(text(item))
        names.declared = read_entries(table | {"states": ALWAYS, "assume": hypotheses})[0].statement
    later = [text(step, "== ") for step in (steps if isinstance(steps, list | tuple) else [steps])]
    said = {"states": states if isinstance(states, list | tuple) else text(states), "assume": hypotheses}
    names.require_assumptions()
    return said | {"steps": later}


def to_text(expression: object, lead: str = "", names: Names | None = None) -> str:
    """`lead` is put before an expression that is not a statement."""
    if isinstance(expression, bool | BooleanAtom):
        remedy = "Write `sympy.Eq(a, b, evaluate=False)`; Python's `==` compares how they are written."
        raise ClaimError(f"the statement has already been evaluated to {expression}", remedy)
    if not isinstance(expression, sympy.Basic | sympy.MatrixBase | int | float | Fraction):
        raise ClaimError(f"expected text or a SymPy expression, not {type(expression).__name__}")
    node = sympy.sympify(expression, strict=True)
    return ("" if _is_statement(node) else lead) + _Printer(names or Names())(node)


def _is_statement(node: Any) -> bool:
    return isinstance(node, sympy.Rel | BooleanFunction)


def _refusal(node: Any, remedy: str = "") -> ClaimError:
    remedy = remedy or _REMEDIES.get(type(node), "Write it in other functions, or as text.")
    return ClaimError(f"SymPy's `{node}` is not read", remedy)


@dataclass(frozen=True)
class _Printer:
    names: Names
    bound: Mapping[Any, str] = field(default_factory=dict)
    """The name of each symbol that is bound here."""
    ranges: tuple[tuple[Any, ...], ...] = ()
    """Each such symbol, outermost first, with its ends if it is the index of a sum or a product."""

    def __call__(self, node: Any, least: int = _STATEMENT) -> str:
        """The node as text, which is in brackets unless it binds at least as tightly as `least`."""
        if word := word_for(node):
            text, binding = self.call(word.name, *node.args) if node.args else (word.name, _ATOM)
        else:
            text, binding = self.method(node)(self, node)
        return text if binding >= least else f"({text})"

    def method(self, node: Any) -> Callable[["_Printer", Any], _Text]:
        # A subclass may mean anything, so only numbers and undefined functions are known by their base.
        kind = next((k for k in (sympy.Rational, AppliedUndef) if isinstance(node, k)), type(node))
        if kind not in _METHODS:
            raise _refusal(node)
        return _METHODS[kind]

    def call(self, name: str, *args: Any) -> _Text:
        """An argument may be text already."""
        texts = (arg if isinstance(arg, str) else self(arg) for arg in args)
        return f"{self.names.word(name)}({', '.join(texts)})", _ATOM

    def folded(self, name: str, args: Any) -> _Text:
        return reduce(lambda a, b: self.call(name, a[0], b), args[1:], (self(args[0], _ATOM), _ATOM))

    def symbol(self, node: Any) -> _Text:
        return self.bound.get(node) or self.names.variable(node), _ATOM

    def rational(self, node: Any) -> _Text:
        if max(abs(node.p), node.q) >= 10**MAX_DIGITS:
            raise ClaimError(f"a number has at most {MAX_DIGITS:,} digits", "Write it as text, with powers.")
        text = str(Fraction(node.p, node.q))
        return text, _SUM if node.p < 0 else _ATOM if node.q == 1 else _PRODUCT

    def decimal(self, node: Any) -> _Text:
        """A float is a binary fraction, and is seldom the decimal that was typed and that SymPy prints."""
        text = sympy.sstr(node, full_prec=False)
        if abs(node.num.exp) > 3 * MAX_DIGITS:
            raise _refusal(text, "Write it as text.")
        if sympy.Rational(text) != (exact := sympy.Rational(node)):
            remedy = f'Write `Rational("{exact}")` for the float, or `Rational("{text}")` for that decimal.'
            raise ClaimError(f"the float that prints as {text} is not exactly that decimal", remedy)
        return text, _SUM if node < 0 else _ATOM

    def sum(self, node: Any) -> _Text:
        terms = node.args if node.is_Matrix else node.as_ordered_terms()
        first, *rest = (self(term, _PRODUCT if term.is_Add else _SUM) for term in terms)
        return first + "".join(f" - {t[1:]}" if t.startswith("-") else f" + {t}" for t in rest), _SUM

    def product(self, node: Any) -> _Text:
        above, below, is_negative = [], [], False
        for factor in node.as_ordered_factors() if node.is_commutative else node.args:
            if factor.is_Number and factor.is_extended_negative:
                factor, is_negative = -factor, not is_negative
            if factor.is_Rational:
                above += [self(sympy.Integer(factor.p))] * (factor.p != 1)
                below += [self(sympy.Integer(factor.q))] * (factor.q != 1)
            elif _is_reciprocal(factor):
                below.append(self(_turned(factor), _POWER))
            else:
                above.append(self(factor, _POWER))
        text = "*".join(above) or "1"
        if below:
            text += f"/({'*'.join(below)})" if len(below) > 1 else f"/{below[0]}"
        return (f"-{text}", _SUM) if is_negative else (text, _PRODUCT)

    def power(self, node: Any) -> _Text:
        base, exponent = node.base, node.exp
        if _is_reciprocal(node):
            return f"1/{self(_turned(node), _POWER)}", _PRODUCT
        if base.is_commutative and exponent is sympy.S.Half:
            return self.call("sqrt", base)
        if not (base.is_commutative or exponent.is_Integer or self.is_whole(exponent)):
            raise _refusal(node, "Write `A^p` as text, which is the power of a semidefinite matrix only.")
        return f"{self(base, _ATOM)}^{self(exponent, _ATOM)}", _POWER

    def logarithm(self, node: Any) -> _Text:
        return "/".join(self.call("log", arg)[0] for arg in node.args), _PRODUCT

    def relation(self, node: Any) -> _Text:
        if node.rel_op in ("==", "!=") and any(map(_is_statement, node.args)):
            return "not " * (node.rel_op == "!=") + self.call("iff", *node.args)[0], _STATEMENT
        return f"{self(node.lhs, _SUM)} {node.rel_op} {self(node.rhs, _SUM)}", _STATEMENT

    def joined(self, word: str, args: Any) -> _Text:
        return f" {word} ".join(self(arg, _SUM) for arg in args), _STATEMENT

    def equivalence(self, node: Any) -> _Text:
        first, *rest = node.args
        return " and ".join(self.call("iff", first, other)[0] for other in rest), _STATEMENT

    def parity(self, node: Any) -> _Text:
        return "not " * (len(node.args) % 2 == 0) + self.folded("iff", node.args)[0], _STATEMENT

    def cases(self, *pairs: Any) -> _Text:
        *cases, (otherwise, last) = pairs
        if last is not sympy.true:
            raise ClaimError("a Piecewise needs a last case whose condition is True")
        text = "".join(f"{self(value, _SUM)} if {self(when, _SUM)} else " for value, when in cases)
        return f"({text}{self(otherwise, _SUM)})", _ATOM

    def matrix(self, node: Any) -> _Text:
        return f"[{', '.join('[' + ', '.join(map(self, row)) + ']' for row in node.tolist())}]", _ATOM

    def entry(self, node: Any) -> _Text:
        """SymPy counts rows and columns from 0, and from the end if they are negative."""
        places = zip((node.i, node.j), node.parent.shape, strict=True)
        i, j = (self(k + 1 + (size if k.is_Integer and k < 0 else 0)) for k, size in places)
        return f"{self(node.parent, _ATOM)}[{i}, {j}]", _ATOM

    def derivative(self, node: Any) -> _Text:
        text = self(node.expr)
        for variable, order in node.variable_count:
            if not (isinstance(variable, sympy.Symbol) and order.is_Integer):
                raise _refusal(node, "A derivative needs a plain symbol, and a number for its order.")
            for _ in range(order):
                text, _ = self.call("diff", text, variable)
        return text, _ATOM

    def binder(self, word: str, body: Any, index: Any, *ends: Any) -> str:
        """The index is renamed if its name is no name of ours, or is another symbol's in the body."""
        if type(index) not in (sympy.Symbol, sympy.Dummy):
            raise _refusal(index, "An index must be a `Symbol` or a `Dummy`.")
        taken = {self(symbol) for symbol in body.free_symbols - {index}}
        name = fresh_name(plain_name(index.name) or "k", taken)
        known = (index, *ends) if word in ("sum", "prod") else (index,)
        inner = replace(self, bound={**self.bound, index: name}, ranges=(*self.ranges, known))
        texts = (end if isinstance(end, str) else self(end) for end in ends)
        return self.call(word, inner(body), f"({name}, {', '.join(texts)})")[0]

    def limit(self, node: Any) -> _Text:
        body, index, point, side = node.args
        sides = [] if point in (sympy.oo, -sympy.oo) or str(side) == "+-" else [f'"{side}"']
        return self.binder("limit", body, index, point, *sides), _ATOM

    def integral(self, node: Any) -> _Text:
        body, index, first, last = _outermost(node)
        return self.binder("integral", body, index, first, last), _ATOM

    def over_range(self, node: Any) -> _Text:
        """Our range is empty if its ends are reversed. SymPy's takes away the terms between them."""
        body, index, first, last = _outermost(node)
        word, undone, binding = ("sum", " - ", _SUM) if type(node) is sympy.Sum else ("prod", "/", _PRODUCT)
        if first == sympy.oo or last == -sympy.oo:
            raise _refusal(node, "Write the lower end first.")
        if word == "prod" and body.is_commutative is False:
            raise _refusal(node, "Write `prod` as text, which multiplies matrices from left to right.")
        upwards = self.binder(word, body, index, first, last)
        if first == -sympy.oo or last == sympy.oo or self.is_in_order(first, last + 1):
            return upwards, _ATOM
        # One of the two is empty.
        return upwards + undone + self.binder(word, body, index, last + 1, first - 1), binding

    def is_in_order(self, low: Any, high: Any) -> bool:
        """Whether the declarations and the ranges around show that `low <= high`."""
        if (high - low).is_Rational:
            return bool(high - low >= 0)
        printer, let, assume = self.declared()
        return self.names.shows(f"{printer(low)} <= {printer(high)}", let, assume)

    def is_whole(self, node: Any) -> bool:
        printer, let, _ = self.declared()
        return self.names.is_whole(printer(node), let)

    def declared(self) -> tuple["_Printer", list[str], list[str]]:
        """The symbols that are bound here as further variables, under names that hide none."""
        printer, let, assume = _Printer(self.names), list[str](), list[str]()
        for depth, (index, *ends) in enumerate(self.ranges):
            name = f"bound_by_sympy_{depth}"
            let.append(f"{name} in {'integer' if ends else 'real'}")
            sides = zip(ends, ("<=", ">="), strict=False)
            assume += (f"{printer(end)} {sign} {name}" for end, sign in sides if not end.is_infinite)
            printer = replace(printer, bound={**printer.bound, index: name})
        return printer, let, assume


def _is_reciprocal(node: Any) -> bool:
    return bool(type(node) is sympy.Pow and node.is_commutative and node.exp.is_Rational and node.exp < 0)


def _turned(reciprocal: Any) -> Any:
    base, exponent = reciprocal.args
    return base if exponent == -1 else sympy.Pow(base, -exponent, evaluate=False)


def _outermost(node: Any) -> tuple[Any, Any, Any, Any]:
    """The body, the index and the ends of the last range of a sum, a product or an integral."""
    *inner, outer = node.limits
    if len(outer) != 3:
        raise _refusal(node)
    return (node.func(node.function, *inner) if inner else node.function, *outer)


_METHODS: dict[type, Callable[[_Printer, Any], _Text]] = {
    **dict.fromkeys((sympy.Symbol, sympy.Dummy, sympy.MatrixSymbol), _Printer.symbol),
    **dict.fromkeys((sympy.Add, sympy.MatAdd), _Printer.sum),
    **dict.fromkeys((sympy.Mul, sympy.MatMul), _Printer.product),
    **dict.fromkeys((sympy.Pow, sympy.MatPow), _Printer.power),
    **dict.fromkeys((sympy.Eq, sympy.Ne, sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge), _Printer.relation),
    **dict.fromkeys((sympy.Sum, sympy.Product), _Printer.over_range),
    **dict.fromkeys((sympy.ImmutableDenseMatrix, sympy.ImmutableSparseMatrix), _Printer.matrix),
    **dict.fromkeys((sympy.Transpose, sympy.transpose), lambda p, n: (f"{p(n.args[0], _ATOM)}.T", _ATOM)),
    **dict.fromkeys((sympy.Adjoint, sympy.adjoint), lambda p, n: (f"{p(n.args[0], _ATOM)}.H", _ATOM)),
    sympy.Rational: _Printer.rational,
    sympy.Float: _Printer.decimal,
    type(sympy.oo): lambda p, n: ("oo", _ATOM),
    type(-sympy.oo): lambda p, n: ("-oo", _SUM),
    type(sympy.E): lambda p, n: p.call("exp", "1"),
    type(sympy.EulerGamma): lambda p, n: (f"-{p.call('digamma', '1')[0]}", _SUM),
    sympy.UnevaluatedExpr: lambda p, n: (p(n.args[0], _ATOM), _ATOM),
    AppliedUndef: lambda p, n: (f"{p.names.function(n.name)}({', '.join(map(p, n.args))})", _ATOM),
    sympy.log: _Printer.logarithm,
    # Our `arg(0)` is 0, and SymPy's has no value.
    sympy.arg: lambda p, n: p.call("im", p.call("log", *n.args)[0]),
    sympy.Piecewise: lambda p, n: p.cases(*n.args),
    sympy.ITE: lambda p, n: p.cases((n.args[1], n.args[0]), (n.args[2], sympy.true)),
    sympy.And: lambda p, n: p.joined("and", n.args),
    sympy.Or: lambda p, n: p.joined("or", n.args),
    sympy.Not: lambda p, n: (f"not {p(n.args[0], _SUM)}", _STATEMENT),
    sympy.Equivalent: _Printer.equivalence,
    sympy.Xor: _Printer.parity,
    sympy.Inverse: lambda p, n: p.call("inv", n.args[0]),
    sympy.HadamardProduct: lambda p, n: p.folded("hadamard", n.args),
    sympy.KroneckerProduct: lambda p, n: p.folded("kron", n.args),
    MatrixElement: _Printer.entry,
    sympy.Derivative: _Printer.derivative,
    sympy.Integral: _Printer.integral,
    sympy.Limit: _Printer.limit,
}
