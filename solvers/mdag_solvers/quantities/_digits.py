"""Numbers written in digits: integers, decimals, scientific notation, fractions and mixed numbers."""

import re
import unicodedata
from fractions import Fraction

from mdag import LimitError

from ._records import Number, Skip
from ._text import before

MAX_DIGITS = 1000

VULGAR = "¼-¾⅐-⅞"
SUPERSCRIPTS = "⁰¹²³⁴-⁹"

# A run of commas is one number only if the whole run is grouped properly. Indian grouping (1,20,000) needs a
# group with a leading zero to tell it from a list.
_GROUPED = (
    r"(?<!\d,)(?!0)(?:\d{1,3}(?:,\d{3})++|(?=[\d,]{1,12},0)\d\d?(?:,\d\d(?!\d)){1,4},\d{3})(?!,?\d)"
    r"|(?<!\d )[1-9]\d{0,2}(?: 000)++(?![\d/])"
)
_INTEGER = rf"(?:{_GROUPED}|\d++)"
_DECIMAL = re.compile(rf"(?<!\d\.){_INTEGER}?\.\d++(?!\.\d)|{_INTEGER}")
_PLAIN = re.compile(r"\d+")
_POWER_OF_TEN = re.compile(
    r"e([-+]?\d++)(?![a-z]|\.\d)"
    rf"| ?[x×*·] ?10(?: ?(?:\^|\*\*) ?(?:([-+]?\d++)(?!\.\d)|[({{]([-+]?\d++)[)}}])|(⁻?[{SUPERSCRIPTS}]++))"
)
_RAISED = re.compile(rf"⁻?[{SUPERSCRIPTS}]+")

_SLASHED = re.compile(
    rf"(?<![/^])(?<!\*\*)(?<!/ )(?P<top>{_INTEGER})(?P<gap> ?)/ ?(?P<bottom>{_INTEGER})"
    rf"(?!\.\d| ?/ ?\d| ?\^|\*\*|[{SUPERSCRIPTS}])(?:(?:st|nd|rd|th)s?\b)?"
)
_BRACKETED = re.compile(r"\( ?(\d++) ?/ ?(\d++) ?\)|\\[dt]?frac\{(\d++)\}\{(\d++)\}")
_GLYPH = re.compile(rf"[{VULGAR}]|[{SUPERSCRIPTS}]++/[₀-₉]++")
_MIXED_JOINT = re.compile(r" ?又 ?| ?-(?=\S)| {0,2}")
_ARITHMETIC_BEFORE = re.compile(r"(?:[-+*/×÷=^\u4e00-\u9fff]|\b(?:what is|compute|calculate|evaluate)):? ?\Z")
_ARITHMETIC_AFTER = re.compile(r" ?(?:[+*/×÷=]|- ?\d)")

_PAIR = re.compile(r"\d{1,3},\d{3}[)\]]")
_POINT = re.compile(
    r"(?:\b(?:points?|pairs?|coordinates|vertex|interval|through|at|from|to|and)|(?<![a-z'])[a-z]|点|\),?)"
    r" ?[(\[]-?\Z"
)
_ORDINAL_SUFFIX = re.compile(r"(?:-?(?:st|nd|rd|th)|(?<=1) st|(?<=2) nd|(?<=3) rd|(?<!/ \d) th)(?![a-z])")
_CARET = re.compile(r"(?:[a-zα-ω米]|[a-z][^()]{0,30}\))(?: ?\^ ?|\*\*| \*\* )(?:[({] ?)?(?:[-+] ?)?\Z")
_NUMERIC_BASE = re.compile(r"(?:\d|\([^a-z()]+\))\Z")
_EXPONENT = re.compile(r"(?<=[({])\d+/\d+|\d*\.?\d+")
_LETTERS = re.compile(r"(\d ?)?([a-z]+)(_\{?)?\Z")
_LENGTH_UNITS = frozenset({"mm", "cm", "dm", "m", "km", "hm", "in", "ft", "yd", "mi", "s"})
_CHINESE_UNITS = (*"个人元米克吨岁千厘毫", "小时", "分钟")
_NOT_LABELS = frozenset({"rs", "rm", "is", "of", "to", "by", "at", "in", "on", "or", "if"})


def check_length(digits: int) -> None:
    """Raise LimitError if a number of this many digits is too long."""
    if digits > MAX_DIGITS:
        raise LimitError(f"a number in the text has more than {MAX_DIGITS:,} digits")


def _value(literal: str) -> Fraction:
    whole, _, decimals = literal.replace(",", "").replace(" ", "").partition(".")
    check_length(len(whole) + len(decimals))
    return Fraction(int(whole + decimals), 10 ** len(decimals)) if decimals else Fraction(int(whole))


def _signed(literal: str) -> int:
    plain = unicodedata.normalize("NFKC", literal)
    size = int(_value(plain.lstrip("+-−")))
    return -size if plain[0] in "-−" else size


def read_decimal(text: str, start: int) -> Number | None:
    """Read an unsigned integer or decimal, with its thousands separators."""
    is_point = _PAIR.match(text, start) and before(_POINT, text, start)
    match = (_PLAIN if is_point else _DECIMAL).match(text, start)
    return Number(_value(match[0]), match.end()) if match else None


def read_fraction(text: str, start: int) -> Number | None:
    """Read 5/8, (5/8), ¾ or \\frac{5}{8}. A date, a zero denominator and the division 12 / 4 are not read."""
    is_spaced = False
    if match := _SLASHED.match(text, start):
        top, bottom, is_spaced = match["top"], match["bottom"], bool(match["gap"])
    elif match := _BRACKETED.match(text, start):
        top, bottom = filter(None, match.groups())
    elif match := _GLYPH.match(text, start):
        top, bottom = re.split("[/⁄]", unicodedata.normalize("NFKC", match[0]))
    else:
        return None
    numerator, denominator = _value(top), _value(bottom)
    if not denominator or (is_spaced and numerator >= denominator):
        return None
    return Number(numerator / denominator, match.end(), "fraction")


def _with_power_of_ten(text: str, number: Number) -> Number | None:
    match = _POWER_OF_TEN.match(text, number.end)
    if not match:
        return None
    exponent = _signed(next(filter(None, match.groups())))
    check_length(abs(exponent) + len(str(int(number.value))))
    return Number(number.value * Fraction(10) ** exponent, match.end())


def _with_fraction(text: str, start: int, whole: Number) -> Number | None:
    joint = _MIXED_JOINT.match(text, whole.end)
    if not joint or whole.end - start > 3 or not text[start : whole.end].isdecimal():
        return None
    part = read_fraction(text, joint.end())
    if not part or not 0 < part.value < 1:
        return None
    if "-" in joint[0] and (
        " " in joint[0]
        or text[joint.end()] == "("
        or before(_ARITHMETIC_BEFORE, text, start)
        or _ARITHMETIC_AFTER.match(text, part.end)
    ):
        return None
    return Number(whole.value + part.value, part.end, "fraction")


def _is_label(text: str, start: int, end: int) -> bool:
    """Say whether digits belong to the letters before them, as in mp3, x_1 and cm2 but not 3x4 or Rs50."""
    match = before(_LETTERS, text, start, 8) if text[start - 1] not in " ," else None
    if not match:
        return False
    digit, letters, subscript = match.groups()
    if subscript or (letters in _LENGTH_UNITS and text[start:end] in ("2", "3")):
        return True
    if not text[start:end].isdecimal() or text.startswith(_CHINESE_UNITS, end):
        return False
    if digit and (letters == "x" or not digit.endswith(" ")):
        return False
    return len(letters) <= 2 and letters not in _NOT_LABELS


def read_digits(text: str, start: int) -> Number | Skip:
    """Read the unsigned number at `start`, or skip an ordinal, a label or an exponent on a variable."""
    near = text[max(0, start - 7) : start]
    if ("^" in near or "**" in near) and before(_CARET, text, start):
        match = _EXPONENT.match(text, start) or _BRACKETED.match(text, start)
        return Skip(match.end() if match else start + 1)
    if fraction := read_fraction(text, start):
        return fraction
    number = read_decimal(text, start)
    if not number:
        return Skip(start + 1)
    if _ORDINAL_SUFFIX.match(text, number.end) or _is_label(text, start, number.end):
        return Skip(number.end)
    return _with_power_of_ten(text, number) or _with_fraction(text, start, number) or number


def read_superscript(text: str, start: int) -> Number | Skip:
    """Read the exponent of 5² or (2+3)², or skip that of x², m² or (x+1)²."""
    if fraction := read_fraction(text, start):
        return fraction
    match = _RAISED.match(text, start)
    if not match:
        return Skip(start + 1)
    if before(_NUMERIC_BASE, text, start):
        return Number(Fraction(_signed(match[0])), match.end())
    return Skip(match.end())
