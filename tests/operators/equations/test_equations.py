from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag import LimitError, NoSolutionError, UndeterminedError, format_program, parse_infix, parse_program
from mdag_operators import execute
from mdag_operators.equations import worker_client


def solved(text):
    return [answer.exact for answer in execute(parse_infix(text)).answers]


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("x² − 2x + 1 = 0", ["1"]),
        ("x^2 = 2", ["-sqrt(2)", "sqrt(2)"]),
        ("(x+1)^2 = x^2 + 5", ["2"]),
        ("x^2/(x-3) = 9/(x-3)", ["-3"]),
        ("x/(x-1) + 1/(x+1) = 2/(x^2-1)", ["-3"]),
        ("x^3 = 2", ["2**(1/3)"]),
        ("x^4 - 5x^2 + 4 = 0", ["-2", "-1", "1", "2"]),
        ("x + y = 10; xy = 21", ["3", "7", "7", "3"]),
        ("1/x + 1/y = 1/6; x - y = 5", ["2", "-3", "15", "10"]),
        ("sqrt(x + 2) = x", ["2"]),
        ("x^(1/3) = -2", ["-8"]),
        ("abs(x - 1) = 3", ["-2", "4"]),
        ("abs(a - 1) + (b + 2)^2 = 0", ["1", "-2"]),
        ("2^x = 8", ["3"]),
        ("pi r^2 = 4pi", ["-2", "2"]),
        ("x * gcd(12, 18) = 3; x^3 = 1/8", ["1/2"]),
        ("20% x = 3", ["15"]),
        ("x : 4 = 3 : 2", ["6"]),
        ("x + y = 3; z = 2", ["2"]),
        ("a(1 + x)^2 = 1.21a", ["-21/10", "1/10"]),
    ],
)
def test_all_real_solutions_in_ascending_order(text, exact):
    assert solved(text) == exact
    run = execute(parse_infix(text))
    assert execute(parse_program(format_program(run.program))).answers == run.answers


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=4), st.integers(-9, 9))
def test_planted_roots_come_back_less_the_one_that_zeroes_the_denominator(roots, pole):
    text = "".join(f"(x - {root})" for root in roots) + f" / (x - {pole}) = 0"
    if expected := sorted(set(roots) - {pole}):
        assert solved(text) == [str(root) for root in expected]
    else:
        with pytest.raises(NoSolutionError):
            solved(text)


@pytest.mark.parametrize(
    "text",
    [
        "x + 1 = x",
        "x^2 = -1",
        "x^2 + y^2 = -1",
        "sqrt(x) = -1",
        "1/x = 0",
        "x = 1; x = 2",
        "abs(x) + abs(x - 2) = -2",
        "x + y = 1; x + y = 2",
    ],
)
def test_no_solution(text):
    with pytest.raises(NoSolutionError, match="no solution"):
        solved(text)


@pytest.mark.parametrize(
    "text",
    [
        "x = x",
        "x + y = 3",
        "x + y = 1; 2x + 2y = 2",
        "x/x = 1",
        "abs(x) = x",
        "xy = x + y",
        "x(y - 1) = 0",
        "x*y = 2x*y",
    ],
)
def test_undetermined(text):
    with pytest.raises(UndeterminedError, match="undetermined"):
        solved(text)


def test_an_unknown_that_cancels_is_reported(cli_json):
    result = cli_json("run", "--expr", "b + 3a = 21 + b")
    assert result["undetermined"] == ["b"]
    assert result["solutions"] == [[{"name": "a", "exact": "7", "value": 7.0}]]


def test_a_selection_keeps_all_solutions():
    run = execute(parse_program("unknown x, y\nequation x^2 = 4; y = x^2\nreturn y"))
    assert [answer.exact for answer in run.answers] == ["4"] and len(run.solutions) == 2


def test_a_root_with_no_plain_form_is_a_marked_approximation():
    [answer] = execute(parse_infix("x^5 - x - 1 = 0")).answers
    assert answer.exact is None and answer.to_dict()["value"] == pytest.approx(1.1673039782614187)


@pytest.mark.parametrize("text", ["x^1000 = 2", "(x^20 + 1)^3 = x", "floor(x) = 2", "2^x = y; y = x"])
def test_equations_beyond_the_limits(text):
    with pytest.raises(LimitError):
        solved(text)


def test_a_late_worker_is_killed_and_the_next_request_gets_a_new_one(monkeypatch):
    hard = "a^5 + b^4 + c^3 d = 7; a^3 + b^5 c + d^2 = 11; a b^2 + c^5 + d^4 = 13; a^4 d + b^3 + c^2 = 17"
    with monkeypatch.context() as patch:
        patch.setattr(worker_client, "TIME_LIMIT", 0.2)
        with pytest.raises(LimitError, match="not solved within"):
            solved(hard)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solved, [f"x^3 = {n**3}" for n in range(8)])) == [[str(n)] for n in range(8)]
