import math
import operator
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy
import pytest

from mdag import EOO, EOS
from mdag_operators import Registry
from mdag_plugins.gede.filters import is_pointless
from mdag_plugins.gede.reasoner import Reasoner
from mdag_plugins.gede.search import NO_PRUNING, Search
from mdag_plugins.gede.solver import load
from mdag_solvers import Candidate, find_quantities
from mdag_solvers.neural import log_softmax
from mdag_solvers.solving.asking import make_problem

TEXTS = [
    "Ana has 30 pens, loses 3 and doubles the rest. How many now?",
    "Bo counts 9 heads and 26 legs. How many goats?",
    "Di 4 hats 5 legs 6",
]


@pytest.fixture(scope="module")
def solver(tiny_model):
    solver = load(tiny_model)
    solver.pruning = NO_PRUNING
    return solver


def problem_of(text, beam, registry=None):
    return make_problem(text, find_quantities(text), registry or Registry(), beam)[0]


def greedy(solver, problem):
    """Take the likeliest legal token, again and again."""
    config, inputs = solver.inputs.config, solver.inputs
    grammar = config.grammar(problem.signatures, len(problem.quantities))
    reasoner = Reasoner(solver.runtime, config)
    context, memory, state, tokens, log_prob = (
        inputs.problem(problem.text, problem.quantities),
        None,
        grammar.start,
        [],
        0,
    )
    while not grammar.is_complete(state):
        [memory], operation = reasoner.encode([(context, memory)]), []
        hidden, decode = reasoner.decoder(context, memory)
        while not operation or operation[-1] not in (EOS, EOO):
            logits, hidden = decode(hidden, [["[BOS]", *operation][-1]])
            allowed = grammar.allowed(state)
            scores = log_softmax(logits[0, [config.numbers[token] for token in allowed]])
            operation.append(allowed[scores.argmax()])
            state, log_prob = grammar.advance(state, operation[-1]), log_prob + scores.max()
        tokens += operation
        context = inputs.extended(context, operation[:-1], state.values - len(context.markers))
    return tuple(tokens), log_prob


@pytest.mark.parametrize("text", TEXTS[:2])
def test_a_beam_of_one_is_greedy(solver, text):
    [candidate] = solver.propose(problem_of(text, 1))
    tokens, log_prob = greedy(solver, problem_of(text, 1))
    assert (candidate.tokens, candidate.log_prob) == (tokens, pytest.approx(log_prob, abs=1e-4))


@pytest.mark.parametrize("text", TEXTS)
def test_every_candidate_runs_and_none_is_pointless(solver, text):
    problem = problem_of(text, 8)
    candidates = solver.propose(problem)
    assert len(candidates) >= 8 and all(map(problem.runs, candidates))
    assert not any(f"sub q{i} q{i} " in " ".join(c.tokens) for c in candidates for i in range(6))


@pytest.mark.parametrize("text", TEXTS)
def test_pruning_keeps_the_winner_and_saves_work(solver, tiny_model, text):
    pruned, whole = (one.propose(problem_of(text, 8)) for one in (load(tiny_model), solver))
    assert (pruned[0].tokens, pruned[0].log_prob) == (
        whole[0].tokens,
        pytest.approx(whole[0].log_prob, abs=1e-4),
    )
    assert len(pruned) < len(whole)


def test_an_operation_that_does_not_run_gives_way_to_the_next_best(solver):
    problem = problem_of("Ana shares 30 pens among 0 friends. How many each?", 1)
    [careless] = solver.propose(replace(problem, runs=lambda candidate: True))
    [careful] = solver.propose(problem)
    assert careless.tokens == ("div", "q0", "q1", EOO) and problem.runs(careful)


class Table:
    """A runtime with fixed probabilities: the operator, then q0, then whether to go on."""

    def __init__(self, config):
        self.config = config

    def run(self, step, **inputs):
        return getattr(self, step)(**inputs)

    def encoder(self, ids, positions, past, bias):
        shape = self.config.encoder
        return [
            numpy.zeros((len(ids), 4 * shape.hidden)),
            numpy.zeros((shape.layers, 1, len(ids), 2 * shape.hidden)),
        ]

    def decoder(self, quantities, hidden, previous, **_):
        first = len(quantities) == 1
        chances = (
            {"neg": 0.7, "abs": 0.3, "q0": 1.0, EOS: 0.9, EOO: 0.1}
            if first
            else {"neg": 0.8, "abs": 0.2, "q1": 1.0, EOO: 1.0}
        )
        logits = numpy.full((len(previous), len(self.config.numbers)), -1e9)
        logits[:, [self.config.numbers[token] for token in chances]] = numpy.log(list(chances.values()))
        return [logits, hidden]


def test_the_scores_are_those_of_equations_7_to_9(solver):
    config, problem = solver.inputs.config, problem_of("Ana has 3", 2)
    search = Search(Table(config), solver.inputs, config.grammar(problem.signatures, 1), 2, problem.runs)
    best = search.run(solver.inputs.problem(problem.text, problem.quantities))[0]

    def operation_chance(*rivals):  # each operation has three tokens, so exp(ibs) is a cube root
        weights = [math.exp(chance ** (1 / 3)) for chance in rivals]
        return weights[0] / sum(weights)

    outer = (math.log(operation_chance(0.7 * 0.9, 0.3 * 0.9)) + math.log(operation_chance(0.8, 0.2))) / 2
    assert best == Candidate(
        ("neg", "q0", EOS, "neg", "q1", EOO),
        "steps",
        pytest.approx(outer),
        pytest.approx(math.log(0.7 * 0.9 * 0.8)),
    )


def test_a_second_operation_is_pointless_just_when_it_gives_a_known_value():
    functions = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}
    for first, second in product(functions, repeat=2):
        values = {"q0": Fraction(37), "q1": Fraction(11)}
        values["q2"] = functions[first](*values.values())
        for left, right in [("q2", "q0"), ("q2", "q1"), ("q0", "q2"), ("q1", "q2"), ("q0", "q1")]:
            is_known = functions[second](values[left], values[right]) in values.values()
            assert is_pointless((second, left, right), {"q2": (first, "q0", "q1")}) is is_known


@pytest.mark.parametrize("text", TEXTS)
def test_no_candidate_repeats_an_operation(solver, text):
    for candidate in solver.propose(problem_of(text, 16)):
        operations = [part.strip() for part in " ".join(candidate.tokens[:-1]).split(EOS)]
        single = [operation for operation in operations if not operation.startswith("linsolve")]
        assert len(set(single)) == len(single)
