"""The errors that mdag raises. Each says what went wrong, where, and what would work."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import ClassVar, Self

_CONTEXT = 50  # characters shown on each side of a fault


class MdagError(Exception):
    """The base of every error that bad input can cause.

    `line`, `column`, `step` and `token` count from 1, and are None where they do not apply.
    """

    kind: ClassVar[str] = "error"

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.excerpt = ""
        self.line: int | None = None
        self.column: int | None = None
        self.step: int | None = None
        self.token: int | None = None

    def __str__(self) -> str:
        places = (("line", self.line), ("step", self.step), ("token", self.token))
        where = ", ".join(f"{label} {number}" for label, number in places if number is not None)
        head = f"{where}: {self.message}" if where else self.message
        return "\n".join(part for part in (head, self.excerpt, self.hint) if part)

    def pointing_at(self, source: str, start: int = 0, width: int = 0) -> Self:
        """Quote one line of source, with `width` characters from `start` underlined."""
        left = max(0, start - _CONTEXT)
        width = min(width, _CONTEXT)
        shown = source[left : start + width + 2 * _CONTEXT]
        self.excerpt = "    " + "".join(c if c.isprintable() else " " for c in shown).rstrip()
        if width:
            self.column = start + 1
            self.excerpt += "\n    " + " " * (start - left) + "^" * width
        return self


class ParseError(MdagError):
    """Text that can't be read as a program or an expression."""

    kind = "syntax"


class GrammarError(MdagError):
    """Something readable that is no program: an unknown name, a wrong operand count, a cycle."""

    kind = "grammar"


class DomainError(MdagError):
    """Undefined mathematics, such as a zero divisor or a singular system."""

    kind = "domain"


class NoSolutionError(DomainError):
    """Equations that no real numbers satisfy."""


class UndeterminedError(DomainError):
    """Equations that leave the values asked for open."""


class LimitError(MdagError):
    """Input or work beyond a documented limit."""

    kind = "limit"


class DataError(MdagError):
    """A file, row or problem that can't be used."""

    kind = "data"


class ModelError(MdagError):
    """A model that is missing, damaged or unable to answer."""

    kind = "model"


class PluginError(MdagError):
    """A fault in an operator or a solver, as opposed to its input."""

    kind = "plugin"


def quote(text: object, most: int = 40) -> str:
    """Quote a piece of input for a message, shortened if it is long."""
    text = str(text)
    return repr(text if len(text) <= most else text[: most - 1] + "…")


def listing(names: Iterable[str], most: int = 24) -> str:
    """Join names with commas, leaving out the middle of a long list."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most // 2], "…", *items[-most // 2 :]]
    return ", ".join(items) or "none"


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a hint with the nearest known name, or else with all of them."""
    names = list(known)
    close = difflib.get_close_matches(word[:100], names, n=1)
    return f"Did you mean {close[0]}?" if close else f"Known: {listing(names, 40)}."
