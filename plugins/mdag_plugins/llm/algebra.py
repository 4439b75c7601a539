"""The equations in a working, such as `x + 1.2x = 77` in "So x + 1.2x = 77, and x = 35"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mdag_plugins.llm.calculations import calculations_in, without_units

_LETTER = r"(?<![A-Za-z'’])[A-Za-z](?![A-Za-z'’])"
_MATHS = re.compile(rf"(?:{_LETTER}|\d|(?<=\d)[.,](?=\d)|[-+*/^()=% ])++", re.ASCII)
_ARTICLE = re.compile(r"\A[aAI] (?=[\w(])|(?<=[\w)]) [aAI]\Z|\A- |\($")
_IS_SOLVED = re.compile(r"[A-Za-z] = -?[\d.,]+|-?[\d.,]+ = [A-Za-z]")
_MOST_EQUATIONS = 8  # a working sets its equations up early, and then only rewrites them
_MOST_UNKNOWNS = 3


class _Found(NamedTuple):
    text: str
    start: int
    end: int


def _equations(text: str) -> Iterator[_Found]:
    for match in _MATHS.finditer(text):
        sides = [side.strip() for side in _ARTICLE.sub("", match[0].strip()).split("=")]
        equation = " = ".join(sides[:2])
        is_whole = len(sides) > 1 and all(sides[:2]) and equation.count("(") == equation.count(")")
        if is_whole and re.search(_LETTER, equation) and not _IS_SOLVED.fullmatch(equation):
            written = re.sub(r"(?<=[\d)%])(?=[A-Za-z(])|(?<=[A-Za-z])(?=\()", " * ", equation)
            yield _Found(written, match.start(), match.end())


def programs_with_equations(working: str) -> Iterator[list[str]]:
    """Yield the ways to read a working as equations, with the calculations around them. No line answers.

    >>> next(programs_with_equations("In all 11 + 3 = 14. So 2t + 4 = 14, and t = 5."))
    ['q1000 = 11 + 3', 'equation 2 * t + 4 = 14']
    """
    text = without_units(working)
    found = [*_equations(text)][:_MOST_EQUATIONS]
    calculations = [*calculations_in(text)]
    for first in range(len(found)):
        for count in range(1, _MOST_UNKNOWNS + 1):
            chosen = found[first : first + count]
            if (
                len({letter for one in chosen for letter in re.findall(_LETTER, one.text)})
                == len(chosen)
                == count
            ):
                before = [line for end, line in calculations if end < chosen[-1].start]
                after = [line for end, line in calculations if end > chosen[-1].end]
                yield [*before, *(f"equation {one.text}" for one in chosen), *after]
