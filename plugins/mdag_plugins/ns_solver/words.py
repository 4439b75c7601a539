"""Splits text into words with their parts of speech, and into ids for either reader."""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import Protocol

from mdag import ModelError
from mdag_plugins.ns_solver.config import Config
from mdag_solvers.neural import TOKENIZER_FILE, load_tokenizer
from mdag_solvers.plugin import Checkpoint, Quantity

WORDS_FILE = "words.json"
_WORD_START = "▁"


def segmenter() -> str:
    return f"rjieba {metadata.version('rjieba')}"


def between(text: str, quantities: Sequence[Quantity]) -> Iterator[str]:
    """Yield the text before each quantity, and then the rest."""
    starts, ends = [0, *(q.end for q in quantities)], [*(q.start for q in quantities), len(text)]
    return (unicodedata.normalize("NFKC", text[start:end]) for start, end in zip(starts, ends, strict=True))


def tagged(text: str) -> list[tuple[str, str]]:
    """Return the words in lower case, each with its part of speech: `eng` for all in Latin letters."""
    import rjieba  # loads its dictionary

    return [(word, tag) for word, tag in rjieba.tag(text.lower()) if word.strip()]


class Vocabulary(Protocol):
    def ids(self, text: str) -> list[int]: ...

    def files(self) -> dict[str, bytes]: ...


class Words:
    """The BiGRU's vocabulary. Id 0 is any other word."""

    def __init__(self, words: Sequence[str]) -> None:
        self._ids = {word: number for number, word in enumerate(words, 1)}

    def ids(self, text: str) -> list[int]:
        return [self._ids.get(word, 0) for word, _ in tagged(text)]

    def files(self) -> dict[str, bytes]:
        return {WORDS_FILE: json.dumps([*self._ids], ensure_ascii=False).encode()}


class Pieces:
    """A pretrained encoder's vocabulary."""

    def __init__(self, tokenizer_json: str) -> None:
        self._json, self._tokenizer = tokenizer_json, load_tokenizer(tokenizer_json)
        self._gap = self._tokenizer.token_to_id(_WORD_START)  # it would follow each number in Chinese

    def ids(self, text: str) -> list[int]:
        ids = self._tokenizer.encode(" ".join(text.split()), add_special_tokens=False).ids
        return [number for number in ids if number != self._gap]

    def files(self) -> dict[str, bytes]:
        return {TOKENIZER_FILE: self._json.encode()}


def read_vocabulary(checkpoint: Checkpoint, config: Config) -> Vocabulary:
    if config.encoder:
        return Pieces(checkpoint.read(TOKENIZER_FILE).decode())
    if config.segmenter.split()[0] != segmenter().split()[0]:
        raise ModelError(
            f"the model in {checkpoint.folder} splits words with {config.segmenter}", hint="Upgrade mdag."
        )
    return Words(json.loads(checkpoint.read(WORDS_FILE)))
