"""Which numbers a program takes for granted, and which of the problem's it leaves out."""

from __future__ import annotations

from fractions import Fraction

from mdag import EquationSet, Graph, Program, remove_dead_steps
from mdag.graph import Operand
from mdag.literals import NAMED_CONSTANTS

_COEFFICIENTS = ("linsolve", "quadratic_")  # there, 0 and ±1 only give a formula its shape


def _operands(program: Program) -> list[Operand]:
    """Return what the answer is computed from."""
    if isinstance(program, EquationSet):
        return [node for side in program.sides for node in side.postfix if isinstance(node, str | Fraction)]
    assert isinstance(program, Graph)
    return [
        *program.answer,
        *(
            operand
            for step in remove_dead_steps(program).operations
            for operand in step.operands
            if not (step.operator.startswith(_COEFFICIENTS) and operand in (0, 1, -1))
        ),
    ]


def assumed_constants(program: Program) -> list[Operand]:
    constants = (o for o in _operands(program) if not isinstance(o, str) or o in NAMED_CONSTANTS)
    return [constant for constant in dict.fromkeys(constants) if constant not in program.names]


def unused_inputs(program: Program) -> list[str]:
    used = set(_operands(program))
    return [item.name for item in program.inputs if item.name not in used]
