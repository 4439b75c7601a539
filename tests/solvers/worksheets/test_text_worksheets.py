"""Worksheets in plain text and Markdown. The samples are model-written."""

import json
import textwrap

import pytest

from mdag import DataError

PENS = "A box holds 12 pens. How many pens are in 7 boxes?"
ROLLS = "A baker makes 144 rolls and packs them into bags of 6. How many bags does he fill?"
TREES = "果园有120棵桃树，梨树比桃树多25%，梨树有多少棵？"
APPLES = "120个苹果平均分给6个班，每班分几个？"
TOP = "Year 5 Homework\nName: ________  Date: ________\n\n"


def problems(sheet):
    return [(problem.number, " ".join(problem.text.split())) for problem in sheet.problems]


def texts(sheet):
    return [text for _, text in problems(sheet)]


def reasons(sheet):
    return [(one.place, one.reason) for one in sheet.passed_over]


@pytest.mark.parametrize("width", [30, 45, 72])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("label", "number"),
    [
        ("{}. ", "{}"),
        ("{}) ", "{}"),
        ("({}) ", "({})"),
        ("Q{} ", "Q{}"),
        ("Problem {}:\n", "Problem {}"),
        ("{} ", "{}"),
    ],
)
def test_numbered_problems_that_run_over_lines(read, label, number, gap, width):
    items = [label.format(n) + textwrap.fill(text, width) for n, text in enumerate([PENS, ROLLS], 4)]
    sheet = read(TOP + gap.join(items))
    assert problems(sheet) == [(number.format(4), PENS), (number.format(5), ROLLS)]
    assert sheet.title == "Year 5 Homework"
    assert reasons(sheet) == [("line 1", "the title"), ("line 2", "a line for the name, date or score")]


@pytest.mark.parametrize(
    "labels", [("1.", "2."), ("1、", "2、"), ("１．", "２．"), ("（1）", "（2）"), ("第1题：", "第2题：")]
)
def test_chinese_problems(read, labels):
    top = "四年级数学练习\n班级：______ 姓名：______\n一、解决问题（每题5分）\n"
    sheet = read(
        f"{top}{labels[0]}{TREES[:14]}\n{TREES[14:]}\n答：________\n{labels[1]}{APPLES}\n".encode("gbk")
    )
    assert texts(sheet) == [TREES, APPLES]
    assert {problem.section for problem in sheet.problems} == {"一、解决问题（每题5分）"}


LAYOUTS = {
    "paragraphs": (f"{textwrap.fill(ROLLS, 50)}\n\n{PENS.replace('. ', '.' + chr(10))}", [ROLLS, PENS]),
    "a number at the start of a line": (
        "1. Tom had 30 marbles. After the game he had\n2. How many did he lose?\n2. A jug holds\n2.5 litres. How much do 3 hold?",
        [
            "Tom had 30 marbles. After the game he had 2. How many did he lose?",
            "A jug holds 2.5 litres. How much do 3 hold?",
        ],
    ),
    "a last line like a footer": (
        "1. A tank gains 2 litres a minute for 9 minutes. How much is in it at the\nend of the test?",
        ["A tank gains 2 litres a minute for 9 minutes. How much is in it at the end of the test?"],
    ),
    "facts below the question": (
        "1. Find the speed.\nDistance: 120 km\nTime: 3 hours\n2. 3 + 4",
        ["Find the speed. Distance: 120 km Time: 3 hours", "3 + 4"],
    ),
    "parts with lines to write on": (
        "1. A yard is 8 m by 3 m.\n\na) Find its area.\n______ m²\n\nb) Find its perimeter.\nAnswer: ____",
        ["A yard is 8 m by 3 m. (a) Find its area. (b) Find its perimeter."],
    ),
    "parts that repeat the number": (
        "2a) What is 6 × 7?\n2b) What is 8 × 9?",
        ["(a) What is 6 × 7? (b) What is 8 × 9?"],
    ),
    "options": (
        "1. What is 15% of 80?\nA. 8\nB. 12\nC. None of these\n2. 3 + 4",
        ["What is 15% of 80? A. 8 B. 12 C. None of these", "3 + 4"],
    ),
    "stories under one number": (f"1. Solve these.\n(a) {PENS}\n(b) {ROLLS}", [PENS, ROLLS]),
    "columns": (
        "1) 6 × 7 = ___    3) 9 + 9 = ___\n2) 8 - 5 = ___    4) 8 ÷ 2 = ___",
        ["6 × 7 = ___", "8 - 5 = ___", "9 + 9 = ___", "8 ÷ 2 = ___"],
    ),
    "sums in a row": ("一、口算\n25×4=    120÷6=\n7×80=\t360÷9=", ["25×4=", "120÷6=", "7×80=", "360÷9="]),
    "a sum in columns": ("1.\n  345\n+ 278\n-----", ["345 + 278"]),
    "decimals below an order": (
        "1．直接写出得数。\n0.5×4＝　　1.2＋3.8＝\n2．解方程。\n3x＋5＝20",
        ["0.5×4＝", "1.2＋3.8＝", "解方程。 3x＋5＝20"],
    ),
    "numbered lines for the answers": (
        f"1. {PENS}     1. ______\n2. {ROLLS}\n        2. ______",
        [PENS, ROLLS],
    ),
    "the teacher's copy": (
        f"1. {PENS}\nSolution:\n12 × 7 = 84\nThere are 84 pens.\n2. {ROLLS}\nAnswer: 24",
        [PENS, ROLLS],
    ),
    "a request for words": (f"Tip: 10 tens make 100.\n1. {PENS}\nExplain your reasoning.", [PENS]),
    "orders between sums": (
        "1. 6 × 2\nWrite in simplest form.\n2. 6/8\nSolve for y.\n3. 2y = 8",
        ["6 × 2", "6/8", "2y = 8"],
    ),
    "a system": ("1. Solve:\nx + y = 5\nx - y = 1\n2. 2x = 8", ["Solve: x + y = 5 x - y = 1", "2x = 8"]),
    "rules in a list": (
        f"Instructions\n1. Do not use a calculator.\n2. Write in pen.\nQuestions\n1. {PENS}",
        [PENS],
    ),
    "a challenge and the answers": (f"1. {PENS}\nChallenge: {ROLLS}\n\nANSWER KEY\n1. 84", [PENS, ROLLS]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read, layout):
    body, expected = LAYOUTS[layout]
    sheet = read(TOP + body)
    assert texts(sheet) == expected
    assert [problem.doubt for problem in sheet.problems if problem.doubt] == []


@pytest.fixture
def results(cli, tmp_path):
    def solve(text):
        (tmp_path / "sheet.txt").write_text(text, "utf-8")
        return [
            json.loads(line) for line in cli("solve", "--input", tmp_path / "sheet.txt").stdout.splitlines()
        ]

    return solve


@pytest.mark.parametrize(
    ("above", "problem", "answer"),
    [
        ("Round each number to the nearest ten.", "47", "50"),
        ("Write each fraction as a percentage.", "3/4 = ____", "75%"),
        ("Round your answers to 1 decimal place.", "3.7 × 2.1", "7.8"),
        ("Give all answers to 1 decimal place.\nPart B", "3.7 × 2.1", "7.8"),
        ("Evaluate each expression when x = 3.", "2x + 1", "7"),
        ("Multiply each number by 10.", "4.5", "45"),
        ("Write your answer on the line. Round to the nearest cent.", "40% of 250 = ____", "100"),
        ("Multiply each number by 10.", "3 + 2", "50"),
        ("Find 25% of each amount.", "$80", "$20"),
        ("二、计算，得数保留一位小数。", "3.14×2.6", "8.2"),
        ("Solve each equation. You have 30 minutes. Each is worth 2 marks.", "2x + 3 = 11", "4"),
        ("Use this for questions 1 to 3.\nA ticket costs $9.", "How much do 3 tickets cost?", "$27"),
    ],
)
def test_what_stands_above_a_problem_is_applied(results, above, problem, answer):
    [result] = results(f"{TOP}{above}\n1. {problem}")
    assert (result["status"], result["answers"][0]["display"], result["number"]) == ("solved", answer, "1")


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        ("Estimate each sum.\n1. 498 + 305", "an instruction above"),
        ("Part A: Rounding\n1. 498 + 305", "an instruction above"),
        ("四、判断题\n1、3+4=7 （  ）", "an instruction above"),
        ("1.计算\n2.5×4=", "its number may be"),
        ("1. Add 3 to your answer to question 4.", "another problem"),
        ("1. Which is 25% of 60?\n10\n15\n20", "may be options"),
        ("1. 47", "does not say what to do"),
        ("1.25×4=\n2.36÷6=\n3.7×8=", "its number may be"),
        ("A ticket costs $9.\n1. How much do 3 tickets cost?", "together with text above"),
        ("1. The triangle below has a base of 8 cm and a height of 5 cm. Find its area.", "picture"),
        ("1. 如图，正方形的边长是4厘米，面积是多少？", "picture"),
        ("Use the graph to answer the questions.\n1. What is 3 + 4?", "picture"),
        ("1. Look at the diagram. How many sides has it?", "picture"),
    ],
)
def test_what_the_solver_cannot_see_is_never_sure(results, body, doubt):
    *_, last = results(TOP + body)
    assert last["status"] != "solved" and doubt in last["doubt"]


def test_text_for_some_problems_is_not_given_to_others(read):
    sheet = read(
        f"{TOP}For questions 1 and 2, a pen costs $2.\n1. Find the cost of 3.\n2. Find the cost of 5.\n3. {PENS}"
    )
    assert texts(sheet) == [
        "A pen costs $2. Find the cost of 3.",
        "A pen costs $2. Find the cost of 5.",
        PENS,
    ]


@pytest.mark.parametrize(
    "lines",
    [
        [PENS, ROLLS, "2 + 2", TREES],
        [f"5. {PENS}", f"7. {ROLLS}", "8. Draw a triangle."],
        [
            "what is 3 plus 4",
            "tom has 5 figs and eats 2 how many are left",
            "hello",
            "No numbers here.",
            "47",
        ],
        [PENS, "How many pens are in 3 packs of 10?", "x + y = 3", "x - y = 1"],
        ["一个数除以24，商和余数都是19，这个数=．", APPLES.rstrip("？"), TREES],
        ["A yard is 8 m by 3 m.  (a) Find its area.  (b) Find its perimeter.", f"  {PENS}"],
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_plain_list_has_a_problem_a_line(read, lines, gap):
    sheet = read(gap.join(lines))
    assert [dict(record.fields) for _, record in sheet.rows] == [{"text": line} for line in lines]
    assert not sheet.is_document and not sheet.passed_over


@pytest.mark.parametrize("name", ["sheet.txt", "sheet.md"])
def test_fixed_spaces_are_spaces(read, name):
    text = "The triangle in the diagram has sides of 12\u00a0500 m. Find its perimeter."
    [problem] = read(f"{TOP}Q1 {text}".replace(" ", "\u00a0"), name).problems
    assert (problem.number, problem.text, problem.doubt) == ("Q1", text, "it refers to a picture")


def test_a_heading_called_questions_is_no_header_of_a_table(read):
    sheet = read(f"{TOP}Questions\n1. A box holds 12 pens.\n   How many pens are in 7 boxes?\n2. 3 + 4")
    assert problems(sheet) == [("1", PENS), ("2", "3 + 4")]


MARKDOWN = r"""---
title: Quiz
---
# Quiz 2

**Name:** ________

<!-- ask about 3 more -->
## Part 1

1. What is 3*4*5?
1. Solve $\frac{x}{4} = 3$.
1. A shop sells **12** pens at \$3 each.
   - a) How much does it take?
   - b) How much does it take in 5 days?
4. ![a triangle](t.png) The sides are 3 cm and 4 cm. Find the area.

**5.** What is 2<sup>3</sup> + 1<sup>1</sup>/<sub>2</sub>?

### Problem 6

How many cakes were sold?

| Mon | Tue |
|-----|-----|
| 12  | 15  |

## Part 2

| No. | Problem | Answer |
|---|---|---|
| 7 | 45 ÷ 9 | |

- What is 7 × 8?
"""


def test_markdown(read):
    sheet = read(MARKDOWN, "quiz.md")
    assert problems(sheet) == [
        ("1", "What is 3*4*5?"),
        ("2", r"Solve $\frac{x}{4} = 3$."),
        (
            "3",
            "A shop sells 12 pens at $3 each. (a) How much does it take? (b) How much does it take in 5 days?",
        ),
        ("4", "The sides are 3 cm and 4 cm. Find the area."),
        ("5", r"What is 2³ + 1\frac{1}{2}?"),
        ("Problem 6", "How many cakes were sold? Mon | Tue 12 | 15"),
        ("7", "45 ÷ 9"),
        ("", "What is 7 × 8?"),
    ]
    assert {problem.number: problem.doubt for problem in sheet.problems if problem.doubt} == {
        "4": "it refers to a picture",
        "Problem 6": "it takes values from a table",
    }
    assert (sheet.title, sheet.problems[-1].section) == ("Quiz 2", "Part 2")


@pytest.mark.parametrize("name", ["long.txt", "long.md"])
def test_a_worksheet_of_too_many_lines_is_refused(read, name):
    with pytest.raises(DataError, match="more than 20,000 lines"):
        read(TOP + "1 + 1\n" * 20_000, name)


def test_a_worksheet_with_no_problems_says_what_it_has(read):
    with pytest.raises(DataError, match=r"(?s)no problems.*line 1 \(the title\)"):
        read(TOP)
