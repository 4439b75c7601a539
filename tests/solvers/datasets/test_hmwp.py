import pytest

from mdag import DataError
from mdag_operators import Registry
from mdag_solvers import Host
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.datasets.reading import read_rows


@pytest.fixture
def read(write_rows, tmp_path):
    def read(text, equation="x = 1", answer=1, **more):
        record = {"original_text": text, "equation": equation, "ans": [answer]} | more
        return read_rows(write_rows(tmp_path / "rows.json", [record]), Host(discover=False).formats.values())[
            0
        ]

    return read


@pytest.mark.parametrize(
    ("published", "typed"),
    [
        ("1 个 平行 4 边形 和 1 块 3 角形 1 共 多大", "一个平行四边形和一块三角形一共多大"),
        ("7 年级 的 1 第 阶梯 在 1 同 天", "七年级的第一阶梯在同一天"),
        ("100 货 商场 按 0 售价 的 0.8 折", "百货商场按零售价的8折"),
        ("2 位数 的 10 位 数字", "两位数的十位数字"),
        ("甲 、 乙 2 地 相距 2 千 米", "甲、乙两地相距2千米"),
        ("每 降价 1 元 就 多 1 件 ， 3 月份 卖 21 件", "每降价1元就多1件，3月份卖21件"),
        ("用 了 1 / 2 次 和 0.1 个 和 100 分钟", "用了1 / 2次和0.1个和100分钟"),
    ],
)
def test_numerals_inside_words_are_put_back_and_quantities_stay(read, published, typed):
    assert read(published).text == typed


def test_english_and_raw_text_are_left_alone(read):
    assert read("1 season has 2 games").text == "1 season has 2 games"
    assert read("1 共", raw_text="买1 件").text == "买1件"


def test_a_label_may_count_in_ten_thousands_where_the_answer_is_the_same(read):
    text = "利润 从 320 万 元 增 到 500 万 元 ， 求 每月 增长 的 100 分率"
    example = make_example(read(text, "320 * (1 + x) ^ 2 = 500", 0.25), Registry())
    assert {name for side in example.program.sides for name in side.names} == {"q0", "q1", "x"}
    with pytest.raises(DataError, match="gives 1800000, and its answer is 180"):
        make_example(read(text, "x + 320 = 500", 180), Registry())
