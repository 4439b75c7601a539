"""The mean, median, mode or range of the one list in a Chinese story.

NS-Solver's trees have no operator of many operands, so the Chinese model can't write these itself.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from mdag_solvers.quantities import Quantity
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.terms import Term, apply

_FEWEST = 3
_STATISTICS = {"中位数": "median", "众数": "mode", "极差": "range", "平均": "mean"}
_NAME = re.compile("|".join(_STATISTICS))
_NAMED = "(?:中位数|众数|极差|平均(?:[数值分]|成绩|得分|身高|体重|气温|温度|年龄))"
_ASKED = re.compile(rf"{_NAMED}(?:约?[是为]|等于)? ?(?:多少|几|\( *\)|_|[?？。]?\Z)|求[^,，。]*{_NAMED}")
_GAP = re.compile(r"([^\W\d]{0,3}?|[℃°]) ?[、,，;；和] ?")  # the unit, and then a comma
# With any of these, the statistic is of other numbers than the list's, or they have weights.
_NOT_THE_LIST = re.compile(
    r"去掉|除去|删|[增添]|加[上入了]|减|扩大|缩小|[改错漏]|[比占权总共]|其[余他中]|另|剩|[前后][\d一二两三四五六七八九]"
    r"|标准|基准|记[为作]|超[过出]|不足|[正负]数|[奇偶质合]数|倒数|平方(?!米|[千厘分]米)|绝对值|各有|频数"
    r"|最[高低大小](?!气温|温度)|…|(?<![A-Za-z\d ])[a-z](?![A-Za-z])|[、,，] ?[A-Za-z(□?]"
)
_COUNTED = re.compile("[个名位人天次户组件棵只场]")


def _lists(passage: Passage) -> list[Sequence[Quantity]]:
    """Return the runs of numbers that only commas and one unit part."""
    runs: list[list[Quantity]] = []
    unit = None
    for quantity in passage.quantities:
        gap = _GAP.fullmatch(passage.text, runs[-1][-1].end, quantity.start) if runs else None
        if gap and unit in (None, gap[1]):
            runs[-1].append(quantity)
            unit = gap[1]
        else:
            runs.append([quantity])
            unit = None
    return [run for run in runs if len(run) >= _FEWEST]


def read_statistic(passage: Passage) -> Term | None:
    """Return it, if the text asks for one statistic and says nothing that changes the list.

    >>> read_statistic(Passage.of("三人分别读了4本、9本、6本书，中位数是多少？")).operator
    'median'
    """
    text, names = passage.text, _NAME.findall(passage.text)
    if len(names) != 1 or not _ASKED.search(text) or _NOT_THE_LIST.search(text):
        return None
    if len(lists := _lists(passage)) != 1:
        return None
    statistic, numbers = _STATISTICS[names[0]], lists[0]
    for other in passage.quantities:
        # Such as the 50 of a 50 m race. A mean might be over that many, though.
        only_names = other.start < numbers[0].start and not _COUNTED.match(text, other.end)
        if not (other in numbers or other.value == len(numbers) or (only_names and statistic != "mean")):
            return None
    terms = [passage.term_of(number) for number in numbers]
    if statistic == "range":
        return apply("sub", apply("max", *terms), apply("min", *terms))
    return apply(statistic, *terms)
