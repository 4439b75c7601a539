"""Finds the equations of a typed question again, where rounding its answer has turned them into steps."""

from __future__ import annotations

from mdag import EquationSet, MdagError, Operand
from mdag_operators import Execution, Registry, Step, execute
from mdag_operators.values import to_fraction
from mdag_solvers.explaining.outline import Outcome
from mdag_solvers.explaining.steps import is_builtin
from mdag_solvers.question.reading import read_question, read_task

_ROUNDINGS = ("round", "ceil", "floor")


def before_rounding(solution: Outcome, run: Execution) -> tuple[Execution, list[Step]] | None:
    """Return the run of the equations and the steps that round its answers, if they round just those."""
    if solution.solver != "rules" or not any(is_builtin(step, *_ROUNDINGS) for step in run.steps):
        return None
    registry = Registry()
    try:
        question = read_question(solution.text)
        typed = None if question.parts else read_task(question.whole, registry.signatures).direct
        if not isinstance(typed, EquationSet):
            return None
        solved = execute(typed, registry)
    except MdagError:
        return None
    later: set[Operand] = {item.name for item in run.program.inputs}  # the places, or the step to round to
    steps, rounded = [], set()
    for step in run.steps:
        if is_builtin(step, *_ROUNDINGS) or not later.isdisjoint(step.operation.operands):
            if step.operation.operands[0] not in later:
                rounded.add(to_fraction(step.operands[0]))
            later.update(step.operation.outputs)
            steps.append(step)
    return (solved, steps) if rounded == {to_fraction(answer.value) for answer in solved.answers} else None
