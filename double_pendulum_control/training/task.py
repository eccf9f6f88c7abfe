"""The swing-up as a task for reinforcement learning: where episodes start, what they earn, and when they end."""

import math

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, PositiveFloat

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.network import Floats
from athletic.learning.storage import Arrays
from athletic.settings import Settings
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.forms.network import FEATURES, observe
from double_pendulum_control.model import Model
from double_pendulum_control.plant import GOAL, Plant, advance, goal_error
from double_pendulum_control.switch import LqrSwitch

LINE = 0.8
"""The reward's second stage begins where the tip is above this share of the pendulum's length."""
_LONGEST_STEP = 0.01
_SCALED = ("m1", "m2", "r2", "I1", "I2")


class TaskSettings(Settings):
    period: float = Field(default=0.04, ge=0.002, le=0.1)
    duration: PositiveFloat = 4.0
    torque: PositiveFloat = 3.0
    """The greatest that the policy may ask for [N m], if the joint's limit is not lower."""
    variation: float = Field(default=0.05, ge=0, le=0.3)
    """Each episode's masses and inertias differ from the model's by up to this share."""
    friction: NonNegativeFloat = 0.02
    """And its dry [N m] and viscous [N m s/rad] friction by up to this, and half this."""
    from_rest: float = Field(default=0.3, ge=0, le=1)
    """The share of episodes that start hanging. Of the others, half start near the top and half anywhere."""
    angle_cost: NonNegativeFloat = 0.02
    speed_cost: NonNegativeFloat = 0.0005
    torque_cost: NonNegativeFloat = 0.002
    line_reward: NonNegativeFloat = 0.3
    region_reward: NonNegativeFloat = 2.0
    """Rewards and costs are per second. This one is paid once, for all the time that the LQR will spend there."""


class SwingUp:
    def __init__(self, config: PendulumConfig, settings: TaskSettings, discrete: bool) -> None:
        self.config, self.settings, self.switch = config, settings, LqrSwitch(config)
        if not self.switch.entry:
            raise UserError("training hands over to the LQR, so it needs switch.enabled and a region of attraction")
        self.model = config.compensated_model()
        most = min(settings.torque, config.max_torque)
        levels = np.geomspace(most / 10, most, 4)
        self.torques = np.concatenate([-levels[::-1], [0.0], levels]) if discrete else np.array([most])
        """Those to choose from, or the one that an action of 1 stands for."""
        self._gain, self._region = self.switch.regulator.gain, self.switch.regulator.cost_to_go / self.switch.entry
        self._speeds = config.per_joint("max_speed")
        prices = (settings.angle_cost, settings.speed_cost, settings.torque_cost, settings.line_reward)
        self._prices = np.array([*(settings.period * price for price in prices), settings.region_reward])
        self._upper_share = self.model.l1 / (self.model.l1 + self.model.l2)

    def fixed_arrays(self) -> Arrays:
        """The part of a policy file that is not learned."""
        return {"lqr_gain": self._gain, "lqr_region": self._region, "torques": self.torques}

    def varied_model(self, random: np.random.Generator) -> Model:
        while True:
            scales, friction = random.uniform(-1, 1, len(_SCALED)), random.uniform(-1, 1, 4) * [1, 1, 0.5, 0.5]
            changes = {
                name: getattr(self.model, name) * (1 + self.settings.variation * scale)
                for name, scale in zip(_SCALED, scales, strict=True)
            }
            for name, change in zip(("cf1", "cf2", "b1", "b2"), friction, strict=True):
                changes[name] = getattr(self.model, name) + self.settings.friction * change
            model = self.model.model_copy(update=changes)
            if model.least_inertia() > self.model.least_inertia() / 2:
                return model

    def start(self, random: np.random.Generator) -> tuple[Array, Array]:
        """A new episode's state, and its plant's constants."""
        kind, direction = random.random(), random.standard_normal(4)
        if kind < self.settings.from_rest:
            state = direction * [0.05, 0.05, 0.1, 0.1]
        elif kind < (1 + self.settings.from_rest) / 2:
            state = GOAL + direction * [0.5, 1.0, 2.0, 4.0] * random.random()
        else:
            state = np.concatenate([random.uniform(-math.pi, math.pi, 2), direction[2:] * [3.0, 5.0]])
        return state, Plant(self.varied_model(random)).constants

    def move(self, constants: Array, states: Array, torques: Array) -> None:
        """Advance states (n, 4) by one period, in place."""
        _move(constants, states, torques, self.config.driven, self.settings.period)

    def outcome(self, states: Array, torques: Array) -> tuple[Floats, Array, NDArray[np.bool_]]:
        """Observations, rewards and terminations, for having reached these states under these driven torques."""
        observations = np.empty((len(states), len(FEATURES)), np.float32)
        arguments = (self._gain, self._region, self._prices, self._upper_share, self._speeds)
        return observations, *_outcome(*arguments, states, torques, observations)


@compiled
def _move(constants: Array, states: Array, torques: Array, driven: int, period: float) -> None:
    steps = math.ceil(period / _LONGEST_STEP - 1e-9)
    for i, state in enumerate(states):
        x = (state[0], state[1], state[2], state[3])
        for _ in range(steps):
            x = advance(constants[i], x, torques[i] * (1 - driven), torques[i] * driven, period / steps)
        state[0], state[1], state[2], state[3] = x


@compiled
def _outcome(
    gain: Array,
    region: Array,
    prices: Array,
    upper_share: float,
    speeds: Array,
    states: Array,
    torques: Array,
    observations: Floats,
) -> tuple[Array, NDArray[np.bool_]]:
    rewards, ended = np.empty(len(states)), np.empty(len(states), np.bool_)
    for i, state in enumerate(states):
        x, seen = (state[0], state[1], state[2], state[3]), observations[i]
        caught = observe(gain, region, x, seen) < 1
        e1, e2, w1, w2 = goal_error(x)
        too_fast = abs(w1) > speeds[0] or abs(w2) > speeds[1]
        rewards[i] = (
            -prices[0] * (e1 * e1 + 0.5 * e2 * e2) - prices[1] * (w1 * w1 + w2 * w2) - prices[2] * torques[i] ** 2
        )
        if -upper_share * seen[1] - (1 - upper_share) * seen[5] > LINE:
            rewards[i] += prices[3]
        rewards[i] += prices[4] * (1.0 if caught else -1.0 if too_fast else 0.0)
        ended[i] = caught or too_fast
    return rewards, ended
