"""What the words of a heading, or at the start of a row, say about its cells."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from mdag_solvers.marking.spelling import folded
from mdag_solvers.quantities import find_quantities
from mdag_solvers.question.cues import ASKS

Role = Literal[
    "name",  # of the student
    "id",  # another way to tell the student, such as an email address
    "group",  # the student's class
    "detail",  # a time, a score or a comment, which is kept and not marked
    "question",  # a column that names each row's question
    "number",  # one that may number the questions, or else the rows
    "response",  # the student's answer
    "answer",  # the student's answer; or the key, beside a response
    "key",
    "solution",  # the key, if no column has a plainer name for it
    "unit",
    "item",  # the heading is itself a question's number or text
    "unknown",
]
_LONGEST_HEADING = 5_000
_STUDENT = r"(?:student|pupil|learner|child|candidate|respondent|participant|player)(?: ?s)?"
_KEY = (
    r"(?:(?:answer|marking|teacher(?: ?s)?) ?)?keys?|mark ?scheme|key ?answer"
    r"|(?:correct|right|expected|model|true|gold|teacher(?: ?s)?) ?(?:answer|response|value)s?"
    r"|(?:标准|正确|参考)答案"
)
_RESULT = r"scores?|marks?|points?|pts|feedback|comments?|results?|reason|correct|得分|分数|评语"
_ROLES: dict[Role, str] = {
    "name": rf"{_STUDENT}|(?:{_STUDENT} ?|your ?)?(?:(?:full|first|last|given|family|sur|fore) ?)?names?"
    r"|first|last|first and last name|name of (?:the )?student|[^\d]*\byour (?:\w+ ){0,3}name\b[^\d]*"
    r"|(?:学生|你的|您的|考生)? ?(?:姓名|名字)(?: ?学号)? ?是?"
    r"|学生|姓|名|请(?:输入|填写)\w*姓名",
    "id": rf"(?:{_STUDENT} ?|user ?|sis ?|roll ?|candidate ?|seat ?)(?:id|no|number|code)|id(?: ?number)?"
    rf"|user ?name|login|(?:{_STUDENT} ?)?e ?mail(?: ?address)?|[^\d]*\byour (?:\w+ )?(?:e ?mail|id)\b[^\d]*"
    r"|(?:你的|您的)?(?:学号|考号|座号|座位号|准考证号)是?"
    r"|(?:电子)?邮箱|电子邮件(?:地址)?",
    "group": r"(?:your )?(?:class|period|section|group|form|set|year|school|homeroom)"
    r"(?: (?:name|period|group))?"
    r"|(?:what|which)(?: is your)? (?:class|period|section|group)(?: are you in)?"
    r"|(?:你的|您的)?班级是?|年级|小?组别?|学校",
    "question": r"(?:word ?)?(?:question|problem|q|qn|exercise|task)s?(?: ?(?:text|no|num|number|id))?"
    r"|text|prompt|题目|问题|题号|题干|试题|题目编号|题目内容",
    "number": r"|no|num|number|item(?: (?:no|number))?|序号|编号",
    "response": rf"(?:{_STUDENT}|given|submitted|your|their) ?(?:answer|response)s?|answer given|responses?"
    r"|学生(?:的)?(?:答案|作答|回答)|作答|回答",
    "answer": r"answers?|ans|答案",
    "key": rf"(?:{_KEY})(?: [a-d])?",
    "solution": r"solutions?|correct|expected|解答",
    "unit": r"units?|单位",
    "detail": rf"(?:(?:total|quiz|max|maximum|teacher(?: ?s)?|any|final) )?(?:{_RESULT}|grade|notes?)"
    r"(?: out of \d+|(?: \w+){0,2})"
    r"|(?:n|no|num|number|percent) ?(?:in)?correct|(?:earned|possible) ?points"
    r"|totals?|out of|rank|teacher|version|gender|status|state|attempts?|remarks?|timestamp|duration"
    r"|source|ip|(?:start|end|finish|completion|submission|last modified) ?(?:time|date)|time (?:taken|spent)"
    r"|(?:started|completed|submitted|finished)(?: on| at)?|date of birth"
    r"|[^\d]*\b(?:how (?:confident|hard|difficult|easy)|(?:did|do) you (?:feel|enjoy|like)|comments)\b.*"
    r"|[^\d]*\b(?:did (?:this|it|the \w+) take you|did you spend on)\b[^\d]*"
    r"|(?:提交|开始|结束|答题|所用|提交答卷)时间|时间戳记?|用时|总分|成绩|分值|满分|备注|排名|性别|来源\w*|来自ip",
}
_ROLE_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
# What an export adds beside each question: "Points - …", "… [Score]", "Mark3", or its points, "1.0".
_FORM_DETAIL = re.compile(rf"(?:{_RESULT})(?: - .*| ?\d+)|.*\[(?:{_RESULT})\]|\d+\.0")
_PREFIX = (
    r"(?:(?:question|problem|exercise|item|task|response|answer|ans|stu|qn|q|no)[ ._-]{0,2}(?:no\.? ?)?#?|# ?"
    r"|(?:问题|题目|题|第) ?)"
)
_LABEL = re.compile(
    rf"(?P<prefix>{_PREFIX})?\(?(?P<number>\d{{1,3}}(?:\.\d\d?(?!\d))?|[一二三四五六七八九十]{{1,3}}|[a-e]\d\d?)"
    r"(?P<suffix> ?小?题)?"
    r"(?: ?\((?P<bracketed>[a-h]|i{1,3}|iv|\d)\)|[._-]?(?P<part>[a-h])(?![a-z])| (?P<apart>[a-h])(?=\)|\Z))?"
    r"(?P<end> ?[.):、]+|)"
)
_MARKS = re.compile(r"[(\[]? ?(?:\d+ ?(?:marks?|mks?|points?|pts?|分)|/ ?\d+(?=[)\]])) ?[)\]]?\Z")
_MATHS = re.compile(r"[\d)a-z] ?[-+×÷*^=−] ?[\d(_?]|\d x \d|\d ?% of|\d of \d|√|\d / \d")
_KEY_ROW = re.compile(
    rf"(?:{_KEY}|answers?|solutions?|correct|teacher|答案)(?: [a-d1-4])?|.*\b(?:answer key|teacher key)\b.*"
)
_PROBLEM_ROW = re.compile(r"(?:question|problem)s?(?: text)?|题目|问题|题干")
_SUMMARY_ROW = re.compile(
    r"(?:class |grand )?(?:totals?|sum|averages?|avg|mean|median|highest|lowest|maximum|minimum|count)"
    r"(?: \w+)?"
    r"|(?:number|no|percent|percentage) (?:correct|right|wrong)|(?:max |total )?(?:points|marks|pts)(?: \w+)?"
    r"|max (?:score|mark)|out of|weight|topic|standard|skill"
    r"|合计|总计|小计|平均分?值?|正确率|得分率|满分|分值|最高分|最低分|知识点"
)


class Heading(NamedTuple):
    """`label` is a question's number in one spelling: "Q1(a)" and "1a." are both "1a"."""

    text: str
    role: Role
    label: str = ""
    problem: str = ""


def words(text: str) -> str:
    """Return a heading's words in lower case, without its punctuation or a closing remark in brackets."""
    text = re.sub(r"(?<=\S) ?\([^()]*\)\W*\Z", "", folded(text[:_LONGEST_HEADING]))
    return re.sub(r"[\W_]+", " ", text).strip()


def split_label(text: str) -> tuple[str, str]:
    """Return the number of the question that a text begins with, and the rest in lower case.

    >>> [*map(split_label, ["Q1(a)", "第三题", "2. Add 3 and 4.", "3 pens cost $6."])]
    [('1a', ''), ('3', ''), ('2', 'add 3 and 4.'), ('', '3 pens cost $6.')]
    """
    text = folded(text[:_LONGEST_HEADING])
    if not (match := _LABEL.match(text)):
        return "", text
    rest = _MARKS.sub("", text[match.end() :]).strip(" -–—_")
    is_marked = match["prefix"] or match["suffix"] or match["end"] or match["bracketed"]
    goes_on = text[match.end() : match.end() + 1].isdigit() and not match[0].endswith(("、", ")", "题"))
    if (rest and not is_marked) or goes_on:
        return "", text
    number = match["number"].lstrip("0") or "0"
    if not number.isascii():
        found = find_quantities(f"有{number}个")
        number = str(found[0].value) if found else number
    part = match["bracketed"] or match["part"] or match["apart"] or ""
    return number + (f".{part}" if part.isdigit() else part), rest


def is_problem(text: str) -> bool:
    """Say whether a text asks something, as "Fractions" and "Q4 (2 marks)" do not."""
    rest = split_label(text)[1]
    is_sentence = len(rest.split()) >= 5 or len(re.findall("[一-鿿]", rest)) >= 6
    has_number = re.search(r"[\d一二两三四五六七八九十]", rest)
    asks = ASKS.search(rest) or "?" in rest
    return bool(_MATHS.search(rest) and has_number) or bool(
        (is_sentence and (asks or has_number)) or (asks and has_number)
    )


@lru_cache(maxsize=4096)
def read_heading(text: str) -> Heading:
    text = " ".join(text.split())
    name = words(text)
    if not name and text != "#":
        return Heading(text, "unknown")
    if _FORM_DETAIL.fullmatch(folded(text)):
        return Heading(text, "detail")
    label, rest = split_label(text)
    if match := re.fullmatch(rf"(?:{_KEY}|prikey) ?((?:q ?)?\d.{{0,4}})", name):  # "Right answer 3"
        return Heading(text, "key", split_label(match[1])[0])
    if label and re.fullmatch(_KEY, words(rest)):
        return Heading(text, "key", label)
    if label and re.fullmatch(_RESULT, words(rest)):
        return Heading(text, "detail")
    problem = text if is_problem(text) else ""
    for role, pattern in _ROLE_PATTERNS.items():
        if label and (not rest or role not in ("name", "id", "group", "detail")):  # a form may number these
            continue
        is_sum = problem and re.search(r"\d", words(rest)) and not re.search(r"\byou\b", name)
        if pattern.fullmatch(words(rest)) and not is_sum:
            return Heading(text, role)
    return Heading(text, "item" if label or problem else "unknown", label, problem)


def is_key_label(text: str) -> bool:
    return bool(_KEY_ROW.fullmatch(words(text))) and "%" not in text and "#" not in text


def is_problem_label(text: str) -> bool:
    return bool(_PROBLEM_ROW.fullmatch(words(text)))


def is_summary_label(text: str) -> bool:
    return bool(_SUMMARY_ROW.fullmatch(words(text)) or re.fullmatch(r"[%#] ?(?:correct|right)", folded(text)))


def is_key_title(title: str) -> bool:
    """Say whether a sheet's title suggests a key."""
    return bool(re.search(r"key\b|answers?\b|\bsolutions?\b|mark ?scheme|答案", words(title)))
