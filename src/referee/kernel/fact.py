"""A statement that is known for all values of its variables, and its instances."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from referee.kernel.connectives import TRUE, both, implies, operator
from referee.kernel.proof import Rejected
from referee.kernel.unfolding import expanded, has_calculus, hides_infinity
from referee.kernel.valued import is_plain, may_be_infinite, sufficient
from referee.language import Claim, Expr, Lambda, Name, Type, Variable
from referee.language.sizes import same_size
from referee.language.terms import APPLICATIONS, INTEGER, body_of, fresh_name, function_of, parameters_of
from referee.vocabulary import CORE, contains
from referee.vocabulary.over_domains import FOR_ALL

Origin = tuple[str, str]
"""The kind and name of something that a fact rests on: a lemma, an axiom, an oracle or a claim."""
Role = Literal["domain", "hypothesis", "value", "step"]
"""Why a fact is known: a variable's domain, a hypothesis, that the claim has a value, or a derivation."""


@dataclass(frozen=True, eq=False)
class Fact:
    formula: Expr
    variables: tuple[Variable, ...] = ()
    functions: tuple[Name, ...] = ()
    """A lemma's arbitrary functions of integers."""
    rests_on: frozenset[Origin] = frozenset()
    role: Role = "step"

    @property
    def is_given(self) -> bool:
        return self.role in ("domain", "hypothesis")

    @cached_property
    def symbols(self) -> dict[str, Name]:
        return {symbol.name: symbol for symbol in (*(v.symbol for v in self.variables), *self.functions)}

    def instance(self, given: Mapping[str, Expr]) -> Expr:
        """The fact at these values. Last variables that are left out are quantified by `all`."""
        if unknown := given.keys() - self.symbols.keys():
            raise Rejected(f"it has no variable {min(unknown)}")
        count = sum(variable.name in given for variable in self.variables)
        fixed, left = self.variables[:count], self.variables[count:]
        needed = (*self.functions, *(v.symbol for v in self.variables if v in fixed or v.symbol.is_function))
        if missing := [symbol for symbol in needed if symbol.name not in given]:
            raise Rejected(f"it needs a {'function' if missing[0].is_function else 'value'} for {missing[0]}")
        values = {name: _of_kind(value, self.symbols[name]) for name, value in given.items()}
        taken = set(self.formula.free).union(*(value.free for value in values.values()))
        taken.update(*(variable.within.free for variable in self.variables))
        parameters = []
        for variable in left:
            type = INTEGER if _is_range(variable) else variable.within.substitute(values).type.of[0]
            parameters.append(Name(fresh_name(variable.name, taken), type))
            taken.add(parameters[-1].name)
            values[variable.name] = parameters[-1]
        for name, value in values.items():
            wanted = self.symbols[name].type.value.mapped(lambda part: part.substitute(values))
            if not all(map(_same_space, wanted.of, value.type.value.of)):
                raise Rejected(f"{value} takes or gives other points than {name} does")
            sides = wanted.shape
            if not all(map(same_size, sides, shape := value.type.value.shape)):
                raise Rejected(f"{name} must be {sides[0]} x {sides[1]}, but is {shape[0]} x {shape[1]}")

        formula = self.formula.substitute(values)
        for variable, parameter in reversed(list(zip(left, parameters, strict=True))):
            test, domain = Lambda(parameter, formula), variable.within.substitute(values)
            formula = (
                CORE.binders["all"](test, *domain.args) if _is_range(variable) else FOR_ALL(test, domain)
            )
        premises = [contains(variable.within.substitute(values), values[variable.name]) for variable in fixed]
        for name in self._read_as_written(values):
            type = self.symbols[name].type.mapped(lambda part: part.substitute(values))
            premises.append(_has_a_value(values[name], type))
        return implies(both(*premises), formula)

    def _read_as_written(self, values: Mapping[str, Expr]) -> list[str]:
        """The variables whose values may come to stand inside calculus, where they must have a value."""
        if any(map(has_calculus, (self.formula, *(variable.within for variable in self.variables)))):
            return list(values)
        if not any(value.is_function and has_calculus(value) for value in values.values()):
            return []
        terms = (self.formula, *(variable.within for variable in self.variables))
        places = [node.args[1] for term in terms for node in term.walk() if node.head in APPLICATIONS]
        return [
            name
            for name, value in values.items()
            if not value.is_function or any(name in place.free for place in places)
        ]


def _same_space(a: Type, b: Type) -> bool:
    return a.kind == b.kind and all(map(same_size, a.shape, b.shape))


def _is_range(variable: Variable) -> bool:
    ends = map(expanded, variable.args)
    return variable.domain.name == ".." and all(end.known("integer") or end.head == "oo" for end in ends)


def _of_kind(value: Expr, symbol: Name) -> Expr:
    if hides_infinity(value):
        raise Rejected(f"{symbol.name} cannot be infinite")
    if value.type.arity != symbol.type.arity:
        wanted = ("no function", f"a function, given as {symbol}(k)", f"a function, given as {symbol}(i, j)")
        raise Rejected(f"{symbol.name} is {wanted[min(symbol.type.arity, 2)]}")
    kind, body = symbol.type.value.kind, body_of(value)
    if not body.is_function:
        return function_of(parameters_of(value), CORE.kinds[kind](body))
    if body.type.value.kind != kind:
        raise Rejected(f"{symbol.name} must give a {kind}")
    return value


def _has_a_value(value: Expr, type: Type) -> Expr:
    """A function must have one at each index of the family that it stands for, or else at each integer."""
    if not value.is_function:
        return sufficient(value)
    k, infinity = Name(fresh_name("k", value.free | type.free), INTEGER), operator("oo")
    each = _has_a_value(operator("apply", value, k), type.of[1])
    ends = type.ends or (operator("negate", infinity), infinity)
    return TRUE if each == TRUE else CORE.binders["all"](Lambda(k, each), *ends)


def declared(name: str, domain: Expr) -> Variable:
    """A variable of a proof. Its type rests on no fact that a definition merely declares."""
    variable = Variable.of(name, domain)
    if variable.symbol.is_function:
        # Its type would speak of members outside its range, of which a step's instance shows nothing.
        raise Rejected("a step cannot declare a family")
    return (
        variable
        if variable.symbol.is_matrix
        else replace(variable, symbol=Name(name, expanded(domain).type.of[0]))
    )


def own_membership(variable: Variable) -> Expr:
    statement = contains(variable.within, variable.symbol)
    if not all(expanded(side).known("integer") for side in variable.symbol.type.value.shape):
        raise Rejected(f"a size of {variable.name} is whole only where it has a value; write it with `floor`")
    if may_be_infinite(statement):
        raise Rejected(f"the domain of {variable.name} has an end that may be infinite")
    return statement


def valued_domains(variables: Sequence[Variable], valued: Callable[[Expr], Expr] = sufficient) -> Expr:
    """Where this holds, the test of each variable's domain has a value."""
    return both(*(_valued_domain(variable.within, variable.symbol, valued) for variable in variables))


def _valued_domain(domain: Expr, member: Expr, valued: Callable[[Expr], Expr]) -> Expr:
    if not is_plain(domain):
        bare = Name("a member", member.type.bare)
        return valued(contains(domain, bare)).substitute({bare.name: member})
    ends = domain.ends
    if not domain.indices:
        return valued(domain)
    needed = both(*map(valued, ends))
    k = Name(fresh_name(domain.indices[0].name, domain.free | member.free), INTEGER)
    each = _valued_domain(domain.at(k), operator("member", member, k, *ends), valued)
    return needed if each == TRUE else both(needed, CORE.binders["all"](Lambda(k, each), *ends))


def as_fact(claim: Claim, *origins: Origin, functions: tuple[Name, ...] = (), valued: bool = False) -> Fact:
    """A claim that is true wherever it has a value. If `valued`, it has one wherever its hypotheses hold."""
    premises = [part for hypothesis in claim.hypotheses for part in (sufficient(hypothesis), hypothesis)]
    given, has_value = both(valued_domains(claim.variables), *premises), sufficient(claim.conclusion)
    if valued:
        formula = implies(given, both(has_value, claim.conclusion))
    else:
        formula = implies(both(given, has_value), claim.conclusion)
    return Fact(formula, claim.variables, functions, frozenset(origins))
