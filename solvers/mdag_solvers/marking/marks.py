"""Marks an answer against a key. Where it can't tell, the mark is `review`."""

from __future__ import annotations

import datetime
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from mdag import DataError, MdagError, parse_literal
from mdag.errors import quote
from mdag_solvers.marking.algebra import mark_algebra
from mdag_solvers.marking.amounts import RIGHT, WRONG, Demands, Mark
from mdag_solvers.marking.choices import mark_choice, split_option
from mdag_solvers.marking.comparing import compare
from mdag_solvers.marking.spelling import (
    folded,
    looks_like_a_date,
    may_be_thousands,
    other_readings,
    respelled,
    with_decimal_point,
)
from mdag_solvers.question.answers import MAX_ANSWER_CHARACTERS, Amount, Written, read_answer

_DECIMAL_COMMA = re.compile(r"(\D*\d+),(\d{1,2}\D*)")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
_IN_BRACKETS = re.compile(r"\(([$£€]?[\d.]+)\)")
_PART_LABEL = re.compile(r"(?i)[,;，；]? ?(?<![\w.])\(?([a-h])\) ?")
_DAYS_IN_THIS_CENTURY = range(36_526, 73_051)  # as a spreadsheet counts them
_DATE = "the answer is a date, which a spreadsheet may have made of a fraction"
_NO_KEY = Mark("review", "the key is no value that can be compared")


def is_blank(cell: Any) -> bool:
    return cell is None or not str(cell).strip()


@lru_cache(maxsize=2**14)  # a class has one key for many answers, and many answers repeat
def _read_text(text: str) -> Written:
    if _PLAIN_NUMBER.fullmatch(text):  # most of a class's answers, and much quicker than the full reader
        return Written((Amount(Fraction(text), text),))
    if len(text) > MAX_ANSWER_CHARACTERS:
        return read_answer(text)  # which refuses it
    if len(_PART_LABEL.findall(text)) > 1:  # (a) 12 (b) 18
        text = _PART_LABEL.sub(r"; \1 = ", text).lstrip("; ")
    return read_answer(respelled(text))


def read_cell(cell: Any, decimal_mark: str = ".") -> Written:
    """Read text, or a number or a time from a spreadsheet. `decimal_mark` is empty where it is in doubt."""
    if isinstance(cell, datetime.date) or looks_like_a_date(str(cell)):
        raise DataError(_DATE)
    if isinstance(cell, list | tuple):
        cell = "; ".join(map(str, cell))
    text = f"{cell:%H:%M}" if isinstance(cell, datetime.time) else str(cell)
    if isinstance(cell, str) and not decimal_mark and may_be_thousands(text):
        raise DataError(f"the answer {quote(text)} may have decimals or thousands")
    return _read_text(with_decimal_point(text) if isinstance(cell, str) and decimal_mark == "," else text)


def _doubt_about_wrong(text: str, key: Written, demands: Demands) -> str:
    if text.endswith("!"):
        return "the ! may be a factorial, or an exclamation"
    is_day_number = re.fullmatch("[0-9]{5}", text) and int(text) in _DAYS_IN_THIS_CENTURY
    if is_day_number and any("/" in amount.text for amount in key.amounts):
        return _DATE
    for reading, reason in other_readings(text):
        try:
            if compare(_read_text(reading), key, demands) == RIGHT:
                return reason
        except MdagError:
            continue
    return ""


def mark_cell(cell: Any, key: Written, demands: Demands, decimal_mark: str = ".") -> Mark:
    if len(key.amounts) == 1 and isinstance(cell, str) and (comma := _DECIMAL_COMMA.fullmatch(cell)):
        cell = ".".join(comma.groups()) if decimal_mark == "." else cell  # 3,5 can be nothing else
    try:
        found = compare(read_cell(cell, decimal_mark), key, demands)
    except MdagError as error:
        return Mark("review", error.message)
    if found.mark == "wrong" and (doubt := _doubt_about_wrong(str(cell).strip(), key, demands)):
        return Mark("review", doubt)
    return found


def read_demands(require_unit: bool, simplest: bool, tolerance: object) -> Demands:
    text = str(tolerance or 0).strip()
    size = parse_literal(text.removesuffix("%").strip())
    if size is None or size < 0:
        raise DataError(f"the tolerance {quote(text)} is no number or percentage, such as 0.05 or 1%")
    absolute, relative = (Fraction(0), size / 100) if text.endswith("%") else (size, Fraction(0))
    return Demands(require_unit, simplest, absolute, relative)


def _words(text: str) -> str:
    return re.sub(r"\A(?:an?|the) (?=[a-z]{3})| ", "", folded(text)).rstrip(".。!")


def _mark_value(answer: object, key: object, demands: Demands) -> Mark:
    comma = isinstance(key, str) and _DECIMAL_COMMA.fullmatch(key)
    is_list = re.search(r"\d ?[,;] ?\d| and ", str(answer)) and not _DECIMAL_COMMA.fullmatch(str(answer))
    try:
        written = read_cell(".".join(comma.groups()) if comma and not is_list else key)
    except MdagError:
        if _words(str(answer)) == _words(str(key)):
            return RIGHT
        if isinstance(key, datetime.date) or looks_like_a_date(str(key)):
            return Mark("review", _DATE.replace("answer", "key"))
        return _NO_KEY
    found = mark_cell(answer, written, demands)
    if (size := _IN_BRACKETS.fullmatch(str(key))) and _words(str(answer)) != _words(str(key)):
        as_negative = _mark_value(answer, f"-{size[1]}", demands)
        return (
            found if found.mark == as_negative.mark else Mark("review", "the key's brackets may mean a minus")
        )
    if found.mark != "wrong" or not isinstance(key, str):
        return found
    if comma and not is_list and mark_cell(answer, read_cell(key), demands) == RIGHT:
        return Mark("review", "the comma may be a decimal mark, or part two values")
    is_comma_shown = _DECIMAL_COMMA.fullmatch(str(answer)) or "." in key
    if may_be_thousands(key) and is_comma_shown and mark_cell(answer, read_cell(key, ","), demands) == RIGHT:
        return Mark("review", "the key may have decimals or thousands")
    return found


def _mark_option(answer: str, key: str, demands: Demands) -> Mark | None:
    """Return None unless the key names an option, as "B" and "B. 84" do."""
    (given, given_text), (true, true_text) = split_option(folded(answer)), split_option(folded(key))
    if not true:
        return None
    by_letter = RIGHT if given == true else WRONG
    if not (given_text and true_text):
        return by_letter if given else Mark("review", "the key is an option's letter, and the answer is not")
    by_text = _mark_value(given_text, true_text, demands)
    if given and {by_letter.mark, by_text.mark} == {"right", "wrong"}:
        return Mark("review", "the answer's letter and its value disagree")
    return by_letter if given else by_text


def mark_with(answer: object, key: object, demands: Demands) -> Mark:
    """Mark an answer against a key that is not blank."""
    if is_blank(answer):
        return Mark("blank")
    given, true = str(answer), str(key)
    if max(len(given), len(true)) > MAX_ANSWER_CHARACTERS:
        return Mark("review", f"the answer or the key has more than {MAX_ANSWER_CHARACTERS:,} characters")
    return (
        mark_choice(folded(given), folded(true))
        or _mark_option(given, true, demands)
        or mark_algebra(folded(given), folded(true))
        or _mark_value(answer, key, demands)
    )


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
    demands = read_demands(require_unit, simplest, tolerance)
    if is_blank(key):
        raise DataError("the key is empty")
    return mark_with(answer, key, demands)
