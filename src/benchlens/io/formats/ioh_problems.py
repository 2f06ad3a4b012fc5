"""Which suite a problem of ioh belongs to.

ioh often logs the suite as ``unknown_suite``, so a problem is recognised by its number and name together.
"""

from typing import NamedTuple

#: ioh calls these problems maximised, but logs the distance to the optimum, which falls.
CEC2013 = "cec2013"

_NUMBERED_SUITES = {
    "bbob": """Sphere Ellipsoid Rastrigin BuecheRastrigin LinearSlope AttractiveSector StepEllipsoid
        Rosenbrock RosenbrockRotated EllipsoidRotated Discus BentCigar SharpRidge DifferentPowers
        RastriginRotated Weierstrass Schaffers10 Schaffers1000 GriewankRosenbrock Schwefel Gallagher101
        Gallagher21 Katsuura LunacekBiRastrigin""",
    "pbo": """OneMax LeadingOnes Linear OneMaxDummy1 OneMaxDummy2 OneMaxNeutrality OneMaxEpistasis
        OneMaxRuggedness1 OneMaxRuggedness2 OneMaxRuggedness3 LeadingOnesDummy1 LeadingOnesDummy2
        LeadingOnesNeutrality LeadingOnesEpistasis LeadingOnesRuggedness1 LeadingOnesRuggedness2
        LeadingOnesRuggedness3 LABS IsingRing IsingTorus IsingTriangular MIS NQueens ConcatenatedTrap
        NKLandscapes""",
}
_SUITE_OF = {
    (number, name.lower()): suite
    for suite, names in _NUMBERED_SUITES.items()
    for number, name in enumerate(names.split(), start=1)
}
_CEC2013_NUMBERS = range(1101, 1121)
_CEC2022_NUMBERS = range(1001, 1013)


class Problem(NamedTuple):
    """The labels that a problem gets."""

    suite: str
    function: str


def problem(number: int, name: str, stated_suite: str) -> Problem:
    """BBOB's and PBO's functions go by number. Others go by name, since ioh numbers some as they come."""
    suite = stated_suite.lower()
    if suite == "unknown_suite":
        suite = ""
    if numbered_suite := _SUITE_OF.get((number, name.lower())):
        return Problem(suite or numbered_suite, str(number))
    return Problem(suite or _suite_by_name(number, name), name)


def _suite_by_name(number: int, name: str) -> str:
    """The number counts too, since a user's own function can have any name."""
    if name == "ManyAffine":  # its number is the user's to set
        return "ma-bbob"
    if name.startswith("CEC2013") and number in _CEC2013_NUMBERS:
        return CEC2013
    if name.startswith("CEC2022") and number in _CEC2022_NUMBERS:
        return "cec2022"
    return ""
