import math
from types import SimpleNamespace

import pytest

from mdag_solvers import Candidate, Host, SolverSpec, hookimpl, solve
from mdag_solvers.plugin.scoring import Calibration
from mdag_solvers.selection.calibration import log_odds

TEXT = "There are 6 and 3."
OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}


def search(signs):
    """An unsure solver, whose candidates are in this order."""
    return [
        Candidate([OPERATORS[sign], "q0", "q1", "[EOO]"], log_prob=math.log(0.4) - 2 * rank)
        for rank, sign in enumerate(signs)
    ]


def samples(signs):
    """A question mark is a draw that gave no program."""
    return [
        Candidate([] if sign == "?" else [OPERATORS[sign], "q0", "q1", "[EOO]"], is_sample=True)
        for sign in signs
    ]


def ask(first, second, confidence=None, **options):
    """`confidence` is what the first solver's calibration says, with a threshold of 0.8."""
    host = Host(discover=False)
    specs = [
        SolverSpec("a", lambda model: SimpleNamespace(propose=lambda problem: first)),
        SolverSpec(
            "b",
            lambda model: SimpleNamespace(propose=lambda problem: second),
            connect=lambda url, model: SimpleNamespace(propose=lambda problem: second),
            checks_answers=True,
        ),
    ]
    host.register(SimpleNamespace(mdag_register_solvers=hookimpl(lambda: specs)), "specs")
    if confidence:
        calibration = Calibration({"bias": log_odds(confidence)}, 0.8)
        host._loaded["a", None, None] = host.load_solver("a", None, "en", None)._replace(
            calibration=calibration
        )
    solution = solve(TEXT, solver="a,b", host=host, **options)
    return solution.status, solution.answers[0].exact, "".join(solution.agreed)


@pytest.mark.parametrize(
    ("first", "second", "result"),
    [
        (search("+"), samples("****"), ("solved", "18", "bbbb")),
        (search("+"), samples("***-"), ("unsure", "18", "bbb")),
        (search("+"), samples("***?"), ("unsure", "18", "bbb")),
        (search("*"), samples("***-"), ("solved", "18", "bbba")),
        (search("+*"), samples("***-"), ("unsure", "18", "bbb")),
        (search("+*"), samples("*"), ("solved", "18", "ba")),
        (search("+"), samples("*"), ("unsure", "18", "")),
        (search("+"), samples("**++"), ("unsure", "9", "abb")),
        (search("+"), samples("+-*/"), ("unsure", "9", "ab")),
        (search("+-"), search("+*"), ("solved", "9", "ab")),
        (search("+*"), search("*+"), ("unsure", "9", "")),
        (search("+"), [Candidate(["add", "q0", "q1", "[EOO]"], doubt="it guessed")], ("unsure", "9", "ab")),
    ],
)
def test_an_answer_is_solved_by_evidence_alone(first, second, result):
    assert ask(first, second) == result


@pytest.mark.parametrize(
    ("confidence", "second", "result"),
    [
        (0.99, "****", ("solved", "9", "")),
        (0.9, "++++", ("solved", "9", "abbbb")),
        (0.9, "****", ("unsure", "18", "bbbb")),
        (0.9, "***-", ("unsure", "18", "bbb")),
        (0.9, "**-/", ("solved", "9", "")),
        (0.9, "*", ("solved", "9", "")),
        (0.9, "", ("solved", "9", "")),
    ],
)
def test_an_answer_that_is_only_just_solved_is_checked(confidence, second, result):
    assert ask(search("+"), samples(second), confidence) == result


def test_no_text_goes_to_a_server_only_for_a_check():
    assert ask(search("+"), samples("****"), 0.9, base_url="http://127.0.0.1:1/v1") == ("solved", "9", "")
