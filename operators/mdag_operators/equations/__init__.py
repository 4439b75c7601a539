"""Solves equation sets, in a worker process where they need sympy."""
