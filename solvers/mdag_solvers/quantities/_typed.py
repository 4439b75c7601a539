"""What rules 2 add: pasted LaTeX, narrow spaces, recurring decimals, Indian and spoken amounts, ordinals,
and the Chinese numerals of polygons and offers."""

import re
from fractions import Fraction

from mdag.literals import RECURRING, parse_recurring, repeating

from ._chinese_numerals import DIGITS, read_numeral
from ._digits import check_length, read_decimal
from ._english import continue_number
from ._records import Number
from ._text import before

_GROUP_MARK = r"(?:[\u00a0\u2007\u2009\u200a\u202f]|\{,\}|\\,)"
_GROUPED = re.compile(rf"(?<![\d.])[1-9]\d{{0,2}}(?:{_GROUP_MARK}\d{{3}}(?![\d/]))++(?:\.\d++)?")
_SHORT_FRACTION = re.compile(r"\\[dt]?frac ?(?:(\d)|\{(\d{1,9})\}) ?(?:([1-9])|\{([1-9]\d{0,8})\})")
_RECURRING = re.compile(RECURRING)
_OVERLINED = re.compile(r"(\d++\.\d*+)\\(?:overline|bar|dot)\{(\d++)\}")
_RUPEES = re.compile(r"(?:₹|\b(?:rs|inr)\.?) ?\Z")
_INDIAN_SCALE = re.compile(r" ?(?:(?P<crore>crs?)|(?P<lakh>lacs?)|(?P<letter>[lk]))(?![a-z\d])")
# The digits after the unit are its decimals only where no other word begins with them.
_SPOKEN_DECIMALS = re.compile(
    r"(?:[块元毛角]([1-9一二三四五六七八九])|米([1-9一二三四五六七八九][\d一二三四五六七八九]?))"
    r"(?=\Z|[，。,?!;、]|\.(?!\d)|一[斤个本支瓶张份袋盒包只件双根条块]|[的钱买每高长和])"
)
_ORDINAL = re.compile(r"(\d{1,9})(?:st|nd|rd|th)")
_IN_A_SERIES = re.compile("项|个数|个图|排|行(?!驶|走)|[层楼盏棵根颗页]")
_NAMES_A_THING_IN_CHINESE = re.compile("[届版章题课组队]|单元|[中小]学|小[组队]|车间")
_PLACE_IN_A_CHINESE_LINE = re.compile(r"(?:排在?|[前后左右]数[起，,]?(?:\w{1,3}是|是)?)\Z")
_POLYGON = re.compile("(?:[五六七八九]|[二三]?十[一二三四五六七八九]?)边形")
_OFFER = re.compile(r"(?<=买)[一二两三四五六七八九十](?=[送赠])|(?<=[送赠])[一二两三](?=\W|\Z|[的活优促])")
_MONTH = r"(?:jan|feb|march|april|may|june|july|aug|sept|oct|nov|dec)(?:r?uary|ust|[eo]m?ber|\.)?"
_NAMES_A_THING = re.compile(
    rf"(?:,? (?:and |or |to )?\d+(?:st|nd|rd|th),?){{0,4}}[ -](?:grade|class|form|standard|century|birthday"
    rf"|anniversary|annual|edition|street|st\b|avenue|ave\b|(?:of )?{_MONTH}(?![a-z]))"
)
_AFTER_A_MONTH = re.compile(rf"\b{_MONTH} (?:the )?\Z")
_EVERY = re.compile(r"\bevery \Z")
_PLACE_IN_A_LINE = re.compile(r" (?:from (?:the|either|each|both)|in (?:the |a )?(?:line|queue))\b")
_FIRST_COMPUTED_ORDINAL = 4  # lower ones mostly name things, as in "the second number"


def _grouped(typed: str, text: str, start: int) -> Number | None:
    if not (match := _GROUPED.match(typed, start)):
        return None
    check_length(len(match[0]))
    return continue_number(text, start, Number(Fraction(re.sub(_GROUP_MARK, "", match[0])), match.end()))


def _short_fraction(typed: str, text: str, start: int) -> Number | None:
    match = _SHORT_FRACTION.match(text, start)
    return match and Number(Fraction(*map(int, filter(None, match.groups()))), match.end(), "fraction")


def _recurring(typed: str, text: str, start: int) -> Number | None:
    if not (match := _OVERLINED.match(text, start) or _RECURRING.match(text, start)):
        return None
    check_length(len(match[0]))
    value = repeating(*match.groups()) if match.groups() else parse_recurring(match[0])
    return None if value is None else Number(value, match.end(), "fraction")


def _with_suffix(typed: str, text: str, start: int) -> Number | None:
    """Read 15\\%, 3 Cr or ₹5L."""
    if not (number := read_decimal(text, start)):
        return None
    if text.startswith("\\%", number.end):
        return Number(number.value / 100, number.end + 2, "percent")
    scale = _INDIAN_SCALE.match(text, number.end)
    if not scale or (scale["letter"] and not before(_RUPEES, text, start, 5)):
        return None
    return Number(number.value * 10 ** {"c": 7, "l": 5, "k": 3}[scale[0].strip()[0]], scale.end())


def _spoken_amount(typed: str, text: str, start: int) -> Number | None:
    """Read 三块五 or 一米六五."""
    whole = None if text[start : start + 8].isascii() else read_numeral(text, start)
    if not whole or whole.value.denominator != 1 or not (match := _SPOKEN_DECIMALS.match(text, whole.end)):
        return None
    decimals = "".join(str(DIGITS.get(digit, digit)) for digit in match[1] or match[2])
    return Number(whole.value + Fraction(int(decimals), 10 ** len(decimals)), match.end())


def _chinese_ordinal(typed: str, text: str, start: int) -> Number | None:
    """Read the 第12 of 第12项. In Chinese numerals, as in 第四天, an ordinal mostly names a thing."""
    number = read_numeral(text, start + 1) if text[start] == "第" else None
    if not number or _NAMES_A_THING_IN_CHINESE.match(text, number.end):
        return None
    is_counted = text[start + 1].isdigit() or _IN_A_SERIES.match(text, number.end)
    is_late = number.value >= _FIRST_COMPUTED_ORDINAL
    return number if (is_counted and is_late) or before(_PLACE_IN_A_CHINESE_LINE, text, start, 7) else None


def _sides_or_offer(typed: str, text: str, start: int) -> Number | None:
    """Read the 六 of 六边形, or either numeral of 买四送一."""
    return read_numeral(text, start) if _POLYGON.match(text, start) or _OFFER.match(text, start) else None


def _ordinal(typed: str, text: str, start: int) -> Number | None:
    """Read the 12th of "the 12th term" or "every 12th caller"."""
    match = _ORDINAL.match(text, start)
    if not match or _NAMES_A_THING.match(text, match.end()) or before(_AFTER_A_MONTH, text, start, 16):
        return None
    is_counted = before(_EVERY, text, start, 7) or _PLACE_IN_A_LINE.match(text, match.end())
    is_late = int(match[1]) >= _FIRST_COMPUTED_ORDINAL
    return Number(Fraction(int(match[1])), match.end()) if is_counted or is_late else None


def read_typed(typed: str, text: str, start: int) -> Number | None:
    if "a" <= text[start] <= "z":
        return None
    readers = (
        _grouped,
        _short_fraction,
        _recurring,
        _with_suffix,
        _spoken_amount,
        _ordinal,
        _chinese_ordinal,
        _sides_or_offer,
    )
    return next(filter(None, (reader(typed, text, start) for reader in readers)), None)
