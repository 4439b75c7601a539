import datetime
import io
import zipfile

import openpyxl
import pytest

from mdag import DataError
from mdag_solvers.support.files import workbook
from mdag_solvers.support.files.workbook import read_workbook

SHEET = "xl/worksheets/sheet1.xml"


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def book_of(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def edited(content, part, old, new):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(buffer, "w") as target:
        assert old in source.read(part)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new) if name == part else source.read(name))
    return buffer.getvalue()


def first_cell(content):
    return read_workbook(content)[0].rows[0][1][0]


def texts(sheet):
    return {number: [cell.text for cell in cells] for number, cells in sheet.rows}


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.25, "0%", "25%"),
        (0.07, "0.00%", "7.00%"),
        (0.125, "0%", "12.5%"),
        (25, '0"%"', "25%"),
        (25, r"0\%", "25%"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (1200, "#,##0", "1200"),
        (1200, "0.00E+00", "1200"),
        (2.375, "0.0", "2.375"),
        (42, "0000", "0042"),
        (0.75, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$0.75"),
        (-15, "[$$-409]#,##0.00;[RED]\\-[$$-409]#,##0.00", "-$15.00"),
        (3.5, "#,##0.00\\ [$€-407]", "3.50 €"),
        (84, 'General" cm"', "84 cm"),
        (84000, '0.0,"k"', "84000.0"),
        (1 / 3, "# ?/?", "1/3"),
        (3.5, "#\\ ?/?", "3 1/2"),
        (3.5, "?/?", "7/2"),
        (0.33, "# ?/?", "33/100"),
        (True, "General", "TRUE"),
        (datetime.time(14, 35), "h:mm AM/PM", "2:35 pm"),
        (datetime.time(2, 35), "hh:mm:ss", "2:35"),
        (datetime.time(0, 1, 30), "mm:ss", "1:30"),
        (datetime.timedelta(hours=25, minutes=30), "[h]:mm:ss", "25:30"),
    ],
)
def test_a_cell_has_the_text_that_it_shows(value, number_format, text):
    book = book_of([value])
    book.active["A1"].number_format = number_format
    cell = first_cell(saved(book))
    assert (cell.text, cell.doubt) == (text, "")


def test_a_date_may_have_been_a_fraction():
    book = book_of([46085])
    book.active["A1"].number_format = "d-mmm"
    as_chinese_excel_saves_it = edited(saved(book), "xl/styles.xml", b'numFmtId="16"', b'numFmtId="58"')
    for content in (saved(book), as_chinese_excel_saves_it):
        assert first_cell(content).text == "2026-03-04"
        assert "fraction" in first_cell(content).doubt


def test_a_formula_with_no_stored_value_is_not_blank():
    content = saved(book_of(["=12*7"]))
    for unsaved in (content, edited(content, SHEET, b"</f>", b"</f><v>0</v>")):
        assert first_cell(unsaved).text == "=12*7"
        assert "no stored value" in first_cell(unsaved).doubt
    assert first_cell(edited(content, SHEET, b"</f>", b"</f><v>84</v>"))[:3] == (84, "84", "")


def test_a_formula_that_gives_empty_text_is_blank():
    content = edited(saved(book_of(['=""'], ["x"])), SHEET, b'r="A1"', b'r="A1" t="str"')
    assert texts(read_workbook(content)[0]) == {2: ["x"]}


def test_an_error_is_in_doubt():
    assert first_cell(saved(book_of(["#DIV/0!"]))).doubt == "the cell holds the error #DIV/0!"


def test_a_merged_cell_belongs_to_all_its_rows():
    book = book_of(["Quiz"], ["Ada", 1, 84], [None, 2, 46], [], [None, 3, 5])
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("A2:A4")
    sheet = read_workbook(saved(book))[0]
    assert texts(sheet) == {
        1: ["Quiz", "", ""],
        2: ["Ada", "1", "84"],
        3: ["Ada", "2", "46"],
        5: ["", "3", "5"],
    }
    assert [cell.is_covered for cell in sheet.rows[0][1]] == [False, True, True]


def test_a_merge_of_the_whole_sheet_covers_only_what_is_in_use():
    book = book_of(["Quiz"])
    book.active.merge_cells("A1:B1")
    content = edited(saved(book), SHEET, b'mergeCell ref="A1:B1"', b'mergeCell ref="A1:XFD1048576"')
    assert texts(read_workbook(content)[0]) == {1: ["Quiz"]}


def test_a_hidden_sheet_is_returned_as_hidden():
    book = book_of(["x"])
    book.create_sheet("Key").sheet_state = "hidden"
    assert [(s.title, s.is_hidden) for s in read_workbook(saved(book))] == [("Sheet", False), ("Key", True)]


@pytest.mark.parametrize(("limit", "message"), [("MAX_UNPACKED_BYTES", "unpacked"), ("MAX_CELLS", "cells")])
def test_a_workbook_past_a_limit_is_refused(monkeypatch, limit, message):
    monkeypatch.setattr(workbook, limit, 5)
    with pytest.raises(DataError, match=message):
        read_workbook(saved(book_of([1, 2, 3], [4, 5, 6])))


def test_a_damaged_workbook_is_refused():
    with pytest.raises(DataError, match="damaged"):
        read_workbook(saved(book_of([1]))[:-200])
