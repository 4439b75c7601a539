"""A model on an OpenAI-compatible server. Text goes to the URL that the user named, and nowhere else."""

from __future__ import annotations

import ipaddress
import json
import math
import os
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import openai

from mdag import LimitError, ModelError
from mdag_plugins.llm.prompt import Message
from mdag_plugins.llm.solver import Reply

_KEYS = ("MDAG_API_KEY", "OPENAI_API_KEY")
_TIMEOUT = 120.0
_RETRIES = 2
_MAX_TOKENS = 4096
_TOO_LONG = ("context_length_exceeded", "exceed_context_size_error", "maximum context length")
_HINTS = {
    401: f"Put the key in the environment variable {_KEYS[0]}.",
    404: "Check the model's name, and the URL, which usually ends in /v1.",
    429: f"It was asked {_RETRIES + 1} times. Wait, or check the account's quota.",
}


def _timeout() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("MDAG_LLM_TIMEOUT", _TIMEOUT))) < math.inf:
            return seconds
    raise ModelError("MDAG_LLM_TIMEOUT must be a positive number of seconds")


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        parts = urlsplit("")
    if parts.username is not None or parts.query:
        raise ModelError("the base URL can't hold a key, a password or a query", hint=_HINTS[401])
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable():
        raise ModelError("the base URL is not valid", hint="It is like http://127.0.0.1:8080/v1.")
    return parts.hostname


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Server:
    def __init__(self, url: str, model: str | None) -> None:
        self._url, self._seconds, is_local = url, _timeout(), _is_loopback(_host_of(url))
        self._key = next(filter(None, (os.environ.get(name, "").strip() for name in _KEYS)), "")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("the API key has characters that can't be sent")
        self._client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=self._seconds,
            max_retries=_RETRIES,
            # A redirect, or a proxy in front of loopback, would take the text to another host.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local),
        )
        owners = self._models(required=model is None)
        if model is None and len(owners) != 1:
            raise ModelError(
                f"name one of the models of {url}", hint=f"It has: {', '.join(owners) or 'none'}."
            )
        self._model = next(iter(owners)) if model is None else model
        self._maker = owners.get(self._model) or next(iter(owners.values()), None)
        self._rejected: set[str] = set()

    def _models(self, *, required: bool) -> dict[str, Any]:
        """Return who owns each model, which tells the kind of server. Some servers have no such list."""
        try:
            listed = json.loads(self._client.models.with_raw_response.list().text)["data"]
            return {str(entry["id"]): entry.get("owned_by") for entry in listed}
        except openai.APIError as error:
            if required or isinstance(error, openai.APIConnectionError):
                raise self._failure(error) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        return {}

    def _redacted(self, text: str) -> str:
        """A server may quote the key back. A short one is a placeholder, and may be part of any word."""
        return text.replace(self._key, "[key]") if len(self._key) > 5 else text

    def _failure(self, error: openai.APIError) -> ModelError | LimitError:
        if isinstance(error, openai.APITimeoutError):
            return ModelError(
                f"{self._url} did not answer within {self._seconds:g} seconds",
                hint="MDAG_LLM_TIMEOUT sets that.",
            )
        if not isinstance(error, openai.APIStatusError):
            return ModelError(self._redacted(f"can't reach {self._url}: {error.__cause__ or error}"))
        if any(sign in error.response.text for sign in _TOO_LONG):
            return LimitError(f"the prompt is too long for the model on {self._url}")
        said = error.body.get("message") if isinstance(error.body, dict) else None
        detail = " ".join(self._redacted(str(said or error.response.text)).split())[:300]
        return ModelError(
            f"{self._url} answered {error.status_code}: {detail}", hint=_HINTS.get(error.status_code, "")
        )

    def _extras(self, grammar: str) -> dict[str, Any]:
        """Return the fields that a request can do without."""
        extras: dict[str, Any] = {"temperature": 0, "max_tokens": _MAX_TOKENS, "logprobs": True}
        if self._maker == "llamacpp":
            extras |= {"grammar": grammar, "chat_template_kwargs": {"enable_thinking": False}}
        elif self._maker == "vllm":
            extras["structured_outputs"] = {"grammar": grammar}
        return {name: value for name, value in extras.items() if name not in self._rejected}

    def complete(self, messages: list[Message], grammar: str) -> Reply:
        """The client itself waits and asks again after a time-out, a 429 or a 5xx."""
        wanted = extras = self._extras(grammar)
        while True:
            try:
                response = self._client.chat.completions.with_raw_response.create(
                    model=self._model,
                    messages=messages,  # type: ignore[arg-type]
                    extra_body=extras,
                )
            except openai.APIError as error:
                text = error.response.text if isinstance(error, openai.APIStatusError) else ""
                named = {name for name in extras if name in text}
                if not extras or getattr(error, "status_code", 0) not in (
                    (400, 403, 422) if named else (400, 422)
                ):
                    raise self._failure(error) from None
                extras = {name: value for name, value in extras.items() if named and name not in named}
            else:
                self._rejected |= wanted.keys() - extras.keys()
                return self._reply(response.text)

    def _reply(self, body: str) -> Reply:
        try:
            choice = json.loads(body)["choices"][0]
            message, reason = choice["message"], choice.get("finish_reason")
            content = message.get("content") or ""
            text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            shown = self._redacted(body)[:200]
            raise ModelError(f"{self._url} did not send a chat completion: {shown!r}") from None
        if refusal := message.get("refusal") or (
            reason == "content_filter" and "its content filter stopped it"
        ):
            raise ModelError(f"the model declined the problem: {self._redacted(str(refusal))[:300]}")
        return Reply(self._redacted(text), _log_prob(choice, text), reason == "length")


def _log_prob(choice: Any, text: str) -> float | None:
    """Return the log-probability of a reply, if the server gives that of just this text."""
    with suppress(LookupError, TypeError, ValueError):
        tokens = choice["logprobs"]["content"]
        extra = len("".join(token["token"] for token in tokens)) - len(text)
        if tokens and abs(extra) <= 20:  # an end-of-turn token may be listed; reasoning is far longer
            return float(sum(token["logprob"] for token in tokens))
    return None
