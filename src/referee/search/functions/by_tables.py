"""Looks for a witness among all functions of a class, at one choice of the parameters after another."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count
from random import Random

from referee.arithmetic import NoValue, OutOfReach, Rigorous, Truth, Undecided, Value
from referee.arithmetic.scalars import Infinite
from referee.check import Outcome, examine
from referee.check.formulas import is_abstract
from referee.language import Claim, Expr, Variable, Witness
from referee.search.findings import Effort, Findings
from referee.search.functions.estimation import NOISE, Estimation
from referee.search.functions.gram import real
from referee.search.space import Budget
from referee.search.space.numerals import written
from referee.vocabulary import Frame, domain_of
from referee.vocabulary.domain import membership_test
from referee.vocabulary.sequences import Members

_SHARES = [Fraction(percent, 100) for percent in (100, 50, 90, 99, 75, 25, 10, 0, 1, 95, 60)]
"""How far along an interval a parameter is tried."""
_SIZES = [Fraction(size) ** sign for size in (1, 2, 4, 10) for sign in (1, -1)]
_STEPS = (0, 1, 0, 2, 1, 3, 4, 2, 5, 7, 9, 12, 15, 19)
"""How far past its least value an integer is tried, in turn."""
_MOST_FAILURES = 30


def search_by_tables(claim: Claim, effort: Effort) -> Iterator[Findings]:
    budget, random, system = Budget(effort), Random(effort.seed), Rigorous(128)
    seen, found, failures, longest = set[str](), Findings(), 0, 0
    names = [variable.name for variable in claim.variables if is_abstract(variable)]
    for attempt in count():
        if budget.over or failures > _MOST_FAILURES or (failures > 3 and not found.trials):
            return
        failures += 1
        with system.active(), suppress(NoValue, Undecided):
            texts, values = _parameters(claim, system, random, attempt)
            if str(texts) in seen:
                continue
            seen.add(str(texts))
            estimation = Estimation(claim, values, system, centred=attempt % 4 < 3)
            witness, failures = _violation(estimation, texts), 0
            budget.work += estimation.work
            budget.trials, budget.batches = budget.trials + 1, budget.batches + 4
            longest = max(longest, *(len(table.rows) for table in estimation.tables))
            covered = dict.fromkeys(names, f"any member at up to {longest} points")
            found = Findings(trials=budget.trials, witness=witness, coverage=covered)
        yield found
        if found.witness is not None:
            return


def _violation(estimation: Estimation, given: Witness) -> Witness | None:
    for goal in estimation.goals:
        if (worst := estimation.solved(goal, 0)[0]) < NOISE:
            continue
        # Rounding needs room in each constraint, and a wider margin allows shorter numbers.
        for margin in (worst / 20, worst / 500, worst / 20_000):
            violation, point = estimation.solved(goal, margin)
            for witness in estimation.witnesses(point, margin, given) if violation > worst / 10 else ():
                if examine(estimation.claim, witness, (128,)).outcome is Outcome.VIOLATED:
                    return witness
    return None


def _parameters(
    claim: Claim, system: Rigorous, random: Random, attempt: int
) -> tuple[Witness, dict[str, Value]]:
    """Simple numbers for the scalar variables. Raises `NoValue` if they miss a domain or a hypothesis."""
    texts, values = dict[str, str](), dict[str, Value]()
    frame = Frame(system, values)
    sides = {
        name for variable in claim.variables for part in variable.symbol.type.value.of for name in part.free
    }
    for variable in (v for v in claim.variables if v.symbol.type.value.kind == "scalar"):
        made = Members()
        for at, member in variable.members(lambda end: system.integer(frame(end))).items():
            if not member.within.free <= values.keys():
                raise OutOfReach("a parameter depends on a vector")
            step = 0 if variable.name in sides else _STEPS[attempt // 2 % len(_STEPS)]
            number = _chosen(member, frame, random if attempt else None, step)
            texts[member.name], made[at] = written(number), system.number(number)
            if frame.bind({member.name: made[at]})(membership_test(member)) is not Truth.TRUE:
                raise NoValue("a parameter is outside its domain")
        values[variable.name] = made if variable.symbol.is_function else made[()]
    if any(h.free <= values.keys() and frame(h) is not Truth.TRUE for h in claim.hypotheses):
        raise NoValue("a hypothesis fails")
    return texts, values


def _chosen(variable: Variable, frame: Frame, random: Random | None, step: int) -> Fraction:
    def end(term: Expr) -> Fraction | None:
        value = frame(term)
        return None if isinstance(value, Infinite) else Fraction(real(value)).limit_denominator(10**6)

    name = domain_of(variable.within).name
    low, high = map(end, variable.args) if not name[0].isalpha() else (None, None)
    if variable.symbol.known("integer"):
        whole = (1 if low is None else -(-low // 1)) + step
        return Fraction(whole if high is None else min(whole, high // 1))
    if low is None or high is None:
        size = random.choice(_SIZES) if random else Fraction(1)
        return (high - size if high is not None else size) if low is None else low + size
    shares = [x for x in _SHARES if (x < 1 or name[-1] == "]") and (x > 0 or name[0] == "[")]
    return low + (high - low) * (random.choice(shares) if random else shares[0])
