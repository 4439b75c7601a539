import random
import shutil

import llguidance
import llguidance.hf
import pytest
import tokenizers
import torch
import transformers
from llama import download, llama_server

from mdag import StepsGrammar
from mdag_operators import Registry, operator
from mdag_plugins.llm.language import CONSTANTS, grammar_of, read_reply
from mdag_plugins.llm.local import LocalModel
from mdag_plugins.llm.prompt import conversation
from mdag_plugins.llm.solver import LlmSolver
from mdag_solvers import Host, find_quantities, solve
from mdag_solvers.solving.asking import make_problem
from mdag_solvers.testing import check_solver

PENS = "A box holds 12 pens. How many pens are in 7 boxes?"


def posed(text, registry=None):
    return make_problem(text, find_quantities(text), registry or Registry(), 1)[0]


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    """A random model, which only the grammar keeps in order."""
    folder = tmp_path_factory.mktemp("untrained")
    pieces = tokenizers.ByteLevelBPETokenizer()
    pieces.train_from_iterator([m["content"] for m in conversation(posed(PENS))], 900, 1, False, ["<end>"])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, eos_token="<end>")
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=len(tokenizer) + 5, initializer_range=0.5, **sizes)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def small_model():
    try:
        return download()
    except Exception as error:
        pytest.skip(f"the language model can't be downloaded: {type(error).__name__}")


@pytest.mark.parametrize("quantities", [1, 3, 11])
def test_every_walk_through_the_grammar_ends_in_a_program_that_the_core_accepts(untrained, quantities):
    registry = Registry(
        [*Registry().values(), operator(name="três", outputs=("u", "v", "w"))(lambda a: (a, a, a))]
    )
    problem, rng, used = posed(" and ".join(["13"] * quantities), registry), random.Random(0), set()
    pieces = llguidance.hf.from_tokenizer(transformers.AutoTokenizer.from_pretrained(untrained))
    start = llguidance.LLMatcher(
        pieces, llguidance.grammar_from("gbnf", grammar_of(registry.signatures, quantities))
    )
    for walk in range(100):
        if walk >= 15 and {"três", "linsolve"} <= used:
            break
        matcher, written = start.deep_copy(), []
        while not matcher.is_stopped():
            allowed = [i for i, bias in enumerate(matcher.compute_logit_bias()) if bias]
            going_on = [i for i in allowed if not pieces.decode_str([i]).startswith("r")]
            written.append(rng.choice(going_on if going_on and rng.random() < 0.9 else allowed))
            assert matcher.consume_token(written[-1])
        tokens = read_reply(pieces.decode_str([t for t in written if t != pieces.eos_token]), problem).tokens
        StepsGrammar(registry.signatures, quantities, constants=CONSTANTS).validate(tokens)
        used |= {*tokens}
    assert {"três", "linsolve"} <= used


def test_an_untrained_model_keeps_the_contract_and_is_unsure(untrained):
    host = Host(discover=False)
    check_solver("llm", model=untrained, host=host, problems=[PENS])
    solution = solve(PENS, solver="llm", model=untrained, host=host)
    assert solution.status == "unsure" or solution.error.kind in ("domain", "limit")
    assert (
        "the prompt has"
        in solve("It is 3. " + "And so on. " * 1500, solver="llm", model=untrained, host=host).error.message
    )


def test_reusing_the_prompts_cache_changes_nothing(untrained):
    model, messages = LocalModel(str(untrained)), conversation(posed(PENS))
    with torch.inference_mode():
        model._read_prompt(conversation(posed("Add 3 and 4.")))
        assert torch.allclose(
            model._read_prompt(messages)[0], model._feed(model._ids(messages, asks=True), None)[0], atol=1e-4
        )
    assert len(model._head) > 500


def test_a_folder_with_no_model_is_named(tmp_path):
    error = solve(PENS, solver="llm", model=tmp_path).error
    assert error.kind == "model" and str(tmp_path) in error.message


def test_a_real_local_model_writes_a_program_that_runs(small_model):
    problem = posed(PENS)
    [candidate] = LlmSolver(LocalModel(str(small_model))).propose(problem)
    assert problem.runs(candidate) and candidate.log_prob < 0


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server is not installed")
def test_a_real_server(small_model, tmp_path, monkeypatch, cli_json):
    with llama_server(small_model, tmp_path, "made-up-key") as url:
        monkeypatch.setenv("MDAG_API_KEY", "wrong-key")
        assert "401" in solve(PENS, base_url=url, host=Host(discover=False)).error.message
        monkeypatch.setenv("MDAG_API_KEY", "made-up-key")
        result = cli_json("solve", PENS, "--solver", "llm", "--base-url", url)
        assert result["solver"] == "llm" and 0 < result["confidence"] < 1
        assert cli_json("run", "-", stdin=result["program"])["answers"] == result["answers"]

        # No model would write this of its own accord, so the server has obeyed the grammar.
        host = Host(discover=False)
        host.operators = Registry([operator(name="zyx")(lambda a: a)])
        backend, problem = (
            host.load_solver("llm", None, "en", url).solver.backend,
            posed(PENS, host.operators),
        )
        reply = backend.complete([{"role": "user", "content": "Hello!"}], grammar_of(problem.signatures, 2))
        assert read_reply(reply.text, problem).tokens[0] in ("zyx", "return")
        assert solve("It is 3. " + "So, on! " * 2000, base_url=url, host=host).status == "refused"
