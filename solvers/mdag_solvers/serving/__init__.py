"""Offers the solvers to other programs."""
