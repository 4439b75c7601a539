"""Turns data files into checked examples."""
