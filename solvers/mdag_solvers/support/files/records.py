"""What a file holds: records, each the named fields of one row, and what was passed over."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from mdag_solvers.support.files.workbook import Cell

IsHeader = Callable[[Collection[str]], bool]
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_PLAIN_NUMBER = re.compile(r"-?[\d.]+")
_MOST_LISTED, _MOST_CHARACTERS = 8, 70  # for each reason, and of each text


@lru_cache(maxsize=1024)
def field_name(name: str) -> str:
    """Return a name as fields are compared: `Original Text` and `original_text` are one."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


class Record(NamedTuple):
    place: str  # such as "line 3"
    fields: Mapping[str, Any]
    fault: str = ""
    delimiter: str = ""  # of a CSV file; it hints at how numbers are written
    headings: tuple[str, ...] = ()  # the fields' names as they were typed
    cells: Mapping[str, Cell] = MappingProxyType({})  # of a workbook, by their fields' names

    @classmethod
    def of(cls, place: str, fields: Mapping[str, Any], delimiter: str = "") -> Record:
        named: dict[str, Any] = {}
        headings = []
        for heading, value in fields.items():
            if (name := field_name(heading)) not in named:
                named[name] = value
                headings.append(heading)
        damaged = any(isinstance(value, str) and _STRAY_BYTE.search(value) for value in named.values())
        fault = "it holds bytes that are not valid in the file's encoding" if damaged else ""
        return cls(place, named, fault, delimiter, tuple(headings))

    def shown(self, name: str) -> Any:
        """Return a field as a person sees it. A workbook's 0.25 may show as 25%, and its 84 as 84 cm."""
        cell = self.cells.get(name)
        is_formatted = cell and cell.text and not _PLAIN_NUMBER.fullmatch(cell.text)
        return cell.text if cell and is_formatted else self.fields.get(name)

    def doubt(self, name: str) -> str:
        """Say why a workbook's cell can't be trusted, if it can't."""
        return self.cells[name].doubt if name in self.cells else ""


class PassedOver(NamedTuple):
    """A row, a line or a picture that gave no record."""

    place: str
    reason: str  # such as "above the header"
    text: str = ""


class Contents(NamedTuple):
    """`notes` are sentences about how the records were read. `text` is set for a plain text file."""

    records: list[Record]
    passed_over: Sequence[PassedOver] = ()
    notes: Sequence[str] = ()
    text: str | None = None


def account(passed_over: Sequence[PassedOver], notes: Sequence[str] = ()) -> list[str]:
    """Return lines for people that list or count all that was passed over.

    >>> account([PassedOver("line 1", "the title", "Week 3")])
    ['Passed over 1:', '  line 1 (the title): Week 3']
    """
    lines = [f"Passed over {len(passed_over):,}:"] if passed_over else []
    counts: Counter[str] = Counter()
    for place, reason, text in passed_over:
        counts[reason] += 1
        if counts[reason] <= _MOST_LISTED:
            words = " ".join(text.split())
            words = words if len(words) <= _MOST_CHARACTERS else words[: _MOST_CHARACTERS - 1] + "…"
            lines.append(f"  {place} ({reason})" + (f": {words}" if words else ""))
    lines += [
        f"  and {n - _MOST_LISTED:,} more ({reason})" for reason, n in counts.items() if n > _MOST_LISTED
    ]
    return [*lines, *notes]
