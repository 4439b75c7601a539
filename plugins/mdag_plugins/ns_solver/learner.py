"""NS-Solver under training: builds a new network or widens a checkpoint's, and saves it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from mdag import MdagError, tree_arities
from mdag_plugins.ns_solver import NAME, targets
from mdag_plugins.ns_solver.config import Config, read_config
from mdag_plugins.ns_solver.duality import Dual, Tagger
from mdag_plugins.ns_solver.inputs import form_of
from mdag_plugins.ns_solver.network import Network
from mdag_plugins.ns_solver.objective import Objective
from mdag_plugins.ns_solver.options import GRU, read_options
from mdag_plugins.ns_solver.readers import PretrainedReader
from mdag_plugins.ns_solver.solver import NsSolver
from mdag_plugins.ns_solver.trees import tree_of
from mdag_plugins.ns_solver.words import (
    Pieces,
    Vocabulary,
    Words,
    between,
    read_vocabulary,
    segmenter,
    tagged,
)
from mdag_solvers.plugin import Checkpoint, Example, Lesson, Unanswerable, write_checkpoint
from mdag_solvers.training.networks import (
    Pretrained,
    TorchRuntime,
    load_pretrained,
    load_weights,
    weight_files,
)

_ALWAYS = ("0", "1", "-1")
_MAX_CONSTANTS, _MAX_NODES = 96, 200
_DECAY = 0.01
_NEW_SYMBOL_RATE = 2e-2
_SAMPLES = 16  # examples that show an int8 export how large the activations get


class NsLearner:
    vocabulary: Vocabulary

    def __init__(self, lesson: Lesson) -> None:
        self.signatures, self.fine_tuning = lesson.signatures, lesson.start is not None
        self._ranking = lesson.start.ranking if lesson.start else None
        self.options = read_options(lesson.options, fine_tuning=self.fine_tuning)
        self._samples = lesson.examples[:: len(lesson.examples) // _SAMPLES + 1]
        self._trees: list[tuple[str, ...]] = []
        for example in lesson.examples:
            with suppress(MdagError):  # `prepare` reports it
                self._trees.append(tree_of(example.program, self.signatures))
        network = self._begin(lesson) if lesson.start is None else self._widen(lesson, lesson.start)
        self.tagger = Tagger(lesson.examples) if self.options.duality else None
        self.module = Objective(
            network, self._dual(lesson, self.tagger) if self.tagger else None, self.options
        )

    def _grown(self, config: Config, lesson: Lesson) -> Config:
        """Add what the lesson needs to a symbol table."""
        config = replace(
            config,
            languages=sorted({*config.languages, *lesson.languages}),
            operators=config.operators | tree_arities(self.signatures),
            max_nodes=max([config.max_nodes, *(min(len(tree), _MAX_NODES) for tree in self._trees)]),
            predicts_numbers=self.options.numbers,
            predicts_constants=self.options.constants,
            refuses=config.refuses or bool(lesson.unanswerable),
        )
        new = Counter(t for tree in self._trees for t in tree if t not in config.symbols and t[0] != "q")
        return replace(
            config, constants=[*config.constants, *(t for t, _ in new.most_common(_MAX_CONSTANTS))]
        )

    def _begin(self, lesson: Lesson) -> Network:
        options, examples, pretrained = self.options, lesson.examples, None
        if options.encoder == GRU:
            counts = Counter(
                word for e in examples for part in between(e.text, e.quantities) for word, _ in tagged(part)
            )
            words = [word for word, count in counts.most_common() if count >= options.min_count]
            self.vocabulary, size = Words(words), len(words) + 1
        else:
            pretrained = load_pretrained(options.encoder, options.layers, lesson.languages)
            self.vocabulary, size = Pieces(pretrained.tokenizer_json), pretrained.shape.words
        empty = Config(
            encoder=pretrained and pretrained.shape,
            words=size,
            embedding=pretrained.shape.hidden if pretrained else options.embedding,
            hidden=options.hidden,
            segmenter=segmenter(),
            languages=[],
            operators={},
            constants=[*_ALWAYS],
            max_quantities=options.max_quantities,
            max_nodes=1,
            predicts_numbers=False,
            predicts_constants=False,
        )
        self.config = self._grown(empty, lesson)
        network = Network(self.config, options.dropout)
        if pretrained and isinstance(network.reader, PretrainedReader):
            self._adopt(network.reader, pretrained, examples)
        return network

    @torch.no_grad()
    def _adopt(self, reader: PretrainedReader, pretrained: Pretrained, examples: Sequence[Example]) -> None:
        """Take the pretrained weights, and start each template at the mean of some numbers of its form."""
        encoder = reader.encoder
        encoder.load_state_dict(pretrained.weights | {"own": encoder.own})
        pieces: dict[int, list[int]] = {}
        for quantity in (quantity for example in examples[:2000] for quantity in example.quantities):
            pieces.setdefault(form_of(quantity), []).extend(self.vocabulary.ids(quantity.text))
        for form, ids in pieces.items():
            encoder.own[form] = encoder.words[ids or [0]].mean(0)

    def _widen(self, lesson: Lesson, start: Checkpoint) -> Network:
        """Add the registry's new operators and the examples' new constants to a trained network."""
        old = read_config(start)
        self.config, self.vocabulary = self._grown(old, lesson), read_vocabulary(start, old)
        network = Network(self.config, self.options.dropout)
        weights = network.state_dict()
        for name, weight in load_weights(Network(old), start).state_dict().items():
            if name == "programmer.symbols":
                weights[name][[self.config.symbols[token] for token in old.symbols]] = weight
            elif name in weights:  # a predictor may be switched off, or have more constants at its end
                weights[name][..., : weight.shape[-1]] = weight
        # At a rate that spares old skills, a new symbol would stay all but random.
        is_new = torch.tensor([[token not in old.symbols] for token in self.config.symbols])
        network.programmer.symbols.register_hook(lambda gradient: gradient * is_new.to(gradient.device))
        return network

    def _dual(self, lesson: Lesson, tagger: Tagger) -> Dual:
        numbers, options = self.config.numbers, self.options
        dual = Dual(len(numbers), tagger.count, options.duality_hidden, options.dropout)
        known = [tree for tree in self._trees if all(token in numbers for token in tree)]
        dual.tree_model.fit([[node.token for node in targets.lay_out(tree, self.config)] for tree in known])
        dual.tag_model.fit([tagger(example) for example in lesson.examples])
        return dual

    def prepare(self, example: Example) -> targets.Item:
        item = targets.make_item(example, self.config, self.vocabulary, self.signatures)
        return item._replace(tags=self.tagger(example)) if self.tagger else item

    def prepare_refusal(self, text: Unanswerable) -> targets.Item:
        return targets.make_refusal(text, self.config, self.vocabulary)

    def gradient_shares(self, batch: Mapping[str, torch.Tensor]) -> dict[str, float]:
        return self.module.gradient_shares(**batch)

    def size(self, item: targets.Item) -> int:
        return len(item.text.ids)

    def collate(self, items: Sequence[targets.Item]) -> dict[str, torch.Tensor]:
        return targets.collate(items, self.config)

    def parameter_groups(self) -> list[dict[str, Any]]:
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for name, parameter in self.module.named_parameters():
            if parameter.requires_grad:
                pretrained = ".encoder." in name and not name.endswith(".own")
                rate, decay = (
                    self.options.encoder_rate if pretrained else self.options.rate,
                    _DECAY if parameter.dim() > 1 else 0.0,
                )
                if self.fine_tuning and name.endswith("programmer.symbols"):
                    rate, decay = _NEW_SYMBOL_RATE, 0
                groups.setdefault((rate, decay), []).append(parameter)
        return [
            {"params": params, "lr": rate, "weight_decay": decay} for (rate, decay), params in groups.items()
        ]

    def solver(self) -> NsSolver:
        return NsSolver(self.config, self.vocabulary, TorchRuntime(self.module.network))

    def _sample_batches(self) -> Iterator[dict[str, torch.Tensor]]:
        for example in self._samples:
            with suppress(MdagError):
                yield self.collate([self.prepare(example)])

    def save(self, folder: Path, *, int8: bool, notes: Mapping[str, Any]) -> None:
        network, samples = self.module.network, self._sample_batches()
        files = weight_files(network, int8=int8, samples=samples) | self.vocabulary.files()
        write_checkpoint(
            folder, solver=NAME, config=self.config.to_dict(), files=files, notes=notes, ranking=self._ranking
        )
