"""Policies that walk to a goal. They give only `Decision.velocity`, and leave the footholds to the MPC."""

from collections.abc import Sequence
from math import cos, inf, sin
from typing import ClassVar

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.network import Floats
from athletic.learning.predictive.agent import Agent
from athletic.vectors import add, clip
from hardware_interface.camera import Depth
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight import whole_images
from quadruped_locomotion.sight.images_policy import Eyes
from quadruped_locomotion.sight.interface import CAMERAS
from quadruped_locomotion.sight.navigation import steering
from quadruped_locomotion.sight.navigation.obstacles import Obstacles, notice
from quadruped_locomotion.sight.navigation.route import LIMITS, Route, command, locate, straight
from quadruped_locomotion.sight.policy import SightPolicy
from quadruped_locomotion.sight.whole_images import Mirror, apply_head, reflect

PREFIX = "navigation-"
"""Of these forms' names in a policy file."""
GOAL = (1, -1, 1)
"""In an observation are the cosine and sine of the goal's bearing and its distance, with these signs in a mirror."""
MIRRORED = (1, -1, -1)
"""The signs of a velocity in a mirror."""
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

    @classmethod
    def head_size(cls, code: int) -> int:
        return code + steering.TERMS

    def reset(self) -> None:
        super().reset()
        self.obstacles, self.observation = Obstacles(), np.zeros(self.observations, np.float32)

    def _see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        notice(self.obstacles, self.stride, self._lenses[camera], image, estimate, joints)

    def _decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool) -> None:
        steering.steer(self.route, self.obstacles, self.agent, estimate, go, self.observation, self.action)


class ImagesNavigator(Navigator, Eyes):
    """The paper's form. The head gives a departure from walking straight at the goal, alike to left and right."""

    form, further, outputs = f"{PREFIX}images", GOAL, 3
    layout: ClassVar = {"observation": [*CAMERAS, "goal", "state"], "action": ["departure"]}

    def reset(self) -> None:
        super().reset()
        self.departure = np.zeros(self.outputs)

    def observe(self, estimate: Estimate, joints: Array, phases: Array) -> None:
        super().observe(estimate, joints, phases)
        _write_goal(self.route, estimate, self.observation[-len(GOAL) - whole_images.STATE :])

    def _decide(self, estimate: Estimate, joints: Array, phases: Array, go: bool) -> None:
        self.observe(estimate, joints, phases)
        _depart(self.route, self.agent, self.mirror, self.observation, self.view, go, self.departure, self.action)


@compiled
def _write_goal(route: Route, estimate: Estimate, part: Floats) -> None:
    locate(route, estimate)
    part[0], part[1] = cos(route.bearing - route.yaw), sin(route.bearing - route.yaw)
    part[2] = clip(route.distance / FAR, 0.0, 1.0)


@compiled
def _depart(
    route: Route, agent: Agent, mirror: Mirror, seen: Floats, view: Floats, go: bool, departure: Array, velocity: Array
) -> None:
    """The mean of what the head makes of the observation and of its mirror image, which is left in `view`."""
    reflect(mirror, seen, view)
    apply_head(agent, seen, departure)
    apply_head(agent, view, velocity)
    for axis in range(3):
        departure[axis] = 0.5 * (departure[axis] + MIRRORED[axis] * velocity[axis])
    scaled = departure[0] * LIMITS[0], departure[1] * LIMITS[1], departure[2] * LIMITS[2]
    command(route, add(straight(route), scaled), go, velocity)
