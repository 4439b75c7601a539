"""Opens a neural checkpoint, and runs its network's steps on numpy arrays: by ONNX where it can."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import numpy as np

from mdag import ModelError
from mdag_solvers.neural.text import EncoderShape
from mdag_solvers.plugin.checkpoint import Checkpoint
from mdag_solvers.support.cores import usable_cores

Array = np.ndarray[Any, Any]
Config = TypeVar("Config")
WEIGHTS_FILE = "model.safetensors"
ONNX = ".onnx"
_MOST_THREADS, _THREADS_FROM = 4, 50_000_000  # bytes; in a smaller network, threads do not pay


class Runtime(Protocol):
    def run(self, step: str, /, **inputs: Array) -> list[Array]:
        """Run one of a network's steps, with its arguments by name."""


class OnnxRuntime:
    def __init__(self, checkpoint: Checkpoint) -> None:
        # The library reads this once, as it loads. Its builds for Windows apps heed only the call.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()

        def session(content: bytes) -> Any:
            options = onnxruntime.SessionOptions()
            is_large = len(content) >= _THREADS_FROM
            options.intra_op_num_threads = min(usable_cores(), _MOST_THREADS) if is_large else 1
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # others need the cores
            options.log_severity_level = 3
            return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])

        contents = {name: checkpoint.read(name) for name in checkpoint.files if name.endswith(ONNX)}
        try:
            self._sessions = {name: session(content) for name, content in contents.items()}
        except Exception as error:  # its error classes share no base
            raise ModelError(f"can't load the model in {checkpoint.folder}: {error}") from error
        self._folder = checkpoint.folder

    def run(self, step: str, /, **inputs: Array) -> list[Array]:
        if step + ONNX not in self._sessions:
            raise ModelError(f"the model in {self._folder} has no {step}{ONNX}")
        return list(self._sessions[step + ONNX].run(None, inputs))


def load_runtime(checkpoint: Checkpoint, build: Callable[[], Any]) -> Runtime:
    """Return the runtime of a checkpoint. Only for float weights is `build` called, for an empty network."""
    if WEIGHTS_FILE not in checkpoint.files:
        return OnnxRuntime(checkpoint)
    try:
        from mdag_solvers.training.networks.weights import TorchRuntime, best_device, load_weights
    except ModuleNotFoundError as error:
        raise ModelError(
            f"the model in {checkpoint.folder} has float weights, which need {error.name}",
            hint="Install mdag's `train` extra, or train with --int8.",
        ) from error
    return TorchRuntime(load_weights(build(), checkpoint).to(best_device()))


def read_settings(checkpoint: Checkpoint, solver: str, version: int, config: Callable[..., Config]) -> Config:
    """Return a checkpoint's config as the class `config`, with any `encoder` as an EncoderShape."""
    where = f"the model in {checkpoint.folder}"
    if checkpoint.solver != solver:
        raise ModelError(f"{where} is for the solver {checkpoint.solver}, not {solver}")
    fields = dict(checkpoint.config)
    if (found := fields.pop("version", None)) != version:
        raise ModelError(f"{where} has {solver} format {found}", hint="Upgrade mdag.")
    try:
        if fields.get("encoder") is not None:
            fields["encoder"] = EncoderShape(**fields["encoder"])
        return config(**fields)
    except TypeError as error:
        raise ModelError(f"the settings of {where} are damaged: {error}") from error


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))
