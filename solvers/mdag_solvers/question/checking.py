"""Refuses a text that can't be a problem."""

from __future__ import annotations

from mdag import DataError, LimitError
from mdag_solvers.quantities import RULES_VERSION, Quantity, find_quantities

MAX_PROBLEM_CHARACTERS = 20_000


def check_text(text: str) -> None:
    if len(text) > MAX_PROBLEM_CHARACTERS:
        raise LimitError(f"the problem has more than {MAX_PROBLEM_CHARACTERS:,} characters")
    if not text.strip():
        raise DataError("the problem is empty")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise DataError("the problem holds bytes that are not valid Unicode")


def read_problem(text: str, rules: int = RULES_VERSION) -> tuple[Quantity, ...]:
    """Return a problem's quantities, or raise the reason why it is no problem."""
    check_text(text)
    if not (quantities := find_quantities(text, rules=rules)):
        raise DataError("the problem has no numbers to compute with")
    return quantities
