"""Chinese quantities: which numerals count, and the fractions, discounts and halves built on them."""

import re
from fractions import Fraction

from ._chinese_numerals import DIGITS, SCALES, read_numeral, with_scales
from ._digits import read_fraction
from ._records import Number, Skip
from ._text import before

START = rf"[{''.join(DIGITS)}{''.join(SCALES)}半第]|翻了?一?[倍番]|[双加]倍|(?<=打)对折"

_HALF = Fraction(1, 2)
_NUMERALS = "".join(DIGITS) + "".join(SCALES)

_MEASURE = re.compile(
    r" ?(?:[个只本支枝条辆张块件台棵颗粒位名人次倍天年周岁元角毛分秒米克吨斤升亩里尺寸度页道题箱盒袋包"
    r"瓶桶筐篮杯碗盘根段份组排行列层间座头匹双对套把架艘朵束盆堆批种场局圈步枚片篇首节"
    r"捆串户家幅封栋株趟遍点册卷顶盏扇笔项门票]"
    r"|小时|星期|[千厘毫纳]米|[千毫][克升瓦]|公[里斤顷]|[平立]方|[美欧日]元|英[尺寸里镑]|摄氏度|[°℃]|[km]?[gm]\b)"
)
_UNIT = re.compile(r"倍|[千厘毫分]?米|[千毫]?[克升]|公?斤|公里|[吨元]|小时|分钟|秒|摄氏度")
_WORDS = re.compile(
    r"[一二三四五六七八九十]{1,2}(?:年级|年[(\d一二三四五六七八九]{1,2}\)?班|月(?!饼)|等奖|号|中队)"
    r"|[一二两三四五六七八九]位(?:小)?数|[二三]元[一二]次|[一二三]次(?:函数|方|项|根|不等式)|三角(?!钱)|[四五六八]角[形星]"
    r"|四周(?![后内共的]|时间)|四季|两头(?!牛|猪|羊)|二氧|十分(?![钟之米])|一元[一二]次|十字|十足|十佳|十一(?:国庆|黄金|长假|假期|期间)"
    r"|十[几来]|十万个为什么|七七八八|三三两两|一五一十|零点(?![零〇一二三四五六七八九])"
)
_NAMED = re.compile(r"(?:星期|礼拜|(?<![每一两二三四五六七八九\d])周|[几数唯统])\Z")
_SCORED = re.compile(r"[得扣加减了是为]\Z")
_OPERATOR_BEFORE = re.compile(
    r"(?:[是为加减乘除比和与负得剩有=+×÷]|[乘除]以|[等大小]于|加上|减去|零下|多|少)\Z"
)
_OPERATOR_AFTER = re.compile(r"[加减乘除]|等于|的[\d一二两三四五六七八九十平立]|[=+×÷]")
_NO_NOUN_AFTER = re.compile(r"[^\w]|\Z|[的和与是得大小多少]")
_ORDINAL = re.compile(
    rf"第 ?(?:(?:\d+|[{_NUMERALS}]+)、(?=[\d{_NUMERALS}]{{1,3}}[天次名个季周]))*+(?:\d+|[{_NUMERALS}]+)?"
)

_PARTS = re.compile(r" ?分之 ?")
_DISCOUNT = re.compile(r"(?:([一二三四五六七八九])([一二三四五六七八九])|([1-9])([1-9])) ?折(?![叠线])")
_TENTHS = re.compile(
    r" ?折(?![叠线合算成])| ?成(?![人本员绩为功品立年长交活套群])"
    r"(?:([一二三四五六七八九1-9])(?![\d.共起样个])|(半))?"
)
_HALF_WORD = r"半(?![径圆球岛导夜路途场轴])"
_AND_A_HALF = re.compile(rf"(?:个|小时|分钟|[年天岁米斤倍圈周])(?:{_HALF_WORD})(?![年天价])")
_BARE_HALF = re.compile(_HALF_WORD)
_NAMED_HALF = re.compile(r"(?<![剩余])[上下前后左右东西南北大多]\Z")
_ASKED_SCALE = re.compile(r"(?:多少|几|\( {0,4}\)|_)([万亿])")


def asked_scale(text: str) -> str | None:
    """Return 万 or 亿 if the problem asks for its answer in that unit, as in 多少万元."""
    match = _ASKED_SCALE.search(text)
    return match[1] if match else None


def in_unit(text: str, start: int, number: Number, unit: str) -> Number:
    """Count a number that is written with the asked scale in that unit: 25万 is then 25."""
    if number.kind == "percent" or unit not in text[start : number.end]:
        return number
    return Number(number.value / SCALES[unit], number.end - text.endswith(unit, 0, number.end), number.kind)


def _with_numerator(text: str, start: int, denominator: Number) -> Number | None:
    """Read the rest of 三分之二 or 百分之二点三."""
    joint = _PARTS.match(text, denominator.end)
    if not joint or not denominator.value:
        return None
    numerator = read_numeral(text, joint.end())
    if not numerator:
        return None
    is_percent = text[start : denominator.end] in ("百", "千", "万")
    return Number(numerator.value / denominator.value, numerator.end, "percent" if is_percent else "fraction")


def _with_fraction(text: str, whole: Number) -> Number | None:
    """Read the rest of 三又二分之一 or 两个半."""
    if half := _AND_A_HALF.match(text, whole.end):
        return Number(whole.value + _HALF, half.end(), "fraction")
    if not text.startswith("又", whole.end):
        return None
    first = whole.end + 1
    part = read_fraction(text, first)
    if not part and (denominator := read_numeral(text, first)):
        part = _with_numerator(text, first, denominator)
    return Number(whole.value + part.value, part.end, "fraction") if part else None


def _with_tenths(text: str, start: int, number: Number) -> Number | None:
    """Read a discount (八折, 八五折, 7.5折) or a share in tenths (三成, 三成五)."""
    if match := _DISCOUNT.match(text, start):
        tens, units = (DIGITS.get(char) or int(char) for char in match.groups() if char)
        return Number(Fraction(10 * tens + units, 100), match.end(), "percent")
    match = _TENTHS.match(text, number.end)
    if not match or not 0 < number.value <= 10:
        return None
    hundredths = (DIGITS.get(match[1]) or int(match[1])) if match[1] else 5 if match[2] else 0
    return Number(number.value / 10 + Fraction(hundredths, 100), match.end(), "percent")


def _with_suffix(text: str, start: int, number: Number) -> Number | None:
    return (
        _with_numerator(text, start, number)
        or _with_tenths(text, start, number)
        or _with_fraction(text, number)
    )


def continue_number(text: str, start: int, number: Number) -> Number:
    """Extend the digits that begin at `start` over 万, 分之, 折 and so on."""
    scaled = with_scales(text, number)
    return (_with_suffix(text, start, scaled) if number.kind == "number" else None) or scaled


def _counts(text: str, start: int, number: Number) -> bool:
    """Say whether plain numerals are a quantity, and not part of a word or the article 一."""
    numerals, end = text[start : number.end], number.end
    if numerals[0] in "百千万亿":
        return False
    if len(numerals) > 1:
        is_spelled_out = not any(char in numerals for char in "十百千万亿点")
        return not is_spelled_out or text.startswith("年", end) or "零" in numerals or "〇" in numerals
    if _OPERATOR_AFTER.match(text, end):
        return True
    if _NO_NOUN_AFTER.match(text, end) and before(_OPERATOR_BEFORE, text, start, 2):
        return numerals != "一" or text[end : end + 1] not in ("大", "小")
    if numerals == "一":
        return bool(_UNIT.match(text, end)) or text.endswith(("零下", "负"), 0, start)
    if numerals in "零〇":
        return text.startswith(("度", "摄氏度", "°", "℃"), end)
    return bool(_MEASURE.match(text, end))


def _read_half(text: str, start: int) -> Number | Skip:
    if _BARE_HALF.match(text, start) and not before(_NAMED_HALF, text, start, 1):
        return Number(_HALF, start + 1, "word")
    return Skip(start + 1)


def read_chinese(text: str, start: int, end: int) -> Number | Skip:
    """Read the quantity that begins with `text[start:end]`, a match of `START`, or skip what is none."""
    if end - start > 1:
        return Number(_HALF, end, "percent") if text[start] == "对" else Number(Fraction(2), end, "word")
    if ordinal := _ORDINAL.match(text, start):
        return Skip(ordinal.end())
    if text[start] == "半":
        return _read_half(text, start)
    if text[start] == "一" and _BARE_HALF.match(text, end):
        return Number(_HALF, end + 1, "word")
    word = _WORDS.match(text, start)
    if word and not (word[0] == "十分" and before(_SCORED, text, start, 1)):
        return Skip(word.end())
    if text.startswith(("百分之", "千分之", "万分之"), start):
        return _with_numerator(text, start, Number(Fraction(SCALES[text[start]]), end)) or Skip(end)
    if before(_NAMED, text, start, 2) or text[start] in "千万亿":
        return Skip(end)
    number = read_numeral(text, start)
    if not number:
        return Skip(end)
    return _with_suffix(text, start, number) or (number if _counts(text, start, number) else Skip(number.end))
