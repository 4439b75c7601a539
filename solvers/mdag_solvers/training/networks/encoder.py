"""A BERT-style encoder, written out so that it takes any mask, a key-value cache and a solver's own tokens.

Attention is plain matmul and softmax: the fused kernel's bf16 backward pass is slow on CPUs.
Shapes: B rows, T tokens, P cached tokens, H hidden.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from mdag_solvers.neural.text import EncoderShape


def padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    """Return rows of whole numbers as one tensor, the shorter ones filled up."""
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], dtype=torch.long)


class Dense(nn.Module):
    """A linear layer stored as [in, out], so that an export uses the weight as it is named."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * inputs**-0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return x @ self.weight + self.bias
        return functional.linear(x, self.weight.T, self.bias)


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None, heads: int, size: int) -> Tensor:
    """Multi-head attention over [B, T, heads * size] tensors."""
    q, k, v = (x.reshape(x.shape[0], -1, heads, size).transpose(1, 2) for x in (query, key, value))
    scores = (q * size**-0.5) @ k.transpose(2, 3)
    weights: Tensor = (scores if bias is None else scores + bias.to(scores.dtype)).softmax(-1)
    return (weights @ v).transpose(1, 2).flatten(2)


class Layer(nn.Module):
    def __init__(self, shape: EncoderShape, dropout: float) -> None:
        super().__init__()
        self.heads, self.hidden = shape.heads, shape.hidden
        self.attention = Dense(shape.hidden, 3 * shape.hidden)  # query, key, value
        self.mix = Dense(shape.hidden, shape.hidden)
        self.mix_norm = nn.LayerNorm(shape.hidden, shape.epsilon)
        self.up = Dense(shape.hidden, shape.inner)
        self.down = Dense(shape.inner, shape.hidden)
        self.down_norm = nn.LayerNorm(shape.hidden, shape.epsilon)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, bias: Tensor | None, past: Tensor | None) -> tuple[Tensor, Tensor]:
        query, present = self.attention(x).split([self.hidden, 2 * self.hidden], -1)
        key, value = (present if past is None else torch.cat([past, present], 1)).split(self.hidden, -1)
        x = self.mix_norm(
            x + self.mix(attend(query, key, value, bias, self.heads, self.hidden // self.heads))
        )
        return self.down_norm(x + self.dropout(self.down(functional.gelu(self.up(x))))), present


class Encoder(nn.Module):
    """Ids from `shape.words` on are the solver's own tokens. The words' embeddings stay frozen."""

    def __init__(self, shape: EncoderShape, own_tokens: int, dropout: float) -> None:
        super().__init__()
        self.word_count = shape.words
        self.words = nn.Parameter(torch.zeros(shape.words, shape.hidden), requires_grad=False)
        self.own = nn.Parameter(torch.randn(own_tokens, shape.hidden) * 0.05)
        self.positions = nn.Parameter(torch.zeros(shape.positions, shape.hidden))
        self.norm = nn.LayerNorm(shape.hidden, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape, dropout) for _ in range(shape.layers))
        self.dropout = nn.Dropout(dropout)

    def forward(
        self,
        ids: Tensor,
        positions: Tensor,
        bias: Tensor | None,
        past: Tensor | None = None,
        traits: Tensor | None = None,
    ) -> tuple[Tensor, list[Tensor]]:
        """Return states [B, T, H] and each layer's new keys and values.

        `past` is [layers, 1, P, 2H]. `traits`, [B, T, H], are added to the embeddings.
        """
        words = functional.embedding(ids.clamp(max=self.word_count - 1), self.words)
        own = functional.embedding((ids - self.word_count).clamp(min=0), self.own)
        x = torch.where((ids < self.word_count).unsqueeze(-1), words, own)
        x = x if traits is None else x + traits
        x = self.dropout(self.norm(x + functional.embedding(positions, self.positions)))
        presents = []
        for number, layer in enumerate(self.layers):
            x, present = layer(x, bias, None if past is None else past[number])
            presents.append(present)
        return x, presents
