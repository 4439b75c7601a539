"""Takes the options off a multiple-choice question."""

from __future__ import annotations

import re

from mdag_solvers.question.cues import ASKS
from mdag_solvers.question.labels import labelled_runs
from mdag_solvers.question.passage import Passage
from mdag_solvers.question.tidying import tidied

_NO_NUMBER = re.compile(
    r"\b(?:none|neither|cannot|can't|not enough|all of)\b|无法|不能|都不|以上|不确定", re.I
)
_WORD = re.compile(r"[A-Za-z]{2,}|[\u4e00-\u9fff]{1,2}")
_MOST_WORDS = 4
_INSTRUCTION = re.compile(
    r"(?i)(?:circle|choose|select|pick|tick|mark) the (?:right|correct|best) (?:answer|option|one)[.:]?"
    r"|\b(?:options|choices|answer choices):\s*\Z|选项:\s*\Z"
)
_WHICH = re.compile(
    r"(?i)\bwhich (?:one )?of (?:the following|these)(?: (?:numbers|values))?(?= is\b| equals\b)"
)
# These ask for an answer to each item, as in "Work out (a) 3 + 4 (b) 5 × 6 (c) 7 - 2".
_NO_STORY = re.compile(r"\D*\Z|.*\b(?:each|following|these|in|of|for|to|when|if|after):?\Z", re.I | re.S)


def _is_option(text: str) -> bool:
    if _NO_NUMBER.search(text):
        return True
    has_number = re.search(r"[\dπ½¼¾⅓⅔零一二两三四五六七八九十半]|\b(?:noon|midnight)\b", text)
    return bool(has_number) and len(_WORD.findall(text)) <= _MOST_WORDS and not ASKS.search(text)


def split_options(passage: Passage) -> tuple[Passage, dict[str, str]]:
    """Return the question, and the text of each option by its label in capitals."""
    for stem, items in labelled_runs(passage):
        first = next(iter(items))
        texts = {label.upper(): tidied(item).text.strip(",;，；。 ") for label, item in items.items()}
        if first not in "aA" or not stem.text or not all(map(_is_option, texts.values())):
            continue
        asks = bool(ASKS.search(stem.text) or re.search(r"\(\s*\)|__|=\s*\??\Z", stem.text))
        if len(items) == 2 and not (first == "A" and asks):
            continue
        if first == "a" and _NO_STORY.match(stem.text) and not stem.text.endswith("?"):
            continue
        return _as_question(stem.sub(_INSTRUCTION, "").strip()), texts
    return passage, {}


def _as_question(stem: Passage) -> Passage:
    """A stem such as "Each child gets" is finished by its options, so it needs a question word."""
    stem = stem.sub(_WHICH, "what")
    blank = r"\(\s*\)|_{2,}"
    if stem.is_chinese:
        return stem.sub(rf"(?<=[?。])\s*(?:{blank})\Z", "").sub(
            rf"(?<![=+×÷-])(?:{blank})(?![=+×÷-])", "多少"
        )
    if ASKS.search(stem.text) or "=" in stem.text:
        return stem
    if re.search(blank, stem.text):
        return stem.sub(blank, "how many").strip(". ") + "?"
    stem = stem.strip(":. ")
    if re.search(r"\b(?:is|equals|equal to)\Z", stem.text):
        return stem + " what?"
    return stem + " how many?" if re.search("[a-z]{2}", stem.text) else stem
