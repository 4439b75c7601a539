"""Marks an answer against a key. Where it can't tell, the mark is `review`."""

from __future__ import annotations

import datetime
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any

from mdag import DataError, MdagError, parse_literal
from mdag.errors import quote
from mdag_solvers.marking.amounts import RIGHT, WRONG, Demands, Mark
from mdag_solvers.marking.comparing import compare
from mdag_solvers.question.answers import Written, read_answer

_DECIMAL_COMMA = re.compile(r"(\D*\d+),(\d{1,2}\D*)")
_OPTION = re.compile(r"\(?([a-h])[.)]?")


def is_blank(cell: Any) -> bool:
    return cell is None or not str(cell).strip()


def read_cell(cell: Any, decimal_mark: str = ".") -> Written:
    """Read text, or a number or a time from a spreadsheet. `decimal_mark` is empty where it is in doubt."""
    if isinstance(cell, datetime.date):
        raise DataError("the answer is a date, which a spreadsheet may have made of a fraction")
    if isinstance(cell, list | tuple):
        cell = "; ".join(map(str, cell))
    text = f"{cell:%H:%M}" if isinstance(cell, datetime.time) else str(cell)
    if isinstance(cell, str) and not decimal_mark and re.fullmatch(r"\W*\d{1,3}[.,]\d{3}\D*", text):
        raise DataError(f"the answer {quote(text)} may have decimals or thousands")
    if isinstance(cell, str) and decimal_mark == ",":
        text = re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", text))
    return read_answer(text)


def mark_cell(cell: Any, key: Written, demands: Demands, decimal_mark: str = ".") -> Mark:
    if len(key.amounts) == 1 and isinstance(cell, str) and (comma := _DECIMAL_COMMA.fullmatch(cell)):
        cell = ".".join(comma.groups()) if decimal_mark == "." else cell  # 3,5 can be nothing else
    try:
        found = compare(read_cell(cell, decimal_mark), key, demands)
    except MdagError as error:
        return Mark("review", error.message)
    if found.mark == "wrong" and str(cell).rstrip().endswith("!"):
        return Mark("review", "the ! may be a factorial, or an exclamation")
    return found


def _demands(require_unit: bool, simplest: bool, tolerance: object) -> Demands:
    text = str(tolerance or 0).strip()
    size = parse_literal(text.removesuffix("%").strip())
    if size is None or size < 0:
        raise DataError(f"the tolerance {quote(text)} is no number or percentage, such as 0.05 or 1%")
    absolute, relative = (Fraction(0), size / 100) if text.endswith("%") else (size, Fraction(0))
    return Demands(require_unit, simplest, absolute, relative)


def _words(cell: Any) -> str:
    return "".join(unicodedata.normalize("NFKC", str(cell)).casefold().split()).rstrip(".。")


def mark(
    answer: object,
    key: object,
    *,
    require_unit: bool = False,
    simplest: bool = False,
    tolerance: str | float | Fraction | Decimal | None = None,
) -> Mark:
    """Mark an answer against a key, each as text or as a number. No model is used.

    A converted or missing unit and an unsimplified fraction are right, unless `require_unit` or `simplest` is
    set. `tolerance` is how far an answer may be off: 0.05 in the key's unit, or "1%" of the key.
    Raises DataError for a blank key or a bad tolerance.

    >>> mark("75¢", "$0.75").mark, mark("84 m", "84 cm").mark, mark("not 84", 84).mark
    ('right', 'wrong', 'review')
    """
    demands = _demands(require_unit, simplest, tolerance)
    if is_blank(key):
        raise DataError("the key is empty")
    if is_blank(answer):
        return Mark("blank")
    options = [_OPTION.fullmatch(_words(one)) for one in (answer, key)]
    if options[0] and options[1]:
        return RIGHT if options[0][1] == options[1][1] else WRONG
    try:
        comma = isinstance(key, str) and _DECIMAL_COMMA.fullmatch(key)
        is_decimal = comma and not re.search(r"\d ?[,;] ?\d| and ", str(answer))
        written = read_cell(".".join(comma.groups()) if comma and is_decimal else key)
    except MdagError:
        return (
            RIGHT
            if _words(answer) == _words(key)
            else Mark("review", "the key is no value that can be compared")
        )
    return mark_cell(answer, written, demands)
