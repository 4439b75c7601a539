from fractions import Fraction

import pytest

from mdag import DataError, to_steps
from mdag_operators import Registry
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.datasets.overlap import Wordings
from mdag_solvers.plugin.rows import Row


@pytest.mark.parametrize(
    ("text", "label", "answer", "steps"),
    [
        ("5 red, 3 blue, 5 green", "5 - 3 + 5", 7, "sub q0 q1 [EOS] add q2 q3"),
        ("a square of side 5", "5 * 5", 25, "mul q0 q0"),
        ("2 and 3, then 6", "2*3 = 6; 6+6 = 12", 12, "mul q0 q1 [EOS] add q2 q3"),
        ("40 to sell; sold 12 and 9", "12+9 = 21", 19, "add q1 q2 [EOS] sub q0 q3"),
        ("20% of 50", "50 * 20 / 100", 10, "mul q0 q1"),
        ("20% of 50", "20 * .01 * 50", 10, "mul q0 q1"),
        ("20% off 50", "50 * (100 - 20) / 100", 40, "sub 1 q0 [EOS] mul q1 q2"),
        ("20% on 50", "50 * 1.2", 60, "add q0 1 [EOS] mul q1 q2"),
        ("15 of 60, in percent", "15 / 60 * 100", 25, "div q0 q1 [EOS] mul q2 100"),
        ("two thirds of 90", "90 / 3 * 2", 60, "mul q0 q1"),
        ("2 3/5 years at 10", "(2 * 5 + 3) / 5 * 10", 26, "mul q0 q1"),
        ("1 3/5 years at 10", "10 * ((3 + 5) / 5)", 16, "mul q0 q1"),
        ("2 3/5 years at 10", "(3 / 5 + 2) * 10", 26, "mul q0 q1"),
        ("half of 48", "48 / 2", 24, "mul q0 q1"),
        ("3 dozen eggs, 7 break", "3 * 12 - 7", 29, "sub q0 q1"),
        ("4 weeks", "4 * 7", 28, "mul q0 7"),
        ("from -7 up by 3", "-7 + 3", -4, "add q0 q1"),
        ("4 and 9", "a = 4\nb = 9\nc = sub(b, a)", 5, "sub q1 q0"),
        ("5 red, 20% off, 5 green", "q1 = 20; q2 = 5; a = mul(q2, q1); b = div(a, 100)", 1, "mul q1 q2"),
        (
            "2 hens, 200 eggs, 7 ducks",
            "q0 = 2; q1 = 200; a = div(q1, 2); b = add(q1, a)",
            300,
            "div q1 2 [EOS] add q1 q3",
        ),
        ("7 red, 5 blue, 3 green", "q0 = 5; q1 = 3; a = sub(q0, q1)", 2, "sub q1 q2"),
        ("2 longer, area 15", "x*(x+2) = 15", 3, "neg q1 [EOS] quadratic_roots 1 q0 q2 [EOS] return q4"),
        ("2 squares of area 18", "2*x^2 = 18", 3, "neg q1 [EOS] quadratic_roots q0 0 q2 [EOS] return q4"),
    ],
)
def test_a_labels_numbers_are_tied_to_quantities(text, label, answer, steps):
    example = make_example(Row(text, label, (Fraction(answer),)), Registry())
    assert " ".join(to_steps(example.graph)) == f"{steps} [EOO]"


@pytest.mark.parametrize(
    ("text", "label", "steps"),
    [
        ("The sum of two numbers is 9. It is twice the other.", "x+y=9; 2*x-y=0", "linsolve 1 1 q2 -1 q1 0"),
        ("Two cars part by 4 km in two hours, at 16.", "2*x+2*y=4; x-y=16", "linsolve q2 q2 1 -1 q1 q3"),
        ("Of the two boys, Al is 2 older; 8 in all.", "x-y=2; x+y=8", "linsolve 1 -1 1 1 q1 q2"),
        ("Two years ago it was 2 times 5.", "x-2=2*5", "mul q1 q2 [EOS] add q0 q3"),
        ("The mean of three numbers is 7.", "x/3=7", "div 1 q0 [EOS] div q1 q2"),
        (
            "Mix 60% and 20% into 8 of 30%",
            "60*x+20*y=8*30; x+y=8",
            "mul q2 q3 [EOS] linsolve q0 q1 1 1 q4 q2",
        ),
        ("60% of it is 20% of the rest; 8 in all", "60*x+20*y=0; x+y=8", "linsolve q0 q1 1 1 0 q2"),
        (
            "One pipe takes 3 hours, a second 4",
            "x/3+x/4=1",
            "div 1 q1 [EOS] div 1 q2 [EOS] add q3 q4 [EOS] div 1 q5",
        ),
        ("Twice it is 6 less than 0", "2*x=-1*6", "div q1 q0 [EOS] neg q3"),
        ("It is 6 below 0, as is 1 other", "x+y=-1*6; x-y=1", "neg q0 [EOS] linsolve 1 1 1 -1 q3 q2"),
        ("25% of it is 7", "25*x=7*100", "div q1 q0"),
    ],
)
def test_equations_pass_over_headcounts_and_cancel_hundreds(text, label, steps):
    assert " ".join(to_steps(make_example(Row(text, label), Registry()).graph)) == f"{steps} [EOO]"


@pytest.mark.parametrize(
    "label", ["x+y=60; 9*x+11*y=624", "11*x+9*y=624; y+x=60", "624=9*y+11*x; 60-x=y", "60=y+x; 624-11*x=9*y"]
)
def test_a_system_has_one_program_if_its_unknowns_have_no_order(label):
    row = Row("60 tickets at 9 and at 11 cost 624", label, rule="unknowns")
    assert " ".join(to_steps(make_example(row, Registry()).graph)) == "linsolve 1 1 q1 q2 q0 q3 [EOO]"


def test_a_users_system_keeps_the_order_of_its_unknowns():
    row = Row("60 tickets at 9 and at 11 cost 624", "11*x+9*y=624; y+x=60")
    assert " ".join(to_steps(make_example(row, Registry()).graph)) == "linsolve q2 q1 1 1 q3 q0 [EOO]"


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("", "no equation"),
        ("4 + 9", "gives 13, and its answer is 36"),
        ("4 + 9 = 13", "do not reach"),
        ("4 * 9 + 77 - 77", "uses 77"),
        ("36", "uses|bare number"),
        ("4 *", "expected a number"),
        ("4 / 0", "division by zero"),
    ],
)
def test_a_label_that_can_not_be_used_says_why(label, reason):
    with pytest.raises(DataError, match=reason):
        make_example(Row("4 bags of 9", label, (Fraction(36),)), Registry())


def test_overlap_tells_the_same_from_renumbered_from_near():
    story = "On Monday the baker on the corner sold {} loaves of brown bread, and on Tuesday she sold 4 more. How many did she sell {}?"
    wordings = Wordings([story.format(5, "in all"), "一盒有12支笔，7盒一共有多少支笔？"])
    texts = [
        story.format("five", "IN ALL"),
        story.format(6, "in all"),
        story.format(5, "in total"),
        "Add 5 and 4.",
        "一盒有3支笔,9盒一共有多少支笔",
    ]
    assert [wordings.likeness(text) for text in texts] == ["same", "masked", "near", None, "masked"]


def test_data_check_accounts_for_every_row(cli_json, tmp_path, write_rows):
    rows = [
        {"id": "fine", "text": "Add 2 and 3.", "equation": "2+3", "answer": 5},
        {"id": "wrong", "text": "Take 2 from 3.", "equation": "3-2", "answer": 5},
        {"id": "bare", "text": "Halve 8."},
        {"id": "gravity", "text": "What does 5 kg weigh?", "equation": "5*9.8", "answer": 49},
        {"id": "empty"},
    ]
    path, other = (
        write_rows(tmp_path / "a.jsonl", rows),
        write_rows(tmp_path / "b.jsonl", [{"text": "add 7 and 3"}]),
    )
    report = cli_json("data", "check", path, "--against", other)
    assert (report["rows"], report["usable"], report["overlap"][0]["masked"]) == (5, 1, 1)
    causes = {item["id"]: item["cause"] for item in report["unusable"]}
    assert causes == {"wrong": "wrong_label", "bare": "no_label", "gravity": "label", "empty": "unreadable"}
    assert cli_json("data", "check", path, "--constant", "9.8")["usable"] == 2
