"""How long it is from one time of day to another."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mdag import Input
from mdag_solvers.question.clock.times import DAY, HALF_DAY, Time
from mdag_solvers.question.measures.table import UNITS
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.terms import Term, apply, value_of, written

STARTS = re.compile(
    r"(?i)\b(?:start|beg[iau]n|commenc|leav|left|set(?:s|ting)? (?:off|out|sail)|clocks? in|depart|open"
    r"|t(?:ake|akes|ook) off|kick"
    r"|(?:go|goes|went|put|puts)(?: \w+){0,2} in\b|to bed|asleep|get up)|开始|出[发门]|起飞|开门|入睡"
    r"|睡觉|上[课班]|发车"
)
ENDS = re.compile(
    r"(?i)\b(?:end|finish|arriv|reach|clos|land|dock|clocks? out|over\b|done|ready|w[ao]ke|stop"
    r"|final|out\b|be at"
    r"|be there|by\b"
    r"|g[eo]ts? (?:to|there|home|back)|return)|结束|到[达家校站学]|[赶回]到|关门|下[课班]|醒|起床|完"
)
STAYS = re.compile(r"(?i)\b(?:wait|stay|until|stopp?(?:ed|s)? for|spen[dt])|等|停")
_NOW = re.compile(r"(?i)\bnow\b|现在")
_NEXT_DAY = re.compile(r"(?i)\b(?:next|following) (?:day|morning)|tomorrow|第二天|次日|明天")
_RANGE = re.compile(r"(?i) ?(?:to|until|till|and|through|[-—~]|到|至) ?")
_PREPOSITION = re.compile(r"(?i)(?:\b(?:at|from|between|by|until) |[从在于])?\Z")
_STILL_TO_COME = re.compile(r"(?i)\b(?:until|till|before)\b|还[有要]")
_BEFOREHAND = re.compile(r"(?i)\b(?:had|having|although|was (?:due|for)|scheduled|supposed)\b|原定|应该")
_LONGEST_WAIT = 240  # minutes, from an arrival to a departure that is named after it
_HOUR = Input("minute_per_hour", 60)


def clause_of(text: str, time: Time, times: Sequence[Time]) -> str:
    """Return the words that say what happens at a time."""
    start = max([0, *(other.end for other in times if other.end <= time.start)])
    end = min([len(text), *(other.start for other in times if other.start >= time.end)])
    breaks = r"[,;，。；]|\. | and "
    after = re.split(breaks, text[time.end : end])[0]
    before = re.split(r"[，。；]|\. | and ", text[start : time.start])[-1]
    return before + " " + (after if not text.isascii() or _NOW.search(after) or not before.strip() else "")


def _order(text: str, first: Time, second: Time, times: Sequence[Time]) -> tuple[bool, bool]:
    """Say whether the text names the end before the start, and whether its words make that clear."""
    if _RANGE.fullmatch(text, first.end, second.start) or _NEXT_DAY.search(text):
        return False, True
    earlier, later = (clause_of(text, time, times) for time in (first, second))
    if _NOW.search(later):
        return not STARTS.search(earlier) or bool(_STILL_TO_COME.search(text)), True
    period = _period(first, second)
    gap = (second.minutes - first.minutes) % period
    if STARTS.search(earlier) and not ENDS.search(earlier):
        return False, True
    if ENDS.search(earlier) and STARTS.search(later) and not STAYS.search(text) and gap > _LONGEST_WAIT:
        return True, True
    if 2 * gap <= period or (period == HALF_DAY and second.minutes > first.minutes):
        return False, True
    if _BEFOREHAND.search(later):
        return True, True
    return (False, True) if ENDS.search(later) else (gap > period * 3 // 4, False)


def _period(first: Time, second: Time) -> int:
    """Where either half of the day is untold, a time comes round again after twelve hours."""
    return DAY if (first.half and second.half) or "digits" in (first.half, second.half) else HALF_DAY


def is_in_clear_order(text: str, times: Sequence[Time]) -> bool:
    return all(_order(text, a, b, times)[1] for a, b in zip(times[::2], times[1::2], strict=True))


def _span(passage: Passage, first: Time, second: Time, times: Sequence[Time]) -> Term:
    text = passage.text
    if _order(text, first, second, times)[0]:
        first, second = second, first
    start, end = (passage.term_at(time.start, time.end, time.minutes) for time in (first, second))
    gap = second.minutes - first.minutes
    period = _period(first, second)
    if gap >= period and period == HALF_DAY:
        return apply("mod", apply("sub", end, start), Input("minute_per_half_day", HALF_DAY))
    if gap <= 0 or (period == DAY and _NEXT_DAY.search(text, first.end, second.end + 25)):
        turn = period if gap > -period else DAY
        end = apply("add", end, Input("minute_per_day" if turn == DAY else "minute_per_half_day", turn))
    return apply("sub", end, start)


def spans_of(passage: Passage, times: Sequence[Time]) -> list[Term]:
    """Return the minutes from each odd time to the next."""
    return [_span(passage, a, b, times) for a, b in zip(times[::2], times[1::2], strict=True)]


def without(text: str, time: Time) -> tuple[int, int]:
    """Return the span of a time with its preposition."""
    preposition = _PREPOSITION.search(text, max(0, time.start - 9), time.start)
    return preposition.start() if preposition else time.start, time.end


def with_durations(passage: Passage, times: Sequence[Time]) -> Passage:
    """Tell a story with "for 45 minutes" in the place of "from 7:40 to 8:25"."""
    edits, text, is_chinese = [], passage.text, passage.is_chinese
    for first, second, span in zip(times[::2], times[1::2], spans_of(passage, times), strict=True):
        in_hours = value_of(span) % 60 == 0
        span = apply("div", span, _HOUR) if in_hours else span
        number, unit = written(value_of(span)), UNITS["hour" if in_hours else "minute"]
        words = number + unit.chinese if is_chinese else f"{number} {unit.english}"
        if _RANGE.fullmatch(text, first.end, second.start):
            edits.append(
                Edit(without(text, first)[0], second.end, words if is_chinese else f"for {words}", span)
            )
        else:
            edits += [
                Edit(*without(text, first)),
                Edit(*without(text, second), f"经过{words}" if is_chinese else f"after {words}", span),
            ]
    return passage.edited(edits)
