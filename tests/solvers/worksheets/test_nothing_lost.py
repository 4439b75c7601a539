"""Every row of a table is solved or accounted for, and its cells are read as a person sees them."""

import csv
import datetime
import io

import openpyxl
import pytest

from mdag import DataError

PENS = "A box holds 12 pens. How many pens are in 7 boxes?"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.fixture
def solved(cli_json, tmp_path):
    """Return the summary and the rows of the results."""

    def solve(book, *options):
        book.save(tmp_path / "in.xlsx")
        summary = cli_json(
            "solve", "--input", tmp_path / "in.xlsx", "--output", tmp_path / "out.csv", *options
        )
        return summary, list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))

    return solve


def test_the_summary_accounts_for_every_row(solved):
    book = workbook(
        Week=[
            ["Homework"],
            ["6 × 7"],
            ["Problem", "Marks"],
            ["3 + 4", 1],
            ["Problem", "Marks"],
            ["Total", "=SUM(B4:B4)"],
        ],
        More=[["Task"], ["8 + 8"]],
        Old=[["Problem"], ["9 + 9"]],
    )
    book["Old"].sheet_state = "hidden"
    summary, rows = solved(book)
    assert [row["exact"] for row in rows] == ["7"]
    assert [(one["place"], one["reason"]) for one in summary["passed_over"]] == [
        ("row 1", "above the header"),
        ("row 2", "above the header"),
        ("row 5", "another header"),
        ("row 6", "a row of totals"),
        *((f"sheet 'More' row {n}", "sheet 'More' has no column of problems") for n in (1, 2)),
        *((f"sheet 'Old' row {n}", "sheet 'Old' is hidden") for n in (1, 2)),
    ]


def test_other_commands_and_standard_output_account_for_rows_too(cli, tmp_path):
    (tmp_path / "a.csv").write_text("".join(f"Note {n}\n" for n in range(10)) + "text,answer\n3 + 4,7\n")
    for command in (["solve", "--input"], ["data", "check"], ["eval"]):
        notes = cli(*command, tmp_path / "a.csv").stderr
        assert "line 1 (above the header): Note 0" in notes and "and 2 more (above the header)" in notes


def test_each_of_two_tables_is_read_by_its_own_header(read):
    sheet = read("Problem,Answer\n3 + 4,7\n\nType,Answer,Problem\nsum,42,6 × 7\n", "a.csv")
    assert [(row.text, row.answers) for row, _ in sheet.rows] == [("3 + 4", (7,)), ("6 × 7", (42,))]


def test_a_row_whose_type_is_word_problem_is_no_header(read):
    sheet = read(
        saved(workbook(A=[["Question", "Type"], ["3 + 4", "Sum"], [PENS, "Word problem", "hard"]])), "a.xlsx"
    )
    assert [row.text for row, _ in sheet.rows] == ["3 + 4", PENS]


def test_cells_under_a_blank_heading_are_kept(solved):
    summary, rows = solved(workbook(A=[["#", None, "Problem"], [1, "Ann", "3 + 4", "late"], [2, "6 × 7"]]))
    assert [(row["# (column A)"], row["Column B"], row["Column D"], row["status"]) for row in rows] == [
        ("1", "Ann", "late", "solved"),
        ("2", "6 × 7", "", "error"),
    ]
    assert "Column B has no heading on row 1" in summary["notes"][0]


@pytest.mark.parametrize("numbers", [("1", "2"), ("Q1", "Q2"), ("1a", "1(b)"), ("1.1", "1.2")])
@pytest.mark.parametrize("heading", ["Problem", "Question Text", "Wording"])
def test_a_question_column_of_numbers_gives_the_ids(read, numbers, heading):
    sheet = read(f"Question,{heading},Answer\n{numbers[0]},{PENS},84\n{numbers[1]},3 + 4,7\n", "a.csv")
    assert [(row.id, row.text) for row, _ in sheet.rows] == [(numbers[0], PENS), (numbers[1], "3 + 4")]
    assert f"read from {heading!r}" in sheet.notes[0]


def test_numbers_with_no_text_beside_them_are_not_solved(read):
    marks = [["Question", "Student Answer"], [1, 1], [2, 84]]
    with pytest.raises(DataError, match="'Question' holds the problems' numbers"):
        read(saved(workbook(Marks=marks)), "a.xlsx")
    sheet = read(saved(workbook(Marks=marks, Quiz=[["Question"], [PENS]])), "a.xlsx")
    assert [row.text for row, _ in sheet.rows] == [PENS]
    assert [one.place for one in sheet.passed_over] == ["sheet 'Marks' row 2", "sheet 'Marks' row 3"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--mark", "Ann", "--mark=Ben"], "can't mark two columns"),
        (["--input", "b.csv"], "reads one file"),
        (["--column", "text=A", "--column", "text=B"], "each role takes one column"),
    ],
)
def test_an_option_given_twice_is_refused(cli, options, cause):
    assert cause in cli("solve", "--input", "a.csv", *options, status=2).stderr


def test_cells_are_marked_as_they_are_shown(solved):
    answers = [0.25, 25, datetime.date(2026, 1, 4), "=1/4", None]
    book = workbook(A=[["Problem", "Student Answer"], *([None, answer] for answer in answers)])
    sheet = book["A"]
    sheet["A2"], sheet["C6"] = "Write 1/4 as a percentage.", "absent"
    sheet.merge_cells("A2:A6")
    sheet["B2"].number_format = sheet["B3"].number_format = "0%"
    _, rows = solved(book)
    assert [(row["Student Answer"], row["mark"]) for row in rows] == [
        ("25%", "right"),
        ("2500%", "wrong"),
        ("2026-01-04", "review"),
        ("'=1/4", "review"),
        ("", "blank"),
    ]
    assert "fraction" in rows[2]["reason"] and "no stored value" in rows[3]["reason"]


def test_a_problem_that_is_a_formula_with_no_value_is_not_solved(read):
    [(row, _)] = read(saved(workbook(A=[["Problem"], ['=B2&" + 4"']])), "a.xlsx").rows
    assert row.text == "" and "no stored value" in row.fault
