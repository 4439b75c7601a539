"""Every phrase of an explanation, in English and in Chinese."""

from __future__ import annotations

import re

from mdag_solvers.explaining.formulas import Formula

Line = tuple[str | Formula, ...]
LANGUAGES = ("en", "zh")
_CHINESE = {
    "Answer: ": "答案：",
    "Best guess (unsure): ": "最可能的答案（不确定）：",
    "  or  ": "  或  ",
    ", ": "，",
    "; ": "；",
    "Incomplete: ": "未能全部作答：",
    "no answer": "没有答案",
    "Choice: {}": "选项：{}",
    "Numbers": "已知",
    "Steps": "步骤",
    "Assumed": "题目之外的数",
    "Not used": "未用到的数",
    "Confidence: {} ({})": "置信度：{}（{}）",
    "Solver: {}": "求解器：{}",
    "Also asked {}: {}": "也问过 {}：{}",
    "unsure": "不确定",
    "Unsure because {}": "不确定的原因：{}",
    "another reading gives another answer": "另一种理解会得到不同的答案",
    "the solver's first choice is another, less plausible answer": "求解器首选的是另一个不太合理的答案",
    "the confidence is too low": "置信度太低",
    "an amount is vague": "有的数量是约数",
    "a number can be read in two ways": "有的数可以有两种读法",
    "the notation can be read in two ways": "这种写法可以有两种理解",
    "it has notation that the rules could not read": "题中有无法按规则读出的写法",
    "the rules could not read its times of day": "无法按规则读出题中的时刻",
    "it is unclear whether the time lies before or after": "不清楚所求时刻在前还是在后",
    "its units differ, and the program does not convert them": "单位不统一，而程序没有换算",
    "the solver was not trained to compute with an ordinal": "求解器没有学过用序数计算",
    "the answer could not be converted or rounded as the question asks": "无法按题目要求换算或取近似值",
    "the answer matches no option": "答案与各选项都不符",
    "the solver's first answer matches no option": "求解器首选的答案与各选项都不符",
    "another part got the same working": "与另一问的算法完全相同",
    "the program converts units that were already converted": "单位已经统一，而程序又换算了一次",
    "the rules could not read how it wants the answer rounded": "无法按规则读出取近似值的要求",
    "it may ask for more than a conversion": "题目要求的可能不只是换算",
    "it is unclear which time comes first": "不清楚哪个时刻在前",
    "it is unclear whether the breaks count": "不清楚休息时间是否计入",
    "a count of things is not a whole number": "所求的个数不是整数",
    "it may ask for a time on the way, and not for the last one": "所求的可能是中间的时刻，而不是最后的",
    "it uses an earlier answer that is unsure": "用到了前面不确定的答案",
    "Refused: {}": "无法作答：{}",
    "Error: {}": "错误：{}",
    "Undetermined: {}": "无法确定：{}",
    "… and {} more": "……另有 {} 步",
    "{} is {}": "{}是 {}",
    "{}: {}": "{}：{}",
    "Solve {}": "解 {}",
    "and {}": "且 {}",
    "Collect terms: {}": "整理得 {}",
    "Solution: {}": "解得 {}",
    "Check: {}": "检验：{}",
    "Keep the solutions with {}": "由题意，取满足 {} 的解",
    "Solve the equations, which are too long to show": "解方程（过长，从略）",
    "{} is greatest at {}": "{} 在 {} 处取得最大值",
    "{} is least at {}": "{} 在 {} 处取得最小值",
    "There, {}": "此时 {}",
    "Integrate {} from {} to {}": "求 {} 从 {} 到 {} 的积分",
    "An antiderivative is {}": "一个原函数是 {}",
    "The discriminant is {}": "判别式为 {}",
    "Same answer from: {}": "答案一致：{}",
    "{} ({} tries)": "{}（{} 次）",
    " ({})": "（{}）",
    "{} in {}": "{}化成{}",
    "{} is {} minutes after midnight": "{}是 0 点之后 {} 分钟",
    "Part ({})": "第 ({}) 问",
    "The question asks for {}": "题目所求的是 {}",
    "quotient": "商",
    "remainder": "余数",
    "Write {} as an improper fraction: {}": "把 {} 化成假分数：{}",
    "Use the common denominator {}: {}": "通分，公分母是 {}：{}",
    "Use the common denominator {}: {} and {}": "通分，公分母是 {}：{}，{}",
    "Simplify: {}": "化简：{}",
    "Expand the brackets: {}": "去括号：{}",
    "Collect like terms: {}": "合并同类项：{}",
    "Swap the sides: {}": "左右两边对调：{}",
    "Add {} to both sides: {}": "两边同时加上 {}：{}",
    "Subtract {} from both sides: {}": "两边同时减去 {}：{}",
    "Multiply both sides by {}: {}": "两边同时乘 {}：{}",
    "Divide both sides by {}: {}": "两边同时除以 {}：{}",
    "Take {}: {}": "由 {}：{}",
    "Tidy {}: {}": "整理 {}：{}",
    "Rearrange {}: {}": "整理 {}，得 {}",
    "Rearrange: {}": "移项：{}",
    "Multiply {} by {}: {}": "{} 的两边同时乘 {}：{}",
    "Add the equations, {} + {}, to remove {}: {}": "{} + {}，消去 {}：{}",
    "Subtract the equations, {} − {}, to remove {}: {}": "{} − {}，消去 {}：{}",
    "Put {} into {}: {}": "把 {} 代入 {}：{}",
    "Put the values found into {}: {}": "把求得的值代入 {}：{}",
    "Move every term to the left: {}": "把各项都移到左边：{}",
    "Put the terms in order: {}": "按降幂排列：{}",
    "Find two numbers with the product {} and the sum {}: {} and {}": "找积为 {}、和为 {} 的两个数：{}，{}",
    "Split the middle term: {}": "拆开一次项：{}",
    "Take the common factor out of each pair: {}": "两两分组，提取公因式：{}",
    "Factorise: {}": "因式分解：{}",
    "One of the factors must be 0: {}": "必有一个因式为 0：{}",
    "Only 0 has the square 0: {}": "只有 0 的平方是 0：{}",
    "Take the square root, with either sign: {}": "两边开平方：{}",
    "Use the quadratic formula with {}, {} and {}": "用求根公式，其中 {}，{}，{}",
    "Since {}, {}": "因为 {}，所以 {}",
    "the days in a week": "一周的天数",
    "the months in a year": "一年的月数",
    "the inches in a foot": "一英尺的英寸数",
    "the feet in a yard": "一码的英尺数",
    "the hours in a day": "一天的小时数",
    "the days in a month": "一个月的天数",
    "the weeks in a year": "一年的周数",
    "the days in a year": "一年的天数",
    "the minutes in an hour, or seconds in a minute": "时、分、秒之间的进率",
    "the seconds in an hour": "一小时的秒数",
    "the whole, in percent": "百分数的分母",
    "the cents in a dollar": "一美元的美分数",
    "the step between two metric units": "单位之间的进率",
    "the legs of an animal": "一只动物的腿数",
    "the value of a coin": "硬币的面值",
    "an approximation of π": "圆周率的近似值",
}


def word(phrase: str, language: str) -> str:
    return _CHINESE.get(phrase, phrase) if language == "zh" else phrase


def say(phrase: str, language: str, *parts: str | Formula | Line) -> Line:
    """Put parts in the place of a phrase's braces."""
    line: list[str | Formula] = []
    for text, part in zip(re.split("{}", word(phrase, language)), [*parts, ""], strict=True):
        line += [text, *([part] if isinstance(part, str | Formula) else part)]
    return tuple(filter(None, line))


def join(separator: str, language: str, lines: list[Line]) -> Line:
    return tuple(part for line in lines for part in (word(separator, language), *line))[1:]
