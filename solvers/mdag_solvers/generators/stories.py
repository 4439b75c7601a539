"""Generates problems from the model-written stories in `story_bank/`.

A story is a line of JSON: `facts`, `questions` (each a text, its label and perhaps the unknowns
asked for) and `numbers` (a range, with an optional step, for each of {a} to {f}). `[x|y]` picks a
wording, and {P}, {Q} and {R} are names. `shuffle` lets the facts come in any order, and
`"whole": false` allows fractional answers from whole numbers.
"""

from __future__ import annotations

import json
import random
import re
from collections.abc import Iterator
from fractions import Fraction
from importlib.resources import files
from typing import Any

from mdag import DomainError, EquationSet, LimitError, parse_infix
from mdag.literals import format_literal
from mdag_operators import Execution, execute
from mdag_operators.values import to_fraction
from mdag_solvers.plugin.rows import Row

_WOMEN = "Ana Mia Zoe Priya Chloe Fatima Grace Hana Ines Julia Keiko Laura Maria Nina Olivia Rosa Sara Emma"
_MEN = "Ben Carlos David Emil Frank George Hugo Ivan Jack Kofi Leo Marco Noah Omar Paul Raj Sam Tom John Mike"
_DRAWS = 400
_PLACEHOLDER = re.compile(r"\{(\w)\}")


def load_stories() -> list[tuple[str, dict[str, Any]]]:
    """Return each story with its topic."""
    paths = sorted((files(__package__) / "story_bank").iterdir(), key=lambda path: path.name)
    return [
        (path.name.removesuffix(".jsonl"), json.loads(line))
        for path in paths
        for line in path.read_text("utf-8").splitlines()
    ]


def generate_stories(rng: random.Random) -> Iterator[Row]:
    """Yield problems without end, going through all the questions before any comes again."""
    questions = [
        (topic, story, question) for topic, story in load_stories() for question in story["questions"]
    ]
    while True:
        rng.shuffle(questions)
        yield from filter(None, (tell(*question, rng) for question in questions))


def pick_wording(text: str, rng: random.Random) -> str:
    """Take one alternative of each [a|b], from the innermost out."""
    while "[" in text:
        text, count = re.subn(r"\[([^][]*)\]", lambda match: rng.choice(match[1].split("|")), text)
        if not count:
            raise ValueError(f"a bracket is not closed in {text!r}")
    return " ".join(text.split())


def tell(topic: str, story: dict[str, Any], question: list[str], rng: random.Random) -> Row | None:
    """Word one question with numbers that make sense, or return None if none were drawn."""
    wording, formula, *rest = question
    asked = tuple(rest[0].replace(" ", "").split(",")) if rest else ()
    facts = rng.sample(story["facts"], len(story["facts"])) if story.get("shuffle") else story["facts"]
    text = pick_wording(" ".join([*facts, wording]), rng)
    letters = [name for name in _PLACEHOLDER.findall(text) if name in story["numbers"]]
    for _ in range(_DRAWS):
        numbers = {letter: _draw(story["numbers"][letter], rng) for letter in letters}
        if len(set(numbers.values())) < len(numbers):
            continue
        words = {letter: format_literal(number) for letter, number in numbers.items()}
        label = re.sub(r"\b[a-f]\b", lambda m: words[m[0]], formula)  # noqa: B023
        program = parse_infix(label)
        if isinstance(program, EquationSet):
            program = EquationSet((), program.unknowns, program.equations, asked)
        try:
            run = execute(program)
        except (DomainError, LimitError):
            continue
        if _makes_sense(run, story.get("whole", True) and all(n.denominator == 1 for n in numbers.values())):
            words |= {"P": rng.choice(_WOMEN.split()), "Q": rng.choice(_MEN.split())}
            words["R"] = rng.choice(
                [name for name in f"{_WOMEN} {_MEN}".split() if name not in words.values()]
            )
            text = re.sub(r"(\$\d+\.\d)\b", r"\g<1>0", _PLACEHOLDER.sub(lambda m: words[m[1]], text))  # noqa: B023
            answers = tuple(to_fraction(answer.value) for answer in run.answers)
            return Row(" ".join(text.split()), label, answers, type=topic, asked=asked)
    return None


def _draw(bounds: list[float], rng: random.Random) -> Fraction:
    low, high, step = (Fraction(str(bound)) for bound in (*bounds, 1)[:3])
    return low + step * rng.randint(0, (high - low) // step)


def _makes_sense(run: Execution, whole: bool) -> bool:
    results = [answer.value for row in run.solutions or [run.answers] for answer in row]
    if whole and not all(to_fraction(value).denominator == 1 for value in results):
        return False
    if not run.solutions:
        results += (value for step in run.steps for value in step.results)
    return all(to_fraction(value) > 0 for value in results)
