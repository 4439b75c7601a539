"""The quantity finder, one family of inputs at a time."""

import json
import time
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdag import LimitError
from mdag_solvers.quantities import detect_language, find_quantities

CASES = Path(__file__).parents[2] / "cases" / "quantities.jsonl"

# Each line is a text, "=>", and its values in order.
FAMILIES = {
    "separators": """
        1,2,3 => 1 2 3
        4,7 and 12 => 4 7 12
        1,250,000 people, or 1,20,000 => 1250000 120000
        5,10,100 and 12,3456 => 5 10 100 12 3456
        the point (3,400) => 3 400
        the crowd (3,400) left => 3400
        It is 5. 6 more came.7 left. => 5 6 7
        $.50 or .25 => 1/2 1/4
        每天12.5．3天呢 => 25/2 3
        20 000 fans => 20000
        １，２５０元，100，200 => 1250 100 200
        🙂 ٣ cats => 3
    """,
    "fractions": """
        3-1/2 inches and 2 ¾ cups => 7/2 11/4
        1(5/6) 3又1/2 => 11/6 7/2
        x = 3-1/2 => 3 1/2
        1/0 => 1 0
        3/4/2020 or 3.4.2020 => 3 4 2020 3 4 2020
        1 / 3 of 10 % => 1/3 1/10
        12 / 4 => 12 4
        In 2020 1/2 left => 2020 1/2
        1/4th and 1/1,000 and ¹⁄₈ => 1/4 1/1000 1/8
        \\frac{2}{3} or 33 1/3% => 2/3 1/3
        2 and 1/2 hours => 5/2
        between 2 and 1/2 => 2 1/2
        3/4.5 => 3 9/2
    """,
    "signs": """
        -$5 and $-6 => -5 -6
        5 - 3, 5 -3, x-3, x -3 => 5 3 5 3 3 3
        (-3) * -2 - -1 => -3 -2 -1
        a 3-year-old read 12–18 => 3 12 18
        $5-$10, 10%-20% => 5 10 1/10 1/5
        h = - 5t^2 - 6t => -5 6
        negative five => -5
        It was minus 5 degrees => -5
        a number minus 5 is ten minus two => 5 10 2
        7 degrees below zero => -7
        零下5度，负三，气温是-2℃ => -5 -3 -2
        5米-3米，胜3场负2场 => 5 3 3 2
    """,
    "powers": """
        x^2 + t**2 + y ^ 3 + z^(1/2) + k^-1 + (x+1)^2 + (x+1)² => 1 1
        8 cm^3, 9 cm2, 4m2 => 8 9 4
        2^3 and 5² and 10⁻³ and (1+2)^4 => 2 3 5 2 10 -3 1 2 4
        1.5e3, 2E-2, 3 × 10^8, 4×10⁻¹ => 1500 1/50 300000000 2/5
        an mp3, x_1, a 3x4 grid, Rs50 => 3 4 50
        at 3:30 => 3 30
    """,
    "cardinals": """
        a hundred and five => 105
        two hundred thousand, half a million, twelve hundred => 200000 500000 1200
        three point five million => 3500000
        one million, two hundred thousand and six => 1200006
        2 million 500 thousand or $40k => 2500000 40000
        two three-legged stools, five 3-pound bags => 2 3 5 3
        twenty five-dollar bills => 20 5
        between one hundred and two hundred => 100 200
        two thousand and three thousand => 2000 3000
        five per cent, 3‰, half a percent => 1/20 3/1000 1/200
        someone often weighs tens of tons =>
    """,
    "word fractions": """
        a third of it and one-fourth => 1/3 1/4
        a third pipe and two fifth graders => 2
        three quarters of the cake => 3/4
        three quarters and two dimes => 3 2
        a quarter and a dime =>
        an hour and a half, one and a half, 2 and three quarters => 3/2 3/2 11/4
        half a dozen, 2 dozen, a dozen and a half => 6 24 18
        a quarter of a million, a million and a half => 250000 1500000
        three twenty-fifths and seven hundredths => 3/25 7/100
        It doubled, then tripled in the second half => 2 3
    """,
    "ordinals and pronouns": """
        the third shelf, the twenty-first day, the one hundred and first =>
        a thirty-second break => 30
        each one, no one, one of them, the wooden one is, which one? =>
        One apple costs 2 and the boy ate one. => 1 2 1
        He knows that one pen costs 3 => 1 3
        One day, she left one by one =>
        第3天，第二天，第二十一名 =>
    """,
    "chinese": """
        3万5千，1.2亿，两百五，一千零五，十五 => 35000 120000000 250 1005 15
        一亿二千万，一万二，3千万，壹佰贰拾元 => 120000000 12000 30000000 120
        3千克，5千米，两千克，一万五千米 => 3 5 2 15000
        一共一样一些一起，三角形四边形，十分高兴，百货万一，星期三，五年级，零件队伍大陆 =>
        一个人开一辆车，半径，上半年 =>
        三又二分之一，百分之百，百分之15，十分之三 => 7/2 1 3/20 3/10
        八五折，7.5折，85折，三成，三成五，打对折 => 17/20 3/4 17/20 3/10 7/20 1/2
        两个半小时，一年半，半小时，两倍，十分钟 => 5/2 3/2 1/2 2 10
        三加五等于八 => 3 5 8
        二〇二四年三点二十分，零点五 => 2024 3 20 1/2
        投资25万元 => 250000
        二十万元，3万5千元，共多少万元 => 20 7/2
        一小时加工一批零件，一千克，零度 => 1 1 0
        投资25万元，用去3万元，还剩多少万元？ => 25 3
    """,
}


def values(text: str) -> list[str]:
    return [str(quantity.value) for quantity in find_quantities(text)]


@pytest.mark.parametrize("case", [json.loads(line) for line in CASES.read_text("utf-8").splitlines()])
def test_shared_cases(case):
    assert values(case["text"]) == case["exact"]


@pytest.mark.parametrize(
    "line",
    [
        pytest.param(line, id=f"{family}-{index}")
        for family, lines in FAMILIES.items()
        for index, line in enumerate(lines.strip().splitlines())
    ],
)
def test_families(line):
    text, expected = line.split("=>")
    assert values(text.strip()) == expected.split()


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("number", ["12", "-$5", "１２．５", "Sixty-Four", "3.5 million", "3万5千", "零下5"]),
        ("percent", ["15%", "20 percent", "百分之二", "八折", "三成", "4‰"]),
        ("fraction", ["5/8", "(1/4)", "3 1/2", "2¾", "two thirds", "三分之二"]),
        ("word", ["twice", "half", "double", "thrice", "a dozen", "一半"]),
    ],
)
def test_kinds_and_spans(kind, texts):
    for text in texts:
        assert [(q.text, q.start, q.kind) for q in find_quantities(f"İ🙂 {text}.")] == [(text, 3, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "9" * 1001,
        "0." + "1" * 1000,
        "1/" + "7" * 5000,
        "1" + ",000" * 400,
        "1e99999999",
        "2" + "²" * 1001,
        "零点" + "三" * 1001,
        "one point" + " two" * 1001,
    ],
    ids=lambda text: ascii(text[:10]),
)
def test_refuses_a_number_that_is_too_long(text):
    with pytest.raises(LimitError, match="1,000 digits"):
        find_quantities(text)


def test_a_long_run_of_numerals_is_scanned_once():
    started = time.process_time()
    find_quantities("三" * 60_000 + "十")
    assert time.process_time() - started < 5


def test_reads_the_longest_number():
    assert values("9" * 1000) == ["9" * 1000]


@pytest.mark.parametrize(
    "piece", ["1,", "111,1", "1/", "1.", "one ", "hundred ", "一百", "万", "第1、", " ", "(", "²"]
)
def test_long_repetitive_text_is_quick(piece):
    started = time.process_time()
    find_quantities(piece * (40_000 // len(piece)))
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("", "en"),
        ("1+1", "en"),
        ("王小明 has 3 red apples.", "en"),
        ("Tom有3个iPad，还剩几个", "zh"),
        ("解 x+y=3", "zh"),
    ],
)
def test_detect_language(text, language):
    assert detect_language(text) == language


PIECES = [
    *"0123456789 .,-/()^%$e²⁻½₂零一两三十百千万亿点半折成又第负个٣🙂\n",
    *[
        "分之",
        "one",
        "twenty",
        " hundred",
        " and ",
        "a ",
        "half",
        " thirds",
        " point ",
        "dozen",
        "minus ",
        "zero",
    ],
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=30))
def test_spans_are_ordered_slices_of_the_text(text):
    try:
        found = find_quantities(text)
    except LimitError:
        return
    end = 0
    for index, quantity in enumerate(found):
        assert quantity.name == f"q{index}"
        assert end <= quantity.start < quantity.end
        assert quantity.text == text[quantity.start : quantity.end]
        end = quantity.end


@settings(derandomize=True, deadline=None)
@given(st.decimals(-(10**12), 10**12, places=3), st.sampled_from(["f", ",f"]))
def test_decimals_round_trip(number, style):
    assert values(f"It is {number:{style}}.") == [str(Fraction(number))]


def in_english(number: int) -> str:
    for scale, word in ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= scale:
            count, rest = divmod(number, scale)
            joint = " and " if rest < 100 else " "
            return f"{in_english(count)} {word}" + (joint + in_english(rest) if rest else "")
    small = "- one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    words = [*small.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
    if number < 20:
        return words[number]
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"][number // 10 - 2]
    return f"{tens}-{words[number % 10]}" if number % 10 else tens


def in_chinese(number: int) -> str:
    for scale, char in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= scale:
            count, rest = divmod(number, scale)
            joint = "零" if rest < scale // 10 else ""
            return in_chinese(count) + char + (joint + in_chinese(rest) if rest else "")
    return "零一二三四五六七八九"[number]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from("0000123456789"), min_size=1, max_size=12)
    .map("".join)
    .map(int)
    .filter(lambda n: n > 1)
)
def test_words_round_trip(number):
    assert values(f"She has {in_english(number)} pens.") == [str(number)]
    assert values(f"她有{in_chinese(number)}支笔。") == [str(number)]
