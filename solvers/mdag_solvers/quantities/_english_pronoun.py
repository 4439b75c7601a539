"""Tells the pronoun "one" from the number, by the words on either side."""

import re

from ._text import before

_VERB = (
    r"is|was|has|had|does|did|can|will|would|costs?|weighs?|holds?|takes?|gets?|contains?|measures?|needs?"
    r"|makes?|sells?|travels?|goes|runs?|uses?|pays?|earns?|lasts?|[a-z]{2,12}[^e\W]ed"
)
_ALWAYS_BEFORE = re.compile(
    r"\b(?:no|each|which|any|some|other|another|last|next|previous|same|new|old|big|large|small|little"
    r"|first|second|third|fourth|fifth|\d+(?:st|nd|rd|th)"
    r"|(?:bigg|larg|small|long|short|tall|old|young|new|cheap|fast|slow|heavi|light)(?:er|est))\s{1,2}\Z"
)
_DETERMINER_BEFORE = re.compile(
    r"\b(?:the|this|that|every|(?:the|an?|this|that|his|her|their|my|your|our)"
    r"(?: more| most| less| least)? (?!(?:and|or|is|has|had|ate|got|took|gave|won|lost|sold|made|bought|by|to"
    r"|of|in|for|[a-z]+s|(?!red|used)[a-z]+ed) )[a-z-]+)\s{1,2}\Z"
)
_ALWAYS_AFTER = re.compile(r" (?:of|another|by one|at a time)\b|'s\b|-(?:way|on-one|time)\b")
_NO_NOUN_AFTER = re.compile(
    r"\s{0,2}(?:[^\sa-z-]|\Z)"
    rf"| (?:{_VERB}|that|which|who|with|for|in|on|at|to|by|and|or|but|if|s?he|they)\b"
)
_MEASURED_AFTER = re.compile(r"[ -](?:hour|minute|day|week|month|year|mile|pound|dollar|more|less)\b")
_CLAUSE_START = re.compile(r"(?:\A|[.?!,;:]|\b(?:if|and|while|but|when))\s{0,2}\Z")
_SUBJECT_AFTER = re.compile(
    rf" (?!is (?:add|subtract|take|multipli|divid)|added|subtracted|divided|multiplied)(?:{_VERB})\b"
    r"| (?:day|morning|afternoon|evening|night),"
)
_ONE_BY = re.compile(r"\bone[ -](?:by|on)[ -]\Z")


def is_pronoun(text: str, start: int, end: int) -> bool:
    """Say whether the "one" at `text[start:end]` stands for a thing, as in "the blue one"."""
    if _ALWAYS_AFTER.match(text, end) or before(_ONE_BY, text, start, 8):
        return True
    if before(_ALWAYS_BEFORE, text, start, 12):
        return not _MEASURED_AFTER.match(text, end)
    if _NO_NOUN_AFTER.match(text, end) and before(_DETERMINER_BEFORE, text, start):
        return True
    return bool(_SUBJECT_AFTER.match(text, end) and before(_CLAUSE_START, text, start, 8))
