"""The ways in which a sheet or a text file may be a key. The questions decide later which is meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mdag import DataError
from mdag.errors import listing, quote
from mdag_solvers.support.files.decoding import lines_of
from mdag_solvers.support.files.workbook import Cell
from mdag_solvers.worksheets.gradebook.grids import Grid, Row, text_cell
from mdag_solvers.worksheets.gradebook.headers import with_shifts_in_doubt
from mdag_solvers.worksheets.gradebook.headings import (
    is_key_label,
    is_key_title,
    is_problem,
    is_summary_label,
    read_heading,
    split_label,
)
from mdag_solvers.worksheets.gradebook.numbered_keys import read_numbered
from mdag_solvers.worksheets.gradebook.tables import Question, new_question, opening, with_unit

_HEADER_WITHIN = 10  # rows that are not blank


class Key(NamedTuple):
    """One reading of a key. Its entries have empty headings if only their order tells their questions."""

    entries: list[Question]
    passed: list[str]  # a description of each row or column that it does not use


def _unused(rows: Sequence[Row], used: Iterable[Row] = ()) -> list[str]:
    numbers = {row.number for row in used}
    return [f"row {row.number} ({opening(row)})" for row in rows if row.number not in numbers]


def _entry(names: Iterable[str], key: Cell) -> Question:
    return new_question([*filter(None, names)] or [""], key)


def _first_text(row: Row) -> str:
    return row.text(row.filled[0])


def _under_headings(grid: Grid, index: int) -> Key | None:
    """Read a column of keys under a heading such as Answer, with the questions beside it."""
    header = grid.rows[index]
    roles = {column: read_heading(header.text(column)).role for column in header.filled}
    by_strength = ([c for c in roles if roles[c] == role] for role in ("key", "answer", "solution"))
    keys = next(filter(None, by_strength), [])
    rows = [row for row in grid.rows[index + 1 :] if not is_summary_label(_first_text(row))]
    if not keys or not rows or "item" in roles.values():
        return None
    naming = [column for column in roles if roles[column] in ("question", "number", "id")]
    naming = naming or [column for column in range(keys[0]) if any(row.text(column) for row in rows)]
    units = [column for column in roles if roles[column] == "unit"]
    if not naming and not units:  # it is a title, or the start of a row of keys
        return None
    if len(keys) > 1:
        several = listing(quote(header.text(column)) for column in keys)
        raise DataError(f"several columns may be the key: {several}", hint="Keep one of them.")
    entries = [
        _entry(map(row.text, naming), with_unit(row.cell(keys[0]), " ".join(map(row.text, units))))
        for row in (with_shifts_in_doubt(rows, len(header.cells)) if grid.text else rows)
    ]
    others = [f"the column {quote(header.text(c))}" for c in roles if c not in (*keys, *naming, *units)]
    return Key(entries, _unused(grid.rows, [header, *rows]) + others)


def _in_pairs(grid: Grid) -> Key:
    """Read rows that each have a question and then its key, under headings that are not known, or none."""
    numbered = [row for row in grid.rows if split_label(_first_text(row))[0]]
    wide = [row for row in grid.rows if len(row.filled) > 1]
    rows = numbered if 2 * len(numbered) > len(wide) else wide
    entries = []
    for row in rows:
        first = row.filled[0]
        has_problem = len(row.filled) > 2 and is_problem(row.text(first + 1))
        column = first + 2 if has_problem else first + 1
        key = row.cell(column)
        if row.filled[-1] > column:
            key = key._replace(doubt="its row has more cells than a question and a key")
        entries.append(_entry(map(row.text, range(first, column)), key))
    return Key(entries, _unused(grid.rows, rows))


def _in_a_row(grid: Grid) -> Iterator[Key]:
    """Read a row of keys, with or without a row of questions above it, and one of their problems."""
    rows = [row for row in grid.rows if not is_summary_label(_first_text(row))]
    is_one_question = len(rows) == 2 and _first_text(rows[0]).lower().startswith("q")
    wide = [row for row in rows if len(row.filled) > 1] or (rows if is_one_question else [])
    labelled = [row for row in wide if is_key_label(_first_text(row))]
    has_lone_answers = any(len(row.filled) == 1 and _first_text(row)[0].isdigit() for row in rows)
    if not wide or len(labelled) > 1 or (has_lone_answers and not is_one_question):
        return
    keys = labelled[0] if labelled else wide[-1]
    above = [row for row in wide if row.number < keys.number]
    naming = above[:1] + [row for row in above[1:2] if any(is_problem(cell.text) for cell in row.cells)]
    if len(above) > len(naming) and not labelled:
        return
    start = keys.filled[0] + 1 if labelled else 0
    if naming:
        keys = with_shifts_in_doubt([keys], len(naming[0].cells))[0] if grid.text else keys
        roles = {column: read_heading(naming[0].text(column)).role for column in naming[0].filled}
        columns = [column for column in roles if column >= start and roles[column] in ("item", "unknown")]
    else:
        columns = [*range(start or keys.filled[0], keys.filled[-1] + 1)]
    entries = [_entry((row.text(column) for row in naming), keys.cell(column)) for column in columns]
    yield Key(entries, _unused(grid.rows, [keys, *naming]))


def _in_a_column(rows: Sequence[Row]) -> Key:
    """Read a key that has one answer in each row and nothing else, but perhaps a title."""
    titles = rows[:1] if is_key_title(_first_text(rows[0])) else []
    return Key([_entry([], row.cell(row.filled[0])) for row in rows[len(titles) :]], _unused(titles))


def readings_of(grid: Grid) -> list[Key]:
    """Return each way to read a sheet as a key, with the likeliest first."""
    for index in range(min(len(grid.rows), _HEADER_WITHIN)):
        if key := _under_headings(grid, index):
            return [key]
    wide = sum(len(row.filled) > 1 for row in grid.rows)
    lines = (
        [Row(n, [text_cell(line)]) for n, line in enumerate(lines_of(grid.text), 1)] if wide else grid.rows
    )
    lines = [line for line in lines if line.filled]
    readings = []
    is_in_cells = wide and not any(split_label(_first_text(row))[1] for row in grid.rows[1:] or grid.rows)
    if numbered := None if is_in_cells else read_numbered(lines):
        readings.append(Key(numbered[0], _unused(numbered[1])))
    if 2 * wide >= len(grid.rows):
        readings.append(_in_pairs(grid))
    elif lines and not numbered:  # the few commas are in answers, such as 1,250
        readings.append(_in_a_column(lines))
    return [*readings, *_in_a_row(grid)]
