"""Writes rows to an xlsx workbook in a few styles, so that text always stays text."""

from __future__ import annotations

import datetime
import io
import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rich.cells import cell_len

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LOOKS_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_CELL, _LONGEST_TITLE = 32_000, 27
_NARROWEST, _WIDEST, _WIDEST_HEADING = 7, 70, 27
_MARGIN = 3  # characters
_LINE_HEIGHT, _MOST_LINES = 15, 12  # the height is in points
# The colours of the text and of the background, and whether the text is bold.
_STYLES = {
    "": ("000000", None, False),
    "heading": ("000000", "E4E7EB", True),
    "total": ("000000", None, True),
    "right": ("14532D", "DCF2E0", False),
    "wrong": ("8B1A1A", "FBDDDD", True),
    "review": ("5C4400", "FFEFB0", True),
    "blank": ("595959", None, False),
}


class Styled(NamedTuple):
    value: Any
    style: str = ""
    number_format: str = "General"


def _styled(cell: Any) -> Styled:
    return cell if isinstance(cell, Styled) else Styled(cell)


def _width(cell: Styled) -> int:
    if isinstance(cell.value, datetime.date):
        return 19
    return 5 if "%" in cell.number_format else cell_len("" if cell.value is None else str(cell.value)[:200])


def _widths(rows: Sequence[Sequence[Styled]]) -> list[int]:
    """A long heading wraps, and does not widen its column."""
    widths = [_NARROWEST] * max(map(len, rows))
    for row in rows:
        for column, cell in enumerate(row):
            most = _WIDEST_HEADING if cell.style == "heading" else _WIDEST
            widths[column] = max(widths[column], min(_width(cell) + _MARGIN, most))
    return widths


def _lines(cell: Styled, width: int) -> int:
    """Estimate the lines that a cell wraps to, since not every program fits a row's height by itself."""
    if not isinstance(cell.value, str):
        return 1
    return sum(math.ceil(cell_len(line) / (width - _MARGIN)) for line in cell.value.split("\n"))


class WorkbookWriter:
    def __init__(self) -> None:
        import openpyxl

        self._book = openpyxl.Workbook(write_only=True)
        self._named: dict[tuple[str, str], str] = {}

    def _style_name(self, style: str, number_format: str) -> str:
        """A named style is much quicker to give to a cell than a font and a fill."""
        from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side

        if (style, number_format) not in self._named:
            colour, background, is_bold = _STYLES[style]
            named = NamedStyle(f"{style or 'plain'} {len(self._named) + 1}", number_format=number_format)
            named.font = Font(name="Calibri", size=11, color=colour, bold=is_bold)
            named.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
            named.border = Border(bottom=Side("thin", color="D0D0D0"))
            if background:
                named.fill = PatternFill("solid", fgColor=background)
            self._book.add_named_style(named)
            self._named[style, number_format] = named.name
        return self._named[style, number_format]

    def _cell(self, sheet: Any, styled: Styled) -> Any:
        from openpyxl.cell import WriteOnlyCell

        value, style, number_format = styled
        if isinstance(value, str):
            value = _LOOKS_ESCAPED.sub("_x005F_", _NOT_IN_XML.sub("\ufffd", value[:_LONGEST_CELL])) or None
            number_format = "@"
        cell = WriteOnlyCell(sheet, value)
        cell.style = self._style_name(style, number_format)
        if isinstance(value, str):
            cell.data_type = "s"  # openpyxl takes "=1+1" for a formula, and "#N/A" for an error
        return cell

    def add_sheet(
        self, title: str, table: Sequence[Sequence[Any]], *, frozen: str = "A2", filtered: int = 0
    ) -> None:
        """Add a sheet whose first row is its header. A filter covers the first `filtered` rows."""
        from openpyxl.utils import get_column_letter

        sheet = self._book.create_sheet(re.sub(r"[\\/?*:\[\]]", " ", title)[:_LONGEST_TITLE])
        rows = [[Styled(text, "heading") for text in table[0]], *([*map(_styled, row)] for row in table[1:])]
        widths = _widths(rows)
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        for number, row in enumerate(rows, 1):
            if (lines := max(map(_lines, row, widths), default=1)) > 1:
                sheet.row_dimensions[number].height = _LINE_HEIGHT * min(lines, _MOST_LINES) + 3
        sheet.freeze_panes, sheet.print_title_rows = frozen, "1:1"
        sheet.page_setup.orientation = "landscape"
        if sum(widths) < 260:  # narrow enough to read on one page's width
            sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
        if filtered > 1:
            sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{filtered}"
        for row in rows:
            sheet.append([self._cell(sheet, cell) for cell in row])

    def saved(self) -> bytes:
        buffer = io.BytesIO()
        self._book.save(buffer)
        return buffer.getvalue()
