"""Typed maths: sums and equations with a few words around them. They go to the parser, not to a solver."""
