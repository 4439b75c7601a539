"""Gives a table's questions the answers of a key, by their text, their number or their order."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mdag import DataError
from mdag.errors import listing, quote
from mdag_solvers.marking.spelling import folded
from mdag_solvers.support.files.workbook import Cell
from mdag_solvers.worksheets.gradebook.grids import Grid, text_cell
from mdag_solvers.worksheets.gradebook.headings import split_label, words
from mdag_solvers.worksheets.gradebook.key_layouts import Key, readings_of
from mdag_solvers.worksheets.gradebook.tables import Question, Table, distinct

_PART = re.compile(r"[,;，；]?\s*(?<![\w.])\(?([a-h])[.)]\s*")
_HINT = "Give the key a column Question, with the sheet's own headings, and a column Answer."


class Match(NamedTuple):
    keys: dict[Question, Cell]
    unused: list[Question]
    is_by_order: bool = False


def _texts(question: Question) -> set[str]:
    """Return a question's problem, or its heading if that is no number, without a label or spaces."""
    names = [question.problem] if question.label else [question.problem, question.heading]
    return {split_label(name)[1].replace(" ", "").rstrip("?.。=") for name in names if name}


def _are_other_problems(one: Question, other: Question) -> bool:
    """A key may shorten a problem, but has no numbers that the problem lacks."""
    first, second = (set(re.findall(r"\d+", split_label(q.problem)[1])) for q in (one, other))
    return not (first <= second or second <= first)


def _parts_in(key: Cell) -> dict[str, Cell]:
    """Split "(a) 12 (b) 18" by its letters."""
    before, *pieces = _PART.split(key.text)
    if before.strip() or len(pieces) < 4:
        return {}
    return {letter: text_cell(text) for letter, text in zip(pieces[::2], pieces[1::2], strict=True)}


def _by_label(question: Question, labelled: dict[str, list[Question]]) -> tuple[list[Cell], list[Question]]:
    """Return a question's keys, and the entries that they come from. Either side may split it into parts."""
    if entries := [e for e in labelled.get(question.label, []) if not _are_other_problems(question, e)]:
        return [entry.key for entry in entries], entries
    number, letter = question.label[:-1], question.label[-1]
    if letter.isalpha() and len(entries := labelled.get(number, [])) == 1:
        if letter in (parts := _parts_in(entries[0].key)):
            return [parts[letter]], entries
        raise DataError(
            f"the key has one answer for question {number}, and the sheet has parts such as {question.label}",
            hint=_HINT,
        )
    entries = [entry for part in "abcdefgh" for entry in labelled.get(question.label + part, [])]
    text = " ".join(f"({entry.label[-1]}) {entry.key.text}" for entry in entries)
    doubt = next((entry.key.doubt for entry in entries if entry.key.doubt), "")
    return [text_cell(text)._replace(doubt=doubt)] if len(entries) > 1 else [], entries


def _by_name(questions: Sequence[Question], entries: Sequence[Question]) -> Match:
    labelled, worded = defaultdict(list), defaultdict(list)
    for entry in entries:
        labelled[entry.label].append(entry)
        for text in _texts(entry):
            worded[text].append(entry)
    counts = Counter(question.label for question in questions)
    keys: dict[Question, Cell] = {}
    used = set()
    for question in questions:
        sources = [entry for text in _texts(question) for entry in worded[text]]
        cells = [entry.key for entry in sources]
        if not sources and question.label and counts[question.label] == 1:
            cells, sources = _by_label(question, labelled)
        if len(found := distinct(cells)) > 1:
            several = listing(quote(cell.text) for cell in found)
            raise DataError(f"the key has several answers for {quote(question.heading)}: {several}")
        keys.update((question, cell) for cell in found)
        used.update(sources)
    return Match(keys, [entry for entry in entries if entry not in used and entry.key.text])


def _has_one_order(table: Table) -> bool:
    """Rows of answers give the questions no order if students have them in different ones."""
    position = {question: index for index, question in enumerate(table.questions)}
    return all(
        position[first.question] < position[second.question]
        for answers in table.by_student().values()
        for first, second in pairwise(answers)
    )


def _by_order(table: Table, entries: Sequence[Question]) -> Match | None:
    """The order counts only where the key has no other way to name the questions, and has them all."""
    questions = table.questions
    labels = [entry.label for entry in entries]
    sure = [question for question in questions if not question.is_doubtful]
    asked = [q for q in questions if q.problem or q.heading.endswith(("?", "？")) or not q.is_doubtful]
    is_unnamed = not any(entry.heading for entry in entries)
    is_counted = labels == [str(number) for number in range(1, len(entries) + 1)]
    for chosen in (sure, asked, sure or questions):
        own = [question.label for question in chosen]
        if is_unnamed and all(map(str.isdecimal, own)) and len(set(own)) == len(own):
            chosen = sorted(chosen, key=lambda question: int(question.label))
        elif not _has_one_order(table):
            return None
        is_unnumbered = not any(label[:1].isdigit() for label in own)
        if len(chosen) != len(entries) or any(map(_are_other_problems, chosen, entries)):
            continue
        if is_unnamed or (is_counted and is_unnumbered) or (all(labels) and labels == own):
            pairs = zip(chosen, entries, strict=True)
            return Match({question: entry.key for question, entry in pairs if entry.key.text}, [], True)
    return None


def _match(table: Table, key: Key) -> Match:
    labels = [entry.label for entry in key.entries if entry.label]
    if len(set(labels)) < len(labels) and (in_order := _by_order(table, key.entries)):
        return in_order  # the numbers start again in each section
    named = _by_name(table.questions, key.entries)
    in_order = _by_order(table, key.entries) if named.unused else None
    if in_order and len(in_order.keys) > len(named.keys) and named.keys.items() <= in_order.keys.items():
        return in_order
    strays = [entry.label for entry in named.unused if entry.label]
    lacking = [q.label for q in table.questions if q.label and q not in named.keys and not q.key.text]
    if named.keys and strays and set(lacking) - set(strays):
        raise DataError(
            f"the key may be numbered in another way: it has {listing(strays, 8)}, "
            f"and lacks {listing(lacking, 8)}",
            hint=_HINT,
        )
    return named


def _best_reading(table: Table, grid: Grid) -> tuple[Key, Match]:
    readings = readings_of(grid)
    found, errors = [], []
    for key in readings:
        try:
            found.append((key, _match(table, key)))
        except DataError as error:
            errors.append(error)
    best = max(found, key=lambda pair: len(pair[1].keys) - len(pair[1].unused), default=None)
    is_whole = best and not best[1].unused and len(best[1].keys) > 1
    if errors and not is_whole:
        raise errors[0]
    if best and best[1].keys:
        return best
    questions = [question for question in table.questions if not question.is_doubtful] or table.questions
    count = max((len(key.entries) for key in readings), default=0)
    raise DataError(
        f"the key's {count} answers can't be matched to the {len(questions)} questions: "
        + listing((quote(question.heading, 24) for question in questions), 8),
        hint=_HINT,
    )


def choose_key_sheet(table: Table, grids: Sequence[Grid]) -> Grid:
    """Of several keys, return the one whose title has the class's sheet's, or the only one that is shown."""
    title = re.compile(rf"(?<![a-z\d]){re.escape(words(table.title))}(?![a-z\d])")
    titled = [grid for grid in grids if table.title and title.search(words(grid.title))]
    shown = [grid for grid in titled or grids if not grid.is_hidden] or titled or grids
    if len(shown) > 1:
        raise DataError(
            f"several sheets may be the key: {listing(quote(grid.title) for grid in shown)}",
            hint="Keep one of them, or put the title of each class's sheet in the title of its key.",
        )
    return shown[0]


def apply_key(table: Table, grid: Grid, name: str, *, overrides: bool) -> None:
    """Use a key for the questions that have none; or for all, if it `overrides` the table's own."""
    key, match = _best_reading(table, grid)
    for question, cell in match.keys.items():
        own = question.key
        if own.text and folded(own.text) != folded(cell.text):
            question.notes.append(
                f"The sheet's own key is {quote(own.text)}, and {name} has {quote(cell.text)}. "
                f"The marks follow {name if overrides else 'the first'}."
            )
        if overrides or not own.text:
            question.key, question.key_from = cell, "teacher"
    way = ", and its answers go to the questions in order" if match.is_by_order else ""
    table.notes.append(f"The key is {name}{way}.")
    if unused := [quote(entry.heading or entry.key.text) for entry in match.unused]:
        table.notes.append(f"These entries of the key match no question: {listing(unused, 10)}.")
    if key.passed:
        table.notes.append(f"These parts of the key are not used: {listing(key.passed, 10)}.")
