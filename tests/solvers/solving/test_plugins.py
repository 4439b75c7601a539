import ast
import json
import re
from importlib import import_module

import pytest

from mdag import PluginError
from mdag_operators import operator
from mdag_solvers import Host, hookimpl
from mdag_solvers.datasets.reading import read_rows
from mdag_solvers.plugin import DataFormat, Row

HEAD = "from mdag_operators import operator\nfrom mdag_solvers import hookimpl\n"
HOOK = (
    HEAD
    + "@hookimpl\ndef {hook}({arguments}):\n    return [operator(name='{first}')(lambda a: 2 * a), {second}]\n"
)
GOOD = {"hook": "mdag_register_operators", "arguments": "", "second": ""}
BROKEN = {
    "no_module": ("import a_module_that_is_missing", "ModuleNotFoundError"),
    "quitter": ("raise SystemExit(3)", "SystemExit"),
    "no_hook": (HEAD, "implements no hook"),
    "misspelt": (HOOK.format(**GOOD | {"hook": "mdag_register_operator", "first": "lost"}), "unknown hook"),
    "greedy": (HOOK.format(**GOOD | {"arguments": "registry", "first": "lost"}), "registry"),
    "clash": (
        HOOK.format(**GOOD | {"first": "lost", "second": "operator(name='add')(lambda a: a)"}),
        "add, whose name is taken",
    ),
    "undecorated": (HOOK.format(**GOOD | {"first": "lost", "second": "len"}), "is no Operator"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    sources = {name: source for name, (source, _) in BROKEN.items()} | {
        "sound": HOOK.format(**GOOD, first="twice")
    }
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    info = folder / "strangers-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: strangers\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[mdag]\n" + "".join(f"{name} = {name}\n" for name in sources))
    return folder


def test_each_broken_plugin_is_reported_by_name_and_leaves_nothing_behind(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    host = Host()
    errors = {plugin.name: plugin.error for plugin in host.plugins}
    for name, (_, message) in BROKEN.items():
        assert name in errors[name] and message in errors[name]
    assert errors["sound"] is errors["gede"] is None
    assert "twice" in host.operators and "lost" not in host.operators
    assert "twice" not in Host(discover=False).operators


def test_the_command_warns_and_the_rest_work(site, python):
    result = python("-m", "mdag_solvers", "run", "--expr", "twice(21)", "--json", path=[site])
    assert json.loads(result.stdout)["answers"][0]["exact"] == "42"
    assert "the plug-in no_module did not load" in result.stderr


def test_a_plugin_can_add_a_data_format_in_process(tmp_path):
    class Plugin:
        @hookimpl
        def mdag_register_formats(self):
            return [DataFormat("mine", ["story", "sum"], lambda fields: Row(fields["story"], fields["sum"]))]

    host = Host(discover=False)
    host.register(Plugin())
    (tmp_path / "mine.csv").write_text("Story,Sum\nAdd 1 and 2.,1+2\n")
    [row] = read_rows(tmp_path / "mine.csv", host.formats.values())
    assert (row.text, row.label, row.format) == ("Add 1 and 2.", "1+2", "mine")
    with pytest.raises(PluginError, match="taken"):
        host.register(Plugin())
    with pytest.raises(PluginError, match="no hook"):
        host.register(operator)


def test_importing_and_listing_load_nothing_heavy(python):
    code = (
        "import sys, mdag, mdag_operators, mdag_solvers, mdag_solvers.cli\n"
        "mdag_solvers.Host(); mdag_operators.execute(mdag.parse_infix('x + y = 3; x = 2y'))\n"
        "print(sorted({'sympy', 'torch', 'scipy', 'numpy', 'onnxruntime', 'hypothesis'} & set(sys.modules)))"
    )
    assert python("-c", code).stdout.strip() == "[]"


def test_the_core_imports_only_the_standard_library(python, root):
    code = "import sys, mdag; print({m.partition('.')[0] for m in sys.modules} - sys.stdlib_module_names - {'__main__'})"
    assert python("-S", "-c", code, path=[root]).stdout.strip() == "{'mdag'}"


def test_our_plugins_import_only_public_names(root):
    nodes = (
        node for path in (root / "plugins").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    )
    imports = [
        node
        for node in nodes
        if isinstance(node, ast.ImportFrom) and re.match(r"mdag(?!_plugins)", node.module)
    ]
    private = {
        alias.name
        for node in imports
        for alias in node.names
        if alias.name not in import_module(node.module).__all__
    }
    assert imports and not private
