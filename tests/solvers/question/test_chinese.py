"""Rules for Chinese as people write it: lists, "a few", and words that multiply."""

import pytest

from mdag_solvers.quantities import find_quantities
from mdag_solvers.question.reading import read_question


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("五名队员的身高是152，160，147，165，158厘米，这组数据的极差是多少厘米？", "18"),
        ("几名同学的鞋长是22、24、21、25、23厘米，中位数是多少？", "23"),
        ("50米跑的成绩分别为8.9秒、9.3秒、8.4秒、10.1秒，求成绩的中位数", "9.1"),
        ("卖出的鞋码为37，38，36，38，39，这组数据的众数是（ ）。", "38"),
        ("小华4次测验得了88分、92分、79分和97分，他的平均成绩是多少分？", "89"),
        ("35翻一番是多少", "70"),
        ("35翻两番是多少", "140"),
        ("1.5翻3番是多少？", "12"),
        ("(2+3)翻一番是多少", "10"),
        ("What is 35 tripled?", "105"),
        ("计算：(4/15)/7(1/2)", "8/225"),
    ],
)
def test_the_rules_answer(shown, text, answer):
    assert shown(text) == answer


@pytest.mark.parametrize(("text", "answer"), [("2+3翻一番是多少", 10), ("What is 9 - 4 tripled?", 15)])
def test_a_word_that_multiplies_a_sum_without_brackets_is_only_a_guess(solved, text, answer):
    solution = solved(text)
    assert (solution.answers[0].value, solution.status, solution.solver) == (answer, "unsure", "rules")


@pytest.mark.parametrize(
    "text",
    [
        "从12、30、18、45、24中去掉最大的数，剩下数据的中位数是多少？",
        "数据4，6，7，11，22的平均数比中位数大多少？",
        "数据6、14、9、x的平均数是10，求x。",
        "数据3、5、9、a的中位数是多少？",
        "甲组成绩是70、85、90，乙组是65、78、96，甲组的中位数是多少？",
        "12名同学分三组植树，各组植了20棵、16棵、24棵，求每人植树的平均数。",
        "以80分为标准，三人的成绩记作5、-3、7，他们的平均分是多少？",
        "时针走一大格是1小时，分针走一大格是多少分",
        "小宁家到学校有496米，他往返一趟是多少千米？",
        "35一半",
    ],
)
def test_the_rules_leave_it_to_a_solver(solved, text):
    assert solved(text, "add q0 q0").solver != "rules"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("把一堆苹果分给几个小朋友，每人2个多2个，每人3个差3个，一共有多少个苹果？", 0),
        ("三盘花生有19颗、13颗、10颗，移动几颗后三盘同样多，这时每盘几颗？", 0),
        ("28个馒头，八戒吃了13个，其余的另外几人平分，每人吃几个？", 0),
        ("求被3除余1，被7除余4的最小自然数是几？", 0),
        ("一件毛衣88元，一件呢子大衣的价钱是它的6倍，两件共要多少钱？", 0),
        ("甲出资6万元、乙出资9万元，按出资多少分配4.5万元利润，乙应分多少万元？", 0),
        ("有50个本子，每人发6个，可以发给几个同学，还剩几个？", 2),
        ("每小时行60千米，行180千米要多少小时，行5小时能走多少千米？", 2),
        ("每班做30朵花，23个班可以做多少朵，已经做了470朵，还要做多少朵？", 2),
    ],
)
def test_a_comma_parts_two_questions_only(text, parts):
    assert len(read_question(text).parts) == parts


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("正十二边形", [12]),
        ("平行四边形", []),
        ("买四送一，", [4, 1]),
        ("送一本书", []),
        ("买3赠二的活动", [3, 2]),
    ],
)
def test_the_numerals_of_polygons_and_offers_count(text, values):
    assert [quantity.value for quantity in find_quantities(text)] == values
