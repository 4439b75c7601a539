"""Reads a key that is typed as a numbered list."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mdag import DataError
from mdag.errors import quote
from mdag_solvers.worksheets.gradebook.grids import Row, text_cell
from mdag_solvers.worksheets.gradebook.tables import Question, new_question

_NUMBER = r"\d{1,3}(?:[a-h]\b| ?[(（][a-h\d][)）])?"
_DASH = r" +[-–—=:] "
_LABELS = (
    rf"(?:question|problem|q|no|#)\.? ?{_NUMBER}(?:[.):：=]+|{_DASH}|(?=\s)|\Z)",  # Q1:
    r"第 ?\w{1,3} ?题[.:：、]?",
    r"[(（]\d{1,3}[)）]",
    r"\d{1,3}\.\d\d?[.):](?=\s)",  # 2.1)
    rf"{_NUMBER}(?:[.．](?!\d)|[)）、：]|:(?=\s)|(?<=[)）]))",  # 1.  1a)  1(a)
    rf"{_NUMBER}(?:{_DASH}|(?= {{2}}|\t))",
)
_NUMBERED = re.compile(rf"(?i)(?:[-*•] +)?(?P<label>{'|'.join(_LABELS)})\s*(?P<key>.*)")
_TIGHT = re.compile(r"(?P<label>\d{1,3})[.．: ](?P<key>.+)")  # "1.84", or "1 84"
_ONE_VALUE = re.compile(r"\d+(?:\.\d+| \d+/\d+|:\d+| (?![A-H]\Z)[^\W\d])\D*")  # "1.84 m", or "1 1/2"
_ANSWER_LINE = re.compile(r"(?i)(?:answer|ans|key|答案?) ?[:：.] *(.+)")
_PART_LINE = re.compile(r"\(?[a-h][.)] .+")


def _entry(label: str, text: str) -> Question:
    problem, mark, key = text.replace("？", "?").rpartition("?")
    answer = _ANSWER_LINE.fullmatch(key.strip())
    return new_question(
        [label.strip(" .．:：=-–—"), problem + mark], text_cell(answer[1] if answer else key.strip())
    )


def _items_in(line: str) -> list[str]:
    """Split "1. 84  2. 46" where the next number comes."""
    items = []
    while first := re.match(r"(?i)(q?)(\d{1,3})([.)、:]) ?.", line):
        marker = f"{first[1]}{int(first[2]) + 1}{re.escape(first[3])}"
        following = re.compile(rf"[,;，；]?\s+(?={marker}(?: +\S|(?<=、)\S|[^\d\s]))").search(
            line, first.end()
        )
        if not following:
            break
        items.append(line[: following.start()])
        line = line[following.end() :]
    return [*items, line]


def read_numbered(rows: Sequence[Row]) -> tuple[list[Question], list[Row]] | None:
    """Return the entries and the rows that are passed over, or None if the rows are no numbered list.

    An entry may go on in a line such as "(b) 6" or "Answer: 84".
    """
    items: list[list[str]] = []
    passed, strays, values = [], 0, []
    for row in rows:
        for line in _items_in(row.text(row.filled[0])):
            tight = _TIGHT.fullmatch(line)
            is_next = tight and int(tight["label"]) == len(items) + 1
            if match := _NUMBERED.fullmatch(line) or (tight if is_next else None):
                items.append([match["label"], match["key"]])
                values += [line] if _ONE_VALUE.fullmatch(line) else []
            elif items and (answer := _ANSWER_LINE.fullmatch(line)):
                items[-1][1] = f"{items[-1][1].rstrip('?？')}? {answer[1]}"
            elif items and (_PART_LINE.fullmatch(line) or not items[-1][1]):
                items[-1][1] = f"{items[-1][1]} {line}".strip()
            else:
                passed.append(row)
                strays += bool(re.match(r"\W?\d", line))
    if len(values) == len(items) > 1 and not strays:
        raise DataError(
            f"the line {quote(values[0])} may be an answer, or a question's number and its answer",
            hint="Number each line with a space after the point, as in '1. 84'.",
        )
    if len(items) - len(values) <= strays:
        return None
    return [_entry(*item) for item in items], passed
