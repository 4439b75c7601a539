from fractions import Fraction

import pint
import pytest

from mdag_solvers.question.measures.factors import factor
from mdag_solvers.question.measures.table import MONEY, UNITS

# The names in pint's own definitions, where ours differ.
THEIRS = {"fl_oz": "fluid_ounce", "tsp": "teaspoon", "tbsp": "tablespoon", "quintal": "decitonne"}


def test_every_factor_agrees_with_pints_own_definitions():
    registry, checked = pint.UnitRegistry(), 0
    for unit in UNITS.values():
        first = next(other for other in UNITS.values() if other.family == unit.family)
        if unit.family not in (*MONEY, "temperature") and unit.name not in ("mu", "jin", "decade"):
            theirs = registry.convert(1, *(THEIRS.get(one.name, one.name) for one in (unit, first)))
            assert float(factor(unit, first)) == pytest.approx(theirs, rel=1e-5)  # their acre is the survey's
            checked += 1
    assert checked > 35 and factor(UNITS["mile"], UNITS["km"]) == Fraction("1.609344")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Convert 3.5 gallons to quarts", "14"),
        ("How many feet are in a mile?", "5280"),
        ("5'4\" in cm", "162.56"),
        ("60 mph in km/h", "96.56064"),
        ("2.4 m² = ? cm²", "24000"),
        ("Convert -40 °C to °F", "-40"),
        ("212 F to C", "100"),
        ("3 kg + 500 g", "3500"),
        ("how many days is 6 weeks and 4 days", "46"),
        ("How many complete weeks are there in 100 days?", "14"),
        ("A canoe is 14 feet long. What is its length in inches?", "168"),
        ("4元6角5分是多少元？", "4.65"),
        ("三斤半是多少克", "1750"),
        ("3时20分＝（ ）分", "200"),
    ],
)
def test_a_conversion_needs_no_solver(shown, text, answer):
    assert shown(text) == answer


def test_units_of_different_things_are_refused(solved):
    assert "kilograms can't be converted to meters" in str(solved("Convert 5 kg to metres.").error)


@pytest.mark.parametrize(
    ("text", "tokens", "story", "answer"),
    [
        (
            "A 3 m tape loses 85 cm. How many cm are left?",
            "sub q0 q1",
            "A 300 centimeters tape loses 85 cm. How many cm are left?",
            "215",
        ),
        (
            "36 pills have 250 mg each. How many grams in all?",
            "mul q0 q1",
            "36 pills have 250 mg each. How many milligrams in all?",
            "9",
        ),
        (
            "A bus does 48 km per hour. How far in 15 minutes?",
            "mul q0 q1",
            "A bus does 48 km per hour. How far in 0.25 hours?",
            "12",
        ),
        (
            "Al has $2 and spends 45 cents. How much money is left?",
            "sub q0 q1",
            "Al has $2 and spends $0.45. How much money is left?",
            "$1.55",
        ),
        (
            "水箱长12分米，宽5分米，高0.6米，能装多少升？",
            "mul q0 q1 [EOS] mul q3 q2",
            "水箱长12分米，宽5分米，高6分米，能装多少立方分米？",
            "360",
        ),
    ],
)
def test_a_solver_sees_one_unit(solved, scripted, text, tokens, story, answer):
    solution = solved(text, solver=(solver := scripted(tokens)))
    assert (solver.stories, solution.status, solution.answers[0].display) == ([story], "solved", answer)


def test_a_conversion_is_a_step_on_the_typed_numbers(solved):
    assert solved(
        "A film lasts 1 hour 45 minutes. How many minutes do 2 showings last?", "mul q0 q1"
    ).program == (
        "q0 = 1\nq1 = 45\nq2 = 2\nminute_per_hour = 60\nq3 = mul(q0, minute_per_hour)\nq4 = add(q3, q1)\nq5 = mul(q4, q2)"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Al works 8 hours a day for 5 days. How many hours is that?",
        "Al rests 10 minutes per hour for 3 hours. How many minutes does he rest?",
        "A case weighs 44 lbs. If a kg is 2.2 lbs, how many kg is that?",
        "Ivy in her yard grows 6 feet a day. How many feet in 3 days?",
        "On a map, 2 cm stands for 5 km. How many km is 6 cm?",
        "A dose is -6t^2 + 5t + 55 mg at t hours. When is it 0 mg?",
        "Power is 4t + 9 kW at t hours after midnight. What is it 6 hours after midnight?",
        "There are 9 ducks and 4 dogs. How many feet are there?",
        "小林语文得了88分，数学得了95分，一共多少分？",
    ],
)
def test_other_units_are_left_alone(solved, scripted, text):
    solved(text, solver=(solver := scripted("mul q0 q1")))
    assert solver.stories == [text]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Al buys 5 kg of rice and 3 pounds of meat. What is the total?", "add q0 q1"),
        ("A 3 m tape loses 85 cm. How many cm are left?", "mul q0 100 [EOS] sub q2 q1"),
    ],
)
def test_too_few_or_too_many_conversions_are_unsure(solved, text, tokens):
    assert solved(text, tokens).status == "unsure"
