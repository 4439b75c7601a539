"""Answers a question that is only a conversion, or a sum of amounts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from mdag import DataError
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.measures.factors import factor
from mdag_solvers.question.measures.mentions import Mention
from mdag_solvers.question.measures.table import SIGN_OF_CURRENCY, Unit
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.task import Task
from mdag_solvers.question.terms import apply

_FILLER = re.compile(
    r"\b(?:convert|change|express|write|rewrite|give|what|what's|is|are|there|how|many|much|in|into|to|as|of|the|an?"
    r"|equals?|equivalent|same|makes?|up|do|does|that|this|it|fill|blanks?|complete|answer|your|number|please|find"
    r"|calculate|work|out|add|total|sum|would|be|can|you)\b"
    r"|单位换算|换算|化成|化为|改写|等于|相当于|多少|一共|填空|计算|[把将是合为成有用作几个请问共里]|[^\w@+-]|_",
    re.IGNORECASE,
)
_SIGNS = {"+": "add", "plus": "add", "and": "add", "加": "add", "-": "sub", "minus": "sub", "减": "sub"}
# "A canoe is 14 feet long. What is its length in inches?" @ stands for the amount, and # for the asked unit.
_SAME_AMOUNT = re.compile(
    r"(?i)how many # (?:is (?:that|this|it)\b|(?:long|tall|high|wide|deep) is"
    r"|(?:did|does) [\w' ]+ (?:last|weigh|hold)\b)"
    r"|(?:that|this|it|(?:its|his|her|the|this|same) "
    r"(?:length|height|weight|mass|distance|time|capacity|speed|width|depth"
    r"|temperature|amount)) (?:in|to|into) #|\b(?:convert|express|swap|put|writ\w+|wrote|same as|equal to)\b"
    r"|(?:也就是|相当于|等于|[合是])多少#|作单位"
)
_MORE_TO_WORK_OUT = re.compile(
    r"(?i)\b(?:each|every|per|both|back|daily|square|cube|circle|radius|diameter|side|than|more"
    r"|less|rest|pair|weeks?|weekly|months?|years?|trip|again|perimeter|area|total"
    r"|a (?:day|week))\b|[每比圆针]|正方|往返|来回"
)
_TIME = {"time", "months"}


def _signs(passage: Passage, mentions: Sequence[Mention]) -> list[str] | None:
    """Return the operators between the amounts, if the text says nothing else."""
    bare = passage.edited(Edit(m.start, m.end, " @ " if m.numbers else " ") for m in mentions)
    first, *between, last = [piece.strip().lower() for piece in _FILLER.sub(" ", bare.text).split("@")]
    return None if first or last or set(between) - _SIGNS.keys() else [_SIGNS[sign] for sign in between]


def _lone_amount(passage: Passage, mentions: Sequence[Mention]) -> str | None:
    """Return the text of a story that has one amount, another unit for it, and no sign of more to do."""
    if len(mentions) != 2 or mentions[0].unit.family != mentions[1].unit.family:
        return None
    if [mention.role for mention in mentions].count("asked") != 1 or len(
        {*mentions[0].units, *mentions[1].units}
    ) < 2:
        return None
    shape = passage.edited(Edit(m.start, m.end, "@" if m.numbers else "#") for m in mentions)
    return None if shape.quantities or _MORE_TO_WORK_OUT.search(shape.text) else shape.text


def _describe(unit: Unit, per: Unit | None, is_chinese: bool) -> str:
    if per is None and unit.name in SIGN_OF_CURRENCY and not is_chinese:
        return SIGN_OF_CURRENCY[unit.name]
    if per is None:
        return unit.word(is_chinese)
    return f"{unit.chinese}/{per.chinese}" if is_chinese else f"{unit.english} per {per.name}"


def read_conversion(passage: Passage, mentions: Sequence[Mention]) -> Task | None:
    """Raises DataError where the units measure different things."""
    amounts = [mention for mention in mentions if mention.numbers]
    others = [mention for mention in mentions if not mention.numbers]
    if len(others) == 2 and not amounts and others[0].role == "asked":  # "How many feet are in a mile?"
        amounts = [others[1]._replace(numbers=((Fraction(1), others[1].unit),))]
        mentions, others = [others[0], *amounts], others[:1]
    if not amounts or len(others) > 1 or len(mentions) < 2:
        return None
    signs, doubt = _signs(passage, mentions), None
    if signs is None and (story := _lone_amount(passage, mentions)):
        signs, doubt = [], None if _SAME_AMOUNT.search(story) else "it may ask for more than a conversion"
    if signs is None:
        return None
    unit, per = (others[0].unit, others[0].per) if others else (amounts[0].unit, amounts[0].per)
    for amount in amounts:
        families = {amount.unit.family, unit.family}
        if (
            families == _TIME
            or (per is None) != (amount.per is None)
            or (signs and "temperature" in families)
        ):
            return None
        if len(families) > 1 or (per and amount.per and per.family != amount.per.family):
            if any(word in ("ounces", "pounds", "feet") for word in (amount.unit.english, unit.english)):
                return None  # these words have other meanings
            raise DataError(f"{amount.unit.english} can't be converted to {unit.english}")
    if not others:
        unit = min((amount.unit for amount in amounts), key=lambda one: factor(one, amounts[0].unit))
    term = amounts[0].in_units(unit, per)
    for sign, amount in zip(signs, amounts[1:], strict=True):
        term = apply(sign, term, amount.in_units(unit, per))
    return Task(passage, term, form=AnswerForm(_describe(unit, per, passage.is_chinese)), doubt=doubt)
