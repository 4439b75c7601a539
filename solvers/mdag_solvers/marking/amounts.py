"""Compares one value of an answer with one of a key."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import Literal, NamedTuple

from mdag.literals import format_decimal
from mdag_operators import Value, same
from mdag_operators.values import normalise, to_fraction
from mdag_solvers.question.answers import Amount
from mdag_solvers.question.measures.factors import converted, factor
from mdag_solvers.question.measures.table import MONEY, UNITS
from mdag_solvers.question.terms import value_of
from mdag_solvers.question.units import singular

_USUAL_FACTORS = (3, 7, 10, 12, 16, 24, 60, 100, 1000, 10_000, 1_000_000)
_NEAR = Fraction(3, 100)


class Mark(NamedTuple):
    """`mark` is "right", "wrong", "review" or "blank". `reason` is empty where it is plain."""

    mark: Literal["right", "wrong", "review", "blank"]
    reason: str = ""


class Demands(NamedTuple):
    """What a teacher asks beyond the value, or allows short of it."""

    require_unit: bool = False
    simplest: bool = False
    absolute: Fraction = Fraction(0)
    relative: Fraction = Fraction(0)
    may_want_whole: bool = False  # a solver's key of 3.5 may be one where the teacher wants 4 buses


RIGHT, WRONG = Mark("right"), Mark("wrong")


def _is_equal(given: Value, true: Value, demands: Demands) -> bool:
    """A long decimal may have passed through a spreadsheet's float."""
    if same(given, true):
        return True
    a, b = to_fraction(given), to_fraction(true)
    noise = abs(b) / 10**12 if a.denominator > 1 or b.denominator > 1 else 0
    return abs(a - b) <= max(noise, demands.absolute, demands.relative * abs(b))


def _is_rounded(short: Value, full: Value) -> bool:
    """Say whether one value is the other, rounded or cut off."""
    decimal = format_decimal(short, 12) if isinstance(short, Fraction) else None
    if decimal is None:
        return False
    short_by = (abs(to_fraction(full)) - abs(short)) * 10 ** len(decimal.partition(".")[2])  # in last places
    return bool(short * to_fraction(full) >= 0 and -0.5 <= short_by < 1)


def _is_the_key_rounded(value: Value, key: Value, demands: Demands) -> bool:
    """A small whole number, such as 3 for 3.5 or 1 for 3/4, is another answer and not a rounded one."""
    is_far = abs(to_fraction(value) - to_fraction(key)) > abs(to_fraction(key)) * _NEAR
    if is_far and to_fraction(value).denominator == 1 and not demands.may_want_whole:
        return False
    return _is_rounded(value, key)


def _in_unit_of(answer: Amount, key: Amount) -> Value | None:
    """Return None where the two measure different things."""
    assert answer.unit and key.unit
    families = [(one.unit and one.unit.family, one.per and one.per.family) for one in (answer, key)]
    if families[0] != families[1]:
        return None
    if answer.unit.family == "temperature" and answer.unit != key.unit:
        return value_of(converted(to_fraction(answer.value), answer.unit, key.unit))
    per = factor(key.per, answer.per) if key.per and answer.per else 1
    return normalise(answer.value * factor(answer.unit, key.unit) * per)


def _other_things(answer: Amount, key: Amount) -> Mark:
    """Mark an answer whose unit can't be converted to the key's."""
    assert answer.unit and key.unit
    families = {answer.unit.family, key.unit.family}
    if (
        families <= MONEY
        or families == {"time", "months"}
        or {answer.unit.name, key.unit.name} == {"lb", "pound"}
    ):
        return Mark("review", "the answer's unit can't be compared with the key's")
    if answer.unit == key.unit and same(answer.value, key.value) and not (answer.per and key.per):
        return Mark("review", "the answer or the key lacks the second unit of a rate")
    return Mark("wrong", "the unit is wrong")


def _is_simplest(text: str) -> bool:
    fractions = re.findall(r"(\d+) ?/ ?(\d+)", text)
    is_reduced = all(math.gcd(int(a), int(b)) == 1 and b != "1" for a, b in fractions)
    radicands = [int(number) for number in re.findall(r"(?:√|sqrt)\(?(\d{1,6})", text)]
    has_a_square = any(
        number % (k * k) == 0 for number in radicands for k in range(2, math.isqrt(number) + 1)
    )
    return is_reduced and not has_a_square and not re.search(r"\d ?[-+×*÷] ?\d+(?![\d/√π])", text)


def _right_but_for_its_form(answer: Amount, key: Amount, demands: Demands) -> Mark:
    key_has_unit, has_unit = (bool(one.unit or one.is_percent or one.noun) for one in (key, answer))
    if demands.require_unit and key_has_unit and not has_unit:
        return Mark("wrong", "the unit is missing")
    if demands.simplest and not _is_simplest(answer.text):
        return Mark("wrong", "it is not in its simplest form")
    if answer.is_percent and not key.is_percent and abs(to_fraction(key.value)) > 2:  # 2500% for 25
        return Mark("review", "the answer is a percentage, and the key may be one too")
    nouns = {singular(one.noun).removesuffix("s") for one in (answer, key)}
    is_other = (
        key_has_unit
        and has_unit
        and not (answer.unit and key.unit)
        and (len(nouns) > 1 or answer.is_percent != key.is_percent)
    )
    if is_other and not (nouns & {"degree", "°", "度"} and (answer.unit or key.unit or len(nouns) > 1)):
        return Mark("review", "the answer names another unit")
    return RIGHT


def _may_be_in_another_unit(answer: Amount, key: Amount) -> bool:
    ratio = to_fraction(answer.value) / to_fraction(key.value) if key.value else 0
    if answer.is_percent:
        return not key.is_percent and ratio == Fraction(1, 100)
    if key.unit and not answer.unit and key.unit.family in ("time", *MONEY):  # 75 for $0.75
        others = (unit for unit in UNITS.values() if unit.family == key.unit.family and unit != key.unit)
        return any(ratio == factor(key.unit, unit) for unit in others)
    has_a_word = (answer.unit and not key.unit) or (
        answer.noun and singular(answer.noun) != singular(key.noun)
    )
    return bool(has_a_word and ratio and max(ratio, 1 / ratio) in _USUAL_FACTORS)


def compare_amounts(answer: Amount, key: Amount, demands: Demands) -> Mark:
    readings = [answer.value]
    if answer.unit and key.unit:
        if (value := _in_unit_of(answer, key)) is None:
            return _other_things(answer, key)
        readings = [value]
    elif key.is_percent and not answer.is_percent:  # 25 or 0.25, for 25%
        readings.append(answer.value / 100)
    demands = demands._replace(absolute=demands.absolute / 100) if key.is_percent else demands
    if any(_is_equal(value, key.value, demands) for value in readings):
        return _right_but_for_its_form(answer, key, demands)
    scales = [100 if answer.is_percent else 1, 100]  # the second reading is always a percentage
    if any(
        _is_the_key_rounded(value * scale, key.value * scale, demands)
        for value, scale in zip(readings, scales, strict=False)
    ):
        return Mark("review", "the answer is the key, rounded")
    if "." in key.text and any(
        _is_rounded(key.value, value) and not format_decimal(to_fraction(value), 2) for value in readings
    ):
        return Mark("review", "the key is the answer, rounded")
    if (
        answer.unit != key.unit
        and answer.unit
        and key.unit
        and _is_rounded(answer.value, _in_unit_of(key, answer))
    ):
        return Mark("review", "the answer is the key, converted and rounded")
    return (
        Mark("review", "the answer may be in another unit") if _may_be_in_another_unit(answer, key) else WRONG
    )
