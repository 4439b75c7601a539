"""Finds what a line refers to: a picture, a table, other problems, or the line before it."""

from __future__ import annotations

import re

REACH = 600  # the characters of a line that are looked at, where its start is enough
_PICTURE_WORD = r"(?:picture|diagram|figure|graph|chart|(?:picto|histo)gra\w+|image|drawing|map|grid|shape)s?"
_PICTURE = re.compile(
    rf"(?i)\b(?:{_PICTURE_WORD}|number line) (?:below|above|opposite|shown|shows?|on the (?:right|left))\b"
    rf"|\b(?:look at|use|using|study|see|refer to|according to) (?:the |this )(?:\w+ )?{_PICTURE_WORD}\b"
    r"|\b(?:in|from|on) (?:the|this) (?:\w+ )?(?:diagram|figure|graph|chart|(?:picto|histo)gra\w+)\b"
    r"|\bin (?:the|this) (?:picture|image|drawing)\b|\bfig(?:ure|\.) ?\d+\b"
    r"|\bsee (?:diagram|figure|picture)"
    r"|\b(?:as|is|are) shown\b(?! in (?:the table|total|all|a )| on| at| \w+ times| during)"
    r"|\b(?:shown|pictured|drawn) (?:below|above|here)\b|\bshown ?[.?,]|\bshaded (?:area|region|part)\b"
    r"|\b(?:triangle|rectangle|square|circle|solid|prism|cuboid|angle|clock|spinner) (?:below|above|shown)\b"
    r"|[(\[](?:picture|image|diagram|figure|graph|图片?)(?:[)\]:]| of\b| here\b)"
    r"|(?:如[下右左上]?|[看见下右左])图(?![书画])|(?<![地试])图(?:中|所?示)|[(（]图 ?\d|阴影部分|统计图"
)
_TABLE = re.compile(
    r"(?i)\btable (?:below|above|shows|gives|lists)\b"
    r"|\b(?:use|using|in|following|study) (?:the |this )?table\b|[下上]表(?![面演])|表中|如表|统计表"
)
_NUMBERS = r"(\d{1,3}) ?(?:[-–—~～、&至到和]|to|through|and|(?:, ?\d{1,3})*?,? and|,) ?[Qq第]?(\d{1,3})"
_RANGE = re.compile(
    rf"(?i)\b(?:(?:for|answer|in|solve|do|complete) |\A)(?:(?:questions|problems|exercises|items) |Q)"
    rf"{_NUMBERS}(?!\d|, ?\d|,? and \d)|[第答成] ?{_NUMBERS} ?小?题"
)
_REFERS_BACK = re.compile(
    r"(?i)[(（]|(?:if|then|he|she|they|it|his|her|their|hence|now|also|later|next|after|hint|note"
    r"|assume|take|given|where)\b|如果|若|他|她|它|那|照这样|这|其中|提示|注[:：]|问"
)
_OTHER_PROBLEM = re.compile(
    r"(?i)\b(?:to|from|in|of) (?:question|problem|exercise|Q) ?\d+\b|\b(?:same as|as) above\b"
    r"|\b(?:previous|last|preceding) (?:question|problem|exercise)\b|上一?题|(?:根据|在|接)第 ?\d+ ?题"
)
_COMMON_WORDS = re.compile(
    r"\b(?:the|and|are|was|were|has|have|had|for|how|many|much|what|each|does|did|will|that|this|there|they"
    r"|with|from|her|his|she|their|than|more|less|all|total|find|out|per|one|two|left|your?|answer|costs?"
    r"|number|buys?)\b|多少|一共|需要|还剩|平均|可以|[的了有是每个一几在和]"
)


def refers_to_picture(text: str) -> bool:
    is_its_own = re.search(r"(?i)\bdraw an? (?:diagram|picture|graph)|画图", text)
    return bool(_PICTURE.search(text)) and not is_its_own


def refers_to_table(text: str) -> bool:
    return bool(_TABLE.search(text))


def refers_to_another_problem(text: str) -> bool:
    return bool(_OTHER_PROBLEM.search(text))


def refers_back(text: str) -> bool:
    """Say whether a line begins as only one can that follows a story."""
    return bool(_REFERS_BACK.match(text))


def numbers_named(text: str) -> range | None:
    """Return the problems that a text says it is for.

    >>> numbers_named("Use this menu for questions 4–6."), numbers_named("根据下面的信息回答第3至5题。")
    (range(4, 7), range(3, 6))
    """
    if not (match := _RANGE.search(text[:REACH])) or re.search("[?？]", text):
        return None
    first, last = (int(number) for number in match.groups() if number)
    return range(first, last + 1)


def after_numbers_named(text: str) -> str:
    """Return what follows "For questions 4–6,", or the whole of a text that names no problems."""
    if not numbers_named(text) or not (match := _RANGE.search(text[:REACH])):
        return text
    rest = text[match.end() :].lstrip(" ,:.，：。")
    return rest[:1].upper() + rest[1:]


def _subjects(text: str) -> set[str]:
    text = _COMMON_WORDS.sub(" ", text[:REACH].lower())
    words = {word.removesuffix("s") for word in re.findall("[a-z]{3,}", text)}
    return words | set(re.findall("(?=([\u4e00-\u9fff]{2}))", text))


def share_a_subject(one: str, other: str) -> bool:
    """Say whether two texts have a word in common that not every problem has."""
    return not _subjects(one).isdisjoint(_subjects(other))
