"""Reads the text of one paragraph as a person sees it.

python-docx's own `text` leaves out equations, symbols and tracked insertions, and runs 5² together as 52.
"""

from __future__ import annotations

import re

from mdag_solvers.question.latex import without_latex
from mdag_solvers.question.passage import Passage
from mdag_solvers.worksheets.documents.word.equations import UnknownNotation, latex_of, latex_of_field
from mdag_solvers.worksheets.documents.word.markup import (
    Element,
    Styles,
    attribute,
    find,
    is_on,
    name_of,
    value,
)

UNREAD = "it has an equation or a symbol that could not be read"
FOOTNOTE = "it has a footnote"
_GAP = "[?]"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The Symbol font has ASCII's digits and signs, and these.
_SYMBOLS = dict(zip(b"\xb4\xb8\x2d\x70\xb0\xa3\xb3\xb9\xbb\xd6\xd7\xb1\x2a", "×÷-π°≤≥≠≈√×±×", strict=True))
_SYMBOLS |= {ord(character): character for character in " 0123456789+=<>()[].,:/%!?_"}
_RAISED, _LOWERED, _END = "\x01", "\x02", "\x03"  # XML can't hold these, so no text has them
_SENTENCE = re.compile(r"(?:[A-Za-z]+\W+){3}[A-Za-z]|[\u4e00-\u9fff]{5}|[:：]|\d ?[-+×÷=] ?\d")


def _raised(match: re.Match[str]) -> str:
    text = match[1].strip()
    before, after = (" " * (end == " ") for end in (match[1][:1], match[1][-1:]))
    if text in ("st", "nd", "rd", "th", ""):
        return before + text + after
    return {"2": "²", "3": "³", "o": "°", "°": "°"}.get(text, f"^({text})") + after


def _script(text: str, sources: list[Element]) -> str:
    """Return the mark for a run's text, if it is raised or lowered. A few characters may only be shifted."""
    alignment = next(filter(None, (value(source, "rPr/vertAlign") for source in sources)), "")
    shift = next(filter(None, (value(source, "rPr/position") for source in sources)), "")
    if re.fullmatch(r"-?(?:[4-9]|\d\d)", shift) and re.fullmatch(r"[-−]?[\da-z]{1,3} ?", text):  # half points
        return _LOWERED if shift.startswith("-") else _RAISED
    return {"superscript": _RAISED, "subscript": _LOWERED}.get(alignment, "")


def _with_scripts(text: str) -> str:
    """Write raised and lowered text. A raised number over a lowered one is a fraction."""
    for start in (_RAISED, _LOWERED):
        while (joined := re.sub(f"({start}[^{_END}]*){_END}{start}", r"\1", text)) != text:
            text = joined
    text = re.sub(rf"{_RAISED}(\d+){_END}[/⁄]{_LOWERED}(\d+){_END}", r"\\frac{\1}{\2}", text)
    text = re.sub(f"{_RAISED}([^{_END}]*){_END}", _raised, text)
    return re.sub(rf"(?<=\d){_LOWERED}", "_", text).replace(_LOWERED, "").replace(_END, "")


class Paragraph:
    """`boxes` are the text boxes that are anchored in it and hold sentences, and not a picture's captions."""

    def __init__(self, element: Element, styles: Styles) -> None:
        self.has_picture, self.is_bold, self.doubt = False, True, ""
        self.boxes: list[Element] = []
        self._styles = styles
        self._pieces: list[str] = []
        self._field_codes: list[str] = []
        self._has_latex = False
        self._read(element)
        text = _with_scripts("".join(self._pieces))
        self.text = without_latex(Passage.of(text)).text if self._has_latex or "\\frac" in text else text

    def _unread(self, text: str = _GAP) -> None:
        self.doubt = UNREAD
        self._pieces.append(text)

    def _equation(self, source: Element | str) -> None:
        try:
            self._pieces.append(latex_of_field(source) if isinstance(source, str) else latex_of(source))
            self._has_latex = True
        except UnknownNotation:
            self._unread()

    def _field(self, code: str) -> None:
        if re.match(r"(?i)\s*eq\b", code):
            self._equation(code)

    def _symbols(self, text: str, font: str | None) -> None:
        codes = [ord(character) & 0xFF for character in text]
        if font == "Symbol" and all(code in _SYMBOLS for code in codes):
            self._pieces += [_SYMBOLS[code] for code in codes]
        else:
            self._unread()

    def _drawing(self, element: Element) -> None:
        if any("Equation" in (one.get("ProgID") or "") for one in element.iterfind(".//{*}OLEObject")):
            self._unread()  # MathType and the old Equation Editor store no text
            return
        boxes = element.findall(".//{*}txbxContent")
        worded = [
            box
            for box in boxes
            if _SENTENCE.search(" ".join(one.text or "" for one in box.iterfind(".//{*}t"))[:500])
        ]
        self.boxes += [box for box in worded if not any(outer in worded for outer in box.iterancestors())]
        has_image = any(element.find(f".//{{*}}{name}") is not None for name in ("blip", "imagedata"))
        is_rule = any(key.endswith("}hr") for shape in element for key in shape.attrib)
        self.has_picture |= has_image or not (is_rule or (boxes and len(worded) == len(boxes)))

    def _run(self, run: Element) -> None:
        sources = [run, *self._styles.chain(value(run, "rPr/rStyle"))]
        if any(
            is_on(source, f"rPr/{name}") for source in sources for name in ("vanish", "strike", "dstrike")
        ):
            return
        fonts = find(run, "rPr/rFonts")
        font = None if fonts is None else attribute(fonts, "ascii")
        for child in run:
            name, text = name_of(child), child.text or ""
            if name != "t":
                self._child(child)
            elif re.search("[\uf000-\uf0ff]", text) or (
                font == "Symbol" and max(text, default="") <= "\xff" and not re.search("[×÷]", text)
            ):
                self._symbols(text, font)
            elif text.isspace() and len(text) > 1 and is_on(run, "rPr/u"):
                self._pieces.append("____")
            else:
                start = _script(text, sources)
                self._pieces.append(start + text + _END if start else text)
                self.is_bold &= text.isspace() or any(is_on(source, "rPr/b") for source in sources)

    def _child(self, element: Element) -> None:
        name = name_of(element)
        if name == "r":
            self._run(element)
        elif name in _CHARACTERS:
            self._pieces.append(_CHARACTERS[name])
        elif name in ("oMath", "oMathPara"):
            self.is_bold = False
            self._equation(element)
        elif name == "sym":
            self._symbols(chr(int(attribute(element, "char") or "0", 16)), attribute(element, "font"))
        elif name in ("drawing", "pict", "object"):
            self._drawing(element)
        elif name in ("footnoteReference", "endnoteReference"):
            self.doubt = self.doubt or FOOTNOTE
        elif name == "fldChar" and attribute(element, "fldCharType") == "begin":
            self._field_codes.append("")
        elif name == "instrText" and self._field_codes:
            is_raised = value(element.getparent(), "rPr/vertAlign") == "superscript"
            self._field_codes[-1] += f"^{{{element.text}}}" if is_raised else element.text or ""
        elif name == "fldChar" and attribute(element, "fldCharType") == "end" and self._field_codes:
            self._field(self._field_codes.pop())
        elif name == "AlternateContent":  # the same thing twice, for new and for old programs
            self._read(element[:1])
        elif name not in ("del", "moveFrom", "rt") and not name.endswith("Pr"):
            self._field(attribute(element, "instr") or "" if name == "fldSimple" else "")
            self._read(element)

    def _read(self, parent: Element) -> None:
        for element in parent:
            if name_of(element):
                self._child(element)
