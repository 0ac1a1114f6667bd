"""The search over functions and sets. Each kind of formula turns it into a search over numbers."""
