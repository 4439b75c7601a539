import json
from fractions import Fraction

import pytest
from scipy.stats import binomtest

from mdag import parse_infix, parse_program
from mdag_operators import execute
from mdag_solvers import Candidate, SolverSpec, default_host
from mdag_solvers.datasets.matching import matches
from mdag_solvers.evaluation.folds import split_folds
from mdag_solvers.evaluation.scores import wilson_interval
from mdag_solvers.plugin import open_checkpoint
from mdag_solvers.plugin.rows import Row


class Always:
    def __init__(self, *operators):
        self.operators = operators

    def propose(self, problem):
        if "crash" in problem.text:
            raise RuntimeError("crash")
        return [Candidate([name, "q0", "q1", "[EOO]"]) for name in self.operators]


@pytest.fixture(autouse=True)
def solvers(monkeypatch):
    for name, solver in {"adder": Always("add", "mul"), "multiplier": Always("mul")}.items():
        monkeypatch.setitem(
            default_host().solvers, name, SolverSpec(name, lambda model, solver=solver: solver)
        )


@pytest.fixture
def exam(tmp_path, write_rows):
    rows = [
        {"text": "Pool 2 and 3.", "equation": "2+3", "answer": 5, "type": "sum"},
        {"text": "Join 4 to 5 at once.", "equation": "4+5", "answer": 9, "type": "sum"},
        {"text": "Both ways 2 and 2.", "equation": "2+2", "answer": 4, "type": "sum"},
        {"text": "Multiply 3 by 4 by 1.", "equation": "3*4*1", "answer": 12, "type": "product"},
        {"text": "No numbers.", "answer": 1},
        {"text": "A crash of 1 and 2.", "answer": 3},
        {"text": "No gold for 1 and 2."},
        {"answer": 3},
    ]
    return write_rows(tmp_path / "exam.jsonl", rows)


def test_every_row_counts(cli, cli_json, exam, tmp_path, write_rows):
    seen, output = (
        write_rows(tmp_path / "seen.jsonl", [{"text": "Pool 7 and 8."}]),
        tmp_path / "predictions.jsonl",
    )
    report = cli_json("eval", exam, "--solver", "adder", "--train", seen, "--predictions", output)

    def counts(key):
        return {name: (group["correct"], group["rows"]) for name, group in report[key].items()}

    assert (report["rows"], report["correct"], report["without_gold"]) == (8, 3, 2)
    assert (report["top_k"]["1"], report["top_k"]["2"]) == (3 / 8, 4 / 8)
    assert counts("by_status") == {"solved": (3, 5), "refused": (0, 1), "error": (0, 2)}
    assert counts("by_operations") == {"1": (3, 3), "2": (0, 1), "unknown": (0, 4)}
    assert counts("by_type")["sum"] == (3, 3) and counts("by_wording") == {"seen": (1, 1), "unseen": (2, 7)}
    assert [json.loads(line)["correct"] for line in output.read_text().splitlines()] == [True] * 3 + [
        False
    ] * 5
    assert "37.5%" in cli("eval", exam, "--solver", "adder").stdout


@pytest.mark.parametrize(("right", "total"), [(0, 10), (3, 8), (457, 1000), (10, 10)])
def test_the_interval_is_wilsons(right, total):
    assert wilson_interval(right, total) == pytest.approx(
        binomtest(right, total).proportion_ci(method="wilson")
    )


@pytest.mark.parametrize(
    ("program", "gold", "rule", "tolerance", "expected"),
    [
        ("1/3", ["0.33333"], "answer", 0, True),
        ("1/3", ["0.33"], "answer", 0, False),
        ("1000001", ["1000000"], "answer", 0, False),
        ("1000001", ["1000000"], "unknowns", 1e-3, False),
        ("100/3", ["33.33"], "unknowns", 1e-3, True),
        ("x+y=5; x-y=1", ["3"], "answer", 0, False),
        ("x+y=5; x-y=1", ["2", "3"], "answer", 0, True),
        ("x+y=5; x-y=1", ["3"], "unknowns", 0, True),
        ("x+y=5; x-y=1", ["3", "3"], "unknowns", 0, False),
        ("x^2=4; y=3x", ["2", "6"], "unknowns", 0, True),
        ("x^2=4; y=3x", ["2", "-6"], "unknowns", 0, False),
        ("x^2=4", ["2", "-2"], "unknowns", 0, True),
        ("x, y = linsolve(1, 1, 1, -1, 5, 1)\nreturn y", ["2", "3"], "unknowns", 0, True),
        ("a = add(1, 1)\nb = add(a, 1)", ["2"], "unknowns", 0, False),
        ("1+1", [], "unknowns", 0, False),
    ],
)
def test_the_matching_rules(program, gold, rule, tolerance, expected):
    run = execute(parse_program(program) if "\n" in program else parse_infix(program))
    assert (
        matches(run, Row("", answers=tuple(map(Fraction, gold)), rule=rule, tolerance=tolerance)) is expected
    )


def test_compare_gives_a_paired_test_a_plot_and_the_differing_rows(cli, cli_json, exam, tmp_path):
    arguments = ("compare", exam, "--solver", "adder", "--solver", "multiplier")
    report = cli_json(*arguments, "--plot", tmp_path / "plot.png", "--differences", tmp_path / "rows.jsonl")
    [pair] = report["pairs"]
    assert (pair["only_first"], pair["only_second"], pair["p_value"]) == (2, 1, pytest.approx(1.0))
    assert [row["gold"] for row in report["differences"]] == [["5"], ["9"], ["12"]]
    assert len((tmp_path / "rows.jsonl").read_text().splitlines()) == 3
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "adder alone gets 2 rows" in cli(*arguments).stdout


def test_folds_keep_one_wording_together():
    rows = [Row(f"Add {n} {thing}.") for thing in ("figs", "pens", "cups", "hats", "eggs") for n in (2, 3)]
    folds = split_folds([rows], 3, seed=0)
    assert sorted(map(len, folds)) == [2, 4, 4]
    assert sum(len({row.text.split()[-1] for row in fold}) for fold in folds) == 5


def test_cross_validation_scores_each_row_with_a_model_that_never_saw_it(
    cli_json, toy_file, tiny_config, tmp_path
):
    report = cli_json("eval", toy_file, "--folds", 2, "--config", tiny_config, "--output", tmp_path)
    assert [fold["rows"] for fold in report["by_fold"].values()] == [18, 18]
    assert json.loads((tmp_path / "fold-1/training-report.json").read_text())["examples"] == 18


def test_each_fold_may_go_on_from_a_model(cli_json, toy_file, tiny_model, tmp_path):
    (tmp_path / "short.toml").write_text("epochs = 1\ndev_share = 0\nstories = 0\ntemplates = 0")
    flags = ("--config", tmp_path / "short.toml", "--from", tiny_model, "--set", "encoder_rate=1e-6")
    assert cli_json("eval", toy_file, "--folds", 2, *flags, "--output", tmp_path)["accuracy"] > 0.8
    settings = open_checkpoint(tmp_path / "fold-2").notes["settings"]
    assert (settings["start"], settings["options"]) == (tiny_model.name, {"encoder_rate": 1e-6})


def test_a_crashing_solvers_rows_count_as_wrong(cli_json, tmp_path, write_rows):
    rows = [{"text": f"A {word} of 1 and 2.", "answer": 3} for word in ("crash", "sum", "crash")]
    report = cli_json("eval", write_rows(tmp_path / "exam.jsonl", rows), "--solver", "adder")
    assert (report["rows"], report["correct"], report["accuracy"]) == (3, 1, 1 / 3)
    assert (report["by_status"]["error"]["rows"], report["by_status"]["error"]["correct"]) == (2, 0)


def test_a_folder_of_parquet_with_unusual_columns(cli, cli_json, tmp_path):
    import pyarrow.parquet

    (tmp_path / "set/data").mkdir(parents=True)
    (tmp_path / "set/README.txt").write_text("About this set")
    for name, prompt, gold in (("a", "Pool 2 and 3.", "It is 5.\n#### 5"), ("b", "Pool 4 and 4.", "9")):
        table = pyarrow.table({"Prompt": [prompt], "Gold": [gold], "question": ["unrelated"]})
        pyarrow.parquet.write_table(table, tmp_path / f"set/data/{name}.parquet")
    arguments = ("eval", tmp_path / "set", "--solver", "adder", "--column", "text=prompt", "--column")
    report = cli_json(*arguments, "answer=Gold")
    assert (report["rows"], report["correct"]) == (2, 1)
    assert "Did you mean Gold?" in cli(*arguments, "answer=Goal", status=1).stderr
    assert "ROLE=NAME" in cli(*arguments, "Gold", status=2).stderr
    (tmp_path / "set/data/a.parquet").write_bytes(b"PAR1 cut short")
    assert "damaged Parquet" in cli(*arguments, "answer=Gold", status=1).stderr


@pytest.mark.parametrize(
    ("tolerance", "share", "correct"), [("0", 0, 0), ("0.001", 0.001, 1), ("2%", 0.02, 2)]
)
def test_the_tolerance_is_used_and_recorded(cli_json, tmp_path, write_rows, tolerance, share, correct):
    rows = write_rows(
        tmp_path / "rows.jsonl", [{"text": "10/3", "answer": 3.3333}, {"text": "99 + 2", "answer": 100}]
    )
    report = cli_json("eval", rows, "--tolerance", tolerance, "--predictions", tmp_path / "out.jsonl")
    assert (report["correct"], report["matching"][0]["relative"], report["matching"][0]["absolute"]) == (
        correct,
        share,
        0,
    )
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])["tolerance"] == share


@pytest.mark.parametrize(
    ("named", "compared"), [((), ["bundled", "llm"]), (("--solver", "adder"), ["adder", "llm"])]
)
def test_compare_takes_a_server(cli_json, exam, monkeypatch, named, compared):
    urls = []
    spec = SolverSpec("llm", None, connect=lambda url, model: urls.append(url) or Always("mul"))
    monkeypatch.setitem(default_host().solvers, "llm", spec)
    url = f"http://127.0.0.1:9/{len(named)}"  # never called: the connection is the scripted one above
    report = cli_json("compare", exam, *named, "--base-url", url)
    assert ([*report["solvers"]], urls, report["solvers"]["llm"]["correct"]) == (compared, [url], 2)
