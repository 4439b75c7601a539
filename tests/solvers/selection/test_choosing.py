import math
import random

import pytest

from mdag_solvers import Candidate, Host, SolverSpec, solve
from mdag_solvers.plugin import Ranking, open_checkpoint, write_checkpoint
from mdag_solvers.plugin.scoring import Calibration
from mdag_solvers.selection.calibration import Outcome, fit_calibration

APPLES = "Tom has 5 apples and Ann has 8. How many more has Ann?"


class Scripted:
    def __init__(self, probabilities, **attributes):
        vars(self).update(attributes)
        self.candidates = [
            Candidate([*tokens.split(), "[EOO]"], log_prob=p and math.log(p))
            for tokens, p in probabilities.items()
        ]

    def propose(self, problem):
        return self.candidates


def outcome(text, probabilities, **attributes):
    solution = solve(text, solver=Scripted(probabilities, **attributes))
    return solution.status, solution.answers[0].exact


def test_the_host_ranks_by_probability_and_keeps_the_order_of_a_solver_that_gives_none():
    assert outcome(APPLES, {"add q0 q1": 0.1, "sub q1 q0": 0.8}) == ("solved", "3")
    assert outcome(APPLES, {"sub q0 q1": None, "sub q1 q0": None}) == ("solved", "-3")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Ann has 9 figs and eats 9. How many are left?", "0"),
        ("A freezer at 2°C is turned down 9 degrees. What is its temperature then?", "-7"),
        ("Omar had $20 and was billed $35. What is his balance?", "-15"),
        ("A gull 5 m up dives 12 m. What is its elevation?", "-7"),
        ("冰箱里是3℃，调低8℃，这时的温度是多少？", "-5"),
    ],
)
def test_zero_and_negative_answers_are_ordinary(text, answer):
    assert outcome(text, {"sub q0 q1": 0.9, "add q0 q1": 0.09}) == ("solved", answer)


def test_the_size_of_a_change_in_temperature_is_not_negative():
    text = "It was 2°C, and then 9°C. What is the difference in temperature?"
    assert outcome(text, {"sub q0 q1": 0.6, "sub q1 q0": 0.3}) == ("unsure", "7")


@pytest.mark.parametrize(
    ("calibration", "status"),
    [
        (None, "unsure"),
        (Calibration({"bias": 9.0}, 0.8), "unsure"),
        (Calibration({"bias": 9.0, "overruled": -9.0}, 0.8), "unsure"),
        (Calibration({"bias": 9.0, "overruled": -1.0}, 0.8), "solved"),
    ],
)
def test_an_overruled_first_choice_is_doubt_unless_the_calibration_has_weighed_it(calibration, status):
    assert outcome(APPLES, {"sub q0 q1": 0.55, "sub q1 q0": 0.45}, calibration=calibration) == (status, "3")


@pytest.mark.parametrize(("overruled", "is_weighed"), [(3, False), (40, True)])
def test_a_calibration_needs_examples_of_overruling_to_weigh_it(overruled, is_weighed):
    rng = random.Random(0)
    outcomes = [
        Outcome({"bias": 1.0, "overruled": float(n < overruled)}, rng.random() < 0.9) for n in range(200)
    ]
    assert ("overruled" in fit_calibration(outcomes, 0.8).weights) is is_weighed


@pytest.mark.parametrize(("per_unused", "answer"), [(0.0, "5"), (1.0, "13")])
def test_the_checkpoint_holds_the_rankings_weights(tmp_path, per_unused, answer):
    ranking, host = Ranking(per_unused=per_unused), Host(discover=False)
    write_checkpoint(tmp_path, solver="toy", config={}, files={}, ranking=ranking)
    assert open_checkpoint(tmp_path).ranking == ranking
    host.solvers["toy"] = SolverSpec("toy", lambda model: Scripted({"return q0": 0.5, "add q0 q1": 0.3}))
    assert solve(APPLES, model=tmp_path, host=host).answers[0].exact == answer


def test_an_approximate_answer_and_an_equal_exact_one_are_one_answer():
    chances = {"sub q1 q0": 0.5, "pow 1.5 10000 [EOS] div q2 q2 [EOS] mul q3 3": 0.4}
    solution = solve(
        APPLES.replace("8", "2").replace("5", "-1"), solver=Scripted(chances | {"add q0 q1": 0.1})
    )
    assert [run.answers[0].exact for run in (solution.execution, *solution.alternatives)] == ["3", "1"]
