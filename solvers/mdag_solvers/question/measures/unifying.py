"""Brings the unlike units of a story to one, and its answer to the unit that is asked for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from mdag_solvers.question.cues import read_cues
from mdag_solvers.question.measures.factors import converted, factor
from mdag_solvers.question.measures.mentions import Mention
from mdag_solvers.question.measures.table import CALENDAR, MONEY, SIGN_OF_CURRENCY, raised
from mdag_solvers.question.measures.targets import Targets, choose_targets, target_of
from mdag_solvers.question.passage import Edit, Passage
from mdag_solvers.question.terms import ANSWER, Term, value_of, written
from mdag_solvers.question.units import singular

_ASKS_FOR = {
    "length": (
        r"how (?:much )?(?:long|far|tall|high|wide|deep|short)|length|distance|perimeter|height"
        r"|多[长远高]"
    ),
    "time": r"how (?:long|much (?:\w+ )?time|much longer)|total time|多长时间|多久",
    "mass": r"how heavy|weigh|\bmass\b|多重",
}


class Unified(NamedTuple):
    story: Passage
    has_unlike_units: bool  # which the solver must convert itself
    conversion: Term = ANSWER
    unit: str | None = None  # of the answer, where the question names none
    factors: frozenset[Fraction] = frozenset()


def _rewritten(passage: Passage, mention: Mention, targets: Targets) -> Edit:
    unit, per = target_of(mention, targets)
    term = mention.in_units(unit, per) if mention.numbers else None
    number = "" if term is None else written(value_of(term))
    if passage.is_chinese:
        words = number + unit.chinese + (f"/{per.chinese}" if per else "")
        return Edit(mention.start, mention.end, words, term)
    if number and unit.name in SIGN_OF_CURRENCY:
        words = SIGN_OF_CURRENCY[unit.name] + number
    elif re.search(r"\w-[a-z]+\Z", passage.text[mention.start : mention.end]):  # a 15-pound bag
        words = f"{number}-{singular(unit.english)}"
    else:
        words = f"{number} {unit.english}".strip()
    return Edit(mention.start, mention.end, words + (f" per {singular(per.english)}" if per else ""), term)


def _implied_unit(passage: Passage, targets: Targets, mentions: Sequence[Mention]) -> str | None:
    question = read_cues(passage.text).last_clause
    present = {unit.family for mention in mentions for unit in mention.units}
    for power, cue in ((2, "area|面积"), (3, "volume|[体容]积")):
        if re.search(cue, question):
            return raised(targets["length"], power).word(passage.is_chinese) if "length" in targets else None
    meant = [family for family in present if family in _ASKS_FOR and re.search(_ASKS_FOR[family], question)]
    if not meant and len(present) == 1 and "how much" in question:
        meant = list(present)
    family = meant[0] if len(meant) == 1 else ""
    return targets[family].word(passage.is_chinese) if family in targets and family not in MONEY else None


def unify(passage: Passage, mentions: Sequence[Mention]) -> Unified:
    """Days and longer spans stay as they are: 8 hours a day is not a third of anything."""
    mentions = [m for m in mentions if CALENDAR.isdisjoint(unit.name for unit in m.units)]
    targets, has_unlike_units = choose_targets(passage.text, mentions)
    if not targets:
        return Unified(passage, has_unlike_units)
    changed = [m for m in mentions if target_of(m, targets) != (m.unit, m.per) or len(m.numbers) > 1]
    sizes = {factor(unit, targets.get(unit.family, unit)) for m in changed for unit in m.units} - {1}
    story = passage.edited(_rewritten(passage, mention, targets) for mention in changed)
    unified = Unified(story, has_unlike_units, factors=frozenset(max(size, 1 / size) for size in sizes))
    if not (asked := [m for m in mentions if m.role == "asked"]):
        return unified._replace(unit=_implied_unit(passage, targets, mentions))
    last = next((mention for mention in asked if mention in changed), asked[0])
    unit, per = target_of(last, targets)
    conversion = converted(ANSWER, unit, last.unit)
    return unified._replace(
        conversion=converted(conversion, last.per, per) if per and last.per else conversion
    )
