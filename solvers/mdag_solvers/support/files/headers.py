"""Finds the headers of a table, and turns the rows below each into records."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from mdag import DataError
from mdag_solvers.support.files.records import Contents, IsHeader, PassedOver, Record, field_name
from mdag_solvers.support.files.workbook import Cell

HEADER_WITHIN = 30  # rows that are not empty
Cells = Sequence[str | Cell]
Table = list[tuple[int, Cells]]  # each row with its number
_TOTALS = (["total"], ["totals"], ["sum"], ["合计"], ["总计"])
_SUM = re.compile(r"\d ?[+×÷*=] ?[\d(]")
_SENTENCE = re.compile(r"(?:\w+\W+){4}\w|[\u4e00-\u9fff].{9}")


def _text(cell: str | Cell) -> str:
    return (cell.text if isinstance(cell, Cell) else cell).strip()


def _value(cell: str | Cell) -> Any:
    if not isinstance(cell, Cell):
        return cell
    return (cell.text or None) if cell.value is None else cell.value  # a formula may have no stored value


def _names(cells: Cells) -> list[str]:
    return [field_name(_text(cell)) for cell in cells]


def looks_like_a_problem(text: str) -> bool:
    """Say whether a cell holds a sum, or a sentence with a number, as no heading does."""
    start = text[:300]
    return bool(_SUM.search(start) or (re.search(r"[\d?？]", text) and _SENTENCE.search(start)))


def _holds_a_problem(cells: Cells) -> bool:
    return any(looks_like_a_problem(_text(cell)) for cell in cells)


def find_header(table: Table, is_header: IsHeader) -> int | None:
    """Return the widest header among the first rows: a title may be the one word "Questions".

    A row that holds a problem comes last, though its type may be "Word problem".
    """

    def rank(index: int) -> tuple[bool, int]:
        cells = table[index][1]
        return not _holds_a_problem(cells), sum(map(bool, _names(cells)))

    found = [index for index, (_, cells) in enumerate(table[:HEADER_WITHIN]) if is_header(_names(cells))]
    return max(found, key=rank, default=None)


def _heads_another_table(cells: Cells, below: Cells, is_header: IsHeader) -> bool:
    names = _names(cells)
    if not is_header(names) or any(map(str.isdecimal, names)) or _holds_a_problem(cells):
        return False
    filled = [name for name in names if name]
    pairs = zip(names, below, strict=False)
    return len(set(filled)) == len(filled) and any(
        is_header([name]) and looks_like_a_problem(_text(cell)) for name, cell in pairs
    )


def _is_totals(cells: Cells) -> bool:
    known = [cell for cell in cells if not (isinstance(cell, Cell) and cell.doubt)]  # a sum may have no value
    filled = [name for name in _names(known) if name]
    return filled[:1] in _TOTALS and all(map(str.isdecimal, filled[1:])) and not _holds_a_problem(known)


def passed_over_row(row: tuple[int, Cells], label: str, reason: str) -> PassedOver:
    return PassedOver(f"{label} {row[0]}", reason, ", ".join(filter(None, map(_text, row[1]))))


def _letter(index: int) -> str:
    return ("" if index < 26 else _letter(index // 26 - 1)) + chr(ord("A") + index % 26)


def _headings(table: Table, label: str, delimiter: str) -> tuple[dict[int, str], list[str]]:
    """Return the heading of each column in use, and a note for each that had none of its own."""
    (number, header), *rows = table
    names = _names(header)
    if repeated := {name for name in names if name and names.count(name) > 1}:
        raise DataError(f"the header on {label} {number} has two columns named {min(repeated)!r}")
    headings = {index: _text(cell) for index, cell in enumerate(header) if names[index]}
    in_use = {index for _, cells in rows for index, cell in enumerate(cells) if _text(cell)}
    notes = []
    for index in sorted(in_use - headings.keys()):
        sign = _text(header[index]) if index < len(header) else ""
        if sign:  # such as # or %
            headings[index] = f"{sign} (column {_letter(index)})"
        elif index < len(header) or not delimiter:  # in CSV, a cell past the header is the row's fault
            headings[index] = f"Column {_letter(index)}"
            notes.append(f"Column {_letter(index)} has no heading on {label} {number}, so it has that name.")
    return dict(sorted(headings.items())), notes


def _record(place: str, cells: Cells, headings: dict[int, str], width: int, delimiter: str) -> Record:
    if delimiter and width == 1:
        cells = [delimiter.join(map(str, cells))]
    if not delimiter:  # a workbook's row ends at its last cell in use
        cells = [*cells, *[Cell()] * (max(headings) + 1 - len(cells))]
    named = {heading: cells[index] for index, heading in headings.items() if index < len(cells)}
    record = Record.of(place, {heading: _value(cell) for heading, cell in named.items()}, delimiter)
    if delimiter and any(map(_text, cells[width:])):
        fault = f"it has {len(cells)} cells for {width} columns; quote cells that hold {delimiter!r}"
        return record._replace(fault=fault)
    return record._replace(cells={field_name(h): cell for h, cell in named.items() if isinstance(cell, Cell)})


def table_contents(
    table: Table, header: int, is_header: IsHeader, label: str, delimiter: str = ""
) -> Contents:
    """Account for every row: it is a header, gives a record, or is passed over with a reason."""
    starts = [
        index
        for index, (_, cells) in enumerate(table)
        if index == header
        or (index > header and _names(cells) == _names(table[header][1]))
        or (index + 1 < len(table) and _heads_another_table(cells, table[index + 1][1], is_header))
    ]
    passed_over = [passed_over_row(row, label, "above the header") for row in table[: starts[0]]]
    records: list[Record] = []
    notes: list[str] = []
    for start, end in zip(starts, [*starts[1:], len(table)], strict=True):
        if start != starts[0]:
            passed_over.append(passed_over_row(table[start], label, "another header"))
        if _is_totals(table[end - 1][1]):
            end -= 1
            passed_over.append(passed_over_row(table[end], label, "a row of totals"))
        headings, unnamed = _headings(table[start:end], label, delimiter)
        width = len(table[start][1])
        records += [
            _record(f"{label} {number}", cells, headings, width, delimiter)
            for number, cells in table[start + 1 : end]
        ]
        notes += unnamed
    return Contents(records, passed_over, notes)
