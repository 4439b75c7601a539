"""Writes an answer key as a Word file: one table of ordinary text, which a teacher can edit."""

from __future__ import annotations

import datetime
import io
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from mdag_solvers.explaining.rendering import plain
from mdag_solvers.worksheets.keys.contents import Entry, Key, printed

_WIDTHS = (Mm(23), Mm(101), Mm(50))  # together, they fit both A4 and US Letter
_MOST_TITLE_CHARACTERS = 255  # in a file's properties


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})


def _set_styles(document: Any, language: str) -> None:
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(11)
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    normal.element.rPr.append(_element("lang", eastAsia="zh-CN"))
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(2)
    normal.paragraph_format.line_spacing = 1
    for name, size in (("Heading 1", 17), ("Heading 2", 12.5)):
        heading = document.styles[name]
        heading.font.size, heading.font.color.rgb = Pt(size), RGBColor(0, 0, 0)
        heading.paragraph_format.space_before = Pt(6)
    for name, size in (("Answer", 11), ("Remark", 9.5), ("Preamble", 11), ("Working", 10)):
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = normal, Pt(size)
    document.styles["Answer"].font.bold = True
    document.styles["Preamble"].font.italic = language != "zh"
    document.styles["Preamble"].paragraph_format.keep_with_next = True
    document.styles["Working"].paragraph_format.left_indent = Mm(5)
    document.styles["Working"].font.color.rgb = RGBColor(0x44, 0x44, 0x44)


def _set_page(document: Any) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(18)
    page.footer_distance = Mm(9)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    page_number = _element("fldSimple", instr="PAGE")
    page_number.append(footer.add_run("1")._r)
    footer._p.append(page_number)


def _add_row(table: Any) -> Any:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    return row


def _fill(cell: Any, paragraphs: list[tuple[str, str]]) -> None:
    """Write each text that is not empty, in its style."""
    filled = [(text, style) for text, style in paragraphs if text]
    for index, (text, style) in enumerate(filled):
        paragraph = cell.add_paragraph() if index else cell.paragraphs[0]
        paragraph.text = text
        paragraph._p.style = style  # by its id; python-docx's search by name is slow


def _add_entry(table: Any, entry: Entry) -> None:
    if entry.heading or entry.preamble:
        first, *others = _add_row(table).cells
        for other in others:  # `merge` takes longer with each row of the table
            other._tc.getparent().remove(other._tc)
        first._tc.grid_span, first.width = len(_WIDTHS), sum(_WIDTHS)
        _fill(first, [(entry.heading, "Heading2"), (entry.preamble, "Preamble")])
    number, problem, answers = _add_row(table).cells
    _fill(number, [(entry.number, "Answer")])
    _fill(
        problem, [(entry.wording, "Normal"), *((printed(plain(line)), "Working") for line in entry.working)]
    )
    _fill(answers, [one for text, flag in entry.answers for one in ((text, "Answer"), (flag, "Remark"))])
    if entry.is_flagged:
        borders = _element("tcBorders")
        borders.append(_element("left", val="single", sz="24", color="000000"))
        answers._tc.get_or_add_tcPr().extend([borders, _element("shd", val="clear", fill="EEEEEE")])


def to_word(key: Key) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = key.title[:_MOST_TITLE_CHARACTERS], "mdag", ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    _set_styles(document, key.language)
    _set_page(document)
    document.add_heading(key.title, 1)
    document.add_paragraph(key.summary, "Remark").paragraph_format.space_after = Pt(8)
    table = document.add_table(0, len(_WIDTHS), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, _WIDTHS, strict=True):
        column.width = width
    header = _add_row(table)
    header._tr.trPr.append(_element("tblHeader"))  # it is repeated on each page
    for cell, heading in zip(header.cells, key.headings, strict=True):
        _fill(cell, [(heading, "Answer")])
    for entry in key.entries:
        _add_entry(table, entry)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
