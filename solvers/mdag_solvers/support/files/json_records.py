"""Records from JSON: a list, JSON Lines, or objects one after another."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from mdag import DataError
from mdag_solvers.support.files.decoding import lines_of
from mdag_solvers.support.files.records import Record

_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_COMMENT = re.compile(r"^(?:#|//).*", re.MULTILINE)
MAX_DEPTH = 50
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep"
_GAP = re.compile(r"[\s,]*")


def looks_like_json(text: str) -> bool:
    text = _COMMENT.sub("", text[:100_000])
    return bool(re.match(r'\s*(\[\s*["{\]]|\{\s*["}])', text)) or _is_json_lines(lines_of(text))


def _is_json_lines(lines: list[str]) -> bool:
    filled = [line.strip() for line in lines if line.strip()]
    return 2 * sum(line.startswith("{") and line.endswith("}") for line in filled) >= len(filled) > 0


def json_records(text: str) -> list[Record]:
    """In JSON Lines a damaged line is one faulty record; in other JSON, damage stops the reading."""
    text = _COMMENT.sub("", text)
    try:
        values = list(_values(text))
    except (ValueError, RecursionError) as error:
        lines = lines_of(text)
        if text.lstrip().startswith("[") or not any(re.match(r"\{.*\}\s*$", line) for line in lines):
            raise DataError(_fault(error, str(error))) from error
        return [_line_record(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if len(values) == 1 and (items := _items(values[0][1])) is not None:
        return [_record(f"record {number}", item) for number, item in enumerate(items, 1)]
    return [_record(f"line {number}", value) for number, value in values]


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value with the number of its first line."""
    start, end, number = 0, 0, 1
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        number += text.count("\n", start, gap.end())
        start = gap.end()
        value, end = _DECODER.raw_decode(text, start)
        yield number, value


def _items(value: Any) -> list[Any] | None:
    """Return the rows of a list, also where an object wraps it, as in {"data": [...]}."""
    if isinstance(value, dict):
        tables = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        is_row = any(isinstance(v, str) and len(v.split()) > 6 for v in value.values()) and len(value) > 3
        return tables[0] if len(tables) == 1 and not is_row and "text" not in value else None
    return value if isinstance(value, list) else None


def _fault(error: Exception, reason: str) -> str:
    return _TOO_DEEP if isinstance(error, RecursionError) else f"it is not valid JSON: {reason}"


def _line_record(number: int, line: str) -> Record:
    try:
        return _record(f"line {number}", _DECODER.decode(line.strip().removesuffix(",")))
    except (ValueError, RecursionError) as error:
        return Record(f"line {number}", {}, _fault(error, getattr(error, "msg", str(error))))


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        if not (level := [item for items in inner for item in items]):
            return False
    return True


def _record(place: str, value: Any) -> Record:
    if _is_too_deep(value):
        return Record(place, {}, _TOO_DEEP)
    if isinstance(value, dict | str):
        return Record.of(place, value if isinstance(value, dict) else {"text": value})
    return Record(place, {}, "it is not a JSON object")
