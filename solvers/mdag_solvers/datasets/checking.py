"""Accounts for every row of a data file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any

from mdag import DataError, LimitError
from mdag_operators import Registry
from mdag_solvers.datasets.labels import WrongLabelError, make_example
from mdag_solvers.datasets.overlap import Wordings
from mdag_solvers.plugin.rows import Row
from mdag_solvers.support.progress import progress_bar


def check_rows(
    rows: Sequence[Row],
    registry: Registry,
    constants: Collection[Fraction],
    others: Mapping[str, Sequence[Row]],
) -> dict[str, Any]:
    """A row is usable if its label, over the text's quantities and these constants, reaches its answer."""
    unusable, as_steps = [], 0
    with progress_bar("Checking", len(rows)) as advance:
        for row in rows:
            try:
                as_steps += make_example(row, registry, constants).graph is not None
            except (DataError, LimitError) as error:
                cause = "unreadable" if row.fault else "no_label" if not row.label.strip() else "label"
                cause = "wrong_label" if isinstance(error, WrongLabelError) else cause
                unusable.append({"place": row.place, "id": row.id, "cause": cause, "reason": error.message})
            advance()
    overlap = []
    for name, other in others.items():
        wordings = Wordings(row.text for row in other)
        found = [(row, likeness) for row in rows if row.text and (likeness := wordings.likeness(row.text))]
        counts: Counter[str] = Counter(likeness for _, likeness in found)
        shared = [{"place": row.place, "id": row.id, "likeness": likeness} for row, likeness in found]
        overlap.append(
            {"file": name, **{key: counts[key] for key in ("same", "masked", "near")}, "rows": shared}
        )
    return {
        "rows": len(rows),
        "formats": Counter(row.format for row in rows if row.format),
        "usable": len(rows) - len(unusable),
        "usable_as_steps": as_steps,
        "with_answer": sum(bool(row.answers) for row in rows),
        "causes": Counter(item["cause"] for item in unusable),
        "unusable": unusable,
        "overlap": overlap,
    }
