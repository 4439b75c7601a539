"""Data sets: reading files, turning labels into programs, and generating problems."""
