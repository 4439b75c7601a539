"""Reads the lines of a Markdown worksheet.

markdown-it finds the blocks. Its inline rules are not used, since they would take the signs out of 3*4*5
and the backslashes out of LaTeX.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mdag_solvers.worksheets.documents.grids import table_lines
from mdag_solvers.worksheets.documents.lines import INDENT, Label, Line, check_length, with_plain_spaces

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_IMAGE = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|<(?:img|svg)\b[^<>]*>", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n|[ -] .*\n)+---\n")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_TAGS = "b|i|u|em|strong|span|div|p|center|font|small|details|summary|hr|h[1-6]|sub|ins|mark"
_INLINE: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\A\[[ xX]\] ", ""),
    (r"~~[^~]+~~", ""),
    (r"\[([^\[\]]+)\]\((?:https?:|[./#])[^()]*\)", r"\1"),
    (r"(?<!`)`++([^`]+)`+", r"\1"),
    (r"(?<![\d)*\\])\*\*\*?(?=[^\s*])((?:[^*]|\*(?!\*)){1,500}?)(?<=\S)\*\*\*?", r"\1"),
    (r"(?<![A-Za-z\d)*\\])\*(?=[^\s*])([^*]+)(?<=\S)\*(?![A-Za-z\d(*])", r"\1"),
    (r"(?<![\w\\])(__?)(?=[^\W_])([^_]+)(?<=\S)\1(?!\w)", r"\2"),
    (r"(?i)<sup>(\d+)</sup>(?:/|⁄|&frasl;)<sub>(\d+)</sub>", r"\\frac{\1}{\2}"),
    (r"(?i)(?<=\d)<sub>", "_"),
    (r"(?i)<sup>([^<>]*)</sup>", r"^(\1)"),
    (r"\^\((?:st|nd|rd|th)\)", lambda match: match[0][2:-1]),
    (r"\^\(([23])\)", lambda match: "²³"[int(match[1]) - 2]),
    (rf"(?i)</?(?:{_TAGS})(?: +[\w-]+=[^<>]*)? ?/?>", ""),
    (r"\\([*_#.+|>`-])|\\\Z", r"\1"),
    (r"\\\$(?=\d)", lambda match: "$" if "$" not in match.string.replace("\\$", "") else match[0]),
    (r"&#?\w{1,10};", lambda match: html.unescape(match[0])),
]


def _plain(text: str) -> str:
    """Take the marks of emphasis, links and HTML out of a line.

    >>> _plain("**1.** What is *half* of 3*4*5?")
    '1. What is half of 3*4*5?'
    """
    for pattern, new in _INLINE:
        text = re.sub(pattern, new, text)
    return with_plain_spaces(text).strip()


def _lines(content: str, first: int, depth: int) -> list[Line]:
    lines: list[Line] = []
    for number, source in enumerate(content.split("\n"), first + 1):
        for piece in re.split(r"(?i)<br ?/?>", source):
            text, pictures = _IMAGE.subn("", piece)
            is_bold = bool(re.fullmatch(r"\*\*[^*]+[^*.?。？]\*\*", text.strip()))
            if (text := _plain(text)) or pictures:
                place = f"line {number}"
                lines.append(Line(place, text, None, depth, not lines, is_bold, has_picture=bool(pictures)))
    return lines


@dataclass
class _List:
    """Gives out the labels of a list. Typed numbers stand, unless they are all the same."""

    first: str = ""
    count: int = 0

    def label(self, item: SyntaxTreeNode) -> Label:
        if not item.info:
            return Label("•", "bullet", "•")
        self.first = self.first or item.info
        value = int(item.info) + (self.count if item.info == self.first else 0)
        self.count += 1
        return Label(f"{value}{item.markup}", "number", f"1{item.markup}", value)


def _list_lines(node: SyntaxTreeNode, depth: int) -> Iterator[Line]:
    labels = _List()
    for item in node.children:
        label = labels.label(item)
        lines = [line for child in item.children for line in _block_lines(child, depth + INDENT)]
        if not lines or lines[0].label or lines[0].is_data:
            lines.insert(0, Line(f"line {_start(item) + 1}", ""))
        is_lettered = label.kind == "bullet" and re.match(r"\(?[A-Za-z\d]{1,3}[.)] ", lines[0].text)
        yield lines[0]._replace(label=None if is_lettered else label, depth=depth, is_heading=False)
        yield from lines[1:]


def _start(node: SyntaxTreeNode) -> int:
    return node.map[0] if node.map else 0


def _block_lines(node: SyntaxTreeNode, depth: int) -> Iterator[Line]:
    if node.type in ("ordered_list", "bullet_list"):
        yield from _list_lines(node, depth)
    elif node.type == "table":
        rows = [row for section in node.children for row in section.children]
        yield from table_lines(
            [[_lines(cell.children[0].content, _start(row), depth) for cell in row.children] for row in rows]
        )
    elif node.type == "heading":
        lines = _lines(node.children[0].content, _start(node), depth)
        # A rule right below a paragraph makes a heading of all its lines.
        yield from (line._replace(is_heading=len(lines) == 1) for line in lines)
    elif node.type in ("inline", "fence", "code_block", "html_block"):
        content = re.sub(
            r"(?s)\$\$\n(.*?)\n\$\$", lambda match: "$$" + match[1].replace("\n", " ") + "$$", node.content
        )
        yield from _lines(content, _start(node) + (node.type == "fence"), depth)
    else:
        for child in node.children:
            yield from _block_lines(child, depth)


def markdown_lines(text: str) -> list[Line]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    check_length(sum(bool(line.strip()) for line in text.split("\n")))
    lines = []
    if front := _FRONT_MATTER.match(text):
        lines.append(Line("line 1", front[0].strip("-\n"), passed_over="the file's settings"))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text)
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"], ignoreInvalid=True)
    return [*lines, *_block_lines(SyntaxTreeNode(parser.parse(text)), 0)]
