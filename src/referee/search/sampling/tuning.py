"""What sampling draws, and how often. A style that is listed twice is drawn twice as often."""

from referee.search.sampling.styles import Draw, Style, over

SIZES = {1: 8, 2: 20, 3: 24, 4: 13, 5: 9, 6: 6, 8: 6, 12: 4, 16: 4, 24: 2, 32: 2, 48: 1.2, 64: 1.2}
SIZES |= {128: 0.6, 256: 0.3, 1024: 0.15}
"""The weight of each size. A size in a gap stands in for the next one up at times."""
REACHES = {4: 3, 16: 6, 64: 4, 256: 2, 1024: 1.5, 8192: 1, 65536: 0.5, 2**20: 0.3}
"""The weight of each limit on the length of a sum or a recurrence."""
SMALL_SIDES = ((2, 2), (3, 3), (3, 3), (2, 2), (4, 4), (3, 3), (2, 3), (5, 6), (3, 3), (3, 3), (2, 8))
"""Matrices of side 2 have special properties, and a conjecture that holds for them mostly fails at side 3."""
CORNERS = (0, 1, -1, 2, 1 / 2, -2, 3)
"""The numbers that are tried first, in every combination."""

SIMPLE: tuple[Style, ...] = (Draw.units, Draw.bits, Draw.integers, Draw.short_fractions, Draw.constant)
STEEP: tuple[Style, ...] = (Draw.gaussian, Draw.uniform)
"""These go beside large scalars, since a large exponent spreads a spectrum too."""
SMOOTH: tuple[Style, ...] = (*STEEP, Draw.positive, Draw.small, *over(Draw.scaled_gaussian, 1.5))
SMOOTH += over(Draw.log_uniform, 1, 2, 4)
STYLES = (
    *(*SIMPLE, *SMOOTH, *STEEP, Draw.saturated, Draw.saturated, Draw.sparse),
    *(Draw.nearly_constant, Draw.decaying, Draw.graded, Draw.graded),
    *(*over(Draw.scaled_gaussian, 8), *over(Draw.log_uniform, 8), *over(Draw.sparse_log_uniform, 2)),
)
WIDE = (*over(Draw.log_uniform, 2), *over(Draw.sparse_log_uniform, 1, 1.5, 2, 2.5, 3, 3, 4), Draw.graded)
"""Where entries differ by orders of magnitude, an inequality comes down to its leading terms."""
PARAMETERS = (Draw.uniform, Draw.positive, *over(Draw.log_uniform, 1))
"""These are for the scalars beside `WIDE` matrices."""
EXTREME = over(Draw.log_uniform, 20, 60, 300)

ORDINARY = (*STEEP, Draw.positive, *over(Draw.scaled_gaussian, 1, 3), *over(Draw.log_uniform, 1))
"""In these, no entry is 0, equal to another, or lost in another's rounding."""
ORDINARY_SIDES = (3, 3, 4, 5)
"""Each matrix of side 1 is symmetric, and so are half the orthogonal ones of side 2."""
ORDINARY_LAYOUTS, ORDINARY_POINTS, ORDINARY_WORK = 24, 96, 0.1
"""The survey draws at most so many layouts, of so many points each, with so much work in all."""
