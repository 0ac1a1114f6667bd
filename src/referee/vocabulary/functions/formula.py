"""The record of a kind of formula, by which a witness gives a function, a map or a set."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.language import Call, Expr, Scope, Type, Variable
from referee.language.parser import parse_let
from referee.vocabulary.registry import CORE
from referee.vocabulary.template import Template
from referee.vocabulary.word import ALWAYS, Word

FORMULAS: dict[str, "Formula"] = {}
"""They stand only in witnesses, so neither a claim nor a proof can name one."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Formula(Word):
    """A word that takes a class and then its own parameters. Its texts call the dimension `d`."""

    space: str
    """What it gives: a `function` or a `map` on R^d, a function on an `interval`, or a `set`."""
    let: tuple[str, ...]
    """Its parameters. A witness leaves out those that are sizes of later ones."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """The text of each operation that it has, in `x`, and in `h` or `K`.

    A function on an interval also has its `piece` after the p-th knot. `minimises` need only be sufficient.
    Each answer may assume that the formula `lies_in` its class.
    """
    tests: Mapping[str, str] = field(default_factory=dict)
    """For each bound of a class, a statement that is sufficient for the formula to meet it."""

    def scope(self, domain: Expr, **parts: Expr) -> Scope:
        type = domain.type.of[0]
        space = {"I": type.ends[0]} if type.ends else {"d": type.of[0].shape[0]}
        return Template.of(CORE.lexicon, parts | space, parts | space)

    def variables(self, domain: Expr, names: Mapping[str, str]) -> list[Variable]:
        """Its parameters, under these names."""
        found: dict[str, Variable] = {}
        for let in map(parse_let, self.let):
            within = self.scope(domain, **{name: v.symbol for name, v in found.items()}).declared(let)
            found |= {name: Variable.of(names[name], within) for name in let.names}
        return list(found.values())

    def at(self, call: Expr, text: str, **parts: Expr) -> Expr:
        own = dict(zip(self.parameter_names[1:], call.args[1:], strict=True))
        return self.scope(call.args[0], **own | parts).read(text)

    def answer(self, operation: str, call: Expr, *args: Expr) -> Expr | None:
        names = ("x", "h" if operation == "prox" else "K")
        if operation not in self.answers:
            return None
        found = self.at(call, self.answers[operation], **dict(zip(names, args, strict=False)))
        is_vector = operation in ("grad", "prox", "proj") or (operation, self.space) == ("value", "map")
        return (
            found if found.type.kind == "statement" else CORE.kinds["vector" if is_vector else "real"](found)
        )

    def lies_in(self, call: Expr, bounds: Mapping[str, Expr]) -> Expr | None:
        """A statement that is sufficient for these bounds together, or None if it has no test for one."""
        if not bounds.keys() <= self.tests.keys():
            return None
        tests = [self.tests[name] for name in ("", *bounds) if name in self.tests]
        return self.at(
            call,
            " and ".join(f"({test})" for test in tests) or ALWAYS,
            **{f"{k}_bound": v for k, v in bounds.items()},
        )


def formula(
    name: str, space: str, doc: str, *let: str, kind: type[Formula] = Formula, **entry: object
) -> None:
    names = tuple(name for line in let for name in parse_let(line).names)
    FORMULAS[name] = kind(
        name=name,
        spelling=name,
        doc=doc,
        vocabulary=CORE,
        parameter_names=("class", *names),
        parameters=("domain", *["value"] * len(names)),
        result=lambda domain, *_: domain.type.of[0],
        requires=ALWAYS,
        space=space,
        let=let,
        **entry,  # type: ignore[arg-type]
    )


def space_of(type: Type) -> str:
    if type.kind == "set":
        return "set"
    return "interval" if type.ends else "map" if type.of[1].shape else "function"


def formula_in(subject: Expr) -> Call | None:
    """The formula that a function or a set is, perhaps as a member of a family."""
    if subject.head == "member" and isinstance(subject, Call) and subject.unfolded:
        subject = subject.unfolded
    return subject if isinstance(subject, Call) and isinstance(subject.word, Formula) else None
