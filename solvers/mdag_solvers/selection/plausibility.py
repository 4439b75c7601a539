"""Of several solutions to a word problem's equations, keeps those that make sense in its story.

The choice is written into the program as conditions, where a person can see and change it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mdag import Call, Condition, EquationSet, Expression
from mdag.expression import Node
from mdag_operators import Execution, Registry, execute
from mdag_operators.equations.solving import meets
from mdag_solvers.quantities import Quantity
from mdag_solvers.question.cues import read_cues

_ZERO = Expression([0])


def _factors(side: Expression) -> Iterator[Expression]:
    """Yield what is multiplied, divided or raised to a power, the innermost first."""
    found: list[tuple[Node, ...]] = []

    def call(operator: str, operands: list[tuple[Node, ...]]) -> tuple[Node, ...]:
        if operator in ("mul", "div"):
            found.extend(operands)
        elif operator == "pow":
            found.append(operands[0])
        return (*(node for operand in operands for node in operand), Call(operator, len(operands)))

    side.fold(lambda leaf: (leaf,), call)
    return map(Expression, found)


def keep_plausible(
    run: Execution, text: str, quantities: Sequence[Quantity], registry: Registry
) -> Execution:
    """In a story, unknowns and factors are lengths, counts, prices or shares that remain, and so positive.

    Each is required in turn, if that rules out some solution and leaves another. A puzzle about
    numbers, or a text with a negative one, keeps all.
    """
    program = run.program
    if len(run.solutions) < 2 or not isinstance(program, EquationSet):
        return run
    cues = read_cues(text)
    is_abstract = cues.is_about_numbers or any(quantity.value < 0 for quantity in quantities)
    if is_abstract and not cues.says_positive:
        return run
    amounts = [Expression([name]) for name in program.unknowns]
    amounts += () if is_abstract else (factor for side in program.sides for factor in _factors(side))
    given = {item.name: run.values[item.name] for item in program.inputs}
    solutions, conditions = [given | dict(solution) for solution in run.solutions], []
    for amount in amounts:
        if set(amount.names).isdisjoint(run.undetermined):
            condition = Condition(amount, ">", _ZERO)
            left = [values for values in solutions if meets(condition, values, registry)]
            if 0 < len(left) < len(solutions):
                solutions = left
                conditions.append(condition)
    return execute(replace(program, conditions=tuple(conditions)), registry) if conditions else run
