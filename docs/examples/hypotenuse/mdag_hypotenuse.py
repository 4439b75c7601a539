from fractions import Fraction

from mdag_operators import operator, real_power, same
from mdag_solvers import hookimpl


@operator(
    commutative=True,
    wording={"en": "√({a}² + {b}²)", "zh": "直角边为 {a} 和 {b} 的斜边"},
    latex=r"\operatorname{hyp}\left(#1, #2\right)",
    sympy=lambda sp, a, b: sp.sqrt(a**2 + b**2),
    ranges={"a": (0, 99), "b": (0, 99)},
    expansion=lambda a, b: (a**2 + b**2) ** Fraction(1, 2),
    laws=[lambda a, b, result: same(result**2, a**2 + b**2)],
    templates=[
        "A right triangle has legs of {a} cm and {b} cm. How long is its hypotenuse?",
        "Find the diagonal of a rectangle that is {a} m long and {b} m wide.",
        "A hiker walks {a} km north and then {b} km east. How far is she from the start in a straight line?",
        "A right triangle has legs of length {a} and {b}. How long is the hypotenuse?",
        "Maya walks {a} km north, then {b} km east. How far is she from where she started?",
        "Find the diagonal of a rectangle measuring {a} cm by {b} cm.",
        "A ladder's foot is {a} ft from a wall and its top rests {b} ft up. What is the ladder's length?",
        "What is the distance from the origin to the point ({a}, {b})?",
        "A wire runs from the top of a {a} m pole to a stake {b} m from its base. How long is the wire?",
        "Perpendicular forces of {a} N and {b} N act on a crate. Calculate the size of the resultant.",
        "If a TV screen is {a} inches wide and {b} inches tall, what does it measure corner to corner?",
        "What is the magnitude of the vector <{a}, {b}>?",
        "A boat heads straight across a river at {a} m/s in a {b} m/s current. Find its resultant speed.",
        "How much taut string is out when a kite flies {a} yards above a spot {b} yards away from you?",
        "Rising {a} feet over a horizontal run of {b} feet, a ramp has a sloping surface of what length?",
        "Let {result} be the hypotenuse of a right triangle with legs {a} and {b}.",
    ],
)
def hypotenuse(a, b):
    """Return the longest side of a right triangle with legs a and b."""
    return real_power(a * a + b * b, Fraction(1, 2))


@hookimpl
def mdag_register_operators():
    return [hypotenuse]
