"""Item numbers, marks, spacing, options and parts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdag import MdagError
from mdag_operators import Registry
from mdag_solvers.question.reading import read_question, read_task

TEXTS = [
    "A box holds 12 pens. How many pens are in 7 boxes?",
    "36 children form teams of 4. How many teams are there?",
    "5 + 3 × 2",
    "-4 + 9",
    "(2 + 3) × 4",
    "Solve for y: 5(y - 2) = 3y + 8",
    "Ann has 3 m of tape, and uses 85 cm. How many cm are left?",
    "How long is it from 9:40 am to 11:05 am?",
    "每盒有8支笔，6盒一共有多少支？",
    "6盒笔，每盒8支，一共有多少支？",
    "A hall has 18 rows of 24 chairs. (a) How many are there? (b) 375 sit down. How many are empty?",
    "Tom has 9 hats and 4 caps. (1) How many in all? (2) How many more hats?",
    "What is 7 × 8? A. 54 B. 56 C. 63",
]
NUMBERS = [
    "",
    "{}. ",
    "{}) ",
    "Q{}. ",
    "({}) ",
    "Problem {}: ",
    "第{}题：",
    "{}、",
    "({})",
    "Q.{} ",
    "#{} ",
    "{}b) ",
    "**{}.** ",
]
MARKS = ["", " [2 marks]", " (1 mark)", "（5分）", "\n(Total for Question 3 is 4 marks)"]
WIDE = str.maketrans("?:,()+=", "？：，（）＋＝")


def outcome(solution):
    parts = [(part.label, part.status) for part in solution.parts]
    return solution.status, solution.program, solution.choice, parts


@given(st.sampled_from(TEXTS), st.sampled_from(NUMBERS), st.integers(1, 30), st.sampled_from(MARKS))
def test_an_item_number_and_marks_change_nothing(solved, text, style, number, marks):
    assert outcome(solved(style.format(number) + text + marks, "mul q0 q1")) == outcome(
        solved(text, "mul q0 q1")
    )


@given(st.sampled_from(TEXTS), st.sampled_from([" ", "  ", "\t", "\u00a0", "\u3000", " \n"]), st.booleans())
def test_spacing_and_width_change_nothing(text, space, is_wide):
    def reading(typed):
        question = read_question(typed)
        stories = [part.whole for part in question.parts] or [question.whole]
        return ["".join(story.text.split()) for story in stories], question.options

    assert reading(space + (text.translate(WIDE) if is_wide else text).replace(" ", space)) == reading(text)


@given(st.sampled_from(TEXTS), st.sampled_from(["  ", "\u00a0", " \r\n"]), st.booleans())
def test_spacing_and_width_change_no_result(solved, text, space, is_wide):
    typed = (text.translate(WIDE) if is_wide else text).replace(" ", space)
    assert outcome(solved(typed, "mul q0 q1")) == outcome(solved(text, "mul q0 q1"))


@pytest.mark.parametrize(
    "text",
    [
        "10.5 + 3",
        "(3) + 4",
        "3.5千克苹果多少钱？",
        "5 Americans and 3 Danes met.",
        "A has 4 hats, and B has 2.",
        "三(2)班有45人，三(3)班有42人。",
    ],
)
def test_what_only_looks_like_a_label_stays(text):
    question = read_question(text)
    assert (question.whole.text, question.parts, question.options) == (text, [], {})


def test_text_that_was_split_into_tokens_is_joined():
    assert read_question("Al 's hat is $ 5 , or 10 % more .").whole.text == "Al's hat is $5, or 10% more."


PENS = "A box holds 12 pens. How many pens are in 7 boxes?"


@pytest.mark.parametrize(
    ("options", "status", "choice", "exact"),
    [
        (" (A) 19 (B) 84 (C) 5", "solved", "B", "84"),
        ("\na. 5 pens\nb. 6 pens\nc. 84 pens\nd. none of these", "solved", "C", "84"),
        (" A) 19 B) 80 C) 5", "unsure", "A", "19"),
        (" A) 1 B) 2 C) 3", "unsure", None, "84"),
    ],
)
def test_options(solved, options, status, choice, exact):
    solution = solved(PENS + options, "mul q0 q1", "add q0 q1")
    assert (solution.status, solution.choice, solution.answers[0].exact) == (status, choice, exact)
    assert [quantity.text for quantity in solution.quantities] == ["12", "7"]


@pytest.mark.parametrize(
    ("text", "choice"),
    [
        ("What is √12? A. 3√2 B. 2√3 C. 6", "B"),
        ("What is 2 ÷ 3? A. 0.6 B. 0.67 C. 1.5", "B"),
        ("Convert 1500 g to kg. A. 15 kg B. 150 g C. 1 kg 500 g", "C"),
        ("Write 1/4 as a percentage. A. 25% B. 0.25% C. 4%", "A"),
        ("What time is 45 minutes after 11:50 am? A. 12:35 am B. 12:35 pm C. 11:05 am", "B"),
        ("方程2x－6＝10的解是（　　）\nA．x＝2　B．x＝8　C．x＝6", "B"),
        ("The average of 14, 22, 27 and 33 is\n(A) 22\n(B) 23\n(C) 24", "C"),
    ],
)
def test_an_option_matches_in_any_form(solved, text, choice):
    solution = solved(text)
    assert (solution.status, solution.choice) == ("solved", choice)


def test_parts_share_the_story_and_may_use_an_earlier_answer(solved, scripted):
    solver = scripted(chairs="mul q0 q1", empty="sub q9 q9", **{"There are 432": "sub q2 q3"})
    solution = solved(
        "A hall has 18 rows of 24 chairs. (a) How many chairs are there? (b) 375 sit. How many are empty?",
        solver=solver,
    )
    assert [(part.label, part.answers[0].exact) for part in solution.parts] == [("a", "432"), ("b", "57")]
    assert (
        solution.program
        == "q0 = 18\nq1 = 24\nq2 = 375\npart_a = mul(q0, q1)\npart_b = sub(part_a, q2)\nreturn part_a, part_b"
    )
    assert solution.explain().startswith("Answer: (a) 432 chairs; (b) 57\n")
    assert solution.to_dict()["parts"][1]["label"] == "b"


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("(a) What is 12 × 5? (b) Add 7 to your answer.", "60; 67"),
        ("What is 3 + 4? What is 1/2 of 1/2?", "7; 1/4"),
        ("Find 20% of (i) 50 (ii) $80", "10; $16"),
        ("Problem 9: (a) 3 + 4 (b) 2 × 6", "7; 12"),
        ("x = 3, y = 4 (a) x + y (b) x^2", "7; 9"),
        ("计算：(1) 3+4 (2) 5×6", "7; 30"),
        ("Round to 1 decimal place: a) 3.45 b) 2.96", "3.5; 3.0"),
    ],
)
def test_parts_of_typed_maths(shown, text, answers):
    assert shown(text) == answers


def test_the_status_is_the_weakest_parts(solved, cli):
    assert solved("Work out (a) 3 + 4 (b) 6 ÷ 2(1+2)").status == "unsure"
    solution = solved("Work out (a) 3 + 4 (b) 1 ÷ 0")
    assert (solution.status, solution.answers, solution.parts[0].answers[0].exact) == ("error", (), "7")
    assert "(a) 7; (b) no answer" in cli("solve", "Work out (a) 3 + 4 (b) 1 ÷ 0", status=1).stdout


def test_two_parts_with_one_working_are_unsure(solved):
    assert (
        solved("Al has 6 hats and 2 caps. (a) How many in all? (b) How many more hats?", "add q0 q1").status
        == "unsure"
    )


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "A patch is 12 m by 7 m. Find its perimeter and its area.",
            ["Find its perimeter.", "Find its area."],
        ),
        ("Al has 9 hats and 4 caps. How many hats, and how many caps?", ["How many hats?", "How many caps?"]),
        ("正方形周长52厘米。边长是多少厘米，面积是多少？", ["边长是多少厘米？", "面积是多少？"]),
        ("Al is 9 and Bo is 4. Find the difference between the first age and the second.", []),
        ("Pens cost $2 and pads $3. Find the cost of the pens and the pads.", []),
        ("Al has 9 hats and 4 caps. Who has more? How many are there?", []),
    ],
)
def test_questions_in_a_row(text, parts):
    assert [part.own.text for part in read_question(text).parts] == parts


def test_what_is_left_after_sharing_is_the_remainder(shown):
    text = "8 tables share 59 crayons. How many does each get, and how many are left over?"
    assert shown(text, "div q1 q0") == "7; 3"


def test_an_earlier_part_gives_way_to_a_step_of_a_later_one(solved):
    text = "A coat costs $80, less 15%. (a) What is the discount? (b) What is the new price?"
    solution = solved(text, "mul q0 q1 [EOS] sub q0 q2", "add q0 q1", "mul q0 q1")
    assert (solution.status, [answer.display for answer in solution.answers]) == ("unsure", ["$12", "$68"])


def test_then_is_the_earlier_parts_time(solved, scripted):
    solver = scripted("mul q0 q2")
    solved(
        "Al saves $6 a week for a $90 bike. What has he after 8 weeks? What does he need then?", solver=solver
    )
    assert solver.stories[-1].endswith("What does he need after 8 weeks?")


def test_too_many_questions_are_refused(solved):
    for text in ("What is 1 + 1? " * 13, "Al has 3. What is his age" + ", what is his age" * 1000 + "?"):
        assert solved(text).error.kind == "limit"


PIECES = r"""1 2.5 12:30 3/4 0 (a) (b) A. B. C. $ \frac{ } { ( ) = + ÷ x ? . , % km m hour minutes per am How many what time
to the nearest round of and 第 点 分 元 块 米 多少 ？ ， ° 5th term | ... is in"""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=14), st.sampled_from(["", " "]))
def test_any_text_is_read_or_gets_one_of_our_errors(pieces, joint):
    text = joint.join(pieces)
    try:
        story = read_task(read_question(text).whole, Registry().signatures).story
    except MdagError as error:
        assert str(error)
    else:
        assert story.typed == text and len(story.sources) == len(story.text)
