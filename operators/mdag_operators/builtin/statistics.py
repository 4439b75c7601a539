"""Operators that take a list of numbers: totals, averages and shares."""

from __future__ import annotations

import statistics
from functools import cmp_to_key, reduce
from typing import Any

from mdag import DomainError
from mdag_operators.builtin.arithmetic import larger_term, smaller_term
from mdag_operators.builtin.phrases import of_all
from mdag_operators.declaration import operator
from mdag_operators.values import Value, compare, is_zero, normalise, same, sign


def _sum(*terms: Any) -> Any:
    return reduce(lambda a, b: a + b, terms)


def _middle(ordered: list[Any]) -> Any:
    half = len(ordered) // 2
    return ordered[half] if len(ordered) % 2 else (ordered[half - 1] + ordered[half]) / 2


def _median_by_exchanges(*terms: Any) -> Any:
    """Sort with a fixed series of exchanges, since an expansion can't branch."""
    ordered = list(terms)
    for end in range(1, len(ordered)):
        for place in range(end, 0, -1):
            pair = ordered[place - 1 : place + 1]
            ordered[place - 1 : place + 1] = smaller_term(*pair), larger_term(*pair)
    return _middle(ordered)


def _splits_in_halves(*values: Value) -> bool:
    *terms, result = values
    sides = [sign(term - result) for term in terms]
    return 2 * max(sides.count(-1), sides.count(1)) <= len(terms)


def _is_commonest(*values: Value) -> bool:
    *terms, result = values
    return all(terms.count(term) < terms.count(result) for term in terms if term != result)


@operator(
    name="sum",
    commutative=True,
    wording=lambda *terms: " + ".join(terms),
    latex=lambda *terms: rf"\left({' + '.join(terms)}\right)",
    expansion=_sum,
    laws=[lambda *v: is_zero(reduce(lambda rest, term: rest - term, v[:-1], v[-1]))],
    templates=["Let {result} be the sum of {0}, {1} and {2}.", "What do {0}, {1}, {2} and {3} add up to?"],
)
def total(a: Value, b: Value, *more: Value) -> Value:
    """Return the sum of two or more values."""
    return reduce(lambda so_far, term: normalise(so_far + term), (a, b, *more))


@operator(
    commutative=True,
    wording=of_all("the mean of {}", "{} 的平均数"),
    expansion=lambda *terms: _sum(*terms) / len(terms),
    laws=[lambda *v: is_zero(sum(term - v[-1] for term in v[:-1]))],
    templates=[
        "Let {result} be the mean of {0}, {1} and {2}.",
        "Four pupils score {0}, {1}, {2} and {3} points. What is their average score?",
    ],
)
def mean(a: Value, b: Value, *more: Value) -> Value:
    """Return the average of two or more values."""
    return total(a, b, *more)[0] / (2 + len(more))


@operator(
    commutative=True,
    wording=of_all("the median of {}", "{} 的中位数"),
    expansion=_median_by_exchanges,
    laws=[_splits_in_halves],
    oracle=lambda *terms: statistics.median(terms),
    templates=[
        "Let {result} be the median of {0}, {1} and {2}.",
        "Plants are {0}, {1}, {2} and {3} cm tall. What is the median height?",
    ],
)
def median(a: Value, b: Value, *more: Value) -> Value:
    """Return the middle one of two or more values in order, or the mean of the middle two."""
    return _middle(sorted((a, b, *more), key=cmp_to_key(compare)))


@operator(
    commutative=True,
    wording=of_all("the mode of {}", "{} 的众数"),
    domain=lambda *terms: len(statistics.multimode(terms)) == 1,
    ranges=dict.fromkeys(("a", "b", "more"), (1, 6)),
    laws=[_is_commonest],
    templates=["Let {result} be the mode of {0}, {1}, {2} and {3}."],
)
def mode(a: Value, b: Value, *more: Value) -> Value:
    """Return the commonest of two or more values. Raises DomainError if several are as common."""
    groups: list[list[Value]] = []
    for value in sorted((a, b, *more), key=cmp_to_key(compare)):
        if groups and same(groups[-1][0], value):
            groups[-1].append(value)
        else:
            groups.append([value])
    groups.sort(key=len, reverse=True)
    if len(groups) > 1 and len(groups[0]) == len(groups[1]):
        raise DomainError("no one value is the commonest")
    return groups[0][0]


def _shares(whole: Any, *parts: Any) -> list[Any]:
    return [whole * part / _sum(*parts) for part in parts]


def _keeps_total_and_ratio(*values: Value) -> bool:
    count = len(values) // 2
    whole, parts, results = values[0], values[1 : count + 1], values[count + 1 :]
    pairs = list(zip(parts, results, strict=True))
    return same(sum(results), whole) and all(same(a * y, b * x) for a, x in pairs for b, y in pairs)


@operator(
    inputs=lambda n: n + 2,
    outputs=lambda n: n + 1,
    wording={
        "en": lambda whole, *parts: f"{whole} shared in the ratio {' : '.join(parts)}",
        "zh": lambda whole, *parts: f"{whole} 按 {' : '.join(parts)} 分配",
    },
    expansion=_shares,
    laws=[_keeps_total_and_ratio],
    templates=[
        "Let {result1} and {result2} be the shares of {0} in the ratio {1}:{2}.",
        "Share {0} in the ratio {1}:{2}:{3}.",
    ],
)
def share(whole: Value, *parts: Value) -> list[Value]:
    """Share a whole in the ratio of two or more parts. Raises DomainError if these add up to zero."""
    if is_zero(all_parts := total(*parts)[0]):
        raise DomainError("the parts add up to zero")
    return [whole * part / all_parts for part in parts]
