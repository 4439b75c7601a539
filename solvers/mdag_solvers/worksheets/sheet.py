"""Reads a worksheet: its problems, its other columns, and any students' answers."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from mdag import DataError
from mdag.errors import quote, suggest
from mdag_solvers.datasets.numbers import decimal_mark
from mdag_solvers.datasets.reading import ANSWER, Columns, read_with_records
from mdag_solvers.marking.amounts import Mark
from mdag_solvers.marking.solutions import mark_by_solution
from mdag_solvers.plugin.rows import DataFormat, Row
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.files.records import Record, field_name

_STUDENTS = (
    "studentanswer",
    "studentanswers",
    "studentsanswer",
    "studentsanswers",
    "pupilanswer",
    "pupilsanswer",
    "studentresponse",
    "学生答案",
)


class Sheet(NamedTuple):
    """`headings` has each column's heading by its field name, and `marked` is one of those names."""

    rows: list[tuple[Row, Record]]
    headings: dict[str, str]
    marked: str | None
    decimal_mark: str
    columns: Columns

    def mark(self, row: Row, record: Record, solution: Solution) -> Mark | None:
        if self.marked is None:
            return None
        key = () if self.marked in (*ANSWER, field_name(self.columns.get("answer", ""))) else row.answers
        return mark_by_solution(
            record.fields.get(self.marked), solution, key=key, decimal_mark=self.decimal_mark
        )


def read_sheet(
    path: Path,
    formats: Collection[DataFormat],
    column: str | None,
    encoding: str | None = None,
    columns: Columns | None = None,
) -> Sheet:
    """Read a file. With no `column`, one that is named like `student answer` is marked."""
    rows = read_with_records(path, formats, encoding, columns)
    headings: dict[str, str] = {}
    for _, record in rows:
        headings.update(
            (name, h) for name, h in zip(record.fields, record.headings, strict=True) if name not in headings
        )
    marked = (
        next((name for name in _STUDENTS if name in headings), None) if column is None else field_name(column)
    )
    if marked is not None and marked not in headings:
        raise DataError(f"{path} has no column {quote(column)}", hint=suggest(str(column), headings.values()))
    cells = (record.fields.get(marked or "") for _, record in rows)
    return Sheet(rows, headings, marked, decimal_mark(cells, rows[0][1].delimiter), columns or {})
