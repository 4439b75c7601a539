"""Marks a student's answer. Only a plain number that differs from a sure solution is wrong."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from mdag import DataError, MdagError
from mdag_operators.values import to_fraction
from mdag_solvers.datasets.numbers import parse_answers
from mdag_solvers.quantities import find_quantities
from mdag_solvers.question.cues import read_cues
from mdag_solvers.question.units import singular
from mdag_solvers.solving.solution import Solution

_MIXED = re.compile(r"\d[ -]\d+ ?[/⁄] ?\d")
_PERCENT = re.compile(r"[%％]|per ?cent|百分之", re.IGNORECASE)
_Test = Callable[[Fraction, Fraction], bool]


class Mark(NamedTuple):
    verdict: Literal["right", "wrong", "review", "blank"]
    reason: str = ""


def _read(cell: Any, decimal_mark: str) -> tuple[Sequence[Fraction], str]:
    """Return a cell's numbers and the words beside them."""
    if not isinstance(cell, str):
        return parse_answers(cell, decimal_mark), ""
    if not _MIXED.search(cell):
        try:
            return parse_answers(cell, decimal_mark), ""
        except DataError:
            if re.fullmatch(r"[\W\d]*\d[.,]\d{3}\W*", cell):  # decimals, or thousands
                raise
    text = " ; ".join(part.rpartition("=")[2] for part in re.split(r";|, |，|\band (?=\w ?=)", cell))
    text = re.sub(r"(?<=\d),(?=\d)", ".", text) if decimal_mark == "," else text
    quantities = find_quantities(text)
    for quantity in reversed(quantities):
        text = text[: quantity.start] + " " + text[quantity.end :]
    words = "".join(c for c in text if unicodedata.category(c)[0] != "P" and unicodedata.category(c) != "Sc")
    return [quantity.value for quantity in quantities], " ".join(words.lower().split())


def _equal(given: Fraction, true: Fraction) -> bool:
    """A spreadsheet's cell has passed through a float."""
    return given == true or (given.denominator > 1 and abs(given - true) <= abs(true) / 10**12)


def _rounded(given: Fraction, true: Fraction) -> bool:
    places = next((n for n in range(13) if (given * 10**n).denominator == 1), None)
    if places is None:
        return False
    short_by = (abs(true) - abs(given)) * 10**places  # in units of the last place
    return given * true >= 0 and -0.5 <= short_by < 1  # rounded to the nearest, or cut off


def _all_found(given: Sequence[Fraction], true: Sequence[Fraction], test: _Test) -> bool:
    """Say whether each given value matches a true one of its own, in any order."""
    left = list(true)
    for value in given:
        if (match := next((other for other in left if test(value, other)), None)) is None:
            return False
        left.remove(match)
    return True


def _same(given: Sequence[Fraction], true: Sequence[Fraction]) -> bool:
    return len(given) == len(true) and _all_found(given, true, _equal)


def mark(cell: Any, solution: Solution, *, key: Sequence[Fraction] = (), decimal_mark: str = ".") -> Mark:
    """Mark a cell against a solution. `key` is the sheet's own answer, if it has one."""
    if cell is None or not str(cell).strip():
        return Mark("blank")
    if not solution.answers:
        return Mark("review", "the problem was not solved")
    try:
        given, words = _read(cell, decimal_mark)
    except MdagError as error:
        return Mark("review", error.message)
    if not given:
        return Mark("review", "the answer holds no number")
    true = [to_fraction(answer.value) for answer in solution.answers]
    # To "what percent", a program may answer 0.25 or 25, and so may a student.
    readings, key_scales = [given], [1]
    if read_cues(solution.text).asks_percent:
        is_share = _PERCENT.search(str(cell)) or max(given) <= 1
        scale = 100 if is_share else Fraction(1, 100) if max(true) < 2 else 1
        readings.append([value * scale for value in given])
        key_scales.append(100)
    if key and not any(_same([value * scale for value in key], true) for scale in key_scales):
        return Mark("review", "the solution differs from the sheet's own answer")
    if any(_same(reading, true) for reading in readings):
        return Mark("right")
    unit = solution.unit or ""
    doubts = {
        "the solver is unsure": solution.status != "solved",
        "the answer has more or fewer numbers than the solution": len(given) != len(true),
        "the answer is the solution, rounded": any(_all_found(r, true, _rounded) for r in readings),
        "the answer may be in another unit": words not in ("", unit, singular(unit))
        and (unit, words) not in (("$", "dollars"), ("€", "euros")),
    }
    reason = next((reason for reason, holds in doubts.items() if holds), None)
    return Mark("review", reason) if reason else Mark("wrong")
