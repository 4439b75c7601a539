"""Cuts a multilingual vocabulary down to the scripts of the languages that a model learns."""

from __future__ import annotations

import json
import re
from collections.abc import Collection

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
    tokenizer |= {
        "added_tokens": [
            token | {"id": new[token["id"]]} for token in tokenizer["added_tokens"] if token["id"] in new
        ],
        "post_processor": None,
        "padding": None,
    }
    return json.dumps(tokenizer, ensure_ascii=False), kept
