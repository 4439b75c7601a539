"""Shows a float GeDe model the true operations so far, and scores its guess at the next, on unseen wordings.

Usage: python tests/benchmarks/next_operation.py MODEL TRAIN_FILE DEV_FILE
"""

import statistics
import sys
from collections import defaultdict
from contextlib import suppress

import torch

from mdag import MdagError
from mdag_plugins.gede import targets
from mdag_plugins.gede.config import read_config
from mdag_plugins.gede.inputs import Inputs
from mdag_plugins.gede.network import Network
from mdag_solvers import Host
from mdag_solvers.datasets.overlap import Wordings
from mdag_solvers.datasets.reading import read_files
from mdag_solvers.neural import TOKENIZER_FILE
from mdag_solvers.plugin import open_checkpoint
from mdag_solvers.training.corpus import gather
from mdag_solvers.training.networks import load_weights
from mdag_solvers.training.settings import Settings


def with_operands_hidden(view, inputs):
    """Put the constant 1 for each operand that is appended to the text, after `result [=] operator`."""
    ids, one = list(view.context.ids), inputs.config.encoder.words + inputs.config.numbers["1"]
    for start, end in zip(view.starts[1:], [*view.starts[2:], len(ids)], strict=False):
        ids[start + 3 : end] = [one] * (end - start - 3)
    return view._replace(context=view.context._replace(ids=tuple(ids)))


@torch.no_grad()
def guesses(network, view, inputs):
    """Return, for each operation, the likeliest token in each of its places."""
    batch = targets.collate([view], inputs)
    del batch["targets"]
    likeliest = network.logits(**batch)[0].argmax(-1).tolist()
    return [tuple(tokens[: len(true)]) for tokens, true in zip(likeliest, view.operations, strict=True)]


def outcomes(network, example, inputs, signatures):
    """Yield what is scored, and whether the model got it right."""
    (view,) = targets.views(example, inputs, signatures)
    first_result = len(inputs.config.symbols) + len(example.quantities)
    first, *later = guesses(network, view, inputs)
    blind = guesses(network, with_operands_hidden(view, inputs), inputs)[1:]
    yield "The first operation", first == view.operations[0]
    yield "The whole program", (first, *later) == view.operations
    for guess, blind_guess, true in zip(later, blind, view.operations[1:], strict=True):
        yield "A later operation", guess == true
        yield "A later operation, with the appended operands hidden", blind_guess == true
        for token, true_token in zip(guess, true, strict=True):
            if true_token >= first_result:
                yield "An operand that is an earlier result", token == true_token


def main(model, train_file, dev_file):
    host, checkpoint = Host(discover=False), open_checkpoint(model)
    config = read_config(checkpoint)
    network = load_weights(Network(config), checkpoint).eval()
    inputs = Inputs(config, checkpoint.read(TOKENIZER_FILE).decode())
    seen = Wordings([row.text for row in read_files([train_file], host.formats.values())])
    rows = [row for row in read_files([dev_file], host.formats.values()) if seen.likeness(row.text) is None]
    scores = defaultdict(list)
    for _, example in gather(Settings(dev_share=0), host, given=rows).examples:
        with suppress(MdagError):  # a label that the model can't write
            for name, is_right in outcomes(network, example, inputs, host.operators.signatures):
                scores[name].append(is_right)
    for name, hits in scores.items():
        print(name, len(hits), f"{statistics.mean(hits):.1%}", sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
