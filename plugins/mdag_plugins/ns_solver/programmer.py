"""The programmer (section 3.1): the goal-driven tree decoder of Xie and Sun (2019).

A node's goal attends to the text and picks a token. An operator's first child gets its goal from
its parent; a later child also sees the embeddings of the subtrees before it. In training the tree
is known, so all nodes of one height, and then all of one depth, are computed together.

Shapes: B rows, T tokens, H hidden, N nodes, C choices (symbols, then quantities).
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from mdag_plugins.ns_solver.config import ENDING
from mdag_solvers.training.networks import Dense


class Forest(NamedTuple):
    """The nodes of a batch's trees, each in prefix order. All but `earlier` are [N]."""

    row: Tensor
    place: Tensor  # in its own tree
    token: Tensor
    slot: Tensor
    depth: Tensor
    height: Tensor
    parent: Tensor
    last: Tensor  # its last child
    earlier: Tensor  # [N, most]: the siblings before it, -1 where padded


def _siblings(subtrees: Tensor, earlier: Tensor) -> Tensor:
    return (functional.embedding(earlier.clamp(min=0), subtrees) * (earlier >= 0).unsqueeze(-1)).sum(1)


class Gate(nn.Module):
    """sigmoid(Ax) ⊙ tanh(Bx), normalised so that a deep node's signal is as strong as the root's."""

    def __init__(self, inputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.both, self.norm, self.dropout = (
            Dense(inputs, 2 * hidden),
            nn.LayerNorm(hidden),
            nn.Dropout(dropout),
        )

    def forward(self, *parts: Tensor) -> Tensor:
        gate, content = self.both(self.dropout(torch.cat(parts, -1))).chunk(2, -1)
        result: Tensor = self.norm((torch.sigmoid(gate) * torch.tanh(content)).float())
        return result


def embed_subtrees(merge: Gate, tokens: Tensor, forest: Forest) -> Tensor:
    """Return each node's subtree embedding from the tokens' embeddings [N, H], from the leaves up."""
    subtrees = tokens
    for height in range(1, int(forest.height.max()) + 1):
        nodes = (forest.height == height).nonzero()[:, 0]
        last = forest.last[nodes]
        merged = merge(tokens[nodes], _siblings(subtrees, forest.earlier[last]), subtrees[last])
        subtrees = subtrees.index_copy(0, nodes, merged)
    return subtrees


class Scorer(nn.Module):
    """Additive attention: v · tanh(A query + B item). `keys` is B, applied once for all queries."""

    def __init__(self, queries: int, hidden: int) -> None:
        super().__init__()
        self.query, self.keys = Dense(queries, hidden), Dense(hidden, hidden)
        self.v = nn.Parameter(torch.randn(hidden) * hidden**-0.5)

    def forward(self, query: Tensor, keys: Tensor) -> Tensor:
        energy = torch.tanh(self.query(query).unsqueeze(1) + keys)
        return (energy * self.v).sum(-1) if torch.onnx.is_in_onnx_export() else energy @ self.v


class Programmer(nn.Module):
    def __init__(self, symbols: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.symbols = nn.Parameter(torch.randn(symbols, hidden))
        self.slots = nn.Parameter(torch.randn(ENDING + 1, hidden) * 0.3)
        self.attention, self.choice = Scorer(hidden, hidden), Scorer(2 * hidden, hidden)
        self.left, self.left_goal = Gate(3 * hidden, hidden, dropout), Gate(hidden, hidden, dropout)
        self.right, self.right_goal = Gate(3 * hidden, hidden, dropout), Gate(2 * hidden, hidden, dropout)
        self.merge = Gate(3 * hidden, hidden, dropout)
        self.dropout = nn.Dropout(dropout)

    def table(self, quantities: Tensor) -> Tensor:
        """Return the problem's symbol table [B, C, H]. A quantity's embedding is its template's state."""
        return torch.cat([self.symbols.unsqueeze(0).expand(quantities.shape[0], -1, -1), quantities], 1)

    def first_goal(self, parent: Tensor) -> Tensor:
        """`parent` is [N, 3H]: its goal, its context and its token's embedding."""
        goal: Tensor = self.left_goal(self.left(parent))
        return goal

    def later_goal(self, parent: Tensor, slot: Tensor, before: Tensor) -> Tensor:
        goal: Tensor = self.right_goal(self.right(parent) + functional.embedding(slot, self.slots), before)
        return goal

    def look(self, goal: Tensor, states: Tensor, keys: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        """Return the goal and its context, [N, 2H]. `states` and `keys` are [N, T, H] or [1, T, H]."""
        weights = (self.attention(goal, keys) + bias).softmax(-1)
        return torch.cat([goal, (weights.unsqueeze(1) @ states)[:, 0].float()], -1)

    def forward(
        self, states: Tensor, bias: Tensor, goal: Tensor, table: Tensor, forest: Forest, accepted: Tensor
    ) -> Tensor:
        """Return every node's logits [N, C], given the true tokens above and before it.

        `accepted`, [N, C], marks each node's token and those of equal value.
        """
        count, shares = len(self.symbols), accepted / accepted.sum(1, keepdim=True)
        quantities = table[:, count:].index_select(0, forest.row)
        tokens = (shares[:, :count] @ self.symbols + (shares[:, None, count:] @ quantities)[:, 0]).float()
        keys = self.attention.keys(states)
        before = _siblings(embed_subtrees(self.merge, tokens, forest), forest.earlier)
        seen = tokens.new_zeros(len(tokens), 2 * tokens.shape[1])
        for depth in range(int(forest.depth.max()) + 1):
            nodes = (forest.depth == depth).nonzero()[:, 0]
            if depth:
                first, later = nodes[forest.slot[nodes] == 0], nodes[forest.slot[nodes] > 0]
                nodes = torch.cat([first, later])
                above = torch.cat([seen[forest.parent[nodes]], tokens[forest.parent[nodes]]], -1)
                goal = torch.cat(
                    [
                        self.first_goal(above[: len(first)]),
                        self.later_goal(above[len(first) :], forest.slot[later], before[later]),
                    ]
                )
            rows = forest.row[nodes]
            looked = self.look(
                goal.float(), states.index_select(0, rows), keys.index_select(0, rows), bias[rows]
            )
            seen = seen.index_copy(0, nodes, looked)
        seen = self.dropout(seen)
        choices = (
            self.choice.keys(self.symbols),
            self.choice.keys(table[:, count:]).index_select(0, forest.row),
        )
        return torch.cat([self.choice(seen, part) for part in choices], -1).float()
