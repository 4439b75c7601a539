import json
import logging

import pytest
from fake_server import completion, failure, fake_server

from mdag_operators import operator
from mdag_solvers import Host, solve

PENS = "A box holds 13 pens. How many pens are in 17 boxes?"
GOOD = "q2 = mul(q0, q1)\nreturn q2"
KEY = "sk-made-up-for-this-test"


@pytest.fixture(autouse=True)
def _key(monkeypatch):
    monkeypatch.setenv("MDAG_API_KEY", KEY)


def ask(server, host=None, **options):
    return solve(PENS, base_url=server.url, host=host or Host(discover=False), **options)


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        "<think>q2 = add(q0, q1)</think>Here it is:\n```python\nq0 = 13  # pens\nq1 = 17\ntotal = mul(q0, q1)\n```\nDone.",
        "boxes = 17\ntotal = mul(13, boxes)",
        completion([{"type": "text", "text": GOOD}]),
    ],
)
def test_a_reply_is_read_and_run_here(reply):
    with fake_server(reply) as server:
        solution = ask(server)
    assert (solution.status, solution.solver, solution.program) == (
        "solved",
        "llm",
        "q0 = 13\nq1 = 17\nq2 = mul(q0, q1)",
    )
    assert (server.keys, server.requests[0]["model"]) == ([f"Bearer {KEY}"], "tiny")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("q2 = times(q0, q1)", "line 1: there is no operator 'times'"),
        ("q2 = mul(q0, q7)", "'q7' is not defined"),
        ("q2 = add(221, 0)", "221 is neither a quantity nor an allowed constant"),
        ("answer = 221\nreturn answer", "221 is neither"),
        ("answer = 12\nreturn answer", "the answer is a constant"),
        ("q0 = 221\nreturn q0", "can't be changed"),
        ("q2 = div(q0, 0)", "division by zero"),
        ("__import__('os').getcwd()", "no line of a program"),
        ("", "the reply is empty"),
        (completion(None), "the reply is empty"),
        (completion("q2 = add(q0, q1)", "length"), "cut off"),
    ],
)
def test_a_bad_reply_is_sent_back_with_the_reason(reply, message):
    with fake_server(reply, GOOD) as server:
        assert ask(server).answers[0].exact == "221"
    assert len(server.requests) == 2 and message in server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("reply", "kind", "message", "requests"),
    [
        ("I can't.", "model", "no valid program in 3 attempts", 3),
        ("q2 = div(q0, 0)", "domain", "division by zero", 3),
        (failure(429, "slow down"), "model", "429: slow down", 3),
        (failure(503, "loading"), "model", "503: loading", 3),
        (failure(401, f"bad key {KEY}"), "model", "MDAG_API_KEY", 1),
        (failure(404, "no such model"), "model", "no such model", 1),
        (failure(400, "context_length_exceeded"), "limit", "too long", 2),
        (failure(307, "moved", Location="/elsewhere"), "model", "307", 1),
        (completion("", "content_filter"), "model", "declined", 1),
        ((200, b"<html>"), "model", "did not send a chat completion", 1),
        ((200, {"choices": []}), "model", "did not send a chat completion", 1),
        (f"q2 = {KEY}", "model", "[key]", 3),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(reply, kind, message, requests, caplog):
    with fake_server(reply) as server, caplog.at_level(logging.INFO):
        result = ask(server).to_dict()
    assert (result["error"]["kind"], len(server.requests)) == (kind, requests) and message in result["error"][
        "message"
    ]
    assert KEY not in json.dumps(result) + caplog.text


def test_it_waits_out_a_429_and_gives_up_on_silence(monkeypatch):
    with fake_server(failure(429, "slow down"), GOOD) as server:
        assert ask(server).status == "solved"
    monkeypatch.setenv("MDAG_LLM_TIMEOUT", "1")
    with fake_server(GOOD, held=True) as server:
        assert "did not answer within 1 seconds" in ask(server).error.message


def test_a_field_that_the_server_rejects_is_left_out_from_then_on():
    host = Host(discover=False)
    with fake_server(failure(400, "Unsupported parameter: 'max_tokens'"), GOOD) as server:
        assert ask(server, host).status == ask(server, host).status == "solved"
    assert [("max_tokens" in r, "temperature" in r) for r in server.requests] == [
        (True, True),
        (False, True),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("owner", "fields"), [("llamacpp", {"grammar"}), ("vllm", {"structured_outputs"}), ("openai", set())]
)
def test_a_new_operator_reaches_the_prompt_and_any_grammar(owner, fields):
    @operator
    def gap(a, b):
        """Return how far apart a and b are."""
        return abs(a - b)

    host = Host(discover=False)
    host.operators.register(gap)
    with fake_server("q2 = gap(q0, q1)", owner=owner) as server:
        assert ask(server, host).answers[0].exact == "4"
    [request] = server.requests
    assert "result = gap(a, b): Return how far apart" in request["messages"][0]["content"]
    assert {name for name in ("grammar", "structured_outputs") if '"gap"' in str(request.get(name))} == fields


def test_the_confidence_is_the_replys_probability():
    with fake_server(
        completion(GOOD, logprobs={"content": [{"token": c, "logprob": -0.1} for c in GOOD]})
    ) as server:
        solution = ask(server)
    assert (solution.status, solution.confidence) == ("unsure", pytest.approx(0.0743, abs=1e-4))


def test_choosing_the_model():
    with fake_server(GOOD, models=("a", "b")) as server:
        assert "It has: a, b" in str(ask(server).error)
    with fake_server(GOOD, models=()) as server:
        assert ask(server, model="mine").status == "solved" and server.requests[0]["model"] == "mine"
    assert "can't reach" in ask(server).error.message


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:8080",
        "file:///x",
        "http://[",
        f"http://me:{KEY}@127.0.0.1/v1",
        f"http://127.0.0.1/v1?key={KEY}",
    ],
)
def test_a_bad_url_is_refused_unquoted(url):
    error = solve(PENS, base_url=url, host=Host(discover=False)).error
    assert error.message.startswith("the base URL") and KEY not in str(error)


def test_no_text_goes_to_a_server_that_was_not_named(monkeypatch, cli_json):
    with fake_server(GOOD) as named, fake_server(GOOD) as other:
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert "has no model" in cli_json("solve", PENS, "--solver", "llm", status=1)["error"]["message"]
        assert cli_json("solve", PENS, "--solver", "gede,llm", "--base-url", named.url)["solver"] == "gede"
        assert not named.requests
        assert (
            cli_json("solve", "一盒13支，17盒多少支？", "--solver", "gede,llm", "--base-url", named.url)[
                "solver"
            ]
            == "llm"
        )
    assert (len(named.requests), other.requests) == (1, [])
