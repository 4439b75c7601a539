"""Reads a class's file, and its key, into tables of answers whose questions have the teacher's keys."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mdag import DataError
from mdag.errors import listing, quote, suggest
from mdag_solvers.support.files import naming
from mdag_solvers.support.files.records import field_name
from mdag_solvers.worksheets.gradebook.by_question import has_a_question_in_each_row, read_by_question
from mdag_solvers.worksheets.gradebook.by_student import read_by_student
from mdag_solvers.worksheets.gradebook.grids import Grid, Source, read_grids
from mdag_solvers.worksheets.gradebook.headers import Roles, find_tables
from mdag_solvers.worksheets.gradebook.headings import Role, is_key_title, read_heading
from mdag_solvers.worksheets.gradebook.keys import apply_key, choose_key_sheet
from mdag_solvers.worksheets.gradebook.tables import Table, opening

FORMAT = "mdag-marks/1"
MAX_ANSWERS = 200_000
COLUMN_ROLES: dict[str, Role] = {
    "student": "name",
    "question": "question",
    "answer": "response",
    "key": "key",
    "skip": "detail",
}
_SCORES = {"0", "1", "0.5", "✓", "✗", "√", "×", "right", "wrong"}
_FEWEST_SCORES = 8


class Passed(NamedTuple):
    """A sheet, or a table on it, that is not marked."""

    title: str
    rows: int
    reason: str


class Gradebook(NamedTuple):
    name: str
    tables: list[Table]
    passed: list[Passed]
    notes: list[str]


class _Failure(NamedTuple):
    title: str
    rows: int
    error: DataError


def _failure(table: Table, error: DataError) -> _Failure:
    return _Failure(table.title, sum(table.row_counts.values()), error)


def _roles(grids: Sequence[Grid], columns: Sequence[tuple[str, str]]) -> Roles:
    texts = dict.fromkeys(cell.text for grid in grids for row in grid.rows[:30] for cell in row.cells)
    for _, name in columns:
        if field_name(name) not in map(field_name, texts):
            raise DataError(f"it has no column {quote(name)}", hint=suggest(name, filter(None, texts)))
    return {field_name(name): COLUMN_ROLES[role] for role, name in columns}


def _read_sheet(grid: Grid, roles: Roles) -> tuple[list[Table], list[_Failure]]:
    found = find_tables(grid, roles)
    if not found:
        error = DataError(
            f"no row has headings for students and questions; the first is {opening(grid.rows[0])}",
            hint="Add a row such as 'Name, Q1, Q2', or name the students' column with --column student=NAME.",
        )
        return [], [_Failure(grid.title, len(grid.rows), error)]
    tables, failures = [], []
    for table in found:
        is_by_question = has_a_question_in_each_row(table)
        columns = table.columns("item", "unknown", "response", "answer")
        if len(table.rows) * len(columns) > MAX_ANSWERS:
            raise DataError(f"a sheet has more than {MAX_ANSWERS:,} answers", hint="Split it.")
        try:
            (read_by_question if is_by_question else read_by_student)(table)
            if not table.answers:
                raise DataError("it has no students" if not table.rows else "no column is a question")
            tables.append(table)
        except DataError as error:
            failures.append(_failure(table, error))
    return tables, failures


def _is_a_class(table: Table) -> bool:
    """A key, too, can pass for one student's answers."""
    has_names = any(
        read_heading(table.headings[c].text).role in ("name", "id") for c in table.columns("name", "id")
    )
    return has_names or len(table.students) > 2


def _has_key_headings(grid: Grid) -> bool:
    roles = ({read_heading(cell.text).role for cell in row.cells} for row in grid.rows[:5])
    return any("question" in row and row & {"answer", "key"} and "response" not in row for row in roles)


def _key_sheets(grids: Sequence[Grid], tables: Sequence[Table]) -> list[Grid]:
    classes = {table.title for table in tables if _is_a_class(table)}
    others = [grid for grid in grids if grid.title not in classes]
    titled = [grid for grid in others if is_key_title(grid.title)]
    if classes:
        return titled or [grid for grid in others if _has_key_headings(grid) and not grid.is_hidden]
    return titled if len(titled) < len(grids) else []


def _keep_real_questions(table: Table) -> None:
    """Drop the columns that may be no question and got no key. Raises DataError if nothing can be marked."""
    answers = [a for a in table.answers if a.question.key.text or not a.question.is_doubtful]
    if not any(answer.question.key.text or answer.question.problem for answer in answers):
        raise DataError(
            "it has no key, and no text of problems to solve",
            hint="Give a key with --key FILE, or add a row with the name Key or a column Correct Answer.",
        )
    given = [answer.cell.text.strip() for answer in answers if answer.cell.text]
    keys = {answer.question.key.text.strip() for answer in answers}
    if len(given) >= _FEWEST_SCORES and set(given) <= _SCORES and 2 * len(keys - _SCORES) > len(keys):
        raise DataError("its cells are all scores such as 0 and 1, and not the students' answers")
    table.answers = answers


def _refuse_unlike_sheets(users: Mapping[str, list[Table]]) -> None:
    """One key must not mark two tests."""
    for tables in users.values():
        tests = {frozenset((q.label, field_name(q.problem)) for q in table.questions) for table in tables}
        if len(tests) > 1:
            titles = listing(dict.fromkeys(quote(table.title or "the file") for table in tables))
            raise DataError(
                f"there is one key for tables with different questions, in {titles}",
                hint="Choose a sheet with --sheet NAME, or give each table a key row.",
            )


def _add_keys(
    tables: Sequence[Table], key_grids: Sequence[Grid], key_name: str | None
) -> tuple[list[Table], list[_Failure], set[str]]:
    """Return the tables that can be marked, why the others can't, and the titles of the keys in use."""
    kept, failures = [], []
    users: dict[str, list[Table]] = {}
    for table in tables:
        lacks_keys = any(not (question.key.text or question.is_doubtful) for question in table.questions)
        lacks_keys = lacks_keys or not any(question.key.text for question in table.questions)
        try:
            grid = choose_key_sheet(table, key_grids) if key_grids and (key_name or lacks_keys) else None
            if grid:
                sheet = f"the {'hidden ' if grid.is_hidden else ''}sheet {quote(grid.title)}"
                name = f"{sheet} of {key_name}" if key_name and len(key_grids) > 1 else key_name or sheet
                with naming(name):
                    apply_key(table, grid, name, overrides=bool(key_name))
            _keep_real_questions(table)
        except DataError as error:
            failures.append(_failure(table, error))
            continue
        kept.append(table)
        if grid:
            users.setdefault(grid.title, []).append(table)
    _refuse_unlike_sheets(users)
    return kept, failures, set(users)


def _chosen_sheets(grids: Sequence[Grid], sheets: Collection[str]) -> list[Grid]:
    titles = {grid.title.casefold(): grid.title for grid in grids}
    for title in sheets:
        if title.casefold() not in titles:
            raise DataError(
                f"it has no sheet {quote(title)}", hint=suggest(title, filter(None, titles.values()))
            )
    wanted = {title.casefold() for title in sheets}
    return [grid for grid in grids if (grid.title.casefold() in wanted if wanted else not grid.is_hidden)]


def _key_grids(key: Source) -> tuple[list[Grid], list[Grid]]:
    """Return all the sheets of a key's file, and those that may be the key."""
    with naming(key.name):
        grids = [grid for grid in read_grids(key) if grid.rows]
    titled = [grid for grid in grids if is_key_title(grid.title)]
    return grids, titled or grids


def read_gradebook(
    source: Source,
    key: Source | None = None,
    *,
    sheets: Collection[str] = (),
    columns: Sequence[tuple[str, str]] = (),
) -> Gradebook:
    """Read every sheet that is shown, or those named. `columns` pairs one of COLUMN_ROLES with a heading.

    Raises DataError unless some table can be marked.
    """
    all_key_grids, key_grids = _key_grids(key) if key else ([], [])
    with naming(source.name):
        grids = [grid for grid in read_grids(source) if grid.rows]
        if any(cell.text == FORMAT for grid in grids for row in grid.rows[:2] for cell in row.cells):
            raise DataError("it holds marks that mdag wrote", hint="Mark the file that they came from.")
        chosen, roles = _chosen_sheets(grids, sheets), _roles(grids, columns)
        read = {grid.title: _read_sheet(grid, roles) for grid in grids}
        key_sheets = _key_sheets(grids, [table for tables, _ in read.values() for table in tables])
        titles = [grid.title for grid in chosen if grid not in key_sheets]
        tables, failures, used = _add_keys(
            [table for title in titles for table in read[title][0]],
            key_grids or key_sheets,
            key.name if key else None,
        )
        failures += [failure for title in titles for failure in read[title][1]]
        if not tables and not failures:
            raise DataError("no sheet that is shown has a class", hint="Name one with --sheet NAME.")
        if not tables:
            title, _, error = max(failures, key=lambda failure: failure.rows)
            where = f"sheet {quote(title)}: " if len(grids) > 1 else ""
            raise DataError(where + error.message, hint=error.hint)
    passed = [Passed(title, rows, error.message) for title, rows, error in failures]
    for grid in grids:
        if grid in key_sheets and (key or grid.title not in used):
            passed.append(Passed(grid.title, len(grid.rows), "it looks like a key, and another one is used"))
        elif grid not in key_sheets and grid not in chosen:
            passed.append(
                Passed(grid.title, len(grid.rows), "it is not chosen" if sheets else "it is hidden")
            )
    unused = [quote(grid.title) for grid in all_key_grids if grid.title not in used]
    notes = [f"These sheets of {key.name} are not used: {listing(unused)}."] if key and unused else []
    return Gradebook(source.name, tables, passed, notes)
