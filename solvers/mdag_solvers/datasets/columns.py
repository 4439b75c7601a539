"""The columns of users' own data: the names that each may have, and which one holds the problems."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from mdag.errors import quote
from mdag_solvers.support.files.headers import looks_like_a_problem
from mdag_solvers.support.files.records import Record, field_name

TEXT = (
    "text",
    "problem",
    "question",
    "problemtext",
    "questiontext",
    "wordproblem",
    "problems",
    "questions",
    "题目",
    "问题",
)
LABEL = ("program", "equation", "equations", "expression", "formula", "算式", "方程")
ANSWER = ("answer", "answers", "ans", "result", "答案")
ID = ("id", "编号")
TYPE = ("type", "category", "类型")
COLUMN_ROLES = {"text": TEXT, "answer": ANSWER, "equation": LABEL, "id": ID, "type": TYPE}
Columns = Mapping[str, str]  # the name of a column, by its role

# 3, 3., 1.2, Q3, Question 3, 3a, 3(b)(ii), 第3题
_ITEM_NUMBER = re.compile(
    r"(?:(?:q|qn|question|problem|no|#|第|题目?|问题)\.? ?)?"
    r"[(（]?(?:\d{1,4}(?:\.\d{1,2})?|[一二三四五六七八九十]{1,3})"
    r" ?题?(?:[a-h]|[(（](?:[a-h]|[ivx]{1,4}|\d)[)）]){0,2}[.)）、:]?",
    re.IGNORECASE,
)


def first_filled(fields: Mapping[str, Any], names: Sequence[str]) -> str | None:
    """Return the first of the names whose field is not empty."""
    return next((name for name in names if fields.get(name) not in (None, "")), None)


def _filled(records: Sequence[Record], name: str) -> list[str]:
    texts = (str(record.shown(name)).strip() for record in records if record.fields.get(name) is not None)
    return [text for text in texts if text]


def _holds_item_numbers(records: Sequence[Record], name: str) -> bool:
    cells = _filled(records, name)
    return 2 * sum(bool(_ITEM_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def _holds_problems(records: Sequence[Record], name: str) -> bool:
    cells = _filled(records, name)
    return 2 * sum(map(looks_like_a_problem, cells)) > len(cells)


def _with_text_column(table: list[Record], notes: list[str]) -> list[Record]:
    """The records of one table. Where no other column can be the text, they are left with none."""
    headings = {field_name(heading): heading for heading in table[0].headings}
    named = [name for name in TEXT if name in headings]
    numbers = [name for name in named if name != "text" and _holds_item_numbers(table, name)]
    if not numbers:
        return table
    texts = [name for name in named if name not in numbers and _filled(table, name)]
    if not texts:
        others = [name for name in headings if not any(name in names for names in COLUMN_ROLES.values())]
        texts = [name for name in others if _holds_problems(table, name)]
        texts = texts if len(texts) == 1 else []
    message = f"The column {quote(headings[numbers[0]])} holds the problems' numbers, and not their text."
    notes.append(message + (f" That is read from {quote(headings[texts[0]])}." if texts else ""))
    changed = []
    for record in table:
        fields = {name: value for name, value in record.fields.items() if name not in numbers}
        cells = dict(record.cells)
        if first_filled(fields, ID) is None:
            fields["id"] = record.fields[numbers[0]]
        if texts and texts[0] not in TEXT:
            fields["text"] = record.fields[texts[0]]
            cells |= {"text": cells[texts[0]]} if texts[0] in cells else {}
        changed.append(record._replace(fields=fields, cells=cells))
    return changed


def without_numbers_as_text(records: Sequence[Record]) -> tuple[list[Record], list[str]]:
    """A column called Question that holds 1, 2, 3 gives the rows' ids. Returns the records, and notes."""
    notes: list[str] = []
    tables: dict[tuple[str, ...], list[Record]] = {}
    for record in records:
        tables.setdefault(record.headings, []).append(record)
    changed = {headings: iter(_with_text_column(table, notes)) for headings, table in tables.items()}
    return [next(changed[record.headings]) for record in records], [*dict.fromkeys(notes)]


def with_roles(record: Record, columns: Columns) -> Record:
    """Keep a record's field for each role, under the name by which the formats know it."""
    fields, cells = {}, {}
    for role, names in COLUMN_ROLES.items():
        name = "question" if role == "text" else role
        if source := first_filled(record.fields, [field_name(columns[role])] if role in columns else names):
            fields[name] = record.fields[source]
            if source in record.cells:
                cells[name] = record.cells[source]
    return record._replace(fields=fields, cells=cells)
