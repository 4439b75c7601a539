"""Saves a network, loads it back into torch, and runs it for a search.

A network is a torch module whose `steps()` returns what decoding calls, each a `Step` by name.
"""

from __future__ import annotations

import copy
from typing import Any, TypeVar

import safetensors.torch
import torch

from mdag import ModelError
from mdag_solvers.checkpoint import Checkpoint
from mdag_solvers.neural.runtime import ONNX, WEIGHTS_FILE, Array
from mdag_solvers.training.networks.export import export, read_weights

Network = TypeVar("Network", bound=torch.nn.Module)


def weight_files(network: Any, *, int8: bool) -> dict[str, bytes]:
    """Return a network's files for a checkpoint: float weights, or one ONNX file a step."""
    network = copy.deepcopy(network).cpu()
    if not int8:
        return {WEIGHTS_FILE: safetensors.torch.save(network.state_dict())}
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    return {name + ONNX: export(step, weights) for name, step in network.steps().items()}


def load_weights(network: Network, checkpoint: Checkpoint) -> Network:
    """Fill a network from a float or an int8 checkpoint, and return it ready to solve."""
    weights: dict[str, torch.Tensor] = {}
    for name in checkpoint.files:
        if name == WEIGHTS_FILE or name.endswith(ONNX):
            weights |= (safetensors.torch.load if name == WEIGHTS_FILE else read_weights)(
                checkpoint.read(name)
            )
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise ModelError(f"the weights in {checkpoint.folder} do not fit its settings: {error}") from error
    return network.eval()


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class TorchRuntime:
    """Runs a network's steps with its present weights."""

    def __init__(self, network: Any) -> None:
        self._network, self._steps = network, network.steps()

    @torch.no_grad()
    def run(self, step: str, /, **inputs: Array) -> list[Array]:
        device = next(self._network.parameters()).device
        tensors = {name: torch.from_numpy(array).to(device) for name, array in inputs.items()}
        return [output.cpu().numpy() for output in self._steps[step].function(**tensors)]
