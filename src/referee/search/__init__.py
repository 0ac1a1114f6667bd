"""Looks for counterexamples. It proposes points, and `referee.check` decides what they show."""

from referee.search.arrays import to_arrays
from referee.search.engine import search
from referee.search.findings import Effort, Extremum, Findings
from referee.search.functions.strategies import strategy
from referee.search.sharpening import Sharpening, sharpen

__all__ = ["Effort", "Extremum", "Findings", "Sharpening", "search", "sharpen", "strategy", "to_arrays"]
