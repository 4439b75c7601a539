"""Full disks, deep JSON and control characters."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
HOSTILE = "\x1b]0;title\x07\x9b31m"
DEEP = "[" * 100_000 + "]" * 100_000


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize("arguments", [["run", "--expr", "1+1"], ["solve", "--input", "-"]])
def test_a_full_standard_output_gets_a_clear_error(arguments):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "mdag_solvers", *arguments]
        result = subprocess.run(command, input="2 + 2", stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        "Error: can't write the output: No space left on device\n",
    )


@pytest.mark.parametrize("command", ["solve --input rows.jsonl --output", "eval rows.jsonl --predictions"])
def test_a_failed_write_leaves_the_old_file_whole(python, tmp_path, write_rows, command):
    pytest.importorskip("resource")
    write_rows(tmp_path / "rows.jsonl", [{"text": f"{n} + 1", "answer": n + 1} for n in range(50)])
    (tmp_path / "old.jsonl").write_text("last week's results\n")
    code = (
        "import resource, sys; sys.dont_write_bytecode = True; from mdag_solvers.cli import main\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)); main(sys.argv[1:])"
    )
    result = python("-c", code, *command.split(), "old.jsonl", status=1, cwd=tmp_path)
    assert "can't write old.jsonl" in result.stderr and "Traceback" not in result.stderr
    assert (tmp_path / "old.jsonl").read_text() == "last week's results\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.jsonl", "rows.jsonl"]


@pytest.mark.parametrize("command", ["solve --input rows.jsonl --output", "eval rows.jsonl --predictions"])
def test_an_output_that_cannot_be_made_is_refused_before_the_work(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("rows.jsonl").write_text("reading this would be another error")
    Path("notes").write_text("a file, and not a folder")
    assert "can't write notes" in cli(*command.split(), "notes/new/out.jsonl", status=1).stderr


@pytest.mark.parametrize(
    ("command", "content"),
    [
        ("run", '{"version": ' + DEEP + "}"),
        ("eval", '[{"text": ' + DEEP + "}]"),
        ("eval", '{"text": "1 + 1", "answer": ' + "[" * 900 + "2" + "]" * 900 + "}"),
        ("solve --input", '{"text": "1 + 1", "note": ' + DEEP + "}"),
    ],
    ids=["program", "list", "answer", "line"],
)
def test_deep_json_gets_a_clear_error(cli, tmp_path, command, content):
    (tmp_path / "deep.json").write_text(content)
    assert "nested" in cli(*command.split(), tmp_path / "deep.json", status=1).stderr


def test_control_characters_are_never_printed(cli, tmp_path, write_rows):
    rows = [{"id": HOSTILE, "text": f"1 + 1{HOSTILE}", "answer": 2, "type": HOSTILE, "equation": HOSTILE}]
    path = write_rows(tmp_path / f"{HOSTILE}.jsonl", rows)
    results = [
        cli("eval", path),
        cli("data", "check", path),
        cli("solve", "--input", path),
        cli("solve", f"Al has 3{HOSTILE} hats. How many?", "--format", "markdown"),
        cli("run", "--expr", f"1 + {HOSTILE}", status=1),
        cli("run", f"missing{HOSTILE}", status=1),
        cli("run", "a", HOSTILE, status=2),
    ]
    assert [result.output for result in results if CONTROLS.search(result.output)] == []
    assert json.loads(results[2].stdout)["id"] == HOSTILE
