"""Each loss against a value worked out by hand, and which weights its gradient reaches."""

import math
from dataclasses import replace

import pytest
import torch

from mdag_plugins.ns_solver import losses
from mdag_plugins.ns_solver.duality import LanguageModel, Tagger
from mdag_solvers import Host
from mdag_solvers.plugin import Lesson
from mdag_solvers.training.corpus import gather
from mdag_solvers.training.settings import Settings

HOST = Host(discover=False)
SMALL = {"hidden": 12, "embedding": 8, "duality_hidden": 8, "min_count": 1}
log = math.log


def logs(*rows):
    return torch.tensor(rows).log()


def marks(*rows):
    return torch.tensor(rows).bool()


@pytest.fixture(scope="module")
def examples(chinese_file):
    return [example for _, example in gather(Settings(train=[str(chinese_file)], dev_share=0), HOST).examples]


def make_learner(examples, **options):
    torch.manual_seed(0)
    lesson = Lesson(examples=examples, signatures=HOST.operators.signatures, options=SMALL | options)
    learner = HOST.solvers["ns-solver"].learn(lesson)
    learner.module.eval()
    return learner


@pytest.fixture(scope="module")
def learner(examples):
    return make_learner(examples)


def batch_of(learner, examples):
    return learner.collate([learner.prepare(example) for example in examples])


def test_the_likelihood_adds_the_chances_of_twins():
    found = losses.log_likelihood(logs([5.0, 3.0, 2.0], [5.0, 3.0, 2.0]), marks([0, 1, 0], [1, 0, 1]))
    assert found.tolist() == pytest.approx([log(0.3), log(0.7)])


def test_number_quantity_is_a_softmax():
    assert losses.count_loss(logs([1.0, 1.0, 6.0]), torch.tensor([2])).item() == pytest.approx(-log(6 / 8))


def test_locations_and_constants_are_independent_decisions():
    odds = logs([4.0, 1.0, 1 / 9])  # chances of 0.8, 0.5 and 0.1
    assert losses.membership_loss(odds, marks([1, 1, 0])).item() == pytest.approx(-log(0.8 * 0.5 * 0.9) / 3)


def test_consistency_rewards_a_right_favourite_and_punishes_a_wrong_one():
    chances = logs([0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.25, 0.25, 0.5])
    found = losses.consistency_loss(chances, marks([1, 0, 0], [0, 0, 1], [0, 0, 1]))
    assert found.sum().item() == pytest.approx(-log(0.7 * (1 - 0.6) * 0.5))


def test_consistency_stays_finite_for_a_sure_mistake():
    assert losses.consistency_loss(torch.tensor([[200.0, 0.0]]), marks([0, 1])).item() == pytest.approx(200)


def test_duality_is_zero_under_bayes_rule_and_grows_with_the_gap():
    assert losses.duality_loss(*logs(0.2, 0.5, 0.4, 0.25)).item() == pytest.approx(0, abs=1e-9)
    assert losses.duality_loss(*logs(0.2, 0.5, 0.1, 0.25)).item() == pytest.approx(log(4) ** 2)


def test_every_term_of_a_network_that_guesses_evenly(examples):
    learner = make_learner(examples)
    module, config, example = learner.module, learner.config, examples[3]
    assert example.text == "小明每天卖30个苹果，每周卖多少个？"  # mul 7 q0
    last_layers = [*module.network.predictors.values(), module.dual.writer.out]
    last_layers += [module.dual.tree_model.out, module.dual.tag_model.out]
    for weight in [
        module.network.programmer.choice.v,
        *(w for layer in last_layers for w in layer.parameters()),
    ]:
        torch.nn.init.zeros_(weight)
    item = learner.prepare(example)
    choices, tags = len(config.symbols) + 1, learner.tagger.count
    gap = 3 * log(len(config.numbers)) - 3 * log(choices)  # the two terms over tags cancel
    others = sum(tag != 0 for tag in item.tags)  # among equals the first token is the favourite
    expected = {
        "program": 3 * log(choices),
        "count": log(33),
        "locations": log(2),
        "constants": log(2),
        "consistency": -3 * log(1 - 1 / choices),
        "tags": len(item.tags) * log(tags),
        "duality": gap**2,
        "tag_duality": gap**2,
        "tag_consistency": -others * log(1 - 1 / tags) + (len(item.tags) - others) * log(tags),
    }
    batch = learner.collate([item])
    assert {name: term.item() for name, term in module.terms(**batch).items()} == pytest.approx(
        expected, rel=1e-3
    )
    papers = {"consistency": 0.01, "duality": 0.0005, "tag_duality": 0.005, "tag_consistency": 0.1}
    parts = {name: papers.get(name, 1) * value for name, value in expected.items()}
    total = sum(part / 100 if name.startswith("tag") else part for name, part in parts.items())
    assert module(**batch).item() == pytest.approx(total, rel=1e-6)


def test_the_tag_branch_hardly_changes_how_far_the_solvers_gradient_is_clipped(learner, examples):
    module = learner.module
    module.zero_grad()
    module(**batch_of(learner, examples[:9])).backward()
    whole, solvers = (
        torch.nn.utils.get_total_norm(
            [weight.grad for weight in part.parameters() if weight.grad is not None]
        )
        for part in (module, module.network)
    )
    assert solvers.item() == pytest.approx(whole.item(), rel=1e-3)


def test_the_predictors_are_taught_the_true_count_places_and_constants(learner, examples):
    learner.module.zero_grad()
    terms = learner.module.terms(**batch_of(learner, [examples[7]]))  # x + y = q0; 2x + 4y = q1
    sum(terms[name] for name in ("count", "locations", "constants")).backward()
    raised = {
        name: (layer.bias.grad < 0).nonzero()[:, 0].tolist()
        for name, layer in learner.module.network.predictors.items()
    }
    ids = learner.prepare(examples[7]).text.ids
    assert raised["count"] == [2]
    assert raised["locations"] == [place for place, word in enumerate(ids) if word >= learner.config.words]
    assert {learner.config.constants[index] for index in raised["constants"]} == {"2", "4"}


def test_the_weight_of_constants_scales_the_readers_gradient_and_not_the_predictors(examples):
    sizes = []
    for weight in (1, 0.01):
        learner = make_learner(examples, constants_weight=weight)
        learner.module.terms(**batch_of(learner, examples[:9]))["constants"].sum().backward()
        network = learner.module.network
        sizes.append(
            [
                part.grad.norm().item()
                for part in (network.reader.words, network.predictors["constants"].weight)
            ]
        )
    assert sizes[1] == pytest.approx([sizes[0][0] / 100, sizes[0][1]], rel=1e-3)


READER = {"network.reader", "network.traits"}


@pytest.mark.parametrize(
    ("term", "reached"),
    [
        ("program", {*READER, "network.programmer"}),
        ("consistency", {*READER, "network.programmer"}),
        ("duality", {*READER, "network.programmer"}),
        ("count", {*READER, "network.predictors.count"}),
        ("locations", {*READER, "network.predictors.locations"}),
        ("constants", {*READER, "network.predictors.constants"}),
        ("tags", {"dual.writer"}),
        ("tag_duality", {"dual.writer"}),
        ("tag_consistency", {"dual.writer"}),
    ],
)
def test_a_gradient_reaches_every_weight_of_its_parts_and_no_other(learner, examples, term, reached):
    learner.module.zero_grad()
    learner.module.terms(**batch_of(learner, examples[:9]))[term].sum().backward()
    weights = dict(learner.module.named_parameters())
    moved = {name for name, weight in weights.items() if weight.grad is not None and weight.grad.any()}
    assert moved == {name for name in weights if name.startswith(tuple(reached))}


@pytest.mark.parametrize(
    ("switch", "gone"),
    [
        ("numbers", {"count", "locations"}),
        ("constants", {"constants"}),
        ("consistency", {"consistency", "tag_consistency"}),
        ("duality", {"tags", "duality", "tag_duality", "tag_consistency"}),
    ],
)
def test_a_switch_removes_its_terms(learner, examples, switch, gone):
    without = make_learner(examples, **{switch: False})
    full, fewer = (set(one.module.terms(**batch_of(one, examples[:2]))) for one in (learner, without))
    assert full - fewer == gone


def test_a_row_has_the_same_losses_alone_as_in_a_padded_batch(learner, examples):
    together = learner.module.terms(**batch_of(learner, examples[:9]))
    for row in (0, 3, 8):
        for name, alone in learner.module.terms(**batch_of(learner, [examples[row]])).items():
            assert together[name][row].item() == pytest.approx(alone.item(), rel=1e-3, abs=1e-3), name


def test_a_language_model_learns_its_sequences_and_then_stays_fixed():
    torch.manual_seed(0)
    model = LanguageModel(4, 32)
    model.fit([[0, 1, 2]] * 3 + [[3, 1]])
    chances = model(torch.tensor([[0, 1, 2], [3, 1, -1], [1, 0, 3]])).exp().tolist()
    assert chances == pytest.approx([0.75, 0.25, 0], abs=0.05)
    assert not any(weight.requires_grad for weight in model.parameters())


def test_the_learner_fits_both_language_models(learner, examples):
    batch, dual = batch_of(learner, examples), learner.module.dual
    for model, name, size in ((dual.tag_model, "tags", learner.tagger.count), (dual.tree_model, "trees", 60)):
        assert model(batch[name]).sum() / (batch[name] >= 0).sum() > 0.8 * -log(size)


def test_common_english_words_count_as_parts_of_speech(examples):
    english = replace(examples[0], text="the cat and the dog", quantities=())
    tagger = Tagger([english])
    the, cat, _, again, _, _ = tagger(english)
    assert the == again != cat != tagger(replace(english, text="unseen"))[0]
