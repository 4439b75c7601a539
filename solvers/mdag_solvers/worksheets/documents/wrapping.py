"""Joins a sentence that runs over several lines."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rich.cells import cell_len

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.cues import HAN
from mdag_solvers.worksheets.documents.lines import Line
from mdag_solvers.worksheets.documents.surroundings import surrounding

_FULL_LINE = 40  # columns; a shorter line was not broken for lack of room
_LONGEST = 20_000  # characters; the solver refuses a longer problem
_UNFINISHED = re.compile(
    r"(?:[,，、]|\b(?:a|an|the|of|and|or|to|in|on|at|by|with|from|for|is|are|has|had|than|Mrs?\.?|Ms\.?|Dr\.))\Z"
)
_NEW_SENTENCE = re.compile(r"(?:An?|The|There|What|How|If|Find|Solve|Work|Calculate|Write|Give|Round|Use) ")
_CHINESE = re.compile(f"[{HAN}，。]")


def runs_on(before: Line, line: Line) -> bool:
    above, text = before.text[-200:], line.whole
    if line.after_gap or line.starts_problem or not above or not text or len(before.text) > _LONGEST:
        return False
    if any(one.is_heading or one.is_data or one.passed_over for one in (before, line)):
        return False
    if any(surrounding(one, within_problem=True) for one in (above, text)):
        return False
    if cues.is_heading(before.whole) and not before.label and not _UNFINISHED.search(above):
        return bool(re.match("[a-z]{2}", text)) and not cues.is_title_case(above) and len(above.split()) > 3
    if _UNFINISHED.search(above):
        return True
    if cues.is_maths(above):  # a sum that is set out in columns, or too long for its line
        return bool(re.match(r"[+×÷=] ?\d|[-−] \d[\d,.]*\Z", text) or re.search(r"[-+−×÷]\Z", above))
    if cues.ends_sentence(above):
        return False
    if cues.is_maths(text) and not re.search(r"[.?。？]\Z", text):
        return False
    are_two_problems = cues.is_problem(before.text) and cues.is_problem(text)  # typed with no full stops
    if re.match("[a-z]{2}", text):
        return not (are_two_problems and before.text[0].islower())
    if are_two_problems and not text[0].isdecimal() and text[0] not in "$£€":
        return False
    if _CHINESE.search(above):
        return "，" in above or (cell_len(above) >= _FULL_LINE // 2 and not cues.is_heading(above))
    return len(above) >= _FULL_LINE and not cues.is_title_case(above) and not _NEW_SENTENCE.match(text)


def _joined(above: str, below: str) -> str:
    has_no_space = _CHINESE.search(above[-8:]) or re.search(r"[a-z]-\Z", above[-2:])
    return above + ("" if has_no_space else " ") + below


def unwrapped(lines: Sequence[Line]) -> list[Line]:
    """A number out of its turn, as in "she had / 12. How many", is a part of the sentence."""
    result: list[Line] = []
    expected = {1}
    for line in lines:
        label = line.label
        is_stray = bool(label and label.style == "1." and label.value not in expected and result)
        is_stray = is_stray and not cues.asks(result[-1].text)
        if result and (label is None or is_stray) and runs_on(result[-1], line):
            last = result[-1]
            result[-1] = last._replace(
                text=_joined(last.text, line.whole),
                has_picture=last.has_picture or line.has_picture,
                doubt=last.doubt or line.doubt,
            )
            continue
        if label and label.kind == "number":
            expected = {1, label.value + 1} | (set() if label.style == "1." else expected)
        result.append(line)
    return result
