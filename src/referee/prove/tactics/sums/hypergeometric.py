"""Gosper's algorithm, on SymPy's polynomials. SymPy's own spends seconds on a term with parameters."""

from typing import Any

import sympy
from sympy.concrete.gosper import gosper_normal

from referee.prove.tactics.goal import require

_FACTOR = sympy.Symbol("factor")


def antidifference(term: Any, like: Any, k: Any) -> Any:
    """g with g(k + 1) - g(k) == term. The parts that are rational multiples of one another go together.

    Where it can, g is a multiple of `like`. Another binomial might need a multiplier with a pole.
    """
    atoms, kinds = _Atoms(), {_parts(like, k)[0]: sympy.S.Zero}
    for part in _parts(term, k):
        ratios = {x: atoms.restored(_lowest(atoms.flat(part) / atoms.flat(x))) for x in kinds}
        kind = next((x for x in kinds if ratios[x].is_rational_function(k)), part)
        kinds[kind] = kinds.get(kind, 0) + part
    return sympy.Add(*(_summed(total, kind, k)[0] for kind, total in kinds.items() if total != 0))


def _parts(term: Any, k: Any) -> list[Any]:
    factor, rest = term.as_independent(k, as_Add=False)
    return [factor * part for x in rest.args for part in _parts(x, k)] if rest.is_Add else [term]


def zeilberger(new: Any, old: Any, k: Any) -> Any:
    """c, free of k, for which `new - c*old` has an antidifference."""
    return _summed(new - _FACTOR * old, new, k)[1]


def cancelled(term: Any) -> Any:
    atoms = _Atoms()
    return sympy.powsimp(atoms.restored(sympy.factor(atoms.flat(term))))


def _summed(term: Any, like: Any, k: Any) -> tuple[Any, Any]:
    kernel = sympy.Mul(
        *(factor for factor in sympy.Mul.make_args(like) if not factor.is_rational_function(k))
    )
    atoms = _Atoms()
    here, following = atoms.flat(kernel), atoms.flat(kernel.subs(k, k + 1))
    multiple = sympy.Add(*(atoms.flat(part) / here for part in sympy.Add.make_args(term)))
    above, below = sympy.fraction(_lowest(multiple))
    if above == 0:
        return above, above
    ratio = _lowest(following / here * below / below.subs(k, k + 1))
    require(all(part.is_rational_function(k) for part in map(atoms.restored, (above, below, ratio))))
    a, b, c = (p.as_expr() for p in gosper_normal(*sympy.fraction(ratio), k))
    b = b.subs(k, k - 1)
    x, factor = _solution(*(sympy.Poly(p, k) for p in (a, b, c * above)))
    return atoms.restored(sympy.factor(_lowest(b * x / (c * below)))) * kernel, atoms.restored(
        sympy.factor(factor)
    )


def _lowest(quotient: Any) -> Any:
    return sympy.sfield(quotient)[1].as_expr() if quotient.free_symbols else quotient


def _solution(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """A polynomial x with a*x(k + 1) - b*x(k) == c, and the value that this needs of the factor in c."""
    k, degree = a.gen, max(c.degree() - max(a.degree(), b.degree()), 0) + 2
    unknowns = sympy.symbols(f"x:{degree + 1}", cls=sympy.Dummy)
    columns = [a * sympy.Poly((k + 1) ** j, k) - b * sympy.Poly(k**j, k) for j in range(degree + 1)]
    equations = [
        sympy.Add(*(x * column.nth(j) for x, column in zip(unknowns, columns, strict=True))) - c.nth(j)
        for j in range(max(p.degree() for p in (c, *columns)) + 1)
    ]
    solutions = sympy.linsolve(equations, (*unknowns, _FACTOR))
    require(solutions)
    *coefficients, factor = next(iter(solutions)).xreplace(dict.fromkeys(unknowns, sympy.S.Zero))
    return sympy.Add(*(x * k**j for j, x in enumerate(coefficients))), factor


class _Atoms:
    """One symbol for all gammas, or all powers, whose arguments differ by integers."""

    def __init__(self) -> None:
        self.symbols: dict[Any, Any] = {}

    def flat(self, term: Any) -> Any:
        if term.func == sympy.binomial:
            x, k = term.args
            return self._gamma(x + 1) / self._gamma(k + 1) / self._gamma(x - k + 1)
        if term.func == sympy.gamma:
            return self._gamma(term.args[0])
        base, exponent = term.as_base_exp()
        if not exponent.is_Integer:
            parts = (part.as_coeff_Mul() for part in sympy.Add.make_args(sympy.expand(exponent)))
            return sympy.Mul(*((base if x == 1 else self._named(base**x)) ** c for c, x in parts))
        return term.func(*map(self.flat, term.args)) if term.args else term

    def _gamma(self, z: Any) -> Any:
        shift = sympy.floor((z := sympy.expand(z)).as_coeff_Add()[0])
        if z.is_Number:
            return sympy.gamma(z)
        return self._named(sympy.gamma(z - shift, evaluate=False)) * sympy.rf(z - shift, shift)

    def _named(self, atom: Any) -> Any:
        return self.symbols.setdefault(atom, sympy.Symbol(f"atom{len(self.symbols)}"))

    def restored(self, term: Any) -> Any:
        return term.xreplace({symbol: atom for atom, symbol in self.symbols.items()})
