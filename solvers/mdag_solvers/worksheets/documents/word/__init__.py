"""Reads the lines of a Word file: its paragraphs, lists, tables and text boxes, in order."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator

from mdag import DataError
from mdag_solvers.worksheets.documents.grids import table_lines
from mdag_solvers.worksheets.documents.lines import INDENT, Line, check_length, with_plain_spaces
from mdag_solvers.worksheets.documents.word.markup import Element, Styles, find, name_of, number, value
from mdag_solvers.worksheets.documents.word.numbering import Numbering
from mdag_solvers.worksheets.documents.word.paragraphs import Paragraph

MAX_UNPACKED_BYTES = 200_000_000
MAX_XML_BYTES = 20_000_000  # the text and its formatting, without the pictures
_CONTAINERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo")


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Yield the children with these names, also from inside content controls and tracked insertions."""
    for child in parent:
        if name_of(child) in names:
            yield child
        elif name_of(child) in _CONTAINERS:
            yield from _children(child, *names)


class _Body:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles, self._numbering = styles, numbering
        self._paragraphs = self._tables = 0

    def _is_heading(self, element: Element) -> bool:
        styles = self._styles.chain(value(element, "pPr/pStyle"))
        names = [value(style, "name") or "" for style in styles]
        has_level = any(number(source, "pPr/outlineLvl") in range(9) for source in (element, *styles))
        return has_level or any(re.match(r"(?i)heading \d|(?:sub)?title\Z", name) for name in names)

    def _paragraph(self, element: Element, place: str) -> Iterator[Line]:
        paragraph = Paragraph(element, self._styles)
        texts = [text.strip() for text in with_plain_spaces(paragraph.text).split("\n") if text.strip()]
        if find(element, "pPr/rPr/del") is not None and not texts:  # a tracked deletion takes no number
            return
        label, level = self._numbering.label(element)
        if not place and (texts or label or paragraph.has_picture):
            self._paragraphs += 1
            place = f"paragraph {self._paragraphs}"
        is_bold_line = paragraph.is_bold and len(texts) == 1 and not re.search(r"[.?!。？！]\Z", texts[0])
        is_heading = bool(texts) and (self._is_heading(element) or (is_bold_line and not label))
        first = Line(
            place, "", label, level * INDENT, has_picture=paragraph.has_picture, doubt=paragraph.doubt
        )
        yield first._replace(text=texts[0] if texts else "", is_heading=is_heading)
        yield from (Line(place, text, depth=first.depth, doubt=first.doubt) for text in texts[1:])
        for box in paragraph.boxes:
            yield from self.lines(box, "a text box")

    def _table(self, table: Element) -> list[Line]:
        self._tables += 1
        name = f"table {self._tables}"
        rows = [row for row in _children(table, "tr") if find(row, "trPr/del") is None]
        return table_lines(
            [
                [self.lines(cell, f"{name} row {index}") for cell in _children(row, "tc")]
                for index, row in enumerate(rows, 1)
            ]
        )

    def lines(self, parent: Element, place: str = "") -> list[Line]:
        """An empty paragraph leaves a gap before the next line."""
        lines = []
        after_gap = False
        for block in _children(parent, "p", "tbl"):
            for line in self._table(block) if name_of(block) == "tbl" else self._paragraph(block, place):
                is_empty = not (line.text or line.label or line.has_picture)
                if not is_empty:
                    lines.append(line._replace(after_gap=line.after_gap or after_gap))
                after_gap = is_empty
        return lines


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    xml = [part for part in parts if part.filename.lower().endswith((".xml", ".rels"))]
    for counted, limit, what in ((parts, MAX_UNPACKED_BYTES, "it"), (xml, MAX_XML_BYTES, "its text")):
        if sum(part.file_size for part in counted) > limit:
            raise DataError(f"{what} is larger than {limit // 10**6} MB when unpacked", hint="Split it.")


def word_lines(content: bytes) -> list[Line]:
    """Raises DataError for a damaged or oversized file."""
    import docx

    try:
        _check_size(content)
        document = docx.Document(io.BytesIO(content))
        check_length(len(document.element.body.findall(".//{*}p")))
        styles = Styles(document.styles.element)
        related = [
            (link.reltype.rpartition("/")[2], link.target_part)
            for link in document.part.rels.values()
            if not link.is_external
        ]
        lists = next((part.element for kind, part in related if kind == "numbering"), None)
        lines = _Body(styles, Numbering(lists, styles)).lines(document.element.body)
        margins = {
            (kind, line.text): Line(f"the page's {kind}", line.text, passed_over="on every page")
            for kind, part in related
            if kind in ("header", "footer")
            for line in _Body(styles, Numbering(None, styles)).lines(part.element)
            if line.text
        }
    except DataError:
        raise
    except Exception as error:  # zipfile, the XML parser and python-docx each have their own kinds
        raise DataError(f"it is damaged, or not a .docx file ({error})") from error
    return [*lines, *margins.values()]
