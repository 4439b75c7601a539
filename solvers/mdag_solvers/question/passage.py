"""Text that rules rewrite, and that remembers where each character came from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from mdag_solvers.quantities import RULES_VERSION, Quantity, detect_language, find_quantities
from mdag_solvers.question.terms import Term, apply, value_of, written

_Source = tuple[int, int, Term | None]  # a span of the typed text, and how a new number was worked out


class Edit(NamedTuple):
    """Put `text` in the place of a span. If it holds a number that was worked out, `term` says how."""

    start: int
    end: int
    text: str = ""
    term: Term | None = None


@dataclass(frozen=True)
class Passage:
    typed: str
    text: str
    sources: tuple[_Source, ...]  # one for each character of `text`

    @classmethod
    def of(cls, typed: str) -> Passage:
        return cls(typed, typed, tuple((index, index + 1, None) for index in range(len(typed))))

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        return find_quantities(self.text)

    @cached_property
    def is_chinese(self) -> bool:
        return detect_language(self.text) == "zh"

    def __getitem__(self, span: slice) -> Passage:
        return Passage(self.typed, self.text[span], self.sources[span])

    def __add__(self, other: Passage | str) -> Passage:
        if isinstance(other, str):
            return self.edited([Edit(len(self.text), len(self.text), other)])
        return Passage(self.typed, self.text + other.text, self.sources + other.sources)

    def edited(self, edits: Iterable[Edit]) -> Passage:
        """Apply edits that do not overlap."""
        pieces: list[str] = []
        sources: list[_Source] = []
        position = 0
        for start, end, text, term in sorted(edits, key=lambda edit: edit[:2]):
            span = (self.sources[start][0], self.sources[end - 1][1]) if start < end else (0, 0)
            pieces += [self.text[position:start], text]
            sources += [*self.sources[position:start], *[(*span, term)] * len(text)]
            position = end
        if not pieces:
            return self
        return Passage(
            self.typed, "".join(pieces) + self.text[position:], (*sources, *self.sources[position:])
        )

    def sub(self, pattern: str | re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> Passage:
        matches = re.finditer(pattern, self.text)
        return self.edited(
            Edit(*match.span(), new if isinstance(new, str) else new(match)) for match in matches
        )

    def strip(self, characters: str | None = None) -> Passage:
        start = len(self.text) - len(self.text.lstrip(characters))
        end = len(self.text.rstrip(characters))
        return self if (start, end) == (0, len(self.text)) else self[start:end]

    def term_of(self, quantity: Quantity) -> Term:
        """Return a number of this passage as the typed numbers that it was made from."""
        sources = self.sources[quantity.start : quantity.end]
        if terms := [term for _, _, term in sources if term is not None]:
            worked_out = value_of(terms[0])
            if worked_out in (quantity.value, 0):
                return terms[0]
            return apply("mul", terms[0], quantity.value / worked_out)  # a sign or a % stands beside it
        if not (spans := [(start, end) for start, end, _ in sources if start < end]):
            return quantity.value
        start, end = spans[0][0], spans[-1][1]
        return replace(quantity, name="", text=self.typed[start:end], start=start, end=end)

    def term_at(self, start: int, end: int, value: Fraction | int) -> Term:
        """Return the term for a span that a rule reads as one number, such as a time of day."""
        return self.term_of(Quantity("", self.text[start:end], start, end, Fraction(value), "number"))

    def for_rules(self, rules: int) -> Passage:
        """Write in plain digits the numbers that an older version of the quantity rules would misread."""
        if rules == RULES_VERSION:
            return self
        known = {(q.start, q.end, q.value) for q in find_quantities(self.text, rules=rules)}
        return self.edited(
            Edit(q.start, q.end, _plain(q), self.term_of(q))
            for q in self.quantities
            if (q.start, q.end, q.value) not in known
        )


def _plain(quantity: Quantity) -> str:
    if quantity.kind == "percent":
        return f"{written(quantity.value * 100)}%"
    unit = re.search("[块元毛角米]", quantity.text)
    return written(quantity.value) + (unit[0].replace("块", "元") if unit else "")
