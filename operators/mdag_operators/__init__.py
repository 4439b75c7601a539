"""Operators and exact execution. Importing this loads neither sympy nor any model."""

from mdag import DomainError
from mdag_operators.declaration import operator
from mdag_operators.execution import Answer, Execution, Step
from mdag_operators.executor import execute
from mdag_operators.operator_type import Operator
from mdag_operators.powers import real_power
from mdag_operators.registry import Registry
from mdag_operators.symbolic import to_sympy
from mdag_operators.sympy_import import from_sympy
from mdag_operators.values import Value, as_integer, is_zero, same, sign

__all__ = [
    "Answer",
    "DomainError",
    "Execution",
    "Operator",
    "Registry",
    "Step",
    "Value",
    "as_integer",
    "execute",
    "from_sympy",
    "is_zero",
    "operator",
    "real_power",
    "same",
    "sign",
    "to_sympy",
]
