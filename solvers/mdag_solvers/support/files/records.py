"""A record: the named fields of one row of a file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

IsHeader = Callable[[Collection[str]], bool]
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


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
