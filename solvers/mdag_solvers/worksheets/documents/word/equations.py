"""Writes Word's equations as LaTeX, which the question reader knows."""

from __future__ import annotations

import re
import unicodedata

from mdag_solvers.worksheets.documents.word.markup import Element, find, is_on, name_of, value

_SIGNS = str.maketrans(
    {"∙": "×", "⋅": "×", "·": "×", "∗": "×", "−": "-", "&": "", "\u2061": "", "\u2062": ""}
)
_WRAPPERS = (
    "oMath",
    "oMathPara",
    "e",
    "num",
    "den",
    "sub",
    "sup",
    "deg",
    "fName",
    "box",
    "borderBox",
    "ins",
    "moveTo",
    "func",
)
_ARGUMENT = r"((?:[^(),;\\]|\([^()\\]*\)|\\[a-z]+(?:\[\d+\])?(?=\{))*)"
_FIELD_SWITCHES = [
    (re.compile(pattern, re.IGNORECASE), new)
    for pattern, new in (
        (rf"\\f ?\({_ARGUMENT}[,;]{_ARGUMENT}\)", r"\\frac{\1}{\2}"),
        (rf"\\r ?\((?: ?2? ?[,;])?{_ARGUMENT}\)", r"\\sqrt{\1}"),
        (rf"\\r ?\((\d+)[,;]{_ARGUMENT}\)", r"\\sqrt[\1]{\2}"),
    )
]


class UnknownNotation(Exception):
    """An equation has something, such as a matrix or an integral, that has no plain form."""


def _plain_letters(text: str) -> str:
    """Word may store an italic x as a character of its own."""
    return re.sub("[\U0001d400-\U0001d7ffℎ]", lambda match: unicodedata.normalize("NFKC", match[0]), text)


def _child(element: Element, name: str) -> str:
    child = find(element, name)
    return "" if child is None else latex_of(child).strip()


def _base(element: Element) -> str:
    """Return what is raised to a power. Word lets that be a whole sum with no brackets around it."""
    base = _child(element, "e")
    is_plain = (
        re.fullmatch(r"-?[\w.,]*|\([^()]*\)|.*\)|[^\\]*[\w}]", base) and "\\frac" not in base.split("(")[0]
    )
    return base if is_plain else f"({base})"


def _delimited(element: Element) -> str:
    left, right, between = (value(element, f"dPr/{name}") for name in ("begChr", "endChr", "sepChr"))
    inside = ("|" if between is None else between).join(map(latex_of, element.iterfind("{*}e")))
    if left == "{" and right == "":  # a system of equations
        return inside
    left, right = "(" if left is None else left, ")" if right is None else right
    if (left, right) in (("(", ")"), ("[", "]"), ("{", "}")):
        return f"({inside})"
    if (left, right) == ("|", "|"):
        return f"|{inside}|"
    raise UnknownNotation


def latex_of(element: Element) -> str:
    """Write an element of Office Math. Raises UnknownNotation."""
    name = name_of(element)
    if name.endswith("Pr") or name in ("", "del", "moveFrom", "bookmarkStart", "bookmarkEnd", "proofErr"):
        return ""
    if name == "r":
        text = (
            ""
            if find(element, "del") is not None
            else "".join(one.text or "" for one in element.iterfind(".//{*}t"))
        )
        return _plain_letters(text).translate(_SIGNS)
    if name == "func":
        argument = _child(element, "e")
        return _child(element, "fName") + (argument if argument.startswith("(") else f"({argument})")
    if name == "oMathPara":
        return "; ".join(map(latex_of, element.iterfind("{*}oMath")))
    if name in _WRAPPERS:
        return "".join(map(latex_of, element))
    if name == "f":
        command = "binom" if value(element, "fPr/type") == "noBar" else "frac"
        return f"\\{command}{{{_child(element, 'num') or '□'}}}{{{_child(element, 'den') or '□'}}}"
    if name == "sSup":
        exponent = _child(element, "sup")
        return _base(element) + ("°" if exponent in ("∘", "°", "o") else f"^{{{exponent}}}")
    if name == "sSub" and re.fullmatch(
        r"[A-Za-z]\d+", indexed := _child(element, "e") + _child(element, "sub")
    ):
        return indexed
    if name == "rad":
        degree = "" if is_on(element, "radPr/degHide") else _child(element, "deg")
        return "\\sqrt" + (f"[{degree}]" if degree else "") + f"{{{_child(element, 'e')}}}"
    if name == "d":
        return _delimited(element)
    if name == "eqArr":
        return "; ".join(latex_of(row).strip(" ,，") for row in element.iterfind("{*}e"))
    if name == "m" and all(len(row.findall("{*}e")) == 1 for row in element.iterfind("{*}mr")):
        rows = [_child(row, "e") for row in element.iterfind("{*}mr")]
        if all("=" in row for row in rows):  # how LibreOffice stores a system
            return "; ".join(rows)
    if name in ("bar", "acc") and (digits := _child(element, "e")).isdecimal():  # a recurring decimal
        if value(element, "accPr/chr") == "\u0307":
            return f"\\dot{{{digits}}}"
        if value(element, "barPr/pos") == "top" or value(element, "accPr/chr") in ("\u0304", "\u0305", "¯"):
            return f"\\overline{{{digits}}}"
    raise UnknownNotation


def latex_of_field(code: str) -> str:
    r"""Write an EQ field, with which older worksheets set fractions and roots. Raises UnknownNotation.

    >>> print(latex_of_field(r"EQ \F(1,\r(2))"))
    \frac{1}{\sqrt{2}}
    """
    text = re.sub(r"(?i)\\\* ?MERGEFORMAT", "", code.strip()[2:1000]).strip()
    for _ in range(10):  # from the inside out
        for pattern, new in _FIELD_SWITCHES:
            text = pattern.sub(new, text)
    if re.search(r"\\(?!frac|sqrt)", text):
        raise UnknownNotation
    return text
