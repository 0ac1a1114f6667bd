"""The functions and sets of a witness as small Python functions, written from their formulas."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from referee.check.formulas import in_numbers
from referee.language import Call, Claim, Expr, Name, Witness
from referee.language.terms import INTEGER, REAL, fresh_name, spine
from referee.report.members import described
from referee.vocabulary import CORE

OPERATIONS = ("value", "grad", "prox", "proj", "diameter")


@dataclass(frozen=True)
class Members:
    claim: Claim
    values: Witness

    @cached_property
    def in_numbers(self) -> tuple[Claim, Witness]:
        return in_numbers(self.claim, self.values)

    @property
    def formulas(self) -> Mapping[str, Expr]:
        return self.in_numbers[0].scope.variables

    def definition(self, call: Call) -> tuple[list[Name], Expr] | None:
        """The parameters and the body of the function that does what this call does, indices first."""
        subject, places = spine(call.args[0])
        assert isinstance(subject, Name)
        scope = self.in_numbers[0].scope
        types = [*(INTEGER for _ in places), subject.type.value.of[0], REAL][
            : len(places) + len(call.args) - 1
        ]
        letters = [*"it"[2 - len(places) :], min("uvwy", key=scope.variables.__contains__), "step"]
        parameters = [Name(fresh_name(x, scope.variables), t) for x, t in zip(letters, types, strict=False)]
        formula = self.formulas[subject.name]
        for index in parameters[: len(places)]:
            formula = CORE.operators["apply"](formula, index)
        whole = call.rebuilt([formula, *parameters[len(places) :]])
        assert isinstance(whole, Call)
        body = (not places and self._by_cases(subject, call.head, parameters)) or whole.unfolded
        return (parameters, body) if body else None

    def _by_cases(self, subject: Name, operation: str, parameters: list[Name]) -> Expr | None:
        """A spline reads best with its pieces multiplied out."""
        member = described(self.claim.statement, self.values, subject.name, as_code=True)
        texts = {"value": member.value, "grad": member.gradient} if member and member.gradient else {}
        if not (member and (text := texts.get(operation))):
            return None
        return self.in_numbers[0].scope.with_variables({member.u: parameters[0]}).read(text)

    def knots(self, integrand: Expr, index: Name) -> list[Expr]:
        """The vectors of the points at which an integrand may bend or jump."""
        calls = (node for node in integrand.walk() if node.head == "value" and node.args[1] == index)
        formulas = (call.args[0].substitute(self.formulas) for call in calls)
        return [formula.args[2] for formula in formulas if formula.head == "pieces"]
