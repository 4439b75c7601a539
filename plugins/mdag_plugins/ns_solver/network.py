"""The network that a checkpoint holds: reader, programmer, and the number and constant predictors.

Shapes: B rows, T tokens, M quantities, H hidden, C choices (symbols, then quantities), K beams.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from mdag_plugins.ns_solver.config import LACKS, LOCATIONS, ROOT, Config
from mdag_plugins.ns_solver.inputs import trait_count
from mdag_plugins.ns_solver.programmer import Programmer
from mdag_plugins.ns_solver.readers import GruReader, PretrainedReader, mean_state, take
from mdag_solvers.training.networks import Dense, Step

_RARE = -3.0  # the first bias of a prediction that is seldom true


def _predictor(hidden: int, outputs: int) -> Dense:
    layer = Dense(hidden, outputs)
    nn.init.constant_(layer.bias, _RARE)
    layer.weight.data.mul_(0.1)
    return layer


class Network(nn.Module):
    def __init__(self, config: Config, dropout: float = 0.0) -> None:
        super().__init__()
        self.hidden, shape = config.hidden, config.encoder
        self.reader = PretrainedReader(shape, config.hidden, dropout) if shape else GruReader(config, dropout)
        self.traits = nn.Embedding(trait_count(config), self.reader.width)
        nn.init.normal_(self.traits.weight, std=0.015 if shape else 0.2)
        self.programmer = Programmer(len(config.symbols), config.hidden, dropout)
        sizes = (
            {"count": config.max_quantities + 1, "locations": LOCATIONS} if config.predicts_numbers else {}
        )
        sizes |= {"constants": len(config.constants)} if config.predicts_constants else {}
        sizes |= {"lacks": len(LACKS)} if config.refuses else {}
        self.predictors = nn.ModuleDict(
            {name: _predictor(config.hidden, size) for name, size in sizes.items()}
        )

    def read(
        self, ids: Tensor, real: Tensor, markers: Tensor, traits: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, dict[str, Tensor]]:
        """Return states [B, T, H], the first goal [B, H], the table [B, C, H] and the predictors' logits.

        ids, real: [B, T]; markers: [B, M], -1 where padded; traits: [B, M, 3].
        """
        is_at = torch.arange(ids.shape[1], device=ids.device)[None, :, None] == markers[:, None]
        states, goal = self.reader(ids, real, is_at.float() @ self.traits(traits).sum(2))
        mean = mean_state(states, real)
        predictions = {name: predictor(mean).float() for name, predictor in self.predictors.items()}
        return states, goal, self.programmer.table(take(states, markers.clamp(min=0))), predictions

    def forward(self, *, ids: Tensor, markers: Tensor, traits: Tensor, **_trees: Tensor) -> Tensor:
        """Read a training batch, so that an int8 export can see the reader's activations."""
        return self.read(ids.clamp(min=0), ids >= 0, markers, traits)[0]

    def encode(self, ids: Tensor, markers: Tensor, traits: Tensor) -> tuple[Tensor, ...]:
        """Decoding: read one problem. Returns the first goal [1, H], `expand`'s `states`, `keys` and
        `choices`, the symbol table [C, H], and then each predictor's logits."""
        ids = ids.unsqueeze(0)
        states, goal, table, predictions = self.read(ids, ids >= 0, markers.unsqueeze(0), traits.unsqueeze(0))
        keys, choices = self.programmer.attention.keys(states), self.programmer.choice.keys(table)
        return goal, states[0], keys[0], choices[0], table[0], *predictions.values()

    def expand(
        self, states: Tensor, keys: Tensor, choices: Tensor, parent: Tensor, slot: Tensor, before: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Decoding: return the logits [K, C] of K beams' next node, and its goal and context [K, 2H].

        parent: [K, 3H]; slot: [K]; before: [K, H], the earlier siblings' subtrees or the root's goal.
        """
        programmer, kind = self.programmer, slot.unsqueeze(1)
        later = programmer.later_goal(parent, slot.clamp(min=0), before)
        goal = torch.where(kind == ROOT, before, torch.where(kind == 0, programmer.first_goal(parent), later))
        seen = programmer.look(goal, states.unsqueeze(0), keys.unsqueeze(0))
        return programmer.choice(seen, choices), seen

    def merge(self, operator: Tensor, before: Tensor, last: Tensor) -> tuple[Tensor]:
        """Decoding: embed a finished subtree from its operator and its children, each [K, H]."""
        return (self.programmer.merge(operator, before, last),)

    def steps(self) -> dict[str, Step]:
        def rows(count: int, width: int = 1) -> Tensor:
            return torch.zeros(count, width * self.hidden)

        text = {"ids": torch.zeros(5).long(), "markers": torch.arange(2), "traits": torch.zeros(2, 3).long()}
        node = {"states": rows(5), "keys": rows(5), "choices": rows(4)}
        node |= {"parent": rows(2, 3), "slot": torch.arange(2), "before": rows(2)}
        return {
            "reader": Step(
                self.encode, text, ("goal", "states", "keys", "choices", "table", *self.predictors)
            ),
            "programmer": Step(self.expand, node, ("logits", "seen"), {"logits": (0, 1)}),
            "merger": Step(
                self.merge, {name: rows(2) for name in ("operator", "before", "last")}, ("subtree",)
            ),
        }
