"""Records from CSV, TSV and xlsx tables, under a header that may have a title above it."""

from __future__ import annotations

import csv
import io
import warnings
from collections.abc import Sequence
from typing import Any

from mdag import DataError
from mdag_solvers.support.files.decoding import lines_of
from mdag_solvers.support.files.records import IsHeader, Record, field_name

_HEADER_WITHIN = 30  # rows that are not empty
_TOTALS = (["total"], ["totals"], ["sum"], ["合计"], ["总计"])
_Table = list[tuple[int, Sequence[Any]]]  # each row with its number


def _is_blank(cell: Any) -> bool:
    return cell is None or not str(cell).strip()


def _names(cells: Sequence[Any]) -> list[str]:
    return ["" if cell is None else field_name(str(cell)) for cell in cells]


def _find_header(table: _Table, is_header: IsHeader) -> int | None:
    """Return the widest header among the first rows: a title may be the one word "Questions"."""
    found = [index for index, (_, cells) in enumerate(table[:_HEADER_WITHIN]) if is_header(_names(cells))]
    return max(found, key=lambda index: sum(map(bool, _names(table[index][1]))), default=None)


def _is_totals(cells: Sequence[Any]) -> bool:
    filled = [name for name in _names(cells) if name]
    return filled[:1] in _TOTALS and all(map(str.isdecimal, filled[1:]))


def _records(table: _Table, header: int, label: str, delimiter: str = "") -> list[Record]:
    names = _names(table[header][1])
    if repeated := {name for name in names if name and names.count(name) > 1}:
        raise DataError(f"the header on {label} {table[header][0]} has two columns named {min(repeated)!r}")
    records = []
    end = len(table) - 1 if _is_totals(table[-1][1]) else len(table)
    for number, cells in table[header + 1 : end]:
        if _names(cells) == names:
            continue
        if delimiter and len(names) == 1:
            cells = [delimiter.join(cells)]
        columns = zip(names, table[header][1], cells, strict=False)
        record = Record.of(f"{label} {number}", {str(h).strip(): c for n, h, c in columns if n}, delimiter)
        if delimiter and not all(map(_is_blank, cells[len(names) :])):
            fault = f"it has {len(cells)} cells for {len(names)} columns; quote cells that hold {delimiter!r}"
            record = record._replace(fault=fault)
        records.append(record)
    return records


def _split(lines: Sequence[str], delimiter: str, first: int, **options: Any) -> _Table:
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, **options
    )
    table: _Table = []
    number = first
    try:
        for cells in reader:
            if not all(map(_is_blank, cells)):
                table.append((number, cells))
            number = first + reader.line_num
    except csv.Error as error:
        raise DataError(f"the row on line {number} is damaged ({error})", hint="Check its quotes.") from error
    return table


def delimited_records(text: str, is_header: IsHeader) -> list[Record] | None:
    """Return the records under the header, or None if no delimiter gives one."""
    lines = lines_of(text)
    top = [(number, line) for number, line in enumerate(lines, 1) if line.strip(" ,;\t|")][:_HEADER_WITHIN]
    headers = []
    for delimiter in ",;\t|":
        table = [row for number, line in top for row in _split([line[:10_000]], delimiter, number)]
        if (index := _find_header(table, is_header)) is not None:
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
    return _records(table, 0, "line", delimiter)


def workbook_records(content: bytes, is_header: IsHeader) -> list[Record]:
    """Return the records of every visible sheet that has a header."""
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no values
            sheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
            tables: dict[str, _Table] = {}
            for sheet in sheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some writers state a wrong size
                    rows = enumerate(sheet.iter_rows(values_only=True), 1)
                    tables[sheet.title] = [(n, cells) for n, cells in rows if not all(map(_is_blank, cells))]
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own kinds
        raise DataError(f"it is damaged, or not an xlsx workbook ({error})") from error
    headers = {
        title: h for title, table in tables.items() if (h := _find_header(table, is_header)) is not None
    }
    if not headers:
        raise DataError("no sheet has a column of problems", hint="Add a header row with a column `text`.")
    return [
        record
        for title, header in headers.items()
        for record in _records(tables[title], header, f"sheet {title!r} row" if len(headers) > 1 else "row")
    ]
