"""Rewrites of programs that keep their answers."""
