"""A GGUF model in llama.cpp, whose cache holds several continuations of one prompt."""

from __future__ import annotations

import ctypes
import logging
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import llama_cpp as llama
import numpy as np

from mdag import ModelError

Entry = tuple[int, int, int]  # a token, its position and its sequence
POSITIONS = 4096
_BATCH = 32  # tokens a call; Ctrl-C is seen between calls
_LONGEST_TEXT = 1 << 17  # bytes of a metadata value, such as the chat template


def _free(context: Any, model: Any, batch: Any) -> None:
    llama.llama_batch_free(batch)
    llama.llama_free(context)
    llama.llama_model_free(model)


class LlamaContext:
    def __init__(self, path: Path, sequences: int, threads: int) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
        llama.llama_backend_init()
        loading = llama.llama_model_default_params()
        loading.load_mode = llama.LLAMA_LOAD_MODE_NONE  # a mapped file would stay beside the repacked weights
        if not (model := llama.llama_model_load_from_file(bytes(path), loading)):
            raise ModelError(f"can't load {path}: it is damaged, or no GGUF model that llama.cpp knows")
        settings = llama.llama_context_default_params()
        settings.n_ctx, settings.n_batch, settings.n_ubatch = POSITIONS, _BATCH, _BATCH
        settings.n_seq_max, settings.kv_unified = sequences, True
        settings.n_threads = settings.n_threads_batch = threads
        settings.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED  # it is slower on a CPU
        if not (context := llama.llama_init_from_model(model, settings)):
            llama.llama_model_free(model)
            raise ModelError(f"there is not enough memory to run {path}")
        self._model, self._context = model, context
        self._memory: Any = llama.llama_get_memory(context)
        self._batch = llama.llama_batch_init(_BATCH, 0, 1)
        self.vocab: Any = llama.llama_model_get_vocab(model)
        self.size = llama.llama_vocab_n_tokens(self.vocab)
        self.ends = [token for token in range(self.size) if llama.llama_vocab_is_eog(self.vocab, token)]
        weakref.finalize(self, _free, context, model, self._batch).atexit = False

    @property
    def chat_template(self) -> str:
        buffer = ctypes.create_string_buffer(_LONGEST_TEXT)
        llama.llama_model_meta_val_str(self._model, b"tokenizer.chat_template", buffer, _LONGEST_TEXT)
        return buffer.value.decode()

    @property
    def first_and_last(self) -> tuple[str, str]:
        """The texts of the tokens that begin and end a sequence, for the chat template."""
        tokens = llama.llama_vocab_bos(self.vocab), llama.llama_vocab_eos(self.vocab)
        first, last = (llama.llama_vocab_get_text(self.vocab, t).decode() if t >= 0 else "" for t in tokens)
        return first, last

    def tokenize(self, text: str) -> list[int]:
        content = text.encode()
        tokens = (llama.llama_token * (len(content) + 2))()
        count = llama.llama_tokenize(self.vocab, content, len(content), tokens, len(tokens), False, True)
        return list(tokens[:count])

    def _decode(self, entries: Sequence[Entry], scored: Sequence[int]) -> list[np.ndarray]:
        """Return the logits after the `scored` entries."""
        batch = self._batch
        batch.n_tokens = len(entries)
        for index, (token, position, sequence) in enumerate(entries):
            batch.token[index], batch.pos[index], batch.seq_id[index][0] = token, position, sequence
            batch.n_seq_id[index], batch.logits[index] = 1, index in scored
        if code := llama.llama_decode(self._context, batch):
            raise ModelError(f"llama.cpp failed with code {code}")
        rows = (llama.llama_get_logits_ith(self._context, index) for index in scored)
        return [np.ctypeslib.as_array(row, (self.size,)).copy() for row in rows]

    def read(self, tokens: Sequence[int], start: int) -> np.ndarray:
        """Add tokens to sequence 0, and return the logits after the last."""
        entries = [(token, position, 0) for position, token in enumerate(tokens, start)]
        *earlier, last = (entries[index : index + _BATCH] for index in range(0, len(entries), _BATCH))
        for chunk in earlier:
            self._decode(chunk, [])
        return self._decode(last, [len(last) - 1])[0]

    def step(self, entries: Sequence[Entry]) -> list[np.ndarray]:
        """Add one token to each of several sequences, and return their next logits."""
        return self._decode(entries, range(len(entries)))

    def fork(self, old: int, new: int) -> None:
        llama.llama_memory_seq_cp(self._memory, old, new, -1, -1)

    def keep(self, sequence: int, length: int) -> bool:
        """Keep only the start of one sequence, as sequence 0. A recurrent model can't, and keeps nothing."""
        llama.llama_memory_seq_keep(self._memory, sequence)
        self.fork(sequence, 0)
        llama.llama_memory_seq_keep(self._memory, 0)
        if length and llama.llama_memory_seq_rm(self._memory, 0, length, -1):
            return True
        llama.llama_memory_clear(self._memory, True)
        return False

    def save(self, path: Path, tokens: Sequence[int]) -> bool:
        array = (llama.llama_token * len(tokens))(*tokens)
        return bool(llama.llama_state_seq_save_file(self._context, bytes(path), 0, array, len(tokens)))

    def load(self, path: Path) -> list[int]:
        """Return the tokens that a saved sequence holds, or none if the file is missing or damaged."""
        tokens, count = (llama.llama_token * POSITIONS)(), ctypes.c_size_t()
        size = llama.llama_state_seq_load_file(
            self._context, bytes(path), 0, tokens, POSITIONS, ctypes.byref(count)
        )
        return list(tokens[: count.value]) if size else []
