"""The limits and step sizes of the optimisers. Steps are in a `Chart`, where 1 is large."""

TIE = 3e-14
"""An objective this near to 0 is a tie, from which no slope leads on."""
WIDEST, WIDEST_AT_RANDOM = 260, 160
"""A descent takes on at most so many free numbers: from a chosen start, and from a random one."""
DIFFERENCE_STEP, LONGEST_STEP = 2e-7, 3.0
STEP_LENGTHS = (0.07, 0.35, 1, 3)
"""The line search tries these multiples of a step, all at once."""
DESCENT_PATIENCE, EVOLUTION_PATIENCE = 5, 6
"""An optimiser ends after about so many iterations with little progress."""
MUTATIONS = (0.25, 0.55, 0.68, 0.82, 0.9, 1)
"""The cumulative chances of each change that `mutated` lists."""
GROWTH_RATIOS = (1.4, 1.7, 2)
"""Continuation multiplies the sizes by one of these at each step."""
SHORTLIST_TURNS = ("broken", "minimum", "tied", "no value", "tied", "", "minimum", "passed", "tied")
"""The kinds of shortlisted point take turns in this order to be examined. A blank is a fresh point."""
