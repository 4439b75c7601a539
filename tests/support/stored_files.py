"""Writes a small file of each stored format, for the tests that later releases still open them.

Run on a released commit: `python tests/support/stored_files.py FOLDER`.
"""

import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import tokenizers
import torch
import transformers
from click.testing import CliRunner

from mdag_solvers import solve
from mdag_solvers.cli import main
from mdag_solvers.worksheets.journal import Output

SHAPES = [
    ("{p} has {a} pens and finds {b} more. How many now?", "{a}+{b}", lambda a, b: a + b),
    ("{p} has {a} pens and loses {b}. How many are left?", "{a}-{b}", lambda a, b: a - b),
    ("{p} has {b} bags of {a} pens. How many in all?", "{b}*{a}", lambda a, b: a * b),
]
PROGRAMS = {
    "steps": "format 1\nheads = 35\nround = 94\nhens, sum = linsolve(1, 1, 2, 4, heads, round)\ngap = sub(hens, sum)\nreturn gap, hens\n",
    "equations": "format 1\narea = 15\nunknown x\nequation x * (x + 2) = area\nwhere x > 0\n",
}
TRAINING = (
    'version = 1\ntrain = ["problems.jsonl"]\ndev_share = 0\nbatch_size = 4\nbf16 = false\nepochs = 40\n'
)
SETTINGS = {
    "gede": TRAINING
    + '[options]\nencoder = "encoder"\nencoder_rate = 1e-2\ndecoder_rate = 1e-2\ndropout = 0\n',
    "ns-solver": TRAINING
    + 'solver = "ns-solver"\n[options]\nhidden = 12\nembedding = 8\nmin_count = 1\nrate = 2e-2\n'
    "dropout = 0\nduality_hidden = 4\n",
    "fine-tune": 'version = 1\nstart = "gede-float"\nepochs = 2\nbf16 = false\nstories = 0\ntemplates = 40\n',
}


def mdag(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def write_encoder(texts):
    special = {"unk_token": "[UNK]", "pad_token": "[PAD]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    trainer = tokenizers.trainers.WordLevelTrainer(special_tokens=[*special.values()], show_progress=False)
    tokenizer.train_from_iterator(texts, trainer)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained("encoder")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=tokenizer.get_vocab_size(), max_position_embeddings=96, **sizes
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained("encoder")


def interrupted(target, function, calls, *arguments):
    """Run a command, and stop it as Ctrl-C would when `target` has been called this often."""

    def stopping(*given, **options):
        if patched.call_count > calls:
            raise KeyboardInterrupt
        return function(*given, **options)

    with mock.patch(target, side_effect=stopping, autospec=True) as patched, suppress(AssertionError):
        mdag(*arguments)


def write_all():
    rows = [
        {"text": text.format(p=p, a=a, b=b), "equation": label.format(a=a, b=b), "answer": answer(a, b)}
        for p, a, b in (("Ana", 30, 3), ("Bo", 36, 4), ("Cy", 42, 5), ("Di", 48, 6))
        for text, label, answer in SHAPES
    ]
    Path("problems.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    write_encoder([row["text"] for row in rows])
    for name, text in PROGRAMS.items():
        Path(f"{name}.txt").write_text(text)
        Path(f"{name}.json").write_text(mdag("convert", f"{name}.txt", "--to", "json"))
    for name, text in SETTINGS.items():
        Path(f"{name}.toml").write_text(text)
    solved = {}
    for solver in ("gede", "ns-solver"):
        for name, flags in ((f"{solver}-float", ()), (f"{solver}-int8", ("--int8",))):
            mdag("train", "--config", f"{solver}.toml", "--output", name, *flags)
            solved[name] = [solve(row["text"], model=name).program for row in rows]
    Path("programs-by-model.json").write_text(json.dumps(solved, indent=1))
    clip = torch.nn.utils.clip_grad_norm_
    for name, steps in (("ns-solver", 100), ("fine-tune", 3)):
        command = ("train", "--config", f"{name}.toml", "--output", f"{name}-unfinished")
        interrupted("torch.nn.utils.clip_grad_norm_", clip, steps, *command)
    mdag("data", "generate", "typed", "--sizes", 12, 0, 0, "--output", "generated")
    scoring = ("problems.jsonl", "--model", "gede-int8")
    mdag("eval", *scoring, "--predictions", "predictions.jsonl")
    mdag(
        "compare", *scoring, "--solver", "ns-solver", "--differences", "differences.jsonl"
    )  # it refuses English
    for suffix in ("jsonl", "csv"):
        mdag("solve", "--input", *scoring, "--output", f"results.{suffix}")
        command = ("solve", "--input", *scoring, "--output", f"unfinished.{suffix}")
        interrupted("mdag_solvers.worksheets.journal.Output.write", Output.write, 5, *command)
    shutil.rmtree("encoder")


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True)
    os.chdir(sys.argv[1])
    write_all()
