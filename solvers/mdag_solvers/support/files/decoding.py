"""Turns bytes into text: UTF-8, UTF-16, UTF-32, GBK or Windows-1252.

Statistical detectors guess badly on the few lines of a worksheet, so this uses plain evidence,
and refuses where there is none.
"""

from __future__ import annotations

import codecs
import re

from mdag import DataError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNKNOWN = "its encoding is not UTF-8, UTF-16, GBK or Windows-1252"


def decode(content: bytes) -> str:
    """Return the text with plain line ends. A stray byte in UTF-8 becomes U+DFFF."""
    try:
        text = _decode(content)
    except UnicodeError as error:
        raise DataError(f"{_UNKNOWN} ({error})", hint="Save it as UTF-8.") from error
    text = text.rstrip("\x00\x1a")
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise DataError(f"it is not a text file: line {line} has a NUL byte")
    text = re.sub(r"\r*\n|\r", "\n", text.replace("\ufeff", ""))
    return (
        re.sub(r"(?m)^```\w*$", "", text) if text.lstrip().startswith("```") else text
    )  # pasted from Markdown


def lines_of(text: str) -> list[str]:
    """Split at line ends alone: `str.splitlines` also splits at characters inside a row."""
    return text.split("\n")


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return content.decode(encoding)
    even, odd = (content.rstrip(b"\x00")[start::2].count(0) for start in (0, 1))
    if len(content) % 2 == 0 and max(even, odd) > max(1, len(content) // 100, 3 * min(even, odd)):
        return content.decode("utf-16-be" if even > odd else "utf-16-le")

    text = content.decode("utf-8", "surrogateescape")
    text, stray = re.subn("[\udc80-\udcff]", "\udfff", text)
    if not stray or len(re.findall("[^\x00-\x7f\udfff]", text)) > 2 * stray:
        return text
    chinese = content.decode("gb18030", "replace")
    wide = "".join(re.findall("[^\x00-\x7f]", chinese))
    if len(wide.encode("gb2312", "ignore")) >= 1.6 * len(wide):  # mostly everyday characters
        return content.decode("gb18030")
    if re.search(b"[\x80-\xff]{5}", content):  # Western text has few such bytes in a row
        raise DataError(_UNKNOWN, hint="Save it as UTF-8.")
    return content.decode("cp1252")
