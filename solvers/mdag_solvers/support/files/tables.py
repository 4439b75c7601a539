"""Records from CSV, TSV and xlsx tables, under a header that may have a title above it."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from typing import Any

from mdag import DataError
from mdag_solvers.support.files.decoding import lines_of
from mdag_solvers.support.files.headers import (
    HEADER_WITHIN,
    Table,
    find_header,
    passed_over_row,
    table_contents,
)
from mdag_solvers.support.files.records import Contents, IsHeader, PassedOver, Record
from mdag_solvers.support.files.workbook import read_workbook


def _split(lines: Sequence[str], delimiter: str, first: int, **options: Any) -> Table:
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, **options
    )
    table: Table = []
    number = first
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                table.append((number, cells))
            number = first + reader.line_num
    except csv.Error as error:
        raise DataError(f"the row on line {number} is damaged ({error})", hint="Check its quotes.") from error
    return table


def _one_by_one(lines: Sequence[tuple[int, str]], delimiter: str) -> Table:
    """Split each line by itself, since a title may have a stray quote."""
    return [row for number, line in lines for row in _split([line[:10_000]], delimiter, number)]


def delimited_records(text: str, is_header: IsHeader) -> Contents | None:
    """Return the records under the header, or None if no delimiter gives one."""
    lines = lines_of(text)
    top = [(number, line) for number, line in enumerate(lines, 1) if line.strip(" ,;\t|")][:HEADER_WITHIN]
    headers = []
    for delimiter in ",;\t|":
        table = _one_by_one(top, delimiter)
        if (index := find_header(table, is_header)) is not None:
            headers.append((len(table[index][1]), table[index][0], delimiter))
    if not headers:
        return None
    width, first, delimiter = max(headers, key=lambda header: header[0])
    delimiter = "\t" if width == 1 else delimiter  # one column: commas belong to the text
    try:
        table = _split(lines[first - 1 :], delimiter, first, strict=True)
    except DataError:
        if delimiter != "\t":
            raise
        table = _split(lines[first - 1 :], delimiter, first, quoting=csv.QUOTE_NONE)
    above = _one_by_one([(number, line) for number, line in top if number < first], delimiter)
    return table_contents([*above, *table], len(above), is_header, "line", delimiter)


def workbook_records(content: bytes, is_header: IsHeader) -> Contents:
    """Return the records of every visible sheet that has a header."""
    sheets = [sheet for sheet in read_workbook(content) if sheet.rows]
    tables: dict[str, Table] = {sheet.title: [*sheet.rows] for sheet in sheets}
    found = {
        sheet.title: find_header(tables[sheet.title], is_header) for sheet in sheets if not sheet.is_hidden
    }
    headers = {title: header for title, header in found.items() if header is not None}
    if not headers:
        hint = "Add a header row with a column `text`, or name one with --column."
        raise DataError("no visible sheet has a column of problems", hint=hint)
    records: list[Record] = []
    passed_over: list[PassedOver] = []
    notes: list[str] = []
    for title, table in tables.items():
        label = "row" if [*headers] == [title] else f"sheet {title!r} row"
        if title in headers:
            contents = table_contents(table, headers[title], is_header, label)
            records += contents.records
            passed_over += contents.passed_over
            notes += contents.notes
        else:
            reason = f"sheet {title!r} " + ("has no column of problems" if title in found else "is hidden")
            passed_over += [passed_over_row(row, label, reason) for row in table]
    return Contents(records, passed_over, notes)
