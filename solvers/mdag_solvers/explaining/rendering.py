"""Writes an explanation as plain text, Markdown, LaTeX or HTML. In each, users' text stays text."""

from __future__ import annotations

import html
import re
from collections.abc import Callable

from mdag_solvers.explaining.formulas import Formula
from mdag_solvers.explaining.outline import Explanation, Item
from mdag_solvers.explaining.phrases import Line, say

_LATEX = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "π": r"$\pi$",
    "≈": r"$\approx$",
    "−": "$-$",
    "√": r"$\surd$",
}


def _written(line: Line, words: Callable[[str], str], formula: Callable[[Formula], str]) -> str:
    """A control character becomes a space, so that a text can't steer a terminal or start a block."""
    return "".join(
        formula(part) if isinstance(part, Formula) else words(re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", part))
        for part in line
    )


def plain(line: Line) -> str:
    return _written(line, str, lambda formula: formula.text)


def _markdown(line: Line) -> str:
    return _written(
        line, lambda text: re.sub(r"[\\`*_\[\]<>$|&~#!]", r"\\\g<0>", text), lambda f: f"${f.latex.strip()}$"
    )


def _latex(line: Line) -> str:
    return _written(line, lambda text: text.translate(str.maketrans(_LATEX)), lambda f: f"${f.latex}$")


def _html(line: Line) -> str:
    return _written(line, html.escape, lambda formula: f"<math>{formula.mathml}</math>")


def _lines(item: Item, language: str) -> list[Line]:
    first, *rest = item.lines
    return [say("{}: {}", language, item.label, first) if item.label else first, *rest]


def to_text(explanation: Explanation) -> str:
    lines = [*map(plain, (explanation.answer, *explanation.notes))]
    for section in explanation.sections:
        lines.append(section.title + ("：" if explanation.language == "zh" else ":"))
        for item in section.items:
            first, *rest = map(plain, _lines(item, explanation.language))
            indent = "    " if item.label else "  "
            lines += [f"  {first}", *(indent + line for line in rest)]
    return "\n".join(lines)


def to_markdown(explanation: Explanation) -> str:
    problem = re.sub(
        r"^(\d*)([-+.)]) ", r"\1\\\2 ", _markdown((explanation.problem,)).strip()
    )  # or it is a list
    blocks = [f"> {problem}"] if problem else []
    blocks += [f"**{_markdown(explanation.answer).strip()}**", *map(_markdown, explanation.notes)]
    for section in explanation.sections:
        items = (
            "- " + "  \n  ".join(map(_markdown, _lines(item, explanation.language))) for item in section.items
        )
        blocks += [f"**{section.title}**", "\n".join(items)]
    return "\n\n".join(blocks)


def to_latex(explanation: Explanation) -> str:
    blocks = (
        [f"\\begin{{quote}}\n{_latex((explanation.problem,))}\n\\end{{quote}}"] if explanation.problem else []
    )
    blocks += [rf"\textbf{{{_latex(explanation.answer)}}}", *map(_latex, explanation.notes)]
    for section in explanation.sections:
        items = (
            "  \\item " + " \\newline\n    ".join(map(_latex, _lines(item, explanation.language)))
            for item in section.items
        )
        blocks.append(
            "\n".join([rf"\textbf{{{section.title}}}", r"\begin{itemize}", *items, r"\end{itemize}"])
        )
    return "\n\n".join(blocks)


def to_html(explanation: Explanation) -> str:
    """The `ignore` classes stop a notebook's MathJax from taking the text between two $ signs for maths."""
    blocks = [f"<blockquote>{_html((explanation.problem,))}</blockquote>"] if explanation.problem else []
    blocks.append(f"<p><strong>{_html(explanation.answer)}</strong></p>")
    blocks += (f"<p>{_html(note)}</p>" for note in explanation.notes)
    for section in explanation.sections:
        items = "".join(
            f"<li>{'<br>'.join(map(_html, _lines(item, explanation.language)))}</li>"
            for item in section.items
        )
        blocks.append(f"<p><strong>{section.title}</strong></p><ul>{items}</ul>")
    return f'<div lang="{explanation.language}" class="tex2jax_ignore mathjax_ignore">{"".join(blocks)}</div>'


FORMATS = {"text": to_text, "markdown": to_markdown, "latex": to_latex, "html": to_html}
