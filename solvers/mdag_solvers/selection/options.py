"""Matches an answer with the options of a multiple-choice question."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from mdag import Graph, MdagError
from mdag_operators import Registry, Value, execute, same
from mdag_operators.values import to_fraction
from mdag_solvers.question.clock.times import HALF_DAY, find_times
from mdag_solvers.question.forms import AnswerForm
from mdag_solvers.question.maths.reading import read_maths
from mdag_solvers.question.measures.mentions import find_mentions
from mdag_solvers.question.measures.table import Unit
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.terms import value_of


def _unit_of(form: AnswerForm) -> Unit | None:
    written = f"{form.unit}1" if form.unit and form.unit in "$€£₹" else f"1 {form.unit}"
    mentions = find_mentions(Passage.of(written)) if form.unit else []
    return mentions[0].unit if mentions and not mentions[0].per else None


def _values(option: str, form: AnswerForm, registry: Registry) -> Sequence[Value]:
    """Return what an option says, in the answer's unit."""
    passage = Passage.of(re.sub(r"(?<![A-Za-z])[a-z]\d? ?= ?", "", option))
    mentions, unit = find_mentions(passage), _unit_of(form)
    if len(mentions) == 1 and mentions[0].numbers and not mentions[0].per:
        is_convertible = unit and unit.family == mentions[0].unit.family
        return [value_of(mentions[0].in_units(unit if unit and is_convertible else mentions[0].unit))]
    try:
        if (task := read_maths(passage, registry.signatures)) and isinstance(task.direct, Graph):
            return [answer.value for answer in execute(task.direct, registry).answers]
    except MdagError:
        return []
    return [quantity.value for quantity in passage.quantities]


def _is_rounded(value: Value, option: str, stated: Value) -> bool:
    decimals = re.search(r"\.(\d+)", option)
    places = len(decimals[1]) + 2 * ("%" in option) if decimals else None
    return places is not None and abs(to_fraction(value) - to_fraction(stated)) * 2 * 10**places <= 1


def matching_option(
    values: Sequence[Value], form: AnswerForm, options: Mapping[str, str], registry: Registry
) -> str | None:
    """Return the label of the one option that has these values, exactly or else rounded.

    A percentage is given as a share, so 0.25 for 25%.
    """
    if form.style and form.style.startswith("clock"):
        times = {label: find_times(text, not text.isascii()) for label, text in options.items()}
        matches = [
            label
            for label, found in times.items()
            if len(found) == 1
            and not (values[0] - found[0].minutes)
            % (2 * HALF_DAY if found[0].half and form.style != "clock" else HALF_DAY)
        ]
        return matches[0] if len(matches) == 1 else None
    stated = {
        label: sorted(_values(text, form, registry), key=to_fraction) for label, text in options.items()
    }
    if form.style == "percent" and not any("%" in text for text in options.values()):
        stated = {label: [value / 100 for value in found] for label, found in stated.items()}
    stated = {label: found for label, found in stated.items() if len(found) == len(values)}
    ordered = sorted(values, key=to_fraction)
    matches = [label for label, found in stated.items() if all(map(same, ordered, found))]
    if (
        not matches
        and len(values) == 1
        and not (isinstance(values[0], Fraction) and 100 % values[0].denominator == 0)
    ):
        matches = [
            label for label, found in stated.items() if _is_rounded(values[0], options[label], found[0])
        ]
    return matches[0] if len(matches) == 1 else None
