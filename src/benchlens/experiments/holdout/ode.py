"""A fixed-step integrator for two states.

Fixed steps make the result a smooth function of the parameters, as an adaptive solver's is not. Plain
floats are also many times faster here than SciPy's solvers, which matters over millions of evaluations.
"""

from collections.abc import Callable

State = tuple[float, float]


def integrate(
    change: Callable[[float, float], State], start: State, *, step: float, steps: int
) -> list[State]:
    """The state after each step of the classical Runge–Kutta method."""
    u, v = start
    half = step / 2
    states = []
    for _ in range(steps):
        du1, dv1 = change(u, v)
        du2, dv2 = change(u + half * du1, v + half * dv1)
        du3, dv3 = change(u + half * du2, v + half * dv2)
        du4, dv4 = change(u + step * du3, v + step * dv3)
        u += step * (du1 + 2 * du2 + 2 * du3 + du4) / 6
        v += step * (dv1 + 2 * dv2 + 2 * dv3 + dv4) / 6
        states.append((u, v))
    return states
