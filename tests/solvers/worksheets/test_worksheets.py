import csv
import datetime
import io
import json
from fractions import Fraction

import openpyxl
import pytest

from mdag import parse_infix
from mdag_operators import execute
from mdag_solvers import Solution
from mdag_solvers.marking.solutions import mark_by_solution as mark
from mdag_solvers.solving import rows as solving_rows

PENS = "A box holds {} pens. How many pens are in 7 boxes?"


def solution(source, text="How many pens?", status="solved"):
    return Solution(status=status, execution=execute(parse_infix(source + "+0")), text=text)


@pytest.mark.parametrize(
    ("true", "cells", "verdict"),
    [
        (
            "46",
            [
                "$46.00",
                46,
                46.0,
                " 46 ",
                "46 pens",
                "x = 46",
                "40 + 6 = 46",
                "forty-six",
                "四十六",
                "４６",
                "92/2",
                "46.",
            ],
            "right",
        ),
        (
            "7/2",
            ["3 1/2", "3.5", 3.5, "3½", "7/2", "14/4", "three and a half", "3又1/2", "3 1/2 cups", "3-1/2"],
            "right",
        ),
        ("-7/2", ["-3 1/2", "−3.5"], "right"),
        ("1250", ["1,250", "1 250", "$1,250.00", "1,250 pens"], "right"),
        ("1/3", [1 / 3, "2/6"], "right"),
        ("2√2", ["√8"], "right"),
        ("x+y=35; x-y=11", ["23; 12", "12, 23", "x = 23, y = 12", "23 hens and 12 goats"], "right"),
        ("46", ["45", "$4.70", "-46", "47 pens", 0, "46.00001", "45%"], "wrong"),
        ("x+y=35; x-y=11", ["23; 23"], "wrong"),
        ("10/3", ["3.33", "3.3", 3], "review"),
        ("46", ["no idea", "45 or 46", "4600 cents", datetime.date(2026, 3, 4), "1" * 5000, True], "review"),
        ("x+y=35; x-y=11", ["23"], "review"),
        ("46", [None, "", "  "], "blank"),
    ],
)
def test_marks(true, cells, verdict):
    assert {str(cell): mark(cell, solution(true)).mark for cell in cells} == dict.fromkeys(
        map(str, cells), verdict
    )


@pytest.mark.parametrize("true", ["25", "1/4"])
def test_a_percent_may_be_written_either_way(true):
    asked = solution(true, "Of 8 pens, 2 are red. What percent are red?")
    assert [mark(cell, asked).mark for cell in ("25%", "25", "0.25", "40%", "2500")] == [
        *["right"] * 3,
        *["wrong"] * 2,
    ]


def test_nothing_is_wrong_on_a_doubtful_solution():
    unsure = solution("46", status="unsure")
    assert [mark(cell, unsure).mark for cell in ("46", "45")] == ["right", "review"]
    assert mark("45", Solution(status="refused")).mark == "review"
    assert {mark(cell, solution("46"), key=[Fraction(45)]).mark for cell in ("45", "46")} == {"review"}
    assert mark("1.250", solution("1250"), decimal_mark="").mark == "review"
    assert mark("3,5 pens", solution("7/2"), decimal_mark=",").mark == "right"


def test_a_class_is_marked_and_its_text_never_becomes_a_formula(cli_json, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["ID", "Pupil's Name", "Problem", "Student Answer", "Status"])
    for row in [
        ("@1", "Zoë", PENS.format(12), "84 pens", "+x"),
        (2, " =cmd|x", PENS.format(12), -5, "\t=1"),
        (3, "＝1", "-A1", "7", "a;=1"),
    ]:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    counts = cli_json("solve", "--input", tmp_path / "in.xlsx", "--output", tmp_path / "out.csv")
    assert counts["marks"] == {"right": 1, "wrong": 1, "review": 1}
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))
    columns = ("id", "Pupil's Name", "Student Answer", "input_Status", "status", "mark", "answer")
    assert [[row[name] for name in columns] for row in rows] == [
        ["'@1", "Zoë", "84 pens", "'+x", "solved", "right", "84 pens"],
        ["2", "' =cmd|x", "-5", "'\t=1", "solved", "wrong", "84 pens"],
        ["3", "'＝1", "7", "a;=1", rows[2]["status"], "review", rows[2]["answer"]],
    ]
    assert rows[2]["Problem"] == "'-A1"


def test_any_column_can_be_marked(cli, tmp_path):
    (tmp_path / "in.csv").write_text(f"text;answer\n{PENS.format(0.5)};3,5\n")
    result = json.loads(cli("solve", "--input", tmp_path / "in.csv", "--mark", "Answer").stdout)
    assert (result["student_answer"], result["mark"]) == ("3,5", "right")
    assert "mark" not in json.loads(cli("solve", "--input", tmp_path / "in.csv").stdout)
    assert (
        "Did you mean answer?"
        in cli("solve", "--input", tmp_path / "in.csv", "--mark", "answr", status=1).stderr
    )


@pytest.fixture(params=["out.jsonl", "out.csv"])
def interrupted(request, cli, tmp_path, monkeypatch):
    """A run of five rows that was stopped at the fourth. Calling it runs again, and gives the rows solved."""
    source, output, solved = tmp_path / "in.txt", tmp_path / request.param, []
    source.write_text("\n".join(map(PENS.format, range(11, 16))))
    solve_row, stops = solving_rows.solve_row, ["line 4"]

    def counting(row, *rest):
        if row.place in stops:
            stops.clear()
            raise KeyboardInterrupt
        solved.append(int(row.place.split()[1]))
        return solve_row(row, *rest)

    def again(*options):
        solved.clear()
        cli("solve", "--input", source, "--output", output, *options)
        rows = sorted(solved)
        whole = cli("solve", "--input", source, "--format", output.suffix[1:], *options).stdout_bytes
        assert output.read_bytes() == whole and {*tmp_path.iterdir()} == {source, output}
        return rows

    monkeypatch.setattr(solving_rows, "solve_row", counting)
    assert "same command" in cli("solve", "--input", source, "--output", output, status=1).stderr
    assert output.read_text("utf-8").count("solved") == 3
    again.source, again.output, again.journal = source, output, output.with_name(output.name + ".progress")
    return again


def test_an_interrupted_run_resumes(interrupted):
    assert interrupted() == [4, 5]


def test_a_row_that_was_half_written_is_solved_again(interrupted):
    interrupted.output.write_bytes(interrupted.output.read_bytes()[:-9])
    interrupted.journal.write_bytes(interrupted.journal.read_bytes() + b'["ab')
    assert interrupted() == [3, 4, 5]


def test_a_changed_row_is_solved_again(interrupted):
    interrupted.source.write_text(interrupted.source.read_text().replace("12", "21"))
    assert interrupted() == [2, 3, 4, 5]


def test_other_settings_start_over(interrupted):
    assert interrupted("--beam", 1) == [1, 2, 3, 4, 5]
