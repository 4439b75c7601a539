import doctest
import importlib
import re
from pathlib import Path

import click
import pytest
from surface import PUBLIC_MODULES

from mdag_solvers.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def command_reference():
    def helps(group, parent):
        for name, command in group.commands.items():
            context = click.Context(command, info_name=name, parent=parent)
            if command.params:
                yield f"\n```text\n{command.get_help(context)}\n```\n"
            if isinstance(command, click.Group):
                yield from helps(command, context)

    head, marker, _ = (ROOT / "docs/reference/cli.md").read_text("utf-8").partition("-->\n")
    return (
        head
        + marker
        + "".join(
            helps(main, click.Context(main, info_name="mdag", terminal_width=110, max_content_width=110))
        )
    )


def test_the_command_reference_is_current():
    assert (ROOT / "docs/reference/cli.md").read_text("utf-8").split() == command_reference().split(), (
        f"run PYTHONPATH=tests/support python {__file__}"
    )


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_every_public_name_is_listed(module):
    section = (
        (ROOT / "docs/reference/api.md")
        .read_text("utf-8")
        .partition(f"## `{module}`\n")[2]
        .partition("\n## ")[0]
    )
    assert set(importlib.import_module(module).__all__) <= set(re.findall(r"`(\w+)`", section))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page):
    text = page.read_text("utf-8")
    examples = doctest.DocTestParser().get_doctest(
        text.replace("\n```", "\n\n```"), {}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner().run(examples).failed == 0
    for path, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", text):
        assert (page.parent / path).exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / path).read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


if __name__ == "__main__":
    (ROOT / "docs/reference/cli.md").write_text(command_reference(), "utf-8")
