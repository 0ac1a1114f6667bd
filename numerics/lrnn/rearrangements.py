"""Eqs. (45) to (47): each condition must switch just where the block row of a real matrix sums to 1.

W = [[0, s], [t, 0]] has the singular values s and t, and attains the bound (42).
"""

from mpmath import mp

import referee


def row_norms(s, t):
    W = mp.matrix([[0, s], [t, 0]])
    inverse = mp.inverse(mp.eye(2) + W * W.T)
    return [max(mp.svd_r(inverse * block, compute_uv=False)) for block in (W, W.T)]


def switches(claim, digits, free, cases, row_sum):
    """Where the claim's rearranged condition is an equality, and where `row_sum` is 1, as `free` varies."""
    left, right = claim.conclusion.args[1].args
    fixed = "t" if free == "s" else "s"
    for text, guess in cases:
        given = {fixed: claim.evaluate(fixed, {fixed: text}, digits + 20)}

        def gap(x, given=given):
            return mp.fsub(*(claim.evaluate(side, given | {free: x}, digits + 20) for side in (left, right)))

        reference = mp.findroot(lambda x, given=given: row_sum(**given, **{free: x}) - 1, _near(guess))
        yield f"{fixed} = {text}", mp.findroot(gap, _near(guess)), reference


def _near(guess):
    return mp.mpf(guess), mp.mpf(guess) + 1e-3


def block_row(s, t):
    return sum(row_norms(s, t))


@referee.numerics("dominance-45")
def with_one_half(claim, digits):
    cases = [("0", 0.4), ("0.7", 0.8), ("1 - 1e-30", 1.1), ("3", 4)]
    yield from switches(claim, digits, "s", cases, lambda s, t: 0.5 + row_norms(s, t)[1])


@referee.numerics("dominance-46")
def contractions(claim, digits):
    yield from switches(claim, digits, "t", [("0.57", 0.02), ("0.8", 0.7), ("1 - 1e-30", 0.9)], block_row)


@referee.numerics("dominance-47")
def expansions(claim, digits):
    yield from switches(claim, digits, "s", [("1 + 1e-30", 1.1), ("1.5", 2), ("100", 9000)], block_row)
