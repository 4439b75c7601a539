import json
import shutil
from fractions import Fraction

import pytest

from mdag import DataError, parse_program
from mdag_operators import Registry, execute, operator
from mdag_plugins.ns_solver import BUNDLED
from mdag_plugins.ns_solver.network import Network
from mdag_plugins.ns_solver.options import read_options
from mdag_plugins.ns_solver.solver import NsSolver, load
from mdag_solvers import Host, find_quantities, solve
from mdag_solvers.plugin import Lesson, open_checkpoint
from mdag_solvers.solving.asking import make_problem
from mdag_solvers.testing import check_solver
from mdag_solvers.training.networks import TorchRuntime, load_weights

TINY = 'solver = "ns-solver"\nbatch_size = 9\nbf16 = false\ndev_share = 0\n[options]\nhidden = 48\nrate = 8e-3\ndropout = 0\nduality_hidden = 12\n'
TYPED = {
    "一盒有12支笔，7盒一共有多少支笔？": [84],
    "一件衣服原价二百元，打八折出售，现价多少元？": [160],
    "一根绳子长24米，剪去了三分之一，还剩多少米？": [16],
    "父亲今年40岁，儿子今年12岁，多少年后父亲的年龄是儿子年龄的2倍？": [16],
    "某商品原价400元，经过两次降价后售价为324元，求平均每次降价的百分率。": [Fraction(1, 10)],
    "鸡兔同笼，共有30个头，88只脚，鸡和兔各有多少只？": [16, 14],
}


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "tiny.toml"
    path.write_text(TINY)
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory, cli, config, chinese_file):
    """A BiGRU with every task on, trained until it fits."""
    folder = tmp_path_factory.mktemp("model")
    sizes = ["--set", "embedding=24", "--set", "min_count=1"]
    cli("train", chinese_file, "--config", config, *sizes, "--epochs", 40, "--output", folder)
    return folder


def test_a_tiny_model_with_every_task_fits_its_problems(cli_json, model, chinese_file):
    saved = open_checkpoint(model).config
    assert (
        saved["predicts_numbers"]
        and saved["predicts_constants"]
        and saved["segmenter"].startswith("rjieba 0")
    )
    for beam in (1, 4):
        assert cli_json("eval", chinese_file, "--model", model, "--beam", beam)["correct"] == 36


def test_a_quadratic_shows_both_roots_and_answers_with_the_plausible_one(cli, cli_json, model):
    text = "小明的菜地长比宽多3米，面积是130平方米，求宽。"
    result = cli_json("solve", text, "--model", model)
    assert [answer["exact"] for answer in result["answers"]] == ["10"]
    assert [row[0]["exact"] for row in result["solutions"]] == ["-13", "10"]
    assert cli_json("run", "-", stdin=result["program"])["answers"] == result["answers"]
    assert (
        "解得 x = -13  或  x = 10\n  由题意，取满足 x > 0 的解" in cli("solve", text, "--model", model).stdout
    )


def test_an_int8_export_solves_as_the_float_model_does(cli_json, model, chinese_file, signatures, tmp_path):
    lesson = Lesson(examples=[], signatures=signatures, start=open_checkpoint(model))
    learner = Host().solvers["ns-solver"].learn(lesson)
    learner.save(tmp_path, int8=True, notes={})
    assert cli_json("eval", chinese_file, "--model", tmp_path)["correct"] == 36
    restored = load_weights(Network(learner.config), open_checkpoint(tmp_path)).state_dict()
    for name, weight in load_weights(Network(learner.config), open_checkpoint(model)).state_dict().items():
        assert (restored[name] - weight).abs().max() <= weight.abs().max() / 60, name


@pytest.mark.slow
def test_it_learns_english_with_a_pretrained_reader(cli, cli_json, config, toy_file, tiny_encoder, tmp_path):
    reader = ["--set", f"encoder={tiny_encoder}", "--set", "encoder_rate=3e-3", "--set", "rate=4e-3"]
    cli("train", toy_file, "--config", config, *reader, "--epochs", 50, "--int8", "--output", tmp_path)
    assert cli_json("eval", toy_file, "--model", tmp_path)["correct"] == 36


@pytest.mark.slow
def test_gede_learns_the_same_chinese_file(
    cli, cli_json, tiny_config, make_encoder, chinese_rows, chinese_file, tmp_path
):
    encoder = f"encoder={make_encoder(rows=chinese_rows)}"
    cli(
        "train", chinese_file, "--config", tiny_config, "--set", encoder, "--epochs", 50, "--output", tmp_path
    )
    assert cli_json("eval", chinese_file, "--model", tmp_path)["correct"] == 36


@pytest.mark.slow
def test_fine_tuning_teaches_a_new_operator_and_constant(model, chinese_rows, write_rows, tmp_path):
    from mdag_solvers.training.devices import Processes
    from mdag_solvers.training.run import train
    from mdag_solvers.training.settings import Settings

    host = Host(discover=False)
    host.operators.register(operator(name="triple")(lambda a: 3 * a))
    new = [
        {"text": f"老师有{n}个苹果，平均分给兔子。", "equation": f"triple({n}) + 12"}
        for n in (20, 35, 44, 50)
    ]
    data = write_rows(tmp_path / "more.jsonl", chinese_rows + 2 * new)
    options = {"rate": 2e-3, "duality": False, "numbers": False}
    settings = Settings(
        start=str(model), train=[str(data)], dev_share=0, epochs=15, batch_size=11, options=options
    )
    assert train(settings, tmp_path / "model", host, Processes())["examples"] == 44  # and no English replay
    for text, value in (("老师有21个苹果，平均分给兔子。", 75), (chinese_rows[1]["text"], 27)):
        assert solve(text, model=tmp_path / "model", host=host).answers[0].value == value


def test_an_operator_that_the_registry_shapes_differently_is_masked(model):
    host = Host(discover=False)
    host.operators = Registry([operator(name="mul")(lambda a, b, c: a), Registry()["add"]])
    text, solver = "小明每天卖30个苹果，每周卖多少个？", host.load_solver(None, model, "zh").solver
    candidates = solver.propose(make_problem(text, find_quantities(text), host.operators, 32)[0])
    assert {token for candidate in candidates for token in candidate.tokens} & {"add", "mul"} == {"add"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dualty": False}, "no option 'dualty'"),
        ({"duality": "no"}, "true or false"),
        ({"hidden": 0}, "from 1 to 4096"),
        ({"numbers_weight": -1}, "at least 0"),
        ({"layers": 3}, "does not apply to the encoder gru"),
        ({"encoder": "some/bert", "min_count": 2}, "does not apply"),
    ],
)
def test_a_wrong_option_is_named(given, message):
    with pytest.raises(DataError, match=message):
        read_options(given, fine_tuning=False)


def test_a_model_of_another_segmenter_is_refused(model, tmp_path):
    manifest = shutil.copytree(model, tmp_path / "copy") / "mdag.json"
    manifest.write_text(manifest.read_text("utf-8").replace("rjieba", "other"), "utf-8")
    assert "splits words with other" in str(solve("有3个", model=manifest.parent).error)


def test_ns_solver_conforms(model):
    assert check_solver("ns-solver") is check_solver("ns-solver", model=model) is None


@pytest.mark.parametrize("text", TYPED)
def test_chinese_text_goes_to_the_bundled_model(text):
    solution = solve(text)
    assert (solution.solver, [answer.value for answer in solution.answers]) == ("ns-solver", TYPED[text])
    assert execute(parse_program(solution.program)).answers == solution.answers


@pytest.mark.parametrize(
    ("text", "operator", "answer"),
    [
        ("有50名同学去划船，每条船最多坐6人，至少需要几条船？", "ceil", "9"),
        ("20米布，每套衣服用3米，最多做几套？", "floor", "6"),
        ("38个鸡蛋，每6个装一盒，装满后还剩几个？", "mod", "2"),
        ("甲每6天去一次图书馆，乙每8天去一次，今天两人都去了，至少再过多少天两人又同时去？", "lcm", "24"),
    ],
)
def test_the_bundled_model_uses_the_school_operators(text, operator, answer):
    solution = solve(text)
    assert (solution.status, solution.answers[0].exact) == ("solved", answer)
    assert f"{operator}(" in solution.program


def test_the_bundled_model_refuses_a_statement_and_doubts_a_missing_fact():
    assert solve("小明有12个苹果，小红有7个。").status == "refused"
    assert "missing" in solve("一辆车行了3小时，一共行了多少千米？").doubt


def test_the_bundled_model_is_small_and_loads_back_into_torch():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 40e6
    onnx = load(BUNDLED)
    network = load_weights(Network(onnx.config), open_checkpoint(BUNDLED))
    for text in TYPED:
        ours = solve(text, solver=NsSolver(onnx.config, onnx.vocabulary, TorchRuntime(network)))
        assert [answer.value for answer in ours.answers] == TYPED[text]


def test_solving_chinese_needs_no_torch(python):
    code = (
        "import json, sys; sys.modules.update(torch=None, transformers=None, onnx=None, huggingface_hub=None)\n"
        f"from mdag_solvers import solve; print(json.dumps(solve({next(iter(TYPED))!r}).to_dict()))"
    )
    assert json.loads(python("-c", code).stdout)["answers"][0]["exact"] == "84"


def test_text_that_the_model_can_not_read_whole_is_refused(model):
    for chosen in (None, model):
        assert solve("小明有3只猫。" + "它们整天睡觉。" * 300, model=chosen).error.kind == "limit"
    assert solve("A box holds 12 pens. How many are in 7?", solver="ns-solver").status == "refused"


def test_each_epoch_logs_the_losses_shares_of_the_readers_gradient(model):
    history = json.loads((model / "training-report.json").read_text())["history"]
    shares = history[0]["gradient_shares"]
    assert sum(shares.values()) == pytest.approx(1, abs=1e-3)
    assert all(shares[name] > 0 for name in ("program", "count", "locations", "constants", "duality"))
    assert shares["tags"] == 0  # that branch does not touch the reader


@pytest.mark.slow
def test_it_learns_to_refuse_a_text_with_no_question_and_to_doubt_a_missing_fact(cli, chinese_file, tmp_path):
    config = tmp_path / "refusing.toml"
    config.write_text("unanswerable = 36\nint8 = true\n" + TINY + "embedding = 24\nmin_count = 1\n")
    lacking = tmp_path / "lacking.csv"
    lacking.write_text("type,text\n" + "no question,小明有30个苹果，又买了3个。\n" * 4, "utf-8")
    config.write_text('no_answer = ["lacking.csv"]\n' + config.read_text())
    cli("train", chinese_file, "--config", config, "--epochs", 25, "--output", tmp_path / "model")
    whole, no_question, no_fact = (
        solve(text, model=tmp_path / "model")
        for text in (
            "小明有30个苹果，又买了3个，现在有多少个？",
            "小明有30个苹果，又买了3个。",
            "小明有若干个苹果，又买了3个，现在有多少个？",
        )
    )
    assert (whole.status, whole.answers[0].exact) == ("solved", "33")
    assert no_question.status == "refused" and "asks no question" in no_question.error.message
    assert no_fact.status == "unsure" and "missing" in no_fact.doubt


def test_fine_tuning_keeps_the_quantity_rules_unless_told(cli, root, chinese_file, tmp_path):
    config = tmp_path / "config.toml"
    for setting, rules in (("", 1), ("quantity_rules = 2", 2)):
        config.write_text(f"{setting}\nepochs = 1\ndev_share = 0\n[options]\nduality = false\n")
        start, output = root / "tests/release/d315452/stored/ns-solver-float", tmp_path / str(rules)
        cli("train", chinese_file, "--config", config, "--from", start, "--output", output)
        assert open_checkpoint(output).quantity_rules == rules
        assert "refuses" not in open_checkpoint(output).config
    config.write_text("quantity_rules = 9")
    assert "can't be 9" in cli("train", "--config", config, "--output", tmp_path / "9", status=1).stderr
