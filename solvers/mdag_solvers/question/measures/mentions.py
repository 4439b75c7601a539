"""Finds each place where a text names a unit: with an amount, as the unit that is asked for, or alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from mdag_solvers.quantities import Quantity
from mdag_solvers.question.measures.factors import converted, factor
from mdag_solvers.question.measures.table import (
    CALENDAR,
    CURRENCY_SIGNS,
    MONEY,
    UNIT_WORD,
    UNITS,
    US_UNITS,
    Unit,
    unit_named,
)
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.terms import Term, total, value_of

_SIGN = re.compile(r"(?:[$€£₹¥￥]|\brs)\.? ?\Z", re.IGNORECASE)
_SIGN_INSIDE = re.compile("-[$€£₹¥￥]")
_AFTER_NUMBER = re.compile(r"[ -]?| (?:more|full|whole) |个", re.IGNORECASE)
_AFTER_FRACTION = re.compile(r"(?: of)? an? ", re.IGNORECASE)
_ASKED = re.compile(
    r"(?:\bhow many (?:(?:more|fewer|less|total|whole|full|extra|additional|complete) )*|\bnumber of "
    r"|\b(?:in|into|to|as) |(?:_+|\?|\( \)|□) ?|(?:多少|几)个?|[化成为用以]{1,2})\Z",
    re.IGNORECASE,
)
_IMPLIED_ONE = re.compile(
    r"\b(?:for|takes?|took|spends?|spent|after|lasts?|lasted|is|was|in|of|and) (an? )\Z", re.I
)
_PER = re.compile(r"\.? ?/ ?| (?:per|an?|each|every) ", re.IGNORECASE)
_ALONE = re.compile(
    r"(?:/ ?|\b(?:per|each|every|an?|first|next|last|additional|extra|same) |[每这]一?个?|第.个?)\Z",
    re.IGNORECASE,
)
_COMPOUND_GAP = re.compile(r"\.? ?|[-零又]")
_TWO_UNITS = re.compile(
    r"(?i)\b(?:in|how many|to|into) ([a-z]+) and ([a-z]+)\b"
    r"|(?:多少|几|\( \))(小时|米|千克)(?:多少|几|\( \))(分钟?|厘米|克)"
)
_SHORTHANDS = [
    (
        re.compile(
            r"(?<=[\d ])(?=[FC] (?:to|in|into) [FC]\b)|(?:(?<=[FC] (?:to|in) )|(?<=[FC] into ))(?=[FC]\b)"
        ),
        "°",
    ),
    (re.compile(r"(?<![a-z])mph\b", re.IGNORECASE), "miles per hour"),
    (re.compile(r"(?<![a-z])km?ph\b", re.IGNORECASE), "km per hour"),
    (re.compile(r"(?<=\d)['′] ?(?=\d+(?:[\"″]|''))"), " ft "),
    (re.compile(r"(?:(?<= ft \d)|(?<= ft \d\d))(?:[\"″]|'')"), " inches"),
]


class Mention(NamedTuple):
    """An amount has a number in each of its units, as 4 ft 7 in has. `unit` is the last of those."""

    role: Literal["amount", "asked", "alone"]
    start: int
    end: int
    unit: Unit
    numbers: tuple[tuple[Term, Unit], ...] = ()
    per: Unit | None = None

    @property
    def units(self) -> list[Unit]:
        return [self.unit, *(unit for _, unit in self.numbers), *filter(None, [self.per])]

    def in_units(self, unit: Unit, per: Unit | None = None) -> Term:
        amount = total(converted(number, old, unit) for number, old in self.numbers)
        return converted(amount, per, self.per) if per and self.per else amount


def spelled_out(passage: Passage) -> Passage:
    """Write mph and 5'4" in words that `find_mentions` reads."""
    for pattern, words in _SHORTHANDS:
        passage = passage.sub(pattern, words)
    return passage


def take_two_units(passage: Passage) -> tuple[Passage, tuple[Unit, Unit] | None]:
    """Leave only the smaller unit of "in hours and minutes" in a question, and return both."""
    for match in _TWO_UNITS.finditer(passage.text):
        group = 1 if match[1] else 3
        words = [UNIT_WORD.fullmatch(word) for word in (match[group], match[group + 1])]
        large, small = (word and unit_named(word) for word in words)
        if large and small and large.family == small.family and factor(large, small) > 1:
            edit = Edit(match.start(group), match.end(group + 1), small.word(passage.is_chinese))
            return passage.edited([edit]), (large, small)
    return passage, None


@lru_cache(maxsize=16)
def _is_a_variable(letter: str, text: str) -> bool:
    """Say whether a letter that may be a unit stands in a formula, as t does in 5t^2 + t."""
    alone = rf"(?:\A|[-+=(] ?|\b(?:is|after|for|of|at) ){letter}\b(?!['/.])"
    return bool(re.search(alone if letter == "m" else rf"{alone}|(?<![A-Za-z/]){letter} ?[\^²]", text))


def _in_context(match: re.Match[str], unit: Unit) -> Unit | None:
    """Settle a word that has several meanings, or none as a unit."""
    word, text = match["word"].lower(), match.string
    before, after = text[max(0, match.start() - 12) : match.start()], text[match.end() : match.end() + 12]
    if len(word) == 1 and word.isascii() and _is_a_variable(match["word"], text):
        return None
    if word == "分":
        if re.match("之|[成给到别配钟数]|为", after):
            return None
        if re.search(r"[\d几少)][元角毛]", text) and not re.search("[时秒]", text):
            return UNITS["fen"]
        return unit if re.search(r"[\d几少)_]个?小?[时秒]|分钟|每小?[时秒]|/[时分]", text) else None
    meaningless = {
        "块": not re.match(r"(?:[\d一二两三四五六七八九][毛角]?)(?![\d一-鿿])|.[毛角]", after),
        "in": not match["after"]
        and not re.match(
            r"\Z|[^\w ]| (?:[-+=×x]|(?:long|wide|tall|high|deep|thick|by|to|into|in|and|is)\b)", after
        ),
        "second": not re.search(r"(?:\d[ -]?|/|per |each |every |one )\Z", before)
        or after.startswith((" grade", "-")),
        "s": not re.search(r"(?:\d ?|/)\Z", before) or bool(re.search(r"\d{4}\Z", before)),
        "c": "$" not in text and "dollar" not in text,
        "cent": before.endswith("per "),
        "时": not (
            re.search(r"[/每少几)_]时(?![间候])", before + word + after)
            or re.match(r"\d+分|[=是合]|等于|\Z", after)
        ),
        "毛": bool(re.match("(?![一买])[一-鿿]", after)),
        "年": after.startswith("级"),
        "角": after.startswith(("形", "度")),
        "天": before.endswith("第"),
    }
    if meaningless.get(word):
        return None
    if unit.name == "lb" and word.startswith("p") and re.search(r"£|\bpence\b|\dp\b", text):
        return UNITS["pound"]
    if unit.name == "cent" and re.search("(?i)€|euro", text):
        return UNITS["euro_cent"]
    if unit.name == "ton" and re.search(r"(?i)kg|kilo(?!m)", text):
        return UNITS["tonne"]
    return unit


def _is_counted_by(number: Quantity, text: str, start: int) -> bool:
    """The unit at `start` may lie inside the number, as in "an hour and a half" or 三斤半."""
    if start < number.end or _AFTER_NUMBER.fullmatch(text, number.end, start):
        return number.kind != "percent"
    return (
        number.kind != "number"
        and number.value < 1
        and bool(_AFTER_FRACTION.fullmatch(text, number.end, start))
    )


def _single_mentions(passage: Passage) -> Iterator[Mention]:
    text, priced = passage.text, set()
    for quantity in passage.quantities:
        if sign := _SIGN_INSIDE.match(text, quantity.start) or _SIGN.search(
            text, max(0, quantity.start - 4), quantity.start
        ):
            unit = UNITS[CURRENCY_SIGNS[sign[0].lower().strip("-. ")]]
            priced.add(quantity)
            yield Mention("amount", sign.start(), quantity.end, unit, ((passage.term_of(quantity), unit),))
    for match in UNIT_WORD.finditer(text):
        if not (named := unit_named(match)) or not (meant := _in_context(match, named)):
            continue
        start, end = match.span()
        number = next((q for q in reversed(passage.quantities) if q.start <= start), None)
        near = max(0, start - 40)
        if number in priced and number and start - number.end < 2:
            continue
        if number and _is_counted_by(number, text, start):
            yield Mention(
                "amount", number.start, max(end, number.end), meant, ((passage.term_of(number), meant),)
            )
        elif _ASKED.search(text, near, start):
            yield Mention("asked", start, end, meant)
        elif one := _IMPLIED_ONE.search(text, near, start):
            yield Mention("amount", one.start(1), end, meant, ((Fraction(1), meant),))
        elif _ALONE.search(text, near, start) or re.fullmatch("[a-z]{3,}s|feet", match["word"]):
            yield Mention("alone", start, end, meant)


def _is_one_amount(first: Mention, second: Mention, gap: str) -> bool:
    if not (first.numbers and second.numbers) or first.per or first.unit.family != second.unit.family:
        return False
    takes_and = first.unit.family in ("time", "months", *MONEY) or first.unit.name in US_UNITS
    if first.unit == second.unit or not (_COMPOUND_GAP.fullmatch(gap) or (gap == " and " and takes_and)):
        return False
    size = factor(first.unit, second.unit)
    return size.denominator == 1 and 0 <= value_of(second.numbers[0][0]) < size


def find_mentions(passage: Passage) -> list[Mention]:
    """Return the mentions in order. 1 hour 45 minutes is one, and so is 54 km/h."""
    found: list[Mention] = []
    for mention in sorted(_single_mentions(passage), key=lambda mention: mention.start):
        last = found[-1] if found else None
        if last and mention.start < last.end:
            continue
        gap = passage.text[last.end : mention.start] if last else ""
        if last and _is_one_amount(last, mention, gap):
            found[-1] = last._replace(
                end=mention.end, unit=mention.unit, numbers=last.numbers + mention.numbers
            )
        elif (
            last
            and not last.per
            and not mention.numbers
            and mention.unit.name not in CALENDAR
            and _PER.fullmatch(gap)
        ):
            found[-1] = last._replace(end=mention.end, per=mention.unit)
        else:
            found.append(mention)
    return found
