"""To SymPy and back. What SymPy makes of a term is only a proposal, for a later step to check."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

from referee.kernel.connectives import operator
from referee.kernel.proof import Rejected
from referee.language import Call, Expr, Name, Number
from referee.prove.tactics.terms import product, total, written
from referee.vocabulary import CORE, word_of
from referee.vocabulary.sympy_words import in_sympy, word_for

_CONSTANTS = {"Exp1": "exp(1)", "EulerGamma": "-digamma(1)"}


class Symbolic:
    """Terms that SymPy is not shown, such as sums and entries, become symbols."""

    def __init__(self, positive: Collection[str] = ()) -> None:
        import sympy

        self.sympy, self.positive = sympy, positive
        self.symbols: dict[Expr, Any] = {}

    def __call__(self, node: Expr) -> Any:
        sympy = self.sympy
        if isinstance(node, Number):
            return sympy.Rational(node.value.numerator, node.value.denominator)
        if not isinstance(node, Call) or node.indices or any(arg.type.kind != "scalar" for arg in node.args):
            return self.symbol(node)
        args = [self(arg) for arg in node.args]
        match node.head, args:
            case "+", _:
                return sympy.Add(*args)
            case "*", _:
                return sympy.Mul(*args)
            case "^", _:
                return sympy.Pow(*args)
            case "-", [a, b]:
                return a - b
            case "/", [a, b]:
                return a / b
            case "negate", [a]:
                return -a
            case "as_real" | "as_integer" | "re", [a]:
                return a
            case "factorial", [a]:
                return sympy.gamma(a + 1)
        word = word_of(node)
        # SymPy's algebra does better with a symbol than with a function such as `floor` or `conj`.
        is_shown = word.sympy and (word.is_holomorphic or node.head in ("abs", "sign") or not args)
        return in_sympy(word, *args) if is_shown else self.symbol(node)

    def symbol(self, node: Expr) -> Any:
        if node not in self.symbols:
            facts = {fact: True for fact in ("real", "integer") if node.known(fact)}
            if isinstance(node, Name) and node.name in self.positive:
                facts["positive"] = True
            self.symbols[node] = self.sympy.Symbol(f"s{len(self.symbols)}", **facts)
        return self.symbols[node]

    def tree(self, term: Any) -> Expr:
        term = self.sympy.S(term)
        kind = type(term).__name__
        if term.is_Rational:
            return Number(Fraction(int(term.p), int(term.q)))
        if term.is_Symbol:
            return next(node for node, symbol in self.symbols.items() if symbol == term)
        if kind in _CONSTANTS:
            return written(_CONSTANTS[kind])
        if term.is_Add:
            terms = term.as_ordered_terms()
            added, taken = ([t for t in terms if t.could_extract_minus_sign() == minus] for minus in (0, 1))
            result = total(map(self.tree, added)) if added else self.tree(taken.pop(0))
            for part in taken:
                result = operator("-", result, self.tree(-part))
            return result
        if term.is_Mul or (term.is_Pow and term.exp.is_Rational and term.exp < 0):
            return self._quotient(term)
        if term.is_Pow and term.exp == self.sympy.S.Half:
            return CORE.functions["sqrt"](self.tree(term.base))
        if term.is_Pow and term.exp.is_Rational and term.exp.q == 2:
            return operator("^", CORE.functions["sqrt"](self.tree(term.base)), Number(int(term.exp.p)))
        if term.is_Pow:
            return operator("^", *map(self.tree, term.args))
        if kind == "polygamma" and term.args[0] == 0:
            return CORE.functions["digamma"](self.tree(term.args[1]))
        if not (word := word_for(term)):
            raise Rejected(f"there is no word for SymPy's {kind}")
        return word(*map(self.tree, term.args))

    def _quotient(self, term: Any) -> Expr:
        scale, factors = term.as_coeff_mul()
        under = [f for f in factors if f.is_Pow and f.exp.is_Rational and f.exp < 0]
        above = [Number(abs(int(scale.p)))] * (abs(scale.p) != 1) + [
            self.tree(f) for f in factors if f not in under
        ]
        below = [Number(int(scale.q))] * (scale.q != 1) + [self.tree(f.base**-f.exp) for f in under]
        result = operator("/", product(above), product(below)) if below else product(above)
        return operator("negate", result) if scale < 0 else result

    def factors(self, term: Any, *, whole: bool = False) -> list[tuple[Any, Any]]:
        """Bases and exponents, the constant among them. If `whole`, each exponent is an integer."""
        factored = self.sympy.factor(self.sympy.together(term))
        return [
            (f, 1)
            if f.func == self.sympy.exp or (whole and not f.as_base_exp()[1].is_Integer)
            else f.as_base_exp()
            for f in self.sympy.Mul.make_args(factored)
        ]
