"""Reads a question by rules: what it asks for, and in which unit."""
