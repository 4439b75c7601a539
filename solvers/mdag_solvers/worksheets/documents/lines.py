"""The lines of a worksheet, as the readers of text, Markdown and Word files all give them."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from mdag import DataError
from mdag_solvers.support.files.decoding import lines_of

MAX_LINES = 20_000  # of a worksheet; a plain list may be longer
INDENT = 4  # the depth of one level of a list, in spaces
LOOK_AHEAD = 30  # the lines below that are looked at, to tell what a line is
Kind = Literal["number", "letter", "bullet", "section"]


class Label(NamedTuple):
    """What numbers a problem or a part. Labels of one list have the same `style`, such as "1." or "(a)"."""

    text: str  # as it stands on the worksheet
    kind: Kind
    style: str
    value: int = 0  # its place in the list, from 1


class Line(NamedTuple):
    """A line of text, a paragraph, or a row of a table. `text` does not include the label."""

    place: str
    text: str
    label: Label | None = None
    depth: int = 0
    after_gap: bool = False
    is_heading: bool = False  # by its style, and not by its words
    starts_problem: bool = False  # as each cell of a table of problems does
    is_data: bool = False  # a row of a table of values
    has_picture: bool = False
    doubt: str = ""  # why its text may not be what the reader of the page sees
    passed_over: str = ""  # why it is no part of any problem, where the file's structure shows that

    @property
    def whole(self) -> str:
        if self.label is None:
            return self.text
        space = "" if self.label.text.endswith(("、", "）", "：", "．")) else " "
        return f"{self.label.text}{space}{self.text}".strip()


def with_plain_spaces(text: str) -> str:
    """A fixed space stays only where it groups the digits of a number."""
    text = re.sub("[\u200b\u2060\u00ad]", "", text)
    return re.sub(r"(?<!\d)[\u00a0\u2002-\u200a\u202f]|[\u00a0\u2002-\u200a\u202f](?!\d{3})", " ", text)


def check_length(lines: int) -> None:
    if lines > MAX_LINES:
        raise DataError(f"the worksheet has more than {MAX_LINES:,} lines", hint="Split it.")


def text_lines(text: str) -> list[Line]:
    """Return the lines of plain text that are not blank."""
    lines = []
    after_gap = True
    for number, typed in enumerate(lines_of(with_plain_spaces(text)), 1):
        if words := typed.strip():
            indent = typed[: len(typed) - len(typed.lstrip())].expandtabs(INDENT)
            lines.append(Line(f"line {number}", words, depth=len(indent), after_gap=after_gap))
        after_gap = not words
    return lines
