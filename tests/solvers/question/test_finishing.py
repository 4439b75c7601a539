"""Rounding, and the form of an answer."""

import pickle

import pytest

from mdag_operators import operator
from mdag_solvers import Host, solve


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Round 2.995 to 2 decimal places", "3.00"),
        ("Round -2.5", "-3"),
        ("Round 4.2 up", "5"),
        ("Round up 41 to the nearest 10", "50"),
        ("round 68,549 to the nearest thousand", "69000"),
        ("Round 17 to the nearest 5", "15"),
        ("Write 0.0048671 correct to 3 significant figures.", "0.00487"),
        ("Work out 58 ÷ 7 to 2 d.p.", "8.29"),
        ("Solve x^2 = 2. Give your answers to 1 dp.", "-1.4; 1.4"),
        ("Solve 2^x = 10, to 2 decimal places.", "3.32"),
        ("Solve x^3 + x = 20 to 1 d.p.", "≈ 2.6"),
        ("Write 135 minutes in hours and minutes.", "2; 15"),
        ("Convert 5 miles to km, to the nearest tenth.", "8.0"),
        ("计算 23÷6，得数保留两位小数。", "3.83"),
        ("把2/3化成百分数，百分号前保留一位小数", "66.7%"),
    ],
)
def test_rounding_typed_maths(shown, text, answer):
    assert shown(text) == answer


@pytest.mark.parametrize(
    ("text", "tokens", "answer"),
    [
        ("3 friends split $50. How much does each pay, to the nearest cent?", "div q1 q0", "$16.67"),
        ("3 friends split $50. How much does each pay?", "div q1 q0", "≈ $16.67"),
        ("2 pens cost $7. What is the price of a pen?", "div q1 q0", "$3.50"),
        ("Al eats 3 of 8 slices. What fraction does he eat?", "div q0 q1", "3/8"),
        ("7 of 28 are away. What percent are away?", "div q0 q1", "25%"),
        ("7 of 28 are away. What percent are away?", "div q0 q1 [EOS] mul q2 100", "25%"),
        ("1 of 3 is away. What percent is away, to the nearest tenth?", "div q0 q1", "33.3%"),
        ("130 pupils ride buses of 40 seats. How many buses are needed?", "div q0 q1", "4"),
        ("275 eggs go in boxes of 12. How many full boxes are there?", "div q0 q1", "22"),
        ("7 cakes need 14 cups. How many cups are needed for 3 cakes?", "div q0 q1 [EOS] div q2 q3", "6"),
        ("4 people share 6 litres. How many litres can each have?", "div q1 q0", "1.5"),
        ("The nearest shop is 35 m off. Al goes 2 times. How far is that?", "mul q0 q1", "70"),
    ],
)
def test_a_solvers_answer_is_finished(shown, text, tokens, answer):
    assert shown(text, tokens) == answer


def test_a_fraction_of_a_thing_is_unsure(solved):
    assert (
        solved("8 tables share 59 crayons. How many crayons does each get?", "div q1 q0").status == "unsure"
    )


def test_the_text_leads_with_the_display_and_shows_the_rounding(solved):
    solution = solved("3 friends split $50. How much does each pay, to the nearest cent?", "div q1 q0")
    assert solution.explain().startswith("Answer: $16.67\n")
    assert "(50/3) rounded to the nearest 0.01 = 16.67" in solution.explain()
    assert pickle.loads(pickle.dumps(solution.answers))[0].display == "$16.67"  # noqa: S301


def test_a_plugin_may_keep_a_school_operators_name():
    host = Host(discover=False)
    host.operators.register(operator(name="round")(lambda x, step: x - x % step))
    assert host.operators["round"](17, 5) == (15,)
    assert solve("Round 2.56 to 1 decimal place", host=host).status == "unsure"
