"""Tells the sign of a number from a subtraction, a range or a hyphen."""

import re

from ._digits import SUPERSCRIPTS, VULGAR
from ._text import before

# What a value follows, and a subtraction cannot.
_LEAD = (
    r"(?:[=(\[{<>≤≥+*/×÷^]|\b(?:is|was|are|were|be|equals?|of|from|to|at|by|than|between|and|or|plus|minus"
    r"|times|about|reach(?:e[sd])?|hits?|reads?|shows?))"
)
_CURRENCY = r"(?:[$€£¥￥₹] ?)?"
_MARK = re.compile(rf"(?:(?P<dash>-)(?P<gap> ?)|\b(?P<word>negative|minus)[ -]|零下 ?|负){_CURRENCY}\Z")
_AFTER_LEAD = re.compile(rf"{_LEAD} {{0,2}}\Z")
_AFTER_TERM = re.compile(
    rf"(?:[a-zα-ω\d)\]}}%°℃℉'!□○△{SUPERSCRIPTS}{VULGAR}]|[a-z ]-"
    rf"|(?:[\d)\]}}%°℃℉{SUPERSCRIPTS}{VULGAR}α-ω]|(?<![a-z'])[b-z]|\d ?[ap]m|\d[a-z]{{1,3}}) {{1,3}})\Z"
)
_AFTER_HAN = re.compile(r"[\u4e00-\u9fff]\Z")
_AFTER_HAN_LEAD = re.compile(
    r"(?:[是为到至和与或及了得于比在有温约达上去以加减乘除把从由算点]|(?<![甲乙丙某个])数)\Z"
)
_AFTER_MEASURE = re.compile(r"\d[\u4e00-\u9fff]\Z")
_DEGREES = re.compile(r" ?(?:[°℃℉度]|摄氏度|degrees?\b)")
_SENTENCE_START = re.compile(r"(?:\A|[.?!:\n]) {0,2}\Z")
_LOSSES = re.compile(r"[场局盘平]")
_BURDEN = re.compile(r"[欺担背肩辜胜正]\Z")


def _is_sign(text: str, mark: re.Match[str], end: int) -> bool:
    at = mark.start()
    if mark["word"] == "minus":
        return bool(before(_AFTER_LEAD, text, at) or before(_SENTENCE_START, text, at))
    if not mark["dash"]:
        return text[at] != "负" or not (_LOSSES.match(text, end) or before(_BURDEN, text, at))
    if mark["gap"]:
        return bool(before(_AFTER_LEAD, text, at)) or text.endswith(", ", 0, at)
    if before(_AFTER_HAN, text, at, 1):
        is_temperature = _DEGREES.match(text, end) and not before(_AFTER_MEASURE, text, at, 2)
        return bool(is_temperature or before(_AFTER_HAN_LEAD, text, at, 1))
    return not before(_AFTER_TERM, text, at, 8)


def sign_start(text: str, floor: int, start: int, end: int) -> int | None:
    """Return where the minus sign of the number `text[start:end]` begins, or None if it has none.

    The sign lies at or after `floor`, the end of the quantity before.
    """
    mark = before(_MARK, text, start, min(11, start - floor))
    return mark.start() if mark and _is_sign(text, mark, end) else None
