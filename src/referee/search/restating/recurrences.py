"""A recurrence that is written as a hypothesis, restated as one that runs forwards.

Under `all(a[t + 1] <= a[t]/2, t in 1..T - 1)`, the variables become `a[1]` and a slack for each step.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from referee.kernel.connectives import operator
from referee.language import Claim, Expr, Lambda, Name, Number, Variable
from referee.language.sizes import constant, same_size
from referee.language.terms import INTEGER, ONE, ZERO, function_of, function_type
from referee.search.restating.linear import affine, rewritten, separate
from referee.search.space.ends import assumed_ends
from referee.vocabulary import CORE, contains, domain_of
from referee.vocabulary.guards import is_infinity

INDEX = Name("t__", INTEGER)
_SIDES = {"<": 1, "<=": 1, "==": 0, ">=": -1, ">": -1}
_MOST_STARTS = 8


@dataclass
class Solved:
    """A family whose later members follow from earlier ones. Its terms are in `INDEX`."""

    family: Variable
    hypothesis: Expr
    bound: Expr
    side: int
    """1 if a member is at most the bound, -1 if it is at least that, and 0 if it is equal."""
    count: int
    """How many of the first members are not bounded."""
    tests: list[Expr]
    """What must hold at each bounded member for its `step` to meet the hypothesis."""
    step: Expr = ZERO
    starts: list[Expr] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)

    def index(self, k: int) -> Expr:
        first = self.family.within.ends[0]
        return Number(first.value + k) if isinstance(first, Number) else operator("+", first, Number(k))

    def member(self, index: Expr) -> Expr:
        return operator("member", self.family.symbol, index, *self.family.within.ends)

    def for_all(self, test: Expr) -> Expr:
        return CORE.binders["all"](Lambda(INDEX, test), self.index(self.count), self.family.within.ends[1])


def solved_forwards(claim: Claim) -> tuple[Claim, list[Solved]] | None:
    """The restated claim, and the families that it no longer has."""
    hypotheses, solved = [*separate(claim.hypotheses)], dict[Expr, Solved]()
    # An equation leaves no choice, and a long bound is harder to meet by chance than a short one.
    for hypothesis in sorted(hypotheses, key=lambda h: (h.head != "all" or h.body.head != "==", -h.nodes)):
        if found := next((s for s in _solutions(claim, hypothesis) if s.family.symbol not in solved), None):
            solved[found.family.symbol] = found
    if not any(_reads(each.bound, symbol) for each in solved.values() for symbol in solved):
        return None
    for each in solved.values():
        hypotheses.remove(each.hypothesis)
        hypotheses += _give_starts(each, hypotheses, solved) + _give_step(each)
    names = {symbol: Name(f"{symbol}__", function_type(INTEGER, symbol.type.value)) for symbol in solved}
    within = partial(_read, solved, names, False)
    rules = [function_of([*names.values(), INDEX], rewritten(_rule(s), within)) for s in solved.values()]
    runs = {symbol: operator("recursion", Number(k), *rules) for k, symbol in enumerate(solved)}
    conclusion, *hypotheses = (
        rewritten(x, partial(_read, solved, runs, True)) for x in (claim.conclusion, *hypotheses)
    )
    variables = [v for v in claim.variables if v.symbol not in solved]
    variables += [v for each in solved.values() for v in each.variables]
    return claim.stating(conclusion, hypotheses, variables), [*solved.values()]


def _solutions(claim: Claim, hypothesis: Expr) -> Iterator[Solved]:
    """The hypothesis as a bound on each family whose last member it reaches. A recurrence comes first."""
    if hypothesis.head != "all" or hypothesis.body.head not in _SIDES or any(assumed_ends(hypothesis)):
        return
    found: list[Solved] = []
    for family in claim.variables:
        is_needed = any(family.name in other.within.free for other in claim.variables)
        if family.symbol.type.arity == 1 and family.name in hypothesis.body.free and not is_needed:
            shift = constant(operator("-", family.within.ends[1], hypothesis.ends[1]))
            found += filter(None, [None if shift is None else _solution(family, hypothesis, int(shift))])
    yield from sorted(found, key=lambda each: not _reads(each.bound, each.family.symbol))


def _solution(family: Variable, hypothesis: Expr, shift: int) -> Solved | None:
    """The bound on the member that lies `shift` past the index of the hypothesis."""
    count = constant(operator("-", hypothesis.ends[0], family.within.ends[0]))
    if count is None or not 0 <= count + shift <= _MOST_STARTS:
        return None
    member = operator("member", family.symbol, INDEX, *family.within.ends)

    def tidied(node: Expr) -> Expr:
        if node.head in ("+", "-") and node.known("integer") and not node.is_matrix and _lag(node) == 0:
            return INDEX
        return node

    relation = rewritten(hypothesis.at(operator("-", INDEX, Number(shift))), tidied)
    side, gap = _SIDES[relation.head], operator("-", *relation.args)
    if side and (member.is_matrix or member.known("integer") or not member.known("real")):
        return None
    for atom, inverse, direction in _invertible(gap, member):
        parts = affine(gap, atom) if atom.is_matrix == gap.is_matrix else None
        if not parts or parts.factor == ZERO or not all(_is_earlier(part, family.symbol) for part in parts):
            continue
        bound, known = parts.root(), constant(parts.factor)
        # A factor of unknown sign is taken to be positive on the side where it is written.
        sign = 1 if (known > 0 if known else atom in relation.args[0].walk()) else -1
        tests = [operator("<", *(ZERO, parts.factor)[::sign])] if side and not known else []
        if inverse:
            tests += [CORE.read("b > 0" if direction < 0 else "b >= 0", b=bound)] * (atom.head != "log")
            bound = CORE.read(inverse, b=bound, p=atom.args[-1])
        if bound.is_matrix == member.is_matrix:
            bound = CORE.kinds["real"](bound) if member.known("real") and not member.is_matrix else bound
            return Solved(family, hypothesis, bound, side * sign * direction, int(count) + shift, tests)
    return None


def _invertible(node: Expr, member: Expr) -> Iterator[tuple[Expr, str, int]]:
    """The member and monotone functions of it, each with its inverse at `b`, and 1 if it rises or else -1."""
    yield member, "", 1
    for part in node.walk() if member.known("nonnegative") and not member.is_matrix else ():
        if part.args == (member,) and part.head in ("sqrt", "log"):
            yield part, "b^2" if part.head == "sqrt" else "exp(b)", 1
        elif part.head == "^" and part.args[0] == member and (power := constant(part.args[1])):
            yield part, "b^(1/p)", 1 if power > 0 else -1
        elif part.head == "/" and part.args == (ONE, member):
            yield part, "1/b", -1


def _lag(index: Expr) -> object:
    return constant(operator("-", INDEX, index))


def _reads(node: Expr, family: Expr) -> bool:
    return str(family) in node.free


def _is_earlier(node: Expr, family: Expr) -> bool:
    """Whether each member that the node reads is at a fixed index, or before `INDEX`."""
    if not _reads(node, family):
        return True
    if node.head == "member" and node.args[0] == family:
        return not node.args[1].free or (constant(operator("-", INDEX, node.args[1])) or 0) > 0
    if len(node.indices) == 1 and len(node.ends) == 2 and not any(map(is_infinity, node.ends)):
        return all(_is_earlier(node.at(end), family) for end in node.ends)
    return node != family and all(_is_earlier(arg, family) for arg in node.args)


def _give_starts(each: Solved, hypotheses: list[Expr], solved: Mapping[Expr, Solved]) -> list[Expr]:
    """Each is a new variable, unless one of the `hypotheses` gives it. That one is then taken out."""
    tests = [operator("<=", each.index(each.count - 1), each.family.within.ends[1])]
    for k in range(each.count):
        member, domain = each.member(each.index(k)), each.family.within.at(each.index(k))
        sides = ((h, *h.args[::way]) for h in hypotheses if h.head == "==" for way in (1, -1))
        given = (
            found for found in sides if found[1] == member and not any(_reads(found[2], s) for s in solved)
        )
        if found := next(given, None):
            hypotheses.remove(found[0])
            each.starts.append(found[2])
            tests.append(contains(domain, found[2]))
        else:
            each.variables.append(Variable.of(f"{each.family.name}__{k}", domain))
            each.starts.append(each.variables[-1].symbol)
    return tests


def _give_step(each: Solved) -> list[Expr]:
    """Returns the hypotheses that are left of the bound and of the domain."""
    whole, member, side, bound = each.family.within, each.member(INDEX), each.side, each.bound
    domain, tests = whole.at(INDEX), [*each.tests]
    inward, outward = ("min", "max")[:: side or 1]
    if each.hypothesis.body.head in ("<", ">"):
        bound = CORE.read(f"x {'-' if side > 0 else '+'} (abs(x) + 1e-12)/1e6", x=bound)
    if not side:
        each.step, tests = bound, [*tests, contains(domain, member)]
    elif each.bound.head == "member" and each.bound.args[0] == each.family.symbol:
        # A monotone sequence is the least or the most so far of a free one, and so keeps that one's shape.
        each.step = CORE.functions[inward](bound, _new_family(each, "free", domain))
        tests += [contains(domain, member)] * (INDEX.name in domain.free or bound != each.bound)
    else:
        name, closed = domain_of(domain).name, dict[int, Expr]()
        if name[0].isalpha():
            tests += [contains(domain, member)] * (name != "real")
        for way, bracket, end in () if name[0].isalpha() else zip((-1, 1), name, domain.args, strict=False):
            if bracket in "()" and not is_infinity(end):
                tests.append(operator("<", *(member, end)[::way]))
            elif not is_infinity(end):
                closed[way] = end
        near = CORE.functions[inward](bound, closed[side]) if side in closed else bound
        # Most draws are positive or 0, and then leave no slack.
        slack = _new_family(each, "slack", CORE.domains["real"]())
        each.step = CORE.read(f"x {'+' if side > 0 else '-'} min(s, 0)", x=near, s=slack)
        if -side in closed:
            each.step = CORE.functions[outward](each.step, closed[-side])
            tests.append(operator("<=", *(closed[-side], bound)[::side]))
    return [each.for_all(test) for test in tests]


def _new_family(each: Solved, name: str, domain: Expr) -> Expr:
    """Declares one with a member for each step, and returns that member."""
    ends = each.index(each.count), each.family.within.ends[1]
    each.variables.append(
        Variable.of(f"{each.family.name}__{name}", operator("family", Lambda(INDEX, domain), *ends))
    )
    return operator("member", each.variables[-1].symbol, INDEX, *ends)


def _rule(each: Solved) -> Expr:
    """A recursion needs a start, so a family with none is given one that is never read."""
    sides = each.step.type.shape
    starts = dict(enumerate(each.starts)) or {-1: CORE.functions["zeros"](*sides) if sides else ZERO}
    rule = operator("provided", each.step, operator(">", INDEX, each.index(min(starts))))
    for k, start in starts.items():
        rule = operator("if", start, operator("==", INDEX, each.index(k)), rule)
    return rule


def _read(
    solved: Mapping[Expr, Solved], sequences: Mapping[Expr, Expr], is_outside: bool, node: Expr
) -> Expr:
    """A member of a solved family as a term of its sequence."""
    if node.head != "member" or not (each := solved.get(node.args[0])):
        return node
    index, first, last = node.args[1:]
    for k, start in enumerate(each.starts):
        if same_size(index, each.index(k)):
            return start
    term = operator("apply", sequences[node.args[0]], index)
    inside = operator("and", operator("<=", first, index), operator("<=", index, last))
    return operator("provided", term, inside) if is_outside else term
