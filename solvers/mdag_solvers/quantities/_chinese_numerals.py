"""Chinese whole numbers and decimals, in numerals or mixed with digits: 一千零五, 两百五, 25万6, 二点三."""

import re
from fractions import Fraction

from ._digits import check_length, read_decimal
from ._records import Number

DIGITS = {char: value for value, char in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2}
SCALES = {"十": 10, "百": 100, "千": 10**3, "万": 10**4, "亿": 10**8}

_SCALE = re.compile(r"(?:(?<=\d) )?(?:(?<=[\d十百千])[多余](?=[万亿]))?([十百千万亿])")
# Here 千 is "kilo", and 百 and 十 begin a word.
_PREFIX = re.compile(r"千[克米瓦卡焦帕赫伏]|百[分货科合帕]|十字")
_DECIMALS = re.compile(r"点([零〇一二三四五六七八九]++)(?![十刻]|分(?![之钟米贝]))")
_NEW_WORD = re.compile(r"一[共起样些直定般半]|零[件食钱花用售]|[\d一二三四五六七八九][折成]|[\d.]{1,9}[%/]")
_SPELLED = re.compile(
    r"(?<![零〇一二三四五六七八九])"
    r"[一二三四五六七八九][零〇一二三四五六七八九]{2,}+(?![十百千万亿])"
)


def _spelled_out(numerals: str) -> int:
    check_length(len(numerals))
    return int("".join(str(DIGITS[char]) for char in numerals))


def _read_head(text: str, start: int) -> Number | None:
    """Read what a scale multiplies. Before a bare scale, as in 十五, that is an unwritten 1."""
    char = text[start : start + 1]
    if char in DIGITS:
        return Number(Fraction(DIGITS[char]), start + 1)
    if char in SCALES:
        return Number(Fraction(1), start)
    return read_decimal(text, start) if char.isdecimal() else None


def _read_remainder(text: str, start: int, scale: int) -> Number | None:
    """Read what is added after a scale. A lone last digit counts in the next scale down: 两百五 is 250."""
    if _NEW_WORD.match(text, start):
        return None
    has_zero = text[start : start + 1] in ("零", "〇")
    first = start + has_zero
    head = _read_head(text, first)
    if not head or (head.end == first and text[first] != "十"):
        return None
    rest = with_scales(text, head, below=scale)
    if rest.end == first or not 0 < rest.value < scale:
        return None
    if rest is head and text[first] == "两" and not has_zero:
        return None
    if rest is head and head.end == start + 1:
        return Number(head.value * scale / 10, head.end)
    return rest


def with_scales(text: str, number: Number, *, below: int = 10**9) -> Number:
    """Extend a number over the scales and remainders after it: 3 -> 3万5千.

    Returns `number` itself if no scale smaller than `below` follows.
    """
    last = 1
    while (match := _SCALE.match(text, number.end)) and last < (scale := SCALES[match[1]]) < below:
        # Inside a longer number 千 is always a scale: 一万五千米 is 15,000 metres.
        if below > SCALES["亿"] and _PREFIX.match(text, match.start(1)):
            break
        number, last = Number(number.value * scale, match.end()), scale
        if rest := _read_remainder(text, number.end, scale):
            number = Number(number.value + rest.value, rest.end)
    return number


def read_numeral(text: str, start: int) -> Number | None:
    """Read an unsigned whole number or decimal, whatever its context."""
    head = _read_head(text, start)
    if not head:
        return None
    if spelled := _SPELLED.match(text, start):
        return Number(Fraction(_spelled_out(spelled[0])), spelled.end())
    number = with_scales(text, head) if head.value else head
    if number.end == start:
        return None
    if match := _DECIMALS.match(text, number.end):
        decimals = Fraction(_spelled_out(match[1]), 10 ** len(match[1]))
        return with_scales(text, Number(number.value + decimals, match.end()))
    return number
