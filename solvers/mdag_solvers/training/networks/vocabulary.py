"""Cuts a vocabulary down: a multilingual one to some scripts, a byte-level one to its commonest pieces."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from mdag import DataError

_SIGNS = r"!-@\[-`{-~\u00a0-\u00bf×÷π\u2000-\u25ff\u3000-\u303f\uff00-\uffef"
_ALWAYS = rf"[{_SIGNS}]*|[a-zA-Z]{{1,2}}|[\u00c0-\u03ff]"  # numbers, signs, units, and letters to spell with
_WORDS = {"en": r"[!-~]+", "zh": rf"[\u3400-\u9fff{_SIGNS}]+"}


def cut_vocabulary(tokenizer_json: str, languages: Collection[str]) -> tuple[str, list[int]] | None:
    """Return the smaller tokenizer and the old ids of its pieces, or None for one that is no Unigram.

    Text in those languages splits as before, but for Latin words in Chinese, which get shorter pieces.
    """
    tokenizer = json.loads(tokenizer_json)
    model = tokenizer["model"]
    if model.get("type") != "Unigram":
        return None
    wanted = re.compile(f"▁?(?:{'|'.join([_ALWAYS, *(_WORDS[language] for language in languages)])})")
    special = {token["id"] for token in tokenizer["added_tokens"]} | {model["unk_id"]}
    kept = [old for old, (piece, _) in enumerate(model["vocab"]) if old in special or wanted.fullmatch(piece)]
    new = {old: index for index, old in enumerate(kept)}
    model |= {"vocab": [model["vocab"][old] for old in kept], "unk_id": new.get(model["unk_id"])}
    return _renumbered(tokenizer, new), kept


def cut_merges(tokenizer_json: str, size: int, used: Iterable[int]) -> tuple[str, list[int]]:
    """Return a byte-level BPE tokenizer of about `size` pieces, and their old ids.

    It keeps every byte, so that any text still tokenises. Then come the pieces in `used`, and then the
    earliest merges, each with the pieces that it is made from.
    """
    tokenizer = json.loads(tokenizer_json)
    model = tokenizer["model"]
    if model.get("type") != "BPE" or (tokenizer["pre_tokenizer"] or {}).get("type") != "ByteLevel":
        raise DataError("only a byte-level vocabulary, such as RoBERTa's, can be cut to a size")
    ids, parts = model["vocab"], {left + right: (left, right) for left, right in model["merges"]}
    pieces = {old: piece for piece, old in ids.items()}
    wanted = {piece for piece in ids if len(piece) == 1} | {t["content"] for t in tokenizer["added_tokens"]}

    def keep(piece: str) -> None:
        if piece not in wanted:
            wanted.add(piece)
            for part in parts.get(piece, ()):
                keep(part)

    for piece in [*(pieces[old] for old in used), *parts]:
        if len(wanted) >= size:
            break
        keep(piece)
    kept = sorted(ids[piece] for piece in wanted)
    new = {old: index for index, old in enumerate(kept)}
    model["vocab"] = {pieces[old]: index for old, index in new.items()}
    model["merges"] = [pair for pair in model["merges"] if {*pair, "".join(pair)} <= wanted]
    return _renumbered(tokenizer, new), kept


def _renumbered(tokenizer: dict[str, Any], new: dict[int, int]) -> str:
    tokenizer |= {
        "added_tokens": [
            token | {"id": new[token["id"]]} for token in tokenizer["added_tokens"] if token["id"] in new
        ],
        "post_processor": None,
        "padding": None,
    }
    return json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":"))
