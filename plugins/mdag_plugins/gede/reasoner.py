"""Drives a runtime during decoding: keeps the reasoning state, and scores next tokens."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mdag_plugins.gede.config import Config
from mdag_plugins.gede.inputs import Context
from mdag_solvers.neural import Array, Runtime

Decode = Callable[[Array, Sequence[str]], tuple[Array, Array]]


class Memory(NamedTuple):
    """The reasoning state: features [T, 4H] of each token, and the encoder's keys and values."""

    features: Array
    cache: Array


class Reasoner:
    def __init__(self, runtime: Runtime, config: Config) -> None:
        self.runtime = runtime
        self.config = config

    def encode(self, context: Context, memory: Memory | None) -> Memory:
        """Re-encode: only the newest operation in `cached` mode, and everything in `full` mode."""
        shape = self.config.encoder
        if memory is None or self.config.mode == "full":
            empty = np.zeros((shape.layers, 1, 0, 2 * shape.hidden), np.float32)
            memory = Memory(np.zeros((0, 4 * shape.hidden), np.float32), empty)
        start = len(memory.features)
        features, present = self.runtime.run(
            "encoder",
            ids=np.array(context.ids[start:], np.int64),
            positions=np.arange(start, len(context.ids), dtype=np.int64),
            past=memory.cache,
        )
        return Memory(np.concatenate([memory.features, features]), np.concatenate([memory.cache, present], 2))

    def decoder(self, context: Context, memory: Memory) -> tuple[Array, Decode]:
        """Return the first hidden state [1, H] of the next operation, and a function from K hidden
        states and tokens to logits [K, V + M] and the next hidden states."""
        key, value, pointers, first = map(np.ascontiguousarray, np.split(memory.features, 4, 1))
        symbols, existing = len(self.config.symbols), len(context.markers)
        mentions = [(place, index) for place, index in context.mentions if index < existing]
        fixed = {
            "key": key,
            "value": value,
            "quantities": pointers[list(context.markers)],
            "mentions": pointers[[place for place, _ in mentions]],
        }

        def decode(hidden: Array, tokens: Sequence[str]) -> tuple[Array, Array]:
            previous = np.array([self.config.numbers[token] for token in tokens], np.int64)
            logits, hidden = self.runtime.run("decoder", **fixed, hidden=hidden, previous=previous)
            for column, (_, index) in enumerate(mentions, symbols + existing):
                logits[:, symbols + index] = np.logaddexp(logits[:, symbols + index], logits[:, column])
            return logits[:, : symbols + existing], hidden

        # [CLS] sees no operation in cached mode, so there the newest result's state starts the GRU.
        return np.tanh(first[[context.newest if self.config.mode == "cached" else 0]]), decode
