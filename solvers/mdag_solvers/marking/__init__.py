"""Compares one answer with a key."""
