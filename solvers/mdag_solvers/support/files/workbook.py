"""Reads the cells of an xlsx workbook, each with what it holds and what a person sees in it."""

from __future__ import annotations

import datetime
import io
import math
import re
import warnings
import zipfile
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

from mdag import DataError

MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 5_000_000  # in all sheets, with the empty cells between the others

_DATE = "the cell holds a date, which a spreadsheet may have made of a fraction such as 3/4"
_NO_VALUE = "the cell holds a formula with no stored value; open the file in a spreadsheet and save it"
# Chinese and Japanese Excel have built-in formats for dates that openpyxl takes for plain numbers.
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}
_FORMAT_PIECE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|(?P<sign>[$£€¥￥])'
    r"|\[[^\]]*\]|[_*].|(?P<code>General|.)"
)


class Cell(NamedTuple):
    """`value` is what the cell holds, such as 0.25, and `text` is what it shows, such as "25%".

    The text keeps the digits that the format would round away. It is empty only for a blank cell.
    `doubt` says why the cell can't be trusted as a number. A cell that `is_covered` is blank because it is
    merged with one to its left.
    """

    value: Any = None
    text: str = ""
    doubt: str = ""
    number_format: str = "General"
    is_covered: bool = False


class Worksheet(NamedTuple):
    """`rows` has the rows that are not blank, each with its number, up to its last cell that is in use."""

    title: str
    rows: list[tuple[int, list[Cell]]]
    is_hidden: bool = False


BLANK = Cell()


def _digits(number: Decimal, code: str) -> str:
    """Write a positive number with the zeros that a format's code asks for, or as its fraction."""
    if re.search(r"[?#0]/[?#\d]", code):
        fraction = Fraction(number).limit_denominator(9999)
        if math.isclose(fraction, number, rel_tol=1e-13):
            whole, rest = divmod(fraction, 1)
            is_mixed = whole and rest and re.search(r"[#0] +[?#0]+/", code)
            return f"{whole} {rest}" if is_mixed else str(fraction)
    whole_digits, _, decimals = f"{number.normalize():f}".partition(".")
    zeros = re.search(r"(0+)(?:\.(0+))?", code)
    if zeros and not re.search("[Ee][-+]|/", code):
        whole_digits, decimals = whole_digits.zfill(len(zeros[1])), decimals.ljust(len(zeros[2] or ""), "0")
    return f"{whole_digits}.{decimals}" if decimals else whole_digits


def _number_text(value: float, number_format: str) -> str:
    """Write a number with its format's percent sign, currency or unit.

    >>> _number_text(0.125, "0%"), _number_text(-3.5, '"$"#,##0.00'), _number_text(84, '0" cm"')
    ('12.5%', '-$3.50', '84 cm')
    """
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")  # a spreadsheet shows 15 digits
    before = code = after = inside = ""
    for piece in _FORMAT_PIECE.finditer(number_format):
        literal = piece["quoted"] or piece["escaped"] or piece["currency"] or piece["sign"] or ""
        if piece["code"] == ";":
            break
        if piece["code"]:
            inside += after if piece["code"] in "0#?" else ""
            code += piece["code"]
        elif not re.search("[0#?]|General", code):
            before += literal
        elif literal == " " and "/" in number_format:  # the gap of a mixed number
            code += literal
        else:
            after += literal
    if inside or re.search(r"[0#],+(?![0#,])", code):  # the words belong to a number that is split or scaled
        before = after = ""
    if "%" in code:
        number, after = number * 100, "%" + after
    return ("-" if number < 0 else "") + f"{before.lstrip()}{_digits(abs(number), code)}{after}".strip()


def _time_text(value: datetime.time | datetime.timedelta, number_format: str) -> str:
    if isinstance(value, datetime.time):
        value = datetime.timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
    sign, code = "-" if value.total_seconds() < 0 else "", number_format.lower()
    if re.search(r"m\]?:s", code) and "h" not in code:
        return f"{sign}{minutes}:{seconds:02}"
    hours, half = minutes // 60, ""
    if "am/pm" in code:
        hours, half = hours % 12 or 12, " pm" if hours >= 12 else " am"
    return f"{sign}{hours}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "") + half


def _cell(source: Any, epoch: datetime.datetime) -> Cell:
    from openpyxl.utils.datetime import from_excel

    value, number_format = source.value, source.number_format
    if isinstance(value, bool):
        return Cell(value, str(value).upper())
    if isinstance(value, str):
        value = value.replace("_x000D_", "")  # how Excel stores the carriage return of a pasted line end
        doubt = f"the cell holds the error {value}" if source.data_type == "e" else ""
        return Cell(value, value if value.strip() else "", doubt)
    if isinstance(value, int | float) and source.style_array.numFmtId in _EAST_ASIAN_DATES:
        value, number_format = from_excel(value, epoch), "h:mm" if value < 1 else "yyyy-mm-dd"
    if isinstance(value, datetime.date):
        return Cell(value, str(value).partition(".")[0].removesuffix(" 00:00:00"), _DATE, number_format)
    if isinstance(value, datetime.time | datetime.timedelta):
        return Cell(value, _time_text(value, number_format), "", number_format)
    return Cell(value, _number_text(value, number_format), "", number_format)


def _formulas_and_merges(sheet: Any, is_calculated: bool) -> tuple[dict[tuple[int, int], str], list[str]]:
    """Find the formulas with no value, by row and column, and the merged ranges.

    openpyxl gives neither while it streams values. Its other mode makes an object for each cell of a merged
    range, however large that is.
    """
    from openpyxl.utils.cell import coordinate_to_tuple

    formulas, merges = {}, []
    row = column = 0
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            tag = element.tag.rpartition("}")[2]
            if tag == "mergeCell":
                merges.append(element.attrib["ref"])
            elif tag == "row":
                row, column = int(float(element.get("r", row + 1))), 0
                for cell in element:
                    column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                    formula, stored = cell.findtext("{*}f"), cell.findtext("{*}v")
                    is_empty_text = stored == "" and cell.get("t") == "str"
                    is_placeholder = stored == "0" and not is_calculated
                    if formula is not None and (is_placeholder or not (stored or is_empty_text)):
                        formulas[row, column] = f"={formula}"
                element.clear()
    return formulas, merges


class _Reader:
    """Reads sheets until they have too many cells together."""

    def __init__(self, epoch: datetime.datetime, is_calculated: bool) -> None:
        self._epoch, self._is_calculated = epoch, is_calculated
        self._cells = 0

    def _count(self, cells: int) -> None:
        self._cells += max(cells, 1)
        if self._cells > MAX_CELLS:
            raise DataError(
                f"the workbook has more than {MAX_CELLS:,} cells", hint="Split it, or save it as CSV."
            )

    def _put(self, row: list[Cell], column: int, cell: Cell) -> None:
        self._count(column - len(row))
        row.extend([BLANK] * (column - len(row)))
        row[column - 1] = cell

    def _merge(self, rows: dict[int, list[Cell]], merges: list[str]) -> None:
        """Give a merged cell's value to each of its rows that is in use."""
        from openpyxl.utils.cell import range_boundaries

        width, height = max(map(len, rows.values()), default=0), max(rows, default=0)
        for left, top, right, bottom in map(range_boundaries, merges):
            first = rows[top][left - 1] if top in rows and left and left <= len(rows[top]) else BLANK
            if not first.text:
                continue
            self._count(min(bottom, height) - top)
            for number in filter(rows.__contains__, range(top, min(bottom, height) + 1)):
                self._put(rows[number], left, first)
                for column in range(left + 1, min(right, width) + 1):
                    self._put(rows[number], column, Cell(is_covered=True))

    def read(self, sheet: Any) -> Worksheet:
        sheet.reset_dimensions()  # some writers state a wrong size
        rows: dict[int, list[Cell]] = {}
        for number, sources in enumerate(sheet.iter_rows(), 1):
            self._count(len(sources))
            cells = [BLANK if source.value is None else _cell(source, self._epoch) for source in sources]
            while cells and not cells[-1].text:
                cells.pop()
            if cells:
                rows[number] = cells
        formulas, merges = _formulas_and_merges(sheet, self._is_calculated)
        for (number, column), formula in formulas.items():
            self._put(rows.setdefault(number, []), column, Cell(None, formula, _NO_VALUE))
        self._merge(rows, merges)
        return Worksheet(sheet.title, sorted(rows.items()), sheet.sheet_state != "visible")


def read_workbook(content: bytes) -> list[Worksheet]:
    """Return every sheet of cells, the hidden ones too. Raises DataError for a damaged or oversized file."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no values
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise DataError(
                    f"the workbook is larger than {MAX_UNPACKED_BYTES // 10**6} MB when unpacked",
                    hint="Split it, or save it as CSV.",
                )
            names = archive.namelist()
            if "content.xml" in names:
                raise DataError("it is an OpenDocument file; save it as .xlsx or CSV")
            # Programs that can't calculate store 0 for a formula, and ask the spreadsheet to calculate it.
            settings = archive.read("xl/workbook.xml") if "xl/workbook.xml" in names else b""
            is_calculated = not re.search(rb'fullCalcOnLoad="(?:1|true)"', settings)
            book = openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=True, keep_links=False
            )
            return [*map(_Reader(book.epoch, is_calculated).read, book.worksheets)]
    except DataError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own kinds
        raise DataError(f"it is damaged, or not an xlsx workbook ({error})") from error
