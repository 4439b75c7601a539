"""`mdag mark FILE`: whose key decides, what is written, and what is refused."""

import csv
import io
import json
import os
import re
import shlex
import threading
from dataclasses import replace

import openpyxl
import pytest

from mdag_solvers import solve
from mdag_solvers.worksheets.gradebook.grids import Source
from mdag_solvers.worksheets.gradebook.marking import WRITERS, mark_class

CLASS = "Name,Email,Q1,Q2\nKey,,84 cm,3/4\nAda,a@x.org,0.84 m,6/8\nBen,b@x.org,48,0.8\nCy,c@x.org,48.0 cm,\nDi,d@x.org,74,=1+1\n"


class Solver:
    """Solves typed sums, and is unsure of those with a minus."""

    def __init__(self):
        self.asked = []

    def __call__(self, problems):
        self.asked += problems
        return [replace(solve(text), status="unsure") if "-" in text else solve(text) for text in problems]


def rows_of(text, solver=None):
    gradebook = mark_class(Source("class.csv", text.encode()), solve=solver or Solver())
    return gradebook, [*map(json.loads, WRITERS["jsonl"](gradebook).splitlines())]


def written(tmp_path, text=CLASS):
    path = tmp_path / "class.csv"
    path.write_text(text, "utf-8")
    return path


def test_json_lines_go_student_by_student(cli, tmp_path):
    path = written(tmp_path, "Student,Question,Answer,Correct Answer\nAda,1,84,84\nBen,1,48,84\nAda,2,,46\n")
    result = cli("mark", path, "--output", "-")
    rows = [*map(json.loads, result.stdout.splitlines())]
    assert [(row["student"], row["question"], row["mark"]) for row in rows] == [
        ("Ada", "1", "right"),
        ("Ada", "2", "blank"),
        ("Ben", "1", "wrong"),
    ]
    assert rows[2] == {
        "student": "Ben",
        "question": "1",
        "student_answer": "48",
        "key": "84",
        "mark": "wrong",
        "reason": None,
        "key_from": "teacher",
        "problem": None,
        "sheet": None,
        "cell": "C3",
        "format": "mdag-marks/1",
    }
    assert result.stderr.startswith("Marked 3 answers of 2 students: 1 right, 1 wrong, 0 review, 1 blank.")


def test_the_teachers_key_decides_and_the_solver_fills_gaps_only_when_sure():
    gradebook, rows = rows_of("Name,12 × 7,6 × 8,9 - 2\nKey,74,,\nAda,84,48,7\nBen,74,46,8\n")
    assert [(row["mark"], row["key"], row["key_from"]) for row in rows] == [
        *[("wrong", "74", "teacher"), ("right", "48", "solver"), ("review", None, None)],
        *[("right", "74", "teacher"), ("wrong", "48", "solver"), ("review", None, None)],
    ]
    assert gradebook.tables[0].questions[0].notes == [
        "Check the key. It is '74', and the solver is sure of '84'. The marks follow the key."
    ]


def test_an_unsure_solver_does_not_doubt_a_key():
    gradebook, _ = rows_of("Name,9 - 2\nKey,8\nAda,8\n")
    assert gradebook.tables[0].questions[0].notes == []


def test_each_distinct_problem_is_solved_once_and_a_number_is_no_problem():
    solver = Solver()
    rows_of("Name,Problem,Answer\nAda,12 × 7,84\nBen,12  × 7,74\nAda,6 × 8,48\nBen,6 × 8,48\n", solver)
    rows_of(
        "Name,Question,Answer,Key\nAda,1,84,84\nAda,2.1,4,4\nAda,Q3 (2 marks),4,4\nAda,Area,4,4\n", solver
    )
    assert solver.asked == ["12 × 7", "6 × 8"]


def test_a_class_that_agrees_on_another_answer_puts_the_key_in_doubt():
    gradebook, rows = rows_of("Name,12 × 7,Q2\nKey,,5\nAda,74,6\nBen,74,6\nCy,74.0,6\nDi,84,5\n")
    assert [row["mark"] for row in rows] == [*["review", "wrong"] * 3, "right", "right"]
    assert gradebook.tables[0].questions[1].notes == [
        "Check the key. It is '5', and 3 students answered '6'."
    ]


@pytest.mark.parametrize(
    ("problem", "key", "marks"),
    [
        (
            "What is 12 × 7?",
            "84",
            {"84": "right", "12 × 7 = 84": "right", "12×7": "review", "12 x 7": "review"},
        ),
        ("Write 3/4 as a decimal.", "0.75", {"0.75": "right", "3/4": "review"}),
        ("Simplify 12/16.", "3/4", {"3/4": "right", "6/8": "wrong"}),
        (
            "What is 12 × 7? A. 74 B. 84 C. 94",
            "B",
            {"b": "right", "84": "right", "C": "wrong", "74": "wrong"},
        ),
        ("What is 12 × 7? A. 74 B. 84 C. 94", "84", {"B": "right", "84": "right", "C": "wrong"}),
        ("What is 12 × 7? A. 74 B. 84 C. 94", "", {"B": "right", "84": "right", "C": "wrong"}),
    ],
)
def test_the_problem_helps_to_read_the_answers(problem, key, marks):
    _, rows = rows_of(f"Name,{problem}\nKey,{key}\n" + "".join(f"Ada,{answer}\n" for answer in marks))
    assert {row["student_answer"]: row["mark"] for row in rows} == marks


def test_the_workbook(cli, tmp_path):
    cli("mark", written(tmp_path), "--output", tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    sheets = {sheet.title: [*map(list, sheet.values)] for sheet in book}
    assert list(sheets) == ["Marks", "Students", "Questions", "Review", "Summary"]
    assert sheets["Marks"][0][:7] == ["Name", "Email", "Q1", "Q1 mark", "Q2", "Q2 mark", "Right"]
    assert sheets["Marks"][2] == ["Ben", "b@x.org", "48", "wrong", "0.8", "review", 0, 1, 1, 0, 2, 0]
    assert [row[3] for row in sheets["Marks"] if row[0] in ("Right", "Wrong")] == [1, 3]
    assert sheets["Students"][1] == ["Ada", 2, 0, 0, 0, 2, 1]
    assert sheets["Questions"][1] == ["Q1", "84 cm", "teacher", 1, 3, 0, 0, 4, 0.25, "48", 2, None]
    assert sheets["Review"][1:] == [["Ben", "Q2", "0.8", "3/4", "the answer is the key, rounded", "D4"]]
    assert sheets["Summary"][0][1] == "mdag-marks/1"


@pytest.mark.parametrize(
    "text",
    [
        "Name,Question,Answer,Key\nAda,1,84,84\nBen,1,48,84\n",
        "Question,Key,Ada,Ben\n1,84,84,48\n",
        "Q1,Q2,Name\n84,,Key\n84,,Ada\n48,,Ben\n",
    ],
)
def test_every_layout_has_its_marks_and_totals(text):
    book = openpyxl.load_workbook(io.BytesIO(WRITERS["xlsx"](rows_of(text)[0])))
    cells = [cell for row in book["Marks"].values for cell in row]
    assert [cells[cells.index(mark) - 1] for mark in ("right", "wrong")] == ["84", "48"]
    assert [row[:3] for row in book["Students"].values][1:] == [("Ada", 1, 0), ("Ben", 0, 1)]


def test_what_students_type_stays_text(cli, tmp_path):
    path = written(
        tmp_path, 'Name,mark,Q1,=Q2\x1b[2J\nKey,,5,\n=HYPERLINK("x"),+1,=1+1,@x\n#N/A,,\x07_x0041_,\n'
    )
    for name in ("out.xlsx", "out.csv"):
        assert "\x1b" not in cli("mark", path, "--output", tmp_path / name, "--encoding", "utf-8").stdout
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} <= {"s", "n", "inlineStr"}
    assert book["Marks"]["C2"].value == "=1+1"
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig"))))
    assert [rows[0][name] for name in ("student", "student_answer", "mark", "input_mark")] == [
        '\'=HYPERLINK("x")',
        "'=1+1",
        "wrong",
        "'+1",
    ]


def test_a_teachers_options_apply_to_a_class(cli_json, tmp_path):
    arguments = ["mark", written(tmp_path), "--output", tmp_path / "out.jsonl"]
    assert cli_json(*arguments)["marks"] == {"right": 2, "wrong": 4, "review": 1, "blank": 1}
    assert cli_json(*arguments, "--simplest")["marks"]["right"] == 1
    assert cli_json(*arguments, "--tolerance", "0.05")["marks"]["right"] == 3


def test_a_key_loads_no_model(python, tmp_path):
    script = (
        "import sys; from mdag_solvers.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "print({'onnxruntime', 'torch', 'mdag_plugins'} & sys.modules.keys())"
    )
    result = python("-c", script, "mark", written(tmp_path), "--output", tmp_path / "out.xlsx")
    assert result.stdout.endswith("set()\n")


@pytest.mark.parametrize("target", ["class.csv", "key.csv"])
@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_the_output_never_overwrites_the_class_or_the_key(cli, tmp_path, target, link):
    path, key, output = written(tmp_path), tmp_path / "key.csv", tmp_path / target
    key.write_text("84,1")
    if link:
        link(output, output := tmp_path / "other.csv")
    assert "overwrite" in cli("mark", path, "--key", key, "--output", output, status=1).stderr
    assert (path.read_text("utf-8"), key.read_text()) == (CLASS, "84,1")


def test_two_runs_leave_one_whole_output(python, tmp_path):
    arguments = ["-m", "mdag_solvers", "mark", written(tmp_path), "--output", tmp_path / "out.xlsx"]
    finished = []
    runs = [threading.Thread(target=lambda: finished.append(python(*arguments))) for _ in range(2)]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    assert len(finished) == 2
    assert openpyxl.load_workbook(tmp_path / "out.xlsx")["Students"].max_row == 5


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv", "out.jsonl"])
def test_marks_are_not_marked_again(cli, tmp_path, name):
    cli("mark", written(tmp_path), "--output", tmp_path / name)
    assert "marks that mdag wrote" in cli("mark", tmp_path / name, "--output", "-", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("class.csv", 2, "--output"),
        ("--key 84", 2, "--answer"),
        ("class.csv --answer 84 --output out.csv", 2, "either"),
        ("--key 84 --answer 84 --output out.csv", 2, "--output goes with a FILE"),
        ("class.csv --output out.pdf", 2, ".xlsx, .csv or .jsonl"),
        ("class.csv --output out.xlsx --format csv", 2, "--format says csv"),
        ("class.csv --output out.csv --column pupil=Name", 2, "ROLE=NAME"),
        ("class.csv --output out.csv --column student=Nmae", 1, "Did you mean Name?"),
        ("class.csv --output out.csv --sheet 5B", 1, "no sheet '5B'"),
        ("class.csv --output out.csv --key 84", 1, "can't read 84"),
    ],
)
def test_mistakes_in_the_command(cli, tmp_path, monkeypatch, arguments, status, message):
    monkeypatch.chdir(written(tmp_path).parent)
    assert message in cli("mark", *arguments.split(), status=status).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["class.csv"]


def test_the_manual_shows_what_its_commands_print(cli, root, tmp_path, monkeypatch):
    manual = (root / "docs/mark-a-class.md").read_text("utf-8")
    examples = re.findall(r"```sh\nmdag (.*)\n```\n\n```text\n([^`]*)```", manual)
    (tmp_path / "docs").symlink_to(root / "docs")
    monkeypatch.chdir(tmp_path)
    assert len(examples) == 2
    assert [cli(*shlex.split(command)).stdout for command, _ in examples] == [text for _, text in examples]
