import random
from dataclasses import replace

import pytest

from mdag import to_steps
from mdag_operators import Registry, execute
from mdag_solvers import Host
from mdag_solvers.datasets import gsm8k
from mdag_solvers.datasets.labels import make_example
from mdag_solvers.generators.augmenting import augment, reordered, with_distractor, with_side_question
from mdag_solvers.generators.editing import read_story
from mdag_solvers.generators.unanswerable import make_unanswerable
from mdag_solvers.plugin.rows import Row
from mdag_solvers.training.corpus import gather
from mdag_solvers.training.settings import Settings

REGISTRY = Registry()
WORKED = gsm8k.read(
    {
        "question": "Ida bakes 4 trays of 12 buns. She sells 30 buns at $2 each. How many buns are unsold?",
        "answer": "Thus, Ida bakes a batch of 4 * 12 = <<4*12=48>>48 buns.\n"
        "Subtract the sold ones: 48 - 30 = <<48-30=18>>18 buns.\n#### 18",
    }
)
COMPARED = Row("Ida has 9 plums. Bo has 4 plums. How many more plums does Ida have than Bo?", "9 - 4")


def story_of(row):
    return read_story(make_example(row, REGISTRY))


def answer_of(example):
    assert [item.value for item in example.graph.inputs] == [q.value for q in example.quantities]
    return execute(example.graph).answers[0].value


def test_a_step_of_the_working_becomes_a_question():
    assert WORKED.findings == (("Ida bakes a batch of # buns.", 48),)
    example = with_side_question(story_of(WORKED), WORKED, REGISTRY, random.Random(0))
    assert example.text.endswith("at $2 each. Ida bakes a batch of how many buns?")
    assert to_steps(example.graph) == ("mul", "q0", "q1", "[EOO]")


def test_the_label_follows_its_numbers_when_facts_swap():
    example = reordered(story_of(COMPARED), random.Random(0))
    assert example.text.startswith("Bo has 4 plums. Ida has 9 plums.")
    assert to_steps(example.graph) == ("sub", "q1", "q0", "[EOO]")


def test_facts_that_follow_each_other_in_time_never_swap():
    story = story_of(Row("Ida had 9 plums. Ida ate 4 plums. How many plums does Ida have?", "9 - 4"))
    texts = {reordered(story, random.Random(seed)).text for seed in range(20)}
    assert texts == {
        "Ida had 9 plums. If Ida ate 4 plums, how many plums does Ida have?",
        "Ida had 9 plums. How many plums does Ida have if Ida ate 4 plums?",
    }


def test_a_distractor_adds_a_number_and_leaves_the_answer():
    examples = [with_distractor(story_of(COMPARED), random.Random(seed)) for seed in range(30)]
    examples = list(filter(None, examples))
    assert len(examples) > 20
    assert all(len(example.quantities) == 3 and answer_of(example) == 5 for example in examples)


def test_augmenting_ends_when_nothing_new_comes():
    row = Row("What is 3 times 5?", "3 * 5")
    assert not list(augment([(row, make_example(row, REGISTRY))], REGISTRY, random.Random(0)))


def test_a_spoilt_problem_lacks_its_question_or_a_needed_number():
    spoilt = list(make_unanswerable([make_example(COMPARED, REGISTRY)] * 60, random.Random(0)))
    assert {text.lacks for text in spoilt} == {"question", "fact"}
    for text in spoilt:
        assert ("?" in text.text, len(text.quantities)) == ((True, 1) if text.lacks == "fact" else (False, 2))


def test_a_term_of_a_longer_sum_is_blurred_and_never_dropped():
    row = Row("Ida has 9 plums. Bo has 4 plums. Cy has 5 plums. How many plums are there?", "9 + 4 + 5")
    spoilt = [
        text
        for text in make_unanswerable([make_example(row, REGISTRY)] * 40, random.Random(0))
        if text.lacks == "fact"
    ]
    assert spoilt and all(text.text.count(" has ") == 3 for text in spoilt)


@pytest.mark.parametrize("held_out", [False, True])
def test_variations_come_only_from_problems_that_are_trained_on(write_rows, tmp_path, held_out):
    rows = [
        {"text": COMPARED.text, "equation": "9-4", "answer": 5},
        {"text": "Add 2 and 3.", "equation": "2+3", "answer": 5},
    ]
    settings = Settings(train=[str(write_rows(tmp_path / "train.jsonl", rows))], dev_share=0, augmented=1)
    if held_out:
        settings = replace(settings, hold_out=[str(write_rows(tmp_path / "held.jsonl", rows[:1]))])
    assert sum("plums" in e.text for _, e in gather(settings, Host()).examples) == (0 if held_out else 2)
