"""Removes what a worksheet puts around a question: headings, its number, its marks and answer lines."""

from __future__ import annotations

import re

from mdag_solvers.question.passage import Edit, Passage

_NUMERAL = "[一二三四五六七八九十]{1,3}"
_NO_SIGN_NEXT = r"(?!\s*(?:[+*/×÷^=:]|- |x ?[\d(])|-[\d.]+\Z)"  # (3) + 4 is a sum
_MARK_WORDS = r"(?:marks?|mks?|points?|pts?|分)"
_MARKS = (
    rf"[(\[] ?(?:total(?: for question \d+)?(?: is|:)? ?|本小?题(?:满分|共)?|满分|共)?\d{{1,2}}"
    rf"(?:\.5)? ?{_MARK_WORDS} ?[)\]]"
)
_COUNT = rf"(?:\d{{1,3}}|{_NUMERAL})"
# What begins a sentence, and so is not what the number before it counts.
_SENTENCE = (
    r"(?-i:(?:What|How|Find|Solve|Calculate|Work|Write|Convert|Evaluate|Simplify|The|There|If|An?|In|It|At|On|Each|Mrs?)\b"
    r"(?! level| grade)|[A-Z][a-z]*[a-rt-z] "
    r"(?:has|had|is|was|bought|buys|and [A-Z]|[a-z]+ed \d|[a-z]+s \$?\d))"
)
_ITEM_STYLES = (
    # Q4.  Problem 9:  Ex 2.3
    r"(?:q|qn|que?s|question|problem|exercise|ex|example|task|item|no|number(?= \d+[.:)]))\.? ?(?:no\.? ?|#)?"
    r"\d{1,3}(?:\.\d{1,2}(?=[.:)]? ))?[a-z]?(?:[.:)]|\s+[-—:](?=\s)|(?=\s*[(\[\n])|(?= +(?-i:[A-Z]|\d)))",
    r"(?:q|question|problem)[.:](?!\d)|q\.? ?\d{1,3}(?=\s)|#\d{1,3}[.:)]?",
    # 第3题  例2：  [练习1]  2、
    rf"(?:练习\w{{1,3}}?)?第 ?{_COUNT} ?小?题(?![的有得做共比和是用答错对])[:.、，,]?",
    rf"(?:例题?|问题|习题|练习|题目?) ?{_COUNT}[:.、，,\s]|\[(?:例题?|问题|习题|练习|题目?) ?{_COUNT}\]",
    r"(?:选择题|填空题|应用题|计算题|题目|问题):",
    rf"{_COUNT}、(?!\s*\d+[、和与,，…])",
    r"\d{1,2}\.(?=\d+(?:[名人位只辆台本棵]|个(?:小朋友|同学|学生|人|工人)))",  # people don't come in tenths
    # 1.  2b)  (3)  3(a)
    r"\d{1,3}[a-z]?\.(?:(?=\s)|(?![\d.]|\(\d+\)))(?! ?\.)",
    rf"\d{{1,3}}[a-z]?\){_NO_SIGN_NEXT}|\d{{1,3}} ?\((?:[a-h]|i{{1,3}}|iv)\)(?= +[a-z\d]{{2}}| +a )",
    rf"[(\[]\d{{1,3}}[a-z]?[)\]]{_NO_SIGN_NEXT}(?!\(-?[\d.]+\)|[!²³])",
    r"\d{1,3}(?:\.\d{1,2})?[a-z]?(?::|\.| +[-—]) +(?=(?-i:[A-Z](?:[a-z]| [a-z]{2})))"
    r"|\d{1,3}:(?= ?[\u4e00-\u9fff])",
    rf"\d{{1,3}}(?:\.\d{{1,2}})? +(?={_SENTENCE})",
    r"[①-⒛•▪●]|[-*](?= (?-i:[A-Z][a-z ]))",
)
_ITEM = re.compile(rf"\s*(?:\*\*)?(?:{'|'.join(_ITEM_STYLES)})(?:\*\*)?", re.IGNORECASE)
_LETTER = re.compile(
    r"\s*(?:\(?(?:[a-h]|i{1,3}|iv)\)|[a-h]\.|[A-H][.)](?= [A-Z\d]))(?=\s+[^\s+*/×÷^=-]|[\u4e00-\u9fff])"
)
_HEADING = re.compile(
    rf"\s*(?:(?:homework|worksheet|section|exercise|chapter|unit|lesson|week|name|date|quiz|test)\b[^\n?.]*"
    rf"|{_NUMERAL}、[^\n?。，]*(?:\([^\n)]*\))?)\n",
    re.IGNORECASE,
)
_LEADING_MARKS = re.compile(rf"\s*{_MARKS}[.:]?", re.IGNORECASE)
_TRAILING = re.compile(
    rf"{_MARKS}\.?|(?<=[\s.?。])(?:\[\d{{1,2}}\])|(?<=[.?。] )(?:\(\d{{1,2}}m?\)|/\d{{1,2}}|\d{{1,2}} marks?)"
    r"|(?<=[.?。]  )/\d{1,2}|(?<=[.?。\n])\s*(?:(?:answer|ans|答案?) ?[:.] ?[_.…]*|[_…]{3,}|\.{6,})",
    re.IGNORECASE,
)
_PART_MARKS = re.compile(rf"(?<=[.?。])\s*{_MARKS}|[(\[]\d{{1,2}} marks?[)\]]", re.IGNORECASE)
_REACH = 200


def without_item_number(passage: Passage) -> Passage:
    """Remove headings, numbers and marks from the start, as long as something is left.

    >>> without_item_number(Passage.of("Q4. (2 marks) 3 pens cost $6.")).text
    '3 pens cost $6.'
    """
    position = 0
    for _ in range(6):
        heading = _HEADING.match(passage.text, position)
        position = heading.end() if heading and _ITEM.match(passage.text, heading.end()) else position
        matches = (pattern.match(passage.text, position) for pattern in (_LEADING_MARKS, _ITEM, _LETTER))
        match = next(filter(None, matches), None)
        if not match or not passage.text[match.end() :].strip():
            break
        position = match.end()
    return passage[position:].strip()


def without_marks(passage: Passage) -> Passage:
    """Remove the marks and the answer lines from the end of a question, and of each of its parts."""
    for _ in range(4):
        passage = passage.strip()
        ends = _TRAILING.finditer(passage.text, max(1, len(passage.text) - _REACH))
        if not (last := next((match for match in ends if match.end() == len(passage.text)), None)):
            break
        passage = passage.edited([Edit(*last.span())])
    return passage.sub(_PART_MARKS, "").strip()
