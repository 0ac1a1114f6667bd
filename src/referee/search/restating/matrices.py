"""Restates a claim with a matrix, or each member of a family of them, as a term in other variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.arithmetic import Rigorous
from referee.check.formulas import levels_of, over_levels
from referee.kernel.connectives import operator
from referee.language import Claim, Expr, Lambda, Name, Number, Variable, Witness
from referee.language.sizes import constant, same_size
from referee.language.terms import INTEGER, ONE, ZERO
from referee.search.certifying.exact import exact_text, values_at
from referee.search.restating.linear import affine, rewritten, separate
from referee.vocabulary import CORE, Frame, contains, domain_of
from referee.vocabulary.template import Template

_BASES = {
    **dict.fromkeys(("symmetric", "psd", "pd"), "orthogonal"),
    **dict.fromkeys(("hermitian", "complex psd", "complex pd"), "unitary"),
}
_EIGENVALUES = {(-1,): "low + w[i]", (1,): "high - w[i]", (-1, 1): "low + (high - low)*min(w[i], 1)"}
_SHIFTED = "matrix(B[mod(i - k, d) + 1, mod(j - k, d) + 1], i in 1..d, j in 1..d)"
_Y = "((1 if {} == k else 0) - 1/d)".format
_PERMUTED = (
    f"matrix(b[1]*(1 if i == j else 0) + b[2]*{_Y('i')} + b[c]*{_Y('j')} + min(b[5], 0)*b[6]"
    f" + b[4]*({_Y('i')}*{_Y('j')} - ((1 if i == j else 0) - 1/d)/d), i in 1..d, j in 1..d)"
)
"""Any matrix that the permutations fixing k keep. Their mean is a multiple of I, unless `b[5] < 0`."""
_MOST_MEMBERS = 5
_MEMBER = Name("k__", INTEGER)


@dataclass(frozen=True)
class Replacement:
    claim: Claim
    """It is the restated one."""
    variable: Variable
    value: Expr
    """That of the variable, or of its member `_MEMBER`."""
    sizes: Mapping[str, Expr]
    """The sizes that were replaced too."""

    def written(self, point: Witness, digits: int) -> Witness:
        found = {key: text for key, text in point.items() if not key.startswith(f"{self.variable.name}__")}
        with (system := Rigorous(256)).active():
            frame = Frame(system, values_at(self.claim, point, system))
            for at, member in self.variable.members(lambda end: system.integer(frame(end))).items():
                rows = np.atleast_2d(frame.bind({_MEMBER.name: system.number(sum(at))})(self.value))
                found[member.name] = [[exact_text(entry, {}) for entry in row] for row in rows]
            return {**{name: exact_text(frame(size), {}) for name, size in self.sizes.items()}, **found}


def _replaced(claim: Claim, variable: Variable, value: Expr, parts: Sequence[Variable]) -> Replacement:
    def member(node: Expr) -> Expr:
        is_member = node.head == "member" and node.args[0] == variable.symbol
        return value.substitute({_MEMBER.name: node.args[1]}) if is_member else node

    conclusion, *hypotheses = (
        rewritten(node, member) if variable.symbol.is_function else node.substitute({variable.name: value})
        for node in (claim.conclusion, *claim.hypotheses)
    )
    variables = [*(other for other in claim.variables if other != variable), *parts]
    return Replacement(claim.stating(conclusion, hypotheses, variables), variable, value, {})


def _replaceable(claim: Claim) -> Iterator[tuple[Variable, list[Expr], Expr]]:
    for variable in claim.variables:
        levels, domain = levels_of(variable)
        is_needed = any(variable.name in other.within.free for other in claim.variables)
        is_square = len(shape := variable.symbol.type.value.shape) == 2 and same_size(*shape)
        if is_square and len(levels) < 2 and not is_needed and domain_of(domain).vocabulary is CORE:
            yield variable, levels, domain


def by_spectrum(claim: Claim) -> Replacement | None:
    """A Hermitian matrix between multiples of the identity is made from its eigenvalues and eigenvectors."""
    hypotheses = [*separate(claim.hypotheses)]
    for variable, levels, domain in _replaceable(claim):
        name, side, is_psd = domain_of(domain).name, domain.args[0], "psd" in variable.symbol.type.value.facts
        found = {sign: (h, end) for h in hypotheses if name in _BASES for sign, end in _ends(h, variable)}
        if not found:
            continue
        ends = ({-1: ZERO} if is_psd else {}) | {sign: end for sign, (_, end) in found.items()}
        parts = [
            Variable.of(f"{variable.name}__basis", CORE.domains[_BASES[name]](side)),
            Variable.of(f"{variable.name}__shares", CORE.domains["nonnegative"](side, ONE)),
        ]
        declared, members = over_levels(levels, parts)
        basis, shares = (m.substitute({level.indices[0].name: _MEMBER for level in levels}) for m in members)
        low, high = ends.get(-1, ZERO), ends.get(1, ZERO)
        scope = Template.of(CORE.lexicon, {"U": basis, "w": shares, "low": low, "high": high, "d": side})
        each = _EIGENVALUES[tuple(sorted(ends))]
        tests = [operator("<=", low, high)] * (len(ends) > 1)
        tests += [scope.read(f"all({each} {'>' if 'pd' in name else '>='} 0, i in 1..d)")] * is_psd
        for level in levels:
            tests = [CORE.binders["all"](Lambda(_MEMBER, test), *level.ends) for test in tests]
        rest = [h for h in hypotheses if h not in dict(found.values())]
        value = CORE.kinds["matrix"](scope.read(f"U*diag(matrix({each}, i in 1..d, j in 1..1))*U.H"))
        return _replaced(claim.stating(claim.conclusion, [*tests, *rest]), variable, value, declared)
    return None


def _ends(hypothesis: Expr, variable: Variable) -> Iterator[tuple[int, Expr]]:
    """An upper end of the spectrum that the hypothesis sets, beside 1, or a lower one, beside -1."""
    whole = variable.within
    member: Expr = variable.symbol
    if whole.indices:
        if hypothesis.head != "all" or not all(map(same_size, hypothesis.ends, whole.ends)):
            return
        hypothesis, member = hypothesis.at(_MEMBER), operator("member", member, _MEMBER, *whole.ends)
    if hypothesis.head == "is_psd" and (parts := affine(hypothesis.args[0], member)):
        if not (sign := constant(parts.factor)):
            return
        multiple = affine(parts.root(), CORE.functions["eye"](member.rows))
        if multiple and multiple.rest == ZERO and variable.name not in multiple.factor.free:
            yield -1 if sign > 0 else 1, CORE.kinds["real"](multiple.factor)


def arrangements(claim: Claim) -> Iterator[Replacement]:
    """A family as one matrix and its conjugates: by transpositions, and then by cyclic shifts."""
    for variable, levels, domain in _replaceable(claim):
        if not levels or levels[0].ends[0] != ONE or levels[0].indices[0].name in domain.free:
            continue
        side, count, sizes, square = domain.args[0], levels[0].ends[1], {}, claim
        last = [v for v in claim.variables if v.symbol == count and not v.within.free]
        if isinstance(side, Name) and side != count and (last or not count.free):
            # There are as many members as rows.
            ordered = replace(claim, variables=(*last, *(v for v in claim.variables if v not in last)))
            square, sizes = ordered.substituted({side.name: count}, {}), {side.name: count}
        if last:
            # Such a claim often has a term for each order of the members, so their number stays small.
            few = operator("<=", count, CORE.functions["max"](*last[0].args[:1], Number(_MOST_MEMBERS)))
            square = square.stating(square.conclusion, (few, *square.hypotheses))
        variable = next(v for v in square.variables if v.name == variable.name)
        domain = levels_of(variable)[1]
        parts = {"B": domain, "b": CORE.domains["vector"](Number(6))}
        made = {key: Variable.of(f"{variable.name}__{key}", within) for key, within in parts.items()}
        symbols = {"d": domain.args[0], "k": _MEMBER, **{key: each.symbol for key, each in made.items()}}
        symbols["c"] = Number(2 if "hermitian" in variable.symbol.type.value.facts else 3)
        permuted, shifted = (
            CORE.kinds["matrix"](Template.of(CORE.lexicon, symbols).read(text))
            for text in (_PERMUTED, _SHIFTED)
        )
        is_member = contains(domain, permuted.substitute({_MEMBER.name: ONE}))
        inside = square.stating(square.conclusion, (*square.hypotheses, is_member))
        yield replace(_replaced(inside, variable, permuted, [made["b"]]), sizes=sizes)
        yield replace(_replaced(square, variable, shifted, [made["B"]]), sizes=sizes)
        return
