"""A worksheet's results as JSON Lines or CSV."""

from __future__ import annotations

import csv
import io
import json
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

from mdag_solvers.explaining.explanation import answers_of
from mdag_solvers.explaining.rendering import plain
from mdag_solvers.marking.amounts import Mark
from mdag_solvers.solving.solution import Solution
from mdag_solvers.support.files.records import Record
from mdag_solvers.support.terminal import printable
from mdag_solvers.worksheets.sheet import Sheet

_RESULTS = (
    "status",
    "answer",
    "exact",
    "value",
    "unit",
    "confidence",
    "doubt",
    "solver",
    "program",
    "error",
    "format",
)
_MARKS = ("mark", "reason")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", re.ASCII)
FORMAT = "mdag-result/1"


class Outcome(NamedTuple):
    id: str | int | float
    record: Record
    solution: Solution
    mark: Mark | None


class JsonLines:
    header = ""

    def __init__(self, sheet: Sheet) -> None:
        self._marked, self._is_document = sheet.marked or "", sheet.is_document

    def line(self, outcome: Outcome) -> str:
        result: dict[str, Any] = {"format": FORMAT, "id": outcome.id}
        if self._is_document:  # its problems are not lines that a reader could look up
            result |= outcome.record.fields
        result |= outcome.solution.to_dict()
        if outcome.mark:
            cell = outcome.record.shown(self._marked)
            is_plain = (
                cell is None
                or isinstance(cell, str | int)
                or (isinstance(cell, float) and math.isfinite(cell))
            )
            result |= {"student_answer": cell if is_plain else _text(cell)}
            result |= {"mark": outcome.mark.mark, "reason": outcome.mark.reason or None}
        return printable(json.dumps(result, ensure_ascii=False, allow_nan=False)) + "\n"


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False)
    return "" if cell is None else str(cell)


def inert(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula.

    >>> inert("=1+1"), inert(" @SUM(A1)"), inert("-5"), inert("-5 + 3")
    ("'=1+1", "' @SUM(A1)", '-5', "'-5 + 3")
    """
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c)[0] not in "CZ")
    starts_one = next(visible, "") in ("=", "+", "-", "@") or text[:1] in ("\t", "\r", "\n")
    return "'" + text if starts_one and not _NUMBER.fullmatch(text) else text


def _csv_line(cells: Iterable[Any]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerow(inert(_text(cell)) for cell in cells)
    return buffer.getvalue()


class Csv:
    """The id, the sheet's own columns, and the results. A byte-order mark tells Excel that it is UTF-8."""

    def __init__(self, sheet: Sheet, language: str | None) -> None:
        self._language = language or "en"
        self._kept = [name for name in sheet.headings if name != "id"]
        ours = (*_MARKS, *_RESULTS) if sheet.marked else _RESULTS
        theirs = []
        for name in self._kept:
            prefix = ""
            while (not prefix and name in ours) or (
                prefix and prefix.replace("_", "") + name in sheet.headings
            ):
                prefix += "input_"
            theirs.append(prefix + sheet.headings[name])
        self.header = "\ufeff" + _csv_line(["id", *theirs, *ours])

    def line(self, outcome: Outcome) -> str:
        solution = outcome.solution
        answers = [answer.to_dict() for answer in solution.answers]
        results = [
            solution.status,
            plain(answers_of(solution, self._language)) if answers else None,
            *("; ".join(_text(answer[key]) for answer in answers) for key in ("exact", "value")),
            solution.unit,
            None if solution.confidence is None else round(solution.confidence, 3),
            solution.doubt,
            solution.solver,
            solution.program,
            solution.error,
            FORMAT,
        ]
        return _csv_line(
            [outcome.id, *map(outcome.record.shown, self._kept), *(outcome.mark or ()), *results]
        )
