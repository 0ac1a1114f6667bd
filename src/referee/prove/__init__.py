"""Tactics and derivations. They propose steps, and only the checker accepts them."""

from referee.prove.automatic import automatically, prove
from referee.prove.derivation import Derivation
from referee.prove.script import Script, derive

__all__ = ["Derivation", "Script", "automatically", "derive", "prove"]
