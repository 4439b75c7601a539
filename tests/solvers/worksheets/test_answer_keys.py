"""Answer keys, as HTML and as Word files."""

import io
import json
import re

import docx
import lxml.html
import pytest

from mdag_solvers import solve
from mdag_solvers.worksheets.keys import answer_key

FORMS = ["html", "docx"]


def rows_of(content):
    """Return the text of each cell of a key's table."""
    if content.startswith(b"PK"):
        rows = docx.Document(io.BytesIO(content)).tables[0].rows
        return [
            [cell.text for cell in row.cells[: 1 if row.cells[0].grid_span > 1 else None]] for row in rows
        ]
    return [
        [
            "\n".join(block.text_content() for block in cell.iter("p", "h2")) or cell.text_content()
            for cell in row
        ]
        for row in lxml.html.fromstring(content).iter("tr")
    ]


@pytest.fixture(params=FORMS)
def key(request, read):
    """Return the rows of a key, made with no command line and no file."""

    def rows(text, name="sheet.txt", **options):
        sheet = read(text, name)
        solutions = [solve(row.text) for row, _ in sheet.rows]
        return rows_of(answer_key(sheet, solutions, request.param, **options))

    return rows


@pytest.mark.parametrize("form", FORMS)
def test_the_example_of_the_manual(cli, root, tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    summary = cli("solve", "--input", root / "docs/examples/homework.txt", "--output", f"key.{form}").stdout
    assert summary.replace("key.docx", "key.html") in (root / "docs/answer-keys.md").read_text("utf-8")
    assert [
        (row[0], row[-1]) for row in rows_of((tmp_path / f"key.{form}").read_bytes()) if len(row) > 1
    ] == [
        ("No.", "Answer"),
        ("1", "24 bags"),
        ("2", "(a) 60\n(b) 34"),
        ("3", "20\nCheck (unsure): it refers to a picture"),
        ("4", "0.75 (= 3/4)"),
        ("5", "0.125 (= 1/8)"),
    ]


def test_sections_and_numbers_are_kept(key):
    rows = key(
        "Quiz\nPart A\n7) 3 + 4\nPart B\nSolve each equation.\n1) 2x = 8\n2) What is 15% of 80?\nA. 8\nB. 12"
    )
    assert rows[1:] == [
        ["Part A"],
        ["7", "3 + 4", "7"],
        ["Part B\nSolve each equation."],
        ["1", "2x = 8", "x = 4"],
        ["2", "What is 15% of 80?\nA. 8\nB. 12", "B: 12"],
    ]


def test_an_instruction_for_the_whole_sheet_is_shown_in_each_section(key):
    rows = key("Quiz\nRound all answers to 1 decimal place.\nPart A\n1. 2 ÷ 3")
    assert rows[1:] == [["Part A\nRound all answers to 1 decimal place."], ["1", "2 ÷ 3", "0.7"]]


def test_a_plain_list_keeps_its_numbers_or_is_counted(key):
    assert key("5. 3 + 4\n9. 6 × 7")[1:] == [["5", "3 + 4", "7"], ["9", "6 × 7", "42"]]
    assert key("3 + 4\n6 × 7")[1:] == [["1", "3 + 4", "7"], ["2", "6 × 7", "42"]]


def test_the_working_is_optional(key):
    problem = "2x + 3 = 11"
    assert key(problem)[1][1] == problem
    assert "2x=8" in key(problem, with_working=True)[1][1].replace(" ", "")


def test_a_problem_with_no_answer_is_flagged_with_the_reason(key):
    assert key("1 / 0\nName a shape.")[2][2] == "—\nNot solved: the problem has no numbers to compute with"


def test_a_table_whose_own_answer_differs_is_flagged(key):
    rows = key("No.,Problem,Answer\n4,6 × 7,42\n6,6 × 8,42\n", "a.csv")
    assert rows[1:] == [
        ["4", "6 × 7", "42"],
        ["6", "6 × 8", "48\nCheck (unsure): the sheet's own answer is 42"],
    ]


def test_a_chinese_worksheet_gets_a_chinese_key(key):
    sheet = "口算练习\n姓名：______\n1. 25×4=\n2. 如图，求 3+4 的值。"
    header, _, flagged = key(sheet)
    assert header == ["题号", "题目", "答案"] and flagged[2].endswith("此题需要看图")
    assert key(sheet, language="en")[0] == ["No.", "Problem", "Answer"]


def test_the_worksheets_text_stays_text(key):
    typed = "<script>alert(1)</script> <b>&amp;</b> {0}"
    rows = key(json.dumps({"id": "<i>{x}", "text": f"{typed}\x1b 3 + 4"}), "a.jsonl", with_working=True)
    assert rows[1][0] == "<i>{x}" and rows[1][1].startswith(f"{typed}\ufffd 3 + 4")


def test_the_page_loads_nothing(cli):
    page = cli("solve", "--input", "-", "--format", "html", "--working", stdin="1/2 + 1/3").stdout
    assert "<mfrac>" in page and not re.search(r"<script|<link|src=|url\(|http:|https:", page)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--output", "key.pdf"], "prints to PDF"),
        (["--output", "key.html", "--mark", "Ann"], "has no marks"),
        (["--output", "out.csv", "--working"], "--working is for an answer key"),
    ],
)
def test_options_that_do_not_fit(cli, options, cause):
    assert cause in cli("solve", "--input", "sheet.txt", *options, status=2).stderr
