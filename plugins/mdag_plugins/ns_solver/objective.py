"""The training objective (equations 5 and 7): the programmer's loss, and each task that is on."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from mdag_plugins.ns_solver import losses
from mdag_plugins.ns_solver.config import LOCATIONS
from mdag_plugins.ns_solver.duality import Dual, sequence_log_prob
from mdag_plugins.ns_solver.network import Network
from mdag_plugins.ns_solver.options import Options
from mdag_plugins.ns_solver.programmer import Forest
from mdag_plugins.ns_solver.readers import HIDDEN, mean_state

# Equation 7 trains weights of its own, and Adam ignores its scale. But the whole gradient is clipped as one,
# and at full scale this part is the longest, so that it would set the size of the solver's steps.
_TAG_SCALE = 0.01


class Objective(nn.Module):
    def __init__(self, network: Network, dual: Dual | None, options: Options) -> None:
        super().__init__()
        self.network, self.dual, self.options = network, dual, options
        self.weights = {
            "count": options.numbers_weight,
            "locations": options.numbers_weight,
            "consistency": options.consistency_weight,
            "duality": options.duality_weight,
            "tags": _TAG_SCALE,
            "tag_duality": _TAG_SCALE * options.tag_duality_weight,
            "tag_consistency": _TAG_SCALE * options.tag_consistency_weight,
        }

    def terms(
        self,
        *,
        ids: Tensor,
        markers: Tensor,
        traits: Tensor,
        accepted: Tensor,
        constants: Tensor,
        trees: Tensor,
        tags: Tensor,
        lacks: Tensor,
        **nodes: Tensor,
    ) -> dict[str, Tensor]:
        """Return each loss by name, one value a row, before its weight. See `targets.collate`."""
        network, forest, real = self.network, Forest(**nodes), ids >= 0
        states, goal, table, predictions = network.read(ids.clamp(min=0), real, markers, traits)
        logits = network.programmer(states, torch.where(real, 0.0, HIDDEN), goal, table, forest, accepted)
        absent = functional.pad(markers < 0, (len(network.programmer.symbols), 0))
        logits = logits.masked_fill(absent[forest.row], HIDDEN)

        def by_row(values: Tensor) -> Tensor:
            return values.new_zeros(len(ids)).index_add(0, forest.row, values)

        terms = {"program": -by_row(losses.log_likelihood(logits, accepted))}
        if "count" in predictions:
            located = (markers.unsqueeze(-1) == torch.arange(LOCATIONS, device=ids.device)).any(1)
            terms["count"] = losses.count_loss(predictions["count"], (markers >= 0).sum(1))
            terms["locations"] = losses.membership_loss(predictions["locations"], located)
        if "constants" in predictions:
            terms["constants"] = self._constants_term(mean_state(states, real), constants)
        if self.options.consistency:
            terms["consistency"] = by_row(losses.consistency_loss(logits, accepted))
        if self.dual is not None:
            terms |= self._dual_terms(self.dual, forest, trees, tags, -terms["program"])
        if "lacks" in predictions:
            terms = {name: term * (lacks == 0) for name, term in terms.items()}
            terms["lacks"] = functional.cross_entropy(predictions["lacks"], lacks, reduction="none")
        return terms

    def _constants_term(self, problem: Tensor, constants: Tensor) -> Tensor:
        """λ4 scales only the gradient that reaches the reader.

        Decoding relies on the predictor, and at the paper's 1e-6 its own gradient would be far below
        Adam's epsilon, so that it would not learn.
        """
        damped = torch.lerp(problem.detach(), problem, self.options.constants_weight)
        return losses.membership_loss(self.network.predictors["constants"](damped).float(), constants)

    def _dual_terms(
        self, dual: Dual, forest: Forest, trees: Tensor, tags: Tensor, solved: Tensor
    ) -> dict[str, Tensor]:
        """The duality loss has a weight for each direction, so each copy moves one direction alone."""
        logits = dual.writer(forest, trees, tags)
        written, of_tags, of_tree = (
            sequence_log_prob(logits, tags),
            dual.tag_model(tags),
            dual.tree_model(trees),
        )
        terms = {
            "tags": -written,
            "duality": losses.duality_loss(of_tags, solved, of_tree, written.detach()),
            "tag_duality": losses.duality_loss(of_tags, solved.detach(), of_tree, written),
        }
        if self.options.consistency:
            accepted = functional.one_hot(tags.clamp(min=0), logits.shape[-1]).bool()
            terms["tag_consistency"] = (losses.consistency_loss(logits, accepted) * (tags >= 0)).sum(1)
        return terms

    def weighted(self, **batch: Tensor) -> dict[str, Tensor]:
        return {name: self.weights.get(name, 1) * term.sum() for name, term in self.terms(**batch).items()}

    def forward(self, **batch: Tensor) -> Tensor:
        return torch.stack([*self.weighted(**batch).values()]).sum()

    def gradient_shares(self, **batch: Tensor) -> dict[str, float]:
        """Return each loss's share of the gradient that reaches the reader, which is how a task can help."""
        reader = [parameter for parameter in self.network.reader.parameters() if parameter.requires_grad]
        lengths = {}
        for name, loss in self.weighted(**batch).items():
            gradients = torch.autograd.grad(loss, reader, retain_graph=True, materialize_grads=True)
            lengths[name] = float(torch.nn.utils.get_total_norm(gradients))
        return {name: round(length / (sum(lengths.values()) or 1), 5) for name, length in lengths.items()}
