"""Reads the body of a chat completion, as the servers that follow OpenAI's API send it."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any, NamedTuple

from mdag import ModelError
from mdag_plugins.llm.backend import CUT_AT_LIMIT, Reply

_WHOLE = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")


class Completion(NamedTuple):
    reply: Reply
    ran_out_thinking: bool


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content if part.get("type", "text") == "text")


def _log_prob(choice: Any, text: str) -> float | None:
    """Return the log-probability of a reply, if the server gives that of just this text."""
    with suppress(LookupError, TypeError, ValueError):
        tokens = choice["logprobs"]["content"]
        extra = len("".join(token["token"] for token in tokens)) - len(text)
        if tokens and abs(extra) <= 20:  # an end-of-turn token may be listed; reasoning is far longer
            return float(sum(token["logprob"] for token in tokens))
    return None


def read_completion(body: str) -> Completion | None:
    """Return None for a body that is no completion. Thinking that came apart is put back, in <think> tags."""
    try:
        choice = json.loads(body)["choices"][0]
        message, reason = choice["message"], choice.get("finish_reason", "stop")
        text = _text(message.get("content") or "")
        thinking = message.get("reasoning_content") or message.get("reasoning")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    if refusal := message.get("refusal") or (reason == "content_filter" and "its content filter stopped it"):
        raise ModelError(f"the model declined the problem: {str(refusal)[:300]}")
    unfinished = "" if reason in _WHOLE else f"the server ended it with the reason {str(reason)[:40]}"
    if reason == "length":
        unfinished = CUT_AT_LIMIT
    was_thinking = bool(thinking) or not text.strip() or "<think>" in text
    whole = f"<think>{thinking}</think>{text}" if isinstance(thinking, str) else text
    return Completion(Reply(whole, _log_prob(choice, text), unfinished), reason == "length" and was_thinking)
