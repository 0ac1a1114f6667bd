"""Makes a certified witness simpler."""
