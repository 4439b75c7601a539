"""Reads a question by rules. They take what has one meaning, and leave only the story to a solver."""
