import math
from types import SimpleNamespace

import pytest

from mdag import DataError, ModelError
from mdag_solvers import Candidate, Host, SolverSpec, hookimpl, solve
from mdag_solvers.solving.chain import SolverChoice

TEXT = "There are 6 and 3."


@pytest.fixture
def host():
    host, loaded = Host(discover=False), []

    def spec(name, operator, chance):
        def propose(problem):
            if isinstance(chance, Exception):
                raise chance
            return [Candidate([operator, "q0", "q1", "[EOO]"], log_prob=chance and math.log(chance))]

        return SolverSpec(
            name, lambda model: loaded.append(name) or SimpleNamespace(propose=propose), languages=()
        )

    specs = [
        spec("sure", "add", 0.9),
        spec("silent", "mul", None),
        spec("doubtful", "sub", 0.4),
        spec("lost", "div", 0.1),
        spec("picky", "", DataError("not for me")),
        spec("down", "", ModelError("no line")),
    ]
    host.register(SimpleNamespace(mdag_register_solvers=hookimpl(lambda: specs)), "specs")
    host.loaded = loaded
    return host


@pytest.mark.parametrize(
    ("chain", "status", "who", "asked"),
    [
        ("sure,doubtful", "solved", "sure", ["sure"]),
        ("doubtful, sure,lost", "solved", "sure", ["doubtful", "sure"]),
        ("doubtful,silent", "solved", "silent", ["doubtful", "silent"]),
        ("picky,sure", "solved", "sure", ["picky", "sure"]),
        ("doubtful,lost", "unsure", "doubtful", ["doubtful", "lost"]),
        ("doubtful,down", "unsure", "doubtful", ["doubtful", "down"]),
        ("picky,down", "error", "down", ["picky", "down"]),
    ],
)
def test_the_next_solver_is_asked_only_for_want_of_a_sure_answer(host, chain, status, who, asked):
    result = solve(TEXT, solver=chain, host=host).to_dict()
    assert (result["status"], result["solver"], host.loaded) == (status, who, asked)
    assert [other["solver"] for other in result.get("also_asked", [])] == [
        name for name in asked if name != who
    ]


def test_a_solver_that_cannot_load_leaves_the_guess_and_says_so(host):
    solution = solve(TEXT, solver="doubtful,llm", model="absent.gguf", host=host)
    assert solution.status == "unsure" and solution.also_asked[0].error.kind == "model"
    assert f"Also asked llm: {solution.also_asked[0].error.message}" in solution.explain()


@pytest.mark.parametrize("chain", ["sure,lmm", "sure,", ""])
def test_a_typo_fails_at_once(host, chain):
    assert solve(TEXT, solver=chain, host=host).error.kind == "plugin" and not host.loaded


def test_who_gets_the_model_and_the_url(host):
    bundled, url = str(host.solvers["gede"].bundled), "http://127.0.0.1:1/v1"
    assert SolverChoice("gede,llm", "org/name").split(host) == [
        SolverChoice("gede"),
        SolverChoice("llm", "org/name"),
    ]
    assert SolverChoice("llm,gede", "name", url).split(host) == [
        SolverChoice("llm", "name", url),
        SolverChoice("gede"),
    ]
    assert SolverChoice("gede,llm", bundled, url).split(host) == [
        SolverChoice("gede", bundled),
        SolverChoice("llm", None, url),
    ]
    assert SolverChoice(None, "name", url).split(host) == [SolverChoice("llm", "name", url)]
    assert "can't use a server" in solve(TEXT, solver="gede", base_url=url, host=host).error.message
