"""GeDe as a solver: a problem in, token sequences out."""

from __future__ import annotations

from pathlib import Path

from mdag import DataError, ModelError
from mdag_plugins.gede.config import read_config
from mdag_plugins.gede.inputs import Inputs
from mdag_plugins.gede.runtime import ENCODER_FILE, TOKENIZER_FILE, OnnxRuntime, Runtime
from mdag_plugins.gede.search import Search
from mdag_solvers.plugin import Candidate, Problem, open_checkpoint


class GedeSolver:
    def __init__(self, inputs: Inputs, runtime: Runtime) -> None:
        self.inputs = inputs
        self.runtime = runtime

    def propose(self, problem: Problem) -> list[Candidate]:
        config = self.inputs.config
        if problem.language not in config.languages:
            raise DataError(
                f"the model was trained on {', '.join(config.languages)} text, and this is {problem.language}"
            )
        context = self.inputs.problem(problem.text, problem.quantities)
        grammar = config.grammar(problem.signatures, len(problem.quantities))
        return Search(self.runtime, self.inputs, grammar, problem.beam, problem.runs).run(context)


def load(model: str | Path) -> GedeSolver:
    """Load a checkpoint. An int8 one needs no torch."""
    checkpoint = open_checkpoint(model)
    config = read_config(checkpoint)
    inputs = Inputs(config, checkpoint.read(TOKENIZER_FILE).decode())
    if ENCODER_FILE in checkpoint.files:
        return GedeSolver(inputs, OnnxRuntime(checkpoint))
    try:
        from mdag_plugins.gede.torch_runtime import TorchRuntime, best_device, load_network
    except ModuleNotFoundError as error:
        raise ModelError(
            f"the model in {checkpoint.folder} has float weights, which need {error.name}",
            hint="Install mdag's `train` extra, or train with --int8.",
        ) from error
    return GedeSolver(inputs, TorchRuntime(load_network(checkpoint, config).to(best_device())))
