"""Problems that start from a situation: its quantities and their relations first, and words last.

Any quantity may be asked for, from any facts that settle it, so one situation gives many questions,
and each label is right by construction. `bank/` holds the situations, which are model-written.
"""

from __future__ import annotations

import random
from collections.abc import Iterator

from mdag import EquationSet, MdagError, lower, parse_infix
from mdag_operators import execute
from mdag_solvers.generators.situations.bank_files import load_situations
from mdag_solvers.generators.situations.planning import make_plan
from mdag_solvers.generators.situations.situation import Situation
from mdag_solvers.generators.situations.wording import word_problem
from mdag_solvers.plugin.rows import Row

_TRIES = 12
_STORY_TOPICS = ("change", "combine", "compare", "groups", "sharing", "money", "percent", "rate", "everyday")


def make_problem(situation: Situation, rng: random.Random) -> Row | None:
    """Return one problem, or None if the draws gave none."""
    for _ in range(_TRIES):
        if (plan := make_plan(situation, rng)) is None or (values := situation.draw(rng)) is None:
            continue
        stated = [values[name] for name in plan.given]
        # Equal numbers would leave it open which of them the label means.
        if len({*stated, *plan.constants, 1}) < len(stated) + len({*plan.constants, 1}):
            continue
        label = plan.label(values)
        answers = tuple(
            values[name] * (100 if situation.variables[name].is_percent else 1) for name in plan.asked
        )
        try:
            if isinstance(program := parse_infix(label), EquationSet):
                lower(program)  # any other equations have no steps to learn
            found = {answer.name: answer.value for answer in execute(program).answers}
        except MdagError:
            continue
        if tuple(found[name] for name in plan.letters or found) == answers:
            text = word_problem(situation, plan, values, rng)
            return Row(text, label, answers, type=situation.topic, asked=plan.letters)
    return None


def generate_situations(rng: random.Random, *, stories: bool = False) -> Iterator[Row]:
    """Yield problems without end, going through all the situations before any comes again.

    With `stories`, only the topics of primary-school arithmetic are used.
    """
    situations = [item for item in load_situations() if not stories or item.topic in _STORY_TOPICS]
    while True:
        rng.shuffle(situations)
        yield from filter(None, (make_problem(situation, rng) for situation in situations))
