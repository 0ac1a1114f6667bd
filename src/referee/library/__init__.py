"""The results that proofs may cite."""

from referee.library.lemma import Lemma, foundations, library

__all__ = ["Lemma", "foundations", "library"]
