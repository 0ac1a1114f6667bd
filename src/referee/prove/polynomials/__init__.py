"""Polynomial and rational inequalities: the search for a certificate that the kernel checks."""
