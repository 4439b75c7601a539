"""One training run, from its settings to a checkpoint."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from mdag import DataError, MdagError, PluginError, format_program
from mdag_solvers.datasets.matching import matches
from mdag_solvers.plugin import Learner, Lesson
from mdag_solvers.plugin.checkpoint import is_checkpoint, open_checkpoint, set_calibration
from mdag_solvers.plugin.rows import Row
from mdag_solvers.question.checking import read_problem
from mdag_solvers.solving.asking import ask_solver
from mdag_solvers.solving.host import Host, LoadedSolver, as_plugin_error
from mdag_solvers.support.progress import note
from mdag_solvers.support.storage import require_writable, write_file
from mdag_solvers.training.calibrating import calibrate, require_rows
from mdag_solvers.training.corpus import Corpus, gather, reads_english, with_replay
from mdag_solvers.training.devices import Processes, keep_freed_memory
from mdag_solvers.training.finding import with_programs
from mdag_solvers.training.loop import fit
from mdag_solvers.training.origin import find_origin, operators_new_to, replaced_operators
from mdag_solvers.training.settings import PATH_LISTS, Settings
from mdag_solvers.training.state import STATE_FILE, Progress, read_progress

REPORT_FILE = "training-report.json"


def _digest(settings: Settings, corpus: Corpus) -> str:
    """Identify a run by what decides its result. Where its files lie does not."""
    decisive = asdict(replace(settings, save_minutes=0.0, train=[], dev=[], hold_out=[]))
    for name in ("encoding", "no_answer", "no_answer_dev", "find_programs", "quantity_rules"):
        del decisive[name]
    examples = [(example.text, format_program(example.program)) for _, example in corpus.examples]
    parts = [decisive, examples, [row.text for row in corpus.dev]]
    if settings.no_answer:
        parts.append([item.text for item in corpus.unanswerable])
    content = json.dumps(parts, sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def _prepare(learner: Learner, corpus: Corpus) -> list[Any]:
    items = []
    for place, example in corpus.examples:
        try:
            items.append(learner.prepare(example))
        except MdagError as error:
            corpus.left_out.append((place, f"the solver can't learn it: {error.message}"))
    if not items:
        raise DataError("there is nothing to train on: {}: {}".format(*corpus.left_out[-1]))
    if corpus.unanswerable:
        if (prepare_refusal := getattr(learner, "prepare_refusal", None)) is None:
            raise DataError("this solver can't learn to refuse", hint="Leave out the setting unanswerable.")
        for text in corpus.unanswerable:
            with suppress(MdagError):  # its source is reported
                items.append(prepare_refusal(text))
    return items


def train(
    settings: Settings, folder: Path, host: Host, processes: Processes, rows: Sequence[Row] = ()
) -> dict[str, Any]:
    """Train, or resume the run in `folder`, and leave its best epoch there. Returns the report.

    `rows` are trained on as those of the settings' files are.
    """
    spec, start, operators, rules = find_origin(settings, folder, host)
    if spec.learn is None:
        raise PluginError(f"the solver {spec.name} can't be trained")
    new_operators = operators_new_to(start, operators) if start else []
    settings = with_replay(settings, start)

    def label(rows: Sequence[Row]) -> Sequence[Row]:
        if not settings.find_programs:
            return rows
        if start is None:
            raise DataError("finding programs needs a model to search with", hint="Name one with --from.")
        searcher = LoadedSolver.of(spec.name, spec.load(str(start.folder)), start)
        return with_programs(rows, searcher, host.operators, processes)

    corpus = gather(
        settings,
        host,
        new_operators if start and reads_english(start) else (),
        rows,
        taught=operators,
        rules=rules,
        label=label,
    )
    if settings.precision:
        require_rows([*corpus.kept_out, *corpus.set_aside])
    run = _digest(settings, corpus)
    generates = settings.stories or settings.curves or settings.templates
    if (begun := read_progress(folder)) and begun.operators is None and generates:
        run = begun.run  # the first release generated other problems, so its digest can't be checked
    if is_checkpoint(folder) and open_checkpoint(folder).notes.get("run") != run:
        raise DataError(
            f"{folder} already holds another model", hint="Choose another --output, or delete it."
        )
    if is_checkpoint(folder) and (folder / REPORT_FILE).exists() and not (folder / STATE_FILE).exists():
        note(f"This run has already finished in {folder}.")
        return dict(json.loads((folder / REPORT_FILE).read_bytes()))

    require_writable(folder / STATE_FILE)
    keep_freed_memory()
    torch.manual_seed(settings.seed)
    examples = [example for _, example in corpus.examples]
    labelled = {step.operator for example in examples if example.graph for step in example.graph.operations}
    signatures = {
        name: s for name, s in host.operators.signatures.items() if name in operators or name in labelled
    }
    with as_plugin_error(f"the solver {spec.name}"):
        learner = spec.learn(
            Lesson(
                examples=examples,
                signatures=signatures,
                options=settings.options,
                start=start,
                unanswerable=corpus.unanswerable,
            )
        )
        items = _prepare(learner, corpus)
    left_out = list(dict.fromkeys(corpus.left_out))
    note(f"Training {spec.name} on {len(items):,} examples, with {len(corpus.dev):,} dev problems.")
    if new_operators:
        note(f"New to this model: {', '.join(new_operators)}.")
    if left_out:
        note(f"{len(left_out):,} rows are left out, such as {': '.join(left_out[0])}; see {REPORT_FILE}.")
    if not corpus.dev:
        note("There is no dev set, so the last epoch is kept.")

    def score() -> float | None:
        solver, right = LoadedSolver.of(spec.name, learner.solver())._replace(quantity_rules=rules), 0
        for row in corpus.dev[processes.rank :: processes.size]:
            with suppress(MdagError):  # a refusal is a wrong answer
                quantities = read_problem(row.text, rules)
                selection = ask_solver(solver, row.text, quantities, host.operators, settings.beam)
                right += selection is not None and matches(selection.runs[0], row)
        return sum(processes.gather(right)) / len(corpus.dev) if corpus.dev else None

    # A checkpoint may be published, so it names its files without their folders.
    recipe = asdict(settings) | {
        key: [Path(path).name for path in getattr(settings, key)] for key in PATH_LISTS
    }
    recipe["start"] = Path(settings.start).name
    notes = {
        "run": run,
        "operators": sorted({*signatures, *(start.notes.get("operators", ()) if start else ())}),
        "replaced_operators": replaced_operators(host.operators),
        "quantity_rules": rules,
        "examples": len(items),
        "settings": recipe,
    }

    def keep(history: list[dict[str, Any]]) -> None:
        with as_plugin_error(f"the solver {spec.name}"):
            learner.save(folder, int8=settings.int8, notes=notes | {"history": history})

    progress = Progress(run, operators=[*operators], quantity_rules=rules)
    history = fit(
        learner,
        items,
        settings=settings,
        processes=processes,
        folder=folder,
        progress=progress,
        score=score,
        keep=keep,
    )
    report = {
        "version": 1,
        "solver": spec.name,
        "examples": len(items),
        "dev_rows": len(corpus.dev),
        "kept_epoch": max(entry["epoch"] for entry in history if entry["best"]),
        "history": history,
        "left_out": [{"place": place, "reason": reason} for place, reason in left_out],
    }
    if processes.rank == 0:
        if settings.precision:
            calibrate(folder, spec, corpus, settings.precision, host)
        elif start and start.calibration:  # a short run changes little, and it is better than none
            set_calibration(folder, start.calibration)
        write_file(folder / REPORT_FILE, json.dumps(report, indent=1, ensure_ascii=False) + "\n")
        (folder / STATE_FILE).unlink(missing_ok=True)
    processes.gather(None)  # no process goes on before the checkpoint is written
    return report
