import json

import pytest

from mdag_solvers.solving.conversion import TARGETS

PROGRAM = "heads = 35\nfeet = 94\nhens, goats = linsolve(1, 1, 2, 4, heads, feet)\ndead = neg(1)\ngap = sub(hens, goats)"
PENS = "A box holds 12 pens. How many pens are in 7 boxes?"


def test_people_see_the_answer_the_numbers_and_the_steps(cli):
    lines = cli("solve", PENS).stdout.splitlines()
    assert lines[0] == "Answer: 84 pens" and lines[2:] == [
        "Numbers:",
        "  12, 7",
        "Steps:",
        "  12 × 7 = 84 (pens)",
    ]


@pytest.mark.parametrize(
    ("expr", "line"),
    [
        ("1/3", "1/3 ≈ 0.33333333"),
        ("√2", "√2 ≈ 1.4142136"),
        ("x² = 4", "x = -2  or  x = 2"),
        ("x+y=3; x=1", "x = 1, y = 2"),
    ],
)
def test_how_an_answer_reads(cli, expr, line):
    assert cli("run", "--expr", expr).stdout.splitlines()[0] == f"Answer: {line}"


def test_a_solutions_program_replays(cli_json):
    solved = cli_json("solve", "-", stdin=PENS + "\n")
    assert cli_json("run", "-", stdin=solved["program"])["answers"] == solved["answers"]


def test_quantities(cli_json):
    found = cli_json("quantities", "-5 degrees, or half")["quantities"]
    assert [(q["text"], q["start"], q["end"], q["exact"]) for q in found] == [
        ("-5", 0, 2, "-5"),
        ("half", 15, 19, "1/2"),
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve"],
        ["solve", PENS, "--input", "x"],
        ["solve", PENS, "--output", "x"],
        ["solve", PENS, "--beam", "0"],
        ["solve", PENS, "--bean"],
        ["solve", "two", "words"],
        ["solve", PENS, "--format", "csv"],
        ["solve", PENS, "--mark", "x"],
        ["solve", "--input", "x", "--format", "latex"],
        ["solve", "--input", "x", "--output", "y.xlsx"],
        ["run"],
        ["run", "file", "--expr", "1"],
        ["convert", "--expr", "1"],
        ["train", "--output", "x"],
        ["eval", "x", "--folds", "2"],
        ["eval", "x", "--from", "gede"],
        ["eval", "x", "--set", "binary=true"],
        ["compare", "x", "--solver", "gede"],
    ],
)
def test_wrong_usage_exits_with_2(cli, arguments):
    assert cli(*arguments, status=2).stdout == ""


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        (["solve", "No numbers here."], "data"),
        (["solve", PENS, "--model", "/no/such/folder"], "model"),
        (["solve", PENS, "--solver", "gedi"], "plugin"),
        (["solve", "--input", "/no/such/file"], "data"),
        (["run", "/no/such/file"], "data"),
        (["run", "--expr", "1/0"], "domain"),
        (["convert", "--expr", "floor(1)", "--to", "binary"], "grammar"),
        (["operators", "check", "frob"], "grammar"),
        (["data", "check", "/"], "data"),
    ],
)
def test_a_fault_of_the_input_exits_with_1(cli, cli_json, arguments, kind):
    result = cli(*arguments, status=1)
    assert result.stdout == "" and f"({kind})" in result.stderr
    assert cli_json(*arguments, status=1)["error"]["kind"] == kind


def test_a_file_gives_one_result_a_row_in_order(cli, tmp_path):
    lines = [
        json.dumps({"id": "a", "text": PENS}),
        "{broken",
        json.dumps({"id": 0, "text": "Hello."}),
        "",
        '{"id": 9}',
        json.dumps({"text": PENS, "answer": "lots"}),
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    cli("solve", "--input", tmp_path / "in.jsonl", "--output", tmp_path / "out.jsonl")
    written = (tmp_path / "out.jsonl").read_text("utf-8")
    results = [json.loads(line) for line in written.splitlines()]
    assert [(r["id"], r["status"]) for r in results] == [
        ("a", "solved"),
        (2, "error"),
        (0, "refused"),
        (9, "error"),
        (5, "solved"),
    ]
    assert "line 2" in results[1]["error"]["message"]
    assert cli("solve", "--input", tmp_path / "in.jsonl").stdout == written


def test_a_failed_batch_loses_nothing(cli, tmp_path):
    source, output = tmp_path / "in.txt", tmp_path / "out.jsonl"
    source.write_text(PENS)
    output.write_text("earlier results")
    assert "overwrite" in cli("solve", "--input", source, "--output", source, status=1).stderr
    cli("solve", "--input", source, "--output", output, "--model", tmp_path, status=1)
    assert (source.read_text(), output.read_text(), len(list(tmp_path.iterdir()))) == (
        PENS,
        "earlier results",
        2,
    )


@pytest.mark.parametrize("form", TARGETS)
def test_convert_offers_every_form_and_reads_back_those_it_can(cli, cli_json, form):
    output = cli_json("convert", "-", "--to", form, stdin=PROGRAM)["output"]
    if form in ("latex", "mermaid", "dot", "sympy"):
        assert "heads" in output
        return
    source = form if form in ("json", "infix", "prefix", "postfix", "steps", "tree") else "text"
    back = cli(
        "convert", "-", "--from", source, "--to", "text", "--quantity", 35, "--quantity", 94, stdin=output
    ).stdout
    assert cli_json("run", "-", stdin=back)["answers"][0]["exact"] == "11"


def test_converting_equations_keeps_their_answers(cli, cli_json):
    steps = cli("convert", "--expr", "x^2/(x-3) = 9/(x-3)", "--to", "lowered").stdout
    assert "quadratic_roots" in steps
    assert [answer["exact"] for answer in cli_json("run", "-", stdin=steps)["answers"]] == ["-3"]


def test_listings(cli, cli_json):
    assert "quadratic_integral(lower, upper, a, b, c)" in cli("operators").stdout
    assert {"name": "sub", "ok": True}.items() <= cli_json("operators", "check", "sub")["operators"][
        0
    ].items()
    assert ["gede"] in [plugin["solvers"] for plugin in cli_json("plugins")["plugins"]]
