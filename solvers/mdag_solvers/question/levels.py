"""A temperature that starts at one level, and then rises and falls."""

from __future__ import annotations

import re

from mdag_solvers.question.cues import read_cues
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.stages import asks_for_a_stage
from mdag_solvers.question.terms import Term, apply

_TEMPERATURE = re.compile(r"(?i)temperature|thermometer|°[CF]|[℃℉]|气温|温度|零下")
_RISES = (
    r"r[io]se[sn]?|increase[sd]?|climb(?:s|ed)?|(?:go(?:es|ne)?|went) up|warm(?:s|ed)(?: up)?|上升"
    r"|升高|回升|升温"
)
_FALLS = (
    r"drop(?:s|ped)?|fall(?:s|en)?|fell|decrease[sd]?|(?:go(?:es|ne)?|went) down"
    r"|cool(?:s|ed)(?: down)?|下降|降低|降温|降"
)
_CHANGE = re.compile(rf"(?i)(?:(?P<up>{_RISES})|{_FALLS})了?(?: by)?(?: a further| another)? ?\Z")
# With any of these, the level that is given may not be the first, or a change may repeat.
_NOT_IN_ORDER = re.compile(
    r"(?i)\b(?:since|from|before|earlier|original\w*|initial\w*|at first|start with|beginning|than"
    r"|each|every|per|an hour"
    r"|average|mean)\b|\b(?:now|currently)\b.*\bwhat was\b|[比每]|原来|[之以]前|开始|平均"
)


def read_level(passage: Passage) -> Term | None:
    """Return the last level, if the text asks for it and has no other numbers.

    >>> from mdag_solvers.question.terms import value_of
    >>> value_of(read_level(Passage.of("It is 2°C and drops by 9°C. What is the new temperature?")))
    Fraction(-7, 1)
    """
    text, quantities = passage.text, passage.quantities
    if len(quantities) < 2 or not _TEMPERATURE.search(text) or not read_cues(text).asks_signed:
        return None
    changes = [_CHANGE.search(text, max(0, q.start - 30), q.start) for q in quantities]
    if changes[0] or _NOT_IN_ORDER.search(text) or any(q.kind != "number" for q in quantities):
        return None
    if asks_for_a_stage(text, 0, quantities[-1].start):
        return None
    level = passage.term_of(quantities[0])
    for change, quantity in zip(changes[1:], quantities[1:], strict=True):
        if change is None or quantity.value < 0:
            return None
        level = apply("add" if change["up"] else "sub", level, passage.term_of(quantity))
    return level
