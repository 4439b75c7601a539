"""Finds the times of day in a text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdag_solvers.quantities import find_quantities

DAY, HALF_DAY = 1440, 720
_HOURS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_MINUTES = {
    "half": 30,
    "quarter": 15,
    "five": 5,
    "ten": 10,
    "twenty": 20,
    "twenty-five": 25,
    "twenty five": 25,
}
_HOUR = rf"\d\d?|{'|'.join(_HOURS)}"
_HALF = (
    r"(?: ?(?P<half>[ap])(?:\.m\.(?= ?[a-z,?)-]|\Z)|\.?m\b))?"
    r"(?: (?:in the |this |that |at |(?=tonight|noon|midnight))"
    r"(?P<period>morning|afternoon|evening|night|tonight|noon|midnight))?"
)
_ENGLISH = re.compile(
    r"(?<![\w:.$£€/])(?:"
    r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?![\d:])(?: ?(?:hours|hrs|h)\b)?"
    r"|\.(?P<dotted>\d\d)(?= ?[ap]\.?m\b))"
    r"|(?<=at )(?P<military>\d{4}) ?(?:hours|hrs|h)\b"
    rf"|(?:a )?(?:(?P<offset>{'|'.join(_MINUTES)})|(?P<counted>\d\d?)(?= minutes| past))"
    rf"(?: minutes)? (?P<way>past|to) (?P<near>{_HOUR})(?![\d:])(?: o'? ?clock)?"
    rf"|(?P<whole>{_HOUR})(?: o'? ?clock|(?= ?[ap]\.?m\b| noon| midnight)"
    r"|(?:(?<=at \d)|(?<=at \d\d))(?= in the (?:morning|afternoon|evening)| at night)"
    r"|(?:(?<=from \d)|(?<=from \d\d))(?= (?:to|until) \d\d?(?::\d\d| ?[ap]\.?m\b)))"
    r"|(?P<named>noon|midday|midnight)"
    rf"){_HALF}(?![a-z])",
    re.IGNORECASE,
)
_NUMERAL = r"\d\d?|[零一二两三四五六七八九十]{1,3}"
_CHINESE = re.compile(
    r"(?P<period>凌晨|早上|早晨|清晨|上午|中午|下午|傍晚|晚上|夜里|夜间|半夜|[早晚](?=\d))?的?"
    rf"(?:差(?P<short>{_NUMERAL})(?P<short_unit>[分刻]))?(?<![\d.:])(?P<hour>{_NUMERAL})"
    rf"(?::(?P<digits>\d\d)(?![\d:])|(?P<mark>[点时])(?:(?P<half>半)|(?P<quarters>[一三])刻|(?P<sharp>[整钟])|差(?P<short_after>{_NUMERAL})分|零?(?P<minute>{_NUMERAL})(?P<unit>分(?!钟))?)?)"
)
_BEFORE_A_TIME = re.compile(r"(?:[从到至在于]|现在是|时间是)\Z")
_AFTER_A_TIME = re.compile("出发|开始|到|至|结束|起飞|从|开[门车出]|关门|上[课班学]|下[课班]|放学")
_NO_CLOCKS = re.compile(r"(?i)\bratios?\b|\bscale|\bscore|\bodds\b|比[是为例值分]|之比|的比|按")


class Time(NamedTuple):
    start: int
    end: int
    minutes: int
    half: (
        str | None
    )  # how the text tells the half of the day: "words", "digits" as in 14:35 or 08:10, or None


def _time(
    match: re.Match[str], hour: int, minute: int, afternoon: bool | None, digits: str = ""
) -> Iterator[Time]:
    if hour > 24 or abs(minute) > 59:
        return
    if afternoon is not None and hour <= 12:
        yield Time(*match.span(), ((hour % 12 + 12 * afternoon) * 60 + minute) % DAY, "words")
    else:
        yield Time(
            *match.span(), hour * 60 + minute, "digits" if hour > 12 or digits.startswith("0") else None
        )


def _english_hour(word: str) -> int:
    return int(word) if word.isdecimal() else _HOURS.index(word.lower()) + 1


def _english(text: str) -> Iterator[Time]:
    for match in _ENGLISH.finditer(text):
        period = (match["period"] or match["named"] or "").lower()
        digits = match["hour"] or (match["military"] or "")[:2]
        hour = _english_hour(digits or match["near"] or match["whole"] or "12")
        minute = int(match["minute"] or match["dotted"] or (match["military"] or "")[2:] or 0)
        if match["way"]:
            is_past = match["way"].lower() == "past"
            if (
                not is_past
                and match["offset"] != "quarter"
                and not re.search(r"(?i)\b(?:at|is|was|it's|until|by|to) \Z", text[: match.start()])
            ):
                continue  # "from five to eleven"
            minute = (_MINUTES.get((match["offset"] or "").lower()) or int(match["counted"])) * (
                1 if is_past else -1
            )
        afternoon = None
        if match["half"] or period:
            small_hours = period.endswith("night") and (hour == 12 or hour < 5)
            afternoon = (
                match["half"].lower() == "p" if match["half"] else period != "morning" and not small_hours
            )
        yield from _time(match, hour, minute, afternoon, digits)


def _chinese_number(word: str) -> int:
    found = () if word.isdecimal() else find_quantities(word.lstrip("零") + "倍")
    return int(found[0].value) if found else int(word) if word.isdecimal() else 0


def _chinese(text: str) -> Iterator[Time]:
    for match in _CHINESE.finditer(text):
        named = ("half", "short_after", "quarters", "sharp", "unit")
        has_minutes = any(match[name] for name in named) or "十" in (match["minute"] or "")
        is_clear = match["mark"] == "点" and (has_minutes or match["hour"].isdecimal())
        in_place = _BEFORE_A_TIME.search(text, 0, match.start()) or _AFTER_A_TIME.match(text, match.end())
        if not (
            match["period"]
            or match["digits"]
            or is_clear
            or (in_place and (has_minutes or not match["minute"]))
        ):
            continue
        hour, minute = (
            _chinese_number(match["hour"]),
            _chinese_number(match["digits"] or match["minute"] or "0"),
        )
        minute += 30 if match["half"] else 15 * _chinese_number(match["quarters"] or "0")
        if match["short"]:
            minute -= _chinese_number(match["short"]) * (15 if match["short_unit"] == "刻" else 1)
        minute -= _chinese_number(match["short_after"] or "0")
        afternoon = None
        if period := match["period"]:
            at_night = ("晚" in period or "夜" in period) and 5 <= hour < 12
            afternoon = (
                at_night
                or period == "下午"
                or (period in ("中午", "上午") and hour == 12)
                or (period == "中午" and hour < 4)
            )
        yield from _time(match, hour, minute, afternoon, match["hour"])


def find_times(text: str, is_chinese: bool) -> list[Time]:
    """Return the times in order.

    >>> [time.minutes for time in find_times("From half past nine to 2:35 pm", False)]
    [570, 875]
    """
    times = list(_chinese(text) if is_chinese else _english(text))
    return [time for time in times if time.half == "words"] if times and _NO_CLOCKS.search(text) else times
