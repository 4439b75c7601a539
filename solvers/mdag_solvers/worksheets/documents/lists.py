"""Tells a plain list, with a problem a line, from a worksheet. Text is a list unless it shows otherwise."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.labels import with_labels
from mdag_solvers.worksheets.documents.lines import Line
from mdag_solvers.worksheets.documents.references import share_a_subject
from mdag_solvers.worksheets.documents.surroundings import asks_for_a_name, surrounding
from mdag_solvers.worksheets.documents.wrapping import runs_on

_LINES_LOOKED_AT = 200
_NAME_WITHIN = 10  # lines from the top
_LINES_FOR_EACH_SIGN = 10  # a long list may have a line or two that look like a worksheet's


def _belongs_with(above: Line, line: Line, has_paragraphs: bool) -> bool:
    """Say whether a line is a sign that problems take more than one."""
    if line.place == above.place:  # problems in columns
        return line.label is None or (line.label.kind == "number" and cues.is_maths(line.text))
    if line.label:
        is_another_list = above.label is None or above.label.style != line.label.style
        is_below_an_order = not cues.is_problem(above.text) or cues.is_instruction(above.text)
        if line.label.kind == "letter":  # (b) below (a)
            return not is_another_list and line.label.value == 2
        return is_another_list and is_below_an_order
    if runs_on(above, line) and cues.ends_sentence(line.text):
        return True
    if above.label and above.label.kind == "number":
        return not cues.asks(above.text) or not cues.is_problem(line.text)
    is_question = cues.asks(line.text) and len(cues.sentences(line.text)) == 1
    is_about_it = share_a_subject(above.text, line.text) or not cues.count_numbers(line.text)
    is_in_paragraph = has_paragraphs and not line.after_gap
    return is_question and not cues.asks(above.text) and (is_in_paragraph or is_about_it)


def is_a_problem_a_line(typed: Sequence[Line]) -> bool:
    lines = with_labels(typed[:_LINES_LOOKED_AT])
    if len(lines) < 2:
        return True
    first = lines[0]
    is_above_problems = cues.is_heading(first.text) or cues.is_instruction(first.text)
    has_title = (
        is_above_problems
        and not first.text[:1].islower()
        and not (first.label and first.label.kind == "number")
    )
    if has_title or any(asks_for_a_name(line.text) for line in lines[:_NAME_WITHIN]):
        return False
    has_paragraphs = any(line.after_gap for line in lines[1:])
    signs = sum(_belongs_with(above, line, has_paragraphs) for above, line in pairwise(lines))
    signs += sum(bool(surrounding(line.text, within_problem=True)) for line in lines if not line.label)
    if len(typed) == 1 or signs == 0:
        return True
    is_numbered = sum(bool(line.label and line.label.kind == "number") for line in lines) > 1
    return not is_numbered and signs * _LINES_FOR_EACH_SIGN < len(lines)
