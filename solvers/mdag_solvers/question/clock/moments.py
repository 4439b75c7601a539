"""The time of day that lies some while before or after another."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mdag import Input
from mdag_solvers.question.clock.spans import ENDS, STARTS, STAYS, clause_of
from mdag_solvers.question.clock.times import DAY, Time
from mdag_solvers.question.forms import Style
from mdag_solvers.question.measures.mentions import Mention
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.terms import Term, apply

_BACK_FROM = re.compile(r"(?i) (?:before|earlier than|prior to) \Z")
_ON_FROM = re.compile(r"(?i) (?:after|later than|from|past) \Z")
_EARLIER = re.compile(r"(?i) (?:ago|earlier|early|before)\b(?! than)|[以之]?前")
_LATER = re.compile(r"(?i) (?:later|late|after|from now)\b(?! than)|[以之]?后")
_SUBTRACTS = re.compile(r"(?i)(?:-|minus|提前了?|早到?了?) ?\Z")
_ADDS = re.compile(r"(?i)(?:\+|plus|delayed by|postponed by|be in|推迟了?|晚点了?|再过|经过) ?\Z")
_ASKS_THE_PLAN = re.compile(
    r"(?i)\b(?:due|scheduled|supposed|planned|originally|now)\b|原定|原计划|应该|现在"
)
_DEADLINE = re.compile(
    r"(?i)\blatest\b|\b(?:should|must|need to|have to) .*(?:leave|set off|start|check in|arrive)"
    r"|\bby what time|最[晚迟]"
)
_SOMETHING_BETWEEN = re.compile(r"(?i)\b(?:break|next|second|then|interval|recess)\b|休息|下一|第二(?!天)")


def _is_forward(text: str, time: Time, durations: Sequence[Mention], question: str) -> bool | None:
    """Return None where the words do not settle it."""
    given = clause_of(text, time, [time])
    asks_the_start = STARTS.search(question) and not ENDS.search(question)
    is_from_the_end = (
        ENDS.search(given) and not STARTS.search(given) and asks_the_start and not STAYS.search(text)
    )
    if _DEADLINE.search(question) or (is_from_the_end and not _SOMETHING_BETWEEN.search(text)):
        return False
    directions = set()
    for duration in durations:
        if duration.end <= time.start:
            between = text[duration.end : time.start]
            if _BACK_FROM.fullmatch(between) or _ON_FROM.fullmatch(between):
                return bool(_ON_FROM.fullmatch(between)) if len(durations) == 1 else None
        before, is_aside = text[: duration.start], text[time.end : duration.start] in (", ", "，")
        earlier = _EARLIER.match(text, duration.end) or _SUBTRACTS.search(before)
        later = _LATER.match(text, duration.end) or _ADDS.search(before)
        if (earlier or later) and (
            duration.start < time.start or (is_aside and text.isascii()) or _ASKS_THE_PLAN.search(question)
        ):
            return None
        directions.add(False if earlier else True if later else None)
    if directions == {False} or directions == {True}:
        return directions.pop()
    if False in directions or re.search(r"(?i)\bthan\b|比", text):
        return None
    if STAYS.search(text) and ENDS.search(given) and not ENDS.search(question):
        return True if re.search(r"(?i)\bleave|离开", question) else None
    if ENDS.search(given) and not STARTS.search(given) and not ENDS.search(question):
        return None if _SOMETHING_BETWEEN.search(text) else False
    if STARTS.search(given) and STARTS.search(question):
        return None
    return True if STARTS.search(given) or (ENDS.search(question) and not ENDS.search(given)) else None


def shifted(
    passage: Passage, time: Time, durations: Sequence[Mention], by: Term, question: str
) -> tuple[Term, bool]:
    """Return the new time, and whether the text is clear about the direction."""
    is_forward = _is_forward(passage.text, time, durations, question)
    start = passage.term_at(time.start, time.end, time.minutes)
    return apply("sub" if is_forward is False else "add", start, by), is_forward is not None


def within_a_day(term: Term) -> Term:
    return apply("mod", term, Input("minute_per_day", DAY))


def clock_style(time: Time, question: str) -> Style:
    if asked := re.search(r"(12|24)[ -]?(?:hour|小?时)", question):
        return "clock24" if asked[1] == "24" else "clock12"
    return "clock12" if time.half == "words" else "clock24" if time.half else "clock"
