"""NS-Solver: writes an expression or an equation set as one tree, from the root down.

After Qin et al., "Neural-Symbolic Solver for Math Word Problems with Auxiliary Tasks" (ACL 2021).
"""

from __future__ import annotations

from pathlib import Path

from mdag_solvers.plugin import Learner, Lesson, Solver, SolverSpec, hookimpl

NAME = "ns-solver"
BUNDLED = Path(__file__).parent.parent / "models" / "ns-solver-zh"


def _load(model: str | None) -> Solver:
    from mdag_plugins.ns_solver.solver import load

    return load(BUNDLED if model is None else model)


def _learn(lesson: Lesson) -> Learner:
    from mdag_plugins.ns_solver.learner import NsLearner

    return NsLearner(lesson)


@hookimpl
def mdag_register_solvers() -> list[SolverSpec]:
    summary = "A tree decoder for expressions and equations, with a bundled Chinese model."
    return [SolverSpec(NAME, _load, help=summary, languages=("zh",), bundled=BUNDLED, learn=_learn)]
