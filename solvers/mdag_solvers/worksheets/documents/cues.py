"""Tells from its words whether a line is a problem, a heading or an instruction."""

from __future__ import annotations

import re
from functools import lru_cache

from mdag_solvers.quantities import find_quantities
from mdag_solvers.question.cues import ASKS, ASKS_FOR_A_NUMBER
from mdag_solvers.worksheets.documents.references import REACH, numbers_named

HAN = "\u4e00-\u9fff"
BLANK = r"(?:[_＿]{2,}+|\.{4,}+|…{2,}+|[(（]\s*+[)）]|□)"
MARKS = re.compile(r"(?i)[(\[（] ?(?:total:? )?\d{1,3} ?(?:marks?|points?|pts?|分) ?[)\]）]\Z")
ROUNDING = re.compile(
    r"(?i)\bnearest [\w,]+|\b\w+ (?:decimal places?|d\.?p\b|significant figures?|s\.?f\b)"
    r"|保留\w{1,5}|精确到[\w.]+"
)
# Sentences that every worksheet has, and that change no answer.
ROUTINE = re.compile(
    r"(?i)\bshow (?:all )?(?:of )?(?:your |the )?work|\banswer (?:all|each|every|the following)\b"
    r"|\b(?:use|using|without) (?:a |your )?calculator|\bno calculator|\bcalculators? (?:is|are|may)\b"
    r"|\byou have \w+ (?:minutes|hours?)(?: to (?:complete|finish|answer|do)\b.*| for th.*)?\W*\Z"
    r"|\b(?:is|are) worth \w+ (?:marks?|points?)|\bcarefully\b|\bcheck your\b|\b(?:space|box)e?s? provided"
    r"|\b(?:simplest form|lowest terms)|\bwrite (?:your name|neatly)|\bhand (?:it |this )?in\b"
    r"|\bdue (?:on|by)\b|\bthis (?:test|quiz|paper|worksheet)\b"
    r"|\bwrite (?:your |the )?answers? (?:on|in) the\b|\bfill in the blanks?\b"
    r"|\b(?:give|include|write|remember) (?:the |your )?(?:correct )?units\b"
    r"|每小?题 ?[\d.]+ ?分|[共满]分? ?\d+ ?分(?!钟)|(?:考试|答题)时间|认真|仔细|书写|最简"
)
_HEADING_WORD = re.compile(
    r"(?i)\b(?:worksheet|homework|quiz|test|exam|practice|review|revision|assessment|problems|questions"
    r"|(?:part|section|unit|chapter|lesson|week|grade|year|exercise|level|term|set) (?:\d+|[A-Z]\b|[IVX]+\b))"
    r"|练习|测[试验]|试[卷题]|作业|年级|单元|[应用算空择答断]题|解决问题|第.{1,3}(?:部分|[章节课周])"
)
_SENTENCE_END = re.compile(rf"(?:[.?!:。．？！：=]|{BLANK})[\"'”’)）\]]*\Z|[)）\]]\Z")
_CLAUSE_END = re.compile(r"[.,:;)]\s+|[，。．：；\n]|\bthen ")
# The numbers that a heading may have, as in "Grade 4" and 第3单元.
_HEADING_NUMBER = re.compile(
    r"\b[A-Z][a-z]+\.? ?#?[\d.]+|(?:19|20)\d\d|第\d+|\d+ ?[年月日班]|[(（][^()（）]*[)）]"
)
_ORDER = re.compile(
    r"(?i)(?:please |now |then |first,? )?(?:solve|answer|show|read|write|give|find|work|calculate|compute"
    r"|evaluate|simplify|round|estimate|convert|change|express|complete|fill|circle|choose|check|use|look"
    r"|study|add|subtract|multiply|divide|double|halve|share|increase|decrease|compare|order|put|do|try"
    r"|remember|leave|reduce|decide|factori[sz]e|expand|draw|explain)\b"
    r"|请|[计口估笔验]算|解(?:下|方程|比例)|[化约通][简分]|填|[把求将]下|看图|观察|根据|直接写"
    r"|[用列][竖简方式]|脱式|判断|得数|结果"
)
_SAYS_INSTRUCTIONS = re.compile(r"(?i)(?:instructions?|directions?|要求|说明|注意事项) ?(?:[:：]|\Z)")
_ABOUT_EACH = re.compile(
    r"(?i)\b(?:each|these|following)\b[^\d=]*(?:(?:when|if) [a-z] ?=.*)?\Z|下[列面]各"
    r"|\b(?:each(?: of these)?|these|the following) (?:number|amount|fraction|decimal|price)s?"
    r" (?:by|to) [\d/%]+\.?\Z"
)
_VALUE_OF_PI = re.compile(r"(?:π|pi) ?(?:[=≈取]|as) ?[\d./]+|[\d./]+ for (?:π|pi)")
_OPERATION = re.compile(
    r"[\w)）}%□] ?[-+−–×*÷＋－=＝^]|\d ?x ?\d|\d / \d|[\d%)½¼¾⅓⅔] of \W?\d|[√²³]|\\(?:times|div|cdot|sqrt)"
)
_ENDS_IN_A_BLANK = re.compile(rf"[=＝≈][\s_＿]*+(?:{BLANK})?\Z")


@lru_cache(maxsize=256)
def count_numbers(text: str) -> int:
    return len(find_quantities(text[:REACH]))


def sentences(text: str) -> list[str]:
    pieces = re.split(r"(?<=[.!?])\s(?=\s?[A-Z])|(?<=[。！？；\n])|(?<=．)(?!\d)", text)
    return [piece.strip() for piece in pieces if piece.strip()]


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-40:]))


def is_maths(text: str) -> bool:
    """Say whether a text is a sum, an equation or an amount, with no sentence around it.

    >>> is_maths("3 km = ___ m"), is_maths("$4.50"), is_maths("2 hours"), is_maths("Week 3")
    (True, True, True, False)
    """
    text = re.sub(r"\\[A-Za-z]+", "", MARKS.sub("", text[:REACH]))
    if (
        not re.search(r"[\d½¼¾⅓⅔]", text)
        or re.search(r"[。，]|．\Z", text)
        or re.match(rf"[A-Za-z]{{2}}|[{HAN}]", text)
    ):
        return False
    words = re.findall(rf"[A-Za-z]{{2,}}|[{HAN}]{{1,2}}", text)
    return len(words) <= 1 + 2 * text.count("=")


def without_blank(maths: str) -> str:
    """Return "3 + 4" for "3 + 4 = ___"."""
    return _ENDS_IN_A_BLANK.sub("", maths).rstrip("_＿ \t")


def is_sum(text: str) -> bool:
    """Say whether a text is maths that has something to work out, as 47 and 3/4 have not."""
    return is_maths(text) and bool(_OPERATION.search(without_blank(text[:REACH])))


def unknowns(text: str) -> set[str]:
    """Return the letters of an equation."""
    is_equation = "=" in text and is_maths(text)
    return set(re.findall(r"(?<![A-Za-z\\])[a-z](?![A-Za-z])", text)) if is_equation else set()


def asks(text: str) -> bool:
    """A word such as "round" or "write" asks something only where it begins a clause."""
    if re.search(rf"[?？]|{BLANK}|=[．。]?\Z", text) or ASKS_FOR_A_NUMBER.search(text) or is_maths(text):
        return True
    starts = [0, *(match.end() for match in _CLAUSE_END.finditer(text))]
    return any(_ORDER.match(text, start) or ASKS.match(text, start) for start in starts)


def is_problem(text: str) -> bool:
    """Say whether a text has both a number and a question."""
    return is_sum(text) if is_maths(text) else asks(text) and count_numbers(text) > 0


def is_a_story(text: str) -> bool:
    """Say whether a text has a whole sentence with a number."""
    return bool(re.search(rf"\d[^.。\d]*+(?<=[a-z{HAN}\d])[.。](?![\d.])|\d[{HAN}]+，", text[:REACH]))


def is_title_case(text: str) -> bool:
    words = re.findall(r"[A-Za-z']{4,}", text)
    return bool(words) and all(word[0].isupper() for word in words) and (len(words) > 1 or text.isupper())


def is_heading(text: str) -> bool:
    if not 0 < len(text) <= 90 or is_maths(text) or re.search(rf"[.!。．！，,]\Z|[?？=]|{BLANK}", text):
        return False
    rest = _HEADING_NUMBER.sub("", text)
    has_number = bool(re.search(r"\d", rest))
    if text[0].islower() or text[0] in ".,，)）":
        return False
    if has_number and (re.search(r"[a-z] ?\. |[，。]", rest) or ASKS_FOR_A_NUMBER.search(text)):
        return False
    if is_title_case(text):
        return True
    size = len(re.findall("[A-Za-z]+", rest)) + len(re.findall(f"[{HAN}]", rest)) / 2.5
    if _HEADING_WORD.search(text):
        return size <= (6 if has_number else 12) and not (has_number and is_problem(text))
    return size <= 6 and not re.search(r"\d", text) and "，" not in text and not is_problem(text)


def names_instructions(text: str) -> bool:
    return bool(_SAYS_INSTRUCTIONS.match(text))


def is_instruction(text: str) -> bool:
    """Say whether a text tells pupils how to do problems, and is not one itself."""
    if len(text) > REACH:
        return False
    if names_instructions(text) or numbers_named(text):
        return True
    if re.search("[?？]", text) or is_maths(text):
        return False
    rest = " ".join(sentence for sentence in sentences(text) if not ROUTINE.search(sentence))
    if not rest:  # unless it is like "Write 6/8 in its simplest form."
        return not re.search(r"\d ?[-+−×÷*/:] ?\d|\d%|\d\.\d", text)
    if _ABOUT_EACH.search(rest) and not re.search(r"(?i)\b(?:among|between)\b", rest):
        return bool(_ORDER.match(rest)) and len(sentences(rest)) <= 2 and count_numbers(rest) <= 2
    rest = _VALUE_OF_PI.sub("", ROUNDING.sub("", rest))
    return bool(_ORDER.match(rest) or _ORDER.match(text)) and not count_numbers(rest)
