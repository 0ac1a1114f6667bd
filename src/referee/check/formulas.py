"""A claim about functions and sets, at a witness that gives formulas for them, is a claim about numbers."""

from dataclasses import replace

from referee.language import Claim, ClaimError, Expr, Lambda, Name, Scope, Variable, Witness, did_you_mean
from referee.language.errors import within
from referee.language.parser import parse
from referee.language.sizes import constant
from referee.language.terms import ONE, fresh_name, function_of
from referee.vocabulary import CORE, domain_of
from referee.vocabulary.functions.classes import bounds_of
from referee.vocabulary.functions.formula import FORMULAS, Formula, space_of


def is_abstract(variable: Variable) -> bool:
    """Whether it is a function or a set, or a family of those."""
    return variable.symbol.type.value.kind in ("map", "set")


def in_numbers(claim: Claim, witness: Witness) -> tuple[Claim, Witness]:
    """The parameters of each formula become variables, and that it lies in its class a hypothesis."""
    for name in [variable.name for variable in claim.variables if is_abstract(variable)]:
        variable = next(variable for variable in claim.variables if variable.name == name)
        own = {key: text for key, text in witness.items() if key.partition("[")[0] == name}
        rest = {key: text for key, text in witness.items() if key not in own}
        with within(name):
            formula = _kind_of(variable, own)
            claim, parameters = with_formula(claim, variable, formula)
            for key, text in own.items():
                for new, value in _arguments(formula, parameters, str(text), key[len(name) :]).items():
                    if new in witness:
                        raise ClaimError(f"there is no variable `{new}`")
                    if rest.setdefault(new, value) != value:
                        raise ClaimError("the members of a family must have parameters of one shape")
        # A family with no members says nothing of the sizes of their parameters.
        witness = {size.name: "1" for size in _sizes(parameters)} | rest
    return claim, witness


def _kind_of(variable: Variable, written: Witness) -> Formula:
    space = space_of(variable.symbol.type.value)
    suitable = {name: formula for name, formula in FORMULAS.items() if formula.space == space}
    calls = [parse(text) if isinstance(text, str) else None for text in written.values()]
    names = {call.text if call and call.form == "call" else "" for call in calls}
    if len(names) > 1:
        raise ClaimError("the members of a family must be formulas of one kind")
    if not (names or variable.symbol.is_function) or not names <= suitable.keys():
        slip = did_you_mean(min(names, default=""), suitable)
        raise ClaimError(
            "a function or a set is given by a formula", slip or f"These are: {', '.join(suitable)}."
        )
    return suitable[names.pop()] if names else next(iter(suitable.values()))


def _sizes(parameters: list[Variable]) -> list[Variable]:
    return [p for p in parameters if any(p.symbol in other.symbol.type.value.shape for other in parameters)]


def _arguments(formula: Formula, parameters: list[Variable], text: str, subscript: str) -> dict[str, str]:
    sizes, parts = _sizes(parameters), parse(text).parts
    given = [parameter for parameter in parameters if parameter not in sizes]
    if len(parts) != len(given):
        names = (n for n, p in zip(formula.parameter_names[1:], parameters, strict=True) if p in given)
        raise ClaimError(f"`{formula.name}` does not take these arguments", f"It takes {', '.join(names)}.")
    found = {parameter.name + subscript: str(part) for parameter, part in zip(given, parts, strict=True)}
    for parameter, part in zip(given, parts, strict=True):
        for k, side in enumerate(parameter.symbol.type.value.shape):
            if any(side == size.symbol for size in sizes):
                shape = CORE.kinds["matrix"](Scope(CORE.lexicon).read(part)).type.shape
                found.setdefault(str(side), str(constant(shape[k])))
    return found


def with_formula(claim: Claim, variable: Variable, formula: Formula) -> tuple[Claim, list[Variable]]:
    """The claim with a formula for one of its variables, and the parameters that take its place."""
    taken = {node.name for term in claim.terms for node in term.walk() if isinstance(node, Name)}
    taken |= {*claim.scope.variables, *claim.scope.sequences, *(a.name for a in claim.scope.abbreviations)}
    levels, domain = levels_of(variable)
    taken |= {level.indices[0].name for level in levels}
    names: dict[str, str] = {}
    for name in formula.parameter_names[1:]:
        names[name] = fresh_name(f"{variable.name}_{name}", {*taken, *names.values()})
    parameters, members = over_levels(levels, formula.variables(domain, names))
    call = formula(domain, *members)
    if (test := formula.lies_in(call, bounds_of(domain))) is None:
        raise ClaimError(f"there is no test that `{formula.name}` lies in `{domain}`")
    test = CORE.operators["and"](*_has_a_value(domain), test)
    for level in reversed(levels):
        test = CORE.binders["all"](Lambda(level.indices[0], test), *level.ends)
    function = function_of([level.indices[0] for level in levels], call)
    narrower = claim.substituted({variable.name: function}, {variable.name: parameters})
    statement = replace(
        narrower.statement, assume=(f"{variable.name} in {domain}", *narrower.statement.assume)
    )
    return replace(narrower, statement=statement, hypotheses=(test, *narrower.hypotheses)), parameters


def _has_a_value(part: Expr, kind: str = "") -> list[Expr]:
    """What a class needs of its own arguments, which the test of a formula may never read."""
    if part.head == "domain":
        kinds = domain_of(part).parameters
        return [test for each in zip(part.args, kinds, strict=True) for test in _has_a_value(*each)]
    ends = (ONE, part) if kind in ("size", "space") else (part, CORE.operators["oo"]())
    return [CORE.operators["<="](*ends)]


def levels_of(variable: Variable) -> tuple[list[Expr], Expr]:
    """The domain of a family at each of its indices, and that of its general member."""
    levels: list[Expr] = []
    domain: Expr = variable.within
    while domain.indices:
        levels.append(domain)
        domain = domain.body
    return levels, domain


def over_levels(levels: list[Expr], plain: list[Variable]) -> tuple[list[Variable], list[Expr]]:
    """Each variable but the sizes as a family with these indices, and its general member."""
    families, members = [], dict[str, Expr]()
    for each in plain:
        ranges, whole = [] if each in _sizes(plain) else levels, each.within.substitute(members)
        for level in reversed(ranges):
            whole = level.over(whole)
        families.append(Variable.of(each.name, whole))
        member: Expr = families[-1].symbol
        for level in ranges:
            member = CORE.operators["member"](member, level.indices[0], *level.ends)
        members[each.name] = member
    return families, [*members.values()]
