"""Examples as trees of tokens, and as batches of tensors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch

from mdag import EOO, Signature
from mdag_plugins.ns_solver.config import ENDING, LACKS, LAST_SLOT, ROOT, Config
from mdag_plugins.ns_solver.inputs import Text, read_text
from mdag_plugins.ns_solver.trees import tree_of
from mdag_plugins.ns_solver.words import Vocabulary
from mdag_solvers.plugin import Example, Unanswerable
from mdag_solvers.training.networks import padded


class Node(NamedTuple):
    """See `programmer.Forest`. Other nodes are named by their places in the tree."""

    token: int
    slot: int
    depth: int
    parent: int
    earlier: tuple[int, ...]
    height: int = 0
    last: int = 0


class Item(NamedTuple):
    text: Text
    nodes: tuple[Node, ...]
    equal_tokens: tuple[tuple[int, ...], ...]  # of each node's token
    tags: tuple[int, ...] = ()
    lacks: int = 0  # a place in LACKS


def lay_out(tokens: Sequence[str], config: Config) -> tuple[Node, ...]:
    """Return a valid program's nodes. What follows the tree hangs from the root, after its subtree."""
    if tokens[0] not in ("=", ";") and tokens[-1] == EOO:
        tokens = tokens[:-1]  # after an expression there is no choice
    nodes: list[Node] = []
    unfinished: list[tuple[int, list[int]]] = []  # operators, each with its children so far
    ending = [0]
    for place, token in enumerate(tokens):
        number = config.numbers[token]
        if unfinished:
            parent, children = unfinished[-1]
            nodes.append(Node(number, min(len(children), LAST_SLOT), len(unfinished), parent, (*children,)))
            children.append(place)
        elif place:
            nodes.append(Node(number, ENDING, 1, 0, (*ending,)))
            ending.append(place)
        else:
            nodes.append(Node(number, ROOT, 0, 0, ()))
        if token in config.arities:
            unfinished.append((place, []))
            continue
        while unfinished and len(unfinished[-1][1]) == config.arities[tokens[unfinished[-1][0]]]:
            parent, children = unfinished.pop()
            height = 1 + max(nodes[child].height for child in children)
            nodes[parent] = nodes[parent]._replace(height=height, last=children[-1])
    return tuple(nodes)


def make_item(
    example: Example, config: Config, vocabulary: Vocabulary, signatures: Mapping[str, Signature]
) -> Item:
    text, tokens = read_text(example, config, vocabulary), tree_of(example.program, signatures)
    config.grammar(signatures, len(example.quantities), config.constants).validate(tokens)
    nodes, equal_tokens = lay_out(tokens, config), config.equal_tokens(example.quantities)
    return Item(text, nodes, tuple(equal_tokens[node.token] for node in nodes))


def make_refusal(text: Unanswerable, config: Config, vocabulary: Vocabulary) -> Item:
    """The tree of one node only fills the text's place in a batch: it has no loss."""
    nodes = lay_out(("0", EOO), config)
    equal_tokens = ((nodes[0].token,),)
    return Item(read_text(text, config, vocabulary), nodes, equal_tokens, (0,), LACKS.index(text.lacks))


def collate(items: Sequence[Item], config: Config) -> dict[str, torch.Tensor]:
    """Return the arguments of `Objective.terms`."""
    markers = padded([item.text.markers for item in items], -1)
    traits = padded([[number for row in item.text.traits for number in row] for item in items], 0)
    columns: list[tuple[int, ...]] = []
    earlier: list[list[int]] = []
    for row, item in enumerate(items):
        start = len(columns)
        for place, node in enumerate(item.nodes):
            columns.append(
                (
                    row,
                    place,
                    node.token,
                    node.slot,
                    node.depth,
                    node.height,
                    start + node.parent,
                    start + node.last,
                )
            )
            earlier.append([start + sibling for sibling in node.earlier])
    names = ("row", "place", "token", "slot", "depth", "height", "parent", "last")
    trees, symbols = padded([[node.token for node in item.nodes] for item in items], -1), len(config.symbols)
    equal_tokens = padded([equal_tokens for item in items for equal_tokens in item.equal_tokens], -1)
    return dict(zip(names, torch.tensor(columns).unbind(1), strict=True)) | {
        "earlier": padded(earlier, -1),
        "ids": padded([item.text.ids for item in items], -1),
        "markers": markers,
        "traits": traits.view(len(items), -1, 3),
        "accepted": (equal_tokens.unsqueeze(-1) == torch.arange(symbols + markers.shape[1])).any(1),
        "constants": (trees.unsqueeze(-1) == torch.arange(symbols - len(config.constants), symbols)).any(1),
        "trees": trees,
        "tags": padded([item.tags for item in items], -1),
        "lacks": torch.tensor([item.lacks for item in items]),
    }
