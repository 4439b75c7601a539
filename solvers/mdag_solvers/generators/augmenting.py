"""Varies real problems: other questions from their working, other orders, and numbers of no use."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from mdag_operators import Registry, execute
from mdag_solvers.generators.editing import SLOT, Story, capitalised, read_story
from mdag_solvers.plugin import Example
from mdag_solvers.plugin.rows import Row
from mdag_solvers.quantities import RULES_VERSION

_THINGS = """buttons stamps pebbles spoons candles ribbons magnets envelopes erasers shells keys towels
napkins batteries straws combs whistles postcards feathers bookmarks"""
_NAMES = "Ana Ben Priya Kofi Elena Marco Grace Omar Nina Victor Leila Hugo Tessa Ivan Molly Kenji"
_NO_THING = re.compile(
    r"(?:dollar|cent|mile|hour|minute|second|day|week|month|year|inche|pound|ounce|cup|gallon|lit[er]+|yard"
    r"|\w*met[er]+|\w*gram|time|piece|item|thing|object|point|degree)s"
)
_ASKED_THING = re.compile(r"How many (?:more )?([a-z]+s) (?:does|did|do|are|were|will|would|has|have|can)\b")
_OWNER = re.compile(r"([A-Z][a-z]+) (?:has|had|[a-z]+ed|bought|found|sold|made|ate|grew|read) \$? ?\{")
# Words that tie a sentence to those before it, or to a moment.
_DEPENDENT = re.compile(
    r"\b(?:he|she|they|it|its|his|her|their|him|them|then|now|later|after\w*|before|next|first|also|another"
    r"|other|rest|remaining|left|more|but|so|this|that|these|those|finally|however|again|still|initially"
    r"|originally|already|gave|gives|too|same|additional|extra|each|total|the)\b",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:he|she|they|it|his|her|their|him|them|these|those|this|that)\b", re.IGNORECASE)


def _lowered(sentence: str, story: Story) -> str:
    """Lower a first word that is no name."""
    first = sentence.partition(" ")[0]
    is_word = first in ("The", "There", "A", "An", "Each", "Every", "He", "She", "They", "It", "His", "Her")
    return (
        first.lower() + sentence[len(first) :]
        if is_word or f" {first.lower()} " in story.example.text
        else sentence
    )


def with_side_question(story: Story, row: Row, registry: Registry, rng: random.Random) -> Example | None:
    """Ask for a value on the way to the answer, in the words of the row's own working."""
    if not row.findings or SLOT.search(story.question):
        return None
    values = execute(story.graph, registry).values
    sentence, value = rng.choice(row.findings)
    results = [name for step in story.graph.operations for name in step.outputs if values[name] == value]
    if len(results) != 1 or results[0] in story.graph.answer:
        return None
    question = re.sub(r"#(?= [a-z])", "how many", sentence.replace("$#", "how much"))
    if "#" in question or question.count(" ") < 5:  # too vague to name one value
        return None
    return story.retold([*story.facts, capitalised(question.rstrip(". ")) + "?"], results)


def reordered(story: Story, rng: random.Random) -> Example | None:
    """Swap two facts that stand alone, or move the last fact into the question."""
    facts, question = list(story.facts), story.question
    free = [i for i in range(len(facts) - 1) if not _DEPENDENT.search(f"{facts[i]} {facts[i + 1]}")]
    free = [i for i in free if facts[i].split()[1:2] == facts[i + 1].split()[1:2]]  # one verb, so one moment
    if free:
        place = rng.choice(free)
        facts[place : place + 2] = facts[place + 1], facts[place]
        return story.retold([*facts, question])
    if "," in facts[-1] or " if " in f" {facts[-1].lower()} {question}" or not question.endswith("?"):
        return None
    if re.match(r"(?:Then|Now|Later|But|However|So|After)\b", facts[-1]):
        return None
    last = _lowered(facts.pop(), story).rstrip(".! ")
    if rng.random() < 0.6 and (facts or not _PRONOUN.search(question)):
        return story.retold([*facts, f"{question.rstrip('? ')} if {last}?"])
    return story.retold([*facts, f"If {last}, {question[0].lower()}{question[1:]}"])


def with_distractor(story: Story, rng: random.Random) -> Example | None:
    """Say one fact again with another number: of another thing than is asked for, or of another person."""
    text, thing = story.example.text, _ASKED_THING.match(story.question)
    copies = []
    for place, fact in enumerate(story.facts):
        if len(slots := SLOT.findall(fact)) != 1 or not story.numbers[slots[0]][0].isdigit():
            continue
        copy = SLOT.sub("{spare}", fact)
        if thing and not _NO_THING.fullmatch(thing[1]) and re.search(rf"\}} (?:more )?{thing[1]}\b", fact):
            copies.append((place, copy.replace(thing[1], other := rng.choice(_THINGS.split())), other))
        owner = _OWNER.match(fact)
        if owner and f" {owner[1]} " in story.question and not _DEPENDENT.search(fact):
            copies.append((-1, copy.replace(owner[1], other := rng.choice(_NAMES.split())), other))
    fresh = [(place, copy) for place, copy, other in copies if other not in text]
    number = rng.randint(2, 99)
    if not fresh or any(value == number for _, value in story.numbers.values()):
        return None
    place, copy = rng.choice(fresh)
    # A copy goes where no pronoun can be taken to mean it.
    sentences = [*story.facts, story.question]
    near = range(len(sentences)) if place < 0 else (place, place + 1)
    spots = [i for i in near if i == 0 or not _PRONOUN.search(sentences[i]) or i == place]
    sentences.insert(rng.choice(spots or [place]), copy)
    return story._replace(numbers=story.numbers | {"spare": (str(number), Fraction(number))}).retold(
        sentences
    )


def augment(
    sources: Sequence[tuple[Row, Example]], registry: Registry, rng: random.Random, rules: int = RULES_VERSION
) -> Iterator[tuple[Row, Example]]:
    """Yield new problems, each with its source's row, until a pass over the sources gives none."""
    stories = [(row, story) for row, example in sources if (story := read_story(example, rules))]
    seen, count = {example.text for _, example in sources}, -1
    while count < len(seen):
        count = len(seen)
        rng.shuffle(stories)
        for row, story in stories:
            example = (
                with_side_question(story, row, registry, rng)
                or with_distractor(story, rng)
                or (reordered(story, rng) if rng.random() < 0.25 else None)
            )
            if example and example.text not in seen:
                seen.add(example.text)
                yield row, example
