"""Scoring solvers against gold answers."""
