"""A claim as a problem in float64: its layouts, its batches of points, and what they cost."""
