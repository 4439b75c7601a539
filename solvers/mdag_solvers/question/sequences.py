"""A term of a sequence that goes up by equal steps, or by equal factors."""

from __future__ import annotations

import itertools
import re
from fractions import Fraction

from mdag_solvers.question.passage import Passage
from mdag_solvers.question.terms import Term, apply

_WORDS = [
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
]
_PLACES = {word: place for place, word in enumerate(_WORDS, 4)} | {
    "twentieth": 20,
    "fiftieth": 50,
    "hundredth": 100,
}
_ASKED = re.compile(
    rf"(?i)(?:what is|what's|what will be|find|work out|calculate|write down) (?:the|its) "
    rf"(?:(?P<digits>\d+)(?:st|nd|rd|th)|(?P<word>{'|'.join(_PLACES)})|next) (?:term|number)\b"
    r"|第(?P<chinese>\d+)(?:项|个数)[是为]|求第(?P<sought>\d+)(?:项|个数)|下一(?:项|个数)"
)
_FIRST_AND_STEP = re.compile(
    r"(?i)(?:first term|首项)\D{0,12}\d.*common (?:(?P<difference>difference)|ratio)"
    r"|首项.*公(?:(?P<差>差)|比)"
)
_OTHER_QUESTION = re.compile(r"(?i)\b(?:sum|total|product|odd|even|prime|digit|repeat\w*)\b|[和积奇偶]|循环")


def read_sequence(passage: Passage) -> Term | None:
    """The text gives three or more first terms, or the first term and the common difference or ratio."""
    text = passage.text
    if not (asked := _ASKED.search(text)) or _OTHER_QUESTION.search(text):
        return None
    given = [q for q in passage.quantities if not asked.start() <= q.start < asked.end()]
    terms = [passage.term_of(quantity) for quantity in given]
    group = next((name for name, found in asked.groupdict().items() if found), None)
    place: Term = Fraction(len(given) + 1)
    if group:
        number = _PLACES[asked[group].lower()] if group == "word" else int(asked[group][:9])
        place = passage.term_at(*asked.span(group), number)
    steps = apply("sub", place, Fraction(1))
    pairs = list(itertools.pairwise(given))
    is_a_list = len(given) > 2 and all(text[a.end : b.start].strip() in (",", "，", "、") for a, b in pairs)
    if group and len(given) == 2 and (stated := _FIRST_AND_STEP.search(text)):
        is_arithmetic, step = bool(stated["difference"] or stated["差"]), terms[1]
    elif is_a_list and len({b.value - a.value for a, b in pairs}) == 1:
        is_arithmetic, step = True, apply("sub", terms[1], terms[0])
    elif is_a_list and all(q.value for q in given) and len({b.value / a.value for a, b in pairs}) == 1:
        is_arithmetic, step = False, apply("div", terms[1], terms[0])
    else:
        return None
    if is_arithmetic:
        return apply("add", terms[0], apply("mul", steps, step))
    return apply("mul", terms[0], apply("pow", step, steps))
