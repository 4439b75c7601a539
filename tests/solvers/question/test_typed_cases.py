"""The reader with the bundled models."""

import json
from pathlib import Path

import pytest

from mdag_solvers import solve

CASES = [*map(json.loads, (Path(__file__).parents[2] / "cases/typed.jsonl").read_text("utf-8").splitlines())]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:40])
def test_the_cases(case):
    solution = solve(case["text"])
    if case.get("not_solved"):
        assert solution.status != "solved"
    else:
        assert solution.status == "solved"
        assert sorted(answer.exact for answer in solution.answers) == sorted(case["exact"])


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("Solve 2x + 3 = 11", ["onnxruntime", "pint", "sympy"]),
        ("Convert 3.5 gallons to quarts", ["onnxruntime"]),
        ("A 12 m rope is cut into 4 m pieces. How many pieces are there?", ["pint"]),
    ],
)
def test_a_question_loads_only_what_it_needs(python, text, unwanted):
    code = f"import sys, mdag_solvers; print(mdag_solvers.solve({text!r}).status, *sys.modules)"
    status, *modules = python("-c", code).stdout.split()
    assert status == "solved" and set(modules).isdisjoint(unwanted)


def test_a_file_goes_on_after_faulty_maths_and_shows_parts(cli, tmp_path):
    (tmp_path / "in.txt").write_text("1. What is 1/0?\n2. Work out (a) 3 + 4 (b) 1/2 + 1/4\n")
    cli("solve", "--input", tmp_path / "in.txt", "--output", tmp_path / "out.csv")
    rows = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert "division by zero" in rows and "(a) 7; (b) 3/4" in rows
