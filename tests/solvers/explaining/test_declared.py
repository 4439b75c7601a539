"""A stranger's operator is shown, exported and generated as a built-in one is."""

import pytest
import sympy

from mdag import PluginError, parse_infix, parse_program, to_latex
from mdag_operators import Registry, execute, from_sympy, operator, to_sympy
from mdag_solvers import Solution
from mdag_solvers.generators.generating import generate


@operator(
    wording={"en": "the Catalan number {n}", "zh": "第 {n} 个卡特兰数"},
    latex=r"C_{#1}",
    sympy=lambda sp, n: sp.catalan(n),
    ranges={"n": (3, 6)},
)
def catalan(n):
    return sympy.catalan(int(n))


REGISTRY = Registry([*Registry().values(), catalan])


def explained(text, *form, **options):
    run = execute(parse_infix(text, REGISTRY.signatures), REGISTRY)
    return Solution(status="solved", execution=run).explain(*form, **options)


def test_its_wording_in_each_language_and_its_latex():
    assert "the Catalan number 4 = 14" in explained("catalan(4)")
    assert "第 4 个卡特兰数 = 14" in explained("catalan(4)", language="zh")
    assert "$C_{4} = 14$" in explained("catalan(4)", "latex")
    assert "C_{4}" in explained("2x = catalan(4)", "markdown")
    assert "C_{4}" in to_latex(parse_program("a = catalan(4)"), REGISTRY.signatures)


def test_its_sympy_form_in_both_directions():
    [form] = to_sympy(parse_program("n = 4\na = catalan(n)"), REGISTRY)
    assert form.func == sympy.catalan
    assert execute(from_sympy(form, REGISTRY), REGISTRY, inputs={"n": 5}).answers[0].value == 42


def test_its_range_in_generated_problems():
    rows = generate("typed", {"train": 12}, 0, REGISTRY, ["catalan"])["train"]
    runs = [execute(row["program"], REGISTRY) for row in rows]
    assert {step.operands[0] for run in runs for step in run.steps if step.operator is catalan} <= {
        3,
        4,
        5,
        6,
    }


@pytest.mark.parametrize("name", Registry())
def test_every_builtin_with_words_has_them_in_chinese(name):
    declared = Registry()[name]
    words = declared.in_words(["1"] * min(declared.signature.shapes(1)), "zh")
    assert not any(len(word) > 2 and word.isalpha() and word.isascii() for word in words.split())


@pytest.mark.parametrize(
    "fields",
    [{"latex": "#2"}, {"ranges": {"b": (0, 1)}}, {"ranges": {"a": (1, 0)}}, {"wording": {"zh": "{b}"}}],
)
def test_a_wrong_field_is_found_at_once(fields):
    with pytest.raises(PluginError, match="declared wrongly"):
        operator(name="same", **fields)(lambda a: a)
