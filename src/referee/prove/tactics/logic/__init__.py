"""Tactics that follow the form of a statement, or find it in the library."""
