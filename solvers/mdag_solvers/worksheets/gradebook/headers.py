"""Finds the rows of headings in a sheet, and so the tables on it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from mdag_solvers.support.files.records import field_name
from mdag_solvers.worksheets.gradebook.grids import Grid, Row
from mdag_solvers.worksheets.gradebook.headings import Heading, Role, is_problem, read_heading, split_label
from mdag_solvers.worksheets.gradebook.tables import PassedRow, Table

Roles = Mapping[str, Role]  # what the user says that a column is, by the field name of its heading
_HEADER_WITHIN = 30  # rows that are not blank
_NAME_WITHIN = 12  # columns, in a header further down
_SHIFTED = "the row has more cells than the headings, so its answers may have moved; put quotes round commas"


def _heading(text: str, roles: Roles) -> Heading:
    heading = read_heading(text)
    role = roles.get(field_name(text))
    if role is not None:
        return heading._replace(role=role)
    is_replaced = heading.role in roles.values() and heading.role != "detail"
    return heading._replace(role="detail") if is_replaced else heading


def _headings(row: Row, roles: Roles) -> list[Heading]:
    return [_heading(cell.text, roles) for cell in row.cells]


def _is_clear_header(row: Row, roles: Roles) -> bool:
    """Say whether a row has a heading for the student, and one for a question or an answer."""
    texts = (text for text in map(row.text, row.filled[:_NAME_WITHIN]) if not text[:1].isdigit())
    if not any(_heading(text, roles).role in ("name", "id") for text in texts):
        return False
    return any(one.role in ("item", "question", "response", "answer") for one in _headings(row, roles))


def _has_loose_numbers(row: Row) -> bool:
    """Tell a header from the answers of a student who gave the name "Student"."""
    headings = [read_heading(row.text(column)) for column in row.filled]
    asked = [one.text for one in headings if one.role in ("item", "question", "response", "answer")]
    if not all(re.fullmatch(r"\d+(?:\.\d+)?", text) for text in asked):
        return False
    return not all(0 <= later - earlier <= 1 for earlier, later in pairwise(map(float, asked)))


def _likeness(row: Row, roles: Roles) -> tuple[int, int, int]:
    """Rate a row as a header. A student's answers can look like question numbers, but not like Q1."""
    headings = [heading for heading in _headings(row, roles) if heading.text]
    items = [heading for heading in headings if heading.role == "item"]
    numbers = [heading.label for heading in items]
    is_numbered = len(numbers) > 1 and numbers[:3] == ["1", "2", "3"][: len(numbers)]
    is_worded = sum(not item.text[0].isdigit() or bool(item.problem) for item in items) * 2 >= len(headings)
    is_named = any(heading.role in ("name", "id", "question", "response", "key") for heading in headings)
    if len(headings) < 2:
        return 0, 0, 0
    if is_named and not (headings[0].role == "key" and items):  # which is a key row
        return 2, sum(heading.role != "unknown" for heading in headings), len(headings)
    return int(is_numbered or is_worded), 0, 0


def _header_positions(rows: Sequence[Row], roles: Roles) -> list[int]:
    clear = {index for index, row in enumerate(rows) if _is_clear_header(row, roles)}
    if clear:
        first, *others = sorted(index for index in clear if index - 1 not in clear)
        return [first, *(index for index in others if not _has_loose_numbers(rows[index]))]
    ratings = [_likeness(row, roles) for row in rows[:_HEADER_WITHIN]]
    return [ratings.index(max(ratings))] if ratings and max(ratings)[0] else []


def _is_second_tier(top: Row, below: Row, roles: Roles) -> bool:
    """Say whether the headings go on in the next row, as the parts a and b do under a merged Q1."""
    if _is_clear_header(below, roles):
        return True
    is_nameless = not any(below.text(c) for c, h in enumerate(_headings(top, roles)) if h.role == "name")
    texts = [below.text(column) for column in below.filled if below.text(column) != top.text(column)]
    is_parts = all(split_label(text)[0] or split_label(f"1{text}")[0] for text in texts)
    return is_nameless and is_parts and any(cell.is_covered for cell in top.cells)


def _two_tiers(top: Row, below: Row) -> Iterator[str]:
    upper = ""
    for column in range(max(len(top.cells), len(below.cells))):
        upper = upper if top.cell(column).is_covered else top.text(column)
        lower = below.text(column)
        if split_label(upper)[0] and lower not in ("", upper):
            is_part = len(lower.strip("().")) <= 3 and not is_problem(lower)
            yield f"{upper}({lower.strip('().')})" if is_part else f"{upper} {lower}"
        else:
            yield lower or upper


def with_shifts_in_doubt(rows: Sequence[Row], width: int) -> list[Row]:
    """In a CSV file, a comma with no quotes round it moves the rest of its row to the right."""
    is_padded = 2 * sum(len(row.cells) > width for row in rows) > len(rows)
    return [
        Row(row.number, [cell._replace(doubt=_SHIFTED) for cell in row.cells])
        if row.filled[-1] >= width or (len(row.cells) > width and not is_padded)
        else row
        for row in rows
    ]


def find_tables(grid: Grid, roles: Roles) -> list[Table]:
    """Return a table for each header, with all the rows under it. A header that repeats starts no new one."""
    starts = _header_positions(grid.rows, roles)
    tables: list[Table] = []
    for start, end in zip(starts, [*starts[1:], len(grid.rows)], strict=False):
        header, rows = [grid.rows[start]], grid.rows[start + 1 : end]
        texts = [cell.text for cell in header[0].cells]
        if rows and _is_second_tier(header[0], rows[0], roles):
            header.append(rows.pop(0))
            texts = list(_two_tiers(*header))
        if grid.text:
            rows = with_shifts_in_doubt(rows, len(texts))
        if tables and [*map(field_name, texts)] == [field_name(one.text) for one in tables[-1].headings]:
            tables[-1].header += header
            tables[-1].rows += rows
        else:
            tables.append(Table(grid.title, [_heading(text, roles) for text in texts], header, rows=rows))
    for table in tables:
        width = max(len(row.cells) for row in (*table.header, *table.rows))
        table.headings += [Heading("", "unknown")] * (width - len(table.headings))
    if tables:
        tables[0].passed = [PassedRow(row, "it is above the headings") for row in grid.rows[: starts[0]]]
    return tables
