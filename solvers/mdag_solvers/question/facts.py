"""What a constant that the text does not state is likely to stand for."""

from __future__ import annotations

import re
from fractions import Fraction

from mdag import Operand

_ANIMALS = "legs|feet|paws|脚|腿|足"
_FACTS = [
    (Fraction(value), re.compile(cue, re.IGNORECASE), meaning)
    for value, cue, meaning in [
        ("7", "week|周|星期", "the days in a week"),
        ("12", "inch|英寸", "the inches in a foot"),
        ("12", "year|annual|年", "the months in a year"),
        ("3", "yards", "the feet in a yard"),
        ("24", "hour|小时|昼夜", "the hours in a day"),
        ("30", "month|月", "the days in a month"),
        ("52", "year|年", "the weeks in a year"),
        ("365", "year|年", "the days in a year"),
        ("60", "minute|分钟|秒|小时", "the minutes in an hour, or seconds in a minute"),
        ("3600", "second|秒", "the seconds in an hour"),
        ("100", "percent|%|百分", "the whole, in percent"),
        ("100", r"\bcents?\b", "the cents in a dollar"),
        ("100", r"centim|\bcm\b|厘米", "the step between two metric units"),
        ("1000", r"kilo|milli|\b(?:km|kg|ml|mm)\b|千米|千克|吨|毫", "the step between two metric units"),
        ("2", f"(?:hen|chicken|duck|bird|鸡|鸭).*(?:{_ANIMALS})", "the legs of an animal"),
        ("4", f"(?:rabbit|cow|goat|pig|dog|horse|sheep|兔).*(?:{_ANIMALS})", "the legs of an animal"),
        ("0.05", "nickel", "the value of a coin"),
        ("0.1", "dimes", "the value of a coin"),
        ("0.25", "quarters", "the value of a coin"),
        ("3.14", "", "an approximation of π"),
    ]
]


def meaning_of(constant: Operand, text: str) -> str | None:
    """Say what a constant stands for, where the text has a cue for it."""
    return next(
        (meaning for value, cue, meaning in _FACTS if value == constant and cue.search(text[:2000])), None
    )
