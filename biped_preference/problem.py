"""Gait generation as a small nonlinear program on the zero dynamics, in CasADi.

The unknowns are the Bezier coefficients, the pitch at touchdown, the phase rate at each node of a Chebyshev mesh, and
by how much each requested number is missed. Misses are priced so highly that they vanish whenever they can. So the
program always has a solution, and that of an infeasible request says what stands in the way.
"""

from dataclasses import dataclass
from typing import Any

import casadi as ca
import numpy as np

from athletic.arrays import Array
from biped_preference.chain import (
    FORCE_X,
    FORCE_Z,
    MOMENT,
    OTHER_LINKS,
    SWING_FOOT,
    chain,
    follow,
    hip_advance,
    link_angles,
    loads,
    locate,
    velocity,
)
from biped_preference.gait import DEGREE, FRICTION, MAX_SPEED, MAX_TORQUE, TO_POWERS, Action, Gait, basis
from biped_preference.model import OTHER_LEG

REQUESTS = ("speed", "clearance", "impact_velocity", "step_length")
"""What may be missed, in the order of the unknowns' last entries: first each shortfall, then each excess."""
MISS_PRICE = 100 * np.array([10.0, 10.0, 2.0, 10.0])

# The margins leave room for what happens between nodes, and for the controller's tracking errors.
TORQUE = 0.93 * MAX_TORQUE
SPEED = 0.97 * MAX_SPEED
GRIP = 0.85 * FRICTION
HIP = (-0.93, 0.42)
KNEE = (0.2, 1.42)
PITCH = (-0.05, 0.3)
MAX_MULTIPLIER = 0.93
MIN_SUPPORT = 0.3
"""The least ground force, as a share of the weight."""
MIN_LIFT_OFF = 0.05
"""m/s"""
MAX_RETRACTION = 0.1
"""[m/s] How fast the swing foot may move backwards. Gaits that kick back as they lift off are harder to track."""
MIN_ARCH = 0.03
"""The swing foot stays above an arch of this height, in m."""
_FREE = 4 * DEGREE + 1


@dataclass(frozen=True)
class Problem:
    nlp: dict[str, Any]
    """`x`, `p`, `f` and `g` for `nlpsol`; `p` holds an `Action`'s fields."""
    derivatives: dict[str, ca.Function]
    bounds: dict[str, Array]
    names: list[str]
    """Of the limit behind each constraint; empty for the laws of motion and for the request."""
    nodes: int

    def guess(self, action: Action) -> Array:
        """Unknowns that sketch a step of the right length and duration."""
        robot, knee = chain(), 0.3
        spread = np.arcsin(min(action.step_length / 2 / (robot.thigh + robot.shin), 0.4))
        hip = np.linspace(spread, -spread, DEGREE + 1) - 0.1 - knee / 2
        lift = np.array([0, 0.2, 0.8, 0.8, 0.2, 0])
        bezier = np.array([hip - lift / 2, knee + lift, hip[::-1], np.full(DEGREE + 1, knee)])
        rate = np.full(self.nodes, action.speed / action.step_length)
        return np.concatenate((bezier[:, 1:].ravel(), [0.1], rate, np.full(2 * len(REQUESTS), 0.01)))

    def gait(self, action: Action, unknowns: Array) -> Gait:
        coefficients = _coefficients(unknowns)
        return Gait(action, coefficients[:4], float(coefficients[4, 0]), float(coefficients[4, -1]))


def _coefficients(unknowns: Array) -> Array:
    """`Gait.coefficients`, starting in the pose in which the step ends."""
    later, pitch = unknowns[: _FREE - 1].reshape(4, DEGREE), unknowns[_FREE - 1]
    start, end = (hip_advance(chain(), pitch, *later[leg : leg + 2, -1]) for leg in (0, 2))
    return np.vstack((np.column_stack((later[OTHER_LEG, -1], later)), np.linspace(start, end, DEGREE + 1)))


def _mesh(count: int) -> tuple[Array, Array]:
    """Chebyshev nodes on [0, 1], and the matrix that integrates values at them from 0 to each."""
    chebyshev, x = np.polynomial.chebyshev, -np.cos(np.linspace(0, np.pi, count))
    integrals = chebyshev.chebval(x, chebyshev.chebint(np.eye(count), lbnd=-1)).T
    return (x + 1) / 2, integrals @ np.linalg.inv(chebyshev.chebvander(x, count - 1)) / 2


def _locals(unknowns: Array, phases: Array) -> list[Array]:
    """What the constraints are written in, all linear in the unknowns.

    Link angles with two derivatives (3, 5, n), their polynomials in s (5, 6), the phase rates (n,) and the misses.
    """
    coefficients, links = _coefficients(unknowns), np.empty((5, DEGREE + 1))
    link_angles(chain(), coefficients[4], coefficients, links)
    return [links @ basis(phases), links @ TO_POWERS, *np.split(unknowns[_FREE:], [len(phases)])]


def _joints(links: Any) -> list[Any]:
    return [links[1] - links[0], links[2] - links[1], links[3] - links[0], links[4] - links[3]]


def _each(function: Any, symbols: Any) -> Any:
    return _array([function(symbol) for symbol in symbols.flat], symbols.shape)


def _array(symbols: list[Any], shape: tuple[int, ...]) -> Any:
    """A numpy array that holds scalar symbols."""
    return np.fromiter(symbols, object).reshape(shape)


def _transcribe(variables: list[Any], asked: dict[str, Any], phases: Array, integral: Array) -> tuple[Any, list[Any]]:
    """The cost, and each constraint as (name, lower bound, expression, upper bound)."""
    (links, slope, curvature), powers, phase_rate, misses = variables
    robot, count = chain(), len(phases)
    rows: list[Any] = []
    foot, weight = robot.points[SWING_FOOT], robot.mass * robot.gravity

    def bound(name: str, lower: Any, values: Any, upper: Any = np.inf) -> None:
        values = values if isinstance(values, np.ndarray | list) else [values]
        rows.extend(
            zip([name] * len(values), np.broadcast_to(lower, len(values)), values, [upper] * len(values), strict=True)
        )

    sin, cos, rate = _each(ca.sin, links), _each(ca.cos, links), slope * phase_rate
    load, unit = np.empty((2, 7, count), object)
    follow(robot, sin, cos, rate, curvature * phase_rate**2, slope, load, unit)
    momentum = unit[MOMENT] * phase_rate
    work = integral @ (unit[MOMENT] * robot.gravity * locate(robot.first_moment, sin, cos)[0])
    bound("", 0, np.diff(momentum**2 / 2 - work) / 10, 0)
    bound("stability", 0, momentum[:1] / momentum[-1:], np.sqrt(MAX_MULTIPLIER))

    (length, height), (forward, upward) = locate(foot, sin, cos), velocity(foot, sin, cos, rate)
    impulse, jump = np.empty((7, 1), object), rate[:, :1] - rate[OTHER_LINKS, -1:]
    loads(robot, sin[:, :1], cos[:, :1], np.zeros(5), jump, -forward[-1:], -upward[-1:], impulse)
    bound("", 0, [*impulse[:5, 0], height[-1]], 0)
    for sign in (1, -1):
        bound("friction", 0, (GRIP * load[FORCE_Z] + sign * load[FORCE_X]) / weight)
        bound("friction", 0, GRIP * impulse[FORCE_Z] + sign * impulse[FORCE_X])
    bound("ground contact", MIN_SUPPORT, load[FORCE_Z] / weight)
    bound("ground clearance", MIN_LIFT_OFF, upward[0])
    bound("ground clearance", MIN_ARCH * (4 * phases * (1 - phases))[1:-1] ** 2, height[1:-1])
    bound("swing leg retraction", -MAX_RETRACTION, forward)
    bound("torso pitch", PITCH[0], links[0, 1::2], PITCH[1])
    for joint, (angle, speed) in enumerate(zip(_joints(links), _joints(rate), strict=True)):
        low, high = KNEE if joint % 2 else HIP
        bound("joint angle", low, angle[1:], high)
        bound("joint speed", -SPEED, speed, SPEED)
        bound("torque", -1, load[joint] / TORQUE, 1)

    duration = integral[-1] @ (1 / phase_rate)
    at_clearance = powers @ _array([asked["clearance_phase"] ** n for n in range(DEGREE + 1)], (DEGREE + 1,))
    clearance = locate(foot, _each(ca.sin, at_clearance), _each(ca.cos, at_clearance))[1]
    shortfall, excess = misses.reshape(2, -1)
    speed, wanted_clearance, impact, step = _array([asked[name] for name in REQUESTS], (-1,)) - shortfall + excess
    bound("", 0, [step / speed - duration, upward[-1] - impact, length[-1] - step], 0)
    bound("", 0, clearance - wanted_clearance)
    effort = integral[-1] @ ((load[:4] ** 2).sum(axis=0) / phase_rate) * asked["speed"] / asked["step_length"]
    return effort / 100 + MISS_PRICE @ (shortfall + excess), rows


def formulate(nodes: int) -> Problem:
    """Each node depends on few local variables, so derivatives are taken by those and then mapped to the unknowns."""
    phases, integral = _mesh(nodes)
    size = _FREE + nodes + 2 * len(REQUESTS)
    columns = [_locals(unit, phases) for unit in np.eye(size)]
    matrix = np.array([np.concatenate([part.ravel() for part in column]) for column in columns]).T
    spread = ca.sparsify(ca.DM(matrix), 1e-12)

    z, p = ca.SX.sym("z", len(matrix)), ca.SX.sym("p", len(Action.model_fields))
    symbols = iter(ca.vertsplit(z))
    variables = [_array([next(symbols) for _ in part.flat], part.shape) for part in columns[0]]
    asked = dict(zip(Action.model_fields, ca.vertsplit(p), strict=True))
    cost, rows = _transcribe(variables, asked, phases, integral)
    names, lower, expressions, upper = zip(*rows, strict=True)
    g = ca.vertcat(*expressions)
    weights = [ca.SX.sym("lam_f"), ca.SX.sym("lam_g", len(rows))]
    hessian = ca.hessian(weights[0] * cost + ca.dot(weights[1], g), z)[0]

    x, action, *multipliers = (
        ca.MX.sym(name, count) for name, count in zip("xpfg", (size, p.numel(), 1, len(rows)), strict=True)
    )

    def local(*outputs: Any, extra: int = 0) -> list[Any]:
        function = ca.Function("local", [z, p, *weights[:extra]], list(outputs), {"cse": True})
        return function.call([spread @ x, action, *multipliers[:extra]])

    (f, gradient), (values, jacobian) = local(cost, ca.gradient(cost, z)), local(g, ca.jacobian(g, z))
    derivatives = {
        "grad_f": ca.Function("grad_f", [x, action], [f, ca.densify(spread.T @ gradient)]),
        "jac_g": ca.Function("jac_g", [x, action], [values, jacobian @ spread]),
        "hess_lag": ca.Function(
            "hess_lag", [x, action, *multipliers], [ca.triu(spread.T @ (local(hessian, extra=2)[0] @ spread))]
        ),
    }
    bounds = {
        "lbx": np.concatenate((np.full(_FREE, -3.0), np.full(nodes, 0.1), np.zeros(2 * len(REQUESTS)))),
        "ubx": np.concatenate((np.full(_FREE, 3.0), np.full(size - _FREE, np.inf))),
        "lbg": np.array(lower, float),
        "ubg": np.array(upper, float),
    }
    return Problem(
        {"x": x, "p": action, "f": local(cost)[0], "g": local(g)[0]}, derivatives, bounds, list(names), nodes
    )
