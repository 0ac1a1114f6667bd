"""Tactics for identities and inequalities between numbers, with roots, powers, `exp` and `log`."""
