"""Marks an answer where the key is a solver's."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from mdag_operators import same
from mdag_operators.values import to_fraction
from mdag_solvers.explaining.display import CURRENCIES, percent_scale
from mdag_solvers.marking.amounts import Demands, Mark
from mdag_solvers.marking.choices import split_option
from mdag_solvers.marking.marks import is_blank, mark_cell, mark_with
from mdag_solvers.marking.spelling import folded
from mdag_solvers.question.answers import Amount, Written, read_answer
from mdag_solvers.solving.answering import RULES
from mdag_solvers.solving.solution import Solution


def _amounts(solution: Solution) -> list[Amount]:
    form, run, unit = solution.form, solution.execution, solution.unit
    assert run is not None
    template = (
        read_answer(f"{unit}2" if unit in CURRENCIES else f"2 {unit or ''}")
        .amounts[0]
        ._replace(text="", noun="")
    )
    is_typed = solution.solver == RULES  # so the student saw the letters too
    scale = 100 // percent_scale(run) if form.style == "percent" else 1
    return [
        template._replace(
            value=answer.value / scale,
            is_percent=form.style == "percent",
            name=answer.name if is_typed and len(answer.name) == 1 else "",
        )
        for answer in solution.answers
    ]


def _key_of(solution: Solution) -> Written:
    if (solution.form.style or "").startswith(("clock", "ratio")):
        return read_answer(solution.answers[0].display)
    if not solution.parts:
        return Written(tuple(_amounts(solution)))
    return Written(
        tuple(
            amount._replace(name=amount.name or part.label or "")
            for part in solution.parts
            for amount in _amounts(part)
        )
    )


def _agrees(key: Sequence[Fraction], solution: Solution) -> bool:
    """To "what percent", a sheet's key may be 25 or 0.25, and so may the program's answer."""
    values = sorted((answer.value for answer in solution.answers), key=to_fraction)
    scales = (1, 100, Fraction(1, 100)) if solution.form.style == "percent" else (1,)
    return len(key) == len(values) and any(
        all(
            same(a * scale, b) or abs(a * scale - to_fraction(b)) * 10**12 <= abs(a)
            for a, b in zip(sorted(key), values, strict=True)
        )
        for scale in scales
    )


def mark_by_solution(
    cell: Any,
    solution: Solution,
    *,
    key: Sequence[Fraction] = (),
    decimal_mark: str = ".",
    demands: Demands | None = None,
) -> Mark:
    """Nothing is wrong by a solution that is unsure, or that differs from `key`, the sheet's own answer."""
    if is_blank(cell):
        return Mark("blank")
    if not solution.answers or not all(part.answers for part in solution.parts):
        return Mark("review", "the problem was not solved")
    if key and not _agrees(key, solution):
        return Mark("review", "the solution differs from the sheet's own answer")
    demands = (demands or Demands())._replace(may_want_whole=True)
    if solution.choice and split_option(folded(str(cell)))[0]:
        found = mark_with(cell, solution.choice, demands)
    else:
        found = mark_cell(cell, _key_of(solution), demands, decimal_mark)
    return (
        Mark("review", "the solver is unsure")
        if found.mark == "wrong" and solution.status != "solved"
        else found
    )
