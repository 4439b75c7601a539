"""Gives a problem the instructions and the shared text above it, where they bear on its answer."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.lines import Line
from mdag_solvers.worksheets.documents.references import (
    after_numbers_named,
    numbers_named,
    refers_to_table,
    share_a_subject,
)

NOT_APPLIED = "an instruction above it may change the answer"
SHARED = "it was read together with text above it"
_LEAD_IN = re.compile(r"(?i)\A(?:instructions?|directions?|要求|说明) ?[:：] ?")
_MARKS_IN_BRACKETS = re.compile(r"[(（](?=[^()（）]*\d ?(?:分|marks?|points?))[^()（）]*[)）]")
_NO_EXACT_ANSWER = re.compile(r"(?i)\bestimat|\bapproximat|估[算计一]|\btrue or false\b|判断|对的[打画]")
_NAMES_ROUNDING = re.compile(r"(?i)\bround(?:ing)?\b(?! \d)|近似|四舍五入")
_ROUNDS_THE_ANSWER = re.compile(r"(?i)\b(?:answers?|results?|necessary|needed)\b|得数|结果|商|积|\Around to")
_WANTS_A_FORM = re.compile(
    r"(?i)\banswers? (?:as|in(?! (?:the|your|full|complete|pen|ink|a (?:full|complete)))"
    r"|to(?! the (?:following|questions)))\b|(?:结果|得数|答案)[用写化]"
)
_CHANGES_A_SUM = re.compile(
    r"(?i)\d|\b(?:as an?|as (?:decimal|fraction|percent|mixed)\w*|convert|change|double|halve|half|square"
    r"|cube|reciprocal|opposite|inverse|remainders?|factori[sz]e|factor|expand|slope|gradient|intercepts?"
    r"|area|perimeter|volume|mean|median|mode|range|compare|order(?! of operations)|sum of|product of)\b"
    r"|[化写]成|改写|倒数|相反数|余数|比较|比值|因式|面积|周长|体积"
)
_EACH = re.compile(
    r"(?i)\b(?:each(?: of (?:these|the following))?|these|the following)"
    r"(?: (?:mixed |improper |whole )?(?!(?:to|as|in|into|by|when|if|for)\b)[a-z]+)?(?: below)?"
    r"|下[列面]的?各?(?:[分小]数|百分数|数|题|式)"
)
_ALL_ANSWERS = re.compile(r"(?i)\b(?:all (?:of )?|each |every )(?:your |the )?(?:final )?answers?\b")
_TO_THE_CENT = re.compile(r"(?i)nearest (?:cent|penny|dollar)\b")
_MONEY = re.compile(r"(?i)[£€]|\$\s?\d|\b(?:dollars?|cents?|pounds?|pence|money|costs?|price)\b")
_PI = re.compile(r"(?i)π|\bpi\b|圆周率")
_ROUND_THINGS = re.compile(r"(?i)circ[lu]|radius|diameter|cylind|sphere|cone|π|圆|[半直]径|球")


class Instructed(NamedTuple):
    """`used` are the lines that went into the text. `doubt_unless_exact` holds only for a model's answer."""

    text: str
    used: Sequence[Line] = ()
    doubt: str = ""
    doubt_unless_exact: str = ""


def _sentences(text: str) -> list[str]:
    """Return the sentences of a line that are more than routine."""
    text = _MARKS_IN_BRACKETS.sub("", _LEAD_IN.sub("", text))
    patterns = (cues.ROUNDING, _NO_EXACT_ANSWER, re.compile(r"(?i)\bas an? |mixed number"))
    return [
        sentence
        for sentence in cues.sentences(text)
        if not cues.ROUTINE.search(sentence) or any(pattern.search(sentence) for pattern in patterns)
    ]


def changes_a_sum(text: str) -> bool:
    """Say whether a text is an instruction that wants something other than a sum's plain value."""
    patterns = (cues.ROUNDING, _NO_EXACT_ANSWER, _NAMES_ROUNDING, _WANTS_A_FORM, _CHANGES_A_SUM)
    orders = filter(cues.is_instruction, _sentences(text))
    return any(pattern.search(order) for order in orders for pattern in patterns)


def _applied_to_maths(order: str, maths: str) -> str:
    """Put a number or a sum into an order.

    >>> _applied_to_maths("Write each fraction as a decimal.", "3/4 = ___")
    'Write 3/4 as a decimal.'
    """
    maths = cues.without_blank(maths)
    if "=" not in maths and _EACH.search(order):
        whole = f"({maths})" if cues.is_sum(maths) and "=" not in order else maths
        return _EACH.sub(lambda _: whole, order, count=1)
    return f"{order.rstrip('.:。：')}: {maths}"


def _with_order(found: Instructed, own: str, order: str) -> Instructed:
    """`own` is the problem as it stands, and `found` is what it has become so far."""
    is_amount = cues.is_maths(own) and not cues.is_sum(own)
    appended = found._replace(text=f"{found.text}\n{_ALL_ANSWERS.sub('your answer', order)}")
    if _NO_EXACT_ANSWER.search(order):
        return found._replace(doubt=NOT_APPLIED)
    if _PI.search(order) and not cues.ROUNDING.search(order):
        return appended if _ROUND_THINGS.search(own) and not re.search(r"3\.14|22/7", own) else found
    if _TO_THE_CENT.search(order) and not is_amount and not _MONEY.search(found.text):
        return found
    if cues.ROUNDING.search(order) and not (is_amount and found.text == own):
        return appended if _ROUNDS_THE_ANSWER.search(order) else appended._replace(doubt=NOT_APPLIED)
    if _WANTS_A_FORM.search(order) and not is_amount:
        return appended._replace(doubt_unless_exact=NOT_APPLIED)
    if cues.is_maths(own) and found.text != own and changes_a_sum(order):
        return found._replace(doubt=NOT_APPLIED)
    if cues.is_maths(own) and found.text == own and (is_amount or changes_a_sum(order)):
        return found._replace(text=_applied_to_maths(order, own), doubt_unless_exact=NOT_APPLIED)
    if not cues.asks(own) and found.text == own:  # "A square of side 4 cm" below "Find the area of each."
        return appended._replace(doubt=SHARED)
    return found._replace(doubt=NOT_APPLIED) if _NAMES_ROUNDING.search(order) else found


def _with_topic(found: Instructed, topic: str) -> Instructed:
    """Below a heading such as "Rounding to the nearest ten", a bare sum may not want its exact value."""
    is_inexact = any(pattern.search(topic) for pattern in (_NO_EXACT_ANSWER, _NAMES_ROUNDING, cues.ROUNDING))
    return found._replace(doubt=NOT_APPLIED) if is_inexact and cues.is_maths(found.text) else found


def _facts(line: Line) -> list[str]:
    if line.is_data:
        return [line.text]
    sentences = map(after_numbers_named, _sentences(line.text))
    return [one for one in sentences if one and not cues.is_instruction(one) and not _PI.search(one)]


def _needs(own: str, story: str) -> bool:
    if cues.is_maths(own):  # "2x + 1" below "Let x = 3."
        return "=" in story and bool(re.search("[a-z]", own)) and "=" not in cues.without_blank(own)
    lacks_numbers = cues.count_numbers(own) < 2 and not re.search(r"\d ?[-+×÷*/%]", own)
    return lacks_numbers or share_a_subject(own, story) or refers_to_table(own)


def _with_facts(own: str, lines: Sequence[Line], is_named: bool) -> Instructed:
    """Facts above a problem are put before it if they name its number, or if it seems to need them."""
    story = "\n".join(fact for line in lines for fact in _facts(line))
    if not cues.count_numbers(story) or not (is_named or _needs(own, story)):
        return Instructed(own)
    return Instructed(f"{story}\n{own}", [*filter(_facts, lines)], "" if is_named else SHARED)


def lines_for(number: int, above: Sequence[Line]) -> tuple[list[Line], bool]:
    """Leave out what is said to be for other problems. Also returns whether this one is named."""
    lines: list[Line] = []
    is_named, is_for_others = False, False
    for line in above:
        if (named := numbers_named(line.text)) and number:
            is_for_others = number not in named
            is_named = is_named or not is_for_others
        if not is_for_others:
            lines.append(line)
    return lines, is_named


def instructed(own: str, heading: str, above: Sequence[Line], is_named: bool) -> Instructed:
    """Return a problem's text with what it needs from its section's heading and the lines above it."""
    found = _with_facts(own, above, is_named)
    topics = []
    for line in (*reversed(above), Line("", heading)):  # the nearest order comes first
        for sentence in [] if line.is_data else map(after_numbers_named, _sentences(line.text)):
            is_about_rounding = cues.ROUNDING.search(sentence) or _NAMES_ROUNDING.search(sentence)
            if not sentence or (is_about_rounding and cues.ROUNDING.search(found.text)):
                continue
            is_order = cues.is_instruction(sentence) or _PI.search(sentence)
            if is_order or (cues.ROUNDING.search(sentence) and _ROUNDS_THE_ANSWER.search(sentence)):
                changed = _with_order(found, own, sentence)
                found = changed if changed.text == found.text else changed._replace(used=[*found.used, line])
            else:
                topics.append(sentence)
    return _with_topic(found, " ".join(topics))
