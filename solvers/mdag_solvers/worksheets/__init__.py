"""A file of problems: solved row by row, marked, and written as it goes."""
