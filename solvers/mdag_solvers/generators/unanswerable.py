"""Makes problems unanswerable, so that a model can learn to say so."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence

from mdag_solvers.generators.editing import SLOT, Story, read_story
from mdag_solvers.plugin import Example, Unanswerable
from mdag_solvers.quantities import RULES_VERSION, find_quantities

_NO_QUESTION, _UNRELATED_QUESTION = 0.2, 0.13  # the shares tried; the rest lose a fact
_VAGUE = ("some", "some", "several", "a few", "many", "a number of")


def _without_a_fact(story: Story, rng: random.Random) -> list[str] | None:
    """Blur a needed number, or drop its sentence. Dropping one term of a sum would leave a shorter sum."""
    if not story.needed:
        return None
    name = rng.choice(sorted(story.needed))
    slot, sentences = f"{{{name}}}", [*story.facts, story.question]
    if story.numbers[name][1] in (7, 12, 24, 60):  # it may be common knowledge
        return None
    steps = story.graph.operations
    is_factor = any(name in step.operands and step.operator in ("mul", "div") for step in steps)
    holder = next(sentence for sentence in sentences if slot in sentence)
    if (
        (is_factor or len(steps) == 1)
        and holder != story.question
        and len(story.facts) > 1
        and rng.random() < 0.6
    ):
        return [sentence for sentence in sentences if sentence != holder]
    if story.numbers[name][0].isdigit() and re.search(
        rf"(?<!\$)(?<!\$ ){re.escape(slot)} (?!times)[a-z]+s\b", holder
    ):
        return [sentence.replace(slot, rng.choice(_VAGUE)) for sentence in sentences]
    return None


def _words(text: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"[a-z]+", text.lower())}


def _with_an_unrelated_question(story: Story, other: Story) -> list[str] | None:
    """Ask another story's question, if this one never mentions the thing that it counts."""
    thing = re.match(r"How many (?:more )?([a-z]+s)\b", other.question)
    if thing is None or SLOT.search(other.question) or _words(thing[1]) & _words(story.example.text):
        return None
    return [*story.facts, other.question]


def make_unanswerable(
    examples: Sequence[Example], rng: random.Random, rules: int = RULES_VERSION
) -> Iterator[Unanswerable]:
    """Yield one text for each example that allows it: with no question, or with a fact missing."""
    stories = filter(None, (read_story(example, rules) for example in rng.sample(examples, len(examples))))
    previous = None
    for story in stories:
        draw, sentences = rng.random(), None
        if not (asks := draw >= _NO_QUESTION):
            sentences = list(story.facts)
        elif draw < 1 - _UNRELATED_QUESTION:
            sentences = _without_a_fact(story, rng)
        elif previous is not None:
            sentences = _with_an_unrelated_question(story, previous)
        previous = story
        if sentences and (quantities := find_quantities(text := story.fill(sentences), rules=rules)):
            yield Unanswerable(
                text=text, quantities=quantities, language="en", lacks="fact" if asks else "question"
            )
