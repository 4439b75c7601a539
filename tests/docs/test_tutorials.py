"""Installs the tutorials' packages, and runs the tutorials' own commands through their entry points."""

import json
import re
import shlex

import pytest


@pytest.fixture
def follow(python, root, tmp_path):
    def run(page, module, *, training=()):
        text, site, outputs = (root / "docs" / page).read_text("utf-8"), tmp_path / "site", []
        assert (root / "docs/examples" / module).read_text("utf-8") in text
        for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines():
            program, *arguments = shlex.split(line)
            if program == "pip":
                python(
                    "-m",
                    "pip",
                    *arguments,
                    "--no-deps",
                    "--no-index",
                    "--no-build-isolation",
                    "--target",
                    site,
                    cwd=root,
                )
            else:
                arguments += training if arguments[0] == "train" else ()
                outputs.append(
                    json.loads(
                        python("-m", "mdag_solvers", *arguments, "--json", path=[site], cwd=tmp_path).stdout
                    )
                )
        return outputs, text, site

    return run


def test_add_an_operator(follow, python, tmp_path):
    # Less replay and fewer learning layers keep this quick; the results page measures the full run.
    (tmp_path / "short.toml").write_text(
        "stories = 60\ntemplates = 30\nsituations = 0\ncurves = 0\nunanswerable = 0\nbatch_size = 12\n"
        "[options]\nfrozen_layers = 8\n"
    )
    shorter = ("--config", "short.toml")
    (ran, checked, _, solved), _, site = follow(
        "add-an-operator.md", "hypotenuse/mdag_hypotenuse.py", training=shorter
    )
    assert ran["answers"][0]["exact"] == "6" and ran["steps"][0]["text"] == "√(3² + 4²) = 5"
    assert {"laws", "expansion", "commutativity"} <= set(checked["operators"][0]["checks"])
    assert "hypotenuse(" in solved["program"] and solved["answers"][0]["exact"] == "29"

    module = site / "mdag_hypotenuse.py"
    module.write_text(module.read_text("utf-8").replace("a * a + b * b", "a * a + b"), "utf-8")
    assert (
        "FAIL  hypotenuse(0, "
        in python("-m", "mdag_solvers", "operators", "check", "hypotenuse", path=[site], status=1).stdout
    )


def test_add_a_solver(follow, python):
    (plugins, solved, _, compared), text, site = follow("add-a-solver.md", "keywords/mdag_keywords.py")
    assert ["keywords"] in [plugin["solvers"] for plugin in plugins["plugins"]]
    assert (solved["solver"], solved["answers"][0]["exact"]) == ("keywords", "3")
    assert compared["solvers"]["keywords"]["correct"] < compared["solvers"]["gede"]["correct"]
    python("-c", re.findall(r"```python\n(.*?)```", text, re.DOTALL)[-1], path=[site])


def test_the_first_steps(cli, root, tmp_path, monkeypatch):
    text = (root / "docs/start.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    lines = (
        "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
        .replace(" docs/", f" '{root}'/docs/")
        .splitlines()
    )
    quick = [line for line in lines if "serve" not in line and "llm" not in line]
    pages, pears, system, key, sheet = (cli(*shlex.split(line)[1:]).stdout for line in quick)
    assert "5 problems" in key
    assert re.sub(r"\d+% ", "", pages) in re.sub(r"\d+% ", "", text)
    assert pears.startswith("答案：150 棵") and "$x = 23$" in system and "marked 3 right, 1 wrong" in sheet
