"""Reads how a question wants its answer written."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from mdag_solvers.question.cues import read_cues
from mdag_solvers.question.units import unit_of

# A clock is written as 2:35 pm, as 14:35, or as 2:35 where the text does not tell the half of the day.
Style = Literal["percent", "mixed", "fraction", "ratio", "decimal", "clock12", "clock24", "clock"]
_STYLES: dict[Style, re.Pattern[str]] = {
    "percent": re.compile(
        r"what (?:is the |was the )?per ?cent|(?:as an?|in|to an?|into an?) percent"
        r"|(?:find|calculate|out|is) (?:the|his|her|its) percent"
        r"|百分之(?:几|多少)|(?:多少|几|\( \)|_) ?%|百分[数比率]|(?<![概频效速功])率(?:大约)?[是为]?"
        r"(?:多少|\( \))|(?:求|它的)\w{0,9}(?<![概频效速功])率|浓度[是为]多少"
    ),
    "mixed": re.compile("mixed (?:number|fraction)|带分数"),
    "fraction": re.compile(r"\bfraction\b|p/q|lowest terms|几分之几|分数|比值|probability|概率"),
    "decimal": re.compile(r"(?:as|to|into) an? decimal|小数"),
}


class AnswerForm(NamedTuple):
    unit: str | None = None
    style: Style | None = None
    places: int | None = None  # the decimal places that it was rounded to


def read_form(text: str) -> AnswerForm:
    """Return the form that a question asks for.

    >>> read_form("3 of 8 pens are red. What fraction is red?").style
    'fraction'
    """
    question = read_cues(text).last_clause[-300:]
    style = next((style for style, cue in _STYLES.items() if cue.search(question)), None)
    return AnswerForm(None if style == "percent" else unit_of(text), style)
