"""The problem reader (section 3.1): a two-layer BiGRU, or a pretrained encoder.

Both map ids [B, T], which of them are real [B, T], and the templates' traits [B, T, E] to each
token's state [B, T, H] and the first goal [B, H].
"""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from mdag_plugins.ns_solver.config import Config
from mdag_plugins.ns_solver.inputs import FORMS
from mdag_solvers.neural import EncoderShape
from mdag_solvers.training.networks import Dense, Encoder

HIDDEN = -1e9


def take(table: Tensor, index: Tensor) -> Tensor:
    """Return table[b, index[b, i]] for a table [B, T, H]."""
    return table.gather(1, index.unsqueeze(-1).expand(-1, -1, table.shape[-1]))


def mean_state(states: Tensor, real: Tensor) -> Tensor:
    weights = real.unsqueeze(-1).to(states.dtype)
    return (states * weights).sum(1) / weights.sum(1)


class GruReader(nn.Module):
    """Each direction is a GRU of its own, and the backward one reads each row mirrored. So padding
    always comes last, which spares packed sequences and their slow backward pass."""

    def __init__(self, config: Config, dropout: float) -> None:
        super().__init__()
        self.width = config.embedding
        self.words = nn.Parameter(torch.randn(config.words + len(FORMS), self.width) * 0.5)
        sizes = (self.width, 2 * config.hidden)
        self.forwards = nn.ModuleList(nn.GRU(size, config.hidden, batch_first=True) for size in sizes)
        self.backwards = nn.ModuleList(nn.GRU(size, config.hidden, batch_first=True) for size in sizes)
        self.dropout = nn.Dropout(dropout)

    def forward(self, ids: Tensor, real: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        last = real.long().sum(1, keepdim=True) - 1
        mirror = (last - torch.arange(ids.shape[1], device=ids.device)).clamp(min=0)
        x = functional.embedding(ids, self.words) + traits
        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            x = self.dropout(x)
            forwards, backwards = ahead(x)[0], take(back(take(x, mirror))[0], mirror)
            x = torch.cat([forwards, backwards], -1)
        return forwards + backwards, take(forwards, last)[:, 0] + backwards[:, 0]


class PretrainedReader(nn.Module):
    def __init__(self, shape: EncoderShape, hidden: int, dropout: float) -> None:
        super().__init__()
        self.width = shape.hidden
        self.encoder = Encoder(shape, len(FORMS), dropout)
        self.project = Dense(shape.hidden, hidden)
        self.norm = nn.LayerNorm(hidden)

    def forward(self, ids: Tensor, real: Tensor, traits: Tensor) -> tuple[Tensor, Tensor]:
        bias = torch.where(real, 0.0, HIDDEN)[:, None, None]
        positions = torch.arange(ids.shape[1], device=ids.device)
        states = self.norm(self.project(self.encoder(ids, positions, bias, traits=traits)[0]))
        return states, states[:, 0]
