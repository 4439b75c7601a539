"""Splits a question into parts that share a story."""

from __future__ import annotations

import re
from typing import NamedTuple

from mdag import LimitError
from mdag_solvers.question.cues import ASKS, ASKS_FOR_A_NUMBER
from mdag_solvers.question.labels import Labelled, labelled_runs
from mdag_solvers.question.numbering import without_item_number
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.tidying import tidied

MAX_PARTS = 12
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bRs)(?<!\bMrs)[.!] (?=[A-Z\d])|\?+ |[。？！]")
_VERB = r"find|calculate|work out|compute|determine|state|give(?! (?:your|the) answer| an? )"
_ORDER = re.compile(rf"(?i)(?:(?:first|then|now|also|hence|(?:taking|using) [^,]+),? )?(?:{_VERB})\b|求")
# Between two questions in one sentence. After the second kind, the first question's opening words are meant.
_AND_ASKS = re.compile(
    r"(?:,? and|[,;]) (?:then )?"
    rf"(?=how (?:many|much|long|far)\b|what (?:is|was|percent|fraction)\b|(?:{_VERB})\b)"
)
# A Chinese clause that asks ends soon after its question word. 几 also means "a few", as in 过几天 or
# 几名同学的身高是150厘米, so it asks only if the next clause does too.
_CLAUSE_END = r"(?:(?![后时](?!间))[^，\d]|(?<=小)时){0,12}，"
_AND_ASKS_IN_CHINESE = re.compile(
    rf"(?:多少|多[长远高重久大]|分之几){_CLAUSE_END}(?=.*(?:多少|几))"
    rf"|(?<![这那好连续前过外余十])几(?![何乎十]){_CLAUSE_END}(?=[^，]*(?:多少|几))"
)
_AND_ALSO = re.compile(
    rf"(?i)((?:\b(?:{_VERB}|what (?:is|are|was|were)) )|求)(.+?)"
    r"(?:,? and (?=(?:its|his|her|their|the) )|(?<=[数长积度价])和)"
)
_ONE_THING = re.compile(
    r"(?i)\b(?:between|sum|difference|product|ratio|both|combined|together|altogether|in all"
    r"|total)\b(?! (?:score|cost|distance|time)\b(?! of))"
    r"|\bof (?:the|his|her|their) [\w' ]+ and |的[和差积比]|之[和差比]|一共"
)
_REPORTED = re.compile(
    r"(?i)\b(?:know|wonder|ask|count|see)\w* (?:how|what)|不知|无论|多少[^，]{0,3}[就也都]|按[^，]{0,4}多少"
)
_FOLLOW_UP = re.compile(r"(?:那么?)?(\w{1,4})呢？")
_IS_AN_ORDER = re.compile(r"(?i)(?:add|subtract|multiply|divide|double|halve|use)\b")
_IS_MATHS = re.compile(r"[\d)a-z] ?[-+×x*/÷^=] ?[\d(a-z]|[√²³%]")


class Part(NamedTuple):
    label: str
    story: Passage  # what all parts share, and what the parts before this one state
    own: Passage

    @property
    def whole(self) -> Passage:
        return joined(self.story, self.own)


def _too_many() -> LimitError:
    return LimitError(f"the text asks more than {MAX_PARTS} questions", hint="Solve them as a file.")


def joined(*passages: Passage) -> Passage:
    result = passages[0]
    for passage in passages[1:]:
        result = result + " " + passage
    return tidied(result)


def _two_questions(sentence: Passage) -> list[Passage]:
    """Split "How many are red, and how many are blue?" and "Find its area and its perimeter."."""
    text = sentence.text
    joints = [match.span() for match in _AND_ASKS.finditer(text)]
    joints += [(match.end() - 1, match.end()) for match in _AND_ASKS_IN_CHINESE.finditer(text)]
    if len(joints) > MAX_PARTS:
        raise _too_many()
    for start, end in joints:
        if ASKS.search(text, 0, start) and not _REPORTED.search(text, 0, start):
            mark = "." if _ORDER.match(text) else "？" if sentence.is_chinese else "?"
            second = sentence[end:]
            second = (
                second.edited([Edit(0, 1, second.text[0].upper())]) if second.text[0].isalpha() else second
            )
            return [sentence[:start] + mark, *_two_questions(second)]
    also = _AND_ALSO.search(text) if is_question(sentence) and not _ONE_THING.search(text) else None
    if not also:
        return [sentence]
    mark = text[-1] if text[-1] in ".?。？" else ""
    return [sentence[: also.end(2)] + mark, sentence[:0] + also[1].capitalize() + sentence[also.end() :]]


def sentences(passage: Passage) -> list[Passage]:
    """Split a tidied passage. Two questions in one sentence become two."""
    ends = [*(match.end() for match in _SENTENCE_END.finditer(passage.text)), len(passage.text)]
    whole = (passage[start:end].strip() for start, end in zip([0, *ends], ends, strict=False))
    return [part for one in whole if one.text for part in _two_questions(one)]


def is_question(sentence: Passage) -> bool:
    ends_as_one = sentence.text.endswith(("?", "？")) and bool(ASKS_FOR_A_NUMBER.search(sentence.text))
    return ends_as_one or bool(_ORDER.match(sentence.text))


def stands_alone(item: Passage) -> bool:
    """Say whether a part is a question of its own, and not just the end of its stem's."""
    return bool(ASKS.search(item.text) or _IS_AN_ORDER.match(item.text))


def _with_shared_story(stem: Passage, items: dict[str, Passage]) -> list[Part]:
    parts = []
    for label, own in items.items():
        parts.append(Part(label, stem, own))
        if len(pieces := sentences(own)) > 1 and any(map(is_question, pieces)):
            stem = joined(stem, *(piece for piece in pieces if not ASKS.search(piece.text)))
    return parts


def _labelled_parts(run: Labelled) -> list[Part]:
    stem = tidied(without_item_number(run.stem + " What")[: -len("What")])  # it may be only the number
    stem = stem + "." if re.search(r"=.*[\d)]\Z", stem.text[-200:]) else stem
    items = {label: tidied(item).sub(r"(?:[,;，；]|,? and|,? or)\Z", "") for label, item in run.items.items()}
    if not all(item.text for item in items.values()):
        return []
    last = sentences(stem)[-1].text if stem.text else ""
    if all(map(stands_alone, items.values())):
        return _with_shared_story(stem, items)
    if ASKS.search(last) and not last.endswith(("?", "？")):  # "Find (a) its area (b) its perimeter"
        mark = "" if not re.search(r"(?i)\b(?:how|what)\b", last) else "?"
        lead = stem.sub(r":\Z", "")
        return [Part(label, lead, item.strip("?") + mark) for label, item in items.items()]
    is_maths = all(stands_alone(item) or _IS_MATHS.search(item.text) for item in items.values())
    return (
        _with_shared_story(stem, items)
        if is_maths and not any(map(_has_later_question, items.values()))
        else []
    )


def _has_later_question(item: Passage) -> bool:
    """In "(1) x + y = 3 (2) x - y = 1. Find x.", the labels number facts, and not questions."""
    first, *rest = sentences(item)
    return "=" in first.text and any(map(is_question, rest))


def labelled_parts(passage: Passage) -> list[Part]:
    """Return the parts that are marked (a), (b) or the like, or none."""
    return next(filter(None, map(_labelled_parts, labelled_runs(passage))), [])


def questions_in_a_row(passage: Passage) -> list[Part]:
    """Return a part for each question of a tidied passage, numbered from 1, or none if there is one."""
    pieces = sentences(passage)
    if sum(map(is_question, pieces)) < 2:
        return []
    items: list[Passage] = []
    stem, pending = None, passage[:0]
    for sentence in pieces:
        if items and (short := _FOLLOW_UP.fullmatch(sentence.text)):  # 鸡有几只？兔呢？
            sentence = sentences(items[-1])[-1].edited([Edit(0, len(short[1]), short[1])])
        if not is_question(sentence) or not (items or pending.quantities or sentence.quantities):
            pending = joined(pending, sentence)
            continue
        if stem is None:
            cut = max(sentence.text.rfind(mark, 0, _asked_at(sentence)) for mark in ",，") + 1
            stem, pending, sentence = joined(pending, sentence[:cut]), passage[:0], sentence[cut:]
        items.append(joined(pending, sentence))
        pending = passage[:0]
        if len(items) > MAX_PARTS:
            raise _too_many()
    if stem is None or len(items) < 2:
        return []
    return _with_shared_story(stem, {str(n): joined(item, pending) for n, item in enumerate(items, 1)})


def _asked_at(sentence: Passage) -> int:
    match = ASKS.search(sentence.text)
    return match.start() if match else 0
