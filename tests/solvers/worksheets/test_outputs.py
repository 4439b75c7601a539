"""An output never overwrites an input, and two runs never write one output together."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mdag import DataError
from mdag_solvers.support import storage
from mdag_solvers.worksheets.journal import resuming

SUMS = "2 + 2\n3 + 3\n"


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(SUMS)
    return Path("in.txt")


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
@pytest.mark.parametrize("name", ["out.csv", "out.csv.progress", ".out.csv.old", ".out.csv.partial"])
def test_a_link_to_the_input_is_not_written(cli, source, link, name):
    getattr(Path(name), link)(source)
    assert "overwrite" in cli("solve", "--input", source, "--output", "out.csv", status=1).stderr
    assert source.read_text() == SUMS


def test_a_way_round_through_folders_is_not_written(cli, source):
    Path("here").symlink_to(".")
    for output in ("here/in.txt", "new/../in.txt", source.absolute()):
        assert "overwrite" in cli("solve", "--input", source, "--output", output, status=1).stderr
    assert source.read_text() == SUMS


@pytest.mark.parametrize(
    ("arguments", "stream", "mode", "message"),
    [
        (["-", "--output", "in.txt"], "stdin", "r", "overwrite"),
        (["in.txt"], "stdout", "a", "standard output leads to"),
    ],
)
def test_a_redirection_to_the_input_is_not_written(source, arguments, stream, mode, message):
    command = [sys.executable, "-m", "mdag_solvers", "solve", "--input", *arguments]
    with source.open(mode) as file:
        result = subprocess.run(command, stderr=subprocess.PIPE, text=True, **{stream: file})
    assert (result.returncode, source.read_text()) == (1, SUMS) and message in result.stderr


def test_a_second_run_is_refused_and_the_first_finishes(cli, source, monkeypatch):
    monkeypatch.setattr(storage, "_SECONDS_TO_WAIT", 0)
    output = Path("out.jsonl")
    Path("link.jsonl").symlink_to(output)
    with resuming(output, ["a", "b"]) as first:
        first.write("a", b"one\n", "solved", None)
        for name in ("out.jsonl", "link.jsonl"):
            assert "another run" in cli("solve", "--input", source, "--output", name, status=1).stderr
        with pytest.raises(DataError, match="another run"):
            storage.write_file(output, "other\n")
        first.write("b", b"two\n", "solved", None)
    assert output.read_text() == "one\ntwo\n"
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "link.jsonl", "out.jsonl"]


def test_writers_of_one_file_take_turns(tmp_path):
    contents = [bytes([letter]) * 100_000 for letter in b"abcdefgh"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda content: storage.write_file(tmp_path / "out", content), contents))
    assert [path.read_bytes() in contents for path in tmp_path.iterdir()] == [True]


def test_the_lock_of_a_killed_run_is_no_obstacle(cli_json, source):
    storage.working_files(Path("out.csv")).lock.touch()
    assert cli_json("solve", "--input", source, "--output", "out.csv")["rows"] == 2
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.csv"]
