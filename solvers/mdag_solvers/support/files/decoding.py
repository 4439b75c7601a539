"""Turns bytes into text with plain line ends."""

from __future__ import annotations

import re

from mdag import DataError
from mdag_solvers.support.progress import note

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = ("gb18030", "cp1252")
_HINT = "Name its encoding with --encoding, or save it as UTF-8."


def decode(content: bytes, encoding: str | None = None) -> str:
    """A byte that the encoding lacks becomes a lone surrogate, so that only its own row is at fault."""
    if encoding is None:
        import chardet

        content = content.rstrip(b"\x1a")  # DOS's end of file
        encoding = chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=_UNICODE + _LEGACY, compat_names=False
        )["encoding"]
        if encoding is None:
            raise DataError("it is not a text file", hint=_HINT)
        if encoding in _LEGACY:  # any bytes fit these, so it is only a guess
            note(f"Reading a file that is not UTF-8 as {encoding}. If that is wrong, give --encoding.")
    try:
        text = content.decode(encoding, "surrogateescape")
    except (UnicodeError, LookupError) as error:
        raise DataError(f"its encoding is not {encoding} ({error})", hint=_HINT) from error
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise DataError(f"it is not a text file: line {line} has a NUL byte", hint=_HINT)
    text = re.sub(r"\r*\n|\r", "\n", text.replace("\ufeff", ""))
    is_from_markdown = text.lstrip().startswith("```")
    return re.sub(r"(?m)^```\w*$", "", text) if is_from_markdown else text


def lines_of(text: str) -> list[str]:
    """Split at line ends alone: `str.splitlines` also splits at characters inside a row."""
    return text.split("\n")
