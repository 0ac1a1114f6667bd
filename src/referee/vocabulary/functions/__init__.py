"""Functions, maps and sets that a claim knows only by their class.

Such a variable is one value, as a matrix is. A convex function comes with its choice of subgradients, and a
set with its projection. A proof knows it by the definition of its class, and a witness by a formula.
"""
