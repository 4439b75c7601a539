"""The test kit for operator authors. It needs the `testing` extra."""

from mdag_operators.testing.checks import OperatorFailure, check_operator
from mdag_operators.testing.strategies import graphs, operands, token_sequences, values

__all__ = ["OperatorFailure", "check_operator", "graphs", "operands", "token_sequences", "values"]
