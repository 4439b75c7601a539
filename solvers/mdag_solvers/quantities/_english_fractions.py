"""English fractions in words, told apart from ordinals ("a third pipe") and coins ("three quarters")."""

import re
from fractions import Fraction

from ._digits import read_fraction
from ._english_cardinals import CARDINALS, SCALES, read_small
from ._records import Number
from ._text import before

_IRREGULAR = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
ORDINALS = _IRREGULAR | {
    re.sub("y$", "ie", word) + "th": value
    for word, value in (CARDINALS | SCALES).items()
    if value and value not in _IRREGULAR.values()
}
_PARTS = ORDINALS | {"half": 2, "halve": 2, "quarter": 4}
_TENS = "|".join(word for word, value in CARDINALS.items() if value >= 20)

_UNIT = (
    r"(?:(?:second|minute|hour|day|week|month|year|decade|mile|yard|(?:kilo|centi)?met(?:er|re)|lit(?:er|re)"
    r"|cup|pint|quart|gallon|(?:tea|table)spoon|pound|ounce|(?:kilo)?gram|kilo|ton|acre|lap|tank|turn)s?"
    r"|inch(?:es)?|foot|feet|century)\b"
)
_DENOMINATOR = re.compile(
    rf"(?P<joint>-| - |\s{{1,2}})(?:(?P<tens>{_TENS})[ -]|one-(?=hundredth|thousandth))?"
    rf"(?P<part>{'|'.join(_PARTS)})(?P<plural>s?)(?![a-z])"
)
_OF_A_WHOLE = re.compile(r" (?:of|as|the|that|an?|his|her|its|their|full|empty|off)\b")
_MEASURED = re.compile(rf"[ -]{_UNIT}")
_NO_NOUN = re.compile(
    r"\s{0,2}(?:[^\sa-z\d-]|\Z)| (?:more|less|fewer|\w{1,9}er than|is|are|was|were|ha(?:ve|s|d)|will|go|goes"
    r"|went|to|on|in|for|from|by|and|or|but|each|what|due|left|remains?)\b"
)
_RANKED_NOUN = re.compile(r"[ -](?:grade|place|prize|class|floor|year student)|-[a-z]")
_COINS = re.compile(r"\b(?:dimes?|nickels?|penn(?:y|ies)|coins?|cents?|costs?|pays?|paid)\b")
_AND = re.compile(r"[ -]and[ -](an?(?=[ -]))?")
_UNIT_AND_A_HALF = re.compile(rf" {_UNIT} and a (half|quarter)\b(?![ -]{_UNIT}|-)")
_TWO_OPERANDS = re.compile(r"\b(?:between|(?:sum|product|difference|ratio|average) of|add|multiply) \Z")
_OF_THE_REST = re.compile(r" of (?:the|them|those|what|his|her|their)\b| as\b")


def _is_fraction(text: str, count: Fraction, match: re.Match[str], is_article: bool) -> bool:
    part, end, is_hyphenated = match["part"], match.end(), "-" in match["joint"]
    if part in ("first", "second") and not match["tens"]:
        return False
    if part in ("half", "halve"):
        return count == 1 if part == "half" else is_hyphenated
    if is_hyphenated:
        return True
    if part == "quarter":
        if _OF_A_WHOLE.match(text, end) or _MEASURED.match(text, end):
            return count <= 3
        return count == 1 and not _COINS.search(text, max(0, end - 60), end + 60)
    if match["plural"]:
        return part != "second"
    if _OF_A_WHOLE.match(text, end):
        return True
    if is_article:
        return bool(_NO_NOUN.match(text, end))
    return count == 1 and not _RANKED_NOUN.match(text, end)


def with_denominator(text: str, count: Number, *, is_article: bool = False) -> Number | None:
    """Read the "thirds" of "two thirds", given the count before it."""
    match = _DENOMINATOR.match(text, count.end)
    if not match or not _is_fraction(text, count.value, match, is_article):
        return None
    denominator = CARDINALS.get(match["tens"], 0) + _PARTS[match["part"]]
    return Number(count.value / denominator, match.end(), "fraction")


def read_added_fraction(text: str, start: int, end: int) -> Number | None:
    """Read the "and a half" or "and 2/3" after the whole number `text[start:end]`."""
    joint = _AND.match(text, end)
    if not joint or before(_TWO_OPERANDS, text, start):
        return None
    part = read_fraction(text, joint.end())
    if not part:
        count = Number(Fraction(1), joint.end()) if joint[1] else read_small(text, joint.end())
        match = _DENOMINATOR.match(text, count.end) if count else None
        if not count or not match or match["tens"] or match["part"] in ("first", "second"):
            return None
        part = Number(count.value / _PARTS[match["part"]], match.end(), "fraction")
    return part if part.value < 1 and not _OF_THE_REST.match(text, part.end) else None


def with_unit_and_a_half(text: str, count: Number) -> Number | None:
    """Read the rest of "an hour and a half" or "two miles and a quarter"."""
    match = _UNIT_AND_A_HALF.match(text, count.end)
    return Number(count.value + Fraction(1, _PARTS[match[1]]), match.end(), "fraction") if match else None
