"""Tells whether a question asks for the end of a series of events, or for a stage on the way."""

from __future__ import annotations

import re

from mdag_solvers.question.cues import read_cues

_CLAUSE_START = re.compile(r"[,.;] |[，。；]| and | then ")
_GENERAL = re.compile(
    r"what|when|time|temperature|degrees?|minutes?|hours?|does|will|have|they|then|there|that|with|should|must"
    r"|[气温度]|分钟|小时|[的了是]"
)


def _topics(text: str) -> set[str]:
    """Return the first letters of each word, and each pair of Chinese characters."""
    text = _GENERAL.sub(" ", text.lower())
    return {*re.findall(r"\b([a-z]{4})[a-z]*", text), *re.findall(r"(?=([一-鿿]{2}))", text)}


def asks_for_a_stage(text: str, start: int, last_event: int) -> bool:
    """Say whether the question names something that is told only from `start` to the last event's clause.

    >>> text = "It starts at 9:00. Al reads for 20 minutes and draws for 30. When does he stop reading?"
    >>> asks_for_a_stage(text, text.index("Al"), text.index("30"))
    True
    """
    question = read_cues(text).last_clause
    end = max([start, *(match.end() for match in _CLAUSE_START.finditer(text) if match.end() <= last_event)])
    elsewhere = text[:start] + " " + text[end : max(end, text.lower().rfind(question))]
    return bool(_topics(question) & _topics(text[start:end]) - _topics(elsewhere))
