"""English whole numbers and decimals in words, and the scale words that follow any number."""

import re
from fractions import Fraction

from ._digits import check_length, read_decimal
from ._records import Number
from ._text import before

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
CARDINALS = {word: value for value, word in enumerate(_SMALL.split())}
CARDINALS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)} | {"fourty": 40}
SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
DIGIT_WORD = "|".join(_SMALL.split()[1:10])

_CARDINAL = re.compile(rf"({'|'.join(CARDINALS)})(?![a-z])")
# In "twenty five-dollar bills" the hyphen binds five to dollar; in "twenty two-thirds" to thirds.
_UNITS = re.compile(rf"(?:-| - |\s{{1,2}}(?![a-z]+-[a-z]))({DIGIT_WORD})(?![a-z])")
_SCALE = re.compile(rf"(?:\s{{0,2}}|-)({'|'.join(SCALES)})(?:s(?! of| place| digit))?(?![a-z])")
_JOINT = re.compile(r"(?:,?\s{1,2}|-)(and[ -])?")
_COMPOUND = re.compile(r"-[a-z]")
_BETWEEN = re.compile(r"\bbetween (?:(?! and )[a-z -]){0,25}\Z")
_SECOND_AND = re.compile(r"[a-z -]{0,30} and ")
_POINT = re.compile(rf" point((?: (?:zero|oh|{DIGIT_WORD})(?![a-z]))++)(?!-[a-z])")
_POINT_TENS = re.compile(r" point ")


def read_small(text: str, start: int) -> Number | None:
    """Read a whole number below a hundred."""
    match = _CARDINAL.match(text, start)
    if not match:
        return None
    value = CARDINALS[match[1]]
    if value >= 20 and (units := _UNITS.match(text, match.end())):
        return Number(Fraction(value + CARDINALS[units[1]]), units.end())
    return Number(Fraction(value), match.end())


def _read_remainder(text: str, start: int, scale: int) -> Number | None:
    """Read what is added after a scale word, unless it starts a number of its own."""
    joint = _JOINT.match(text, start)
    if not joint:
        return None
    in_words = read_small(text, joint.end())
    head = in_words or (None if joint[1] else read_decimal(text, joint.end()))
    if not head:
        return None
    rest = with_scales(text, head, below=scale)
    if not 0 < rest.value < scale or (rest is head and not in_words):
        return None
    if joint[0][0] == "," and (scale == 100 or (rest is head and not joint[1])):
        return None
    if rest is head and _COMPOUND.match(text, rest.end) and joint[0] == " " and head.value < 10:
        return None
    following = _SCALE.match(text, rest.end)
    if following and (scale > 100 or SCALES[following[1]] == 100):
        return None
    if joint[1] and before(_BETWEEN, text, start) and not _SECOND_AND.match(text, rest.end):
        return None
    return rest


def with_scales(text: str, number: Number, *, below: int = 10**15) -> Number:
    """Extend a number over the scale words and remainders after it: 2 -> "two thousand and five".

    Returns `number` itself if no scale word smaller than `below` follows.
    """
    last = 1
    while (match := _SCALE.match(text, number.end)) and last < (scale := SCALES[match[1]]) < below:
        is_whole = number.value.denominator == 1
        number, last = Number(number.value * scale, match.end()), scale
        if is_whole and (rest := _read_remainder(text, number.end, scale)):
            number = Number(number.value + rest.value, rest.end)
    return number


def with_decimals(text: str, whole: Number) -> Number:
    """Extend a number over "point one four" or "point twenty-five"."""
    if match := _POINT.match(text, whole.end):
        digits, end = "".join(str(CARDINALS.get(word, 0)) for word in match[1].split()), match.end()
    elif (match := _POINT_TENS.match(text, whole.end)) and (pair := read_small(text, match.end())):
        digits, end = str(pair.value), pair.end
    else:
        return whole
    check_length(len(digits))
    return Number(whole.value + Fraction(int(digits), 10 ** len(digits)), end)
