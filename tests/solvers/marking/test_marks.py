import datetime
import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag_solvers import mark, solve
from mdag_solvers.marking.solutions import mark_by_solution

CASES = [
    *map(json.loads, (Path(__file__).parents[2] / "cases/marking.jsonl").read_text("utf-8").splitlines())
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['key']}|{case['answer']}")
def test_the_cases(case):
    allowed = {True: ["right"], False: ["wrong"], None: ["wrong", "review"]}[case["right"]]
    assert mark(case["answer"], case["key"]).mark in allowed


MARKS = [
    (
        "84",
        "right",
        [
            84,
            84.0,
            "84.",
            "84.00",
            "+84",
            "12 × 7 = 84",
            "The answer is 84 pens.",
            "Ans: 84",
            "８４",
            "$84$",
            "She has 84 left.",
        ],
    ),
    ("84", "wrong", ["48", "-84", "8.4", "12 × 7 = 74", "85 pens", "84 thousand"]),
    (
        "84",
        "review",
        [
            "84%",
            "more than 84",
            "84?",
            "84 squared",
            "7 boxes hold 84",
            "84 or 85",
            "84b",
            "80-90x",
            "idk",
            "0.84 m",
            "-",
        ],
    ),
    ("84 pens", "review", ["84 boxes", "84 cm"]),
    ("1,250", "right", ["1250", "1 250", "1.25 thousand", "1.25e3", "一千二百五十"]),
    ("3.5", "right", ["3,5", "3½", "7/2", "three and a half", r"\frac{7}{2}"]),
    ("2√3", "right", ["√12", "sqrt(12)", r"2\sqrt{3}"]),
    ("2√3", "review", ["3.46"]),
    ("9π cm²", "right", ["9π", "9π square centimetres"]),
    ("-7", "right", ["- 7", "-(7)", "7 below zero"]),
    ("7", "review", ["7 grand", "7多", "7 or so"]),
    ("0.33", "review", ["1/3"]),
    ("-$15", "right", ["-15", "-15 dollars"]),
    ("-$15", "wrong", ["$15"]),
    ("$0.75", "review", ["75", "€0.75"]),
    ("£1.20", "right", ["120p", "1 pound 20 pence"]),
    ("72 km/h", "right", ["20 m/s", "72 kph", "72 kilometers per hour"]),
    ("72 km/h", "wrong", ["72 m/s", "72 mph"]),
    ("5 miles", "review", ["8 km"]),
    ("100°C", "right", ["212°F", "100 degrees", "100°"]),
    ("45°", "right", ["45 degrees", "45"]),
    ("135 minutes", "right", ["2 h 15 min", "2 hours and 15 minutes", "2.25 hours", "2:15", "2小时15分"]),
    ("135 minutes", "wrong", ["2.15 hours", "1 h 35 min"]),
    ("2:35 pm", "right", ["14:35", "2:35", "2.35pm", "It ends at 2:35 p.m.", datetime.time(14, 35)]),
    ("2:35 pm", "wrong", ["2:35 am", "2:53 pm", "02:35"]),
    ("3:4", "right", ["6:8", "3 to 4", "3 : 4"]),
    ("3:4", "wrong", ["4:3", "3:4:5"]),
    ("3:4", "review", ["3/4"]),
    ("0:0", "right", ["0:0"]),
    ("0:0", "wrong", ["1:2"]),
    ("7 r 3", "right", ["7 R3", "7 remainder 3", "7……3", "7余3", "59 ÷ 8 = 7 r 3"]),
    ("7 r 3", "wrong", ["3 r 7", "7 r 2"]),
    ("7 r 3", "review", ["7", "7.375"]),
    ("x = ±3", "right", ["3, -3", "x = -3 or x = 3"]),
    ("x = 7, y = 3", "right", ["y = 3 and x = 7", "7, 3", "(7, 3)"]),
    ("x = 7, y = 3", "review", ["3, 7"]),
    ("(2, 5)", "wrong", ["(5, 2)"]),
    ("3/4", "review", [datetime.date(2026, 3, 4)]),
    ("B", "right", ["b", "(B)"]),
    ("B", "wrong", ["C."]),
    ("B", "right", ["Option B", "The answer is B", "选B", "B. 84"]),
    ("B", "review", ["84"]),
    ("B. 84", "right", ["B", "84"]),
    ("B. 84", "wrong", ["C", "85", "C. 85"]),
    ("B. 84", "review", ["C. 84"]),
    ("A, C", "right", ["AC", "C and A"]),
    ("A, C", "wrong", ["A", "ABC"]),
    ("True", "right", ["TRUE", True, "T", "yes", "√"]),
    ("True", "wrong", ["false", "No.", "×"]),
    (">", "wrong", ["<", "="]),
    ("Tuesday", "right", ["Tue", "星期二"]),
    ("Tuesday", "wrong", ["Monday"]),
    ("triangle", "right", ["A triangle."]),
    ("triangle", "review", ["triangel", "square"]),
    ("2x + 3", "right", ["2x+3", "3 + 2x", "y = 2x + 3"]),
    ("2x + 3", "wrong", ["2x - 3", "5", "5x"]),
    ("(x + 1)(x - 1)", "right", ["(x-1)(1+x)"]),
    ("(x + 1)(x - 1)", "review", ["x² - 1", "x2 - 1", "x^(9^9^9)"]),
    ("x/2", "review", ["1/2x"]),
    ("5N", "review", ["5"]),
    ("x > 3", "right", ["3 < x"]),
    ("x > 3", "wrong", ["x < 3", "x ≥ 3"]),
    ("x > 3", "review", ["x ≥ 4", "3"]),
    ("3", "review", ["x - 3", "n+3"]),
    ("84支", "right", ["12×7=84（支）", "12x7=84(支) 答：一共84支。"]),
    ("84支", "wrong", ["12×7=74（支）"]),
    ("84", "review", ["84 (12 × 7)", "2026-03-04", "8400%"]),
    ("3/4", "right", ["3 out of 4"]),
    ("3/4", "review", ["4-Mar", "Mar-04", "3月4日", "03/04/2026", "46085", "3-4"]),
    ("4-Mar", "review", ["3/4", "4"]),
    ("3.5", "wrong", ["3", "4"]),
    ("25%", "wrong", ["20"]),
    ("33.3%", "review", ["33%", "33", "0.33"]),
    ("1000", "review", ["1.000"]),
    ("1,250", "review", ["1,25"]),
    ("3,5", "right", ["3.5", "3,50"]),
    ("-7", "review", ["(7)", "Total - 7"]),
    ("7", "review", ["Answer - 7", "Ans:- 7", "Answer:-7", "x - 7"]),
    ("7", "wrong", ["Answer: -7", "It is -7", "Ans:- 8"]),
    ("($15.00)", "review", ["15", "-$15"]),
    ("($15.00)", "wrong", ["16"]),
    ("1/2 or 0.5", "right", ["0.5", "2/4"]),
    ("84 or 85", "wrong", ["86"]),
    ("0.2, 0.5, 0.7", "review", ["0.7, 0.5, 0.2"]),
    ("(a) 12 (b) 18", "right", ["12, 18", "b) 18, a) 12"]),
    ("(a) 12 (b) 18", "wrong", ["a) 18 b) 12"]),
    ("(a) 12 (b) 18", "review", ["18, 12", "12"]),
    ("84", "blank", [None, "", "  "]),
]


@pytest.mark.parametrize(("key", "expected", "answers"), MARKS)
def test_marks(key, expected, answers):
    assert {str(answer): mark(answer, key).mark for answer in answers} == dict.fromkeys(
        map(str, answers), expected
    )


@pytest.mark.parametrize(
    ("answer", "key", "options", "expected"),
    [
        ("84", "84 cm", {"require_unit": True}, "wrong"),
        ("0.84 m", "84 cm", {"require_unit": True}, "right"),
        ("6/8", "3/4", {"simplest": True}, "wrong"),
        ("6:8", "3:4", {"simplest": True}, "wrong"),
        ("√12", "2√3", {"simplest": True}, "wrong"),
        ("80 + 4", "84", {"simplest": True}, "wrong"),
        ("1 3/4", "7/4", {"simplest": True}, "right"),
        ("0.33", "1/3", {"tolerance": 0.01}, "right"),
        ("33%", "33.3%", {"tolerance": 0.5}, "right"),
        ("30%", "33.3%", {"tolerance": 0.5}, "wrong"),
        ("101", "100", {"tolerance": "1%"}, "right"),
        ("102", "100", {"tolerance": "1%"}, "wrong"),
    ],
)
def test_a_teachers_options(answer, key, options, expected):
    assert mark(answer, key, **options).mark == expected


@given(
    st.fractions(-999, 999, max_denominator=8),
    st.integers(2, 99),
    st.sampled_from(["{}", "{} cm", "x = {}", "It is {}."]),
)
def test_an_equal_value_is_right_and_a_far_one_is_wrong(value, gap, style):
    key = style.format(value)
    assert mark(style.format(f"{2 * value.numerator}/{2 * value.denominator}"), key).mark == "right"
    assert mark(style.format(value + gap + Fraction(1, 11)), key).mark == "wrong"


@given(st.text("0123456789 .,:/%$-+=xrkm()√π!and", max_size=12), st.sampled_from([row[0] for row in MARKS]))
def test_any_answer_gets_a_mark(answer, key):
    assert mark(answer, key).mark in ("right", "wrong", "review", "blank")


@pytest.mark.parametrize(
    ("problem", "right", "wrong"),
    [
        ("Convert 2 m to cm.", "2 m", "200 m"),
        ("What time is 80 minutes after 1:15 pm?", "14:35", "2:35 am"),
        ("Write 1/4 as a percentage.", "0.25", "2500%"),
        ("What is $1 - $0.25?", "75¢", "$75"),
        ("What is 12 × 7? A. 74 B. 84 C. 94", "b", "C"),
        ("Work out (a) 3 × 4 (b) 3 × 6", "12, 18", "(a) 18 (b) 12"),
    ],
)
def test_a_solution_is_a_key_with_its_unit(problem, right, wrong):
    assert [mark_by_solution(cell, solve(problem)).mark for cell in (right, wrong)] == ["right", "wrong"]


def test_the_command(cli, cli_json):
    assert cli_json("mark", "--key", "84 cm", "--answer", "84 kg") == {
        "mark": "wrong",
        "reason": "the unit is wrong",
    }
    assert cli("mark", "--key", "-7", "--answer", "-7").stdout == "right\n"
    assert "the key is empty" in cli("mark", "--key", " ", "--answer", "1", status=1).stderr
    assert "tolerance" in cli("mark", "--key", "1", "--answer", "1", "--tolerance", "some", status=1).stderr


def test_eval_reads_gold_answers_in_the_same_way(cli_json, tmp_path, write_rows):
    rows = [
        {"text": "7 × 12", "answer": "84 pens"},
        {"text": "What time is 1 hour after 1:35 pm?", "answer": "2:35 pm"},
    ]
    assert cli_json("eval", write_rows(tmp_path / "rows.jsonl", rows))["correct"] == 2
