"""Restates a claim in variables that meet some of its hypotheses by construction, or have a symmetry."""
