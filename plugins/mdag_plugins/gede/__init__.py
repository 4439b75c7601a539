"""GeDe: writes a program one operation at a time, re-encoding the problem after each.

After Hu et al., "A Generation-based Deductive Method for Math Word Problems" (EMNLP 2023).
"""

from __future__ import annotations

from pathlib import Path

from mdag_solvers.plugin import Learner, Lesson, Solver, SolverSpec, hookimpl

BUNDLED = Path(__file__).parent.parent / "models" / "gede-en"


def _load(model: str | None) -> Solver:
    from mdag_plugins.gede.solver import load

    return load(BUNDLED if model is None else model)


def _learn(lesson: Lesson) -> Learner:
    from mdag_plugins.gede.learner import GedeLearner

    return GedeLearner(lesson)


@hookimpl
def mdag_register_solvers() -> list[SolverSpec]:
    summary = "Generation-based deduction, with a bundled English model."
    return [SolverSpec("gede", _load, help=summary, languages=("en",), bundled=BUNDLED, learn=_learn)]
