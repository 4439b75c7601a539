"""The paper's losses (equations 1 to 4). Each returns one value a row, or a token."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from mdag_plugins.ns_solver.readers import HIDDEN


def log_likelihood(logits: Tensor, accepted: Tensor) -> Tensor:
    """Return the log-probability of choosing any accepted token. Both are [..., choices]."""
    return logits.masked_fill(~accepted, HIDDEN).logsumexp(-1) - logits.logsumexp(-1)


def count_loss(logits: Tensor, counts: Tensor) -> Tensor:
    """Number quantity prediction (equation 1): a softmax over how many numbers there are."""
    return functional.cross_entropy(logits, counts, reduction="none")


def membership_loss(logits: Tensor, members: Tensor) -> Tensor:
    """Number locations (equation 1) and constants (equation 2): the mean loss of a yes or no for each."""
    return functional.binary_cross_entropy_with_logits(logits, members.float(), reduction="none").mean(-1)


def consistency_loss(logits: Tensor, accepted: Tensor) -> Tensor:
    """A token's term of equation 3: -log p of the likeliest token if it is right, else -log (1 - p)."""
    best = functional.one_hot(logits.argmax(-1), logits.shape[-1]).bool()
    is_right = (best & accepted).any(-1, keepdim=True)
    return -log_likelihood(logits, torch.where(is_right, best, ~best))


def duality_loss(tags: Tensor, tree_given_text: Tensor, tree: Tensor, tags_given_tree: Tensor) -> Tensor:
    """Equation 4, from four log-probabilities: the two ways to the joint probability should agree."""
    return (tags + tree_given_text - tree - tags_given_tree).square()
