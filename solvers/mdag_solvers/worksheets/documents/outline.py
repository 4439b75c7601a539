"""Sorts a worksheet's lines into items, the headings and instructions above them, and the rest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from mdag_solvers.support.files.records import PassedOver
from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.boundaries import continues, is_part, is_section
from mdag_solvers.worksheets.documents.items import Group, Item
from mdag_solvers.worksheets.documents.lines import LOOK_AHEAD, Line
from mdag_solvers.worksheets.documents.references import numbers_named, share_a_subject
from mdag_solvers.worksheets.documents.surroundings import (
    LINE_TO_WRITE_ON,
    OWN_ANSWERS,
    asks_for_a_name,
    heads_own_answers,
    opens_an_answer,
    surrounding,
)

MAY_GO_ON = "the text below it may belong to it"
_LONGEST_PREAMBLE = 50  # lines; of more, only the last bear on the problems
_ABOUT_ANSWERS = re.compile(r"(?i)\banswers\b|得数|结果")
_ABOUT_ALL_ANSWERS = re.compile(r"(?i)\ball (?:of )?(?:your |the )?answers|所有|全卷|本卷")
_NAMES_A_SECTION = re.compile(r"(?i)(?:part|section) |第.部分")


@dataclass
class Outline:
    """`preambles` has every instruction and shared text, whether or not a problem comes to use it."""

    title: str = ""
    items: list[Item] = field(default_factory=list)
    preambles: list[Line] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)


def _is_heading(line: Line) -> bool:
    """A problem or an instruction may be in bold, or in the style of a heading."""
    text = line.text
    if line.is_data or numbers_named(text) or (cues.is_instruction(text) and cues.ends_sentence(text)):
        return False
    return cues.is_heading(text) or (
        line.is_heading and not cues.is_problem(text) and not cues.is_a_story(text)
    )


class _Reader:
    def __init__(self) -> None:
        self.outline = Outline()
        self._item: Item | None = None
        self._group = Group()
        self._has_items = False  # in this group
        self._for_all: list[Line] = []  # the instructions that outlast a heading
        self._in_own_answers = False  # in a key at the end of the worksheet
        self._is_below_answer = False  # below a line such as "Solution:"

    def _pass_over(self, line: Line, reason: str) -> None:
        self.outline.passed_over.append(PassedOver(line.place, reason, line.whole))

    def _start_group(self, first: Line) -> None:
        """Text between problems starts a new group. An order about the answers lasts until another order."""
        group, above = self._group, self.outline.items[-1]
        is_order = cues.is_instruction(first.text)
        if not is_order and cues.count_numbers(first.text) and share_a_subject(first.text, above.text):
            above.doubt = MAY_GO_ON
        lasting = [
            line
            for line in group.preamble
            if _ABOUT_ANSWERS.search(line.text) and not numbers_named(line.text)
        ]
        is_new_order = is_order and not numbers_named(first.text)
        standing = [line for line in lasting if not is_new_order or _ABOUT_ALL_ANSWERS.search(line.text)]
        self._group = Group(group.heading, [*group.standing, *standing][-_LONGEST_PREAMBLE:])
        self._has_items = False

    def _add_preamble(self, lines: Sequence[Line]) -> None:
        if self._has_items:
            self._start_group(lines[0])
        self._group.preamble = [*self._group.preamble, *lines][-_LONGEST_PREAMBLE:]
        self.outline.preambles.extend(lines)

    def close(self, *, before_a_label: bool = False) -> None:
        """End the open item. Text that asks nothing is a preamble to the problems that follow it."""
        item, self._item = self._item, None
        if item is None:
            return
        if item.label is None:
            is_preamble = not item.asks and (before_a_label or not cues.count_numbers(item.text))
        else:  # the rules of a test may be a numbered list
            is_routine = cues.ROUTINE.search(item.text) and cues.is_instruction(item.text)
            is_listed = cues.names_instructions(self._group.heading) and not cues.is_problem(item.text)
            is_preamble = bool(is_routine or is_listed) and not self.outline.items
        if is_preamble:
            self._add_preamble(item.lines)
        else:
            item.group = self._group
            self.outline.items.append(item)
            self._has_items = True

    def _is_title(self, line: Line, ahead: Sequence[Line]) -> bool:
        """A title may have several lines. The last before the problems is the heading of a section."""
        outline, text = self.outline, line.text
        if outline.items or self._group.heading or line.label or _NAMES_A_SECTION.match(text):
            return False
        if cues.names_instructions(text):
            return False
        if not outline.title:
            return True
        is_before_problems = bool(ahead and (ahead[0].label or cues.is_problem(ahead[0].text)))
        is_before_name = any(asks_for_a_name(one.text) for one in ahead[:3])
        is_below_title = outline.passed_over[-1].reason == "the title" and not outline.preambles
        return is_below_title and (is_before_name or not is_before_problems)

    def _heading(self, line: Line, ahead: Sequence[Line]) -> None:
        self.close()
        outline, group = self.outline, self._group
        if self._is_title(line, ahead):
            outline.title = f"{outline.title} · {line.text}" if outline.title else line.text
            self._pass_over(line, "the title")
            return
        standing = [one for one in group.preamble if not outline.items or _ABOUT_ALL_ANSWERS.search(one.text)]
        earlier = [
            one for one in group.standing if one in self._for_all or _ABOUT_ALL_ANSWERS.search(one.text)
        ]
        self._for_all = [*earlier, *standing][-_LONGEST_PREAMBLE:]
        self._group, self._has_items = Group(line.whole, self._for_all), False
        self._pass_over(line, "a heading")

    def _labelled(self, line: Line, ahead: Sequence[Line]) -> None:
        if is_section(line, self._item, ahead):
            self._heading(line, ahead)
        elif self._item and is_part(line, self._item):
            self._item.add(line)
        else:
            self.close(before_a_label=True)
            self._item = Item(line.label, [line])

    def _unlabelled(self, line: Line, ahead: Sequence[Line]) -> None:
        is_heading = _is_heading(line)
        if self._item and not (is_heading and line.is_heading) and continues(line, self._item, ahead):
            self._item.add(line)
        elif is_heading:
            self._heading(line, ahead)
        elif line.is_data or not line.text or cues.is_instruction(line.text):
            self.close(before_a_label=True)
            self._add_preamble([line])
        else:
            self.close()
            self._item = Item(None, [line])

    def _starts_own_answers(self, line: Line, ahead: Sequence[Line]) -> bool:
        """Under a problem, "Answers:" may only be a place to write. The numbering then goes on."""
        if line.passed_over or not (self._item or self.outline.items) or not heads_own_answers(line.text):
            return False
        last = (self._item or self.outline.items[-1]).label
        after = next((one.label for one in ahead if one.label and one.label.kind == "number"), None)
        below = surrounding(ahead[0].text, within_problem=True) if ahead else ""
        return not (last and after and after.value == last.value + 1 > 1) and below != LINE_TO_WRITE_ON

    def _why_passed_over(self, line: Line) -> str:
        item, text, label = self._item, line.text, line.label
        if self._in_own_answers or line.passed_over or line.is_data:
            return OWN_ANSWERS if self._in_own_answers else line.passed_over
        if label and label.kind != "bullet":  # "3. ______" in the margin of problem 3
            is_its_own = (
                item and item.label and (item.label.kind, item.label.value) == (label.kind, label.value)
            )
            return LINE_TO_WRITE_ON if is_its_own and text and not text.strip("_＿ ") else ""
        is_within = item is not None and not (line.after_gap and item.asks and cues.count_numbers(item.text))
        if reason := surrounding(text, within_problem=is_within):
            return reason
        if item is None or not item.asks:
            return ""
        is_working = cues.is_maths(text) or not (line.after_gap or cues.asks(text) or _is_heading(line))
        is_answer = opens_an_answer(text) or (self._is_below_answer and is_working and item.label is not None)
        return OWN_ANSWERS if is_answer else ""

    def read(self, line: Line, ahead: Sequence[Line]) -> None:
        if self._in_own_answers:
            self._in_own_answers = not asks_for_a_name(line.text)  # with which another worksheet begins
        elif self._starts_own_answers(line, ahead):
            self.close()
            self._in_own_answers = True
        reason = self._why_passed_over(line)
        self._is_below_answer = reason == OWN_ANSWERS or (bool(reason) and opens_an_answer(line.text))
        if reason:
            self._pass_over(line, reason)
            if line.has_picture and self._item:
                self._item.add(line._replace(text="", label=None))
        elif line.label and line.label.kind != "bullet":
            self._labelled(line, ahead)
        else:
            self._unlabelled(line, ahead)


def outline_of(lines: Sequence[Line]) -> Outline:
    reader = _Reader()
    for index, line in enumerate(lines):
        reader.read(line, lines[index + 1 : index + LOOK_AHEAD])
    reader.close()
    return reader.outline
