import json
import math
from fractions import Fraction
from types import SimpleNamespace

import pytest

from mdag import DataError, to_steps
from mdag_operators import Registry
from mdag_solvers.plugin import Candidate
from mdag_solvers.plugin.rows import Row
from mdag_solvers.solving.host import LoadedSolver
from mdag_solvers.training.finding import find_program


def found(text, answer, chances):
    candidates = [
        Candidate((*steps.split(), "[EOO]"), "steps", 0, math.log(p)) for steps, p in chances.items()
    ]
    loaded = LoadedSolver.of("scripted", SimpleNamespace(propose=lambda problem: candidates))
    return " ".join(to_steps(find_program(Row(text, "", (Fraction(answer),)), loaded, Registry()))[:-1])


def test_an_unlikely_program_is_kept_if_it_alone_reaches_a_telling_answer():
    chances = {"add q0 q1": 0.9, "mul q0 q1": 0.006, "mul q1 q0": 0.005}
    assert found("There are 14 rows of 9 chairs. How many?", 126, chances) == "mul q0 q1"


def test_a_rival_that_is_inexact_on_other_numbers_is_compared_too():
    chances = {"mul q0 q1": 0.3, "ln q0 [EOS] exp q2 [EOS] mul q3 q1": 0.001}
    assert found("There are 14 rows of 9 chairs. How many?", 126, chances) == "mul q0 q1"


@pytest.mark.parametrize(
    ("text", "answer", "chances", "reason"),
    [
        ("There are 14 rows of 9 chairs. How many?", 125, {"mul q0 q1": 0.9}, "no program"),
        ("There are 14 rows of 9 chairs. How many?", 5, {"mul q0 q1": 0.9, "sub q0 q1": 0.01}, "luck"),
        ("Take 20, 30 and 600. How many?", 570, {"add q0 q1": 0.9, "sub q2 q1": 0.0001}, "luck"),
        ("Take 20, 30 and 80. How many?", 50, {"add q0 q1": 0.4, "sub q2 q1": 0.3}, "luck"),
    ],
)
def test_a_program_that_may_be_lucky_is_left_out(text, answer, chances, reason):
    with pytest.raises(DataError, match=reason):
        found(text, answer, chances)


def test_training_on_answers_alone(cli, cli_json, tiny_model, toy_rows, write_rows, tmp_path):
    rows = [{"text": row["text"], "answer": row["answer"]} for row in toy_rows]
    rows[0]["answer"] = 987654
    config = tmp_path / "plain.toml"
    config.write_text("stories = 0\ntemplates = 0\ndev_share = 0\nepochs = 1\nbf16 = false\n")
    command = (
        "train",
        write_rows(tmp_path / "answers.jsonl", rows),
        "--config",
        config,
        "--output",
        tmp_path / "m",
    )
    assert "--find-programs" in cli(*command, "--from", tiny_model, status=1).stderr
    assert "--from" in cli(*command, "--find-programs", status=1).stderr
    assert cli_json(*command, "--from", tiny_model, "--find-programs")["examples"] == len(rows) - 1
    (left_out,) = json.loads((tmp_path / "m" / "training-report.json").read_text())["left_out"]
    assert left_out["place"].endswith("line 1") and "found no program" in left_out["reason"]
