"""Numerical solvers that the prover and the search share. They only propose."""
