"""Calibrates a saved model's confidence on dev rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mdag import DataError, MdagError
from mdag_solvers.datasets.matching import matches
from mdag_solvers.plugin import Solver, SolverSpec
from mdag_solvers.plugin.checkpoint import set_calibration
from mdag_solvers.plugin.rows import Row
from mdag_solvers.selection.calibration import Signs, fit_calibration
from mdag_solvers.selection.choosing import readings_of, signs_of
from mdag_solvers.solving.host import Host
from mdag_solvers.solving.problems import DEFAULT_BEAM, pose, read_problem

FEWEST_ROWS = 30


def trials(solver: Solver, rows: Sequence[Row], host: Host) -> Iterator[tuple[Signs, bool]]:
    """Yield the signs of each answer, and whether it is right."""
    for row in rows:
        with suppress(MdagError):  # a refusal has no confidence
            problem, run = pose(row.text, read_problem(row.text), host.operators, DEFAULT_BEAM)
            if readings := readings_of(list(solver.propose(problem)), run):
                yield signs_of(readings, problem), matches(readings[0].execution, row)


def require_rows(rows: Sequence[Row]) -> None:
    if (count := sum(bool(row.answers) for row in rows)) < FEWEST_ROWS:
        raise DataError(
            f"the setting precision needs {FEWEST_ROWS} dev rows with answers, and there are {count}"
        )


def calibrate(folder: Path, spec: SolverSpec, rows: Sequence[Row], precision: float, host: Host) -> None:
    """Solve with the model as it was saved, so that int8 weights get their own calibration."""
    if found := list(trials(spec.load(str(folder)), [row for row in rows if row.answers], host)):
        set_calibration(folder, fit_calibration(found, precision))
