"""How large an input may be. Anything larger is refused at once."""

MAX_DEPTH = 150
"""Levels of an expression's tree. Each term of a written-out sum is one."""

MAX_NODES = 200_000
"""Nodes of an expression once its abbreviations are written out."""

MAX_EXPANSIONS = 5000
"""Uses of abbreviations, at different arguments, in writing out one claim."""

MAX_CHARACTERS = 200_000
"""Characters of one expression."""

MAX_DIGITS = 4000
"""Digits of a number as it is typed."""

MAX_EXPONENT = 100_000
"""The exponent of a number typed as `1e-400`."""

MAX_POWER_DIGITS = 10**15
"""Digits of a power of numerals, such as `9^9^9`. Past a few thousand it is held as a ball."""

MAX_ENTRIES = 4_000_000
"""Entries of one matrix, and terms of one finite sum."""

MAX_TERMS = 20_000
"""Members of one family, and terms of one recurrence that an evaluation may need."""

MAX_FILE_BYTES = 16 * 2**20
"""Bytes of a claim file."""
