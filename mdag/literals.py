"""Exact number literals: `-3`, `0.25`, `7/2`, `1e6`."""

from __future__ import annotations

import math
import re
from fractions import Fraction

from mdag.errors import DomainError, LimitError, quote
from mdag.limits import MAX_DIGITS

NAMED_CONSTANTS = ("pi", "e")
DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_LITERAL = re.compile(rf"([-+]?{DECIMAL})(?:[eE]([-+]?[0-9]+)|\s*/\s*([0-9]+))?")
RECURRING = r"[0-9]*+\.(?:\([0-9]++\)|[0-9]++(?:\.\.\.|…))"  # 0.(3) or 0.1666...
_TOO_LARGE: int = 10**MAX_DIGITS

_MOST_REPEATED_DIGITS = 100


def fits(value: Fraction) -> bool:
    """Say whether the numerator and the denominator are within the digit limit."""
    return abs(value.numerator) < _TOO_LARGE and value.denominator < _TOO_LARGE


def parse_literal(text: str) -> Fraction | None:
    """Return the exact value of a literal, or None if the text is not one.

    >>> parse_literal("0.1"), parse_literal("-7/2"), parse_literal("x")
    (Fraction(1, 10), Fraction(-7, 2), None)
    """
    match = _LITERAL.fullmatch(text)
    if match is None:
        return None
    mantissa, exponent, denominator = match.groups("")
    if max(len(mantissa) - 2, len(denominator)) <= MAX_DIGITS and len(exponent.lstrip("+-")) <= 4:
        if denominator and int(denominator) == 0:
            raise DomainError(f"{quote(text)} divides by zero")
        value = Fraction(mantissa)
        if denominator:
            value /= int(denominator)
        elif exponent:
            value *= Fraction(10) ** int(exponent)
        if fits(value):
            return value
    raise LimitError(f"the number {quote(text)} has more than {MAX_DIGITS:,} digits")


def repeating(before: str, period: str) -> Fraction:
    """Return the decimal that begins as `before`, which has a point, and then repeats `period` for ever.

    >>> repeating("0.1", "6")
    Fraction(1, 6)
    """
    start, once = (parse_literal(f"0{text}") or Fraction(0) for text in (before, before + period))
    return start + (once - start) / (1 - Fraction(1, 10 ** len(period)))


def parse_recurring(text: str) -> Fraction | None:
    """Return the value of a match of RECURRING, or None if no digits before its dots repeat.

    Of several periods, the one that explains the most digits wins.

    >>> parse_recurring("2.(45)"), parse_recurring("0.122122..."), parse_recurring("3.14159...")
    (Fraction(27, 11), Fraction(122, 999), None)
    """
    if text.endswith(")"):
        return repeating(*text[:-1].split("("))
    whole, _, decimals = text.rstrip(".…").partition(".")
    # Read backwards, the repeats come first, and the last of them may be cut short.
    backwards, best, explained = decimals[::-1][:_MOST_REPEATED_DIGITS], 0, 0
    for length in range(1, len(backwards) // 2 + 1):
        reach = next(
            (i for i in range(length, len(backwards)) if backwards[i] != backwards[i - length]), None
        )
        reach = len(backwards) if reach is None else reach
        if reach >= 2 * length and reach > explained:
            best, explained = length, reach
    return repeating(f"{whole}.{decimals[:-best]}", decimals[-best:]) if best else None


def format_decimal(value: Fraction, most_places: int = MAX_DIGITS // 2) -> str | None:
    """Write a value as a terminating decimal, or return None if it has no short enough one."""
    if value.denominator == 1:
        return str(value.numerator)
    twos = (value.denominator & -value.denominator).bit_length() - 1
    fives = round(math.log(value.denominator >> twos, 5))
    places = max(twos, fives)
    if places > most_places or 5**fives << twos != value.denominator:
        return None
    scaled = abs(value.numerator) * 10**places // value.denominator
    if scaled >= _TOO_LARGE:
        return None
    digits = str(scaled).rjust(places + 1, "0")
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}"


def format_literal(value: Fraction | str) -> str:
    """Write a number so that it parses back exactly. A name stays as it is.

    >>> format_literal(Fraction(5, 4)), format_literal(Fraction(1, 3))
    ('1.25', '1/3')
    """
    return value if isinstance(value, str) else format_decimal(value, 6) or str(value)


def token_operand(token: str) -> Fraction | str:
    """Return a literal's value, or else the token itself, which is then a name."""
    value = parse_literal(token)
    return token if value is None else value
