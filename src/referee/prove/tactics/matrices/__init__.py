"""Tactics for matrices, their norms and the semidefinite order."""
