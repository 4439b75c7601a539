from fractions import Fraction
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag import Call, Expression, MdagError, from_expressions, to_infix, to_latex
from mdag_operators import execute, same
from mdag_solvers import solve


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("What's 2/3 ÷ 4/9?", "3/2"),
        ("What is twelve times eleven?", "132"),
        ("What is 9 squared minus 2 cubed?", "73"),
        ("What is root 16?", "4"),
        ("? x 12 = 48", "4"),
        ("___ x 7 = 42", "6"),
        ("12 x ? = 60", "5"),
        ("? % of 360 = 90", "25"),
        ("What is 10% of 20% of 500?", "10"),
        ("What is 6!/(4!2!)?", "15"),
        ("12 500 + 300", "12800"),
        ("200 - 10%", "180"),
        ("What is $200 - 10% + 5%?", "$189"),
        ("y = 3x + 2 when x = 4", "14"),
        ("□+5=12，□=？", "7"),
        ("20的25%", "5"),
        ("2.5小时=（ ）小时（ ）分", "2; 30"),
        ("80 × (1 + 15%)", "92"),
        ("0.5 + 25%", "0.75"),
        ("What is 20% off 80?", "64"),
        ("Subtract 4.75 from 12.3", "7.55"),
        ("18 is what percent of 72?", "25%"),
        ("42 is 60% of what number", "70"),
        ("Write 7/2 as a mixed number", "3 1/2"),
        ("Write 0.1(6) as a fraction", "1/6"),
        ("Simplify the ratio 12:18", "2:3"),
        ("Find the median of 3, 9, 4, 7, 5.", "5"),
        ("Divide $120 in the ratio 1:2:3", "$20; $40; $60"),
        ("What is 17 divided by 5 with remainder?", "3; 2"),
        ("6除42等于几？", "7"),
        ("三又二分之一减一又四分之三得多少", "7/4"),
        ("计算：1(1/4)+2", "13/4"),
        ("多少÷7=23……3", "164"),
        ("___ + 278 = 631", "353"),
        ("x + y = 10\nx - y = 2", "6; 4"),
        ("Solve x + y = 10 and x - y = 2 for y", "4"),
        ("Find x: 3x - 5 = 10", "5"),
        ("Solve for x and y: x + 2y = 7, 3x - y = 7", "3; 2"),
        ("Find x: x:4 = 6:8", "3"),
        ("Find x:4 = 6:8", "3"),
        ("x + y = 7 x - y = 1", "4; 3"),
        ("（3）12÷4＋5＝？", "8"),
        ("(2)(3+4)×5", "35"),
        ("(2)x+3=7", "4"),
        ("(3)(4)", "12"),
        ("$3.50 + $1.25", "$4.75"),
        ("If 3x + 2 = 11, what is 6x?", "18"),
        ("Evaluate 3a + 2b when a = 2 and b = -5", "-4"),
        ("当a=3，b=-1时，求代数式a²-2ab+b²的值。", "16"),
        ("If f(x) = 3x - 8, find f(-5).", "-23"),
        ("Find the positive solution of x^2 - 3x - 28 = 0.", "7"),
        (r"\[ 2\frac{1}{2} + \sqrt[3]{27} \]", "11/2"),
        (r"Solve $$\frac{x+1}{2} = \frac{x-1}{3}$$", "-5"),
        (r"\begin{cases} x+y=5 \\ x-y=1 \end{cases}", "3; 2"),
        (r"Write $0.1\overline{6}$ as a fraction.", "1/6"),
        ("What is the 12th term of 3, 7, 11, 15?", "47"),
        ("Find the next number: 2, 6, 18", "54"),
        (
            "It was -6°C. By noon it rose 11°C, and by night it fell 8°C. What was the temperature at night?",
            "-3",
        ),
        ("早晨气温是零下3度，中午上升了8度，中午的气温是多少度？", "5"),
    ],
)
def test_it_needs_no_solver(shown, text, answer):
    assert shown(text) == answer


@pytest.mark.parametrize(
    ("text", "answer", "status"),
    [
        ("2^2n = 64", "3", "unsure"),
        ("If a = 6, b = 2 and c = 3, find a/bc", "1", "unsure"),
        ("If a = 8 and b = 2, find a/2b", "2", "unsure"),
        ("2^(2n) = 64", "3", "solved"),
        ("If a = 2 and b = 3, find a^2b", "12", "solved"),
        ("1/2x = 4", "8", "solved"),
        ("x/3 x 6 = 10", "5", "solved"),
        ("x/sqrt(4) = 2", "4", "solved"),
    ],
)
def test_a_product_as_an_exponent_or_a_divisor_is_a_guess_without_brackets(solved, text, answer, status):
    solution = solved(text)
    assert (solution.answers[0].exact, solution.status) == (answer, status)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("6 ÷ 2(1+2)", "unsure"),
        ("What is 0.1(6) × 6?", "unsure"),
        ("3 + 50%", "unsure"),
        ("3 × 40 - 10%", "unsure"),
        ("(20 + 30) + 10%", "unsure"),
        ("What is -3 squared?", "unsure"),
        ("7 × 8 = 54", "refused"),
        ("Solve 2x + 3 > 7", "refused"),
        ("Solve 2x + 3 = 2x + 8", "error"),
        ("Simplify 2x + 3x", "error"),
        ("What is 3 + * 4?", "error"),
    ],
)
def test_maths_with_no_one_answer_is_not_solved(solved, text, status):
    solution = solved(text, "add q0 q1")
    assert (solution.status, solution.solver) == (status, "rules")


@pytest.mark.parametrize(
    "text",
    [
        "What fraction is 3 of 4?",
        "What is 25% of the number?",
        "2, 4, 6, 8, ?",
        "What is the 9th term of 1, 4, 9, 16?",
        "It was -6°C. By noon it rose 11°C, and by night it fell 8°C. What was the temperature at noon?",
        "Find the value of 7 in 372.",
        "It is 5°C now. It rose 8 degrees since dawn. What was the temperature at dawn?",
    ],
)
def test_what_the_rules_can_not_tell_goes_to_the_solver(solved, text):
    assert solved(text, "add q0 1").solver == "Scripted"


@pytest.mark.parametrize(
    "text",
    [
        "Jo has 20 grapes and eats a few. She buys 3. How many has she?",
        "树上有十几只麻雀，飞走了4只，又飞走2只，还有几只？",
        "A town has 12 500 people and 300 move in. How many are there?",
        "My son got 1 for 24 ÷ 4 but the book differs. Who is right?",
        r"What is $\log_2 8$ plus 4?",
        "Row 1 has 20 seats, and each row has 2 more. How many has the 12th row?",
    ],
)
def test_some_stories_get_no_sure_answer(solved, text):
    assert solved(text, "add q0 q1").status == "unsure"


def test_a_price_is_not_latex(solved, scripted):
    solver = scripted("add q0 q1")
    solved("A pen is $3 and a pad is $5. What do $2$ pens cost?", solver=solver)
    assert solver.stories == ["A pen is $3 and a pad is $5. What do 2 pens cost?"]


def test_an_older_solver_gets_the_newer_numbers_in_plain_digits(solved, scripted):
    solver = scripted("div q0 q1")
    solution = solved("Rs 3 Cr is shared by 4 towns. What does each get?", solver=solver)
    assert solver.stories == ["Rs 30000000 is shared by 4 towns. What does each get?"]
    assert [quantity.text for quantity in solution.quantities] == ["3 Cr", "4"]


@pytest.mark.parametrize(
    ("expr", "exact"), [("evaluate 2x + 1 when x = 3", "7"), (r"\frac34 \times 8", "6"), ("15% of 80", "12")]
)
def test_run_takes_the_same_notation(cli_json, expr, exact):
    assert [answer["exact"] for answer in cli_json("run", "--expr", expr)["answers"]] == [exact]


calls = st.sampled_from(
    [*(Call(name, 2) for name in ("add", "sub", "mul", "div")), Call("neg", 1), Call("abs", 1)]
)
sums = st.recursive(
    st.decimals(0, 999, places=1).map(lambda number: [Fraction(number)]),
    lambda inner: calls.flatmap(
        lambda c: st.tuples(*[inner] * c.arity).map(lambda parts: [*chain(*parts), c])
    ),
    max_leaves=8,
).map(Expression)
WRITERS = [
    lambda expression: f"What is {to_infix(expression)}?",
    lambda expression: f"计算：{to_infix(expression).replace('*', '×').replace('-', '－')}",
    lambda expression: f"Evaluate ${to_latex(expression)}$.",
]


@given(sums, st.sampled_from(WRITERS))
def test_a_printed_expression_comes_back_with_its_value(expression, write):
    solution = solve(write(expression), solver="llm")  # which has no model here, and needs none
    try:
        [expected] = execute(from_expressions([expression])).answers
    except MdagError:
        assert solution.status == "error"
    else:
        assert same(solution.answers[0].value, expected.value)
