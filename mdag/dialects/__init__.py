"""The token dialects that solvers write, each with its grammar."""
