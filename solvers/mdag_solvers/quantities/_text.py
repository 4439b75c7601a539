"""The folded text that every reader sees, and a bounded look back into it."""

import re

_REACH = 40

_FOLD = {code: ord(chr(code - 0xFEE0).lower()) for code in range(0xFF01, 0xFF5F) if chr(code) != "，"}
_FOLD |= {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_FOLD |= str.maketrans("−–‐‑‒﹣⁄∕﹪﹦’萬億兩點負", "------//%='万亿两点负")
_FOLD |= dict.fromkeys(map(ord, "\t\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000"), ord(" "))

# The full-width comma is punctuation, except inside a number typed wholly in full width.
_WIDE_THOUSANDS = re.compile(r"(?<=[０-９])，(?=[０-９]{3})")
# A full-width stop after a decimal ends the sentence.
_WIDE_STOP = re.compile(r"(?<=\d)(\.\d++)．")
# Alone, these numerals are parts of ordinary words (队伍, 大陆, 收拾).
_FINANCIAL = re.compile(
    r"[壹贰叁肆伍陆柒捌玖][拾佰仟万亿][零壹贰叁肆伍陆柒捌玖拾佰仟万亿]*|[壹贰叁肆伍陆柒捌玖](?=元)"
)
_EVERYDAY = str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千")


def fold(text: str) -> str:
    """Return lower-case text of the same length, with one form for each digit, dash, slash and space."""
    text = _WIDE_THOUSANDS.sub(",", _WIDE_STOP.sub(r"\1。", text)).translate(_FOLD)
    return _FINANCIAL.sub(lambda match: match[0].translate(_EVERYDAY), text)


def before(pattern: re.Pattern[str], text: str, index: int, reach: int = _REACH) -> re.Match[str] | None:
    """Search the few characters before `index` for a pattern that ends in `\\Z`.

    The reach is bounded so that the whole scan takes linear time.
    """
    return pattern.search(text, max(0, index - reach), index)
