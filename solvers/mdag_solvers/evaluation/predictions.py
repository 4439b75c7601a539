"""Solves and marks each row. No row is ever dropped: a refusal or an error is a wrong answer."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

from mdag import Call, DataError, Graph, MdagError, lower
from mdag_operators import Registry
from mdag_solvers.datasets.labels import parse_label
from mdag_solvers.datasets.matching import ABSOLUTE_TOLERANCE, matches
from mdag_solvers.datasets.overlap import Wordings
from mdag_solvers.generators.generating import answer_text
from mdag_solvers.plugin.rows import Row
from mdag_solvers.solving.chain import SolverChoice
from mdag_solvers.solving.host import Host
from mdag_solvers.solving.rows import solve_row
from mdag_solvers.support.progress import progress_bar

Prediction = dict[str, Any]


def require_answers(rows: Sequence[Row]) -> None:
    if not any(row.answers for row in rows):
        reason = rows[0].fault or "there is no `answer`"
        raise DataError(f"no row has a gold answer to score against; on {rows[0].place}, {reason}")


def _operations(row: Row, registry: Registry) -> int | None:
    """Count the operations in a row's label, or in the steps that its equations lower to."""
    try:
        label = parse_label(row.label, registry)
        if isinstance(label, list):
            return sum(isinstance(node, Call) for step in label for node in step.left.postfix)
        return len((label if isinstance(label, Graph) else lower(label)).operations)
    except MdagError:
        return None


def predict(
    rows: Sequence[Row],
    *,
    solver: str | None,
    model: str | None,
    beam: int,
    host: Host,
    base_url: str | None = None,
    seen: Wordings | None = None,
) -> list[Prediction]:
    """Return a prediction for each row. `rank` is the place of the first right one of its answers."""
    choice = SolverChoice(solver, model, base_url)
    choice.load(host)  # so that no latency includes loading
    if rows and not any(choice):
        solve_row(rows[0], choice, beam, host)
    predictions = []
    with progress_bar("Scoring", len(rows)) as advance:
        for row in rows:
            started = time.perf_counter()
            solution = solve_row(row, choice, beam, host)
            seconds = time.perf_counter() - started
            runs = [solution.execution, *solution.alternatives] if solution.execution else []
            rank = next((place for place, run in enumerate(runs, 1) if matches(run, row)), None)
            result = solution.to_dict()
            predictions.append(
                {
                    "format": "mdag-prediction/1",
                    "id": row.id,
                    "place": row.place,
                    "text": row.text,
                    "gold": [*map(answer_text, row.answers)],
                    "correct": rank == 1,
                    "rank": rank,
                    "rule": row.rule,
                    "tolerance": row.tolerance,
                    "absolute_tolerance": 0.0 if row.has_chosen_tolerance else float(ABSOLUTE_TOLERANCE),
                    "type": row.type or None,
                    "operations": _operations(row, host.operators),
                    "seen": None if seen is None else seen.likeness(row.text) is not None,
                    "seconds": round(seconds, 5),
                }
                | {
                    key: result[key]
                    for key in ("status", "answers", "confidence", "doubt", "program", "solver", "error")
                }
            )
            advance()
    return predictions
