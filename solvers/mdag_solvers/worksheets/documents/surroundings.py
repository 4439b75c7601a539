"""Knows the lines that stand around problems: for the name, for the answer, and at the foot of the page."""

from __future__ import annotations

import re

from mdag_solvers.worksheets.documents.cues import BLANK, MARKS, is_a_story
from mdag_solvers.worksheets.documents.references import REACH

NAME_LINE = "a line for the name, date or score"
LINE_TO_WRITE_ON = "a line to write on"
OWN_ANSWERS = "the worksheet's own answers"
_FIELD = (
    r"(?:(?:student|pupil|first|last|full|your)(?:'s|’s)? )?name|date|class|period|teacher|score|marks?"
    r"|total(?: marks| points)?|grade|school|subject|due(?: date)?|time(?: allowed)?|roll(?: no\.?)?|student"
    r"|signature|姓\s*名|日\s*期|班\s*级|学\s*号|学\s*校|座号|考号|得\s*分|成\s*绩|分数|时间|用时|满分"
    r"|(?:家长)?签[名字]"
)
_FIELD_TO_FILL = re.compile(rf"(?i)(?<![a-z])(?:{_FIELD}) *+[:：]? *+(?:[_＿]{{3}}|\.{{4}}|…{{2}})")
_FIELD_FIRST = re.compile(rf"(?i)[(（]?(?:{_FIELD})(?: *[:：]|\Z|\s\s|\t)")
_NAME = re.compile(r"(?i)\bname *[:：_]|姓\s*名")
_ANSWER_WORD = (
    r"(?:final )?answers?|ans|solution|working(?: out)?|work|number sentence|equation|show your work(?:ing)?"
    r"|答案?|列式|算式|解"
)
_ANSWER_LINE = re.compile(
    rf"(?i)(?:{_ANSWER_WORD}) *+(?:[:：]\Z|[:：]? *+[$£€]? *+{BLANK}\D*\Z)|答[:：]\D*\Z"
    rf"|(?:[a-z] ?= *+)?[$£€]? *+{BLANK}[\s_＿.…]*+(?:[^\W\d]|[²³/%]){{0,10}}\Z"
)
_OPENS_ANSWER = re.compile(r"(?i)(?:answer|solution|答案?|解析?) ?(?:\Z|[:：][^_＿]*\Z)")
_HEADS_ANSWERS = re.compile(
    r"(?i)(?:.{0,60}[-–—:(] ?)?(?:answers|solutions|mark(?:ing)? scheme)"
    r"(?: (?:for|to) .{1,40}| ?\(.*)?[:)]?\Z"
    r"|.{0,60}\banswer key\b[^.?]{0,40}\Z|.{0,30}参考答案.{0,8}\Z|答案(?:[与及和]解析)?\Z"
)
_OTHERS = [
    (reason, re.compile(pattern, re.IGNORECASE))
    for reason, pattern in (
        (OWN_ANSWERS, r"[\[【(]?(?:answers?|ans|solution|答案?|解析)(?: ?[:：]|[】\]])"),
        ("a rule", r"[-=*~#─━—–·\s]{3,}\Z"),
        ("the marks", MARKS.pattern.removeprefix("(?i)")),
        ("a worked example", r"(?:(?:worked )?example|e\.g\.|例如?|示例) ?[:：].*= ?\d[^?？]*\Z"),
        ("a date", r"(?:\d{1,2}([/.-])\d{1,2}\1(?:20)\d\d|20\d\d([/.])\d{1,2}\2\d{1,2})\Z"),
        ("a footer", r"(?:page \d+(?: ?(?:of|/) ?\d+)?|第 ?\d+ ?页(?: ?[，,/(（]?共.*)?|[-—] ?\d+ ?[-—])\Z"),
        ("a footer", r"©|copyright\b|https?://|www\.|\W*(?:please )?turn over\W*\Z"),
        (
            "a footer",
            r"\W*(?:the end|end of (?:the )?(?:test|paper|quiz|exam\w*|worksheet|questions))\W*\Z",
        ),
        ("a tip", r"(?:top )?tip ?:|remember ?:|reminder ?:|温馨提示"),
        ("a greeting", r"\W*(?:good luck|well done|great job|have fun|加油)\W*\Z"),
    )
]


def surrounding(text: str, *, within_problem: bool) -> str:
    """Say what a line is, or return "" if it is none of these. Within a problem, "Time: 3 h" is a fact."""
    if len(text) > REACH:
        return LINE_TO_WRITE_ON if not text.strip("_＿.… ") else ""
    if _ANSWER_LINE.match(text):
        return LINE_TO_WRITE_ON
    starts_with_field = _FIELD_FIRST.match(text)
    is_to_fill = _FIELD_TO_FILL.search(text) and (starts_with_field or not is_a_story(text))
    if (is_to_fill or (starts_with_field and not within_problem)) and not re.search("[?？。=]", text):
        return NAME_LINE
    return next((reason for reason, pattern in _OTHERS if pattern.match(text)), "")


def asks_for_a_name(text: str) -> bool:
    return bool(_NAME.search(text[:REACH])) and surrounding(text, within_problem=False) == NAME_LINE


def opens_an_answer(text: str) -> bool:
    """Say whether a line is like "Solution:", below which a teacher's own answer may stand."""
    return bool(_OPENS_ANSWER.match(text))


def heads_own_answers(text: str) -> bool:
    return bool(_HEADS_ANSWERS.match(text[:REACH]))
