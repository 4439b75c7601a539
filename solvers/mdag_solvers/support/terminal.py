"""Keeps users' text from steering a terminal."""

from __future__ import annotations

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    r"""Write each control character, but for tabs and line ends, as its escape. JSON keeps its meaning.

    >>> print(printable("red\x1b[31m"))
    red\u001b[31m
    """
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
