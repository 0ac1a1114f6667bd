"""Whether a claim has a value at ordinary points, or only on a thin part of its domain.

`eig_min(A)` of a real matrix has one only if A is symmetric. What holds wherever it has a value is then no
theorem about all matrices. A mistake here makes a verdict `undecided`, or leaves it with its condition.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from referee.arithmetic import Floats
from referee.check import Outcome, examine
from referee.check.formulas import is_abstract
from referee.kernel.connectives import TRUE, both, conjuncts, implies, linked, operator
from referee.kernel.valued import in_plain_terms, sufficient
from referee.language import Claim, Expr, Lambda, Name, Witness
from referee.language.terms import ZERO
from referee.search.certifying.certifier import QUICK, Certification, Certifier
from referee.search.engine import search
from referee.search.findings import Effort, Findings
from referee.search.functions.models import models
from referee.search.sampling.ordinary import ordinary_points
from referee.search.space import FAILURES, Budget, Candidate, Problem
from referee.search.space.projection import shortened
from referee.vocabulary import CORE
from referee.vocabulary.guards import AS_HERMITIAN, AS_INTEGER, AS_REAL, is_infinity

_EXAMINED = 3
_TRIALS = 300


@dataclass(frozen=True)
class ThinPart:
    """A part of a claim that has a value at most on a thin set."""

    part: Expr
    reason: str
    """What happens at ordinary points."""
    missing: Expr | None = None
    """The condition for its value that fails there."""

    def explained(self, claim: Claim) -> str:
        missing = f" The missing hypothesis is `{claim.show(self.missing)}`." if self.missing else ""
        return (
            f"`{claim.show(self.part)}` was found to have a value at most on a thin part of the domain. "
            f"At ordinary points, {self.reason}.{missing} Narrow the domain in `let`, or add to `assume`."
        )


class Survey:
    def __init__(self, claim: Claim, seed: int) -> None:
        self.claim, self.seed, self.hypotheses = claim, seed, conjuncts(both(*claim.hypotheses))
        self._notable: list[Witness] = []

    def thin_part(self) -> ThinPart | None:
        with Floats().active():
            thin = self._in_domains() or self._in_all(self.hypotheses, [])
            return thin or self._in(self.claim.conclusion, self.hypotheses)

    def notable_points(self) -> Iterator[Witness]:
        """After `thin_part`, points that the main search may pass over, as floats give them no value."""
        yield from self._notable
        plain = [hypothesis for hypothesis in self.hypotheses if _is_total(hypothesis)]
        if others := [hypothesis for hypothesis in self.hypotheses if hypothesis not in plain]:
            has_values = both(*(CORE.functions["iff"](other, other) for other in others))
            point = self._search(self.claim.stating(has_values, plain)).no_value
            yield from [] if point is None else [point]

    def _in_domains(self) -> ThinPart | None:
        for position, variable in enumerate(self.claim.variables):
            earlier = self.claim.variables[:position]
            names = {other.name for other in earlier}
            given = [part for part in self.hypotheses if part.free <= names and _is_total(part)]
            for end, has_value in _ends(variable.within):
                claim = self.claim.stating(has_value, given, earlier)
                if not _is_total(has_value) and (thin := self._thin(claim, end)):
                    return thin
        return None

    def _in_all(self, statements: list[Expr], given: list[Expr]) -> ThinPart | None:
        """One may give another its value, as `A == A.T` does for `eig_min(A) > 0`, in either order."""
        pending = sorted(conjuncts(both(*statements)), key=lambda part: not _is_total(part))
        given, thin_parts = [*given], dict[Expr, ThinPart]()
        while len(thin_parts) < len(pending):
            part = next(part for part in pending if part not in thin_parts)
            if thin := self._in(part, given):
                thin_parts[part] = thin
            else:
                pending.remove(part)
                given.append(part)
                thin_parts.clear()
        return next(iter(thin_parts.values()), None)

    def _in(self, statement: Expr, given: list[Expr]) -> ThinPart | None:
        """Each branch is surveyed among the points that reach it."""
        if _is_total(statement):
            return None
        match statement.head, statement.args:
            case "and", parts:
                return self._in_all([*parts], given)
            case "not", (part,):
                return self._in(part, given)
            case "implies", (premise, conclusion):
                return self._in(premise, given) or self._in(conclusion, [*given, premise])
            case "or", (first, *others):
                rest = operator("or", *others) if len(others) > 1 else others[0]
                return self._in(first, given) or self._in(rest, [*given, _denied(first)])
        return self._thin(self.claim.stating(statement, _linked(statement, given, self.claim)), statement)

    def _thin(self, claim: Claim, part: Expr) -> ThinPart | None:
        if any(map(is_abstract, claim.variables)):
            model = next(models(claim), None)
            return self._thin(model.claim, part) if model else None
        if not claim.variables:
            return None
        condition = in_plain_terms(claim.conclusion)
        for leaf, around in _leaves(condition):
            # An equation that fails anywhere holds on a thin set at most, however rare the points.
            whole, guard = _within(leaf, around), _guard(leaf)
            if guard and (point := self._search(claim.stating(whole, claim.hypotheses)).witness):
                found = examine(claim.stating(_within(operator("==", guard, guard), around), ()), point)
                return ThinPart(part, found.reason, leaf if leaf.free <= claim.conclusion.free else whole)
        result = self._at_ordinary_points(claim)
        if result is None:
            return None
        if result.outcome is not Outcome.NO_VALUE or result.witness is None:
            return ThinPart(part, "it could not be evaluated")
        for leaf, around in _leaves(condition):
            whole = _within(leaf, around)
            if examine(claim.stating(whole, ()), result.witness, QUICK).outcome is Outcome.VIOLATED:
                # A set that is small, and yet has an inside, is not thin.
                inside = whole == leaf and _strictly(leaf)
                if inside and self._search(claim.stating(operator("not", inside), claim.hypotheses)).witness:
                    return None
                return ThinPart(part, result.reason, whole)
        return ThinPart(part, result.reason)

    def _at_ordinary_points(self, claim: Claim) -> Certification | None:
        """What the checker says at one of them, unless some have a value or none was found."""
        problem = Problem(claim, Budget(Effort()), self.seed)
        certifier, unvalued, is_valued, checked = Certifier(problem), list[Candidate](), False, 0
        for turn, (layout, rows, has_value) in enumerate(ordinary_points(problem)):
            unvalued += (Candidate(layout, row) for row in rows[~has_value][:1])
            is_valued |= bool(has_value.mean() > 0.5)
            # Floats take a number that has underflowed for real, and a huge one for whole.
            for row in rows[has_value][: 0 if is_valued else _EXAMINED]:
                checked += 1
                result = certifier.certify(Candidate(layout, row), QUICK[:1], problem.budget.total)
                is_valued |= checked > _EXAMINED or result.outcome is not Outcome.NO_VALUE
            if is_valued and (turn or unvalued):
                break
        found = None
        for point in sorted(unvalued, key=lambda point: point.layout.width)[:_EXAMINED]:
            with suppress(*FAILURES):
                # Only a short point is worth showing, and only the point itself is sure to be ordinary.
                rows = shortened(problem, point)
                for row in rows[:2] if problem.equations else rows[[1, -1]]:
                    found = certifier.certify(Candidate(point.layout, row), QUICK[:1], problem.budget.total)
                    is_notable = found.outcome in (Outcome.NO_VALUE, Outcome.VIOLATED)
                    if is_notable and found.witness is not None and claim.variables == self.claim.variables:
                        self._notable.append(found.witness)
                    if found.outcome is Outcome.NO_VALUE:
                        return None if is_valued else found
                is_valued |= bool(found and found.outcome in (Outcome.HOLDS, Outcome.TIED, Outcome.VIOLATED))
        return None if is_valued or not unvalued else found or Certification(Outcome.UNSURE)

    def _search(self, claim: Claim) -> Findings:
        *_, found = search(claim, Effort(seed=self.seed, trials=_TRIALS))
        return found


def _is_total(node: Expr) -> bool:
    return sufficient(node) == TRUE or in_plain_terms(node) == TRUE


def _ends(domain: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each argument of a domain, and a statement that has a value just where that has one."""
    for end in domain.operands:
        if end.type.kind == "domain" and not domain.indices:
            yield from _ends(end)
        elif end.type.kind == "domain":
            for inner, each in _ends(end):
                yield inner, CORE.binders["all"](Lambda(domain.indices[0], each), *domain.ends)
        elif end.type.kind in ("scalar", "matrix") and not is_infinity(end):
            yield end, operator("==", end, end)


def _denied(statement: Expr) -> Expr:
    """The negation, written as an equation if it is one, so that points can be moved onto it."""
    if statement.head == "!=":
        return operator("==", *statement.args)
    return statement.args[0] if statement.head == "not" else operator("not", statement)


def _linked(statement: Expr, given: list[Expr], claim: Claim) -> list[Expr]:
    """The statements that bear on the statement's variables. The rest would only turn points away."""
    links = [part.free for part in given]
    links += (frozenset({v.name}).union(*(arg.free for arg in v.args)) for v in claim.variables)
    names = linked(statement.free, links)
    return [part for part in given if part.free & names]


def _leaves(condition: Expr) -> Iterator[tuple[Expr, list[Expr]]]:
    """Each single requirement, and the implications and quantifiers around it, from the inside out."""
    for part in conjuncts(condition):
        if part.head in ("implies", "all"):
            inner = part.body if part.indices else part.args[1]
            yield from ((leaf, [*around, part]) for leaf, around in _leaves(inner))
        else:
            yield part, []


def _within(statement: Expr, around: list[Expr]) -> Expr:
    for outer in around:
        statement = outer.over(statement) if outer.indices else implies(outer.args[0], statement)
    return statement


def _guard(requirement: Expr) -> Expr | None:
    """The guard that asks for this equation, unless the variables' own kinds may meet it on an open set."""
    if requirement.head != "==":
        return None
    (left, right), names = requirement.args, [node for node in requirement.walk() if isinstance(node, Name)]
    if right.head == "H":
        return AS_HERMITIAN(left)
    if left.head == "im" and not all("real" in name.type.value.facts for name in names):
        return AS_REAL(*left.args)
    is_continuous = left.head == "floor" and not all("integer" in name.type.value.facts for name in names)
    return AS_INTEGER(*left.args) if is_continuous else None


def _strictly(requirement: Expr) -> Expr | None:
    if strict := {"<": "<", "<=": "<", ">": ">", ">=": ">", "!=": "!="}.get(requirement.head):
        return operator(strict, *requirement.args)
    if requirement.head == "is_psd" and requirement.args[0].known("hermitian"):
        return operator(">", CORE.functions["eig_min"](*requirement.args), ZERO)
    return None
