"""Finds the problems in a worksheet that was written for pupils: plain text, Markdown or a Word file.

Each kind of file becomes lines. `labels` takes off their numbers, `wrapping` joins broken sentences,
`outline` sorts them into items, and `problems` gives each item what it needs from the text above it.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from mdag_solvers.support.files.records import PassedOver
from mdag_solvers.worksheets.documents.labels import with_labels
from mdag_solvers.worksheets.documents.lines import Line, check_length
from mdag_solvers.worksheets.documents.outline import Outline, outline_of
from mdag_solvers.worksheets.documents.problems import Problem, problems_of
from mdag_solvers.worksheets.documents.wrapping import unwrapped


class Document(NamedTuple):
    title: str
    problems: list[Problem]
    passed_over: list[PassedOver]
    notes: list[str]


def _in_order(problems: Sequence[Problem]) -> list[Problem]:
    """Problems in columns are read across, as 1, 6, 2, 7. Put them in the order of their numbers."""
    ordered: list[Problem] = []
    for _, run in groupby(problems, key=lambda problem: (problem.section, problem.preamble)):
        group = list(run)
        numbers = [problem.number.strip("()（）") for problem in group]
        if all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers):
            group.sort(key=lambda problem: int(problem.number.strip("()（）")))
        ordered += group
    return ordered


def _document(outline: Outline, places: dict[str, int]) -> Document:
    found = [pair for item in outline.items for pair in problems_of(item, outline.title)]
    used = {line for _, lines in found for line in lines}
    passed_over = list(outline.passed_over)
    for line in outline.preambles:
        if line.text and line not in used:
            reason = "a table that no problem uses" if line.is_data else "an instruction or a remark"
            passed_over.append(PassedOver(line.place, reason, line.whole))
        elif not line.text:
            passed_over.append(PassedOver(line.place, "a picture"))
    shared = ", ".join(dict.fromkeys(line.place for line in outline.preambles if line in used))
    notes = [f"Read together with the problems below: {shared}."] if shared else []
    passed_over.sort(key=lambda one: places[one.place])
    return Document(outline.title, _in_order([problem for problem, _ in found]), passed_over, notes)


def read_document(lines: Sequence[Line]) -> Document:
    check_length(len(lines))
    places = {place: index for index, place in enumerate(dict.fromkeys(line.place for line in lines))}
    return _document(outline_of(unwrapped(with_labels(lines))), places)
