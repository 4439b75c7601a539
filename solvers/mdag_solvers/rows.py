"""Solves the rows of a file."""

from __future__ import annotations

from mdag import DataError
from mdag_solvers.chain import Choice
from mdag_solvers.data.rows import Row
from mdag_solvers.host import Host
from mdag_solvers.solution import Solution
from mdag_solvers.solving import solve


def solve_row(row: Row, choice: Choice, beam: int, host: Host) -> Solution:
    """A bad row gets an error of its own. A solver that can't load is no row's fault, and raises."""
    if not row.text:
        return Solution(status="error", error=DataError(f"{row.place}: {row.fault or 'it has no text'}"))
    solution = solve(row.text, **choice._asdict(), beam=beam, host=host)
    if solution.error and solution.status == "error" and solution.solver is None:
        raise solution.error
    return solution
