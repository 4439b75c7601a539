"""Each layout of a class and of a key gives the same marks, or an error that names the cause."""

import datetime
import io
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdag import DataError
from mdag_solvers.worksheets.gradebook import reading
from mdag_solvers.worksheets.gradebook.grids import Source
from mdag_solvers.worksheets.gradebook.marking import mark_class
from mdag_solvers.worksheets.gradebook.summary import summary_data, summary_lines

CLASS = "Name,Q1,Q2,Q3\nAda,84,46,3/4\nBen,48,46,\n"
KEYED = CLASS + "Key,84,46,3/4\n"
MARKS = {"Ada": "right right right", "Ben": "wrong right blank"}
PENS, TICKETS, CAKE = (
    "A box holds 12 pens. How many pens are in 7 boxes?",
    "A ticket costs $23. How much do 2 tickets cost?",
    "Sam eats 6 of 8 slices. What fraction does he eat?",
)
FORM = f"Timestamp,Email Address,Score,Name,{PENS},{TICKETS},{CAKE}\n1/5/2026 9:00,a@x.org,3 / 3,Ada,84,46,3/4\n1/5/2026 9:01,b@x.org,1 / 3,Ben,48,46,\n"
WORDS = ["", "Name", "Name", "ID", "Q1", "Q2", "1", "84", "Key", "Answer", "Question", "Total", "Ada", PENS]
LONG = "Student,Question,Student Answer\nAda,1,84\nBen,1,48\nAda,2,46\nBen,2,46\nAda,3,3/4\nBen,3,\n"


def xlsx(sheets, hidden=(), merged=(), formats=None):
    """Make a workbook from CSV text or rows for each sheet. Merges and formats go to the first."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in [line.split(",") for line in rows.splitlines()] if isinstance(rows, str) else rows:
            sheet.append([None if cell == "" else cell for cell in row])
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    for cell, number_format in (formats or {}).items():
        book.worksheets[0][cell].number_format = number_format
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def marked(content, key=None, **options):
    def source(name, data):
        return Source(name, data.encode() if isinstance(data, str) else data)

    return mark_class(source("class", content), key and source("key", key), solve=None, **options)


def marks(content, key=None, **options):
    tables = marked(content, key, **options).tables
    return {
        student.name: " ".join(answer.mark.mark for answer in answers)
        for table in tables
        for student, answers in table.by_student().items()
    }


def summary(content, key=None, **options):
    return "\n".join(summary_lines(marked(content, key, **options)))


WITH_THEIR_OWN_KEY = {
    "key row last": KEYED,
    "key row above the headings": "Answer key,84,46,3/4\n" + CLASS,
    "tabs": KEYED.replace(",", "\t"),
    "semicolons and decimal commas": "Name;Q1;Q2;Q3\nKey;1.250;4,5;0,75\nAda;1250;4,50;3/4\nBen;1,25;9/2;\n",
    "a Markdown table": "| Name | Q1 | Q2 | Q3 |\n|---|---|---|---|\n| Key | 84 | 46 | 3/4 |\n| Ada | 84 | 46 | 3/4 |\n| Ben | 48 | 46 | |\n",
    "bare numbers, no corner": ",1,2,3\nAnswers,84,46,3/4\nAda,84,46,3/4\nBen,48,46,\n",
    "an unknown word for the student": KEYED.replace("Name", "Kid"),
    "topics as headings": KEYED.replace("Q1,Q2,Q3", "Area,Time,Percent"),
    "a blank heading": KEYED.replace("Q2", ""),
    "titles, points and totals": "Quiz 3\nClass,5B\n\nNo.,Name,Q1 (2 marks),Q2 [1],Q3,Total\n,Points,2,1,1,4\n,KEY,84,46,3/4,4\n1,Ada,84,46,3/4,4\nNo.,Name,Q1 (2 marks),Q2 [1],Q3,Total\n2,Ben,48,46,,1\n,Average,66,46,1,2\n,Correct,1,2,1,\n",
    "scores beside answers": "Name,Q1,Q1 score,Q2,Q2 mark,Q3,Comments\nKey,84,1,46,1,3/4,\nAda,84,1,46,1,3/4,good\nBen,48,0,46,1,,\n",
    "a row of problems": f"Name,Q1,Q2,Q3\n,{PENS},{TICKETS},{CAKE}\nCorrect,84,46,3/4\nAda,84,46,3/4\nBen,48,46,\n",
    "Chinese": "五年级测验\n学号,姓名,第1题,第二题,3,总分\n,标准答案,84支,46元,3/4,\n01,Ada,12×7=84（支）,46,四分之三,\n02,Ben,48,四十六元,,\n,平均分,1,1,1,\n".encode(
        "gbk"
    ),
    "the teacher's own response": FORM + "1/5/2026 8:00,t@x.org,3 / 3,ANSWER KEY,84,46,3/4\n",
    "Moodle": f"First name,Email address,State,Grade/3.00,Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2,Question 3,Response 3,Right answer 3\nAda,a@x.org,Finished,3,{PENS},84,84,{TICKETS},46,46,{CAKE},3/4,3/4\nBen,b@x.org,Finished,1,{PENS},48,84,What is 5 + 5?,10,10,{CAKE},,3/4\n",
    "ZipGrade": "QuizName,FirstName,Earned Points,Stu1,PriKey1,Points1,Stu2,PriKey2,Mark2,Stu3,PriKey3\nS1,Ada,3,B,B,1,A,A,C,D,D\nS1,Ben,1,B,C,0,A,A,C,,D\n",
    "Canvas": f"name,id,attempt,20411: {PENS},1.0,20412: {TICKETS},1.0,20413: {CAKE},2.0,n correct,score\nKey,0,1,84,1,46,1,3/4,2,3,4\nAda,1,1,84,1,46,1,3/4,2,3,4\nBen,2,1,48,0,46,1,,0,1,1\n",
    "a Chinese form": "序号,提交答卷时间,来自IP,1、您的姓名：,2、你的班级,3、12×7=,4、23×2=,5、1/2+1/4=\n1,9:00,-,答案,,84,46,3/4\n2,9:00,-,Ada,1班,84,46,3/4\n3,9:00,-,Ben,1班,48,46,\n",
    "problems that begin like details": "Name,Mark has 12 pens in each of 7 boxes. How many do you count?,Score 23 twice. What is the total?,Mark eats six of eight slices. What fraction?\nKey,84,46,3/4\nAda,84,46,3/4\nBen,48,46,\n",
    "a row for each answer": "Student,Question,Answer,Correct Answer\nAda,1,84,84\nBen,1,48,84\nAda,2,46,46\nBen,2,46,46\nAda,3,3/4,3/4\nBen,3,,3/4\n",
    "names and keys given once": "ID,Name,Q,Response,Answer,Correct\n1,Ada,1,84,84,yes\n2,,2,46,46,yes\n3,,3,3/4,3/4,yes\n4,Ben,1,48,,no\n5,,2,46,,yes\n6,,3,,,no\n",
    "a key among the rows of answers": LONG + "Key,1,84\nKey,2,46\nKey,3,3/4\n",
    "Chinese rows of answers": "姓名,题号,学生答案,正确答案\nAda,1,84,84\nAda,2,46,46\nAda,3,3/4,3/4\nBen,1,48,84\nBen,2,46,46\nBen,3,,3/4\n",
    "a column for each student": "Question,Key,Ada,Ben\n1,84,84,48\n2,46,46,46\n3,3/4,3/4,\nTotal,,3,1\n",
    "JSON Lines": '{"name": "Key", "Q1": 84, "Q2": 46, "Q3": 0.75}\n{"name": "Ada", "Q1": 84, "Q2": 46, "Q3": "3/4"}\n{"name": "Ben", "Q1": 48, "Q2": 46, "Q3": null}\n',
    "a Key sheet": xlsx({"Key": "Question,Answer\n1,84\n2,46\n3,3/4", "5B": CLASS}),
    "a hidden Key sheet": xlsx({"5B": CLASS, "Answer Key": "Q1,Q2,Q3\n84,46,3/4"}, hidden=["Answer Key"]),
    "a key on Sheet2": xlsx({"Answers": CLASS, "Sheet2": "Question,Correct Answer\nQ3,3/4\nQ1,84\nQ2,46"}),
    "parts under a merged heading": xlsx(
        {"5B": "Name,Q1,,Q2\n,a,b,\nAda,84,46,3/4\nBen,48,46,", "答案": "1a,84\n1b,46\n2,3/4"},
        merged=["A1:A2", "B1:C1", "D1:D2"],
    ),
    "merged names": xlsx(
        {"5B": "Name,Question,Answer,Key\nAda,1,84,84\n,2,46,46\n,3,3/4,3/4\nBen,1,48,84\n,2,46,46\n,3,,3/4"},
        merged=["A2:A4", "A5:A7"],
    ),
}


@pytest.mark.parametrize("layout", WITH_THEIR_OWN_KEY)
def test_a_class_with_its_own_key(layout):
    assert marks(WITH_THEIR_OWN_KEY[layout]) == MARKS


KEYS = {
    "a row under headings": "Q1,Q2,Q3\n84,46,3/4\n",
    "a row under numbers": "1,2,3\n84,46,3/4\n",
    "a named row": "Name,Q1,Q2,Q3\nKey,84,46,3/4\n",
    "a row after Answer": "Question,1,2,3\nAnswer,84,46,3/4\nPoints,1,1,2\n",
    "a bare row": "84,46,3/4\n",
    "a bare column": "84\n46\n3/4\n",
    "a column under Answer": "Answer\n84\n46\n3/4\n",
    "pairs": "1,84\n2,46\n3,3/4\n",
    "pairs under a bare title": xlsx({"Sheet1": "Answer Key\n1,84\n2,46\n3,3/4"}),
    "pairs with other headings": "Nr,Lösung\n1,84\n2,46\n3,3/4\n",
    "pairs under a title": "Quiz 3 key\n\nQuestion,Answer,Points\nQ1,84,1\nQ2,46,1\nQ3,3/4,2\nTotal,,4\n",
    "problems and numbers": f"#,Problem,Correct Answer\n1,{PENS},84\n2,{TICKETS},46\n3,{CAKE},3/4\n",
    "Chinese pairs": "题号,答案\n第1题,84\n第2题,46\n第3题,3/4\n",
    "numbered lines": "Answer key, quiz 3\n\n1. 84\n2) $46.00\nQ3: 3/4\n",
    "numbers with no space": "1.84\n2.$46\n3.3/4\n",
    "numbers and spaces": "1 84\n2 46\n3 3/4\n",
    "Chinese lines": "参考答案\n1、84\n（2）46\n第3题：3/4\n",
    "numbers with points, in cells": "1.,84\n2.,46\n3.,3/4\n",
    "dashes and marks": "1 - 84 (2 marks)\nQ2 = 46 [1]\n3 - 3/4\n",
    "one line": "1. 84   2. 46, 3. 3/4\n",
    "a worksheet with its answers": f"1. {PENS} 84\n2. {TICKETS}\nAnswer: 46\n3. {CAKE} Ans: 3/4\n",
    "JSON": '{"Q1": 84, "Q2": "46", "Q3": "3/4"}',
    "a workbook": xlsx({"Notes": "Set on Monday", "Key": [[1, 84], [2, 46], [3, 0.75]]}),
}


@pytest.mark.parametrize("content", [CLASS, FORM, LONG], ids=["gradebook", "form", "rows"])
@pytest.mark.parametrize("layout", KEYS)
def test_a_key_in_its_own_file(content, layout):
    assert marks(content, KEYS[layout]) == MARKS


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (CLASS, "3. 3/4\n1. 84\n2. 46\n"),
        (FORM, f"Question,Answer\n{CAKE},3/4\n{PENS},84\n{TICKETS},46\n"),
        (CLASS.replace("Q1,Q2,Q3", "Area,Money,Shares"), "Shares,3/4\nArea,84\nMoney,46\n"),
        (CLASS.replace("Q1,Q2,Q3", "1a,1(b),2"), "1. (a) 84\n(b) 46\n2. 3/4\n"),
        (CLASS.replace("Q1,Q2,Q3", "1,2,1"), "Part A\n1. 84\n2. 46\nPart B\n1. 3/4\n"),
        (CLASS.replace("84", "1250"), "1. 1,250\n2. 46\n3. 3/4\n"),
        (CLASS.replace("84", "1250"), "1,250\n46\n3/4\n"),
        (CLASS.replace("84", "0.84 m"), "Question,Answer,Unit\n1,84,cm\n2,46,\n3,3/4,\n"),
        (CLASS.replace("84", '"12, 18"').replace("48", '"12, 19"'), "1a. 12\n1b. 18\n2. 46\n3. 3/4\n"),
        (CLASS.replace("84", "1.5"), "1.5\n46\n3/4\n"),
        (CLASS.replace("84", "1.5").replace("46", "2.5"), "1.5 m\n2.5\n0.75\n"),
        (CLASS.replace("84", "-5").replace("48", "5"), "1. - 5\n2. 46\n3. 3/4\n"),
        ("Name,Q1,Q2,Q3\nAda,A,B,C\nBen,B,B,\n", "1.A 2.B 3.C"),
        (
            f"Name,{PENS},How many minutes did this take you?,Which is largest?,{CAKE}\nAda,84,9,B,3/4\nBen,48,7,B,\n",
            "84\nB\n3/4\n",
        ),
        (KEYED.replace("Key,84", "Key,48"), "1. 84\n"),
    ],
)
def test_a_key_finds_its_questions(content, key):
    assert marks(content, key) == MARKS


def test_a_form_asks_things_that_are_no_problems():
    header = f"ID,Start time,Email,Total points,1. What is your name?,Which class are you in?,2. {PENS},Points - {PENS},{TICKETS},{TICKETS} [Feedback],{CAKE},How confident are you (1-5)?,What was best about this quiz?"
    rows = ["1,9:00,anonymous,3,Ada,5B,84,1,46,,3/4,5,the pens", "2,9:01,anonymous,1,Ben,5B,48,0,46,,,2,cake"]
    assert marks("\n".join([header, *rows]), "84\n46\n3/4\n") == MARKS


def test_names_that_look_like_other_things_are_students():
    content = "First name,Last name,Q1\nKey,,84\nAlicia,Key,84\nMax,,84\nMark,,48\nKeya,,\n"
    assert marks(content) == {"Alicia Key": "right", "Max": "right", "Mark": "wrong", "Keya": "blank"}


def test_a_student_called_student_starts_no_new_table():
    assert marks(KEYED + "Student,84,46,1\nCy,84,46,3/4\n") == MARKS | {
        "Student": "right right wrong",
        "Cy": "right right right",
    }


def test_a_workbook_that_libreoffice_saved():
    """LibreOffice made percentages, dates, times and formulas of cells typed as 25%, 3/4, 3:4 and =12*7."""
    content = (Path(__file__).parent / "libreoffice.xlsx").read_bytes()
    assert marks(content) == {
        "Ada": "right right right right right right right",
        "Ben": "wrong review wrong wrong wrong review blank",
    }


@settings(max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), min_size=1, max_size=6),
    st.sampled_from([None, *KEYS.values()]),
)
def test_any_table_is_refused_or_has_every_row_accounted_for(rows, key):
    try:
        gradebook = marked("\n".join(map(",".join, rows)), key)
    except DataError as error:
        assert error.message.startswith("class: ")
        return
    data = summary_data(gradebook)
    counts = [sum(table["rows"].values()) for table in data["tables"]] + [
        p["rows"] for p in data["passed_sheets"]
    ]
    assert sum(counts) == sum(map(any, rows))


def test_columns_can_be_named():
    content = "Kid,Sum,Wrote,Want\nAda,1,84,84\nBen,1,48,84\n"
    columns = [("student", "Kid"), ("question", "Sum"), ("answer", "wrote"), ("key", "Want")]
    assert marks(content, columns=columns) == {"Ada": "right", "Ben": "wrong"}
    assert marks(KEYED, columns=[("skip", "Q1")]) == {"Ada": "right right", "Ben": "right blank"}


def test_cells_as_a_spreadsheet_keeps_them():
    rows = [
        ["Name", "Q1", "Q2", "Q3", "Q4", "Q5"],
        ["Key", 0.25, 0.75, datetime.date(2026, 3, 4), "2:35 pm", "90 minutes"],
        ["Ada", 25, "75¢", "3/4", datetime.time(14, 35), datetime.time(1, 30)],
        ["Ben", 25, datetime.date(2026, 3, 4), "4/3", datetime.time(2, 35), "=60+30"],
        ["Cy", "absent"],
    ]
    times = dict.fromkeys(["E3", "E4", "F3"], "hh:mm:ss AM/PM")
    formats = {"B2": "0%", "B4": "0%", "C2": '"$"0.00'} | times
    assert marks(xlsx({"5B": rows}, formats=formats, merged=["B5:F5"])) == {
        "Ada": "right right review right right",
        "Ben": "wrong review review review review",
        "Cy": "review review review review review",
    }


def test_a_comma_without_quotes_does_not_shift_marks():
    content = "Name,Q1,Q2\nKey,1250,250\nAda,1,250,250\nBen,1,250,\nCy,1250,25\nDi,1250,\n"
    assert marks(content) == {
        "Ada": "review review",
        "Ben": "review review",
        "Cy": "right wrong",
        "Di": "right blank",
    }


def test_a_question_with_no_key_is_left_to_review():
    assert marks(CLASS, "1. 84\n2. 46\n") == {"Ada": "right right review", "Ben": "wrong right blank"}
    assert "match no question: '7'" in summary(CLASS, "1. 84\n2. 46\n3. 1\n7. 5\n")


def test_every_sheet_row_and_column_is_accounted_for():
    first = "Quiz 3\nName,Q1,Q2,Q3,,Email\nKey,84,46,3/4\nAda,84,46,3/4,late,a@x.org\n,1,2,3\nAverage,84,46,1\nName,Q7\nKey,5\nAda,5"
    scores = "Name,Q1,Q2,Q3\nKey,84,46,3/4\nAda,1,1,1\nBen,0,1,0\nCy,1,0,1"
    content = xlsx(
        {"5A": first, "5B": KEYED, "Old": KEYED, "Notes": "Bring rulers", "Scores": scores}, ["Old"]
    )
    data = summary_data(marked(content))
    assert [(table["sheet"], table["rows"]) for table in data["tables"]] == [
        ("5A", {"headings": 1, "key": 1, "answers": 2, "passed": 2}),
        ("5A", {"headings": 1, "key": 1, "answers": 1, "passed": 0}),
        ("5B", {"headings": 1, "key": 1, "answers": 2, "passed": 0}),
    ]
    assert data["tables"][0]["passed_columns"] == ["column E", "Email"]
    assert {one["sheet"]: one["rows"] for one in data["passed_sheets"]} == {"Old": 4, "Notes": 1, "Scores": 5}
    for words in (
        "Row 1 ('Quiz 3')",
        "Row 6 ('Average",
        "no name",
        "'Old', with 4 rows, is not marked: it is hidden",
    ):
        assert words in summary(content)
    assert marks(content, sheets=["old"]) == MARKS


def test_each_sheet_takes_the_key_with_its_title():
    other = "Name,Q1\nCy,5\nDi,84"
    content = xlsx({"Quiz 1": CLASS, "Quiz 10": other, "Quiz 10 key": "1,5", "Key quiz 1": KEYS["pairs"]})
    assert marks(content) == MARKS | {"Cy": "right", "Di": "wrong"}


@pytest.mark.parametrize(
    ("content", "key", "message"),
    [
        (CLASS, None, "no key"),
        (LONG, None, "no key, and no text of problems"),
        (CLASS, "84\n46\n", "2 answers can't be matched to the 3 questions"),
        (FORM, "1. 84\n2. 46\n", "can't be matched"),
        (CLASS.replace("Q1,Q2,Q3", "1a,1b,2"), "1. 84\n2. 46\n3. 3/4\n", "the sheet has parts"),
        (CLASS, "1.84\n2.46\n3.75\n", "may be an answer, or a question's number"),
        (CLASS, "1. 84\n2. 46\n2. 64\n3. 1\n", "several answers for 'Q2'"),
        (CLASS, "Question,Key A,Key B\n1,84,48\n2,46,64\n3,1,2\n", "several columns may be the key"),
        (CLASS, "Version,Q1,Q2,Q3\nA,84,46,1\nB,48,64,2\n", "can't be matched"),
        (CLASS, "0,84\n1,46\n2,3/4\n", "numbered in another way: it has 0, and lacks 3"),
        (CLASS, "1,84\n2,46\n2,64\n", "several answers for 'Q2'"),
        (CLASS, "1,250\n46\n5\n7\n", "can't be matched"),
        (CLASS, " \n", "key: it is empty"),
        (KEYED + "Key B,48,46,3/4\n", None, "rows 4, 5 each look like the key"),
        (
            f"Name,Problem,Answer\nAda,{PENS},84\nAda,{CAKE},1\nBen,{CAKE},1\nBen,{PENS},84",
            "84\n1\n",
            "matched",
        ),
        ("Name,Question,Wrote,Key\nAda,1,84,84\n", None, "no column has the students' answers"),
        ("Ada,84,46\nBen,48,46\n", None, "no row has headings"),
        ("Name,Q1\n", "84", "no students"),
        ('Name,Q1\nAda,"84\nBen,48\n', "84", "row 2 is damaged"),
        (b"", None, "class: it is empty"),
        (b"%PDF-1.7", None, "PDF"),
        (
            xlsx({"A": CLASS, "B": "Name,Q1\nCy,5"}),
            KEYS["pairs"],
            "one key for tables with different questions",
        ),
        (
            xlsx({"5B": CLASS, "Key A": KEYS["pairs"], "Key B": KEYS["pairs"]}),
            None,
            "several sheets may be the key",
        ),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_can_not_be_told_is_refused(content, key, message):
    with pytest.raises(DataError, match=message):
        marked(content, key)


def test_a_sheet_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_ANSWERS", 5)
    with pytest.raises(DataError, match="more than 5 answers"):
        marked(KEYED)
