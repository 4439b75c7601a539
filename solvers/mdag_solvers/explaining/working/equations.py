"""Chooses the method for some equations, and gives its lines if all of them pass their check."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mdag import Equation, MdagError
from mdag_operators.values import is_approximate
from mdag_solvers.explaining.expressions import Operators
from mdag_solvers.explaining.phrases import Line
from mdag_solvers.explaining.working.linear import isolate
from mdag_solvers.explaining.working.lines import Equal, NoWorkingError, Values, Working
from mdag_solvers.explaining.working.quadratic import solve_product, solve_quadratic
from mdag_solvers.explaining.working.sides import Sides
from mdag_solvers.explaining.working.systems import solve_system

_MOST_UNKNOWNS = 4


class Solved(NamedTuple):
    """Equations with numbers in the place of their inputs, and every solution that the run found."""

    equations: Sequence[Equation]
    unknowns: Sequence[str]
    solutions: Sequence[Values]
    operators: Operators
    as_fractions: bool


class Worked(NamedTuple):
    lines: list[Line]
    ends_with_solution: bool


def _solve_one(working: Working, equation: Equal, unknown: str) -> bool:
    """Return whether the last line gives the unknown's value."""
    working.add("Solve {}", equation)
    sides = Sides(working, equation, [unknown])
    sides.simplify()
    if solve_product(sides):
        return False
    sides.tidy()
    if max(map(len, sides.difference), default=0) == 2:
        solve_quadratic(sides, unknown)
        return False
    isolate(sides, (unknown,))
    return sides.shown is not equation


def work_out(solved: Solved, language: str) -> Worked | None:
    """Return None where the short form must do."""
    equations, unknowns = [Equal(*equation) for equation in solved.equations], solved.unknowns
    if not len(equations) == len(unknowns) <= _MOST_UNKNOWNS or any(
        len(solution) < len(unknowns) or any(map(is_approximate, solution.values()))
        for solution in solved.solutions
    ):
        return None
    working, ends_with_solution = Working(solved.operators, solved.as_fractions), False
    try:
        if len(unknowns) == 1:
            ends_with_solution = _solve_one(working, equations[0], unknowns[0])
        else:
            solve_system(working, equations, unknowns)
        return Worked(working.checked_lines(solved.solutions, language), ends_with_solution)
    except (NoWorkingError, MdagError):
        return None
