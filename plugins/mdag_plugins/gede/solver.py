"""GeDe as a solver: a problem in, token sequences out."""

from __future__ import annotations

from pathlib import Path

from mdag_plugins.gede.config import read_config
from mdag_plugins.gede.inputs import Inputs
from mdag_plugins.gede.search import Search
from mdag_solvers.neural import TOKENIZER_FILE, Runtime, check_problem, load_runtime
from mdag_solvers.plugin import Candidate, Problem, open_checkpoint


class GedeSolver:
    def __init__(self, inputs: Inputs, runtime: Runtime) -> None:
        self.inputs = inputs
        self.runtime = runtime

    def propose(self, problem: Problem) -> list[Candidate]:
        config = self.inputs.config
        check_problem(problem, config.languages, config.max_quantities)
        context = self.inputs.problem(problem.text, problem.quantities)
        grammar = config.grammar(problem.signatures, len(problem.quantities))
        return Search(self.runtime, self.inputs, grammar, problem.beam, problem.runs).run(context)


def load(model: str | Path) -> GedeSolver:
    """Load a checkpoint. An int8 one needs no torch."""
    checkpoint = open_checkpoint(model)
    config = read_config(checkpoint)

    def build() -> object:
        from mdag_plugins.gede.network import Network

        return Network(config)

    return GedeSolver(
        Inputs(config, checkpoint.read(TOKENIZER_FILE).decode()), load_runtime(checkpoint, build)
    )
