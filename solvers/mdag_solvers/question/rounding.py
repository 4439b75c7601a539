"""Reads how a question wants its answer rounded."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from typing import Literal, NamedTuple

from mdag import Input
from mdag_solvers.question.cues import ASKS
from mdag_solvers.question.measures.table import UNIT_WORD
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.terms import ANSWER, Term, apply

_STEPS = {
    "thousandth|千分位": "0.001",
    "hundredth|百分位": "0.01",
    "tenth|十分位": "0.1",
    "half": "0.5",
    "whole(?: number)?|integer|unit|one|degree|per ?cent|%|个位|整数": "1",
    "ten|十位|整十数?": "10",
    "hundred|百位|整百数?": "100",
    "thousand|千位|整千数?": "1000",
    "ten thousand|万位": "10000",
    "hundred thousand|十万位": "100000",
    "million|百万位": "1000000",
    "亿位": "100000000",
}
_NAMED = "|".join(sorted("|".join(_STEPS).split("|"), key=len, reverse=True))
_COUNT = r"\d{1,2}|one|two|three|four|five|six|[一二两三四五六]"
_HOW = (
    r"(?:to the )?(?:nearest|closest) (?:whole (?=[a-z]+)(?!number))?"
    rf"(?:(?P<named>{_NAMED})s?(?: place)?(?![a-z])"
    r"|[$£€]?(?P<step>\d[\d,]*(?:\.\d+)?)(?:th)?%?|(?P<noun>(?:square |cubic )?[a-z]+))"
    r"(?P<of> of an? [a-z]+)?"
    rf"|(?:to )?(?P<places>{_COUNT}) ?(?:decimal places?|places? of decimals?|decimals?\b|d\.? ?ps?\b)"
    rf"|(?:to )?(?P<figures>{_COUNT}) ?(?:significant (?:figures?|digits?)|sig\.? ?figs?|s\.? ?f\b)"
)
_ENGLISH = re.compile(
    r"(?:,? ?\(? ?(?:and |then )?(?:(?:giv|round|writ|express|leav|stat)(?:e|ing|ed)?(?: off)?"
    r"(?: (?:(?:your|the|each) (?:final )?(?:answers?|results?)|it|this))?(?: up| down)? "
    r"|answer )?(?:correct |accurate )?)"
    rf"\b(?:{_HOW})(?:\.(?=\)| [a-z]))?(?:,? (?:if|where|when) (?:necessary|needed))?\.?\)?",
    re.IGNORECASE,
)
_CHINESE = re.compile(
    r"，?\(?(?:用?四舍五入法?，?)?(?:得数|结果|答案|商|积|百分号前面?)?(?:请|要)?(?:"
    rf"保留到?(?:小数点后)?(?P<places>{_COUNT})位(?:小数)?(?!有效)|保留(?P<figures>{_COUNT})[位个]有效数字"
    rf"|(?:保留到?|精确到|四舍五入到|取)(?:(?P<named>{_NAMED})|(?P<step>0\.0*1|1)%?"
    r"(?:[千分厘毫平立]*方?[米克元吨升]|[ck]?m)?)"
    r"|精确到(?P<noun>[分角元]))\)?"
)
_MINOR_COINS = {"cent": "0.01", "penny": "0.01", "pence": "0.01", "paisa": "0.01", "分": "0.01", "角": "0.1"}

_CUE = re.compile(r"(?i)nearest|closest|decimal|d\.? ?p|sig|s\.? ?f\b|保留|精确|四舍五入|取整")
_NAMES_ITS_UNIT = re.compile(r"(?i)how many|\bin [a-z]+\W*\Z|[$£€₹]")
_BARE_ORDER = re.compile(r"(?i)round(?: off)?( up| down)? -?[\d.,/]+( up| down)?\.?")
_COUNT_WORDS = ("one 一", "two 二 两", "three 三", "four 四", "five 五", "six 六")


class Rounding(NamedTuple):
    """To a multiple of `step`, or else to a number of significant `figures`."""

    step: Fraction = Fraction(1)
    figures: int = 0
    operator: Literal["round", "ceil", "floor"] = "round"
    is_explicit: bool = True  # or else only a word such as "need" suggests it

    def step_for(self, value: Fraction) -> Fraction:
        if not self.figures or not value:
            return self.step
        digits = len(str(abs(value.numerator))) - len(str(value.denominator))
        return Fraction(10) ** (digits + (abs(value) >= Fraction(10) ** digits) - self.figures)

    def term(self, step: Fraction) -> Term:
        places = places_of(step)
        if self.operator == "round" and places is not None:
            return apply("round", ANSWER, Input("places", places))
        steps = ANSWER if step == 1 else apply("div", ANSWER, Input("nearest", step))
        operands = (steps, Input("places", 0)) if self.operator == "round" else (steps,)
        whole = apply(self.operator, *operands)
        return whole if step == 1 else apply("mul", whole, Input("nearest", step))


def places_of(step: Fraction) -> int | None:
    """Return 2 for 0.01 and -1 for 10, and None for a step that is no power of ten."""
    places = round(math.log10(step.denominator) - math.log10(step.numerator))
    return places if step * Fraction(10) ** places == 1 else None


def _count(word: str) -> int:
    return next((n for n, words in enumerate(_COUNT_WORDS, 1) if word.lower() in words.split()), 0) or int(
        word
    )


def _precision(match: re.Match[str]) -> Rounding:
    if match["places"]:
        return Rounding(Fraction(1, 10 ** _count(match["places"])))
    if match["figures"]:
        return Rounding(figures=_count(match["figures"]))
    if match["named"]:
        step = next(step for names, step in _STEPS.items() if re.fullmatch(names, match["named"].lower()))
        return Rounding(Fraction(step))
    if match["step"]:
        size = Fraction(match["step"].replace(",", "")) or Fraction(1)
        return Rounding(1 / size if match.string.startswith("th", match.end("step")) else size)
    is_asked_in_coins = re.search(r"(?i)(?:how many|in) (?:cents|pence|paise)", match.string)
    return Rounding(Fraction(1 if is_asked_in_coins else _MINOR_COINS.get(match["noun"].lower(), 1)))


def _directed(rounding: Rounding, words: str) -> Rounding:
    way = re.search(r"(?i)\bround(?:ed|ing)?(?: [\w.,/-]+){0,3}? (up|down)\b", words)
    return rounding._replace(operator="ceil" if way[1].lower() == "up" else "floor") if way else rounding


def _is_an_order(match: re.Match[str]) -> bool:
    """Tell it from "the nearest shop", and from a fact such as "it weighs 3 kg, to the nearest kg"."""
    noun, text = match["noun"], match.string
    if noun and noun not in _MINOR_COINS and not UNIT_WORD.fullmatch(noun):
        return False
    sentence = re.split(r"[.?] |[。？]", text[: match.start()])[-1] + match[0]
    is_last = not re.search(r"[.?] \S|[。？]\S", text[match.end() - 1 :])
    return is_last or bool(ASKS.search(sentence) or re.search("(?i)answer|得数|结果", sentence))


def _without_order(passage: Passage, match: re.Match[str]) -> Passage:
    """The unit of "to the nearest minute" stays, as the asked one."""
    story = passage.edited([Edit(*match.span(), "." if match[0].endswith(".") else "")])
    story = story.sub(r"(?<=[?？.。]) ?[.。](?![.\d])(?<!\.\.\.)", "").strip(" ,，")
    unit = (
        (match.groupdict().get("of") or match["noun"] or "").removeprefix(" of a").removeprefix("n ").strip()
    )
    if not UNIT_WORD.fullmatch(unit) or unit in _MINOR_COINS or _NAMES_ITS_UNIT.search(story.text):
        return story
    return story.strip("?.") + f" in {unit}" + ("?" if story.text.endswith("?") else ".")


def take_rounding(passage: Passage) -> tuple[Passage, Rounding | None]:
    """Take "to the nearest tenth" or the like out of a question.

    >>> story, rounding = take_rounding(Passage.of("What is 7 ÷ 3? Give your answer to 2 d.p."))
    >>> story.text, rounding.step
    ('What is 7 ÷ 3?', Fraction(1, 100))
    """
    text = passage.text
    if _BARE_ORDER.fullmatch(text):
        return passage, _directed(Rounding(), text)
    matches = (_CHINESE if passage.is_chinese else _ENGLISH).finditer(text) if _CUE.search(text) else ()
    orders = [match for match in matches if _is_an_order(match)]
    if len(orders) != 1:
        return passage, None
    return _without_order(passage, orders[0]), _directed(_precision(orders[0]), text)
