"""The test kit for operator authors. It needs the `testing` extra."""

from mdag_operators.testing.cases import OperatorFailure
from mdag_operators.testing.checks import check_operator
from mdag_operators.testing.strategies import graphs, operands, token_sequences, values

__all__ = ["OperatorFailure", "check_operator", "graphs", "operands", "token_sequences", "values"]
