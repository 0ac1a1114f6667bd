"""A statement that is known for all values of its variables, and its instances."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from referee.check.proof import Rejected
from referee.check.terms import both, expanded, has_calculus, hides_infinity, implies, is_function, operator
from referee.check.valued import may_be_infinite, sufficient
from referee.language import Claim, Expr, Name, Type, Variable
from referee.language.lexicon import DomainSignature
from referee.language.sizes import same_size
from referee.language.tree import INTEGER, ONE, fresh_name
from referee.vocabulary import CORE, Domain

Origin = tuple[str, str]
"""The source and name of something that a fact rests on."""


@dataclass(frozen=True, eq=False)
class Fact:
    formula: Expr
    variables: tuple[Variable, ...] = ()
    functions: tuple[Name, ...] = ()
    """A lemma's arbitrary functions of integers."""
    rests_on: frozenset[Origin] = frozenset()

    @cached_property
    def symbols(self) -> dict[str, Name]:
        return {symbol.name: symbol for symbol in (*(v.symbol for v in self.variables), *self.functions)}

    def instance(self, given: Mapping[str, Expr]) -> Expr:
        """The fact at these values. Last integer variables that are left out are quantified by `all`."""
        if unknown := given.keys() - self.symbols.keys():
            raise Rejected(f"it has no variable {min(unknown)}")
        if missing := [function.name for function in self.functions if function.name not in given]:
            raise Rejected(f"it needs a function for {missing[0]}")
        if any(is_function(value) != (self.symbols[name] in self.functions) for name, value in given.items()):
            raise Rejected("a function, and nothing else, is given as f(k)")
        count = sum(variable.name in given for variable in self.variables)
        values = {name: _of_kind(value, self.symbols[name]) for name, value in given.items()}
        taken = set(self.formula.free).union(*(value.free for value in values.values()))
        taken.update(name for variable in self.variables for arg in variable.args for name in arg.free)
        indices = []
        for variable in self.variables[count:]:
            if variable.domain.name != ".." or variable.name in given:
                raise Rejected(f"it needs a value for {next(n for n in self.symbols if n not in given)}")
            indices.append(Name(fresh_name(variable.name, taken), INTEGER))
            taken.add(indices[-1].name)
            values[variable.name] = indices[-1]
        for name, value in values.items():
            sides = [side.substitute(values) for side in self.symbols[name].type.shape]
            if not all(map(same_size, sides, value.type.shape)):
                raise Rejected(
                    f"{name} must be {sides[0]} x {sides[1]}, but is {value.rows} x {value.columns}"
                )

        formula = self.formula.substitute(values)
        for variable, index in reversed(list(zip(self.variables[count:], indices, strict=True))):
            if not all(expanded(end).known("integer") or end.head == "oo" for end in variable.args):
                raise Rejected(f"the range of {variable.name} needs integer ends")
            ends = (end.substitute(values) for end in variable.args)
            formula = CORE.binders["all"](formula, *ends, indices=(index,))
        premises = [_is_member(variable, values) for variable in self.variables[:count]]
        if any(map(has_calculus, (self.formula, *(arg for v in self.variables for arg in v.args)))):
            premises += map(sufficient, values.values())
        elif any(has_calculus(values[function.name]) for function in self.functions):
            premises += (sufficient(values[variable.name]) for variable in self.variables)
        return implies(both(*premises), formula)


def _of_kind(value: Expr, symbol: Name) -> Expr:
    if hides_infinity(value):
        raise Rejected(f"{symbol.name} cannot be infinite")
    if is_function(value):
        if value.type.kind != symbol.type.kind:
            raise Rejected(f"{symbol.name} must give a {symbol.type.kind}")
        return value
    return CORE.kinds[symbol.type.kind](value)


def _is_member(variable: Variable, values: Mapping[str, Expr]) -> Expr:
    return membership(variable, values[variable.name], tuple(arg.substitute(values) for arg in variable.args))


def declared(name: str, domain: DomainSignature, *args: Expr) -> Variable:
    """A variable of a proof. Its type rests on no fact that a definition merely declares."""
    symbol, checked = domain.declare(name, *args)
    if not symbol.is_matrix:
        symbol, _ = domain.declare(name, *map(expanded, args))
    return Variable(symbol, domain, checked)


def membership(variable: Variable, value: Expr, args: tuple[Expr, ...]) -> Expr:
    assert isinstance(variable.domain, Domain)
    sides = (operator(">=", side, ONE) for side in value.type.shape if side != ONE)
    return both(*sides, variable.domain.membership(value, args))


def own_membership(variable: Variable) -> Expr:
    statement = membership(variable, variable.symbol, variable.args)
    if not all(expanded(side).known("integer") for side in variable.symbol.type.shape):
        raise Rejected(f"a size of {variable.name} is whole only where it has a value; write it with `floor`")
    if may_be_infinite(statement):
        raise Rejected(f"the domain of {variable.name} has an end that may be infinite")
    return statement


def valued_domains(variables: Sequence[Variable], valued: Callable[[Expr], Expr] = sufficient) -> Expr:
    """Where this holds, the test of each variable's domain has a value."""
    return both(
        *(
            both(*(valued(operator("<", arg, CORE.operators["oo"]())) for arg in variable.args))
            if CORE.domains.get(variable.domain.name) is variable.domain
            else valued(_bare_membership(variable)).substitute({_BARE: variable.symbol})
            for variable in variables
        )
    )


_BARE = "a member"


def _bare_membership(variable: Variable) -> Expr:
    type = variable.symbol.type
    return membership(variable, Name(_BARE, Type(type.kind, shape=type.shape)), variable.args)


def as_fact(claim: Claim, origin: Origin, functions: tuple[Name, ...] = (), *, valued: bool = False) -> Fact:
    """A claim that is true wherever it has a value. If `valued`, it has one wherever its hypotheses hold."""
    premises = [part for hypothesis in claim.hypotheses for part in (sufficient(hypothesis), hypothesis)]
    given, has_value = both(valued_domains(claim.variables), *premises), sufficient(claim.conclusion)
    if valued:
        formula = implies(given, both(has_value, claim.conclusion))
    else:
        formula = implies(both(given, has_value), claim.conclusion)
    return Fact(formula, claim.variables, functions, frozenset({origin}))
