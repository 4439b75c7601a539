import json

import psutil
import pytest
import safetensors.torch
import torch

from mdag import DataError
from mdag_operators import operator
from mdag_solvers import Host, solve
from mdag_solvers.plugin import open_checkpoint
from mdag_solvers.training.corpus import gather
from mdag_solvers.training.loop import rate_at
from mdag_solvers.training.origin import find_origin, operators_new_to
from mdag_solvers.training.settings import Settings, read_settings
from mdag_solvers.training.state import Progress, load_state, save_state

# Runs `mdag`, and dies without any clean-up halfway through writing the nth file with some name.
KILLED = """
import os, pathlib, sys
from mdag_solvers.cli import main
name, left, write = sys.argv[1], int(sys.argv[2]), pathlib.Path.write_bytes
def dying(path, content):
    global left
    left -= name in path.name
    if not left:
        write(path, content[: len(content) // 2])
        os._exit(9)
    return write(path, content)
pathlib.Path.write_bytes = dying
main(sys.argv[3:])
"""
GRADIENTS = """
import sys, safetensors.torch, torch
from mdag_solvers import Host
from mdag_solvers.plugin import Lesson
from mdag_solvers.training.corpus import gather
from mdag_solvers.training.devices import start_distributed
from mdag_solvers.training.loop import backward
from mdag_solvers.training.settings import Settings
data, encoder, output = sys.argv[1:]
host = Host()
examples = [example for _, example in gather(Settings(train=[data], dev_share=0), host).examples]
torch.manual_seed(0)
lesson = Lesson(examples=examples, signatures=host.operators.signatures, options={"encoder": encoder, "dropout": 0})
learner, found = host.solvers["gede"].learn(lesson), {}
with start_distributed() as processes:
    model = learner.module.to(processes.device)
    model = torch.nn.parallel.DistributedDataParallel(model) if processes.size > 1 else model
    for size in (9, 1):  # an uneven share, and a process with none
        learner.module.zero_grad()
        backward(model, learner, [learner.prepare(example) for example in examples[:size]], processes, bf16=False)
        found |= {f"{size} {name}": p.grad.clone() for name, p in learner.module.named_parameters() if p.requires_grad}
    if processes.rank == 0:
        safetensors.torch.save_file(found, output)
"""
# Runs `mdag`, and fails in the second process while the first waits for its gradients.
FAILING = """
import os, pathlib
from mdag import DataError
from mdag_solvers.cli import main
from mdag_solvers.training import loop
pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
def failing(*arguments, **options):
    FAILURE
if os.environ["RANK"] == "1":
    loop.backward = failing
main()
"""
TORCHRUN = (
    "-m",
    "torch.distributed.run",
    "--nproc-per-node=2",
    "--rdzv-backend=c10d",
    "--rdzv-endpoint=127.0.0.1:0",
    "--local-addr=127.0.0.1",
)


def weights(folder):
    return open_checkpoint(folder).read("model.safetensors")


def test_an_unfinished_run_is_not_resumed_with_other_settings(tmp_path):
    module = torch.nn.Linear(1, 1)
    optimiser = torch.optim.AdamW(module.parameters())
    save_state(tmp_path, module, optimiser, Progress("one run"))
    with pytest.raises(DataError, match="other settings"):
        load_state(tmp_path, module, optimiser, Progress("another"))


@pytest.mark.slow
def test_a_run_killed_in_the_middle_of_a_save_ends_with_the_weights_of_an_unbroken_one(
    cli, python, tiny_config, toy_file, tmp_path
):
    config = tmp_path / "often.toml"
    config.write_text("save_minutes = 0\n" + tiny_config.read_text())
    command = ("train", toy_file, "--config", config, "--output")
    python("-m", "mdag_solvers", *command, tmp_path / "whole")
    broken = tmp_path / "broken"
    python("-c", KILLED, "training-state", 10, *command, broken, status=9)
    assert "another model" in cli(*command, broken, "--seed", 1, status=1).stderr
    after_one_epoch = weights(broken)
    assert (
        "Resuming at step 8 of 18" in python("-c", KILLED, "mdag.json", 1, *command, broken, status=9).stderr
    )
    assert weights(broken) == after_one_epoch
    python("-m", "mdag_solvers", *command, broken)
    assert weights(broken) == weights(tmp_path / "whole") != after_one_epoch
    assert sorted(path.name for path in broken.iterdir()) == sorted(
        path.name for path in (tmp_path / "whole").iterdir()
    )


@pytest.mark.slow
def test_two_processes_get_the_gradients_of_one(python, tiny_encoder, toy_file, tmp_path):
    (tmp_path / "gradients.py").write_text(GRADIENTS)
    for name, launcher in (("one", ()), ("two", TORCHRUN)):
        python(*launcher, tmp_path / "gradients.py", toy_file, tiny_encoder, tmp_path / name)
    one, two = (safetensors.torch.load_file(tmp_path / name) for name in ("one", "two"))
    assert one["9 decoder.out.weight"].abs().sum() > 0
    torch.testing.assert_close(two, one, atol=1e-5, rtol=1e-4)


@pytest.mark.slow
def test_train_and_eval_run_under_torchrun(python, cli_json, tiny_config, tiny_model, toy_file, tmp_path):
    mdag = (*TORCHRUN, "-m", "mdag_solvers")
    trained = python(
        *mdag,
        "train",
        toy_file,
        "--dev",
        toy_file,
        "--stories",
        12,
        "--config",
        tiny_config,
        "--epochs",
        1,
        "--output",
        tmp_path,
        "--json",
    )
    assert json.loads(trained.stdout)["history"][0]["dev_accuracy"] is not None and weights(tmp_path)
    scored = json.loads(python(*mdag, "eval", toy_file, "--model", tiny_model, "--json").stdout)
    assert scored["by_operations"] == cli_json("eval", toy_file, "--model", tiny_model)["by_operations"]


@pytest.mark.parametrize(
    ("failure", "shown"), [("raise DataError('a bad batch')", "a bad batch"), ("os._exit(9)", "exitcode")]
)
@pytest.mark.slow
def test_no_process_is_left_when_one_fails(python, tiny_config, toy_file, tmp_path, failure, shown):
    script = tmp_path / "failing.py"
    script.write_text(FAILING.replace("FAILURE", failure))
    arguments = ("train", toy_file, "--config", tiny_config, "--output", tmp_path / "model", "--json")
    assert shown in python(*TORCHRUN, script, *arguments, status=1).stderr
    started = [int(path.stem) for path in tmp_path.glob("*.pid")]
    assert len(started) == 2 and not any(map(psutil.pid_exists, started))


def test_the_best_dev_epoch_is_kept_and_a_finished_run_is_left_alone(
    cli, cli_json, tiny_config, toy_file, tmp_path, monkeypatch
):
    from mdag_solvers.training import run

    fit, scores = run.fit, iter([0.2, 0.6, 0.4])
    monkeypatch.setattr(
        run, "fit", lambda *args, **options: fit(*args, **options | {"score": lambda: next(scores)})
    )
    command = ("train", toy_file, "--config", tiny_config, "--output", tmp_path)
    assert cli_json(*command)["kept_epoch"] == 2 == len(open_checkpoint(tmp_path).notes["history"])
    assert "already finished" in cli(*command).stderr
    assert "another model" in cli(*command, "--epochs", 1, status=1).stderr


def test_an_output_that_cannot_be_made_is_refused_before_training(cli, tiny_config, toy_file):
    result = cli("train", toy_file, "--config", tiny_config, "--output", toy_file / "model", status=1)
    assert "can't write" in result.stderr and "examples" not in result.stderr


def test_the_rate_holds_until_half_way_when_steps_are_given():
    assert [rate_at(step, 1000, 0) for step in (29.5, 59.5, 529.5, 999.5)] == pytest.approx([0.5, 1, 0.5, 0])
    assert [rate_at(step, 1000, 400) for step in (29.5, 199.5, 299.5, 399.5)] == pytest.approx(
        [0.5, 1, 0.5, 0]
    )


def test_a_run_ends_after_its_steps(cli_json, tiny_config, toy_file, tmp_path):
    (tmp_path / "short.toml").write_text("steps = 8\nepochs = 5\n" + tiny_config.read_text())
    report = cli_json("train", toy_file, "--config", tmp_path / "short.toml", "--output", tmp_path / "model")
    assert [entry["epoch"] for entry in report["history"]] == [1, 2]  # an epoch has six


def test_only_scored_epochs_compete(cli_json, tiny_config, toy_file, tmp_path, monkeypatch):
    from mdag_solvers.training import run

    scores, fit = iter([0.6, 0.5]), run.fit
    monkeypatch.setattr(
        run, "fit", lambda *a, **options: fit(*a, **options | {"score": lambda: next(scores)})
    )
    (tmp_path / "rare.toml").write_text("score_every = 2\n" + tiny_config.read_text())
    report = cli_json(
        "train", toy_file, "--config", tmp_path / "rare.toml", "--epochs", 4, "--output", tmp_path / "model"
    )
    assert [entry["dev_accuracy"] for entry in report["history"]] == [None, 0.6, None, 0.5]
    assert report["kept_epoch"] == 2 == len(open_checkpoint(tmp_path / "model").notes["history"])


def test_a_path_with_a_dot_starts_at_the_config_and_not_at_the_data(tmp_path):
    (tmp_path / "paths.toml").write_text('dev = ["a.csv", "./b.csv"]')
    found = read_settings(tmp_path / "paths.toml", {}, tmp_path / "data").dev
    assert found == [str(tmp_path / "data" / "a.csv"), str(tmp_path / "b.csv")]


def test_no_dev_or_held_out_problem_is_trained_on(toy_file, toy_rows, write_rows, tmp_path):
    held = write_rows(tmp_path / "held.jsonl", [{"text": toy_rows[0]["text"].replace("30", "31")}])
    corpus = gather(Settings(train=[str(toy_file)], hold_out=[str(held)], dev_share=0.3), Host())
    trained, dev = {example.text for _, example in corpus.examples}, {row.text for row in corpus.dev}
    assert dev and not trained & dev and toy_rows[0]["text"] not in trained
    assert len(trained) + len(dev) + len(corpus.left_out) == len(toy_rows)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("epoch = 2", "Did you mean epochs"),
        ("epochs = 'two'", "type int"),
        ("epochs = 0", "can't be 0"),
        ("epochs = ", "not valid TOML"),
        ("version = 2", "version 2"),
        ("[options]\nmode = 'fast'", "cached or full"),
        ("[options]\nencodr = 'x'", "Did you mean encoder"),
        ("[options]\ndropout = 3", "dropout"),
        ("[options]\nencoder = '/no/such/folder'", "can't load the encoder"),
    ],
)
def test_bad_settings_are_named(cli, toy_file, tmp_path, config, message):
    (tmp_path / "bad.toml").write_text(config)
    assert (
        message
        in cli(
            "train", toy_file, "--config", tmp_path / "bad.toml", "--output", tmp_path / "out", status=1
        ).stderr
    )


def test_fine_tuning_teaches_a_new_operator_and_keeps_the_old_weights_in_place(
    tiny_model, toy_rows, tmp_path
):
    from mdag_operators import operator
    from mdag_solvers.plugin import Lesson
    from mdag_solvers.training.devices import Processes
    from mdag_solvers.training.run import train

    host = Host(discover=False)
    host.operators.register(
        operator(name="mean", templates=["How many each of {a} bags and {b} bags?"])(lambda a, b: (a + b) / 2)
    )
    widened = host.solvers["gede"].learn(
        Lesson(examples=[], signatures=host.operators.signatures, start=open_checkpoint(tiny_model))
    )
    widened.module.eval()
    for row in toy_rows[:9]:
        assert (
            solve(row["text"], solver=widened.solver(), host=host).program
            == solve(row["text"], model=tiny_model).program
        )

    rates = {"encoder_rate": 2e-3, "decoder_rate": 2e-3}
    train(
        Settings(start=str(tiny_model), stories=0, templates=0, epochs=2, bf16=False, options=rates),
        tmp_path,
        host,
        Processes(),
    )
    solution = solve("How many each of 8 bags and 3 bags?", model=tmp_path, host=host)
    assert solution.answers[0].exact == "11/2"
    assert (
        "mean" not in solve("How many each of 8 bags and 3 bags?", model=tmp_path).program
    )  # masked where unregistered


@pytest.mark.parametrize(("templates", "problems"), [(1, 300), (6, 450), (21, 1500)])
def test_a_new_operator_with_more_wordings_gets_more_problems(templates, problems):
    host = Host(discover=False)
    wordings = [f"Find the {'very ' * n}odd sum of {{a}} and {{b}}." for n in range(templates)]
    host.operators.register(operator(name="odd_sum", templates=wordings)(lambda a, b: a + b + 1))
    corpus = gather(Settings(start="gede", stories=0, templates=0), host, ["odd_sum"])
    assert [example.graph.operations[0].operator for _, example in corpus.examples] == ["odd_sum"] * problems
    assert {example.text.count("very") for _, example in corpus.examples} == set(range(templates))


def test_a_plugins_own_mean_is_new_to_the_bundled_model_and_the_builtin_ones_are_not(tmp_path):
    host = Host(discover=False)
    host.operators.register(operator(name="mean")(lambda a, b: (a + b) / 2))
    origin = find_origin(Settings(start="gede"), tmp_path, host)
    assert operators_new_to(origin.start, origin.operators) == ["mean"]
