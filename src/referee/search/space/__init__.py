"""A claim as a problem in float64: its layouts, its batches of points, and what they cost."""

from referee.search.space.batch import Batch
from referee.search.space.budget import FIXED_SECONDS, Budget, Exhausted
from referee.search.space.candidate import Candidate, complexity, simplest
from referee.search.space.chart import Chart, stencil
from referee.search.space.conditions import Condition
from referee.search.space.layout import Block, Derived, Layout, Leaf, SameChoices, reach_for
from referee.search.space.problem import FAILURES, NEAR_TIE, Problem, covers

__all__ = [
    "FAILURES", "FIXED_SECONDS", "NEAR_TIE", "Batch", "Block", "Budget", "Candidate", "Chart", "Condition",
    "Derived", "Exhausted", "Layout", "Leaf", "Problem", "SameChoices", "complexity", "covers", "reach_for",
    "simplest", "stencil",
]  # fmt: skip
