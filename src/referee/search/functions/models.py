"""A claim with constructed formulas for its functions and sets, and the way back to a witness of its own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from referee.arithmetic import Rigorous
from referee.arithmetic.scalars import Exact
from referee.check.formulas import is_abstract, levels_of, over_levels
from referee.language import Call, Claim, Expr, Lambda, Number, Scope, Variable, Witness
from referee.language.parser import parse_let
from referee.language.terms import function_of
from referee.search.certifying.exact import exact_text, values_at
from referee.search.functions.constructions import CONSTRUCTIONS, Construction
from referee.vocabulary import CORE, Frame, contains, domain_of
from referee.vocabulary.functions.classes import bounds_of
from referee.vocabulary.functions.formula import FORMULAS, formula_in, space_of

_BITS = 256
_MOST_MODELS = 8


@dataclass(frozen=True)
class Model:
    original: Claim
    claim: Claim
    kinds: Mapping[str, str] = field(default_factory=dict)
    """By variable, the kind of function or set that stands for it."""

    def witness(self, point: Witness) -> Witness:
        """The original claim's point that one of the model stands for."""
        system, found = Rigorous(_BITS), dict[str, str | list[list[str]]]()
        with system.active():
            frame = Frame(system, values_at(self.claim, point, system))
            for variable in self.original.variables:
                term = self.claim.scope.variables[variable.name]
                for at, member in variable.members(lambda end: system.integer(frame(end))).items():
                    there = term
                    for index in at if member.name not in point else ():
                        there = CORE.operators["apply"](there, Number(index))
                    found[member.name] = point.get(member.name) or self._written(there, frame, point)
        return found

    def _written(self, term: Expr, frame: Frame, point: Witness) -> str | list[list[str]]:
        if formula := formula_in(term):
            parts = zip(FORMULAS[formula.head].parameter_names[1:], formula.args[1:], strict=True)
            texts = (self._written(arg, frame, point) for name, arg in parts if name != "k")
            return f"{formula.head}({', '.join(map(inline, texts))})"
        table, term = np.atleast_2d(frame(term)), _without_formulas(term)
        rows = [[exact_text(entry, {}) for entry in row] for row in table]
        for (i, j), entry in np.ndenumerate(table):
            if not isinstance(entry, Exact) and term.free <= point.keys():
                part = CORE.operators["entry"](term, Number(i + 1), Number(j + 1)) if term.is_matrix else term
                scope = Scope(self.claim.scope.lexicon)
                rows[i][j] = str(
                    part.substitute({name: scope.read(inline(point[name])) for name in term.free})
                )
        return rows if term.is_matrix else rows[0][0]


def _without_formulas(term: Expr) -> Expr:
    """A formula cannot be named inside the text of a number, so each operation on one is written out."""
    if isinstance(term, Call) and term.args and formula_in(term.args[0]) and term.unfolded:
        return _without_formulas(term.unfolded)
    return term.rebuilt([*map(_without_formulas, term.args)]) if term.args else term


def inline(value: str | list[list[str]]) -> str:
    if isinstance(value, str):
        return value
    rows = [row[0] if len(row) == 1 else f"[{', '.join(row)}]" for row in value]
    return rows[0] if len(rows) == len(value[0]) == 1 else f"[{', '.join(rows)}]"


def models(claim: Claim) -> Iterator[Model]:
    """One for each way to construct its functions and sets, the simplest first."""
    abstract = [variable for variable in claim.variables if is_abstract(variable)]
    ways = [list(enumerate(_constructions(claim, variable))) for variable in abstract]
    for chosen in sorted(product(*ways), key=lambda each: sum(k for k, _ in each))[:_MOST_MODELS]:
        model = Model(claim, claim)
        for variable, (_, construction) in zip(abstract, chosen, strict=True):
            model = _constructed(model, variable.name, construction)
        yield model


def _constructions(claim: Claim, variable: Variable) -> Iterator[Construction]:
    is_least = any(_is_about(other, "minimisers", variable) for other in claim.variables)
    return CONSTRUCTIONS[space_of(variable.symbol.type.value)](bounds_of(levels_of(variable)[1]), is_least)


def _is_about(point: Variable, name: str, subject: Variable) -> bool:
    domain = levels_of(point)[1]
    is_named = domain_of(domain).name == name and not domain.args[0].is_function
    return is_named and any(node == subject.symbol for node in domain.args[0].walk())


def _constructed(model: Model, name: str, construction: Construction) -> Model:
    claim, formula = model.claim, FORMULAS[construction.formula]
    variable = next(variable for variable in claim.variables if variable.name == name)
    (levels, domain), plain = levels_of(variable), dict[str, Variable]()
    parts = bounds_of(domain)
    for let in map(parse_let, construction.let):
        within = formula.scope(domain, **parts, **{key: v.symbol for key, v in plain.items()}).declared(let)
        plain |= {key: Variable.of(f"{name}__{key}", within) for key in let.names}
    declared, members = over_levels(levels, [*plain.values()])
    parts |= dict(zip(plain, members, strict=True))
    for key, text in construction.values.items():
        parts[key] = formula.scope(domain, **parts).read(text)
    scope, kinds = (
        formula.scope(domain, **parts),
        formula.variables(domain, {k: k for k in formula.parameter_names}),
    )
    call = formula(domain, *(CORE.kinds[v.symbol.type.kind](parts[v.name]) for v in kinds))
    tests = [*map(scope.read, construction.assume)]
    tests += filter(None, [formula.lies_in(call, bounds_of(domain))] * construction.is_filtered)
    for level in reversed(levels):
        tests = [CORE.binders["all"](Lambda(level.indices[0], test), *level.ends) for test in tests]
    indices = [level.indices[0] for level in levels]
    values, declarations = {name: function_of(indices, call)}, {name: declared}
    for point in claim.variables:
        if _is_about(point, "in", variable):
            values[point.name], declarations[point.name] = _in_a_set(point)
        elif _is_about(point, "minimisers", variable) and not (levels or point.symbol.is_function):
            least, sets = (
                CORE.kinds[point.symbol.type.kind](scope.read(construction.minimiser)),
                point.args[1:],
            )
            values[point.name] = CORE.functions["proj"](*sets, least) if sets else least
            tests += [contains(point.within, point.symbol)] * (len(sets) + len(variable.symbol.type.ends))
    claim = claim.stating(claim.conclusion, (*tests, *claim.hypotheses))
    return replace(
        model, claim=claim.substituted(values, declarations), kinds={**model.kinds, name: construction.kind}
    )


def _in_a_set(point: Variable) -> tuple[Expr, list[Variable]]:
    """A point of a set is the projection of a free one."""
    levels, domain = levels_of(point)
    free = Variable.of(f"{point.name}__free", CORE.domains["vector"](domain.type.of[0].shape[0]))
    declared, (member,) = over_levels(levels, [free])
    return function_of(
        [level.indices[0] for level in levels], CORE.functions["proj"](*domain.args, member)
    ), declared
