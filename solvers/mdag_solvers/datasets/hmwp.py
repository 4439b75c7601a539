"""Puts back the numerals that HMWP turned into digits, so that its text reads as people write.

HMWP has `1 共` for 一共, `100 分率` for 百分率, `0.8 折` for 八折 and, swapped, `1 第` for 第一. Left
so, these would be false quantities, and a model would meet none of them in its users' text.
"""

from __future__ import annotations

import re
from fractions import Fraction

_NUMERALS = {str(digit): numeral for digit, numeral in enumerate("零一二三四五六七八九十")} | {"100": "百"}
_ALONE = r"(?<![\w.])(?<![/^~～:：] )"  # a number that is no part of another, nor of a fraction or a range
_DISCOUNT = re.compile(r"(?<![\d.])(0\.\d+) (?=折)")
_SWAPPED = re.compile(rf"{_ALONE}(?:([1-9]) (第|初)|(1) (同(?![学时])|某|之(?![间和差比前后])))")
_IN_WORDS = re.compile(
    rf"{_ALONE}(?:100 (?=分[率数比点之]|货|姓)|0 (?=售|件|部件|花|用钱|食|钱)"
    r"|10{1,2} (?=位 ?[数上与和的是比])|[13-9] (?=位数)|4 (?=周|季)|8 (?=方支援)"
    r"|[1-9] (?=年级|等[奖座品]|边形|角[形板梅尺]|次 ?[方函]|氧化|章算术))"
)
_UNITS = r"[元角米倍吨斤秒岁度万亿千月日号至到班]|分|小时|公[里斤顷]|[平立]方|厘米|的|和|与|[时则，]"
_ARTICLE = re.compile(rf"{_ALONE}1 (?=[一-鿿])(?!{_UNITS})")
_COUNTED = re.compile(r"(?:增加|减少|降低|提高|提前|[多少剩差缺余])[了下]? \Z")
_PAIR = re.compile(
    rf"{_ALONE}2 (?=[种个次人地车年家队端边者数校站城岸侧位所类组轮列款]|工程队|同学|班(?! ?的))"
)


def restore_numerals(text: str) -> str:
    """Return HMWP's segmented text with its words whole again.

    >>> restore_numerals("1 件 商品 打 0.75 折 ， 求 2 次 降价 的 100 分率")
    '一件 商品 打 7.5折 ， 求 两次 降价 的 百分率'
    """
    text = _DISCOUNT.sub(lambda match: f"{float(Fraction(match[1]) * 10):g}", text)
    text = _SWAPPED.sub(lambda match: (match[2] or match[4]) + _NUMERALS[match[1] or match[3]], text)
    text = _IN_WORDS.sub(lambda match: _NUMERALS[match[0].strip()], text)
    text = _PAIR.sub("两", text)
    return _ARTICLE.sub(
        lambda m: m[0] if _COUNTED.search(m.string[max(m.start() - 4, 0) : m.start()]) else "一", text
    )
