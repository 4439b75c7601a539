import pytest

from mdag import parse_program
from mdag_operators import execute
from mdag_solvers import Candidate, solve


class Says:
    def __init__(self, tokens):
        self.tokens = tokens

    def propose(self, problem):
        return [Candidate([*self.tokens.split(), "[EOO]"], "tree")]


@pytest.mark.parametrize(
    ("text", "tokens", "answers", "conditions"),
    [
        ("长比宽多2米，面积是15平方米，求宽。", "= mul x add x q0 q1", ["3"], ["x > 0"]),
        ("原价100元，降到81元，求每次降价的百分率。", "= mul q0 pow sub 1 x 2 q1", ["1/10"], ["1 - x > 0"]),
        (
            "A 32 by 20 lawn keeps 540 after two paths. How wide?",
            "= mul sub q0 x sub q1 x q2",
            ["2"],
            ["q0 - x > 0"],
        ),
        ("每盆3株，每株3元，多一株就少0.5元，要10元。", "= mul x sub q1 mul q2 sub x q0 q3", ["4", "5"], []),
        ("The area is 8. How long is the side?", "= pow x 2 q0", ["2*sqrt(2)"], ["x > 0"]),
        ("The sides differ by 2 and the area is 15.", "; = sub x y q0 = mul x y q1", ["5", "3"], ["x > 0"]),
        (
            "A price rises by 21% in all. How much each year?",
            "= mul y pow add 1 x 2 mul y add 1 q0",
            ["1/10"],
            ["x > 0"],
        ),
        ("The square of a number is 49.", "= pow x 2 q0", ["-7", "7"], []),
        ("The square of a positive number is 49.", "= pow x 2 q0", ["7"], ["x > 0"]),
        ("The number of rows, squared, is 49.", "= pow x 2 q0", ["7"], ["x > 0"]),
        ("某数的平方是49，求这个数。", "= pow x 2 q0", ["-7", "7"], []),
        ("Its depth times 4 more than it is -3.", "= mul x add x q0 q1", ["-3", "-1"], []),
        ("Add 9 to it and get 4.", "= add x q0 q1", ["-5"], []),
    ],
)
def test_answers_are_the_plausible_roots_and_the_program_says_why(text, tokens, answers, conditions):
    solution = solve(text, solver=Says(tokens))
    assert [answer.exact for answer in solution.answers] == answers
    assert [line[6:] for line in solution.program.splitlines() if line.startswith("where")] == conditions
    assert execute(parse_program(solution.program)).answers == solution.answers
    if conditions:
        assert len(solution.to_dict()["solutions"]) == 2
