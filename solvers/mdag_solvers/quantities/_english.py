"""Quantities that begin with an English word, and the English words that continue a number in digits."""

import re
from fractions import Fraction

from ._english_cardinals import CARDINALS, SCALES, read_small, with_decimals, with_scales
from ._english_fractions import ORDINALS, read_added_fraction, with_denominator, with_unit_and_a_half
from ._english_pronoun import is_pronoun
from ._records import Number, Skip
from ._text import before

_ONE, _HALF = Fraction(1), Fraction(1, 2)

_MULTIPLIERS = {
    "twice": Fraction(2),
    "thrice": Fraction(3),
    "halfway": _HALF,
    "halved": _HALF,
    "halving": _HALF,
}
_MULTIPLIERS |= {
    stem + ending: Fraction(value)
    for value, stem in enumerate(("doubl", "tripl", "quadrupl", "quintupl"), 2)
    for ending in ("e", "es", "ed", "ing")
}
_MULTIPLIERS |= {word + "fold": Fraction(value) for word, value in (CARDINALS | SCALES).items() if value > 1}

_FIRST_WORDS = [*CARDINALS, *SCALES, *_MULTIPLIERS, "half", "dozen", "dozens", "quarter", "a", "an"]
START = rf"(?<![a-z])(?:{'|'.join(_FIRST_WORDS)})(?![a-z])"

_MAY_CONTINUE = re.compile(r"[\s-]{0,3}[a-z%‰°]")
_ORDINAL = re.compile(rf"(?:-| and | )({'|'.join(ORDINALS)})(?![a-z]|[ -]grade)")
_DEFINITE = re.compile(r"\b(?:the|his|her|their|my|your|our) \Z")
_LARGE_SCALE = re.compile(r"(?:m|b|tr)illion\Z")
_DOZEN = re.compile(r"[ -]?dozens?(?![a-z])")
_OF_A_SCALE = re.compile(rf"(?: of)?[ -]a(?=[ -](?:dozen|percent|{'|'.join(SCALES)})\b)")
_PERCENT = re.compile(r" ?%|[ -]?(?:per[ -]?cents?|pct)(?![a-z])|( ?‰| per ?mille?(?![a-z]))")
_BELOW_ZERO = re.compile(r"(?: ?° ?[cf]?| degrees?(?: celsius| fahrenheit| [cf])?)? below zero\b")
_MONEY_SCALE = re.compile(r"(k|mn?|bn?)(?![a-z\d])")
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}
_NAMED_HALF = re.compile(r"\b(?:first|second|1st|2nd|last|latter)[ -]\Z")
_NO_MULTIPLIER = re.compile(
    r"[ -](?:rooms?|beds?|jump|decker|check|spaced|sided|digits?|brothers?|sisters?)\b|-time\b"
)
_QUARTER_OF_A_UNIT = re.compile(r"[ -](?:mile|pound|hour|inch|cup|acre)s?\b")


def _with_multipliers(text: str, number: Number) -> Number:
    """Extend a number over scale words and "dozen", and a fraction over "of a million"."""
    link = _OF_A_SCALE.match(text, number.end) if number.value < 1 else None
    number = with_scales(text, number._replace(end=link.end()) if link else number)
    if dozen := _DOZEN.match(text, number.end):
        return Number(number.value * 12, dozen.end(), "word" if number.value <= 1 else "number")
    return number


def continue_number(text: str, start: int, number: Number) -> Number:
    """Extend the number that begins at `start` over "thirds", "and a half", "million" or "percent"."""
    if not _MAY_CONTINUE.match(text, number.end):
        return number
    if text[start - 1 : start] in ("$", "€", "£") and (suffix := _MONEY_SCALE.match(text, number.end)):
        return Number(number.value * _MONEY_SCALES[suffix[1][0]], suffix.end())
    if number.kind == "number" and number.value.denominator == 1:
        if part := read_added_fraction(text, start, number.end):
            # "A million and a half" adds half a million.
            scale = before(_LARGE_SCALE, text, number.end, 8)
            number = Number(
                number.value + part.value * (SCALES[scale[0]] if scale else 1), part.end, "fraction"
            )
        else:
            number = with_denominator(text, number) or with_unit_and_a_half(text, number) or number
    scaled = _with_multipliers(text, number)
    if scaled is not number and (part := read_added_fraction(text, start, scaled.end)):
        # "A dozen and a half" adds half a dozen.
        scaled = scaled._replace(value=scaled.value * (1 + part.value / (number.value or 1)), end=part.end)
    if percent := _PERCENT.match(text, scaled.end):
        return Number(scaled.value / (1000 if percent[1] else 100), percent.end(), "percent")
    if below := _BELOW_ZERO.match(text, scaled.end):
        return Number(-scaled.value, below.end())
    return scaled


def _read_article(text: str, start: int, end: int) -> Number | Skip:
    """Read "a hundred", "a dozen", "a third" or "an hour and a half". The bare article is no quantity."""
    one = Number(_ONE, end)
    if _with_multipliers(text, one) is not one:
        return _read_cardinal(text, start, one)
    number = with_denominator(text, one, is_article=True) or with_unit_and_a_half(text, one)
    if not number or _NO_MULTIPLIER.match(text, number.end):
        return Skip(end)
    return continue_number(text, start, number._replace(kind="word") if number.value == _HALF else number)


def _ends_as_ordinal(text: str, start: int, number: Number) -> bool:
    """Say whether a number is the beginning of "twenty-first" or "one hundred and third"."""
    match = _ORDINAL.match(text, number.end)
    if not match or number.value < 20 or number.value % 10:
        return False
    if match[1] == "second":
        return bool(before(_DEFINITE, text, start))
    return ORDINALS[match[1]] < 10 or not number.value % 100


def _read_cardinal(text: str, start: int, head: Number) -> Number | Skip:
    whole = with_scales(text, head)
    if _ends_as_ordinal(text, start, whole):
        return Skip(whole.end)
    decimal = with_decimals(text, whole)
    if decimal is not whole:
        return continue_number(text, start, decimal)
    number = continue_number(text, start, whole)
    if number.end == start + 3 and number.value == 1 and is_pronoun(text, start, number.end):
        return Skip(number.end)
    return number


def read_english(text: str, start: int, end: int) -> Number | Skip:
    """Read the quantity that begins with the word `text[start:end]`, a match of `START`, or skip the word."""
    word = text[start:end]
    if word in ("a", "an"):
        return _read_article(text, start, end)
    if small := read_small(text, start):
        return _read_cardinal(text, start, small)
    if word in SCALES:
        return _read_cardinal(text, start, Number(_ONE, start))
    if word in ("dozen", "dozens"):
        return Skip(end) if text.startswith("dozens of", start) else Number(Fraction(12), end, "word")
    if _NO_MULTIPLIER.match(text, end) or (word in ("half", "quarter") and before(_NAMED_HALF, text, start)):
        return Skip(end)
    if word == "half":
        return continue_number(text, start, Number(_HALF, end, "word"))
    if word == "quarter":
        return Number(Fraction(1, 4), end, "fraction") if _QUARTER_OF_A_UNIT.match(text, end) else Skip(end)
    return Number(_MULTIPLIERS[word], end, "word")
