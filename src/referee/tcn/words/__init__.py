"""The second paper's words in the claim language. Each module adds to the vocabulary of the one before."""

from referee.tcn.words.choices import WORDS

__all__ = ["WORDS"]
