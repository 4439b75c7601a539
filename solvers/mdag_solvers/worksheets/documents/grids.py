"""Turns a table into lines. It may set out problems, or hold values that a problem uses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mdag_solvers.datasets.columns import TEXT
from mdag_solvers.support.files.records import field_name
from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.labels import read_label
from mdag_solvers.worksheets.documents.lines import Label, Line
from mdag_solvers.worksheets.documents.surroundings import NAME_LINE, asks_for_a_name, surrounding

Cell = Sequence[Line]
Row = Sequence[Cell]
_BESIDE = "a cell beside a problem"


def _text(cell: Cell) -> str:
    return " ".join(line.whole for line in cell).strip()


def _label_alone(cell: Cell) -> Label | None:
    """Return the label of a cell that holds nothing else."""
    text = _text(cell)
    if len(cell) == 1 and cell[0].label and not cell[0].text:
        return cell[0].label
    label = read_label(f"{text}." if text.isdecimal() else f"{text} ")
    return label._replace(text=text) if label and label.text.rstrip(".") == text.rstrip(".") else None


def _holds_a_problem(cell: Cell) -> bool:
    text = _text(cell)
    label = cell[0].label or read_label(text) if cell else None
    if label and label.kind in ("number", "letter") and not _label_alone(cell):
        return True
    is_range = re.fullmatch(r"[\d.:]+ ?[-–] ?[\d.:]+", text) and " - " not in text  # such as 10–19
    is_heading = cues.count_numbers(text) < 2 and not re.search("[?？]", text) and len(text) < 25
    return cues.is_problem(text) and not is_range and (cues.is_sum(text) or not is_heading)


def _passed_over(cells: Row, reason: str) -> Iterator[Line]:
    if filled := [cell for cell in cells if _text(cell)]:
        yield Line(filled[0][0].place, " | ".join(map(_text, filled)), passed_over=reason)


def _as_problem(cell: Cell, label: Label | None) -> Iterator[Line]:
    first, *rest = cell
    if label and first.label:
        yield Line(first.place, "", label, after_gap=True, starts_problem=True)
        yield first
    else:
        yield first._replace(
            label=label or first.label, after_gap=True, starts_problem=True, is_heading=False
        )
    yield from rest


def _problem_row(row: Row, column: int | None) -> Iterator[Line]:
    """`column` is that of the problems, if a header names it."""
    has_problem = column is not None or any(map(_holds_a_problem, row))
    label, beside = None, []
    for index, cell in enumerate(row):
        after = row[index + 1] if index + 1 < len(row) else ()
        is_before_a_problem = (
            index + 1 == column if column is not None else _holds_a_problem(after) or index == 0
        )
        if not cell:
            continue
        if after and is_before_a_problem and not label and (own := _label_alone(cell)):
            label = own
        elif index == column or label or (column is None and _holds_a_problem(cell)):
            yield from _as_problem(cell, label)
            label = None
        elif not has_problem or (column is None and cues.is_a_story(_text(cell))):
            yield from cell
        else:
            yield from (Line(line.place, "", has_picture=True) for line in cell if line.has_picture)
            beside.append(cell)
    yield from _passed_over(beside, _BESIDE)


def _problem_column(rows: Sequence[Row]) -> int | None:
    """Of the columns headed Question or the like, return the first with text: another may hold 1, 2, 3."""
    named = [index for index, cell in enumerate(rows[0]) if field_name(_text(cell)) in TEXT]
    worded = [
        index
        for index in named
        if any(_text(row[index]) and not _label_alone(row[index]) for row in rows[1:] if index < len(row))
    ]
    return next(iter(worded), None)


def _sets_out_problems(rows: Sequence[Row]) -> bool:
    labels = [_label_alone(row[0]) if len(row) > 1 else None for row in rows]
    is_numbered = all(label and not label.text.isdecimal() for label in labels)
    return is_numbered or any(_holds_a_problem(cell) for row in rows for cell in row)


def _is_header(row: Row) -> bool:
    names = [_text(cell) for cell in row if cell]
    return len(names) > 1 and all(cues.is_heading(name) or name in ("#", "No.") for name in names)


def _is_for_the_name(cells: Sequence[Cell]) -> bool:
    """In Chinese tests, a table that begins with 题号 is for the score of each section."""
    first = _text(cells[0])
    is_unfilled = surrounding(first, within_problem=False) and not any(
        cues.is_maths(_text(cell)) for cell in cells
    )
    return bool(is_unfilled) or asks_for_a_name(first) or field_name(first) == "题号"


def _data_row(row: Row) -> Line:
    lines = [line for cell in row for line in cell]
    return Line(
        lines[0].place,
        " | ".join(map(_text, row)),
        is_data=True,
        has_picture=any(line.has_picture for line in lines),
    )


def table_lines(rows: Sequence[Row]) -> list[Line]:
    rows = [row for row in rows if any(row)]
    if not rows:
        return []
    cells = [cell for row in rows for cell in row if cell]
    column = _problem_column(rows)
    if column is not None or _sets_out_problems(rows):
        has_header = column is not None or _is_header(rows[0])
        header = _passed_over(rows[0], "a table's headings") if has_header else ()
        body = rows[1:] if has_header else rows
        return [*header, *(line for row in body for line in _problem_row(row, column))]
    if _is_for_the_name(cells):
        return [line for row in rows for line in _passed_over(row, NAME_LINE)]
    is_frame = all(sum(bool(_text(cell)) for cell in row) < 2 for row in rows)  # around ordinary text
    if is_frame or any(asks_for_a_name(_text(cell)) for cell in cells):
        return [line for cell in cells for line in cell]
    return [*map(_data_row, rows)]
