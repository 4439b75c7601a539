"""Wording and LaTeX for operators that take any number of operands."""

from __future__ import annotations

from collections.abc import Callable


def of_all(english: str, chinese: str) -> dict[str, Callable[..., str]]:
    """Each phrase has braces where the list of operands goes."""
    return {
        "en": lambda *terms: english.format(", ".join(terms)),
        "zh": lambda *terms: chinese.format("、".join(terms)),
    }


def call_in_latex(name: str) -> Callable[..., str]:
    return lambda *terms: rf"{name}\left({', '.join(terms)}\right)"
