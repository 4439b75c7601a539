"""Reads an answer as a student or a teacher writes it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from mdag import DataError, Graph, MdagError
from mdag_operators import Registry, Value, execute
from mdag_solvers.question.clock.times import Time, find_times
from mdag_solvers.question.latex import without_latex
from mdag_solvers.question.maths.reading import read_maths
from mdag_solvers.question.measures.mentions import Mention, find_mentions, spelled_out
from mdag_solvers.question.measures.table import UNIT_WORD, Unit, unit_named
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.terms import value_of
from mdag_solvers.question.tidying import tidied, with_plain_characters

MAX_ANSWER_CHARACTERS = 1_000
_SIGNATURES = Registry().signatures
_NUMBER = r"\d+(?:\.\d+)?"
_HEDGE = re.compile(
    r"(?i)\b(?:not|no|never|neither|nor|maybe|perhaps|guess|between|than|over|under|above"
    r"|below(?! zero)|least|most|up to"
    r"|almost|nearly|or so|ish|mil|grand|except|wrong|squared|cubed|times|root|power)\b|n't\b"
    r"|[<>≤≥≠?？]|[不没非][是对到等]|[大小多少]于|可能|以[上下]|多个|\d多"
)
_LEAD = re.compile(r"(?i).*(?:\b(?:answer|ans)\b(?: is| was|[:=])|答案?[:是为]) ?")
_REMAINDER = re.compile(
    rf"(?i)({_NUMBER})[^\d.]{{0,12}}?(?:(?<![a-z])(?:r|rem|remainder(?: of)?)\.? ?|余|…+|\.{{3,}}) ?"
    rf"({_NUMBER})\D{{0,12}}"
)
_RATIO = re.compile(rf"(?i)(?:the ratio is )?({_NUMBER}(?:(?: ?: ?| to |比){_NUMBER})+)\.?")
_POINT = re.compile(r"\(([^(),]+), ?([^(),]+)\)")
_SEPARATOR = re.compile(r"(?i)[;；、，]|, |,(?=\D)|(?<=\D),|\b(?:and|or)\b|[和或]者?|\. (?=[A-Z])")
_OPERATOR = re.compile(r"[√π^!+×÷*]|\d ?- ?\d|-[ (]|sqrt|\bpi\b")
_NAME = re.compile(r"(?<![A-Za-z\d])([A-Za-z])\d? ?(?:=|is ) ?")
_LETTER_IN_A_SUM = re.compile(r"(?<![\w'’])[a-z] ?[-+−–] ?\d")
_NOUN = re.compile(r"(?i) ?([a-z]{3,}|[一-鿿]|°)")
_NO_NOUN = re.compile(
    r"(?i)more|fewer|less|left|each|altogether|total|are|were|was|the|again|exactly|now|remain\w*|[。是的]"
)
_LEFT_OVER = re.compile(r"(?i)\A ?(?:[a-z]\b|[a-z]{1,2}(?<=[kxb])\b|[!^√π(²³*/+×÷-])")


class Amount(NamedTuple):
    """One value of an answer. A percentage's `value` is its share: 0.25 for 25%."""

    value: Value
    text: str = ""
    unit: Unit | None = None
    per: Unit | None = None
    is_percent: bool = False
    noun: str = ""  # what it counts, where that is no unit
    name: str = ""  # x, in x = 4


class Written(NamedTuple):
    """`kind` says how the amounts belong together. "1:30" is both a ratio and a `time`."""

    amounts: tuple[Amount, ...]
    kind: Literal["values", "choices", "ratio", "remainder", "point", "time"] = "values"
    time: Time | None = None


def _plain(text: str) -> Passage:
    passage = with_plain_characters(Passage.of(text.strip().removeprefix("'").removeprefix("=")))
    passage = without_latex(passage.sub(r"\*\*(?!\d)|(?<![\d)])\*\*|`", "")).sub(
        r"(?i)[≈~]|\b(?:about|approx\w*\.?) |约", ""
    )
    passage = passage.sub(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?![\d/])", lambda match: match[0].replace(" ", ""))
    return spelled_out(tidied(passage))


def _maths(passage: Passage) -> Value | None:
    try:
        task = read_maths(passage, _SIGNATURES)
        if task and isinstance(task.direct, Graph) and not task.doubt:
            return execute(task.direct).answers[-1].value
    except MdagError:
        pass
    return None


def _measured(passage: Passage, mention: Mention) -> Amount:
    unit = mention.numbers[0][1]
    return Amount(
        value_of(mention.in_units(unit)), passage.text[mention.start : mention.end], unit, mention.per
    )


def _amounts(passage: Passage) -> Iterator[Amount]:
    """Read a piece that has no separator in it."""
    text, mentions = passage.text, find_mentions(passage)
    is_one_number = any(quantity.text == text for quantity in passage.quantities)  # such as 3-1/2
    if _OPERATOR.search(text) and not is_one_number:
        word = next((word for word in UNIT_WORD.finditer(text) if word.end() == len(text.rstrip("."))), None)
        if (value := _maths(passage[: word.start()] if word else passage)) is not None:
            yield Amount(value, text, word and unit_named(word))
            return
    measured = [mention for mention in mentions if mention.numbers]
    for quantity in passage.quantities:
        mention = next((m for m in measured if m.start <= quantity.start < m.end), None)
        start, end = (mention.start, mention.end) if mention else (quantity.start, quantity.end)
        if _LEFT_OVER.match(text[end:]) or re.search(r"[√π^*/+×÷]\s*\Z|\d- ?\Z", text[:start]):
            raise DataError("the answer has signs or letters that can't be read as a number")
        if mention:
            if quantity is next(q for q in passage.quantities if q.start >= mention.start):
                yield _measured(passage, mention)
            continue
        noun = _NOUN.match(text, end)
        noun_text = noun[1].lower() if noun and not _NO_NOUN.fullmatch(noun[1]) else ""
        if noun_text == "quarters":  # coins or parts, they are worth the same
            yield Amount(quantity.value / 4, quantity.text)
            continue
        yield Amount(quantity.value, quantity.text, is_percent=quantity.kind == "percent", noun=noun_text)


def _pieces(passage: Passage) -> Iterator[Passage]:
    """Split at separators, but not inside "a hundred and five" or "4 dollars and 25 cents"."""
    whole = [(q.start, q.end) for q in passage.quantities] + [
        (m.start, m.end) for m in find_mentions(passage)
    ]
    position = 0
    for match in _SEPARATOR.finditer(passage.text):
        if not any(start < match.start() < end for start, end in whole):
            yield passage[position : match.start()].strip()
            position = match.end()
    yield passage[position:].strip()


def _values(passage: Passage) -> Iterator[Amount]:
    for piece in _pieces(passage):
        name = _NAME.search(piece.text)
        piece = piece[
            max(piece.text.rfind("=") + 1, name.end() if name else 0) :
        ].strip()  # working comes first
        signs = (1, -1) if "±" in piece.text else (1,)
        for amount in _amounts(piece.sub("±", "")):
            yield from (
                amount._replace(value=s * amount.value, name=name[1].lower() if name else "") for s in signs
            )


def read_answer(text: str) -> Written:
    """Raises DataError, with the reason, for an answer that states no clear values.

    >>> [str(amount.value) for amount in read_answer("x = 3 1/2 or x = -2").amounts]
    ['7/2', '-2']
    """
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise DataError(f"the answer has more than {MAX_ANSWER_CHARACTERS:,} characters")
    if _LETTER_IN_A_SUM.search(text.rpartition("=")[2]):
        raise DataError("the answer has letters that can't be read as a number")
    passage = _plain(text)
    if _HEDGE.search(passage.text):
        raise DataError("the answer denies, hedges or only bounds a value")
    lead = _LEAD.match(passage.text)
    passage = passage[lead.end() :] if lead else passage
    last = passage[passage.text.rfind("=") + 1 :].strip()
    times = find_times(last.text, passage.is_chinese)
    is_one_time = len(times) == 1 and not last.edited([Edit(times[0].start, times[0].end)]).quantities
    time = times[0] if is_one_time else None
    if match := _RATIO.fullmatch(last.text) or _REMAINDER.fullmatch(last.text):
        numbers = tuple(Amount(Fraction(number), number) for number in re.findall(_NUMBER, match[0]))
        return Written(numbers, "ratio" if match.re is _RATIO else "remainder", time)
    if time:
        return Written((Amount(Fraction(time.minutes), last.text),), "time", time)
    if point := _POINT.fullmatch(last.text):
        return Written(
            tuple(a for n in (1, 2) for a in _amounts(last[point.start(n) : point.end(n)])), "point"
        )
    if not (amounts := tuple(_values(passage))):
        raise DataError("the answer holds no number")
    return Written(amounts, "choices" if re.search(r"(?i)\bor\b|或", passage.text) else "values")
