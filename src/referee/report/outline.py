"""A proof as a person would write it: the lines that carry the idea, with the routine ones set apart.

A line carries the idea if it has a theorem or a claim for a reason, or is an induction, a case, a choice, a
certificate, or an inequality that the solver had to decide. It is routine if the conclusion does not rest on
it, if it is a side condition, or if it follows from other lines by algebra. No verdict rests on an outline.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, groupby
from typing import NamedTuple

from referee.check import Proof, standard_theory
from referee.kernel.certificate import RULE as CERTIFICATE
from referee.kernel.checker import opening
from referee.kernel.proof import Step, Use
from referee.language import ClaimError, Scope, Statement, read_claim
from referee.language.syntax import Syntax
from referee.report.certificates import explained
from referee.report.reasons import INDUCTION, Math, Reason, Words, is_named, listed, reason_for, shortened
from referee.report.tidying import ORDERS, conjuncts, gist, is_about_values, is_side_condition, read, size
from referee.vocabulary import standard

_MOST_HOISTED = 3
"""A block with no more lines than these reads forwards, with its statement last."""
_SMALLEST_INEQUALITY = 12
_MOST_PLAIN_REASONS = 2
_DEEPEST = 8


class Entry(NamedTuple):
    depth: int
    label: str
    statement: Words
    reason: Words


class Passage(NamedTuple):
    is_routine: bool
    entries: list[Entry]


@dataclass(eq=False)
class _Line:
    words: Words
    kind: str = "step"
    """Or `write`, `case`, `rule`, `chain`, `link` or `closing`."""
    is_shown: bool = True
    reasons: list[Reason] = field(default_factory=list)
    uses: list["_Line"] = field(default_factory=list)
    inner: list["_Line"] = field(default_factory=list)
    comparison: Syntax | None = None
    """Its statement, if that may be a link of a chain."""
    chain: "_Line | None" = None
    is_about_values: bool = False

    @property
    def is_telling(self) -> bool:
        return any(reason.is_telling for reason in self.reasons)

    def fold(self) -> None:
        self.is_shown = False
        for line in self.inner:
            line.fold()


def outline(data: object, statement: Statement) -> list[Passage]:
    """Empty if the data is no proof."""
    try:
        entries = [*_Wording(_Outliner(Proof.from_json(data), statement).lines()).entries()]
    except (ClaimError, RecursionError):
        return []
    return [Passage(key, [entry for _, entry in run]) for key, run in groupby(entries, lambda pair: pair[0])]


class _Outliner:
    """Decides which lines are shown, and how they nest."""

    def __init__(self, proof: Proof, statement: Statement) -> None:
        self.proof, self.statement = proof, statement
        self.named: dict[str, _Line] = {}

    def lines(self) -> list[_Line]:
        root = _unwrapped(replace(self.proof.root, states=self.statement.states))
        is_refutation = self.proof.refutes is not None
        *lines, closing = self._body(replace(root, states="") if is_refutation else root, ())
        lines = [_Line(("use ", *_induction(root)), "rule")] * bool(root.induction) + lines
        if is_refutation:
            closing.words = ("the claim fails at this point",)
        elif _shown(lines):
            closing.words = closing.words or ("the claim follows",)
        return [*lines, closing]

    def _body(self, block: Step, scopes: tuple[Step, ...]) -> list[_Line]:
        """The lines of a block's steps, and last that of its conclusion."""
        needed, lines = _needed(block), list[_Line]()
        for step in block.steps:
            if step.states:
                found = self._step(_unwrapped(step), block, scopes)
                self.named[step.name] = found[-1]
                for line in found if step.name not in needed else ():
                    line.fold()
                lines += found
            else:
                lines += [_Line(("write ", Math(text, "where")), "write") for text in step.where]
            if step.choose or not step.states:
                scopes += (step,)
        reasons = [reason for use in block.by if (reason := reason_for(use))]
        uses = [self.named[use.name] for use in block.by if use.source == "step" and use.name in self.named]
        lines = _chained(lines)
        if block.rule:
            uses = [_Line(words, "rule", uses=uses) for words in self._rule(block, scopes)]
            lines += uses
        words = ("the rest follows",) if [line.kind for line in lines].count("case") == 1 else ()
        return [*lines, _Line(words, "closing", reasons=reasons, uses=uses)]

    def _step(self, step: Step, parent: Step, scopes: tuple[Step, ...]) -> list[_Line]:
        """The last of these lines states it."""
        *inner, closing = self._body(step, scopes if step.choose else (*scopes, step))
        statement, shown = read(step.states), _shown(inner)
        is_case = bool(step.assume) and not step.let and statement == read(parent.states)
        is_plain = not (step.let or step.assume or step.induction)
        line = _Line(_case(step) if is_case else _stated(step), "case" if is_case else "step")
        line.is_about_values = is_about_values(statement)
        if is_plain and gist(statement).form == "chain":
            line.comparison = gist(statement)
        has_cases = any(each.kind == "case" for each in shown)
        is_hoisted = is_plain and not has_cases and len(shown) <= _MOST_HOISTED
        if is_hoisted or not shown:
            line.reasons, line.uses = closing.reasons, closing.uses
        elif closing.is_telling or closing.words or not has_cases:
            closing.words = closing.words or ("this case follows" if is_case else "it follows",)
            inner.append(closing)
        else:
            line.uses = closing.uses
        line.inner = [] if is_hoisted else inner
        if step.induction:
            line.reasons = [Reason(_induction(step)), *(each for each in line.reasons if each != INDUCTION)]
        # A block that only wraps one line adds nothing to it, unless that line explains a rule.
        is_summary = len(shown) > is_hoisted or (step.rule and shown)
        line.is_shown = bool(
            is_case or step.choose or line.is_telling or is_summary or _is_decided(step, line)
        )
        lines = [*inner, line] if is_hoisted else [line]
        # Where a sign is what the block sets out to show, signs are no side conditions.
        is_the_point = is_case or step.choose or step.induction or is_side_condition(read(parent.states))
        if is_side_condition(statement) and not is_the_point:
            is_guarded_rule = step.rule and statement.text == "implies"
            for each in [line] if is_guarded_rule and is_hoisted else lines:
                each.fold()
        return lines

    def _rule(self, step: Step, scopes: tuple[Step, ...]) -> list[Words]:
        if step.rule == CERTIFICATE:
            return explained(step.states, step.data, lambda: self._scope(scopes))
        if len(step.data) < 5:
            return [(f"apply {step.rule}",)]
        t, a, b, function, last, *rest = step.data
        f, span = _formula(function), Math(f"{t} in ({a}, {b})", "let")
        if step.rule.endswith("antiderivative"):
            parts: list[Words] = [("that of ", _formula(term)) for term in rest]
            parts[:0] = [("the derivative of ", f)] * (f != Math("0") or not rest)
            return [("the integrand of ", _formula(last), " is ", *listed(parts, " plus "))]
        motion = {"<": "falls", "<=": "never rises", "==": "is constant", ">=": "never falls", ">": "rises"}
        if step.rule == "the mean value theorem" and last in motion:
            return [("by the mean value theorem, ", f, f" {motion[last]} for ", span)]
        if step.rule == "descent" and last in motion:
            opposite = motion[last.translate(str.maketrans("<>", "><"))]
            return [(f, f" {opposite} as ", Math(t), " grows by 1, on the way to its limit")]
        return [(f"apply {step.rule}",)]

    def _scope(self, scopes: tuple[Step, ...]) -> Scope:
        claim = read_claim(self.statement, standard().lexicon, is_echo=True)
        context = opening(claim, {}, standard_theory(), refutes=self.proof.refutes).context
        for step in scopes:
            context = context.declaring(step.let)[0].abbreviating(step.where)
        return context.scope


def _shown(lines: list[_Line]) -> list[_Line]:
    return [line for line in lines if line.is_shown and line.kind != "write"]


def _unwrapped(block: Step) -> Step:
    """A last step that only restates its block is merged into it."""
    last = block.steps[-1] if block.steps and not block.rule else Step()
    is_plain = last.states and not (last.let or last.assume or last.where or last.induction)
    if not (is_plain and gist(read(last.states)) == gist(read(block.states))):
        return block
    by = last.by + tuple(use for use in block.by if use != Use("step", last.name) and not last.rule)
    return _unwrapped(
        replace(block, steps=block.steps[:-1] + last.steps, by=by, rule=last.rule, data=last.data)
    )


def _cited(step: Step) -> set[str]:
    return {use.name for use in step.by if use.source == "step"}.union(*map(_cited, step.steps))


def _needed(block: Step) -> set[str]:
    """The steps on which its conclusion rests."""
    needed = {use.name for use in block.by if use.source == "step"}
    for step in reversed(block.steps):
        if step.name in needed or step.choose:
            needed |= {step.name, *_cited(step)}
    return needed


def _is_decided(step: Step, line: _Line) -> bool:
    """An inequality of some size that follows from no other step is more than algebra."""
    links = (part for part in conjuncts(read(step.states)) if part.form == "chain" and part.names())
    return not line.uses and any(link.text in ORDERS and size(link) >= _SMALLEST_INEQUALITY for link in links)


def _chained(lines: list[_Line]) -> list[_Line]:
    """Each run of comparisons that go on from one another becomes a chain, if one of them is shown."""
    runs: list[list[_Line]] = []
    run: list[_Line] = []
    for line in lines:
        link = line.comparison if line.comparison and not line.inner and not line.chain else None
        if link and run and _goes_on(run, link):
            run.append(line)
        elif link and not is_side_condition(link) and (line.is_shown or not _shown(run)):
            runs.append(run := [line])
        elif line.is_shown:
            run = []
    for run in (run for run in runs if len(run) > 1 and _shown(run)):
        links = [line.comparison for line in run if line.comparison]
        head = _Line((Math(str(links[0].parts[0])),), "chain", inner=run)
        for line, link in zip(run, links, strict=True):
            sides = zip(link.text.split(), link.parts[1:], strict=True)
            text = " ".join(f"{sign} {_side(side)}" for sign, side in sides)
            line.words, line.kind, line.is_shown, line.chain = (Math(text, "link"),), "link", True, head
        lines = [head if line is run[-1] else line for line in lines if line not in run[:-1]]
    return lines


def _goes_on(run: list[_Line], link: Syntax) -> bool:
    """From the last side, and in the same direction."""
    links = [line.comparison for line in run if line.comparison]
    signs = "".join(each.text for each in (*links, link))
    return links[-1].parts[-1] == link.parts[0] and "!" not in signs and not {"<", ">"} <= {*signs}


def _side(side: Syntax) -> str:
    return str(side) if side.binding > Syntax("chain").binding else f"({side})"


def _formula(text: str) -> Math:
    return Math(str(read(text)))


def _assumed(step: Step) -> Words:
    return listed([(formula,) for formula in dict.fromkeys(map(_formula, step.assume))])


def _case(step: Step) -> Words:
    return "case ", *_assumed(step)


def _stated(step: Step) -> Words:
    lets, statement = listed([(Math(text, "let"),) for text in step.let]), Math(str(gist(read(step.states))))
    written = [word for text in step.where for word in ("with ", Math(text, "where"), ", ")]
    if step.choose:
        return "choose ", *lets, " with ", statement
    assumed = ("if ", *_assumed(step), ", then ") if step.assume else ()
    return *(("for all ", *lets, ": ") if lets else ()), *written, *assumed, statement


def _induction(step: Step) -> Words:
    measure = read(step.induction)
    is_shifted = measure.form in ("+", "-") and measure.parts[1].form == "number"
    return "induction on ", Math(str(measure.parts[0] if is_shifted else measure))


class _Wording:
    """Gives each line its reason. Only a line that is shown, and is cited from afar, has a number."""

    def __init__(self, lines: list[_Line]) -> None:
        self.placed = [*self._placed(lines, 0)]
        self._fold_abbreviations()
        self.cites = {line: self._cites(line, before) for line, _, before in self.placed if line.is_shown}
        cited, numbers = {other for _, others in self.cites.values() for other in others}, count(1)
        self.labels = {line: f"({next(numbers)})" for line, *_ in self.placed if line in cited}

    def _placed(self, lines: list[_Line], depth: int) -> Iterator[tuple[_Line, int, list[_Line]]]:
        """Each line, its depth, and the shown lines of its block that come before it."""
        for k, line in enumerate(lines):
            yield line, depth, _shown(lines[:k])
            yield from self._placed(line.inner, min(depth + 1, _DEEPEST))

    def _fold_abbreviations(self) -> None:
        names: set[str] = set()
        for line, *_ in reversed(self.placed):
            words = [name for w in line.words if isinstance(w, Math) for name in re.findall(r"\w+", w.text)]
            line.is_shown &= line.kind != "write" or not names.isdisjoint(words[:1])
            names.update(words if line.is_shown else ())

    def _behind(self, line: _Line) -> list[_Line]:
        """The lines that it rests on, up to those that are shown."""
        found = dict.fromkeys(line.uses)
        pending = [*found]
        for each in pending:
            fresh = (
                [] if each.is_shown else [other for other in (*each.uses, *each.inner) if other not in found]
            )
            found |= dict.fromkeys(fresh)
            pending += fresh
        return pending

    def _cites(self, line: _Line, before: list[_Line]) -> tuple[bool, list[_Line]]:
        """Whether it follows from what comes just before, and the other lines that it follows from."""
        cited = dict.fromkeys(each.chain or each for each in self._behind(line) if each.is_shown)
        near = before if line.kind == "closing" or (before and before[-1].kind == "rule") else before[-1:]
        if line.kind in ("case", "link"):
            near = []
        others = [
            each for each in cited if each not in (*near, *line.inner, line.chain) and each.kind != "case"
        ]
        return any(each in cited for each in near), others

    def entries(self) -> Iterator[tuple[bool, Entry]]:
        for line, depth, _ in self.placed:
            is_next, others = self.cites.get(line, (False, []))
            numbers = sorted((self.labels[each] for each in others), key=lambda label: (len(label), label))
            reasons = [*((label,) for label in numbers), *self._reasons(line, is_next or bool(others))]
            words, reason = line.words, ("by ", *listed(reasons)) if reasons else ()
            if not words:
                words, reason = reason or ("by algebra",), ()
            elif is_next and line.kind != "rule" and words[0] not in ("choose ", "the rest follows"):
                words = ("hence ", *words)
            first = words[0][:1].upper() + words[0][1:] if isinstance(words[0], str) else words[0]
            yield not line.is_shown, Entry(depth, self.labels.get(line, ""), (first, *words[1:]), reason)

    def _reasons(self, line: _Line, has_premises: bool) -> list[Words]:
        """The telling ones. A line that would have no reason at all takes those of its routine steps."""
        reasons = [reason.words for reason in line.reasons if reason.is_telling]
        is_heading = line.kind in ("write", "chain", "rule") or _shown(line.inner)
        if reasons or has_premises or is_heading:
            return shortened(reasons)
        if not line.is_shown:
            return [*dict.fromkeys(reason.words for reason in line.reasons)]
        found = dict.fromkeys(
            reason
            for each in (line, *(other for other in self._behind(line) if not other.is_shown))
            for reason in each.reasons
            if each is line or not each.is_about_values or (reason.is_telling and is_named(reason.words))
        )
        plain = [reason.words for reason in found][:_MOST_PLAIN_REASONS]
        return shortened([reason.words for reason in found if reason.is_telling]) or [*plain, ("algebra",)]
