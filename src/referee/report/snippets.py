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
from referee.audit.witness_text import indices_of, rules_of
from referee.check.formulas import is_abstract
from referee.check.witness import examine
from referee.language import Claim, Expr, Name, Scope, Type
from referee.language.parser import parse_abbreviation
from referee.language.points import Written, read_point
from referee.language.terms import INTEGER, Call
from referee.report.python_code import NoCode, Program, tidied
from referee.report.python_members import Members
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
    members = Members(claim, point.values)
    needed = cache(partial(_needed_terms, members))
    for digits in _DIGITS:
        try:
            found = _attempt(claim, partial(_code, members, point, point.link, digits, needed), point.link)
        except NoCode as error:
            if digits and not best.code and not _is_written_in_floats(members, point.link):
                return Snippet(remark=f"{error}.")
            continue
        if found and (not best.code or len(found.remark) < len(best.remark)):
            best = found
        if found and "hypothes" not in found.remark:
            break
    return best


def scope_at(claim: Claim, link: Link) -> Scope:
    """Reads the sides of a link, which may use the indices that it is at."""
    binders = (node for node in claim.conclusion.walk() if node.head in ("for_all", "exists"))
    indices = {node.indices[0].name: node.indices[0] for node in binders if str(node.indices[0]) in link.at}
    names = {name: indices.get(name, Name(name, INTEGER)) for name in link.at if name != "entry"}
    return claim.scope.with_variables({k: x for k, x in names.items() if k not in claim.scope.variables})


def places_of(claim: Claim, link: Link, text: str) -> dict[str, Expr]:
    """The values of the indices that `text` uses. A link also says where each of its optima is attained."""
    scope = scope_at(claim, link)
    used = scope.read(text).free - claim.scope.variables.keys()
    values = {name: Scope(CORE.lexicon).read(at) for name, at in link.at.items() if name in used}
    return {name: CORE.kinds[scope.variables[name].type.kind](value) for name, value in values.items()}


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


def _is_written_in_floats(members: Members, link: Link) -> bool:
    with suppress(NoCode):
        return bool(Program(None, {}, members=members)(scope_at(members.claim, link).read(link.text)))
    return False


def _needed_terms(members: Members, sequence: Expr) -> list[int]:
    """The indices at which the claim reads a recurrence, at this point."""
    frame, sequence = examine(*members.in_numbers).frame, sequence.substitute(members.formulas)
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
    members: Members,
    point: Point,
    link: Link,
    digits: int | None,
    needed: Callable[[Expr], list[int]],
    hypotheses: list[Expr],
) -> str:
    claim = members.claim
    lines = map(parse_abbreviation, claim.statement.where)
    names = (line.name for line in lines if not (line.parameters or line.index))
    nodes = {claim.scope.read(name): name for name in names}
    nodes = {node: name for node, name in nodes.items() if isinstance(node, Call)}
    program = Program(digits, nodes, needed, members)
    for variable in claim.variables:
        program.identifier(variable.name, "value" if is_abstract(variable) else None)
    checks = [f"assert {program(hypothesis)}" for hypothesis in hypotheses]
    for each in (*point.also, link):
        checks += (
            f"{program.identifier(k)} = {program(x)}" for k, x in places_of(claim, each, each.text).items()
        )
        if each is link and link.sign:
            close = program.format("close", "left", "right") if link.sign == "==" else ""
            checks += map("{} = {}".format, ("left", "right"), map(program, sides_of(claim, link)))
            checks += ["print(left, right)", f"assert {close or f'left {_SIGNS[link.sign]} right'}"]
        else:
            checks.append(
                f"assert {'' if each.holds else 'not '}{program(scope_at(claim, each).read(each.text))}"
            )
    # Only now is it known which parameters of the formulas are needed.
    witness = [*_witness(members, program)]
    statements = [*map(tidied, witness), *program.preparations.values(), *map(tidied, checks)]
    body = "\n\n".join([*program.functions.values(), "\n".join(statements)])
    imports = {
        "from functools import cache": "@cache" in body,
        "from itertools import permutations": "permutations(" in body,
        "import numpy as np": "np." in body,
        f"from mpmath import mp\n\nmp.dps = {digits}": digits,
    }
    return "\n\n".join(filter(None, ["\n".join(filter(imports.get, imports)), body])) + "\n"


def _witness(members: Members, program: Program) -> Iterator[str]:
    """A family is a dictionary, so that its members keep their indices."""

    def written(value: Written, type: Type) -> str:
        if isinstance(value, list):
            table = program.array([[program(entry) for entry in row] for row in value])
            return table if type.shape else f"{table}[0, 0]"
        if type.shape and not value.is_matrix:
            return program.array([[program(value)]])
        return program.value(CORE.kinds[type.kind](value), "integer" in type.facts)

    claim, point = members.in_numbers
    values, wanted = read_point(claim, point), {*members.claim.scope.variables, *program.names}
    for variable in (variable for variable in claim.variables if variable.name in wanted):
        name, type = program(variable.symbol), variable.symbol.type.value
        if not variable.symbol.is_function:
            yield f"{name} = {written(values[variable.name], type)}"
            continue
        yield f"{name} = {{}}"
        rules = rules_of(point, variable.name) if variable.symbol.type.arity == 1 else []
        for key, text, span in rules:
            t = Name("t", INTEGER)
            term = written(Scope(CORE.lexicon, {"t": t}).read(text), type)
            if span:
                yield f"{name} |= {{{program(t)}: {term} for {program(t)} in {span}}}"
            else:
                yield f"{name}{[*indices_of(key)]} = {term}"
        for key, value in () if rules else values.items():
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
