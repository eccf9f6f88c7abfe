"""A policy that sees, on a running robot: when it may walk, and when it has to stop."""

from collections.abc import Callable
from math import inf

import numpy as np

from athletic.arrays import Array
from hardware_interface.camera import Depth, make_lens
from quadruped_locomotion.kinematics import Kinematics, pose_legs
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import Decision
from quadruped_locomotion.sight.memory import LEG_RADIUS, points_seen
from quadruped_locomotion.sight.navigation.policy import Navigator
from quadruped_locomotion.sight.policy import SightPolicy

SETTLING_TIME = 0.5
"""[s] of standing and looking before the first step."""


class Guide:
    """Call `see` with each camera's newest image, and then `decide`. Its only clock is the estimates' stamps.

    Whatever stops the robot, the policy goes on choosing its footholds from what it has seen.
    """

    def __init__(self, policy: SightPolicy, timeout: float, patience: float, tell: Callable[[str], None]) -> None:
        """An image is stale after `timeout` seconds, and an order after `patience`. `tell` informs the operator."""
        self.policy, self._timeout, self._patience, self._tell = policy, timeout, patience, tell
        self._lenses = {name: make_lens(camera) for name, camera in policy.cameras.items()}
        self._body, self._legs = policy.stride.body, Kinematics()
        self.points = {name: np.zeros((0, 3)) for name in policy.cameras}
        """What each camera last saw, in odom."""
        self._seen = dict.fromkeys(policy.cameras, -inf)
        self._now = self._wanted_until = -inf
        self._up_since, self._reason, self._errand = inf, "", False
        self._goal: Array | None = None
        self._last: dict[str, Depth] = {}
        self._rising = False
        # This compiles, which must not wait for the first step.
        level = Estimate(orientation=(1, 0, 0, 0))
        for name, camera in policy.cameras.items():
            for viewer in (self, policy):
                viewer.see(name, np.zeros(camera.shape, np.float32), level, np.zeros(12))
        policy.decide(level, np.zeros(12), np.zeros(4))

    @property
    def up(self) -> bool:
        return self._up_since < inf

    def set_off(self, goal: Array | None = None) -> None:
        """Walk once it stands, until something stops it; with a policy that navigates, to this (x, y) in odom."""
        self._errand, self._goal = True, goal

    def order(self, forward: float) -> None:
        """A `cmd_vel`. It ends an errand, and a positive one lets a crossing go on for a moment."""
        self._errand, self._wanted_until = False, self._now + self._patience if forward > 0 else -inf

    def see(self, camera: str, image: Depth, estimate: Estimate, joints: Array) -> None:
        """With the estimate and the joints of when it was taken.

        An image counts as none if it shows only holes and legs, or repeats the last one, as a driver that hangs may.
        """
        if np.array_equal(image, self._last.get(camera, ())):
            return
        self._last[camera] = image.copy()
        pose_legs(self._body, joints, self._legs)
        pose = tuple(estimate.position), tuple(estimate.orientation)
        points = points_seen(self._lenses[camera], image, *pose, self._legs, LEG_RADIUS)
        if not len(points := points[np.isfinite(points[..., 0])]):
            return
        self.points[camera], self._seen[camera] = points, estimate.stamp * 1e-9
        if self.up:
            self.policy.see(camera, image, estimate, joints)

    def rest(self, rising: bool = False) -> None:
        """The robot is not standing. One that is stood up a second time must not walk off by itself."""
        if self.up or (self._rising and not rising):
            self._up_since, self._errand, self._wanted_until = inf, False, -inf
        self._rising = rising

    def decide(self, estimate: Estimate, joints: Array, phases: Array, may_walk: bool = True) -> Decision:
        """For a robot that stands or walks. A velocity of zero means that it is to stand."""
        policy, self._now = self.policy, estimate.stamp * 1e-9
        if not self.up:
            self._up_since = self._now
            policy.reset()
        blind = [name for name, seen in self._seen.items() if self._now - seen > self._timeout]
        self._errand &= may_walk and not blind
        if isinstance(policy, Navigator) and self._goal is not None:
            policy.set_goal(self._goal)
            self._goal = None
        elif isinstance(policy, Navigator) and self._errand and (policy.arrived or policy.gave_up):
            self._errand = False
            self._tell("at the goal" if policy.arrived else "stopping, because it finds no way to the goal")
        wanted = self._errand or (self._now < self._wanted_until and not policy.navigates)
        go = wanted and may_walk and not blind and self._now - self._up_since >= SETTLING_TIME
        decision = policy.decide(estimate, joints, phases, go)
        if blind:
            self._explain(f"stopping, because the {blind[0]} camera gives no fresh images")
        elif go and not policy.navigates and not decision.velocity.any():
            self._explain("stopping, because there is no ground ahead")
        else:
            self._explain("")
        return decision

    def _explain(self, reason: str) -> None:
        if reason not in ("", self._reason):
            self._tell(reason)
        self._reason = reason
