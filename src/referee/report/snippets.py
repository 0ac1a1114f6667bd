"""A few lines of NumPy or mpmath that reproduce a refutation. Each is run before it is offered."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from typing import Any

import numpy as np
from mpmath import mp

from referee.arithmetic import Precise
from referee.audit.result import Link, Point
from referee.check.witness import examine
from referee.language import Claim, Expr, Name, Scope, Type
from referee.language.parser import parse_abbreviation
from referee.language.points import Written, read_point
from referee.language.terms import INTEGER, Call
from referee.report.python_code import NoCode, Program, tidied
from referee.vocabulary import CORE, evaluate

_DIGITS = (None, 50, 500)
"""float64 is tried first, as more readers know it."""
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
    needed = cache(partial(_needed_terms, claim, point))
    for digits in _DIGITS:
        try:
            found = _attempt(claim, partial(_code, claim, point, point.link, digits, needed), point.link)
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


def _needed_terms(claim: Claim, point: Point, sequence: Expr) -> list[int]:
    """The indices at which the claim reads a recurrence, at this point."""
    frame = examine(claim, point.values).frame
    return frame(sequence).computed() if frame and sequence.free <= frame.values.keys() else []


def _attempt(claim: Claim, code_with: Callable[[list[Expr]], str], link: Link) -> Snippet | None:
    """The code with each hypothesis that this arithmetic can confirm, if it reproduces the sides."""
    try:
        if not _reproduces(code_with([]), link):
            return None
    except (RecursionError, SyntaxError, OverflowError):
        return None
    confirmed, skipped = [], []
    for hypothesis, text in zip(claim.hypotheses, claim.statement.assume, strict=True):
        with suppress(NoCode, RecursionError, SyntaxError, OverflowError):
            if _reproduces(code_with([hypothesis]), link):
                confirmed.append(hypothesis)
                continue
        skipped.append(f"`{text}`")
    code = code_with(confirmed)
    if len(code) > _LONGEST:
        return Snippet(remark="The code would be too long to read.")
    remarks = [f"It leaves out the hypothesis {text}, which it cannot confirm." for text in skipped]
    remarks += ["The sides are exactly equal; floating point shows that only to rounding."] * (
        link.sign == "=="
    )
    return Snippet(code, " ".join(remarks))


def _code(
    claim: Claim,
    point: Point,
    link: Link,
    digits: int | None,
    needed: Callable[[Expr], list[int]],
    hypotheses: list[Expr],
) -> str:
    lines = map(parse_abbreviation, claim.statement.where)
    names = (line.name for line in lines if not (line.parameters or line.index))
    nodes = {claim.scope.read(name): name for name in names}
    program = Program(digits, {node: name for node, name in nodes.items() if isinstance(node, Call)}, needed)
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
    statements = [*map(tidied, witness), *program.preparations.values(), *map(tidied, checks)]
    body = "\n\n".join([*program.functions.values(), "\n".join(statements)])
    imports = {
        "from functools import cache": "@cache" in body,
        "import numpy as np": "np." in body,
        f"from mpmath import mp\n\nmp.dps = {digits}": digits,
    }
    return "\n\n".join(filter(None, ["\n".join(filter(imports.get, imports)), body])) + "\n"


def _witness(claim: Claim, point: Point, program: Program) -> Iterator[str]:
    """A family is a dictionary, so that its members keep their indices."""

    def written(value: Written, type: Type) -> str:
        if isinstance(value, list):
            table = program.array([[program(entry) for entry in row] for row in value])
            return table if type.shape else f"{table}[0, 0]"
        if type.shape and not value.is_matrix:
            return program.array([[program(value)]])
        return program.value(CORE.kinds[type.kind](value), "integer" in type.facts)

    values = read_point(claim, point.values)
    for variable in claim.variables:
        name, type = program(variable.symbol), variable.symbol.type.value
        if not variable.symbol.is_function:
            yield f"{name} = {written(values[variable.name], type)}"
            continue
        yield f"{name} = {{}}"
        for key, value in values.items():
            # A results file is text from outside, so only digits are copied from a key.
            if member := re.fullmatch(rf"{re.escape(variable.name)}(\[[-0-9, ]+\])", key):
                yield f"{name}{member[1]} = {written(value, type)}"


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
