"""A model with a calculator writes only words, and the program is read from them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import Scripted

from mdag_operators import Registry
from mdag_plugins.llm.calculations import result_to_write
from mdag_solvers import solve
from mdag_solvers.solving.asking import make_problem
from mdag_solvers.testing import check_solver

BAKERY = "A baker fills 13 trays with 17 buns each, and sells 38 buns. How many buns are left?"
RIGHT = "She bakes 13 * 17 = 221 buns. The rest is 221 - 38 = 183. Answer: 183"
WRONG = "She bakes 13 * 17 = 221 buns, and 221 + 38 = 259. Answer: 259"
PROBLEM = make_problem("", [], Registry(), 1)[0]


def ask(text, *turns):
    model = Scripted(*turns, has_calculator=True)
    return solve(text, solver="llm", host=model.host), model.requests


@pytest.mark.parametrize(
    ("text", "working", "answer"),
    [
        (BAKERY, RIGHT, "183"),
        (BAKERY, r"**Total:** $13 \times 17 = 221$" "\n- Left: 221 buns - 38 buns = 183\nAnswer: 183", "183"),
        (
            "A coat costs $80, and is 15% off. What does it cost?",
            "15% of $80 = $12. $80 - $12 = $68. Answer: $68",
            "68",
        ),
        ("50 people need boats for 11. How many boats?", "50 / 11 = 4.545, so 5. Answer: 5", "5"),
        (
            "There are 20% more girls than boys in a choir of 77. How many boys sing in it?",
            "Let x be the boys. So, x + 1.2x = 77. Therefore, 2.2x = 77, and x = 77 / 2.2 = 35. Answer: 35",
            "35",
        ),
        (
            "Hens and goats have 35 heads and 94 legs. How many more hens than goats are there?",
            "We have h + g = 35 (heads) and 2h + 4g = 94. So g = 12 and h = 23. Then 23 - 12 = 11. Answer: 11",
            "11",
        ),
        (
            "Jo spends $13 and has $44 left. She had only $3 coins. How many coins had she?",
            "She had 44 + 13 = 57 dollars. So 3c = 57, and c = 19. Answer: 19",
            "19",
        ),
        (
            "前4次平均88分，5次平均90分，最后一次得多少分？",
            "总分是4 * 88 = 352分。5 * 90 = 450。450 - 352 = 98分。Answer: 98",
            "98",
        ),
    ],
)
def test_a_workings_own_calculations_and_equations_are_its_program(text, working, answer):
    solution, requests = ask(text, [working] * 4)
    assert (solution.status, solution.answers[0].exact, len(requests)) == ("solved", answer, 1)
    assert solution.agreed == ("llm",) * 4


def test_the_commonest_answer_wins_and_one_dissenter_is_doubt():
    solution, _ = ask(BAKERY, [WRONG, RIGHT, "183 are left.", RIGHT])
    assert (solution.status, solution.answers[0].exact, solution.agreed) == ("unsure", "183", ("llm",) * 3)
    assert [run.answers[0].value for run in solution.alternatives] == [259]


def test_a_sample_with_no_answer_is_a_dissenter():
    assert ask(BAKERY, ["Hm.", RIGHT, RIGHT, RIGHT])[0].doubt == "the solver's samples give different answers"


def test_workings_that_skip_a_step_are_asked_for_a_program():
    skipping = ["221 - 38 = 183. Answer: 183"] * 4
    solution, requests = ask(BAKERY, skipping, "```\nanswer = 13 * 17 - 38\n```")
    assert solution.status == "solved" and skipping[0] in requests[1].turns[0]["content"]

    solution, requests = ask(BAKERY, skipping, "```\nanswer = 13 * 17\n```")
    assert (solution.status, solution.answers[0].exact, len(requests)) == ("unsure", "183", 3)
    assert solution.doubt == "221 is neither in the problem nor a known constant"


@pytest.mark.parametrize(
    ("so_far", "result"),
    [
        ("She bakes 13 * 17 =", " 221"),
        ("It costs $1,200.50 - $0.25 =", " 1200.25"),
        ("First:\n13 * 17 =", " 221"),
        ("1. 221 – 38 + 4 =", " 187"),
        ("- 221 + 38 =", " 259"),
        ("-£215 + £180 =", " -35"),
        ("That's 13 + 17 =", " 30"),
        ("总数是13 × 17 =", " 221"),
        ("It is .4 * $80 =", " 32"),
        ("So y -3 + 4 =", ""),
        ("The square root of 9 + 16 =", ""),
        ("At 3:30 + 45 =", ""),
        ("So 2x + 13 * 17 =", ""),
        ("Half of 13 + 17 =", ""),
        ("Each gets 13 / 17 =", ""),
        ("Each gets 13 / 0 =", ""),
        ("She bakes 13 * 17", ""),
    ],
)
def test_the_calculator_gives_only_the_short_result_of_a_whole_side(so_far, result):
    assert ask(BAKERY, [RIGHT] * 4)[1][0].calculate(so_far) == result


@given(
    st.sampled_from(["", "So ", "Done. ", "Left: ", "a = "]), st.integers(-999, 10**6), st.integers(0, 999)
)
def test_the_calculator_takes_every_digit_wherever_the_sum_stands(words, first, second):
    assert result_to_write(f"{words}{first:,} * {second} =", PROBLEM) == f" {first * second}"


def test_the_solver_keeps_the_contract():
    model = Scripted([RIGHT, RIGHT, "Hm.", WRONG], has_calculator=True)
    check_solver("llm", host=model.host, problems=[BAKERY])
    assert len(model.requests) > 1
