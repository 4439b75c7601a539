"""Marks a class from bytes to bytes, with no files and no command line.

>>> gradebook = mark_class(Source("class.csv", b"Name,Q1\\nKey,84\\nAda,84\\nBen,48"))
>>> [answer.mark.mark for answer in gradebook.tables[0].answers]
['right', 'wrong']
>>> WRITERS["xlsx"](gradebook)[:2]
b'PK'
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from mdag_solvers.marking.amounts import Demands
from mdag_solvers.solving.rows import solve_many
from mdag_solvers.worksheets.gradebook.grading import Solve, grade
from mdag_solvers.worksheets.gradebook.grids import Source
from mdag_solvers.worksheets.gradebook.reading import Gradebook, read_gradebook
from mdag_solvers.worksheets.gradebook.text_output import as_csv, as_json_lines
from mdag_solvers.worksheets.gradebook.workbook_output import as_workbook

WRITERS: dict[str, Callable[[Gradebook], bytes]] = {
    "xlsx": as_workbook,
    "csv": as_csv,
    "jsonl": as_json_lines,
}


def mark_class(
    source: Source,
    key: Source | None = None,
    *,
    demands: Demands | None = None,
    sheets: Collection[str] = (),
    columns: Sequence[tuple[str, str]] = (),
    solve: Solve | None = solve_many,
) -> Gradebook:
    """Read a class's answers and mark them. With no `solve`, no key is checked or supplied."""
    gradebook = read_gradebook(source, key, sheets=sheets, columns=columns)
    grade(gradebook, demands or Demands(), solve)
    return gradebook
