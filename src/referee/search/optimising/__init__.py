"""Moves points so as to lower the statement's margin."""
