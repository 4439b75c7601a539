"""A file of each stored format, as the released commit wrote it, opens whole and gives the same answers."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from mdag_solvers import solve


@pytest.fixture(autouse=True)
def stored(released, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(released / "stored", tmp_path / "stored"))


def records(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)) if name.endswith(".csv") else [*map(json.loads, file)]


def assert_holds(new, old):
    """Every released field has its value. Fields may be added, and times and probabilities may vary."""
    if isinstance(old, dict):
        for key in old.keys() - {"seconds", "confidence", "alternatives", "rank"}:
            assert_holds(new[key], old[key])
        assert old.keys() <= new.keys()
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


@pytest.mark.parametrize("suffix", ["txt", "json"])
@pytest.mark.parametrize(("name", "answers"), [("steps", ["11", "23"]), ("equations", ["3"])])
def test_programs(cli, cli_json, name, suffix, answers):
    assert [answer["exact"] for answer in cli_json("run", f"{name}.{suffix}")["answers"]] == answers
    assert cli("convert", f"{name}.{suffix}", "--to", "json").stdout == Path(f"{name}.json").read_text()


@pytest.mark.parametrize("model", ["gede-float", "gede-int8", "ns-solver-float", "ns-solver-int8"])
def test_checkpoints(model):
    programs = [solve(row["text"], model=Path(model).resolve()).program for row in records("problems.jsonl")]
    assert programs == json.loads(Path("programs-by-model.json").read_text())[model]


def test_the_settings_and_report_of_a_finished_run(cli):
    result = cli("train", "--config", "ns-solver.toml", "--output", "ns-solver-float", "--json")
    assert "already finished" in result.stderr
    assert_holds(
        json.loads(result.stdout), json.loads(Path("ns-solver-float/training-report.json").read_text())
    )


@pytest.mark.parametrize(("name", "note"), [("ns-solver", "step 99 of 120"), ("fine-tune", "step 2 of 4")])
def test_an_unfinished_run_resumes(cli, cli_json, name, note):
    folder = Path(f"{name}-unfinished").resolve()
    assert f"Resuming at {note}" in cli("train", "--config", f"{name}.toml", "--output", folder).stderr
    assert cli_json("eval", "problems.jsonl", "--model", folder)["correct"] == 12


def test_generated_data(cli_json):
    report = cli_json("data", "check", "generated/train.jsonl")
    assert (report["rows"], report["usable"], report["with_answer"]) == (12, 12, 12)


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_batch_results_and_the_progress_file(cli, suffix):
    output = f"unfinished.{suffix}"
    result = cli("solve", "--input", "problems.jsonl", "--model", "gede-int8", "--output", output)
    assert "Resuming after row 5 of 12" in result.stderr
    assert_holds(records(output), records(f"results.{suffix}"))


def test_predictions(cli):
    cli("eval", "problems.jsonl", "--model", "gede-int8", "--predictions", "new.jsonl")
    assert_holds(records("new.jsonl"), records("predictions.jsonl"))


def test_differences(cli):
    cli(
        "compare",
        "problems.jsonl",
        "--model",
        "gede-int8",
        "--solver",
        "ns-solver",
        "--differences",
        "new.jsonl",
    )
    assert_holds(records("new.jsonl"), records("differences.jsonl"))
