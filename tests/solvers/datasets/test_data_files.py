import datetime
import json
from fractions import Fraction

import openpyxl
import pytest

from mdag import DataError
from mdag_solvers.datasets.formats import FORMATS
from mdag_solvers.datasets.reading import read_rows

TABLE = [
    ["text", "equation", "answer"],
    ["Zoë pays 2.5 for 3, then 1.", "2.5*3", "7.5"],
    ["Add 1,000 and 234.", "1000+234", "1234"],
]
CLEAN = [(text, equation, (Fraction(answer),)) for text, equation, answer in TABLE[1:]]
RECORDS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
CSV = "".join(f'"{text}",{equation},{answer}\n' for text, equation, answer in TABLE)
TSV = "".join("\t".join(row) + "\n" for row in TABLE)


@pytest.fixture
def read(tmp_path):
    def rows(content, name="data"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rows(tmp_path / name, FORMATS)

    return rows


def essence(rows):
    return [(row.text, row.label, row.answers) for row in rows]


SAVED = {
    "csv": CSV,
    "tsv": TSV,
    "bom and crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old mac line ends": CSV.replace("\n", "\r"),
    "utf-16": TSV.encode("utf-16"),
    "utf-16 with no mark": TSV.encode("utf-16-be"),
    "windows-1252": CSV.encode("cp1252"),
    "header case": CSV.replace('"text",equation,answer', " Problem , EQUATION,Answer "),
    "title and empty rows": "Questions\nWeek 3, class B\n\n" + CSV.replace("\n", "\n,,\n"),
    "total row": CSV + "Total,,1241.5\n",
    "sep line": "sep=;\n" + TSV.replace("\t", ";"),
    "decimal commas": TSV.replace("\t", ";").replace("2.5*3;7.5", "2,5*3;7,5").replace(";1234", ";1.234"),
    "money": CSV.replace(",7.5", ",$7.50").replace(",1234", ',"$1,234.00"'),
    "spaced thousands": CSV.replace(",1234", ",1\u00a0234"),
    "fenced and commented json": f"```json\n// my set\n{json.dumps(RECORDS, indent=2)}\n```\n",
    "json": json.dumps(RECORDS, indent=2),
    "wrapped json": json.dumps({"version": 2, "data": RECORDS}),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "objects in a row": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them_read_as_the_clean_one(read, form):
    assert essence(read(SAVED[form])) == CLEAN


def test_gbk(read):
    [row] = read("题目,算式,答案\n一盒有12支笔，7盒有多少支？,12*7,84\n".encode("gbk"))
    assert (row.text, row.answers) == ("一盒有12支笔，7盒有多少支？", (84,))


def test_a_workbook_with_a_cover_sheet_a_title_and_a_date(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Week 3")
    for cells in (
        ["Homework"],
        [],
        TABLE[0],
        [*TABLE[1][:2], 7.5],
        [],
        [*TABLE[2][:2], 1234],
        ["Halve 1.", "1/2", datetime.date(2026, 1, 2)],
    ):
        sheet.append(cells)
    book.save(tmp_path / "book.xlsx")
    *rows, dated = read_rows(tmp_path / "book.xlsx", FORMATS)
    assert essence(rows) == CLEAN and dated.place == "row 7" and "is a date" in dated.fault


def test_plain_text_has_a_problem_a_line(read):
    assert [row.text for row in read("Add 1, 2; and 3.\n\n[b] Halve 4\u2028now.\n", "a.txt")] == [
        "Add 1, 2; and 3.",
        "[b] Halve 4\u2028now.",
    ]
    assert [row.text for row in read("text\nAdd 1, 2 and 3.\n", "a.csv")] == ["Add 1, 2 and 3."]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("text;answer\nAdd 1.;1.234\n", "decimals or thousands"),
        ("text,answer\nAdd 1, and 2.,3\n", "3 cells for 2 columns"),
        ("text,answer\nAdd 1.,many\n", "not a number"),
        ("text,answer\nAdd 1.,(5)\n", "may be negative"),
        ('{"text": 5}\n', "not a string"),
        ('{"text": "Add 1."}\n{"text": "Add', "not valid JSON"),
        ('{"text": "Add 1."}\n[1]\n', "not a JSON object"),
    ],
)
def test_a_bad_row_is_kept_with_its_cause(read, content, fault):
    assert fault in read(content)[-1].fault


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.csv", "no rows"),
        ("text,answer\nAdd\x00 1.,1\n", "a.csv", "line 2 has a NUL"),
        ("text,answer\n", "a.csv", "no rows"),
        ("story,sum\nAdd 1.,1\n", "a.csv", "column of problems"),
        ("text,Text\na,b\n", "a.csv", "two columns"),
        ('text,answer\n"Add 1.,1\nAdd 2.,2\n', "a.csv", "line 2 is damaged"),
        ('[{"text": "Add 1."}, {"te', "a.json", "not valid JSON"),
        ('{"story": "Add 1."}', "a.jsonl", "its fields are story"),
        (b"PK\x03\x04cut short", "a.xlsx", "damaged"),
        (b"\xd0\xcf\x11\xe0", "a.xls", "old .xls"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\r", "a.txt", "text file|encoding"),
    ],
)
def test_an_unreadable_file_names_its_cause(read, content, name, cause):
    with pytest.raises(DataError, match=cause):
        read(content, name)


def test_a_guessed_encoding_is_named_and_the_option_overrules_it(cli, tmp_path):
    path, text = tmp_path / "a.csv", "Сколько будет 2 + 2"
    path.write_bytes(f"text,equation\n{text},2+2\n".encode("cp1251"))
    assert "as cp1252. If that is wrong, give --encoding" in cli("data", "check", path).stderr
    assert "--encoding" not in cli("data", "check", path, "--encoding", "cp1251").stderr
    assert read_rows(path, FORMATS, "cp1251")[0].text == text
    assert "no text encoding 'hex'" in cli("data", "check", path, "--encoding", "hex", status=2).stderr


def test_with_a_named_encoding_a_stray_byte_faults_only_its_row(tmp_path):
    (tmp_path / "a.txt").write_bytes("é 1\n".encode() + b"caf\xe9 2\n")
    good, bad = read_rows(tmp_path / "a.txt", FORMATS, "utf-8")
    assert (good.text, good.fault) == ("é 1", "") and "not valid in the file's encoding" in bad.fault
