"""Counts marks, and finds the mistake that a class shares."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

from mdag import MdagError
from mdag_solvers.marking.marks import read_cell
from mdag_solvers.marking.spelling import folded
from mdag_solvers.worksheets.gradebook.tables import Answer

MARKS = ("right", "wrong", "review", "blank")


def count_marks(answers: Iterable[Answer]) -> dict[str, int]:
    counts = Counter[str](answer.mark.mark for answer in answers)
    return {mark: counts[mark] for mark in MARKS}


def _meaning(text: str, key: str) -> Hashable:
    """Return what 74, 74.0 and "74 cm" share where the key is in cm."""
    try:
        unit = read_cell(key).amounts[0].unit
        return tuple((amount.value, amount.unit or unit) for amount in read_cell(text).amounts)
    except (MdagError, IndexError):
        return folded(text).strip("(). ")


def commonest_wrong(answers: Iterable[Answer]) -> list[Answer]:
    """Return the largest group of wrong answers with one value; of equal groups, the first."""
    groups: dict[Hashable, list[Answer]] = defaultdict(list)
    for answer in answers:
        if answer.mark.mark == "wrong":
            groups[_meaning(answer.cell.text, answer.question.key.text)].append(answer)
    return max(groups.values(), key=len, default=[])
