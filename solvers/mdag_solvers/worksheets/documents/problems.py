"""Turns the items of a worksheet into problems to solve."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.instructions import changes_a_sum, instructed, lines_for
from mdag_solvers.worksheets.documents.items import Item
from mdag_solvers.worksheets.documents.lines import Label, Line
from mdag_solvers.worksheets.documents.references import (
    refers_back,
    refers_to_another_problem,
    refers_to_picture,
    refers_to_table,
)

PICTURE = "it refers to a picture"
TABLE = "it takes values from a table"
ASKS_NOTHING = "it does not say what to do with the number"
OTHER_PROBLEM = "it refers to another problem"
LOOSE_NUMBERS = "the numbers below it may be options"
_MOST_PARTS = 8  # that the question reader knows by letter
_NAMES_A_PART = re.compile(r"(?i)\bpart \(?[a-h]\b|\banswer (?:to|from)|第[(（]?\d[)）]?[问题]")
_ENDS_IN_NUMBERS = re.compile(r"[?？](?:\s+[$£€]?[\d.,/]+%?(?: [a-z]+)?){2,}\Z")
_ASKS_FOR_WORDS = re.compile(
    r"(?i)(?<=[.?\n]) ?(?:explain (?:your \w+|how you know)|show (?:all )?your work(?:ing)?)[.!]?(?=\n|\Z)"
)
_SECTION_NUMBER = re.compile(r"\A(?i:(?:part|section) \w+ ?[-–—:.]|[(（]?\w{1,3}[、.．)）])\s*")


class Problem(NamedTuple):
    """`text` is solved. `wording` is the problem as it stands on the worksheet, below its `preamble`."""

    place: str
    text: str
    wording: str
    number: str = ""
    section: str = ""
    preamble: str = ""
    parts: int = 0  # how many the worksheet labels
    doubt: str = ""
    doubt_unless_exact: str = ""  # holds only if a model, and not the rules, gives the answer


def number_of(label: Label | None) -> str:
    """Return a label as a key shows it: "3." is 3, and "(3)" keeps its brackets."""
    if label is None or label.kind == "bullet":
        return ""
    is_bracketed = label.text[0] in "(（["
    return label.text.rstrip(" .:、．：，,-–—" + ("" if is_bracketed else ")）"))


def _part_label(label: Label) -> str:
    """Write a part's label in a style that the question reader knows."""
    if label.style in ("a", "i"):
        return "(" + label.text.strip("()（）.．") + ")"
    return f"({label.value})" if label.kind == "number" and label.style != "①" else label.text


def _text(lines: Sequence[Line]) -> str:
    first, *rest = lines
    later = (f"{_part_label(line.label)} {line.text}".strip() if line.label else line.text for line in rest)
    return "\n".join(filter(None, [first.text, *later]))


def _count_parts(lines: Sequence[Line]) -> int:
    """A part that has parts of its own is not counted, and nor are options."""
    labels = [line.label for line in lines[1:] if line.label and line.label.style != "A"]
    lists = sum(label.value == 1 for label in labels)
    return len(labels) - max(lists - 1, 0)


def _are_sums(lines: Sequence[Line]) -> bool:
    """Say whether there are several lines, and each is a sum or an equation that needs no other."""
    gives_a_value = any(re.fullmatch(r"[a-z] ?= ?[-\d./]+", line.text) for line in lines)
    is_alone = (cues.is_sum(line.text) and len(cues.unknowns(line.text)) < 2 for line in lines)
    return len(lines) > 1 and not gives_a_value and all(is_alone)


def _stands_alone(text: str) -> bool:
    is_whole = cues.asks(text) and cues.count_numbers(text) > 1 and not refers_back(text)
    return cues.is_sum(text) or (is_whole and not _NAMES_A_PART.search(text))


def _separate_problems(item: Item, orders: Sequence[str]) -> list[list[Line]]:
    """Return the pieces of an item such as "1. Work these out.", if each is a problem by itself."""
    stem, *rest = item.lines
    if not item.last_parts and _are_sums(item.lines):
        return [[line] for line in item.lines]
    is_only_an_order = cues.is_instruction(stem.text) or not cues.count_numbers(stem.text)
    if not rest or not is_only_an_order or re.search("[?？]", stem.text):
        return []
    if not item.last_parts:
        return [[line] for line in rest] if _are_sums(rest) else []
    if (first := rest[0].label) is None or first.style == "A":
        return []
    pieces: list[list[Line]] = []
    for line in rest:
        if line.label and line.label.style == first.style:
            pieces.append([])
        pieces[-1].append(line)
    texts = [_text(piece) for piece in pieces]
    if not all(map(cues.is_maths, texts)):
        has_a_story = any(len(cues.sentences(text)) > 1 or "，" in text for text in texts)
        return pieces if has_a_story and all(map(_stands_alone, texts)) else []
    is_one_system = any(len(cues.unknowns(text)) > 1 and text.count("=") == 1 for text in texts)
    is_too_much = len(pieces) > _MOST_PARTS or any(map(changes_a_sum, (stem.text, *orders)))
    return pieces if is_too_much and not is_one_system else []


def _doubt(own: str, lines: Sequence[Line], told: Sequence[str]) -> str:
    """`lines` went into the problem's text, and `told` is all that stands above it."""
    if doubt := next((line.doubt for line in lines if line.doubt), ""):
        return doubt
    if any(line.has_picture for line in lines):
        return PICTURE
    if any(line.is_data for line in lines):
        return TABLE
    if any(map(refers_to_picture, (own, *told))):
        return PICTURE
    if any(map(refers_to_table, (own, *told))):
        return TABLE
    if refers_to_another_problem(own):
        return OTHER_PROBLEM
    return LOOSE_NUMBERS if _ENDS_IN_NUMBERS.search(own[-200:]) else ""


def problems_of(item: Item, title: str) -> Iterator[tuple[Problem, Sequence[Line]]]:
    """Yield an item's problems, each with the lines above the item that went into its text."""
    group, number = item.group, number_of(item.label)
    value = item.label.value if item.label and item.label.kind == "number" else 0
    above, is_named = lines_for(value, [*group.standing, *group.preamble])
    heading = _SECTION_NUMBER.sub("", group.heading or title)
    lasting = [line for line in group.standing if changes_a_sum(line.text)]
    preamble = [line.whole for line in (*lasting, *group.preamble) if line.text]
    numbered = [(number, item.lines)]
    if pieces := _separate_problems(item, [heading, *(line.text for line in above)]):
        stem = item.lines[0]
        if pieces[0][0] is not stem and stem.text:
            above.append(stem)
            preamble.append(stem.whole)
        labels = [None if piece[0] is stem else piece[0].label for piece in pieces]
        names = [_part_label(label) if label else f"({index})" for index, label in enumerate(labels, 1)]
        numbered = [(number + name, piece) for name, piece in zip(names, pieces, strict=True)]
    for name, lines in numbered:
        own = _text(lines)
        found = instructed(_ASKS_FOR_WORDS.sub("", own).strip(), heading, above, is_named)
        doubt = _doubt(own, [*lines, *found.used], [heading, *(line.text for line in above)])
        is_lone_number = re.fullmatch(r"[^\w√]{0,3}[\d.,]+[^\w!]{0,3}", cues.without_blank(found.text))
        doubt = doubt or found.doubt or item.doubt or (ASKS_NOTHING if is_lone_number else "")
        problem = Problem(
            place=lines[0].place,
            text=found.text,
            wording=own,
            number=name,
            section=group.heading,
            preamble="\n".join(preamble),
            parts=_count_parts(lines),
            doubt=doubt,
            doubt_unless_exact=found.doubt_unless_exact,
        )
        yield problem, found.used
