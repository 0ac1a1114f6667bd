import json as json_module
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from referee.cli import INTERRUPTED, options

if TYPE_CHECKING:
    from referee import Claim
    from referee.audit.claim import ClaimText
    from referee.report.screen import Row
    from referee.search import Sharpening

_GRACE_SECONDS = 0.5


def command(
    statement: Annotated[
        str, Argument(metavar="STATEMENT", help='As in "log(1 + x) <= C*sqrt(x)". With --only, an audit.')
    ],
    constant: Annotated[str, Option(metavar="NAME", help="The constant to sharpen.")] = "C",
    only: Annotated[
        str | None, Option(metavar="ID", help="A claim whose `where` names the constant.")
    ] = None,
    let: options.Let = None,
    assume: options.Assume = None,
    where: options.Where = None,
    budget: options.Budget = 5,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Find the best constant in an inequality, and the certified point that forces it."""
    options.start_workers(1)
    from referee import ClaimError
    from referee.language.parser import parse
    from referee.report.screen import Row, write
    from referee.runner.options import Options
    from referee.runner.worker import Failed, OutOfTime, shared_pool
    from referee.search.sharpening import first_guess

    if budget is None or not 0 < budget < 1e8:
        raise ClaimError("--budget must be a positive number of seconds")
    Options(seed=seed)  # Refuses a bad one.
    constant = str(parse(constant))
    claim = _claim(statement, constant, only, let or [], assume or [], where or [])
    first_guess(claim, constant)
    found, status = None, 0
    with shared_pool().worker() as worker, suppress(OutOfTime):
        try:
            for better in worker.run(
                partial(_task, claim.written, constant, budget, seed), budget + _GRACE_SECONDS
            ):
                if isinstance(better, str):
                    raise ClaimError(better)
                found = better
        except Failed as error:
            write([Row(f"the search ended early: {error}")], sys.stderr)
        except KeyboardInterrupt:
            if found is None:
                raise
            status = INTERRUPTED
    if json:
        print(json_module.dumps({"constant": constant, **(_summary(found) if found else {"bound": None})}))
    else:
        write(_rows(claim, constant, found))
    raise Exit(status)


def _claim(
    statement: str, constant: str, only: str | None, let: list[str], assume: list[str], where: list[str]
) -> "Claim":
    import referee
    from referee.language.parser import clauses, parse_abbreviation

    if only is None:
        named = any(parse_abbreviation(line).name == constant for line in clauses(where))
        guess = [] if named else [f"{constant} = 1"]
        return referee.claim(statement.strip(), let=let, assume=assume, where=[*guess, *where])
    if let or assume or where:
        raise referee.ClaimError("--let, --assume and --where go with a statement, not with --only")
    claim, *others = options.load([statement.strip()]).select(only).values()
    if others:
        raise referee.ClaimError(f"`{only}` matches {len(others) + 1} claims", "Give one id.")
    return claim


def _task(
    written: "ClaimText", constant: str, budget: float, seed: int
) -> Iterator["Sharpening | str | None"]:
    """Text says that the claim has a value almost nowhere, so that its best constant would mislead."""
    from referee.search import Effort, sharpen
    from referee.search.survey import Survey

    claim = written.read()
    gap = Survey(claim, seed).thin_part()
    yield None
    if gap:
        yield gap.explained(claim)
    else:
        yield from sharpen(claim, constant, Effort(seed=seed, deadline=time.monotonic() + budget))


def _summary(found: "Sharpening") -> dict[str, Any]:
    return {
        "bound": str(found.bound),
        "needs": {1: "more", -1: "less", 0: None}[found.direction],
        "monotone": found.is_monotone,
        "settled": found.settled,
        "statement": found.statement.to_json(),
        "witness": found.point,
    }


def _rows(claim: "Claim", constant: str, found: "Sharpening | None") -> Iterator["Row"]:
    from referee.audit.points import describe
    from referee.language import read_claim
    from referee.report.screen import Row
    from referee.report.terminal_claim import member_rows

    if found is None:
        yield Row(f"no value of {constant} was found to fail", 0, "bold yellow")
        yield Row(str(claim.statement), 1)
        return
    headlines = {
        1: f"{constant} needs to be above {found.bound}",
        -1: f"{constant} needs to be below {found.bound}",
        0: f"no value of {constant} was found that works",
    }
    if not found.is_monotone:
        headlines |= {
            1: f"{constant} = {found.bound} is too small",
            -1: f"{constant} = {found.bound} is too large",
        }
    yield Row(headlines[found.direction], 0, "bold")
    yield Row(str(found.statement), 1)
    at_bound = read_claim(found.statement, claim.scope.lexicon, is_echo=True)
    yield Row(f"is false at {describe(at_bound, found.point)}", 1)
    yield from member_rows(found.statement, found.point, 1)
    if found.direction:
        still = "the bound was still moving when the search ended; there may be no such constant"
        yield Row(
            "just past this value, the search found no violation" if found.settled else still, 1, "faint"
        )
