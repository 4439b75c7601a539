"""Ways of writing an answer that the question reader does not know, and answers that have two readings."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]?"
_DATE = re.compile(
    rf"(?i)\d\d?[-/]{_MONTH}(?:[-/]\d\d+)?|{_MONTH}[-/]\d\d?|\d\d?\. ?{_MONTH}"
    r"|(?:\d{4}年)?\d\d?月\d\d?日|\d{4}年\d\d?月"
    r"|(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?:[ T]\d\d?:\d\d.*)?"
)
_RESPELLINGS = (
    (r"(?i)(?<=\S) ?(?:[(（\[]\d\d? ?(?:marks?|points?|pts?|分)[)）\]]|(?<= )\[\d\])\Z", ""),  # in a key
    (r"(?<=\d) ?[(（]([^\W\d][^()（）\d]{0,15})[)）](?=\W*\Z|\s*答|[,，;；。]|\s+\d)", r" \1"),  # 84（支）
    (r"(?<=\d) (?=[一-鿿])", ""),
    (r"(?<=\d)(?: [xX] |[xX])(?=\d)", " × "),
    (r"\A(\d+) out of (\d+)\Z", r"\1/\2"),
    (r"\A(-?[\d./]+) ?= ?([a-z])\Z", r"\2 = \1"),
    (r"(?<=\d)['’](?=\d{3}(?![\d\"”]))", ""),  # Swiss thousands
    (r"(?i)\A\$?([\d.,]+) ?USD\Z", r"$\1"),
    (r"(?i),? I think\W*\Z", ""),
)


def looks_like_a_date(text: str) -> bool:
    """Say whether a text is a date as a spreadsheet saves one to CSV.

    >>> [*map(looks_like_a_date, ["4-Mar", "3月4日", "03/04/2026", "3/4"])]
    [True, True, True, False]
    """
    return bool(_DATE.fullmatch(text.strip()))


def respelled(text: str) -> str:
    """
    >>> respelled("12x7=84（支）")
    '12 × 7=84支'
    """
    text = text.strip()
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def with_decimal_point(text: str) -> str:
    """Rewrite numbers that have a decimal comma, and points between their thousands."""
    return re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", text))


def may_be_thousands(text: str) -> bool:
    return bool(re.fullmatch(r"\W*[1-9]\d{0,2}[.,]\d{3}\D*", text))


def other_readings(text: str) -> Iterator[tuple[str, str]]:
    """Yield what else an answer may mean, each with the reason to give if that reading is right."""
    if may_be_thousands(text):
        yield with_decimal_point(text), "the answer may have decimals or thousands"
    if match := re.fullmatch(r"\((\W?[\d.,]+)\)", text):
        yield f"-{match[1]}", "the brackets may mean that the answer is negative"
    if match := re.fullmatch(r"(\D*[^\W\d]:?)(?: ?[-–—] |[-–—])(\W?\d.*)", text):  # Ans:- 12
        for sign in ("", "-"):
            yield f"{match[1]} {sign}{match[2]}", "the dash may or may not be a minus sign"
    if match := re.fullmatch(r"(\d+) ?[-\\] ?(\d+)", text):
        yield f"{match[1]}/{match[2]}", "the answer may be a mistyped fraction"
    if match := re.fullmatch(r"(\W?[\d.,/]+[^\d=(]*)(?:=[^=]+|\(.+\))", text):
        yield match[1], "the answer begins with the key, and goes on to another value"


def folded(text: str) -> str:
    """Return a text in lower case, with plain characters and single spaces. Powers stay as they are."""
    plain = "".join(c if c in "²³" else unicodedata.normalize("NFKC", c) for c in text)
    return " ".join(plain.casefold().split())
