"""The limits and step sizes of the optimisers. Steps are in a `Chart`, where 1 is large."""

from referee.search.sampling.tuning import SIMPLE, SMOOTH, STEEP, STYLES, WIDE

TIE = 3e-14
"""An objective this near to 0 is a tie, from which no slope leads on."""
WIDEST, WIDEST_AT_RANDOM = 260, 160
"""A descent takes on at most so many free numbers: from a chosen start, and from a random one."""
DIFFERENCE_STEP, LONGEST_STEP = 2e-7, 3.0
STEP_LENGTHS = (0.07, 0.35, 1, 3)
"""The line search tries these multiples of a step, all at once."""
STALLS, IDLE_GENERATIONS = 5, 6
"""A descent and an evolution end after about so many steps with little progress."""
MUTATIONS = (0.25, 0.55, 0.68, 0.82, 0.9, 1)
"""The cumulative chances of each change that `mutated` lists."""
SMOOTH_STARTS, ROUGH_STARTS = (SMOOTH, SMOOTH[:2], SMOOTH[:6], STEEP, STYLES, WIDE), (STYLES, SIMPLE)
"""The starts of an optimiser are drawn in one of these sets of styles."""
GROWTH_RATIOS = (1.4, 1.7, 2)
"""Continuation multiplies the sizes by one of these at each step."""
RUNGS, DEAREST, FURTHEST = 16, 6, 4096
"""A horizon gets 1/RUNGS of the work. It grows until one batch takes 1/DEAREST, or until it is FURTHEST."""
SHORTLIST_TURNS = ("broken", "minimum", "tied", "no value", "tied", "", "minimum", "passed", "tied")
"""The kinds of shortlisted point take turns in this order to be examined. A blank is a fresh point."""
