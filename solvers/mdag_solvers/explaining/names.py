"""What a program's names look like in an explanation. A generated one, such as q3, never shows."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Sequence

from mdag_operators import Execution, Step
from mdag_solvers.explaining.formulas import in_words
from mdag_solvers.explaining.phrases import word


def is_generated(name: str) -> bool:
    return re.fullmatch(r"q\d+", name) is not None


def with_letters(unknowns: Sequence[str], taken: Collection[str]) -> list[str]:
    """Put x, y, z, or x1, x2, …, in the place of the generated names."""
    numbered = (f"x{n}" for n in itertools.count(1))
    letters = itertools.chain("xyzuvw" if len(unknowns) <= 3 else "", numbered)
    free = (letter for letter in letters if letter not in taken)
    return [next(free) if is_generated(unknown) else unknown for unknown in unknowns]


def unknowns_of(step: Step, run: Execution) -> list[str]:
    """Return the unknowns of the equations that a step solves, if it solves any."""
    if step.operator.name == "linsolve":
        return with_letters(step.operation.outputs, run.values)
    return with_letters(["q0"], run.values) if step.operator.name == "quadratic_roots" else []


def letters_of(run: Execution) -> dict[str, str]:
    """Return how the unknowns of a run's equations, or of its one system, are shown."""
    if run.equations:
        unknowns = run.equations.unknowns
        return dict(zip(unknowns, with_letters(unknowns, run.equations.names), strict=True))
    systems = [step for step in run.steps if step.operator.name == "linsolve"]
    if len(systems) != 1:
        return {}
    return dict(zip(systems[0].operation.outputs, unknowns_of(systems[0], run), strict=True))


def label_of(step: Step, language: str) -> str:
    """Say a step's results in words, if each has a name of its own."""
    outputs = step.operation.outputs
    if any(map(is_generated, outputs)):
        return ""
    return word(", ", language).join(word(in_words(output), language) for output in outputs)
