"""Calibrates a saved model's confidence on dev rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from mdag import DataError, MdagError
from mdag_solvers.datasets.matching import matches
from mdag_solvers.plugin import SolverSpec
from mdag_solvers.plugin.checkpoint import open_checkpoint, set_calibration
from mdag_solvers.plugin.rows import Row
from mdag_solvers.plugin.scoring import Features
from mdag_solvers.question.checking import read_problem
from mdag_solvers.selection.calibration import fit_calibration
from mdag_solvers.solving.asking import DEFAULT_BEAM, ask_solver
from mdag_solvers.solving.host import Host, LoadedSolver

FEWEST_ROWS = 30


def _outcomes(loaded: LoadedSolver, rows: Sequence[Row], host: Host) -> Iterator[tuple[Features, bool]]:
    """Yield the features of each answer, and whether it is right."""
    for row in rows:
        with suppress(MdagError):  # a refusal has no confidence
            quantities = read_problem(row.text, loaded.quantity_rules)
            if selection := ask_solver(loaded, row.text, quantities, host.operators, DEFAULT_BEAM):
                yield selection.features, matches(selection.runs[0], row)


def require_rows(rows: Sequence[Row]) -> None:
    if (count := sum(bool(row.answers) for row in rows)) < FEWEST_ROWS:
        raise DataError(
            f"the setting precision needs {FEWEST_ROWS} dev rows with answers, and there are {count}"
        )


def calibrate(folder: Path, spec: SolverSpec, rows: Sequence[Row], precision: float, host: Host) -> None:
    """Solve with the model as it was saved, so that int8 weights get their own calibration."""
    loaded = LoadedSolver.of(spec.name, spec.load(str(folder)), open_checkpoint(folder))
    if found := list(_outcomes(loaded, [row for row in rows if row.answers], host)):
        set_calibration(folder, fit_calibration(found, precision))
