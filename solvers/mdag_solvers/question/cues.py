"""Reads from a problem's words what kind of answer it expects."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

_FOR_A_NUMBER = (
    r"\b(?:how (?:many|much|long|far|old|fast|tall|high|wide|deep|heavy|big)|what"
    r"|when (?:does|do|did|will|is|should))\b"
    r"|多少|(?<![十好])几(?![何乎十])|多[长远高重久大]|什么时|呢(?![子绒大料])"
)
ASKS_FOR_A_NUMBER = re.compile(_FOR_A_NUMBER, re.IGNORECASE)
ASKS = re.compile(
    rf"{_FOR_A_NUMBER}|(?<![要需追])求|计算|解方程"
    r"|\b(?:find|calculate|work out|compute|determine|evaluate|solve|simplify|convert|express|write"
    r"|round(?! of))\b",
    re.IGNORECASE,
)
_SHARE = re.compile(
    r"分之几|百分之多少|多少 ?%|\)%|率|比值|浓度|几折|几成"
    r"|\b(?:what|which) (?:fraction|percent|part)|\brate\b"
)
_PERCENT = re.compile(r"per ?cent|%|百分")
_CLAUSE_END = re.compile(r"[.,] ?(?=\D)|[。，]")
_ABOUT_NUMBERS = re.compile(
    r"\b(?:numbers?(?! of\b)|integers?|equations?|roots?|temperatures?)\b"
    r"|方程的|解方程|代数式|温度|气温|[整实奇偶负倒]数|相反数|[某两这个]数(?![量目])"
)
_POSITIVE_NUMBERS = re.compile(r"\b(?:positive|natural|digits?)\b|正(?:整|奇|偶|实)?数|自然数|位数")
_SIGNED_SCALE = re.compile(
    r"\b(?:temperature|thermometer|how (?:cold|warm)|balance|account|elevation|altitude|sea level|position"
    r"|net|result|(?:final|new|total|his|her|their) score|number line)\b"
    r"|气温|温度|℃|摄氏度|余额|结余|海拔|得分|结果"
)
_SIZE_OF_A_GAP = re.compile(
    r"\b(?:difference|range|by how|how far|how (?:many|much)\b.*\b(?:more|less|fewer|[a-z]+er than|colder"
    r"|warmer|rise|fall|drop|increase|decrease|owe))\b|差|[高低升降]了?(?:多少|几)"
)


class Cues(NamedTuple):
    asks_share: bool  # a fraction, a rate or a percentage
    asks_percent: bool
    asks_signed: bool  # a place on a scale that goes below zero, such as a temperature
    is_about_numbers: bool  # and not about lengths or counts
    says_positive: bool
    last_clause: str  # in lower case


@lru_cache(maxsize=64)
def read_cues(text: str) -> Cues:
    """Return the cues of a problem.

    >>> read_cues("It is 2°C and falls by 9°C. What is the temperature now?").asks_signed
    True
    """
    text = text.lower()
    last_clause = _CLAUSE_END.split(text.rstrip(" .。"))[-1]
    return Cues(
        asks_share=bool(_SHARE.search(text)),
        asks_percent=bool(_PERCENT.search(last_clause)),
        asks_signed=bool(_SIGNED_SCALE.search(last_clause)) and not _SIZE_OF_A_GAP.search(last_clause[:500]),
        is_about_numbers=bool(_ABOUT_NUMBERS.search(text)),
        says_positive=bool(_POSITIVE_NUMBERS.search(text)),
        last_clause=last_clause,
    )
