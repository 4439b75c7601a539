"""An unknown that is only a name for an expression in the others, as y is in `y = round(x, 2)`.

It is worked out after they are solved, so its expression may use any operator.
"""

from __future__ import annotations

from collections import Counter

from mdag import Call, EquationSet, Expression
from mdag_operators.equations.wire import SOLVABLE


def split_definitions(equations: EquationSet) -> tuple[EquationSet, dict[str, Expression]]:
    """Return the equations that must be solved, and the definitions that the solver could not take."""
    definitions = {}
    uses = Counter(node for side in equations.sides for node in side.postfix)
    for left, right in equations.equations:
        name = left.postfix[0] if len(left.postfix) == 1 else None
        calls = {node.operator for node in right.postfix if isinstance(node, Call)}
        if (
            isinstance(name, str)
            and name in equations.unknowns
            and uses[name] == 1
            and calls - SOLVABLE
            and {*right.names} & {*equations.unknowns}
        ):
            definitions[name] = right
    kept = [equation for equation in equations.equations if equation.left.postfix[0] not in definitions]
    unknowns = [name for name in equations.unknowns if name not in definitions]
    if not definitions or not kept or not unknowns:
        return equations, {}
    return EquationSet(equations.inputs, unknowns, kept), definitions
