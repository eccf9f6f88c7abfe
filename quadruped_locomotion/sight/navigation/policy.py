"""Policies that walk to a goal. They give only `Decision.velocity`, and leave the footholds to the MPC."""

from collections.abc import Sequence
from math import cos, inf, sin, tanh
from typing import ClassVar

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.network import Floats
from athletic.learning.predictive.agent import Agent, encode
from athletic.vectors import add, clip
from hardware_interface.camera import Depth
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight import whole_images
from quadruped_locomotion.sight.interface import CAMERAS
from quadruped_locomotion.sight.navigation import steering
from quadruped_locomotion.sight.navigation.obstacles import Obstacles, notice
from quadruped_locomotion.sight.navigation.route import LIMITS, Route, command, locate, straight
from quadruped_locomotion.sight.policy import ImagesPolicy, SightPolicy

PREFIX = "navigation-"
"""Of these forms' names in a policy file."""
GOAL = 3
"""Numbers in an observation: the cosine and sine of the goal's bearing from the body, and its distance."""
FAR = 5.0
"""[m] A goal this far away, or further, is at a distance of 1."""


class Navigator(SightPolicy):
    """The velocity is zero with no goal, after arriving or giving up, and without `go`. `reset` forgets the goal."""

    navigates, actions = True, 3
    observation: Floats
    """What the encoder was last given; for the form `memory`, of the direction that was chosen."""

    def reset(self) -> None:
        super().reset()
        self.route, self.action = Route(), self._decision.velocity

    def set_goal(self, point: Sequence[float] | Array | None) -> None:
        """Its x and y in odom, or None to stand. What has been seen is kept."""
        if point is not None:
            if np.shape(point) != (2,) or not np.isfinite(point).all():
                raise UserError(f"a goal must be two finite numbers, not {point!s:.200}")
            self.route.goal[:] = point
        self.route.underway, self.route.nearest = point is not None, inf
        self.route.arrived = self.route.gave_up = False

    @property
    def arrived(self) -> bool:
        return bool(self.route.arrived)

    @property
    def gave_up(self) -> bool:
        """Whether it has stopped because it came no nearer to the goal, or saw an obstacle there."""
        return bool(self.route.gave_up)


class MemoryNavigator(Navigator):
    form, observations = f"{PREFIX}memory", steering.LANES
    layout: ClassVar = {"observation": ["nearest obstacle in each lane of a corridor"], "action": ["score"]}

    @staticmethod
    def head_size(code: int) -> int:
        return code + steering.TERMS

    def reset(self) -> None:
        super().reset()
        self.obstacles, self.observation = Obstacles(), np.zeros(self.observations, np.float32)

    def _see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        notice(self.obstacles, self.stride, self._lenses[camera], image, estimate, joints)

    def _decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool) -> None:
        steering.steer(self.route, self.obstacles, self.agent, estimate, go, self.observation, self.action)


class ImagesNavigator(Navigator, ImagesPolicy):
    """The paper's form. The head is affine, with a tanh, and gives a departure from walking straight at the goal."""

    form, state_size = f"{PREFIX}images", GOAL + whole_images.STATE
    layout: ClassVar = {"observation": [*CAMERAS, "goal", "state"], "action": ["velocity"]}

    @staticmethod
    def head_size(code: int) -> int:
        return Navigator.actions * (code + 1)

    def observe(self, estimate: Estimate, joints: Array, phases: Array) -> None:
        super().observe(estimate, joints, phases)
        _write_goal(self.route, estimate, self.observation[-self.state_size :])

    def _decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool) -> None:
        self.observe(estimate, joints, phases)
        _depart(self.route, self.agent, self.observation, go, self.action)


@compiled
def _write_goal(route: Route, estimate: Estimate, part: Floats) -> None:
    locate(route, estimate)
    part[0], part[1] = cos(route.bearing - route.yaw), sin(route.bearing - route.yaw)
    part[2] = clip(route.distance / FAR, 0.0, 1.0)


@compiled
def _depart(route: Route, agent: Agent, observation: Floats, go: bool, velocity: Array) -> None:
    code = encode(agent, observation.reshape(1, -1))[0]
    for axis in range(3):
        start = axis * (len(code) + 1)
        total = agent.head[start + len(code)]
        for unit in range(len(code)):
            total += agent.head[start + unit] * code[unit]
        velocity[axis] = LIMITS[axis] * tanh(total)
    command(route, add(straight(route), (velocity[0], velocity[1], velocity[2])), go, velocity)
