"""Quantifiers, bounds and optima over infinite domains."""

from referee.arithmetic import OutOfReach, Value
from referee.language import Call
from referee.vocabulary.evaluator import Frame


def value(frame: Frame, call: Call) -> Value:
    raise OutOfReach(f"there is no method for `{call.word.spelling}` over an infinite domain")
