"""Decides whether a line belongs to the item above it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.items import Item
from mdag_solvers.worksheets.documents.lines import Label, Line
from mdag_solvers.worksheets.documents.references import (
    numbers_named,
    refers_back,
    refers_to_picture,
    refers_to_table,
    share_a_subject,
)

_ABOUT_SEVERAL = re.compile(r"(?i)\b(?:each|these|following|answers|problems|questions)\b|下[列面]|各题|以下")
_ABOUT_ONE = re.compile(r"(?i)\b(?:your|the) (?:answer|work(?:ing)?|reasoning)\b")
_PRONOUN = re.compile(r"(?i)\A(?:\w+ ){0,4}(?:he|she|they)\b|\A(?:如果)?[他她]")
_PLAIN_NUMBERS = ("1", "1.", "1)", "1.1")  # the styles that may number either problems or parts
_OF_PARTS = ("(1)", "①")  # the styles of numbers that stand below others


def _next_labelled(ahead: Sequence[Line]) -> Line | None:
    return next((line for line in ahead if line.label and line.label.kind != "bullet"), None)


def _goes_on(label: Label, item: Item) -> bool:
    return label.style in item.last_parts and item.last_parts[label.style] + 1 == label.value


def is_part(line: Line, item: Item) -> bool:
    """Say whether a line with a label is a part of an item, or one of its options."""
    label, own = line.label, item.label
    assert label is not None
    is_in_turn = label.value == 1 or _goes_on(label, item)
    if own is None:
        is_of_a_part = label.kind == "letter" or (label.style in _OF_PARTS and not item.asks)
        return _goes_on(label, item) or (is_of_a_part and is_in_turn and cues.count_numbers(item.text) > 0)
    if label.style == own.style:
        if label == own and not line.text and item.last_parts:  # the 2 of "2b"
            return True
        return is_in_turn and line.depth > item.lines[0].depth + 1  # 9. and 10. may be set flush right
    if label.kind == "letter":
        return True
    if label.kind != "number" or own.kind == "letter" or not is_in_turn:
        return False
    if line.depth > item.lines[0].depth + 1 or _goes_on(label, item):
        return True
    if label.style in _OF_PARTS:
        return own.style not in _OF_PARTS or label.style == "①"
    is_whole = cues.is_problem(item.text) and not cues.is_instruction(item.text)
    has_own_story = cues.is_sum(line.text) or len(cues.sentences(line.text)) > 1
    return label.style in _PLAIN_NUMBERS and own.style not in _OF_PARTS and not (is_whole and has_own_story)


def is_section(line: Line, item: Item | None, ahead: Sequence[Line]) -> bool:
    """Say whether a line with a label is a heading, as "二、应用题" and "B. Fractions" are."""
    label, text = line.label, line.text
    assert label is not None
    if cues.is_problem(text) and not (cues.is_instruction(text) or cues.is_heading(text)):
        return False
    following = _next_labelled(ahead)
    after = following.label if following else None
    if label.kind == "section":
        return not cues.is_a_story(text) or cues.is_instruction(text)
    if label.style == "A":
        is_first_of_several = after is not None and (after.style, after.value) == ("A", label.value + 1)
        is_option = item is not None and (_goes_on(label, item) or (label.value == 1 and is_first_of_several))
        return not is_option and (cues.is_heading(text) or cues.is_instruction(text))
    if after is None or after.kind != "number":
        return False
    if label.style == "Exercise 1":
        return after.style not in (label.style, *_OF_PARTS) and not cues.is_a_story(text)
    return line.is_heading and cues.is_heading(text) and after.style not in _OF_PARTS and after.value == 1


def _is_its_instruction(line: Line, item: Item, following: Line | None) -> bool:
    if _ABOUT_SEVERAL.search(line.text) or (line.after_gap and item.label is None):
        return False
    if _ABOUT_ONE.search(line.text) or not cues.count_numbers(item.text):
        return True
    if following and cues.is_maths(following.text) and not cues.is_a_story(item.text):
        return False
    restarts = following is not None and following.label is not None and following.label.value == 1
    introduces = following is not None and (refers_to_picture(line.text) or refers_to_table(line.text))
    return not (restarts or introduces or line.after_gap)


def _is_another_question(line: Line, item: Item) -> bool:
    """Say whether a question is about the item's story, and has none of its own."""
    numbers, is_related = cues.count_numbers(line.text), share_a_subject(line.text, item.text)
    has_story = len(cues.sentences(line.text)) > 1 or line.text.count("，") > 1
    if item.label:
        is_short = numbers < 2 or refers_back(line.text)
        return is_short or (is_related and not (has_story and line.after_gap))
    if line.after_gap or has_story:
        return numbers == 0 and is_related and not has_story
    is_about_a_story = is_related and len(cues.sentences(item.text)) > 1
    return numbers == 0 or (is_about_a_story and (numbers == 1 or bool(_PRONOUN.search(line.text))))


def _follows_the_question(line: Line, item: Item, following: Line | None) -> bool:
    """Once an item has asked something, a line may as well be for the next one."""
    text = line.text
    if cues.is_maths(text):
        is_system = len(cues.unknowns(text) | cues.unknowns(item.lines[-1].text)) > 1 and not line.after_gap
        return item.label is not None or is_system or item.lines[-1].text.endswith((":", "："))
    if cues.is_instruction(text):
        return _is_its_instruction(line, item, following)
    if cues.is_heading(text):
        return False
    is_above_a_sum = following is not None and cues.is_maths(following.text)
    if is_above_a_sum and cues.is_maths(item.text) and not refers_back(text):
        return False
    if re.fullmatch(r"[(（].*[)）][.。]?", text) or (item.label and not cues.count_numbers(item.text)):
        return True
    if cues.asks(text):
        return _is_another_question(line, item)
    if item.label is None:
        return False
    if following and share_a_subject(text, following.text):
        return False
    return not line.after_gap or cues.count_numbers(text) > 0 or share_a_subject(text, item.text)


def _follows_the_story(line: Line, item: Item) -> bool:
    """The item has no number of its own, and has not asked anything yet."""
    text, has_numbers = line.text, cues.count_numbers(item.text) > 0
    if cues.is_heading(text) or (not has_numbers and (cues.is_instruction(text) or cues.is_sum(text))):
        return False
    if refers_back(text) or share_a_subject(text, item.text):
        return True
    if cues.asks(text):
        return cues.count_numbers(text) == 0 or (cues.count_numbers(text) == 1 and not line.after_gap)
    return not line.after_gap


def _stands_between_parts(item: Item, ahead: Sequence[Line]) -> bool:
    if not item.last_parts:
        return False
    after = next((line for line in ahead if line.label or cues.is_heading(line.text)), None)
    return bool(after and after.label and _goes_on(after.label, item) and is_part(after, item))


def continues(line: Line, item: Item, ahead: Sequence[Line]) -> bool:
    """Say whether a line with no number or letter belongs to the item."""
    first, text = item.lines[0], line.text
    if numbers_named(text) or cues.names_instructions(text):
        return False
    if line.is_data or not text or _stands_between_parts(item, ahead):
        return True
    if line.label and first.label and first.label.kind == "bullet":
        return line.depth > first.depth
    if item.label and line.depth > first.depth + 1:
        return True
    is_set_apart = line.starts_problem or (line.label is not None and cues.count_numbers(text) > 1)
    if is_set_apart and item.asks and cues.is_problem(text):  # a cell of a table, or a bullet
        return item.label is not None and cues.is_instruction(first.text)
    if item.asks:
        return _follows_the_question(line, item, _next_labelled(ahead))
    if item.label:
        is_heading = cues.is_heading(text) and (line.after_gap or cues.is_title_case(text))
        return not (is_heading and item.text)
    return _follows_the_story(line, item)
