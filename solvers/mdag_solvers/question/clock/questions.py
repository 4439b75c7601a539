"""Reads a question that has times of day in it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mdag_solvers.question.clock.moments import clock_style, shifted, within_a_day
from mdag_solvers.question.clock.spans import is_in_clear_order, spans_of, with_durations, without
from mdag_solvers.question.clock.times import DAY, Time, find_times
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.measures.factors import converted
from mdag_solvers.question.measures.mentions import Mention, find_mentions
from mdag_solvers.question.measures.table import CALENDAR, UNITS
from mdag_solvers.question.parts import sentences
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.stages import asks_for_a_stage
from mdag_solvers.question.task import Task
from mdag_solvers.question.terms import ANSWER, Term, apply, total, value_of
from mdag_solvers.question.tidying import tidied

_CLOCK_SYSTEM = r"(?:12|24)[ -]?(?:hour(?: clock| time| format)?|小?时[计记]时法|小时制)"
_ASKS_A_TIME = re.compile(
    r"(?i)\bwhat time\b|(?:\A|[.,?] )when (?:does|do|did|will|is|was|should|must|would|can)\b"
    r"|\b(?:latest|earliest)\b(?! \w+ of)"
    r"|\b(?:find|give|state|what is|what's|what was|work out) (?:the|his|her|its) "
    r"(?:(?:new|finish\w*|end\w*|start\w*|arrival|departure|landing) time|time (?:of|at|when|now))"
    rf"|{_CLOCK_SYSTEM}|几点|几时(?!间)|什么时[候刻间]|何时|时刻是|\( \)时\( \)分"
    r"|\d:\d\d(?: ?[ap]m)? [-+] \d+ ?[hm]"
)
_ASKS_HOW_LONG = re.compile(
    r"(?i)\bhow (?:long|much time|many (?:more )?(?:hours|minutes|seconds))\b"
    r"|\b(?:duration|elapsed|time taken|journey time)\b"
    r"|\bin (?:hours|minutes)\b|多[长少]时间|多久|(?:多少|几|\( \))个?(?:小时|分|时|秒)"
)
_REPEATS = re.compile(
    r"(?i)\b(?:each|every|per|daily|weeks?|weekly|weekdays?|weekends?|months?|years?|days"
    r"|\w+day (?:to|through)|both|lunch break)\b|每[^天]|一[周个]|星期"
)
_OTHER_CLOCKS = re.compile(
    r"(?i)(?<!same )time zone|\b(?:GMT|UTC|[ECP][SD]T|local time)\b"
    r"|(?:minutes?|hours?) (?:fast|slow|ahead|behind)|时差|[快慢]了?\d"
)
_WEEKDAY = re.compile(
    r"(?i)\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:星期|周)[一二三四五六日天]|\d+[日号]"
)
_ONE_OF_SEVERAL = re.compile(r"(?i)\b(?:third|fourth|fifth|sixth|last)\b|第.[节班次]")
_IN_ALL = re.compile("(?i)altogether|total|in all|共|[全一每]天")
_BREAK = re.compile(
    r"(?i)\b(?:breaks?|interval|intermission|lunch|rests?|rested|stop(?:s|ped)?|paused?)\b|休息|停"
)
_EACH = re.compile(r"(?i)\b(?:each|every|per|weeks?|days)\b|每")
_WITHOUT_BREAKS = re.compile(
    r"(?i)\b(?:work|actual|play|driv|mov|walk|stud|rid|not counting|exclud|paid)|实际|工作|行驶"
)
_UNREAD = "the rules could not read its times of day"
_MINUTE = UNITS["minute"]


def _blanked(passage: Passage, times: Sequence[Time]) -> Passage:
    """Return the passage with spaces in the place of its times, so that no digit of one is a quantity."""
    passage = passage.edited(Edit(time.start, time.end, " " * (time.end - time.start)) for time in times)
    return passage.sub(_CLOCK_SYSTEM, lambda match: " " * len(match[0]))


def _durations(mentions: Sequence[Mention]) -> list[Mention]:
    return [m for m in mentions if m.numbers and m.unit.family == "time" and m.unit.name not in CALENDAR]


def _are_all(durations: Sequence[Mention], rest: Passage) -> bool:
    """Say whether there are durations, and no other numbers."""
    return bool(durations) and all(
        any(m.start <= q.start < m.end for m in durations) for q in rest.quantities
    )


def _how_long(passage: Passage, span: Term, mentions: Sequence[Mention], doubt: str | None) -> Task:
    asked = [m.unit for m in mentions if m.role == "asked" and m.unit.family == "time"]
    unit = asked[-1] if asked else UNITS["hour"] if value_of(span) % 60 == 0 else _MINUTE
    form = AnswerForm(unit.word(passage.is_chinese))
    return Task(passage, converted(span, _MINUTE, unit), form=form, doubt=doubt)


def _after_a_story(passage: Passage, time: Time, question: str, is_a_journey: bool) -> Task:
    """A solver works out how long it all takes."""
    text = passage.text
    term, is_clear = shifted(passage, time, [], ANSWER, question)
    asks = "一共需要多少分钟？" if passage.is_chinese else " How many minutes does it take?"
    end = len(text) - len(question) if time.end <= len(text) - len(question) else len(text)
    story = tidied(passage[:end].edited([Edit(*without(text, time))]) + asks)
    return Task(story, conversion=within_a_day(term), doubt=None if is_clear and is_a_journey else _UNREAD)


def _what_time(passage: Passage, time: Time, rest: Passage, mentions: Sequence[Mention]) -> Task:
    question = re.split("，|, (?=wh|at wh)", sentences(passage)[-1].text)[-1]
    durations = _durations(mentions)
    if not rest.quantities and not durations:
        doubt = None if re.search(_CLOCK_SYSTEM, passage.text) else _UNREAD
        return Task(passage, passage.term_at(time.start, time.end, time.minutes), doubt=doubt)
    if not _are_all(durations, rest) or _REPEATS.search(passage.text) or _ONE_OF_SEVERAL.search(question):
        has_a_distance = any(mention.unit.family == "length" for mention in mentions)
        return _after_a_story(passage, time, question, has_a_distance and len(rest.quantities) == 2)
    minutes = total(duration.in_units(_MINUTE) for duration in durations)
    term, is_clear = shifted(passage, time, durations, minutes, question)
    doubt = None if is_clear else "it is unclear whether the time lies before or after"
    if len(durations) > 1 and asks_for_a_stage(
        passage.text, min(time.end, durations[0].start), durations[-1].start
    ):
        doubt = "it may ask for a time on the way, and not for the last one"
    return Task(passage, term if 0 <= value_of(term) < DAY else within_a_day(term), doubt=doubt)


def _task(passage: Passage, times: Sequence[Time]) -> Task | None:
    text, unread = passage.text, Task(passage, doubt=_UNREAD)
    rest = _blanked(passage, times)
    mentions, asks_how_long = find_mentions(rest), _ASKS_HOW_LONG.search(text)
    if _ASKS_A_TIME.search(text) and not (asks_how_long and len(times) > 1):
        if len(times) > 1:
            return unread
        form = AnswerForm(style=clock_style(times[0], text))
        return _what_time(passage, times[0], rest, mentions)._replace(form=form)
    has_only_times = not rest.quantities and not any(mention.numbers for mention in mentions)
    if not asks_how_long and not any(m.per or m.unit.name in ("hour", "minute", "second") for m in mentions):
        return unread if has_only_times and re.search(r"\d [-+] \d", text) else None
    if not has_only_times and len({time.minutes for time in times}) == 1:
        return None  # one moment, however often it is named
    if len(times) % 2:
        return unread if len(times) > 1 or has_only_times else None
    doubt = None if is_in_clear_order(text, times) else "it is unclear which time comes first"
    if asks_how_long and has_only_times and not _REPEATS.search(text):
        is_one_sum = len(times) == 2 or _IN_ALL.search(text)
        return _how_long(passage, total(spans_of(passage, times)), mentions, doubt) if is_one_sum else unread
    durations = _durations(mentions)
    if (
        asks_how_long
        and len(times) == 2
        and _are_all(durations, rest)
        and _BREAK.search(text)
        and not _EACH.search(text)
    ):
        breaks = total(duration.in_units(_MINUTE) for duration in durations)
        doubt = (
            doubt
            if _WITHOUT_BREAKS.search(sentences(passage)[-1].text)
            else "it is unclear whether the breaks count"
        )
        return _how_long(passage, apply("sub", spans_of(passage, times)[0], breaks), mentions, doubt)
    # Solvers have not learnt timetables, nor spans with other spans inside them.
    is_hard = len(times) > 2 or (asks_how_long and durations and _BREAK.search(text))
    return Task(tidied(with_durations(passage, times)), doubt=_UNREAD if is_hard else doubt)


def read_clocks(passage: Passage) -> Task | None:
    """Return None for a text that has no times of day, or does not compute with them."""
    text = passage.text
    times = find_times(re.sub(_CLOCK_SYSTEM, lambda match: " " * len(match[0]), text), passage.is_chinese)
    if not times:
        return Task(passage, doubt=_UNREAD) if re.search(r"(?i)what time|几点", text) else None
    if (task := _task(passage, times)) is None:
        return None
    spans_days = task.direct is not None and len(times) <= 2 and len(set(_WEEKDAY.findall(text))) > 1
    return task._replace(doubt=_UNREAD) if spans_days or _OTHER_CLOCKS.search(text) else task
