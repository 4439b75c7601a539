"""The words of an answer key, in English and in Chinese."""

from __future__ import annotations

from mdag_solvers.explaining.phrases import word
from mdag_solvers.worksheets.documents.instructions import NOT_APPLIED, SHARED
from mdag_solvers.worksheets.documents.labels import NUMBER_MAY_BE_A_DIGIT
from mdag_solvers.worksheets.documents.outline import MAY_GO_ON
from mdag_solvers.worksheets.documents.problems import (
    ASKS_NOTHING,
    LOOSE_NUMBERS,
    OTHER_PROBLEM,
    PICTURE,
    TABLE,
)
from mdag_solvers.worksheets.documents.word.paragraphs import FOOTNOTE, UNREAD
from mdag_solvers.worksheets.sheet import PARTS_MISSING

_CHINESE = {
    "Answer key": "参考答案",
    "Answer key: {}": "{} 参考答案",
    "No.": "题号",
    "Problem": "题目",
    "Answer": "答案",
    "Problems: {}.": "共 {} 题。",
    "Flagged for you to check: {}.": "其中 {} 题已标出，请核对。",
    "Worked out by mdag, which can misread a problem.": "答案由 mdag 算出，它可能误读题意。",
    "Check (unsure): {}": "请核对（不确定）：{}",
    "Not solved: {}": "未能作答：{}",
    "Assumed: ": "题目之外的数：",
    "the sheet's own answer is {}": "表中原有的答案是 {}",
    "the problem has no numbers to compute with": "题中没有可供计算的数",
    NOT_APPLIED: "上方的要求可能会改变答案",
    SHARED: "此题结合了上方的文字",
    NUMBER_MAY_BE_A_DIGIT: "题号可能是算式的一部分",
    ASKS_NOTHING: "没有说明要对这个数做什么",
    PICTURE: "此题需要看图",
    MAY_GO_ON: "下方的文字可能属于此题",
    OTHER_PROBLEM: "此题用到另一道题",
    LOOSE_NUMBERS: "题后的数可能是选项",
    TABLE: "此题用到表格中的数",
    FOOTNOTE: "此题带有脚注",
    UNREAD: "题中有无法读出的公式或符号",
    PARTS_MISSING: "各小题未能逐一作答",
}


def phrase(english: str, language: str, *values: object) -> str:
    """Translate a phrase of the key or of an explanation, and put values in the place of its braces."""
    text = _CHINESE.get(english) or word(english, language) if language == "zh" else english
    return text.format(*values) if values else text
