"""Marks against a key that is one of a few choices: an option's letter, yes or no, a sign or a weekday."""

from __future__ import annotations

import re

from mdag_solvers.marking.amounts import RIGHT, WRONG, Mark

_LEAD = re.compile(
    r"(?:(?:the|my) )?(?:answer|ans)(?: is|:)? |it(?: is|'s) |答案?[:是为] ?|(?:option|choice) |选择?"
)
_LETTERS = re.compile(r"\(?[a-h][.)]?(?: ?(?:[,;、&和]|and| ) ?\(?[a-h][.)]?)*")
_RUN_OF_LETTERS = re.compile(r"(?=..)a?b?c?d?e?")
_WITH_TEXT = re.compile(r"\(?([a-h])[.)、] ?(?!m\b)(.+)")
_LATER_LETTER = re.compile(r"(?<![a-z])[b-h][.)、]")
# The choices of each kind, each by its spellings.
_KINDS = (
    ("yes|y|true|t|是|对|正确|√|✓|✔", "no|n|false|f|否|不是|错|不对|错误|×|✗|✘"),
    ("<|less than|小于", ">|greater than|more than|大于", "=|equal|equals|equal to|等于"),
    ("odd|奇数|单数", "even|偶数|双数"),
    ("prime|质数|素数", "composite|合数"),
    ("acute|锐角", "right angle|直角", "obtuse|钝角", "reflex"),
    (
        "mon|monday|星期一|周一",
        "tue|tues|tuesday|星期二|周二",
        "wed|wednesday|星期三|周三",
        "thu|thur|thurs|thursday|星期四|周四",
        "fri|friday|星期五|周五",
        "sat|saturday|星期六|周六",
        "sun|sunday|星期日|星期天|周日",
    ),
)
_CHOICES = {
    spelling: (kind, choice)
    for kind, choices in enumerate(_KINDS)
    for choice, spellings in enumerate(choices)
    for spelling in spellings.split("|")
}


def _bare(text: str) -> str:
    while lead := _LEAD.match(text):
        text = text[lead.end() :]
    return text.rstrip(".。! ")


def _letters(text: str) -> set[str]:
    is_letters = _LETTERS.fullmatch(text) or _RUN_OF_LETTERS.fullmatch(text)
    return set(re.findall("[a-h]", text.replace("and", ""))) if is_letters else set()


def split_option(text: str) -> tuple[set[str], str]:
    """Return the letters of the options that a text names, and the rest of it. The text is in lower case.

    >>> split_option("(b) 84 cm"), split_option("(a) 12 (b) 18")
    (({'b'}, '84 cm'), (set(), '(a) 12 (b) 18'))
    """
    if letters := _letters(_bare(text)):
        return letters, ""
    match = _WITH_TEXT.fullmatch(_bare(text))
    if match and not _LATER_LETTER.search(match[2]):
        return {match[1]}, match[2]
    return set(), text


def mark_choice(answer: str, key: str) -> Mark | None:
    """Return None unless both are choices of one kind. Both texts are in lower case."""
    given, true = _CHOICES.get(_bare(answer)), _CHOICES.get(_bare(key))
    if given and true and given[0] == true[0]:
        return RIGHT if given == true else WRONG
    return None
