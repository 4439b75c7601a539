"""Brings widths, spaces and punctuation to one form, so that they change no result."""

from __future__ import annotations

import re

from mdag_solvers.question.passage import Edit, Passage

_ONE_FOR_ONE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，．"}
_ONE_FOR_ONE |= str.maketrans("−–‐‑﹣﹢﹦∶✕✖’‘“”【】〔〕", "-----+=:××''\"\"[][]")
_HAN = "\u4e00-\u9fff，。？！；、"
_CHINESE_MARKS = {",": "，", ".": "。", "?": "？", "!": "！", ";": "；"}


def _compiled(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), new) for pattern, new in rules]


_BEFORE_WIDTHS = _compiled(
    (r"[\u200b-\u200f\u2060\ufeff\u00ad]|\r(?=\n)", ""),
    (r"[\r\v\f\x85\u2028\u2029]", "\n"),
    (r"(?<=[０-９])，(?=[０-９]{3}(?![０-９]))", ","),
    (r"(?<=\d)[\u00a0\u2007\u2009\u200a\u202f](?=\d{3}(?![\d/]))", ","),
    (r"[^\S\n ]|[\x00-\x08\x0e-\x1b\x7f-\x9f]", " "),
)
_SPACES = _compiled(
    (r"\s{2,}|\n", " "),
    (r" (?=[,;?]|[.!](?!\d|\.\.))", ""),
    (r"\(\s*\)", "( )"),
)
_ENGLISH = _compiled(
    (r"(?<=[$£€])\s+(?=\d)|(?<=\w)\s+(?='s\b|n't\b|%)", ""),
    (r"， ?", ", "),
    (r"。 ?", ". "),
    (r"(?<=[a-z\d][.?!])(?=[A-Z][a-z ])|(?<=[A-Za-z],)(?=\S)|(?<=\d,)(?=[A-Za-z])", " "),
)
_CHINESE_SPACES = re.compile(rf" (?=[{_HAN}])|(?<=[{_HAN}]) ")
_CHINESE_PUNCTUATION = re.compile(
    r"(?:(?<!\d),|,(?!\d)|(?<![.a-z])\.(?![\d.])|(?<=[\u4e00-\u9fff])\.(?!\.)|[?;]|(?<![\d)!])!) ?"
)
_EQUATION_ON_ITS_LINE = re.compile(r"(?m)^([^=\n]*=[^\n]*[\w)])( *\n\s*)(?=[^=\n]+=)")


def with_plain_characters(passage: Passage) -> Passage:
    """Lines are kept, since labels and options may need them."""
    for pattern, new in _BEFORE_WIDTHS:
        passage = passage.sub(pattern, new)
    passage = passage.sub(r"(?<=\d)．(?=\d)", _point).sub("．", ".")
    return Passage(passage.typed, passage.text.translate(_ONE_FOR_ONE), passage.sources)


def _point(match: re.Match[str]) -> str:
    """Between digits, a full-width stop is a decimal point, unless the number has one already."""
    before = match.string[max(0, match.start() - 20) : match.start()]
    return ". " if re.search(r"[0-9]\.[0-9]+\Z", before) else "."


def tidied(passage: Passage) -> Passage:
    """Return the passage on one line, with the spaces and the punctuation of its language."""
    if passage.text.count("=") > 1:
        ends = [match.span(2) for match in _EQUATION_ON_ITS_LINE.finditer(passage.text)]
        passage = passage.edited(Edit(start, end, "; ") for start, end in ends)
    if not passage.is_chinese:
        for pattern, new in _ENGLISH:
            passage = passage.sub(pattern, new)
    for pattern, new in _SPACES:
        passage = passage.sub(pattern, new)
    if passage.is_chinese:
        passage = passage.sub(_CHINESE_PUNCTUATION, lambda match: _CHINESE_MARKS[match[0][0]])
        passage = passage.sub(_CHINESE_SPACES, "")
    return passage.strip()
