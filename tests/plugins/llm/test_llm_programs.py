import pytest
from scripted import Scripted

from mdag import parse_program
from mdag_operators import execute
from mdag_solvers import solve

BAKERY = "A baker fills 13 trays with 17 buns each, and sells 38 buns. How many buns are left?"
WORKING = "She bakes 13 * 17 = 221 buns, and 221 - 38 = 183 are left.\n"
PROGRAM = "baked = 13 * 17\nleft = baked - 38\nanswer = left"


def ask(text, *turns):
    model = Scripted(*turns)
    return solve(text, solver="llm", host=model.host), model.requests


def exact(solution):
    return [answer.exact for answer in solution.answers]


@pytest.mark.parametrize(
    "reply",
    [
        WORKING + PROGRAM,
        f"{WORKING}\n```python\n{PROGRAM}\n```\nDone.",
        f"<think>13 * 17 is 221. So 183.</think>{PROGRAM}",
        f"<think>answer = 13 + 17</think>{WORKING}```\n{PROGRAM}",
        f"{WORKING}{PROGRAM}".replace("\n", "\r\n"),
        WORKING + "equation left + 38 = 13 * 17\nanswer = left",
        WORKING + "q3 = mul(q0, q1)\nq4 = sub(q3, q2)\nreturn q4",
        WORKING + "trays = 13  # given\nbuns = trays × 17\nbuns = buns - 38\nanswer = buns",
        WORKING + "baked = 13 * 17\nanswer = 221 - 38",
        WORKING + "baked = 13 * 17\nleft = baked - 38\nanswer = 183",
        "Answer: **183**\n```\nanswer = sum(13 * 17, -38)\n```",
    ],
)
def test_a_program_that_agrees_with_its_working_is_solved_at_the_first_reply(reply):
    solution, requests = ask(BAKERY, reply)
    assert (solution.status, exact(solution), len(requests)) == ("solved", ["183"], 1)
    assert solution.to_dict()["agreed"] == ["llm", "llm working"]
    assert execute(parse_program(solution.program)).answers[0].value == 183


def test_the_names_label_the_steps():
    text = ask(BAKERY, WORKING + PROGRAM)[0].explain()
    assert "baked: 13 × 17 = 221" in text and "Same answer from: llm, its own working" in text


def test_the_names_outlast_the_rules_own_steps():
    solution, _ = ask(f"{BAKERY} Round your answer to the nearest ten.", WORKING + PROGRAM)
    assert exact(solution) == ["180"] and "baked: 13 × 17 = 221" in solution.explain()


@pytest.mark.parametrize(
    ("text", "program", "answers"),
    [
        ("A coat costs $80, and is 15% off. What does it cost?", "answer = 80 * 0.85", ["68"]),
        ("A coat costs $80, and is 15% off. What does it cost?", "answer = 80 - 80 * 15 / 100", ["68"]),
        ("Al eats 3/4 of 28 nuts. How many does he eat?", "answer = 28 * 3/4", ["21"]),
        ("47 eggs fill boxes of 11. How many are over?", "answer = 47 % 11", ["3"]),
        ("47 eggs fill boxes of 11. How many boxes are full?", "answer = 47 // 11", ["4"]),
        (
            "Two girls split 35 sweets as 3 to 4. What do they get?",
            "a, b = share(35, 3, 4)\nanswer = a, b",
            ["15", "20"],
        ),
        (
            "Hens and goats have 35 heads and 94 legs. How many goats?",
            "h + g = 35\n2*h + 4*g = 94\nanswer = g",
            ["12"],
        ),
        ("一盒有13支笔，17盒有多少支？", "总数 = 13 * 17\nanswer = 总数", ["221"]),
    ],
)
def test_numbers_are_tied_to_the_text_in_the_forms_that_models_write(text, program, answers):
    solution, requests = ask(text, f"```\n{program}\n```")
    assert (exact(solution), solution.doubt, len(requests)) == (answers, "nothing confirms the program", 1)


def test_a_known_constant_is_shown_as_assumed():
    solution, _ = ask(
        "Ann reads 9 pages a day. How many pages does she read in a week?", "So 63.\nanswer = 9 * 7"
    )
    assert solution.status == "solved" and "Assumed:\n  7" in solution.explain()


@pytest.mark.parametrize(
    ("program", "doubt"),
    [
        ("answer = 183", "183 is neither in the problem nor a known constant"),
        ("answer = 221 - 38", "221 is neither in the problem nor a known constant"),
        ("answer = 13 * 17 + 38", "the program gives 259, and the model's own working gives 183"),
        ("answer = 180 + 3", "the answer is not computed from the problem's numbers"),
    ],
)
def test_a_doubtful_program_is_sent_back_and_stays_unsure_if_it_stays(program, doubt):
    solution, requests = ask(BAKERY, f"183 are left.\n{program}")
    assert (solution.status, solution.doubt, len(requests)) == ("unsure", doubt, 3)
    assert doubt in requests[1].turns[-1]["content"]
    assert ask(BAKERY, f"183 are left.\n{program}", PROGRAM)[0].status == "solved"


@pytest.mark.parametrize(("program", "status"), [("13 * 17", "unsure"), ("13 * 17 - 38", "solved")])
def test_a_step_on_the_way_confirms_nothing(program, status):
    assert ask(BAKERY, f"221 buns leave 183 once the 38 are sold.\nanswer = {program}")[0].status == status


def test_a_working_with_no_program_is_asked_for_one():
    solution, requests = ask(BAKERY, WORKING, PROGRAM)
    assert (solution.status, requests[1].turns[-1]["content"]) == ("solved", "Write the program.")
    assert ask(BAKERY, WORKING + "Answer: 183")[0].doubt == "nothing confirms the program"


@pytest.mark.parametrize(
    "reply", ["Answer: none", "We aren't told. Answer: No solution.", "```\nanswer = None\n```"]
)
def test_a_model_may_find_a_fact_missing(reply):
    solution, _ = ask(BAKERY, reply)
    assert solution.status == "refused" and "lacks a fact" in solution.error.message


def test_nothing_is_run_as_code(tmp_path):
    solution, _ = ask(BAKERY, f"```\nanswer = open('{tmp_path}/made', 'w').write('1')\n```")
    assert solution.status == "error" and not [*tmp_path.iterdir()]
