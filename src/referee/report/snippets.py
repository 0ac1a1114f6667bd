"""A few lines of NumPy or mpmath that reproduce a refutation. Each is run before it is offered."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from mpmath import mp

from referee.arithmetic import Precise
from referee.audit.result import Link, Point
from referee.language import Claim, Expr, Name, Scope
from referee.language.parser import parse_abbreviation
from referee.language.points import read_point
from referee.language.terms import INTEGER, Call
from referee.report.python_code import NoCode, Program, tidied
from referee.vocabulary import CORE, evaluate

_DIGITS = (None, 50, 500)
"""float64 first, as more readers know it."""
_LONGEST = 6000
_SIGNS = {"<": "<", ">": ">", "!=": "!=", "~": "!="}
"""A results file is text from outside, so even a sign is looked up."""


@dataclass(frozen=True)
class Snippet:
    code: str = ""
    """It asserts the hypotheses, prints both sides, and asserts that they compare as the report says."""
    remark: str = ""
    """What the code does not show, or why there is none."""


def snippet_for(claim: Claim, point: Point) -> Snippet:
    if not point.link or point.outcome != "violated":
        return Snippet(remark="It rests on a checked argument, which no evaluation at one point can replace.")
    if _needs_infinity(claim, point.link):
        return Snippet(remark="It turns on something being unbounded, which no finite computation can show.")
    best = Snippet(remark="A few lines of floating-point arithmetic could not give its certified values.")
    for digits in _DIGITS:
        try:
            found = _attempt(claim, point, point.link, digits)
        except NoCode as error:
            if digits and not best.code and not _is_written_in_floats(claim, point.link):
                return Snippet(remark=f"{error}.")
            continue
        if found and (not best.code or len(found.remark) < len(best.remark)):
            best = found
        if found and "hypothes" not in found.remark:
            break
    return best


def scope_at(claim: Claim, link: Link) -> Scope:
    """Reads the sides of a link, which may use the indices that it is at."""
    return claim.scope.with_variables({name: Name(name, INTEGER) for name in link.at if name != "entry"})


def sides_of(claim: Claim, link: Link) -> list[Expr]:
    return [CORE.kinds["scalar"](scope_at(claim, link).read(side)) for side in (link.left, link.right)]


def _needs_infinity(claim: Claim, link: Link) -> bool:
    if not link.sign:
        return scope_at(claim, link).read(link.text).head == "bounded"
    return any(
        value.endswith("oo")
        and any(part.head in ("sum", "prod", "integral", "limit") for part in side.walk())
        for side, value in zip(sides_of(claim, link), (link.left_value, link.right_value), strict=True)
    )


def _is_written_in_floats(claim: Claim, link: Link) -> bool:
    with suppress(NoCode):
        return bool(Program(None, {})(scope_at(claim, link).read(link.text)))
    return False


def _attempt(claim: Claim, point: Point, link: Link, digits: int | None) -> Snippet | None:
    """The code with each hypothesis that this arithmetic can confirm, if it reproduces the sides."""
    try:
        if not _reproduces(_code(claim, point, link, digits, []), link):
            return None
    except (RecursionError, SyntaxError, OverflowError):
        return None
    confirmed, skipped = [], []
    for hypothesis, text in zip(claim.hypotheses, claim.statement.assume, strict=True):
        with suppress(NoCode, RecursionError, SyntaxError, OverflowError):
            if _reproduces(_code(claim, point, link, digits, [hypothesis]), link):
                confirmed.append(hypothesis)
                continue
        skipped.append(f"`{text}`")
    code = _code(claim, point, link, digits, confirmed)
    if len(code) > _LONGEST:
        return Snippet(remark="The code would be too long to read.")
    remarks = [f"It leaves out the hypothesis {text}, which it cannot confirm." for text in skipped]
    remarks += ["The sides are exactly equal; floating point shows that only to rounding."] * (
        link.sign == "=="
    )
    return Snippet(code, " ".join(remarks))


def _code(claim: Claim, point: Point, link: Link, digits: int | None, hypotheses: list[Expr]) -> str:
    names = (a.name for a in map(parse_abbreviation, claim.statement.where) if not a.parameters)
    nodes = {claim.scope.read(name): name for name in names}
    program = Program(digits, {node: name for node, name in nodes.items() if isinstance(node, Call)})
    witness = [*_witness(claim, point, program)]
    checks = [f"assert {program(hypothesis)}" for hypothesis in hypotheses]
    for each in (*point.also, link):
        checks += (f"{program.identifier(k)} = {int(at)}" for k, at in each.at.items() if k != "entry")
        if each is link and link.sign:
            close = program.format("close", "left", "right") if link.sign == "==" else ""
            checks += map("{} = {}".format, ("left", "right"), map(program, sides_of(claim, link)))
            checks += ["print(left, right)", f"assert {close or f'left {_SIGNS[link.sign]} right'}"]
        else:
            checks.append(
                f"assert {'' if each.holds else 'not '}{program(scope_at(claim, each).read(each.text))}"
            )
    abbreviations = [f"{name} = {code}" for name, code in program.assignments.items()]
    body = "\n\n".join(
        [*program.functions.values(), "\n".join(map(tidied, witness + abbreviations + checks))]
    )
    imports = ["import numpy as np"] * ("np." in body) + [
        f"from mpmath import mp\n\nmp.dps = {digits}"
    ] * bool(digits)
    return "\n\n".join(filter(None, ["\n".join(imports), body])) + "\n"


def _witness(claim: Claim, point: Point, program: Program) -> Iterator[str]:
    values = read_point(claim, point.values)
    for variable in claim.variables:
        value, symbol = values[variable.name], variable.symbol
        if isinstance(value, list):
            code = program.array([[program(entry) for entry in row] for row in value])
        else:
            code = program.value(value, symbol.known("integer"))
        yield f"{program(symbol)} = {code}"


def _reproduces(code: str, link: Link) -> bool:
    """Whether the code runs, and its sides and their gap are the certified ones."""
    found: dict[str, Any] = {"print": lambda *values: None}
    try:
        with mp.workdps(mp.dps), np.errstate(all="ignore"):
            exec(code, found)
            if not link.sign:
                return True
            left, right = (mp.convert(np.asarray(found[side]).item()) for side in ("left", "right"))
            gap = abs(left - right)
    except Exception:
        return False
    size = max((abs(side) for side in (left, right) if mp.isfinite(side)), default=0)
    sides_agree = all(
        _is_near(side, text, 1e-10 * max(size, link.sign == "=="))
        for side, text in ((left, link.left_value), (right, link.right_value))
    )
    return sides_agree and (link.sign == "==" or _is_near(gap, link.gap, 0))


def _is_near(value: Any, certified: str, noise: Any) -> bool:
    if re.fullmatch("-?oo", certified):
        return bool(value == mp.mpf(certified.replace("oo", "inf")))
    wanted = evaluate(Scope(CORE.lexicon).read(certified), Precise(15))
    if re.fullmatch(r"[-\d.]+e-?\d+|-?\d+\.\d+", certified):
        # It has only the digits that were certain, and they may be few.
        noise += mp.mpf(10) ** Decimal(certified).as_tuple().exponent
    return bool(abs(value - wanted) <= 1e-3 * abs(wanted) + noise)
