"""A worksheet as it was read: its problems, its other columns, and any students' answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mdag_solvers.datasets.columns import ANSWER, Columns
from mdag_solvers.marking.amounts import Mark
from mdag_solvers.marking.solutions import mark_by_solution
from mdag_solvers.plugin.rows import Row
from mdag_solvers.solving.answering import RULES
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.files.records import PassedOver, Record, field_name
from mdag_solvers.worksheets.documents.problems import Problem

PARTS_MISSING = "its parts were not answered one by one"


class Sheet(NamedTuple):
    """`problems` has an entry for each row. A sheet `is_document` unless it is a table or a plain list.

    `headings` has each column's heading by its field name, and `marked` is one of those names.
    """

    rows: list[tuple[Row, Record]]
    problems: list[Problem]
    headings: dict[str, str]
    columns: Columns
    marked: str | None = None
    decimal_mark: str = "."
    is_document: bool = False
    title: str = ""
    passed_over: Sequence[PassedOver] = ()
    notes: Sequence[str] = ()

    def mark(self, row: Row, record: Record, solution: Solution) -> Mark | None:
        if self.marked is None:
            return None
        if doubt := record.doubt(self.marked):
            return Mark("review", doubt)
        key = () if self.marked in (*ANSWER, field_name(self.columns.get("answer", ""))) else row.answers
        is_typed = isinstance(
            record.fields.get(self.marked), str
        )  # a workbook's numbers have a decimal point
        return mark_by_solution(
            record.shown(self.marked), solution, key=key, decimal_mark=self.decimal_mark if is_typed else "."
        )


def _with_doubt(solution: Solution, doubt: str) -> Solution:
    status = "unsure" if solution.status == "solved" else solution.status
    parts = tuple(_with_doubt(part, doubt) for part in solution.parts)
    return replace(solution, status=status, doubt=doubt, parts=parts)


def in_its_place(solution: Solution, problem: Problem) -> Solution:
    """Doubt a solution for what the worksheet shows and the solver could not see, such as a picture."""
    doubt = problem.doubt or (problem.doubt_unless_exact if solution.solver != RULES else "")
    is_short = len(solution.parts or solution.answers) < problem.parts and not solution.choice
    if not doubt and is_short and solution.status == "solved":
        doubt = PARTS_MISSING
    return _with_doubt(solution, doubt) if doubt else solution
