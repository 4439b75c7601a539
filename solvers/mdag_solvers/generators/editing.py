"""Takes a labelled problem apart into sentences, and puts edited ones together with the label still true."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from mdag import Graph, Input, Operation, remove_dead_steps
from mdag.builder import renamed
from mdag.rewrites.simplifying import operand_order
from mdag_solvers.plugin import Example
from mdag_solvers.quantities import RULES_VERSION, find_quantities

SLOT = re.compile(r"\{(\w+)\}")
_BOUNDARY = re.compile(r"(?<=[.?!])(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bDr\.)\s+(?=[A-Z{$])")
_QUESTION = re.compile(r"(?:How|What|Find|Calculate)\b[^,]*")
_CONDITION = re.compile(r"If ([^,]+?) ?, (?:then )?((?:how|what)\b[^,]*)")


class Story(NamedTuple):
    """A problem whose numbers are slots, such as `{q0}`. `numbers` has each one's text and value.

    `rules` is the version of the quantity rules that found them.
    """

    example: Example
    graph: Graph
    facts: tuple[str, ...]
    question: str
    numbers: dict[str, tuple[str, Fraction]]
    rules: int

    @property
    def needed(self) -> set[str]:
        """The quantities that the label uses."""
        return {name for name in self.numbers if any(name in s.operands for s in self.graph.operations)}

    def fill(self, sentences: Sequence[str]) -> str:
        return SLOT.sub(lambda slot: self.numbers[slot[1]][0], " ".join(sentences))

    def retold(self, sentences: Sequence[str], answer: Sequence[str] = ()) -> Example | None:
        """Return the example in these sentences, or None if their numbers do not read as they should."""
        text, slots = self.fill(sentences), SLOT.findall(" ".join(sentences))
        quantities = find_quantities(text, rules=self.rules)
        graph = remove_dead_steps(
            Graph(self.graph.inputs, self.graph.operations, answer or self.graph.answer)
        )
        if [q.value for q in quantities] != [self.numbers[slot][1] for slot in slots]:
            return None
        if not self._replace(graph=graph).needed <= {*slots} or not graph.operations:
            return None
        graph = Graph([Input(slot, self.numbers[slot][1]) for slot in slots], graph.operations, graph.answer)
        graph = renamed(graph, {name: f"q{index}" for index, name in enumerate(graph.names)})
        steps = (  # in the order that alignment gives, so that a solver has one target to learn
            Operation(s.operator, sorted(s.operands, key=operand_order), s.outputs)
            if s.operator in ("add", "mul")
            else s
            for s in graph.operations
        )
        graph = Graph(graph.inputs, steps, graph.answer)
        return replace(self.example, text=text, quantities=quantities, program=graph, graph=graph)


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def read_story(example: Example, rules: int = RULES_VERSION) -> Story | None:
    """Return the story of an English problem that has facts and then one plain question."""
    text = example.text
    if example.graph is None or example.language != "en" or {*"{}"} & {*text}:
        return None
    for quantity in reversed(example.quantities):
        text = f"{text[: quantity.start]}{{{quantity.name}}}{text[quantity.end :]}"
    *facts, question = _BOUNDARY.split(" ".join(text.split()))
    if parts := _CONDITION.fullmatch(question):
        facts, question = [*facts, f"{capitalised(parts[1])}."], capitalised(parts[2])
    asks_early = any("?" in fact or _QUESTION.match(fact) for fact in facts)
    if not facts or asks_early or not _QUESTION.fullmatch(question):
        return None
    numbers = {quantity.name: (quantity.text, quantity.value) for quantity in example.quantities}
    return Story(example, example.graph, tuple(facts), question, numbers, rules)
