"""The built-in operators, each declared as a plug-in's would be."""

from mdag_operators.builtin import arithmetic, exponentials, integers, linear, quadratics, statistics
from mdag_operators.operator_type import Operator

BUILTIN_OPERATORS = tuple(
    item
    for module in (arithmetic, linear, quadratics, integers, statistics, exponentials)
    for item in vars(module).values()
    if isinstance(item, Operator)
)
# A plug-in could have these names before the built-in operators did, so it may still take them.
REPLACEABLE = frozenset({"sum", "mean", "median", "mode", "round", "divmod", "share", "exp", "ln"})
