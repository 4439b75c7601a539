from fractions import Fraction

from mdag_operators import operator, real_power, same
from mdag_solvers import hookimpl


@operator(
    commutative=True,
    wording="√({a}² + {b}²)",
    expansion=lambda a, b: (a**2 + b**2) ** Fraction(1, 2),
    laws=[lambda a, b, result: same(result**2, a**2 + b**2)],
    templates=[
        "A right triangle has legs of {a} cm and {b} cm. How long is its hypotenuse?",
        "Find the diagonal of a rectangle that is {a} m long and {b} m wide.",
        "A hiker walks {a} km north and then {b} km east. How far is she from the start in a straight line?",
        "Let {result} be the hypotenuse of a right triangle with legs {a} and {b}.",
    ],
)
def hypotenuse(a, b):
    """Return the longest side of a right triangle with legs a and b."""
    return real_power(a * a + b * b, Fraction(1, 2))


@hookimpl
def mdag_register_operators():
    return [hypotenuse]
