"""The plug-in API for building, saving and loading a neural solver's network in torch."""

from mdag_solvers.training.networks.encoder import Dense, Encoder, attend, padded
from mdag_solvers.training.networks.export import Step
from mdag_solvers.training.networks.pretrained import Pretrained, load_pretrained
from mdag_solvers.training.networks.vocabulary import cut_merges
from mdag_solvers.training.networks.weights import TorchRuntime, load_weights, weight_files

__all__ = [
    "Dense",
    "Encoder",
    "Pretrained",
    "Step",
    "TorchRuntime",
    "attend",
    "cut_merges",
    "load_pretrained",
    "load_weights",
    "padded",
    "weight_files",
]
