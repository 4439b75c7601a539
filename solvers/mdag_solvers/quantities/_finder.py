"""One pass over the text that hands each possible start of a number to its reader."""

import re
from functools import lru_cache

from . import _chinese, _english
from ._digits import SUPERSCRIPTS, VULGAR, read_digits, read_superscript
from ._records import Number, Quantity, Skip
from ._rules import RULES, RULES_VERSION
from ._signs import sign_start
from ._text import fold

_START = re.compile(
    rf"(?P<digits>[\d{VULGAR}]|(?<![\w.)\]%\"'”])\.(?=\d)|\((?= ?\d++ ?/)|\\(?=[dt]?frac))"
    rf"|(?P<superscript>[⁻{SUPERSCRIPTS}])"
    rf"|(?P<english>{_english.START})"
    rf"|(?P<chinese>{_chinese.START})"
)


def _read(text: str, match: re.Match[str]) -> Number | Skip:
    start, end = match.span()
    if match.lastgroup == "english":
        return _english.read_english(text, start, end)
    if match.lastgroup == "chinese":
        return _chinese.read_chinese(text, start, end)
    if match.lastgroup == "superscript":
        return read_superscript(text, start)
    number = read_digits(text, start)
    if isinstance(number, Skip):
        return number
    if not text[number.end : number.end + 2].isascii():
        number = _chinese.continue_number(text, start, number)
    return _english.continue_number(text, start, number)


def find_quantities(text: str, *, rules: int = RULES_VERSION) -> tuple[Quantity, ...]:
    """Return the quantities of an English or Chinese text, in order and without overlap, in linear time.

    `rules` is their version, by default the newest. No text raises an error, but for a LimitError where
    a number has more than 1,000 digits.

    >>> [(q.text, str(q.value)) for q in find_quantities("The 3rd jar holds 2¾ cups, twice as much.")]
    [('2¾', '11/4'), ('twice', '2')]
    >>> [(q.text, str(q.value)) for q in find_quantities("一共3万5千元，打八折。")]
    [('3万5千', '35000'), ('八折', '4/5')]
    """
    if rules not in RULES:
        raise ValueError(f"rules must be from 1 to {RULES_VERSION}, not {rules!r}")
    return _scan(text, rules)


@lru_cache(maxsize=8)  # the question's rules and the solver each need the same text's
def _scan(text: str, rules: int) -> tuple[Quantity, ...]:
    folded = fold(text)
    unit = _chinese.asked_scale(folded)
    found: list[Quantity] = []
    position = 0
    while match := _START.search(folded, position):
        added = (reader(text, folded, match.start()) for reader in RULES[rules])
        number = next(filter(None, added), None) or _read(folded, match)
        position = number.end
        if isinstance(number, Skip):
            continue
        start = match.start()
        value, end, kind = _chinese.in_unit(folded, start, number, unit) if unit else number
        sign = sign_start(folded, found[-1].end if found else 0, start, position)
        if sign is not None:
            start, value = sign, -abs(value)
        found.append(Quantity(f"q{len(found)}", text[start:end], start, end, value, kind))
    return tuple(found)
