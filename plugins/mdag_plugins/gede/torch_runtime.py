"""Loads a checkpoint into torch, and runs the network for the search."""

from __future__ import annotations

import safetensors.torch
import torch

from mdag import ModelError
from mdag_plugins.gede.config import Config
from mdag_plugins.gede.network import DecodeStep, EncodeStep, Network
from mdag_plugins.gede.runtime import DECODER_FILE, ENCODER_FILE, WEIGHTS_FILE, Array
from mdag_solvers.plugin import Checkpoint


def load_network(checkpoint: Checkpoint, config: Config) -> Network:
    """Return the network of a float or an int8 checkpoint."""
    if WEIGHTS_FILE in checkpoint.files:
        weights = safetensors.torch.load(checkpoint.read(WEIGHTS_FILE))
    else:
        from mdag_plugins.gede.export import read_weights

        weights = read_weights(checkpoint.read(ENCODER_FILE)) | read_weights(checkpoint.read(DECODER_FILE))
    network = Network(config)
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise ModelError(f"the weights in {checkpoint.folder} do not fit its settings: {error}") from error
    return network.eval()


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class TorchRuntime:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._encoder, self._decoder = EncodeStep(network), DecodeStep(network)

    @torch.no_grad()
    def _run(self, step: torch.nn.Module, inputs: dict[str, Array]) -> list[Array]:
        device = self._network.encoder.own.device
        outputs = step(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})
        return [output.cpu().numpy() for output in outputs]

    def encode(self, **inputs: Array) -> list[Array]:
        return self._run(self._encoder, inputs)

    def decode(self, **inputs: Array) -> list[Array]:
        return self._run(self._decoder, inputs)
