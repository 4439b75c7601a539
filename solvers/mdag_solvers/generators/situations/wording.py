"""Puts a planned problem into words, and varies how its sentences and numbers are written."""

from __future__ import annotations

import random
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from mdag.literals import format_literal
from mdag_solvers.generators.situations.planning import Plan
from mdag_solvers.generators.situations.situation import Situation, Variable

_PEOPLE = {
    (
        "she",
        "her",
        "her",
    ): """Ana Mia Zoe Priya Chloe Fatima Grace Hana Ines Julia Keiko Laura Maria Nina Olivia
    Rosa Sara Emma Amara Beth Carol Dana Elena Fiona Gwen Holly Irene Jenny Kate Lucy Megan Nadia Paula Rachel
    Sofia Tina Uma Vera Wendy Yara Alice Bianca Diane Mei Leila Molly Ruth Susan Tessa Mrs._Diaz Ms._Clark""",
    (
        "he",
        "his",
        "him",
    ): """Ben Carlos David Emil Frank George Hugo Ivan Jack Kofi Leo Marco Noah Omar Paul Raj
    Sam Tom John Mike Adam Brian Colin Derek Ethan Felix Greg Henry Isaac Jamal Kevin Luis Martin Nick Oscar
    Peter Ryan Steve Tariq Victor Wei Yusuf Zach Andre Diego Fred Harry Kenji Tim Mr._Park Mr._Evans""",
}
_NAMES = [(name.replace("_", " "), *forms) for forms, names in _PEOPLE.items() for name in names.split()]
_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty"""
_COUNTS = _WORDS.split()
_PARTS = {3: "third", 4: "fourth", 5: "fifth", 6: "sixth", 7: "seventh", 8: "eighth", 9: "ninth", 10: "tenth"}
_PERSON = re.compile(r"\{([PQR])[.}]")
_QUESTION = re.compile(r"(?:How|What)\b[^.?,]*\?")
_LISTABLE = re.compile(
    r"([^\d#$.,;:]+ [^\d#$.,;:]+ )"  # the words before the number
    r"(\$?\d+(?:\.\d+)? (?!more|fewer|less|times|percent|of )(?:(?! and )[^.,;:])+)\."
)
_PLACE = re.compile(r" (?:in|on|at|from|for|to) .+")
_COMMON_START = re.compile(r"[{#$]|(?:The|A|An|Each|Every|There|It|They|One|All|His|Her|Their|You|We)\b")


def pick_wording(text: str, rng: random.Random) -> str:
    """Take one alternative of each [a|b], from the innermost out."""
    while "[" in text:
        text, count = re.subn(r"\[([^][]*)\]", lambda match: rng.choice(match[1].split("|")), text)
        if not count:
            raise ValueError(f"a bracket is not closed in {text!r}")
    return " ".join(text.split())


def draw_slots(situation: Situation, rng: random.Random) -> dict[str, str]:
    """Choose the people, and one option of each of the situation's `words`."""
    slots: dict[str, str] = {}
    for person, forms in zip("PQR", rng.sample(_NAMES, 3), strict=True):
        slots.update(zip((person, f"{person}.he", f"{person}.his", f"{person}.him"), forms, strict=True))
    for slot, options in (situation.words or {}).items():
        first, *others = rng.choice(options).split("/")
        slots |= {slot: first} | {f"{slot}.{number}": word for number, word in enumerate(others, 2)}
    return slots


def fill_slots(text: str, slots: Mapping[str, str]) -> str:
    return re.sub(r"\{([\w.]+)\}", lambda match: slots[match[1]], text)


def _stated(variable: Variable, value: Fraction, in_words: bool, rng: random.Random) -> str:
    text = pick_wording(variable.say, rng)
    number = format_literal(value * 100 if variable.is_percent else value)
    if variable.is_fraction and value.denominator > 1:
        whole, part = divmod(value, 1)
        number = f"{whole} {part}" if whole else str(part)
        if in_words and not whole and value.denominator in (2, *_PARTS):
            name = _PARTS.get(value.denominator, "half") + ("s" if value.numerator > 1 else "")
            number = _COUNTS[value.numerator] + rng.choice(" -") + name
    elif "$#" in text:
        number += "0" if number[-2:-1] == "." else ""
    elif value == 2 and "# times as" in text and rng.random() < 0.8:
        return text.replace("# times", "twice")
    elif in_words and value.denominator == 1 and value <= 20 and not re.search(r"#[%°:/\w]|:#", text):
        number = _COUNTS[int(value)]
    if value >= 1000 and value.denominator == 1 and rng.random() < 0.5:
        number = f"{int(value):,}"
    return text.replace("#", number)


def _lower(sentence: str) -> str:
    return sentence if sentence[0] == "{" else sentence[0].lower() + sentence[1:]


def _is_clause(sentence: str) -> bool:
    return bool(_COMMON_START.match(sentence) or sentence[0].isdigit()) and not re.search(
        r"[.,;:?!] ", sentence
    )


def _listed(facts: Sequence[str], is_ordered: bool, rng: random.Random) -> list[str]:
    """Make one sentence of facts that agree up to their numbers: "Ana has 5 cats, 2 fish and 3 dogs"."""
    groups: list[tuple[str, list[str]]] = []
    for fact in facts:
        parts = _LISTABLE.fullmatch(fact)
        start, item = parts.groups() if parts else ("", fact)
        same = [items for other, items in groups[-1 if is_ordered else 0 :] if start and other == start]
        if same and rng.random() < 0.7:
            same[0].append(item)
        else:
            groups.append((start, [item]))
    sentences = []
    for start, items in groups:
        if (
            len(items) > 1
            and (place := _PLACE.search(items[-1]))
            and all(i.endswith(place[0]) for i in items)
        ):
            items = [*(item.removesuffix(place[0]) for item in items[:-1]), items[-1]]  # said once, for all
        *others, last = items
        listed = f"{', '.join(others)} and {last}" if others else last
        sentences.append(f"{start}{listed}." if start else listed)
    return sentences


def _carelessly_typed(text: str, rng: random.Random) -> str:
    if rng.random() < 0.25:
        text = re.sub(
            r"\$(\d+(?:[.,]\d+)*)(?![\d%])", rng.choice((r"\1 dollars", r"\1 dollars", r"$ \1")), text
        )
    if rng.random() < 0.15:  # a condition that is left as a sentence, or runs into the question
        gap = rng.choice((". ", " "))
        text = re.sub(r"(If [^.,?]+), (how|what)", lambda m: m[1] + gap + m[2].capitalize(), text)
    if rng.random() < 0.04:
        text = text.lower()
    return text.rstrip("?.") if rng.random() < 0.04 else text


def _with_pronouns(sentences: Sequence[str], rng: random.Random) -> list[str]:
    """Use he or she for the last sentence's subject; in a story of one person, also inside a sentence."""
    result, subject = [], None
    is_alone = len({person for sentence in sentences for person in _PERSON.findall(sentence)}) == 1
    for sentence in sentences:
        people = _PERSON.findall(sentence)
        if subject and set(people) == {subject} and rng.random() < 0.65:
            before = r"^|(?<=Then )|(?<=Now )|(?<=does )|(?<=did )|(?<=will )|(?<=can )" if is_alone else "^"
            sentence = re.sub(rf"(?:{before})\{{{subject}\}}(?= (?!and ))", f"{{{subject}.he}}", sentence)
        subject = people[0] if len(set(people)) == 1 else subject if is_alone else None
        if re.search(r"\}'s|\.his\}", sentence):  # after "Noah's cat", "he" may be the cat
            subject = None
        result.append(sentence)
    return result


def _arranged(facts: Sequence[str], question: str, rng: random.Random) -> list[str]:
    """Join some facts with "and", and put some into the question."""
    sentences: list[str] = []
    for fact in facts:
        last = sentences[-1] if sentences else ""
        if (
            last
            and _is_clause(last)
            and _is_clause(fact)
            and " and " not in last + fact
            and rng.random() < 0.25
        ):
            sentences[-1] = f"{last[:-1]}{rng.choice((' and', ' and', ', and'))} {_lower(fact)}"
        else:
            sentences.append(fact)
    if _QUESTION.fullmatch(question) and _is_clause(sentences[-1]) and (draw := rng.random()) < 0.3:
        fact = _lower(sentences.pop())[:-1]
        is_last = draw < 0.06 and ".he}" not in question
        question = f"{question[:-1]} if {fact}?" if is_last else f"If {fact}, {_lower(question)}"
    return [*sentences, question]


def word_problem(situation: Situation, plan: Plan, values: Mapping[str, Fraction], rng: random.Random) -> str:
    facts, words_share = [], rng.choice((0, 0, 0, 0.2, 0.7))
    for name in situation.ancestry([*plan.given, *plan.asked]):
        variable = situation.variables[name]
        facts.append(pick_wording(variable.tell, rng))
        if name in plan.given:
            facts.append(_stated(variable, values[name], rng.random() < words_share, rng))
        else:
            facts.append(pick_wording(variable.hint, rng))
    if not situation.ordered and rng.random() < 0.6:
        rng.shuffle(facts)
    question = pick_wording(
        (situation.together or {}).get(plan.asked) or situation.variables[plan.asked[0]].ask, rng
    )
    intro = pick_wording(situation.intro, rng)
    facts = _listed([*filter(None, dict.fromkeys(facts))], situation.ordered, rng)
    *told, question = _with_pronouns([*filter(None, (intro, *facts)), question], rng)
    sentences = [told[0], *_arranged(told[1:], question, rng)] if intro else _arranged(told, question, rng)

    slots = draw_slots(situation, rng)
    filled = (fill_slots(sentence, slots) for sentence in sentences)
    text = " ".join(sentence[0].upper() + sentence[1:] for sentence in filled)
    text = re.sub(
        r"(\ba|^A|(?<=[.?!] )A) (?=[aeio](?!ne|uro)|u(?!ni|s)|hour|\$?(?:8|1[18]\b))", r"\1n ", text
    )
    return _carelessly_typed(text, rng)
