"""The dual task (section 3.2): from a tree back to the parts of speech of its problem.

None of this is needed to solve, so no checkpoint holds it. Sequences are [B, L], -1 where padded.
"""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from mdag_plugins.ns_solver.programmer import Forest, Gate, embed_subtrees
from mdag_plugins.ns_solver.readers import HIDDEN
from mdag_plugins.ns_solver.words import between, tagged
from mdag_solvers.plugin import Example
from mdag_solvers.training.networks import Dense, attend, padded

_END, _NUMBER, _OTHER = "[END]", "[NUMBER]", "eng"
_FUNCTION_WORDS = 40
_MODEL_BATCH, _MODEL_RATE, _MODEL_EPOCHS, _MODEL_STEPS = 64, 1e-2, 2, 60


class Tagger:
    """Gives a problem's parts of speech as numbers. The segmenter has one tag for all English words,
    so the commonest of those, mostly function words, each count as a part of speech."""

    def __init__(self, examples: Sequence[Example]) -> None:
        words = Counter(pair for example in examples for pair in self._pairs(example))
        latin = [word for (word, tag), _ in words.most_common() if tag == _OTHER][:_FUNCTION_WORDS]
        tags = dict.fromkeys([_OTHER, _END, *sorted({tag for _, tag in words})])
        self._tags = {tag: number for number, tag in enumerate(tags)}
        self._latin = {word: number for number, word in enumerate(latin, len(tags))}
        self.count = len(self._tags) + len(self._latin)

    @staticmethod
    def _pairs(example: Example) -> list[tuple[str, str]]:
        parts = between(example.text, example.quantities)
        return [*[pair for part in parts for pair in (("", _NUMBER), *tagged(part))][1:], ("", _END)]

    def __call__(self, example: Example) -> tuple[int, ...]:
        return tuple(self._latin.get(word, self._tags.get(tag, 0)) for word, tag in self._pairs(example))


def _shifted(sequences: Tensor) -> Tensor:
    """Return each token's predecessor plus one, and 0 for the first."""
    return functional.pad(sequences[:, :-1] + 1, (1, 0))


def sequence_log_prob(logits: Tensor, sequences: Tensor) -> Tensor:
    losses = functional.cross_entropy(
        logits.flatten(0, 1), sequences.flatten(), ignore_index=-1, reduction="none"
    )
    return -losses.view_as(sequences).sum(1)


class LanguageModel(nn.Module):
    """An LSTM for one of equation 4's marginal probabilities."""

    def __init__(self, tokens: int, hidden: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(tokens + 1, hidden)
        self.lstm = nn.LSTM(hidden, hidden, batch_first=True)
        self.out = Dense(hidden, tokens)

    def forward(self, sequences: Tensor) -> Tensor:
        states, _ = self.lstm(self.embedding(_shifted(sequences)))
        return sequence_log_prob(self.out(states).float(), sequences)

    def fit(self, sequences: Sequence[Sequence[int]]) -> None:
        """Learn the sequences, and then stay fixed."""
        ordered, rng = sorted(sequences, key=len), random.Random(0)
        batches = [padded(ordered[i : i + _MODEL_BATCH], -1) for i in range(0, len(ordered), _MODEL_BATCH)]
        epochs = max(_MODEL_EPOCHS, math.ceil(_MODEL_STEPS / max(len(batches), 1)))
        plan = [batch for _ in range(epochs) for batch in rng.sample(batches, len(batches))]
        optimiser = torch.optim.Adam(self.parameters(), _MODEL_RATE)
        for step, batch in enumerate(plan):
            optimiser.param_groups[0]["lr"] = _MODEL_RATE * (1 - step / len(plan))
            (-self(batch).mean()).backward()
            optimiser.step()
            optimiser.zero_grad()
        self.requires_grad_(False)


class TagWriter(nn.Module):
    """The tree encoder, which merges subtrees from the leaves up, and a GRU that attends to them."""

    def __init__(self, tokens: int, tags: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.tokens, self.merge = nn.Embedding(tokens, hidden), Gate(3 * hidden, hidden, dropout)
        self.tags, self.gru = nn.Embedding(tags + 1, hidden), nn.GRU(hidden, hidden, batch_first=True)
        self.query, self.join, self.out = (
            Dense(hidden, hidden),
            Dense(2 * hidden, hidden),
            Dense(hidden, tags),
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, forest: Forest, trees: Tensor, tags: Tensor) -> Tensor:
        """Return the logits of each tag, given the tree and the tags before it."""
        subtrees = embed_subtrees(self.merge, self.tokens(forest.token), forest)
        size = subtrees.shape[1]
        memory = subtrees.new_zeros(*trees.shape, size).index_put((forest.row, forest.place), subtrees)
        states, _ = self.gru(self.tags(_shifted(tags)), torch.tanh(memory[:, 0]).unsqueeze(0))
        bias = torch.where(trees >= 0, 0.0, HIDDEN)[:, None, None]
        joined = torch.cat([states, attend(self.query(states), memory, memory, bias, 1, size)], -1)
        logits: Tensor = self.out(self.dropout(torch.tanh(self.join(joined))))
        return logits.float()


class Dual(nn.Module):
    def __init__(self, tokens: int, tags: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.writer = TagWriter(tokens, tags, hidden, dropout)
        self.tree_model, self.tag_model = LanguageModel(tokens, hidden), LanguageModel(tags, hidden)
