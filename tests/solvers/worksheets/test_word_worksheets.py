"""Word files, built here from the XML that Word writes, and one that LibreOffice saved."""

import io
import json
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mdag import DataError
from mdag_solvers import solve
from mdag_solvers.worksheets.documents import word

NAMESPACES = (
    nsdecls("w", "m", "a")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    + ' xmlns:o="urn:schemas-microsoft-com:office:office"'
)
PENS = "A box holds 12 pens. How many pens are in 7 boxes?"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*pieces, at=None, style=None):
    """`at` is a list's id and a level."""
    properties = f'<w:pStyle w:val="{style}"/>' if style else ""
    properties += f'<w:numPr><w:ilvl w:val="{at[1]}"/><w:numId w:val="{at[0]}"/></w:numPr>' if at else ""
    content = "".join(piece if piece.startswith("<") else run(piece) for piece in pieces)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def table(*rows):
    cells = (
        "".join(f"<w:tc>{cell if cell.startswith('<') else paragraph(cell)}</w:tc>" for cell in row)
        for row in rows
    )
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def maths(name, **children):
    inside = (
        value if value.startswith("<") else f"<m:r><m:t>{value}</m:t></m:r>" for value in children.values()
    )
    return (
        f"<m:{name}>"
        + "".join(f"<m:{key}>{one}</m:{key}>" for key, one in zip(children, inside, strict=True))
        + f"</m:{name}>"
    )


def equation(*pieces):
    return (
        "<m:oMath>"
        + "".join(p if p.startswith("<") else f"<m:r><m:t>{p}</m:t></m:r>" for p in pieces)
        + "</m:oMath>"
    )


def levels(identity, *formats):
    inside = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for level, (form, text) in enumerate(formats)
    )
    return f'<w:abstractNum w:abstractNumId="{identity}">{inside}</w:abstractNum>'


LISTS = [
    levels(50, ("decimal", "%1."), ("lowerLetter", "%2)"), ("lowerRoman", "%3.")),
    levels(51, ("chineseCountingThousand", "%1、"), ("decimal", "%2．"), ("decimal", "（%3）")),
    levels(52, ("decimal", "Task 4.%1")),
]
INSTANCES = {
    50: (50, ""),
    51: (51, ""),
    52: (52, ""),
    53: (50, ""),
    54: (50, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="10"/></w:lvlOverride>'),
}


def elements(xml):
    return list(parse_xml(f"<w:body {NAMESPACES}>{xml}</w:body>"))


def word_file(*blocks):
    document = docx.Document()
    numbering = document.part.numbering_part.element
    numbering[:0] = elements("".join(LISTS))
    for identity, (abstract, override) in INSTANCES.items():
        numbering.extend(
            elements(f'<w:num w:numId="{identity}"><w:abstractNumId w:val="{abstract}"/>{override}</w:num>')
        )
    document.element.body[:0] = elements("".join(blocks))
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


@pytest.fixture
def problems(read):
    return lambda *blocks: [(one.number, one.text) for one in read(word_file(*blocks), "a.docx").problems]


def test_lists_count_as_in_word(problems):
    places = [(50, 0), (50, 0), (53, 0), (54, 0), (54, 0), (50, 0), (52, 0), (52, 0)]
    found = problems(*(paragraph(PENS, at=at) for at in places))
    assert [number for number, _ in found] == ["1", "2", "3", "10", "11", "12", "Task 4.1", "Task 4.2"]


def test_a_style_may_number_its_paragraphs_and_list_0_turns_that_off(problems):
    assert problems(
        paragraph("A box holds 12 pens.", style="ListNumber"),
        paragraph("How many pens are in 7 boxes?", style="ListNumber", at=(0, 0)),
        paragraph("3 + 4", style="ListNumber"),
    ) == [("1", PENS.replace(". ", ".\n")), ("2", "3 + 4")]


def test_lower_levels_are_parts_and_start_again(problems):
    item = [
        paragraph("A yard is 8 m by 3 m.", at=(50, 0)),
        *(paragraph(f"Find its {what}.", at=(50, 1)) for what in ("area", "perimeter")),
    ]
    text = "A yard is 8 m by 3 m.\n(a) Find its area.\n(b) Find its perimeter."
    assert problems(*item, paragraph(), *item) == [("1", text), ("2", text)]


def test_chinese_sections(read):
    lines = [
        ("计算", 0),
        ("25×4=", 1),
        ("应用题", 0),
        ("长方形长8米，宽3米。", 1),
        ("面积是多少？", 2),
        ("周长是多少？", 2),
    ]
    sheet = read(word_file(*(paragraph(text, at=(51, level)) for text, level in lines)), "a.docx")
    assert [(one.section, one.number, one.text) for one in sheet.problems] == [
        ("一、计算", "1", "25×4="),
        ("二、应用题", "1", "长方形长8米，宽3米。\n(1) 面积是多少？\n(2) 周长是多少？"),
    ]


THREE_QUARTERS = maths("f", num="3", den="4")
RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
FIELD = '<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>{}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.mark.parametrize(
    ("pieces", "exact"),
    [
        ([equation("6÷", THREE_QUARTERS)], "8"),
        ([equation("2", THREE_QUARTERS, "+1")], "15/4"),
        (["2", equation(THREE_QUARTERS), " + 1"], "15/4"),
        ([equation(maths("f", num="𝑥+1", den="2"), "=4")], "7"),
        ([equation(maths("f", num=THREE_QUARTERS, den="1+2"))], "1/4"),
        ([equation(maths("sSup", e=maths("d", e="1+2"), sup="1+1"), "∙2")], "18"),
        ([equation(maths("sSup", e=THREE_QUARTERS, sup="2"))], "9/16"),
        ([equation(maths("rad", deg="", e="9+16"), "+", maths("rad", deg="3", e="8"))], "7"),
        (["5", run("2", RAISED), " + 10", run("1", RAISED), run("0", RAISED)], "10000000025"),
        (["5", run("2", '<w:position w:val="8"/>'), " + 1"], "26"),
        (["2", run("1", RAISED), "/", run("2", LOWERED), " + 1"], "7/2"),
        (["6 ", '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>', " 7"], "42"),
        (["6 ÷ ", FIELD.format(r" EQ \f(3,4) ")], "8"),
        (["6 + ", "<w:del><w:r><w:delText>1</w:delText></w:r></w:del>", f"<w:ins>{run('2')}</w:ins>"], "8"),
        (["6 + 2", run("0", "<w:vanish/>"), run("5", "<w:strike/>")], "8"),
        (["6 + ", run("      ", '<w:u w:val="single"/>'), " = 8"], "2"),
        (
            [
                f"<w:sdt><w:sdtContent>{run('6 + ')}</w:sdtContent></w:sdt>",
                f"<w:hyperlink>{run('2')}</w:hyperlink>",
            ],
            "8",
        ),
    ],
)
def test_a_paragraph_is_read_as_it_is_seen(problems, pieces, exact):
    [(_, text)] = problems(paragraph(*pieces, at=(50, 0)))
    solution = solve(text)
    assert (solution.status, solution.answers[0].exact) == ("solved", exact)


@pytest.mark.parametrize(
    "piece",
    [
        equation(maths("nary", sub="0", sup="1", e="x")),
        '<w:r><w:object><o:OLEObject ProgID="Equation.DSMT4"/></w:object></w:r>',
        '<w:r><w:sym w:font="Wingdings" w:char="F04A"/></w:r>',
        FIELD.format(r"EQ \i(0,1,x)"),
    ],
    ids=["integral", "mathtype", "wingdings", "field"],
)
def test_a_problem_with_an_unreadable_equation_gets_no_answer(cli, tmp_path, piece):
    (tmp_path / "a.docx").write_bytes(word_file(paragraph("Work out 2", piece, " + 3", at=(50, 0))))
    result = json.loads(cli("solve", "--input", tmp_path / "a.docx").stdout)
    assert result["answers"] == [] and "could not be read" in result["error"]["message"]


def test_a_picture_flags_its_own_problem(read):
    picture = paragraph("<w:r><w:drawing><a:blip/></w:drawing></w:r>")
    sheet = read(
        word_file(picture, paragraph(PENS, at=(50, 0)), picture, paragraph(PENS, at=(50, 0))), "a.docx"
    )
    assert [problem.doubt for problem in sheet.problems] == ["it refers to a picture", ""]
    assert [one.reason for one in sheet.passed_over] == ["a picture"]


def test_a_text_box_is_read_once(problems):
    box = f"<w:txbxContent>{paragraph('2. ' + PENS)}</w:txbxContent>"
    choices = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    anchor = paragraph("1. 3 + 4", f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>")
    assert problems(anchor) == [("1", "3 + 4"), ("2", PENS)]


@pytest.mark.parametrize(
    "rows",
    [
        [["1.", PENS, ""], ["2.", "3 + 4", ""]],
        [["1", PENS, "2", "3 + 4"]],
        [[f"1) {PENS}", "2) 3 + 4"]],
        [[paragraph(at=(50, 0)), PENS], [paragraph(at=(50, 0)), "3 + 4"]],
        [["Question", "Problem", "Answer"], ["1", PENS, "84"], ["2", "3 + 4", "7"]],
        [["#", "Task", "Marks"], ["1", PENS, "2"], ["2", "3 + 4", "1"]],
    ],
)
def test_problems_in_a_table(problems, rows):
    assert problems(table(["Name:", "", "Class:", ""]), paragraph(), table(*rows)) == [
        ("1", PENS),
        ("2", "3 + 4"),
    ]


def test_a_file_that_libreoffice_saved(cli):
    result = cli("solve", "--input", Path(__file__).parent / "files/saved-by-libreoffice.docx")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row["number"] for row in rows] == [*map(str, [*range(1, 14), 1, 2, 3, 4, 1, 2])]
    assert [
        " ".join(answer["exact"] for answer in row["answers"]) for row in rows if row["solver"] == "rules"
    ] == [
        *("13/4", "7", "31", "10025", "3 2", "1/2", "13/4"),
        *("42", "83", "9", "36", "12"),
    ]
    assert [row["status"] for row in rows[7:10]] == ["error", "unsure", "unsure"]
    assert "table 1 row 1 (a line for the name" in result.stderr


def test_a_damaged_or_oversized_file_is_refused(read):
    content = word_file(paragraph(PENS))
    with pytest.raises(DataError, match=r"a\.docx: it is damaged"):
        read(content[:2000], "a.docx")
    padded = io.BytesIO(content)
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/more.xml", " " * word.MAX_XML_BYTES)
    with pytest.raises(DataError, match="larger than 20 MB when unpacked"):
        read(padded.getvalue(), "a.docx")
