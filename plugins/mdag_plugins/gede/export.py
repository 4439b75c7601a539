"""Exports the network as int8 ONNX, and reads such a file's weights back by name."""

from __future__ import annotations

import io
import warnings

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from mdag_plugins.gede.config import Config
from mdag_plugins.gede.network import DecodeStep, EncodeStep, Network
from mdag_plugins.gede.runtime import DECODER_FILE, ENCODER_FILE, Array

_SCALE = ":scale"
_WORDS = "encoder.words"
_MATRIX_LEVELS = 64  # with more, 8-bit products overflow on x86 processors that lack VNNI
_NEAR_LEVELS = 0.22  # the mean distance to a level; 0.25 for weights that were never rounded


def export(network: Network, config: Config) -> dict[str, bytes]:
    """Return the encoder's and the decoder's files."""
    size, layers = config.encoder.hidden, config.encoder.layers
    states = {"key": 5, "value": 5, "quantities": 3, "mentions": 4, "hidden": 2}
    encoder = _trace(
        EncodeStep(network),
        {"ids": torch.arange(3), "positions": torch.arange(3), "past": torch.zeros(layers, 1, 2, 2 * size)},
        ["features", "present"],
    )
    decoder = _trace(
        DecodeStep(network),
        {name: torch.zeros(rows, size) for name, rows in states.items()} | {"previous": torch.arange(2)},
        ["logits", "next_hidden"],
    )
    weights = {name: tensor.detach().numpy() for name, tensor in network.state_dict().items()}
    return {ENCODER_FILE: _quantise(encoder, weights), DECODER_FILE: _quantise(decoder, weights)}


def _trace(step: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str]) -> onnx.ModelProto:
    """Trace a step with its weights as named inputs, so that none is renamed or merged."""
    file = io.BytesIO()
    axes = {name: {2 if name in ("past", "present") else 0: f"{name}_length"} for name in [*inputs, *outputs]}
    axes.get("logits", {})[1] = "tokens"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            step.eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            export_params=False,
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def _rounded(values: Array) -> Array:
    """Round to the nearest level, unless that would undo a fine-tuning.

    Weights that began as int8 still lie close to their old levels, and would snap back to them.
    Rounding those up or down at random, in proportion, keeps their changes on average.
    """
    nearest = np.round(values)
    if np.abs(values - nearest).mean() > _NEAR_LEVELS:
        return nearest
    return np.asarray(np.floor(values + np.random.default_rng(0).random(values.shape)))


def _int8(name: str, weight: Array, axis: int, levels: int) -> list[onnx.TensorProto]:
    scale = np.maximum(np.abs(weight).max(axis=axis, keepdims=True), 1e-12) / levels
    whole = np.clip(_rounded(weight / scale), -levels, levels).astype(np.int8)
    return [
        numpy_helper.from_array(whole, name),
        numpy_helper.from_array(scale if axis else scale[0], name + _SCALE),
    ]


def _quantise(model: onnx.ModelProto, weights: dict[str, Array]) -> bytes:
    """Store the weights: matrices in int8 with a scale a column, word embeddings with one a row."""
    graph = model.graph
    nodes, stored = [], {}
    for node in graph.node:
        if node.op_type == "MatMul" and (name := node.input[1]) in weights:
            stored[name] = _int8(name, weights[name], 0, _MATRIX_LEVELS)
            operands = [node.input[0], name, name + _SCALE]
            nodes.append(
                helper.make_node("DynamicQuantizeMatMul", operands, node.output, domain="com.microsoft")
            )
        elif node.op_type == "Gather" and node.input[0] == _WORDS:
            stored[_WORDS] = _int8(_WORDS, weights[_WORDS], 1, 127)
            nodes += [
                helper.make_node("Gather", node.input, ["word_levels"]),
                helper.make_node("Gather", [_WORDS + _SCALE, node.input[1]], ["word_scales"]),
                helper.make_node("Cast", ["word_levels"], ["word_floats"], to=onnx.TensorProto.FLOAT),
                helper.make_node("Mul", ["word_floats", "word_scales"], node.output),
            ]
        else:
            nodes.append(node)
    for name in dict.fromkeys(name for node in graph.node for name in node.input if name in weights):
        graph.initializer.extend(stored.get(name) or [numpy_helper.from_array(weights[name], name)])
    inputs = [item for item in graph.input if item.name not in weights]
    quantised = helper.make_graph(nodes, "gede", inputs, graph.output, graph.initializer)
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    content: bytes = helper.make_model(
        quantised, opset_imports=opsets, ir_version=model.ir_version
    ).SerializeToString()
    return content


def read_weights(content: bytes) -> dict[str, torch.Tensor]:
    """Return an exported file's weights as floats, under their names in the network."""
    arrays = {
        item.name: numpy_helper.to_array(item) for item in onnx.load_from_string(content).graph.initializer
    }
    return {
        name: torch.from_numpy(array.astype(np.float32) * arrays.get(name + _SCALE, np.float32(1)))
        for name, array in arrays.items()
        if not name.endswith(_SCALE)
    }
