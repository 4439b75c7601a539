"""Works out the labels of Word's automatic lists, which the file does not store."""

from __future__ import annotations

import re
from collections import defaultdict

from mdag_solvers.worksheets.documents.labels import CHINESE_DIGITS, read_label
from mdag_solvers.worksheets.documents.lines import Label
from mdag_solvers.worksheets.documents.word.markup import Element, Styles, attribute, find_all, number, value

_LEVELS = 9
_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def _roman(count: int) -> str:
    text = ""
    for letters, size in _ROMAN:
        times, count = divmod(count, size)
        text += letters * times
    return text


def _chinese(count: int) -> str:
    tens, units = divmod(count, 10)
    digits = ["", *CHINESE_DIGITS]
    return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[units]


def _written(count: int, form: str) -> str:
    """Write a count in one of Word's number formats. Past z, Word goes on with aa, bb."""
    if 0 < count < 100:
        if form.endswith(("Letter", "Roman")):
            rounds, letter = divmod(count - 1, 26)
            text = _roman(count) if form.endswith("Roman") else chr(ord("a") + letter) * (rounds + 1)
            return text.upper() if form.startswith("upper") else text
        if re.match("(?:chinese|japanese|taiwanese)Counting|ideographDigital", form):
            return _chinese(count)
        if form.startswith("decimalEnclosed") and count <= 20:
            first = "⑴" if form.endswith("Paren") else "⒈" if form.endswith("Fullstop") else "①"
            return chr(ord(first) + count - 1)
    return f"{count:02}" if form == "decimalZero" else str(count)


class Numbering:
    """Counts the paragraphs of each list, which must be given in the document's order.

    As in Word, lists that have the same abstract definition share their counts, and a list's own start
    applies when it is first used.
    """

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._abstract = {attribute(one, "abstractNumId"): one for one in find_all(root, "abstractNum")}
        self._lists = {attribute(one, "numId"): one for one in find_all(root, "num")}
        self._styles = styles
        self._counts: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def _definition(self, list_id: str) -> str | None:
        abstract_id = value(self._lists.get(list_id), "abstractNumId")
        for style in self._styles.chain(value(self._abstract.get(abstract_id), "numStyleLink"))[:1]:
            return value(self._lists.get(value(style, "pPr/numPr/numId")), "abstractNumId")
        return abstract_id

    def _at_level(self, parent: Element | None, name: str, level: int) -> Element | None:
        children = find_all(parent, name)
        return next((child for child in children if attribute(child, "ilvl") == str(level)), None)

    def _level(self, list_id: str, level: int) -> Element | None:
        own = self._at_level(self._at_level(self._lists.get(list_id), "lvlOverride", level), "lvl", level)
        return (
            own
            if own is not None
            else self._at_level(self._abstract.get(self._definition(list_id)), "lvl", level)
        )

    def _start(self, list_id: str, level: int) -> int:
        return number(self._level(list_id, level), "start") or 0

    def _place(self, paragraph: Element) -> tuple[str, int]:
        """Return a paragraph's list and level, from its own properties or its style's."""
        sources = [paragraph, *self._styles.chain(value(paragraph, "pPr/pStyle"))]
        list_id = next(filter(None, (value(source, "pPr/numPr/numId") for source in sources)), "0")
        levels = [number(source, "pPr/numPr/ilvl") for source in sources]
        style_ids = {attribute(style, "styleId") for style in sources[1:]}
        linked = [
            n for n in range(_LEVELS) if style_ids and value(self._level(list_id, n), "pStyle") in style_ids
        ]
        return list_id, next((level for level in (levels[0], *linked, *levels) if level is not None), 0)

    def _count(self, list_id: str, level: int) -> dict[int, int]:
        counts = self._counts[self._definition(list_id)]
        restart = number(self._at_level(self._lists[list_id], "lvlOverride", level), "startOverride")
        if restart is not None and (list_id, level) not in self._started:
            counts[level] = restart
        else:
            counts[level] = counts[level] + 1 if level in counts else self._start(list_id, level)
        self._started.add((list_id, level))
        for above in range(level):
            counts.setdefault(above, self._start(list_id, above))
        for below in range(level + 1, _LEVELS):
            restarts_after = number(self._level(list_id, below), "lvlRestart")
            if restarts_after is None or level < restarts_after:
                counts.pop(below, None)
        return counts

    def label(self, paragraph: Element) -> tuple[Label | None, int]:
        """Count a paragraph, and return its label and its level."""
        list_id, level = self._place(paragraph)
        definition = self._level(list_id, level) if list_id in self._lists and level < _LEVELS else None
        if definition is None:
            return None, 0
        counts, form = self._count(list_id, level), value(definition, "numFmt") or "decimal"
        pattern = value(definition, "lvlText") or ""
        if form == "bullet":
            return Label("•", "bullet", "•"), level
        if form == "none" or "%" not in pattern:
            return None, level

        def count_at(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            return _written(counts.get(at, 1), value(self._level(list_id, at), "numFmt") or "decimal")

        text = re.sub("%([1-9])", count_at, pattern[:40]).strip()
        known = read_label(f"{text} ")
        if known and known.text == text and form != "lowerRoman":
            return known._replace(value=counts[level]), level
        if form.endswith(("Letter", "Roman")):
            style = "i" if form == "lowerRoman" else "a" if form == "lowerLetter" else "A"
            return Label(text, "letter", style, counts[level]), level
        return Label(text, "number", pattern, counts[level]), level
