"""Writes several replies side by side in llama.cpp, under a grammar."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import llguidance
import numpy as np

from mdag import ModelError
from mdag_plugins.llm.backend import MAX_REPLY_TOKENS, TEMPERATURE

if TYPE_CHECKING:
    from mdag_plugins.llm.llama_context import LlamaContext

_LEAST_SHARE = 0.05  # a sampled token is at least this likely, beside the likeliest


@dataclass
class Draft:
    """A reply that is being written. Number 0 is greedy, and another is sampled with its number as the seed.

    Drafts that are the same so far share one `sequence` of the cache. `due` are tokens that must come next.
    """

    number: int
    matcher: llguidance.LLMatcher
    logits: np.ndarray
    sequence: int = 0
    tokens: list[int] = field(default_factory=list)
    due: list[int] = field(default_factory=list)
    is_whole: bool = False

    def __post_init__(self) -> None:
        self._random = np.random.default_rng(self.number)

    def pick(self) -> int:
        allowed = np.frombuffer(self.matcher.compute_logit_bias(), np.uint8)[: len(self.logits)]
        if self.matcher.is_error():
            raise ModelError(f"decoding under the grammar failed: {self.matcher.get_error()}")
        if self.due and allowed[self.due[0]]:
            return self.due.pop(0)
        self.due.clear()
        logits = np.where(allowed, self.logits, -np.inf)
        if self.number == 0:
            return int(logits.argmax())
        likely = np.flatnonzero(logits >= logits.max() + np.log(_LEAST_SHARE))
        weights = np.exp((logits[likely] - logits.max()).astype(float) / TEMPERATURE)
        return int(self._random.choice(likely, p=weights / weights.sum()))


def write_drafts(
    context: LlamaContext, drafts: list[Draft], start: int, due_after: Callable[[list[int]], list[int]]
) -> None:
    """Write until each draft is whole or too long. `start` is the length of the prompt, in sequence 0."""
    for position in range(start, start + MAX_REPLY_TOKENS):
        distinct: dict[tuple[int, ...], Draft] = {}
        for draft in drafts:
            if (token := draft.pick()) not in context.ends:
                draft.matcher.consume_token(token)
                draft.tokens.append(token)
                draft.due = draft.due or due_after(draft.tokens)
            draft.is_whole = token in context.ends or draft.matcher.is_stopped()
            if not draft.is_whole:
                first = distinct.setdefault(tuple(draft.tokens), draft)
                if first is draft and draft.sequence != draft.number:
                    context.fork(draft.sequence, draft.number)
                draft.sequence = first.number
        if not (drafts := [draft for draft in drafts if not draft.is_whole]):
            return
        entries = [(draft.tokens[-1], position, draft.sequence) for draft in distinct.values()]
        logits = dict(zip(distinct, context.step(entries), strict=True))
        for draft in drafts:
            draft.logits = logits[tuple(draft.tokens)]
