from dataclasses import replace

import numpy
import pytest
import torch
import transformers

from mdag import LimitError, ModelError
from mdag_plugins.gede.network import IGNORE
from mdag_plugins.gede.reasoner import Reasoner
from mdag_solvers import Host, find_quantities, solve
from mdag_solvers.plugin import Lesson
from mdag_solvers.training.corpus import gather
from mdag_solvers.training.settings import Settings

HOST = Host(discover=False)


@pytest.fixture(scope="module")
def examples(toy_file):
    return [example for _, example in gather(Settings(train=[str(toy_file)], dev_share=0), HOST).examples]


@pytest.fixture
def untrained(examples, tiny_encoder):
    def make(**options):
        torch.manual_seed(0)
        options = {"encoder": str(tiny_encoder)} | options
        learner = HOST.solvers["gede"].learn(
            Lesson(examples=examples, signatures=HOST.operators.signatures, options=options)
        )
        learner.module.eval()
        return learner

    return make


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert"])
def test_our_encoder_computes_what_the_hugging_face_one_does(untrained, make_encoder, kind):
    folder, ids = make_encoder(kind), torch.tensor([[2, 9, 14, 7, 21, 3]])
    ours, _ = untrained(encoder=str(folder)).module.encoder(ids, torch.arange(6), None)
    torch.testing.assert_close(
        ours, transformers.AutoModel.from_pretrained(folder).eval()(ids).last_hidden_state
    )


def test_another_kind_of_encoder_is_refused(untrained, make_encoder):
    with pytest.raises(ModelError, match="is a mpnet model"):
        untrained(encoder=str(make_encoder("mpnet")))


@pytest.mark.parametrize(
    ("mode", "static"), [("cached", False), ("full", False), ("once", False), ("cached", True)]
)
@pytest.mark.parametrize(("index", "mentions"), [(5, ""), (8, ""), (5, " Use q1, q2, q1 and q9.")])
def test_decoding_step_by_step_equals_recomputation(untrained, examples, mode, static, index, mentions):
    """In cached mode: the key-value cache against one pass under the block-causal mask, in a padded batch."""
    learner, example = untrained(mode=mode, static=static), examples[index]
    example = replace(example, text=example.text + mentions)
    batch = learner.collate(
        [learner.prepare(example), learner.prepare(examples[7]), learner.prepare(examples[5])]
    )
    targets = batch.pop("targets")
    with torch.no_grad():
        recomputed = learner.module.logits(**batch)
    solver, config = learner.solver(), learner.inputs.config
    reasoner, names = Reasoner(solver.runtime, config), list(config.numbers)
    context, memory = learner.inputs.problem(example.text, example.quantities), None
    for step in range(2):
        place = (step, 0) if mode == "full" else (0, step)
        operation = [int(number) for number in targets[place] if number != IGNORE]
        [memory] = reasoner.encode([(context, memory)])
        hidden, decode = reasoner.decoder(context, memory)
        for position, previous in enumerate([0, *operation[:-1]]):
            logits, hidden = decode(hidden, [names[previous]])
            numpy.testing.assert_allclose(
                logits[0], recomputed[place][position, : logits.shape[1]], atol=2e-4
            )
        context = learner.inputs.extended(context, [names[n] for n in operation[:-1]], 2 if index == 8 else 1)


@pytest.mark.parametrize(("mode", "changes"), [("cached", False), ("full", True)])
def test_only_in_full_mode_does_the_problem_see_the_operations(untrained, examples, mode, changes):
    learner = untrained(mode=mode)
    reasoner = Reasoner(learner.solver().runtime, learner.inputs.config)
    problem = learner.inputs.problem(examples[0].text, examples[0].quantities)
    [before] = reasoner.encode([(problem, None)])
    [after] = reasoner.encode([(learner.inputs.extended(problem, ["add", "q0", "q1"], 1), before)])
    assert (not numpy.array_equal(after.features[:, : len(problem.ids)], before.features)) is changes


def test_with_no_re_encoder_the_encoder_is_called_once(untrained, examples):
    solver, steps = untrained(mode="once").solver(), []
    run = solver.runtime.run
    solver.runtime.run = lambda step, **inputs: steps.append(step) or run(step, **inputs)
    assert solve(examples[5].text, solver=solver).execution is not None
    assert steps.count("encoder") == 1


@pytest.mark.parametrize("static", [True, False])
def test_static_embeddings_ignore_the_text(untrained, static):
    decoder = untrained(static=static).module.decoder
    first, second = (decoder.table(torch.randn(1, 3, decoder.hidden)) for _ in range(2))
    assert torch.equal(first, second) is static


@pytest.mark.parametrize("binary", [True, False])
def test_a_system_may_be_learnt_as_binary_operations(untrained, examples, binary):
    learner = untrained(binary=binary)
    [view], names = learner.prepare(examples[8]), list(learner.inputs.config.numbers)
    operators = {names[operation[0]] for operation in view.operations}
    assert operators == ({"mul", "sub", "div"} if binary else {"linsolve", "return"})


def test_beams_encoded_in_one_call_do_not_see_each_other(untrained, examples):
    learner = untrained()
    inputs, runtime = learner.inputs, learner.solver().runtime

    def two_steps(config, operators):
        reasoner, problem = (
            Reasoner(runtime, config),
            inputs.problem(examples[0].text, examples[0].quantities),
        )
        contexts, memories = [problem] * len(operators), reasoner.encode([(problem, None)]) * len(operators)
        for _ in range(2):
            contexts = [
                inputs.extended(c, operator, 1) for c, operator in zip(contexts, operators, strict=True)
            ]
            memories = reasoner.encode(list(zip(contexts, memories, strict=True)))
        return [memory.features for memory in memories]

    operators = [["add", "q0", "q1"], ["neg", "q1"], ["div", "q1", "q0"]]
    alone = [two_steps(inputs.config, [operator])[0] for operator in operators]
    for config in (inputs.config, replace(inputs.config, takes_mask=False)):
        for found, expected in zip(two_steps(config, operators), alone, strict=True):
            numpy.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_input_hides_digits_and_keeps_a_numbers_own_words(untrained):
    inputs = untrained().inputs

    def ids(text):
        return inputs.problem(text, find_quantities(text)).ids

    assert ids("Ana has 30 pens.") == ids("Ana  has seven pens.") != ids("Ana has 30% pens.")
    assert ids("Ana [SEP] has 3").count(inputs.config.encoder.last_token) == 1
    for text in ("Ana has 3 " + "pens " * 200, "1 and " * 33):
        assert isinstance(solve(text, solver=untrained().solver()).error, LimitError)
