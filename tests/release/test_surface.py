"""What was released keeps working. The snapshot needs no git history."""

import importlib
import inspect
from pathlib import Path

import griffe
import pytest
import surface

import mdag
import mdag_solvers


def breakages(released, module):
    stubs = (released / "surface" / f"{module}.pyi").read_text("utf-8"), surface.python_stub(module)
    old, new = (
        griffe.visit("api", Path("api.py"), stub, modules_collection=griffe.ModulesCollection())
        for stub in stubs
    )
    return [f"{found.obj.name}: {found.kind.value}" for found in griffe.find_breaking_changes(old, new)]


@pytest.mark.parametrize("module", surface.PUBLIC_MODULES)
def test_python_names_and_parameters_stay(released, module):
    assert breakages(released, module) == []


def test_the_comparison_finds_a_removed_name(released, monkeypatch):
    monkeypatch.setattr(mdag, "__all__", [name for name in mdag.__all__ if name != "to_dot"])
    assert breakages(released, "mdag") == ["to_dot: Public object was removed"]


def test_the_comparison_finds_a_removed_parameter(released, monkeypatch):
    signature = inspect.signature(mdag_solvers.solve)
    fewer = signature.replace(parameters=[p for p in signature.parameters.values() if p.name != "beam"])
    monkeypatch.setattr(mdag_solvers.solve, "__signature__", fewer, raising=False)
    assert breakages(released, "mdag_solvers") == ["solve: Parameter was removed"]


@pytest.mark.parametrize("name", surface.LISTS)
def test_commands_routes_and_result_fields_stay(released, name):
    old = set((released / "surface" / f"{name}.txt").read_text("utf-8").splitlines())
    new = set(surface.LISTS[name]())
    assert {line for line in old - new if not line.endswith(" is required")} == set()
    demanded = {line.removesuffix(" is required") for line in new - old if line.endswith(" is required")}
    owners = {item.rpartition(" " if name == "commands" else ".")[0] for item in demanded}
    assert not any(line == owner or line.startswith(f"{owner}.") for line in old for owner in owners)


def test_the_released_tutorials_plugins_work_unchanged(released, monkeypatch):
    from mdag_operators.testing import check_operator
    from mdag_solvers.testing import check_solver

    monkeypatch.syspath_prepend(released / "plugins")
    host = mdag_solvers.Host(discover=False)
    for name in ("mdag_hypotenuse", "mdag_keywords"):
        host.register(importlib.import_module(name))
    assert "expansion" in check_operator(host.operators["hypotenuse"], examples=10)
    assert host.operators["hypotenuse"](20, 21) == (29,)
    text = "Share 12 figs equally among 4 friends."
    check_solver("keywords", problems=[text], host=host)
    solution = mdag_solvers.solve(text, solver="keywords", host=host)
    assert (solution.status, solution.solver, solution.answers[0].exact) == ("solved", "keywords", "3")
