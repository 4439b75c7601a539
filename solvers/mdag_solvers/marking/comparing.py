"""Compares an answer with a key, where each may be several values, a ratio, a remainder or a time."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from mdag_solvers.marking.amounts import RIGHT, WRONG, Demands, Mark, compare_amounts
from mdag_solvers.question.answers import Amount, Written
from mdag_solvers.question.clock.times import DAY, HALF_DAY
from mdag_solvers.question.measures.table import UNITS

_WORST_FIRST = ("wrong", "review", "right")
_MOST_IN_ANY_ORDER = 6
_OTHER_FORM = Mark("review", "the answer is written in another form than the key")


def _rank(mark: Mark) -> int:
    return _WORST_FIRST.index(mark.mark)


def _in_order(answers: Iterable[Amount], keys: Sequence[Amount], demands: Demands) -> Mark:
    return min((compare_amounts(a, k, demands) for a, k in zip(answers, keys, strict=True)), key=_rank)


def _ratios(answer: Written, key: Written, demands: Demands) -> Mark:
    given, true = ([amount.value for amount in one.amounts] for one in (answer, key))
    pairs = list(zip(given, true, strict=False))
    if len(given) != len(true) or any(given) != any(true):
        return WRONG
    if any(a * y != b * x for a, x in pairs for b, y in pairs):
        return WRONG
    if answer.time and key.time and given != true:
        return Mark("review", "they are equal as ratios, and not as times")
    is_simplest = all(value.denominator == 1 for value in given) and math.gcd(*map(int, given)) == 1
    return Mark("wrong", "it is not in its simplest form") if demands.simplest and not is_simplest else RIGHT


def _times(answer: Written, key: Written, demands: Demands) -> Mark:
    assert answer.time and key.time
    if (answer.time.minutes - key.time.minutes) % (DAY if answer.time.half and key.time.half else HALF_DAY):
        return WRONG
    lacks_its_half = demands.require_unit and key.time.half and not answer.time.half
    return Mark("wrong", "am or pm is missing") if lacks_its_half else RIGHT


def _as_duration(written: Written, other: Written) -> Written:
    """Beside a duration, 1:30 is an hour and a half; or a minute and a half, beside seconds."""
    unit = other.amounts[0].unit
    if (
        written.kind != "ratio"
        or not written.time
        or len(other.amounts) > 1
        or not unit
        or unit.family != "time"
    ):
        return written
    smaller = UNITS["second" if unit.name == "second" else "minute"]
    return Written((Amount(Fraction(written.time.minutes), unit=smaller),))


def _values(answer: Written, key: Written, demands: Demands) -> Mark:
    given, true = answer.amounts, key.amounts
    if len(true) == 1 and len({amount.value for amount in given}) == 1:  # said twice
        return min((compare_amounts(amount, true[0], demands) for amount in given), key=_rank)
    if len(given) == 1 and key.kind == "choices" and not any(amount.name for amount in true):  # 1/2 or 0.5
        marks = [compare_amounts(given[0], amount, demands) for amount in true]
        if all(compare_amounts(amount, true[0], Demands()) == RIGHT for amount in true):
            return max(marks, key=_rank)
        if all(mark.mark == "wrong" for mark in marks):
            return WRONG
    if len(given) != len(true):
        return Mark("review", "the answer has more or fewer numbers than the key")
    names = [amount.name for amount in true]
    is_named = len(true) > 1 and all(names) and len(set(names)) == len(names)
    if is_named and {amount.name for amount in given} == set(names):
        return _in_order(sorted(given, key=lambda amount: names.index(amount.name)), true, demands)
    as_written = _in_order(given, true, demands)
    if as_written == RIGHT or "point" in (answer.kind, key.kind) or len(true) > _MOST_IN_ANY_ORDER:
        return as_written if len(true) <= _MOST_IN_ANY_ORDER or as_written == RIGHT else _OTHER_FORM
    best = max((_in_order(order, true, demands) for order in itertools.permutations(given)), key=_rank)
    if best == RIGHT and is_named:
        return Mark("review", "the answer does not say which value is which")
    if best == RIGHT and len(true) > 2 and key.kind != "choices":  # it may be a sequence, or a list to sort
        return Mark("review", "the answer has the key's values in another order")
    return best


def compare(answer: Written, key: Written, demands: Demands) -> Mark:
    answer, key = _as_duration(answer, key), _as_duration(key, answer)
    kinds = {answer.kind, key.kind}
    if answer.time and key.time:
        as_times = _times(answer, key, demands)
        return _ratios(answer, key, demands) if as_times == WRONG and kinds == {"ratio"} else as_times
    if kinds == {"ratio"}:
        return _ratios(answer, key, demands)
    if kinds & {"ratio", "time"}:
        return _OTHER_FORM
    if "remainder" in kinds:
        same_size = len(answer.amounts) == len(key.amounts)
        in_order = _in_order(answer.amounts, key.amounts, demands) if same_size else _OTHER_FORM
        return in_order if in_order == RIGHT or kinds == {"remainder"} else _OTHER_FORM
    return _values(answer, key, demands)
