"""Draws points, with no regard to the margin at earlier ones."""
