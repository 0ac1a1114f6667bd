"""Runs claims: the work on each one, its verdict, and the workers and clusters that do it.

Nothing is imported here, so that a worker can be started before the engine is loaded. The package is not
called `run`, since that would hide the function `referee.run`.
"""
