"""Reads gold answers as files write them."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from mdag import DataError, MdagError, from_expressions, parse_expression
from mdag.errors import quote
from mdag.literals import parse_literal
from mdag_operators import execute
from mdag_operators.values import to_fraction
from mdag_solvers.quantities import find_quantities
from mdag_solvers.question.answers import read_answer

_GROUP_GAP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?![\d/]))")
_AMBIGUOUS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_STYLES = {
    ",": re.compile(r"-?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?(?:[eE][-+]?\d+)?"),
    ".": re.compile(r"-?(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?"),
}


def parse_number(value: Any) -> Fraction:
    """Read a number, or an expression of numbers such as `(7/2)` or `10%`."""
    if isinstance(value, datetime.date | datetime.time):
        raise DataError(f"the answer {value} is a date; format the column as text and type it again")
    try:
        if (literal := parse_literal(str(value).strip())) is not None:
            return literal
        return to_fraction(execute(from_expressions([parse_expression(str(value))])).answers[0].value)
    except MdagError as error:
        raise DataError(f"the answer {quote(value)} is not a number") from error


def _parts(cell: str) -> list[str]:
    """Split a cell into its numbers, without currency signs, units' gaps or `x =`."""
    plain = "".join(c for c in cell if unicodedata.category(c) not in ("Sc", "Cf")).replace("−", "-")
    plain = re.sub(r"[０-９．，；－％]", lambda match: unicodedata.normalize("NFKC", match[0]), plain)
    parts = re.split(r";|,\s+|\s+and\s+|\n", plain.strip().removeprefix("'").strip("[]{}"))
    return [_GROUP_GAP.sub("", part.rpartition("=")[2]).strip(' "') for part in parts if part.strip()]


def decimal_mark(cells: Iterable[Any], delimiter: str) -> str:
    """Return the decimal mark that a column of answers shows, or "" if it is open to doubt."""
    shown = set()
    for part in (part.rstrip(" %") for cell in cells if isinstance(cell, str) for part in _parts(cell)):
        fitting = [mark for mark, style in _STYLES.items() if style.fullmatch(part)]
        if len(fitting) == 1:
            shown.add(fitting[0])
    if len(shown) == 1:
        return shown.pop()
    return "" if shown or delimiter == ";" else "."


def parse_answers(cell: Any, mark: str) -> tuple[Fraction, ...]:
    """Read a user's answer cell: one number or several, with `mark` as the decimal mark."""
    if isinstance(cell, list):
        return tuple(number for item in cell for number in parse_answers(item, mark))
    if not isinstance(cell, str):
        return () if cell is None else (parse_number(cell),)
    return tuple(_read(part, mark) for part in _parts(cell))


def _read(part: str, mark: str) -> Fraction:
    digits = part.rstrip(" %")
    if not mark and _AMBIGUOUS.fullmatch(digits):
        raise DataError(
            f"the answer {part!r} may have decimals or thousands; write it without grouping or as a fraction"
        )
    if re.fullmatch(r"\([\d.,]+\)", part):
        raise DataError(f"the answer {part!r} may be negative; write it with a minus or without brackets")
    if mark != "." and _STYLES[","].fullmatch(digits):
        part = part.replace(".", "").replace(",", ".")
    elif _STYLES["."].fullmatch(digits):
        part = part.replace(",", "")
    try:
        return parse_number(part)
    except DataError:
        if (value := _worded(part)) is None:
            raise
        return value


def _worded(text: str) -> Fraction | None:
    """Read "84 cm", "twelve" or "2:35 pm", as an answer to be marked is read."""
    try:
        written = read_answer(text)
    except MdagError:
        return None
    is_plain = len(written.amounts) == 1 and (written.time or len(find_quantities(text)) == 1)
    return to_fraction(written.amounts[0].value) if is_plain else None
