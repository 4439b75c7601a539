"""Reads a file into sheets of cells, with no regard yet for what they mean."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mdag import DataError
from mdag_solvers.datasets.numbers import decimal_mark
from mdag_solvers.marking.spelling import may_be_thousands, with_decimal_point
from mdag_solvers.support.files import is_word_file, refuse_foreign
from mdag_solvers.support.files.decoding import decode
from mdag_solvers.support.files.json_records import json_records, looks_like_json
from mdag_solvers.support.files.workbook import BLANK, Cell, read_workbook

MAX_TEXT_BYTES = 20_000_000
_DELIMITERS = "\t;,|"  # where two fit as well, the first wins
_SAMPLE = 100_000  # characters from which the delimiter is chosen
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_TABLE_RULE = re.compile(r"(?m)^\|?(?: *:?-{3,}:? *\|)+(?: *:?-{3,}:? *)?$")  # under a Markdown header


class Source(NamedTuple):
    """A file's content, and its name for messages."""

    name: str
    content: bytes
    encoding: str | None = None


class Row(NamedTuple):
    number: int
    cells: list[Cell]

    def cell(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else BLANK

    def text(self, column: int) -> str:
        return self.cell(column).text.strip()

    @property
    def filled(self) -> list[int]:
        """The columns in which the row is not blank."""
        return [column for column, cell in enumerate(self.cells) if cell.text]


class Grid(NamedTuple):
    """A sheet's rows that are not blank. A text file is one sheet with no title, and keeps its `text`."""

    title: str
    rows: list[Row]
    is_hidden: bool = False
    text: str = ""


def text_cell(text: str, decimal: str = ".") -> Cell:
    """Return a cell whose value has a decimal point. `decimal` is the file's mark, or empty if in doubt."""
    if _STRAY_BYTE.search(text):
        return Cell(text, text, "the cell holds bytes that are not valid in the file's encoding")
    if not decimal and may_be_thousands(text):
        return Cell(text, text, "the number may have decimals or thousands")
    value = with_decimal_point(text) if decimal == "," else text
    return Cell(value, text) if text.strip(" \t\n\xa0\u3000\u200b") else BLANK


def _fit(sample: str, delimiter: str) -> tuple[int, int]:
    """Count the rows that a delimiter splits, and those that it gives the commonest width."""
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return widths.total(), max(widths.values(), default=0)


def _split(text: str, delimiter: str, is_quoted: bool = True) -> list[list[str]]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
    )
    rows: list[list[str]] = []
    try:
        for row in reader:
            rows.append(row)
    except csv.Error as error:
        if delimiter == "\t" and is_quoted:  # many writers of TSV quote nothing
            return _split(text, delimiter, is_quoted=False)
        raise DataError(f"row {len(rows) + 1} is damaged ({error})", hint="Check its quotes.") from error
    return rows


def _rows(table: Sequence[Sequence[str]], decimal: str = ".") -> list[Row]:
    rows = (Row(n, [text_cell(text, decimal) for text in texts]) for n, texts in enumerate(table, 1))
    return [row for row in rows if row.filled]


def _delimited_rows(text: str) -> list[Row]:
    text = _TABLE_RULE.sub("", text)
    if named := re.match(r"sep=([^\w\s\"]|\t)\n", text):
        delimiter, text = named[1], text[named.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda one: _fit(text[:_SAMPLE], one))
    table = _split(text, delimiter)
    # Semicolons part the cells where a comma is the decimal mark.
    cells = {cell for row in table for cell in row if "," in cell or "." in cell} if delimiter == ";" else ()
    return _rows(table, decimal_mark(cells, delimiter))


def _json_text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return "" if value is None else str(value)


def _json_rows(text: str) -> list[Row]:
    """Return a row of headings, and then a row for each object."""
    objects = []
    for record in json_records(text):
        if record.fault:
            raise DataError(f"{record.place}: {record.fault}")
        objects.append(dict(zip(record.headings, record.fields.values(), strict=True)))
    headings = list(dict.fromkeys(heading for fields in objects for heading in fields))
    return _rows([headings, *([_json_text(fields.get(h)) for h in headings] for fields in objects)])


def read_grids(source: Source) -> list[Grid]:
    """Read xlsx, CSV, TSV, JSON or JSON Lines."""
    if is_word_file(source.content):
        raise DataError("it is a Word document; save it as plain text, or put it in a spreadsheet")
    if source.content.startswith(b"PK\x03\x04"):
        sheets = read_workbook(source.content)
        grids = [Grid(sheet.title, [Row(*row) for row in sheet.rows], sheet.is_hidden) for sheet in sheets]
    else:
        refuse_foreign(source.content)
        if len(source.content) > MAX_TEXT_BYTES:
            raise DataError(f"it is larger than {MAX_TEXT_BYTES // 10**6} MB", hint="Split it.")
        text = decode(source.content, source.encoding) if source.content else ""
        is_json = looks_like_json(text)
        grids = [Grid("", _json_rows(text)) if is_json else Grid("", _delimited_rows(text), text=text)]
    if not any(grid.rows for grid in grids):
        raise DataError("it is empty")
    return grids
