"""Saves a network, loads it back into torch, and runs it for a search.

A network is a torch module whose `steps()` returns what decoding calls, each a `Step` by name.
"""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, TypeVar

import safetensors.torch
import torch

from mdag import ModelError
from mdag_solvers.neural.runtime import ONNX, WEIGHTS_FILE, Array
from mdag_solvers.plugin.checkpoint import Checkpoint
from mdag_solvers.training.networks.encoder import Dense
from mdag_solvers.training.networks.export import damping, export, read_weights

Network = TypeVar("Network", bound=torch.nn.Module)


@torch.no_grad()
def _dampings(network: Any, batches: Iterable[Mapping[str, torch.Tensor]]) -> dict[str, Array]:
    names = {layer: f"{name}.weight" for name, layer in network.named_modules() if isinstance(layer, Dense)}
    peaks: dict[str, torch.Tensor] = {}

    def record(layer: Any, inputs: tuple[torch.Tensor, ...]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[names[layer]] = peak.maximum(peaks.get(names[layer], peak))

    with ExitStack() as hooks:
        for layer in names:
            hooks.enter_context(layer.register_forward_pre_hook(record))
        for batch in batches:
            network.eval()(**batch)
    return {name: damping(peak.numpy()) for name, peak in peaks.items()}


def weight_files(
    network: Any, *, int8: bool, samples: Iterable[Mapping[str, torch.Tensor]] = ()
) -> dict[str, bytes]:
    """Return a network's files for a checkpoint: float weights, or one ONNX file a step.

    A few `samples`, each a training batch, make the int8 form more accurate.
    """
    network = copy.deepcopy(network).cpu()
    if not int8:
        return {WEIGHTS_FILE: safetensors.torch.save(network.state_dict())}
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    dampings = _dampings(network, samples)
    return {name + ONNX: export(step, weights, dampings) for name, step in network.steps().items()}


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
