"""What the search needs of a network, and the ONNX runtime that provides it without torch."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np

from mdag import ModelError
from mdag_solvers.plugin import Checkpoint

Array = np.ndarray[Any, Any]
ENCODER_FILE, DECODER_FILE, WEIGHTS_FILE, TOKENIZER_FILE = (
    "encoder.onnx",
    "decoder.onnx",
    "model.safetensors",
    "tokenizer.json",
)


class Runtime(Protocol):
    """Runs `EncodeStep` and `DecodeStep` on numpy arrays, by their arguments' names."""

    def encode(self, **inputs: Array) -> list[Array]: ...

    def decode(self, **inputs: Array) -> list[Array]: ...


class OnnxRuntime:
    def __init__(self, checkpoint: Checkpoint) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the matrices are too small for threads to pay
        options.log_severity_level = 3
        contents = [checkpoint.read(name) for name in (ENCODER_FILE, DECODER_FILE)]
        try:
            self._encoder, self._decoder = (
                onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
                for content in contents
            )
        except Exception as error:  # its error classes share no base
            raise ModelError(f"can't load the model in {checkpoint.folder}: {error}") from error

    def encode(self, **inputs: Array) -> list[Array]:
        return list(self._encoder.run(None, inputs))

    def decode(self, **inputs: Array) -> list[Array]:
        return list(self._decoder.run(None, inputs))
