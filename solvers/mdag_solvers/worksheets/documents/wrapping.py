"""Joins a sentence that runs over several lines."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rich.cells import cell_len

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.cues import HAN
from mdag_solvers.worksheets.documents.lines import LOOK_AHEAD, Line
from mdag_solvers.worksheets.documents.surroundings import opens_an_answer, surrounding

_FULL_LINE = 40  # columns; a shorter line was not broken for lack of room
_LONGEST = 20_000  # characters; the solver refuses a longer problem
_UNFINISHED = re.compile(
    r"(?:[,，、(（/]|\b(?:a|an|the|of|and|or|to|in|on|at|by|with|from|for|is|are|has|had|than|Mrs?\.?|Ms\.?|Dr\.))\Z"
)
_NEW_SENTENCE = re.compile(r"(?:An?|The|There|What|How|If|Find|Solve|Work|Calculate|Write|Give|Round|Use) ")
_DECIMAL_POINT = re.compile(rf"[{HAN}]\d+\.\Z")  # Chinese is broken anywhere, even inside a number
_CHINESE = re.compile(f"[{HAN}，。]")


def runs_on(before: Line, line: Line) -> bool:
    """Say whether a line goes on with the sentence of the one before it."""
    above, text = before.text[-200:], line.whole
    if line.after_gap or line.starts_problem or not above or not text or len(before.text) > _LONGEST:
        return False
    if any(one.is_heading or one.is_data or one.passed_over for one in (before, line)):
        return False
    is_unfinished, is_lower_case = _UNFINISHED.search(above), re.match("[a-z]{2}", text)
    if surrounding(above, within_problem=True) or opens_an_answer(above):
        return False
    if surrounding(text, within_problem=True) and not is_lower_case:
        return False
    if is_unfinished or (_DECIMAL_POINT.search(above) and text[0].isdecimal()):
        return True
    if cues.is_heading(before.whole) and not before.label:
        return bool(is_lower_case) and not cues.is_title_case(above) and len(above.split()) > 3
    if cues.is_maths(above):  # a sum that is set out in columns, or too long for its line
        return bool(re.match(r"[+×÷=] ?\d|[-−] \d[\d,.]*\Z", text) or re.search(r"[-+−×÷]\Z", above))
    if cues.ends_sentence(above):
        return bool(is_lower_case) and above.endswith(")")
    if cues.is_maths(text) and not re.search(r"[.?。？]\Z", text):
        return False
    are_two_problems = cues.is_problem(before.text) and cues.is_problem(text) and cues.count_numbers(text) > 1
    if is_lower_case:
        return not (are_two_problems and before.text[0].islower())  # typed with no capitals or full stops
    if _CHINESE.search(above):
        is_full = re.search("[，。]", above) or cell_len(above) >= _FULL_LINE // 2
        return bool(is_full) and not are_two_problems
    if are_two_problems and text[0].isupper():
        return False
    return len(above) >= _FULL_LINE and not cues.is_title_case(above) and not _NEW_SENTENCE.match(text)


def _joined(above: str, below: str) -> str:
    has_no_space = _CHINESE.search(above[-8:]) or re.search(r"[a-z]-\Z", above[-2:])
    return above + ("" if has_no_space else " ") + below


def _is_stray(line: Line, above: Line, latest: dict[str, int], ahead: Sequence[Line]) -> bool:
    """Say whether a label is only the next word of a sentence, as in "she had / 12. How many"."""
    label = line.label
    if label is None or label.kind == "bullet":
        return False
    if not line.text and _UNFINISHED.search(above.text[-20:]):
        return True
    after = next((one.label for one in ahead if one.label and one.label.style == label.style), None)
    comes_again = after is not None and after.value == label.value > 1
    is_in_turn = label.value in (0, 1, latest.get(label.style, 0) + 1) and not comes_again
    is_in_brackets = above.text.count("(") > above.text.count(")") and label.style == "1)"
    has_asked = cues.asks(above.text) and not _UNFINISHED.search(above.text[-20:])
    return is_in_brackets or (not is_in_turn and not has_asked)


def unwrapped(lines: Sequence[Line]) -> list[Line]:
    result: list[Line] = []
    latest: dict[str, int] = {}  # the last value of each style of label
    for index, line in enumerate(lines):
        last, ahead = result[-1] if result else None, lines[index + 1 : index + LOOK_AHEAD]
        if last and (line.label is None or _is_stray(line, last, latest, ahead)) and runs_on(last, line):
            result[-1] = last._replace(
                text=_joined(last.text, line.whole),
                has_picture=last.has_picture or line.has_picture,
                doubt=last.doubt or line.doubt,
            )
            continue
        if line.label:
            latest[line.label.style] = line.label.value
        result.append(line)
    return result
