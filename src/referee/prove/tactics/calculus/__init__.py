"""Tactics for derivatives, limits and integrals, and for inequalities between real functions."""
