import math
from dataclasses import replace

import numpy
import pytest
import torch

from mdag import EOO, to_tree
from mdag_operators import Registry
from mdag_plugins.ns_solver.search import Search
from mdag_solvers import Host, find_quantities
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.plugin import Lesson
from mdag_solvers.plugin.rows import Row
from mdag_solvers.solving.asking import make_problem

REGISTRY = Registry()
ROWS = [
    Row("有3个，又有8个。", "(3 - 8) / (8 + 1)"),
    Row("有3个，又有8个。", "-max(3, 8 * 8)"),
    Row("从3到8的积分，系数是5。", "quadratic_integral(3, 8, 5, 1 + 3, 0)"),
    Row("有35个头，94只脚。", "x + y = 35; 2x + 4y = 94", asked=("y",)),
    Row("有2个头，2只脚，9个。", "x * 2 = 2 + 9"),
    Row("就是5个。", "5"),
]
EXAMPLES = [make_example(row, REGISTRY) for row in ROWS]


def make_learner(**options):
    torch.manual_seed(0)
    options = {"hidden": 16, "duality": False} | options
    lesson = Lesson(examples=EXAMPLES, signatures=REGISTRY.signatures, options=options)
    learner = Host(discover=False).solvers["ns-solver"].learn(lesson)
    learner.module.eval()
    return learner


def problem_of(text, beam=4, registry=REGISTRY):
    return make_problem(text, find_quantities(text), registry, beam)[0]


class Forced(Search):
    """Follows one program, and adds up its log-probability among all tokens, as training does."""

    def _options(self, beams, logits):
        [beam] = beams
        token = self.wanted[len(beam.tokens)]
        chances = torch.tensor(logits[0]).softmax(0)[[*self.equal_tokens[self.config.numbers[token]]]]
        return [(beam.log_prob + math.log(chances.sum()), 0, token)]


@pytest.mark.parametrize("reader", ["gru", "pretrained"])
def test_decoding_node_by_node_equals_the_batched_pass(reader, tiny_encoder):
    learner = make_learner(**{"min_count": 1} if reader == "gru" else {"encoder": str(tiny_encoder)})
    batched = learner.module.terms(**learner.collate([*map(learner.prepare, EXAMPLES)]))["program"]
    solver, config = learner.solver(), learner.config
    for example, loss in zip(EXAMPLES, batched.tolist(), strict=True):
        grammar = config.grammar(REGISTRY.signatures, len(example.quantities), config.constants)
        search = Forced(
            solver.runtime, config, solver.read(example), grammar, config.equal_tokens(example.quantities)
        )
        search.wanted = to_tree(example.program, REGISTRY.signatures)
        [found] = search.run(1)
        assert found.tokens == search.wanted
        assert found.log_prob == pytest.approx(-loss, rel=1e-4)


def test_a_stray_row_in_another_language_does_not_make_a_model_claim_it():
    stray = make_example(Row("3 + 8 =", "3 + 8"), REGISTRY)
    assert Lesson(examples=[stray, *EXAMPLES], signatures={}).languages == ["en", "zh"]
    assert Lesson(examples=[stray, *EXAMPLES * 20], signatures={}).languages == ["zh"]


def test_a_wide_beam_finds_every_program_and_their_chances_add_up_to_one():
    solver = make_learner(constants=False).solver()
    solver.config = replace(solver.config, max_nodes=3)
    problem = problem_of("有3个", registry=Registry([REGISTRY["add"]]))
    grammar = solver.config.grammar(problem.signatures, 1, ["1"])
    equal_tokens = solver.config.equal_tokens(problem.quantities)
    found = Search(solver.runtime, solver.config, solver.read(problem), grammar, equal_tokens).run(200)
    expressions = {candidate.tokens[:-1] for candidate in found if candidate.tokens[0] != "="}
    assert expressions == {("q0",), ("1",), *(("add", a, b) for a in ("q0", "1") for b in ("q0", "1"))}
    assert sum(math.exp(candidate.log_prob) for candidate in found) == pytest.approx(1, abs=1e-3)
    assert [c.log_prob for c in found] == sorted((c.log_prob for c in found), reverse=True)


def test_a_beam_of_one_is_greedy_and_always_ends_in_a_valid_tree():
    solver = make_learner().solver()
    for example in EXAMPLES:
        [candidate] = solver.propose(problem_of(example.text, 1))
        assert candidate.dialect == "tree" and candidate.tokens[-1] == EOO
        solver.config.grammar(REGISTRY.signatures, 9, solver.config.constants).validate(candidate.tokens)


@pytest.mark.parametrize(
    ("logits", "kept"), [([-4, 2, -1, -9, -2], [1, 2, 4, 0]), ([-4, -3, -1, -9, -2], [2, 4, 1])]
)
def test_the_symbol_table_keeps_the_predicted_constants_and_three_more(logits, kept):
    solver = make_learner().solver()
    reading = solver.read(EXAMPLES[0])._replace(predictions={"constants": numpy.array(logits)})
    assert solver.constants(reading) == [solver.config.constants[index] for index in kept]


@pytest.mark.parametrize("predicts", [True, False])
def test_a_constant_that_the_predictor_rules_out_is_never_written(predicts):
    learner = make_learner(constants=predicts)
    network, config = learner.module.network, learner.config
    if predicts:
        network.predictors["constants"].bias.data[config.constants.index("4")] = -50
    solver = learner.solver()
    run = solver.runtime.run

    def fond_of_four(step, **inputs):
        outputs = run(step, **inputs)
        if step == "programmer":
            outputs[0][:, config.numbers["4"]] = 50
        return outputs

    solver.runtime.run = fond_of_four
    assert any("4" in candidate.tokens for candidate in solver.propose(problem_of("有3个"))) is not predicts
