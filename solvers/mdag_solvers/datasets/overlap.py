"""Finds problems that another set also has, word for word or nearly."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from mdag import LimitError
from mdag_solvers.quantities import find_quantities

NEAR = 0.8  # Jaccard similarity of word pairs (character pairs in Chinese)
Likeness = Literal["same", "masked", "near"]
_Words = tuple[str, ...]


def fingerprint(text: str) -> tuple[_Words, _Words]:
    """Return a text's words, with each number masked, and its numbers."""
    try:
        quantities = find_quantities(text, rules=1)  # fixed, so that a seed keeps giving the same split
    except LimitError:
        quantities = ()
    for quantity in reversed(quantities):
        text = f"{text[: quantity.start]} 0 {text[quantity.end :]}"
    words = re.findall(r"[一-鿿]|[^\W一-鿿]+", unicodedata.normalize("NFKC", text).casefold())
    return tuple(words), tuple(str(quantity.value) for quantity in quantities)


class Wordings:
    """An index of problems' texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._same = {fingerprint(text) for text in texts if text}
        self._masked = {words for words, _ in self._same}
        self._pairs = [frozenset(pairwise(words)) for words in self._masked]
        self._counts = Counter(pair for pairs in self._pairs for pair in pairs)
        self._holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, pairs in enumerate(self._pairs):
            for pair in self._rarest(pairs):
                self._holders[pair].append(index)

    def _rarest(self, pairs: frozenset[tuple[str, str]]) -> list[tuple[str, str]]:
        """Return a text's rarest word pairs. Two near texts must share one, so only these are indexed."""
        return sorted(pairs, key=lambda pair: (self._counts[pair], pair))[: int(len(pairs) * (1 - NEAR)) + 2]

    def likeness(self, text: str) -> Likeness | None:
        """Say how closely the nearest indexed problem matches: in all, but for numbers, or nearly."""
        words, numbers = fingerprint(text)
        if words in self._masked:
            return "same" if (words, numbers) in self._same else "masked"
        pairs = frozenset(pairwise(words))
        others = (
            self._pairs[i] for i in {i for pair in self._rarest(pairs) for i in self._holders.get(pair, ())}
        )
        return "near" if any(len(pairs & other) >= NEAR * len(pairs | other) for other in others) else None
