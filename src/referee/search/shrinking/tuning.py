"""What shrinking tries, and how it divides its time."""

FAVOURITES = (0, 1, -1, 2, -2, 1 / 2, 3, 4, 10, 1 / 10)
DENOMINATORS = (1, 2, 3, 4, 5, 10)
DIGITS = (1, 2, 3, 4, 5, 6, 7, 8, 10)
"""An entry is replaced by each favourite, and rounded to each denominator and to each number of digits."""
SCALES = (1, 2, 3, 4, 5, 10, 20, 100)
"""A leaf is scaled so that its largest or its smallest entry is one of these."""
ROUND_ENTRIES = 60_000
"""The simplifications of single entries in one round hold about so many numbers."""
AFTER_RESAMPLING, AFTER_BISECTION = 0.45, 0.3
"""These two ways to smaller sizes stop while so much of the time is left."""
LONGEST_LIST, CHILDREN = 16, 200
"""Past this horizon a witness keeps its shape. So many changes to it are tried at each shorter one."""
