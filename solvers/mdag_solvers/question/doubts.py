"""Finds what keeps a solver's answer to a story from being sure."""

from __future__ import annotations

import re

from mdag_solvers.question.passage import Passage

_COUNTED = "[个只本支条辆张块件台棵人名次天岁元米克吨斤页道箱盒袋包瓶组]|千克|分钟|小时"
_DOUBTS = {
    "an amount is vague": (
        r"\b(?:a few|several|a couple|a handful|a bunch of|dozens of|hundreds of|thousands of|lots of)\b"
        r"(?<!after a few)(?<!half dozens of)"
        r"(?! (?:of )?(?:\d|\w+ (?:later|ago|earlier|after|before)|friends|different|kinds|types))"
        r"|\b(?:about|around) \d+ ?(?:to|-) ?\d"
        r"|\b(?<![.$])(?:\d+|one|two|three|four|five|six) or (?:\d+|two|three|four|five|six|seven|so)\b"
        r"(?! (?:more|less|fewer))"
        rf"|(?<![十百千万第\d])(?:一两|[两二]三|三[四五]|四五|五六|六七|七八|八九)[十百千]?(?:{_COUNTED})"
        rf"|(?:十几|几[十百]|好几|[十百\d][多来余])(?:{_COUNTED})"
    ),
    "the rules could not read how it wants the answer rounded": (
        r"\bto the nearest (?:whole|ten|hundred|thousand|cent|\d)|\d (?:decimal places?|significant)"
        r"|保留\w{1,3}[小整]数|精确到"
    ),
    "a number can be read in two ways": (
        r"(?<![\d.,/])\d{1,3} (?!000)\d{3}(?![\d/,-])|\d,\d\d?(?![\d,，])(?= ?[€a-z])"
        r"|\d (?:recurring|repeating)|循环小数|\d\.\d+\(\d+\)"
    ),
    "it has notation that the rules could not read": (
        r"\\[A-Za-z]{2,}|\b(?:sin|cos|tan|log|ln)(?![a-z])[ _(]?\d|[∫∑]"
        r"|(?<![\w.^])\(?\d+(?:\.\d+)?\)? ?(?:[+÷^]|[×*](?= ?\(?[\d.]++(?! ?[a-z一-鿿×*]))) ?\(?\d+"
        r"(?:\.\d+)?(?![\w.]| ?\*? ?[a-z]\b)"
    ),
}
_PATTERNS = {doubt: re.compile(pattern, re.IGNORECASE) for doubt, pattern in _DOUBTS.items()}


def doubt_about(story: str) -> str | None:
    """Return the reason, or None.

    >>> doubt_about("Jo has 20 grapes and eats a few. How many are left?")
    'an amount is vague'
    """
    return next((doubt for doubt, pattern in _PATTERNS.items() if pattern.search(story)), None)


def has_ordinal(story: Passage) -> bool:
    """Say whether one of the quantities is an ordinal, as in "the 12th row"."""
    return any(re.fullmatch(r"\d+(?:st|nd|rd|th)|第.+", quantity.text) for quantity in story.quantities)
