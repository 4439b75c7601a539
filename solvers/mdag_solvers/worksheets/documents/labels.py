"""Finds the numbers and letters that were typed before problems and their parts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

from mdag_solvers.worksheets.documents import cues
from mdag_solvers.worksheets.documents.cues import HAN
from mdag_solvers.worksheets.documents.lines import Kind, Label, Line
from mdag_solvers.worksheets.documents.references import REACH

CHINESE_DIGITS = "一二三四五六七八九"
ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
NUMBER_MAY_BE_A_DIGIT = "its number may be a part of the sum"
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0xA0: 0x20}
_CHINESE = f"[{CHINESE_DIGITS}十]{{1,3}}"
_NO_SIGN = r"(?! ?[+×÷*/=^])"
_OWN_PART = r"(?=[a-h][.)]\s| ?\([a-h]\))"  # 2a) and 2(a) are the number 2, and then a part
_CLOSE = r"\b(?!\.\d| ?[=+×÷])(?:[.:)]| [-–—] )?"
_STYLES: list[tuple[Kind, str, str]] = [
    ("number", "Q1", rf"(?i:question|problem|qn?|no\.|#)\.? ?#?(\d{{1,3}})(?:{_OWN_PART}|{_CLOSE})"),
    ("number", "Exercise 1", rf"(?i:exercise|task) (\d{{1,3}}){_CLOSE}"),
    ("number", "第1题", rf"第 ?(\d{{1,3}}|{_CHINESE}) ?小?题(?![的有得做共比和是用答错对])[:.、,]?"),
    ("number", "第1题", r"(?:例题?|问题|习题|题目?) ?(\d{1,3})(?:[:.、\s]|\Z)"),
    ("number", "Bonus", r"(?i:(?:bonus|challenge|extension)(?: question| problem)?|extra credit) ?:()"),
    ("number", "Bonus", r"(?:(?:附加|思考|挑战)题:|(?:Bonus|BONUS|CHALLENGE)(?= \(\d))()"),
    ("number", "1.", r"(\d{1,3})(?:\.\)|\.(?![\d.])|、(?!\d+[、和与,])|:(?= [A-Z])| [-–—](?= [A-Z][a-z ]))"),
    ("number", "1.", r"(\d{1,3})(?:\.(?=\d+\.\d+ ?[^\w\s.])|(?=[a-h][.)]\s| ?\([a-h]\)\s[^-+×÷=]))"),
    ("number", "1)", rf"(\d{{1,3}})\){_NO_SIGN}"),
    ("number", "(1)", rf"[(\[](\d{{1,3}})[)\]]{_NO_SIGN}"),
    ("number", "①", r"([①-⑳])[.、]?"),
    ("number", "(1)", r"([⑴-⒇])"),
    ("number", "1.", r"([⒈-⒛])"),
    ("section", "一、", rf"\(?({_CHINESE})[、.)](?![{CHINESE_DIGITS}][、年班月])"),
    ("letter", "i", r"\(?(ii|iii|iv|vi|vii|viii|ix)(?:\)|\.(?=\s))"),
    ("letter", "a", rf"\(?([a-z])\){_NO_SIGN}|([a-l])\.(?=\s|\Z)"),
    ("letter", "A", rf"\(?([A-H])(?:\)|\.(?=[\s\d{HAN}$])|、(?![A-H]))"),
    ("section", "I.", rf"({'|'.join(ROMAN).upper()})\.(?=\s)"),
    ("bullet", "•", r"([•▪●◦○■◆★☆‣·])|([-*–])(?= +[^\d\s(]| +\d+ [a-z]{3})"),
]
_PATTERNS = [(kind, style, re.compile(pattern)) for kind, style, pattern in _STYLES]
# These are labels only in a run of such lines: "1 A box holds", "1.2 A box holds" and "2.120÷4=".
_DOUBTFUL = [
    ("1", re.compile(r"(\d{1,3})(?=\t|  +[^-+×÷=\s]| [A-Z][a-z ]|\Z)")),
    ("1.1", re.compile(rf"\d{{1,2}}\.(\d{{1,2}})\.?(?=\t|  | [A-Z][a-z ]| [{HAN}]{{2}})")),
    ("1.", re.compile(r"([1-9]\d{0,2})\.(?=\d)")),
]
_WIDE_SPACE = re.compile(r"[\s\u3000]{2,}|[\t\u3000]")


def _value(name: str, style: str) -> int:
    if name.isdecimal() or not name:
        return int(name or 0)
    if style in ("i", "I."):
        return ROMAN.index(name.lower()) + 1
    if name.isascii():
        return ord(name.lower()) - ord("a") + 1 if name.isalpha() else 0
    if len(name) == 1:
        return int(unicodedata.numeric(name, 0))
    tens, _, units = name.rpartition("十")
    return 10 * (CHINESE_DIGITS.find(tens[:1]) + 1) + (CHINESE_DIGITS.find(units[0]) + 1 if units else 0)


def read_label(text: str) -> Label | None:
    """Return the label with which a text begins.

    >>> read_label("（12）计算"), read_label("1.5 kg of rice")
    (Label(text='（12）', kind='number', style='(1)', value=12), None)
    """
    start = text[:40].translate(_NARROW)
    for kind, style, pattern in _PATTERNS:
        if match := pattern.match(start):
            value = _value(match[match.lastindex or 0], style)
            return Label(text[: match.end()].strip(), kind, style, value)
    return None


def _with_label(line: Line, label: Label) -> Line:
    return line._replace(label=label, text=line.text[len(label.text) :].strip())


def _may_have_label(line: Line) -> bool:
    return not (line.label or line.is_data or line.passed_over)


def _doubtful_label(line: Line) -> Label | None:
    for style, pattern in _DOUBTFUL if _may_have_label(line) else ():
        if match := pattern.match(line.text[:40].translate(_NARROW)):
            return Label(line.text[: match.end()], "number", style, int(match[1]))
    return None


def _runs(labels: dict[int, Label], sure: Collection[int]) -> list[list[int]]:
    """Group the indices of labels that count up by one in one style."""
    runs: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for index, label in labels.items():
        run = latest.get(label.style, [])
        if run and index in sure and run[-1] not in sure and labels[run[-1]].value == label.value:
            run[-1] = index  # the other was like "2.5 kg of rice", within problem 1
        elif run and labels[run[-1]].value + 1 == label.value:
            run.append(index)
        else:
            latest[label.style] = [index]
            runs.append(latest[label.style])
    return runs


def _with_doubtful_labels(lines: Sequence[Line], typed: Sequence[Line]) -> list[Line]:
    """`typed` are the same lines with their labels still in the text."""
    result = list(lines)
    sure = {index: line.label for index, line in enumerate(lines) if line.label and line.label.style == "1."}
    doubtful = {index: label for index, line in enumerate(lines) if (label := _doubtful_label(line))}
    labels = dict(sorted((doubtful | sure).items()))
    for run in _runs(labels, sure):
        first, unsure = labels[run[0]], [index for index in run if index in doubtful]
        doubt = ""
        if first.style != "1.":  # a number alone on its line needs text on the next
            alone = [index for index in run if lines[index].text == labels[index].text]
            is_list = len(run) > 1 and all(
                index + 1 < len(lines) and index + 1 not in labels for index in alone
            )
        elif len(unsure) < len(run):
            # Each must have the same dot, with no space after it.
            dots = {typed[index].text[len(str(labels[index].value)) :][:2] for index in run}
            is_list = len({dot[:1] for dot in dots}) == 1 and not any(dot[1:].isspace() for dot in dots)
            doubt = NUMBER_MAY_BE_A_DIGIT if is_list else ""
        else:
            is_list = first.value == 1 and len(run) > 2
            doubt = NUMBER_MAY_BE_A_DIGIT if first.value == 1 and len(run) > 1 else ""
        for index in unsure:
            line = _with_label(lines[index], labels[index]) if is_list else lines[index]
            result[index] = line._replace(doubt=line.doubt or (doubt if cues.is_maths(line.text) else ""))
    return result


def _with_roman_labels(lines: Sequence[Line]) -> Iterator[Line]:
    """(i) is the ninth letter after (h), and else the first of (i), (ii). Likewise (v) after (iv)."""
    before: Label | None = None
    for line in lines:
        label = line.label
        name = label.text.strip("()（）.") if label and label.style == "a" else ""
        if (
            label
            and name in ROMAN
            and not (before and before.style == "a" and before.value + 1 == label.value)
        ):
            label = label._replace(style="i", value=ROMAN.index(name) + 1)
        before = label or before
        yield line._replace(label=label)


def _starts_next_item(first: Label | None, own: str, rest: str) -> bool:
    """Say whether what follows a wide space is another item. `own` is the text since the last such item."""
    label = read_label(rest)
    if label and label.kind == "number" and re.fullmatch(r"[\s_＿]{3,}", rest[len(label.text) :]):
        return True  # a numbered line for the answer, in the margin
    if first and label and label.kind != "bullet" and rest != label.text:
        return label.kind == "letter" or (label.style == first.style and label.value > first.value)
    if not cues.is_sum(own) or re.search(r"[-+−×÷*/(（]\Z", own):
        return False
    if own.endswith(("=", "＝")):  # the next is a sum only if it ends in the same way
        return bool(re.match(r"[\w(（]\S*+(?: \S++)*+(?<=[=＝])", rest))
    return bool(re.match(r"[(（]?[^\W_][\w.]*+ ?[-+−×÷*/＋－]", rest))


def _side_by_side(line: Line) -> list[Line]:
    """Split a line that has several labelled items, or several sums, with wide spaces between them."""
    if line.is_data or line.passed_over or len(line.text) > REACH:
        return [line]
    first = line.label or read_label(line.text)
    pieces, start = [], 0
    for space in _WIDE_SPACE.finditer(line.text):
        piece = line.text[start : space.start()]
        label = read_label(f"{piece} ")
        own = piece[len(label.text) :].strip() if label else piece
        if _starts_next_item(first, own, line.text[space.end() :]):
            pieces.append(piece)
            start = space.end()
    head, *rest = [*pieces, line.text[start:]]
    return [
        line._replace(text=head),
        *(Line(line.place, one, depth=line.depth, doubt=line.doubt) for one in rest),
    ]


def _with_first_part(line: Line) -> list[Line]:
    """Give the part in "2. (a) 3 + 4" a line of its own."""
    part = read_label(line.text) if line.label and line.label.kind == "number" else None
    is_part = part and line.label and part.style != line.label.style and part.style in ("a", "(1)", "①")
    if not part or not is_part:
        return [line]
    return [line._replace(text=""), _with_label(line._replace(after_gap=False, starts_problem=False), part)]


def with_labels(lines: Sequence[Line]) -> list[Line]:
    """Move each typed label out of its line's text. A line then has one item at most."""
    single = [piece for line in lines for piece in _side_by_side(line)]
    found = [read_label(line.text) if _may_have_label(line) else None for line in single]
    labelled = [
        _with_label(line, label) if label else line for line, label in zip(single, found, strict=True)
    ]
    pieces = [piece for line in _with_doubtful_labels(labelled, single) for piece in _with_first_part(line)]
    return [*_with_roman_labels(pieces)]
