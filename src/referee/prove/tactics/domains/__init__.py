"""Tactics for quantifiers and optima over domains, and for functions on an interval."""
