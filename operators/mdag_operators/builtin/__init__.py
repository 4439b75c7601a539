"""The built-in operators, each declared as a plug-in's would be."""

from mdag_operators.builtin import arithmetic, integers, linear, quadratics
from mdag_operators.declaration import Operator

BUILTIN_OPERATORS = tuple(
    item
    for module in (arithmetic, linear, quadratics, integers)
    for item in vars(module).values()
    if isinstance(item, Operator)
)
