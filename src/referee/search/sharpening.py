"""The best constant in an inequality, and the point that forces it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import cached_property
from itertools import count, islice, product

from referee.arithmetic import Floats, NoValue, Undecided
from referee.check import Outcome, examine
from referee.check.formulas import is_abstract
from referee.language import Claim, ClaimError, Expr, Statement, Witness, did_you_mean, read_claim
from referee.language.parser import parse, parse_abbreviation
from referee.search.certifying.certifier import QUICK
from referee.search.engine import in_floats, interleave
from referee.search.findings import Effort
from referee.search.functions.by_tables import search_by_tables
from referee.search.functions.models import Model, models
from referee.search.optimising.methods import maximise_violation
from referee.search.sampling.explorer import Explorer
from referee.search.shrinking.shrinker import Shrinker
from referee.search.space import Candidate, SameChoices
from referee.vocabulary import evaluate

DIGITS = 8
_WORKING = Context(prec=DIGITS + 4)
_ROUNDS = 6
_FIRST_TRIALS = 100
_GAIN = Decimal("1e-4")
"""A table is harder to read than a formula, so it must give a bound that is better by this share."""
_PRODUCTS = ("*", "@", "scale")
_LINEAR = {"+", "-", "negate", "as_real", "as_scalar", "as_matrix", "tr"}
_LINEAR |= {"<", "<=", ">", ">=", "is_psd", "and"}
"""The linear words, and the statements that hold on a convex set."""


@dataclass(frozen=True)
class Sharpening:
    """With the constant at `bound`, the claim is certified to be false at `point`."""

    bound: Decimal
    point: Witness
    statement: Statement
    """The claim with the constant at `bound`."""
    direction: int
    """1 if the constant must be larger than `bound`, and -1 if smaller. 0 if that way ends nowhere."""
    settled: bool = False
    """Whether a further search, just past the bound, found no violation."""
    is_monotone: bool = False
    """Whether the point is shown to break the claim at every worse value too."""


def sharpen(claim: Claim, constant: str, effort: Effort) -> Iterator[Sharpening]:
    """Ever better bounds on `constant`, an abbreviation of the claim whose value is a first guess.

    It yields nothing if no value of the constant is found to fail.
    """
    claims = _Parametrised(claim, constant, effort)
    return _over_all_kinds(claims) if any(map(is_abstract, claim.variables)) else _sharpened(claims)


def _over_all_kinds(claims: "_Parametrised") -> Iterator[Sharpening]:
    """The best bound from any kind of formula, which tables may then raise."""
    best, effort, kinds = None, claims.effort, len([*models(claims.claim)])
    for k in range(kinds):
        deadline = effort.deadline and (now := time.monotonic()) + (effort.deadline - now) / (kinds + 1 - k)
        within = _InModel(claims.claim, claims.constant, replace(effort, deadline=deadline), k)
        for found in _sharpened(within):
            if best is None or (found.bound - best.bound) * best.direction >= 0:
                point, statement = (
                    within.model(found.bound).witness(found.point),
                    claims.at(found.bound).statement,
                )
                if claims.fails(point, found.bound):
                    best = replace(found, point=point, statement=statement, settled=False)
                    yield best
    for _ in range(_ROUNDS):
        if best and not best.direction:
            return
        value = best.bound + best.direction * (abs(best.bound) or 1) * _GAIN if best else claims.guess
        witness = next((f.witness for f in search_by_tables(claims.at(value), effort) if f.witness), None)
        if witness is None:
            yield from [replace(best, settled=not claims.is_late)] if best else []
            return
        direction, failing, _ = claims.edge(witness, value, best.direction if best else 0)
        best = claims.sharpening(failing, witness, direction)
        yield best


def _sharpened(claims: "_Parametrised") -> Iterator[Sharpening]:
    # Each value gets a few trials first, or the values that hold would use up the time.
    tries = product((_FIRST_TRIALS, claims.effort.trials), _first_values(claims.guess))
    found = next(filter(None, (claims.violation(value, trials) for trials, value in tries)), None)
    best, direction = None, 0
    for _ in range(_ROUNDS):
        if found is None:
            break
        # Dinkelbach's iteration: the worst point for one value of the constant gives the next value.
        for _ in range(_ROUNDS):
            value, point, witness = found
            direction, failing, passing = claims.edge(witness, value, direction)
            best = claims.sharpening(failing, witness, direction)
            yield best
            if not direction:
                return
            found = claims.worst(failing, point) or (failing, point, witness)
            if abs(failing - value) <= abs(value).scaleb(-DIGITS - 1):
                break
        point = found[1]
        found = claims.violation(passing + direction * max(abs(passing), Decimal("1e-6")).scaleb(-DIGITS))
    if best:
        yield replace(best, point=claims.simplest(best, point), settled=found is None and not claims.is_late)


def first_guess(claim: Claim, constant: str) -> Decimal:
    """The constant's value in the claim. Raises `ClaimError` if it is not one that can be sharpened."""
    lines = [*map(parse_abbreviation, claim.statement.where)]
    abbreviations = [line.name for line in lines if not line.index]
    if constant not in abbreviations:
        remedy = did_you_mean(constant, abbreviations, f"Name it in `where`, as in `{constant} = 1`.")
        raise ClaimError(f"the claim has no constant called `{constant}`", remedy)
    texts = [parse(claim.statement.states), *(line.body for line in lines)]
    if not any(constant in text.names() for text in texts):
        raise ClaimError(f"the statement does not use `{constant}`", "Name the constant with `--constant`.")
    node = claim.scope.read(constant)
    if node.free or node.type.kind != "scalar" or not node.known("real"):
        raise ClaimError(f"`{constant}` must be a real number that depends on no variable")
    with suppress(NoValue, Undecided):
        if (guess := _WORKING.create_decimal(repr(evaluate(node, Floats()).item()))).is_finite():
            return guess
    return Decimal(1)


def _is_linear(node: Expr, name: str) -> bool:
    if node.head == "implies":
        return name not in node.args[0].free and _is_linear(node.args[1], name)
    varying = [arg for arg in node.operands if name in arg.free]
    if node.head in _PRODUCTS:
        return len(varying) < 2 and all(_is_linear(arg, name) for arg in varying)
    if node.head == "/" or node.indices:
        keeps = node.head in ("/", "sum", "all") and not any(name in arg.free for arg in node.args[1:])
        return not varying or (keeps and _is_linear(node.operands[0], name))
    return not varying or (node.head in _LINEAR and all(_is_linear(arg, name) for arg in varying))


def _first_values(guess: Decimal) -> list[Decimal]:
    return list(dict.fromkeys([guess, guess / 2, 2 * guess, *map(Decimal, ("0", "-1", "1e6", "-1e6"))]))


_Violation = tuple[Decimal, Candidate, Witness]


class _Parametrised:
    """A claim at each value of its constant."""

    def __init__(self, claim: Claim, constant: str, effort: Effort) -> None:
        self.claim, self.constant, self.effort = claim, constant, effort
        self._names = [parse_abbreviation(line).name for line in claim.statement.where]
        self.guess = first_guess(claim, constant)
        self._seeds = count(effort.seed)
        self._seconds = effort.deadline and (effort.deadline - time.monotonic()) / 3

    @property
    def is_late(self) -> bool:
        return self.effort.deadline is not None and time.monotonic() > self.effort.deadline

    def at(self, value: Decimal) -> Claim:
        statement = self.claim.statement
        lines = zip(self._names, statement.where, strict=True)
        where = tuple(f"{name} = {value}" if name == self.constant else line for name, line in lines)
        return read_claim(replace(statement, where=where), self.claim.scope.lexicon, is_echo=True)

    @cached_property
    def is_monotone(self) -> bool:
        """If the constant enters linearly, the values that mend a point form an interval."""
        statement, name = self.claim.statement, self.constant
        where = tuple(line for other, line in zip(self._names, statement.where, strict=True) if other != name)
        with suppress(ClaimError):
            varied = replace(statement, let=(f"{name} in real", *statement.let), where=where)
            claim = read_claim(varied, self.claim.scope.lexicon, is_echo=True)
            others = (*claim.hypotheses, *(arg for variable in claim.variables for arg in variable.args))
            return not any(name in other.free for other in others) and _is_linear(claim.conclusion, name)
        return False

    def _explorer(self, value: Decimal, trials: int | None = None) -> Explorer:
        deadline = self.effort.deadline and min(self.effort.deadline, time.monotonic() + (self._seconds or 0))
        effort = replace(self.effort, seed=next(self._seeds), deadline=deadline)
        return Explorer(self.at(value), replace(effort, trials=trials or effort.trials))

    def violation(self, value: Decimal, trials: int | None = None) -> _Violation | None:
        explorer = self._explorer(value, trials)
        _run(interleave(explorer))
        return self._maximised(explorer, value) if explorer.certifier.worst else None

    def worst(self, value: Decimal, start: Candidate) -> _Violation | None:
        return self._maximised(self._resumed(value, start), value)

    def _resumed(self, value: Decimal, start: Candidate) -> Explorer:
        explorer, old = self._explorer(value), start.layout
        with Floats().active():
            layout = explorer.problem.layout(SameChoices(old.sizes, old.forms), old.reach, old.roles)
            explorer.certifier.certify(Candidate(layout, start.row))
        return explorer

    def _maximised(self, explorer: Explorer, value: Decimal) -> _Violation | None:
        certifier = explorer.certifier
        _run(maximise_violation(explorer, 0.2, digits=DIGITS))
        worst = certifier.findings.worst
        return (value, certifier.worst, worst.point) if certifier.worst and worst else None

    def simplest(self, best: Sharpening, start: Candidate) -> Witness:
        explorer = self._resumed(best.bound, start)
        if not explorer.certifier.counterexample:
            return best.point
        _run(Shrinker(explorer, explorer.certifier.counterexample, 0.5).steps())
        return explorer.certifier.findings.witness or best.point

    def fails(self, witness: Witness, value: Decimal) -> bool:
        return examine(self.at(value), witness, QUICK).outcome is Outcome.VIOLATED

    def edge(self, witness: Witness, failing: Decimal, direction: int) -> tuple[int, Decimal, Decimal]:
        """The way to move the constant to mend the point, the last value that fails, and the next."""
        unit = abs(failing) or Decimal(1)
        tries = (
            (way, _WORKING.plus(failing + way * unit.scaleb(power)))
            for power in (-DIGITS - 1, -5, -2, 0, 2, 6, 12, 30, 100, 700)
            for way in ([direction] if direction else [1, -1])
        )
        direction, passing = next((pair for pair in tries if not self.fails(witness, pair[1])), (0, failing))
        for _ in range(80):
            apart = failing * passing > 0 and not 0.1 < failing / passing < 10
            middle = (failing * passing).sqrt().copy_sign(failing) if apart else (failing + passing) / 2
            if (middle := _WORKING.plus(middle)) in (failing, passing) or self.is_late:
                break
            failing, passing = (middle, passing) if self.fails(witness, middle) else (failing, middle)
        return direction, failing, passing

    def sharpening(self, failing: Decimal, witness: Witness, direction: int) -> Sharpening:
        bound = Context(DIGITS, ROUND_FLOOR if direction > 0 else ROUND_CEILING).plus(failing).normalize()
        bound = bound if self.fails(witness, bound) else failing.normalize()
        bound = bound + 0 if bound.adjusted() < 12 else bound
        return Sharpening(bound, witness, self.at(bound).statement, direction, is_monotone=self.is_monotone)


class _InModel(_Parametrised):
    """With one kind of formula for each function and set."""

    def __init__(self, claim: Claim, constant: str, effort: Effort, position: int) -> None:
        super().__init__(claim, constant, effort)
        self.position = position

    def model(self, value: Decimal) -> Model:
        return next(islice(models(super().at(value)), self.position, None))

    def at(self, value: Decimal) -> Claim:
        return self.model(value).claim


def _run(steps: Iterator[None]) -> None:
    for _ in in_floats(steps):
        pass
