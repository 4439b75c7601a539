"""Counts how many of a local language model's first replies are valid programs, over generated problems.

Usage: python tests/benchmarks/llm_validity.py [MODEL]
"""

import random
import sys
from collections import Counter
from itertools import islice

from mdag import MdagError, StepsGrammar
from mdag_operators import Registry
from mdag_plugins.llm.language import CONSTANTS, grammar_of, read_reply
from mdag_plugins.llm.local import LocalModel
from mdag_plugins.llm.prompt import conversation
from mdag_solvers import find_quantities
from mdag_solvers.generators.situations import generate_situations
from mdag_solvers.solving.asking import make_problem


def main(name="HuggingFaceTB/SmolLM2-135M-Instruct"):
    model, registry, counts = LocalModel(name), Registry(), Counter()
    for row in islice(generate_situations(random.Random(0), stories=True), 200):
        problem, _ = make_problem(row.text, find_quantities(row.text), registry, 1)
        size = len(problem.quantities)
        reply = model.complete(conversation(problem), grammar_of(problem.signatures, size))
        counts.update(replies=1, ended=not reply.is_cut)
        try:
            candidate = read_reply(reply.text, problem)
            StepsGrammar(problem.signatures, size, constants=CONSTANTS).validate(candidate.tokens)
        except MdagError as error:
            print(reply.text, error, sep="\n")
            continue
        counts.update(
            valid=1,
            ran=problem.runs(candidate),
            right=problem.answers(candidate) == row.answers,
            sure=reply.log_prob > -0.693,
        )
    print(dict(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
