"""The weights at which the first paper's closed forms are checked. They are text, so they are exact."""

UNIT = "(3 + 4j)/5"
JUST_INSIDE = f"(1 - 1e-30)*{UNIT}"
JUST_OUTSIDE = "-1 - 1e-30"
INSIDE = ["0.3 - 0.4j", JUST_INSIDE]
OUTSIDE = ["1.5 + 2j", JUST_OUTSIDE]
SCALARS = [*INSIDE, UNIT, *OUTSIDE]

HERMITIAN = {
    "complex": [["0.5", "1 + 0.25j"], ["1 - 0.25j", "-1.25"]],
    "eigenvalues 1, -1/2": [["0.04", "0.72"], ["0.72", "0.46"]],
    "an eigenvalue 1 - 1e-30": [["0.75 - 1e-30", "0.25"], ["0.25", "0.75 - 1e-30"]],
}
NORMAL = {"normal": [["0.5j", "0.75"], ["-0.75", "0.5j"]]}
GENERAL = {"expanding": [["0.5", "2j"], ["0.25", "-1"]], "Jordan block": [["1", "1"], ["0", "1"]]}

CANCELLED_DIGITS = 70
"""A closed form that divides by 1 - |w|^2, or by a discriminant near 0, needs this many more."""


def places(count):
    """Every place in a short list, and the ends and the middle of a long one."""
    return range(1, count + 1) if count < 10 else (1, count // 2, count)
