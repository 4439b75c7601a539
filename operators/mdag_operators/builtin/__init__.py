"""The built-in operators, each declared as a plug-in's would be."""

from mdag_operators.builtin import arithmetic, integers, linear, quadratics, statistics
from mdag_operators.declaration import Operator

BUILTIN_OPERATORS = tuple(
    item
    for module in (arithmetic, linear, quadratics, integers, statistics)
    for item in vars(module).values()
    if isinstance(item, Operator)
)
# A plug-in could have these names before the built-in operators did, so it may still take them.
REPLACEABLE = frozenset({"sum", "mean", "median", "mode", "round", "divmod", "share"})
