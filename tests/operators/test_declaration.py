import math

import pytest
import sympy

from mdag import PluginError, StepsGrammar, parse_infix, parse_program, to_binary
from mdag_operators import Registry, execute, operator


def test_one_declaration_drives_parsing_masks_help_wording_and_expansion():
    @operator(
        outputs=("total", "gap"),
        wording="the sum and gap of {a} and {b}",
        expansion=lambda a, b: (a + b, a - b),
    )
    def both(a, b):
        """Return a + b and a - b."""
        return a + b, a - b

    registry = Registry()
    registry.register(both)
    graph = parse_program("s, d = both(5, -3)", registry.signatures)
    assert execute(graph, registry).steps[0].text == "the sum and gap of 5 and (-3) = 2, 8"
    assert execute(to_binary(graph, registry.signatures)).answers == execute(graph, registry).answers
    grammar = StepsGrammar(registry.signatures, 1)
    assert "both" in grammar.allowed(grammar.start) and both.help == "Return a + b and a - b."
    assert "both" not in Registry()


def test_star_operands_make_a_family():
    @operator
    def mean(*values):
        return sum(values) / len(values)

    registry = Registry([mean])
    assert execute(parse_infix("mean(1, mean(2), 6)", registry.signatures), registry).answers[0].value == 3


def test_a_duplicate_name_is_refused():
    with pytest.raises(PluginError, match=r"the operator add of .*test_declaration takes a name"):
        Registry().register(operator(name="add")(lambda a, b: a))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a: (a, a), "gave 2 results, but declares 1"),
        (lambda a: math.sqrt(a), "float"),
        (lambda a: a**0.5, "float"),
        (lambda a: sympy.sqrt(2) * 0.5, "float"),
        (lambda a: None, "not a number"),
        (lambda a: "4", "not a number"),
        (lambda a: True, "not a number"),
        (lambda a: sympy.sqrt(-2), "not a real number"),
        (lambda a: sympy.zoo, "not a real number"),
        (lambda a: a / 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_result_is_blamed_on_the_operator(function, message):
    registry = Registry([operator(name="faulty")(function)])
    with pytest.raises(PluginError, match=f"step 1: the operator faulty .*{message}"):
        execute(parse_program("r = faulty(4)"), registry)


@pytest.mark.parametrize(
    ("options", "function"),
    [
        ({}, lambda: 1),
        ({}, lambda a, b=1: a),
        ({}, lambda a, **more: a),
        ({"outputs": ()}, lambda a: a),
        ({"inputs": lambda n: n}, lambda a: a),
        ({"inputs": lambda n: 2}, lambda *a: a),
        ({"wording": "{z}"}, lambda a: a),
        ({"wording": "{"}, lambda a: a),
        ({"templates": ["What is {a}?"]}, lambda a, b: a),
    ],
)
def test_a_wrong_declaration_is_refused_at_once(options, function):
    with pytest.raises(PluginError, match="the operator wrong is declared wrongly"):
        operator(name="wrong", **options)(function)
