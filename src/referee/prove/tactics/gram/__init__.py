"""Inequalities between inner products, through the Gram matrix of the vectors in them."""
