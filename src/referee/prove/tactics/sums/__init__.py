"""Tactics for finite sums, families and recurrences."""
