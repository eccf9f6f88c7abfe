"""The swing-up on a learned model, as the policy search sees it."""

from functools import partial

import numpy as np

from athletic.arrays import Array
from athletic.learning.mcpilco import radial
from athletic.learning.mcpilco.lanes import LANES
from athletic.learning.mcpilco.rollout import Parameters, Particles, rollout
from athletic.learning.storage import Arrays
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.forms.radial import NOTES, Radial, decide
from double_pendulum_control.controllers.regulator import Regulator
from double_pendulum_control.plant import PERIOD, goal_error
from double_pendulum_control.training.mcpilco.cost import Goal, Prices, cost
from double_pendulum_control.training.mcpilco.dynamics import SIZE, step
from double_pendulum_control.training.mcpilco.model import Dynamics, is_arm
from double_pendulum_control.training.mcpilco.settings import TaskSettings

_INPUT_UNITS = np.array([1.0, 1.0, 1.0, 1.0, 6.0, 6.0])
_WEIGHT_UNIT, _STRENGTH_UNIT = 3.0, 0.4
_SCORED = LANES // 4
"""So many particles follow the model as it was learned, and are scored. The others only have to arrive."""
_DEADLINE = 0.15
"""[s] The time constant with which distance from the top begins to count, towards a rollout's end."""
_CROWD_URGENCY = 0.4
"""Far above the cost of any effort, or hanging still would be the nearest optimum."""


class SwingUp:
    """A `search.Problem`. Of `config.model`, it reads only the ratio of the links' lengths, which defines being up."""

    def __init__(self, dynamics: Dynamics, config: PendulumConfig, settings: TaskSettings) -> None:
        self._dynamics, self._settings, self._limit = dynamics, settings, config.max_torque
        self.figures = {"torque_error": dynamics.error}
        regulator = Regulator(config, constants=np.append(dynamics.terms[:6], np.zeros(5)))
        curvatures, axes = np.linalg.eigh(regulator.cost_to_go / max(regulator.attraction_level(), 1e-9))
        self._gain, speed, rules = regulator.gain, config.per_joint("max_speed"), RULES[config.rules]
        limits = [[*config.per_joint("min_position"), *-speed], [*config.per_joint("max_position"), *speed]]
        self._goal = Goal(
            Prices.of(rules),
            settings.dt,
            rules.duration / PERIOD,
            config.driven,
            config.model.l1 / (config.model.l1 + config.model.l2),
            np.ascontiguousarray((axes * np.sqrt(curvatures)).T),
            settings.margin * np.column_stack(limits),
        )

    def crowd(self, random: np.random.Generator, number: int) -> Parameters:
        count, horizons = self._settings.functions, self._settings.horizons
        angles = random.uniform(-np.pi, np.pi, (count, 2)) * random.uniform(0.3, 1, (count, 1))
        return {
            "weights": random.normal(0, 0.2, (count, LANES)),
            "strength": np.log(random.uniform(0.33, 0.65, LANES)) / _STRENGTH_UNIT,
            "centres": np.hstack([np.sin(angles), np.cos(angles), random.normal(0, 0.7, (count, 2))]),
            "scales": np.full((count, 6), np.log(0.7)),
            "gate": np.full(4, np.log(0.4)),
            "horizon": np.array(horizons[number % len(horizons)]),
        }

    def member(self, crowd: Parameters, lane: int) -> Parameters:
        states = rollout(self.particles(crowd, np.random.default_rng(0), 0.0), self.actor(crowd))[0]
        errors = np.array([goal_error(tuple(state)) for state in states[:, :4, lane].tolist()])
        outside = np.flatnonzero(np.linalg.norm(errors @ self._goal.region.T, axis=1) > 2)
        own = {name: np.array(crowd[name][..., lane]) for name in ("weights", "strength")}
        return crowd | own | {"horizon": np.array(outside.max(initial=0) * self._goal.dt + self._settings.settling)}

    def policy(self, parameters: Parameters) -> Arrays:
        """In the form `Radial`."""
        return {
            "weights": _WEIGHT_UNIT * parameters["weights"],
            "strength": np.array(self._limit * np.exp(np.minimum(_STRENGTH_UNIT * parameters["strength"], 0.0))),
            "centres": _INPUT_UNITS * parameters["centres"],
            "scales": np.exp(parameters["scales"]) / _INPUT_UNITS,
            "gate": np.exp(parameters["gate"])[:, None] * self._goal.region,
            "gain": self._gain,
            "limit": np.array(self._limit),
        }

    def actor(self, parameters: Parameters) -> "_Actor":
        return _Actor(Radial(self.policy(parameters)), self._steps(parameters), _is_crowd(parameters))

    def particles(self, parameters: Parameters, random: np.random.Generator, maturity: float) -> Particles:
        """Each follows a draw from the posterior. Most are perturbed on top of that, some slightly and some a lot."""
        goal, spread, dynamics = self._goal, self._settings.spread, self._dynamics
        steps, lanes = self._steps(parameters), np.arange(LANES)
        if _is_crowd(parameters):
            drawn, wildness = np.repeat(dynamics.posterior.mean[:, None], LANES, axis=1), np.zeros(LANES)
            scored, urgency = np.full(LANES, maturity), _CROWD_URGENCY
        else:
            drawn = dynamics.posterior.sample(random, LANES)
            wildness = maturity * np.interp(lanes, [_SCORED - 1, _SCORED, LANES - 1], [0.03, 0.2, 1.0])
            scored, urgency = (lanes < _SCORED) * (LANES / _SCORED), self._settings.urgency
        shifts = wildness * random.standard_normal((12, LANES))
        terms = self._perturbed(drawn[:10].copy(), shifts[:9])
        residual = (dynamics.centres, dynamics.scales, drawn[10:].reshape(2, -1, LANES))
        lead = 0.5 - np.minimum(spread.lag * np.abs(shifts[9]) / goal.dt, 1.5)
        start, pushes = np.zeros((SIZE, LANES)), np.zeros((steps, 2, LANES))
        start[:2] = spread.start * shifts[10:]
        pushes[:, goal.driven] = random.normal(0, spread.torque * np.sqrt(PERIOD / goal.dt), (steps, LANES)) * wildness
        deadline = np.exp(np.arange(-steps, 0) * goal.dt / _DEADLINE) / _DEADLINE
        return Particles(
            start,
            steps,
            partial(step, terms, residual, pushes, lead, goal.driven, goal.dt),
            partial(cost, goal, scored, urgency * deadline),
        )

    def _perturbed(self, terms: Array, shifts: Array) -> Array:
        """Link by link, since the inertia terms are too closely bound to vary one at a time."""
        spread = self._settings.spread
        inner, outer, swing = spread.inertia * shifts[:3] * [terms[0] - terms[2], terms[2], terms[3]]
        terms[:4] += inner + outer, outer, outer, swing
        terms[4:6] *= 1 + spread.weight * shifts[3:5]
        terms[6:8] += spread.viscous_friction * shifts[5:7]
        terms[8:] += spread.dry_friction * shifts[7:]
        return np.where(is_arm(terms), terms, self._dynamics.terms[:, None])

    def _steps(self, parameters: Parameters) -> int:
        return round(float(parameters["horizon"]) / self._goal.dt)


def _is_crowd(parameters: Parameters) -> bool:
    return parameters["strength"].ndim > 0


class _Actor:
    def __init__(self, form: Radial, steps: int, crowd: bool) -> None:
        self._network, self._crowd = form.network, crowd
        self._seen, self._notes = np.empty((steps, 6, LANES)), np.empty((steps, NOTES, LANES))
        self.act = partial(decide, form.network, form.blend, self._seen, self._notes)

    def gradient(self, factors: Array) -> Parameters:
        by_centre, by_scale, by_weight = radial.gradient(self._seen, *self._network, factors * self._notes[:, 0])
        by_blend = np.einsum("kp,knp->np", factors, self._notes[:, 1:])
        by_lane = {"weights": _WEIGHT_UNIT * by_weight, "strength": _STRENGTH_UNIT * by_blend[0]}
        if self._crowd:
            return by_lane
        shared = {"centres": _INPUT_UNITS * by_centre, "scales": by_scale, "gate": by_blend[1:].sum(axis=1)}
        return {name: values.sum(axis=-1) for name, values in by_lane.items()} | shared
