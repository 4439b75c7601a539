"""The words of each method, and what the steps are called."""

import re
from dataclasses import replace

import pytest

from mdag import parse_program
from mdag_operators import execute
from mdag_solvers import Candidate, Solution, solve


def ran(program):
    return Solution(status="solved", execution=execute(parse_program(program.replace("; ", "\n"))))


def solved(text, tokens, dialect="steps"):
    class Fixed:
        def propose(self, problem):
            return [Candidate(tokens.split(), dialect)]

    return solve(text, solver=Fixed())


def lines(solution, language="en"):
    return [line.strip() for line in solution.explain(language=language).splitlines()]


def steps(solution):
    shown = lines(solution)
    return shown[shown.index("Steps:") + 1 :]


WORKINGS = {
    "(2x-1)/3 - (x+2)/4 = x - 2": """
        Solve (2x − 1)/3 − (x + 2)/4 = x − 2
        Multiply both sides by 12: 4(2x − 1) − 3(x + 2) = 12x − 24
        Expand the brackets: 8x − 4 − 3x − 6 = 12x − 24
        Collect like terms: 5x − 10 = 12x − 24
        Subtract 5x from both sides: -10 = 7x − 24
        Swap the sides: 7x − 24 = -10
        Add 24 to both sides: 7x = 14
        Divide both sides by 7: x = 2
        Check: (2 × 2 − 1)/3 − (2 + 2)/4 = 0 = 2 − 2""",
    "x + 1/3 = 1/2": """
        Solve x + 1/3 = 1/2
        Subtract 1/3 from both sides: x = 1/2 − 1/3
        Use the common denominator 6: x = 3/6 − 2/6 = 1/6
        Check: 1/6 + 1/3 = 1/2""",
    "x + y = 35; 2x + 4y = 94": """
        Solve x + y = 35  … (1)
        and 2x + 4y = 94  … (2)
        Multiply (1) by 2: 2x + 2y = 70  … (3)
        Subtract the equations, (2) − (3), to remove x: 2y = 24
        Divide both sides by 2: y = 12
        Put y = 12 into (1): x + 12 = 35
        Subtract 12 from both sides: x = 23
        Solution: x = 23, y = 12
        Check: 23 + 12 = 35
        Check: 2 × 23 + 4 × 12 = 94""",
    "Solve x(x+2) = 15, x > 0": """
        Solve x(x + 2) = 15
        Expand the brackets: x² + 2x = 15
        Move every term to the left: x² + 2x − 15 = 0
        Find two numbers with the product -15 and the sum 2: 5 and -3
        Factorise: (x + 5)(x − 3) = 0
        One of the factors must be 0: x + 5 = 0  or  x − 3 = 0
        Solution: x = -5  or  x = 3
        Keep the solutions with x > 0
        Check: 3 × (3 + 2) = 15""",
    "Solve 3x + 1 = 5 to 1 d.p.": """
        Solve 3x + 1 = 5
        Subtract 1 from both sides: 3x = 4
        Divide both sides by 3: x = 4/3
        Check: 3 × (4/3) + 1 = 5
        x: (4/3) rounded to the nearest 0.1 = 1.3""",
    "2 1/2 - 1 3/4": """
        Write 2 1/2 as an improper fraction: 5/2
        Write 1 3/4 as an improper fraction: 7/4
        Use the common denominator 4: 5/2 = 10/4
        5/2 − 7/4 = 10/4 − 7/4 = 3/4""",
    "Work out (a) 2x = 6 (b) 2/8 + 4/8": """
        Part (a)
        Solve 2x = 6
        Divide both sides by 2: x = 3
        Check: 2 × 3 = 6
        Part (b)
        2/8 + 4/8 = 6/8 = 3/4""",
    "7/4 + 3/4 as a mixed number": "\n7/4 + 3/4 = 10/4 = 5/2 = 2 1/2",
    "2 = y; x = 3y": """
        Solve 2 = y  … (1)
        and x = 3y  … (2)
        Take (1): 2 = y
        Swap the sides: y = 2
        Put y = 2 into (2): x = 3 × 2
        Simplify: x = 6
        Solution: y = 2, x = 6
        Check: 6 = 3 × 2""",
    "0.5 + 0.25": "\n0.5 + 0.25 = 0.75",
    "x^3 + x = 20": """
        Solve x³ + x = 20
        Solution: x ≈ 2.5917041
        Check: 2.5917041³ + 2.5917041 ≈ 20""",
}


@pytest.mark.parametrize("text", WORKINGS)
def test_typed_maths_is_worked_as_in_school(text):
    assert steps(solve(text)) == [line.strip() for line in WORKINGS[text].splitlines()[1:]]


def test_the_json_steps_keep_the_short_form():
    assert [step["text"] for step in solve("1/2 + 1/3").to_dict()["steps"]][-1] == "0.5 + (1/3) = 5/6"


def test_a_chinese_story_about_fractions_keeps_them():
    solution = solved("一项工程，甲完成了1/4，乙完成了1/6，一共完成了多少？", "add q0 q1 [EOO]")
    assert lines(solution, "zh")[-2:] == [
        "通分，公分母是 12：1/4 = 3/12，1/6 = 2/12",
        "1/4 + 1/6 = 3/12 + 2/12 = 5/12",
    ]


def test_a_name_of_the_solvers_own_labels_its_step():
    solution = ran(
        "q0 = 13; q1 = 17; total_baked = mul(q0, q1); q3 = sub(total_baked, 1); 剩下 = sub(q3, q0)"
    )
    assert steps(solution) == ["total baked: 13 × 17 = 221", "221 − 1 = 220", "剩下: 220 − 13 = 207"]
    assert lines(solution, "zh")[-1] == "剩下：220 − 13 = 207"


def test_an_unknown_is_written_in_words():
    solution = ran("unknown adult_tickets; equation 8 * adult_tickets = 40")
    assert steps(solution)[1] == "Divide both sides by 8: adult tickets = 5"
    assert r"\mathit{adult\ tickets} = 5" in solution.explain("latex")


@pytest.mark.parametrize(
    "program",
    [
        "q0 = 7; q1 = 2; q2 = 9; q3, q4 = divmod(q0, q1)",
        "q0, q1 = quadratic_roots(1, -3, 2)",
        "x = 5; q1, y = linsolve(1, 1, 1, -1, x, 1)",
        "q0, q1 = linsolve(1, 1, 1, -1, 3, 1); q2, q3 = linsolve(1, 1, 1, -1, q0, q1)",
        "unknown q1, q2, q3; equation q1 = 2; equation q2 + q3 = 1",
    ],
)
@pytest.mark.parametrize("form", ["text", "markdown", "latex", "html"])
def test_a_generated_name_never_shows(program, form):
    assert not re.search(r"\bq(?![a-z])", ran(program).explain(form))


@pytest.mark.parametrize(
    ("text", "tokens", "last"),
    [
        ("A box holds 12 pens. How many pens are in 7 boxes?", "mul q0 q1", "12 × 7 = 84 (pens)"),
        ("Split $93 among 2. How much money does each get?", "div q0 q1", "93 ÷ 2 = 46.5 ($46.50)"),
        ("3 of 12 pens are red. What percent are red?", "div q0 q1", "3 ÷ 12 = 0.25 (25%)"),
        ("Ann has 12 pens and loses 7. How many are left?", "sub q0 q1", "12 − 7 = 5"),
    ],
)
def test_the_last_step_says_what_the_question_asks_for(text, tokens, last):
    solution = solved(text, f"{tokens} [EOO]")
    assert steps(solution) == [last]
    assert steps(replace(solution, status="unsure")) == [last.partition(" (")[0]]


@pytest.mark.parametrize(
    ("dialect", "tokens"),
    [
        ("steps", "linsolve 1 1 2 4 q0 q1 [EOS] return q3 [EOO]"),
        ("tree", "; = add x y q0 = add mul 2 x mul 4 y q1 return y [EOO]"),
    ],
)
def test_a_system_says_which_unknown_is_asked_for(dialect, tokens):
    solution = solved("There are 20 hens and goats with 56 legs. How many goats are there?", tokens, dialect)
    assert "The question asks for y = 8 (goats)" in lines(solution)


def test_a_conversion_is_named_only_with_its_true_factor_and_its_typed_unit():
    solution = solve("Convert 2.5 km to m")
    assert steps(solution) == ["2.5 kilometers in meters: 2.5 × 1000 = 2500 (meters)"]
    assert {"1 千米 = 1000 米", "2.5 千米化成米：2.5 × 1000 = 2500（meters）"} <= {*lines(solution, "zh")}
    for old, new in (("1000", "900"), ("m_per_km", "g_per_kg")):
        edited = replace(solution, execution=execute(parse_program(solution.program.replace(old, new))))
        assert steps(edited)[0].startswith("2.5 × ") and "1 kilometer" not in edited.explain()


def test_a_time_of_day_is_explained():
    shown = lines(solve("A film starts at 2:35 pm and lasts 95 minutes. When does it end?"))
    assert {"“2:35 pm” is 875 minutes after midnight", "875 + 95 = 970 (4:10 pm)"} <= {*shown}


def test_two_or_more_votes_are_named():
    solution = replace(ran("a = add(1, 2)"), agreed=("llm", "llm", "gede"))
    assert "Same answer from: llm (2 tries), gede" in lines(solution)
    assert "答案一致：llm（2 次），gede" in lines(solution, "zh")
    assert "llm" not in replace(solution, agreed=("llm",)).explain()
